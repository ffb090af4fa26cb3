"""How far luck alone can move a result, 19 times in 20."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array


def noise(gaps: ArrayLike, overlap: float = 0.25) -> float:
    """For the mean of paired gaps between two methods. `overlap` is test rows ÷ training rows."""
    N = np.size(gaps)
    multiple = 1.96 + 2.4 / (N - 1) + 3 / (N - 1) ** 2  # close to Student's t
    return float(multiple * np.asarray(gaps).std(ddof=1) * np.sqrt(1 / N + overlap))


def independent_rows(labels: Array, groups: Array) -> Array:
    """For each class, how many separate cases its rows are worth, at the least.

    This is Kish's effective sample size, for groups whose rows are all found or all missed.
    """
    worth = []
    for label in np.unique(labels):
        sizes = np.bincount(groups[labels == label]).astype(float)  # the browser's ints overflow
        worth.append(sizes.sum() ** 2 / np.sum(sizes**2))
    return np.array(worth)


def wilson(recall: ArrayLike, rows: ArrayLike) -> tuple[Array, Array]:
    """The low and the high end of Wilson's interval for a recall measured on so many rows."""
    share = np.asarray(recall)
    pull = 1.96**2 / np.asarray(rows)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 - half) / (1 + pull), (share + pull / 2 + half) / (1 + pull)
