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
from helpers.validation import as_features, as_labels, as_pair, as_weights, encode_classes, header

ClassWeight = str | Mapping[Any, float] | None


@dataclass
class TrainingRows:
    """The rows that count. A row of weight 0 is gone, as if it had never been given."""

    X: Array
    codes: Array  # each row's position in `classes`
    weights: Array
    classes: Array
    kept: Array  # one boolean for each row given


def training_rows(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: ClassWeight = None
) -> TrainingRows:
    X = as_features(X)
    classes, codes = encode_classes(as_labels(y, len(X)))
    weights = as_weights(sample_weight, len(X))
    weights = weights * _class_weights(class_weight, classes, np.bincount(codes, weights))[codes]
    kept = weights > 0
    if not kept.all():
        present, codes = np.unique(codes[kept], return_inverse=True)
        if len(present) < 2:
            raise ValueError(
                "Fewer than two classes have rows with a weight above zero. "
                "Give weight to at least two. If a bag's random sample missed a rare class, "
                "oversample the training rows first."
            )
        X, weights, classes = X[kept], weights[kept], classes[present]
    return TrainingRows(X, codes, weights, classes, kept)


def _class_weights(class_weight: ClassWeight, classes: Array, totals: Array) -> Array:
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / max(np.count_nonzero(totals), 1) / np.where(totals > 0, totals, 1)
    if not isinstance(class_weight, Mapping):
        raise ValueError(
            f"Unknown class_weight {class_weight!r}. Use None, 'balanced' or a dict from label "
            "to weight."
        )
    labels = classes.tolist()
    strangers = [key for key in class_weight if key not in labels]
    # A stranger alone may be a class that this fold lacks. With a class unnamed, it is a slip.
    if strangers and any(label not in class_weight for label in labels):
        raise ValueError(
            f"class_weight names {strangers}, but the classes in y are {labels}. "
            "Check the spelling, or give a weight for every class."
        )
    weights = np.array([class_weight.get(label, 1.0) for label in labels])
    if weights.dtype.kind not in "iuf" or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(
            f"class_weight is {class_weight}. A weight cannot be negative, missing or infinite: "
            "use numbers from 0 up."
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
        self.classes_, self.n_features_in_, self._header = rows.classes, rows.X.shape[1], header(X)

    def _new_rows(self, X: ArrayLike) -> Array:
        name = type(self).__name__
        if "classes_" not in vars(self):
            # scikit-learn's is a kind of ValueError, and whoever catches it has imported it.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
            raise error(f"This {name} is not fitted. Call .fit(X, y) first.")
        return as_features(X, self.n_features_in_, self._header, name)

    def _require_two(self, classes: Array) -> None:
        if len(classes) > 2:
            name = type(self).__name__
            raise ValueError(
                f"{name} separates two classes, but y has {len(classes)}. Only binary "
                f"classification is supported. Use OneVsRest({name}()) or SoftmaxRegression()."
            )

    def _report(self, converged: bool) -> None:
        self.converged_ = bool(converged)
        if not converged:
            warnings.warn(
                f"{type(self).__name__} did not converge, so this fit may not be the best one. "
                "Scale the features, or try a smaller C.",
                RuntimeWarning,
                stacklevel=3,
            )
