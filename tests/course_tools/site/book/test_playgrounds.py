"""The book's playgrounds: Python in a worker, fetched at the first change."""

import json
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site import contents
from course_tools.site.book import front, playgrounds
from course_tools.site.live import pyodide
from harness.playground import Hand
from harness.serving import PHONE, Trouble, fenced_page, served
from helpers.playground.scene import scene
from tests.course_tools.site.published import html

pytestmark = pytest.mark.browser
BOX = ".course-playground"
OPENINGS = {
    name: found
    for name in own_files.lessons()
    if (
        found := [
            json.loads(output.metadata.course_playground)
            for cell in contents.notebook(name).cells
            for output in cell.get("outputs", [])
            if "course_playground" in output.get("metadata", {})
        ]
    )
}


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


@pytest.mark.parametrize("blocked", ["pyodide.mjs", ".wasm", "numpy"])
def test_a_blocked_download_leaves_a_picture_and_can_be_tried_again(
    browser, built_with_pyodide, blocked
):
    filters = [blocked]

    def fault(request):
        if any(part in request.path for part in filters):
            return request.answer(b"<h1>Blocked</h1>", "text/html", 403)

    with two_hosts(browser, built_with_pyodide, fault, viewport=PHONE, has_touch=True) as (hand, _):
        box = hand.page.locator(BOX)
        hand.page.touchscreen.tap(*hand.pixel(0, 2.8))
        expect(box).to_contain_text("Python did not load")
        expect(box.get_by_alt_text("Five orange points")).to_be_visible()
        expect(hand.view).to_have_count(0)
        if blocked == "pyodide.mjs":
            filters.clear()
            box.get_by_role("button", name="Try again").click()
            hand.page.get_by_role("slider", name="C", exact=True).press("End")
            expect(box).to_contain_text("Python is running")


def test_a_damaged_download_says_so_and_trying_again_gets_past_the_cache(
    browser, built_with_pyodide
):
    wasm = (built_with_pyodide / pyodide.FOLDER / "pyodide.asm.wasm").read_bytes()
    answers = {}

    def fault(request):
        if answer := answers.get(request.path.rpartition("/")[2]):
            return request.answer(*answer, cache="max-age=3600")

    filtered = (b"<h1>Blocked</h1>", "text/html")
    with two_hosts(browser, built_with_pyodide, fault) as (hand, _):
        box = hand.page.locator(BOX)
        # Unlike a key press, `fill` waits for the new view and does not depend on the focus.
        slider = box.get_by_role("slider", name="C", exact=True)
        for name, answer in [
            ("pyodide.asm.wasm", (wasm[: len(wasm) // 2], "application/wasm")),
            ("pyodide.asm.wasm", filtered),
            ("python_stdlib.zip", filtered),
            ("pyodide.asm.mjs", filtered),
        ]:
            answers = {name: answer}
            slider.fill("0")
            expect(box).to_contain_text("Python did not load")
            box.get_by_role("button", name="Try again").click()
        answers = {"pyodide.asm.wasm": (wasm, "application/octet-stream")}
        slider.fill("0")
        expect(box).to_contain_text("Python is running")


@pytest.mark.parametrize("name", OPENINGS)
def test_a_lessons_playgrounds_refit_in_one_worker(browser, built_with_pyodide, name):
    site = built_with_pyodide
    with served(site.parent) as address, fenced_page(browser, address) as (page, trouble):
        page.goto(f"{address}/{site.name}/{html(name)}")
        page.evaluate("MathJax.startup.promise")
        for n, opening in enumerate(OPENINGS[name]):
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
