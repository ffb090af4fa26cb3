"""exercises.csv, class.html, and the maths on every page."""

import csv
import re
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_tools.classroom import grade_command
from course_tools.classroom.grade_command import grade
from course_tools.classroom.safe_markdown import to_html
from course_tools.exercises.judging.exercise import exercises_of, find
from course_tools.locations import NOTEBOOKS
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    autograded,
    feedback,
    hand_in,
    marked,
    quiz_with,
    report,
    written,
)
from tests.released.class_folder import open_gradebook

MASTERS = sorted((NOTEBOOKS / "solutions").glob("*.ipynb"))
CHOICE, TASK = find("1-question-one-vs-one"), "1-no-medium-apples"
NAME, (OPTION, WHY) = CHOICE.answers[0].name, CHOICE.answers[0].mistakes[0]
HALVED = "You halved $x$."
FORGED = "<b>=Forged</b> by me."


@pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)
def test_every_formula_in_the_exercises_is_drawn(path):
    texts = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
    for exercise in exercises_of(int(path.name[:2])):
        texts += [why for answer in getattr(exercise, "answers", []) for _, why in answer.mistakes]
    for text in texts:
        assert not re.search(r"\\[a-zA-Z]|\$", to_html(text)), text


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y}$",
        r"$\left( <img src=x>$",
        "![a picture](//localhost/x.png) <img src=x> [link](javascript:alert(1))",
    ],
)
def test_text_stays_text_and_asks_for_nothing(text):
    tags = " ".join(re.findall("<[^>]*>", to_html(text)))
    assert not re.search("script|img|src|style=", tags)


@pytest.fixture
def graded(folder, monkeypatch):
    """The real checks judge these answers, in this process."""

    def run(notebook, *_, **__):
        notebook, names = deepcopy(notebook), {}
        for cell in notebook.cells:
            if cell.cell_type != "code" or "number.txt" in cell.source:
                continue
            shown = []
            with monkeypatch.context() as patch:
                patch.setenv("NBGRADER_EXECUTION", "autograde")
                patch.setattr(
                    "course_tools.exercises.judging.learner.display",
                    lambda data, raw, shown=shown: shown.append(new_output("display_data", data)),
                )
                try:
                    exec(cell.source, names)
                except Exception as error:
                    about = {"ename": type(error).__name__, "evalue": str(error)}
                    shown.append(new_output("error", traceback=[str(error)], **about))
            cell.outputs = shown
        return notebook, []

    monkeypatch.setattr(grade_command, "run", run)
    monkeypatch.setattr(grade_command, "_MOST_KERNELS", 1)
    monkeypatch.setattr("course_tools.exercises.judging.learner._statuses", {})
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
    assert "1. Pairs<small>Lesson 1: Ten classes: handwritten digits" in page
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
