"""Lesson 2: answers as learners write them, and the experiments behind the checks."""

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.metrics import confusion_matrix, make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_predict

from course_tools.exercises.judging.verdict import NOT_JUDGED
from helpers import LogisticRegression, datasets, metrics, oversample, smote, splits, undersample
from helpers.sliders.lesson2 import RatioAndThreshold
from tests.course_tools.exercises.masters import verdict

COSTS = "2-threshold-from-costs"
PRIOR = "2-prior-correction"
SAMPLER = "2-write-a-sampler"
MEASURES = "2-four-measures"
LEAK = "2-perfect-on-noise"
TUNE = "2-tune-a-threshold"


def logit(p):
    return np.log(p / (1 - p))


def shifted(p, shift):
    return 1 / (1 + np.exp(-logit(p) - shift))


def by_bayes(p, trained, real):
    yes, no = p * real / trained, (1 - p) * (1 - real) / (1 - trained)
    return yes / (yes + no)


def sampler(point=lambda a, b: (2 * a + b) / 3, skip=1, pool=lambda X, y: X[y == 1]):
    def thirds(X, y, k):
        return [
            point(row, other)
            for row in X[y == 1][::-1]
            for other in sorted(pool(X, y), key=lambda x: sum((x - row) ** 2))[skip : skip + k]
        ]

    return thirds


def evaluator(
    fit_on=lambda X, y, rows: oversample(X[rows], y[rows], seed=7),
    test_on=lambda X, y: (X, y),
    summary=np.mean,
    folds=5,
):
    def evaluate(predict, X, y):
        scores = []
        for train, test in splits.folds(y, seed=3)[:folds]:
            X_test, y_test = test_on(X[test], y[test])
            scores.append(metrics.balanced_accuracy(y_test, predict(*fit_on(X, y, train), X_test)))
        return summary(scores)

    return evaluate


def preparing(prepare, sampler=oversample):
    """Mended, with `prepare(X_train, X_test)` applied inside each fold."""

    def evaluate(predict, X, y):
        def prepared(X_train, y_train, X_test):
            X_train, X_test = prepare(X_train, X_test)
            return predict(X_train, y_train, X_test)

        return evaluator(fit_on=lambda X, y, i: sampler(X[i], y[i]))(prepared, X, y)

    return {"evaluate": evaluate}


def standardised(*tables):
    return [(X - tables[0].mean(axis=0)) / tables[0].std(axis=0) for X in tables]


def tuner(weight="balanced", sign=-1, swap=False, answer="best_threshold_", **options):
    def tuned_threshold(X, y, miss, alarm):
        prices = np.array([[0, alarm], [miss, 0]])

        def gain(y, flagged):
            return sign * np.sum(confusion_matrix(y, flagged) * (prices.T if swap else prices))

        model = linear_model.LogisticRegression(class_weight=weight)
        settings = {"scoring": make_scorer(gain), "thresholds": 40} | options
        return getattr(TunedThresholdClassifierCV(model, **settings).fit(X, y), answer)

    return {"tuned_threshold": tuned_threshold}


def searched_by_hand(X, y, miss, alarm):
    model = linear_model.LogisticRegression(class_weight="balanced")
    p = cross_val_predict(model, X, y, method="predict_proba")[:, 1]
    return min(p, key=lambda t: miss * np.sum(p[y == 1] <= t) + alarm * np.sum(p[y == 0] > t))


# (exercise, the answers that differ from the master's, words that the message must hold)
WRONG = [
    (COSTS, {"t_nine": 0.9}, "slower to say yes"),
    (COSTS, {"t_nine": 0.111}, "*odds*"),
    (COSTS, {"t_nine": 0.5}, "cost the same"),
    (COSTS, {"threshold": lambda m, a, h: 1 / (1 + m / a)}, "a hit is free"),
    (COSTS, {"threshold": lambda m, a, h: a / (m + a + h)}, "sign of `hit`"),
    (COSTS, {"threshold": lambda m, a, h: 1 - a / (m + a - h)}, "$1 - t$"),
    (COSTS, {"threshold": lambda m, a, h: a / (m - h)}, "solved for the odds"),
    (COSTS, {"threshold": lambda m, a, h: (h + a) / (m + a)}, "for every yes"),
    (PRIOR, {"correct": lambda p, t, r: shifted(p, logit(t) - logit(r))}, "sign is wrong"),
    (PRIOR, {"correct": lambda p, t, r: p / np.exp(logit(t) - logit(r))}, "stay certain"),
    (PRIOR, {"correct": lambda p, t, r: p / (t / r)}, "forgets the common class"),
    (PRIOR, {"correct": lambda p, t, r: shifted(p, -np.log(t / r))}, "a ratio of shares"),
    (PRIOR, {"correct": lambda p, t, r: shifted(p, logit(r))}, "only after balancing"),
    (PRIOR, {"correct": lambda p, t, r: np.exp(logit(p) + logit(r) - logit(t))}, "corrected odds"),
    (PRIOR, {"correct": lambda p, t, r: logit(p) + logit(r) - logit(t)}, "corrected scores"),
    (SAMPLER, {"thirds": sampler(pool=lambda X, y: X)}, "both classes"),
    (SAMPLER, {"thirds": sampler(skip=0)}, "its own nearest"),
    (SAMPLER, {"thirds": sampler(lambda a, b: a + (a - b) / 3)}, "step away"),
    (SAMPLER, {"thirds": sampler(lambda a, b: b + (a - b) / 3)}, "two thirds"),
    (SAMPLER, {"thirds": sampler(lambda a, b: (a + b) / 2)}, "not the expected points"),
    (SAMPLER, {"thirds": lambda X, y, k: np.vstack([X, sampler()(X, y, k)])}, "old points too"),
    (MEASURES, {"auc_goes": "c"}, "does not collapse"),
    (MEASURES, {"threshold_restores": "a"}, "cannot change AP"),
    (LEAK, {"evaluate": evaluator(fit_on=lambda X, y, _: oversample(X, y))}, "still among"),
    (LEAK, {"evaluate": evaluator(fit_on=lambda X, y, i: (X[i], y[i]))}, "so is the oversampling"),
    (LEAK, {"evaluate": evaluator(test_on=oversample)}, "holds copies"),
    (LEAK, {"evaluate": evaluator(folds=1)}, "exactly once"),
    (LEAK, {"evaluate": evaluator(summary=max)}, "not the mean"),
    (LEAK, {"evaluate": lambda predict, X, y: 0.5}, "never calls"),
    (TUNE, tuner(weight=None), "suits calibrated"),
    (TUNE, tuner(scoring="balanced_accuracy"), "by default"),
    (TUNE, tuner(swap=True), "swapped"),
    (TUNE, tuner(sign=1), "dearest"),
    (TUNE, tuner(answer="best_score_"), "between 0 and 1"),
    (TUNE, {"tuned_threshold": lambda X, y, m, a: a / (a + m)}, "no use of scikit-learn"),
]

ALSO_RIGHT = [
    (COSTS, {"t_nine": 0.1, "threshold": lambda m, a, h: 1 / (1 + (m - h) / a)}),
    (PRIOR, {"correct": by_bayes}),
    (PRIOR, {"correct": lambda p, t, r: shifted(p, logit(r) - logit(t))}),
    (SAMPLER, {"thirds": sampler()}),
    (LEAK, {"evaluate": evaluator()}),
    (LEAK, {"evaluate": evaluator(fit_on=lambda X, y, i: smote(X[i], y[i]))}),
    *[(LEAK, preparing(standardised, sampler)) for sampler in (oversample, smote, undersample)],
    (LEAK, preparing(lambda a, b: (np.exp(a), np.exp(b)))),
    (LEAK, preparing(lambda a, b: (a.tolist(), b.tolist()))),
    (TUNE, tuner()),
    (TUNE, tuner(cv=3, thresholds=100)),
    (TUNE, {"tuned_threshold": searched_by_hand}),
]


def test_on_the_patients_the_weighted_model_needs_a_threshold_far_above_the_formulas():
    X, y = datasets.thyroid()
    X = splits.standardise(X)
    assert tuner()["tuned_threshold"](X, y, 19, 1) > 0.2
    p = LogisticRegression(class_weight="balanced").fit(X, y).predict_proba(X)[:, 1]
    assert np.mean(p > 0.05) > 0.9


def test_rows_that_the_check_cannot_follow_are_not_called_wrong():
    assert verdict(2, LEAK, preparing(lambda a, b: (a[:, :2], b[:, :2]))).status == NOT_JUDGED


def test_a_leak_is_seen_through_a_scaling_and_through_smote():
    for sampler in (oversample, smote):
        leaky = evaluator(fit_on=lambda X, y, _, sampler=sampler: sampler(X, y))
        scaled = {"evaluate": lambda predict, X, y, leaky=leaky: leaky(predict, 3 * X + 1, y)}
        assert "still among" in verdict(2, LEAK, scaled).message


def four_measures(rare, seed):
    model = LogisticRegression().fit(*datasets.two_blobs(1000, rare, 2, seed))
    X, y = datasets.two_blobs(10000, 10 * rare, 2, 100 + seed)
    z = model.decision_function(X)
    decisions = [metrics.accuracy(y, z > 0), metrics.recall(y, z > 0)]
    return np.array([*decisions, metrics.auc(y, z), metrics.average_precision(y, z)])


def test_the_four_predictions_come_true_over_many_seeds_and_in_the_panel():
    change = np.mean([four_measures(10, s) - four_measures(1000, s) for s in range(20)], axis=0)
    panel = RatioAndThreshold()
    before, after = (panel.render(rare=rare)[1]["on unlimited test points"] for rare in (1000, 10))
    shown = [after[name] - before[name] for name in ("accuracy", "recall", "AUC", "AP")]
    for accuracy, recall, auc, ap in (change, shown):
        assert accuracy > 0.05 and recall < -0.05 and abs(auc) < 0.05 and ap < -0.05


def test_a_low_threshold_restores_recall_and_not_ap_in_the_panel():
    panel = RatioAndThreshold()
    start = panel.render(rare=1000, threshold=0.5)[1]["on unlimited test points"]
    end = panel.render(rare=10, threshold=0.01)[1]["on unlimited test points"]
    assert abs(end["recall"] - start["recall"]) < 0.05 and end["AP"] < start["AP"] - 0.5


def test_the_set_with_most_real_rare_rows_is_the_steadiest():
    def sd_of_slope(common, rare, resample=lambda X, y: (X, y)):
        samples = (resample(*datasets.two_blobs(common, rare, 2, seed)) for seed in range(15))
        return np.std([LogisticRegression(100).fit(*sample).coef_[0, 0] for sample in samples])

    others = sd_of_slope(30, 30), sd_of_slope(3000, 30), sd_of_slope(3000, 30, oversample)
    assert 1.5 * sd_of_slope(60000, 300) < min(others)


@pytest.mark.parametrize("seed", range(20))
def test_a_model_moved_to_a_new_population_loses_only_precision_and_calibration(seed):
    model = LogisticRegression().fit(*datasets.two_blobs(1000, 1000, 2, seed))
    X, y = datasets.two_blobs(198_000, 2000, 2, 100 + seed)
    p = model.predict_proba(X)[:, 1]
    flagged = p > 0.5
    assert flagged[y == 1].mean() == pytest.approx(0.84, abs=0.05)
    assert np.mean(flagged == y) == pytest.approx(0.84, abs=0.05)
    assert y[flagged].mean() < 0.1
    assert y[abs(p - 0.5) < 0.05].mean() == pytest.approx(0.01, abs=0.005)
