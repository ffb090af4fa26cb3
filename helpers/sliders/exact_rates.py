"""What a linear rule scores on Gaussian clouds of sd 1, with no test set and so no sampling error.

Along any direction such a cloud is a normal distribution of sd 1. A finite test set will not do
at a panel's extremes, where it holds no false positive and so reports a precision of 1.
"""

from math import erfc, sqrt

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array

_ANGLES = (np.arange(4000) + 0.5) * 2 * np.pi / 4000
_RAYS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def normal_cdf(z: ArrayLike) -> Array:
    """Written with erfc, which keeps its digits far into the lower tail."""
    return np.vectorize(erfc, otypes=[float])(np.divide(z, -sqrt(2))) / 2


def positive_rates(w: ArrayLike, b: ArrayLike, d: float) -> tuple[float, float]:
    """The false and true positive rates of the rule w·x + b > 0 on `datasets.two_blobs`."""
    w = np.ravel(w)
    intercept = np.ravel(b)[0]
    if not w.any():
        return float(intercept > 0), float(intercept > 0)
    at_centres = w[0] * np.array([-d / 2, d / 2]) + intercept
    fpr, tpr = normal_cdf(at_centres / np.linalg.norm(w))
    return float(fpr), float(tpr)


def class_recall(W: Array, b: Array, j: int, centre: Array) -> float:
    """The share of a Gaussian cloud of sd 1 on which score j is the top one.

    That region is convex, so a ray from the centre meets it in one stretch. The share of the
    cloud further than r from its centre is exp(-r²/2), which leaves only a mean over the rays.
    """
    lead_W = np.delete(W[j] - W, j, axis=0)
    lead_b = np.delete(b[j] - b, j)
    growth = lead_W @ _RAYS
    tie = np.maximum(0, -(lead_W @ centre + lead_b)[:, None] / growth)
    enters = np.where(growth > 0, tie, 0).max(axis=0)
    leaves = np.where(growth < 0, tie, np.inf).min(axis=0)
    return float(np.maximum(0, np.exp(-(enters**2) / 2) - np.exp(-(leaves**2) / 2)).mean())
