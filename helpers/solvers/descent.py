"""Minimise a log loss: Newton's method when its steps are cheap, and L-BFGS first when not."""

from collections import deque
from collections.abc import Callable

import numpy as np

from helpers.arrays import Array
from helpers.solvers.log_loss import LogLoss
from helpers.solvers.spaces import solve_scaled

CHEAP_NEWTON = 80  # parameters
LARGEST_NEWTON = 4000  # parameters; the Hessian then takes 128 MB
MAX_NEWTON_STEPS = 300


def minimise(loss: LogLoss) -> tuple[Array, bool]:
    """The best theta, and whether the method converged."""
    theta = np.zeros(loss.shape)
    logs = np.log(loss.class_costs)
    theta[:, -1] = (logs - logs[0]) @ loss.basis  # start by predicting the class shares
    if theta.size > LARGEST_NEWTON:
        return _lbfgs(loss, theta, max_steps=5000)
    if theta.size > CHEAP_NEWTON and len(theta) > 1:
        # The more parameters, the more steps of L-BFGS one step of Newton's is worth.
        theta, converged = _lbfgs(loss, theta, max_steps=max(150, theta.size // 2))
        return (theta, True) if converged else _newton(loss, theta)
    return _newton(loss, 0.75 * theta)  # from the shares themselves, it overshoots a rare class


def _newton(loss: LogLoss, theta: Array) -> tuple[Array, bool]:
    value, gradient = loss.value_and_gradient(theta)
    stretch = 1.0
    for _ in range(MAX_NEWTON_STEPS):
        direction = -solve_scaled(loss.hessian(theta), gradient.reshape(-1, 1)).reshape(loss.shape)
        promised = -float(np.vdot(gradient, direction))  # twice the decrease still to come
        if abs(promised) <= 1e-12 * value:
            return theta + direction, True
        found = _backtrack(loss, theta, value, gradient, stretch * direction)
        if found is None:
            return theta, bool(abs(promised) <= 1e-8 * value)
        theta, value, gradient = found
        # On the loss's flat tail each step falls short. The slope that is left shows by how much.
        stretch = 1 + min(max(-2 * np.vdot(gradient, direction) / abs(promised), 0), 0.8)
    return theta, False


def _lbfgs(loss: LogLoss, theta: Array, max_steps: int) -> tuple[Array, bool]:
    value, gradient = loss.value_and_gradient(theta)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=12)
    for step in range(max_steps):
        if step in (0, 7, 24) or step % 60 == 59:  # the curvature settles as the fit does
            uncurve = _preconditioner(loss, theta)
        direction = -gradient
        shares = []
        for moved, turned, rho in reversed(history):
            shares.append(rho * np.vdot(moved, direction))
            direction -= shares[-1] * turned
        direction = uncurve(direction)
        if history:
            _, turned, rho = history[-1]
            direction /= 2 * rho * np.vdot(turned, uncurve(turned))  # the usual scale overshoots
        for (moved, turned, rho), share in zip(history, reversed(shares)):
            direction += (share - rho * np.vdot(turned, direction)) * moved

        # Two views of what is left to gain: L-BFGS's own estimate, and a bound for the weights,
        # which holds because the penalty curves by at least 1.
        estimate = -float(np.vdot(gradient, direction))
        bound = np.vdot(gradient, gradient) / 2
        if estimate <= 1e-10 * value and bound <= 1e-7 * value:
            return theta, True
        found = _backtrack(loss, theta, value, gradient, direction)
        if found is None:
            break
        new_theta, _, new_gradient = found
        moved = new_theta - theta
        turned = new_gradient - gradient
        bend = np.vdot(moved, turned)
        if bend > 0:
            history.append((moved, turned, 1 / bend))
        theta, value, gradient = found
    return theta, False


def _preconditioner(loss: LogLoss, theta: Array) -> Callable[[Array], Array]:
    """A cheap stand-in for the inverse Hessian, which treats each class by itself."""
    diagonals, blocks = loss.class_curvatures(theta)
    inverses = np.array([solve_scaled(block, np.eye(len(block))) for block in blocks])

    def uncurve(gradient: Array) -> Array:
        narrow, wide = np.hsplit(loss.basis @ gradient, [diagonals.shape[1]])
        wide = (inverses @ wide[..., None])[..., 0]
        return loss.basis.T @ np.hstack([narrow / diagonals, wide])

    return uncurve


def _backtrack(
    loss: LogLoss, theta: Array, value: float, gradient: Array, direction: Array
) -> tuple[Array, float, Array] | None:
    """Halve the step until the objective falls. None if it never does."""
    slope = min(float(np.vdot(gradient, direction)), 0.0)
    for halvings in range(60):
        length = 0.5**halvings
        trial = theta + length * direction
        new_value, new_gradient = loss.value_and_gradient(trial)
        if new_value < value + 1e-4 * length * slope:
            return trial, new_value, new_gradient
    return None
