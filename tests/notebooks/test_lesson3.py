"""Every move, edit and line of code that lesson 3 suggests does what its text says."""

from functools import partial

import nbformat
import numpy as np
import pytest
from pytest import approx

from course_tools.locations import NOTEBOOKS
from harness.moves import Hand, column, falls, last_ink
from helpers import splits
from helpers.sliders import lesson3
from tests.course_tools.exercises.masters import untouched


def run_cells(*ids):
    lesson = nbformat.read(NOTEBOOKS / "03_softmax_and_gradient_check.ipynb", 4)
    sources = {cell.id: cell.source for cell in lesson.cells}
    names = {}
    for id in ids:
        exec(sources[id], names)
    return names


@pytest.fixture(scope="module")
def lesson():
    return run_cells(
        "set-up", "softmax-by-hand", "log-softmax", "objective-and-gradient", "measured-gradient"
    )


def test_large_logits_break_the_plain_formula(lesson):
    with np.errstate(over="ignore", invalid="ignore"):
        assert np.isfinite(np.exp(709.0)) and np.isinf(np.exp(710.0))
        exponentials = np.exp(lesson["z"] + 1000)
        assert np.isnan(exponentials / exponentials.sum()).all()


def test_a_check_at_zero_hides_a_bug_in_the_penalty(lesson):
    few = lesson["X1"][:20], lesson["Y"][:20]

    def error(Theta):
        measured = lesson["measured_gradient"](lambda T: lesson["objective"](T, *few), Theta)
        doubled = lesson["gradient"](Theta, *few) + lesson["gradient"](Theta, *few, C=0)
        return lesson["relative_error"](doubled, measured)

    assert error(np.zeros((10, 65))) < 1e-6 < error(np.random.default_rng(0).normal(size=(10, 65)))


def test_larger_features_need_a_smaller_step(lesson):
    def best_step(scale):
        few = scale * lesson["X1"][:20, 26:30], lesson["Y"][:20]
        Theta = np.random.default_rng(0).normal(size=(10, 4)) / scale

        def error(h):
            measured = lesson["measured_gradient"](lambda T: lesson["objective"](T, *few), Theta, h)
            return lesson["relative_error"](lesson["gradient"](Theta, *few), measured)

        return min(10.0 ** np.arange(-12, 0), key=error)

    assert 5e-7 < best_step(1) < 2e-3
    assert best_step(1000) < best_step(1) / 50


def test_the_hint_finds_the_ratio_of_the_planted_gradient_to_the_measured_one(lesson):
    planted = untouched(3)["loss_and_gradient"]
    X1, y = untouched(3)["X1"], untouched(3)["y"]
    Theta = np.random.default_rng(1).normal(size=(4, 3))
    measured = lesson["measured_gradient"](lambda T: planted(T, X1, y)[0], Theta)
    assert planted(Theta, X1, y)[1] / measured == approx(np.full((4, 3), 10 * 4))
    assert planted(0 * Theta, X1, y)[0] == approx(np.log(4) / 4)


@pytest.mark.parametrize("seed", [1, 2])
def test_softmax_does_better_on_two_other_splits_into_folds(seed, monkeypatch):
    monkeypatch.setattr(splits, "folds", partial(splits.folds, seed=seed))
    names = run_cells("set-up-again", "tune", "cross-validate")

    def slipping(name, handed):
        P = names["held_out"][name]
        wrong = P.argmax(axis=1) != names["digit"]
        return wrong[P.max(axis=1).argsort()[handed:]].sum()

    def cross_entropy(name):
        return -np.log(names["held_out"][name][np.eye(10, dtype=bool)[names["digit"]]]).mean()

    assert cross_entropy("softmax") < 0.85 * cross_entropy("one-vs-rest")
    assert all(slipping("softmax", n) < slipping("one-vs-rest", n) for n in (0, 50, 100, 200))
    assert slipping("softmax", 180) < slipping("softmax", 0) / 3


def test_step_size():
    hand = Hand(lesson3.StepSize)
    assert hand.move(h=1)["verdict"] == "fails"
    errors = np.array(column(hand.sweep("h", 1, 1e-5), "relative error"), float)
    *gains, last = errors[:-1] / errors[1:]
    assert gains == approx([100] * 4, rel=0.5) and 1 < last < 70

    assert hand.move(h=1e-14)["verdict"] == "fails"
    assert len(set(last_ink(hand.panel.close_up)[:, 1])) < 30  # of 41: a staircase

    for claim in ("divided by m", "penalised intercept"):
        hand.move(claim=claim)
        assert set(column(hand.sweep("h"), "verdict")) == {"fails"}
    slopes = hand.move(h=1e-5)
    assert 0.005 < abs(slopes["claimed slope"] / slopes["measured slope"] - 1) < 0.06


def test_learning_rate():
    hand = Hand(lesson3.LearningRate)

    def gap(end):
        return end["J"] / end["minimum of J"] - 1

    slow = hand.sweep("rate", 0.001, 0.05)
    assert falls(map(gap, slow)) and gap(slow[-1]) < 1e-8 < gap(slow[-2])
    assert not any(column(slow, "steps uphill"))

    leaping, ruined = hand.move(rate=0.2), hand.move(rate=1)
    assert leaping["steps uphill"] > 10 and leaping["training accuracy"] > 0.95
    assert gap(ruined) > 10 and ruined["training accuracy"] < 0.8

    assert hand.move(rate=0.05, C=10)["steps uphill"] > 0
    assert all(gap(end) < 0.01 for end in hand.sweep("rate", 0.005, 0.02))


def test_side_by_side():
    hand = Hand(lesson3.SideBySide)

    def recalls(**positions):
        return column(hand.move(**positions).values(), "middle recall")

    plain = recalls(middle=30)
    assert plain == [approx(0, abs=0.005), approx(0.5, abs=0.1)]
    assert recalls(middle=3) == approx([0, 0], abs=0.005)
    weighted = recalls(middle=30, weights="by counts")
    assert min(weighted) > 0.7 and np.ptp(weighted) < np.ptp(plain) / 2
