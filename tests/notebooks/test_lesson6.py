"""Every move, edit and line of code that lesson 6 suggests does what its text says."""

from itertools import product

import nbformat
import numpy as np
from pytest import approx
from sklearn.svm import SVC

from course_tools.locations import NOTEBOOKS
from harness.moves import Hand, column, falls, played, playgrounds
from helpers import SVM, datasets, splits
from helpers.figures.lesson6 import held_out_scores
from helpers.sliders import lesson6


def test_weighted_svm():
    hand = Hand(lesson6.WeightedSVM)
    weights = hand.panel.controls["weight"].values
    weighted = dict(zip(weights, column(hand.sweep("weight"), "weighted")))
    gaps = {r: abs(fit["rare recall"] - fit["common recall"]) for r, fit in weighted.items()}
    assert min(gaps, key=gaps.get) == 20
    gained = weighted[1000]["rare recall"] - weighted[20]["rare recall"]
    assert weighted[20]["common recall"] - weighted[1000]["common recall"] > 2 * gained > 0

    hand.move(d=2, rare=10, weight=50)
    assert max(column(column(hand.sweep("C"), "unweighted"), "rare recall")) < 0.0005

    hand.move(d=8, rare=5, C=100)
    boundaries = column(column(hand.sweep("weight"), "weighted"), "boundary at x₁")
    assert boundaries == approx([boundaries[0]] * len(weights)) and boundaries[0] > 0.3
    hand.move(C=0.01)
    boundaries = column(column(hand.sweep("weight"), "weighted"), "boundary at x₁")
    assert falls(boundaries[:4]) and boundaries[-1] == approx(boundaries[-2])


def test_playground():
    [opening] = playgrounds(6)
    points = opening["state"]["points"]
    leftmost = points.index([-0.5, 0.5, 1])
    fits = {r: played(opening, points, weight1=r) for r in (1, 2, 5, 10, 20, 1000)}
    assert [fits[r]["margins"][0]["alpha"][leftmost] for r in (1, 2, 5, 10)] == [1, 2, 5, 10]
    before, after = (np.array(fits[r]["recall"], float) for r in (1, 10))
    assert after[0] < before[0] and after[1] > before[1]

    assert [np.count_nonzero(fits[r]["margins"][0]["slack"][:25]) for r in (1, 10)] == [2, 10]
    assert not any(fits[20]["margins"][0]["slack"][-3:])
    assert fits[20]["numbers"] == fits[1000]["numbers"]

    for x1, x2 in product([-0.7, -0.5, -0.4], [1.3, 1.5, 1.7]):
        crowded = [*points[:-1], [x1, x2, 1]]
        assert "called “common”" in played(opening, crowded)["summary"]
        assert float(played(opening, crowded, weight1=10)["recall"][1]) > 0


def test_the_second_sitting_cross_validates_as_the_first_teaches():
    cells = nbformat.read(NOTEBOOKS / "06_class_weighted_svm.ipynb", 4).cells
    names = {"np": np, "splits": splits}
    exec(next(cell.source for cell in cells if cell.id == "held-out"), names)
    X, y = datasets.two_blobs(40, 10, d=2)
    taught = names["held_out_scores"](SVM().fit, X, y, seed=1)
    assert held_out_scores(SVM().fit, X, y, seed=1) == approx(taught)


def test_libsvm_shows_zero_weights_as_scores_near_minus_one():
    X, y = datasets.thyroid()
    scores = SVC(kernel="linear").fit(X[:, [1]], y).decision_function(X[:, [1]])
    assert scores == approx(-np.ones(len(y)), abs=0.01)
