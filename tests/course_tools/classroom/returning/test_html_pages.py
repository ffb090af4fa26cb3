"""A feedback page and the picture of the class, each alone on a phone."""

import shutil

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.classroom.grade_command import grade
from harness.browser import chromium
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    written,
)

pytestmark = pytest.mark.browser


def test_pages_stand_alone_and_draw_their_maths(folder, tmp_path):
    add_to_quiz(folder, new_markdown_cell(r"## Is $\frac{a}{b}$ so?"), written("how"))
    answer_quiz(folder, "Ann", "x + x", why="![mine](beside.png) $$" + "x + " * 60 + "1$$")
    grade(folder)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        for name in ("class.html", "feedback/Ann/quiz/quiz.html"):
            shutil.copyfile(folder / name, tmp_path / "alone.html")
            page.goto((tmp_path / "alone.html").as_uri())
            top, bottom = (page.locator("mfrac > *").nth(n).bounding_box() for n in (0, 1))
            assert top["y"] + top["height"] <= bottom["y"]
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert asked == [(tmp_path / "alone.html").as_uri()] * 2
