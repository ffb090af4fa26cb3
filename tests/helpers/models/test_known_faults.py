"""Small cases, worked by hand, of faults that users of other libraries have reported."""

import numpy as np
import pytest
from pytest import approx

from helpers import (
    SVM,
    DecisionTree,
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    gradient_check,
    metrics,
    oversample,
    sample_attributes,
    smote,
    undersample,
)
from helpers.plots.charts import table_text
from helpers.solvers.frame import Frame
from helpers.solvers.log_loss import LogLoss
from helpers.solvers.spaces import LinearSpace

ZIGZAG = [[0], [1], [2], [3]], [0, 1, 0, 1]
PETS = [[0.0], [1.0], [3.0], [2.0]], ["cat", "cat", "cat", "dog"]
WEIGHTED = [
    lambda weight: LogisticRegression(class_weight=weight),
    lambda weight: SoftmaxRegression(class_weight=weight),
    lambda weight: SVM(class_weight=weight),
    lambda weight: OneVsRest(LogisticRegression(class_weight=weight)),
]


def with_scores(scores):
    model = SoftmaxRegression().fit(np.eye(len(scores)), range(len(scores)))
    model.coef_, model.intercept_ = 0 * model.coef_, np.array(scores)
    return model.predict_proba(np.eye(len(scores)))[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shift", [1000, -1000])
def test_softmax_does_not_overflow(shift):
    assert with_scores(np.arange(3.0) + shift) == approx([0.090031, 0.244728, 0.665241], abs=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [LogisticRegression(), OneVsRest(LogisticRegression())])
def test_probabilities_far_from_the_data(model):
    assert model.fit(*ZIGZAG).predict_proba([[-1e6], [1e6]]).tolist() == [[1, 0], [0, 1]]


def test_one_vs_rest_when_every_probability_underflows():
    model = OneVsRest(LogisticRegression()).fit(np.eye(3), [0, 1, 2])
    for j, part in enumerate(model.estimators_):
        part.intercept_[0] = j - 1000
    assert model.predict_proba([[0, 0, 0]])[0] == approx([0.090031, 0.244728, 0.665241], abs=1e-6)


def test_log_of_zero():
    loss = LogLoss(Frame(np.zeros((1, 1))), np.array([0]), np.ones(1), np.eye(2))
    value, gradient = loss.value_and_gradient(np.array([[0.0, 0.0], [0.0, 800.0]]))
    assert value == 800 and gradient[:, 1].tolist() == [-1, 1]


def test_loss_and_gradient_agree_on_the_mean():
    # The mean loss + 0.05·ΣW² is 0.1 times our objective at C = 5.
    loss = LogLoss(Frame(np.zeros((2, 1))), np.array([0, 1]), np.full(2, 5.0), np.eye(2))
    loss.design[0] = [1, 2]
    theta = np.array([[1.0, 0], [-1, 0]])
    value, gradient = loss.value_and_gradient(theta)
    assert 0.1 * value == approx(2.172539) and 0.1 * gradient[:, 0] == approx([1.022412, -1.022412])

    def check(scale):
        parts = loss.value_and_gradient
        return gradient_check(lambda t: parts(t)[0], lambda t: scale * parts(t)[1], theta)

    assert check(1).passed
    assert not check(1 / 2).passed and check(1 / 2).relative_error == approx(1 / 3)


def test_two_class_softmax_is_logistic_at_twice_c():
    assert SoftmaxRegression(1).fit(*ZIGZAG).coef_[:, 0] == approx([-0.297646, 0.297646], abs=1e-6)
    assert LogisticRegression(2).fit(*ZIGZAG).coef_[0, 0] == approx(0.595291, abs=1e-6)


def test_two_class_probabilities():
    assert with_scores([-1.0, 1.0])[1] == approx(0.880797)


def test_smote_with_too_few_neighbours():
    with pytest.raises(ValueError, match=r"class dog has 3\. Use k <= 2"):
        smote(np.arange(13)[:, None], ["cat"] * 10 + ["dog"] * 3, k=5)


@pytest.mark.parametrize("sampler", [undersample, oversample, sample_attributes, smote])
def test_integer_rows_give_floats(sampler):
    options = {"k": 1} if sampler is smote else {}
    X, y = sampler(np.array([[0], [1]] + [[5]] * 9, dtype=np.uint8), [1, 1] + [0] * 9, **options)
    assert X.dtype == float
    if sampler is smote:
        assert ((X[11:] > 0) & (X[11:] < 1)).all() and len(X) == 18


@pytest.mark.parametrize("make", WEIGHTED)
def test_class_weights_go_by_label(make):
    def scores(class_weight, rows=None):
        return make(class_weight).fit(*PETS, rows).decision_function(PETS[0])

    assert scores("balanced") == approx(scores(None, [2 / 3, 2 / 3, 2 / 3, 2]), abs=1e-6)
    assert scores({"cat": 1, "dog": 3, "fox": 9}) == approx(scores(None, [1, 1, 1, 3]), abs=1e-6)
    with pytest.raises(ValueError, match="dogs"):
        scores({"cat": 1, "dogs": 3})


@pytest.mark.parametrize("make", [*WEIGHTED, lambda _: DecisionTree()])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_zero_weights_remove_rows_and_classes(make, class_weight):
    X, y = [[0], [1], [2], [3], [9], [7]], [0, 1, 0, 1, 0, 2]
    model = make(class_weight).fit(X, y, [1, 1, 1, 1, 0, 0])
    assert model.classes_.tolist() == [0, 1]
    assert model.decision_function(X) == approx(make(None).fit(*ZIGZAG).decision_function(X))
    with pytest.raises(ValueError, match="Every row has a weight of zero"):
        model.fit(X, y, [0] * 6)


@pytest.mark.parametrize("make", [*WEIGHTED, lambda _: DecisionTree()])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("left", ["cat", "dog"])
def test_weights_that_leave_one_class_give_a_model_that_predicts_it(make, class_weight, left):
    X, y = PETS
    with pytest.warns(UserWarning, match=f"Only the class '{left}'"):
        model = make(class_weight).fit(X, y, np.equal(y, left))
    assert model.classes_.tolist() == ["cat", "dog"]
    assert model.predict([[-100], [2], [100]]).tolist() == [left] * 3


def test_a_large_c_takes_no_more_steps(monkeypatch):
    steps, prepare = [], LinearSpace.prepare_step
    monkeypatch.setattr(LinearSpace, "prepare_step", lambda *a: steps.append(1) or prepare(*a))
    SVM(1).fit(*ZIGZAG)
    at_one = len(steps)
    model = SVM(1e6).fit(*ZIGZAG)
    assert (model.coef_[0, 0], model.intercept_[0]) == approx((2 / 3, -1))
    assert len(steps) - at_one <= at_one + 3


def test_no_free_support_vector():
    X, y = [[0], [1], [2], [10]], [-1, -1, 1, 1]
    model = SVM(0.1).fit(X, y)
    assert (model.coef_[0, 0], model.intercept_[0]) == approx((0.2, -1))
    model = SVM(0.01).fit(X, y)
    assert (model.coef_[0, 0], model.intercept_[0]) == approx((0.11, (-1 - 0.1) / 2))


def test_equal_rows_with_opposite_labels():
    model = SVM(1).fit([[1], [1]], [-1, 1])
    assert model.coef_[0, 0] == 0 and model.alpha_ == approx([1, 1])
    assert model.slack_.sum() == approx(2)


@pytest.mark.parametrize(("weights", "b"), [({-1: 0.5, 1: 1}, 0.5), ({-1: 1, 1: 0.5}, -1)])
def test_class_weights_are_not_swapped(weights, b):
    model = SVM(1, class_weight=weights).fit([[0], [1]], [-1, 1])
    assert (model.coef_[0, 0], model.intercept_[0]) == approx((0.5, b))


def test_precision_of_nothing():
    pair = [0, 0, 0, 1], [0, 0, 0, 0]
    assert (metrics.accuracy(*pair), metrics.recall(*pair), metrics.f1(*pair)) == (0.75, 0, 0)
    assert np.isnan(metrics.precision(*pair))
    assert table_text({"model": {"precision": metrics.precision(*pair)}}).endswith("undefined")
