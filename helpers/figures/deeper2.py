"""The picture and the tables of *When the remedies differ*."""

from collections.abc import Callable, Mapping

import numpy as np

from helpers import plots
from helpers.arrays import Array

Shape = Callable[[int, int, int], tuple[Array, Array]]
Results = Mapping[str, Mapping[str, Array]]  # by row and column, with a value for each seed


def draw_shapes(stripes: Shape, two_groups: Shape) -> None:
    shapes = {"stripes": stripes, "two groups": two_groups}
    for ax, (name, make) in zip(plots.figure(2, size=(8.4, 3.6)), shapes.items()):
        plots.points(ax, *make(1000, 40, 0), ["common", "rare"], ms=4)
        ax.set(title=name, xlabel="$x_1$", ylabel="$x_2$", aspect=1)
    plots.legend()
    plots.show(
        "Two thin parallel stripes; and a round common class with one rare group above it and one "
        "far to its right.",
        title="Two shapes that are not a pair of round clouds",
    )


def print_cases(results: Results) -> None:
    means = {case: {name: runs[name].mean() for name in runs} for case, runs in results.items()}
    plots.print_table(means, 2)

    gain = {
        case: {name: mean - row["threshold"] for name, mean in row.items() if name != "threshold"}
        for case, row in means.items()
    }
    for case in ["clouds, d = 1", "clouds, d = 4"]:
        assert max(map(abs, gain[case].values())) < 0.01, f"the remedies tie on {case}"
    assert gain["20 features"]["undersample"] < -0.015, "with 20 features, undersampling loses"
    assert gain["stripes"]["attribute-wise"] < -0.04, (
        "on the stripes, attribute-wise sampling loses"
    )
    assert 0.005 < gain["two groups"]["duplicate"] < 0.03, (
        "on two groups, rebalancing gains a little"
    )
    assert min(gain["C = 0.01"].values()) > 0.03, "at C = 0.01, every sampler beats the prior"
    assert gain["tree, depth 4"]["undersample"] < 0.01, "a tree with scores needs no undersampling"
    assert gain["tree, no limit"]["undersample"] > 0.1, "undersampling helps the tree greatly"


def print_rankings(rankings: Results) -> None:
    plots.print_table(rankings)
    right_form, wrong_form = (np.subtract(*runs.values()) for runs in rankings.values())
    assert abs(right_form.mean()) < 0.003, "on the clouds the ratio does no harm"
    assert 0.005 < wrong_form.mean() < 0.02, "on two groups it costs about 0.01"
