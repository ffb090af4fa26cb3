"""Every move that lessons 0 to 6 suggest for a panel or a playground shows what the lesson says.

A test is named for its lesson, and its paragraphs follow the list under "What you should see".
"""

import json
from functools import cache
from itertools import combinations, pairwise, product

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx

from course_tools.locations import ROOT
from harness.panels import course_panels
from helpers import SVM, datasets, plots
from helpers.playground.scene import scene
from helpers.sliders import lesson0, lesson1, lesson2, lesson3, lesson4, lesson5, lesson6


class Hand:
    """Moves a panel's controls, which stay where they are put. `panel` has the last picture."""

    def __init__(self, Panel):
        self.panel = Panel()
        self.panel.setup(Figure())
        self.at = {name: control.start for name, control in Panel.controls.items()}

    def move(self, **positions):
        """To positions that the text names, which the book's panel must have too."""
        for name, value in positions.items():
            control = self.panel.controls[name]
            assert value in (control.site or control.values), f"The book lacks {name} = {value}."
        return self._draw(positions)

    def sweep(self, name, start=None, end=None):
        """The numbers at each position of one control, from `start` to `end`."""
        values = list(self.panel.controls[name].values)
        i = 0 if start is None else values.index(start)
        j = len(values) - 1 if end is None else values.index(end)
        path = values[i : j + 1] if i <= j else values[j : i + 1][::-1]
        return [self._draw({name: value}) for value in path]

    def _draw(self, positions):
        self.at |= positions
        readout = self.panel.draw(**self.at)
        return readout if len(readout) > 1 else next(iter(readout.values()))


def column(rows, name):
    return [row[name] for row in rows]


def rises(values):
    return all(a < b for a, b in pairwise(values))


def falls(values):
    return rises(list(values)[::-1])


def last_ink(ax):
    return [line for line in ax.lines if line.get_color() == plots.INK][-1].get_xydata()


def crossing_and_tilt(ends):
    """Where a boundary meets x₂ = 0, and its angle from the vertical in degrees."""
    slope, crossing = np.polyfit(ends[:, 1], ends[:, 0], 1)
    return crossing, abs(np.degrees(np.arctan(slope)))


def test_every_class_ratio_slider_makes_the_rare_class_rarer_to_the_left():
    controls = [control for Panel in course_panels() for control in Panel.controls.values()]
    ratios = [control for control in controls if control.label == "class ratio"]
    assert len(ratios) >= 5
    assert all(rises(each.values) and rises(each.site or []) for each in ratios)


def test_0_your_line():
    hand = Hand(lesson0.YourLine)
    assert hand.move(position=0.25, tilt=10) == {"your line": 9, "a fitted line": 9}
    with pytest.raises(ValueError, match="hard margin|separa"):
        SVM(np.inf).fit(hand.panel.X, hand.panel.species)


def test_1_middle_class():
    hand = Hand(lesson1.MiddleClass)

    def look(**positions):
        """The middle class's recall, its curve, and the height at which the outer two cross."""
        recall = hand.move(**positions)["middle"]
        left, middle, right = (line.get_ydata() for line in hand.panel.profile.lines[-3:])
        return recall, middle, np.maximum(left, right).min()

    recall, curve, crossing = look()
    assert curve == approx(1 / 3, abs=0.06) and crossing < curve.min()

    near_recall, _, near_crossing = look(d=1)
    assert near_recall == approx(0.2, abs=0.05) and near_crossing > crossing

    weak_recall, _, weak_crossing = look(d=3, C=0.001)
    assert weak_recall < recall - 0.2 and weak_crossing > crossing

    rare_recall, rare_curve, rare_crossing = look(C=1, middle=30)
    assert rare_curve.max() < curve.min() and rare_crossing > max(crossing, rare_curve.max())
    assert rare_recall < 0.005

    sharp_recall, _, sharp_crossing = look(C=100)
    assert sharp_crossing < rare_crossing and sharp_recall < 0.05
    assert look(d=5, C=100)[0] > look(C=1)[0] + 0.3


def test_2_ratio_and_threshold():
    hand = Hand(lesson2.RatioAndThreshold)
    panel = hand.panel

    even, (even_crossing, even_tilt) = hand.move(), crossing_and_tilt(last_ink(panel.plane))
    rare, (crossing, tilt) = hand.move(rare=20), crossing_and_tilt(last_ink(panel.plane))
    assert even_crossing == approx(0, abs=0.1) and crossing > 1.5 and abs(tilt - even_tilt) < 10
    assert rare["accuracy"] > even["accuracy"] + 0.1 and rare["recall"] < even["recall"] / 3
    assert rare["AUC"] == approx(even["AUC"], abs=0.01) and rare["AP"] < even["AP"] / 2

    low = hand.move(threshold=0.02)
    assert (low["recall"], low["BA"]) == approx((even["recall"], even["BA"]), abs=0.05)
    assert low["precision"] == approx(0.1, abs=0.02) and rare["precision"] > 0.5

    assert hand.move(rare=1)["AUC"] < rare["AUC"] - 0.02
    assert crossing_and_tilt(last_ink(panel.plane))[1] > tilt + 15


def test_2_samplers():
    hand = Hand(lesson2.Samplers)
    panel = hand.panel

    def look(sampler):
        accuracy = hand.move(sampler=sampler, rare=25)["BA"]
        model, truth = (line.get_ydata() for line in panel.profile.lines[-2:])
        return accuracy, crossing_and_tilt(last_ink(panel.plane))[0], model - truth

    (plain, plain_crossing, plain_excess), *sampled = map(look, panel.controls["sampler"].values)
    accuracies, crossings, excesses = zip(*sampled)
    assert plain_crossing > 1 and crossings == approx([0] * 4, abs=0.3)
    assert np.ptp(accuracies) < 0.02 and min(accuracies) > plain + 0.1

    for excess in excesses:
        assert excess.min() > -0.01 and excess.max() > 3 * np.abs(plain_excess).max()

    hand.move(sampler="SMOTE", rare=2)
    added = [line for line in panel.plane.lines if line.get_markerfacecolor() == "none"][-1]
    X, y = datasets.two_blobs(500, 2, 2)
    to_ends = np.linalg.norm(added.get_xydata()[:, None] - X[y == 1], axis=2)
    assert to_ends.sum(axis=1) == approx(np.full(498, np.linalg.norm(np.subtract(*X[y == 1]))))


def test_3_step_size():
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


def test_3_learning_rate():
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


def test_3_side_by_side():
    hand = Hand(lesson3.SideBySide)

    def recalls(**positions):
        return column(hand.move(**positions).values(), "middle recall")

    plain = recalls(middle=30)
    assert plain == [approx(0, abs=0.005), approx(0.5, abs=0.1)]
    assert recalls(middle=3) == approx([0, 0], abs=0.005)
    weighted = recalls(middle=30, weights="by counts")
    assert min(weighted) > 0.7 and np.ptp(weighted) < np.ptp(plain) / 2


def test_4_shift_weights():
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


def test_4_two_fits():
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


def test_5_beat_the_solver():
    hand = Hand(lesson5.BeatTheSolver)
    yours = column(hand.sweep("width", 5, 0.25), "you")
    slack = column(yours, "CΣξ")
    least = np.argmin(slack)
    assert rises(column(yours, "½‖w‖²")) and 0 < least < len(slack) - 1
    assert falls(slack[: least + 1]) and rises(slack[least:])

    you, solver = column(hand.move(angle=50, shift=0, width=1.4).values(), "J")
    assert solver < you < 1.05 * solver


def test_5_outlier():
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


def test_5_kernel_and_slack():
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


def test_6_weighted_svm():
    hand = Hand(lesson6.WeightedSVM)
    weights = hand.panel.controls["weight"].values
    weighted = dict(zip(weights, column(hand.sweep("weight"), "weighted")))
    gaps = {r: abs(fit["rare recall"] - fit["common recall"]) for r, fit in weighted.items()}
    assert min(gaps, key=gaps.get) == 20
    gained = weighted[1000]["rare recall"] - weighted[20]["rare recall"]
    assert weighted[20]["common recall"] - weighted[1000]["common recall"] > 2 * gained > 0

    hand.move(d=2, rare=10, weight=50)
    assert max(column(column(hand.sweep("C"), "unweighted"), "rare recall")) < 0.0005

    hand.move(d=8, rare=5, C=100)
    boundaries = column(column(hand.sweep("weight"), "weighted"), "boundary at x₁")
    assert boundaries == approx([boundaries[0]] * len(weights)) and boundaries[0] > 0.3
    hand.move(C=0.01)
    boundaries = column(column(hand.sweep("weight"), "weighted"), "boundary at x₁")
    assert falls(boundaries[:4]) and boundaries[-1] == approx(boundaries[-2])


@cache
def playgrounds(lesson):
    [path] = (ROOT / "notebooks").glob(f"0{lesson}_*.ipynb")
    outputs = [out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", [])]
    stored = [out.get("metadata", {}).get("course_playground") for out in outputs]
    return [json.loads(text) for text in stored if text]


def played(opening, points, **settings):
    state = {"points": points, "settings": opening["state"]["settings"] | settings}
    return scene(opening["setup"], state)


def test_1_playground():
    [opening] = playgrounds(1)
    outer = [point for point in opening["state"]["points"] if point[2] != 1]
    middle = [point for point in opening["state"]["points"] if point[2] == 1]
    assert float(played(opening, outer + middle)["recall"][1]) > 0
    for left in combinations(middle, len(middle) - 2):
        assert played(opening, outer + [*left])["recall"][1] == "0.000"
    for left in combinations(middle, 3):
        assert played(opening, outer + [*left], model="softmax")["recall"][1] == "1.000"
        raised = [[x1, 2.5, 1] for x1, *_ in left]
        assert float(played(opening, outer + raised)["recall"][1]) > 0


def test_5_playground():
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


def test_6_playground():
    [opening] = playgrounds(6)
    points = opening["state"]["points"]
    leftmost = points.index([-0.5, 0.5, 1])
    fits = {r: played(opening, points, weight1=r) for r in (1, 2, 5, 10, 20, 1000)}
    assert [fits[r]["margins"][0]["alpha"][leftmost] for r in (1, 2, 5, 10)] == [1, 2, 5, 10]
    before, after = (np.array(fits[r]["recall"], float) for r in (1, 10))
    assert after[0] < before[0] and after[1] > before[1]

    assert not any(fits[20]["margins"][0]["slack"][-3:])
    assert fits[20]["numbers"] == fits[1000]["numbers"]

    for x1, x2 in product([-0.7, -0.5, -0.4], [1.3, 1.5, 1.7]):
        crowded = [*points[:-1], [x1, x2, 1]]
        assert "called “common”" in played(opening, crowded)["summary"]
        assert float(played(opening, crowded, weight1=10)["recall"][1]) > 0
