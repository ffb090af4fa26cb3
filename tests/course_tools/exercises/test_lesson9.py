"""Lesson 9: answers as learners write them, and the experiments behind the solutions."""

from itertools import count

import numpy as np
import pytest
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit, log_softmax, softmax
from scipy.stats import binom, binomtest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression

from helpers import datasets
from tests.course_tools.exercises.masters import solved, untouched

TEMPERATURE = "9-temperature-by-hand"
ONE_CLASS = "9-calibration-of-one-class"
PLATT = "9-platt-threshold"
COUNT = "9-correct-the-count"
RUNAWAY = "9-runaway-shares"
ROWS = "9-rows-for-a-promise"
EXACT = "9-exact-coverage"
NOISE = "9-sets-from-noise"
RECALIBRATE = "9-recalibrate-in-scikit-learn"


def temperature_by_search(confidence, accuracy, k):
    logits = np.log([confidence] + [(1 - confidence) / (k - 1)] * (k - 1))

    def loss(beta):
        return -log_softmax(beta * logits)[:2] @ [accuracy, 1 - accuracy]

    return 1 / minimize_scalar(loss, bracket=(0.1, 1), tol=1e-12).x


def ece_by_loop(P, y, j, total=np.average):
    bins = np.digitize(P[:, j], np.arange(1, 10) / 10)
    groups = [bins == b for b in set(bins)]
    gaps = [abs(P[rows, j].mean() - np.mean(y[rows] == j)) for rows in groups]
    return total(gaps, weights=[rows.sum() for rows in groups])


def ece_by_open_bins(P, y, j):
    groups = [(b / 10 <= P[:, j]) & (P[:, j] < (b + 1) / 10) for b in range(10)]
    return sum(abs(np.sum(P[rows, j] - (y[rows] == j))) for rows in groups) / len(y)


def cheapest_by_search(a, c, c_alarm, c_miss):
    return brentq(lambda z: expit(a * z + c) * c_miss - expit(-a * z - c) * c_alarm, -50, 50)


def em_in_logs(P, prior, steps):
    shares = prior
    for _ in range(steps):
        shares = softmax(np.log(P) + np.log(shares / prior), axis=1).mean(axis=0)
    return shares


def wilson_low(m):
    return binomtest(m, m).proportion_ci(method="wilson").low


def coverage_by_scipy(low, high, R):
    return binom(len(low) - 1, R).pmf(np.flatnonzero((low <= R) & (high >= R))).sum()


def isotonic_on_scores(model, X_held, y_held, X_new):
    curve = IsotonicRegression(out_of_bounds="clip").fit(model.decision_function(X_held), y_held)
    return curve.predict(model.decision_function(X_new))


def isotonic_on_risks(model, X_held, y_held, X_new):
    curve = IsotonicRegression(out_of_bounds="clip").fit(model.predict_proba(X_held)[:, 1], y_held)
    return curve.predict(model.predict_proba(X_new)[:, 1])


def refitted_first(model, X_held, y_held, X_new):
    return isotonic_on_scores(model.fit(X_held, y_held), X_held, y_held, X_new)


def refitted_once(model, X_held, y_held, X_new):
    fit = CalibratedClassifierCV(model, method="isotonic", ensemble=False).fit(X_held, y_held)
    return fit.predict_proba(X_new)[:, 1]


def by_default(model, X_held, y_held, X_new):
    fit = CalibratedClassifierCV(FrozenEstimator(model)).fit(X_held, y_held)
    return fit.predict_proba(X_new)[:, 1]


ALSO_RIGHT = [
    (RECALIBRATE, {"recalibrated": isotonic_on_scores}),
    (RECALIBRATE, {"recalibrated": isotonic_on_risks}),
    (TEMPERATURE, {"ideal_temperature": temperature_by_search}),
    (ONE_CLASS, {"class_ece": ece_by_loop}),
    (PLATT, {"score_threshold": cheapest_by_search}),
    (COUNT, {"rare_share": lambda f, tpr, fpr: np.interp(f, [fpr, tpr], [0, 1])}),
    (RUNAWAY, {"estimate_shares": em_in_logs}),
    (ROWS, {"rows_needed": lambda target: next(m for m in count(1) if wilson_low(m) >= target)}),
    (EXACT, {"exact_coverage": coverage_by_scipy}),
    (NOISE, {"size_from_noise": 23.4}),
]
WRONG = [
    (RECALIBRATE, {"recalibrated": refitted_first}, "fitted again"),
    (RECALIBRATE, {"recalibrated": refitted_once}, "fitted again"),
    (RECALIBRATE, {"recalibrated": by_default}, "Platt scaling"),
    (RECALIBRATE, {"recalibrated": lambda model, X, y, new: model.predict(new)}, "no use of"),
    (
        TEMPERATURE,
        {"ideal_temperature": lambda c, a, k: np.log(c / (1 - c)) / np.log(a / (1 - a))},
        "two classes",
    ),
    (
        ONE_CLASS,
        {"class_ece": lambda P, y, j: ece_by_loop(P, y, j, lambda gaps, weights: np.mean(gaps))},
        "count equally",
    ),
    (
        PLATT,
        {"score_threshold": lambda a, c, alarm, miss: cheapest_by_search(a, c, miss, alarm)},
        "swapped",
    ),
    (COUNT, {"rare_share": lambda f, tpr, fpr: (fpr - f) / (fpr - tpr)}, "Keep the share"),
    (RUNAWAY, {"estimate_shares": lambda P, prior, steps: P.mean(axis=0)}, "first round"),
    (ROWS, {"rows_needed": lambda target: 3.8416 / (1 / target - 1)}, "Round it up"),
    (ROWS, {"fewest_calibration_rows": 1 / 0.04}, "new example"),
    (
        EXACT,
        {"exact_coverage": lambda low, high, R: np.mean((low <= R) & (high >= R))},
        "likelier",
    ),
    (ONE_CLASS, {"class_ece": ece_by_open_bins}, "none of your bins"),
    (ONE_CLASS, {"class_ece": lambda P, y, j: ece_by_loop(P[y == j], y[y == j], j)}, "bin them"),
    (
        EXACT,
        {"exact_coverage": lambda low, high, R: coverage_by_scipy(low, np.r_[high[:-1], -1], R)},
        "leave out",
    ),
]


@pytest.mark.parametrize("seed", range(5))
def test_the_corrected_em_finds_the_likeliest_shares_and_the_bug_runs_away(seed):
    centres, prior = np.array([(-2, 0), (0, 0), (2, 0)]), np.array([0.6, 0.3, 0.1])
    X, _ = datasets.blobs([200, 300, 500], centres, seed=seed)
    P = softmax(np.log(prior) - ((X[:, None] - centres) ** 2).sum(axis=2) / 2, axis=1)

    def likelihood(shares):
        return np.log(P @ (shares / prior)).sum()

    best = softmax(minimize(lambda v: -likelihood(softmax(v)), np.zeros(3)).x)
    assert solved(9)["estimate_shares"](P, prior, 300) == pytest.approx(best, abs=1e-4)
    faulty = untouched(9)["estimate_shares"]
    assert faulty(P, prior, 50).max() > 0.99
    assert likelihood(faulty(P, prior, 50)) < likelihood(faulty(P, prior, 2))


def test_random_logits_cover_the_tail_with_nearly_the_whole_alphabet():
    rng, english = np.random.default_rng(0), datasets.letter_shares()["English"]
    P = softmax(rng.normal(size=(2, 20_000, 26)), axis=2)
    y = rng.choice(26, 20_000, p=english)
    sets = P[1] >= np.quantile(P[0, np.arange(len(y)), y], 0.1)
    assert sets[:, np.argsort(english)[:6]].mean() == pytest.approx(0.9, abs=0.01)
    assert sets.sum(axis=1).mean() == pytest.approx(solved(9)["size_from_noise"], abs=0.2)


def test_the_counts_that_the_solutions_quote():
    assert [solved(9)["rows_needed"](t) for t in (0.9, 0.96, 0.98, 0.99)] == [35, 93, 189, 381]
    assert wilson_low(6) == pytest.approx(0.61, abs=0.005)
    fewest = solved(9)["fewest_calibration_rows"]
    assert [4 * (m + 1) // 100 for m in (fewest - 1, fewest)] == [0, 1]
