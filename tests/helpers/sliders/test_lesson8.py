"""Lesson 8's panels against scikit-learn's fit, and their pictures against their numbers."""

from functools import cache
from string import ascii_uppercase

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import datasets
from helpers.sliders.lesson8 import AskOrAnswer, LongTail, draw_readings

SENTENCE = "THE QUEEN WAS AMAZED TO HEAR SIX JAZZ TRIOS IN THE VAST PARK"
SHARES = datasets.letter_shares()["English"]
ENGLISH = np.round(450 * SHARES / SHARES.max()).astype(int)
HEAD, TAIL = ([ascii_uppercase.index(c) for c in group] for group in ("ETAOINSRH", "VKJXQZ"))


def drawn(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    return panel, panel.draw(**values)


@cache
def reference(counts):
    (X_test, y_test), train = datasets.deal_letters(150, counts)
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-7, max_iter=2000))
    return model.fit(*train).predict_proba(X_test), y_test


def heights(ax, collection):
    """Of the bars, from A to Z, going by the axis's own labels."""
    letters = [label.get_text() for label in ax.get_xticklabels()]
    return np.array([np.ptp(bar.vertices[:, 1]) for bar in collection.get_paths()])[
        np.argsort(letters)
    ]


def boxed(collection):
    return [round(box.vertices[:, 0].min()) for box in collection.get_paths()]


def places(holds):
    """Those of the sentence whose test row is true in `holds`."""
    rows = holds.reshape(26, 150)
    return [i for i, c in enumerate(SENTENCE) if c != " " and rows[ascii_uppercase.index(c), i]]


@pytest.mark.parametrize(
    "steepness, counts, tau", [(1, tuple(ENGLISH), 0), (1, tuple(ENGLISH), 1), (0, (144,) * 26, 2)]
)
def test_the_numbers_bars_and_boxes_are_those_of_scikit_learns_fit(steepness, counts, tau):
    panel, readout = drawn(LongTail, steepness=steepness, tau=tau)
    P, y = reference(counts)
    said = (P / np.array(counts) ** tau).argmax(axis=1)
    recalls = recall_score(y, said, average=None)
    assert readout["softmax"] == pytest.approx(
        {
            "accuracy on English": recalls @ SHARES,
            "balanced accuracy": recalls.mean(),
            "head recall": recalls[HEAD].mean(),
            "tail recall": recalls[TAIL].mean(),
            "training E:Z": f"{counts[4]}:{counts[25]}",
        },
        abs=2e-3,
    )
    assert heights(panel.recalls, *panel.recalls.collections) == pytest.approx(recalls, abs=0.01)
    assert heights(panel.counts, *panel.counts.collections) == pytest.approx(counts)
    assert boxed(panel.page.collections[0]) == places(said != y)


@pytest.mark.parametrize("steepness", LongTail.controls["steepness"].values)
def test_the_steepness_keeps_the_total_and_every_letter(steepness):
    panel, _ = drawn(LongTail, steepness=steepness, tau=0)
    counts = heights(panel.counts, *panel.counts.collections)
    assert counts.sum() == pytest.approx(ENGLISH.sum(), abs=13)
    assert counts.min() >= 1 and counts.max() <= panel.counts.get_ylim()[1]


@pytest.mark.parametrize("fee", [0.02, 0.3, 1])
def test_asking_is_one_more_column_of_the_cost_matrix(fee):
    panel, readout = drawn(AskOrAnswer, fee=fee)
    P, y = reference(tuple(ENGLISH))
    costs = np.column_stack([1 - np.eye(26), np.full(26, fee)])
    said = (P @ costs).argmin(axis=1)
    outcomes = {"right": said == y, "asked": said == 26, "wrong": (said != y) & (said < 26)}
    for name, rows in (outcomes | {"mean cost": costs[y, said]}).items():
        by_letter = rows.reshape(26, 150).mean(axis=1)
        assert readout["English text"][name] == pytest.approx(by_letter @ SHARES, abs=2e-3)
        assert readout["tail letters"][name] == pytest.approx(by_letter[TAIL].mean(), abs=3e-3)
    for bars, rows in zip(panel.outcomes.collections, outcomes.values(), strict=True):
        expected = rows.reshape(26, 150).mean(axis=1)
        assert heights(panel.outcomes, bars) == pytest.approx(expected, abs=0.01)
    wrong, asked = map(boxed, panel.page.collections)
    assert (wrong, asked) == (places(outcomes["wrong"]), places(outcomes["asked"]))


def test_the_moves_of_tau_show_what_the_lesson_says():
    panels, rows = zip(*(drawn(LongTail, steepness=1, tau=tau) for tau in (0, 0.5, 1, 2)))
    accuracy, ba = (
        [row["softmax"][name] for row in rows]
        for name in ("accuracy on English", "balanced accuracy")
    )
    assert accuracy[1] == pytest.approx(accuracy[0], abs=0.005)
    assert accuracy[1] - 0.03 > accuracy[2] > accuracy[3]
    assert ba[3] < ba[0] < ba[1] < ba[2]
    before, _, after, _ = (set(boxed(panel.page.collections[0])) for panel in panels)
    assert {SENTENCE[i] for i in before - after} == {"Q", "K"}
    assert {SENTENCE[i] for i in after - before} == {"E", "R"}
    assert sum(SENTENCE[i] == "Z" for i in after) == SENTENCE.count("Z")


def test_the_adjustment_keeps_the_tail_up_only_while_it_is_gentle():
    even, gentle, english, steep = (
        drawn(LongTail, steepness=steepness, tau=1)[1]["softmax"]["tail recall"]
        for steepness in (0, 0.5, 1, 1.25)
    )
    assert gentle > even - 0.05 and steep < english < even - 0.2


def test_a_fee_of_a_fifth_shows_what_the_lesson_says():
    english, tail = drawn(AskOrAnswer, fee=0.2)[1].values()
    assert (english["asked"], tail["asked"]) == pytest.approx((0.5, 0.8), abs=0.05)
    assert english["wrong"] / (1 - english["asked"]) == pytest.approx(1 / 30, abs=0.005)
    assert tail["wrong"] > tail["right"]


def test_each_reading_has_its_own_line_and_boxes():
    figure = Figure()
    draw_readings(ax := figure.subplots(), "A CAB", {"right": "A CAB", "poor": "O C?D"})
    assert [label.get_text() for label in ax.get_yticklabels()] == ["printed", "right", "poor"]
    assert list(map(boxed, ax.collections)) == [[], [], [0, 4], [3]]
    figure.draw_without_rendering()


def test_a_reading_of_another_length_is_refused():
    with pytest.raises(ValueError, match="one character for each"):
        draw_readings(Figure().subplots(), "A CAB", {"short": "ACAB"})
