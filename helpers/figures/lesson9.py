"""Lesson 9's pictures and printed results, and the held-out scores on which they rest."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from helpers import SVM, LogisticRegression, metrics, plots, splits
from helpers.arrays import Array
from helpers.sliders.lesson9 import letter_logits
from helpers.sliders.letters import (
    COMMONEST_FIRST,
    ENGLISH,
    HEAD,
    LANGUAGES,
    TAIL,
    TESTED,
    TRAINING_COUNTS,
    english_counts,
    label_letters,
)
from helpers.solvers.log_loss import softmax

Model = SVM | LogisticRegression
FitCurve = Callable[[Array, Array], Callable[[Array], Array]]
Calibrate = Callable[[Model, Array, Array, Array, int], dict[str, Array]]
Interval = Callable[[int, int], Array]

_BANDS = {"below 5%": 0, "5% to 20%": 0.05, "20% to 50%": 0.2, "50% to 90%": 0.5, "above 90%": 0.9}
_LEVELS = {"below 90%": 0, "90% to 99%": 0.9, "99% to 99.9%": 0.99, "above 99.9%": 0.999}
_RULE_COLOURS = {"Wald": "0.7", "bootstrap": plots.INK, "Wilson": plots.PURPLE}

PRIOR = TRAINING_COUNTS / TRAINING_COUNTS.sum()
Y_TEST = np.arange(26).repeat(TESTED)
Y_SPARE = np.arange(26).repeat(100)
_PLACE = np.tile(np.arange(100), 26)  # each spare example's place among those of its letter
IN_ENGLISH = english_counts(100)[Y_SPARE] > _PLACE  # a calibration set in English proportions


def sigmoid(z: Array) -> Array:
    return (1 + np.tanh(z / 2)) / 2


def scores(model: Model, X: Array, y: Array, X_new: Array) -> Array:
    """Fit the model to X, standardised, and score X_new."""
    return model.fit(splits.standardise(X), y).decision_function(splits.standardise(X, X_new))


def held_out_scores(model: Model, X: Array, y: Array, seed: int = 0) -> Array:
    """Each example's score, from the model fitted on the other four of five folds."""
    z = np.zeros(len(y))
    for train, test in splits.folds(y, 5, seed):
        z[test] = scores(model, X[train], y[train], X[test])
    return z


def _with_log_tsh(tests: Array) -> Array:
    return np.column_stack([np.log(1 + tests[:, 0]), tests[:, 1]])


def _draw_bands(risk: Array, sick: Array) -> tuple[Array, Array]:
    """Returns the numbers of sick patients in each band, expected and actual."""
    band = np.digitize(risk, list(_BANDS.values())) - 1
    expected, actual = np.bincount(band, risk), np.bincount(band, sick)
    ax = plots.figure(size=(7, 3.6))
    for shift, counts, colour, label in [
        (-0.2, expected, "0.75", "expected to be sick"),
        (0.2, actual, plots.colour(1), "really sick"),
    ]:
        bars = ax.bar(np.arange(5) + shift, counts, 0.4, color=colour, label=label)
        ax.bar_label(bars, fmt="%.0f")
    names = [f"{name}\n{size:,} patients" for name, size in zip(_BANDS, np.bincount(band))]
    ax.set_xticks(range(5), names)
    ax.set(xlabel="stated risk", ylabel="patients", ylim=(0, 80))
    plots.legend()
    return expected, actual


def draw_stated_risks(risk: Array, sick: Array) -> None:
    expected, actual = _draw_bands(risk, sick)
    plots.show(
        "Five bands of stated risk. From 5% to 50%, over twice as many patients are sick as "
        "expected. Below 5% and above 90%, fewer are sick than expected.",
        title="From 5% to 50%, the real risk is over twice the stated risk",
    )
    total = expected.sum()
    print(f"Of {len(sick):,} patients, it expects {total:.0f} sick, and {sick.sum()} are.")
    assert abs(total - sick.sum()) < 3, "The total is right."
    assert np.all(actual[1:3] > 2 * expected[1:3]), "The middling risks are far too low."
    assert actual[0] < expected[0] / 2 and actual[-1] < expected[-1], "Both ends are too high."


def draw_curves(z: Array, sick: Array, platt: FitCurve, isotonic: FitCurve) -> None:
    grid = np.linspace(-2, 6, 400)
    ax = plots.figure(size=(7, 3.7))
    ax.plot(grid, sigmoid(grid), ":", color=plots.GREY, label="σ(z)")
    ax.plot(grid, platt(z, sick)(grid), "--", color=plots.INK, label="Platt")
    ax.plot(grid, isotonic(z, sick)(grid), "-", color=plots.PURPLE, label="isotonic")
    groups = [(low <= z) & (z < low + 1) for low in range(-2, 6)]
    middles, shares = np.transpose([(z[group].mean(), sick[group].mean()) for group in groups])
    ax.plot(middles, shares, "o", color=plots.colour(1), label="share really sick")
    ax.set(xlabel="the class-weighted SVM's score $z$", ylabel="risk")
    plots.legend()
    plots.show(
        "The sigmoid of the raw score lies far above the share who are sick. Platt's curve is too "
        "low at middling scores. The isotonic staircase follows the dots.",
        title="The real risk rises sooner than Platt's sigmoid says",
    )
    assert sigmoid(z).sum() > 4 * sick.sum(), "The raw sigmoid greatly overstates the risk."
    assert np.all(platt(z, sick)(middles[2:5]) < shares[2:5]), "Platt is too low in the middle."
    four = np.arange(4)
    assert np.allclose(isotonic(four, four % 2)(four), [0, 0.5, 0.5, 1]), "As in the worked case."


def _calibrated_risks(
    model: Model, X: Array, y: Array, calibrate: Calibrate, seed: int
) -> dict[str, Array]:
    risks = {name: np.zeros(len(y)) for name in ["as fitted", "Platt", "isotonic"]}
    for train, test in splits.folds(y, 5, seed):
        for name, p in calibrate(model, X[train], y[train], X[test], seed).items():
            risks[name][test] = p
    return risks


def print_calibration(
    tests: Array, sick: Array, calibrate: Calibrate, ece: Callable[[Array, Array], float]
) -> None:
    def measures(risks: Sequence[Array]) -> dict[str, Any]:
        return {
            "expected sick": round(np.mean([p.sum() for p in risks])),
            "ECE": np.mean([ece(p, sick) for p in risks]),
            "Brier score": np.mean([metrics.brier(sick, p) for p in risks]),
        }

    models: dict[str, Model] = {
        "SVM": SVM(class_weight="balanced"),
        "logistic": LogisticRegression(),
    }
    table = {}
    for name, model in models.items():
        runs = [_calibrated_risks(model, tests, sick, calibrate, seed) for seed in range(5)]
        for method in runs[0]:
            table[f"{name}, {method}"] = measures([run[method] for run in runs])
    logs = _with_log_tsh(tests)
    risks = [sigmoid(held_out_scores(LogisticRegression(), logs, sick, seed)) for seed in range(5)]
    table["logistic, log TSH"] = measures(risks)
    plots.print_table(table)
    totals, errors, briers = np.transpose([list(row.values()) for row in table.values()])
    assert totals[0] > 600 and abs(totals[1] - sick.sum()) < 5, "Platt corrects the SVM's total."
    assert errors[4] > 0.9 * errors[3], "Platt does nothing for logistic regression."
    assert errors[5] < errors[3] / 2 and briers[5] < briers[3], "Isotonic halves the ECE."
    assert errors[6] < 0.6 * errors[3] and briers[6] < briers[3], "Log TSH does about as well."


def draw_isotonic_risks(tests: Array, sick: Array, calibrate: Calibrate) -> None:
    risks = _calibrated_risks(LogisticRegression(), tests, sick, calibrate, seed=0)
    expected, actual = _draw_bands(risks["isotonic"], sick)
    plots.show(
        "In each of five bands of risk, the expected and real numbers of sick patients are close.",
        title="After isotonic regression, the stated risks come true",
    )
    assert np.abs(expected - actual).max() < 6, "Every pair of bars is nearly level."


def _wald(found: int, m: int, u: float = 1.96) -> Array:
    R = found / m
    return R + np.array([-1, 1]) * u * np.sqrt(R * (1 - R) / m)


def _rules(bootstrap: Interval, wilson: Interval) -> dict[str, Interval]:
    return {"Wald": _wald, "bootstrap": bootstrap, "Wilson": wilson}


def draw_intervals(risk: Array, sick: Array, bootstrap: Interval, wilson: Interval) -> None:
    rules = _rules(bootstrap, wilson)
    hits = np.sum(risk[sick == 1] > 0.05)
    axes = plots.figure(2, size=(8, 2.7), sharey=True)
    for ax, (found, m) in zip(axes, [(7, 7), (hits, 128)]):
        for place, (name, rule) in enumerate(rules.items()):
            ax.plot(rule(found, m), [place, place], "-", lw=3, color=_RULE_COLOURS[name])
            ax.plot(found / m, place, "o", color=_RULE_COLOURS[name], ms=8)
        ax.set(title=f"{found} of {m} found", xlabel="recall", xlim=(0.6, 1.02), ylim=(2.5, -0.5))
        ax.set_yticks(range(3), list(rules))
    plots.show(
        "For 7 of 7, Wald's and the bootstrap's intervals are a point, and Wilson's reaches down "
        "to 0.65. For our 128 sick patients all three run from about 0.8 to 0.92.",
        title="Seven patients say little, and only Wilson's interval admits it",
    )
    low, high = ends = wilson(hits, 128)
    print(f"At a threshold of 0.05 we find {hits} of 128: a recall of {low:.2f} to {high:.2f}.")
    print(f"So it misses between {100 - 100 * high:.0f} and {100 - 100 * low:.0f} in 100.")
    assert sick.sum() == 128, "There are 128 sick patients."
    assert np.allclose((hits / 128 - ends) ** 2, 1.96**2 * ends * (1 - ends) / 128), "The roots."
    assert 1 - low > 2 * (1 - high), "The misses are uncertain by a factor of two."


def _simulated_coverage(rule: Interval, m: int, recalls: Array) -> Array:
    low, high = np.transpose([rule(found, m) for found in range(m + 1)])
    found = np.random.default_rng(0).binomial(m, recalls, size=(10_000, len(recalls)))
    return np.mean((low[found] <= recalls) & (recalls <= high[found]), axis=0)


def draw_interval_coverage(bootstrap: Interval, wilson: Interval) -> None:
    rules = _rules(bootstrap, wilson)
    recalls = np.linspace(0.505, 0.975, 48)
    covers = {}
    for ax, m in zip(plots.figure(2, size=(8, 3.4), sharey=True), [7, 128]):
        ax.axhline(0.95, color=plots.GREY, ls=":", label="promised")
        for (name, rule), style, width in zip(rules.items(), ["-", "--", "-"], [3, 1, 1.5]):
            covers[name, m] = _simulated_coverage(rule, m, recalls)
            colour = _RULE_COLOURS[name]
            ax.plot(recalls, covers[name, m], style, lw=width, color=colour, label=name)
        ax.set(title=f"{m} sick patients", xlabel="true recall", ylabel="coverage", ylim=(0, 1.02))
        ax.label_outer()
    plots.legend()
    plots.show(
        "Wilson's coverage zigzags around 0.95. With 7 sick patients the other two fall far below "
        "it as the recall nears 1. With 128 all three are close.",
        title="Wilson's interval keeps its promise on few patients too",
    )
    assert all(abs(covers["Wilson", m].mean() - 0.95) < 0.01 for m in (7, 128)), "Wilson keeps it."
    assert max(covers["Wald", 7][-1], covers["bootstrap", 7][-1]) < 0.3, "The others do not."


def weights(language: str) -> Array:
    """They make the test letters count as a text in this language."""
    return LANGUAGES[language][Y_TEST] / TESTED


def own(P: Array, y: Array) -> Array:
    """Each example's entry for its true class."""
    return P[np.arange(len(y)), y]


def _mistakes(P: Array) -> list[Array]:
    """Those expected and those made at each level of confidence, per 10,000 English letters."""
    level = np.digitize(P.max(axis=1), list(_LEVELS.values())) - 1
    chances = [1 - P.max(axis=1), P.argmax(axis=1) != Y_TEST]
    return [10_000 * np.bincount(level, weights("English") * v, minlength=4) for v in chances]


def draw_mistakes(P: Array) -> None:
    expected, made = _mistakes(P)
    ax = plots.figure(size=(7, 3.5))
    for shift, counts, colour, label in [
        (-0.2, expected, "0.75", "mistakes that it expects"),
        (0.2, made, plots.PURPLE, "mistakes that it makes"),
    ]:
        bars = ax.bar(np.arange(4) + shift, counts, 0.4, color=colour, label=label)
        ax.bar_label(bars, fmt=lambda count: f"{count:.0f}" if count > 1 else f"{count:.1f}")
    ax.set_xticks(range(4), list(_LEVELS))
    ax.set(xlabel="confidence", ylabel="per 10,000 English letters")
    ax.margins(y=0.1)
    plots.legend()
    plots.show(
        "At four levels of confidence, the mistakes made exceed those expected. Above 99.9% the "
        "classifier expects less than one, and makes dozens.",
        title="The classifier makes mistakes that it thinks almost impossible",
    )
    assert expected[-1] < 1 and 24 < made[-1] < 100, "It expects under one, and makes dozens."


def print_temperatures(fit_temperature: Callable[[Array, Array], float]) -> None:
    english = weights("English")
    table = {}
    for C in (0.01, 1, 100):
        Z, Z_spare = letter_logits(C, True, 0)
        T = fit_temperature(Z_spare[IN_ENGLISH], Y_SPARE[IN_ENGLISH])
        before, after = softmax(Z), softmax(Z / T)
        accuracy = english @ (after.argmax(axis=1) == Y_TEST)
        scaled = english @ after.max(axis=1)
        table[f"C = {C}"] = {
            "T": f"{T:.1f}",
            "accuracy": accuracy,
            "confidence": english @ before.max(axis=1),
            "after scaling": scaled,
        }
        assert abs(scaled - accuracy) < 0.03, "The confidence nears the accuracy."
    plots.print_table(table, 2)
    expected, made = _mistakes(after)
    print(f"\nAbove 99.9% at C = 100, it now expects {expected[-1]:.1f} and makes {made[-1]:.0f}.")
    assert 5 * expected[-1] < made[-1] < _mistakes(before)[1][-1] / 3, "Most go, but too many stay."


def _distance(shares: Array, language: str) -> float:
    return np.abs(shares - LANGUAGES[language]).sum() / 2


def draw_em_gains(
    em: Callable[[Array, Array], Array],
    corrected: Callable[[Array, Array, Array], Array],
    seeds: Iterable[int],
) -> None:
    def gain_and_error(language: str, length: int, seed: int) -> tuple[Array, float]:
        P = softmax(letter_logits(1, False, seed)[0])
        text = np.random.default_rng(seed).choice(len(P), length, p=weights(language))
        shares = em(P[text], PRIOR)
        before, after = (Q.argmax(axis=1) == Y_TEST for Q in (P, corrected(P, shares, PRIOR)))
        return 1000 * weights(language) @ (1.0 * after - before), _distance(shares, language)

    languages = sorted(LANGUAGES, key=lambda language: _distance(PRIOR, language))
    ax = plots.figure(size=(7.4, 3.6))
    gains = {}
    for shift, length, colour in [(-0.2, 100, "0.75"), (0.2, 2000, plots.PURPLE)]:
        runs = [[gain_and_error(name, length, seed) for seed in seeds] for name in languages]
        gains[length], errors = np.array(runs).mean(axis=1).T
        label = f"from {length:,} letters (EM's error: {errors.mean():.2f})"
        bars = ax.bar(np.arange(6) + shift, gains[length], 0.4, color=colour, label=label)
        ax.bar_label(bars, fmt="%+.0f")
    ax.axhline(0, color=plots.INK, lw=1)
    ax.set_xticks(range(6), [f"{name}\n{_distance(PRIOR, name):.2f}" for name in languages])
    ax.set(xlabel="language, and its shift", ylabel="right answers gained per 1,000")
    ax.margins(y=0.12)
    plots.legend()
    plots.show(
        "From 100 letters EM loses in every language. From 2,000 it loses on English and German, "
        "and gains most on Polish and Finnish, which have the largest shifts.",
        title="EM helps only when the shift is larger than its own error",
    )
    assert languages[0] == "English", "English has the least shift."
    assert languages[-2:] == ["Polish", "Finnish"], "Polish and Finnish have the most."
    assert gains[100].max() < 0 and gains[2000][0] < 0, "It harms short texts, and English."
    assert gains[2000][-2:].min() > 15, "It gains on Polish and Finnish."


def _try_sets(rule: Callable[..., Any], held: Array, seed: int) -> tuple[Array, Array]:
    """Each letter's coverage, and the mean size of a set on English."""
    P, P_spare = map(softmax, letter_logits(1, False, seed))
    sets = rule(own(P_spare, Y_SPARE)[held], Y_SPARE[held]) <= P
    return own(sets, Y_TEST).reshape(26, TESTED).mean(axis=1), weights("English") @ sets.sum(axis=1)


def draw_set_coverage(
    threshold: Callable[[Array], float],
    per_class: Callable[[Array, Array], Array],
    seeds: Iterable[int],
) -> None:
    ax = plots.figure(size=(8.4, 3.3))
    table = {}
    for name, rule, held, shift, colour in [
        ("one threshold", lambda p_true, y: threshold(p_true), IN_ENGLISH, -0.2, "0.75"),
        ("one for each letter", per_class, _PLACE < 60, 0.2, plots.PURPLE),
    ]:
        by_letter, sizes = zip(*(_try_sets(rule, held, seed) for seed in seeds))
        covered = np.mean(by_letter, axis=0)
        ax.bar(np.arange(26) + shift, covered[COMMONEST_FIRST], 0.4, color=colour, label=name)
        table[name] = {
            "English": ENGLISH @ covered,
            "head": covered[HEAD].mean(),
            "tail": covered[TAIL].mean(),
            "Polish": LANGUAGES["Polish"] @ covered,
            "letters in a set": f"{np.mean(sizes):.1f}",
        }
    ax.axhline(0.9, color=plots.INK, ls="--", lw=1, label="promised")
    label_letters(ax)
    ax.set(xlim=(-0.7, 25.7), ylabel="coverage")
    ax.set(xlabel="letter, from the commonest in English to the rarest")
    plots.legend()
    plots.show(
        "With one threshold the rarest letters fall far short of 90%. With a threshold for each "
        "letter, all the bars are near 90%.",
        title="With a threshold of its own, every letter gets about 90%",
    )
    plots.print_table(table, 2)
    one, each = table.values()
    assert abs(one["English"] - 0.9) < 0.02 and one["tail"] < 0.5, "One threshold fails the tail."
    assert one["Polish"] < 0.86 < 0.88 < min(each["tail"], each["Polish"]), "26 thresholds do not."
    growth = float(each["letters in a set"]) / float(one["letters in a set"])
    assert 1.8 < growth < 2.5, "Sets double."


def _clinic(X: Array, y: Array, choose_threshold: Callable[[Array], float]) -> dict[str, float]:
    missed, false_alarms = 0, 0
    for seed in range(20):
        thirds = [part for _, part in splits.folds(y, 3, seed)]
        for turn in range(3):
            train, held, test = thirds[turn:] + thirds[:turn]
            model = LogisticRegression().fit(splits.standardise(X[train]), y[train])
            risk = model.predict_proba(splits.standardise(X[train], X))[:, 1]
            alarm = risk[test] >= choose_threshold(risk[held][y[held] == 1])
            missed += np.sum(~alarm & (y[test] == 1))
            false_alarms += np.sum(alarm & (y[test] == 0))
    return {"missed, of 128 sick": missed / 20, "false alarms": false_alarms / 20}


def print_clinic(tests: Array, sick: Array, threshold: Callable[..., float], alpha: float) -> None:
    logs = _with_log_tsh(tests)
    table = {
        "fixed threshold": _clinic(tests, sick, lambda risks: 0.05),
        "conformal": _clinic(tests, sick, lambda risks: threshold(risks, alpha)),
        "fixed, log TSH": _clinic(logs, sick, lambda risks: 0.05),
        "conformal, log TSH": _clinic(logs, sick, lambda risks: threshold(risks, alpha)),
    }
    plots.print_table(table, 0)
    missed, false_alarms = np.transpose([list(row.values()) for row in table.values()])
    assert np.all(np.abs(missed[[1, 3]] / 128 - 0.05) < 0.015), "About one in twenty is missed."
    assert 2.5 < missed[0] / missed[1] < 3.5, "The fixed threshold misses three times as many."
    assert false_alarms[3] < 0.8 * false_alarms[1], "The better model raises fewer false alarms."
    assert missed[2] < missed[3] and false_alarms[2] < false_alarms[3] / 1.5, "It has a price."
