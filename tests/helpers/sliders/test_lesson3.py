"""Lesson 3's panels against scikit-learn's fits and SciPy's softmax and normal distribution."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import log_softmax, softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from helpers import datasets, splits
from helpers.sliders.lesson3 import LearningRate, SideBySide, StepSize

ROW = [(-3, 0), (0, 0), (3, 0)]


def numbers(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    return panel.draw(**values)


def reference(X, y, C=1.0, weights=None):
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(X, y, weights)
    return np.column_stack([model.coef_, model.intercept_])


@pytest.fixture(scope="module")
def birds():
    train, _, species, _ = splits.train_test(*datasets.penguins())
    X1 = np.column_stack([splits.standardise(train), np.ones(len(train))])
    return X1, np.unique(species, return_inverse=True)[1]


def objective(Theta, X1, y, C=1.0):
    return np.sum(Theta[:, :2] ** 2) / 2 - C * log_softmax(X1 @ Theta.T, 1)[range(len(y)), y].sum()


def gradient(Theta, X1, y, C=1.0):
    return Theta * [1, 1, 0] + C * (softmax(X1 @ Theta.T, 1) - np.eye(3)[y]).T @ X1


def checked(h, claim="right", formula="central"):
    return numbers(StepSize, h=h, claim=claim, formula=formula)["gradient check"]


@pytest.mark.parametrize("formula, back", [("central", 1), ("one-sided", 0)])
def test_the_longest_step_shows_the_true_slope_and_the_chords(birds, formula, back):
    Theta, nudge = StepSize().Theta, np.outer([1, 0, 0], [0, 0, 1])
    rise = objective(Theta + nudge, *birds) - objective(Theta - back * nudge, *birds)
    shown = checked(1, formula=formula)
    assert shown["claimed slope"] == pytest.approx(gradient(Theta, *birds)[0, 2])
    assert shown["measured slope"] == pytest.approx(rise / (1 + back))


def test_only_a_right_gradient_passes_and_only_at_a_middling_step():
    assert [checked(h)["verdict"] for h in (1, 1e-5, 1e-14)] == ["fails", "passes", "fails"]
    for h, claim in product(StepSize.controls["h"].values, ["divided by m", "penalised intercept"]):
        assert checked(h, claim)["verdict"] == "fails"


@pytest.mark.parametrize("rate, C", [(1e-4, 0.1), (1e-4, 10), (0.05, 1), (1, 0.1)])
def test_the_descent_panel_shows_where_100_steps_end(birds, rate, C):
    X1, y = birds
    Theta = np.zeros((3, 3))
    for _ in range(100):
        Theta = Theta - rate * gradient(Theta, X1, y, C)
    shown = numbers(LearningRate, rate=rate, C=C)["at the end"]
    assert shown["J"] == pytest.approx(objective(Theta, X1, y, C), rel=1e-5)
    assert shown["minimum of J"] == pytest.approx(objective(reference(X1[:, :2], y, C), X1, y, C))
    assert shown["training accuracy"] == np.mean((X1 @ Theta.T).argmax(axis=1) == y)


def test_an_overshooting_rate_shows_in_the_objective_and_not_in_the_accuracy():
    good, large, huge = (
        numbers(LearningRate, rate=rate, C=C)["at the end"]
        for rate, C in [(0.05, 1), (0.2, 1), (1, 10)]
    )
    assert good["steps uphill"] == 0 and large["steps uphill"] > 10
    assert large["training accuracy"] > 0.95
    assert 10 * huge["minimum of J"] < huge["J"] < np.inf


def exact_recall(Theta, j):
    """Class j wins where both rivals' scores minus its own, a normal pair, are below 0."""
    behind = np.delete(Theta - Theta[j], j, axis=0)
    W = behind[:, :2]
    return multivariate_normal(behind @ [*ROW[j], 1], W @ W.T, allow_singular=True).cdf([0, 0])


@pytest.mark.parametrize("middle, weights", list(product([1, 30, 300], ["none", "by counts"])))
def test_both_models_recalls_are_exact(middle, weights):
    X, y = datasets.blobs([300, middle, 300], ROW)
    row_weights = np.where(y == 1, 1 if weights == "none" else 300 / middle, 1.0)
    fits = {
        "one-vs-rest": np.vstack([reference(X, y == j, 1, row_weights) for j in range(3)]),
        "softmax": reference(X, y, 1, row_weights),
    }
    shown = numbers(SideBySide, middle=middle, weights=weights)
    for name, Theta in fits.items():
        expected = [exact_recall(Theta, j) for j in range(3)]
        assert list(shown[name].values()) == pytest.approx(expected, abs=3e-4)
