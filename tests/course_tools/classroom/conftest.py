import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.classroom import grade_command
from course_tools.classroom.folder import gradebook
from tests.course_tools.classroom.classes import make_quiz, not_run, written


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    make_quiz(folder, new_markdown_cell("Why is that so?"), written("why"))
    gradebook.prepare(folder, tmp_path_factory.mktemp("draft"))
    return folder


@pytest.fixture
def folder(template, tmp_path, monkeypatch):
    """A class with a quiz of 3 + 5 points, which is graded without starting a kernel."""
    monkeypatch.setattr(grade_command, "run", not_run)
    return shutil.copytree(template, tmp_path / "class")
