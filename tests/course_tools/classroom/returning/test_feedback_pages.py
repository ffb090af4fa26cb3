"""What a feedback page shows, whatever the student has put in the notebook."""

import base64
import io
import json
from unittest.mock import Mock

import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell
from PIL import Image

from course_tools.classroom.grade_command import grade
from course_tools.classroom.returning import feedback_pages
from tests.course_tools.classroom.classes import (
    answer_quiz,
    cell,
    feedback,
    hand_in,
    quiz_with,
    report,
)


def test_the_marker_and_the_student_see_pasted_pictures(folder):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(file, "png")
    data = base64.b64encode(file.getvalue()).decode()
    texts = [
        "![](attachment:image.png)",
        "![](attachment:Screen%20shot%20(1).png)",
        '<img width="200" src="attachment:image.png">',
    ]
    work = quiz_with(folder, why="\n\n".join([*texts, "![](attachment:gone.png)"]))
    attachments = {name: {"image/png": data} for name in ("image.png", "Screen shot (1).png")}
    cell(work, "why").attachments = attachments
    work.cells.append(new_markdown_cell(texts[0], attachments=attachments))
    hand_in(folder, "Ann", work, "quiz.ipynb")
    grade(folder)
    as_in_formgrader, _ = HTMLExporter().from_filename(folder / "autograded/Ann/quiz/quiz.ipynb")
    for page in (feedback(folder, "Ann", "quiz"), as_in_formgrader):
        assert page.count(f'src="data:image/png;base64,{data}"') == 4


@pytest.mark.parametrize(
    "oddity",
    [
        {"source": "Half an emoji: \ud83d"},
        {"source": "![](attachment:a)", "attachments": {"a": {}}},
        {"source": "![](attachment:a)", "attachments": {"a": {"image/png": 7}}},
        {"source": "> " * 3000 + "*" * 3000},
    ],
    ids=["surrogate", "empty attachment", "odd attachment", "deep"],
)
def test_an_odd_text_cell_costs_nothing(folder, oddity):
    work = quiz_with(folder)
    work.cells.append(new_markdown_cell() | oddity)
    (folder / "submitted/Ann").mkdir()
    (folder / "submitted/Ann/quiz.ipynb").write_text(json.dumps(work))
    grade(folder)
    assert "Score: 3.0" in feedback(folder, "Ann", "quiz")


def test_a_page_that_cannot_be_drawn_still_has_its_marks(folder, monkeypatch):
    def render(text):
        if "Unlucky" in text and "Feedback" not in text:
            raise RuntimeError("Cannot draw this.")
        return text

    monkeypatch.setattr("course_tools.classroom.safe_markdown._PARSER.render", render)
    answer_quiz(folder, "Ann", "x + x", why="Unlucky")
    answer_quiz(folder, "Ben", "x + x", why="Fine words")
    grade(folder)
    assert "Ann, quiz: Not shown" in report(folder)
    assert "Score: 3.0" in feedback(folder, "Ann", "quiz")
    assert "Fine words" in feedback(folder, "Ben", "quiz")


def test_a_page_that_is_held_back_is_never_drawn_and_replaces_a_full_one(folder, monkeypatch):
    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, "x + x")
    grade(folder)
    assert "number.txt" in feedback(folder, "Ben", "quiz")

    deadlines = "[quiz]\ndue = 2999-01-01 12:00\nlate = zero\ntime zone = UTC"
    (folder / "deadlines.ini").write_text(deadlines)
    drawn = Mock(wraps=feedback_pages.write_page)
    monkeypatch.setattr(feedback_pages, "write_page", drawn)
    grade(folder, student="Ann")
    assert [call.args[1] for call in drawn.call_args_list] == ["held.html", "held.html"]
    for student in ("Ann", "Ben"):
        page = feedback(folder, student, "quiz")
        assert "Score: 3.0 / 8.0" in page and "number.txt" not in page
