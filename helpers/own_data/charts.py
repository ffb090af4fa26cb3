"""Charts that must suit any table: any number of classes, with any names."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from helpers import plots
from helpers.arrays import Array
from helpers.own_data.chart_names import chart_names


def plot_counts(labels: Array, source: str | None = None) -> None:
    """A bar for each class, the commonest first. `source` names the table."""
    names, counts = np.unique(labels, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    shown = chart_names(names[order], 30)
    heading = _heading(source)
    ax = plots.figure(size=(6, 1.3 + 0.26 * len(names)))
    bars = ax.barh(range(len(names)), counts[order], color=plots.GREY)
    ax.bar_label(bars, [f"{count:,}" for count in counts[order]], padding=3)
    ax.set_yticks(range(len(names)), shown)
    ax.set(xlabel="examples", ylabel="class", xlim=(0, 1.12 * counts.max()))
    ax.set_ylim(len(names) - 0.4, -0.6)
    plots.show(
        f"Bars for {len(names)} classes, of {counts.max():,} to {counts.min():,} examples.",
        title=f"{heading}Commonest class to rarest: a ratio of {counts.max() / counts.min():.1f}:1",
    )


def plot_scores(scores: Mapping[str, Array], measure: str, source: str | None = None) -> None:
    """A row for each method, from its score in each fold."""
    scores = dict(zip(chart_names(scores, 100), scores.values()))
    [label] = chart_names([measure], 80)
    heading = _heading(source)
    ax = plots.figure(size=(7, 1.5 + 0.26 * len(scores)))
    plots.spread(ax, scores)
    for line in ax.lines:
        if line.get_label() == "mean":
            line.set_markersize(11)  # the rows are close together
        else:
            line.set_label("one fold")
    ax.set_xlabel(label)
    means = [np.mean(runs) for runs in scores.values()]
    plots.legend()
    plots.show(
        "A line for each candidate, with a dot for its score in each fold.",
        f"{heading}The mean score runs from {min(means):.2f} to {max(means):.2f}",
    )


def plot_intervals(bars: Mapping[str, tuple[Array, ...]], labels: Array, source: str) -> None:
    """A row for each class. `bars` holds each method's recalls, with their low and high ends."""
    names, counts = np.unique(labels, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    heading = _heading(source)
    shown = chart_names(names, 30)
    methods = chart_names(bars, 30)
    ax = plots.figure(size=(7, 1.6 + (0.12 + 0.12 * len(bars)) * len(names)))
    offsets = np.linspace(-0.5, 0.5, len(bars) + 4)[2:-2]
    looks = zip(cycle([plots.INK, plots.PURPLE, plots.GREY]), cycle("oDsv^"))
    for method, bar, offset, (colour, marker) in zip(methods, bars.values(), offsets, looks):
        recall, low, high = np.array(bar)[:, order]
        rows = np.arange(len(names)) + offset
        ax.hlines(rows, low, high, color=colour, lw=1.4)
        ax.plot(recall, rows, marker, color=colour, ms=5, label=method)
    ax.set_yticks(range(len(names)), [f"{shown[j]} ({counts[j]:,})" for j in order])
    ax.set(xlabel="recall", ylabel="class (examples)", xlim=(-0.03, 1.03))
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.grid(axis="x", color="0.92")
    plots.legend()
    plots.show(
        "A row for each class, with a mark at each method's recall and a line for its interval.",
        f"{heading}Each class's recall, with its 95% interval",
    )


def _heading(source: str | None) -> str:
    return f"{chart_names([source], 60)[0]}\n" if source else ""
