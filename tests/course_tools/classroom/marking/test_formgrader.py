"""Formgrader, with the settings that grading leaves in a class folder."""

import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_output
from nbgrader.server_extensions.formgrader.formgrader import FormgradeExtension

from course_tools.classroom.grade_command import grade
from tests.course_tools.classroom.classes import answer_quiz, fake_kernel, not_run

TEACHERS_OWN = "c.CourseDirectory.course_id = 'mine'\n"
OF_AN_EARLIER_VERSION = """\
c.HTMLExporter.filters = {"markdown2html": "course_tools.classroom.markup.markdown"}
c.NbConvertBase.display_data_priority = ["image/png", "image/jpeg", "text/markdown", "text/plain"]
"""


@pytest.mark.parametrize("settings", ["", OF_AN_EARLIER_VERSION], ids=["new", "upgraded"])
def test_formgrader_shows_a_students_html_as_text(folder, monkeypatch, settings):
    script = "<script>markMe()</script>"
    kinds = ["text/html", "text/markdown", "image/svg+xml", "application/javascript"]

    def displays(notebook, *_):
        notebook, notes = not_run(notebook)
        notebook.cells[0].outputs = [
            new_output("display_data", {kind: script, "text/plain": "plain"}) for kind in kinds
        ]
        return notebook, notes

    answer_quiz(folder, "Ann", "x + x", why=f"As **I** say. {script}")
    (folder / "nbgrader_config.py").write_text(TEACHERS_OWN + settings)
    with fake_kernel(displays):
        grade(folder)
        grade(folder)
    assert (folder / "nbgrader_config.py").read_text().count("markdown2html") == 1

    monkeypatch.chdir(folder)
    formgrader = FormgradeExtension()
    formgrader.load_config_file()
    formgrader.update_config(formgrader.build_extra_config())
    assert formgrader.config.CourseDirectory.course_id == "mine"
    exporter = HTMLExporter(config=formgrader.config)
    page, _ = exporter.from_filename("autograded/Ann/quiz/quiz.ipynb", {"index": 0, "total": 1})
    assert "<strong>I</strong>" in page and "&lt;script&gt;markMe()" in page
    assert script not in page
