"""Every move, edit and line of code that lesson 1 suggests does what its text says."""

from itertools import combinations

import matplotlib.pyplot as plt
import nbformat
import numpy as np
from pytest import approx

from course_tools.locations import ROOT
from harness.moves import Hand, played, playgrounds
from helpers import plots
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

    rare_recall, rare_curve, rare_crossing = look(middle=30)
    assert rare_curve.max() < min(curve.min(), rare_crossing) and rare_recall < 0.005
    assert rare_crossing > crossing
    assert look(C=100)[0] < 0.05

    gentle_recall, _, gentle_crossing = look(middle=300, C=0.001)
    assert gentle_recall < recall - 0.2 and gentle_crossing > crossing

    near_recall, _, near_crossing = look(C=1, d=1)
    assert near_recall == approx(0.2, abs=0.05) and near_crossing > crossing


def test_a_smaller_c_shrinks_the_weights_and_says_yes_to_no_bird(monkeypatch):
    monkeypatch.setattr(plots, "show", lambda alt: plt.close())
    cells = nbformat.read(ROOT / "notebooks/01_one_vs_rest.ipynb", 4).cells
    source = {cell.id: cell.source for cell in cells}
    names = {}
    for id in ["imports", "draw-survey", "standardise", "try-c"]:
        exec(source[id], names)
    before = names["tried"]
    exec(source["try-c"].replace("C=1.0", "C=0.1"), names)
    after = names["tried"]
    assert np.all(abs(after.coef_) < abs(before.coef_)) and after.intercept_ < 0
    assert before.predict(names["X_test"]).any() and not after.predict(names["X_test"]).any()


def test_playground():
    [opening] = playgrounds(1)
    outer = [point for point in opening["state"]["points"] if point[2] != 1]
    middle = [point for point in opening["state"]["points"] if point[2] == 1]
    assert float(played(opening, outer + middle)["recall"][1]) > 0
    for left in combinations(middle, len(middle) - 1):
        assert played(opening, outer + [*left])["recall"][1] == "1.000"
    for left in combinations(middle, len(middle) - 2):
        assert played(opening, outer + [*left])["recall"][1] == "0.000"
    for left in combinations(middle, 3):
        assert played(opening, outer + [*left], model="softmax")["recall"][1] == "1.000"
        raised = [[x1, 2.5, 1] for x1, *_ in left]
        assert float(played(opening, outer + raised)["recall"][1]) > 0
