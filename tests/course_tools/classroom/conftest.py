import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.classroom.folder import gradebook
from tests.course_tools.classroom.classes import fake_kernel, make_quiz, written


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    make_quiz(folder, new_markdown_cell("Why is that so?"), written("why"))
    gradebook.prepare(folder, tmp_path_factory.mktemp("draft"))
    return folder


@pytest.fixture
def folder(template, tmp_path):
    """A class with a quiz of 3 + 5 points, which is graded without starting a kernel."""
    with fake_kernel():
        yield shutil.copytree(template, tmp_path / "class")
