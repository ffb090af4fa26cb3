"""What stops `course site` before it builds anything."""

import pytest
from nbformat.v4 import new_code_cell, new_output

from course_tools import adapting
from course_tools.authoring.refresh import WIDGET_VIEW
from course_tools.errors import CourseError
from course_tools.site.site_command import site


def test_a_lesson_that_was_saved_with_somebodys_table_in_it_stops_the_build(monkeypatch, tmp_path):
    saved = adapting.notebook("notebooks/07_your_own_data.ipynb")
    upload = new_output("display_data", {WIDGET_VIEW: {"model_id": "1"}})
    saved.cells.append(new_code_cell("mine", outputs=[upload]))
    monkeypatch.setattr(adapting, "notebook", lambda name: saved)
    with pytest.raises(CourseError, match="table of yours.*course refresh"):
        site(tmp_path)
