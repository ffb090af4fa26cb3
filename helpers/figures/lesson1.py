"""Lesson 1's survey of penguins, and its pictures and printed results."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import LogisticRegression, OneVsRest, datasets, plots, splits
from helpers.arrays import Array

Experiment = Callable[..., tuple[float, float]]  # takes its settings, and then a seed

LIGHT_GREY = "#CFCFCF"
PLANE = {
    "xlabel": "bill length (sd)",
    "ylabel": "flipper length (sd)",
    "xlim": (-2.8, 3.4),
    "ylim": (-2.6, 2.6),
}


@cache  # the lesson makes hundreds of surveys
def _penguins() -> tuple[Array, Array]:
    return datasets.penguins(["bill_length_mm", "flipper_length_mm"])


def survey(chinstraps: int = 12, seed: int = 0) -> tuple[Array, Array, Array, Array]:
    """Hold back 30% of each species, and keep only so many Chinstraps to learn from."""
    train, test, y, y_new = splits.train_test(*_penguins(), test_share=0.3, seed=seed)
    spare = np.random.default_rng(seed).permutation(np.flatnonzero(y == "Chinstrap"))[chinstraps:]
    return np.delete(train, spare, axis=0), test, np.delete(y, spare), y_new


def sigmoid(z: Array) -> Array:
    """The first sitting's function, for a reader who starts at the second."""
    return 1 / (1 + np.exp(-z))


def draw_survey(seeds: Sequence[int]) -> None:
    known_mm, _, known_species, new_species = survey()
    names = np.unique(known_species)
    counts, right = [], []
    for seed in seeds:
        train, test, y, y_new = survey(seed=seed)
        program = OneVsRest(LogisticRegression()).fit(splits.standardise(train), y)
        named = program.predict(splits.standardise(train, test))
        counts.append([np.sum(named == name) for name in names])
        right.append(np.sum(named == y_new))
    counted = np.mean(counts, axis=0)
    present = [np.sum(new_species == name) for name in names]

    birds, bars = plots.figure(2, size=(8.4, 3.8))
    plots.points(birds, known_mm, known_species)
    birds.set(title="The birds that it learns from", xlabel="bill length (mm)")
    birds.set_ylabel("flipper length (mm)")
    _paired_bars(bars, names.tolist(), {"really there": present, "counted by the program": counted})
    bars.set(title="Its count loses half of the Chinstraps", ylabel="new birds", ylim=(0, 60))
    plots.legend(columns=5)
    plots.show(
        "Left: many Adelies at the lower left, many Gentoos at the top, and twelve Chinstraps at "
        "the lower right. Right: bars show that the program counts about half of the new "
        "Chinstraps."
    )

    correct = np.mean(right)
    print(f"Averaged over {len(seeds)} such surveys: {correct:.0f} of 102 birds named correctly.")
    assert len(new_species) == 102 and 0.88 < correct / 102 < 0.92, "nine birds in ten are right"
    chinstraps = np.array(counts)[:, 1]
    assert np.sum(chinstraps < chinstraps[0]) < 3, "the first survey is one of the worst"
    assert 0.45 < counted[1] / present[1] < 0.6, "about half of the Chinstraps are counted"


def _paired_bars(ax: Axes, ticks: Sequence[str], pair: Mapping[str, ArrayLike]) -> None:
    """A light bar and a dark one at each tick. `pair` has the heights of each, by its label."""
    places = np.arange(len(ticks))
    for (label, heights), shift, shade in zip(pair.items(), [-0.2, 0.2], [LIGHT_GREY, plots.INK]):
        ax.bar_label(ax.bar(places + shift, heights, 0.4, color=shade, label=label), fmt="%.0f")
    ax.set_xticks(places, ticks)


def draw_sigmoid(sigmoid: Callable[..., Array]) -> None:
    z = np.linspace(-6, 6, 121)
    ax = plots.figure(size=(6, 3.2))
    ax.plot(z, sigmoid(z), color=plots.INK)
    ax.plot([2, 2, -6], [0, sigmoid(2), sigmoid(2)], ":", color=plots.GREY)
    ax.plot(2, sigmoid(2), plots.marker("Chinstrap"), color=plots.colour("Chinstrap"), ms=8)
    ax.annotate("our bird", (2, sigmoid(2)), xytext=(8, -12), textcoords="offset points")
    ax.set(xlabel="score $z$", ylabel="probability of yes, $p$", xlim=(-6, 6), ylim=(0, 1.03))
    plots.show(
        "An S-shaped curve rises from 0 to 1, through one half at a score of 0.",
        title="The sigmoid turns a score into a probability",
    )


def draw_descent(
    sigmoid: Callable[..., Array], log_loss: Callable[..., Array], learning_rate: float
) -> None:
    path = np.zeros(6)
    for step in range(5):
        slope = path[step] + 2 * (sigmoid(path[step]) - 1)
        path[step + 1] = path[step] - learning_rate * slope
    heights = path**2 / 2 + 2 * log_loss(path, 1)

    grid = np.linspace(-0.5, 2.5, 121)
    ax = plots.figure(size=(6, 3.4))
    ax.plot(grid, grid**2 / 2 + 2 * log_loss(grid, 1), color=plots.INK, label="objective $J$")
    ax.plot(grid, 2 * log_loss(grid, 1), "--", color=plots.GREY, label="total loss alone")
    ax.plot(path, heights, "o", color=plots.PURPLE, ms=5, label="gradient descent")
    for step, text in enumerate(["start", "step 1"]):
        ax.annotate(text, (path[step], heights[step]), xytext=(0, 8), textcoords="offset points")
    ax.set(xlabel="weight $w$", ylabel="value", ylim=(0, 2.5))
    plots.legend()
    plots.show(
        "The loss alone keeps falling. The objective is a bowl, and dots step down to its bottom.",
        title="The penalty gives the objective a minimum, and descent finds it",
    )


def draw_boundary(w: Array, b: float, X_test: Array, y_test: Array) -> None:
    ax = plots.figure(size=(6, 3.8))
    plots.points(ax, X_test, y_test)
    plots.line(ax, w, b, label="decision boundary")
    ax.set(xlabel="bill length (sd)", ylabel="flipper length (sd)")
    plots.legend()
    plots.show(
        "A rising line cuts off the lower right corner, but passes through the Chinstraps.",
        title="The line leaves many new Chinstraps on the wrong side",
    )


def print_fit(w: Array, b: float, says_yes: Array, y_test: Array) -> None:
    is_chinstrap = y_test == "Chinstrap"
    accuracy = np.mean(says_yes == is_chinstrap)
    found, total = says_yes[is_chinstrap].sum(), is_chinstrap.sum()
    print(f"weight of bill {w[0]:.1f}, weight of flipper {w[1]:.1f}, intercept {b:.1f}")
    print(f"accuracy {accuracy:.2f}")
    print(f"recall   {found / total:.2f} ({found} of the {total} Chinstraps)")
    assert np.allclose([*w, b], [3, -2, -4], atol=0.5), "the fit is close to our guess"
    assert accuracy > 0.85 and found < total / 2, "accuracy hides the loss"


def draw_losses(two_losses: Experiment, C_values: Sequence[float], seeds: Sequence[int]) -> None:
    axes = plots.figure(2, size=(8.4, 3.6), sharey=True)
    test_losses = {}
    for ax, chinstraps in zip(axes, [12, 48]):
        runs = [[two_losses(chinstraps, C, seed) for C in C_values] for seed in seeds]
        train, test = np.transpose(runs)  # a row for each C, and a column for each seed
        test_losses[chinstraps] = test
        ax.plot(C_values, test, "-", color=plots.PURPLE, lw=0.6, alpha=0.3, label="test, one seed")
        ax.plot(C_values, test.mean(axis=1), "D-", color=plots.PURPLE, label="test, mean")
        ax.plot(C_values, train.mean(axis=1), "o--", color=plots.INK, label="training, mean")
        ax.set(xscale="log", xlabel="$C$ (weaker regularisation to the right)")
        assert np.all(np.diff(train, axis=0) < 1e-6), "the training loss falls as C grows"
    axes[0].set(title="12 Chinstraps: a large $C$ is a risk", ylabel="mean log loss")
    axes[0].set_ylim(0, 0.62)
    axes[1].set_title("48 Chinstraps: a large $C$ does little harm")
    plots.legend()
    plots.show(
        "The training loss falls as C grows. With 12 Chinstraps the mean test loss falls and then "
        "rises again, and one seed's soars. With 48 it stays low."
    )

    few = test_losses[12].mean(axis=1)
    many = test_losses[48].mean(axis=1)
    rises = test_losses[12][-1] - test_losses[12][few.argmin()]
    assert np.median(rises) < 0.05 and rises.max() > rises.sum() / 2, (
        "one seed makes most of the rise"
    )
    assert C_values[few.argmin()] == 10, "with 12 Chinstraps, the test loss is lowest at C = 10"
    assert few[-1] > 1.3 * few.min() and many[-1] < 1.1 * many.min(), "more birds, less overfitting"


def draw_three_lines(models: Sequence[LogisticRegression], X: Array, y: Array) -> None:
    axes = plots.figure(3, size=(8.4, 3.3), sharey=True)
    for ax, name, model in zip(axes, np.unique(y), models):
        mine = y == name
        ax.set(title=f"{name}: {mine.sum()} against {np.sum(~mine)}", **PLANE)
        ax.plot(X[~mine, 0], X[~mine, 1], "x", color=plots.GREY, ms=3, label="the rest")
        plots.points(ax, X[mine], y[mine])
        plots.line(ax, model.coef_[0], model.intercept_[0])
        ax.label_outer()
    plots.legend()
    plots.show(
        "The same birds three times. In each plot a line cuts one species off from the others."
    )


def print_test_results(y_test: Array, predicted: Array) -> None:
    names = np.unique(y_test)
    called = {
        f"really {name}": {
            f"called {other}": np.sum(predicted[y_test == name] == other) for other in names
        }
        for name in names
    }
    plots.print_table(called)
    assert called["really Chinstrap"]["called Chinstrap"] < 10, "most Chinstraps are lost"
    assert np.mean((predicted == y_test)[y_test != "Chinstrap"]) > 0.95, "the others are found"


def draw_claims(
    one_vs_rest: OneVsRest, models: Sequence[LogisticRegression], X: Array, y: Array
) -> None:
    x1, x2 = np.meshgrid(np.linspace(-2.8, 3.4, 400), np.linspace(-2.6, 2.6, 400))
    scores = one_vs_rest.decision_function(np.column_stack([x1.ravel(), x2.ravel()]))
    claims = (scores > 0).sum(axis=1).reshape(x1.shape)

    left, right = plots.figure(2, size=(8.4, 4.2), sharex=True, sharey=True)
    shades = {
        "no model says yes": "#FFE98A",
        "one says yes": "white",
        "several say yes": LIGHT_GREY,
    }
    left.contourf(x1, x2, claims, [-1, 0.5, 1.5, 3], colors=list(shades.values()))
    for who, shade in shades.items():
        left.fill([], [], fc=shade, ec=plots.GREY, ls="-", label=who)
    plots.regions(right, one_vs_rest)
    for ax in (left, right):
        plots.points(ax, X, y, ms=4)
        for model in models:
            plots.line(ax, model.coef_[0], model.intercept_[0], lw=0.7, ls="--")
    left.set(title="The yes-or-no answers leave gaps and overlaps", **PLANE)
    right.set(title="The top score gives every point one class", **PLANE)
    plots.legend(columns=2)
    plots.show(
        "Left: three lines enclose a triangle where no model says yes, and wedges where two do. "
        "Right: the top score divides the whole plane into three regions."
    )


def print_totals(totals: Array) -> None:
    least, most = totals.min(), totals.max()
    print(f"a test bird's three probabilities sum to between {least:.1f} and {most:.1f}")
    assert least < 0.7 and most > 1.3, "some sums are far from 1"


def print_budget(X: Array, y: Array) -> None:
    is_chinstrap = y == "Chinstrap"
    spent = []
    for C in [0.1, 1, 10]:
        given = LogisticRegression(C).fit(X, is_chinstrap).predict_proba(X)[:, 1]
        spent.append(given[is_chinstrap].sum())
        print(f"C = {C:<4} total {given.sum():.1f}, of which the Chinstraps get {spent[-1]:.1f}")
        assert np.isclose(given.sum(), 12), "the total is the same at every C"
    assert spent[0] < spent[1] < spent[2], "a larger C gives more of it to the Chinstraps"
    assert 5.5 < spent[1] < 6, "at C = 1, the average Chinstrap falls just short of 0.5"


def draw_digits(own_model: Experiment, pixels: Array, digit: Array, seeds: Sequence[int]) -> None:
    runs = [[own_model(C, seed) for C in [0.01, 1]] for seed in seeds]
    yes, top = 100 * np.mean(runs, axis=0).T

    images, bars = plots.figure(2, size=(8.4, 3.3))
    examples = [np.pad(pixels[digit == j][0].reshape(8, 8), 1) for j in range(10)]
    images.imshow(np.block([examples[:5], examples[5:]]), cmap="Greys")
    images.set_title("Ten classes of almost equal size")
    images.axis("off")
    shares = {"the true digit's model says yes": yes, "it has the top score": top}
    _paired_bars(bars, ["$C = 0.01$", "$C = 1$"], shares)
    bars.set(title="A model can say no and still win", ylabel="% of test images", ylim=(0, 110))
    plots.legend()
    plots.show(
        "Ten blocky digits, beside bars. At C = 0.01 the true digit's model hardly ever says yes, "
        "but has the top score nine times in ten. At C = 1 both shares are high."
    )
    assert yes[0] < 5 and top[0] > 85, "the models hardly ever say yes, yet the top score is right"


def print_calibration(seeds: Sequence[int]) -> None:
    centres = [(-3, 0), (0, 0), (3, 0)]
    came_true = []
    for seed in seeds:
        model = OneVsRest(LogisticRegression()).fit(*datasets.blobs([300] * 3, centres, seed=seed))
        X_new, y_new = datasets.blobs([1000] * 3, centres, seed=1000 + seed)
        p = model.predict_proba(X_new)[:, 2]
        came_true.append(np.mean(y_new[(p > 0.7) & (p < 0.8)] == 2))
    print(f"Of new points given between 0.7 and 0.8, {np.mean(came_true):.0%} are in that class.")
    assert min(came_true) > 0.9, "a normalised 0.75 is almost certain"


def draw_remedies(chinstraps_found: Experiment, seeds: Sequence[int]) -> None:
    labelled = [6, 12, 24, 48]
    looks = {10: ("D-", plots.PURPLE), 1: ("o-", plots.INK), 0.1: ("v--", plots.GREY)}
    recovered, mistaken = {}, {}
    for C in looks:
        runs = [[chinstraps_found(size, C, seed) for size in labelled] for seed in seeds]
        recovered[C], mistaken[C] = np.mean(runs, axis=0).T

    ax = plots.figure(size=(6.6, 3.8))
    for C, (style, colour) in looks.items():
        ax.plot(labelled, recovered[C], style, color=colour, label=f"$C = {C}$")
    ax.annotate("our survey", (12, recovered[1][1]), xytext=(8, -10), textcoords="offset points")
    ax.set(xscale="log", xlabel="Chinstraps in the training set", ylim=(-0.6, 20))
    ax.set(ylabel="Chinstraps found, of 20", yticks=range(0, 21, 5))
    ax.set_xticks(labelled, labelled)
    ax.minorticks_off()
    plots.legend()
    plots.show(
        "More Chinstraps are found as more are labelled. With few labelled, C = 10 finds many more "
        "than C = 1, and C = 0.1 finds almost none.",
        title="A larger $C$, or more labelled birds, brings Chinstraps back",
    )

    print(f"12 labelled, C = 1:   {recovered[1][1]:.0f} of 20 found")
    print(f"12 labelled, C = 10:  {recovered[10][1]:.0f} of 20")
    print(f"48 labelled, C = 10:  {recovered[10][3]:.0f} of 20")
    most_mistaken = np.max([*mistaken.values()])
    print(f"other birds called Chinstraps, on average: at most {most_mistaken:.1f}")
    assert most_mistaken < 1.5, "neither remedy calls many other birds Chinstraps"
    assert recovered[10][1] > recovered[1][1] + 3, "a larger C brings some Chinstraps back"
    assert recovered[10][1] + 2 < recovered[10][3] < 18, "more labels bring more, but not all"
    assert np.ptp([found[3] for found in recovered.values()]) < 3, "with 48, C matters much less"
    assert recovered[0.1][1] < 1, "strong regularisation loses the species almost entirely"
