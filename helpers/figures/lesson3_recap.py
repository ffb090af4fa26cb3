"""The functions of lesson 3's first sitting, for a reader who starts after it."""

import numpy as np

from helpers.arrays import Array


def log_softmax(Z: Array) -> Array:
    shifted = Z - Z.max(axis=-1, keepdims=True)  # subtract each image's own top logit
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def objective(Theta: Array, X1: Array, Y: Array, C: float = 1.0) -> float:
    loss = -np.sum(Y * log_softmax(X1 @ Theta.T))
    return np.sum(Theta[:, :-1] ** 2) / 2 + C * loss


def gradient(Theta: Array, X1: Array, Y: Array, C: float = 1.0) -> Array:
    P = np.exp(log_softmax(X1 @ Theta.T))
    Theta_0 = np.column_stack([Theta[:, :-1], np.zeros(len(Theta))])
    return Theta_0 + C * (P - Y).T @ X1
