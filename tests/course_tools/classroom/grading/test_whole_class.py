"""A teacher's term: assigning, adding exercises, grading and grading again."""

import json
import os
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from course_tools.classroom.grade_command import grade
from course_tools.classroom.setting.assign import assign
from course_tools.errors import CourseError
from course_tools.exercises.judging.exercise import find
from course_tools.locations import NOTEBOOKS
from tests.course_tools.classroom.classes import (
    DOUBLE,
    add_to_quiz,
    answer_quiz,
    autograded,
    cell,
    contents,
    feedback,
    hand_in,
    make_quiz,
    marked,
    points,
    quiz_with,
    report,
    rows,
    source_path,
    table,
)
from tests.released.class_folder import open_gradebook

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    """A class with an assignment of the teacher's own."""
    return make_quiz(tmp_path / "class")


def test_every_master_earns_full_marks(tmp_path):
    assign(tmp_path)
    masters = sorted((NOTEBOOKS / "solutions").glob("*.ipynb"))
    for path in masters:
        hand_in(tmp_path, "Ann", nbformat.read(path, as_version=4), path.name)
    grade(tmp_path, timeout=120)
    assert [row["assignment"] for row in table(tmp_path)] == [path.stem for path in masters]
    for row, path in zip(table(tmp_path), masters):
        automatic, by_hand = points(nbformat.read(path, as_version=4))
        assert (float(row["score"]), float(row["max_score"])) == (automatic, automatic + by_hand)
        assert (by_hand if path.stem == "07_your_own_data" else automatic) > 0
    assert not [x for x in report(tmp_path).splitlines() if not re.search("By hand|Nothing", x)]


def test_an_open_task_from_release_to_feedback(tmp_path):
    name, task = "02_imbalance_and_resampling", find("2-design-a-fair-test")
    assign(tmp_path)
    released = source_path(tmp_path, name, "release")
    work = nbformat.read(released, as_version=4)
    hand_in(tmp_path, "Ben", work, released.name)
    cell(work, task.id).source = "Split the rows before resampling."
    hand_in(tmp_path, "Ann", work, released.name)
    grade(tmp_path, timeout=120)
    unmarked = f"Ann, {name}: By hand: cell {task.id} counts only once the teacher has marked it."
    assert report(tmp_path).splitlines() == [unmarked]

    with open_gradebook(tmp_path) as book:
        book.find_grade(task.id, name, name, "Ann").manual_score = 1.5
        book.find_comment(task.id, name, name, "Ann").manual_comment = "Which threshold?"
        book.db.commit()
    grade(tmp_path, timeout=120)
    assert report(tmp_path) == "Nothing to report.\n"
    assert [row["score"] for row in table(tmp_path)] == ["1.5", "0.0"]
    ann, ben = (feedback(tmp_path, student, name) for student in ("Ann", "Ben"))
    for words in ("Split the rows before", "Which threshold?", f"1.5 / {task.points}.0"):
        assert words in ann
    assert "No response." in ben
    for secret in ("A model answer", "Rubric, out of", task.rubric[0][1]):
        assert secret in source_path(tmp_path, name).read_text(encoding="utf-8")
        assert secret not in ann + ben + released.read_text(encoding="utf-8")


def test_release_has_no_solution_hidden_test_or_dead_link(folder):
    assign(folder)
    for path in (folder / "release").rglob("*.ipynb"):
        assert not re.search(r"BEGIN SOLUTION|HIDDEN|\]\(\.\./", path.read_text(encoding="utf-8"))
    quiz = source_path(folder, "quiz", "release").read_text()
    assert "assert double(2) == 4" in quiz
    assert "2 * x" not in quiz
    assert "== 42" not in quiz
    assert (folder / "release" / "quiz" / "data" / "number.txt").read_text() == "21"


def test_assigning_again_keeps_edits_and_releases_them(folder):
    assign(folder)
    master = nbformat.read(source_path(folder), as_version=4)
    master.cells.insert(1, new_markdown_cell("Due on Friday."))
    nbformat.write(master, source_path(folder))
    before = contents(folder / "source")
    assign(folder)
    assert contents(folder / "source") == before
    assert "Due on Friday." in source_path(folder, step="release").read_text(encoding="utf-8")


def test_an_edit_in_release_is_kept_too(folder, capsys):
    path = source_path(folder, "quiz", "release")
    path.write_text(path.read_text().replace("double(2) == 4", "double(5) == 10"))
    assign(folder)
    assert "double(5) == 10" in path.read_text()
    assert f"Kept {path}" in capsys.readouterr().out


def test_hidden_tests_resubmission_and_a_moved_folder(folder, tmp_path):
    answer_quiz(folder, "Ann", "x * x")
    hand_in(folder, "Ann", new_notebook(), "quiz/quiz (1).ipynb")
    grade(folder)
    assert "Ignored: quiz/quiz (1).ipynb" in (folder / "report.txt").read_text()
    assert [(row["assignment"], row["score"]) for row in table(folder)] == [("quiz", "0.0")]

    moved = folder.rename(tmp_path / "elsewhere")
    answer_quiz(moved, "Ann", "x + x")
    grade(moved)
    assert rows(moved)["Ann"]["score"] == "3.0"
    first = (moved / "grades.csv").read_bytes()
    grade(moved)
    assert (moved / "grades.csv").read_bytes() == first

    with Gradebook(f"sqlite:///{moved / 'gradebook.db'}") as book:
        CsvExportPlugin(to=str(tmp_path / "grades.csv")).export(book)
    assert table(moved) == table(tmp_path)

    (moved / "submitted" / "Ann" / "quiz.ipynb").write_text("")
    grade(moved)
    assert rows(moved)["Ann"]["score"] == "0.0"


def test_a_test_passes_if_it_raises_nothing(folder):
    add_to_quiz(
        folder,
        autograded("double(0.25)", "ends-below-its-points"),
        autograded("double(40)", "ends-above-its-points"),
        autograded("import sys\nif double(1) != 2: print('No.', file=sys.stderr)", "complains"),
    )
    answer_quiz(folder, "Ann", "x + x")
    answer_quiz(folder, "Ben", "x * x")
    noisy = """import logging, numpy as np
def double(x):
    if x != 1:
        logging.warning("Doubling")
        np.log(np.zeros(1))
    return 2 * x"""
    hand_in(folder, "Cy", quiz_with(folder, double=noisy), "quiz.ipynb")
    grade(folder)
    assert [row["score"] for row in table(folder)] == ["6.0", "2.0", "6.0"]
    assert "divide by zero" in feedback(folder, "Cy", "quiz")


def test_a_master_that_fails_stops_the_grading(folder):
    add_to_quiz(folder, marked(new_code_cell, "import absent", "broken", grade=True, points=1))
    answer_quiz(folder, "Ann", "x + x")
    with pytest.raises(CourseError, match="It fails broken.*No module named 'absent'"):
        grade(folder)
    assert not (folder / "grades.csv").exists()


def test_grading_needs_no_activated_environment_and_leaves_it_alone(folder, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    before = dict(os.environ)
    answer_quiz(folder, "Ann", "x + x")
    grade(folder)
    assert rows(folder)["Ann"]["score"] == "3.0"
    assert os.environ == before


def test_an_assignment_that_nobody_handed_in_is_not_run(folder, tmp_path):
    trace = tmp_path / "ran"
    (folder / "source" / "later").mkdir()
    later = new_notebook(cells=[new_code_cell(f"open({str(trace)!r}, 'w')")])
    nbformat.write(later, source_path(folder, "later"))
    answer_quiz(folder, "Ann", "x + x")
    grade(folder)
    assert not trace.exists()


def test_a_badly_marked_master_is_named(folder):
    with pytest.raises(CourseError, match=r"quiz\.ipynb: Duplicate grade id: double"):
        add_to_quiz(folder, marked(new_code_cell, DOUBLE, "double", solution=True))


def test_folders_that_cannot_be_graded(folder, tmp_path):
    with pytest.raises(CourseError, match="not a class folder"):
        grade(tmp_path)
    with pytest.raises(CourseError, match="no notebook to grade"):
        grade(folder)
    with pytest.raises(CourseError, match="at least 1 second"):
        grade(folder, timeout=0)
    answer_quiz(folder, "Ann", "x + x")
    (folder / "gradebook.db").write_text("not a database")
    with pytest.raises(CourseError, match="gradebook.db cannot be opened"):
        grade(folder)


def test_the_format_is_recorded_and_a_later_one_is_refused(folder):
    record = folder / "classroom.json"
    assert json.loads(record.read_text())["format"] == 1
    record.write_text('{"format": 2}')
    for command in (assign, grade):
        with pytest.raises(CourseError, match="has format 2"):
            command(folder)
