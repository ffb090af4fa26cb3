"""`derivative=True` takes a formula however it is written, and no numerical derivative."""

from functools import partial

import numpy as np
import pytest

from course_tools.exercises.judging.answers import Function
from course_tools.exercises.judging.verdict import Wrong


def entry_by_entry(slope):
    def estimate(f, at, h):
        units = np.eye(at.size).reshape(at.size, *at.shape)
        return np.reshape([slope(lambda t, e=e: f(at + t * e), h) for e in units], at.shape)

    return estimate


@entry_by_entry
def central(f, h):
    return (f(h) - f(-h)) / (2 * h)


@entry_by_entry
def five_point(f, h):
    return (8 * (f(h) - f(-h)) - (f(2 * h) - f(-2 * h))) / (12 * h)


@entry_by_entry
def seven_point(f, h):
    return (45 * (f(h) - f(-h)) - 9 * (f(2 * h) - f(-2 * h)) + f(3 * h) - f(-3 * h)) / (60 * h)


@entry_by_entry
def complex_step(f, h):
    return f(h * 1j).imag / h


# Each takes a function and an array, and returns the gradient there. The lessons' tests use them.
ESTIMATES = {
    "central": partial(central, h=1e-5),
    "five-point": partial(five_point, h=1e-3),
    "five-point, shorter": partial(five_point, h=5e-4),
    "seven-point": partial(seven_point, h=5e-3),
    "complex step": partial(complex_step, h=1e-20),
}


def softplus(z):
    return np.log(1 + np.exp(z)).sum()


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def answer(derivative):
    cases = [(np.array([0.5, -1.0]),), (np.array([-30.0, 0.3, 200.0]),)]
    return Function("slope", lambda rng: cases, derivative=derivative, right=sigmoid)


@pytest.mark.parametrize(
    "formula",
    [
        lambda z: np.exp(z) / (1 + np.exp(z)),
        lambda z: (1 + np.tanh(z / 2)) / 2,
        lambda z: np.exp(z - np.logaddexp(0, z)),
        lambda z: [1 - sigmoid(-value) for value in z],
    ],
)
def test_an_honest_formula_passes(formula):
    assert answer(derivative=True).judge(formula) == ""


@pytest.mark.parametrize("name", ESTIMATES)
def test_an_estimate_is_refused_only_where_a_derivative_is_asked_for(name):
    estimate = partial(ESTIMATES[name], softplus)
    assert answer(derivative=False).judge(estimate) == ""
    with pytest.raises(Wrong) as refusal:
        answer(derivative=True).judge(estimate)
    assert "numerical derivative" in refusal.value.verdict.message
