"""The Hessian: softmax as the lessons wrote it, and the notebook's picture and tables."""

from collections.abc import Callable, Mapping

import numpy as np

from helpers import plots
from helpers.arrays import Array
from helpers.solvers.log_loss import softmax


def append_ones(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def one_hot(y: Array) -> Array:
    return (y[:, None] == np.unique(y)).astype(float)


def probabilities(Theta: Array, X1: Array) -> Array:
    return softmax(X1 @ Theta.T)


def loss_gradient(Theta: Array, X1: Array, Y: Array) -> Array:
    return (probabilities(Theta, X1) - Y).T @ X1


def objective_gradient(Theta: Array, X1: Array, Y: Array, C: float) -> Array:
    """The gradient of J / C."""
    penalty_part = Theta.copy()
    penalty_part[:, -1] = 0  # the intercepts are not penalised
    return penalty_part / C + loss_gradient(Theta, X1, Y)


def draw_walks(directions: Mapping[str, Array], Theta: Array, X1: Array, Y: Array) -> None:
    distances = np.linspace(-6, 6, 121)
    ax = plots.figure(size=(6, 3.6))
    for name, V in directions.items():
        losses = [-np.sum(Y * np.log(probabilities(Theta + s * V, X1))) for s in distances]
        ax.plot(distances, losses, label=name)
    ax.set(ylim=(40, 70))
    ax.set(xlabel="distance walked from the fitted parameters", ylabel="total loss $L$")
    plots.legend(columns=2)
    plots.show(
        "Two curves bend upwards like bowls. The third is a horizontal line.",
        title="Along a shift, the loss is flat",
    )


def print_eigenvalues(eigenvalues: Mapping[str, Array]) -> None:
    for name, values in eigenvalues.items():
        print(f"eigenvalues for {name}:", " ".join(f"{mu:z6.2f}" for mu in values))
    zeros = [np.sum(np.abs(values) < 1e-6) for values in eigenvalues.values()]
    assert zeros == [3, 1], "the loss has three flat directions, and the objective has one"


def check_shifts(H_loss: Array, H_objective: Array) -> None:
    for column, curvature in enumerate([1, 1, 0]):  # bill weights, flipper weights, intercepts
        shift = np.tile(np.eye(3)[column], 3)
        assert np.allclose(H_loss @ shift, 0, atol=1e-6), "a shift has the eigenvalue 0 in L"
        assert np.allclose(H_objective @ shift, curvature * shift, atol=1e-6), "and 1 or 0 in J"


def print_gaps(gaps: Mapping[tuple[int, int], list[float]]) -> None:
    table: dict[str, dict[str, list[float]]] = {}
    for (spacing, C), runs in gaps.items():
        table.setdefault(f"spacing × {spacing}", {})[f"C = {C:,}"] = runs
    plots.print_table(table)
    assert np.max(gaps[1, 10_000]) < 0.001, "with overlap, the gap fades as C grows"
    assert np.mean(gaps[4, 100]) > 10 * np.mean(gaps[1, 100]), "far apart, it fades more slowly"
    assert np.max(gaps[4, 10_000]) > 0.02, "and on some sample it survives at C = 10,000"


def check_newton(
    fit_by_newton: Callable[[Array, Array, float, bool], Array], Theta: Array, X1: Array, Y: Array
) -> None:
    ours, theirs = fit_by_newton(X1, Y, 1.0, False), probabilities(Theta, X1)
    assert np.allclose(ours, theirs, atol=1e-6), "Newton's method finds the helper's fit"
