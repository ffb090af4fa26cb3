"""Lesson 1: answers as learners write them, and the experiments behind the checks."""

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler, scale

from helpers import LogisticRegression, OneVsRest, SoftmaxRegression, datasets
from helpers.sliders.lesson1 import MiddleClass

NORMALISE = "1-normalise-scores"
IMBALANCE = "1-imbalance-of-the-rest"
WRITE = "1-write-one-vs-rest"
MIDDLE = "1-shrink-the-middle-class"
BUG = "1-threshold-before-argmax"
BAND = "1-width-of-the-middle-band"
END = "1-rare-class-at-the-end"
LARGEST = "1-lose-the-largest-class"
SURVEY = "1-survey-in-scikit-learn"


def scores(X, y, X_new, labels, column=1, C=1):
    models = [LogisticRegression(C).fit(X, y == label) for label in labels]
    return np.array([model.predict_proba(X_new)[:, column] for model in models])


def returns_indices(X, y, X_new):
    return scores(X, y, X_new, np.unique(y)).argmax(axis=0)


def reads_the_no_column(X, y, X_new):
    return np.unique(y)[scores(X, y, X_new, np.unique(y), column=0).argmax(axis=0)]


def compares_verdicts(X, y, X_new):
    verdicts = [LogisticRegression().fit(X, y == label).predict(X_new) for label in np.unique(y)]
    return np.unique(y)[np.argmax(verdicts, axis=0)]


def takes_the_other_axis(X, y, X_new):
    return np.unique(y)[scores(X, y, X_new, np.unique(y)).argmax(axis=1)]


def with_c(C):
    return lambda X, y, X_new: np.unique(y)[scores(X, y, X_new, np.unique(y), C=C).argmax(axis=0)]


def by_model(model):
    return {"one_vs_rest": lambda X, y, X_new: model.fit(X, y).predict(X_new)}


def nearest_mean(X, y, X_new):
    means = np.array([X[y == label].mean(axis=0) for label in np.unique(y)])
    return np.unique(y)[np.linalg.norm(X_new[:, None] - means, axis=2).argmin(axis=1)]


def counts_from_zero(X, y, X_new):
    return scores(X, y, X_new, range(len(set(y)))).argmax(axis=0)


def rebinds_y(X, y, X_new):
    for label in np.unique(y):
        y = np.where(y == label, 1, 0)
        LogisticRegression().fit(X, y)


def centres_in_place(X, y, X_new):
    X_new -= X.mean(axis=0)
    X -= X.mean(axis=0)
    return with_c(1)(X, y, X_new)


def with_dicts_and_another_c(X, y, X_new):
    models = {label: LogisticRegression(C=100).fit(X, 1 * (y == label)) for label in set(y)}
    return [max(models, key=lambda k: models[k].decision_function([x])[0]) for x in X_new]


def with_orange_at(*places):
    outer = [[side * x, y] for side in (-1, 1) for x in (3, 4) for y in (-1, 1)]
    labels = [0] * 4 + [2] * 4 + [1] * len(places)
    return {"largest_lost": {"X": outer + [[x, 0] for x in places], "y": labels}}


def each_recall(y_new, named):
    return recall_score(y_new, named, average=None)


def scaled_together(X, X_new):
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), scaler.transform(X_new)


def survey(scaling=scaled_together, wrap=OneVsRestClassifier, measure=each_recall, **settings):
    def species_recalls(X, y, X_new, y_new, C):
        train, test = scaling(X, X_new)
        model = wrap(linear_model.LogisticRegression(**{"C": C} | settings))
        return measure(y_new, model.fit(train, y).predict(test))

    return {"species_recalls": species_recalls}


# (exercise, the answers that differ from the master's, words that the message must hold)
WRONG = [
    (NORMALISE, {"shares": [0.8, 0.1, 0.6]}, "sum to 1.5"),
    (NORMALISE, {"shares": [1, 0.125, 0.75]}, "the largest"),
    (NORMALISE, {"shares": [0.53, 0.07, 0.40]}, "three decimals"),
    (NORMALISE, {"shares": [0.267, 0.033, 0.2]}, "number of classes"),
    (NORMALISE, {"shares": [0.432, 0.214, 0.354]}, "exponentials"),
    (NORMALISE, {"gain": "a"}, "not being calibrated"),
    (IMBALANCE, {"ten_classes": 1}, "nine of them against one"),
    (IMBALANCE, {"ten_classes": 10}, "all the images"),
    (IMBALANCE, {"ten_classes": 0.111}, "Turn it over"),
    (IMBALANCE, {"ten_classes": "nine"}, "should be a number"),
    (IMBALANCE, {"negatives_per_positive": lambda c: sum(c) / c}, "1 too large"),
    (IMBALANCE, {"negatives_per_positive": lambda c: 1 / (sum(c) / c - 1)}, "upside down"),
    (IMBALANCE, {"negatives_per_positive": lambda c: [len(c) - 1] * len(c)}, "Use their counts"),
    (WRITE, {"one_vs_rest": returns_indices}, "column numbers"),
    (WRITE, {"one_vs_rest": reads_the_no_column}, "fits worst"),
    (WRITE, {"one_vs_rest": compares_verdicts}, "yes-or-no answers"),
    (WRITE, {"one_vs_rest": takes_the_other_axis}, "best model for each point"),
    (WRITE, {"one_vs_rest": counts_from_zero}, "looks for 0, 1, 2"),
    (WRITE, {"one_vs_rest": rebinds_y}, "overwrites `y`"),
    (WRITE, {"one_vs_rest": centres_in_place}, "overwrites an argument"),
    *[(WRITE, by_model(SoftmaxRegression(C)), "another method") for C in (1, 100)],
    (WRITE, {"one_vs_rest": nearest_mean}, "another method"),
    (WRITE, by_model(OneVsRest(LogisticRegression())), "lets `OneVsRest` do the work"),
    (MIDDLE, {"outer_recall": "c"}, "their borders are not"),
    (BUG, {"decide": lambda s, labels: labels[(s * (s > 0.5)).argmax(1)]}, "Half mended"),
    (BUG, {"decide": lambda s, labels: s.argmax(1)}, "not their labels"),
    (BUG, {"decide": lambda s, labels: labels[(s > 0.3).argmax(1)]}, "not the expected value"),
    (BAND, {"band_width": lambda w, b, c: (c - b) / w - (b - c) / w}, "can be negative"),
    (BAND, {"band_width": lambda w, b, c: (c - b) / w if c > b else 0}, "one edge"),
    (BAND, {"band_width": lambda w, b, c: c / w - b / w}, "Where does it begin"),
    (BAND, {"band_width": lambda w, b, c: abs(2 * (b - c) / w)}, "wins nowhere"),
    (BAND, {"band_width": lambda w, b, c: 2 * abs(b) / w}, "not with 0"),
    (END, {"middle_curve": "c"}, "cannot have a peak"),
    (LARGEST, with_orange_at(-4, -3, 3, 4), "more points than each"),
    (LARGEST, with_orange_at(-4, -3, 0, 3, 4), "still lie in the orange region"),
    (SURVEY, survey(wrap=lambda model: model), "softmax's recalls"),
    (SURVEY, survey(scaling=lambda X, X_new: (X, X_new)), "in millimetres"),
    (SURVEY, survey(scaling=lambda X, X_new: (scale(X), scale(X_new))), "their own mean"),
    (SURVEY, survey(C=1), "Pass `C` on"),
    (SURVEY, survey(measure=lambda y, named: each_recall(named, y)), "true labels first"),
    (SURVEY, survey(measure=lambda y, named: np.mean(y == named)), "one number"),
    (SURVEY, survey(class_weight="balanced"), "not the three recalls"),
]

ALSO_RIGHT = [
    (NORMALISE, {"shares": (0.533, 0.067, 0.4), "gain": "(C)"}),
    (IMBALANCE, {"ten_classes": "9:1"}),
    (IMBALANCE, {"negatives_per_positive": lambda c: [sum(c) / n - 1 for n in c]}),
    (WRITE, {"one_vs_rest": with_dicts_and_another_c}),
    *[(WRITE, {"one_vs_rest": with_c(C)}) for C in (0.01, 1e4)],
    (BUG, {"decide": lambda s, labels: [max(zip(row, labels))[1] for row in s]}),
    (BAND, {"band_width": lambda w, b, c: (c - b + abs(c - b)) / w}),
    (LARGEST, with_orange_at(-5, -4, -3, 3, 4, 5)),
    (LARGEST, with_orange_at(-4, -4, -3, 2.5, 3)),
    (SURVEY, survey(solver="newton-cg", tol=1e-8)),
    (SURVEY, survey(measure=lambda *both: confusion_matrix(*both, normalize="true").diagonal())),
    (SURVEY, survey(measure=lambda *both: each_recall(*both).round(2).tolist())),
]


@pytest.mark.parametrize(("size", "low", "high"), [(300, 0.75, 0.85), (30, 0, 0.2)])
def test_the_predictions_about_the_middle_class_come_true(size, low, high):
    recalls = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y = np.repeat([-1, 0, 1], [300, size, 300])
        X = rng.normal(size=(len(y), 2)) + np.outer(y, [3, 0])
        model = OneVsRest(LogisticRegression()).fit(X, y)
        recalls.append(np.mean(model.predict(rng.normal(size=(1000, 2))) == 0))
    assert low <= np.mean(recalls) <= high


def test_the_outer_classes_gain_recall_in_the_panel():
    panel = MiddleClass()
    equal, rare = (panel.render(middle=size)[1]["recall on fresh points"] for size in (300, 30))
    for side in ("left", "right"):
        assert 0.93 < equal[side] < 0.97 and rare[side] > 0.99


@pytest.mark.parametrize("C, mean_recall, highest", [(1, 0.12, 0.4), (100, 0.3, 0.7)])
def test_a_rare_class_at_the_end_loses_to_a_rising_middle_model(C, mean_recall, highest):
    centres, recalls = [(-3, 0), (0, 0), (3, 0)], []
    for seed in range(40):
        X, y = datasets.blobs([300, 300, 30], centres, seed=seed)
        model = OneVsRest(LogisticRegression(C)).fit(X, y)
        p = model.estimators_[1].predict_proba(centres)[:, 1]
        assert p[0] < 0.2 < p[1] < p[2] == pytest.approx(0.98, abs=0.02)
        fresh, _ = datasets.blobs([1000], centres[2:], seed=1000 + seed)
        recalls.append(np.mean(model.predict(fresh) == 2))
    assert max(recalls) < highest and np.mean(recalls) == pytest.approx(mean_recall, abs=0.05)
