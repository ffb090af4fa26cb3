"""Lesson 4's panels against scikit-learn's fits."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from helpers import datasets, splits
from helpers.sliders.lesson4 import ShiftWeights, TwoFits


def drawn(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    return panel, panel.draw(**values).values()


def reference(C, species):
    X, y = datasets.penguins(species=species)
    X = splits.standardise(X)
    return X, y, LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)


@pytest.mark.parametrize("bill, flipper", [(0, 0), *product([-3, 3], repeat=2)])
def test_the_shift_panel_shows_exact_numbers_and_keeps_the_weights_in_view(bill, flipper):
    panel, rows = drawn(ShiftWeights, bill=bill, flipper=flipper)
    X, y, model = reference(1, ["Adelie", "Chinstrap", "Gentoo"])
    shifted = model.coef_ - (bill, flipper)
    for numbers, weights in zip(rows, [model.coef_, shifted], strict=True):
        Z = X @ weights.T + model.intercept_ - model.intercept_.mean()
        P = softmax(Z, axis=1)
        loss, penalty = -np.log(P[y[:, None] == model.classes_]).sum(), np.sum(weights**2) / 2
        expected = [Z[0, 0], P[0, 0], loss, penalty, loss + penalty]
        assert list(numbers.values()) == pytest.approx(expected, abs=1e-5)

    tips = np.array([line.get_xydata()[1] for line in panel.weights.lines[-3:]])
    assert tips == pytest.approx(shifted, abs=1e-5)
    assert all(panel.weights.viewLim.contains(*tip) for tip in tips)


@pytest.mark.parametrize("C", [0.001, 0.002, 0.02, 100])
@pytest.mark.parametrize("other, factor", [("C / 2", 0.5), ("C", 1), ("2C", 2), ("4C", 4)])
def test_the_two_fits_are_exact_and_a_note_counts_the_boundaries_out_of_sight(C, other, factor):
    panel, rows = drawn(TwoFits, C=C, other=other)
    corners = list(product(panel.plane.get_xlim(), panel.plane.get_ylim()))
    probabilities, hidden = [], 0
    for numbers, curve, its_C in zip(rows, panel.profile.lines[-2:], [2 * C, factor * C]):
        X, _, model = reference(its_C, ["Adelie", "Chinstrap"])
        shown = [numbers[name] for name in ("bill", "flipper", "intercept")]
        assert shown == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-5)
        x, p = curve.get_xydata().T
        assert p == pytest.approx(model.predict_proba(np.c_[x, 0 * x])[:, 1], abs=1e-5)
        probabilities.append(model.predict_proba(X))
        hidden += len(set(model.predict(corners))) == 1

    gap = np.abs(np.subtract(*probabilities)).max()
    assert numbers["largest gap in p"] == pytest.approx(gap, abs=1e-5)
    notes = [[], ["one boundary out of sight"], ["both boundaries out of sight"]]
    assert [text.get_text() for text in panel.plane.texts] == notes[hidden]
