"""The masters have the agreed shape, and the student copies are fresh and hold no answer."""

import re
from copy import deepcopy

import numpy as np
import pytest

from course_tools.authoring.masters import checked_id, label_cells, write_solutions
from course_tools.authoring.student_copies import student_copy
from course_tools.exercises.judging.answers import MultipleChoice, Value
from course_tools.exercises.judging.exercise import OpenTask, exercises_of, find
from course_tools.locations import NOTEBOOKS
from tests.course_tools.exercises.masters import LESSONS, checked, notebook_path, read

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids="lesson{}".format)
HEADING = re.compile(
    r"^## (\d+)\. (.+)\n\n"
    r"\*(Derive|Implement|Predict|Find the bug|Construct|Open task|Question)"
    r" · (?:easy|medium|hard) · \d+ minutes\*$",
    re.MULTILINE,
)


def feedback(notebook):
    """What each check printed, apart from an open task's."""
    ids = [(checked_id(cell), cell) for cell in notebook.cells]
    judged = [cell for id, cell in ids if id and not isinstance(find(id), OpenTask)]
    return [cell.outputs[-1].data["text/plain"] for cell in judged]


@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_every_notebook_has_its_checks(folder):
    assert sorted(int(path.name[:2]) for path in (NOTEBOOKS / folder).glob("*.ipynb")) == LESSONS


@each_lesson
def test_master_checks_every_exercise_in_order_and_ends_on_progress(lesson):
    cells = read("solutions", lesson).cells
    assert list(filter(None, map(checked_id, cells))) == [e.id for e in exercises_of(lesson)]
    assert cells[-1].source == f"progress({lesson})"
    assert f"](../{notebook_path('solutions', lesson).name})" in cells[0].source


@each_lesson
def test_each_exercise_is_marked_with_kind_difficulty_and_minutes(lesson):
    text = "\n\n".join(cell.source for cell in read("solutions", lesson).cells)
    numbers, titles, kinds = zip(*HEADING.findall(text))
    assert list(titles) == [exercise.title for exercise in exercises_of(lesson)]
    assert list(map(int, numbers)) == list(range(1, len(titles) + 1))
    for kind, exercise in zip(kinds, exercises_of(lesson)):
        assert (kind == "Open task") == isinstance(exercise, OpenTask), exercise.id


@each_lesson
def test_a_task_states_its_precision_and_what_it_forbids(lesson):
    text = "\n\n".join(c.source for c in read("solutions", lesson).cells if "outputs" not in c)
    _, *parts = HEADING.split(text)
    wording = dict(zip(parts[1::4], parts[3::4]))
    for exercise in checked(lesson):
        for answer in exercise.answers:
            if isinstance(answer, Value) and not np.allclose(
                answer.right, np.round(answer.right, 2)
            ):
                assert "decimals" in wording[exercise.title], answer.name
            if forbidden := getattr(answer, "forbidden", ()):
                assert f"`{forbidden[0]}`" in wording[exercise.title], answer.name


@each_lesson
def test_every_lettered_option_has_an_explanation(lesson):
    text = "\n".join(cell.source for cell in read("solutions", lesson).cells)
    answers = [answer for exercise in checked(lesson) for answer in exercise.answers]
    explained = [
        key for a in answers if isinstance(a, MultipleChoice) for key in a.options if len(key) == 1
    ]
    assert re.findall(r"^- \*\*\((\w)\)\*\*", text, re.MULTILINE) == explained


@each_lesson
def test_master_holds_the_checks_solutions_and_nbgraders_metadata(lesson):
    master = read("solutions", lesson)
    labelled = deepcopy(master)
    write_solutions(labelled)
    label_cells(labelled)
    assert master == labelled, "run course refresh on the master"
    text = "\n".join(cell.source for cell in master.cells)
    for exercise in checked(lesson):
        assert exercise.code in text, (
            f"end the answer cell of {exercise.id} with one BEGIN SOLUTION"
        )


@each_lesson
def test_student_copy_is_fresh(lesson):
    def content(notebook):
        return [
            (cell.source, cell.metadata.get("nbgrader"), cell.metadata.get("tags"))
            for cell in notebook.cells
        ]

    expected = student_copy(read("solutions", lesson))
    assert content(read("exercises", lesson)) == content(expected), "run course refresh"


@each_lesson
def test_student_copy_holds_no_answer_and_runs_without_error(lesson):
    copy = read("exercises", lesson)
    assert not re.search("(BEGIN|END) (SOLUTION|HIDDEN)", "".join(c.source for c in copy.cells))
    assert all(text.startswith("**○ Not tried.**") for text in feedback(copy))
    outputs = [output for cell in copy.cells for output in cell.get("outputs", [])]
    assert all(output.output_type != "error" for output in outputs)
    assert not re.search(r"\*\*(Hint \d|Solution:)", str(outputs))


@each_lesson
def test_master_shows_every_check_passing(lesson):
    assert all(text.startswith("**✓ Right.**") for text in feedback(read("solutions", lesson)))
