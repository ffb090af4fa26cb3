"""A small classification tree (CART with Gini impurity)."""

from collections import deque
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.base import Classifier, training_rows
from helpers.solvers.gini import best_level, sort_columns
from helpers.validation import whole_number


@dataclass
class _Node:
    shares: Array
    split: tuple[int, float] | None = None  # feature, threshold
    left: int = 0  # position in the list of nodes; the right child comes next


class DecisionTree(Classifier):
    """Splits on one feature at a time, until the leaves are pure or `max_depth` is reached."""

    def __init__(self, max_depth: int | None = None) -> None:
        self.max_depth = max_depth

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        limit = np.inf if self.max_depth is None else whole_number("max_depth", self.max_depth, 1)
        rows = training_rows(X, y, sample_weight)
        self._nodes: list[_Node] = []
        goes_left = np.empty(len(rows.X), dtype=bool)
        entries, feature_of, value_of = sort_columns(rows.X)
        # A queue, because a tree can be deeper than Python lets us recurse.
        queue = deque([(np.arange(len(rows.X)), entries, 0)])
        while queue:
            members, entries, depth = queue.popleft()
            totals = np.bincount(rows.codes[members], rows.weights[members], len(rows.classes))
            node = _Node(totals / totals.sum(), left=len(self._nodes) + len(queue) + 1)
            self._nodes.append(node)
            if depth == limit or np.count_nonzero(totals) == 1:
                continue
            level = best_level(entries, feature_of, members, rows.codes, rows.weights)
            if level is None:
                continue
            feature = feature_of[level]
            values = rows.X[members, feature]
            left = values < value_of[level]
            node.split = feature, _threshold(values[left].max(), value_of[level])
            goes_left[members] = left
            on_left = goes_left[entries[0]]
            queue.append((members[left], entries.compress(on_left, axis=1), depth + 1))
            queue.append((members[~left], entries.compress(~on_left, axis=1), depth + 1))
        self._remember(X, rows)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the leaf in which a row lands."""
        return self._scores(self._new_rows(X))

    def _scores(self, X: Array) -> Array:
        shares = np.empty((len(X), len(self.classes_)))
        queue = [(self._nodes[0], np.arange(len(X)))]
        for node, members in queue:
            if node.split is None:
                shares[members] = node.shares
            elif members.size:
                goes_left = X[members, node.split[0]] <= node.split[1]
                left, right = self._nodes[node.left : node.left + 2]
                queue += [(left, members[goes_left]), (right, members[~goes_left])]
        return shares


def _threshold(low: float, high: float) -> float:
    """Midway, unless the two are so close that their middle rounds up to `high`."""
    middle = (low + high) / 2
    return middle if middle < high else low
