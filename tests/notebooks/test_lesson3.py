"""Every move, edit and line of code that lesson 3 suggests does what its text says."""

import numpy as np
from pytest import approx

from harness.moves import Hand, column, falls, last_ink
from helpers.sliders import lesson3


def test_step_size():
    hand = Hand(lesson3.StepSize)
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
