"""The split of a tree's node that leaves its two sides purest, for all the features at once.

The columns are sorted once, and each node inherits its part of them. A level is one value of one
feature. A feature's lowest value can only go left, so it is left out: that is every one-hot zero.
"""

from itertools import pairwise

import numpy as np

from helpers.arrays import Array

CELLS = 50_000  # classes × entries to work on at a time, so that they stay in the cache


def sort_columns(X: Array) -> tuple[Array, Array, Array]:
    """X's entries in order of level, as (rows, levels); then each level's feature, and value."""
    rows = np.argsort(X.T, axis=1)
    values = np.take_along_axis(X.T, rows, axis=1)
    rises = np.diff(values, prepend=values[:, :1]) > 0
    above_lowest = values > values[:, :1]
    levels = np.cumsum(rises[above_lowest]) - 1
    entries = np.array([rows[above_lowest], levels])
    return entries, np.nonzero(rises)[0], values[rises]


def best_level(
    entries: Array, feature_of: Array, members: Array, codes: Array, weights: Array
) -> int | None:
    """The lowest level to send right, if any cut divides the members. A tie goes to the first."""
    totals = np.bincount(codes[members], weights[members])
    place = np.cumsum(totals > 0) - 1  # numbers the classes that are present
    # As whole numbers that total about 2⁶¹, the weights add up with no rounding, in any order.
    whole = np.empty(len(weights), dtype=np.int64)
    whole[members] = np.ceil(np.ldexp(weights[members], 61 - np.frexp(totals.sum())[1]))
    totals = np.zeros(place[-1] + 1, dtype=np.int64)
    np.add.at(totals, place[codes[members]], whole[members])

    features = feature_of[entries[1]]
    starts = np.searchsorted(features, features[:: 1 + CELLS // len(totals)])
    best, best_purity = None, 0.0
    for start, stop in pairwise(sorted({*starts, len(features)})):  # whole features at a time
        rows, levels = entries[:, start:stop]
        first = np.concatenate([[True], levels[1:] != levels[:-1]])
        slot = np.cumsum(first)
        levels = levels[first]
        mass = np.zeros((len(totals), len(levels) + 1), dtype=np.int64)
        np.add.at(mass.ravel(), place[codes[rows]] * mass.shape[1] + slot, whole[rows])
        purity = _purity(mass, feature_of[levels], totals)
        if purity.max() > best_purity:
            best, best_purity = levels[purity.argmax()], purity.max()
    return best


def _purity(mass: Array, features: Array, totals: Array) -> Array:
    """1 - Gini impurity after a cut below each level. `mass` is classes × (a zero, then levels)."""
    below = np.cumsum(mass, axis=1, out=mass)  # it may wrap round, which a difference undoes
    feature_ends = np.cumsum(np.bincount(features))[features]
    right = below.take(feature_ends, axis=1) - below[:, :-1]
    sides = np.array([totals[:, None] - right, right], dtype=float)
    sizes = sides.sum(axis=1)
    purity = (np.einsum("skl,skl->sl", sides, sides) / np.maximum(sizes, 1)).sum(axis=0)
    # Rounded, so that a tie is a tie. A cut with nothing on its left is no cut.
    return np.where(sizes[0] > 0, np.round(purity / totals.sum(), 12), 0.0)
