"""JupyterLite behind a filter, on a phone, with no service worker, and after a new release."""

import json
import re
from io import BytesIO
from threading import Event
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site import contents
from course_tools.site.live import pyodide
from course_tools.site.live.jupyterlite import KERNEL
from harness import browser as lab
from harness import lite
from harness.playground import Hand
from harness.serving import PHONE, fenced_page, served

pytestmark = pytest.mark.browser

LESSON = own_files.lessons()[1]
WIDGETS = (
    """
from helpers.playground import Playground
Playground([[-2, 0], [2, 0]], [0, 1], xlim=(-6, 6), ylim=(-4, 4), alt="Two points.")
""",
    "from helpers.sliders.lesson5 import BeatTheSolver\nBeatTheSolver()",
)


def refuse(request):
    return request.answer(b"Forbidden", "text/plain", 403)


def hang_up(request):
    return True


def filters_page(request):
    return request.answer(b"<h1>This site is blocked</h1>", "text/html")


def failure(page):
    return page.locator(".course-notice[role=alert]:visible")


class TestBlockedHost:
    @pytest.fixture(scope="class")
    @classmethod
    def reader(cls, lite_site, browser):
        """The site takes Pyodide from a second server, which stands in for the CDN."""
        rule = SimpleNamespace(file="", action=refuse)

        def apply_rule(request):
            return request.path.startswith(f"/{rule.file}") and rule.action(request)

        def point_to_the_stand_in(request):
            if request.path == "/lite/jupyter-lite.json":
                config = json.loads((lite_site / "lite/jupyter-lite.json").read_text())
                kernel = config["jupyter-config-data"]["litePluginSettings"][f"{KERNEL}:kernel"]
                kernel["loadPyodideOptions"]["indexURL"] = f"{cdn}/"
                return request.answer(json.dumps(config).encode(), "application/json")

        def try_again(file, action):
            rule.file, rule.action = file, action
            page.context.new_cdp_session(page).send("Network.clearBrowserCache")
            failure(page).get_by_role("button", name="Try again").click()

        with (
            served(lite_site / pyodide.FOLDER, apply_rule) as cdn,
            served(lite_site, point_to_the_stand_in) as site,
            fenced_page(browser, site, also=[cdn]) as (page, trouble),
        ):
            page.goto(lite.address(site, LESSON))
            failure(page).wait_for()
            host = cdn.removeprefix("http://")
            yield SimpleNamespace(page=page, site=site, host=host, try_again=try_again)
            assert trouble.outside == []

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

    def test_it_starts_once_the_host_is_allowed_even_if_that_mislabels_wasm(
        self, reader, lite_site
    ):
        wasm = (lite_site / pyodide.FOLDER / "pyodide.asm.wasm").read_bytes()
        reader.try_again("pyodide.asm.wasm", lambda r: r.answer(wasm, "application/octet-stream"))
        lab.wait_for_kernel(reader.page)
        expect(reader.page.locator(".course-notice:visible")).to_have_count(0)
        assert lite.run(reader.page, "import helpers.plots\nprint(6 * 7)") == "42\n"


class TestPhoneOnPlainHttp:
    """Both at once, to spare a start of Python."""

    CELL = contents.notebook(LESSON).cells[30]

    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, lite_site, browser):
        with served(lite_site) as local:
            site = local.replace("127.0.0.1", lab.PLAIN_HOST)
            with fenced_page(browser, site, PHONE, is_mobile=True, has_touch=True) as (page, _):
                page.goto(lite.address(site, LESSON, cls.CELL.id))
                lab.wait_for_kernel(page)
                yield page

    def test_the_link_lands_on_its_cell(self, page):
        active = page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id")
        assert active == self.CELL.id
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()

    def test_the_notebook_has_the_whole_screen(self, page):
        assert page.evaluate("jupyterapp.shell.mode") == "single-document"
        assert page.locator(".jp-Notebook").bounding_box()["width"] > 0.97 * PHONE["width"]

    def test_the_course_imports_with_no_service_worker(self, page):
        assert page.evaluate("navigator.serviceWorker") is None
        code = "import course_tools.exercises, helpers.datasets as d\nprint(len(d.penguins()[1]))"
        assert lite.run(page, code) == "342\n"

    def test_a_finger_works_the_playground(self, page):
        assert not lite.run(page, WIDGETS[0])
        lite.reveal(page, 0)
        hand = Hand(page, 0)
        assert hand.stage.bounding_box()["width"] > 300
        before = hand.view.locator(".pg-results").inner_text()
        hand.touch((2, 0), (3, 1), (4, 2))
        assert hand.view.locator(".pg-results").inner_text() != before

    def test_a_finger_works_a_panel(self, page):
        assert not lite.run(page, WIDGETS[1])
        panel = lite.reveal(page, 0).locator(lab.PANEL)
        expect(panel.get_by_role("slider", name="margin width")).to_be_visible()  # by course-live
        for part in panel.locator(".slider-container, .widget-readout, img, table").all():
            box = part.bounding_box()
            assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]
        track = panel.locator(".noUi-base").first
        assert (width := track.bounding_box()["width"]) > 180
        lab.changes_picture(page, panel, lambda: track.tap(position={"x": width - 9, "y": 2}))

    def test_a_file_that_python_cannot_see_is_explained(self, page):
        assert "FileNotFoundError" in lite.run(page, "open('01_one_vs_rest.ipynb')")
        expect(page.get_by_text("Python cannot see the files in the file browser")).to_be_visible()


def test_new_code_reaches_a_returning_reader(lite_site, browser):
    """Though the browser has been told to keep the old for a year, and has a saved copy of it."""
    wheel = next(lite_site.glob("lite/pypi/course-*.whl"))
    published = BytesIO(wheel.read_bytes())

    def publish(request):
        if request.path.endswith(wheel.name):
            return request.answer(published.getvalue(), "application/zip", cache="max-age=31536000")

    with served(lite_site, publish) as site, fenced_page(browser, site) as (page, _):
        page.goto(lite.address(site, own_files.lessons()[0]))
        lab.wait_for_kernel(page)
        page.evaluate(
            """jupyterapp.serviceManager.contents.save(
                "helpers/fix.py", {type: "file", format: "text", content: "NEWS = 'stale'"})"""
        )
        with ZipFile(published, "a") as archive:
            archive.writestr("helpers/fix.py", "NEWS = 'fixed'")
        page.reload()
        lab.wait_for_kernel(page)
        assert lite.run(page, "from helpers import fix\nprint(fix.NEWS)") == "fixed\n"
