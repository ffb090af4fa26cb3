"""Lesson 6: an SVM with and without class weights, on the same points."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from helpers import SVM, datasets, plots
from helpers.arrays import Array
from helpers.sliders import Panel, Readout, Slider, log_steps
from helpers.sliders.exact_rates import positive_rates

_COMMON = 500
_SEED = 3  # seed 0 has a freak rare point, 3.5 sd from its centre, among the first five
_NAMES = ["common", "rare"]
_LOOKS: list[dict[str, Any]] = [
    {"ms": 3.6, "mew": 0, "alpha": 0.7},
    {"ms": 5.5, "mew": 0.3, "mec": "white"},
]
_SIDES = ["unweighted", "weighted"]
_XLIM, _YLIM = (-7.5, 7.5), (-3.8, 3.8)
_CORNERS = np.array(list(product(_XLIM, _YLIM)))


class WeightedSVM(Panel):
    """Make one class rare, and win it back by charging more for its slack."""

    alt = (
        "The same common and rare points twice, with the boundary of an unweighted SVM on the left "
        "and of a class-weighted SVM on the right. Bars below show each class's recall."
    )
    size = (8.4, 3.5)
    controls = {
        "C": Slider("C", log_steps(0.001, 100), 1, site=[0.01, 1, 100]),
        "rare": Slider(
            "class ratio",
            [1, 2, 5, 10, 25, 50, 100, 250, 500],
            25,
            f"{_COMMON}:{{}}",
            site=[5, 10, 25, 100, 500],
        ),
        "weight": Slider(
            "weight ratio C₊/C₋", log_steps(1, 1000), 20, site=[1, 5, 20, 50, 100, 1000]
        ),
        "d": Slider("distance d", [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8], 3, site=[2, 3, 8]),
    }

    def setup(self, figure: Figure) -> None:
        self.planes, self.bars = figure.subplots(2, 2, sharey="row", height_ratios=[5, 1])
        for plane, bars, side in zip(self.planes, self.bars, _SIDES):
            plane.set(xlim=_XLIM, ylim=_YLIM, xticks=range(-6, 7, 3), yticks=[-3, 0, 3], aspect=1)
            plane.set_xlabel("$x_1$", labelpad=0)
            plane.set_title(f"{side.capitalize()} SVM", fontweight="bold")
            # Text is slow, so only the numbers that follow these are redrawn.
            for j, price in enumerate(["C₋ = ", "C₊ = "]):
                _beside_title(plane, j, price, ha="right")
            bars.barh([f"{name} recall" for name in _NAMES], 1, height=0.7, color="0.93")
            bars.set(xlim=(0, 1), ylim=(1.5, -0.5))
            bars.xaxis.set_major_formatter(PercentFormatter(1))
            bars.tick_params(axis="y", length=0)
            bars.spines[:].set_visible(False)
        key = self.planes[0]
        key.set_ylabel("$x_2$")
        for j, name in enumerate(_NAMES):
            key.plot([], [], ls="", color=plots.colour(j), marker=plots.marker(j), label=name)
        key.plot([], [], "-", color=plots.INK, lw=1.6, label="boundary")
        key.plot([], [], "--", color=plots.INK, lw=0.9, label="edges of the margin")
        key.add_line(_midline([]))
        plots.legend(figure, columns=5)

    def draw(self, C: float, rare: int, weight: float, d: float) -> Readout:
        X, y = datasets.two_blobs(_COMMON, rare, d, seed=_SEED)
        readout = {}
        for plane, bars, side, ratio in zip(self.planes, self.bars, _SIDES, [1, weight]):
            model = SVM(C, class_weight={1: ratio}).fit(X, y)
            _draw_fit(plane, model, X, y)
            for j, price in enumerate([C, C * ratio]):
                _beside_title(plane, j, f"{price:g}", ha="left")
            w, b = model.coef_[0], model.intercept_[0]
            fpr, tpr = positive_rates(w, b, d)
            recalls = np.array([1 - fpr, tpr])
            for j, share in enumerate(recalls):
                bars.add_artist(Rectangle((0, j - 0.35), share, 0.7, fc=plots.colour(j)))
            readout[side] = {
                "common recall": recalls[0],
                "rare recall": recalls[1],
                "balanced accuracy": recalls.mean(),
                "boundary at x₁": -b / w[0] if w[0] else "none",
            }
        return readout


def _draw_fit(ax: Axes, model: SVM, X: Array, y: Array) -> None:
    plots.regions(ax, model)
    for j, look in enumerate(_LOOKS):
        cloud = Line2D(*X[y == j].T, ls="", c=plots.colour(j), marker=plots.marker(j), **look)
        ax.add_artist(cloud)
    ax.add_artist(_midline([-5, 5]))
    plots.margins(ax, model)
    in_view = np.unique(model.predict(_CORNERS))
    if len(in_view) == 1:
        reason = "boundary out of sight" if model.coef_.any() else "w = 0"
        plots.note(ax, f"{reason}: all {_NAMES[in_view[0]]}")


def _beside_title(ax: Axes, label: int, text: str, ha: str) -> None:
    """On the side of the class, and in its colour."""
    across = 0.85 if label else 0.12
    ax.text(across, 1.04, text, c=plots.colour(label), ha=ha, transform=ax.transAxes)


def _midline(heights: list[float]) -> Line2D:
    across = np.zeros(len(heights))
    return Line2D(across, heights, ls=":", c=plots.PURPLE, lw=1.8, zorder=3, label="midline")
