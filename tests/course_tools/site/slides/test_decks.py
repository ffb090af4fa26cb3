"""Decks as people write them, and the shape of every lesson's deck. No browser."""

import re
from base64 import b64encode
from io import BytesIO

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image

from course_tools import adapting, own_files
from course_tools.site import slides
from course_tools.site.slides import deck, embeds

NAME = "notebooks/01_birds.ipynb"
PAGES = {"notebooks/01_birds.html", "slides/02_fish.html"}


def picture(**metadata):
    Image.new("RGB", (4, 2)).save(png := BytesIO(), "png")
    data = {"image/png": b64encode(png.getvalue()).decode()}
    return new_output("display_data", data, metadata=metadata)


def panel(label):
    texts = ["small", "large"]
    control = {"label": label, "texts": texts, "start": 0, "buttons": False, "thinned": False}
    frames = [[f"{text}.webp", f"<table><tr><td>{text}</td></tr></table>"] for text in texts]
    drawn = {"tiles": {}, "size": [8, 4], "start": "small.webp", "alt": ""}
    return drawn | {"controls": [control], "frames": frames}


LESSON = new_notebook(
    cells=[
        new_code_cell("First()", id="first", outputs=[picture(course_panel=True)]),
        new_code_cell("draw()", id="figure", outputs=[picture()], metadata={"tags": ["mine"]}),
        new_code_cell("Second()", id="second", outputs=[picture(course_panel=True)]),
        new_code_cell("print(a < b)", id="sum", outputs=[new_output("stream", text="<b>1</b>\n")]),
    ]
)


@pytest.fixture
def build(tmp_path):
    """From a deck's text to its slides, as parsed HTML."""

    def build(text):
        source = slides.Deck(NAME, text, LESSON, "")
        slides.write(source, [panel("wing"), panel("bill")], tmp_path, None, PAGES)
        html = (tmp_path / slides.path_in_site(NAME)).read_text("utf-8")
        return deck.parse(html).select(".slides > section")

    return build


def words(slide, part=".body"):
    return " ".join(slide.select_one(part).text.split())


def test_rules_part_the_slides_and_notes_end_each(build):
    first, second = build("# Birds\nWhich?\n---\n## Two\n\n|a|\n|---|\n|1|\n\nNotes: Ask.\nWait.\n")
    assert (first.h1.text, words(first), words(first, ".notes")) == ("Birds", "Which?", "")
    assert second.td.text == "1" and words(second, ".notes") == "Ask. Wait."


def test_a_fence_keeps_its_rules_and_notes(build):
    [slide] = build("```yaml [1|2]\na: 1\n---\nNote: b\n```\n")
    assert slide.pre.text == "a: 1\n---\nNote: b\n"


def test_front_matter_and_empty_slides_are_dropped(build):
    found = build("---\ntitle: Birds\n---\n\nOne\n\n---\n\n---\n\nTwo\n\n--\n\nThree\n\n---\n")
    assert list(map(words, found)) == ["One", "Two", "Three"]


@pytest.mark.parametrize("html", ["<div>", "</div></div></section>", "<!-- to do", "<table><tr>"])
def test_broken_html_spoils_no_other_slide(build, html):
    _, second = build(f"{html}\n\nOne\n\n---\n\nTwo")
    assert words(second) == "Two"


def test_markdown_leaves_a_formula_alone_and_a_price_is_no_formula(build):
    [slide] = build("So $a_1 * b_1 < c_2 * d$.\n\n$$\nx \\\\ y\n$$\n\nFrom $5 to $10.")
    formulas = [formula.text.strip() for formula in slide.select(".math")]
    assert formulas == [r"\(a_1 * b_1 < c_2 * d\)", r"\[x \\ y\]"]


def test_a_slide_takes_a_cells_panel_figure_code_and_printed_text(build):
    text = '![](cell:second "bill = large")\n\n![](cell:mine)\n\n![](code:sum)\n\n![](printed:sum)'
    [slide] = build(f'{text} <!-- .element: class="fragment" -->')
    assert words(slide, ".course-controls") == "billlarge"
    assert len(slide.select(".body > .picture")) == 2
    assert words(slide, "pre") == "print(a < b)" and words(slide, ".fragment") == "<b>1</b>"


def test_a_caption_may_follow_a_picture_with_no_blank_line(build):
    [slide] = build("![](cell:figure)\nA caption")
    assert slide.select(".body > .picture") and words(slide, ".body > p") == "A caption"


def test_a_printed_table_becomes_a_table_unless_a_number_could_change_its_column():
    table = deck.parse(embeds.printout("Birds:\n        seen   lost\na b        1      2\n"))
    assert [cell.text for cell in table.select("td")] == ["", "seen", "lost", "a b", "1", "2"]
    gappy = "        seen   lost\na b               2\n"
    assert deck.parse(embeds.printout(gappy)).pre.text == gappy


def test_a_link_leads_to_a_page_of_the_site_or_is_plain_text(build, capsys):
    links = "[a](../notebooks/01_birds.ipynb#top) [b](02_fish.md) [c](https://example.org/c.md)"
    [slide] = build(f"{links} [d](../notebooks/05_slack_and_c.ipynb) [e](marks.csv)")
    kept = ["../notebooks/01_birds.html#top", "02_fish.html", "https://example.org/c.md"]
    assert [link["href"] for link in slide.select("a")] == kept and words(slide) == "a b c d e"
    [warning] = capsys.readouterr().out.splitlines()
    assert "marks.csv" in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![](cell:gone)", 'no code cell "gone".\n  It has: mine, first, figure, second, sum'),
        ("![](cell:sum)", "shows no picture"),
        ("![](printed:figure)", "prints nothing"),
        ("![](photo.png)", 'no picture "photo.png"'),
        ("![](../docs/playground.gif)", "no picture"),
        ('<!-- .slide: data-background-image="sky.png" -->', 'no picture "sky.png"'),
        ("See ![](cell:figure)", "a paragraph of its own"),
        ('![](cell:first "wing = huge")', '"huge".\n  It has wing: small, large'),
    ],
)
def test_a_slide_at_fault_is_named_and_says_so_itself(build, capsys, text, cause):
    good, bad = build(f"Good\n\n---\n\n{text}\n\nThe rest")
    printed = capsys.readouterr().out
    assert printed.startswith("WARNING: slides/01_birds.md, slide 2: ") and cause in printed
    assert cause.partition("\n")[0] in words(bad, ".missing") and "The rest" in words(bad)
    assert words(good) == "Good"


@pytest.fixture(scope="module", params=own_files.lessons()[1:])
def shipped(request):
    text = own_files.path(own_files.decks()[request.param]).read_text("utf-8")
    return deck.slides(text), adapting.notebook(request.param)


def test_each_lesson_has_a_deck_that_fills_a_class(shipped):
    found, lesson = shipped
    assert lesson.cells[0].source.startswith(f"# {found[0].body.h1.text}\n")
    assert 26 <= len(found) <= 34
    assert sum(int(re.match(r"(\d+) min\. +\S", slide.notes.text)[1]) for slide in found) == 90


def test_each_deck_finds_its_cells_and_shows_a_panel(shipped):
    found, lesson = shipped
    addresses = [img["src"] for slide in found for img in slide.body.select("img")]
    shown = [embeds.find(lesson, name) for name in addresses if name.startswith(embeds.KINDS)]
    assert any(out.metadata.get("course_panel") for out in shown if not isinstance(out, str))


def test_most_slides_have_a_picture_a_panel_or_a_formula_in_steps(shipped):
    found, _ = shipped
    shown = 'img:not([src^="printed:"], [src^="code:"]), .math.steps'
    assert sum(bool(slide.body.select(shown)) for slide in found) / len(found) >= 0.6


def test_each_diagram_exists_and_has_an_alt_text(shipped):
    for slide in shipped[0]:
        for image in slide.body.select("img"):
            if not image["src"].startswith(embeds.KINDS):
                assert own_files.path(f"slides/{image['src']}").is_file() and image["alt"]


def test_each_vote_shows_its_options_and_holds_back_its_answer(shipped):
    votes = [slide.body for slide in shipped[0] if "vote" in slide.body.get("class", "")]
    assert len(votes) >= 3
    for vote in votes:
        assert len(vote.select("li")) >= 2 and vote.select(".fragment.answer")
