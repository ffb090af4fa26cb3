"""Every move, edit and line of code that lesson 5 suggests does what its text says."""

import numpy as np
from pytest import approx

from harness.moves import Hand, column, falls, played, playgrounds, rises
from helpers.sliders import lesson5


def test_beat_the_solver():
    hand = Hand(lesson5.BeatTheSolver)
    yours = column(hand.sweep("width", 5, 0.25), "you")
    slack = column(yours, "CΣξ")
    least = np.argmin(slack)
    assert rises(column(yours, "½‖w‖²")) and 0 < least < len(slack) - 1
    assert falls(slack[: least + 1]) and rises(slack[least:])

    you, solver = column(hand.move(angle=50, shift=0, width=1.4).values(), "J")
    assert solver < you < 1.05 * solver


def test_outlier():
    hand = Hand(lesson5.Outlier)

    def multipliers(**positions):
        hand.move(**positions)
        *_, common, rare, _outlier = hand.panel.multipliers.lines
        return np.vstack([common.get_xydata(), rare.get_xydata()]).T

    margin, alpha = multipliers(C=0.05)
    on_edge = np.isclose(margin, 1)
    assert alpha[(margin < 1) & ~on_edge] == approx([0.05] * 8)
    assert alpha[(margin > 1) & ~on_edge] == approx([0] * 31)
    assert alpha[on_edge] == approx([0.017] * 2, abs=0.001)
    margin, alpha = multipliers(loss="squared")
    assert alpha == approx(2 * 0.05 * np.maximum(0, 1 - margin), abs=1e-6)

    for loss in ("hinge", "squared"):
        hand.move(C="infinity", loss=loss)
        *fits, none = (hand.move(position=position) for position in (3, -1, -2, -3))
        assert falls(column(fits, "width")) and np.isnan(none["width"])
        before, near, nearer = column(fits, "outlier's α")
        assert before == 0 and nearer > 3 * near > 0


def test_kernel_and_slack():
    hand = Hand(lesson5.KernelAndSlack)
    soft, hard = hand.move(gamma=20, C=1), hand.move(C=1e6)
    assert 0.88 < soft["training accuracy"] < 0.95 and hard["training accuracy"] == 1
    assert hard["test accuracy"] < soft["test accuracy"] - 0.05

    stiff, repaired = hand.move(C=1, gamma=0.1), hand.move(C=10)
    assert max(stiff["training accuracy"], stiff["test accuracy"]) < 0.75
    assert repaired["test accuracy"] > 0.9

    broad, narrow = hand.move(C=1, gamma=2), hand.move(gamma=200)
    assert narrow["support vectors"] > 0.9 * 120 > 1.5 * broad["support vectors"]
    assert narrow["test accuracy"] < broad["test accuracy"] - 0.05


def test_playground():
    opening = playgrounds(5)[0]
    points = opening["state"]["points"]
    start = played(opening, points)
    for i in np.flatnonzero(np.equal(start["margins"][0]["alpha"], 0)):
        others, (x1, x2, k) = points[:i] + points[i + 1 :], points[i]
        for changed in (others, [*others, [1.2 * x1, -x2, k]]):
            assert played(opening, changed)["numbers"] == start["numbers"]

    others = [point for point in points if point != [2.5, 0, 1]]
    path = [played(opening, [*others, [x1, 0, 1]])["margins"][0] for x1 in (1.1, 0.8, 0.5, -0.5)]
    alpha, slack = ([margin[name][-1] for margin in path] for name in ("alpha", "slack"))
    assert alpha[0] == 0 and rises(alpha) and alpha[-1] == 1
    assert slack[:3] == [0, 0, 0] and slack[-1] > 0
