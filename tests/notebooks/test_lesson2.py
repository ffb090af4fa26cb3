"""Every move, edit and line of code that lesson 2 suggests does what its text says."""

import numpy as np
from pytest import approx

from harness.moves import Hand, crossing_and_tilt, last_ink
from helpers import DecisionTree, LogisticRegression, datasets, metrics, splits
from helpers.sliders import lesson2


def test_ratio_and_threshold():
    hand = Hand(lesson2.RatioAndThreshold)
    panel = hand.panel

    even, (even_crossing, even_tilt) = hand.move(), crossing_and_tilt(last_ink(panel.plane))
    rare, (crossing, tilt) = hand.move(rare=20), crossing_and_tilt(last_ink(panel.plane))
    assert even_crossing == approx(0, abs=0.1) and crossing > 1.5 and abs(tilt - even_tilt) < 10
    assert rare["accuracy"] > even["accuracy"] + 0.1 and rare["recall"] < even["recall"] / 3
    assert rare["AUC"] == approx(even["AUC"], abs=0.01) and rare["AP"] < even["AP"] / 2

    low = hand.move(threshold=0.02)
    assert (low["recall"], low["BA"]) == approx((even["recall"], even["BA"]), abs=0.05)
    assert low["precision"] == approx(0.1, abs=0.02) and rare["precision"] > 0.5

    assert hand.move(rare=1)["AUC"] < rare["AUC"] - 0.02
    assert crossing_and_tilt(last_ink(panel.plane))[1] > tilt + 15


def test_samplers():
    hand = Hand(lesson2.Samplers)
    panel = hand.panel

    def look(sampler):
        accuracy = hand.move(sampler=sampler, rare=25)["BA"]
        model, truth = (line.get_ydata() for line in panel.profile.lines[-2:])
        return accuracy, crossing_and_tilt(last_ink(panel.plane))[0], model - truth

    (plain, plain_crossing, plain_excess), *sampled = map(look, panel.controls["sampler"].values)
    accuracies, crossings, excesses = zip(*sampled)
    assert plain_crossing > 1 and crossings == approx([0] * 4, abs=0.3)
    assert np.ptp(accuracies) < 0.02 and min(accuracies) > plain + 0.1

    for excess in excesses:
        assert excess.min() > -0.01 and excess.max() > 3 * np.abs(plain_excess).max()

    hand.move(sampler="SMOTE", rare=2)
    added = [line for line in panel.plane.lines if line.get_markerfacecolor() == "none"][-1]
    X, y = datasets.two_blobs(500, 2, 2)
    to_ends = np.linalg.norm(added.get_xydata()[:, None] - X[y == 1], axis=2)
    assert to_ends.sum(axis=1) == approx(np.full(498, np.linalg.norm(np.subtract(*X[y == 1]))))


def test_a_dearer_alarm_misses_more_patients_and_alarms_fewer():
    X, y = datasets.thyroid()
    X = splits.standardise(X)
    p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    before, after = (metrics.confusion_matrix(y, (p > t).astype(int)) for t in (0.05, 0.2))
    assert after[1, 0] > before[1, 0] and after[0, 1] < before[0, 1]


def test_the_auc_of_a_tree_with_no_limit_is_its_balanced_accuracy():
    X, X_new, y, y_new = splits.train_test(*datasets.thyroid())
    p = DecisionTree().fit(X, y).predict_proba(X_new)[:, 1]
    assert np.isin(p, [0, 1]).mean() > 0.99
    assert metrics.auc(y_new, p) == approx(metrics.balanced_accuracy(y_new, p > 0.5), abs=0.02)
