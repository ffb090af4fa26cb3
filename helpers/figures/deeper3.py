"""For *Convexity and L-BFGS*: lesson 3's optimisers with their whole paths, and their race."""

from collections.abc import Callable, Mapping

import numpy as np

from helpers import plots
from helpers.arrays import Array
from helpers.figures.lesson3_recap import gradient


def descend(
    grad_J: Callable[[Array], Array], start: Array, learning_rate: float, steps: int
) -> list[Array]:
    path = [start]
    for _ in range(steps):
        path.append(path[-1] - learning_rate * grad_J(path[-1]))
    return path


def sgd(
    X1: Array,
    Y: Array,
    Theta: Array,
    learning_rate: float,
    epochs: int,
    C: float = 1.0,
    B: int = 32,
    seed: int = 0,
) -> list[Array]:
    rng = np.random.default_rng(seed)
    m = len(X1)
    path = [Theta]
    for epoch in range(epochs):
        rate = learning_rate / (1 + epoch / 5)  # halved after five epochs
        for batch in np.array_split(rng.permutation(m), m // B):
            Theta = Theta - rate * gradient(Theta, X1[batch], Y[batch], C * m / len(batch))
        path.append(Theta)
    return path


def draw_race(gaps: Mapping[float, Mapping[str, Array]], rates: Mapping[str, list[float]]) -> None:
    """`gaps[C][method]` has a row for each learning rate: the gaps after 3 epochs and after 50."""
    axes = plots.figure(3, 2, size=(8.4, 5), sharex=True, sharey="row")
    for column, (C, results) in zip(axes.T, gaps.items()):
        for when, (ax, epochs) in enumerate(zip(column, [3, 50])):
            shown = {name: np.maximum(gap[:, when], 1e-8) for name, gap in results.items()}
            ax.loglog(rates["descent"], shown["descent"], "o-", label="gradient descent")
            ax.loglog(rates["SGD"], shown["SGD"], "D--", label="SGD")
            ax.axhline(shown["L-BFGS"][0], color=plots.GREY, ls="-.", label="L-BFGS")
            ax.set(title=f"C = {C}, after {epochs} epochs", xlabel="learning rate × $C$")
            ax.set(ylabel="relative gap")
            ax.label_outer()
        early, late = np.transpose([gap.min(axis=0) for gap in results.values()])
        assert early.argmin() == 1, "SGD leads early"
        assert late.argmin() == 2, "L-BFGS leads late"
    plots.legend()
    plots.show(
        "Six plots of the gap against the learning rate. After 3 epochs the lowest point is always "
        "SGD's. After 50 epochs the line of L-BFGS is lowest.",
        title="At each C, the best SGD leads early and L-BFGS leads late",
    )
    best = [rates[name][gaps[1][name][:, 0].argmin()] for name in rates]
    assert best == [0.02, 0.005], "the lesson uses the rates that are best after 3 epochs"
