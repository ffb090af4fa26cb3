"""Every move, edit and line of code that lesson 1 suggests does what its text says."""

from itertools import combinations

import numpy as np
from pytest import approx

from harness.moves import Hand, played, playgrounds
from helpers.sliders import lesson1


def test_middle_class():
    hand = Hand(lesson1.MiddleClass)

    def look(**positions):
        """The middle class's recall, its curve, and the height at which the outer two cross."""
        recall = hand.move(**positions)["middle"]
        left, middle, right = (line.get_ydata() for line in hand.panel.profile.lines[-3:])
        return recall, middle, np.maximum(left, right).min()

    recall, curve, crossing = look()
    assert curve == approx(1 / 3, abs=0.06) and crossing < curve.min()

    near_recall, _, near_crossing = look(d=1)
    assert near_recall == approx(0.2, abs=0.05) and near_crossing > crossing

    weak_recall, _, weak_crossing = look(d=3, C=0.001)
    assert weak_recall < recall - 0.2 and weak_crossing > crossing

    rare_recall, rare_curve, rare_crossing = look(C=1, middle=30)
    assert rare_curve.max() < curve.min() and rare_crossing > max(crossing, rare_curve.max())
    assert rare_recall < 0.005

    sharp_recall, _, sharp_crossing = look(C=100)
    assert sharp_crossing < rare_crossing and sharp_recall < 0.05
    assert look(d=5, C=100)[0] > look(C=1)[0] + 0.3


def test_playground():
    [opening] = playgrounds(1)
    outer = [point for point in opening["state"]["points"] if point[2] != 1]
    middle = [point for point in opening["state"]["points"] if point[2] == 1]
    assert float(played(opening, outer + middle)["recall"][1]) > 0
    for left in combinations(middle, len(middle) - 2):
        assert played(opening, outer + [*left])["recall"][1] == "0.000"
    for left in combinations(middle, 3):
        assert played(opening, outer + [*left], model="softmax")["recall"][1] == "1.000"
        raised = [[x1, 2.5, 1] for x1, *_ in left]
        assert float(played(opening, outer + raised)["recall"][1]) > 0
