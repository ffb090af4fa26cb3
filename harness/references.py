"""What the pictures are compared with. Nothing here uses the course's own code."""

import numpy as np
from scipy.stats import multivariate_normal, norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC


def logistic(X, y, C=1.0, weights=None):
    """Logistic regression on two classes, and softmax on more."""
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y, weights)


def one_vs_rest(X, y, C=1.0, weights=None):
    """A row of weights, and an intercept, for each class."""
    fits = [logistic(X, y == label, C, weights) for label in np.unique(y)]
    return np.vstack([fit.coef_ for fit in fits]), np.hstack([fit.intercept_ for fit in fits])


class ReferenceSVM:
    """scikit-learn's SVC. A squared hinge is its hard margin, with 1 / 2C on the diagonal."""

    def __init__(
        self, X, positive, C=1.0, loss="hinge", kernel="linear", gamma=1.0, weights=1.0, tol=1e-7
    ):
        self.X = X
        self.gamma = gamma if kernel == "rbf" else None
        self.signs = np.where(positive, 1, -1)
        costs = np.broadcast_to(C * weights, len(X)).astype(float)
        K = self._kernel(X)
        if loss == "hinge" and np.isfinite(C):
            svc = SVC(kernel="precomputed", tol=tol).fit(K, self.signs, costs)
        else:
            svc = SVC(C=1e9, kernel="precomputed", tol=tol)
            svc.fit(K + np.diag(0.5 / costs), self.signs)
        self.alpha = np.zeros(len(X))
        self.alpha[svc.support_] = np.abs(svc.dual_coef_[0])
        self.b = svc.intercept_[0]
        self.w = (self.alpha * self.signs) @ X  # of a linear kernel
        self.margins = self.signs * self.score(X)
        self.slack = np.where(self.margins < 1 - 1e-4, 1 - self.margins, 0)
        self.objective = self.alpha @ (self.margins - self.signs * self.b) / 2
        if np.isfinite(C):
            self.objective += costs @ (self.slack if loss == "hinge" else self.slack**2)

    def score(self, places):
        return self._kernel(places) @ (self.alpha * self.signs) + self.b

    def _kernel(self, places):
        if self.gamma is None:
            return linear_kernel(places, self.X)
        return rbf_kernel(places, self.X, gamma=self.gamma)


def cloud_scores(w, b, d):
    """The distributions of w·x + b on the common and the rare cloud, whose centres are d apart."""
    return [norm(w[0] * centre + b, np.hypot(*w)) for centre in (-d / 2, d / 2)]


def cloud_recalls(W, b, centres):
    """Class j wins where both rivals' scores minus its own, a normal pair, are below 0."""
    recalls = []
    for j, centre in enumerate(centres):
        gap_W = np.delete(W - W[j], j, axis=0)
        gap_b = np.delete(b - b[j], j)
        length = np.linalg.norm(gap_W, axis=1)
        directions = gap_W / length[:, None]
        mean = directions @ centre + gap_b / length
        gaps = multivariate_normal(mean, directions @ directions.T, allow_singular=True, seed=0)
        recalls.append(gaps.cdf([0, 0]))
    return recalls
