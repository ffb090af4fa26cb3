"""Lesson 4's pictures and tables: two teams, shifted weights, the factor of 2, and the hinge."""

from collections.abc import Callable

import numpy as np

from helpers import LogisticRegression, SoftmaxRegression, datasets, plots, splits
from helpers.arrays import Array

Model = LogisticRegression | SoftmaxRegression
Probabilities = Callable[[Array, Array], Array]  # of Theta and X1

_SCALED = {"xlabel": "bill length (sd)", "ylabel": "flipper length (sd)", "aspect": 1}


def draw_disagreement(first_team: Model, second_team: Model, sick_patients: Array) -> None:
    first_p = first_team.predict_proba(sick_patients)[:, 1]
    second_p = second_team.predict_proba(sick_patients)[:, 1]

    ax = plots.figure(size=(6, 4.4))
    ax.fill_between([0, 0.5], 0.5, 1, color="0.93", lw=0)
    ax.plot([0, 1], [0, 1], ":", color=plots.GREY, label="where they would agree")
    look = {"ls": "none", "marker": plots.marker(1), "color": plots.colour(1), "ms": 5}
    ax.plot(first_p, second_p, label="a sick patient", **look)
    ax.text(0.03, 0.96, "flagged only by\nthe second team", va="top")
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect=1)
    ax.set(xlabel="first team's probability", ylabel="second team's probability")
    plots.legend()
    plots.show(
        "The patients lie on an arc above the diagonal. Several are below one half for the first "
        "team and above it for the second.",
        title="The same model, and different answers",
    )

    reports = {
        name: {"weight of TSH": team.coef_[-1, 0], f"flagged, of {len(p)} sick": np.sum(p > 0.5)}
        for name, team, p in [
            ("first team", first_team, first_p),
            ("second team", second_team, second_p),
        ]
    }
    plots.print_table(reports, 2)
    by_first, by_second = first_p > 0.5, second_p > 0.5
    disputed = by_first != by_second
    assert disputed.sum() == np.sum(by_second & ~by_first) == 9, "nine are disputed"
    assert by_second.mean() < 0.5, "both models miss most of the sick"
    assert second_team.coef_[1, 0] < first_team.coef_[0, 0], (
        "the second team reports a smaller weight"
    )


def draw_regions(Theta: Array, shifted: Array, X: Array, species: Array) -> None:
    versions = {"As fitted": Theta, "Shifted": shifted}
    for ax, (name, values) in zip(plots.figure(2, size=(8.4, 4.5)), versions.items()):
        model = SoftmaxRegression(C=1.0).fit(X, species)
        model.coef_, model.intercept_ = values[:, :-1], values[:, -1]
        plots.points(ax, X, species, ms=4)
        plots.regions(ax, model)
        ax.set(title=f"{name}: Gentoo's flipper weight is {values[2, 1]:.1f}", **_SCALED)
    plots.legend()
    plots.show(
        "Two identical maps of the three species' regions, from two different sets of weights.",
        title="Every parameter has changed, and no prediction has",
    )
    assert Theta[2, 1] > 0 > shifted[2, 1], "the shift changes the sign of Gentoo's flipper weight"


def print_pinned(
    Theta_pinned: Array, fitted: SoftmaxRegression, probabilities: Probabilities, X1: Array
) -> None:
    columns = ["bill", "flipper", "intercept"]
    rows = {name: dict(zip(columns, row)) for name, row in zip(fitted.classes_, Theta_pinned)}
    plots.print_table(rows, 2)
    Theta = np.column_stack([fitted.coef_, fitted.intercept_])
    gap = np.abs(probabilities(Theta_pinned, X1) - probabilities(Theta, X1)).max()
    assert gap < 1e-10, "choosing a reference class after the fit changes no probability"
    assert abs(Theta_pinned[1, 0] - 5) < 0.2, "Chinstrap's bill weight is about 5"
    assert np.allclose(Theta_pinned[1:, 1], [-1.1, 4.2], atol=0.05), (
        "the flipper weights of the text"
    )


def print_weights(first_team: Model, second_team: Model, w: Array) -> None:
    vectors = {
        "second team, healthy class": second_team.coef_[0],
        "second team, sick class": second_team.coef_[1],
        "their difference": w,
        "first team": first_team.coef_[0],
    }
    rows = {name: dict(zip(["TSH", "T3"], vector)) for name, vector in vectors.items()}
    plots.print_table(rows, 2)
    assert w[0] > first_team.coef_[0, 0], "the second team's model leans on TSH more"
    assert np.allclose(second_team.coef_.sum(axis=0), 0), "its two vectors are opposites"


def draw_loss_and_objective(probabilities: Probabilities, C: float) -> None:
    """Of a softmax that tells Adelies from Chinstraps by flipper length, its intercepts held."""
    flipper_mm, species = datasets.penguins(["flipper_length_mm"], ["Adelie", "Chinstrap"])
    flipper = splits.standardise(flipper_mm)
    model = SoftmaxRegression(C).fit(flipper, species)
    X1 = np.column_stack([flipper, np.ones(len(flipper))])
    true_class = species[:, None] == model.classes_

    def loss_at(first: float, second: float) -> float:
        P = probabilities(np.column_stack([[first, second], model.intercept_]), X1)
        return -np.log(P[true_class]).sum()

    grid = np.linspace(-2, 2, 61)
    firsts, seconds = np.meshgrid(grid, grid)
    losses = np.vectorize(loss_at)(firsts, seconds)
    objectives = (firsts**2 + seconds**2) / 2 + C * losses

    left, right = plots.figure(2, size=(8.4, 4.6))
    for ax, heights in [(left, losses), (right, objectives)]:
        levels = heights.min() * np.array([0.9, 1.03, 1.15, 1.35, 1.7, 2.2, 3, 4, 20])
        shades = [str(grey) for grey in np.linspace(1, 0.55, len(levels) - 1)]
        ax.contourf(grid, grid, heights, levels, colors=shades)
        ax.contour(grid, grid, heights, levels, colors="0.45", linewidths=0.5)
        ax.set(xlabel=r"Adelie's weight, $\theta_1$", ylabel=r"Chinstrap's weight, $\theta_2$")
        ax.set(xlim=(-2, 2), ylim=(-2, 2), aspect=1)
    best = (seconds - firsts).flat[losses.argmin()]
    left.plot(grid, grid + best, "-", color=plots.PURPLE, lw=2.5, label="lowest points of $L$")
    right.plot(grid, -grid, ":", color=plots.INK, label=r"$\theta_1 + \theta_2 = 0$")
    right.plot(*model.coef_, "D", color=plots.PURPLE, label="lowest point of $J$")
    left.set_title("The loss $L$ has a level valley")
    right.set_title(f"The objective $J$ is a bowl (C = {C:g})")
    plots.legend()
    plots.show(
        "Left: the contours of the loss are parallel diagonal lines, and a whole line of points is "
        "lowest. Right: the objective's contours are rings round one point, whose weights sum to "
        "zero."
    )
    lowest = firsts.flat[objectives.argmin()], seconds.flat[objectives.argmin()]
    assert np.allclose(lowest, model.coef_[:, 0], atol=0.1), "the fit is the bottom of the bowl"


def print_flagged(models: list[Model], sick_patients: Array) -> None:
    rows = {}
    for model in models:
        kind = "softmax" if isinstance(model, SoftmaxRegression) else "logistic regression"
        flagged = model.predict(sick_patients).sum()
        rows[f"{kind}, C = {model.C:g}"] = {"sick patients flagged": flagged}
    plots.print_table(rows)


def draw_tuning(held_out_loss: Callable[[Model, int], float], seeds: range) -> None:
    Cs = 0.01 * 2.0 ** np.arange(-1, 10)

    def curve(kind: type[Model]) -> Array:
        return np.mean([[held_out_loss(kind(C), seed) for C in Cs] for seed in seeds], axis=0)

    logistic, softmax = curve(LogisticRegression), curve(SoftmaxRegression)
    ax = plots.figure(size=(6.6, 3.7))
    ax.plot(Cs, softmax, "D-", color=plots.PURPLE, label="softmax")
    ax.plot(Cs, logistic, "o--", color=plots.INK, ms=4, label="logistic regression")
    ax.axvline(0.01, color=plots.GREY, ls=":", label="the teams' $C$")
    ax.set(xscale="log", xlabel="$C$ (it doubles from dot to dot)", ylabel="held-out log loss")
    plots.legend()
    plots.show(
        "Two curves of the same shape fall to the same level. Softmax's is one doubling to the "
        "left.",
        title="One curve, drawn twice: tuned, the models tie",
    )
    assert np.allclose(softmax[:-1], logistic[1:]), "the curves are one doubling apart"
    assert softmax[1] < logistic[1], "at the teams' C, softmax seems the better model"
    assert abs(softmax.min() - logistic.min()) < 1e-4, "tuned, they tie"
    assert softmax.min() < 0.95 * softmax[1], "both teams' C was too small"


def draw_separation(
    weight_length: Callable[[Array, Array, float], float],
    separable: tuple[Array, Array],
    overlapping: tuple[Array, Array],
) -> None:
    X, species = separable
    model = LogisticRegression(C=2.0).fit(X, species)
    assert np.all(model.predict(X) == species), "the line gets every bird right"
    left, right = plots.figure(2, size=(8.4, 3.9))
    plots.points(left, X, species, ms=4)
    plots.line(left, model.coef_, model.intercept_[0], color=plots.GREY)
    left.set(title="One line gets every bird right", aspect=1)
    left.set(xlabel="bill depth (sd)", ylabel="body mass (sd)")

    Cs = 10.0 ** np.arange(9)
    growing = [weight_length(*separable, C) for C in Cs]
    settling = [weight_length(*overlapping, C) for C in Cs]
    right.plot(Cs, growing, "D-", color=plots.PURPLE, label="separable")
    right.plot(Cs, settling, "o--", color=plots.INK, label="overlapping")
    right.set(title="Only with overlap do the weights settle", xscale="log", ylim=(0, 52))
    right.set(xlabel="$C$", ylabel=r"length of $\mathbf{w}$")
    plots.legend()
    plots.show(
        "Left: a line separates Adelies from Gentoos. Right: as C grows, the weights keep growing "
        "for that pair, but level off for the overlapping pair."
    )
    assert np.all(np.diff(growing) > 2), "under perfect separation the weights grow at every step"
    assert settling[-1] - settling[4] < 0.01, "with overlap they settle"


def draw_losses(model: LogisticRegression, X: Array, species: Array, yz: Array) -> None:
    left, right = plots.figure(2, size=(8.4, 4.4))
    grid = np.linspace(-3, 4, 141)
    left.plot(grid, np.log(1 + np.exp(-grid)), label="log loss")
    left.plot(grid, np.maximum(0, 1 - grid), lw=2, label="hinge loss")
    left.plot([-3, 0, 0, 4], [1, 1, 0, 0], ":", zorder=1, label="0–1 loss")
    left.set(title="The hinge loss reaches zero", xlabel="label times score, $yz$", ylabel="loss")

    plots.points(right, X, species, ms=4)
    plots.line(right, model.coef_, model.intercept_[0], color=plots.GREY)
    right.plot(*X[yz < 1].T, "o", mfc="none", mec=plots.INK, ms=9, mew=0.7, label="has hinge loss")
    right.set(title="Few birds have any hinge loss", **_SCALED)
    plots.legend(columns=2)
    plots.show(
        "Left: both surrogates rise in a straight line for wrong answers, but only the hinge is "
        "zero beyond 1. Right: the few birds with hinge loss are near the boundary or on its wrong "
        "side."
    )


def print_birds_with_loss(
    model: LogisticRegression, X: Array, species: Array, log_losses: Array, hinge_losses: Array
) -> None:
    print(f"birds with some log loss:   {np.sum(log_losses > 0):3} of {len(X)}")
    print(f"birds with some hinge loss: {np.sum(hinge_losses > 0):3} of {len(X)}")
    of_true_class = model.predict_proba(X)[species[:, None] == model.classes_]
    assert np.allclose(log_losses, -np.log(of_true_class)), (
        "the new formula gives the same log loss"
    )
    assert np.all(log_losses > 0) and np.mean(hinge_losses > 0) < 0.1, "few birds have a hinge loss"
