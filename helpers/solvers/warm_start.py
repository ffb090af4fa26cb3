"""From the α of a nearby kernel problem to the exact solution, one bound at a time.

Each row's α is 0, capped, or free. Solve for the free ones, and walk towards that answer as far as
the first bound. On arriving, free the row that is most on the wrong side of its margin. When there
is none, this is the optimum. Unlike `active_set.settle`, the walk never goes uphill, so it can
start further away.

The last solve depends only on which rows are 0, capped and free. So wherever the walk starts, it
ends on the same numbers, to the last bit, provided that rounding cannot blur those three sets.
"""

import numpy as np

from helpers.arrays import Array, cholesky
from helpers.solvers.interior_point import Problem

MAX_STEPS = 60  # these take about as long as a fit from nothing
CLEAR = 1e-7  # a smaller distance from a margin, or share of an α, may be only rounding


def walk(problem: Problem, kernel: Array, start: Array) -> tuple[Array, Array] | None:
    """theta and alpha. None if they are too far from `start`, or might depend on it."""
    y, cost = problem.y, problem.cost
    cap = np.full(len(y), np.inf) if problem.squared else cost
    give = 0.5 / cost if problem.squared else np.zeros(len(y))  # slack for each unit of α
    alpha = problem.feasible(start)
    freed: list[np.intp] = []
    for _ in range(MAX_STEPS):
        alpha = np.where(alpha > cap * (1 - 1e-12), cap, alpha)
        alpha[alpha < 1e-12 * alpha.max()] = 0
        is_free = (alpha > 0) & (alpha < cap)
        is_free[freed] = True
        free = np.flatnonzero(is_free)

        # With the other rows held at their bounds, head for where the free ones are on the margin.
        beta = np.where(is_free, 0.0, y * alpha)
        block = kernel.take(free, axis=0).take(free, axis=1)
        block.flat[:: len(free) + 1] += give[free]
        if free.size:
            try:
                beta[free], b = _on_margins(block, (y - kernel @ beta)[free], -beta.sum())
            except np.linalg.LinAlgError:
                return None
            goal = y * beta
            beyond = np.flatnonzero((goal < 0) | (goal > cap))
            if beyond.size:
                step = goal - alpha
                room = np.where(step < 0, -alpha, cap - alpha)
                alpha = alpha + (room[beyond] / step[beyond]).min() * step
                freed = []
                continue
            alpha = goal

        # A row at a bound asks that b be at least, or at most, the b that puts it on its margin.
        edge = y - kernel @ beta
        at_least = (alpha == 0) == (y > 0)
        floors = np.where(at_least & ~is_free, edge, -np.inf)
        ceilings = np.where(at_least | is_free, np.inf, edge)
        low, high = floors.argmax(), ceilings.argmin()
        if not free.size:
            b = (floors[low] + ceilings[high]) / 2
        above, below = b - floors[low], ceilings[high] - b
        if min(above, below) > CLEAR + 1e-13 * alpha.sum():
            unique = _is_only_optimum(block, alpha[free], cap[free], alpha.max())
            return (np.append(beta, b), abs(alpha)) if unique else None  # abs, for y·0 = -0.0
        if min(above, below) > -1e-12:  # a row at a bound is on its margin, and may be free too
            return None
        worst = low if above < below else high
        freed = [worst] if free.size else [low, high]  # the classes balance, so no α moves alone
    return None


def _on_margins(block: Array, wanted: Array, total: float) -> tuple[Array, float]:
    """beta and b, such that block @ beta + b = wanted and Σ beta = total."""
    matrix = np.ones((len(block) + 1, len(block) + 1))
    matrix[:-1, :-1] = block
    matrix[-1, -1] = 0
    solution = np.linalg.solve(matrix, np.concatenate([wanted, [total]]))
    return solution[:-1], solution[-1]


def _is_only_optimum(block: Array, alpha: Array, cap: Array, largest: float) -> bool:
    """Whether these free rows are clear of their bounds, and cannot trade α, as equal rows can."""
    if not len(block):
        return True
    if (alpha < CLEAR * largest).any() or (alpha > cap * (1 - CLEAR)).any():
        return False
    try:
        return bool(cholesky(block).diagonal().min() ** 2 > CLEAR)
    except np.linalg.LinAlgError:
        return False
