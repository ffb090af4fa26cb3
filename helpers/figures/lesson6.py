"""Lesson 6's pictures and tables: class weights for a clinic, their limits, and their rivals."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers import SVM, datasets, enclosing_ball, metrics, plots, splits
from helpers.arrays import Array
from helpers.playground import Playground

Fit = Callable[[Array, Array], Any]  # gives a fitted model

_NAMES = {-1: "common", 1: "rare"}


def draw_plain_svm(plain: SVM, X: Array, y: Array) -> None:
    _draw_patients(plots.figure(size=(7, 4.2)), plain, X, y)
    plots.legend()
    plots.show(
        "The boundary stays clear of the healthy crowd, and runs through the sick patients.",
        title="A plain SVM draws its line through the sick",
    )
    missed = np.sum(plain.slack_[y == 1] > 1)
    false_alarms = np.sum(plain.slack_[y == -1] > 1)
    print(f"{np.sum(y == -1):,} healthy patients, and {np.sum(y == 1)} sick")
    print(f"{missed} missed, {false_alarms} false alarms")
    assert missed > 128 / 3 > false_alarms, "Over a third of the sick are missed."


def _draw_patients(ax: Axes, model: SVM, X: Array, y: Array) -> None:
    ax.set(xlim=(-1.2, 5.6), ylim=(-2.2, 3.6), xlabel="log(1 + TSH) (sd)", ylabel="T3 (sd)")
    plots.points(ax, X[y == -1], y[y == -1], {-1: "healthy"}, ms=3, mew=0, alpha=0.5)
    plots.points(ax, X[y == 1], y[y == 1], {1: "hypothyroid"})
    missed = (y == 1) & (model.predict(X) == -1)
    ax.plot(*X[missed].T, "o", ms=9, mfc="none", mec=plots.INK, mew=0.7, label="missed")
    plots.margins(ax, model)


def tug_of_war_playground() -> Playground:
    crowd = [(x1 + x2 % 2 / 2, float(x2)) for x1 in range(-4, 1) for x2 in range(-2, 3)]
    few = [(-0.5, 0.5), (0.5, -0.5), (2, 0.5)]
    labels = [-1] * len(crowd) + [1] * len(few)

    pushed = {r: SVM(class_weight={1: r}).fit(crowd + few, labels) for r in (1, 10, 20, 1000)}
    with_slack = [np.count_nonzero(pushed[r].slack_[: len(crowd)]) for r in (1, 10)]
    assert with_slack == [2, 10], "Move 1's counts."
    assert np.allclose(pushed[20].coef_, pushed[1000].coef_), "From 20 on, the weight does nothing."
    dragged = SVM().fit(crowd + few[:2] + [(-0.5, 1.5)], labels)
    assert not dragged.coef_.any(), "Move 3 gives w = 0."

    return Playground(
        crowd + few,
        labels,
        names=_NAMES,
        controls=["class_weight"],
        xlim=(-5, 4),
        ylim=(-3, 3),
        alt="A crowd of 25 circles and three triangles. Two triangles are on the circles' side.",
    )


def draw_both_fits(plain: SVM, weighted: SVM, X: Array, y: Array) -> None:
    axes = plots.figure(2, size=(8.4, 3.8), sharey=True)
    table = {}
    for ax, model, C_plus in zip(axes, [plain, weighted], [1, 19]):
        _draw_patients(ax, model, X, y)
        ax.set_title(f"$C_- = 1$, $C_+ = {C_plus}$")
        ax.label_outer()
        sick, healthy = (np.sum(model.slack_[y == label] > 1e-4) for label in (1, -1))
        table[f"C₊ = {C_plus}"] = {"sick, with slack": sick, "healthy, with slack": healthy}
        assert np.isclose(healthy / sick, C_plus, rtol=0.1), "One sick patient balances C₊ healthy."
        assert abs(model.alpha_ @ y) < 1e-3, "The classes' multipliers have equal totals."
    plots.legend()
    plots.show(
        "With the weight, the boundary moves left into the healthy crowd, and few sick are ringed.",
        title="With a dearer miss, the line moves into the healthy crowd",
    )
    plots.print_table(table)


def draw_crossings(crossing: Callable[[int, float, float, float, int], float]) -> None:
    ratios = np.array([3, 10, 30, 100, 300])
    settings = {"Overlapping": (50, 3, 1), "Few rare points": (5, 3, 1), "Separable": (5, 8, 100)}
    axes = plots.figure(3, size=(8.4, 3.4), sharey=True)
    landed, predicted = [], []
    for ax, (name, (rare, d, C)) in zip(axes, settings.items()):
        runs = [[crossing(rare, d, C, ratio, seed) for ratio in ratios] for seed in range(10)]
        landed.append(np.median(runs, axis=0))
        predicted.append(np.log(500 / (rare * ratios)) / d)
        ax.axhline(0, color=plots.PURPLE, ls=":", label="midline")
        ax.plot(ratios, predicted[-1], "--", color=plots.GREY, label="the formula")
        ax.plot(ratios, landed[-1], "o-", color=plots.INK, label="median of ten fits")
        ax.set(title=f"{name}\n500:{rare}, d = {d}, C = {C}", xscale="log")
        ax.set(xlabel="weight ratio", ylabel="boundary at $x_1$")
        ax.label_outer()
    plots.legend()
    plots.show(
        "With overlap the fits follow the formula's falling line. With five rare points they level "
        "off above the midline. On separable clouds they do not move.",
        title="The boundary follows the formula only while rare points have slack",
    )
    assert np.abs(landed[0] - predicted[0])[:3].max() < 0.15, "With overlap, the formula holds."
    assert landed[1][0] > landed[1][-1] > 0.1, "With five rare points, the boundary stops short."
    assert np.ptp(landed[2]) < 1e-4 and landed[2][0] > 0.3, "Weights do not move a hard margin."


def check_cheapest_ratios(bill: Callable[[float, float], Mapping[str, int]]) -> None:
    for C in (0.01, 1, 100):
        bills = {ratio: bill(ratio, C) for ratio in (1, 5, 19, 100)}
        costs = np.array([list(counts.values())[2:] for counts in bills.values()])
        assert list(costs.argmin(axis=0)) == [0, 1, 2], "The best ratio is the ratio of the costs."
        if C == 1:
            assert bills[19]["missed"] < 8, "A handful are missed."


def held_out_scores(fit: Fit, X: Array, y: Array, seed: int = 0) -> Array:
    """As the first sitting writes it, for a second sitting that runs alone."""
    z = np.zeros(len(y))
    for train, test in splits.folds(y, 5, seed):
        scaled = splits.standardise(X[train], X)
        z[test] = fit(scaled[train], y[train]).decision_function(scaled[test])
    return z


def draw_balls(radius_ratio: Callable[[Array, Array], float]) -> None:
    cases = {"equally wide": (1.0, False), "one outlier": (1.0, True), "tight": (0.3, False)}
    axes = plots.figure(3, size=(8.4, 4), sharey=True)
    table = {}
    for ax, (name, (rare_sd, outlier)) in zip(axes, cases.items()):
        X_new, y_new = _clouds(2000, 2000, rare_sd, seed=1000)
        runs = []
        for seed in reversed(range(10)):  # the last one is drawn
            X, y = _clouds(500, 25, rare_sd, seed)
            if outlier:
                X[-1] = (1, 9)
            ratio = radius_ratio(X, y)
            fits = [SVM(class_weight={1: r}).fit(X, y) for r in (ratio, 20)]
            runs.append([metrics.balanced_accuracy(y_new, fit.predict(X_new)) for fit in fits])
        table[name] = dict(zip(["by radii", "by counts"], np.mean(runs, axis=0)))
        _draw_enclosed(ax, X, y)
        ax.set_title(f"{name}: ratio {ratio:.1f}")
        assert (ratio < 1) == outlier, "One outlier reverses the ratio."
    plots.legend()
    plots.show(
        "The rare class's circle is a little smaller than the common one, then larger, then tiny.",
        title="A ball is set by its two or three outermost points",
    )
    print("balanced accuracy on new points")
    plots.print_table(table, 2)
    wide, stray, tight = (row["by counts"] - row["by radii"] for row in table.values())
    assert min(wide, stray) > 0.1 > tight > 0, "Counts win. Radii come close only on a tight class."


def _clouds(common: int, rare: int, rare_sd: float, seed: int) -> tuple[Array, Array]:
    X, y = datasets.blobs([common, rare], [(-1, 0), (1, 0)], [1.0, rare_sd], seed)
    return X, 2 * y - 1


def _draw_enclosed(ax: Axes, X: Array, y: Array) -> None:
    plots.points(ax, X, y, _NAMES, ms=4)
    turn = np.linspace(0, 2 * np.pi, 200)
    for label in _NAMES:
        (x1, x2), radius = enclosing_ball(X[y == label])
        ax.plot(x1 + radius * np.cos(turn), x2 + radius * np.sin(turn), "-", c=plots.colour(label))
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    ax.set(xlim=(-6, 7.5), xticks=[-4, 0, 4], ylim=(-4.5, 9.7), aspect=1)
    ax.label_outer()


def draw_flat_and_tilted(X: Array, y: Array) -> None:
    axes = plots.figure(2, size=(8.4, 3.4), sharey=True)
    for ax, (name, slope) in zip(axes, [("Flat", 0), ("Tilted", 0.5)]):
        z = slope * X[:, 0] - 1
        slack = np.maximum(0, 1 - y * z)
        for label, kind in _NAMES.items():
            ax.axhline(label, c=plots.colour(label), ls="--", lw=0.9, label=f"{kind} edge")
        ax.axline((0, -1), slope=slope, color=plots.INK, lw=1.4, label="score")
        for x, score, label, xi in zip(X[:, 0], z, y, slack):
            if xi > 0:
                ax.plot([x, x], [score, label], "-", color=plots.PURPLE, lw=2.5, label="slack")
                ax.text(x + 0.12, (score + label) / 2, f"{xi:g}", color=plots.PURPLE, va="center")
        plots.points(ax, np.column_stack([X, z]), y, _NAMES, ms=9, zorder=5)
        ax.set(title=f"{name}: total slack {slack.sum():g}", xlabel="$x$", ylabel="score $z$")
        ax.set(xlim=(-4.5, 3), ylim=(-3.4, 1.4))
        ax.label_outer()
    plots.legend(columns=6)
    plots.show(
        "Left: a flat score, where only the rare point has slack, 2. Right: a tilted score cuts "
        "that to 1.5, but gives the rightmost common point a slack of 1.",
        title="The tilt saves the rare point 0.5, and costs a common point 1",
    )


def print_slopes(fitted_slope: Callable[[float, float], float]) -> None:
    slopes = {
        f"ratio {ratio}": {f"w at C = {C}": fitted_slope(C, ratio) for C in (0.1, 1, 1000)}
        for ratio in (1, 1.9, 2.1)
    }
    plots.print_table(slopes)
    found = np.array([list(row.values()) for row in slopes.values()])
    assert not found[:2].any() and found[2].all(), "At every C, w = 0 up to a weight ratio of 2."


def print_one_test(T3: Array, y: Array) -> None:
    models = {
        "hinge, C = 1": SVM(1),
        "hinge, C = 1000": SVM(1000),
        "squared hinge": SVM(1, "squared_hinge"),
        "hinge, ratio 19": SVM(1, class_weight={1: 19}),
    }
    table = {}
    for name, model in models.items():
        z = held_out_scores(model.fit, T3, y)
        table[name] = {
            "w": model.fit(T3, y).coef_[0, 0],
            "AUC": metrics.auc(y, z),
            f"missed, of {np.sum(y == 1)}": np.sum(z[y == 1] <= 0),
            "false alarms": np.sum(z[y == -1] > 0),
        }
    plots.print_table(table, 2)
    w, auc, missed, _ = np.transpose([list(row.values()) for row in table.values()])
    assert not w[:2].any() and auc[2:].min() > 0.75, "Only the plain hinge loses the ranking."
    assert missed[2] == 128 and missed[3] < 64, "Only the weight finds the sick."


def draw_roc_curves(
    filter_scores: Callable[[int, int, float, int], list[Array]],
    recall_at: Callable[[float, Array, Array], float],
    seeds: range,
) -> None:
    plans: dict[str, tuple[tuple[int, int, float], dict[str, Any]]] = {
        "20 on space": ((20, 0, 1), {"c": plots.GREY, "ls": "-", "lw": 4, "alpha": 0.5}),
        "the same, ratio 10": ((20, 0, 10), {"c": plots.PURPLE, "ls": "--"}),
        "100 on space": ((100, 0, 1), {"c": plots.INK, "ls": ":"}),
        "15 on space, 5 on medicine": ((15, 5, 1), {"c": plots.INK, "ls": "-"}),
    }
    rates = [0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2]
    axes = plots.figure(2, size=(8.4, 3.8), sharey=True)
    caught: dict[str, dict[str, Any]] = {name: {} for name in plans}
    on_medicine = []
    for name, (plan, look) in plans.items():
        runs = [filter_scores(*plan, seed) for seed in seeds]
        for j, (ax, kind) in enumerate(zip(axes, ["space", "medicine"])):
            curve = [np.mean([recall_at(rate, run[j], run[2]) for run in runs]) for rate in rates]
            ax.plot(rates, curve, label=name, **look)
            caught[name][kind] = 100 * curve[rates.index(0.05)]
            ax.set(title=f"New posts on {kind}", ylim=(0, 1.03), xticks=[0, 0.05, 0.1, 0.15, 0.2])
            ax.set(xlabel="false positive rate, on politics", ylabel="recall")
            ax.label_outer()
        on_medicine.append(curve)
    plots.legend(columns=4)
    plots.show(
        "For space, all four curves are high. For medicine, the weight leaves the curve low, and "
        "five posts on medicine lift it about as far as eighty more on space.",
        title="A weight cannot stand in for a missing kind of post",
    )
    print("posts caught out of 100, when 5% of politics is flagged")
    plots.print_table(caught, 1)
    space, medicine = np.transpose([list(row.values()) for row in caught.values()])
    assert abs(medicine[1] - medicine[0]) < 5, "The weight gains next to nothing."
    assert medicine[3] >= medicine[2] > medicine[0] + 5, "Five on medicine match 80 more on space."
    shortfall = on_medicine[2][-1] - on_medicine[3][-1]
    assert 0 < shortfall < 0.05, "At high rates they do slightly less."
    assert space.min() > 85 and medicine[0] < 50, "A test on space alone would hide the gap."


def draw_costs(remedies: Mapping[str, tuple[Fit, float]], X: Array, y: Array, seeds: range) -> None:
    flags = np.array(
        [[held_out_scores(fit, X, y, seed) > t for seed in seeds] for fit, t in remedies.values()]
    )
    misses = np.sum(~flags[..., y == 1], axis=2).mean(axis=1)
    alarms = np.sum(flags[..., y == -1], axis=2).mean(axis=1)

    ax = plots.figure(size=(8.4, 3.6))
    names = list(remedies)
    ax.barh(names, 19 * misses, color=plots.colour(1), label="misses, at 19 each")
    bars = ax.barh(names, alarms, left=19 * misses, color=plots.colour(0), label="false alarms")
    counts = [f"{m:.0f} missed, {a:.0f} alarms" for m, a in zip(misses, alarms)]
    ax.bar_label(bars, counts, padding=4)
    ax.set(xlim=(0, 1300), xlabel="cost to the clinic")
    ax.invert_yaxis()
    plots.legend()
    plots.show(
        "The plain SVM and the weights from radii have long bars. The other five are short and "
        "level.",
        title="Five remedies cut the cost to about a third",
    )
    total = 19 * misses + alarms
    assert np.all(abs(total[2:] / total[0] - 1 / 3) < 0.06), "Five remedies are nearly level."
    assert abs(total[2] / total[-1] - 1) < 0.05, "The weighted SVM ties with logistic regression."
    called_back = alarms[2] / np.sum(y == -1)
    assert 1 / 13 < called_back < 1 / 11, "One healthy patient in twelve is flagged."
    assert misses[2] < 128 / 15 and total[1] > 2 * total[2], (
        "Costs make good weights. Radii do not."
    )
