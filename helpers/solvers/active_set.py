"""Guess which rows press on the margin, solve the linear equations that follow, and guess again.

A guess that repeats is the exact solution. None may repeat, so the caller checks the duality gap.
"""

import numpy as np

from helpers.arrays import Array
from helpers.solvers.interior_point import Problem
from helpers.solvers.spaces import KernelSpace, LinearSpace, solve_scaled


def fit_rows_with_slack(design: Array, y: Array, cost: Array) -> Array:
    """theta for the linear squared hinge, which is ridge regression on the rows with slack."""
    theta = np.zeros(len(design))
    inside = np.zeros(len(y), dtype=bool)
    if len(y) > 500 * len(design):  # every ninth row is enough for a first guess
        theta = fit_rows_with_slack(design[:, ::9].copy(), y[::9], 9 * cost[::9])
    curvature = penalty = LinearSpace(design).penalty / 2
    for _ in range(20):
        slack = np.maximum(1 - y * (theta @ design), 0)
        changed = np.flatnonzero((slack > 0) != inside)
        inside = slack > 0
        rows = design.take(changed, axis=1)
        joined = np.where(inside[changed], 1, -1)  # -1 for a row that left
        curvature = curvature + (rows * (joined * cost[changed])) @ rows.T
        if not (changed.size and inside.any() and curvature.diagonal().min() > 0):
            break
        downhill = design @ (cost * y * slack) - penalty @ theta
        theta += solve_scaled(curvature, downhill[:, None])[:, 0]
    return theta


def settle(problem: Problem, theta: Array, alpha: Array, rounds: int) -> tuple[Array, Array]:
    """From near the optimum to where each α is exactly 0, exactly capped, or free on its margin."""
    space, y, cost = problem.space, problem.y, problem.cost
    cap = np.full(len(y), np.inf) if problem.squared else cost
    give = 0.5 / cost if problem.squared else np.zeros(len(y))  # slack for each unit of α
    size = np.minimum(cost, alpha.max())
    pull = 1e-2 * size / min(np.ptp(space.scores(theta)) + 1e-6, 1)  # α for each unit of score
    theta = theta.copy()
    last_free = np.array([-1])
    length = 1.0
    for rounds_left in range(rounds, -1, -1):
        heading = alpha
        if length == 1:  # after a step that a bound cut short, only that bound is news
            heading = alpha + pull * (1 - y * space.scores(theta) - give * alpha)
        zero = heading <= 1e-10 * size
        capped = heading >= cap * (1 - 1e-9)
        alpha = np.select([capped, zero], [cost, 0.0], alpha)
        free = np.flatnonzero(~zero & ~capped)
        if isinstance(space, KernelSpace) or not free.size:
            theta[:-1] = space.weights(y * alpha)
        if not rounds_left or not free.size or np.array_equal(free, last_free):
            break
        last_free = free

        # One Newton step puts the free rows on their margins, and balances the two classes.
        free_space, moving = space.only(free)
        capped_beta = np.where(capped, y * cost, 0.0)
        free_theta = theta - np.append(space.weights(capped_beta), 0)
        softness = give[free] + 1e-10 / alpha.max()
        step = free_space.prepare_step(
            free_theta[moving], (y * alpha)[free], softness, -capped_beta.sum()
        )
        d_theta, d_beta = step((y - y * give * alpha - space.scores(theta))[free])
        room = np.where(y[free] * d_beta < 0, alpha[free], (cap - alpha)[free])
        length = 1 / np.max(abs(d_beta) / (room + 1e-11 * size[free]), initial=1)
        theta[moving] += length * d_theta
        alpha[free] += length * y[free] * d_beta
    return theta, alpha
