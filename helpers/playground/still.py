"""A scene as a plain picture, for GitHub and for a notebook that has not been run yet."""

from collections.abc import Mapping
from io import BytesIO
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from helpers.plots.page import note, picture_bundle
from helpers.plots.style import DPI, INK, PURPLE, plain

_RINGS: list[tuple[str, str, Any]] = [
    ("alpha", "support vector", {"mec": INK, "mfc": "none"}),
    ("slack", "with slack", {"mec": PURPLE, "mfc": (PURPLE, 0.25)}),
]


def still_bundle(
    setup: Mapping[str, Any],
    shown: Mapping[str, Any],
    advice: str = "Run the cell to move the points",
) -> tuple[dict[str, Any], dict[str, Any]]:
    figure = still_figure(setup, shown, advice)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    return picture_bundle(png.getvalue(), figure, f"{setup['alt']} {shown['summary']}")


def still_figure(setup: Mapping[str, Any], shown: Mapping[str, Any], advice: str) -> Figure:
    (left, right), (bottom, top) = setup["axes"]["limits"]
    height = np.clip(0.9 + 5.2 * (top - bottom) / (right - left), 3.6, 4.4)
    figure = Figure((8.4, height), layout="constrained")
    plane, side = figure.subplots(1, 2, width_ratios=[2.1, 1])
    plane.set(xlim=(left, right), ylim=(bottom, top), aspect=1, xlabel="$x_1$", ylabel="$x_2$")
    plane.set_title(shown["title"])
    _draw_plane(plane, setup["classes"], shown)
    side.set_title(advice, style="italic")
    _write_numbers(side, setup["classes"], shown)
    side.legend(*plane.get_legend_handles_labels(), loc="lower left", borderpad=0, fontsize=9)
    return figure


def _draw_plane(ax: Axes, classes: list[dict[str, Any]], shown: Mapping[str, Any]) -> None:
    def stroke(shape: list[Any], colour: str, width: float, style: str, label: str = "") -> None:
        if shape:
            ax.add_collection(LineCollection(shape, colors=colour, lw=width, ls=style, label=label))

    for region in shown["regions"]:
        loops = (Path([*loop, loop[0]], closed=True) for loop in region["shape"])
        tint = (classes[region["class"]]["colour"], 0.14)
        ax.add_artist(PathPatch(Path.make_compound_path(*loops), fc=tint, ec=INK, lw=1.2, zorder=0))
    for line in shown["lines"]:
        each = classes[line["class"]]
        stroke(line["shape"], each["colour"], 1.4, ":", f"{_name(each)} against the rest")
    table = np.reshape(shown["points"], (-1, 3))
    size = 6 if len(table) <= 150 else 4.5
    for k in np.argsort(shown["counts"])[::-1]:  # the rarest on top
        look = {"color": classes[k]["colour"], "marker": classes[k]["marker"], "mec": "white"}
        ax.plot(*table[table[:, 2] == k, :2].T, ls="", ms=size, mew=0.4, zorder=3, **look)
    if len(shown["margins"]) == 1:
        [margin] = shown["margins"]
        stroke(margin["edges"], INK, 0.9, "--", "edges of the margin")
        slack = [[point[:2], end] for point, end in zip(shown["points"], margin["ends"]) if end]
        stroke(slack, PURPLE, 1, "-")
        for key, label, look in _RINGS:
            ringed = table[np.flatnonzero(margin[key]), :2]
            if len(ringed):
                ax.plot(*ringed.T, ls="", marker="o", ms=1.8 * size, mew=0.7, label=label, **look)
    if shown["notes"]:
        note(ax, plain("\n".join(fill(text, 64) for text in shown["notes"])))


def _write_numbers(ax: Axes, classes: list[dict[str, Any]], shown: Mapping[str, Any]) -> None:
    ax.set(xlim=(0, 1), ylim=(15, -0.5))
    ax.set_axis_off()
    rows = [("", "points", "recall")]
    rows += zip(map(_name, classes), shown["counts"], shown["recall"])
    rows.append(("", "", ""))
    rows += [(name, "", value) for name, value in shown["numbers"]]
    for row, cells in enumerate(rows):
        for x, text, align in zip((0.1, 0.74, 1), cells, ("left", "right", "right")):
            ax.text(x, row + 0.3, text, ha=align, va="center")
    for row, each in enumerate(classes, 1):
        ax.plot(0.04, row + 0.3, color=each["colour"], marker=each["marker"])


def _name(each: Mapping[str, Any]) -> str:
    return plain(each["name"] if len(each["name"]) <= 14 else each["name"][:13] + "…")
