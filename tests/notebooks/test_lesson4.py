"""Every move, edit and line of code that lesson 4 suggests does what its text says."""

from itertools import product

import numpy as np
from pytest import approx

from harness.moves import Hand, column
from helpers.sliders import lesson4


def test_shift_weights():
    hand = Hand(lesson4.ShiftWeights)

    def look(bill, flipper):
        numbers = hand.move(bill=bill, flipper=flipper)["shifted"]
        return numbers, np.array([line.get_xydata()[1] for line in hand.panel.weights.lines[-3:]])

    fitted, tips = look(0, 0)
    for shift in product([-3, 3], repeat=2):
        numbers, moved = look(*shift)
        assert moved == approx(tips - shift)
        same = {name for name in numbers if numbers[name] == approx(fitted[name])}
        assert same == {"its probability", "total loss"}

    numbers, moved = look(-2.5, -1)
    lengths, before = np.linalg.norm([moved, tips], axis=2)
    assert lengths[0] < 0.3 and all(lengths[1:] > before[1:])
    assert (fitted["penalty"], numbers["penalty"]) == approx((14, 25), abs=0.5)

    assert tips.mean(axis=0) == approx([0, 0], abs=1e-6)  # so every shift adds to the penalty


def test_two_fits():
    hand = Hand(lesson4.TwoFits)

    def gap(readout):
        return [*readout.values()][1]["largest gap in p"]

    softmax, logistic = (start := hand.move()).values()
    assert softmax["bill"] > 1.2 * logistic["bill"] > 0 and gap(start) > 0.05

    sharp = hand.move(C=100)
    assert gap(sharp) < 0.01 and min(column(sharp.values(), "bill")) > softmax["bill"]

    softmax, logistic = hand.move(C=0.02, other="4C").values()
    assert logistic["bill"] > softmax["bill"]
    assert gap(hand.move(other="C / 2")) > gap(start)
    hand.move(other="2C")
    assert max(map(gap, hand.sweep("C"))) < 1e-6
