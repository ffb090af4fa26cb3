"""Lesson 5's panels against scikit-learn's SVC, SciPy's optimiser and fresh samples."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import minimize
from scipy.stats import norm
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from helpers import SVM, datasets
from helpers.sliders.lesson5 import BeatTheSolver, KernelAndSlack, Outlier


def drawn(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    return panel, panel.draw(**values)


def notes(ax):
    return [text.get_text() for text in ax.texts]


@pytest.mark.parametrize("angle, shift, width", list(product([-30, 90], [-1, 1], [0.25, 5])))
def test_the_hand_placed_lines_are_priced_and_never_beat_the_solver(angle, shift, width):
    panel, numbers = drawn(BeatTheSolver, angle=angle, shift=shift, width=width)
    X, y = panel.X, panel.y
    along = (X @ [1, 1j] * np.exp(-1j * np.radians(angle))).real
    svc = SVC(kernel="linear", tol=1e-9).fit(X, y)
    for who, scores, penalty in [
        ("you", (along - shift) / (width / 2), 2 / width**2),
        ("solver", svc.decision_function(X), np.sum(svc.coef_**2) / 2),
    ]:
        slack = len(y) * hinge_loss(y, scores)
        expected = [penalty, slack, penalty + slack, np.sum(y * scores < 0)]
        assert list(numbers[who].values()) == pytest.approx(expected, abs=1e-4)
    assert numbers["you"]["J"] > numbers["solver"]["J"]
    assert notes(panel.bars) == (["off the scale"] if numbers["you"]["J"] > 45 else [])


def primal_solution(X, y, C, power):
    """w, b and the slacks, from the problem as the lesson states it."""
    rows = np.column_stack([y[:, None] * X, y, np.eye(len(y))])
    price, most = (0, 0) if C == "infinity" else (C, None)
    result = minimize(
        lambda v: (v[:2] @ v[:2] / 2 + price * np.sum(v[3:] ** power)) / (1 + price),
        np.zeros(rows.shape[1]),
        jac=lambda v: np.r_[v[:2], 0, price * power * v[3:] ** (power - 1)] / (1 + price),
        bounds=[(None, None)] * 3 + [(0, most)] * len(y),
        constraints={"type": "ineq", "fun": lambda v: rows @ v - 1, "jac": lambda v: rows},
        options={"ftol": 1e-14, "maxiter": 1000},
    )
    w, b, slack = result.x[:2], result.x[2], result.x[3:]
    if power == 1 and price:  # with no free support vector, an interval of intercepts ties
        corners = y - X @ w
        totals = np.maximum(0, 1 - y * (X @ w + corners[:, None])).sum(axis=1)
        best = corners[totals < totals.min() + 1e-6]
        b = (best.min() + best.max()) / 2
    return w, b, slack


@pytest.mark.parametrize("loss, power", [("hinge", 1), ("squared", 2)])
@pytest.mark.parametrize(
    "C, position", [*product([0.01, 1000], [-12, 3]), ("infinity", -2), ("infinity", 3)]
)
def test_the_outlier_panel_shows_the_optimum_and_its_exact_accuracy(C, position, loss, power):
    panel, readout = drawn(Outlier, C=C, position=position, loss=loss)
    numbers = readout["this fit"]
    w, b, slack = primal_solution(np.vstack([panel.X, (position, 2)]), np.r_[panel.y, 1], C, power)
    length = np.hypot(*w)
    accuracy = (norm.cdf(0, b - 2.5 * w[0], length) + norm.sf(0, b + 2.5 * w[0], length)) / 2
    assert numbers["width"] == pytest.approx(2 / length, abs=1e-3)
    assert numbers["Σξ"] == pytest.approx(slack.sum(), abs=1e-3)
    assert numbers["test accuracy"] == pytest.approx(accuracy, abs=5e-4)
    if C != "infinity":
        steepness = power * slack[-1] ** (power - 1) if position < 0 else 0
        assert numbers["outlier's α"] == pytest.approx(C * steepness, rel=1e-3)
    in_corners = np.array(list(product(panel.plane.get_xlim(), panel.plane.get_ylim()))) @ w + b
    assert in_corners.min() < 0 < in_corners.max()


@pytest.mark.parametrize("position", [-3, -12])
def test_a_missing_hard_margin_gets_a_note_and_no_numbers(position):
    panel, readout = drawn(Outlier, C="infinity", position=position, loss="hinge")
    assert "no hard margin" in notes(panel.plane)[0]
    assert np.isnan(list(readout["this fit"].values())).all()


@pytest.mark.parametrize("C, gamma", [*product([0.01, 1e6], [0.1, 200]), (1, 20)])
def test_the_kernel_panel_agrees_with_a_large_fresh_sample(C, gamma):
    panel, readout = drawn(KernelAndSlack, C=C, gamma=gamma)
    numbers = readout["this fit"]
    svm = SVM(C, kernel="rbf", gamma=gamma).fit(panel.X, panel.y)
    X, y = datasets.circles(100_000, noise=0.15, seed=1)
    fresh = np.mean(svm.predict(X) == 2 * y - 1)  # its standard error is at most 0.0016
    assert numbers["test accuracy"] == pytest.approx(fresh, abs=0.005)
    scores = svm.decision_function(panel.X)
    assert numbers["training accuracy"] == np.mean(panel.y * scores > 0)
    assert numbers["rows with slack"] == np.sum(panel.y * scores < 1 - 1e-6)
    assert numbers["Σξ"] == pytest.approx(len(scores) * hinge_loss(panel.y, scores), abs=1e-4)
