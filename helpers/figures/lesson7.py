"""Lesson 7's pictures and printed results, and its simulated comparisons."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers import LogisticRegression, datasets, metrics, plots, splits
from helpers.arrays import Array
from helpers.own_data.contest import noise, wilson
from helpers.own_data.contest.results import Results
from helpers.own_data.tables.load import Table

Files = Mapping[str, tuple[Array, Array, Array]]  # each has its X, y and groups


def draw_raw_file(thyroid: Table, sick: Array) -> None:
    repeated = np.bincount(thyroid.groups)[thyroid.groups] > 1
    lacks = dict(zip(thyroid.feature_names, np.isnan(thyroid.X).T))
    stripes = {"sick": (sick, plots.colour(1)), "repeated": (repeated, plots.PURPLE)}
    for name in ["age", "TSH", "T3", "TT4", "T4U", "FTI", "TBG"]:
        stripes[f"no {name}"] = (lacks[name], plots.INK)

    ax = plots.figure(size=(8.4, 3.4))
    for height, (marked, colour) in enumerate(stripes.values()):
        x = np.repeat(np.flatnonzero(marked), 3)
        strokes = np.resize([height - 0.35, height + 0.35, np.nan], len(x))
        ax.plot(x, strokes, "-", color=colour, lw=0.3)
    ax.set_yticks(range(9), [f"{name} ({marked.sum():,})" for name, (marked, _) in stripes.items()])
    ax.set(xlabel="row of the file", xlim=(-10, len(sick) + 10), ylim=(8.6, -0.6))
    complete = np.sum(~np.isnan(thyroid.X).any(axis=1))
    plots.show(
        "A stripe for each column of the file, with a mark at every record that lacks it. The sick "
        "come first, repeated records are scattered throughout, and TBG is nearly always missing.",
        title=f"Of {len(sick):,} records, {complete} have nothing missing",
    )
    assert complete == 2, "only two records are complete"
    assert lacks["TSH"][sick].mean() < 0.1 * lacks["TSH"][~sick].mean(), "the sick seldom lack TSH"


def draw_folds() -> None:
    record = np.arange(30)
    owner = record // 3
    spot = np.column_stack([owner + 1, record % 3 + 1])
    axes = plots.figure(2, size=(8.4, 2.5), sharey=True)
    ways = {"Ordinary folds split the records": record, "Grouped folds split the patients": owner}
    for ax, (name, unit) in zip(axes, ways.items()):
        in_test = unit % 5 == 1
        ax.plot(*spot[~in_test].T, "o", color=plots.GREY, mfc="white", ms=11, label="training")
        ax.plot(*spot[in_test].T, "s", color=plots.PURPLE, ms=11, label="test")
        ax.set(title=name, xlabel="patient", xticks=range(1, 11), yticks=[1, 2, 3], ylim=(0.4, 3.6))
    axes[0].set_ylabel("record")
    plots.legend()
    plots.show(
        "Ten patients with three records each. With ordinary folds, every tested patient also has "
        "records in training. With grouped folds, two whole patients are tested."
    )


def draw_leak(
    files: Files, models: Mapping[str, Any], three_scores: Callable[..., Sequence[float]]
) -> Array:
    """Returns the bars' heights, by file, model and way of scoring."""
    leak = np.empty((len(files), len(models), 3))
    for i, (X, y, groups) in enumerate(files.values()):
        thirds = splits.folds(y, 3, 0, groups) + splits.folds(y, 3, 1, groups)
        for j, model in enumerate(models.values()):
            runs = [three_scores(model, X, y, groups, ours, fresh) for fresh, ours in thirds]
            leak[i, j] = np.mean(runs, axis=0)

    axes = plots.figure(len(files), sharey=True)
    places = np.arange(len(models))
    ways = {
        "ordinary folds": plots.PURPLE,
        "grouped folds": plots.GREY,
        "fresh patients": plots.INK,
    }
    for ax, name, means in zip(axes, files, leak):
        for k, (way, colour) in enumerate(ways.items()):
            bars = ax.bar(places + 0.27 * (k - 1), means[:, k], 0.25, color=colour, label=way)
            ax.bar_label(bars, fmt="%.2f", padding=2)
        ax.set(title=name, xticks=places, xticklabels=list(models), ylim=(0.5, 1.03))
    axes[0].set_ylabel("balanced accuracy (guessing: 0.5)")
    plots.legend()
    plots.show(
        "Bars of balanced accuracy. In the real file the three ways of scoring nearly agree. With "
        "several visits, ordinary folds put the tree far above its score on fresh patients.",
        title="Ordinary folds reward a model for remembering patients",
    )
    return leak


def check_leak(leak: Array) -> None:
    flattery = leak[..., 0] - leak[..., 2]
    assert (abs(flattery[:, 0]) < 0.02).all(), "logistic regression gains under two points"
    assert 0 < leak[0, 1, 0] - leak[0, 1, 1] < 0.03, "the repeats give the tree a point or two"
    assert flattery[1, 1] > 0.1, "with visits, the tree is flattered by over ten points"
    assert list(leak[1].argmax(axis=0)) == [1, 0, 0], "ordinary folds alone choose the tree"
    assert (abs(leak[..., 1] - leak[..., 2]) < 0.03).all(), "grouped folds come within 3 points"


def check_scores(
    results: Results, thyroid: Table, sick: Array, score: Callable[..., float]
) -> None:
    ten = splits.folds(sick, 5, 0, thyroid.groups) + splits.folds(sick, 5, 1, thyroid.groups)
    by_hand = [score(LogisticRegression(), thyroid.X, sick, *fold) for fold in ten]
    assert np.allclose(by_hand, results.scores["moved threshold"]), "the helper scores as we do"
    bunched = {"moved threshold", "class weights", "SMOTE", "forest"}
    assert results.top == "forest" and set(results.unbeaten) == bunched, "four are bunched"
    plain, moved = results.recalls["softmax"], results.recalls["moved threshold"]
    assert abs(plain[0] - 0.7) < 0.03 and moved[0] > 0.95, "seven in ten, against nearly all"
    assert 0.04 < 1 - moved[1] < 0.07, "about one healthy patient in twenty is flagged"


def check_noise(gaps: Array, margin: float) -> None:
    assert np.isclose(noise(gaps), margin, rtol=0.01), "the helper has our noise"


def _ten_candidates(X: Array, y: Array, X_new: Array, y_new: Array) -> Array:
    """The balanced accuracy of a threshold on each test, midway between the classes' means."""
    flagged = X_new > (X[y == 0].mean(axis=0) + X[y == 1].mean(axis=0)) / 2
    return (flagged[y_new == 1].mean(axis=0) + 1 - flagged[y_new == 0].mean(axis=0)) / 2


def _one_comparison(
    distances: Array, folds: Sequence[tuple[Array, Array]], seed: int
) -> dict[str, float]:
    centres = [np.zeros(10), distances]
    X, y = datasets.blobs([180, 20], centres, seed=seed)
    fresh = _ten_candidates(X, y, *datasets.blobs([500, 500], centres, seed=10_000 + seed))
    scores = np.transpose([_ten_candidates(X[a], y[a], X[b], y[b]) for a, b in folds])
    top = scores.mean(axis=1).argmax()
    unbeaten = [lead.mean() <= noise(lead) for lead in scores[top] - scores]
    pair = scores[0] - scores[1]
    return {
        "top": fresh[top],
        "simplest": fresh[unbeaten.index(True)],
        "promised": scores[top].mean(),
        "uncorrected": abs(pair.mean()) > noise(pair, overlap=0),
        "corrected": abs(pair.mean()) > noise(pair),
        "any": not all(unbeaten),
    }


def simulate_worlds(tables: int) -> dict[str, dict[str, float]]:
    """For each world, the mean outcomes of comparing ten candidates on this many tables."""
    labels = np.repeat([0, 1], [180, 20])
    twice_five = splits.folds(labels, seed=0) + splits.folds(labels, seed=1)
    worlds = {
        "all equally good": np.full(10, 1.5),
        "simpler is better": np.linspace(2, 1, 10),
        "simpler is worse": np.linspace(1, 2, 10),
    }
    outcomes = {}
    for world, distances in worlds.items():
        runs = [_one_comparison(distances, twice_five, seed) for seed in range(tables)]
        outcomes[world] = {key: float(np.mean([run[key] for run in runs])) for key in runs[0]}
    return outcomes


def draw_rules(outcomes: Mapping[str, Mapping[str, float]]) -> None:
    ax = plots.figure(size=(7, 3.8))
    for shift, key, rule, colour in [
        (-0.17, "top", "the top one", plots.INK),
        (0.17, "simplest", "simplest within the noise", plots.PURPLE),
    ]:
        heights = [outcome[key] for outcome in outcomes.values()]
        bars = ax.bar(np.arange(3) + shift, heights, 0.32, color=colour, label=rule)
        ax.bar_label(bars, fmt="%.2f", padding=2)
    ax.set_xticks(range(3), list(outcomes))
    ax.set(ylim=(0.5, 0.9), ylabel="BA on fresh patients")
    plots.legend()
    plots.show(
        "Bars for the two rules. They tie when the candidates are equal. The simplest wins "
        "slightly when simpler is better, and loses by far more when simpler is worse.",
        title="Preferring the simplest can gain a little, or lose a lot",
    )
    equal, better, worse = outcomes.values()
    assert abs(equal["top"] - equal["simplest"]) < 0.005, "among equals, the rule does not matter"
    assert 0 < better["simplest"] - better["top"] < 0.03, "at best, simplicity gains about 2 points"
    assert worse["top"] - worse["simplest"] > 0.1, "at worst, it loses more than ten"


def print_luck(equal: Mapping[str, float]) -> None:
    promised, kept = equal["promised"], equal["top"]
    corrected, uncorrected = equal["corrected"], equal["uncorrected"]
    print(f"The top one's BA: {promised:.2f} in the comparison, {kept:.2f} afterwards")
    print(f"Two named in advance seem to differ: {corrected:.0%} of tables", end=" ")
    print(f"({uncorrected:.0%} without the correction)")
    print(f"The top one seems to beat some other: {equal['any']:.0%} of tables")
    assert promised - kept > 0.05, "the top score is optimistic"
    assert corrected < 0.05 < uncorrected, "only the corrected noise keeps its word"
    assert equal["any"] > 0.25, "many comparisons give luck many chances"


def print_metrics(sick: Array, p_plain: Array, p_weighted: Array) -> None:
    judged = {
        name: {
            "balanced accuracy": metrics.balanced_accuracy(sick, p > 0.5),
            "average precision": metrics.average_precision(sick, p),
            "log loss": -np.log(np.where(sick, p, 1 - p)).mean(),
        }
        for name, p in {"plain": p_plain, "class weights": p_weighted}.items()
    }
    plots.print_table(judged, 2)
    ratios = [judged["class weights"][metric] / value for metric, value in judged["plain"].items()]
    assert ratios[0] > 1.1, "weights win on balanced accuracy"
    assert 0.9 < ratios[1] < 1.01, "they do not improve the ranking"
    assert ratios[2] > 2, "they more than double the log loss"


def print_thresholds(sick: Array, p: Array) -> None:
    report = {}
    for name, t in {"threshold 0.5": 0.5, "threshold 1/21": 1 / 21}.items():
        flagged = p > t
        report[name] = {
            "sick, found": np.sum(flagged & sick),
            "sick, missed": np.sum(~flagged & sick),
            "false alarms": np.sum(flagged & ~sick),
        }
    plots.print_table(report)
    found, missed, alarms = report["threshold 1/21"].values()
    assert missed < 0.04 * (found + missed), "it misses about three in a hundred"
    low, high = wilson(missed / (found + missed), found + missed)
    assert (np.round(100 * low), np.round(100 * high)) == (1, 7), "or anything from one to seven"
    assert 0.4 < found / (found + alarms) < 0.5, "just under half of the alarms are true"
