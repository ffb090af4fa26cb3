"""Whatever the teacher entered stays, through changes to the master and a damaged gradebook."""

import re
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.classroom.folder.sources import is_test
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading import cache
from course_tools.classroom.grading.kernel.cell_results import fail
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.returning.feedback_pages import FeedbackPages
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    by_hand,
    contents,
    fake_kernel,
    feedback,
    mark_by_hand,
    marked,
    not_run,
    remove_from_quiz,
    report,
    rows,
    source_path,
    sql,
)
from tests.released.class_folder import open_gradebook


@pytest.fixture(scope="module")
def template(template, tmp_path_factory):
    """Graded, and with Ann's work marked by hand."""
    folder = shutil.copytree(template, tmp_path_factory.mktemp("marked") / "class")
    add_to_quiz(folder, autograded("pass", "spare"))
    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, "x + x", why="Because.")
    with fake_kernel():
        grade(folder)
    mark_by_hand(folder, "Ann")
    return folder


def test_adding_and_removing_cells_keeps_all_that_was_entered(folder):
    entered = by_hand(folder)
    assert all(entered)
    remove_from_quiz(folder, "spare")
    task = marked(new_markdown_cell, "Draw it.", "draw", task=True, locked=True, points=7)
    add_to_quiz(folder, autograded("pass", "new", 2), task)
    grade(folder)
    assert by_hand(folder) == entered
    ann = rows(folder)["Ann"]
    assert (ann["raw_score"], ann["score"], ann["max_score"]) == ("10.0", "9.5", "17.0")
    assert (ann["duedate"], ann["timestamp"]) == ("2026-10-07 09:00:00", "2026-10-08 09:00:00")
    assert "Score: 9.5 / 17.0" in feedback(folder, "Ann", "quiz")
    assert "Well argued." in feedback(folder, "Ann", "quiz")
    assert "Ann, quiz: By hand: cell why" not in report(folder)
    assert "Ben, quiz: By hand: cell why" in report(folder)
    assert "Ben, quiz: Changed: from 4 of 9 to 5 of 17, in draw, new, spare." in report(folder)
    assert not re.search("Repaired|Resubmitted|Left out", report(folder))
    assert not list(folder.glob("gradebook-*"))


@pytest.mark.parametrize("change", ["cell", "notebook"])
def test_a_mark_whose_question_is_gone_is_reported_and_kept_in_a_copy(folder, tmp_path, change):
    entered = by_hand(folder)
    if change == "cell":
        remove_from_quiz(folder, "why")
    else:
        source_path(folder, "quiz").rename(folder / "source/quiz/renamed.ipynb")
    grade(folder)
    assert "Ann, quiz: Removed: your mark on cell why was 4.0." in report(folder)
    assert "your comment on cell why was 'Well argued.'" in report(folder)
    assert sql(folder, "PRAGMA foreign_key_check") == []
    (copy,) = folder.glob("gradebook-*.db")
    assert copy.name in report(folder)
    copy.rename(tmp_path / "gradebook.db")
    assert by_hand(tmp_path) == entered


def test_a_student_whose_folder_is_taken_away_keeps_their_marks(folder):
    entered = by_hand(folder)
    shutil.rmtree(folder / "submitted" / "Ann")
    add_to_quiz(folder, autograded("pass", "new"))
    grade(folder)
    assert by_hand(folder) == entered
    assert "quiz: Left out: the marks of Ann are in the gradebook" in report(folder)


def test_a_penalty_can_take_every_point_but_no_more(folder):
    sql(folder, "UPDATE submitted_notebook SET late_submission_penalty = 5")
    grade(folder)
    assert [rows(folder)[student]["score"] for student in ("Ann", "Ben")] == ["4.0", "0.0"]


def test_marks_that_stay_behind_when_an_assignment_is_renamed_are_reported(folder):
    entered = by_hand(folder)
    (folder / "source/quiz").rename(folder / "source/week 1")
    grade(folder)
    assert all(set(old) <= set(new) for old, new in zip(entered, by_hand(folder)))
    assert "quiz: Left out: the marks of Ann, Ben are in the gradebook" in report(folder)


def test_a_check_that_judges_the_same_work_differently_is_on_record(folder, monkeypatch):
    def stricter(notebook, *_):
        notebook, notes = not_run(notebook)
        if "x + x" in notebook.cells[0].source:
            fail(next(filter(is_test, notebook.cells)), "No longer right.")
        return notebook, notes

    monkeypatch.setattr(Runner, "run", staticmethod(stricter))
    monkeypatch.setattr(cache, "installation", lambda: "with a stricter check")
    line = "Ben, quiz: Changed: from 4 of 9 to 1 of 9, in double-test."
    grade(folder)
    assert line in report(folder)
    grade(folder)
    assert "Changed" not in report(folder)
    assert (folder / "changes.txt").read_text().count(line) == 1


def test_a_mark_on_an_answer_that_was_replaced_stands_and_is_reported(folder):
    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, "x + x", why="On second thoughts, no.")
    grade(folder)
    assert rows(folder)["Ann"]["score"] == "8.5"
    assert re.findall(".*Resubmitted.*", report(folder)) == [
        "Ann, quiz: Resubmitted: the answer differs in why. Check your mark on why."
    ]


def test_work_on_an_exercise_that_the_master_lacks_is_reported(folder):
    remove_from_quiz(folder, "spare")
    grade(folder)
    line = "Extra: no points for what the master does not have: spare."
    assert f"Ben, quiz: {line}" in report(folder)
    assert line in feedback(folder, "Ben", "quiz")


@pytest.mark.parametrize(
    "damage",
    [
        *(f"DELETE FROM {table}" for table in ["grade", "comment", "notebook"]),
        *(f"DELETE FROM submitted_{table}" for table in ["notebook", "assignment"]),
        "UPDATE grade SET auto_score = NULL, manual_score = NULL",
    ],
)
def test_a_gradebook_that_lost_rows_is_repaired_and_says_so(folder, damage):
    sql(folder, damage)
    grade(folder)
    assert "Ben, quiz: Repaired" in report(folder)
    assert (rows(folder)["Ben"]["score"], rows(folder)["Ben"]["max_score"]) == ("4.0", "9.0")
    with open_gradebook(folder) as book:  # What Formgrader lists
        assert len(book.notebook_submission_dicts("quiz", "quiz")) == 2
    assert sql(folder, "SELECT count(*) FROM grade") == [(6,)]


@pytest.fixture
def marking_meanwhile(monkeypatch, folder):
    """Ben's work is marked after the run has staged its pages, and before it saves."""
    write = FeedbackPages.write

    def write_and_mark(pages, marks, held):
        monkeypatch.setattr(FeedbackPages, "write", write)
        write(pages, marks, held)
        mark_by_hand(folder, "Ben")

    monkeypatch.setattr(FeedbackPages, "write", write_and_mark)


def test_a_last_moment_mark_on_a_removed_question_is_in_the_copy(folder, marking_meanwhile):
    sql(folder, "UPDATE grade SET manual_score = NULL")
    sql(folder, "UPDATE comment SET manual_comment = NULL")
    remove_from_quiz(folder, "why")
    grade(folder)
    (copy,) = folder.glob("gradebook-*.db")
    copy.replace(folder / "gradebook.db")
    assert (4,) in sql(folder, "SELECT manual_score FROM grade")


def test_a_last_moment_mark_is_kept_and_shown(folder, marking_meanwhile):
    grade(folder)
    assert rows(folder)["Ben"]["score"] == "8.5"
    assert "Score: 8.5" in feedback(folder, "Ben", "quiz")


def test_an_extension_without_a_due_date_is_harmless(folder):
    sql(folder, "UPDATE assignment SET duedate = NULL")
    grade(folder)
    assert rows(folder)["Ann"]["duedate"] == ""


@pytest.mark.parametrize("opened", ["before the run", "during the run"])
def test_nothing_changes_while_a_spreadsheet_holds_the_grades(folder, monkeypatch, opened):
    add_to_quiz(folder, autograded("pass", "new"))
    before, open_file = contents(folder), Path.open

    def as_on_windows(path, mode="r", *others, **options):
        is_held = opened == "before the run" or (folder / ".draft" / "feedback").exists()
        if path == folder / "grades.csv" and mode != "rb" and is_held:
            raise PermissionError(13, "Permission denied", str(path))
        return open_file(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(CourseError, match="Nothing was changed.*grades.csv.*Close it"):
        grade(folder)
    assert contents(folder) == before


def test_a_gradebook_that_another_program_holds_is_not_called_damaged(folder, monkeypatch):
    # SQLite would wait five seconds for the lock.
    monkeypatch.setattr(sqlite3.dbapi2, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(folder / "gradebook.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CourseError, match="database is locked. Close any program"):
            grade(folder)
