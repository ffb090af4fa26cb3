"""The cuts that leave their two sides purest, for many nodes and features at once.

A side with the weight n_c in class c, and n in all, has the purity Σ n_c² ÷ n. When the cut moves
past one row, only one n_c changes. So running sums judge every cut, however many the classes.
"""

from typing import NamedTuple

import numpy as np

from helpers.arrays import Array

ENTRIES = 16_000  # of the table to work on at a time, so that they stay in the cache
KEY_BITS = 63  # enough for a key and its member, up to two million rows or so
TIE = 1e-12  # purities this close differ by rounding alone
UNIT = 2.0**-60  # in whole units, numbers up to 1 add up with no rounding, in any order


class Members(NamedTuple):
    """The rows in some nodes, which are numbered from 0. A row can be in a node of each tree."""

    rows: Array
    nodes: Array
    codes: Array
    weights: Array

    def within(self, kept: Array) -> "Members":
        """Those in the nodes where `kept` is true. These nodes are numbered afresh."""
        if kept.all():
            return self
        staying = kept[self.nodes].nonzero()[0]
        rows, nodes, codes, weights = (column[staying] for column in self)
        return Members(rows, (kept.cumsum() - 1)[nodes], codes, weights)


def rank_columns(X: Array) -> tuple[Array, list[Array]]:
    """Each entry's rank among its column's distinct values, and each column's values in order.

    Rank 0 is on the left of every cut, so the search skips it.
    """
    lowest, highest = X.min(axis=0), X.max(axis=0)
    is_high = lowest < X
    two_valued = (is_high == (highest == X)).all(axis=0) | (lowest == highest)
    # Two values have one cut, which is as pure from either side. So the commoner may take rank 0,
    # and the search skips most of a one-hot table.
    ranks = (is_high ^ (is_high.mean(axis=0) > 0.5)).astype(np.min_scalar_type(len(X)))
    values = list(np.column_stack([lowest, highest]))
    for feature in np.flatnonzero(~two_valued):
        values[feature], ranks[:, feature] = np.unique(X[:, feature], return_inverse=True)
    return ranks, values


def best_cuts(ranks: Array, members: Members, nodes: int, classes: int) -> tuple[Array, Array]:
    """For each node, a column of `ranks` and the lowest rank to send right, or 0 if it has no cut.

    `ranks` has a row for each member. A tie goes to the first column, and then the lowest rank.
    Equal weights give exact sums. Weights millions of times apart can blur a purity by about 1e-8.
    """
    weights = _weigh(members, nodes, classes)
    best_column, best_rank = np.zeros((2, nodes), dtype=int)
    best_purity = np.zeros(nodes)
    step = 1 + ENTRIES * ranks.shape[1] // max(np.count_nonzero(ranks), 1)
    for start in range(0, ranks.shape[1], step):
        node, column, rank, purity = _every_cut(ranks[:, start : start + step], members, weights)
        to_beat = best_purity + TIE  # the earlier columns win a tie
        np.maximum.at(best_purity, node, purity)
        winners = (purity > np.maximum(to_beat, best_purity - TIE)[node]).nonzero()[0]
        winners = winners[_edges(node[winners])[:-1]]  # the first in each node
        best_column[node[winners]] = start + column[winners]
        best_rank[node[winners]] = rank[winners]
    return best_column, best_rank


class _Weights(NamedTuple):
    """In whole units. Below, N_c is the weight of class c in a whole node."""

    own: Array  # each member's weight
    crossed: Array  # each member's weight, times the N_c of its class
    total: Array  # each node's Σ N_c
    squares: Array  # each node's Σ N_c²


def _weigh(members: Members, nodes: int, classes: int) -> _Weights:
    # A power of two brings each node's weight to between ½ and 1, and rounds nothing.
    powers = np.frexp(np.bincount(members.nodes, members.weights))[1]
    scaled = np.ldexp(members.weights, -powers[members.nodes])
    own = np.maximum(scaled / UNIT, 1).astype(np.int64)
    cells = members.nodes * classes + members.codes
    by_class = np.zeros(nodes * classes, dtype=np.int64)
    np.add.at(by_class, cells, own)
    crossed = _times(own, by_class[cells])
    total, squares = np.zeros((2, nodes), dtype=np.int64)
    np.add.at(total, members.nodes, own)
    np.add.at(squares, members.nodes, crossed)
    return _Weights(own, crossed, total, squares)


def _every_cut(ranks: Array, members: Members, weights: _Weights) -> tuple[Array, ...]:
    """The node, column, rank and purity of each cut, in that order."""
    member, run, rank = _sorted_entries(ranks, members.nodes)
    own, codes = weights.own[member], members.codes[member]

    # Move a cut down its run. As an entry of weight w joins the right side, its class comes to
    # weigh n there, and Σ n_c² grows by n² - (n - w)².
    by_class = codes.argsort(kind="stable")
    n = np.empty_like(own)
    edges = _edges(run[by_class], codes[by_class])
    below = _running(own[by_class])
    n[by_class] = below[edges[1:]].repeat(edges[1:] - edges[:-1]) - below[:-1]
    growth = _times(own, 2 * n - own)

    # A cut's right side goes from the first entry of a rank to the end of the run.
    cuts = _edges(run, rank)[:-1]
    run = run[cuts]
    edges = _edges(run)
    ends = np.append(cuts, len(own))[edges[1:]].repeat(edges[1:] - edges[:-1])
    right, right_squares, crossed = (
        below[ends] - below[cuts] for below in map(_running, (own, growth, weights.crossed[member]))
    )
    node = run // ranks.shape[1]
    left = weights.total[node] - right
    left_squares = weights.squares[node] - 2 * crossed + right_squares  # Σ (N_c - n_c)²
    # No side is purer than its weight. A very light one could seem so, by rounding.
    left_purity = np.minimum(np.maximum(left_squares, 0) / np.maximum(left, 1), left * UNIT)
    purity = (left_purity + right_squares / right) * (left > 0)
    return node, run - node * ranks.shape[1], rank[cuts], purity


def _sorted_entries(ranks: Array, nodes: Array) -> tuple[Array, Array, Array]:
    """The member, run and rank of the entries above rank 0. A run is one column in one node."""
    width = ranks.shape[1]
    ranks = ranks.ravel()
    cells = (ranks > 0).nonzero()[0]
    member = cells // width
    run, rank = cells + (nodes[member] - member) * width, ranks[cells]
    rank_bits, member_bits = int(rank.max(initial=0)).bit_length(), len(nodes).bit_length()
    keys = run.astype(np.int64) << rank_bits | rank
    if int(keys.max(initial=0)).bit_length() + member_bits > KEY_BITS:
        order = keys.argsort()
        return member[order], run[order], rank[order]
    # To sort numbers that carry their member along is much quicker than argsort.
    packed = np.sort(keys << member_bits | member)
    keys = packed >> member_bits
    return packed & (2**member_bits - 1), keys >> rank_bits, keys & (2**rank_bits - 1)


def _edges(*labels: Array) -> Array:
    """Where each stretch of equal labels starts, and then where the last one ends."""
    is_edge = np.zeros(len(labels[0]) + 1, dtype=bool)
    is_edge[0] = is_edge[-1] = True
    for label in labels:
        is_edge[1:-1] |= label[1:] != label[:-1]
    return is_edge.nonzero()[0]


def _running(units: Array) -> Array:
    """The sums of the first 0, 1, 2, ... They may wrap round, which a difference undoes."""
    sums = np.zeros(len(units) + 1, dtype=np.int64)
    units.cumsum(out=sums[1:])
    return sums


def _times(a: Array, b: Array) -> Array:
    return (a * UNIT * b).astype(np.int64)
