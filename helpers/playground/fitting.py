"""Fit the course's own models to a playground's points, and measure the fit."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.arrays import Array, product
from helpers.models.one_vs_rest import OneVsRest
from helpers.models.regression import LogisticRegression, SoftmaxRegression
from helpers.models.svm import SVM, rbf

# The last RBF model of each kind, with its settings. A start changes only the time that a fit
# takes, so all the playgrounds of a notebook or a page can share these.
_latest: dict[type, tuple[dict[str, Any], Any]] = {}


class NoFit(Exception):
    """There is nothing to draw but the points. The message tells the student why."""


@dataclass
class Fit:
    model: Any
    parts: dict[int, Any]  # each two-class model in it, by the class that it calls positive
    objective: float  # summed over the parts
    X: Array
    y: Array

    def scores(self, X: Array) -> Array:
        """One column for each class, also when there are two."""
        scores = self.model.decision_function(X)
        return scores if scores.ndim == 2 else np.column_stack([-scores, scores])

    def kernel_scores_on_grid(self, across: Array, up: Array) -> Array:
        """Classes × rows × columns.

        The RBF kernel is a factor for x₁ times a factor for x₂. So a support vector needs an exp
        for each row and each column of the grid, and not for each of its nodes.
        """
        scores = []
        for k, svm in self.parts.items():
            beta = np.where(self.y == k, svm.alpha_, -svm.alpha_)[svm.support_]
            centres = self.X[svm.support_]
            by_row = rbf(up[:, None], centres[:, 1:], svm.gamma)
            by_column = rbf(centres[:, :1], across[:, None], svm.gamma)
            scores.append(product(by_row * beta, by_column) + svm.intercept_[0])
        if len(scores) == 1:
            return np.array([-scores[0], scores[0]])
        return np.array(scores)


def fit(X: Array, y: Array, settings: Mapping[str, Any]) -> Fit:
    """`y` holds positions in the playground's list of classes."""
    present = np.unique(y).tolist()
    C = float(settings["C"])
    if not present:
        raise NoFit("No points yet. Click or tap to add one.")
    if len(present) == 1:
        raise NoFit("Only one class so far. Choose another, and add a point of it.")
    if np.isinf(C) and settings["model"] != "svm":
        raise NoFit("C = ∞ is the hard margin, which only an SVM has. Choose a finite C.")

    weights = np.array([settings[f"weight{k}"] for k in y], dtype=float)
    model = _model(settings, len(present))
    try:
        with warnings.catch_warnings(action="ignore"):  # the scene reads converged_ instead
            if settings["model"] == "svm" and settings["kernel"] == "rbf":
                _refit(model, X, y, weights, settings)
            else:
                model.fit(X, y, weights)
    except ValueError as error:
        if "no hard margin" not in str(error):
            raise
        shape = "line" if settings["kernel"] == "linear" else "curve of this kernel"
        what = "the classes" if len(present) == 2 else "every class from the rest"
        raise NoFit(f"There is no hard margin: no {shape} separates {what}.") from None

    if isinstance(model, SoftmaxRegression):
        scores = X @ model.coef_.T + model.intercept_
        own = scores[np.arange(len(y)), np.searchsorted(present, y)]
        loss = np.logaddexp.reduce(scores, axis=1) - own
        return Fit(model, {}, np.sum(model.coef_**2) / 2 + C * weights @ loss, X, y)
    if isinstance(model, OneVsRest):
        parts = dict(zip(present, model.estimators_))
    else:
        parts = {present[1]: model}
    objectives = [
        _objective(part, X, np.where(y == k, 1, -1), weights) for k, part in parts.items()
    ]
    return Fit(model, parts, sum(objectives), X, y)


def _refit(model: Any, X: Array, y: Array, weights: Array, settings: Mapping[str, Any]) -> None:
    last_settings, last = _latest.get(type(model), ({}, None))
    # A new setting moves every α, and on many points it is then quicker to start from nothing.
    model.fit(X, y, weights, start=last if settings == last_settings else None)
    _latest[type(model)] = dict(settings), model


def _model(settings: Mapping[str, Any], classes: int) -> Any:
    C = float(settings["C"])
    if settings["model"] == "softmax":
        return SoftmaxRegression(C)
    svm = SVM(C, settings["loss"], settings["kernel"], settings["gamma"])
    two_class = svm if settings["model"] == "svm" else LogisticRegression(C)
    return two_class if classes == 2 else OneVsRest(two_class)


def _objective(part: SVM | LogisticRegression, X: Array, signs: Array, weights: Array) -> float:
    scores = part.decision_function(X)
    if isinstance(part, LogisticRegression):
        return np.sum(part.coef_**2) / 2 + part.C * weights @ np.logaddexp(0, -signs * scores)
    if part.kernel == "linear":
        norm_squared = np.sum(part.coef_**2)
    else:  # w = Σ α·y·φ(x), so ‖w‖² = Σ α·y·(w·φ(x))
        norm_squared = (part.alpha_ * signs) @ (scores - part.intercept_[0])
    if np.isinf(part.C):  # a hard margin has no slack to pay for
        return norm_squared / 2
    losses = part.slack_ if part.loss == "hinge" else part.slack_**2
    return norm_squared / 2 + part.C * (weights @ losses)
