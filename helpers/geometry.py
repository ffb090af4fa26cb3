"""The part of the plane where a score is above 0, as polygons."""

import numpy as np

from helpers.arrays import Array

Side = tuple[int, int]  # its end above 0, then its other end, as positions in the flattened grid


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


def contours(grid: Array, scores: Array) -> list[Array]:
    """Closed loops round the scores above 0, by marching squares. A hole runs the other way.

    `grid` is rows × columns × 2. Its rim counts as below 0, so keep the rim out of sight.
    matplotlib does this too, but is too large a download for a web page that needs only this.
    """
    scores = np.pad(scores[1:-1, 1:-1], 1, constant_values=-1)
    following = _following_sides(scores > 0)
    places = grid.reshape(-1, 2)
    heights = scores.reshape(-1, 1)
    loops = []
    while following:
        loop = [next(iter(following))]
        while loop[-1] in following:
            loop.append(following.pop(loop[-1]))
        high, low = np.transpose(loop)
        share = heights[high] / (heights[high] - heights[low])
        loops.append(places[high] + share * (places[low] - places[high]))
    return loops


def _following_sides(up: Array) -> dict[Side, Side]:
    """For each side of a square that a loop crosses, the side that it crosses next."""
    width = up.shape[1]
    first = up[:-1, :-1]
    mixed = (first != up[:-1, 1:]) | (first != up[1:, 1:]) | (first != up[1:, :-1])
    row, column = np.nonzero(mixed)
    squares = (row * width + column)[:, None] + [0, 1, width + 1, width]
    above = up.ravel().tolist()
    following = {}
    for corners in squares.tolist():
        sides = zip(corners, corners[1:] + corners[:1])
        crossed = [(p, q) for p, q in sides if above[p] != above[q]]
        for side, after in zip(crossed, crossed[1:] + crossed[:1]):
            if above[side[0]]:
                following[side] = after[::-1]
    return following
