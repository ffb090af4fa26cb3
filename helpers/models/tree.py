"""A small classification tree (CART with Gini impurity)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.base import Classifier, training_rows
from helpers.solvers.growing import Grower
from helpers.validation import whole_number


class DecisionTree(Classifier):
    """Splits on one feature at a time, until the leaves are pure or `max_depth` is reached."""

    def __init__(self, max_depth: int | None = None) -> None:
        self.max_depth = max_depth

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        limit = np.inf if self.max_depth is None else whole_number("max_depth", self.max_depth, 1)
        rows = training_rows(X, y, sample_weight)
        self._tree = Grower(rows.X, rows.codes).grow(rows.weights[None], limit)
        self._remember(X, rows)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the leaf in which a row lands."""
        return self._scores(self._new_rows(X))

    def _scores(self, X: Array) -> Array:
        return self._tree.votes(X)
