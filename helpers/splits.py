"""Keep test rows apart from training rows. Every split keeps the classes in proportion."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.validation import (
    as_features,
    as_features_like,
    as_labels,
    as_rows,
    column_names,
    encode_classes,
    whole_number,
)


def train_test(
    X: ArrayLike,
    y: ArrayLike,
    test_share: float = 0.3,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> tuple[Array, Array, Array, Array]:
    """X_train, X_test, y_train, y_test. Every class keeps at least one training row.

    `groups` has a name or a number for each row, and rows that share one stay on one side.
    """
    if not 0 < test_share < 1:
        raise ValueError(f"test_share must lie between 0 and 1, not {test_share}. Try 0.3.")
    X = as_rows(X)
    y = as_labels(y, len(X))
    group = _group_numbers(groups, len(y), 2)
    if group is None:
        test = np.zeros(len(y), dtype=bool)
        for rows in _shuffled_classes(y, seed):
            count = min(round(test_share * len(rows)), len(rows) - 1)
            test[rows[:count]] = True
    else:
        test = _place_groups(y, group, np.array([1 - test_share, test_share]), seed) == 1
        for untrained in np.setdiff1d(y, y[~test]):
            its_first_group = group[y == untrained][0]
            test[group == its_first_group] = False
    untested = np.setdiff1d(y, y[test]).tolist()
    if untested:
        warnings.warn(
            f"The test rows have none of class {', '.join(map(repr, untested))}, so no test score "
            "can speak for it. Raise test_share, or use folds, which tests every row.",
            stacklevel=2,
        )
    return X[~test], X[test], y[~test], y[test]


def folds(
    y: ArrayLike, count: int = 5, seed: int = 0, groups: ArrayLike | None = None
) -> list[tuple[Array, Array]]:
    """Row numbers (train, test) for cross-validation. Each row is tested exactly once.

    `groups` has a name or a number for each row, and rows that share one share a fold.
    """
    y = as_labels(y)
    if whole_number("count", count, 2) > len(y):
        raise ValueError(f"{len(y)} rows cannot fill {count} folds. Use fewer folds.")
    group = _group_numbers(groups, len(y), count)
    if group is None:
        fold = np.empty(len(y), dtype=int)
        fold[np.concatenate(_shuffled_classes(y, seed))] = np.arange(len(y)) % count
    else:
        fold = _place_groups(y, group, np.full(count, 1 / count), seed)
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(count)]


def standardise(X_train: ArrayLike, X_other: ArrayLike | None = None) -> Array:
    """X_other (by default X_train), scaled by the mean and the sd of X_train."""
    train = other = as_features(X_train)
    if X_other is not None:
        other = as_features_like(X_other, train.shape[1], column_names(X_train), "standardise")
    sd = train.std(axis=0)
    # A column that differs only by rounding, as 0.3 does from 0.1 + 0.2, is constant.
    varies = np.ptp(train, axis=0) > 16 * np.spacing(np.abs(train).max(axis=0))
    return (other - train.mean(axis=0)) / np.where(varies & (sd > 0), sd, 1.0)


def _shuffled_classes(y: Array, seed: int) -> list[Array]:
    rng = np.random.default_rng(seed)
    classes, codes = encode_classes(y)
    return [rng.permutation(np.flatnonzero(codes == j)) for j in range(len(classes))]


def _group_numbers(groups: ArrayLike | None, rows: int, parts: int) -> Array | None:
    """Each row's group, numbered from 0. None if no two rows belong together."""
    if groups is None:
        return None
    names, numbers = np.unique(as_labels(groups, rows, "groups"), return_inverse=True)
    if len(names) < parts:
        raise ValueError(
            f"A split into {parts} parts needs at least {parts} groups, but groups= has "
            f"{len(names)}. Use fewer folds, or a column that has more groups."
        )
    return numbers if len(names) < rows else None


def _place_groups(y: Array, group: Array, wanted: Array, seed: int) -> Array:
    """Each row's part, where part i should get the share `wanted[i]` of every class.

    Each group in turn goes where its classes are most lacking. The large ones go first, so that
    the small ones can even things out.
    """
    classes, codes = encode_classes(y)
    counts = np.zeros((group.max() + 1, len(classes)))
    np.add.at(counts, (group, codes), 1)
    shares = counts / counts.sum(axis=0)
    sizes = counts.sum(axis=1)
    # Without the jitter, groups that all differ in size would fall the same way for every seed.
    jitter = np.random.default_rng(seed).uniform(0.5, 1, len(counts))
    held = np.zeros((len(wanted), len(classes)))  # each part's share of each class, so far
    rows = np.zeros(len(wanted))
    part = np.empty(len(counts), dtype=int)
    for g in np.argsort(-shares.max(axis=1) * jitter):
        crowding = ((held + shares[g] / 2) * shares[g]).sum(axis=1) / wanted
        best = np.lexsort((rows, crowding))[0]  # a tie goes to the part with fewest rows
        part[g] = best
        held[best] += shares[g]
        rows[best] += sizes[g]
    return part[group]
