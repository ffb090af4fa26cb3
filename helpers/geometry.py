"""The part of the plane where a score is above 0, as polygons."""

import numpy as np

from helpers.arrays import Array


def cut(polygon: Array, w: Array, b: float) -> tuple[Array, Array]:
    """The part of a convex polygon where w·x + b > 0, and the two ends of the cut."""
    kept, ends = [], []
    scores = polygon @ w + b
    for i in range(len(polygon)):
        if (scores[i - 1] > 0) != (scores[i] > 0):
            share = scores[i - 1] / (scores[i - 1] - scores[i])
            ends.append(polygon[i - 1] + share * (polygon[i] - polygon[i - 1]))
            kept.append(ends[-1])
        if scores[i] > 0:
            kept.append(polygon[i])
    return np.reshape(kept, (-1, 2)), np.reshape(ends, (-1, 2))
