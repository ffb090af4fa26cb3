"""Lesson 1's panel against scikit-learn's fits and SciPy's normal distribution."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from helpers import datasets
from helpers.sliders.lesson1 import MiddleClass

SETTINGS = [*product([1, 300], [1e-4, 100], [1, 5]), (300, 1, 3), (30, 1, 3), (30, 1, 5)]


def drawn(*values):
    panel = MiddleClass()
    panel.setup(Figure())
    return panel, panel.draw(*values)["recall on fresh points"]


def reference(middle, C, d):
    centres = np.array([(-d, 0), (0, 0), (d, 0)])
    X, y = datasets.blobs([300, middle, 300], centres)
    fits = [
        LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y == j)
        for j in range(3)
    ]
    return centres, np.vstack([f.coef_ for f in fits]), np.hstack([f.intercept_ for f in fits])


@pytest.mark.parametrize("middle, C, d", SETTINGS)
def test_the_recalls_and_the_curves_are_exact(middle, C, d):
    panel, numbers = drawn(middle, C, d)
    centres, W, b = reference(middle, C, d)
    for j, shown in enumerate(numbers.values()):
        rivals = np.arange(3) != j
        gap_W, gap_b = W[rivals] - W[j], b[rivals] - b[j]
        length = np.linalg.norm(gap_W, axis=1)
        gap_W, gap_b = gap_W / length[:, None], gap_b / length
        gaps = multivariate_normal(gap_W @ centres[j] + gap_b, gap_W @ gap_W.T, allow_singular=True)
        assert shown == pytest.approx(gaps.cdf([0, 0]), abs=2e-4)
        x, p = panel.profile.lines[j].get_xydata().T
        assert p == pytest.approx(expit(W[j, 0] * x + b[j]), abs=1e-4)


@pytest.mark.parametrize("middle, C, d", SETTINGS)
def test_a_note_says_when_the_middle_region_is_out_of_sight(middle, C, d):
    panel, _ = drawn(middle, C, d)
    _, W, b = reference(middle, C, d)
    view = np.stack(np.meshgrid(np.linspace(-8.5, 8.5, 1701), np.linspace(-4, 4, 41)), axis=-1)
    in_sight = np.any((view @ W.T + b).argmax(axis=-1) == 1)
    notes = [text.get_text() for text in panel.plane.texts]
    assert notes == ([] if in_sight else ["no middle region in sight"])
