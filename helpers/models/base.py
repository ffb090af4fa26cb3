"""What all the models share: preparing the training rows, and turning scores into labels."""

import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.estimator import Estimator
from helpers.validation import (
    as_features,
    as_features_like,
    as_labels,
    as_pair,
    as_weights,
    column_names,
    encode_classes,
)

ClassWeight = str | Mapping[Any, float] | None


@dataclass
class TrainingRows:
    """The rows that count. A row of weight 0 is gone, as if it had never been given."""

    X: Array
    codes: Array  # each row's position in `classes`
    weights: Array
    classes: Array
    kept: Array  # one boolean for each row given
    blank: bool = False  # whether they stand in for rows of a single class


def training_rows(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: ClassWeight = None
) -> TrainingRows:
    X = as_features(X)
    classes, codes = encode_classes(as_labels(y, len(X)))
    weights = as_weights(sample_weight, len(X))
    totals = np.bincount(codes, weights)
    weights = weights * _class_weights(class_weight, classes, totals)[codes]
    kept = weights > 0
    if kept.all():
        return TrainingRows(X, codes, weights, classes, kept)
    if not kept.any():
        raise ValueError("Every row has a weight of zero. Give weight to at least two classes.")
    present, new_codes = np.unique(codes[kept], return_inverse=True)
    if len(present) == 1:
        return _blank_rows(X.shape[1], codes, classes, present[0])
    return TrainingRows(X[kept], new_codes, weights[kept], classes[present], kept)


def _blank_rows(width: int, codes: Array, classes: Array, favoured: int) -> TrainingRows:
    """A row of zeros for each class, so that only the weights speak.

    A bag's random sample can miss a rare class, and the bag must not fail for that.
    """
    warnings.warn(
        f"Only the class {classes.tolist()[favoured]!r} has rows with a weight above zero, so "
        "this model ignores the features and always predicts that class.",
        stacklevel=4,
    )
    kept = np.zeros(len(codes), dtype=bool)
    kept[np.unique(codes, return_index=True)[1]] = True
    weights = np.where(codes[kept] == favoured, 1.0, 1e-6)
    X = np.zeros((len(classes), width))
    return TrainingRows(X, codes[kept], weights, classes, kept, blank=True)


def _class_weights(class_weight: ClassWeight, classes: Array, totals: Array) -> Array:
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        weights = np.zeros(len(classes))
        present = totals > 0
        if present.any():
            weights[present] = totals.sum() / present.sum() / totals[present]
        return weights
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f"Unknown class_weight {class_weight!r}. Use None, 'balanced' or a dict from label "
            "to weight."
        )
    labels = classes.tolist()
    unknown = [key for key in class_weight if key not in labels]
    # An unknown name alone may be a class that this fold lacks. With a class unnamed, it is a slip.
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(
            f"class_weight names {unknown}, but the classes in y are {labels}. "
            "Check the spelling, or give a weight for every class."
        )
    weights = np.array([class_weight.get(label, 1.0) for label in labels])
    if weights.dtype.kind not in "iuf" or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(
            f"class_weight is {class_weight}. A weight cannot be negative, missing or infinite."
        )
    return weights


class Classifier(Estimator):
    classes_: Array

    def decision_function(self, X: ArrayLike) -> Array:
        """Scores: shape (m,) on two classes, where > 0 means the later one; otherwise (m, k)."""
        scores = self._scores(self._new_rows(X))
        if scores.shape[1:] == (2,):
            return scores[:, 1] - scores[:, 0]
        return scores

    def predict(self, X: ArrayLike) -> Array:
        """The label with the top score, for each row."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return self.classes_[(scores > 0).astype(int)]
        return self.classes_[scores.argmax(axis=1)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy. For a rare class, prefer `metrics.balanced_accuracy`."""
        y, predicted = as_pair(y, self.predict(X))
        return float(np.average(y == predicted, weights=as_weights(sample_weight, len(y))))

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "classes_" not in vars(self):
            raise AttributeError(f"{name} exists only after fitting. Call .fit(X, y) first.")
        return object.__getattribute__(self, name)

    def _scores(self, X: Array) -> Array:
        raise NotImplementedError

    def _remember(self, X: ArrayLike, rows: TrainingRows) -> None:
        self.classes_ = rows.classes
        self.n_features_in_ = rows.X.shape[1]
        self._column_names = column_names(X)

    def _new_rows(self, X: ArrayLike) -> Array:
        name = type(self).__name__
        if "classes_" not in vars(self):
            # scikit-learn's is a kind of ValueError, and whoever catches it has imported it.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
            raise error(f"This {name} is not fitted. Call .fit(X, y) first.")
        return as_features_like(X, self.n_features_in_, self._column_names, name)

    def _require_two(self, classes: Array) -> None:
        if len(classes) > 2:
            name = type(self).__name__
            raise ValueError(
                f"{name} separates two classes, but y has {len(classes)}. Only binary "
                f"classification is supported. Use OneVsRest({name}()) or SoftmaxRegression()."
            )

    def _report_convergence(self, converged: bool) -> None:
        self.converged_ = bool(converged)
        if not converged:
            warnings.warn(
                f"{type(self).__name__} did not converge, so this fit may not be the best one. "
                "Scale the features, or try a smaller C.",
                RuntimeWarning,
                stacklevel=3,
            )
