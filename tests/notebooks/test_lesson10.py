"""Every move, edit and line of code that lesson 10 suggests does what its text says."""

import re

import nbformat
import numpy as np
import pytest
from pytest import approx

from course_tools.locations import NOTEBOOKS
from harness.moves import Hand
from helpers import language
from helpers.sliders.lesson10 import Writer

CELLS = {c.id: c.source for c in nbformat.read(NOTEBOOKS / "10_language_model.ipynb", 4).cells}


@pytest.fixture
def lesson():
    """The lesson's functions, without its experiments."""
    names = {}
    for id in ["imports", "examples", "softmax-gradients", "forward", "backpropagate", "write"]:
        exec(CELLS[id], names)
    exec(CELLS["train"].partition("\nlinear,")[0], names)
    return names


def quoted(id, start):
    return re.search(rf"`({re.escape(start)}.*?)`", CELLS[id])[1]


def test_writer():
    hand = Hand(Writer)

    def real(numbers):
        return numbers["real words"] / numbers["words written"]

    plain, cool, cold = (hand.move(T=T) for T in (1, 0.5, 0.1))
    assert min(real(cool), real(cold)) > max(0.75, real(plain))
    assert cold["different words"] < min(cool["different words"], cold["words written"] / 2)

    hot = hand.move(T=2)
    assert real(hot) < 0.3 and hot["letters kept"] == 27
    cut = hand.move(mass=0.5)
    assert real(cut) > 0.5 and cut["letters kept"] < 10


def test_without_the_relus_slope_only_the_first_layer_fails(lesson, capsys):
    exec(CELLS["backpropagate"].replace(quoted("break-it", "*"), ""), lesson)
    exec(CELLS["gradient-check"], lesson)
    assert capsys.readouterr().out == "gradient check: W FAILS, c FAILS, Theta passes, b passes\n"


def test_the_longer_run_gives_the_borrowed_network_even_from_a_rounded_start(lesson):
    """Another BLAS rounds differently, and training must not magnify that."""
    exact, rng = lesson["new_network"], np.random.default_rng(0)
    lesson["new_network"] = lambda units: [a + rng.normal(0, 1e-13, a.shape) for a in exact(units)]
    ours, _ = eval(quoted("longer", "train("), lesson)
    for own, borrowed in zip(ours, language.trained_network()):
        assert np.abs(own - borrowed).max() < 1e-8


def test_a_prompt_of_your_own(lesson):
    lesson["network"] = language.trained_network()
    text = eval(quoted("temperature", "write("), lesson)
    assert re.fullmatch("mr darcy [a-z ]{200}", text)


def held_out_bits(lesson, Z):
    return lesson["loss_and_errors"](Z, lesson["y_test"])[0] / np.log(2)


def test_softmax_alone_has_little_left_to_learn(lesson):
    start = [np.zeros((27, 108)), np.zeros(27)]
    (Theta, b), _ = lesson["train"](start, lesson["softmax_gradients"], language.STEPS)
    assert held_out_bits(lesson, lesson["one_hot"](lesson["test_contexts"]) @ Theta.T + b) > 2.9


def test_from_zero_the_network_learns_only_the_letters_shares(lesson):
    """The exercises say so."""
    start = [0 * part for part in lesson["new_network"](8)]
    (*others, b), _ = lesson["train"](start, lesson["backpropagate"], 1000)
    assert not any(part.any() for part in others)
    shares = np.bincount(lesson["y"]) / len(lesson["y"])
    assert np.exp(lesson["log_softmax"](b)) == approx(shares, abs=0.03)


def test_the_sets_cover_about_as_much_as_their_probabilities_add_up_to(lesson):
    """So the coverage is above top-p because the last letter kept overshoots it."""
    exec(CELLS["borrow"], lesson)
    exec(CELLS["top-p"], lesson)
    totals = np.sum(np.exp(lesson["log_softmax"](lesson["Z_test"])) * lesson["sets"], axis=1)
    assert totals.min() >= 0.9
    assert lesson["covered"].mean() == approx(totals.mean(), abs=0.01)
