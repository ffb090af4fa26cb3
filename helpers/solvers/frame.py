"""A change of coordinates that makes raw data kind to a solver and leaves the problem as it is.

Shifting the rows moves only the unpenalised intercept, and turning them changes neither ‖w‖ nor
any score. So we may centre the data and turn it onto its principal axes. Large offsets vanish, and
repeated columns become one real column and one of zeros. Rescaling would change the problem.
"""

import numpy as np

from helpers.arrays import Array, gram, product


class Frame:
    """`design` has one column per data row: its turned features, the widest last, then a 1."""

    def __init__(self, X: Array) -> None:
        # Subtracting a real row first makes a constant column exactly zero.
        centred = np.subtract(X.T, X[:1].T, order="C")  # long rows are quicker to work along
        mean = centred.mean(axis=1)
        centred -= mean[:, None]
        self.centre = X[0] + mean
        self.axes, source, self.span = _axes(centred)
        self.design = np.ones((self.axes.shape[1] + 1, len(X)))
        product(self.axes.T, source, out=self.design[:-1])
        self.penalised = np.append(np.ones(self.axes.shape[1]), 0.0)

    def restore(self, theta: Array) -> tuple[Array, Array]:
        """Weights and intercept for the original data. The last axis of theta is (w, b)."""
        w = theta[..., :-1] @ self.axes.T
        if self.span is not None:
            w = w @ self.span
        return w, theta[..., -1] - w @ self.centre


def _axes(centred: Array) -> tuple[Array, Array, Array | None]:
    """The axes; what they turn into the design; and the rows, if each axis is a mix of those."""
    if len(centred) <= centred.shape[1]:
        return np.linalg.eigh(gram(centred))[1], centred, None
    # With more features than rows, the best w lies in the span of the rows.
    dots = gram(centred[centred.any(axis=1)].T)
    squares, turns = np.linalg.eigh(dots)
    wide = squares > 1e-4 * squares[-1]  # squaring blurs the other axes, unless they are empty
    if np.abs(product(centred, turns[:, ~wide])).max() < 1e-13 * np.sqrt(squares[-1]):
        return turns[:, wide] / np.sqrt(squares[wide]), dots, centred.T
    widest_first = np.linalg.svd(centred, full_matrices=False).U
    return widest_first[:, ::-1].copy(), centred, None
