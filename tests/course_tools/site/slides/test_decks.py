"""Reading a deck's Markdown, and the shape of every lesson's deck. No browser."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_tools import own_files
from course_tools.errors import CourseError
from course_tools.site import contents, slides
from course_tools.site.slides.deck import read
from course_tools.site.slides.embeds import Embed


def picture(**metadata):
    return new_output("display_data", {"image/png": ""}, metadata=metadata)


LESSON = new_notebook(
    cells=[
        new_code_cell("First()", id="first", outputs=[picture(course_panel=True)]),
        new_code_cell("draw()", id="figure", outputs=[picture()]),
        new_code_cell("Second()", id="second", outputs=[picture(course_panel=True)]),
        new_code_cell("print(a < b)", id="sum", outputs=[new_output("stream", text="<b>1</b>\n")]),
    ]
)


def deck(text):
    return read("slides/01_birds.md", text, "notebooks/01_birds.ipynb", LESSON)


def test_rules_part_the_slides_and_notes_end_each():
    birds = deck("# Birds\nWhich?\n---\n## Two\n\n|a|\n|---|\n|1|\n\nNote: Ask.\n\nNote: Wait.\n")
    first, second = birds.slides
    assert birds.title == "Birds" and first.notes == "" and "Which?" in first.parts[1]
    assert "<td>1</td>" in second.parts[1] and second.notes == "Ask.\n\nNote: Wait."


def test_markdown_leaves_a_formula_alone():
    [slide] = deck("So $a_1 * b_1 < c_2 * d$.\n\n$$\nx \\\\ y\n$$").slides
    assert r"\(a_1 * b_1 &lt; c_2 * d\)" in slide.parts[0] and r"x \\ y" in slide.parts[1]


def test_a_slide_takes_a_cells_panel_code_and_printed_text():
    text = '![](cell:second "C = 0.1; class ratio = 9:1")\n\n![](code:sum)\n\n![](printed:sum)'
    panel, code, printed = deck(text).slides[0].parts
    assert panel.panels_before == 1 and panel.start == {"C": "0.1", "class ratio": "9:1"}
    assert "&lt;" in code and "print" in code and "&lt;b&gt;1" in printed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("![](cell:gone)", 'no code cell "gone". It has: first, figure, second, sum'),
        ("![](cell:sum)", "shows no picture"),
        ("![](printed:figure)", "prints nothing"),
        ("![](photo.png)", "cell:ID, printed:ID or code:ID, not photo.png"),
        ("See ![](cell:figure)", "a paragraph of its own"),
        ("- ![](cell:figure)", "a paragraph of its own"),
        ('![](cell:figure "C = 1")', "has no panel"),
    ],
)
def test_one_error_names_each_slide_at_fault(text, words):
    with pytest.raises(CourseError) as error:
        deck(f"{text}\n\n---\n\nGood\n\n---\n\n{text}")
    first, third = str(error.value).splitlines()
    assert first.startswith("slides/01_birds.md, slide 1: ") and words in first
    assert third.startswith("slides/01_birds.md, slide 3: ")


@pytest.fixture(scope="module")
def course_decks():
    notebooks = {name: contents.notebook(name) for name in own_files.lessons()}
    return {deck.lesson: deck for deck in slides.read_decks(notebooks)}


@pytest.mark.parametrize("name", own_files.lessons()[1:])
def test_each_lesson_has_a_deck_that_fills_a_class(course_decks, name):
    deck = course_decks[name]
    assert contents.notebook(name).cells[0].source.startswith(f"# {deck.title}\n")
    assert 26 <= len(deck.slides) <= 34
    assert sum(int(re.match(r"(\d+) min\. +\S", slide.notes)[1]) for slide in deck.slides) == 90
    parts = [part for slide in deck.slides for part in slide.parts]
    assert any(part.output.metadata.get("course_panel") for part in parts if type(part) is Embed)


@pytest.mark.parametrize("name", own_files.lessons()[1:])
def test_each_vote_shows_its_options_and_holds_back_its_answer(course_decks, name):
    shown = [str(slide.parts) for slide in course_decks[name].slides]
    votes = [html for html in shown if re.search(r'\.slide: class="[^"]*vote', html)]
    assert len(votes) >= 3
    for html in votes:
        assert html.count("<li>") >= 2 and 'class="fragment answer"' in html
