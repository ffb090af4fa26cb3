"""Four ways to change the class counts. Each returns new arrays, and leaves its input alone.

`ratio` is the largest class's count over the smallest's afterwards: 1 balances them. The three
oversamplers return the original rows first, in order, and then the new ones. `categories` lists,
for each one-hot encoded feature, the positions of its columns, which then stay together.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from operator import index

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.validation import (
    as_features,
    as_labels,
    as_rows,
    encode_classes,
    positive_number,
    whole_number,
)

Sample = tuple[Array, Array]
Groups = Sequence[Sequence[int]] | Mapping[str, Sequence[int]]


def undersample(X: ArrayLike, y: ArrayLike, seed: int = 0, *, ratio: float = 1.0) -> Sample:
    """Drop random rows of the larger classes. X may have gaps or text."""
    X, y, members = _by_class(X, y, ratio)
    rng = np.random.default_rng(seed)
    most = round(min(map(len, members)) * ratio)
    kept = np.sort(np.concatenate([rng.permutation(rows)[:most] for rows in members]))
    return X[kept], y[kept]


def oversample(X: ArrayLike, y: ArrayLike, seed: int = 0, *, ratio: float = 1.0) -> Sample:
    """Add copies of random rows of the smaller classes. X may have gaps or text."""
    rng = np.random.default_rng(seed)
    return _grow(X, y, ratio, lambda rows, count, _: rng.choice(rows, count))


def sample_attributes(
    X: ArrayLike, y: ArrayLike, seed: int = 0, *, ratio: float = 1.0, categories: Groups = ()
) -> Sample:
    """Add rows whose features are each drawn, separately, from the class's own values."""
    groups = _category_columns(categories, as_features(X).shape[1])
    rng = np.random.default_rng(seed)

    def invent(rows: Array, count: int, _: object) -> Array:
        donors = rng.integers(len(rows), size=(count, rows.shape[1]))
        for group in groups:
            donors[:, group] = donors[:, group[:1]]
        return np.take_along_axis(rows, donors, axis=0)

    return _grow(X, y, ratio, invent)


def smote(
    X: ArrayLike,
    y: ArrayLike,
    seed: int = 0,
    k: int = 5,
    *,
    ratio: float = 1.0,
    categories: Groups = (),
) -> Sample:
    """Add points on the segment from a row to one of its k nearest neighbours in its class."""
    k = whole_number("k", k, 1)
    groups = _category_columns(categories, as_features(X).shape[1])
    rng = np.random.default_rng(seed)

    def invent(rows: Array, count: int, label: object) -> Array:
        if len(rows) <= k:
            way_out = f"Use k <= {len(rows) - 1}, or" if len(rows) > 1 else "Use"
            raise ValueError(
                f"SMOTE with k={k} needs at least {k + 1} rows of a class, but class {label} has "
                f"{len(rows)}. {way_out} oversample, which needs no neighbours."
            )
        starts = rng.integers(len(rows), size=count)
        ends = _neighbours(rows, k)[starts, rng.integers(k, size=count)]
        along = rng.random((count, 1))
        new = rows[starts] + along * (rows[ends] - rows[starts])
        # Nothing lies between two categories, so a new row takes those of the nearer end.
        nearer = rows[np.where(along[:, 0] < 0.5, starts, ends)]
        for group in groups:
            new[:, group] = nearer[:, group]
        return new

    return _grow(X, y, ratio, invent)


def _category_columns(categories: Groups, width: int) -> list[list[int]]:
    given = categories.values() if isinstance(categories, Mapping) else categories
    with suppress(TypeError):
        groups = [[index(column) for column in group] for group in given]
        columns = [column for group in groups for column in group]
        if len(set(columns)) == len(columns) and set(columns) <= set(range(width)):
            return groups
    raise ValueError(
        f"categories must be lists of column positions from 0 to {width - 1}, with none repeated, "
        f"not {categories!r}. Pass table.categories, or a list such as [[2, 3, 4], [5, 6]]."
    )


def _by_class(X: ArrayLike, y: ArrayLike, ratio: float) -> tuple[Array, Array, list[Array]]:
    if positive_number("ratio", ratio) < 1:
        raise ValueError(f"ratio is largest class over smallest, so use 1 or more, not {ratio}.")
    X = as_rows(X)
    y = as_labels(y, len(X))
    classes, codes = encode_classes(y)
    return X, y, [np.flatnonzero(codes == j) for j in range(len(classes))]


def _grow(
    X: ArrayLike, y: ArrayLike, ratio: float, invent: Callable[[Array, int, object], Array]
) -> Sample:
    X, y, members = _by_class(X, y, ratio)
    least = round(max(map(len, members)) / ratio)
    features, labels = [X], [y]
    for rows in members:
        count = least - len(rows)
        if count > 0:
            features.append(invent(X[rows], count, y[rows[0]]))
            labels.append(np.repeat(y[rows[:1]], count))
    return np.vstack(features), np.concatenate(labels)


def _neighbours(rows: Array, k: int) -> Array:
    """For each row its k nearest others, nearest first, without holding an m×m matrix."""
    rows = rows - rows.mean(axis=0)
    half_norms = (rows**2).sum(axis=1) / 2
    nearest = []
    for block in np.array_split(np.arange(len(rows)), 1 + len(rows) // 200):
        farness = half_norms - rows[block] @ rows.T  # ordered as the distances are
        farness[np.arange(len(block)), block] = np.inf
        chosen = np.argpartition(farness, k - 1, axis=1)[:, :k]
        order = np.take_along_axis(farness, chosen, axis=1).argsort(axis=1)
        nearest.append(np.take_along_axis(chosen, order, axis=1))
    return np.vstack(nearest)
