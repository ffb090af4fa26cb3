"""The project shows its rubric in advance, and its model answer quotes the lesson."""

import re

import nbformat
import pytest

from course_tools.exercises.judging.exercise import exercises_of, find
from harness.own_table import NOTEBOOK
from tests.course_tools.exercises.masters import read


@pytest.mark.parametrize("task", exercises_of(7), ids=lambda task: task.id)
def test_the_brief_shows_the_rubric_that_is_marked(task):
    [brief] = [c.source for c in read("exercises", 7).cells if f". {task.title}\n" in c.source]
    rows = re.findall(r"^\| (\d) \| (.*) \|$", brief, re.MULTILINE)
    assert [(int(points), text) for points, text in rows] == list(task.rubric)


def test_the_model_answer_quotes_what_the_lesson_prints():
    outputs = [o for cell in nbformat.read(NOTEBOOK, 4).cells for o in cell.get("outputs", [])]
    printed = "".join(o.get("text", "") for o in outputs)
    quoted = re.findall(r"0\.\d+", find("7-the-contest").solution)
    assert len(quoted) > 20 and set(quoted) <= set(re.findall(r"0\.\d+", printed))
