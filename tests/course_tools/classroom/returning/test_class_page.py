"""exercises.csv and class.html."""

import csv
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.classroom.grade_command import grade
from course_tools.exercises.judging.exercise import find
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    autograded,
    fake_kernel,
    feedback,
    hand_in,
    marked,
    quiz_with,
    report,
    run_in_process,
    written,
)
from tests.released.class_folder import open_gradebook

CHOICE, TASK = find("1-question-one-vs-one"), "1-no-medium-apples"
NAME, (OPTION, WHY) = CHOICE.answers[0].name, CHOICE.answers[0].mistakes[0]
HALVED = "You halved $x$."
FORGED = "<b>=Forged</b> by me."


@pytest.fixture
def graded(folder):
    """The real checks judge these answers."""
    own = autograded(f'assert double(4) != 2, "Wrong. {HALVED}"\nassert double(4) == 8', "own")
    own.metadata.course = {"teach_again": "03_softmax_and_gradient_check.ipynb#the-gradient-check"}
    right = f"{NAME} = ...\n### BEGIN SOLUTION\n{CHOICE.code}\n### END SOLUTION"
    add_to_quiz(
        folder,
        own,
        new_code_cell("from course_tools.exercises import check"),
        new_markdown_cell("## 1. Pairs"),
        marked(new_code_cell, right, "choice", solution=True),
        autograded(f'check("{CHOICE.id}")', CHOICE.id),
        written(TASK),
        new_code_cell(f'check("{TASK}")'),
    )
    wrong = {"double": "def double(x): return x / 2", "choice": f"{NAME} = {OPTION!r}"}
    work = {
        "right": {"double": "def double(x): return 2 * x", "choice": CHOICE.code, TASK: "Mine."},
        "wrong": wrong | {TASK: "Mine."},
        "wrong too": wrong,
        "blank": {},
        "=forges": {
            "double": f"def double(x): assert False, 'Wrong. {FORGED}'",
            "choice": f"{NAME} = {FORGED!r}",
        },
    }
    for student, answers in work.items():
        hand_in(folder, student, quiz_with(folder, **answers), "quiz.ipynb")
    (folder / "submitted/absent").mkdir()
    with fake_kernel(run_in_process):
        grade(folder)
    return folder


def outcomes(folder, id):
    with (folder / "exercises.csv").open(encoding="utf-8-sig", newline="") as file:
        found = [row for row in csv.DictReader(file) if row["exercise"] == id]
    return {row["student_id"]: (row["outcome"], row["mistake"]) for row in found}


def test_the_table_and_the_page_count_only_our_own_messages(graded):
    for id, mistake in [("own", HALVED), (CHOICE.id, f"Chose ({OPTION}) for `{NAME}`. {WHY}")]:
        assert outcomes(graded, id) == {
            "right": ("right", ""),
            "wrong": ("wrong", mistake),
            "wrong too": ("wrong", mistake),
            "blank": ("not tried", ""),
            "'=forges": ("wrong", ""),
            "absent": ("no notebook", ""),
        }
    page = (graded / "class.html").read_text(encoding="utf-8")
    assert page.count('aria-label="1 right, 3 wrong, 1 not tried"') == 2
    assert re.search(
        r"<td>2</td>\s*<td>.*You halved <math.*\s*.*\s*<td>Lesson 3: The gradient c", page
    )
    assert "1. Pairs<small>Lesson 1: A class in the middle" in page
    assert "The median is 3 of 15 points" in page  # Of five students, one has 5 and four have 3.
    assert "orge" not in page
    assert "<b>=Forged" not in feedback(graded, "=forges", "quiz")


def test_a_mark_by_hand_settles_an_answer_everywhere(graded):
    assert outcomes(graded, TASK)["right"] == ("to be marked", "")
    with open_gradebook(graded) as book:
        for student, id, score in [("right", TASK, 5), ("wrong", TASK, 2), ("wrong", "own", 1)]:
            book.find_grade(id, "quiz", "quiz", student).manual_score = score
        book.db.commit()
    grade(graded)
    found = outcomes(graded, TASK)
    assert [found[id][0] for id in ("right", "wrong", "blank")] == [
        *("right", "partly right", "not tried")
    ]
    assert outcomes(graded, "own")["wrong"] == ("right", "")
    assert "By hand" not in report(graded)
    page = feedback(graded, "right", "quiz")
    assert "Marked by your teacher: 5.0 / 5.0" in page
    assert not re.search("mark it yourself|No program reads|Not marked|so far", page)
