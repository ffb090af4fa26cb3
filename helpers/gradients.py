"""Compare a gradient with central differences of its loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array

STEPS = (1e-5, 1e-8, 1e-11, 1e-14, 1e-3)  # the first suits features of a size near 1
TOLERANCE = 1e-6
_NOT_FINITE = (
    "The loss or the gradient is NaN or infinite at theta. Look for an overflow in exp, "
    "or a log of 0."
)


@dataclass(frozen=True)
class GradientCheck:
    relative_error: float
    passed: bool


def gradient_check(
    loss: Callable[[Array], float], gradient: Callable[[Array], Array], theta: ArrayLike
) -> GradientCheck:
    """The error is ‖claimed - numeric‖ / (‖claimed‖ + ‖numeric‖), and passes below 1e-6.

    The step is 1e-5. Huge or tiny features need another, so the rest of STEPS may overturn a fail.
    Check at a random theta: at a minimum both gradients are rounding noise, and so is their ratio.
    """
    theta = np.array(theta, dtype=float)
    if not theta.size or not np.isfinite(theta).all():
        raise ValueError("theta is empty or holds NaN or infinity. Pass small random numbers.")
    claimed = np.asarray(gradient(theta.copy()), dtype=float)
    if claimed.shape != theta.shape:
        raise ValueError(
            f"The gradient has shape {claimed.shape} but theta has shape {theta.shape}. "
            "Return one partial derivative for each entry of theta."
        )
    value = loss(theta.copy())
    if value is None or np.ndim(value):
        raise ValueError("The loss must return one number. Sum or average it over the rows.")
    if not (np.isfinite(value) and np.isfinite(claimed).all()):
        raise ValueError(_NOT_FINITE)

    errors = []
    for step in STEPS:
        numeric = _central_differences(loss, theta, step)
        # A step too small to move the loss measures zeros, which would agree with a gradient of 0.
        lost_in_rounding = step != STEPS[0] and not numeric.any()
        if lost_in_rounding or not np.isfinite(numeric).all():
            continue
        size = np.linalg.norm(claimed) + np.linalg.norm(numeric)
        error = float(np.linalg.norm(claimed - numeric) / size) if size else 0.0
        if error < TOLERANCE:
            return GradientCheck(error, passed=True)
        errors.append(error)
    if not errors:
        raise ValueError(_NOT_FINITE)
    return GradientCheck(errors[0], passed=False)


def _central_differences(loss: Callable[[Array], float], theta: Array, step: float) -> Array:
    numeric = np.empty_like(theta)
    for index in np.ndindex(theta.shape):
        nudge = np.zeros_like(theta)
        nudge[index] = step
        with np.errstate(all="ignore"):  # a step that is too long may overflow
            numeric[index] = (loss(theta + nudge) - loss(theta - nudge)) / (2 * step)
    return numeric
