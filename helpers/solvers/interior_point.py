"""One interior-point method for every margin problem in the course.

    minimise    ½‖w‖² + total·b + Σ cost·ξ      (or Σ cost·ξ²)
    subject to  y·score + ξ - surplus = margin,   ξ >= 0,   surplus >= 0

An SVM has margin 1 and total 0. At the optimum α·surplus = 0 and (cost - α)·ξ = 0 in every row.
The method keeps all four factors positive, and takes Newton steps that shrink the products
together (Mehrotra's predictor and corrector). The number of steps hardly depends on the cost.
"""

from dataclasses import dataclass

import numpy as np

from helpers.arrays import Array
from helpers.solvers.spaces import Space

MAX_STEPS = 200


@dataclass
class Problem:
    space: Space
    y: Array
    cost: Array
    squared: bool = False
    margin: Array | float = 1.0
    total: float = 0.0

    def objective(self, theta: Array) -> float:
        slack = np.maximum(self.margin - self.y * self.space.scores(theta), 0)
        loss = self.cost @ (slack**2 if self.squared else slack)
        return float(self.space.norm_squared(theta[:-1]) / 2 + self.total * theta[-1] + loss)

    def lower_bound(self, alpha: Array) -> float:
        """The dual objective. No theta does better, provided that alpha is feasible."""
        value = (self.margin * alpha).sum()
        if self.squared:
            value -= (alpha**2 / self.cost).sum() / 4
        return float(value - self.space.norm_squared(self.space.weights(self.y * alpha)) / 2)

    def feasible(self, alpha: Array) -> Array:
        """Shrink alpha until it is within its bounds and Σ y·α = total."""
        if not self.squared:
            alpha = np.minimum(alpha, self.cost)
        excess = self.y @ alpha - self.total
        heavy = self.y * excess > 0
        if not heavy.any():
            return alpha
        shrink = 1 - abs(excess) / (alpha @ heavy)
        return np.where(heavy, alpha * shrink, alpha)


def solve(problem: Problem, tolerance: float = 1e-12) -> tuple[Array, Array]:
    """The best theta and the best alpha met on the way."""
    space, y, cost = problem.space, problem.y, problem.cost
    theta = np.zeros(space.size)
    alpha = problem.feasible(cost / 2)
    # Row 0 pairs α with the surplus, row 1 pairs cost - α with ξ. A squared loss has no row 1:
    # there ξ = α / (2·cost), and α has no upper bound.
    dual = np.array([alpha] if problem.squared else [alpha, cost - alpha])
    primal = np.ones_like(dual)
    give = 0.5 / cost
    best, upper = theta, np.inf
    best_alpha, lower = alpha, -np.inf

    for step_number in range(MAX_STEPS + 1):
        alpha = dual[0]
        products = np.vdot(dual, primal)
        size = abs((problem.margin * alpha).sum())
        if products < max(1e-4, 10 * tolerance) * size or step_number == MAX_STEPS:
            value = problem.objective(theta)
            if value < upper:
                best, upper = theta, value
            candidate = problem.feasible(alpha)
            value = problem.lower_bound(candidate)
            if value > lower:
                best_alpha, lower = candidate, value
            if upper - lower <= tolerance * abs(lower) or products < 1e-3 * tolerance * size:
                break

        ratio = primal / dual
        if problem.squared:
            slack = alpha * give
            softness = ratio[0] + give
        else:
            slack = primal[1]
            softness = ratio[0] + ratio[1]
        shortfall = problem.margin - y * space.scores(theta) - slack + primal[0]
        step = space.prepare_step(theta, y * alpha, softness, problem.total)

        wish = -primal  # the predictor aims to make every product zero at once
        for predicting in (True, False):
            target = shortfall + (wish[0] if problem.squared else wish[0] - wish[1])
            d_theta, d_beta = step(y * target)
            d_dual = np.empty_like(dual)
            np.multiply(y, d_beta, out=d_dual[0])
            d_dual[1:] = -d_dual[0]
            d_primal = wish - ratio * d_dual
            to_boundary = 1 / max(-(d_dual / dual).min(), -(d_primal / primal).min(), 1e-3)
            if predicting:  # the corrector aims lower the further the predictor could go
                length = min(1.0, to_boundary)
                cross = d_dual * d_primal
                left = max(1 - length + length**2 * cross.sum() / products, 0.0)
                wish = (min(left**3, 0.3) * products / dual.size - cross) / dual - primal

        length = min(1.0, min(max(0.9, 1 - left), 0.9995) * to_boundary)
        theta = theta + length * d_theta
        dual = dual + length * d_dual
        primal += length * d_primal
    return best, best_alpha
