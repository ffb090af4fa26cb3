"""The candidates. Each is a model, or a function that makes one from C. Classes are 0, 1, 2, ..."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from helpers import samplers
from helpers.arrays import Array
from helpers.models.one_vs_rest import OneVsRest
from helpers.models.regression import LogisticRegression, SoftmaxRegression
from helpers.models.svm import SVM
from helpers.own_data.contest.forest import Forest
from helpers.own_data.contest.metric import Metric


class Baseline:
    """Looks at no feature: every row gets the classes' shares of the training rows."""

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self._shares = counts / len(y)
        return self

    def predict_proba(self, X: Array) -> Array:
        return np.tile(self._shares, (len(X), 1))

    def predict(self, X: Array) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Adjusted:
    """Keeps a model's probabilities, and names the class whose miss would cost most on average.

    With no `costs`, a miss costs 1 ÷ the class's share, which is what balanced accuracy charges.
    """

    def __init__(self, model: Any, costs: Array | None) -> None:
        self.model = model
        self.costs = costs

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self._costs = len(y) / counts if self.costs is None else self.costs[self.classes_]
        self.model.fit(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.classes_[(self.model.predict_proba(X) * self._costs).argmax(axis=1)]


class Resampled(SoftmaxRegression):
    def __init__(self, sampler: Callable[[Array, Array], samplers.Sample], C: float) -> None:
        super().__init__(C)
        self.sampler = sampler

    def fit(self, X: Any, y: Any, sample_weight: None = None) -> Self:  # type: ignore[override]
        return super().fit(*self.sampler(X, y))


def built_in_candidates(metric: Metric, categories: samplers.Groups = ()) -> dict[str, Any]:
    """The simplest first: one plain fit, then changed weights, then changed or invented rows."""
    two_classes = len(metric.classes) == 2
    costs = metric.costs
    weights: Any = "balanced" if costs is None else dict(enumerate(costs / costs.min()))

    def each_class(model: LogisticRegression | SVM) -> Any:
        return model if two_classes else OneVsRest(model)

    methods: dict[str, Any] = {}
    methods["baseline"] = Baseline() if costs is None else Adjusted(Baseline(), costs)
    # A metric that judges no labels would see an adjusted model as the plain one again.
    if metric.judges_labels and two_classes:
        methods["moved threshold"] = lambda C: Adjusted(LogisticRegression(C), costs)
    elif metric.judges_labels:
        methods["adjusted softmax"] = lambda C: Adjusted(SoftmaxRegression(C), costs)
    return methods | {
        "softmax": SoftmaxRegression,
        "one-vs-rest": lambda C: each_class(LogisticRegression(C)),
        "SVM": lambda C: each_class(SVM(C)),
        "class weights": lambda C: SoftmaxRegression(C, class_weight=weights),
        "weighted SVM": lambda C: each_class(SVM(C, class_weight=weights)),
        "undersampling": partial(Resampled, samplers.undersample),
        "duplication": partial(Resampled, samplers.oversample),
        "SMOTE": partial(Resampled, partial(_smote, categories=categories)),
        "attribute-wise": partial(
            Resampled, partial(samplers.sample_attributes, categories=categories)
        ),
        "forest": Adjusted(Forest(), costs) if metric.judges_labels else Forest(),
    }


def _smote(X: Array, y: Array, categories: samplers.Groups) -> samplers.Sample:
    """With as many neighbours as the smallest class allows, or duplication if it has none."""
    neighbours = min(5, np.unique(y, return_counts=True)[1].min() - 1)
    if neighbours == 0:
        return samplers.oversample(X, y)
    return samplers.smote(X, y, k=neighbours, categories=categories)
