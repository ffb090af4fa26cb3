"""Lesson 4: answers as learners write them, and the experiments behind them."""

import numpy as np
import pytest
from sklearn import linear_model

from helpers import LogisticRegression, SoftmaxRegression, datasets
from helpers.sliders.lesson4 import ShiftWeights
from tests.course_tools.exercises.masters import solved

SIGMOID = "4-find-the-sigmoid"
PENALTY = "4-convert-the-penalty"
CONVERT = "4-convert-both-ways"
SHIFT = "4-slide-the-shift"
PROOF = "4-mend-the-proof"
FLAT = "4-count-flat-directions"
COPIES = "4-copy-the-columns"
REPORT = "4-reproduce-in-scikit-learn"


def softmax(z):
    powers = np.exp(z)
    return powers / powers.sum(axis=-1, keepdims=True)


def pins_then_centres(w, b):
    pinned = np.array([np.zeros(len(w) + 1), [*w, b]])
    return pinned - pinned.mean(axis=0)


def report(for_two=2, for_more=1, pin=lambda weights, row: weights - weights[row], **settings):
    def weights_against(X, y, C, reference):
        two = len(set(y)) == 2
        factor = for_two if two else for_more
        coef = linear_model.LogisticRegression(C=factor * C, **settings).fit(X, y).coef_
        weights = np.vstack([-coef / 2, coef / 2]) if two else coef
        return pin(weights, sorted(set(y)).index(reference))

    return {"weights_against": weights_against}


WRONG = [
    (SIGMOID, {"sigmoid_input": lambda a, b, x: b @ x - a @ x}, "sign is reversed"),
    (SIGMOID, {"sigmoid_input": lambda a, b, x: sum(a * x)}, "alone"),
    (SIGMOID, {"sigmoid_input": lambda a, b, x: softmax([a @ x, b @ x])[0]}, "itself"),
    (SIGMOID, {"first_probability": 0.182}, "higher score"),
    (SIGMOID, {"first_probability": 0.881}, "rival"),
    (SIGMOID, {"first_probability": 2 / 2.5}, "exponentials first"),
    (SIGMOID, {"first_probability": 0.82}, "three decimals"),
    (PENALTY, {"logistic_lambda": 0.6}, "penalties are not"),
    (PENALTY, {"logistic_lambda": 1.2}, "opposite directions"),
    (PENALTY, {"logistic_lambda": 0.15}, "there are two vectors"),
    (PENALTY, {"logistic_C": lambda lam, m: 1 / lam / m}, "softmax's own"),
    (PENALTY, {"logistic_C": lambda lam, m: 1 / (2 * lam * m)}, "wrong side"),
    (PENALTY, {"logistic_C": lambda lam, m: 1 / (lam / 2)}, "left out $m$"),
    (
        CONVERT,
        {"to_logistic": lambda T: (T[0, :-1] - T[1, :-1], T[0, -1] - T[1, -1])},
        "wrong class",
    ),
    (CONVERT, {"to_logistic": lambda T: (T[1, :-1], T[1, -1])}, "first is zero"),
    (CONVERT, {"to_logistic": lambda T: (2 * T[1, :-1], 2 * T[1, -1])}, "been shifted"),
    (CONVERT, {"to_logistic": lambda T: (T[1, :-1] - T[0, :-1], T[1, -1])}, "same treatment"),
    (CONVERT, {"to_softmax": lambda w, b: [[*(0 * w), 0], [*w, b]]}, "smaller penalty"),
    (CONVERT, {"to_softmax": lambda w, b: [[*-w, -b], [*w, b]]}, "surer"),
    (CONVERT, {"to_softmax": lambda w, b: pins_then_centres(w, b)[::-1]}, "swapped"),
    (CONVERT, {"to_softmax": lambda w, b: [[*(-w / 2), 0], [*(w / 2), b]]}, "shift the intercepts"),
    (CONVERT, {"to_softmax": lambda w, b: [[*(-w / 2), -b], [*(w / 2), b]]}, "differ by $2b$"),
    (SHIFT, {"boundaries_after": "a"}, "does not move"),
    (SHIFT, {"penalty_rise": 0}, "weights themselves"),
    (SHIFT, {"penalty_rise": 2.5}, "one vector"),
    (SHIFT, {"penalty_rise": 15}, "in front"),
    (SHIFT, {"penalty_rise": 3.354}, "squared length"),
    (PROOF, {"shifted_powers": lambda T, p, x: np.exp(T @ x) - np.exp(p @ x)}, "quotient"),
    (PROOF, {"shifted_powers": lambda T, p, x: np.exp(T @ x) * np.exp(p @ x)}, "minus sign"),
    (PROOF, {"shifted_powers": lambda T, p, x: np.exp(T @ x)}, "too soon"),
    (PROOF, {"shifted_powers": lambda T, p, x: softmax((T - p) @ x)}, "the probabilities"),
    (FLAT, {"flat_in_loss": 4}, "intercepts can be shifted"),
    (FLAT, {"flat_in_loss": 6}, "numbers that describe it"),
    (FLAT, {"flat_in_loss": 25}, "the loss curves"),
    (FLAT, {"flat_in_objective": 0}, "never penalised"),
    (FLAT, {"flat_in_objective": 6}, "move together"),
    (FLAT, {"flat_in_objective": 5}, "no longer flat"),
    (FLAT, {"flat_with_copy": 6}, "all by itself"),
    (FLAT, {"flat_with_copy": 12}, "twice"),
    (FLAT, {"flat_with_copy": 7}, "separately"),
    (COPIES, {"C_for_copies": 9}, "three of them"),
    (COPIES, {"C_for_copies": 0.333}, "falls to a third"),
    (COPIES, {"C_for_softmax_copies": 5}, "factors multiply"),
    (REPORT, report(for_two=1), "twice the penalty"),
    (REPORT, report(for_two=0.5), "wrong side"),
    (REPORT, report(for_more=2), "needs no change"),
    (REPORT, report(pin=lambda weights, row: weights), "as fitted"),
    (REPORT, report(pin=lambda weights, row: weights - weights[0]), "first class the reference"),
    (REPORT, report(pin=lambda weights, row: weights[row] - weights), "signs are reversed"),
    (REPORT, report(fit_intercept=False), "not softmax's weights"),
]

ALSO_RIGHT = [
    (SIGMOID, {"sigmoid_input": lambda a, b, x: np.log(np.divide(*softmax([a @ x, b @ x])))}),
    (SIGMOID, {"first_probability": 0.818}),
    (PENALTY, {"logistic_C": lambda lam, m: 1 / (lam / 2) / m}),
    (CONVERT, {"to_logistic": lambda T: [np.diff(T[:, :-1], axis=0)[0], np.diff(T[:, -1])]}),
    (CONVERT, {"to_softmax": pins_then_centres}),
    (SHIFT, {"penalty_rise": 21.725 - 14.225}),
    (PROOF, {"shifted_powers": lambda T, p, x: [np.exp((row - p) @ x) for row in T]}),
    (REPORT, report()),
    (REPORT, report(solver="newton-cg", tol=1e-10)),
    (REPORT, report(pin=lambda weights, row: (weights - weights[row]).round(2).tolist())),
]


@pytest.mark.parametrize("seed", range(5))
def test_the_conversions_turn_one_real_fit_into_the_other(seed):
    answers = solved(4)
    X, y = datasets.two_blobs(60, 20, d=2, seed=seed)
    two_rows = SoftmaxRegression(C=1 / (0.6 * len(y))).fit(X, y)
    one_row = LogisticRegression(C=answers["logistic_C"](0.6, len(y))).fit(X, y)
    assert np.isclose(one_row.C, 1 / (answers["logistic_lambda"] * len(y)))
    Theta = answers["to_softmax"](one_row.coef_[0], one_row.intercept_[0])
    assert np.allclose(Theta, np.column_stack([two_rows.coef_, two_rows.intercept_]))


def test_the_panel_shows_the_predicted_rise_and_the_same_loss():
    fitted, shifted = ShiftWeights().render(bill=2, flipper=-1)[1].values()
    assert np.isclose(shifted["penalty"] - fitted["penalty"], solved(4)["penalty_rise"])
    assert np.isclose(shifted["total loss"], fitted["total loss"])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("answer", "columns", "penalty"),
    [
        ("flat_in_loss", [0, 1, 2, 3], 0),
        ("flat_in_objective", [0, 1, 2, 3], 1),
        ("flat_with_copy", [0, 1, 2, 3, 0], 0),
    ],
)
def test_the_counts_are_those_of_a_real_hessian(answer, columns, penalty, seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(100, 4))[:, columns], np.ones(100)])
    P = softmax(X @ rng.normal(0, 0.5, (X.shape[1], 6)))
    hessian = sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(P, X))
    hessian += np.diag(([penalty] * len(columns) + [0]) * 6)
    assert np.sum(np.linalg.eigvalsh(hessian) < 1e-8) == solved(4)[answer]


@pytest.mark.parametrize("d", [1, 3])
def test_copied_columns_act_like_a_larger_c(d):
    answers = solved(4)
    for seed in range(20):
        X, y = datasets.two_blobs(40, 20, d, seed)
        wide = np.tile(X, 3)
        logistic = LogisticRegression(1).fit(wide, y).predict_proba(wide)
        two_rows = SoftmaxRegression(1).fit(wide, y).predict_proba(wide)
        for name, P in [("C_for_copies", logistic), ("C_for_softmax_copies", two_rows)]:
            assert np.allclose(LogisticRegression(answers[name]).fit(X, y).predict_proba(X), P)
        original = LogisticRegression(1).fit(X, y).predict_proba(X)
        assert logistic.max(axis=1).mean() > original.max(axis=1).mean()
    assert answers["copies_make_it"] == "b"


def test_a_fit_to_pure_noise_is_perfect_in_training_and_confidently_wrong_after():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(1020, 40)), np.arange(1020) % 2
        model = LogisticRegression(1e6).fit(X[:20], y[:20])
        assert model.score(X[:20], y[:20]) == 1
        assert np.mean(model.predict_proba(X[20:]).max(axis=1) > 0.9) > 0.7
        assert model.score(X[20:], y[20:]) == pytest.approx(0.5, abs=0.06)
    assert (solved(4)["noise_training_accuracy"], solved(4)["noise_probabilities"]) == ("c", "b")
