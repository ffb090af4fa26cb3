"""Laws that every fit obeys, on small random problems."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import SVM, DecisionTree, LogisticRegression, OneVsRest, SoftmaxRegression, datasets

MODELS = [
    LogisticRegression(),
    SoftmaxRegression(),
    OneVsRest(LogisticRegression()),
    SVM(),
    SVM(loss="squared_hinge"),
    SVM(kernel="rbf"),
    SVM(kernel="rbf", loss="squared_hinge"),
    DecisionTree(3),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    m, n = draw(st.integers(6, 40)), draw(st.integers(1, 8))
    y = np.r_[0, 1, rng.integers(2, size=m - 2)]
    X = rng.normal(size=(m, n)) + draw(st.sampled_from([0, 1, 4])) * y[:, None]
    return X, y, draw(st.sampled_from([0.01, 1, 100])), rng


def scores(model, C, X, y, at, weights=None):
    model = copy.deepcopy(model)
    getattr(model, "estimator", model).C = C
    return model.fit(X, y, weights).decision_function(at)


def same(a, b):
    return a == pytest.approx(b, abs=1e-4, rel=1e-4)


@every_model
@given(problem=problems())
def test_weights_equal_duplication(model, problem):
    X, y, C, rng = problem
    counts = np.r_[1, 2, rng.integers(4, size=len(y) - 2)]
    repeated = np.repeat(X, counts, axis=0), np.repeat(y, counts)
    assert same(scores(model, C, X, y, X, counts), scores(model, C, *repeated, X))


@every_model
@given(problem=problems())
def test_row_order_and_label_names_do_not_matter(model, problem):
    X, y, C, rng = problem
    order, names = rng.permutation(len(y)), np.array(["ant", "bee"])
    assert same(scores(model, C, X, y, X), scores(model, C, X[order], names[y[order]], X))


@every_model
@given(problem=problems())
def test_swapping_the_labels_mirrors_the_scores(model, problem):
    X, y, C, _ = problem
    before, after = scores(model, C, X, y, X), scores(model, C, X, 1 - y, X)
    assert same(before, -after)


@every_model
@given(problem=problems())
def test_a_shift_moves_only_the_intercept(model, problem):
    X, y, C, rng = problem
    moved = X + 1e4 * rng.normal(size=X.shape[1])
    assert same(scores(model, C, X, y, X), scores(model, C, moved, y, moved))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@given(problem=problems())
def test_kkt_conditions(kernel, loss, problem):
    X, y, C, rng = problem
    weights, signs = rng.uniform(0.5, 2, len(y)), 2 * y - 1
    model = SVM(C, loss, kernel).fit(X, y, weights)
    alpha, margins = model.alpha_, signs * model.decision_function(X)
    assert model.slack_ == pytest.approx(np.maximum(1 - margins, 0), abs=1e-9)
    assert alpha.min() >= 0 and abs(alpha @ signs) < 1e-9 * alpha.sum()
    assert np.array_equal(model.support_, np.flatnonzero(alpha))
    assert not alpha[margins > 1.001].any()
    if loss == "hinge":
        assert (alpha <= C * weights).all()
        assert alpha[margins < 0.999] == pytest.approx(C * weights[margins < 0.999], rel=1e-5)
    else:
        assert same(alpha, 2 * C * weights * model.slack_)
    if kernel == "linear":
        assert same(model.coef_[0], (alpha * signs) @ X)


@every_model
def test_inputs_are_neither_changed_nor_kept(model):
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(20, 2)), np.arange(20) % 2, rng.random(20)
    probe = X.copy()
    for array in (X, y, weights):
        array.flags.writeable = False
    before = model.fit(X, y, weights).decision_function(X)
    X.flags.writeable = True
    X += 1
    assert np.array_equal(model.decision_function(probe), before)


@pytest.mark.parametrize("gamma", [0.1, 1, 5, 20])
@pytest.mark.parametrize("C", [5e4, 1e6])
def test_rows_outside_the_margin_are_not_support_at_a_huge_c(C, gamma):
    X, y = datasets.circles(120, noise=0.15, flipped=0.1)
    model = SVM(C, kernel="rbf", gamma=gamma).fit(X, y)
    assert ((2 * y - 1) * model.decision_function(X))[model.support_].max() < 1.001
