"""A class folder stays out of commits."""

import shutil
import subprocess

from course_tools import cli
from course_tools.classroom.grade_command import grade
from tests.course_tools.classroom.classes import (
    answer_quiz,
    make_quiz,
)


def staged(repository):
    for words in (["init", "--quiet"], ["add", "."], ["ls-files"]):
        said = subprocess.check_output(["git", *words], cwd=repository, text=True)
    return said.split()


def test_a_new_class_folder_ignores_itself(tmp_path):
    (tmp_path / "lesson.md").touch()
    assert cli.main(["assign", str(tmp_path / "one"), "--lessons", "7"]) == 0
    assert cli.main(["quiz", str(tmp_path / "two"), "q", "--lessons", "1", "--seed", "s"]) == 0
    assert staged(tmp_path) == ["lesson.md"]


def test_an_older_class_folder_ignores_itself_once_it_is_graded(folder):
    (folder / ".gitignore").unlink()
    answer_quiz(folder, "Ann", "2 * x")
    grade(folder)
    assert staged(folder.parent) == []


def test_a_project_that_becomes_a_class_folder_keeps_its_own_files_in_git(folder, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / ".gitignore").write_text("*.log")
    for name in ("run.log", "lesson.md"):
        (project / name).touch()
    make_quiz(project)
    shutil.copy(folder / "gradebook.db", project)  # A new one takes a second to make.
    answer_quiz(project, "Ann", "2 * x")
    grade(project)
    assert staged(project) == [".gitignore", "lesson.md"]
    assert (project / ".gitignore").read_text().count("/submitted/") == 1
