"""Lesson 5: the margin by hand, C against a wrong label and an outlier, and the RBF kernel."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from helpers import SVM, datasets, plots, splits
from helpers.arrays import Array
from helpers.sliders import Choice, Panel, Readout, Slider, log_steps
from helpers.sliders.exact_rates import positive_rates

_NAMES = {-1: "class −1", 1: "class +1"}
_PLANE: dict[str, Any] = {"xlabel": "$x_1$", "ylabel": "$x_2$", "aspect": 1}
_RING: dict[str, Any] = {"ls": "", "marker": "o", "mfc": "none", "mec": plots.INK, "mew": 0.7}
_EDGE: dict[str, Any] = {"color": plots.INK, "ls": "--", "lw": 0.9}
_CAP: dict[str, Any] = {"color": plots.PURPLE, "ls": ":", "lw": 1.6}
_OUTLIER: dict[str, Any] = {"ms": 10, "mec": plots.INK, "mew": 1}
_CROSS: dict[str, Any] = {"ls": "", "marker": "x", "color": plots.INK, "ms": 7, "zorder": 5}
_BIRDS: dict[str, Any] = {
    "xlim": (-2.4, 2.8),
    "ylim": (-2, 2.7),
    "xlabel": "bill depth (sd)",
    "ylabel": "body mass (sd)",
    "aspect": 1,
}
_LOSSES = {"hinge": "hinge", "squared": "squared_hinge"}
_DISTANCE = 5  # between the centres of the outlier panel's clouds
_NOISE = 0.15  # the sd of the circles' blur
_RECORDS = 40  # the birds of a survey whose species was written down


@dataclass(frozen=True)
class Survey:
    """Penguins: records to learn from, and other birds to name. Adelie is -1 and Gentoo is +1."""

    X: Array
    y_true: Array
    y: Array  # as written down, with one slip
    X_new: Array
    y_new: Array

    def misnamed(self, svm: SVM) -> int:
        return int(np.sum(svm.predict(self.X_new) != self.y_new))


def survey(seed: int = 0) -> Survey:
    """Random records, in which the Gentoo nearest to the Adelies is written down as an Adelie."""
    measured, species = datasets.penguins(["bill_depth_mm", "body_mass_g"], ["Adelie", "Gentoo"])
    labels = np.where(species == "Gentoo", 1, -1)
    records, others, y_true, y_new = splits.train_test(
        measured, labels, 1 - _RECORDS / len(labels), seed
    )
    X = splits.standardise(records)
    scores = SVM(C=np.inf).fit(X, y_true).decision_function(X)
    # Two Gentoos may lie on the edge. Rounding makes that a tie, which the first one wins.
    slip = np.argmin(np.where(y_true == 1, scores.round(4), np.inf))
    y = y_true.copy()
    y[slip] = -1
    return Survey(X, y_true, y, splits.standardise(records, others), y_new)


def draw_birds(ax: Axes, X: Array, y: Array, **style: Any) -> None:
    """A survey's birds, on axes that hold them all."""
    ax.set(**_BIRDS)
    plots.points(ax, X, _species(y), **style)


def draw_misnamed(ax: Axes, birds: Survey, svm: SVM) -> None:
    wrong = svm.predict(birds.X_new) != birds.y_new
    ax.plot(*birds.X_new[wrong].T, label="misnamed", **_CROSS)


class PriceOfSlack(Panel):
    """C against one wrong label: the margin among the records, and what it does to other birds."""

    alt = (
        "Forty penguins and the margin fitted to them, beside the other penguins with the same "
        "boundary and a cross on each bird that it misnames."
    )
    controls = {
        "C": Slider("C", [*log_steps(0.01, 100), "infinity"], "infinity"),
        "slip": Choice("the slip", ["on", "off"], "on"),
    }

    def __init__(self) -> None:
        self.birds = survey()

    def setup(self, figure: Figure) -> None:
        self.records, self.others = figure.subplots(1, 2, sharey=True)
        birds = self.birds
        sound = birds.y == birds.y_true
        draw_birds(self.records, birds.X[sound], birds.y[sound], ms=6)
        self.records.plot(*birds.X[~sound].T, ms=12, label="the slip", **_RING)
        self.records.set_title("The 40 records")
        draw_birds(self.others, birds.X_new, birds.y_new, ms=3.5)
        self.others.plot([], [], label="misnamed", **_CROSS)
        self.others.set(title="The 234 other birds", ylabel="")
        plots.legend(figure)

    def draw(self, C: float | str, slip: str) -> Readout:
        birds = self.birds
        y = birds.y if slip == "on" else birds.y_true
        svm = SVM(float(C)).fit(birds.X, y)
        slipped = birds.y != birds.y_true
        plots.points(self.records, birds.X[slipped], _species(y[slipped]), ms=6)
        plots.margins(self.records, svm)
        if svm.slack_.max() < 1e-6:  # The fit is then the same over a whole range of C.
            plots.note(self.records, f"C = {self.controls['C'].text(C)}: no slack")
        plots.line(self.others, svm.coef_, svm.intercept_[0])
        draw_misnamed(self.others, birds, svm)
        return {
            "this fit": {
                "width": 2 / np.linalg.norm(svm.coef_),
                "Σξ": svm.slack_.sum(),
                "records misclassified": np.sum(svm.slack_ > 1),
                "other birds misnamed": birds.misnamed(svm),
            }
        }


class BeatTheSolver(Panel):
    """Place the three lines by hand, and compare their objective with the least possible."""

    alt = (
        "Two overlapping classes, three parallel lines and a segment for each slack, beside bars "
        "that compare the objective of these lines with the solver's."
    )
    controls = {
        "angle": Slider("direction of w", range(-30, 95, 5), 0, "{}°", site=[0, 25, 45, 50, 75]),
        "shift": Slider("position", [i / 10 for i in range(-10, 11)], 0.5, site=[-0.5, 0, 0.5, 1]),
        "width": Slider(
            "margin width",
            [0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 5],
            3,
            site=[0.25, 0.5, 1.4, 3, 5],
        ),
    }

    def __init__(self) -> None:
        self.X, self.y = _signed(datasets.blobs([20, 20], [(-1, -1), (1, 1)]))

    def setup(self, figure: Figure) -> None:
        self.plane, self.bars = figure.subplots(1, 2, width_ratios=[2, 1])
        self.plane.set(
            xlim=(-5, 5), ylim=(-3.4, 3.4), title="Your lines, and their slack", **_PLANE
        )
        plots.points(self.plane, self.X, self.y, _NAMES)
        self.plane.plot([], [], "-", color=plots.PURPLE, label="slack, CΣξ")
        self.bars.fill([], [], color=plots.GREY, label="penalty, ½‖w‖²")
        self.bars.set(xlim=(-0.6, 1.6), ylim=(0, 45), ylabel="objective $J$ at $C = 1$")
        self.bars.set_xticks([0, 1], ["you", "solver"])
        self.bars.set_title("Lower is better")
        plots.legend(figure)

    def draw(self, angle: float, shift: float, width: float) -> Readout:
        w = 2 / width * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        b = -2 / width * shift
        slack = np.maximum(0, 1 - self.y * (self.X @ w + b))
        plots.line(self.plane, w, b)
        for level in (-1, 1):
            plots.line(self.plane, w, b, level, **_EDGE)
        feet = self.X + np.outer(self.y * slack, w) / (w @ w)
        gaps = np.full_like(feet, np.nan)  # they break one line into many, which is quick to draw
        segments = np.stack([self.X, feet, gaps], axis=1)[slack > 0]
        self.plane.plot(*segments.reshape(-1, 2).T, "-", color=plots.PURPLE, lw=1)

        best = SVM(C=1).fit(self.X, self.y)
        fits = {"you": (w, slack), "solver": (best.coef_[0], best.slack_)}
        readout = {}
        for place, (who, (weights, xi)) in enumerate(fits.items()):
            penalty = weights @ weights / 2
            J = penalty + xi.sum()
            sides = place + np.array([-0.35, 0.35, 0.35, -0.35])
            self.bars.fill(sides, [0, 0, penalty, penalty], fc=plots.GREY)
            self.bars.fill(sides, [penalty, penalty, J, J], fc=plots.PURPLE)
            readout[who] = {"½‖w‖²": penalty, "CΣξ": xi.sum(), "J": J, "mistakes": np.sum(xi > 1)}
        if readout["you"]["J"] > self.bars.get_ylim()[1]:
            plots.note(self.bars, "off the scale")
        return readout


class Outlier(Panel):
    """Move one positive point across the plane, and see its multiplier under each loss."""

    alt = (
        "Two clouds, one movable outlier and the fitted margin, beside each point's multiplier "
        "plotted against its functional margin."
    )
    controls = {
        "C": Slider(
            "C",
            [*log_steps(0.01, 1000), "infinity"],
            1,
            site=[0.01, 0.05, 0.1, 1, 10, 100, 1000, "infinity"],
        ),
        "position": Slider(
            "outlier's x₁", range(-12, 4), 3, site=[-12, -9, -6, -4, -3, -2, -1, 0, 3]
        ),
        "loss": Choice("loss", list(_LOSSES), "hinge"),
    }

    def __init__(self) -> None:
        self.X, self.y = _signed(datasets.two_blobs(20, 20, _DISTANCE, seed=1))

    def setup(self, figure: Figure) -> None:
        self.plane, self.multipliers = figure.subplots(1, 2, width_ratios=[3, 2])
        self.plane.set(xlim=(-13, 6), ylim=(-6, 6), title="The fitted margin", **_PLANE)
        self.plane.set_xticks(range(-12, 7, 3))
        plots.points(self.plane, self.X, self.y, _NAMES)
        self.plane.plot([], [], ms=9, label="support vector", **_RING)
        _set_up_multipliers(self.multipliers, (-8, 6), range(-2, 5, 2))
        plots.legend(figure)

    def draw(self, C: float | str, position: float, loss: str) -> Readout:
        X = np.vstack([self.X, (position, 2)])
        y = np.append(self.y, 1)
        plots.points(self.plane, X[-1:], y[-1:], **_OUTLIER)
        columns = ["width", "Σξ", "support vectors", "outlier's α", "test accuracy"]
        try:
            svm = SVM(float(C), _LOSSES[loss]).fit(X, y)
        except ValueError:
            if C != "infinity":
                raise
            plots.note(self.plane, "No line separates them: there is no hard margin")
            return {"this fit": dict.fromkeys(columns, np.nan)}
        plots.margins(self.plane, svm)
        self.plane.plot(*X[svm.support_].T, ms=9, **_RING)
        places = _draw_multipliers(self.multipliers, svm, X, y)
        plots.points(self.multipliers, places[-1:], y[-1:], **_OUTLIER)
        fpr, tpr = positive_rates(svm.coef_, svm.intercept_, _DISTANCE)
        numbers = [
            2 / np.linalg.norm(svm.coef_),
            svm.slack_.sum(),
            len(svm.support_),
            svm.alpha_[-1],
            (tpr + 1 - fpr) / 2,
        ]
        return {"this fit": dict(zip(columns, numbers))}


class KernelAndSlack(Panel):
    """An RBF SVM on two noisy circles: gamma sets the shapes on offer, C the price of a slack."""

    alt = (
        "A ring of points around a cluster, a few of them mislabelled, and a curved boundary, "
        "beside each point's multiplier plotted against its functional margin."
    )
    controls = {
        "C": Slider("C", log_steps(0.01, 1e6), 1, "{:,.7g}", site=log_steps(0.01, 1e6)[::3]),
        "gamma": Slider("γ", log_steps(0.1, 200), 20),
    }

    def __init__(self) -> None:
        self.X, self.y = _signed(datasets.circles(120, _NOISE, flipped=0.1))
        self.ticks = np.linspace(-1.6, 1.6, 241)
        self.outer = _circle_shares(self.ticks, radius=1)
        self.inner = _circle_shares(self.ticks, radius=0.4)

    def setup(self, figure: Figure) -> None:
        self.plane, self.multipliers = figure.subplots(1, 2)
        self.plane.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), title="The boundary", **_PLANE)
        plots.points(self.plane, self.X, self.y, _NAMES, ms=4.5)
        self.plane.fill([], [], fc=plots.colour(1), alpha=0.14, label="predicted +1")
        _set_up_multipliers(self.multipliers, (-3, 4), range(-2, 7, 2))
        plots.legend(figure)

    def draw(self, C: float, gamma: float) -> Readout:
        svm = SVM(C, kernel="rbf", gamma=gamma).fit(self.X, self.y)
        # exp(-γ(a² + b²)) = exp(-γa²)·exp(-γb²), so one small product scores the whole grid.
        # The floor keeps clear of underflow, where arithmetic is very slow.
        exponents = -gamma * (self.ticks[:, None] - self.X.T[:, None, :]) ** 2
        across, up = np.exp(np.maximum(exponents, -60))
        scores = (up * svm.alpha_ * self.y) @ across.T + svm.intercept_[0]
        if scores.min() < 0 < scores.max():
            grid = self.ticks[::3], self.ticks[::3], scores[::3, ::3]  # fine enough to draw
            self.plane.contourf(*grid, [0, np.inf], colors=[plots.colour(1)], alpha=0.14)
            self.plane.contour(*grid, [0], colors=plots.INK, linewidths=1.2)
        else:
            plots.note(self.plane, "One class everywhere")
        _draw_multipliers(self.multipliers, svm, self.X, self.y)
        return {
            "this fit": {
                "Σξ": svm.slack_.sum(),
                "points with slack": np.sum(svm.slack_ > 0),
                "support vectors": len(svm.support_),
                "training accuracy": np.mean(svm.slack_ < 1),
                "test accuracy": np.where(scores > 0, self.inner, self.outer).sum() / 2,
            }
        }


def _species(y: Array) -> Array:
    return np.where(y == 1, "Gentoo", "Adelie")


def _signed(data: tuple[Array, Array]) -> tuple[Array, Array]:
    X, y = data
    return X, 2 * y - 1


def _circle_shares(ticks: Array, radius: float) -> Array:
    """The share of a blurred circle's points at each node of a grid: a test set with no noise."""
    r = np.hypot(ticks, ticks[:, None])
    # A round Gaussian, averaged over the circle, gives the Bessel function I₀.
    density = np.exp(-(r**2) / (2 * _NOISE**2)) * np.i0(r * radius / _NOISE**2)
    return density / density.sum()


def _set_up_multipliers(ax: Axes, span: tuple[float, float], powers: range) -> None:
    """Axes for α against y·z: logarithmic, but with a place for α = 0."""
    ticks = [10.0**power for power in powers]
    ax.set_yscale("symlog", linthresh=ticks[0])
    ax.set_yticks([0, *ticks])
    ax.yaxis.set_minor_locator(NullLocator())
    ax.set(xlim=span, ylim=(-0.4 * ticks[0], 3 * ticks[-1]), title="Each point's multiplier")
    ax.set(xlabel="functional margin $yz$", ylabel=r"multiplier $\alpha$")
    ax.axvline(1, **_EDGE)
    ax.plot([], [], label=r"$\alpha = C$", **_CAP)


def _draw_multipliers(ax: Axes, svm: SVM, X: Array, y: Array) -> Array:
    """Draw the points and return their places. A point beyond an end of the axis is drawn there."""
    span = ax.get_xlim()
    if np.isfinite(svm.C):
        ax.plot(span, [svm.C, svm.C], **_CAP)
    functional = np.clip(y * svm.decision_function(X), span[0] + 0.1, span[1] - 0.1)
    places = np.column_stack([functional, svm.alpha_])
    plots.points(ax, places, y)
    return places
