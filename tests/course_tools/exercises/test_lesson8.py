"""Lesson 8: answers as learners write them, and the experiments behind the checks."""

import re
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score
from sklearn.neighbors import KNeighborsClassifier

from helpers import SoftmaxRegression, datasets, gradient_check, metrics, splits
from tests.course_tools.exercises.judging.test_derivatives import ESTIMATES
from tests.course_tools.exercises.masters import read, solved, untouched

AVERAGES = "8-three-averages"
BUG = "8-macro-f1"
IN_USE = "8-precision-in-use"
TIPPING = "8-tipping-point"
TWICE = "8-two-repairs"
ASK = "8-answer-or-ask"
FOCAL = "8-focal-slopes"
VALIDATE = "8-validate-tau"


def softmax(z):
    return np.exp(z) / np.exp(z).sum()


def labels(matrix):
    """The true and the predicted labels that have this confusion matrix."""
    return np.divmod(np.repeat(range(matrix.size), matrix.ravel()), len(matrix))


def wording():
    return "\n".join(cell.source for cell in read("solutions", 8).cells)


def f1_of_the_macro_averages(matrix):
    precision = precision_score(*labels(matrix), average="macro", zero_division=0)
    recall = metrics.balanced_accuracy(*labels(matrix))
    return 2 / (1 / precision + 1 / recall)


def class_f1s(matrix):
    return [metrics.f1(*labels(matrix), j) for j in range(len(matrix)) if matrix[:, j].any()]


def f1_through_precision(matrix, if_never_predicted=np.nan):
    with np.errstate(invalid="ignore"):
        p, r = np.diag(matrix) / matrix.sum(0), np.diag(matrix) / matrix.sum(1)
        return np.mean(np.where(np.isnan(p), if_never_predicted, 2 * p * r / (p + r)))


def columns(matrix):
    return np.diag(matrix) / matrix.sum(0)


def by_sample_weights(matrix, shares):
    y, said = labels(matrix)
    return precision_score(y, said, average=None, sample_weight=(shares / matrix.sum(1))[y])


def row_by_row(P, costs, fee, ask=-1):
    options = [*range(len(costs)), ask]
    return [options[np.argmin([*(p @ column for column in costs.T), fee])] for p in P]


def focal_loss(z, y, gamma):
    return -((1 - softmax(z)[y]) ** gamma) * np.log(softmax(z)[y])


def by_the_chain_rule(z, y, gamma, second_term=1):
    p, hot = softmax(z), np.arange(len(z)) == y
    outer = second_term * gamma * (1 - p[y]) ** (gamma - 1) * np.log(p[y])
    return (outer - (1 - p[y]) ** gamma / p[y]) * p[y] * (hot - p)


def through_log_probabilities(z, y, gamma):
    log_p = z - np.logaddexp.reduce(z)
    q, error = np.exp(log_p[y]), np.exp(log_p) - np.eye(len(z))[y]
    return (1 - q) ** gamma * (1 - gamma * q * log_p[y] / (1 - q)) * error


def through_the_jacobian(z, y, gamma):
    p = softmax(z)
    outer = gamma * (1 - p[y]) ** (gamma - 1) * np.log(p[y]) - (1 - p[y]) ** gamma / p[y]
    return outer * (np.diag(p) - np.outer(p, p))[y]


def central_difference(z, y, gamma, h):
    steps = h * np.eye(len(z))
    rises = [focal_loss(z + step, y, gamma) - focal_loss(z - step, y, gamma) for step in steps]
    return np.array(rises) / (2 * h)


def five_points(z, y, gamma, h):
    return (4 * central_difference(z, y, gamma, h) - central_difference(z, y, gamma, 2 * h)) / 3


def estimated(estimate, z, y, gamma):
    return estimate(partial(focal_loss, y=y, gamma=gamma), z)


def macro_recall(y, said):
    return recall_score(y, said, average="macro")


def on_logits(X, y, X_valid, y_valid, taus, score=macro_recall, sign=-1, neighbours=15):
    model = KNeighborsClassifier(neighbours).fit(X, y)
    Z = np.log(model.predict_proba(X_valid) + 1e-12)
    log_counts = np.log([np.sum(y == label) for label in model.classes_])
    return [score(y_valid, model.classes_[(Z + sign * t * log_counts).argmax(1)]) for t in taus]


def all_taus_at_once(X, y, X_valid, y_valid, taus):
    classes, codes = np.unique(y, return_inverse=True)
    P = KNeighborsClassifier(15, algorithm="brute").fit(X, codes).predict_proba(X_valid)
    answers = classes[np.argmax(P * np.bincount(codes) ** -taus[:, None, None], axis=2)]
    return np.array([metrics.balanced_accuracy(y_valid, said) for said in answers])


def fitted_on_the_validation_set(X, y, X_valid, y_valid, taus):
    return on_logits(X_valid, y_valid, X_valid, y_valid, taus)


def in_use(function):
    return {"precisions_in_use": function}


def deciding(function):
    return {"answer_or_ask": function}


# (exercise, the answers that differ from the master's, words that the message must hold)
WRONG = [
    (AVERAGES, {"macro_precision": (76 / 80 + 6 / 15 + 3 / 5) / 3}, "macro recall"),
    (AVERAGES, {"macro_precision": 0.7}, "rounded too far"),
    (AVERAGES, {"weighted_precision": 0.85 * 76 / 85 + 0.1 * 0.6 + 0.05 * 0.6}, "true trees"),
    (AVERAGES, {"micro_f1": (152 / 165 + 12 / 25 + 6 / 10) / 3}, "mean of three"),
    (AVERAGES, {"micro_f1": 0.919}, "each mistake once"),
    (BUG, {"macro_f1": f1_of_the_macro_averages}, "F1 of two averages"),
    (BUG, {"macro_f1": lambda matrix: np.mean(class_f1s(matrix))}, "still left out"),
    (BUG, {"macro_f1": f1_through_precision}, "0/0"),
    (BUG, {"macro_f1": partial(f1_through_precision, if_never_predicted=0)}, "never rightly"),
    (IN_USE, in_use(lambda M, s: columns(M * s)), "on the test set"),
    (IN_USE, in_use(lambda M, s: columns(np.diag(s) @ M)), "own class sizes"),
    (IN_USE, in_use(lambda M, s: columns(M / M.sum(1)[:, None] * s)), "scaled the columns"),
    (IN_USE, in_use(lambda M, s: columns(M / M.sum(1) * s[:, None])), "keepdims"),
    (TIPPING, {"even_probabilities": [0.56 / 0.8, 0.3 / 0.15, 0.14 / 0.05]}, "their sum"),
    (TIPPING, {"even_probabilities": softmax(np.log([0.448, 0.045, 0.007]))}, "twice"),
    (TIPPING, {"tipping_tau": lambda p, q, m, n: (q - p) / np.log(n / m)}, "acts on logits"),
    (TIPPING, {"tipping_tau": lambda p, q, m, n: np.log(p / q) / np.log(n / m)}, "sign"),
    (TIPPING, {"tipping_tau": lambda p, q, m, n: np.emath.logn(m / n, p / (1 - p))}, "other class"),
    (TWICE, {"after_both": "a"}, "do not add"),
    (ASK, deciding(lambda P, costs, fee: row_by_row(P, costs.T, fee)), "transposed"),
    (ASK, deciding(lambda P, costs, fee: row_by_row(P, costs, fee, len(costs))), "extra column"),
    (ASK, deciding(lambda P, costs, fee: np.argmin(P @ costs, axis=1)), "never ask"),
    (FOCAL, {"focal_slopes": partial(by_the_chain_rule, second_term=0)}, "as a constant"),
    (FOCAL, {"focal_slopes": partial(by_the_chain_rule, second_term=-1)}, "wrong sign"),
    (FOCAL, {"focal_slopes": lambda z, y, gamma: by_the_chain_rule(z, y, 2)}, "Use the argument"),
    *[
        (FOCAL, {"focal_slopes": partial(estimate, h=h)}, "numerical derivative")
        for estimate in [central_difference, five_points]
        for h in [1e-2, 3e-3, 1e-3, 2**-10, 3e-4, 1e-4, 1e-5, 1e-6]
    ],
    *[
        (FOCAL, {"focal_slopes": partial(estimated, estimate)}, "numerical derivative")
        for estimate in ESTIMATES.values()
    ],
    (VALIDATE, {"ba_by_tau": partial(on_logits, score=accuracy_score)}, "plain accuracies"),
    (VALIDATE, {"ba_by_tau": partial(on_logits, sign=1)}, "multiplied"),
    (VALIDATE, {"ba_by_tau": partial(on_logits, neighbours=5)}, "the default"),
    (VALIDATE, {"ba_by_tau": fitted_on_the_validation_set}, "Fit on `X`"),
]

ALSO_RIGHT = [
    (AVERAGES, {"macro_precision": 0.698, "weighted_precision": 0.835, "micro_f1": 0.85}),
    (BUG, {"macro_f1": lambda matrix: f1_score(*labels(matrix), average="macro")}),
    (IN_USE, in_use(by_sample_weights)),
    (TIPPING, {"even_probabilities": [0.127, 0.364, 0.509]}),
    (TIPPING, {"tipping_tau": lambda p, q, m, n: np.emath.logn(n / m, q / p)}),
    (ASK, deciding(row_by_row)),
    (FOCAL, {"focal_slopes": by_the_chain_rule}),
    (FOCAL, {"focal_slopes": through_log_probabilities}),
    (FOCAL, {"focal_slopes": through_the_jacobian}),
    (VALIDATE, {"ba_by_tau": on_logits}),
    (VALIDATE, {"ba_by_tau": all_taus_at_once}),
]


def test_the_averages_are_scikit_learns_for_the_matrix_in_the_wording():
    rows = re.findall(r"\*\*true \w+\*\*(.*)", wording())
    y, said = labels(np.array([re.findall(r"\d+", row) for row in rows], dtype=int))
    for average in ["macro", "weighted"]:
        expected = precision_score(y, said, average=average)
        assert solved(8)[f"{average}_precision"] == pytest.approx(expected)
    assert solved(8)["micro_f1"] == pytest.approx(f1_score(y, said, average="micro"))


def test_the_planted_bug_gives_the_score_in_the_wording():
    matrix = np.array([[18, 2, 0], [3, 7, 0], [2, 1, 0]])
    assert str(matrix.tolist()) in wording()
    assert f"gives {untouched(8)['macro_f1'](matrix):.2f} to the matrix" in wording()


def test_the_adjusted_logits_tie_at_the_tipping_point():
    z, counts = np.array([2.0, -1.0, 0.5]), np.array([300, 7, 60])
    tau = solved(8)["tipping_tau"](*softmax(z)[:2], *counts[:2])
    adjusted = z - tau * np.log(counts / counts.sum())
    assert adjusted[0] == pytest.approx(adjusted[1])


@pytest.mark.parametrize("seed", range(5))
def test_the_focal_slopes_pass_a_gradient_check(seed):
    z = np.random.default_rng(seed).normal(size=4)
    slopes = partial(solved(8)["focal_slopes"], y=2, gamma=seed / 2)
    assert gradient_check(partial(focal_loss, y=2, gamma=seed / 2), slopes, z).passed


@pytest.mark.parametrize("C", [0.1, 1])
@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_model_has_no_prior_left_to_remove(C, seed):
    shares = datasets.letter_shares()["English"]
    counts = np.round(450 * shares / shares.max()).astype(int)
    (X_test, y_test), (X, y) = datasets.deal_letters(150, counts, seed=seed)
    model = SoftmaxRegression(C, "balanced").fit(splits.standardise(X), y)
    Z = model.decision_function(splits.standardise(X, X_test))
    added, alone, removed = (
        metrics.recalls(y_test, (Z - tau * np.log(counts)).argmax(axis=1)) for tau in (-1, 0, 1)
    )
    assert removed.mean() < alone.mean()
    assert added @ shares > alone @ shares > removed @ shares
