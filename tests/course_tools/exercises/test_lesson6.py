"""Lesson 6: answers as learners write them, and checks against the real model."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from course_tools.exercises.judging.exercise import find
from helpers import SVM, datasets
from tests.course_tools.exercises.masters import solved

PULL = "6-bound-the-total-force"
THRESHOLD = "6-implied-threshold"
COPIES = "6-weights-equal-copies"
SEPARABLE = "6-weights-on-separable-data"
COVERAGE = "6-missing-sub-topic"
BUG = "6-not-quite-balanced"
GIVES_UP = "6-when-it-gives-up"
MANY = "6-more-features-than-rows"
IDLE = "6-slack-but-no-effect"
STUBBORN = "6-flat-at-five"
CLINIC = "6-clinic-bill-in-scikit-learn"


def placed(common, rare):
    return {"X": [*common, *rare], "y": [-1] * len(common) + [1] * len(rare)}


def on_a_line(common, rare):
    return placed([[x, 0] for x in common], [[x, 0] for x in rare])


def hinge(yz):
    return np.maximum(0, 1 - yz)


def objective(total):
    return {
        "weighted_objective": lambda w, b, X, y, C, r: (
            0.5 * np.sum(w**2) + C * total(y * (X @ w + b), r)
        )
    }


def prices(formula):
    return {"balanced_prices": lambda y, C: formula(C, np.sum(y < 0), np.sum(y > 0))}


def best_score_by_search(p, C_minus, C_plus):
    z = np.linspace(-1, 1, 2_000_001)
    return z[np.argmin(p * C_plus * hinge(z) ** 2 + (1 - p) * C_minus * hinge(-z) ** 2)]


def billing(fit, scale=True, leak=False):
    """A loop over the folds, where `fit(X, y, miss_cost)` gives a fitted model."""

    def clinic_bill(X, y, folds, miss_cost):
        total = 0
        for train, test in folds:
            Z = StandardScaler(with_std=scale).fit(X if leak else X[train]).transform(X)
            said = fit(Z[train], y[train], miss_cost).predict(Z[test])
            (_, alarms), (misses, _) = confusion_matrix(y[test], said)
            total += alarms + miss_cost * misses
        return total

    return {"clinic_bill": clinic_bill}


def linear(**settings):
    return SVC(kernel="linear", **settings)


def by_sample_weights(X, y, cost):
    return linear(tol=1e-6).fit(X, y, sample_weight=np.where(y == 1, cost, 1))


WRONG = [
    (CLINIC, billing(lambda X, y, c: linear().fit(X, y)), "plain SVM"),
    (CLINIC, billing(lambda X, y, c: linear(class_weight="balanced").fit(X, y)), "the counts"),
    (CLINIC, billing(lambda X, y, c: linear(class_weight={0: c}).fit(X, y)), "healthy class"),
    (CLINIC, billing(lambda X, y, c: SVC(class_weight={1: c}).fit(X, y)), "RBF"),
    (CLINIC, billing(by_sample_weights, scale=False), "Standardise"),
    (CLINIC, billing(by_sample_weights, leak=True), "before splitting"),
    (PULL, {"pull_limit": lambda m, n, c, d: m * c}, "own bounds. Use"),
    (PULL, {"pull_limit": lambda m, n, c, d: n * d}, "the weaker"),
    (PULL, {"pull_limit": lambda m, n, c, d: max(m * c, n * d)}, "smaller one"),
    (PULL, {"most_with_slack": 2000}, "total pull"),
    (PULL, {"most_with_slack": 100}, "equal prices"),
    (PULL, {"most_with_slack": 10_000}, "could not balance"),
    (PULL, {"most_with_slack": 25}, "upside down"),
    (THRESHOLD, {"best_score": lambda p, c, d: 1 if p > c / (c + d) else -1}, "plain hinge"),
    (THRESHOLD, {"best_score": lambda p, c, d: 2 * p * c / (p * c + d - p * d) - 1}, "swapped"),
    (THRESHOLD, {"best_score": lambda p, c, d: 1 - 2 * p * d / (p * d + c - p * c)}, "sign"),
    (THRESHOLD, {"best_score": lambda p, c, d: p * (c + d) - c}, "Divide by it"),
    (THRESHOLD, {"implied_threshold": 0.8}, "inverted"),
    (THRESHOLD, {"implied_threshold": 0.25}, "the odds"),
    (THRESHOLD, {"implied_threshold": 0.111}, "4, not 8"),
    (THRESHOLD, {"implied_threshold": 0.333}, "square root"),
    (COPIES, objective(lambda yz, r: r @ hinge(yz) / sum(r)), "Copying changes $m$"),
    (COPIES, objective(lambda yz, r: np.repeat(hinge(yz), r).sum()), "copies after all"),
    (COPIES, objective(lambda yz, r: r @ max(0, 1 - yz)), "`np.maximum`"),
    (COPIES, objective(lambda yz, r: r @ np.max(0, 1 - yz)), "`np.maximum`"),
    (COPIES, objective(lambda yz, r: r @ hinge(yz) / len(r)), "number of points"),
    (COPIES, objective(lambda yz, r: hinge(yz).sum()), "not used"),
    (COPIES, objective(lambda yz, r: r @ (1 - yz)), "negative"),
    (COPIES, objective(lambda yz, r: hinge(r * yz).sum()), "multiply the score"),
    (SEPARABLE, {"after_weighting": "a"}, "price of slack"),
    (COVERAGE, {"with_more_weight": "a"}, "does not cure"),
    (BUG, prices(lambda C, m, n: (C * (m + n) / m, C * (m + n) / n)), "twice too large"),
    (BUG, prices(lambda C, m, n: (C * (m + n) / 2 / n, C * (m + n) / 2 / m)), "swapped"),
    (BUG, prices(lambda C, m, n: ((m + n) / 2 / m, (m + n) / 2 / n)), "`C` times"),
    (BUG, prices(lambda C, m, n: (C * n / (m + n), C * m / (m + n))), "sum to 1"),
    (GIVES_UP, {"critical_ratio": 3}, "two rare points"),
    (GIVES_UP, {"critical_ratio": 2.5}, "ratio of the counts"),
    (GIVES_UP, {"critical_ratio": 1}, "well past"),
    (GIVES_UP, {"critical_ratio": 0.667}, "Turn it over"),
    (MANY, {"weights_in_many_features": "a"}, "still overlap"),
    (MANY, {"help_in_many_features": "a"}, "between two rare points"),
    (IDLE, {"idle": on_a_line([-3, -2], [2, 3])}, "Condition 1 of 2"),
    (IDLE, {"idle": on_a_line([-1, 0.5], [-0.5, 1])}, "Condition 2 of 2"),
    (STUBBORN, {"stubborn": on_a_line(range(20), [15])}, "Condition 1 of 3"),
    (STUBBORN, {"stubborn": on_a_line([-4, -2, 0, 2], [1])}, "Condition 2 of 3"),
    (STUBBORN, {"stubborn": on_a_line(range(11), [5.2])}, "Condition 3 of 3"),
]

ALSO_RIGHT = [
    (CLINIC, billing(by_sample_weights)),
    (CLINIC, billing(lambda X, y, c: linear(class_weight={0: 1, 1: c}).fit(X, y))),
    (IDLE, {"idle": placed([[1, 1], [-3, -3]], [[2.2, 0.5], [0.5, 2.2], [3, 3]])}),
    (STUBBORN, {"stubborn": on_a_line(range(11), [7])}),
    (PULL, {"pull_limit": lambda m, n, c, d: c * np.minimum(m, n * d / c)}),
    (THRESHOLD, {"best_score": best_score_by_search}),
    (COPIES, objective(lambda yz, r: sum(n * max(0, 1 - v) for v, n in zip(yz, r)))),
    (BUG, prices(lambda C, m, n: [C * (1 + n / m) / 2, C * (1 + m / n) / 2])),
]


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_on_the_common_class_hold_and_are_reached(seed):
    X, y = datasets.two_blobs(10_000, 100, d=1, seed=seed)
    model = SVM(5, class_weight={1: 4}).fit(X, y)
    limit = solved(6)["pull_limit"](10_000, 100, 5, 20)
    assert model.alpha_[y == 0].sum() == pytest.approx(limit, rel=1e-4)
    assert np.sum(model.slack_[y == 0] > 1e-4) <= solved(6)["most_with_slack"]


def test_a_squared_slack_svm_gives_the_best_score():
    model = SVM(1, "squared_hinge", class_weight={-1: 2, 1: 8})
    model.fit(np.zeros((10, 1)), [1] * 3 + [-1] * 7)
    assert model.intercept_[0] == pytest.approx(solved(6)["best_score"](0.3, 2, 8))


def test_only_new_rows_recentre_a_hard_margin():
    def crossing(X, y, C=100, ratio=1):
        model = SVM(C, class_weight={1: ratio}).fit(X, y)
        return -model.intercept_[0] / model.coef_[0, 0]

    before, collected = [], []
    for seed in range(20):
        X, y = datasets.two_blobs(500, 10, d=8, seed=seed)
        rows = np.repeat(np.arange(len(y)), np.where(y == 1, 50, 1))
        before.append(crossing(X, y))
        tries = [crossing(X, y, ratio=1000), crossing(X, y, C=1e6), crossing(X[rows], y[rows])]
        assert tries == pytest.approx([before[-1]] * 3, abs=1e-3)
        collected.append(crossing(*datasets.two_blobs(500, 500, d=8, seed=seed)))
    assert np.mean(before) > 0.5
    assert abs(np.mean(collected)) < 0.15


def test_coverage_beats_any_weight():
    plans = [(150, 0, 1000), (150, 0, 1_000_000), (50, 50, 1.5)]
    heavy, heavier, covered = np.array(
        [[solved(6)["space_found"](*plan, seed) for seed in range(3)] for plan in plans]
    )
    assert heavier == pytest.approx(heavy, abs=0.005)
    assert heavy.max() < 0.8
    assert (covered > heavy).all()
    assert np.mean(covered - heavy) > 0.2


def test_the_mended_prices_are_the_balanced_caps():
    X, y = datasets.two_blobs(100, 10, d=1)
    alpha = SVM(3, class_weight="balanced").fit(X, y).alpha_
    caps = alpha[y == 0].max(), alpha[y == 1].max()
    assert caps == pytest.approx(solved(6)["balanced_prices"](2 * y - 1, 3), rel=1e-4)


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_the_svm_wakes_at_the_critical_ratio(C):
    X, y = np.c_[[-4, -2, 0, 2, 4, 1, 3]], [-1] * 5 + [1] * 2
    ratios = solved(6)["critical_ratio"] + np.array([-0.01, 0.01])
    assert [SVM(C, class_weight={1: r}).fit(X, y).coef_.any() for r in ratios] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_with_more_features_than_rows_only_the_threshold_helps(seed):
    found = solved(6)["remedies"](500, seed)
    moved = found.pop("lower threshold")
    assert max(found.values()) - min(found.values()) < 0.002
    assert found["no remedy"] < 0.53
    assert moved > found["no remedy"] + 0.1


def test_with_two_features_the_same_weight_helps():
    runs = [solved(6)["remedies"](2, seed) for seed in range(10)]
    assert np.mean([run["weight ratio 20"] - run["no remedy"] for run in runs]) > 0.05


def test_the_idle_weight_leaves_the_fit_as_it_was():
    plain, heavy = (SVM(class_weight={1: r}).fit(**solved(6)["idle"]) for r in (1, 1000))
    assert heavy.coef_ == pytest.approx(plain.coef_, abs=1e-6)
    assert heavy.intercept_ == pytest.approx(plain.intercept_, abs=1e-6)
    assert plain.alpha_ == pytest.approx([1, 0.5, 0.5], abs=1e-6)


def test_the_stubborn_points_gain_a_slope_above_a_ratio_of_six():
    fits = [SVM(class_weight={1: ratio}).fit(**solved(6)["stubborn"]) for ratio in (5.9, 6.1)]
    assert [fit.coef_.any() for fit in fits] == [False, True]


@pytest.mark.parametrize("id, name", [(IDLE, "idle"), (STUBBORN, "stubborn")])
def test_a_construction_survives_an_unsteady_hand(id, name):
    points, rng = solved(6)[name], np.random.default_rng(0)
    for _ in range(10):
        shaken = points["X"] + rng.uniform(-0.05, 0.05, np.shape(points["X"]))
        find(id).answers[0].judge({"X": shaken.round(2).tolist(), "y": points["y"]})
