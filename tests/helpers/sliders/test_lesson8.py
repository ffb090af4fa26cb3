"""All that lesson 8's panels show, against scikit-learn's fit."""

from collections import defaultdict
from functools import cache
from string import ascii_uppercase

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness.pictures import PanelPicture, Picture
from helpers import datasets, plots
from helpers.sliders.lesson8 import AskOrAnswer, LongTail, draw_readings

SENTENCE = "THE QUEEN WAS AMAZED TO HEAR SIX JAZZ TRIOS IN THE VAST PARK"
ANSWERS = ascii_uppercase + "?"
SHARES = datasets.letter_shares()["English"]
ENGLISH = np.round(450 * SHARES / SHARES.max())
GROUPS = {"head": "ETAOINSRH", "middle": "LDCUMFPGWYB", "tail": "VKJXQZ"}
HEAD, TAIL = ([ANSWERS.index(letter) for letter in GROUPS[name]] for name in ("head", "tail"))
PALE = "0.85"


@cache
def reference(steepness):
    powers = ENGLISH**steepness
    counts = np.round(powers * ENGLISH.sum() / powers.sum()).astype(int)
    (X_test, y_test), train = datasets.deal_letters(150, counts)
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cg", tol=1e-8))
    return counts, model.fit(*train).predict_proba(X_test), y_test


def shape(vertices):
    """The same for a glyph wherever it stands, and at any size."""
    spread = (vertices - vertices.min(axis=0)) / np.ptp(vertices, axis=0)
    return len(vertices), tuple(spread.mean(axis=0).round(5))


@cache
def glyphs():
    font = FontProperties(family="DejaVu Sans Mono")
    outlines = {letter: TextPath((0, 0), letter, prop=font) for letter in ANSWERS}
    return {shape(o.vertices[o.codes != Path.CLOSEPOLY]): letter for letter, o in outlines.items()}


def lines_of(page, heights):
    """By its name, each line's text, and the places that are boxed as wrong and as asked."""

    def line_at(y):
        return min(heights, key=lambda name: abs(heights[name] - y))

    outlines = defaultdict(list)
    for colour in ("0.4", plots.INK, "white"):
        for mark in page.areas(colour):
            for x, y in mark.xy[mark.area.codes != Path.CLOSEPOLY]:
                outlines[line_at(y), int(x)].append((x, y))
    lines = {name: {"text": "", "wrong": [], "asked": []} for name in heights}
    for (name, place), vertices in sorted(outlines.items()):
        letter = glyphs()[shape(np.array(vertices))]
        lines[name]["text"] = lines[name]["text"].ljust(place) + letter
    for kind, colour in {"wrong": plots.PURPLE, "asked": PALE}.items():
        for left, _, bottom, top in page.boxes(colour):
            lines[line_at((bottom + top) / 2)][kind].append(round(left))
    return lines


def assert_sentence(picture, said):
    """Place i of the sentence is printed with its letter's test row i."""
    read = {"text": "", "wrong": [], "asked": []}
    for place, letter in enumerate(SENTENCE):
        answer = " " if letter == " " else ANSWERS[said[150 * ANSWERS.index(letter) + place]]
        read["text"] += answer
        if answer != letter:
            read["asked" if answer == "?" else "wrong"].append(place)
    printed = {"text": SENTENCE, "wrong": [], "asked": []}
    page = picture.chart("A sentence as printed, and below it as read")
    bottom, top = page.ax.get_ylim()
    assert lines_of(page, {"printed": top, "read": bottom}) == {"printed": printed, "read": read}


def bars(chart, name):
    """The bottom and top of each bar in this entry's colour, by the letter under it."""
    letters = {place: letter for letter, place in chart.ticks("x").items()}
    boxes = chart.boxes(chart.picture.colour(name))
    return {letters[round((left + right) / 2)]: ends for left, right, *ends in boxes}


def long_tail(steepness, tau):
    return PanelPicture(LongTail(), {"steepness": f"{steepness}", "adjustment τ": f"{tau}"})


@pytest.mark.parametrize("steepness, tau", [(1, 0), (1, 1), (0.5, 2)])
def test_long_tail(steepness, tau):
    counts, P, y = reference(steepness)
    said = (P / counts**tau).argmax(axis=1)
    recalls = recall_score(y, said, average=None)
    with long_tail(steepness, tau) as picture:
        assert_sentence(picture, said)
        for label, heights in {"recall": recalls, "training\nimages": counts}.items():
            chart = picture.chart(y=label)
            for group, letters in GROUPS.items():
                ends = {c: approx([0, heights[ANSWERS.index(c)]], abs=0.007) for c in letters}
                assert bars(chart, group) == ends
    expected = {
        "accuracy on English": recalls @ SHARES,
        "balanced accuracy": recalls.mean(),
        "head recall": recalls[HEAD].mean(),
        "tail recall": recalls[TAIL].mean(),
        "training E:Z": f"{counts[4]}:{counts[25]}",
    }
    assert picture.numbers == {"softmax": approx(expected, abs=2e-3)}


def test_the_steepest_tail_keeps_every_letter_and_fits_its_axis():
    chart = long_tail(1.25, 0).chart(y="training\nimages")
    counts = [top for group in GROUPS for _, top in bars(chart, group).values()]
    assert min(counts) >= 1 and max(counts) <= chart.ax.get_ylim()[1]


@pytest.mark.parametrize("fee", [0.02, 0.3, 1])
def test_ask_or_answer(fee):
    _, P, y = reference(1)
    costs = np.column_stack([1 - np.eye(26), np.full(26, fee)])  # asking is one more column
    said = (P @ costs).argmin(axis=1)
    by_row = {"right": said == y, "asked": said == 26, "wrong": (said != y) & (said < 26)}
    by_row["mean cost"] = costs[y, said]
    by_letter = {name: rows.reshape(26, 150).mean(axis=1) for name, rows in by_row.items()}

    with PanelPicture(AskOrAnswer(), {"fee for asking": f"{fee}"}) as picture:
        assert_sentence(picture, said)
        chart = picture.chart(y="share of test images")
        bottom = np.zeros(26)
        for name in ("right", "asked", "wrong"):
            top = bottom + by_letter[name]
            ends = [approx([low, high], abs=0.007) for low, high in zip(bottom, top)]
            assert bars(chart, name) == dict(zip(ascii_uppercase, ends))
            bottom = top
    assert picture.numbers == {
        "English text": approx({name: v @ SHARES for name, v in by_letter.items()}, abs=2e-3),
        "tail letters": approx({name: v[TAIL].mean() for name, v in by_letter.items()}, abs=3e-3),
    }


def test_each_reading_has_its_own_line_and_boxes():
    figure = Figure()
    draw_readings(figure.subplots(), "A CAB", {"right": "A CAB", "poor": "O C?D"})
    with Picture(figure) as picture:
        page = picture.chart()
        assert lines_of(page, page.ticks("y")) == {
            "printed": {"text": "A CAB", "wrong": [], "asked": []},
            "right": {"text": "A CAB", "wrong": [], "asked": []},
            "poor": {"text": "O C?D", "wrong": [0, 4], "asked": [3]},
        }
    figure.draw_without_rendering()


def test_a_reading_of_another_length_is_refused():
    with pytest.raises(ValueError, match="one character for each"):
        draw_readings(Figure().subplots(), "A CAB", {"short": "ACAB"})
