"""Lesson 2's pictures and printed results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

import helpers
from helpers import DecisionTree, LogisticRegression, datasets, metrics, plots, splits
from helpers.arrays import Array

# The functions that the reader writes.
Mistakes = Callable[[Array, Array], dict[str, Any]]
Sampler = Callable[[Array, int, np.random.Generator], Array]
Validator = Callable[..., Array]  # `cross_validate` or `held_out`

Risks = Mapping[str, Array]  # each remedy's held-out probabilities, with a row for each seed

NAMES = ["healthy", "sick"]


def draw_patients(X: Array, y: Array) -> None:
    ax = plots.figure(size=(6.6, 3.9))
    healthy, sick = y == 0, y == 1
    plots.points(
        ax, X[healthy], y[healthy], label=f"healthy ({healthy.sum():,})", ms=3.5, alpha=0.5
    )
    plots.points(ax, X[sick], y[sick], label=f"sick ({sick.sum()})")
    ax.set_xscale("symlog", linthresh=1, linscale=0.5)
    ax.set_xticks([0, 1, 10, 100], ["0", "1", "10", "100"])
    ax.set(xlabel="TSH (logarithmic above 1)", ylabel="T3", xlim=(-0.2, 700))
    plots.legend()
    plots.show(
        "A crowd of healthy patients at low TSH. The few sick ones have high TSH and low T3, and "
        "overlap the edge of the crowd.",
        title="The sick have high TSH and low T3, and they are rare",
    )


def draw_folds() -> None:
    labels = np.repeat([0, 1], [20, 5])
    order = np.concatenate([test for _, test in splits.folds(labels)])
    ax = plots.figure(size=(7, 2.9))
    for turn in range(5):
        ax.barh(turn, 25, 0.8, left=-0.5, color="0.95", label="fit on these")
        ax.barh(
            turn, 5, 0.8, left=5 * turn - 0.5, color="0.75", ec=plots.INK, label="test on these"
        )
        places = np.column_stack([np.arange(25), np.full(25, turn)])
        plots.points(ax, places, labels[order], NAMES, ms=8)
    ax.set_xticks(range(2, 25, 5), [f"fold {j}" for j in range(1, 6)])
    ax.set_yticks(range(5), [f"fit {j}" for j in range(1, 6)])
    ax.set(xlim=(-0.7, 24.7), ylim=(4.6, -0.6))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    plots.legend()
    plots.show(
        "Five copies of the same 25 patients. In each, a different fold of four healthy patients "
        "and one sick one is boxed as the test set.",
        title="Every patient is tested once, by a model that never saw them",
    )


def print_accuracy(y: Array, p: Array) -> None:
    model, nobody = np.mean((p > 0.5) == y), np.mean(y == 0)
    print(f"accuracy of logistic regression  {model:.3f}")
    print(f'accuracy of "nobody is sick"     {nobody:.3f}')
    assert 0 < model - nobody < 0.025, "the model is only a little ahead"


def draw_confusion(TN: int, FP: int, FN: int, TP: int) -> None:
    plots.confusion(plots.figure(size=(4.6, 2.8)), np.array([[TN, FP], [FN, TP]]), NAMES)
    plots.show(
        "A two-by-two table of counts. Nearly all the healthy are called healthy, and so are more "
        "than half of the sick.",
        title=f"{FN} of the {FN + TP} sick patients are sent home",
    )
    assert FN > TP, "most of the sick are missed"


def draw_curves(
    y: Array,
    curves: tuple[Array, Array, Array],
    at_half: tuple[float, float, float],
    auc: float,
    ap: float,
) -> None:
    """Recall, FPR and precision: in `curves` at every threshold, and in `at_half` at 0.5."""
    recalls, fprs, precisions = curves
    recall, fpr, precision = at_half
    assert auc > 0.95, "the ranking is good"
    left, right = plots.figure(2, size=(8.4, 3.6))
    left.plot(fprs, recalls, "-", color=plots.INK, label="logistic regression")
    left.plot([0, 1], [0, 1], ":", color=plots.GREY, label="guessing")
    left.plot(fpr, recall, "D", color=plots.PURPLE, label="threshold 0.5")
    right.plot(recalls, precisions, "-", color=plots.INK)
    right.axhline(y.mean(), ls=":", color=plots.GREY)
    right.plot(recall, precision, "D", color=plots.PURPLE)
    left.set(title=f"ROC curve: AUC {auc:.3f}", xlabel="false positive rate", ylabel="recall")
    right.set(title=f"Precision-recall curve: AP {ap:.2f}", xlabel="recall", ylabel="precision")
    plots.legend()
    plots.show(
        "The ROC curve hugs the top left corner, but the threshold 0.5 is less than halfway up it. "
        "Precision falls as recall nears 1.",
        title="The ranking is good, and the threshold wastes it",
    )


def print_clouds(fit_clouds: Callable[..., tuple[float, ...]], seeds: Sequence[int]) -> None:
    table = {}
    for common, rare in [(20, 20), (1000, 20), (200, 200), (10000, 200)]:
        w1, b, aucs = np.transpose([fit_clouds(common, rare, seed) for seed in seeds])
        theory = np.log(rare / common)
        row = {"theory's b": theory, "b": b.mean(), "AUC": aucs.mean(), "w1": w1}
        table[f"{common}:{rare}"] = row
        assert abs(b.mean() - theory) < 0.3, "b is near log(rare / common)"
        assert abs(aucs.mean() - 0.92) < 0.015, "the AUC stays near 0.92"
    plots.print_table(table, 2)
    spreads = [row["w1"].std() for row in table.values()]
    assert np.all(np.diff(spreads) < 0), "w1 steadies down the table"


def print_abalone(cross_validate: Validator, seeds: Sequence[int]) -> None:
    sizes, rings = datasets.abalone()
    old = (rings >= 17).astype(int)

    def auc(model: LogisticRegression) -> float:
        return _mean_auc(old, [cross_validate(model, sizes, old, seed) for seed in seeds])

    table = {
        f"{strength} penalty, C = {C}": {
            "AUC, imbalanced": auc(LogisticRegression(C)),
            "AUC, balanced": auc(LogisticRegression(C, class_weight="balanced")),
        }
        for strength, C in [("weak", 100), ("strong", 0.01)]
    }
    plots.print_table(table, 2)
    weak, strong = (row["AUC, balanced"] - row["AUC, imbalanced"] for row in table.values())
    assert abs(weak) < 0.01 and strong > 0.04, "imbalance harms the ranking under a strong penalty"


def draw_costs(mistakes: Mistakes, y: Array, p: Array) -> None:
    thresholds = np.geomspace(0.01, 0.9, 80)
    costs = np.array([mistakes(y, p > t)["cost"] for t in thresholds])
    table = {f"t = {t}": mistakes(y, p > t) for t in [0.5, 0.05]}
    default, moved = table.values()

    ax = plots.figure(size=(6.4, 3.3))
    ax.semilogx(thresholds, costs, "-", color=plots.INK)
    ax.plot(0.5, default["cost"], "D", color=plots.PURPLE, label="the default, 0.5")
    ax.plot(0.05, moved["cost"], "*", color=plots.PURPLE, ms=14, label="the formula's 0.05")
    ticks = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
    ax.set_xticks(ticks, map(str, ticks))
    ax.set(xlabel="threshold $t$", ylabel="19 × missed + false alarms", ylim=(0, None))
    plots.legend()
    plots.show(
        "The cost falls steeply to a valley just below a threshold of 0.05, and then climbs.",
        title="The formula lands near the bottom, with no search",
    )

    plots.print_table(table)
    assert moved["cost"] < default["cost"] / 3, "the formula saves over two thirds of the cost"
    assert moved["missed"] < default["missed"] / 4, (
        "over three quarters of the missed are now found"
    )
    assert round(y.mean(), 3) == 0.055, "the prior is near the threshold from the costs"
    assert 0.03 < thresholds[costs.argmin()] < 0.05, "the cheapest threshold is a little lower"


def draw_boundaries(X: Array, y: Array) -> None:
    model = LogisticRegression().fit(splits.standardise(X), y)
    tsh, t3 = np.meshgrid(np.linspace(0, 120, 60), np.linspace(0, 5, 60))
    grid = splits.standardise(X, np.column_stack([tsh.ravel(), t3.ravel()]))
    risk = model.predict_proba(grid)[:, 1].reshape(tsh.shape)

    ax = plots.figure(size=(6.6, 3.7))
    plots.points(ax, X, y, NAMES, ms=5.5, mew=0.3)
    for t, style in [(0.5, "--"), (0.05, "-")]:
        ax.contour(tsh, t3, risk, [t], colors=plots.INK, linestyles=style, zorder=5)
        ax.plot([], [], style, color=plots.INK, label=f"t = {t}")
    ax.set(xlabel="TSH (up to 120)", ylabel="T3 (up to 5)", xlim=(-2, 120), ylim=(0, 5))
    plots.legend()
    plots.show(
        "Two parallel lines. That for the threshold 0.05 runs close to the healthy crowd, and many "
        "sick patients lie between it and the line for 0.5.",
        title="A lower threshold slides the boundary towards the healthy",
    )


def check_samplers(
    undersample: Sampler, duplicate: Sampler, attribute_wise: Sampler, smote: Sampler
) -> None:
    X, y = datasets.two_blobs(200, 20, d=2)
    kept = undersample(X[:200], 20, np.random.default_rng(0))
    assert set(kept.flat) == set(helpers.undersample(X, y)[0][:20].flat), "the same are kept"
    for ours, (theirs, _) in [
        (duplicate, helpers.oversample(X, y)),
        (attribute_wise, helpers.sample_attributes(X, y)),
        (smote, helpers.smote(X, y)),
    ]:
        added = ours(X[200:], 180, np.random.default_rng(0))
        assert np.allclose(added, theirs[220:]), "the same points are added"


def draw_oversamplers(oversamplers: Mapping[str, Sampler]) -> None:
    sizes, rings = datasets.abalone()
    shells = 200 * sizes[rings >= 17][::5, :2]  # length and diameter; the file has mm / 200
    axes = plots.figure(len(oversamplers), size=(8.4, 3.6), sharex=True, sharey=True)
    for ax, (name, make) in zip(axes, oversamplers.items()):
        added = make(shells, 120, np.random.default_rng(0))
        ax.plot(*shells.T, plots.marker(1), color=plots.colour(1), ms=5, zorder=3, label="real")
        ax.plot(*added.T, "o", mfc="none", mec=plots.INK, mew=0.5, ms=7, label="added")
        ax.axline((100, 100), slope=1, ls=":", color=plots.GREY, label="as wide as it is long")
        ax.set(title=name, xlabel="length (mm)", aspect=1)
        too_wide = np.any(added[:, 1] > added[:, 0])
        assert too_wide == (name == "attribute-wise"), (
            "only attribute-wise shells are wider than long"
        )
    axes[0].set_ylabel("diameter (mm)")
    plots.legend()
    plots.show(
        "Real shells lie along a narrow rising band. Duplicates lie on them and SMOTE's points "
        "between them, but attribute-wise points fill a whole box.",
        title="Drawing each feature separately invents impossible snails",
    )


def try_remedies(
    held_out: Validator, samplers: Mapping[str, Sampler], X: Array, y: Array, seeds: Sequence[int]
) -> Risks:
    """For the plain model, for class weights, and for each sampler."""

    def runs(model: LogisticRegression, sampler: Sampler | None = None) -> Array:
        return np.array([held_out(model, sampler, X, y, seed) for seed in seeds])

    risks = {
        "plain": runs(LogisticRegression()),
        "class weights": runs(LogisticRegression(class_weight="balanced")),
    }
    return risks | {name: runs(LogisticRegression(), each) for name, each in samplers.items()}


def print_remedies(mistakes: Mistakes, y: Array, risks: Risks) -> None:
    def row(name: str, t: float) -> dict[str, float]:
        return _mean_mistakes(mistakes, y, risks[name], t) | {"AUC": _mean_auc(y, risks[name])}

    at_prior = row("plain", y.mean())
    rebalanced = {f"{name}, t = 0.5": row(name, 0.5) for name in risks if name != "plain"}
    plain = {"plain, t = 0.5": row("plain", 0.5), "plain, t = prior": at_prior}
    plots.print_table(plain | rebalanced)
    for result in rebalanced.values():
        assert abs(result["missed"] - at_prior["missed"]) <= 3, "each misses about as many"
        assert abs(result["cost"] / at_prior["cost"] - 1) < 0.12, "each costs about as much"
        assert abs(result["AUC"] - at_prior["AUC"]) < 0.01, "the ranking hardly changes"


def _mean_mistakes(
    mistakes: Mistakes, y: Array, runs: Array | list[Array], t: float
) -> dict[str, float]:
    """The mistakes at the threshold t, averaged over several cross-validations."""
    counts = [mistakes(y, p > t) for p in runs]
    return {name: round(np.mean([count[name] for count in counts])) for name in counts[0]}


def _mean_auc(y: Array, runs: Array | list[Array]) -> float:
    return float(np.mean([metrics.auc(y, p) for p in runs]))


def draw_reliability(reliability: Callable[[Array, Array], Array], y: Array, risks: Risks) -> None:
    ax = plots.figure(size=(6, 4.2))
    ax.plot([0, 1], [0, 1], ":", color=plots.GREY, label="calibrated")
    looks = [("s-", plots.GREY), ("D-", plots.INK), ("o--", plots.PURPLE)]
    curves = {}
    for (name, said), (style, colour) in zip(risks.items(), looks):
        curves[name] = reliability(np.tile(y, len(said)), said.ravel())
        ax.plot(*curves[name].T, style, color=colour, ms=5, label=name)
    ax.set(xlabel="probability that the model gave", ylabel="share who really are sick", aspect=1)
    plots.legend()
    plots.show(
        "The curve for duplication lies far below the diagonal. The corrected one is much nearer. "
        "The plain model's rises well above it near 0.3.",
        title="Rebalancing overstates the risk",
    )
    assert curves["plain"][1, 1] > 0.5, "near 0.3, the plain model understates the risk"


def print_brier_scores(X: Array, y: Array, risks: Risks) -> None:
    table = {"baseline": {"Brier score": y.mean() * (1 - y.mean()), "sick expected": int(y.sum())}}
    for name, said in risks.items():
        expected = round(said.sum(axis=1).mean())
        table[name] = {"Brier score": np.mean((said - y) ** 2), "sick expected": expected}
    plots.print_table(table)

    baseline, plain, spoilt, mended = (row["Brier score"] for row in table.values())
    expected = table["duplication"]["sick expected"]
    assert expected > 3 * y.sum(), "it expects over three times too many"
    assert spoilt > (plain + baseline) / 2, "it loses most of its lead over the baseline"
    assert mended < plain + 0.001, "the correction undoes the harm"
    plain_w, balanced_w = (
        LogisticRegression(class_weight=weight).fit(splits.standardise(X), y).coef_[0, 0]
        for weight in [None, "balanced"]
    )
    assert 1.7 < balanced_w / plain_w < 2.4, "rebalancing about doubles the weight of TSH"


def draw_tree(X: Array, y: Array, depth: int) -> None:
    tree = DecisionTree(depth).fit(X, y)
    tsh, t3 = np.meshgrid(np.geomspace(1, 600, 250), np.linspace(0, 5, 150))
    risk = tree.predict_proba(np.column_stack([tsh.ravel(), t3.ravel()]))[:, 1].reshape(tsh.shape)

    ax = plots.figure(size=(6.6, 3.7))
    shading = ax.pcolormesh(tsh, t3, risk, cmap="Greys", vmin=0, vmax=1.6)
    ax.figure.colorbar(shading, label="the leaf's probability", boundaries=np.linspace(0, 1, 51))
    ax.figure.axes[-1].set_yticks([0, 0.5, 1])
    plots.points(ax, X, y, NAMES, ms=5.5, mew=0.3)
    ax.set(xscale="log", xlim=(1, 600), ylim=(0, 5), xlabel="TSH (from 1)", ylabel="T3 (up to 5)")
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    plots.legend()
    plots.show(
        "The plane is cut into boxes, which are darker where TSH is high and T3 is low.",
        title=f"A tree of depth {depth} gives each box one probability",
    )


def print_trees(
    held_out: Validator,
    undersample: Sampler,
    mistakes: Mistakes,
    X: Array,
    y: Array,
    seeds: Sequence[int],
) -> None:
    models = {
        "logistic regression": LogisticRegression(),
        "tree, depth 3": DecisionTree(3),
        "tree, depth 6": DecisionTree(6),
    }
    table = {}
    for name, model in models.items():
        even = [held_out(model, undersample, X, y, seed) for seed in seeds]
        uneven = [held_out(model, None, X, y, seed) for seed in seeds]
        table[name] = {
            "AUC at 1:1": _mean_auc(y, even),
            "AUC at 17:1": _mean_auc(y, uneven),
            "cost at 17:1, t = 0.05": _mean_mistakes(mistakes, y, uneven, 0.05)["cost"],
        }
    plots.print_table(table)

    line, shallow, deep = (row["AUC at 1:1"] - row["AUC at 17:1"] for row in table.values())
    assert abs(line) < 0.01 and abs(shallow) < 0.01, (
        "the ratio spares the line and the shallow tree"
    )
    assert deep > 0.015, "the ratio harms the deeper tree"
    line, shallow, _ = (row["cost at 17:1, t = 0.05"] for row in table.values())
    assert shallow < 0.8 * line, "the shallow tree is cheaper than the line"


def print_both_orders(mistakes: Mistakes, y: Array, before: Array, after: Array) -> None:
    table = {
        "duplicated before the split": mistakes(y, before > 0.5),
        "duplicated after the split": mistakes(y, after > 0.5),
    }
    plots.print_table(table)
    leaky, honest = (row["missed"] for row in table.values())
    assert leaky == 0 and honest > y.sum() / 3, (
        "the leak hides the misses, over a third of the sick"
    )


def draw_outcome(mistakes: Mistakes, y: Array, plain: Array, with_log: Array) -> None:
    steps = {
        "nobody is sick": _mean_mistakes(mistakes, y, plain, 1),
        "logistic regression, t = 0.5": _mean_mistakes(mistakes, y, plain, 0.5),
        "t = 0.05, from the costs": _mean_mistakes(mistakes, y, plain, 0.05),
        "t = 0.05, and log TSH": _mean_mistakes(mistakes, y, with_log, 0.05),
    }
    charts = [
        ("missed", plots.colour(1), f"missed, of {y.sum()} sick"),
        ("false alarms", plots.colour(0), "false alarms"),
        ("cost", plots.GREY, "19 × missed + false alarms"),
    ]
    for ax, (measure, colour, label) in zip(plots.figure(3, size=(8.4, 2.8), sharey=True), charts):
        bars = ax.barh(list(steps), [step[measure] for step in steps.values()], color=colour)
        ax.bar_label(bars, padding=3)
        ax.set(xlabel=label, xticks=[], ylim=(3.6, -0.6))
        ax.margins(x=0.3)
    plots.show(
        "Three bar charts. At each step fewer patients are missed, there are more false alarms, "
        "and the total cost falls.",
        title="A threshold and a better feature find nearly all of the sick",
    )


def check_outcome(
    mistakes: Mistakes, y: Array, with_log: Array, as_tree: Array, corrected: Array, risks: Risks
) -> None:
    final = _mean_mistakes(mistakes, y, with_log, 0.05)
    found = y.sum() - final["missed"]
    assert final["missed"] < 8, "only a handful are missed"
    assert 1.3 < final["false alarms"] / found < 1.8, "about 3 false to 2 true"
    for name in list(risks)[1:]:
        rebalanced = _mean_mistakes(mistakes, y, risks[name], 0.5)
        assert final["cost"] < 0.8 * rebalanced["cost"], f"cheaper than {name}"
    tree = _mean_mistakes(mistakes, y, as_tree, 0.05)
    assert final["cost"] < 1.05 * tree["cost"], "it costs as little as the tree"
    assert np.mean((with_log - y) ** 2) < np.mean((corrected - y) ** 2), "the best Brier score yet"
    assert round(100 * np.mean((with_log > 0.05) == y)) == 92, "it is right 92 times in 100"
