"""Lesson 10: answers as learners write them, and the evidence behind the solutions."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers import gradient_check, language
from tests.course_tools.exercises.masters import solved, untouched

BITS = "10-bits-and-perplexity"
TANH = "10-tanh"
DEPTH = "10-any-depth"
TOP_P = "10-top-p-bugs"
TWICE = "10-softmax-twice"
SCIKIT_LEARN = "10-in-scikit-learn"


def mean_loss(Z, Y):
    """It takes complex logits too."""
    return np.sum(Y * (np.log(np.exp(Z).sum(axis=1, keepdims=True)) - Z)) / len(Y)


def tanh_loss(W, Theta, X, Y):
    return mean_loss(np.tanh(X @ W.T) @ Theta.T, Y)


def deep_loss(first, rest, X, Y):
    Z = X @ first.T
    for W in rest:
        Z = (Z * (Z.real > 0)) @ W.T
    return mean_loss(Z, Y)


def central(f, h=1e-5):
    return (f(h) - f(-h)) / (2 * h)


def five_point(f, h=1e-4):
    return (8 * (f(h) - f(-h)) - f(2 * h) + f(-2 * h)) / (12 * h)


def complex_step(f):
    return f(1e-30j).imag / 1e-30


def estimated(rule, loss, W, *others):
    nudges = np.eye(W.size).reshape(-1, *W.shape)
    slopes = [rule(lambda h, nudge=nudge: loss(W + h * nudge, *others)) for nudge in nudges]
    return np.reshape(slopes, W.shape)


def estimated_deep(rule, weights, X, Y):
    return estimated(rule, deep_loss, weights[0], weights[1:], X, Y)


def tanh_by_examples(W, Theta, X, Y):
    slopes = []
    for x, label in zip(X, Y):
        errors = softmax(Theta @ np.tanh(W @ x)) - label
        slopes.append(np.outer(Theta.T @ errors / np.cosh(W @ x) ** 2, x))
    return np.mean(slopes, axis=0)


def deep_by_recursion(weights, X, Y):
    def errors(U, later):
        if not later:
            return np.exp(log_softmax(U, axis=1)) - Y
        return np.where(U > 0, errors(U.clip(0) @ later[0].T, later[1:]) @ later[0], 0)

    return np.einsum("ir,iq->rq", errors(X @ weights[0].T, weights[1:]), X) / len(X)


def top_p_by_loop(p, mass):
    chances = np.zeros(len(p))
    while chances.sum() < mass:
        best = np.argmax(p - chances)
        chances[best] = p[best]
    return chances / chances.sum()


def top_p_by_helper(p, mass):
    kept = p * language.top_p(p, mass)
    return kept / kept.sum()


def only_rescaled(p, mass):
    chances = untouched(10)["top_p_chances"](p, mass)
    return chances / chances.sum()


def by_pipeline(model, contexts, y, new_contexts):
    pipeline = make_pipeline(OneHotEncoder(handle_unknown="ignore"), model).fit(contexts, y)
    P = np.zeros((len(new_contexts), 27))
    P[:, pipeline.classes_] = pipeline.predict_proba(new_contexts)
    return P


def by_passes(passes, seed, contexts, y, new_contexts):
    encoder = OneHotEncoder(categories=[list(range(27))] * contexts.shape[1]).fit(contexts)
    model = MLPClassifier([32], learning_rate_init=0.03, random_state=seed)
    for _ in range(passes):
        model.partial_fit(encoder.transform(contexts), y, classes=range(27))
    return model.predict_proba(encoder.transform(new_contexts))


NETWORK = MLPClassifier([32], learning_rate_init=0.03, max_iter=20, random_state=0)
RULES = {central: "numerical derivative", five_point: "numerical derivative"}
RULES[complex_step] = "complex step"

ALSO_RIGHT = [
    (BITS, {"perplexity": (2 * 4 * 4 * 128) ** 0.25}),
    (TANH, {"tanh_gradient": tanh_by_examples}),
    (DEPTH, {"first_layer_gradient": deep_by_recursion}),
    (TOP_P, {"top_p_chances": top_p_by_loop}),
    (TOP_P, {"top_p_chances": top_p_by_helper}),
    (TWICE, {"least_bits": 3.401}),
    (SCIKIT_LEARN, {"next_letter_probabilities": partial(by_pipeline, NETWORK)}),
    *((SCIKIT_LEARN, {"next_letter_probabilities": partial(by_passes, 20, s)}) for s in (1, 2, 3)),
]
WRONG = [
    *(
        (TANH, {"tanh_gradient": partial(estimated, rule, tanh_loss)}, words)
        for rule, words in RULES.items()
    ),
    *(
        (DEPTH, {"first_layer_gradient": partial(estimated_deep, rule)}, words)
        for rule, words in RULES.items()
    ),
    (TOP_P, {"top_p_chances": only_rescaled}, "Look at what"),
    (SCIKIT_LEARN, {"next_letter_probabilities": partial(by_passes, 1, 0)}, "all 20 passes"),
    (
        SCIKIT_LEARN,
        {"next_letter_probabilities": partial(by_pipeline, LogisticRegression())},
        "as in softmax alone",
    ),
    (
        SCIKIT_LEARN,
        {"next_letter_probabilities": lambda _, y, new: np.full((len(new), 27), 1 / 27)},
        "no use of scikit-learn",
    ),
]


def test_the_slopes_found_by_hand_are_the_measured_ones():
    x, Theta = np.array([1, 2]), np.array([[2, 1], [0, 4]])

    def loss(u):
        return -log_softmax(Theta @ np.maximum(u, 0) + [-4, 0])[0]

    W = np.array([[0, 1], [1, -1]])
    assert estimated(central, loss, W @ x) == approx(solved(10)["unit_errors"])
    measured = estimated(central, lambda W: loss(W @ x), W)
    assert measured == approx(np.array(solved(10)["slopes_of_W"]))


@pytest.mark.parametrize("seed", range(3))
def test_both_gradients_pass_the_check(seed):
    rng = np.random.default_rng(seed)
    X, W, *rest = (rng.normal(size=shape) for shape in [(6, 3), (5, 3), (4, 5), (4, 4)])
    Y = np.eye(4)[rng.integers(4, size=6)]
    tanh, deep = solved(10)["tanh_gradient"], solved(10)["first_layer_gradient"]
    others = {"Theta": rest[0], "X": X, "Y": Y}
    assert gradient_check(partial(tanh_loss, **others), partial(tanh, **others), W).passed
    loss = partial(deep_loss, rest=rest, X=X, Y=Y)
    assert gradient_check(loss, lambda W: deep([W, *rest], X, Y), W).passed


def test_the_planted_sampler_returns_nothing_for_the_hints_input():
    assert not untouched(10)["top_p_chances"](np.array([0.03, 0.95, 0.02]), 0.9).any()


def test_no_logits_beat_the_bound_on_softmax_twice():
    Z = np.random.default_rng(0).normal(size=(2000, 27)) * np.geomspace(0.1, 100, 2000)[:, None]
    losses = -log_softmax(softmax(Z, axis=1), axis=1) / np.log(2)
    assert losses.min() == approx(solved(10)["least_bits"])
