"""Lesson 9: the moves that it suggests, its worked numbers, and its claims on other splits."""

from functools import cache

import nbformat
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import binomtest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression

from course_tools.locations import NOTEBOOKS
from harness.moves import Hand, column
from helpers import LogisticRegression, SoftmaxRegression, datasets, plots, splits
from helpers.figures.lesson9 import IN_ENGLISH, PRIOR, Y_SPARE, Y_TEST, own, weights
from helpers.sliders.lesson9 import NewLanguage, PredictionSets, Temperature, letter_logits
from helpers.sliders.letters import COMMONEST_FIRST, ENGLISH, TAIL, TRAINING_COUNTS

FIRST = ("set-up", "ece", "fit-platt", "fit-isotonic", "calibrated-risks", "wilson")
SECOND = ("set-up-letters", "fit-temperature", "em", "threshold")


@cache
def defined_by(ids):
    """The names that these cells of the lesson leave."""
    notebook = nbformat.read(NOTEBOOKS / "09_trusting_probabilities.ipynb", 4)
    sources = {cell.id: cell.source for cell in notebook.cells}
    names = {}
    for id in ids:
        exec(sources[id], names)
    return names


@pytest.mark.parametrize("seed", range(1, 4))
def test_on_other_folds_the_middling_risks_are_too_low_until_isotonic_regression(seed):
    lesson = defined_by(FIRST)
    X, y = datasets.thyroid()
    folds = list(splits.folds(y, 5, seed))
    parts = [
        lesson["calibrate"](LogisticRegression(), X[train], y[train], X[test], seed)
        for train, test in folds
    ]
    sick = np.concatenate([y[test] for _, test in folds])

    def actual_over_expected(method):
        risk = np.concatenate([part[method] for part in parts])
        middling = (risk >= 0.05) & (risk < 0.5)
        return sick[middling].sum() / risk[middling].sum()

    assert actual_over_expected("as fitted") > 2
    assert actual_over_expected("isotonic") == approx(1, abs=0.2)


def test_a_few_patients_have_a_tsh_in_the_hundreds():
    tsh = datasets.thyroid()[0][:, 0]
    assert np.median(tsh) < 1 and 0 < np.mean(tsh > 200) < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_the_staircase_is_scikit_learns_also_with_tied_scores(seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=200).round(1)
    y = (z + rng.normal(size=200) > 1).astype(int)
    assert defined_by(FIRST)["isotonic"](z, y)(z) == approx(
        IsotonicRegression().fit_transform(z, y)
    )


def test_the_worked_ece():
    p = np.repeat([5 / 150, 20 / 50], [150, 50])
    y = np.r_[np.arange(150) < 9, np.arange(50) < 18]
    assert defined_by(FIRST)["ece"](p, y) == approx(0.03)


def test_wilsons_interval_is_scipys_and_halves_with_four_times_the_patients():
    wilson = defined_by(FIRST)["wilson"]
    for found, m in [(0, 7), (7, 7), (111, 128)]:
        theirs = binomtest(found, m).proportion_ci(method="wilson")
        assert wilson(found, m) == approx(tuple(theirs), abs=1e-4)
    assert np.ptp(wilson(444, 512)) / np.ptp(wilson(111, 128)) == approx(0.5, abs=0.01)


def test_the_worked_prior_corrections_and_rounds_of_em():
    lesson = defined_by(SECOND)
    old, new = np.array([[0.95, 0.05], [0.99, 0.01]])
    assert lesson["corrected"](np.array([[0.5, 0.5]]), new, old)[0, 1] == approx(0.16, abs=0.005)
    P, prior = np.array([[0.9, 0.1], [0.1, 0.9]]), np.array([0.8, 0.2])
    assert lesson["em"](P, prior, 1) == approx([0.5, 0.5])
    assert lesson["em"](P, prior, 2) == approx([0.36, 0.64], abs=0.005)
    likelihoods = [np.log(P @ (lesson["em"](P, prior, n) / prior)).sum() for n in range(6)]
    assert np.all(np.diff(likelihoods) > 0)


def test_raising_the_temperature_takes_the_dots_across_the_diagonal():
    hand = Hand(Temperature)
    readings = hand.sweep("T", 1, 10)
    assert len(set(column(readings, "accuracy"))) == 1
    assert min(column(readings, "log loss")) == hand.move(T=2)["log loss"]
    assert hand.move(T=2)["ECE"] < hand.move(T=1)["ECE"] * 0.6
    for T, side in [(1, -1), (10, 1)]:
        hand.move(T=T)
        confidence, accuracy = np.array(hand.panel.diagram.collections[-1].get_offsets()).T
        assert np.sign(np.median(accuracy - confidence)) == side

    hand.move(C=0.01)
    assert min(column(hand.sweep("T"), "log loss")) == hand.move(T=0.5)["log loss"]


def test_on_another_split_a_temperature_cures_most_of_the_surest_mistakes():
    lesson = defined_by(SECOND)
    Z, spare = letter_logits(100, True, 1)
    held, y = spare[IN_ENGLISH], Y_SPARE[IN_ENGLISH]
    T = lesson["fit_temperature"](held, y)
    best = minimize_scalar(
        lambda T: -own(log_softmax(held / T, axis=1), y).mean(), bounds=(0.1, 10)
    )
    assert len(y) == 832 and best.x == approx(T, abs=1e-3)

    wrong = weights("English") * (Z.argmax(axis=1) != Y_TEST)
    before, after = (wrong @ (lesson["softmax"](Z / t).max(axis=1) > 0.999) for t in (1, T))
    assert after < before / 3


def test_the_training_letters_ask_for_more_confidence_and_scikit_learn_finds_our_temperature():
    fit_temperature = defined_by(SECOND)["fit_temperature"]
    _, (X, y), (X_held, y_held) = datasets.deal_letters(150, TRAINING_COUNTS, 20)
    first, second = np.triu_indices(16)
    X, X_held = (
        np.hstack([S, S[:, first] * S[:, second] / 2])
        for S in (splits.standardise(X), splits.standardise(X, X_held))
    )
    model = SoftmaxRegression(100).fit(X, y)
    assert np.mean(model.predict(X) == y) > 0.99
    assert fit_temperature(model.decision_function(X), y) < 1

    Z = model.decision_function(X_held)
    ours = np.exp(log_softmax(Z / fit_temperature(Z, y_held), axis=1))
    theirs = CalibratedClassifierCV(FrozenEstimator(model), method="temperature")
    assert theirs.fit(X_held, y_held).predict_proba(X_held) == approx(ours, abs=1e-3)


def test_em_names_polish_without_a_z_and_falls_behind_from_100_letters_down():
    hand = Hand(NewLanguage)
    assert hand.move(rows=2000)["EM's estimate"]["nearest language"] == "Polish"
    dots = [line for line in hand.panel.ax.lines if line.get_color() == plots.PURPLE][-1]
    assert dots.get_ydata()[list(COMMONEST_FIRST).index(25)] < 0.002
    behind = [
        reading["EM's estimate"]["accuracy"] < reading["English prior"]["accuracy"]
        for reading in hand.sweep("rows", 2000, 20)
    ]
    assert behind == [False] * 4 + [True] * 3


@pytest.mark.parametrize("C", [0.01, 1])
def test_after_refitting_the_intercepts_em_needs_the_calibration_sets_shares(C):
    lesson = defined_by(SECOND)
    softmax, polish, held = lesson["softmax"], weights("Polish"), IN_ENGLISH
    y_held = Y_SPARE[held]
    priors = [PRIOR, np.bincount(y_held) / len(y_held)]
    accuracies = np.zeros((3, 2))
    for seed in range(3):
        Z, spare = letter_logits(C, False, seed)
        T, b = lesson["fit_temperature"](spare[held], y_held), np.zeros(26)
        for _ in range(30):  # the log loss is least when the mean probabilities are the shares
            b += np.log(priors[1] / softmax(spare[held] / T + b).mean(axis=0))
        P = softmax(Z / T + b)
        text = P[np.random.default_rng(seed).choice(len(P), 2000, p=polish)]
        for i, prior in enumerate(priors):
            answers = lesson["corrected"](P, lesson["em"](text, prior), prior).argmax(axis=1)
            accuracies[seed, i] = polish @ (answers == Y_TEST)
    with_training_prior, with_own_prior = accuracies.mean(axis=0)
    assert with_own_prior > with_training_prior + 0.01


def test_the_threshold_covers_as_promised_whatever_the_probabilities():
    threshold = defined_by(SECOND)["threshold"]
    assert threshold([0.02, 0.15, 0.31, 0.48, 0.66, 0.74, 0.85, 0.93, 0.99], 0.2) == 0.15
    values = np.random.default_rng(0).beta(0.3, 2, size=20)
    covered = [values[i] >= threshold(np.delete(values, i)) for i in range(20)]
    assert np.mean(covered) == 0.9


def test_asking_for_99_percent_fails_the_tail_or_gives_the_whole_alphabet():
    hand = Hand(PredictionSets)
    start = hand.move()
    assert start["coverage on English"] == approx(0.9, abs=0.02) and start["tail"] < 0.5
    assert ENGLISH[TAIL].sum() == approx(0.025, abs=0.001)
    assert hand.move(coverage=0.99)["tail"] < 0.8
    assert hand.move(thresholds="per letter")["letters in a set"] == approx(26)
