"""Every move, edit and line of code that lesson 4 suggests does what its text says."""

from itertools import product

import nbformat
import numpy as np
from pytest import approx

from course_tools.locations import ROOT
from harness.moves import Hand, column
from helpers import LogisticRegression, SoftmaxRegression, datasets, splits
from helpers.sliders import lesson4


def test_shift_weights():
    hand = Hand(lesson4.ShiftWeights)

    def look(bill, flipper):
        numbers = hand.move(bill=bill, flipper=flipper)["shifted"]
        return numbers, np.array([line.get_xydata()[1] for line in hand.panel.weights.lines[-3:]])

    fitted, tips = look(0, 0)
    for shift in product([-3, 3], repeat=2):
        numbers, moved = look(*shift)
        assert moved == approx(tips - shift)
        same = {name for name in numbers if numbers[name] == approx(fitted[name])}
        assert same == {"its probability", "total loss"}

    numbers, moved = look(-2.5, -1)
    lengths, before = np.linalg.norm([moved, tips], axis=2)
    assert lengths[0] < 0.3 and all(lengths[1:] > before[1:])
    assert (fitted["penalty"], numbers["penalty"]) == approx((14, 25), abs=0.5)

    assert tips.mean(axis=0) == approx([0, 0], abs=1e-6)  # so every shift adds to the penalty


def test_two_fits():
    hand = Hand(lesson4.TwoFits)

    def gap(readout):
        return [*readout.values()][1]["largest gap in p"]

    softmax, logistic = (start := hand.move()).values()
    assert softmax["bill"] > 1.2 * logistic["bill"] > 0 and gap(start) > 0.05

    sharp = hand.move(C=100)
    assert gap(sharp) < 0.01 and min(column(sharp.values(), "bill")) > softmax["bill"]

    softmax, logistic = hand.move(C=0.02, other="4C").values()
    assert logistic["bill"] > softmax["bill"]
    assert gap(hand.move(other="C / 2")) > gap(start)
    hand.move(other="2C")
    assert max(map(gap, hand.sweep("C"))) < 1e-6


def test_the_second_team_reproduces_the_first_by_halving_its_c():
    blood, sick = datasets.thyroid()
    patients = splits.standardise(blood)
    first = LogisticRegression(C=0.01).fit(patients, sick)
    second = SoftmaxRegression(C=0.005).fit(patients, sick)
    assert second.coef_[1] - second.coef_[0] == approx(first.coef_[0])
    assert second.predict_proba(patients) == approx(first.predict_proba(patients))


def test_the_copied_columns_can_be_tried_with_the_lessons_own_names():
    """Exercise 7 sends the student to the end of the lesson."""
    cells = nbformat.read(ROOT / "notebooks/04_two_class_softmax.ipynb", 4).cells
    names = {}
    for cell in cells:
        if cell.id in ["set-up-again", "weight-length"]:
            exec(cell.source, names)
    pair, labels = names["pair"], names["pair_species"]
    wide = np.tile(pair, 3)
    on_copies = LogisticRegression(C=1).fit(wide, labels).predict_proba(wide)
    assert on_copies == approx(LogisticRegression(C=3).fit(pair, labels).predict_proba(pair))


def test_the_closing_advice_finds_most_of_the_sick():
    """A better C, then lesson 2's threshold, then its logarithm of TSH: each lowers the cost."""
    blood, sick = datasets.thyroid()
    with_log = np.column_stack([np.log1p(blood[:, 0]), blood[:, 1]])

    def mistakes(X, C, threshold):
        flagged = np.empty(len(sick), dtype=bool)
        for train, test in splits.folds(sick):
            model = LogisticRegression(C).fit(splits.standardise(X[train]), sick[train])
            p = model.predict_proba(splits.standardise(X[train], X[test]))[:, 1]
            flagged[test] = p > threshold
        return np.sum(~flagged[sick == 1]), np.sum(flagged[sick == 0])

    steps = [(blood, 0.01, 0.5), (blood, 0.16, 0.5), (blood, 0.16, 0.05), (with_log, 0.16, 0.05)]
    missed, false_alarms = np.transpose([mistakes(*step) for step in steps])
    assert all(np.diff(19 * missed + false_alarms) < 0)
    assert missed[0] > 0.5 * sick.sum() and missed[-1] < 0.1 * sick.sum()
