"""Objectives written out plainly, and independent solvers for them."""

import clarabel
import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import softmax


def conic(P, q, A, b, cones):
    """Clarabel's solution of: minimise ½ xᵀPx + q·x with b - Ax in the cones."""
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    settings.static_regularization_constant = 1e-12
    P, A = sparse.triu(P, format="csc"), sparse.csc_matrix(A)
    return np.array(clarabel.DefaultSolver(P, q, A, b, cones, settings).solve().x)


def svm_objective(norm_squared, margins, cost, power):
    return norm_squared / 2 + cost @ np.maximum(1 - margins, 0) ** power


def svm_attempts(X, signs, cost, power):
    """The objective at Clarabel's solution of the primal problem, posed in several ways."""
    (m, n), X = X.shape, X - X.mean(axis=0)
    scale = np.maximum(X.std(axis=0), 1)
    eye = sparse.eye(m)
    A = sparse.bmat([[-signs[:, None] * np.c_[X / scale, np.ones(m)], -eye], [None, -eye]])
    bounds = np.r_[-np.ones(m), np.zeros(m)]

    def attempt(unit, cost_given):
        curvature = np.r_[scale**-2.0, np.zeros(1 + m)]
        slope = np.zeros(n + 1 + m)
        if power == 2:
            curvature[-m:] = 2 * cost_given
        else:
            slope[-m:] = cost_given
        cones = [clarabel.NonnegativeConeT(2 * m)]
        x = conic(sparse.diags(curvature / unit), slope / unit, A, bounds, cones)
        w = x[:n] / scale
        margins = signs * (X @ w + x[n])
        return min(svm_objective(t**2 * w @ w, t * margins, cost, power) for t in (1, 1 + 1e-9))

    # Clarabel's accuracy depends on the size of the objective, so offer it several. On separable
    # data a smaller cost has the same solution, and is easier.
    first = attempt(cost.mean(), cost)
    yield first
    yield attempt(first, cost)
    yield attempt(first / m, cost)
    yield attempt(1, cost)
    yield attempt(1, np.minimum(cost, 1e3))


def best_dual_objective(K, signs, cost):
    """The hinge loss's optimum from Clarabel on the dual, which suits it better at a small cost."""
    m, signed = len(K), signs * cost
    A = sparse.vstack([signed[None, :] / cost.mean(), -sparse.eye(m), sparse.eye(m)])
    cones = [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(2 * m)]
    Q = K * np.outer(signed, signed)
    share = conic(
        Q / cost.mean(), -cost / cost.mean(), A, np.r_[np.zeros(m + 1), np.ones(m)], cones
    )
    return cost @ share - share @ Q @ share / 2


def rbf(X, gamma):
    return np.exp(-gamma * cdist(X, X, "sqeuclidean"))


def kernel_features(K):
    """Rows whose dot products are K, which makes a kernel SVM a linear one."""
    values, vectors = np.linalg.eigh(K)
    return vectors * np.sqrt(np.maximum(values, 0))


def log_objective(W, scores, codes, cost):
    """scores is m×k. Each loss is log(1 + Σ over the wrong classes), which keeps tiny ones."""
    lead = scores - np.take_along_axis(scores, codes[:, None], axis=1)
    lead[np.arange(len(codes)), codes] = -np.inf
    return (W**2).sum() / 2 + cost @ np.logaddexp(0, np.logaddexp.reduce(lead, axis=1))


def best_log_objective(X, codes, cost, pinned):
    """The objective at the point that SciPy's exact trust-region method finds."""

    k, X = codes.max() + 1, X - X.mean(axis=0)
    scale = np.r_[np.maximum(X.std(axis=0), 1), 1]
    A = np.c_[X, np.ones(len(X))] / scale
    free = np.ones((k, len(scale)), dtype=bool)
    free[0, -1] = False
    if pinned:
        free[0] = False
    penalty = np.tile(np.r_[scale[:-1] ** -2.0, 0], (k, 1))

    def unpack(x):
        theta = np.zeros(free.shape)
        theta[free] = x
        return theta

    def value(x):
        return log_objective((unpack(x) / scale)[:, :-1], A @ unpack(x).T, codes, cost)

    def gradient(x):
        wrong = softmax(A @ unpack(x).T, axis=1) * (1 - np.eye(k)[codes])
        error = wrong - np.eye(k)[codes] * wrong.sum(axis=1, keepdims=True)
        return ((error.T * cost) @ A + penalty * unpack(x))[free]

    def hessian(x):
        P = softmax(A @ unpack(x).T, axis=1)
        bend = -P[:, :, None] * P[:, None, :] * (1 - np.eye(k))
        bend -= np.eye(k) * bend.sum(axis=2, keepdims=True)
        blocks = (A.T * cost * bend.transpose(1, 2, 0)[:, :, None]) @ A  # one for each pair
        H = blocks.transpose(0, 2, 1, 3).reshape(free.size, free.size)
        return (H + np.diag(penalty.ravel()))[np.ix_(free.ravel(), free.ravel())]

    options = {"gtol": 1e-14, "maxiter": 300, "max_trust_radius": 1e6}
    start = np.zeros(free.sum())
    return minimize(
        value, start, jac=gradient, hess=hessian, method="trust-exact", options=options
    ).fun
