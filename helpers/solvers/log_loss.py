"""The objective of logistic and softmax regression, with its first and second derivatives.

Scores are laid out k×m: basis @ theta @ design. The basis says how rows of theta become class
scores. Logistic regression pins one score at zero. Softmax uses scores that sum to zero, as its
optimum does anyway, which removes the direction in which the loss is flat.
"""

from itertools import combinations

import numpy as np

from helpers.arrays import Array, gram, product
from helpers.solvers.frame import Frame

PINNED_BASIS = np.array([[0.0], [1.0]])
BLOCK_AXES = 200  # a larger block for each class costs more time and memory than it saves


def sum_zero_basis(k: int) -> Array:
    """Orthonormal columns, so the penalty on theta is the penalty on the class weights."""
    return np.linalg.eigh(np.eye(k) - 1 / k)[1][:, 1:]


def softmax(scores: Array, axis: int = -1) -> Array:
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return powers / powers.sum(axis=axis, keepdims=True)


class LogLoss:
    def __init__(self, frame: Frame, labels: Array, cost: Array, basis: Array) -> None:
        self.design = frame.design
        self.penalised = frame.penalised
        self.cost = cost
        self.basis = basis
        self.true = labels * len(labels) + np.arange(len(labels))  # flat indices into k×m
        self.shape = (basis.shape[1], len(self.design))
        self.class_costs = np.bincount(labels, cost, len(basis))

    def value_and_gradient(self, theta: Array) -> tuple[float, Array]:
        scores = product(self.basis @ theta, self.design)
        scores -= scores.max(axis=0)
        true_score = scores.take(self.true)
        powers = np.exp(scores, out=scores)
        flat = powers.ravel()  # a view, and four times as quick to write through as `put`
        # Sum the wrong classes apart: taking 1 - p would round a tiny loss away, and C may be huge.
        flat[self.true] = 0.0
        wrong = powers.sum(axis=0)
        total_less_one = wrong + np.expm1(true_score)
        flat[self.true] = -wrong
        powers *= self.cost / (1 + total_less_one)
        w = theta * self.penalised
        value = np.vdot(w, w) / 2 + self.cost @ (np.log1p(total_less_one) - true_score)
        return float(value), w + self.basis.T @ product(powers, self.design.T)

    def hessian(self, theta: Array) -> Array:
        """Built from pairs of classes, because p(1 - p) = Σ p·p_other involves no subtraction."""
        root = np.sqrt(softmax(product(self.basis @ theta, self.design), 0) * np.sqrt(self.cost))
        k, n = len(root), len(self.design)
        blocks = np.zeros((k, k, n * n))
        for a, b in combinations(range(k), 2):
            blocks[a, b] = blocks[b, a] = -gram(self.design * (root[a] * root[b])).ravel()
        blocks.reshape(k * k, -1)[:: k + 1] = -blocks.sum(axis=1)  # the diagonal
        matrix = self.basis.T @ (self.basis.T @ blocks).reshape(k, -1)
        matrix = matrix.reshape(k - 1, k - 1, n, n).transpose(0, 2, 1, 3)
        return matrix.reshape(theta.size, -1) + np.diag(np.tile(self.penalised, len(theta)))

    def class_curvatures(self, theta: Array) -> tuple[Array, Array]:
        """Each class's own part of the Hessian, roughly: a diagonal, and a block for the last axes.

        Most of a class's curvature comes from the few rows that are in doubt about it, so the
        other rows count on the diagonal alone. The last axes are the widest, and the intercept.
        """
        p = softmax(product(self.basis @ theta, self.design), axis=0)
        doubt = self.cost * (p * (1 - p) + 1e-12)
        diagonals = product(doubt, (self.design**2).T) + self.penalised
        widest = self.design[-BLOCK_AXES:]
        blocks = []
        for own, diagonal in zip(doubt, diagonals):
            rows = own > 1.1 * own.mean()
            blocks.append(gram(widest.compress(rows, axis=1) * np.sqrt(own[rows])))
            np.fill_diagonal(blocks[-1], diagonal[-BLOCK_AXES:])
        return diagonals[:, :-BLOCK_AXES], np.array(blocks)
