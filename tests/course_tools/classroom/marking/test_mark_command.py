"""The command, and its screen in Chromium with a class of 80."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlsplit

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from course_tools import cli
from course_tools.classroom.grade_command import grade
from course_tools.classroom.returning import reports
from harness.browser import chromium
from harness.marking import LAPTOP, marking_screen, open_screen
from harness.serving import fenced_page
from tests.course_tools.classroom.classes import (
    answer_quiz,
    fake_kernel,
    hand_in,
    not_run,
    quiz_with,
    rows,
    sql,
)
from tests.course_tools.classroom.markers import CAUSE, RESULT, TEST, Marker, set_rubric

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def test_the_command_says_what_is_missing(folder, capsys):
    def complaint(where, assignment):
        assert cli.main(["mark", str(where), assignment]) == 1
        return capsys.readouterr().err

    assert "is not a class folder" in complaint(folder.parent, "quiz")
    assert "has no assignment quizz. It has quiz." in complaint(folder, "quizz")
    assert "Nobody has handed in quiz" in complaint(folder, "quiz")
    answer_quiz(folder, "Ann", "x + x")
    assert "quiz is not graded yet. Run `course grade" in complaint(folder, "quiz")
    (folder / "gradebook.db").write_text("This is no database. " * 9)
    assert "gradebook.db cannot be opened" in complaint(folder, "quiz")
    (folder / "gradebook.db").unlink()
    assert "quiz is not graded yet" in complaint(folder, "quiz")


def _displays(notebook, *_):
    notebook, notes = not_run(notebook)
    kinds = ["text/html", "text/markdown", "image/svg+xml", "application/javascript", "text/plain"]
    for cell in notebook.cells:
        if cell.source == "show()":
            cell.outputs = [new_output("display_data", {kind: SCRIPT}) for kind in kinds]
            cell.outputs.append(new_output("display_data", {"image/png": PIXEL}))
    return notebook, notes


@pytest.fixture(scope="module")
def eighty(template, tmp_path_factory):
    """Graded with no kernel. Ten have the same answer, and one has HTML, maths and a picture."""
    folder = shutil.copytree(template, tmp_path_factory.mktemp("eighty") / "class")
    set_rubric(folder, CAUSE, TEST, RESULT)
    for number in range(79):
        answer_quiz(folder, f"pupil-{number:02}", "x + x", why=f"Reason {max(number, 9)}.")
    quiz = quiz_with(folder, why=f"As $x^2$ shows. {SCRIPT} ![far](/far.png)")
    quiz.cells.append(new_code_cell("show()"))
    hand_in(folder, "pupil-79", quiz, "quiz.ipynb")
    with fake_kernel(_displays):
        grade(folder)
    return folder


@pytest.fixture
def graded(eighty, tmp_path):
    with fake_kernel(_displays):
        yield shutil.copytree(eighty, tmp_path / "class")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def comment(page, text):
    press(page, "c")
    page.keyboard.type(text)
    press(page, "Escape")


def saved(*pages):
    for page in pages:
        expect(page.locator("#status")).to_have_text("Saved")


@pytest.mark.browser
def test_a_class_is_marked_by_keyboard_alone(graded, browser):
    with (
        marking_screen(graded, "quiz") as address,
        fenced_page(browser, address, LAPTOP) as (page, trouble),
    ):
        open_screen(page, address)
        comment(page, "Say <b>why</b>.")
        press(page, "1", "2", "Enter")
        seen = set()
        for _ in range(70):
            expect(page.locator("#answer")).to_contain_text(".")
            text = page.inner_text("#answer")
            seen.add(text)
            assert "pupil" not in page.content()
            if "shows" in text:
                assert text.count(SCRIPT) == 3
                assert page.locator("#answer :is(math, img)").count() == 2
            press(page, "3", "Shift+Digit1", "Enter")
        expect(page.locator("#done")).to_be_visible()
        assert len(seen) == 70 and any("shows" in text for text in seen)
        assert page.evaluate("window.ran") is None
        saved(page)
        stopped_at = page.inner_text("#answer")
        page.goto("about:blank")
        assert open_screen(page, address).inner_text("#answer") == stopped_at

        press(page, ",", "g", "n", "p", "1", ".", "5", "Enter")
        expect(page.locator("#origin")).to_have_text("overrides the automatic 3")
        expect(page.locator("#answers option:checked")).to_contain_text("pupil-")
        saved(page)
        assert len(sql(graded, "SELECT id FROM grade WHERE manual_score = 1.5")) == 1
        press(page, "u")
        expect(page.locator("#points")).to_have_value("3")
        saved(page)
        assert not (trouble.outside or trouble.failed or trouble.scripts)
    assert sorted(row["score"] for row in rows(graded).values()) == ["5.0"] * 79 + ["6.0"]
    assert {mark["comment"] for mark in Marker(graded).marks.values()} == {"Say <b>why</b>."}


@pytest.mark.browser
def test_two_markers_lose_nothing_while_a_run_holds_the_gradebook(graded, browser, monkeypatch):
    is_saving, may_end = Event(), Event()

    def log_changes(*_):
        is_saving.set()
        assert may_end.wait(120)

    monkeypatch.setattr(reports, "log_changes", log_changes)
    with (
        marking_screen(graded, "quiz") as first,
        marking_screen(graded, "quiz") as second,
        browser.new_context(viewport=LAPTOP) as context,
        ThreadPoolExecutor() as pool,
    ):
        one, other = (open_screen(context.new_page(), address) for address in (first, second))
        run = pool.submit(grade, graded)
        assert is_saving.wait(120)
        for page, line, words in [(one, "1", "Good."), (other, "2", "Say why.")]:
            comment(page, words)
            press(page, line, *["ArrowRight", line] * 5)
        one.wait_for_timeout(5500)  # SQLite gives up after 5 s, unless it is told otherwise.
        expect(one.locator("#status")).to_have_text("Saving…")
        may_end.set()
        run.result()
        saved(one, other)
        expect(one.locator("#points")).to_have_value("3")
    marks = [mark for mark in Marker(graded).marks.values() if mark["score"] is not None]
    assert {mark["score"] for mark in marks} == {3}
    assert len({mark["likeness"] for mark in marks}) == 6
    assert sorted(marks[0]["comment"].split("\n\n")) == ["Good.", "Say why."]


@pytest.mark.browser
def test_only_the_token_opens_it_whatever_the_teachers_own_settings(graded, browser, tmp_path):
    careless = {"ServerApp": {"ip": "0.0.0.0", "token": ""}, "IdentityProvider": {"token": ""}}
    for name in ("jupyter_config.json", "jupyter_server_config.json"):
        (tmp_path / name).write_text(json.dumps(careless))
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_TOKEN": ""}
    with browser.new_context() as context:
        with marking_screen(graded, "quiz", env=env, cwd=tmp_path) as address:
            page = open_screen(context.new_page(), address)
            parts = urlsplit(address)
            sockets = [s for child in psutil.Process().children() for s in child.net_connections()]
            assert {s.laddr.ip for s in sockets if s.laddr.port == parts.port} == {"127.0.0.1"}
            assert context.cookies() == []
            home = f"http://{parts.netloc}"
            for path in ("mark", "mark?token=", "mark/marks", "mark/names?token=wrong"):
                assert context.request.get(f"{home}/{path}").status == 403
            assert context.request.post(f"{home}/mark/marks", data={"edits": []}).status == 403
            for path in ("api/kernels", "api/contents", "api/terminals"):
                assert context.request.get(f"{home}/{path}?{parts.query}").status == 404
        press(page, "1")
        expect(page.locator("#trouble")).to_contain_text("has stopped")
