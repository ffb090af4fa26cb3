"""Many classes from a two-class model."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.base import Classifier, training_rows
from helpers.models.regression import LogisticRegression
from helpers.models.svm import SVM
from helpers.solvers.log_loss import softmax


class OneVsRest(Classifier):
    """Fits a copy of `estimator` for each class, keeps them in `estimators_`, takes the top score.

    With class_weight="balanced", each copy balances its class against the rest. A dict names the
    original classes, and weights their rows in every copy.
    """

    def __init__(self, estimator: LogisticRegression | SVM) -> None:
        self.estimator = estimator

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        start: "OneVsRest | None" = None,
    ) -> Self:
        """`start` is as for `SVM.fit`: each copy starts from the earlier one for its class."""
        if not isinstance(self.estimator, LogisticRegression | SVM):
            raise ValueError(
                f"OneVsRest needs a two-class model from helpers, not {self.estimator!r}. "
                "Write OneVsRest(LogisticRegression()) or OneVsRest(SVM()), with the brackets."
            )
        template = deepcopy(self.estimator)
        by_label = template.class_weight if isinstance(template.class_weight, Mapping) else None
        rows = training_rows(X, y, sample_weight, by_label)
        if by_label is not None or rows.blank:  # the rows' weights already say it all
            template.class_weight = None
        earlier = _copies_by_class(start)
        copies = []
        for j, label in enumerate(rows.classes.tolist()):
            copy = deepcopy(template)
            if isinstance(copy, SVM):
                copy.fit(rows.X, rows.codes == j, rows.weights, start=earlier.get(label))
            else:
                copy.fit(rows.X, rows.codes == j, rows.weights)
            copies.append(copy)
        self.estimators_ = copies
        self.converged_ = all(model.converged_ for model in self.estimators_)
        self._remember(X, rows)
        return self

    @property
    def predict_proba(self) -> Callable[[ArrayLike], Array]:
        """Each copy's probability, divided by their sum. A property, so that hasattr is honest."""
        if not isinstance(self.estimator, LogisticRegression):
            raise AttributeError("An SVM gives no probabilities. Use decision_function for scores.")

        def predict_proba(X: ArrayLike) -> Array:  # scikit-learn's scorers go by this name
            # In logarithms, because far from the data every probability can underflow to 0.
            return softmax(-np.logaddexp(0, -self._scores(self._new_rows(X))))

        return predict_proba

    def _scores(self, X: Array) -> Array:
        return np.column_stack([model._scores(X) for model in self.estimators_])


def _copies_by_class(start: OneVsRest | None) -> dict[Any, Any]:
    if start is None:
        return {}
    if not isinstance(start, OneVsRest) or not hasattr(start, "estimators_"):
        raise ValueError(f"start must be a OneVsRest that has been fitted, not {start!r}.")
    return dict(zip(start.classes_.tolist(), start.estimators_))
