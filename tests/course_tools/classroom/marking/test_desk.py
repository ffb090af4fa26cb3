"""What the marker is shown."""

import json
import re
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.classroom.folder.sources import read_sources
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.by_hand.schemes import schemes_of
from course_tools.classroom.marking import pages
from course_tools.classroom.marking.desk import Desk
from course_tools.exercises.judging.exercise import find
from course_tools.locations import ROOT
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    hand_in,
    marked,
    quiz_with,
    written,
)
from tests.course_tools.classroom.markers import Marker

TASK = """Draw it.
=== BEGIN MARK SCHEME ===
- Labels the axes (2 marks)
=== END MARK SCHEME ==="""


def test_a_students_own_cells_go_with_the_question_that_they_follow(folder):
    add_to_quiz(folder, marked(new_markdown_cell, TASK, "draw", task=True, locked=True, points=2))
    quiz = quiz_with(folder)
    quiz.cells.insert(4, new_markdown_cell("My reason."))
    quiz.cells.append(new_code_cell("my_drawing()"))
    hand_in(folder, "Ann", quiz, "quiz.ipynb")
    grade(folder)
    beside, elsewhere = Marker(folder).reads("Ann").split("<details>")
    assert "My reason." in beside and "my_drawing" in elsewhere
    task = Marker(folder, "quiz/draw")
    beside, elsewhere = task.reads("Ann").split("<details>")
    assert "my_drawing" in beside and "My reason." in elsewhere
    task.tick("Ann", 0)
    assert not task.do("Ann", "comment", was="", now="Neat.")
    assert (task.marks["Ann"]["score"], task.marks["Ann"]["comment"]) == (2, "Neat.")


def test_neither_the_state_nor_its_order_gives_a_name_away(folder):
    students = [f"student-{letter}" for letter in "abcdefgh"]
    for number, student in enumerate(students):
        answer_quiz(folder, student, "x + x", why=f"Reason {number}.")
    grade(folder)
    marker = Marker(folder)
    assert sorted(marker.marks) == students != list(marker.marks)
    assert "student-" not in json.dumps(marker.desk.state()) + marker.reads("student-a")


def test_the_published_model_answer_is_pointed_out(folder):
    task = find("1-no-medium-apples")
    add_to_quiz(folder, written(task.id))
    answers = {
        "pasted": task.solution,
        "from the page": "Here it is. " + re.sub(r"[*$\\]", "", task.model_answer),
        "one sentence": task.model_answer[:150],
        "its words": " ".join(sorted(task.model_answer.split())),
    }
    for student, text in answers.items():
        answer_quiz(folder, student, "x + x", **{task.id: text})
    grade(folder)
    marker = Marker(folder, f"quiz/{task.id}")
    found = [student for student in answers if "published model answer" in marker.reads(student)]
    assert found == ["pasted", "from the page"]


def test_the_model_answer_and_the_advice_have_nothing_but_their_own_words(folder):
    blank = "n = ...\n### BEGIN SOLUTION\nn = 1\n### END SOLUTION"
    own = written("own")
    own.source = "So.\n\nMark scheme:\n\n1. Says so (5 marks)\n\nBe kind."
    answer = marked(new_code_cell, blank, "n", solution=True)
    add_to_quiz(folder, answer, autograded("assert n", "n-test"), own)
    schemes = schemes_of(*read_sources(folder))
    assert schemes["n-test"].model == "````\nn = 1\n````"
    assert "def double(x):\n    return 2 * x" in schemes["double-test"].model
    assert (schemes["own"].model, schemes["own"].advice) == ("So.", "Be kind.")


def test_an_output_that_cannot_be_drawn_leaves_the_answers_text(folder):
    answer_quiz(folder, "Ann", "x < x")
    grade(folder)
    path = folder / "autograded/Ann/quiz/quiz.ipynb"
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0]["outputs"] = [{"output_type": "display_data", "data": {"text/plain": 5}}]
    path.write_text(json.dumps(notebook))
    assert "<pre>def double(x): return x &lt; x" in Marker(folder, "quiz/double-test").reads("Ann")


@pytest.mark.parametrize("release", ["42c607f", "a722051"])
def test_a_class_of_an_earlier_release_opens_with_its_marks(release, tmp_path):
    folder = shutil.copytree(ROOT / "tests/released" / release / "class", tmp_path / "class")
    marks = []
    for assignment in (folder / "source").iterdir():
        desk = Desk(folder, assignment.name)
        for question in desk.state()["questions"]:
            assert pages.answer(desk, question["marks"][0]["id"]).strip()
            marks += question["marks"]
    assert any(mark["comment"] == "Well argued." and mark["score"] for mark in marks)
