"""The picture and printed results of "The forest"."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from helpers import DecisionTree, plots
from helpers.arrays import Array
from helpers.own_data.contest import Forest, noise


def draw_probabilities(X: Array, y: Array, bagged_probabilities: Callable[..., Array]) -> None:
    ticks = np.linspace(-1.5, 1.5, 120)
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(ticks, ticks)])
    maps = {
        "one tree": DecisionTree().fit(X, y).predict_proba(grid),
        "30 bagged trees": bagged_probabilities(X, y, grid),
        "a forest of 30": Forest(trees=30).fit(X, y).predict_proba(grid),
    }
    axes = plots.figure(3)
    for ax, (name, p) in zip(axes, maps.items()):
        shade = ax.pcolormesh(ticks, ticks, p[:, 1].reshape(120, 120), cmap="Greys", vmin=0, vmax=1)
        ax.plot(*X[y == 1].T, plots.marker(1), color=plots.colour(1), ms=2, label="rare points")
        ax.set(title=name, xlabel="$x_1$", ylabel="$x_2$", aspect=1)
    ax.figure.colorbar(shade, ax=axes, label="probability of the rare class", shrink=0.75)
    plots.legend()
    plots.show(
        "One tree's probabilities are black boxes on white. Those of the bagged trees and of the "
        "forest are graded patches.",
        title="Averaging turns yes and no into probabilities",
    )
    squared_radius = np.sum(grid**2, axis=1)
    odds = np.exp(squared_radius / 2 - squared_radius / (2 * 0.3**2)) / (9 * 0.3**2)
    one, bagged, forest = (np.mean((p[:, 1] - odds / (1 + odds)) ** 2) for p in maps.values())
    assert max(bagged, forest) < one / 2, "averaging more than halves the squared error"


def print_leads(runs: Mapping[tuple[str, int], Sequence[Array]]) -> None:
    """`runs` has, for each shape and size of table, each seed's gaps in the ten folds."""
    ahead = {setup: sum(run.mean() > noise(run) for run in runs[setup]) for setup in runs}
    table = {
        f"{shape}, {m} points": {
            "the forest's lead": np.mean(gaps, axis=1),
            "clearly ahead": f"{ahead[shape, m]} of {len(gaps)}",
        }
        for (shape, m), gaps in runs.items()
    }
    plots.print_table(table, 2)
    assert ahead["curved", 400] == 6 and ahead["curved", 60] <= 3, "it needs points to see a curve"
    assert ahead["straight", 60] == ahead["straight", 400] == 0, "it sees none where there is none"
