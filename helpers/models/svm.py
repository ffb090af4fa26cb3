"""The support vector machine."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.models.base import Classifier, ClassWeight, training_rows
from helpers.solvers.frame import Frame
from helpers.solvers.spaces import KernelSpace, LinearSpace, Space
from helpers.solvers.svm import Solution, hard_margin, soft_margin
from helpers.validation import one_of, positive_number

MAX_KERNEL_ROWS = 8000  # three m×m matrices are alive at once: 1.5 GB


class SVM(Classifier):
    """Two classes. Minimises ½‖w‖² + C·Σ weight·ξ, or ξ² with loss="squared_hinge".

    C=np.inf is the hard margin. kernel="rbf" uses exp(-gamma·‖x - x'‖²), and has no `coef_`.
    `alpha_` and `slack_` have one entry for each training row, and `support_` lists the rows whose
    α is above 0. The objective is at most `duality_gap_` above the least possible.
    """

    _many_classes = False
    _w: Array | None

    def __init__(
        self,
        C: float = 1.0,
        loss: str = "hinge",
        kernel: str = "linear",
        gamma: float = 1.0,
        class_weight: ClassWeight = None,
    ) -> None:
        self.C = C
        self.loss = loss
        self.kernel = kernel
        self.gamma = gamma
        self.class_weight = class_weight

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        start: "SVM | None" = None,
    ) -> Self:
        """`start`, a fit to nearly the same rows, makes an RBF fit quicker, and no different."""
        C = positive_number("C", self.C, allow_infinity=True)
        gamma = positive_number("gamma", self.gamma)
        one_of("loss", self.loss, ("hinge", "squared_hinge"))
        one_of("kernel", self.kernel, ("linear", "rbf"))
        rows = training_rows(X, y, sample_weight, self.class_weight)
        self._require_two(rows.classes)
        signs = 2.0 * rows.codes - 1
        cost = C * rows.weights
        guess = _first_alpha(start, rows.kept)

        if self.kernel == "linear":
            frame = Frame(rows.X)
            solution = self._solve(LinearSpace(frame.design), signs, cost, guess)
            self._w, b = frame.restore(solution.theta)
        else:
            solution = self._solve(_kernel_space(rows.X, gamma), signs, cost, guess)
            beta, b = solution.theta[:-1], solution.theta[-1]
            self._w = None
            self._expansion = rows.X[beta != 0], beta[beta != 0], gamma
        self.intercept_ = np.array([b])
        self.alpha_ = np.zeros(len(rows.kept))
        self.alpha_[rows.kept] = solution.alpha
        self.slack_ = np.zeros(len(rows.kept))
        self.slack_[rows.kept] = solution.slack
        self.support_ = np.flatnonzero(self.alpha_)
        self.duality_gap_ = solution.gap
        self._remember(X, rows)
        self._report_convergence(solution.gap <= 1e-6 * solution.objective)
        return self

    @property
    def coef_(self) -> Array:
        """The weights, with shape (1, n)."""
        if self._w is None:
            raise AttributeError("Only a linear SVM has coef_. Use decision_function for scores.")
        return self._w[None, :]

    def _solve(self, space: Space, signs: Array, cost: Array, guess: Array | None) -> Solution:
        if np.isfinite(float(self.C)):
            return soft_margin(space, signs, cost, self.loss == "squared_hinge", guess)
        solution = hard_margin(space, signs, guess)
        if solution is None:
            raise ValueError(
                "There is no hard margin: no boundary of this kind separates the two classes (to "
                "the precision of 64-bit numbers). Use a finite C, which allows slack."
            )
        return solution

    def _scores(self, X: Array) -> Array:
        if self._w is not None:
            return X @ self._w + self.intercept_[0]
        centres, beta, gamma = self._expansion
        pieces = np.array_split(X, 1 + len(X) * len(centres) // 100_000)  # each fits in the cache
        scores = [rbf(piece, centres, gamma) @ beta for piece in pieces]
        return np.concatenate(scores) + self.intercept_[0]


def _first_alpha(start: SVM | None, kept: Array) -> Array | None:
    if start is None:
        return None
    if not isinstance(start, SVM) or not hasattr(start, "alpha_"):
        raise ValueError(f"start must be an SVM that has been fitted, not {start!r}.")
    # With a row more or fewer, there is no telling which α belongs to which.
    return start.alpha_[kept] if len(start.alpha_) == len(kept) else None


def _kernel_space(X: Array, gamma: float) -> KernelSpace:
    if len(X) > MAX_KERNEL_ROWS:
        raise ValueError(
            f"An RBF kernel on {len(X):,} rows needs about {24e-9 * len(X) ** 2:.1f} GB of memory, "
            f"and the limit is {MAX_KERNEL_ROWS:,} rows. Fit a sample of the rows (undersample "
            "keeps the rare class whole), or use kernel='linear', which has no such limit."
        )
    return KernelSpace(rbf(X, X, gamma))


def rbf(A: Array, B: Array, gamma: float) -> Array:
    """exp(-gamma·‖a - b‖²), for each row a of A and each row b of B."""
    # The shortcut ‖a‖² + ‖b‖² - 2a·b is quicker, but loses small distances between large values.
    distances = np.zeros((len(A), len(B)))
    difference = np.empty_like(distances)
    for a, b in zip(A.T, np.ascontiguousarray(B.T)):
        np.subtract(a[:, None], b, out=difference)
        distances += np.square(difference, out=difference)
    distances *= -gamma
    # exp(-60) is as good as 0 beside 1, and arithmetic on numbers near underflow is very slow.
    return np.exp(np.maximum(distances, -60, out=distances), out=distances)
