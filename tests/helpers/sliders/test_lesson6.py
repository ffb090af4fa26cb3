"""Lesson 6's panel against scikit-learn's fit and SciPy's normal distribution."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import norm
from sklearn.svm import SVC

from helpers import SVM, datasets, plots
from helpers.sliders.lesson6 import WeightedSVM

EXTREMES = list(product([0.001, 100], [1, 500], [1000], [1, 8]))


def drawn(C, rare, weight, d):
    panel = WeightedSVM()
    panel.setup(Figure())
    return panel, panel.draw(C=C, rare=rare, weight=weight, d=d)


def points(rare, d):
    return datasets.two_blobs(500, rare, d, seed=3)


def expected(model, d):
    w, b = model.coef_[0], model.intercept_[0]
    if w.any():
        common = norm(w @ (-d / 2, 0) + b, np.hypot(*w)).cdf(0)
        rare = norm(w @ (d / 2, 0) + b, np.hypot(*w)).sf(0)
    else:
        common, rare = float(b < 0), float(b > 0)
    return {
        "common recall": common,
        "rare recall": rare,
        "balanced accuracy": (common + rare) / 2,
        "boundary at x₁": -b / w[0] if w.any() else "none",
    }


def notes(plane):
    return [text.get_text() for text in plane.texts if text.get_bbox_patch()]


@pytest.mark.parametrize("C, rare, weight, d", [(1, 25, 20, 3), (100, 5, 1000, 8), (1, 500, 5, 3)])
def test_the_numbers_are_those_of_scikit_learns_fit(C, rare, weight, d):
    _, readout = drawn(C, rare, weight, d)
    for numbers, ratio in zip(readout.values(), [1, weight], strict=True):
        model = SVC(C=C, kernel="linear", class_weight={1: ratio}, tol=1e-6).fit(*points(rare, d))
        assert numbers == pytest.approx(expected(model, d), abs=2e-3)


@pytest.mark.parametrize("C, rare, weight, d", [*EXTREMES, (1, 25, 20, 3)])
def test_numbers_bars_and_lines_are_where_the_scores_say(C, rare, weight, d):
    panel, readout = drawn(C, rare, weight, d)
    X, y = points(rare, d)
    for plane, bars, numbers, ratio in zip(panel.planes, panel.bars, readout.values(), [1, weight]):
        model = SVM(C, class_weight={1: ratio}).fit(X, y)
        assert numbers == pytest.approx(expected(model, d), abs=1e-9)
        widths = [bar.get_width() for bar in bars.patches[-2:]]
        assert widths == [numbers["common recall"], numbers["rare recall"]]

        low, high = np.transpose([plane.get_xlim(), plane.get_ylim()])
        assert np.all((low < X) & (high > X))
        corners = model.decision_function(list(product(*zip(low, high))))
        lines = [line for line in plane.lines if line.get_color() == plots.INK][-3:]
        for line, level in zip(lines, [0, -1, 1], strict=True):
            if corners.min() < level < corners.max():
                assert model.decision_function(line.get_xydata()) == pytest.approx([level] * 2)
        assert bool(notes(plane)) != (corners.min() < 0 < corners.max())


@pytest.mark.parametrize(
    "values, left, right",
    [
        (
            (0.001, 5, 1, 3),
            "boundary out of sight: all common",
            "boundary out of sight: all common",
        ),
        ((100, 10, 50, 2), "w = 0: all common", None),
        ((1, 500, 1000, 1), None, "w = 0: all rare"),
    ],
)
def test_a_note_says_why_there_is_no_boundary_to_see(values, left, right):
    panel, _ = drawn(*values)
    assert list(map(notes, panel.planes)) == [[note] if note else [] for note in (left, right)]
