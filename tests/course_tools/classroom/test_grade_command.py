"""What stops `course grade`, and what it says then."""

import errno
import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from course_tools import cli
from course_tools.classroom.folder import gradebook
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading import autograde
from course_tools.classroom.grading.kernel import sandbox
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.setting.assign import assign
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    fake_kernel,
    not_run,
    run_in_process,
)


@pytest.mark.parametrize("lack", ["Windows", "Landlock"])
def test_without_a_sandbox_nothing_is_graded_until_the_teacher_says_so(
    folder, tmp_path, monkeypatch, capsys, lack
):
    answer_quiz(folder, "Ann", "x + x")
    monkeypatch.setattr(sandbox, "require", sandbox.require.__wrapped__)
    if lack == "Windows":
        monkeypatch.setattr(sandbox, "sys", SimpleNamespace(platform="win32"))
    else:
        (tmp_path / "refuses.py").write_text("raise RuntimeError('No Landlock')")
        monkeypatch.setattr(sandbox, "_LAUNCHER", tmp_path / "refuses.py")
    assert cli.main(["grade", str(folder)]) == 1
    said = capsys.readouterr().err
    assert "WSL" in said and "--no-sandbox" in said
    assert not (folder / "grades.csv").exists()
    assert cli.main(["grade", str(folder), "--no-sandbox"]) == 0
    assert (folder / "grades.csv").exists()


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def no_space_for_the_gradebook(*_):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")


def no_space_for_a_student(runner, notebook, source):
    if "x + x" in notebook.cells[0].source:
        no_space()
    return not_run(notebook)


@pytest.mark.parametrize(
    ("module", "name", "full"),
    [
        (Runner, "run", no_space_for_a_student),
        (autograde, "write_notebook", no_space),
        (gradebook, "copy", no_space_for_the_gradebook),
    ],
)
def test_a_full_disk_is_one_line_and_nobodys_zero(folder, monkeypatch, capsys, module, name, full):
    answer_quiz(folder, "Ann", "x + x")
    monkeypatch.setattr(module, name, full)
    assert cli.main(["grade", str(folder)]) == 1
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line == "course: The disk is full. Free some space, and run the command again."
    assert not (folder / "grades.csv").exists()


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


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("assert 1 == 2", r"It fails broken\. First error: AssertionError: $"),
        ("import absent", r"It fails broken\..*No module named 'absent' In the sandbox"),
    ],
)
def test_a_master_that_fails_stops_the_grading(folder, source, words):
    add_to_quiz(folder, autograded(source, "broken"))
    answer_quiz(folder, "Ann", "x + x")
    with fake_kernel(run_in_process), pytest.raises(CourseError, match=words):
        grade(folder)
    assert not (folder / "grades.csv").exists()


def test_a_master_whose_kernel_does_not_start_stops_the_grading(folder):
    def dies(*_):
        raise RuntimeError("Kernel died")

    answer_quiz(folder, "Ann", "x + x")
    with fake_kernel(dies), pytest.raises(CourseError, match="no kernel starts.*Kernel died"):
        grade(folder)
