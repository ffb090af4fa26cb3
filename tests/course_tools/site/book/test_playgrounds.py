"""The book's playgrounds: Python in a worker, fetched at the first change."""

import json
import re
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from course_tools import adapting, own_files
from course_tools.site.book import front, playgrounds
from course_tools.site.live import pyodide
from harness.playground import Hand
from harness.serving import PHONE, Trouble, fenced_page, served
from helpers.playground.scene import scene
from tests.course_tools.site.published import html

pytestmark = pytest.mark.browser
BOX = ".course-playground"


@contextmanager
def two_hosts(browser, site, fault=lambda request: False, **options):
    """The book on one server, and its Pyodide on another, which stands in for the CDN."""
    asked = []

    def note(request):
        asked.append(request.path)
        return fault(request)

    with served(site, note) as cdn:

        def point_at_cdn(request):
            if request.path == "/index.html":
                page = (site / "index.html").read_text("utf-8")
                moved = page.replace('"pyodide":"', f'"pyodide":"{cdn}/')
                return request.answer(moved.encode(), "text/html; charset=utf-8")

        with (
            served(site, point_at_cdn) as address,
            fenced_page(browser, address, also=[cdn], **options) as (page, trouble),
        ):
            page.goto(f"{address}/index.html")
            yield Hand(page, 0, *front.playground()._setup["axes"]["limits"], cells=BOX), asked
            assert (trouble.outside, trouble.scripts) == ([], [])


def assert_shows_the_native_fit(hand, setup, settings):
    hand.press("Copy as code")
    names = {}
    exec(hand.view.locator("textarea").input_value(), names)
    X, y = names[setup["variable"]].values()
    labels = [each["label"] for each in setup["classes"]]
    points = [[*x, labels.index(label)] for x, label in zip(X, y)]
    native = scene(setup, {"points": points, "settings": settings})
    assert hand.view.locator(".pg-results td:last-child").all_inner_texts() == native["recall"]
    shown = hand.view.locator(".pg-numbers div").all_text_contents()
    assert shown == [" ".join(pair) for pair in native["numbers"]]
    return np.array(X)


def test_python_comes_at_the_first_change_with_numpy_alone(browser, built_with_pyodide):
    with two_hosts(browser, built_with_pyodide) as (hand, asked):
        note, opening = hand.page.locator(f"{BOX} > .course-note"), front.playground()
        expect(hand.points).to_have_count(len(opening.X))
        expect(note).to_contain_text("Your first change here downloads")
        hand.page.mouse.move(*hand.pixel(0, 0))
        hand.page.mouse.wheel(0, 10)
        assert asked == []

        hand.page.get_by_role("slider", name="weight of orange").press("End")
        expect(note).to_contain_text("Loading Python")
        expect(note).to_contain_text("Python is running")
        hand.view.scroll_into_view_if_needed()
        hand.drag(opening.X[31], (0, 2.5))
        settings = opening._state["settings"] | {"weight1": 1000}
        X = assert_shows_the_native_fit(hand, opening._setup, settings)
        np.testing.assert_allclose(X[31], (0, 2.5), atol=0.05)
    assert [path.split("/")[-1].split("-")[0] for path in asked if ".whl" in path] == ["numpy"]
    assert sum((built_with_pyodide / path[1:]).stat().st_size for path in asked) < 20e6


def test_a_blocked_or_damaged_download_leaves_a_picture_and_can_be_tried_again(
    browser, built_with_pyodide
):
    wasm = (built_with_pyodide / pyodide.FOLDER / "pyodide.asm.wasm").read_bytes()
    numpy = next((built_with_pyodide / pyodide.FOLDER).glob("numpy*.whl")).name
    answers = {}

    def fault(request):
        if answer := answers.get(request.path.rpartition("/")[2]):
            return request.answer(*answer, cache="max-age=3600")

    filtered = (b"<h1>Blocked</h1>", "text/html")
    refused = (*filtered, 403)
    with two_hosts(browser, built_with_pyodide, fault, viewport=PHONE, has_touch=True) as (hand, _):
        box = hand.page.locator(BOX)
        answers = {"pyodide.mjs": refused}
        hand.page.touchscreen.tap(*hand.pixel(0, 2.8))
        expect(box).to_contain_text("Python did not load")
        expect(box.get_by_alt_text("Five orange points")).to_be_visible()
        expect(hand.view).to_have_count(0)

        def try_again():
            box.get_by_role("button", name="Try again").click()
            # Unlike a key press, `fill` waits for the new view and does not depend on the focus.
            box.get_by_role("slider", name="C", exact=True).fill("0")

        for name, answer in [
            (numpy, refused),
            ("pyodide.asm.wasm", (wasm[: len(wasm) // 2], "application/wasm")),
            ("pyodide.asm.wasm", filtered),
            ("python_stdlib.zip", filtered),
            ("pyodide.asm.mjs", filtered),
        ]:
            answers = {name: answer}
            try_again()
            expect(box).to_contain_text("Python did not load")
        answers = {"pyodide.asm.wasm": (wasm, "application/octet-stream")}
        try_again()
        expect(box).to_contain_text("Python is running")


def test_the_lessons_playgrounds_refit_in_one_worker(browser, built_with_pyodide):
    """They are gathered from their pages onto one, so that Python starts once."""
    site = built_with_pyodide
    gathered = (
        '<link rel="stylesheet" href="../_static/playgrounds.css">'
        '<script src="../_static/playgrounds.js"></script>'
    )
    openings = []
    for name in own_files.lessons():
        text = (site / html(name)).read_text("utf-8")
        gathered += "".join(
            re.findall('(?s)<div class="course-playground .*?</script></div>', text)
        )
        for cell in adapting.notebook(name).cells:
            notes = [output.get("metadata", {}) for output in cell.get("outputs", [])]
            openings += [note["course_playground"] for note in notes if "course_playground" in note]
    assert len(openings) > 1

    def add_page(request):
        if request.path.endswith("/all.html"):
            return request.answer(f"<!doctype html>{gathered}".encode(), "text/html; charset=utf-8")

    with served(site.parent, add_page) as address, fenced_page(browser, address) as (page, trouble):
        page.goto(f"{address}/{site.name}/notebooks/all.html")
        for n, opening in enumerate(map(json.loads, openings)):
            setup, state = opening["setup"], opening["state"]
            hand = Hand(page, n, *setup["axes"]["limits"], cells=BOX)
            hand.stage.press("Enter")
            expect(page.locator(BOX).nth(n)).to_contain_text("Python is running")
            X = assert_shows_the_native_fit(hand, setup, state["settings"])
            assert len(X) == len(state["points"]) + 1
        assert len(page.workers) == 1
        assert trouble == Trouble()


def test_with_no_pyodide_of_its_own_the_page_names_the_cdn(tmp_path):
    page = playgrounds.html(front.playground()._opening(), "../", tmp_path, None)
    data = json.loads(page.partition('json">')[2].partition("</script>")[0])
    assert data["pyodide"] == pyodide.address(None)
    assert data["pyodide"].startswith(f"https://{data['host']}/")
