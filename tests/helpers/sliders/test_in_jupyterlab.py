"""Panels as people meet them: the next day, after a restart, by ear, and on small screens."""

import json
import re
import shutil
from functools import partial

import nbformat
import pytest
from playwright.sync_api import expect

from course_tools.locations import ROOT
from harness import browser
from harness.panels import (
    PHONE,
    assert_cleanly_shown,
    assert_fits_a_phone,
    course_panels,
    move_every_control,
)

pytestmark = pytest.mark.browser
LAPTOP = {"width": 1366, "height": 625}  # 1366×768, less the browser's bars
NOTEBOOK = "jupyterapp.shell.currentWidget"
SESSION = f"{NOTEBOOK}.sessionContext"
ALT, FIGURE_ALT = "A dot that's <placed> by C.", 'Empty "axes" & <nothing> else'
PANEL = f"""
import time
from pathlib import Path
from helpers import plots
from helpers.sliders import Choice, Panel, Slider, log_steps

WORD = "at"

class Dot(Panel):
    alt, size = {ALT!r}, (4, 1)
    controls = dict(
        C=Slider("C", log_steps(0.01, 100), 1), loss=Choice("loss", ["hinge", "log"], "hinge")
    )
    def setup(self, figure):
        self.ax = figure.subplots()
        self.ax.set(xlim=(0, 10))
    def draw(self, C, loss):
        while Path("hold").exists():
            time.sleep(0.05)
        self.ax.plot(C, 0.5, "o" if loss == "hinge" else "x")
        return dict(dot=dict(place=f"{{WORD}} {{C:g}}"))
Dot()
"""
FIGURE = f"plots.figure(size=(2, 1))\nplots.show({FIGURE_ALT!r})"
OWN_DATA = """
from helpers.own_data.progress import progress_bar
from helpers.own_data.upload import Upload
list(progress_bar([1, 2], "the fits"))
Upload()
"""
WIDGETS = 3
START_PAGE = ROOT / "notebooks/00_start_here.ipynb"
LITE_STYLE = ROOT / "course_tools/site/live/course-lite/style.css"
CONTROLS = ".widget-hslider, .widget-toggle-buttons"
# What is in view just after a key. No message from Python can come between, since no task ends.
AFTER_A_KEY = """async (panel, key) => {
    const handle = panel.querySelector("[role=slider]");
    handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    for (let turn = 0; turn < 100; turn++) await null;
    const seen = (cell) => cell.checkVisibility({ opacityProperty: true });
    const cells = [...panel.querySelectorAll("td:not(:empty)")].filter(seen);
    return [cells.map((cell) => cell.innerText), panel.querySelector("img").hasAttribute("srcset")];
}"""
FOLDED = {"jupyter": {"source_hidden": True}}


def write(path, sources):
    cells = [nbformat.v4.new_code_cell(source.strip()) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    write(folder / "small.ipynb", [PANEL, FIGURE, OWN_DATA])
    shows = [f"from {P.__module__} import {P.__name__}\n{P.__name__}()" for P in course_panels()]
    write(folder / "every.ipynb", shows)
    shutil.copy(START_PAGE, folder)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with browser.jupyter_lab(folder, in_place=True) as address:
        yield address


@pytest.fixture(scope="module")
def small(chromium, address):
    with chromium.new_page() as page:
        browser.open_notebook(page, address("small.ipynb"))
        yield page


@pytest.fixture
def page(small):
    """The small notebook, freshly run."""
    browser.wait_for_kernel(small)
    browser.run_all(small)
    browser.wait_for_widgets(small)
    expect(notes(small)).to_have_count(0)
    return small


def notes(page, text=r"\w"):
    return page.locator(".course-note:visible", has_text=re.compile(text))


def move(page):
    press = partial(page.get_by_role("slider", name="C", exact=True).press, "ArrowRight")
    browser.changes_picture(page, page.locator(browser.PANEL), press)


def assert_stand_ins(page):
    expect(notes(page, "saved copy.*Run All Cells").first).to_be_visible()
    browser.wait_for_widgets(page)
    for alt in (ALT, FIGURE_ALT):
        picture = page.get_by_alt_text(alt, exact=True)
        assert picture.is_visible() and picture.evaluate("img => img.naturalWidth") > 0
    expect(page.get_by_text("a progress bar here, for the fits.")).to_be_visible()
    expect(page.get_by_text("An upload button and")).to_be_visible()
    assert not page.get_by_text(re.compile("Error displaying|Loading widget")).count()
    assert not page.locator(browser.PANEL).count()


def test_the_start_page_runs_and_its_panel_moves(chromium, address):
    with chromium.new_page() as page:
        browser.open_notebook(page, address(START_PAGE.name))
        page.locator(".jp-RenderedImage img").first.wait_for()
        browser.run_all(page)
        [panel] = browser.panels(page)
        move_every_control(page, panel)
        assert_cleanly_shown(page)
        page.evaluate(f"{SESSION}.shutdown()")


def test_the_next_day_shows_pictures_and_a_run_brings_them_to_life(chromium, folder, address):
    write(path := folder / "yesterday.ipynb", [PANEL, FIGURE, OWN_DATA])
    with chromium.new_page() as page:
        with browser.jupyter_lab(folder, in_place=True) as yesterday:
            browser.open_notebook(page, yesterday(path.name))
            browser.run_all(page)
            browser.save(page)
        expect(notes(page, "Run All Cells")).to_have_count(WIDGETS)  # in the tab left open

        assert path.read_text("utf-8").count("widget-view") == WIDGETS
        foreign = json.loads(path.read_bytes())
        foreign["metadata"]["title"] = "A change that spoils the signature"
        (folder / "untrusted.ipynb").write_text(json.dumps(foreign))
        for name, trusted in (("untrusted.ipynb", False), (path.name, True)):
            browser.open_notebook(page, address(name))
            assert page.evaluate(f"{NOTEBOOK}.model.cells.get(0).trusted") == trusted
            assert_stand_ins(page)
        browser.run_all(page)
        move(page)
        expect(notes(page)).to_have_count(0)


def test_a_reload_finds_the_panel_alive_and_where_it_was(page, address):
    move(page)
    browser.save(page)
    browser.open_notebook(page, address("small.ipynb"))
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "2")
    move(page)
    expect(page.get_by_role("cell", name="at 5")).to_be_visible()
    expect(notes(page)).to_have_count(0)


@pytest.mark.parametrize(
    "end",
    [
        f"{SESSION}.restartKernel()",
        f"void {SESSION}.session.kernel.requestExecute({{code: 'import os; os._exit(1)'}})",
        f"{SESSION}.shutdown().then(() => void {SESSION}.changeKernel({{name: 'python3'}}))",
    ],
    ids=["restart", "crash", "shut down"],
)
def test_a_panel_without_its_kernel_says_so_and_cannot_be_moved(page, end):
    page.evaluate(end)
    expect(notes(page, "stopped with its kernel.*Run All Cells")).to_have_count(WIDGETS)
    if "exit" in end:
        page.locator(".jp-Dialog button.jp-mod-accept").click()
    panel = page.locator(browser.PANEL)
    panel.scroll_into_view_if_needed()
    track = panel.locator(".noUi-base").bounding_box()
    page.mouse.click(track["x"] + 5, track["y"] + track["height"] / 2)
    expect(panel.locator(".widget-readout")).to_have_text("1")
    expect(panel).to_have_css("filter", "grayscale(1)")

    # Moving a cell draws its output again, from the model that the old kernel left behind.
    page.evaluate(f"{NOTEBOOK}.content.model.sharedModel.moveCells(0, 1)")
    page.evaluate(f"{NOTEBOOK}.content.model.sharedModel.moveCells(1, 0)")
    expect(notes(page, "Run All Cells")).to_have_count(WIDGETS)


def test_a_picture_that_lags_behind_its_label_says_so(page, folder):
    (hold := folder / "hold").touch()
    try:
        page.get_by_role("slider").press("ArrowRight")
        expect(notes(page, "Waiting for Python")).to_be_visible()
    finally:
        hold.unlink()
    expect(page.get_by_role("cell", name="at 2")).to_be_visible()
    expect(notes(page)).to_have_count(0)


def focus_until_drawn_ahead(page):
    """Until the two neighbours of the slider's position have reached the page."""
    page.evaluate(f"""() => {{ let answers = 0;
        window.bothCame = new Promise((done) => {SESSION}.iopubMessage.connect((_, message) => {{
            if (message.content.data?.content?.position && ++answers == 2) setTimeout(done, 200);
        }})) }}""")
    page.get_by_role("slider").focus()
    page.evaluate("window.bothCame")


@pytest.mark.parametrize(("key", "place"), [("ArrowRight", "at 2"), ("ArrowLeft", "at 0.5")])
def test_a_key_shows_its_frame_before_python_answers(page, key, place):
    panel = page.locator(browser.PANEL)
    focus_until_drawn_ahead(page)
    assert panel.evaluate(AFTER_A_KEY, key) == [[place], True]
    expect(panel.locator("[data-positions] td").last).to_have_text(place)
    expect(panel.locator("img[srcset], .course-ahead td")).to_have_count(0)


def test_no_frame_drawn_ahead_outlasts_a_run_of_another_cell(page):
    panel = page.locator(browser.PANEL)
    focus_until_drawn_ahead(page)
    page.get_by_role("slider").blur()
    page.evaluate(f"{SESSION}.session.kernel.requestExecute({{code: 'WORD = \"near\"'}}).done")
    assert panel.evaluate(AFTER_A_KEY, "ArrowRight") == [["at 1"], False]
    expect(panel.locator("[data-positions] td").last).to_have_text("near 2")


def test_what_a_screen_reader_is_given(page):
    slider = page.get_by_role("slider", name="C", exact=True)
    expect(slider).to_have_attribute("aria-valuetext", "1")
    results = page.locator(f"{browser.PANEL} [aria-live=polite][aria-atomic=true]").element_handle()
    for _ in range(2):
        move(page)
    expect(slider).to_have_attribute("aria-valuetext", "5")
    expect(page.get_by_role("cell", name="at 5")).to_be_visible()
    assert "at 5" in results.inner_text()  # a region that is replaced is not read out

    loss = page.get_by_role("group", name="loss")
    loss.get_by_role("button", name="log", pressed=False).click()
    expect(loss.get_by_role("button", pressed=True)).to_have_text("log")
    for alt in (ALT, FIGURE_ALT):
        expect(page.get_by_alt_text(alt, exact=True)).to_be_visible()


def test_the_start_page_s_way_to_run_a_folded_cell_leaves_it_folded(page):
    advice = "click the sentence above it and press Shift+Enter twice"
    assert advice in START_PAGE.read_text("utf-8")
    cells = [
        {"cell_type": "markdown", "source": "The sentence above."},
        {"cell_type": "code", "source": "# Folded\nprint(6 * 7)", "metadata": FOLDED},
    ]
    page.evaluate(f"cells => void {NOTEBOOK}.model.sharedModel.insertCells(0, cells)", cells)
    page.get_by_role("paragraph").filter(has_text="The sentence above.").click()
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{NOTEBOOK}.content.activeCellIndex == 1")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("42")
    assert page.evaluate(f"{NOTEBOOK}.content.widgets[1].inputHidden")
    page.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCellRange(0, 2)")


def test_every_panel_fits_a_small_laptop_and_a_phone(chromium, address):
    with chromium.new_page(viewport=LAPTOP) as page:
        browser.open_notebook(page, address("every.ipynb"))
        expect(page.locator("#filebrowser")).to_be_visible()
        browser.run_all(page)
        panels = browser.panels(page)
        assert len(panels) == len(course_panels())
        for Panel, panel in zip(course_panels(), panels):
            panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
            for part in panel.locator(f"{CONTROLS}, img, table").all():
                expect(part, Panel.__name__).to_be_in_viewport(ratio=0.99, timeout=5000)
            assert panel.locator("img").bounding_box()["height"] > 75 * Panel.size[1]  # legible
            cut = (
                "labels => labels.filter(l => l.scrollWidth > l.clientWidth).map(l => l.innerText)"
            )
            assert not panel.locator(".widget-label, .widget-readout, button").evaluate_all(cut)

        page.evaluate("jupyterapp.shell.collapseLeft(); jupyterapp.shell.mode = 'single-document'")
        page.add_style_tag(path=LITE_STYLE)
        page.set_viewport_size(PHONE)
        page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 400")
        for panel in panels:
            assert_fits_a_phone(panel, panel.locator(CONTROLS).first)
        page.evaluate(f"{SESSION}.shutdown()")


def test_a_link_opens_another_notebook_at_its_section(chromium, address, folder):
    filler = "A paragraph.\n\n" * 40
    section = f'{filler}## Any words <a id="far-down"></a>\n\n{filler}'
    texts = {"from.ipynb": ["[Go on](to.ipynb#far-down)"], "to.ipynb": [*[filler] * 20, section]}
    for name, sources in texts.items():
        write(folder / name, [])
        notebook = nbformat.read(folder / name, 4)
        notebook.cells = [nbformat.v4.new_markdown_cell(source) for source in sources]
        nbformat.write(notebook, folder / name)
    with chromium.new_page() as page:
        browser.open_notebook(page, address("from.ipynb"))
        page.get_by_role("link", name="Go on").click()
        expect(page.get_by_role("heading", name="Any words")).to_be_in_viewport()
