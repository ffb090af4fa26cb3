"""Walk the book in Chromium: from a server under a sub-path, and from disk."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from course_tools import adapting, own_files
from harness import panels
from harness.serving import DESKTOP, PHONE, Trouble, fenced_page, served
from helpers.plots.charts import cell_text
from helpers.sliders.lesson1 import MiddleClass
from tests.course_tools.site.published import NOTEBOOKS, SOURCES, html

pytestmark = pytest.mark.browser


UNFOLD_AND_LOAD = """async () => {
    while (location.protocol !== "file:" && document.querySelector(".course-playground img")) {
        await new Promise(requestAnimationFrame);
    }
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    const pictures = [...document.querySelectorAll("article img")];
    for (const picture of pictures) picture.loading = "eager";
    await Promise.all(pictures.map((picture) => picture.decode()));
    await window.MathJax?.startup.promise;
}"""
# MathJax shows a bad formula as an error, and an unknown command in red.
BAD_FORMULAS = """() => [...document.querySelectorAll("article .math")]
    .filter((m) => !m.querySelector("svg") || m.querySelector("[data-mjx-error], g[fill=red]"))
    .map((m) => m.textContent)"""
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, script, .math").forEach((part) => part.remove());
    return article.textContent;
}"""
# The theme hides what overflows, so the page's own width would not tell.
OVERFLOWING = """() => [...document.querySelectorAll("html, article, article *")].filter((e) => {
    if (e.matches("html")) return e.scrollWidth > e.clientWidth;
    for (let box = e.parentElement; box.closest("article"); box = box.parentElement) {
        if (/auto|scroll/.test(getComputedStyle(box).overflowX)) return false;
    }
    const hidden = e.closest("mjx-assistive-mml");
    return !hidden && e.getBoundingClientRect().right > document.documentElement.clientWidth;
}).map((e) => e.outerHTML.slice(0, 120))"""

# Every box round a formula counts: its cell can be wide enough, in a table that scrolls.
CUT_FORMULAS = """async () => {
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    await window.MathJax?.startup.promise;
    return [...window.MathJax?.startup.document.math ?? []].flatMap(({ math, typesetRoot }) => {
        const { right } = typesetRoot.querySelector("svg").getBoundingClientRect();
        let cut = 0;
        for (let box = typesetRoot; box?.closest("article"); box = box.parentElement) {
            const { display } = getComputedStyle(box);
            if (display === "inline" || display === "contents") continue;
            cut = Math.max(cut, Math.round(right - box.getBoundingClientRect().right));
        }
        return cut ? [`${cut} px too wide: ${math.trim()}`] : [];
    });
}"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
CUT_TABLES = """() => [...document.querySelectorAll(".course-readout")]
    .filter((table) => table.scrollWidth > table.clientWidth).map((table) => table.innerText)"""


@pytest.fixture(scope="module")
def hosted(built, tmp_path_factory):
    top = tmp_path_factory.mktemp("server")
    (top / "a-course").symlink_to(built)
    with served(top) as address:
        yield f"{address}/a-course/"


@pytest.fixture(scope="module")
def tab(browser, hosted):
    """One for all the pages, so that the browser loads and compiles MathJax once."""
    with fenced_page(browser, hosted) as page_and_trouble:
        yield page_and_trouble


@pytest.fixture
def visit(tab, hosted):
    """Opens a page, and fails the test if the browser meets any trouble there."""
    page, trouble = tab
    for found in vars(trouble).values():
        found.clear()

    def open_page(name, top=hosted):
        page.goto("about:blank")
        page.set_viewport_size(DESKTOP)
        page.goto(top + name)
        page.evaluate(UNFOLD_AND_LOAD)
        return page

    yield open_page
    assert trouble == Trouble()


def shown(panel):
    expect(panel).not_to_have_attribute("aria-busy", "true")
    panel.locator(".course-frame").evaluate("frame => frame.decode()")
    return panel.locator(".course-picture > div").screenshot()


def work_every_control(page):
    """Steps each control by keyboard, there and back, until the picture on the screen changes."""
    for panel in page.locator(".course-panel").all():
        start = shown(panel)
        for control in panel.locator(".course-control").all():
            assert control.locator("> :first-child").inner_text()
            assert moves_picture(page, panel, control, start), control.inner_text()


def moves_picture(page, panel, control, start):
    if (radios := control.get_by_role("radio")).count():
        control.locator("input:checked").focus()
        moves = [("ArrowRight", "ArrowLeft", steps) for steps in range(1, radios.count())]
    else:
        control.get_by_label(control.locator("label").inner_text(), exact=True).focus()
        at, last = control.locator("input").evaluate("input => [+input.value, +input.max]")
        moves = [("ArrowRight", "ArrowLeft", last - at), ("ArrowLeft", "ArrowRight", at)]
    for there, back, steps in moves:
        for _ in range(steps):
            page.keyboard.press(there)
        changed = shown(panel) != start
        for slider in control.get_by_role("slider").all():
            assert slider.get_attribute("aria-valuetext") == control.locator("span").text_content()
        for _ in range(steps):
            page.keyboard.press(back)
        if changed:
            return shown(panel) == start
    return False


def assert_no_frame_is_loaded_unasked(page):
    loaded = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    on_page = page.locator("article img").evaluate_all("all => all.map((img) => img.src)")
    # A playground's picture has given way to its view.
    extra = {name for name in loaded if name.endswith(".webp")} - set(on_page)
    assert len(extra) <= page.locator(".course-playground").count()


@pytest.mark.parametrize("name", SOURCES)
def test_a_page_is_whole_on_a_desktop_and_a_phone(visit, name):
    page = visit(html(name))
    assert page.locator("article h1").count() == 1
    assert page.evaluate(BAD_FORMULAS) == []
    assert re.findall(r".{0,30}(?:\$|\\[a-z(\[]|\*\*|\]\().{0,30}", page.evaluate(PROSE)) == []
    assert page.evaluate(OVERFLOWING) == []
    if name in NOTEBOOKS:
        outputs = [o for cell in adapting.notebook(name).cells for o in cell.get("outputs", [])]
        figures = [o.metadata for o in outputs if "image/png" in o.get("data", {})]
        alts = [notes["image/png"]["alt"] for notes in figures if "course_playground" not in notes]
        expect(page.locator(".pg")).to_have_count(len(figures) - len(alts))
        pictures = page.locator(".course-picture img:not(.course-frame)")
        assert pictures.evaluate_all("all => all.map((img) => img.alt)") == alts
        stored_panels = [o for o in outputs if o.get("metadata", {}).get("course_panel")]
        assert page.locator(".course-panel").count() == len(stored_panels)
        assert page.locator(".course-links a[href$='docs/glossary.html']").count() == 1
        assert_no_frame_is_loaded_unasked(page)
    page.set_viewport_size(PHONE)
    page.evaluate(TWO_FRAMES)
    assert page.evaluate(OVERFLOWING) == []
    if page.locator(".secondary-toggle:visible").count():
        assert page.locator("#pst-secondary-sidebar a").count()
    assert page.evaluate(CUT_TABLES) == []
    assert page.evaluate(CUT_FORMULAS) == []
    page.set_viewport_size(panels.PHONE)
    page.evaluate(TWO_FRAMES)
    for panel in page.locator(".course-panel").all():
        panels.assert_fits_a_phone(panel, panel.locator(".course-control").first)


def test_a_wide_formula_is_found_wherever_it_stands(visit):
    places = {
        "d": r'<div class="math">\[{}\]</div>',
        "f": r'<details><summary>Why</summary><div class="math">\[{}\]</div></details>',
        "p": r'<p>So <span class="math">\({}\)</span>.</p>',
        "t": r'<div style="overflow:auto"><table><td><span class="math">\({}\)</table></div>',
    }
    wide = {letter: "+".join(letter * 20) for letter in places}
    markup = [places[at].format(formula) for at in places for formula in (wide[at], "x+y")]
    phone = visit("notebooks/deeper/07_the_forest.html")
    phone.set_viewport_size(PHONE)
    phone.evaluate(
        """async (markup) => {
            await MathJax.startup.promise;
            document.querySelector("article section").insertAdjacentHTML("beforeend", markup);
            await MathJax.typesetPromise();
        }""",
        "".join(markup),
    )
    found = [line.partition(": ")[2] for line in phone.evaluate(CUT_FORMULAS)]
    assert sorted(found) == list(wide.values())


def test_a_lesson_works_from_disk(visit, built):
    page = visit("notebooks/01_one_vs_rest.html", built.as_uri() + "/")
    assert page.locator(".math svg").count() > 20
    assert page.evaluate(BAD_FORMULAS) == []
    panel = page.locator(".course-panel").first
    assert moves_picture(page, panel, panel.locator(".course-control").first, shown(panel))
    expect(page.locator(".course-playground img")).to_be_visible()
    expect(page.locator(".course-playground")).to_contain_text("when the book is on a web server")
    assert "needs a web server" in page.inner_text(".course-live")


def test_a_phone_has_menus_that_close_and_can_enlarge_a_picture(visit):
    page = visit("index.html")
    page.set_viewport_size(PHONE)
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog").get_by_role("link", name="2. Imbalance").first.click()
    page.wait_for_url("**/02_imbalance_and_resampling.html")
    page.evaluate(UNFOLD_AND_LOAD)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Take-aways").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Take-aways")).to_be_in_viewport()
    pictures = page.locator(".course-picture img:visible").all()
    assert len(pictures) > 5
    for picture in (pictures[0], pictures[-1]):
        before = picture.bounding_box()["width"]
        assert before < PHONE["width"]
        picture.click()
        assert picture.bounding_box()["width"] > 1.5 * before
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_position_shows_the_panels_own_picture_and_numbers_in_the_dark_too(browser, hosted):
    options = {"device_scale_factor": 2, "color_scheme": "dark"}
    with fenced_page(browser, hosted, DESKTOP | {"width": 1600}, **options) as (page, _):
        page.goto(hosted + "notebooks/01_one_vs_rest.html")
        assert page.get_attribute("html", "data-theme") == "dark"
        panel = page.locator(".course-panel", has=page.get_by_alt_text(MiddleClass.alt)).first
        panel.scroll_into_view_if_needed()
        values = {}
        for name in ("middle", "C"):
            control = MiddleClass.controls[name]
            slider = panel.get_by_label(control.label, exact=True)
            slider.press("End" if name == "middle" else "Home")
            texts = {control.text(value): value for value in control.values}
            values[name] = texts[slider.get_attribute("aria-valuetext")]
        seen = Image.open(BytesIO(shown(panel))).convert("RGB")
        numbers = panel.locator("td").all_inner_texts()[1:]

    def difference(picture):
        small = [np.asarray(image.resize((84, 29)), float) for image in (picture, seen)]
        return np.abs(small[0] - small[1])[2:-2, 2:-2].mean()  # the edge may catch the page

    live = MiddleClass()
    picture, readout = live.render(**values)
    assert numbers == [cell_text(cell, 3) for row in readout.values() for cell in row.values()]
    assert difference(picture) < 1.5 < difference(live.render()[0])


def test_sliders_and_buttons_work_by_keyboard_and_a_phone_stacks_the_plots(visit):
    page = visit("notebooks/02_imbalance_and_resampling.html")
    assert page.locator(".course-panel").get_by_role("radio").count()
    work_every_control(page)
    page.set_viewport_size(PHONE)
    panel = page.locator(".course-panel").first
    plots = panel.locator(".course-plot").all()
    assert len(plots) == 3
    before = [plot.screenshot() for plot in plots]
    panel.get_by_role("slider", name="threshold").press("Home")
    expect(panel).not_to_have_attribute("aria-busy", "true")
    page.evaluate(TWO_FRAMES)
    assert all(plot.screenshot() != earlier for plot, earlier in zip(plots, before))
    panel.locator("td").last.evaluate("cell => cell.scrollIntoView({block: 'end'})")
    expect(panel.locator("td").last).to_be_in_viewport()
    expect(panel.get_by_role("slider").first).to_be_in_viewport(ratio=1)
    header = page.locator(".bd-header-article").bounding_box()
    assert panel.locator(".course-controls").bounding_box()["y"] >= header["y"] + header["height"]


def test_a_picture_that_fails_to_load_says_so_and_can_be_asked_for_again(browser, hosted):
    with fenced_page(browser, hosted) as (page, trouble):
        page.goto(hosted + "notebooks/00_start_here.html")
        panel = page.locator(".course-panel")
        panel.scroll_into_view_if_needed()
        start = shown(panel)
        page.route("**/*.webp", lambda route: route.abort())
        panel.get_by_role("slider").first.press("End")
        expect(panel.get_by_role("status")).to_contain_text("failed to load")
        expect(panel.locator(".course-picture")).to_have_css("opacity", "0.2")
        page.unroute("**/*.webp")
        panel.get_by_role("button", name="Try again").click()
        expect(panel.get_by_role("status")).to_be_empty()
        assert shown(panel) != start
        assert trouble.scripts == []


def test_the_front_page_has_a_card_for_each_lesson(visit):
    cards = visit("index.html").locator(".course-cards a")
    assert cards.count() == len(own_files.lessons())
    for card, name in zip(cards.all(), own_files.lessons()):
        title, question, time = card.inner_text().splitlines()
        assert card.get_attribute("href") == html(name)
        opening = adapting.notebook(name).cells[0].source
        assert opening.startswith(f"# {title}\n\n**{question}**\n\n*{time}")
        assert card.locator("img").evaluate("img => img.naturalWidth") > 300


def test_the_fence_stops_and_notes_a_request_to_another_server(browser, hosted, tmp_path):
    with served(tmp_path) as other, fenced_page(browser, hosted) as (page, trouble):
        assert page.goto(other).status == 403
        assert f"{other}/" in trouble.outside
