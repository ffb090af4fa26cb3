"""JupyterLite at its worst: on a phone, behind a filter, and on plain http with no service worker.

All at once, so that Python starts only once: when the filter is lifted.
"""

import json
import re
from threading import Event
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from course_tools import adapting, own_files
from course_tools.site.live import pyodide
from course_tools.site.live.jupyterlite import KERNEL
from harness import browser as lab
from harness import lite
from harness.playground import Hand
from harness.serving import PHONE, fenced_page, served

pytestmark = pytest.mark.browser

LESSON = own_files.lessons()[1]
CELL = adapting.notebook(LESSON).cells[30]
PLAYGROUND = """
from helpers.playground import Playground
Playground([[-2, 0], [2, 0]], [0, 1], xlim=(-6, 6), ylim=(-4, 4), alt="Two points.")
"""
PANEL = "from helpers.sliders.lesson5 import BeatTheSolver\nBeatTheSolver()"


def refuse(request):
    return request.answer(b"Forbidden", "text/plain", 403)


def hang_up(request):
    return True


def filters_page(request):
    return request.answer(b"<h1>This site is blocked</h1>", "text/html")


def failure(page):
    return page.locator(".course-notice[role=alert]:visible")


@pytest.fixture(scope="module")
def reader(lite_site, browser):
    """The site takes Pyodide from a second server, which stands in for the CDN."""
    rule = SimpleNamespace(file="", action=refuse)

    def apply_rule(request):
        if request.path.startswith(f"/{rule.file}"):
            return rule.action(request)

    def point_to_the_stand_in(request):
        if request.path == "/lite/jupyter-lite.json":
            config = json.loads((lite_site / "lite/jupyter-lite.json").read_text())
            kernel = config["jupyter-config-data"]["litePluginSettings"][f"{KERNEL}:kernel"]
            kernel["loadPyodideOptions"]["indexURL"] = f"{cdn}/"
            return request.answer(json.dumps(config).encode(), "application/json")

    def try_again(file, action):
        rule.file = file
        rule.action = action
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        failure(page).get_by_role("button", name="Try again").click()

    with (
        served(lite_site / pyodide.FOLDER, apply_rule) as local_cdn,
        served(lite_site, point_to_the_stand_in) as local_site,
    ):
        cdn = local_cdn.replace("127.0.0.1", lab.PLAIN_HOST)
        site = local_site.replace("127.0.0.1", lab.PLAIN_HOST)
        phone = fenced_page(browser, site, PHONE, also=[cdn], is_mobile=True, has_touch=True)
        with phone as (page, trouble):
            page.goto(lite.address(site, LESSON, CELL.id))
            failure(page).wait_for()
            host = cdn.removeprefix("http://")
            yield SimpleNamespace(page=page, site=site, host=host, try_again=try_again)
            assert trouble.outside == []


class TestWhileTheHostIsBlocked:
    def test_the_link_lands_on_its_cell(self, reader):
        active = reader.page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id")
        assert active == CELL.id
        expect(reader.page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()

    def test_the_message_names_the_host_and_leads_back_to_the_lesson(self, reader):
        expect(failure(reader.page)).to_contain_text(f"ask for {reader.host} to be allowed")
        expect(failure(reader.page)).to_be_in_viewport()
        page_in_book = f"{reader.site}/{LESSON.removesuffix('.ipynb')}.html"
        expect(failure(reader.page).get_by_role("link")).to_have_attribute("href", page_in_book)

    @pytest.mark.parametrize(
        ("file", "action"),
        [
            ("pyodide.asm.mjs", hang_up),
            ("pyodide.mjs", filters_page),
            ("pyodide.asm.wasm", filters_page),
            ("python_stdlib.zip", refuse),
            ("kiwisolver", refuse),
        ],
    )
    def test_whichever_file_fails_is_named(self, reader, file, action):
        reader.try_again(file, action)
        words = rf"because {file}\S* could not be downloaded from {reader.host}"
        expect(failure(reader.page)).to_contain_text(re.compile(words))

    def test_a_host_that_never_answers_is_reported_and_no_cell_is_left_waiting(self, reader):
        page, given_up = reader.page, Event()
        reader.try_again("pyodide.mjs", lambda request: given_up.wait(300))
        late = page.locator(".course-notice", has_text=f"no file has come from {reader.host}")
        expect(late).to_contain_text(f"ask for {reader.host} to be allowed")
        expect(late.get_by_role("link")).to_be_visible()

        lite.insert(page, 0, "6 * 7")
        prompt = lite.reveal(page, 0).locator(".jp-InputPrompt")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        expect(prompt).to_contain_text("*")
        given_up.set()
        expect(failure(page)).to_contain_text("pyodide.mjs could not be downloaded")
        expect(prompt).not_to_contain_text("*")


class TestOnceItIsAllowed:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, reader, lite_site):
        """The host does not know the type of a .wasm file."""
        wasm = (lite_site / pyodide.FOLDER / "pyodide.asm.wasm").read_bytes()
        reader.try_again("pyodide.asm.wasm", lambda r: r.answer(wasm, "application/octet-stream"))
        lab.wait_for_kernel(reader.page)
        return reader.page

    def test_the_message_goes(self, page):
        expect(page.locator(".course-notice:visible")).to_have_count(0)

    def test_the_notebook_has_the_whole_screen(self, page):
        assert page.evaluate("jupyterapp.shell.mode") == "single-document"
        assert page.locator(".jp-Notebook").bounding_box()["width"] > 0.97 * PHONE["width"]

    def test_the_course_imports_with_no_service_worker(self, page):
        assert page.evaluate("navigator.serviceWorker") is None
        code = "import course_tools.exercises, helpers.datasets as d\nprint(len(d.penguins()[1]))"
        assert lite.run(page, code) == "342\n"

    def test_a_finger_works_the_playground(self, page):
        assert not lite.run(page, PLAYGROUND)
        lite.reveal(page, 0)
        hand = Hand(page, 0)
        assert hand.stage.bounding_box()["width"] > 300
        before = hand.view.locator(".pg-results").inner_text()
        hand.touch((2, 0), (3, 1), (4, 2))
        assert hand.view.locator(".pg-results").inner_text() != before

    def test_a_finger_works_a_panel(self, page):
        assert not lite.run(page, PANEL)
        panel = lite.reveal(page, 0).locator(lab.PANEL)
        expect(panel.get_by_role("slider", name="margin width")).to_be_visible()  # by course-live
        for part in panel.locator(".slider-container, .widget-readout, canvas, table").all():
            box = part.bounding_box()
            assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]
        track = panel.locator(".noUi-base").first
        assert (width := track.bounding_box()["width"]) > 180
        plot = panel.locator(".course-plot").first
        before = plot.screenshot()
        lab.changes_picture(page, panel, lambda: track.tap(position={"x": width - 9, "y": 2}))
        assert plot.screenshot() != before

    def test_a_file_that_python_cannot_see_is_explained(self, page):
        assert "FileNotFoundError" in lite.run(page, "open('01_one_vs_rest.ipynb')")
        expect(page.get_by_text("Python cannot see the files in the file browser")).to_be_visible()
