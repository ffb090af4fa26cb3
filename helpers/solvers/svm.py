"""From an SVM's data to its exact solution, with the duality gap as the proof."""

from dataclasses import dataclass, replace

import numpy as np

from helpers.arrays import Array
from helpers.solvers.active_set import fit_rows_with_slack, settle
from helpers.solvers.interior_point import Problem, solve
from helpers.solvers.many_rows import solve_by_merging
from helpers.solvers.spaces import KernelSpace, LinearSpace, Space
from helpers.solvers.warm_start import walk


@dataclass
class Solution:
    theta: Array
    alpha: Array
    slack: Array
    objective: float
    gap: float


def soft_margin(
    space: Space, y: Array, cost: Array, squared: bool, start: Array | None = None
) -> Solution:
    """With a kernel, the α of a nearby problem as `start` saves time, and changes nothing else."""
    problem = Problem(space, y, cost, squared)
    if isinstance(space, LinearSpace):
        return _from_nothing(problem)
    if start is not None and (warm := _from_nearby(problem, space.kernel, start)):
        return warm
    cold = _from_nothing(problem)
    # Ending as a warm start ends makes the two agree in every digit.
    return _from_nearby(problem, space.kernel, cold.alpha) or cold


def _from_nearby(problem: Problem, kernel: Array, start: Array) -> Solution | None:
    reached = walk(problem, kernel, start)
    if reached is None:
        return None
    theta, alpha = reached
    bound = problem.lower_bound(alpha)
    found = _solution(problem, theta, alpha, bound)
    if found.gap > 1e-11 * bound:  # a huge cost has magnified the rounding in the scores
        found = _solution(problem, _best_of_neighbours(problem, theta), alpha, bound)
    balanced = abs(problem.y @ alpha) <= 1e-12 * alpha.sum()
    return found if balanced and found.gap <= 1e-7 * bound else None


def _from_nothing(problem: Problem) -> Solution:
    space, y, cost, squared = problem.space, problem.y, problem.cost, problem.squared
    if isinstance(space, LinearSpace) and squared:
        theta = fit_rows_with_slack(space.design, y, cost)
        slack = 1 - y * space.scores(theta)
        alpha = problem.feasible(np.where(slack > 1e-12, 2 * cost * slack, 0.0))
        bound = problem.lower_bound(alpha)
        quick = _solution(problem, _best_of_neighbours(problem, theta), alpha, bound)
        if quick.gap <= 1e-12 * quick.objective:
            return quick
    if isinstance(space, LinearSpace) and not squared:
        theta, alpha = solve_by_merging(space.design, y, cost)
    else:
        theta, alpha = solve(problem)
    bound = problem.lower_bound(alpha)

    allowed = max(2 * (problem.objective(theta) - bound), 1e-7 * bound)
    for rounds in (100, 0):  # where rounding defeats the equations, only move α to its bounds
        tidy, tidy_alpha = settle(problem, theta, alpha, rounds)
        tidy = _best_of_neighbours(problem, _middle_intercept(problem, tidy, tidy_alpha))
        found = _solution(problem, tidy, tidy_alpha, bound)
        if found.gap <= allowed and abs(y @ tidy_alpha) <= 1e-7 * tidy_alpha.sum():
            return found
    return _solution(problem, theta, alpha, bound)


def hard_margin(space: Space, y: Array, start: Array | None = None) -> Solution | None:
    """None when there is none. Any cost above the largest α gives the hard margin, so use one."""
    if isinstance(space, KernelSpace):
        cost = 1e14  # past this, rounding in the kernel matrix swamps the scores
    else:
        cost = 1e30 / max((space.design[:-1] ** 2).sum(axis=0).max(), 1e-100)
    solution = soft_margin(space, y, np.full(len(y), cost), squared=False, start=start)
    if solution.slack.max() > 1e-3:
        return None
    w, alpha = solution.theta[:-1], solution.alpha
    if isinstance(space, LinearSpace):
        # For a narrow margin, Σ y·α·x is a small difference of huge terms. Refine it once.
        support = alpha > 0
        error = np.append(w, 0) - space.design @ (y * alpha)
        alpha[support] += np.linalg.lstsq((space.design * y)[:, support], error, rcond=None)[0]
        alpha = np.maximum(alpha, 0)
    gap = alpha @ (y * space.scores(solution.theta) - 1)
    gap += space.norm_squared(w - space.weights(y * alpha)) / 2
    return Solution(solution.theta, alpha, np.zeros(len(y)), space.norm_squared(w) / 2, abs(gap))


def _solution(problem: Problem, theta: Array, alpha: Array, bound: float) -> Solution:
    if problem.squared:
        slack = alpha / (2 * problem.cost)
    else:  # below its cap a row has no slack, whatever rounding does to its score
        slack = 1 - problem.y * problem.space.scores(theta)
        slack[slack < np.where(alpha < problem.cost, 1e-4, 1e-10)] = 0
    objective = problem.objective(theta)
    return Solution(theta, alpha, slack, objective, max(objective - bound, 0.0))


def _middle_intercept(problem: Problem, theta: Array, alpha: Array) -> Array:
    """With no free support vector, a whole interval of b is optimal. Take its middle."""
    capped = alpha == problem.cost
    if problem.squared or not np.array_equal(capped, alpha > 0):
        return theta
    to_edge = problem.y - problem.space.scores(theta)  # the move in b that puts a row on its edge
    from_below = capped == (problem.y < 0)
    if from_below.all() or not from_below.any():  # rounding has left one class with all the α
        return theta
    middle = (to_edge[from_below].max() + to_edge[~from_below].min()) / 2
    return np.append(theta[:-1], theta[-1] + middle)


def _best_of_neighbours(problem: Problem, theta: Array) -> Array:
    """theta, or one of two points that iteration can approach and never reach."""
    y, cost = problem.y, problem.cost
    flat = np.zeros_like(theta)  # w = 0, with its best intercept
    flat[-1] = cost @ y / cost.sum() if problem.squared else np.sign(cost @ y)
    narrowest = (y * problem.space.scores(theta)).min()
    if narrowest > 0.99:
        # A huge cost magnifies a slack that is only rounding, now or when the scores are computed
        # again from the raw data. Stretch theta until every row is clear of the margin.
        stretched = [theta * (1 + clear) / narrowest for clear in np.logspace(-10, -4, 13)]
        theta = min([theta, *stretched], key=replace(problem, margin=1 + 5e-11).objective)
    return flat if problem.objective(flat) <= problem.objective(theta) * (1 + 1e-14) else theta
