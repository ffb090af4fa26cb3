"""The decks in Chromium: every lesson's for its fit, and a small one for what a lecturer does."""

import re
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from course_tools import adapting, own_files
from course_tools.site import contents, slides
from course_tools.site.book import pictures, playgrounds
from harness.serving import Trouble, fenced_page, served
from harness.slides import SCREEN, each_slide, faults, open_deck
from tests.course_tools.site.published import html

pytestmark = pytest.mark.browser

NAME = "notebooks/01_one_vs_rest.ipynb"
DECK = "slides/01_one_vs_rest.html"
NO_SERVER = "http://127.0.0.1:1"
TEXT = (
    r"""# Birds

Note: The plan.

---

![](cell:figure)

---

## Steps

$$
\begin{aligned} q &= 1 + 1 \\ &= 2 \end{aligned}
$$

<!-- .element: class="steps" -->

Note: Ask for $q$ first.

---

<!-- .slide: class="vote" -->

1. **this** one
2. or *that* one <!-- .element: class="fragment" -->

That one. <!-- .element: class="fragment answer" -->

---

![](cell:panel "size = medium")

---

![](cell:playground)

---

Too long, $\nonsense$,"""
    + " and longer" * 300
    + "\n\n![](cell:gone)\n\nNote: The end."
)


@pytest.fixture(scope="module")
def panel():
    texts = ["small", "medium", "large"]
    return {
        "controls": [
            {"label": "size", "texts": texts, "start": 0, "buttons": False, "thinned": False}
        ],
        "frames": [[f"{text}.webp", f"<table><tr><td>{text}</td></tr></table>"] for text in texts],
        "tiles": {"plot": [], "key": []},
        "size": [800, 400],
        "start": "small.webp",
        "alt": "A panel",
    }


@pytest.fixture(scope="module")
def small(npm, panel, tmp_path_factory):
    """A site with one short deck and no book."""
    site = tmp_path_factory.mktemp("slides") / "le cours é"
    shutil.copytree(Path(contents.__file__).parent / "book/static", site / "_static")
    (site / pictures.FOLDER).mkdir()
    for file, _ in panel["frames"]:
        Image.new("RGB", panel["size"], "grey").save(site / pictures.FOLDER / file)
    contents.write(site, slides.libraries())
    playgrounds.write_code(site)
    deck = read(TEXT)
    contents.write(site, slides.shared_files({DECK}))
    slides.write(deck, [panel], site, None, {DECK})
    return site


def read(text):
    """Against a lesson with one of each kind of picture, which are lesson 1's."""
    outputs = [out for cell in adapting.notebook(NAME).cells for out in cell.get("outputs", [])]
    shown = [output for output in outputs if "image/png" in output.get("data", {})]
    cells = [new_code_cell(id="figure", outputs=shown[:1])]
    for kind in ("panel", "playground"):
        of_kind = [output for output in shown if f"course_{kind}" in output.metadata]
        cells.append(new_code_cell(id=kind, outputs=of_kind[:1]))
    return slides.Deck(NAME, text, new_notebook(cells=cells), "")


@pytest.fixture
def page(browser):
    with fenced_page(browser, NO_SERVER, SCREEN) as (page, trouble):
        yield page
    assert trouble == Trouble()


def place(page):
    return page.evaluate("Reveal.getIndices().h")


@pytest.mark.parametrize("name", own_files.decks())
def test_every_slide_fits_and_can_be_read(built, page, name):
    deck = f"slides/{Path(name).stem}.html"
    assert f'href="../{deck}"' in (built / html(name)).read_text("utf-8")
    open_deck(page, (built / deck).as_uri())
    assert {number: found for number in each_slide(page) if (found := faults(page))} == {}


def test_a_slide_that_does_not_fit_is_noticed(small, page):
    open_deck(page, (small / DECK).as_uri())
    *good, bad = (" ".join(faults(page)) for _ in each_slide(page))
    assert not any(good) and "overflows" in bad and "formula is not drawn" in bad
    assert "had to shrink" in bad and 'no code cell "gone"' in bad


def test_a_deck_opens_from_the_list_and_a_reload_keeps_the_step(small, page):
    page.goto((small / "slides/index.html").as_uri())
    page.get_by_role("link", name="Present").click()
    expect(page.locator("section.present")).to_contain_text("Birds")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    line = page.locator("section.present svg .fragment")
    expect(line).to_have_css("visibility", "hidden")
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**/2/0/0")
    page.reload()
    expect(line).to_have_css("visibility", "visible")


def test_a_votes_answer_waits_for_its_step(small, page):
    open_deck(page, f"{(small / DECK).as_uri()}#/3")
    first, second = page.locator("section.vote li").all()
    answer = page.locator("section.vote").get_by_text("That one.")
    expect(first).to_be_visible()
    for waiting in (second, answer):
        expect(waiting).to_be_hidden()
        page.keyboard.press("ArrowRight")
        expect(waiting).to_be_visible()


def test_a_slider_keeps_the_arrow_keys_and_a_clicker_still_turns_the_slide(small, page):
    open_deck(page, f"{(small / DECK).as_uri()}#/4")
    expect(page.locator(".course-readout")).to_have_text("medium")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".course-frame")).to_have_attribute("src", re.compile("large"))
    assert place(page) == 4
    page.keyboard.press("PageDown")
    assert place(page) == 5
    expect(page.locator("section.present")).to_contain_text("This is a picture")


def test_the_speaker_view_follows_from_disk(small, page):
    open_deck(page, (small / DECK).as_uri())
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("The plan")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(notes).to_contain_text("Ask for")
    expect(notes.locator("svg")).to_be_visible()
    upcoming = opened.value.frame_locator("#upcoming-slide iframe")
    expect(upcoming.locator("section.present")).to_contain_text("Steps")


@pytest.mark.parametrize(
    ("options", "answers", "notes"),
    [("", 0, 0), ("&answers", 1, 0), ("&showNotes=separate-page", 1, TEXT.count("Note:"))],
)
def test_it_prints_a_page_for_each_slide_and_more_on_request(small, page, options, answers, notes):
    open_deck(page, f"{(small / DECK).as_uri()}?print-pdf{options}")
    page.locator(".pdf-page").first.wait_for()
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1 + TEXT.count("---") + notes
    assert page.get_by_text("That one.").count() == answers


def test_a_served_playground_takes_the_point_under_the_pointer_on_a_large_screen(small, browser):
    screen = {"width": 1920, "height": 1080}
    with served(small) as address, fenced_page(browser, address, screen) as (page, trouble):
        open_deck(page, f"{address}/{DECK}#/5")
        point = page.locator(".pg-point").last
        expect(point).to_be_visible()
        box = point.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator(".pg-stage")).to_have_class(re.compile("pg-over"))
    assert trouble == Trouble()
