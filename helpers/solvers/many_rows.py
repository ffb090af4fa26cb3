"""A linear hinge-loss SVM on many rows, by solving small problems.

The hinge is a straight line on each side of the margin. Rows of one class that stay on one side
can therefore be merged into their mean, with their summed cost. Only the rows near the margin must
stand alone. Any merged problem bounds the real one from below, so the gap tells us when to stop.
"""

import numpy as np

from helpers.arrays import Array
from helpers.solvers.interior_point import Problem, solve
from helpers.solvers.spaces import LinearSpace


def solve_by_merging(design: Array, y: Array, cost: Array) -> tuple[Array, Array]:
    """The same result as `interior_point.solve`."""
    batch = max(int(5 * np.sqrt(design.size)), 600)
    if len(y) < 4 * batch:
        return solve(Problem(LinearSpace(design), y, cost))

    beyond = y * (_rough_fit(design, y, cost, batch) @ design) - 1
    inside = beyond < 0
    alone = np.zeros(len(y), dtype=bool)
    urgency = -np.abs(beyond)
    while True:
        alone[np.argpartition(-urgency, batch)[:batch]] = True
        theta, alpha = _solve_merged(design, y, cost, alone, inside)
        beyond = y * (theta @ design) - 1
        # Summed over the rows, this is the duality gap.
        gaps = np.where(alone, 0.0, cost * np.maximum(-beyond, 0) + alpha * beyond)
        if gaps.sum() <= 1e-11 * alpha.sum():
            return theta, alpha
        # Release the rows that are on the wrong side of the margin, then those nearest to it.
        urgency = np.where(inside, beyond, -beyond)
        urgency[alone] = -np.inf
        batch = min(int(1.5 * batch), len(y) - 1)


def _rough_fit(design: Array, y: Array, cost: Array, batch: int) -> Array:
    """Fit evenly spaced rows of each class, each of which stands in for those left out."""
    picked, costs = [], []
    for rows in (np.flatnonzero(y < 0), np.flatnonzero(y > 0)):
        few = rows[:: 1 + len(rows) // batch]
        picked.append(few)
        costs.append(cost[few] * cost[rows].sum() / cost[few].sum())
    rows = np.concatenate(picked)
    space = LinearSpace(design.take(rows, axis=1))
    return solve(Problem(space, y[rows], np.concatenate(costs)), tolerance=1e-3)[0]


def _solve_merged(
    design: Array, y: Array, cost: Array, alone: Array, inside: Array
) -> tuple[Array, Array]:
    groups = [~alone & (y == sign) & side for sign in (-1, 1) for side in (inside, ~inside)]
    costs = [np.where(group, cost, 0.0) for group in groups if group.any()]
    shares = np.reshape(costs, (-1, len(y)))
    group_cost = shares.sum(axis=1)
    shares /= group_cost[:, None]
    space = LinearSpace(np.hstack([design.compress(alone, axis=1), design @ shares.T]))
    merged_y = np.append(y[alone], np.sign(shares @ y))
    merged_cost = np.append(cost[alone], group_cost)
    theta, merged_alpha = solve(Problem(space, merged_y, merged_cost))
    alpha = merged_alpha[alone.sum() :] @ shares
    alpha[alone] = merged_alpha[: alone.sum()]
    return theta, alpha
