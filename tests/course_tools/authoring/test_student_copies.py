"""From a check to a master, and from a master to a student copy."""

import csv
from copy import deepcopy

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook

from course_tools import cli
from course_tools.authoring.masters import label_cells, write_solutions
from course_tools.authoring.student_copies import student_copy
from course_tools.errors import CourseError
from helpers.playground.work import KEY as PLACED_POINTS
from tests.course_tools.exercises import toy

pytestmark = pytest.mark.usefixtures("toy_lesson")
BY_HAND = """\
a = ...
### BEGIN SOLUTION
a = 41
### END SOLUTION
def f():
    ### BEGIN SOLUTION
    return 42
    ### END SOLUTION"""
CHECK = f'check("{toy.THIRD}")'


def completed(master):
    write_solutions(master)
    label_cells(master)
    return master


def of_code(*sources):
    return completed(new_notebook(cells=[new_code_cell(source) for source in sources]))


def test_the_solution_is_written_in_and_replaces_a_stale_one():
    master = completed(toy.master())
    assert "def third(x):\n    return x / 3" in master.cells[1].source
    stale = deepcopy(master)
    stale.cells[1].source = stale.cells[1].source.replace("x / 3", "x / 4")
    assert completed(stale) == master
    assert student_copy(master).cells[1].source == toy.BLANK


def test_solutions_written_by_hand_stay_in_the_master_and_leave_the_copy():
    master = of_code(BY_HAND, f"{CHECK}\n### BEGIN HIDDEN TESTS\nassert a\n### END HIDDEN TESTS")
    assert master.cells[0].source == BY_HAND
    assert [cell.source for cell in student_copy(master).cells] == [
        "a = ...\ndef f():\n    raise NotImplementedError  # replace this line with your code",
        CHECK,
    ]


def test_the_copy_is_unexecuted_and_repeatable_and_leaves_the_master_alone():
    master = completed(toy.master())
    master.cells[0].execution_count = 1
    master.cells[0].outputs = [nbformat.v4.new_output("stream", text="1")]
    before = deepcopy(master)
    copy = student_copy(master)
    assert copy == student_copy(master)
    assert master == before
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copy.cells)


@pytest.mark.parametrize(
    "sources", [[CHECK], [BY_HAND], [BY_HAND, BY_HAND, CHECK], [BY_HAND, f'check("{toy.WHY}")']]
)
def test_answers_and_checks_must_come_in_pairs(sources):
    with pytest.raises(CourseError, match="BEGIN SOLUTION"):
        of_code(*sources)


def test_a_check_that_is_not_listed_is_named():
    with pytest.raises(CourseError, match="no exercise '99-new'.*EXERCISES"):
        of_code(BY_HAND, 'check("99-new")')


def test_only_the_master_holds_an_open_tasks_model_answer_and_rubric():
    master = completed(toy.master())
    for words in ["add up to the whole", "**2 points.** Adds them up."]:
        assert words in master.cells[5].source
        assert words not in nbformat.writes(student_copy(master))


def test_the_points_that_an_author_placed_are_not_handed_out():
    master = completed(toy.master())
    master.cells[0].metadata[PLACED_POINTS] = "the answer"
    assert "the answer" not in nbformat.writes(student_copy(master))


def test_every_code_cell_from_the_first_answer_on_may_fail_without_stopping_run_all():
    master = completed(toy.master())
    master.cells.insert(3, new_code_cell("print(third(3))"))
    imports, *others = [cell for cell in student_copy(master).cells if cell.cell_type == "code"]
    assert "tags" not in imports.metadata
    assert [cell.metadata.tags for cell in others] == [["raises-exception"]] * 7


@pytest.mark.slow
def test_an_error_in_an_answer_or_in_a_cell_that_uses_it_does_not_stop_the_notebook():
    master = completed(toy.master())
    master.cells.insert(3, new_code_cell("print(third(3))"))
    copy = student_copy(master)
    copy.cells[1].source = "of_two = [0.5, 0.1"
    copy.cells[4].source = 'sign = "b"; 1 / 0'
    NotebookClient(copy, timeout=120).execute()
    assert "`of_two` failed" in copy.cells[2].outputs[0].data["text/markdown"]
    assert "1 of 2 right" in copy.cells[-1].outputs[0].data["text/markdown"]


@pytest.mark.slow
def test_an_open_task_waits_for_the_marker_and_takes_the_mark(tmp_path):
    master = toy.master()
    del master.cells[1:5]  # The grader loads checks afresh for a test cell, and cannot find a toy.
    for folder in ("source/essay", "submitted/ada", "submitted/bo"):
        (tmp_path / folder).mkdir(parents=True)
    nbformat.write(completed(master), tmp_path / "source/essay/essay.ipynb")
    assert cli.main(["assign", str(tmp_path)]) == 0
    copy = nbformat.read(tmp_path / "release/essay/essay.ipynb", 4)
    nbformat.write(copy, tmp_path / "submitted/bo/essay.ipynb")
    copy.cells[1].source = "So that all get the same."
    nbformat.write(copy, tmp_path / "submitted/ada/essay.ipynb")
    assert cli.main(["grade", str(tmp_path)]) == 0

    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        written, blank = (book.find_grade(toy.WHY, "essay", "essay", s) for s in ("ada", "bo"))
        assert written.needs_manual_grade and written.max_score == 3
        assert blank.auto_score == 0
        written.manual_score, written.needs_manual_grade = 2, False
        book.db.commit()
    assert cli.main(["grade", str(tmp_path)]) == 0
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert float(marks["ada"]) == 2
