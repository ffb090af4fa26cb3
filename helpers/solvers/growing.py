"""Grow trees a whole depth at a time, so that NumPy gets a few large jobs and not many small."""

from dataclasses import dataclass

import numpy as np

from helpers.arrays import Array
from helpers.solvers.gini import Members, best_cuts, rank_columns


@dataclass
class Trees:
    """The nodes of one or more trees, depth by depth. The first `count` nodes are the roots."""

    count: int
    feature: Array
    threshold: Array
    left: Array  # the left child, and the right one comes next; 0 at a leaf
    answer: Array  # a leaf's row of `shares`
    shares: Array  # the pure leaves of a class share one row, which saves most of the memory

    def votes(self, X: Array) -> Array:
        """For each row, the sum over the trees of each class's share of its leaf."""
        nodes = np.repeat(np.arange(self.count), len(X))
        moving = np.flatnonzero(self.left[nodes])
        while moving.size:
            at = nodes[moving]
            goes_right = X[moving % len(X), self.feature[at]] > self.threshold[at]
            nodes[moving] = self.left[at] + goes_right
            moving = moving[self.left[nodes[moving]] > 0]
        votes = np.zeros((len(X), self.shares.shape[1]))
        for leaves in nodes.reshape(self.count, len(X)):
            votes += self.shares[self.answer[leaves]]
        return votes


class Grower:
    """Grows trees on one table, whose classes are 0, 1, 2, ...

    With `rng`, each node chooses among √features of the features, drawn for it alone.
    """

    def __init__(self, X: Array, codes: Array, rng: "np.random.Generator | None" = None) -> None:
        self.X = X
        self.classes = int(codes.max()) + 1
        self.codes = codes.astype(np.min_scalar_type(self.classes))  # small types sort fastest
        self.rng = rng
        self.ranks, values = rank_columns(X)
        self.values = np.concatenate(values)
        self.first_value = np.cumsum([0, *map(len, values)])  # of each feature

    def grow(self, weights: Array, max_depth: float = np.inf) -> Trees:
        """A tree for each row of `weights`, which has a column for each row of the table."""
        roots, rows = np.nonzero(weights)
        members = Members(rows, roots, self.codes[rows], weights[roots, rows])
        nodes, k = len(weights), self.classes
        depths: list[tuple[Array, ...]] = []
        while nodes:
            cells = members.nodes * k + members.codes
            totals = np.bincount(cells, members.weights, nodes * k).reshape(nodes, k)
            is_mixed = (totals > 0).sum(axis=1) > 1
            feature, rank = np.zeros((2, nodes), dtype=int)
            threshold = np.zeros(nodes)
            if len(depths) < max_depth and is_mixed.any():
                members = members.within(is_mixed)
                feature[is_mixed], rank[is_mixed] = self._choose(members, int(is_mixed.sum()))
                members = members.within(rank[is_mixed] > 0)
            is_cut = rank > 0
            if is_cut.any():
                members, threshold[is_cut] = self._divide(members, feature[is_cut], rank[is_cut])
            stays_mixed = is_mixed & ~is_cut
            top = totals.argmax(axis=1)
            depths.append((is_cut, feature, threshold, top, stays_mixed, totals[stays_mixed]))
            nodes = 2 * int(is_cut.sum())

        is_cut, feature, threshold, top, stays_mixed, totals = map(np.concatenate, zip(*depths))
        left = np.where(is_cut, len(weights) + 2 * (is_cut.cumsum() - 1), 0)
        answer = np.where(stays_mixed, k + stays_mixed.cumsum() - 1, top)
        shares = np.vstack([np.eye(k), totals / totals.sum(axis=1, keepdims=True)])
        return Trees(len(weights), feature, threshold, left, answer, shares)

    def _choose(self, members: Members, nodes: int) -> tuple[Array, Array]:
        """Each node's feature, and the lowest rank to send right, or 0 if it has no cut."""
        if self.rng is None:
            return best_cuts(self.ranks.take(members.rows, axis=0), members, nodes, self.classes)
        n = self.X.shape[1]
        shuffled = self.rng.permuted(np.tile(np.arange(n), (nodes, 1)), axis=1)
        feature, rank = np.zeros((2, nodes), dtype=int)
        uncut, draw = np.arange(nodes), int(np.sqrt(n))
        for start in range(0, n, draw):  # a node that its features cannot divide draws more
            drawn = shuffled[uncut, start : start + draw]
            ranks = self.ranks.take(n * members.rows[:, None] + drawn.take(members.nodes, axis=0))
            column, found = best_cuts(ranks, members, len(uncut), self.classes)
            feature[uncut], rank[uncut] = shuffled[uncut, start + column], found
            if found.all():
                break
            members, uncut = members.within(found == 0), uncut[found == 0]
        return feature, rank

    def _divide(self, members: Members, feature: Array, rank: Array) -> tuple[Members, Array]:
        """The members in the nodes' children, and each node's threshold."""
        values = self.X[members.rows, feature[members.nodes]]
        high = self.values[self.first_value[feature] + rank]
        goes_right = values >= high[members.nodes]
        low = np.full(len(high), -np.inf)
        np.maximum.at(low, members.nodes, np.where(goes_right, -np.inf, values))
        # Midway, unless the two are so close that their middle rounds up to `high`.
        middle = low / 2 + high / 2
        threshold = np.where(middle < high, middle, low)
        return members._replace(nodes=2 * members.nodes + goes_right), threshold
