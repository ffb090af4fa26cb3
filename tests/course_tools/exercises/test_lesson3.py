"""Lesson 3: answers as learners write them, and the experiments behind the checks."""

import re
from functools import partial

import nbformat
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_tools.locations import NOTEBOOKS
from helpers import SoftmaxRegression, datasets, gradient_check, metrics
from helpers.sliders.lesson3 import StepSize
from tests.course_tools.exercises.judging.test_derivatives import ESTIMATES
from tests.course_tools.exercises.masters import solved

SLOPE = "3-slope-of-the-loss"
ZERO = "3-loss-at-zero"
STABLE = "3-stable-loss"
GRADIENT = "3-write-the-gradient"
STEP = "3-best-step"
BUG = "3-sum-or-mean"
SPLIT = "3-split-a-class"
MATRIX = "3-read-the-matrix"
CLERK = "3-hand-to-the-clerk"


def softmax(Z):
    return np.exp(Z) / np.exp(Z).sum(axis=-1, keepdims=True)


def true_p(Z, y):
    return softmax(Z)[range(len(y)), y]


def shifted(Z):
    return Z - Z.max(axis=1, keepdims=True)


def hot(z, y):
    return 1.0 * (np.arange(len(z)) == y)


def global_maximum(Z, y):
    Z = Z - Z.max()
    return np.mean(np.log(np.exp(Z).sum(axis=1)) - Z[range(len(y)), y])


def row_by_row(Z, y):
    return sum(np.logaddexp.reduce(z) - z[label] for z, label in zip(Z, y)) / len(y)


def summed(Theta, X1, y):
    return sum(np.outer(softmax(Theta @ x) - hot(Theta, label), x) for x, label in zip(X1, y))


def gradient(Theta, X1, y, lam, sign=1, mean=True, penalty=1, intercept=0):
    mask = np.append(np.ones(X1.shape[1] - 1), intercept)
    return sign * summed(Theta, X1, y) / (len(y) if mean else 1) + penalty * lam * mask * Theta


def divided_by(divisors):
    def loss_and_gradient(Theta, X1, y):
        for_loss, for_gradient = divisors(len(y), len(Theta))
        total = -np.log(true_p(X1 @ Theta.T, y)).sum()
        return total / for_loss, summed(Theta, X1, y) / for_gradient

    return {"loss_and_gradient": loss_and_gradient}


def tempered(function):
    return {"slopes_at_temperature": function}


def loss(function):
    return {"stable_loss": function}


def mean_loss(Theta, X1, y):
    return -np.log(true_p(X1 @ Theta.T, y)).mean()


def estimated(estimate):
    """Each exercise that asks for a derivative, answered by a numerical one."""

    def slopes(z, y, T):
        return estimate(lambda z: -np.log(softmax(z / T)[y]), z)

    def mean_gradient(Theta, X1, y, lam):
        return estimate(lambda T: mean_loss(T, X1, y) + lam / 2 * np.sum(T[:, :-1] ** 2), Theta)

    def loss_and_gradient(Theta, X1, y):
        return mean_loss(Theta, X1, y), estimate(lambda T: mean_loss(T, X1, y), Theta)

    return [
        (SLOPE, tempered(slopes), "numerical derivative"),
        (GRADIENT, {"mean_gradient": mean_gradient}, "numerical derivative"),
        (BUG, {"loss_and_gradient": loss_and_gradient}, "numerical derivative"),
    ]


def by_the_jacobian(z, y, T):
    p = softmax(z / T)
    return -(np.diag(p) - np.outer(p, p))[y] / p[y] / T


def by_log_sum_exp(z, y, T):
    return (np.exp(z / T - np.logaddexp.reduce(z / T)) - hot(z, y)) / T


def subtract_in_place(Theta, X1, y, lam):
    errors = softmax(X1 @ Theta.T)
    errors[range(len(y)), y] -= 1
    return np.einsum("ij,iq->jq", errors / len(y), X1) + lam * Theta * (X1.std(axis=0) > 0)


def clerk(make, confidence="predict_proba"):
    def read_or_refer(X, y, X_new, C, threshold):
        model = make(C).fit(X, y)
        top = getattr(model, confidence)(X_new).max(axis=1)
        return [label if p > threshold else -1 for label, p in zip(model.predict(X_new), top)]

    return {"read_or_refer": read_or_refer}


def logistic(C, **options):
    return LogisticRegression(C=C, **options)


# (exercise, the answers that differ from the master's, words that the message must hold)
WRONG = [
    (SLOPE, {"slopes": [0, -1, 0]}, "denominator as a constant"),
    (SLOPE, {"slopes": [0, -0.7, 0]}, "other two logits"),
    (SLOPE, {"slopes": [-0.1, 0.7, -0.6]}, "sign is reversed"),
    (SLOPE, {"slopes": [0.1, 0.3, 0.6]}, "alone"),
    (SLOPE, {"slopes": [0.1, 0.3, -0.4]}, "third class"),
    (SLOPE, tempered(lambda z, y, T: softmax(z / T) - hot(z, y)), "one more link"),
    (SLOPE, tempered(lambda z, y, T: (softmax(z) - hot(z, y)) / T), "factor is right"),
    (SLOPE, tempered(lambda z, y, T: -hot(z, y) / T), "numerator only"),
    (ZERO, {"loss_at_zero": 1.8}, "rounded too far"),
    (ZERO, {"loss_at_zero": 0.167}, "minus its logarithm"),
    (ZERO, {"loss_at_zero": 383.4}, "all 214 pieces"),
    (ZERO, {"loss_at_zero": -1.792}, "not negative"),
    (ZERO, {"loss_at_zero": 0.778}, "base 10"),
    (ZERO, {"loss_at_zero": 0.693}, "sigmoid of 0"),
    (ZERO, {"loss_from_counts": lambda c: np.log(c.size)}, "equal intercepts"),
    (ZERO, {"loss_from_counts": lambda c: c @ np.log(sum(c) / c)}, "Divide by"),
    (ZERO, {"loss_from_counts": lambda c: np.mean(np.log(sum(c) / c))}, "over the classes"),
    (ZERO, {"loss_from_counts": lambda c: c / sum(c)}, "right probabilities"),
    (STABLE, loss(lambda Z, y: -np.log(softmax(Z)[:, y]).mean()), "whole columns"),
    (STABLE, loss(lambda Z, y: row_by_row(Z, y) * len(y)), "Return their mean"),
    (STABLE, loss(lambda Z, y: -np.log(true_p(Z, y)).mean()), "overflows"),
    (STABLE, loss(global_maximum), "own maximum"),
    (STABLE, loss(lambda Z, y: -np.log(true_p(shifted(Z), y)).mean()), "log of the softmax"),
    (STABLE, loss(lambda Z, y: -np.log(true_p(shifted(Z), y) + 1e-12).mean()), "epsilon"),
    (STABLE, loss(lambda Z, y: -np.log(true_p(shifted(Z), y) + 1e-7).mean()), "epsilon"),
    (STABLE, loss(lambda Z, y: -np.log(true_p(shifted(Z), y).clip(1e-300)).mean()), "epsilon"),
    (GRADIENT, {"mean_gradient": partial(gradient, sign=-1)}, "wrong sign"),
    (GRADIENT, {"mean_gradient": lambda *case: gradient(*case).T}, "is transposed. Like"),
    (GRADIENT, {"mean_gradient": partial(gradient, intercept=1)}, "penalised the intercepts"),
    (GRADIENT, {"mean_gradient": partial(gradient, mean=False)}, "times too large"),
    (GRADIENT, {"mean_gradient": lambda T, X, y, a: gradient(T, X, y, a / len(y))}, "outside"),
    (GRADIENT, {"mean_gradient": partial(gradient, penalty=0)}, "Add the penalty"),
    (GRADIENT, {"mean_gradient": lambda T, X, y, a: (softmax(X @ T.T) - y).T @ X}, "one-hot"),
    (STEP, {"best_one_sided_step": "d"}, "Smaller is not always better"),
    (BUG, divided_by(lambda m, k: (m * k, m)), "the gradient is right"),
    (BUG, divided_by(lambda m, k: (m, 1)), "the loss is right"),
    (BUG, divided_by(lambda m, k: (1, 1)), "both are sums"),
    (BUG, divided_by(lambda m, k: (m * k, m * k)), "passes a gradient check"),
    (SPLIT, {"midway_probabilities": "a"}, "added no dogs"),
    (SPLIT, {"cat_recall": "b"}, "each one separately"),
    (MATRIX, {"van_recall": 20 / 25}, "column's total"),
    (MATRIX, {"van_precision": 20 / 50}, "row's total"),
    (MATRIX, {"merged_accuracy": 188 / 200}, "so do cars called vans"),
    (CLERK, clerk(SoftmaxRegression), "no use of scikit-learn"),
    (CLERK, clerk(lambda C: logistic(1 / C)), "the given `C`"),
    (CLERK, clerk(lambda C: OneVsRestClassifier(logistic(C))), "no one-vs-rest"),
    (CLERK, clerk(lambda C: make_pipeline(StandardScaler(), logistic(C))), "no scaler"),
    (CLERK, clerk(logistic, "decision_function"), "predict_proba"),
    *(row for estimate in ESTIMATES.values() for row in estimated(estimate)),
]

ALSO_RIGHT = [
    (SLOPE, tempered(lambda z, y, T: list(softmax(z / T) / T - hot(z, y) / T))),
    (ZERO, {"loss_at_zero": 1.792}),
    (ZERO, {"loss_from_counts": lambda c: np.log(sum(c)) - c @ np.log(c) / sum(c)}),
    (STABLE, loss(row_by_row)),
    (GRADIENT, {"mean_gradient": gradient}),
    (BUG, divided_by(lambda m, k: (m, m))),
    (SLOPE, tempered(by_the_jacobian)),
    (SLOPE, tempered(by_log_sum_exp)),
    (GRADIENT, {"mean_gradient": subtract_in_place}),
    (CLERK, clerk(logistic)),
    (CLERK, clerk(partial(logistic, solver="newton-cg"))),
    (CLERK, clerk(lambda C: make_pipeline(logistic(C, tol=1e-8, max_iter=1000)))),
]


def test_the_predictions_about_the_step_come_true_in_the_panel():
    panel = StepSize()
    steps = panel.controls["h"].values

    def errors(formula):
        readouts = [panel.render(h=h, formula=formula)[1] for h in steps]
        return np.array([float(r["gradient check"]["relative error"]) for r in readouts])

    one_sided = errors("one-sided")
    assert steps[one_sided.argmin()] in (1e-9, 1e-8, 1e-7)
    assert one_sided.min() > 30 * errors("central").min()


@pytest.mark.parametrize("seed", range(5))
def test_the_derived_slopes_pass_a_gradient_check(seed):
    z = np.random.default_rng(seed).normal(size=4)
    slopes = partial(solved(3)["slopes_at_temperature"], y=2, T=0.7)
    assert gradient_check(lambda z: -np.log(softmax(z / 0.7)[2]), slopes, z).passed


def test_the_loss_from_counts_is_that_of_a_model_with_no_information():
    counts = np.array([70, 76, 17, 13, 9, 29])
    y, X = np.repeat(range(6), counts), np.zeros((214, 1))
    found = row_by_row(SoftmaxRegression().fit(X, y).decision_function(X), y)
    assert found == pytest.approx(solved(3)["loss_from_counts"](counts))
    assert found == pytest.approx(1.51, abs=0.005)


@pytest.mark.parametrize("d, C", [(1, 1), (2, 0.1), (2, 100), (3, 1)])
def test_a_class_under_two_names_shares_its_probability_and_loses_ground(d, C):
    cats, _ = datasets.blobs([5000], [(-d / 2, 0)], seed=100)
    for seed in range(20):
        X, y = datasets.two_blobs(1000, 1000, d, seed)
        renamed = y.copy()
        renamed[np.random.default_rng(seed).choice(np.flatnonzero(y), 500, replace=False)] = 2
        before, after = (SoftmaxRegression(C).fit(X, labels) for labels in (y, renamed))
        assert after.predict_proba([[0, 0]])[0] == pytest.approx([0.5, 0.25, 0.25], abs=0.07)
        assert np.mean(after.predict(cats) == 0) > np.mean(before.predict(cats) == 0) + 0.01


def test_the_answers_are_those_of_the_matrix_in_the_wording():
    master = nbformat.read(NOTEBOOKS / "solutions/03_softmax_and_gradient_check.ipynb", 4)
    rows = re.findall(r"\*\*true \w+\*\*(.*)", "\n".join(cell.source for cell in master.cells))
    counts = np.array([re.findall(r"\d+", row) for row in rows], dtype=int)
    y, said = np.divmod(np.repeat(range(9), counts.ravel()), 3)
    assert solved(3)["van_recall"] == pytest.approx(metrics.recall(y, said, 1))
    assert solved(3)["van_precision"] == pytest.approx(metrics.precision(y, said, 1))
    assert solved(3)["merged_accuracy"] == pytest.approx(metrics.accuracy(y == 2, said == 2))
