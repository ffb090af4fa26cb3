"""Marching squares. matplotlib has it too, but is too large a download for the book's pages."""

import numpy as np

from helpers.arrays import Array


def contours(grid: Array, leads: Array) -> list[Array]:
    """Closed loops round the places where every lead is above 0. A hole runs the other way.

    `grid` is rows × columns × 2, and `leads` is any number × rows × columns. The rim of the grid
    counts as outside, so keep it out of sight.
    """
    inside = np.zeros(grid.shape[:2], dtype=bool)
    inside[1:-1, 1:-1] = (leads[:, 1:-1, 1:-1] > 0).all(axis=0)
    inner, outer, following = _crossed_sides(inside)

    # The least lead has a kink where another takes over, so each is interpolated by itself. Two
    # regions that touch then get the same border.
    leads = leads.reshape(len(leads), -1)
    high, low = leads[:, inner], leads[:, outer]
    shares = np.divide(high, high - low, out=np.ones_like(high), where=low <= 0)
    places = grid.reshape(-1, 2)
    crossings = places[inner] + shares.min(axis=0)[:, None] * (places[outer] - places[inner])
    return [crossings[loop] for loop in _loops(following)]


def _crossed_sides(inside: Array) -> tuple[Array, Array, Array]:
    """For each side of a square that a loop crosses: its two ends, and the side that comes next.

    An end is a position in the flattened grid.
    """
    width = inside.shape[1]
    first = inside[:-1, :-1]
    mixed = (first != inside[:-1, 1:]) | (first != inside[1:, 1:]) | (first != inside[1:, :-1])
    squares = np.flatnonzero(mixed)
    squares += squares // (width - 1)
    corners = squares[:, None] + [0, 1, width + 1, width]  # side i runs from corner i to i + 1
    within = inside.ravel()[corners]

    # A loop enters a square by a side that runs outwards, and leaves by the next that runs inwards.
    square, entry = np.nonzero(within & ~within[:, [1, 2, 3, 0]])
    later = (entry[:, None] + [2, 3, 4]) % 4
    back_in = (entry + 2 + within[square[:, None], later].argmax(axis=1)) % 4
    inner, outer = corners[square, entry], corners[square, (entry + 1) % 4]
    next_inner, next_outer = corners[square, back_in], corners[square, back_in - 1]

    # Each side is entered once and left once, so sorting both lists pairs them up.
    following = np.empty(len(inner), dtype=int)
    following[np.lexsort((next_outer, next_inner))] = np.lexsort((outer, inner))
    return inner, outer, following


def _loops(following: Array) -> list[list[int]]:
    """Each ends where it began."""
    unvisited = dict(enumerate(following.tolist()))
    loops = []
    while unvisited:
        loop = [next(iter(unvisited))]
        while loop[-1] in unvisited:
            loop.append(unvisited.pop(loop[-1]))
        loops.append(loop)
    return loops
