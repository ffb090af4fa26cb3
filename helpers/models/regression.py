"""Logistic and softmax regression."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array, product
from helpers.models.base import Classifier, ClassWeight, TrainingRows, training_rows
from helpers.solvers.descent import minimise
from helpers.solvers.frame import Frame
from helpers.solvers.log_loss import PINNED_BASIS, LogLoss, softmax, sum_zero_basis
from helpers.validation import positive_number


class _LogLossModel(Classifier):
    def __init__(self, C: float = 1.0, class_weight: ClassWeight = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def _solve(self, rows: TrainingRows, basis: Array) -> tuple[Array, Array, bool]:
        cost = positive_number("C", self.C) * rows.weights
        frame = Frame(rows.X)
        theta, converged = minimise(LogLoss(frame, rows.codes, cost, basis))
        return *frame.restore(basis @ theta), converged


class LogisticRegression(_LogLossModel):
    """Two classes. Minimises ½‖w‖² + C·Σ weight·(log loss). The later sorted label is positive."""

    _many_classes = False

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows = training_rows(X, y, sample_weight, self.class_weight)
        self._require_two(rows.classes)
        w, b, converged = self._solve(rows, PINNED_BASIS)
        self.coef_, self.intercept_ = w[1:], b[1:]
        self._remember(X, rows)
        self._report_convergence(converged)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """One column for each of `classes_`."""
        scores = self._scores(self._new_rows(X))
        return softmax(np.array([np.zeros_like(scores), scores]), axis=0).T

    def _scores(self, X: Array) -> Array:
        return X @ self.coef_[0] + self.intercept_[0]


class SoftmaxRegression(_LogLossModel):
    """k classes and k weight vectors, also when k = 2. Minimises ½Σ‖θ_j‖² + C·Σ weight·loss."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows = training_rows(X, y, sample_weight, self.class_weight)
        self.coef_, self.intercept_, converged = self._solve(
            rows, sum_zero_basis(len(rows.classes))
        )
        self._remember(X, rows)
        self._report_convergence(converged)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """One column for each of `classes_`."""
        return softmax(self._scores(self._new_rows(X)))

    def _scores(self, X: Array) -> Array:
        return product(X, self.coef_.T) + self.intercept_
