import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.classroom.folder import gradebook
from tests.course_tools.classroom.classes import fake_kernel, make_quiz, written


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """nbgrader takes seconds to make one, so each class gets a copy of this."""
    folder = tmp_path_factory.mktemp("gradebook")
    gradebook.prepare(folder, tmp_path_factory.mktemp("staged"))
    return folder / gradebook.GRADEBOOK


@pytest.fixture(scope="session")
def template(empty_gradebook, tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    make_quiz(folder, new_markdown_cell("Why is that so?"), written("why"))
    shutil.copy(empty_gradebook, folder)
    return folder


@pytest.fixture
def folder(template, tmp_path):
    """A class with a quiz of 3 + 5 points, which is graded without starting a kernel."""
    with fake_kernel():
        yield shutil.copytree(template, tmp_path / "class")
