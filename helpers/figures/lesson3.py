"""Lesson 3's pictures and printed results."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from helpers import (
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    gradient_check,
    metrics,
    plots,
)
from helpers.arrays import Array
from helpers.figures.lesson3_recap import log_softmax

# The functions that the reader writes.
Objective = Callable[[Array, Array, Array], float]
Gradient = Callable[[Array, Array, Array], Array]
SortPost = Callable[[Array, float], tuple[int, int, float]]


def one_vs_rest_probabilities(X: Array, y: Array, X_test: Array) -> Array:
    """Each model's own, not divided by their total."""
    scores = OneVsRest(LogisticRegression()).fit(X, y).decision_function(X_test)
    return 1 / (1 + np.exp(-scores))


def draw_one_vs_rest(P_apart: Array, images: Array, y: Array) -> None:
    totals = P_apart.sum(axis=1)
    assert totals.min() < 0.25 and totals.max() > 1.5, "the totals run from under 0.25 to over 1.5"
    three = _median_smallest_and_largest(totals)
    _draw_probabilities(P_apart[three], images[three], y[three])
    plots.show(
        "Three handwritten digits, each above ten bars of probability. The first has one tall bar. "
        "The second has only tiny bars. The third has two bars above one half.",
        title="One-vs-rest: the ten probabilities need not add up to 1",
    )


def _median_smallest_and_largest(totals: Array) -> Array:
    return totals.argsort()[[len(totals) // 2, 0, -1]]


def _draw_probabilities(P: Array, images: Array, y: Array) -> None:
    axes = plots.figure(3, 2, size=(8, 3.8))
    for (above, below), p, image, label in zip(axes.T, P, images, y):
        above.imshow(image.reshape(8, 8), cmap="Greys")
        above.set(title=f"a true {label}", xticks=[], yticks=[])
        above.spines[:].set_visible(True)
        below.bar(range(10), p, color=plots.PURPLE)
        below.set(title=f"total {p.sum():.2f}", xlabel="digit", xticks=range(10), ylim=(0, 1))
    axes[1, 0].set_ylabel("probability")


def draw_network() -> None:
    ax = plots.figure(size=(6.6, 3))
    circle = {"boxstyle": "circle", "fc": "white", "ec": plots.INK}
    centred = {"ha": "center", "va": "center", "fontsize": 12}
    inputs = {"$x_1$": r"$\theta_{11}$", "$x_2$": r"$\theta_{12}$", r"$\;1\;$": "$b_1$"}
    for q, (feature, parameter) in enumerate(inputs.items()):
        ax.text(0, q, feature, bbox=circle, **centred)
        ax.plot([0, 2], [[q, q], [1, 2]], "-", color=plots.GREY, lw=0.6)
        ax.plot([0, 2], [q, 0], "-", color=plots.PURPLE, label=r"the first row of $\Theta$")
        ax.text(0.5, 0.75 * q, parameter, color=plots.PURPLE, backgroundcolor="white", **centred)
    for j in range(3):
        ax.plot([2, 4], [j, j], "-", color=plots.GREY, lw=0.6)
        ax.text(2, j, f"$z_{j + 1}$", bbox=circle, **centred)
        ax.text(4, j, f"$p_{j + 1}$", bbox=circle, **centred)
    ax.fill([2.5, 3.5, 3.5, 2.5], [-0.2, -0.2, 2.2, 2.2], color="0.9", zorder=2)
    ax.text(3, 1, "softmax:\nexp, then\ndivide by $S$", **centred)
    ax.set(xlim=(-0.3, 4.3), ylim=(2.3, -0.3))
    ax.axis("off")
    plots.legend()
    plots.show(
        "Two features and a constant 1 are each joined to three logits, which pass through one "
        "softmax box to become three probabilities.",
        title="Softmax regression is a network with one layer",
    )


def print_surprise() -> None:
    shares = np.array([0.5, 0.25, 0.25])
    beliefs = {
        "the truth": shares,
        "too vague": np.ones(3) / 3,
        "too sure": np.array([0.9, 0.05, 0.05]),
    }
    table = {
        name: {"p(1)": p[0], "p(7)": p[1], "p(9)": p[2], "mean surprise": -shares @ np.log(p)}
        for name, p in beliefs.items()
    }
    plots.print_table(table, 2)
    best = min(table, key=lambda name: table[name]["mean surprise"])
    assert best == "the truth", "the true shares are the least surprised"


def print_loss_at_zero(objective: Objective, X1: Array, Y: Array) -> None:
    at_zero = objective(np.zeros((10, 65)), X1, Y) / len(X1)
    print(f"mean loss at zero {at_zero:.4f}, log 10 = {np.log(10):.4f}")
    assert np.isclose(at_zero, np.log(10)), "at zero, the mean loss is log k"


def check_worked_example(log_softmax: Callable[[Array], Array], z: Array) -> None:
    log_p = log_softmax(z)
    assert np.allclose(log_softmax(z + 1000), log_p), "only differences between logits matter"
    errors = np.exp(log_p) - [0, 1, 0]
    assert np.allclose(errors, [0.67, -0.76, 0.09], atol=0.005), "these are the errors of step 2"


def draw_slice(objective: Objective, Theta: Array, X1: Array, Y: Array) -> None:
    along = np.linspace(-2, 2, 41)
    slice_of_J = np.array([objective(s * Theta, X1, Y) for s in along])
    assert np.all(np.diff(slice_of_J, 2) > 0), "J curves upwards all along this line"
    two_dips = along**4 - 4 * along**2 + along

    left, right = plots.figure(2, size=(8.4, 2.8))
    left.plot(along, slice_of_J)
    left.set(title="Convex: our $J$ along one line", xlabel="position along the line", ylabel="$J$")
    right.plot(along, two_dips)
    right.set(title="Not convex: a made-up function", xlabel="position", ylabel="height")
    right.annotate(
        "local minimum", (along[33], two_dips[33]), (0.55, -5), arrowprops={"arrowstyle": "-"}
    )
    plots.show(
        "On the left, a curve with one dip. On the right, a curve with two, of unequal depth."
    )


def check_minimum(objective: Objective, Theta: Array, X1: Array, Y: Array) -> float:
    """Returns the lowest value of the objective, which `Theta` must all but reach."""
    finished = SoftmaxRegression(C=1.0).fit(X1[:, :-1], Y.argmax(axis=1))
    lowest = objective(np.column_stack([finished.coef_, finished.intercept_]), X1, Y)
    assert objective(Theta, X1, Y) < 1.0001 * lowest, "descent reaches SoftmaxRegression's minimum"
    return lowest


def draw_softmax(P: Array, P_apart: Array, images: Array, y: Array) -> None:
    """`P_apart` picks the three images of the opening."""
    three = _median_smallest_and_largest(P_apart.sum(axis=1))
    _, second, third = three
    assert P[second].max() < 0.4, "the second image is in doubt"
    assert P[third].argmax() == y[third] and P[third].max() > 0.8, "the third has a clear winner"
    _draw_probabilities(P[three], images[three], y[three])
    plots.show(
        "The same three digits. The first and the third each have one tall bar. The second has "
        "several low bars.",
        title="Softmax: every image has one unit of probability to share out",
    )


def draw_weights(Theta: Array) -> None:
    weights = Theta[:, :-1].reshape(10, 8, 8)
    assert np.all(weights[0, 3:5, 3:5] < 0), "ink in the centre counts against a 0"
    tiles = np.pad(weights, [(0, 0), (2, 0), (1, 1)], constant_values=np.nan)
    sheet = np.block([[*tiles[:5]], [*tiles[5:]]])
    reach = np.abs(weights).max()

    ax = plots.figure(size=(7.4, 3.1))
    shown = ax.imshow(sheet, cmap="PRGn_r", vmin=-reach, vmax=reach)
    for j in range(10):
        ax.text(10 * (j % 5) + 4.5, 10 * (j // 5) + 1, f"digit {j}", ha="center")
    ax.axis("off")
    ax.figure.colorbar(shown, ax=ax, label="weight", shrink=0.8)
    plots.show(
        "Ten 8 by 8 images of weights. The one for 0 is a purple ring round a green centre.",
        title="Ink on purple counts for a digit, and ink on green against it",
    )


def passes_check(
    objective: Objective, gradient: Gradient, Theta: Array, X1: Array, Y: Array
) -> bool:
    """The gradient check, on the first 20 images."""
    few = X1[:20], Y[:20]
    return gradient_check(lambda T: objective(T, *few), lambda T: gradient(T, *few), Theta).passed


def print_both_fits(
    path: Sequence[Array], buggy_path: Sequence[Array], passed: list[bool], X1: Array, y: Array
) -> None:
    table = {}
    for name, Theta, passes in zip(["right", "buggy"], [path[-1], buggy_path[-1]], passed):
        P = np.exp(log_softmax(X1 @ Theta.T))
        table[name] = {
            "accuracy": np.mean(P.argmax(axis=1) == y),
            "mean top probability": P.max(axis=1).mean(),
            "gradient check": "passes" if passes else "FAILS",
        }
    plots.print_table(table, 2)
    assert np.allclose(buggy_path[-1], buggy_path[-2], atol=1e-5), "the buggy descent comes to rest"
    assert table["buggy"]["accuracy"] > 0.8, "the buggy model is usually right"
    assert table["buggy"]["mean top probability"] < 0.2, "the buggy model doubts its answers"
    assert passed == [True, False], "the check sees it"


def print_race(
    J: Callable[[Array], float], path: Sequence[Array], by_sgd: Mapping[int, Array], lowest: float
) -> None:
    """`by_sgd` has SGD's parameters after some numbers of epochs."""
    race = {
        f"after epoch {epochs}": {
            "gradient descent": J(path[epochs]),
            "SGD": J(Theta),
            "minimum": lowest,
        }
        for epochs, Theta in by_sgd.items()
    }
    plots.print_table(race, 0)
    early = race["after epoch 3"]
    assert early["SGD"] < min(early["gradient descent"], 1.2 * lowest), (
        "SGD is close in three epochs"
    )


def print_middle_recalls(seeds: Sequence[int]) -> None:
    found = {}
    for C in [1, 100]:
        for name, model in _both_models(C).items():
            found[f"{name}, C = {C}"] = {
                f"d = {d}": np.mean([_middle_recall(model, d, seed) for seed in seeds])
                for d in [2, 3, 5]
            }
    print("Recall of the middle class")
    plots.print_table(found, 2)
    close, moderate, far = np.transpose([list(recalls.values()) for recalls in found.values()])
    assert moderate[1::2].min() > moderate[::2].max() + 0.4, "at d = 3 softmax is far ahead"
    assert close.max() < 0.05, "at d = 2 both lose the class"
    assert far[2] > far[3] - 0.15, "at d = 5 and C = 100, one-vs-rest nearly catches up"


def _both_models(C: float) -> dict[str, OneVsRest | SoftmaxRegression]:
    return {"one-vs-rest": OneVsRest(LogisticRegression(C)), "softmax": SoftmaxRegression(C)}


def _middle_recall(model: OneVsRest | SoftmaxRegression, d: float, seed: int) -> float:
    model.fit(*datasets.blobs([300, 30, 300], [(-d, 0), (0, 0), (d, 0)], seed=seed))
    fresh, _ = datasets.blobs([1000], [(0, 0)], seed=1000 + seed)
    return float(np.mean(model.predict(fresh) == 1))


def print_comparison(held_out: Mapping[str, Array], digit: Array) -> None:
    table = {
        name: {
            "mistakes in 1,797": int(np.sum(P.argmax(axis=1) != digit)),
            "mean cross-entropy": -np.log(P[np.arange(len(digit)), digit]).mean(),
        }
        for name, P in held_out.items()
    }
    plots.print_table(table, 2)
    ratio = {key: value / table["one-vs-rest"][key] for key, value in table["softmax"].items()}
    assert ratio["mistakes in 1,797"] == 1, "the counts of mistakes are the same"
    assert ratio["mean cross-entropy"] < 0.8, "softmax's cross-entropy is clearly lower"


def draw_confusion(P: Array, images: Array, digit: Array) -> None:
    predicted = P.argmax(axis=1)
    confusion = metrics.confusion_matrix(digit, predicted)
    mistakes = confusion - np.diag(confusion.diagonal())
    either_way = mistakes + mistakes.T
    assert mistakes[8, 1] == mistakes.max(), "most often, an 8 is called 1"
    assert either_way[8, 1] == either_way.max(), "8 and 1 are the worst pair"
    assert metrics.recalls(digit, predicted).argmin() == 8, "8 has the lowest recall"

    ax = plots.figure(size=(7.4, 4.8))
    plots.confusion(ax, confusion, range(10))
    for text in ax.texts:
        text.set_alpha(0.3 if text.get_text() == "0" else 1)
    ax.plot(1, 8, "s", ms=24, mfc="none", mec=plots.PURPLE, mew=1.6)
    eights = images[(digit == 8) & (predicted == 1)][:6].reshape(3, 2, 8, 8)
    framed = np.pad(eights, [(0, 0), (0, 0), (1, 1), (1, 1)])
    beside = ax.inset_axes([1.08, 0, 0.6, 1])
    beside.imshow(np.block([list(pair) for pair in framed]), cmap="Greys")
    beside.set_title("Six 8s that were called 1")
    beside.axis("off")
    plots.show(
        "A ten-by-ten table with large counts on its diagonal. The largest count off it is for 8s "
        "called 1. Beside it are six of those images, several with their loops filled in.",
        title="The most confused digits are 8 and 1",
    )


def draw_clerk(sort_post: SortPost, held_out: Mapping[str, Array]) -> None:
    ax = plots.figure(size=(6.4, 3.6))
    slips = {}
    for (name, P), style, colour in zip(held_out.items(), ["--", "-"], [plots.GREY, plots.PURPLE]):
        outcomes = [sort_post(P, threshold) for threshold in np.sort(P.max(axis=1))[:501]]
        handed, slips[name], _ = np.transpose(outcomes)
        ax.plot(handed, slips[name], style, color=colour, label=name)
    ax.set(xlim=(0, 500), ylim=(0, None), xlabel="digits handed to the clerk, of 1,797")
    ax.set(ylabel="mistakes that slip through")
    plots.legend()
    plots.show(
        "Two curves fall steeply and then flatten near zero. Softmax's lies below one-vs-rest's.",
        title="A little of the clerk's time removes most of the mistakes",
    )
    fewer = slips["softmax"][50:250] < slips["one-vs-rest"][50:250]
    assert np.all(fewer), "softmax lets fewer slip"


def print_office(sort_post: SortPost, held_out: Mapping[str, Array]) -> None:
    cases = [("softmax", 0), ("softmax", 0.7), ("softmax", 0.9), ("one-vs-rest", 0.9)]
    office = {f"{name}, threshold {t}": sort_post(held_out[name], t) for name, t in cases}
    columns = ["to the clerk", "mistakes that slip", "forecast"]
    plots.print_table({case: dict(zip(columns, counts)) for case, counts in office.items()}, 0)

    handed, slipped, forecast = np.transpose(list(office.values()))
    share_handed = handed[2] / len(held_out["softmax"])
    assert 0.08 < share_handed < 0.12, "at 0.9 the clerk reads about one digit in ten"
    assert 0.2 < slipped[2] / slipped[0] < 0.3, "and gets about three in four of the mistakes"
    assert slipped[3] < slipped[2] and handed[3] > 1.5 * handed[2], (
        "one-vs-rest hands over far more"
    )
    assert np.allclose(forecast[:3] / slipped[:3], 1, atol=0.4), (
        "softmax's forecast is roughly right"
    )
    assert forecast[3] > 1.5 * slipped[3], "one-vs-rest's forecast is too gloomy"
