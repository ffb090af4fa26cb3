"""The construct kind of answer, and the examples in docs/authoring.md."""

import re

import numpy as np
import pytest

from course_tools.exercises.judging.verdict import NOT_TRIED, RIGHT, WRONG
from course_tools.locations import ROOT
from helpers.playground import Playground
from helpers.playground.scene import scene

PAGE = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
EXAMPLE = {}
for block in re.findall(r"^````python\n(.*?)^````", PAGE, re.DOTALL | re.MULTILINE):
    exec(block, EXAMPLE)
EXERCISE, START = EXAMPLE["exercise"], EXAMPLE["START"]
SURROUNDED = [[-2, -1], [2, -1], [0, 2], [3, 3], [-3, 2], [0.1, 0.2]], [0, 0, 0, 0, 0, 1]


def judged(code, exercise=EXERCISE):
    namespace = {}
    exec(code, namespace)
    return exercise.judge(namespace)


@pytest.mark.parametrize("name", ["odds", "exercise"])
def test_the_worked_solution_of_each_example_is_right(name):
    assert judged(EXAMPLE[name].code, EXAMPLE[name]).status == RIGHT


def test_the_code_that_a_playground_gives_is_an_answer():
    playground = Playground(*SURROUNDED, variable="flat")
    shown = scene(playground._setup, playground._state)
    assert "w = 0" in shown["summary"]
    assert judged(shown["code"]).status == RIGHT


def test_the_check_says_which_condition_fails():
    [answer] = EXERCISE.answers
    verdicts = [EXERCISE.judge({"flat": points}) for points, _ in answer.mistakes]
    assert [(verdict.status, verdict.message) for verdict in verdicts] == [
        (WRONG, f"Condition {number} of 2 fails. {message}")
        for number, (_, message) in enumerate(answer.mistakes, 1)
    ]
    assert verdicts[1].detail.startswith("w = [")


@pytest.mark.parametrize("blank", [..., {"X": [], "y": []}, START])
def test_no_points_and_the_points_handed_out_are_not_tried(blank):
    assert EXERCISE.judge({"flat": blank}).status == NOT_TRIED


@pytest.mark.parametrize(
    "answer, words",
    [
        (Playground(*SURROUNDED), "playground itself"),
        (SURROUNDED, "should be a dict"),
        ({"X": SURROUNDED[0]}, "should be a dict"),
        ({"X": SURROUNDED[0], "y": [0, 1]}, "6 rows but y has 2"),
        ({"X": np.ones((6, 3)), "y": SURROUNDED[1]}, "2 columns"),
        ({"X": [[0, "a"]], "y": [0]}, "real numbers"),
        ({"X": [[0, 10**400]], "y": [0]}, "does not hold points"),
        ({"X": ..., "y": ...}, "does not hold points"),
        ({"X": SURROUNDED[0], "y": [0] * 6}, "each of these classes"),
        ({"X": SURROUNDED[0], "y": [0, 0, 0, 0, 1, 2]}, "[0, 1, 2]"),
    ],
)
def test_anything_else_is_told_what_is_wrong(answer, words):
    verdict = EXERCISE.judge({"flat": answer})
    assert verdict.status == WRONG and words in verdict.message + verdict.detail
