"""The geometry of w = 0: the reduced hull, and the tables of when an SVM gives up."""

from collections.abc import Callable, Mapping

import numpy as np

from helpers import SVM, plots
from helpers.arrays import Array


def draw_hulls(
    reduced_hull: Callable[[Array, int], Array],
    within: Callable[[Array, Array], bool],
    X: Array,
    y: Array,
) -> None:
    common, rare = y == -1, y == 1
    rare_mean = X[rare].mean(axis=0)
    for ax, ratio in zip(plots.figure(2, size=(8.4, 4.4), sharey=True), [1, 10]):
        model = SVM(class_weight={1: ratio}).fit(X, y)
        s = rare.sum() * ratio
        outline = reduced_hull(X[common], s)
        ax.set(xlim=(-4.5, 3.5), ylim=(-3.3, 3.3), aspect=1, xlabel="$x_1$", ylabel="$x_2$")
        ax.set_title(f"Weight ratio {ratio}, so s = {s}")
        plots.points(ax, X[common], y[common], {-1: "common"}, ms=4, alpha=0.4)
        plots.points(ax, X[rare], y[rare], {1: "rare"}, ms=7)
        ax.plot(*outline.T, "-", color=plots.PURPLE, lw=2, zorder=4, label="reduced hull")
        star = {"c": plots.colour(1), "mec": plots.INK, "ms": 14, "zorder": 5}
        ax.plot(*rare_mean, "*", label="rare mean", **star)
        plots.line(ax, model.coef_, model.intercept_[0], label="boundary")
        ax.label_outer()
        flat = not model.coef_.any()
        assert flat == within(rare_mean, outline) == (ratio == 1), "Only the left fit has w = 0."
    plots.legend(columns=5)
    plots.show(
        "Left: the rare mean is inside a large outline, and there is no boundary. Right: the "
        "outline has shrunk, the mean is outside it, and a boundary appears.",
        title="w = 0 when the rare mean is inside the common class's reduced hull",
    )


def print_counts(table: Mapping[str, Mapping[str, int]], samples: int) -> None:
    print(f"number of samples, out of {samples}")
    plots.print_table(table)
    close, many, some, few, far = (row["mean inside the hull"] for row in table.values())
    assert many < some < few, "At d = 2, fewer rare points make w = 0 more likely."
    assert close > many and few > far, "So does a smaller distance."


def print_lengths(lengths: Mapping[str, Mapping[str, float]]) -> None:
    print("length of w")
    plots.print_table(lengths, 4)
    hinge, squared = np.transpose([list(row.values()) for row in lengths.values()])
    assert not hinge.any(), "The hinge gives w = 0 at every gap."
    assert squared[2] < 1e-6 < squared[1], "The squared hinge does so only when the means coincide."
