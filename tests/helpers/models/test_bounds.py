"""An α at a bound is exactly there, and a row on its margin has a slack of exactly 0."""

import numpy as np
import pytest

from helpers import SVM, datasets

kernels = pytest.mark.parametrize("kernel", ["linear", "rbf"])
losses = pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])


def assert_exact_cases(model, X, y, weights):
    model.fit(X, y, weights)
    alpha, slack, cap, signs = model.alpha_, model.slack_, model.C * weights, 2 * y - 1
    short = 1 - signs * model.decision_function(X)
    inside, outside = short > 1e-8, short < -1e-8
    assert np.array_equal(slack > 0, inside)
    assert slack == pytest.approx(np.maximum(short, 0), abs=1e-8)
    assert not alpha[outside].any() and abs(alpha @ signs) < 1e-10 * alpha.sum()
    if model.loss == "hinge":
        assert inside.any() and np.array_equal(alpha[inside], cap[inside])
        assert ((alpha == cap) | (alpha < cap * (1 - 1e-9))).all()
    else:
        assert np.array_equal(alpha > 0, inside)


@kernels
@losses
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize("C", [1e-3, 0.1, 1, 100])
def test_overlapping_clouds(kernel, loss, weighted, repeated, C):
    for seed in range(3):
        X, y = datasets.two_blobs(70, 30, d=1.5, seed=seed)
        weights = np.random.default_rng(seed).uniform(0.2, 5, 100) if weighted else np.ones(100)
        assert_exact_cases(SVM(C, loss, kernel), X.round() if repeated else X, y, weights)


@losses
@pytest.mark.parametrize("rare_weight", [1.0, 7.3])
@pytest.mark.parametrize("d", [0.2, 2])
def test_enough_rows_to_merge(loss, rare_weight, d):
    X, y = datasets.two_blobs(8000, 1000, d)
    assert_exact_cases(SVM(0.7, loss), X, y, np.where(y, rare_weight, 1))


def test_a_row_can_be_capped_and_on_its_margin():
    model = SVM(C=2).fit([[0], [1]], [0, 1])
    assert model.alpha_.tolist() == [2, 2] and model.slack_.tolist() == [0, 0]


@kernels
def test_c_equal_to_the_hard_margins_largest_alpha(kernel):
    X, y = datasets.two_blobs(20, 20, d=7)
    hard = SVM(np.inf, kernel=kernel).fit(X, y)
    soft = SVM(hard.alpha_.max(), kernel=kernel).fit(X, y)
    assert soft.alpha_.max() == soft.C and not soft.slack_.any()


@pytest.mark.parametrize(("loss", "C", "edge"), [("hinge", 5, 1), ("squared_hinge", 0.25, 2)])
def test_a_row_can_be_on_its_margin_and_not_support(loss, C, edge):
    model = SVM(C, loss).fit([[-1, 0], [1, 0], [edge, 3]], [0, 1, 1])
    assert model.decision_function([[edge, 3]]) == pytest.approx(1)
    assert model.support_.tolist() == [0, 1] and model.slack_[2] == 0


@losses
def test_a_useless_feature_gets_exactly_no_weight(loss):
    model = SVM(1, loss).fit([[0.1], [0.7], [0.4], [0.3], [0.5]], [0, 0, 0, 1, 1])
    assert model.coef_[0, 0] == 0
