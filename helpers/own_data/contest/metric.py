"""The metric by which candidates are compared."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from helpers import metrics
from helpers.arrays import Array
from helpers.own_data.refusal import Refusal
from helpers.own_data.tables.messages import listed

METRICS = ("balanced accuracy", "average precision", "log loss", "cost")
LEAST_PROBABILITY = 1e-6  # or one row of a class that a fold never saw would make the loss infinite


class Metric:
    """`costs` maps a label to the cost of missing one of its examples. Other labels cost 1."""

    def __init__(self, name: str, labels: Array, costs: Mapping[Any, float] | None = None) -> None:
        if name not in METRICS:
            raise Refusal(f"There is no metric {name!r}. Set AIM to one of {listed(METRICS, 4)}.")
        if costs and name != "cost":
            raise Refusal('COSTS counts only with AIM = "cost". Choose that, or set COSTS = {}.')
        self.name = name
        self.classes, self.counts = np.unique(labels, return_counts=True)
        self.costs = self._by_class(costs) if name == "cost" else None
        self.sign = -1 if name in ("log loss", "cost") else 1  # makes a higher score the better
        self.judges_labels = name in ("balanced accuracy", "cost")

    def score(self, model: Any, seen: Array, X: Array, y: Array, predicted: Array) -> float:
        """NaN if these rows cannot give it. `seen` holds the classes that the model trained on."""
        if self.costs is not None:
            return float(np.mean(self.costs[y] * (predicted != y)))
        if self.judges_labels:
            return metrics.balanced_accuracy(y, predicted)
        scores = np.zeros((len(y), len(self.classes)))
        scores[:, seen] = _class_scores(model, X)
        if self.name == "log loss":
            of_true_class = scores[np.arange(len(y)), y]
            return float(-np.log(np.maximum(of_true_class, LEAST_PROBABILITY)).mean())
        tested = np.unique(y)
        if len(tested) == 1:
            return np.nan
        judged = tested if len(self.classes) > 2 else [rare_class(self.counts)]
        return float(np.mean([metrics.average_precision(y == j, scores[:, j]) for j in judged]))

    def response_method(self, model: Any) -> str | None:
        """The model's method whose answers this metric judges, if it has one."""
        if self.judges_labels:
            return "predict"
        if hasattr(model, "predict_proba"):
            return "predict_proba"
        if self.name == "average precision" and hasattr(model, "decision_function"):
            return "decision_function"
        return None

    def _by_class(self, costs: Mapping[Any, float] | None) -> Array:
        labels = self.classes.tolist()
        if not costs or not isinstance(costs, Mapping):
            rarest = labels[self.counts.argmin()]
            raise Refusal(
                f"Say what one miss costs in a class, as in COSTS = {{{rarest!r}: 20}}. "
                "A class that you leave out costs 1."
            )
        if unknown := [label for label in costs if label not in labels]:
            raise Refusal(
                f"COSTS names {listed(unknown)}, but the classes are {listed(labels, 30)}."
            )
        if not all(isinstance(cost, Real) and 0 < cost < np.inf for cost in costs.values()):
            raise Refusal(f"Each cost must be a number above 0, but COSTS is {costs}.")
        return np.array([costs.get(label, 1) for label in labels], dtype=float)


def rare_class(counts: Array) -> int:
    """Of two classes. A tie goes to the later one, as `metrics` has it."""
    return int(counts[1] <= counts[0])


def _class_scores(model: Any, X: Array) -> Array:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    scores = model.decision_function(X)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
