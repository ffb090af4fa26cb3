"""Lesson 5: answers as learners write them, and the facts behind the checks."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from course_tools.exercises.judging.exercise import find
from helpers import SVM, datasets, splits
from helpers.sliders.lesson5 import Outlier
from tests.course_tools.exercises.masters import solved

SLACK = "5-slack-by-hand"
TWO = "5-two-points-by-hand"
INTERCEPT = "5-intercept-from-the-dual"
RAISE = "5-raise-c"
DRAG = "5-drag-an-outlier"
BUG = "5-best-of-42"
FLOOR = "5-floor-for-squared-slack"
ROWS = "5-ten-times-the-rows"
KERNEL = "5-outlier-under-a-kernel"
FLAT = "5-no-direction"
MISTAKE = "5-a-mistake-by-choice"
TUNE = "5-tune-in-scikit-learn"

SQUARE = [(-2, -2), (-2, 2), (2, -2), (2, 2)]
ON_A_LINE = [(x, 0) for x in range(6)]


def placed(negative, positive):
    return {"X": [*negative, *positive], "y": [-1] * len(negative) + [1] * len(positive)}


def averaging(rows=lambda a, C: (a > 0) & (a < C), b=lambda y, z: y - z, signed=True):
    def intercept(X, y, alpha, C):
        w = X.T @ (alpha * y if signed else alpha)
        return b(y, X @ w)[rows(alpha, C)].mean()

    return {"intercept": intercept}


def from_one_row(X, y, alpha, C):
    i = np.argmin(abs(alpha - C / 2))
    return y[i] - sum(a * label * (x @ X[i]) for a, label, x in zip(alpha, y, X))


def reporting(rule):
    def choose_and_report(val, y_val, test, y_test):
        return rule((val == y_val).mean(1), (test == y_test).mean(1))

    return {"choose_and_report": choose_and_report}


def floor_with(share):
    def squared_floor(X, y, alpha, C):
        curvature = np.outer(y, y) * (X @ X.T) / 2 + share / C * np.eye(len(y))
        return sum(alpha) - alpha @ curvature @ alpha

    return {"squared_floor": squared_floor}


def scaled_svc(**settings):
    return Pipeline([("scale", StandardScaler()), ("svm", SVC(**settings))])


def tuning_by_a_loop(X, y, folds, X_new):
    """Its ties go to the other end of the grid."""
    models = [scaled_svc(C=C, gamma=g, tol=1e-6) for g in (10, 1, 0.1) for C in (100, 10, 1, 0.1)]
    best = max(models, key=lambda model: cross_val_score(model, X, y, cv=folds).mean())
    return best.fit(X, y).decision_function(X_new)


def tuning_only_c(X, y, folds, X_new):
    search = GridSearchCV(scaled_svc(), {"svm__C": [0.1, 1, 10, 100]}, cv=folds)
    return search.fit(X, y).decision_function(X_new)


def scaling_first(X, y, folds, X_new):
    scaler = StandardScaler().fit(X)
    search = GridSearchCV(SVC(), {"C": [0.1, 1, 10, 100], "gamma": [0.1, 1, 10]}, cv=folds)
    return search.fit(scaler.transform(X), y).decision_function(scaler.transform(X_new))


WRONG = [
    (TUNE, {"tuned_scores": tuning_only_c}, "Search both"),
    (TUNE, {"tuned_scores": scaling_first}, "before the folds"),
    (TUNE, {"tuned_scores": lambda X, y, f, new: SVM().fit(X, y).predict(new)}, "no use of"),
    (SLACK, {"slacks": [-1, 0, 0.6, 1, 2.5]}, "never negative"),
    (SLACK, {"slacks": [1, 0, 0.6, 1, 2.5]}, "pays nothing"),
    (SLACK, {"slacks": [0, 0, 0, 0, 1.5]}, "measure to the boundary"),
    (SLACK, {"slacks": [0, 0, 0, 1, 2.5]}, "not error"),
    (SLACK, {"distance_to_edge": 2.5}, "That is the slack"),
    (SLACK, {"distance_to_edge": 5}, "multiplied"),
    (SLACK, {"distance_to_edge": 0.75}, "distance to the boundary"),
    (SLACK, {"distance_to_edge": 0.625}, "squared length"),
    (TWO, {"best_weight": lambda C: C + C}, "no slack is left"),
    (TWO, {"best_weight": lambda C: C if C < 1 else 1}, "only one"),
    (TWO, {"best_weight": lambda C: 1.0}, "hard margin"),
    (TWO, {"best_weight": lambda C: max(2 * C, 1)}, "wrong one"),
    (TWO, {"best_alpha": lambda C: min(2 * C, 1)}, "two equal terms"),
    (TWO, {"best_alpha": lambda C: C}, "only while it has slack"),
    (INTERCEPT, averaging(rows=lambda a, C: a > 1e-8), "bounded ones"),
    (INTERCEPT, averaging(rows=lambda a, C: a != C), "far outside"),
    (INTERCEPT, averaging(rows=lambda a, C: slice(None)), "every point"),
    (INTERCEPT, averaging(b=lambda y, z: z - y), "sign is reversed"),
    (INTERCEPT, averaging(b=lambda y, z: 1 - z), "negative point's edge"),
    (INTERCEPT, averaging(signed=False), "lack the labels"),
    (INTERCEPT, {"intercept": lambda X, y, a, C: SVM(C).fit(X, y).intercept_[0]}, "do the work"),
    (TWO, {"best_alpha": lambda C: SVM(C).fit([[-1], [1]], [-1, 1]).alpha_[0]}, "do the work"),
    (RAISE, {"margin_becomes": "a"}, "not a reward for width"),
    (DRAG, {"outlier_alpha": 0}, "has slack"),
    (DRAG, {"outlier_alpha": 1}, "steepness"),
    (DRAG, {"outlier_alpha": 30}, "no steeper"),
    (DRAG, {"gives_way_more": "a"}, "not more robust"),
    (BUG, reporting(lambda v, t: (v.argmax(), v.max())), "score that won"),
    (BUG, reporting(lambda v, t: (v.argmax(), t.max())), "highest test score"),
    (BUG, reporting(lambda v, t: (t.argmax(), v[t.argmax()])), "swapped"),
    (BUG, reporting(lambda v, t: (v.argmax(), t.mean())), "mean over all"),
    (FLOOR, floor_with(0), "hinge's dual"),
    (FLOOR, floor_with(0.5), "too low"),
    (FLOOR, floor_with(-0.25), "Check the sign"),
    (ROWS, {"margin_with_more_rows": "c"}, "uses the sum"),
    (ROWS, {"support_with_more_rows": "a"}, "ten times as many points"),
    (ROWS, {"c_for_more_rows": 0.1}, "wrong way"),
    (ROWS, {"c_for_more_rows": 1e-4}, "change of units"),
    (KERNEL, {"far_outlier_is": "a"}, "bump of its own"),
    (FLAT, {"no_direction": placed(SQUARE, [(0, 0)])}, "Condition 1 of 3"),
    (FLAT, {"no_direction": placed(SQUARE, [(0, 0), (0.2, 0)])}, "Condition 2 of 3"),
    (FLAT, {"no_direction": placed(SQUARE, [(1.5, 1.5), (1.5, 0.8)])}, "Condition 3 of 3"),
    (FLAT, {"no_direction": placed(ON_A_LINE[::2], ON_A_LINE[1::2])}, "Condition 3 of 3"),
    (MISTAKE, {"chosen_mistake": placed(ON_A_LINE * 2, [(9, 0)])}, "Condition 1 of 3"),
    (MISTAKE, {"chosen_mistake": placed(SQUARE, [(0.5, 0)])}, "Condition 2 of 3"),
    (MISTAKE, {"chosen_mistake": placed(SQUARE, SQUARE[:1])}, "Condition 2 of 3"),
    (MISTAKE, {"chosen_mistake": placed([(0, 0)], [(0.2, 0)])}, "Condition 3 of 3"),
]

ALSO_RIGHT = [
    (TUNE, {"tuned_scores": tuning_by_a_loop}),
    (SLACK, {"slacks": np.clip(1 - np.array([2, 1, 0.4, 0, -1.5]), 0, None)}),
    (INTERCEPT, {"intercept": from_one_row}),
    (INTERCEPT, averaging(rows=lambda a, C: (a > 1e-6) & (a < C - 1e-6))),
    (BUG, reporting(lambda v, t: [np.argsort(v)[-1], t[np.argsort(v)[-1]]])),
    (FLOOR, floor_with(0.25)),
    (FLAT, {"no_direction": placed([(0.31, -0.42), (-0.55, 0.87)], SQUARE)}),
    (FLAT, {"no_direction": placed(ON_A_LINE[:2] + ON_A_LINE[4:], ON_A_LINE[2:4])}),
    (FLAT, {"no_direction": placed([(-2, 0), (0, 1), (2, -1)], [(-1, 1), (0, -2), (1, 1)])}),
    (MISTAKE, {"chosen_mistake": placed(SQUARE, [(2.3, 0)])}),
]


@pytest.mark.parametrize("C", [0.1, 0.4, 0.75, 5])
def test_the_formulas_are_those_of_the_real_svm(C):
    svm, answers = SVM(C).fit([[-1], [1]], [-1, 1]), solved(5)
    assert answers["best_weight"](C) == pytest.approx(svm.coef_[0, 0])
    assert answers["best_alpha"](C) == pytest.approx(svm.alpha_[0])


def with_outlier(position, seed):
    X, y = datasets.two_blobs(20, 20, d=5, seed=seed)
    return np.vstack([X, (position, 2)]), np.append(2 * y - 1, 1)


def width(svm):
    return 2 / np.linalg.norm(svm.coef_)


@pytest.mark.parametrize("seed", range(10))
def test_raising_c_narrows_the_margin_and_thins_the_support(seed):
    cheap, dear = (SVM(C).fit(*with_outlier(-2, seed)) for C in (0.01, 100))
    assert width(dear) < width(cheap)
    assert len(dear.support_) < len(cheap.support_)


def test_the_squared_hinge_gives_way_more():
    def change(loss, seed):
        near, far = (width(SVM(10, loss).fit(*with_outlier(x, seed))) for x in (-4, -12))
        return abs(far - near)

    assert all(change("squared_hinge", seed) > change("hinge", seed) for seed in range(20))


def test_the_panel_shows_the_predicted_multiplier():
    _, numbers = Outlier().render(C=10, position=-12)
    assert numbers["this fit"]["outlier's α"] == pytest.approx(find(DRAG).answers[0].right)


@pytest.mark.parametrize("C", [0.1, 1, 30])
def test_the_floor_for_squared_slack_meets_the_objective(C):
    X, y = with_outlier(-6, seed=0)
    svm = SVM(C, "squared_hinge").fit(X, y)
    objective = np.sum(svm.coef_**2) / 2 + C * np.sum(svm.slack_**2)
    assert find(FLOOR).answers[0].right(X, y, svm.alpha_, C) == pytest.approx(objective)


@pytest.mark.parametrize("seed", range(10))
def test_ten_times_the_rows_act_like_ten_times_c_but_add_support_vectors(seed):
    few, many = (datasets.two_blobs(count, count, d=2, seed=seed) for count in (100, 1000))
    first, second = SVM(0.01).fit(*few), SVM(0.01).fit(*many)
    assert width(second) < 0.8 * width(first)
    assert len(second.support_) > 4 * len(first.support_)
    matched = SVM(solved(5)["c_for_more_rows"]).fit(*many)
    assert width(matched) == pytest.approx(width(first), rel=0.1)


@pytest.mark.parametrize("seed", range(10))
def test_a_far_outlier_raises_its_own_bump_and_then_stops_mattering(seed):
    near, far = (SVM(10, kernel="rbf", gamma=0.5).fit(*with_outlier(x, seed)) for x in (-12, -24))
    assert near.slack_[-1] == 0 and 0.5 < near.alpha_[-1] < 1.5
    assert near.alpha_[-1] == pytest.approx(1 - near.intercept_[0], abs=1e-4)
    clouds, _ = datasets.two_blobs(100, 100, d=5, seed=100 + seed)
    assert far.decision_function(clouds) == pytest.approx(near.decision_function(clouds), abs=1e-3)


@pytest.mark.parametrize(
    "name, C, objective",
    [("no_direction", 1, 4), ("chosen_mistake", 1, 1.875), ("chosen_mistake", 1000, 8)],
)
def test_the_constructions_have_the_objectives_that_their_solutions_state(name, C, objective):
    svm = SVM(C).fit(**solved(5)[name])
    assert np.sum(svm.coef_**2) / 2 + C * svm.slack_.sum() == pytest.approx(objective)


def lead_of_cross_validation(flipped, seed):
    X, y = datasets.circles(120, noise=0.15, flipped=flipped, seed=seed)
    fresh = datasets.circles(1000, noise=0.15, seed=1000 + seed)

    def fit(C, rows=slice(None)):
        return SVM(C, kernel="rbf", gamma=20).fit(X[rows], y[rows])

    def accuracy(svm, X, y):
        return np.mean(svm.predict(X) == y)

    def validated(C):
        return sum(accuracy(fit(C, train), X[held], y[held]) for train, held in splits.folds(y, 5))

    fits = {C: fit(C) for C in (0.1, 1, 100, 10_000)}
    short_cut = min(fits.values(), key=lambda svm: len(svm.support_))
    return accuracy(fits[max(fits, key=validated)], *fresh) - accuracy(short_cut, *fresh)


@pytest.mark.slow
def test_the_fewest_support_vectors_lose_to_cross_validation_when_labels_are_wrong():
    clean, noisy = ([lead_of_cross_validation(f, seed) for seed in range(20)] for f in (0, 0.1))
    assert abs(np.mean(clean)) < 0.02
    assert np.mean(noisy) > 0.07
