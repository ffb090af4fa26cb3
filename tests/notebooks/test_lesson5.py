"""Every move, edit and line of code that lesson 5 suggests does what its text says."""

import numpy as np
from pytest import approx

from harness.moves import Hand, column, falls, played, playgrounds, rises
from helpers import SVM, splits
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
    margin, alpha = multipliers(position=-6, loss="squared")
    assert alpha == approx(2 * 0.05 * np.maximum(0, 1 - margin), abs=1e-6)
    assert hand.move()["outlier's α"] > 2 * 0.05


def test_price_of_slack():
    hand = Hand(lesson5.PriceOfSlack)
    fits = hand.sweep("C", "infinity", 1)
    assert np.all(np.diff(column(fits, "width")) > -1e-6)
    assert fits[-1]["width"] > 2 * fits[0]["width"]
    assert fits[0]["records misclassified"] == 0 < fits[0]["other birds misnamed"]
    assert (fits[-1]["records misclassified"], fits[-1]["other birds misnamed"]) == (1, 0)

    cheap = hand.move(C=0.01)
    assert cheap["width"] > 3 * fits[-1]["width"] and cheap["other birds misnamed"] > 50
    birds = hand.panel.birds
    assert np.all(SVM(0.01).fit(birds.X, birds.y).predict(birds.X_new[birds.y_new < 0]) == -1)

    def swing(C):
        """How far the slip moves the boundary, at the side of the picture where it moves most."""
        heights = []
        for slip in ("off", "on"):
            hand.move(C=C, slip=slip)
            *_, boundary, _crosses = hand.panel.others.lines
            heights.append(np.polyval(np.polyfit(*boundary.get_xydata().T, 1), [-2, 2]))
        return np.abs(np.subtract(*heights)).max()

    assert swing(100) > 1 and swing(0.1) < 0.3


def test_outlier_playground():
    opening = playgrounds(5)[0]
    points = opening["state"]["points"]
    assert max(points) == [4, 1, 1]
    dragged = [point for point in points if point != [4, 1, 1]] + [[-12, 0, 1]]

    def width(points, loss):
        return float(dict(played(opening, points, loss=loss)["numbers"])["margin width"])

    assert width(points, "hinge") < width(dragged, "hinge") < 6
    assert width(dragged, "squared_hinge") > 20
    slacks = played(opening, dragged, loss="squared_hinge")["margins"][0]["slack"]
    assert min(slacks) > 0


def test_kernel_and_slack():
    hand = Hand(lesson5.KernelAndSlack)
    soft, hard = hand.move(gamma=20, C=1), hand.move(C=1e6)
    assert 0.88 < soft["training accuracy"] < 0.95 and hard["training accuracy"] == 1
    assert hard["test accuracy"] < soft["test accuracy"] - 0.05

    stiff, freed = hand.move(C=1, gamma=0.1), hand.move(C=10)
    assert max(stiff["training accuracy"], stiff["test accuracy"]) < 0.75
    assert freed["test accuracy"] > 0.9


def test_support_vector_playground():
    opening = playgrounds(5)[1]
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


def test_the_one_mistake_of_the_nested_folds_is_the_slip():
    birds = lesson5.survey(0)

    def missed(C, train, held):
        fit = SVM(C).fit(birds.X[train], birds.y[train])
        return list(held[fit.predict(birds.X[held]) != birds.y[held]])

    mistakes = []
    for train, test in splits.folds(birds.y, 5):
        inner = list(splits.folds(birds.y[train], 5))
        counts = {
            C: sum(len(missed(C, train[fitted], train[held])) for fitted, held in inner)
            for C in (0.01, 0.1, 1, 10, 100)
        }
        mistakes += missed(min(counts, key=counts.get), train, test)
    assert mistakes == list(np.flatnonzero(birds.y != birds.y_true))


def test_a_capped_outlier_turns_the_line_further_from_further_away():
    birds = lesson5.survey(0)
    adelie = np.argmin(birds.y_true)
    angles = []
    for error in (8, 16):
        X = birds.X.copy()
        X[adelie, 1] += error
        fit = SVM(0.2).fit(X, birds.y_true)
        assert fit.alpha_[adelie] == approx(0.2)
        angles.append(np.degrees(np.arctan2(*fit.coef_[0, ::-1])))
    assert angles[1] > angles[0] + 10
