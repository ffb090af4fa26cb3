"""Lesson 2: what a rare class does to logistic regression, and what the remedies do."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import (
    LogisticRegression,
    datasets,
    oversample,
    plots,
    sample_attributes,
    smote,
    undersample,
)
from helpers.arrays import Array
from helpers.sliders import Choice, Panel, Readout, Slider
from helpers.sliders.exact_rates import normal_cdf, positive_rates

_DISTANCE = 2.0  # between the centres of the clouds
_ROW = "on unlimited test points"
_VIEW = np.array([(-5, -4), (-5, 4), (5, -4), (5, 4)])  # the corners of the plane
_WITH_ONE_RARE_POINT = {
    "SMOTE": "SMOTE needs two rare points",
    "attribute-wise": "one point can only be copied",
}


class _TwoClouds(Panel):
    """Every number is exact for the fitted line, on test points in the training ratio."""

    def _setup_plane(self, ax: Axes, title: str) -> None:
        self.plane = ax
        xlim, ylim = _VIEW[[0, -1]].T
        ax.set(xlim=xlim, ylim=ylim, xlabel="$x_1$", ylabel="$x_2$", aspect=1, title=title)
        for label, name in enumerate(["common", "rare"]):
            ax.plot([], [], plots.marker(label), color=plots.colour(label), label=name)

    def _draw_points(self, X: Array, y: Array, ms: float) -> None:
        """When the rare points are few they are drawn larger, to be found in the crowd."""
        rare_ms = ms * (1.8 if y.sum() <= 100 else 1.3)
        plots.points(self.plane, X[y == 0], y[y == 0], ms=ms, mew=0)
        plots.points(self.plane, X[y == 1], y[y == 1], ms=rare_ms, zorder=3.5)

    def _draw_boundary(self, w: Array, b: float, remark: str = "") -> None:
        plots.line(self.plane, w, b)
        notes = [remark] if remark else []
        flagged = _VIEW @ w + b > 0
        if flagged.all() or not flagged.any():
            notes.append("boundary out of sight")
        if notes:
            plots.note(self.plane, "\n".join(notes))


def _precision(fpr: Array | float, recall: Array | float, share: float) -> Array:
    return np.divide(share * recall, share * recall + (1 - share) * fpr)


def _roc_curve(w: Array) -> tuple[Array, Array]:
    """The FPR and the recall as the boundary slides across both clouds."""
    gap = _DISTANCE * w[0] / np.linalg.norm(w)  # between the centres, along w
    depth = np.linspace(-7, 7, 281)  # of the rare centre on the positive side
    return normal_cdf(depth - gap), normal_cdf(depth)


class RatioAndThreshold(_TwoClouds):
    """The ratio moves the boundary and spares the ROC curve; the threshold moves along it."""

    alt = (
        "Two overlapping clouds and the line where the probability equals the threshold, beside "
        "the ROC and precision-recall curves, each with a diamond at that threshold."
    )
    size = (8.4, 3.3)
    controls = {
        "rare": Slider("class ratio", [1, 5, 10, 20, 50, 100, 250, 500, 1000], 1000, "1000:{}"),
        "threshold": Slider("threshold", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9], 0.5),
    }

    def setup(self, figure: Figure) -> None:
        plane, self.roc, self.pr = figure.subplots(1, 3, width_ratios=[5, 4, 4])
        self._setup_plane(plane, "Training points and boundary")
        square = {"xlim": (-0.04, 1.04), "ylim": (-0.04, 1.04), "aspect": 1}
        self.roc.set(title="ROC curve", xlabel="false positive rate", ylabel="recall", **square)
        self.pr.set(title="Precision-recall curve", xlabel="recall", ylabel="precision", **square)
        self.roc.plot([0, 1], [0, 1], ":", color=plots.GREY, label="guessing")
        self.roc.plot([], [], "D", color=plots.PURPLE, label="at this threshold")
        plots.legend(figure)

    def draw(self, rare: int, threshold: float) -> Readout:
        X, y = datasets.two_blobs(1000, rare, _DISTANCE)
        share = y.mean()
        model = LogisticRegression().fit(X, y)
        w = model.coef_[0]
        b = model.intercept_[0] - np.log(threshold / (1 - threshold))
        self._draw_points(X, y, ms=2.5)
        self._draw_boundary(w, b)

        fpr_curve, recall_curve = _roc_curve(w)
        precision_curve = _precision(fpr_curve, recall_curve, share)
        fpr, recall = positive_rates(w, b, _DISTANCE)
        precision = float(_precision(fpr, recall, share))
        self.roc.plot(fpr_curve, recall_curve, "-", color=plots.INK)
        self.pr.plot(recall_curve, precision_curve, "-", color=plots.INK)
        self.pr.plot([0, 1], [share, share], ":", color=plots.GREY)
        self.roc.plot(fpr, recall, "D", color=plots.PURPLE)
        self.pr.plot(recall, precision, "D", color=plots.PURPLE)
        return {
            _ROW: {
                "accuracy": share * recall + (1 - share) * (1 - fpr),
                "recall": recall,
                "precision": precision,
                "BA": (recall + 1 - fpr) / 2,
                "AUC": np.trapezoid(recall_curve, fpr_curve),
                "AP": np.trapezoid(precision_curve, recall_curve),
            }
        }


def _resample(sampler: str, X: Array, y: Array) -> tuple[Array, Array]:
    if sampler == "undersample":
        return undersample(X, y)
    if sampler == "duplicate":
        return oversample(X, y)
    if sampler == "attribute-wise":
        return sample_attributes(X, y)
    if sampler == "SMOTE" and y.sum() > 1:
        return smote(X, y, k=min(5, y.sum() - 1))
    return X, y


class Samplers(_TwoClouds):
    """Four samplers make four different training sets, and much the same model."""

    alt = (
        "The training points that a sampler leaves, with the boundary fitted to them, beside the "
        "model's probability and the true one."
    )
    controls = {
        "sampler": Choice(
            "sampler", ["none", "undersample", "duplicate", "attribute-wise", "SMOTE"], "none"
        ),
        "rare": Slider("class ratio", [1, 2, 5, 10, 25, 50, 100, 250], 25, "500:{}"),
    }

    def setup(self, figure: Figure) -> None:
        plane, self.profile = figure.subplots(1, 2)
        self._setup_plane(plane, "The points that the model is given")
        plane.plot([], [], plots.marker(1), color=plots.colour(1), mfc="none", label="added")
        self.profile.set(xlim=(-5, 5), ylim=(-0.02, 1.02), xlabel="$x_1$", ylabel="probability")
        self.profile.set_title("The probability of rare, along $x_2 = 0$")
        self.profile.plot([], [], "-", color=plots.INK, label="model")
        self.profile.plot([], [], "--", color=plots.PURPLE, label="truth")
        plots.legend(figure, columns=5)

    def draw(self, sampler: str, rare: int) -> Readout:
        X, y = datasets.two_blobs(500, rare, _DISTANCE)
        X_new, y_new = _resample(sampler, X, y)
        model = LogisticRegression().fit(X_new, y_new)
        share = y.mean()
        m = len(y)  # a sampler puts the points that it adds after these
        plots.points(
            self.plane, X_new[m:], y_new[m:], mfc="none", mec=plots.colour(1), ms=9, alpha=0.6
        )
        self._draw_points(X_new[:m], y_new[:m], ms=3)
        w, b = model.coef_[0], model.intercept_[0]
        remark = _WITH_ONE_RARE_POINT.get(sampler, "") if rare == 1 else ""
        self._draw_boundary(w, b, remark)

        row = np.linspace((-5, 0), (5, 0), 101)
        true_odds = np.exp(_DISTANCE * row[:, 0]) * share / (1 - share)
        self.profile.plot(row[:, 0], model.predict_proba(row)[:, 1], "-", color=plots.INK)
        self.profile.plot(row[:, 0], true_odds / (1 + true_odds), "--", color=plots.PURPLE)
        fpr, recall = positive_rates(w, b, _DISTANCE)
        return {
            _ROW: {
                "recall": recall,
                "FPR": fpr,
                "precision": float(_precision(fpr, recall, share)),
                "BA": (recall + 1 - fpr) / 2,
            }
        }
