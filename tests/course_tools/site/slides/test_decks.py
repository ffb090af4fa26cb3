"""The selectors, the metadata, and every lesson's deck. No browser."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools import own_files
from course_tools.authoring.refresh import refresh
from course_tools.errors import CourseError
from course_tools.site import contents, slides
from course_tools.site.slides import page, selecting
from course_tools.site.slides.blocks import Blocks
from course_tools.site.slides.deck import has_slides, read
from course_tools.site.slides.pieces import pieces

TEXT = r"""# 1. Birds

**Which bird?**

## Scores

We call this the **raw score of a bird**, $z = 0.5 x$. It can be 2.5, or less. Is it large?
See [lesson 2](two.ipynb), which says that a < b & <b>so on</b>.

Its slope is

$$
\begin{aligned}
s &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \\
&= a + b \\
&= c .
\end{aligned}
$$

| Bird | Mass |
|---|---|
| Adelie | 3 |
| Chinstrap | 4 |
| Gentoo | 5 |

1. Weigh it.
2. Name it.

<details>
<summary>What you should see</summary>

A heavy bird. A light bird.

</details>
"""
CODE = "def weigh(bird):\n    mass = bird.mass\n    return mass"
LESSON = "notebooks/01_one_vs_rest.ipynb"


def lesson(*entries, text=TEXT):
    printed = new_output("stream", text="name  mass\nfirst    3\nlast     5\n")
    return new_notebook(
        cells=[
            new_markdown_cell(text, metadata={"slides": list(entries)}),
            new_code_cell(CODE, outputs=[printed]),
            new_markdown_cell("## Second sitting: more\n\nA heavy bird sinks."),
        ]
    )


def selected(selector, text=TEXT, cell=0):
    return selecting.select(selector, pieces(lesson(text=text)), cell).text


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("can be 2.5", "It can be 2.5, or less."),
        ("this the raw score", "We call this the **raw score of a bird**, $z = 0.5 x$."),
        ("the raw ... score", "The **raw score**."),
        ("of a bird ... z = 0", "**Of a bird**, $z = 0.5 x$."),
        ("... 2.5", "It can be 2.5."),
        ("or less ...", "Or less."),
        ("It can ... less && Is it", "It can be 2.5, or less. Is it large?"),
        ("See lesson ... 2", "See [lesson 2](two.ipynb)."),
        ("Its slope", "Its slope is"),
        ("A light", "A light bird."),
        ("item: Name", "2. Name it."),
        ("list: Name", "1. Weigh it.\n2. Name it."),
        ("inline: 0.5", "z = 0.5 x"),
        ("formula: a + b ...", "\\begin{aligned}\n&= a + b \\end{aligned}"),
        ("table: Chinstrap ...", "| Bird | Mass |\n|---|---|\n| Chinstrap | 4 |"),
        ("code: def weigh", CODE),
        ("code: mass = ... return", "mass = bird.mass\nreturn mass"),
        ("printed: name && last", "name  mass\nlast     5"),
        ("printed: def weigh", "name  mass\nfirst    3\nlast     5"),
    ],
)
def test_what_a_selector_picks(selector, expected):
    assert selected(selector) == expected


def test_a_matrix_stays_in_one_line_of_its_formula():
    assert r"1 \\ 2 \end{pmatrix}" in selected("formula: s = ...")
    assert selected("formula: Its slope is") == selected("formula: a + b = c")


def test_a_selector_follows_the_lesson_through_an_edit():
    edited = TEXT.replace("We call", "First, hello. We call").replace(
        "can be 2.5, or less", "*can*\nbe 2.5, or more"
    )
    assert selected("can be 2.5", edited) == "It *can* be 2.5, or more."


def test_a_slides_own_cell_comes_first():
    assert selected("A heavy bird", cell=0) == "A heavy bird."
    assert selected("A heavy bird", cell=2) == "A heavy bird sinks."
    with pytest.raises(CourseError, match="more than one place.*cell 1.*cell 3"):
        selected("A heavy bird", cell=1)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"show": ["Long gone"]}, 'no text in the lesson has the words "Long gone"'),
        ({"show": ["figure: weigh"]}, "no figure"),
        ({"show": [""]}, "no text"),
        ({"show": ["It can ... gone"]}, '"gone" does not follow "It can"'),
        ({"show": ["A heavy && bird"]}, "more than once"),
        ({"show": ["table: Bird ... Mass"]}, "mark no row"),
        ({"show": ["item: Weigh ... it"]}, "whole piece"),
        ({"show": ["code in steps: weigh"]}, "only these come in steps"),
        ({"show": ["It can", "|"]}, "empty"),
        ({"show": "It can"}, "list of selectors"),
        ({"show": ["It can"], "title": "My own words"}, "a title quotes the lesson"),
        ({"show": ["It can"], "minutes": "2"}, "a number"),
        ({"show": ["It can"], "note": "Hello"}, 'no "note"'),
        ({"show": ["It can"], "start": {"C": 1}}, "has no panel"),
        ({"show": ["It can"], "vote": "size"}, "no later slide answers"),
        ({"show": ["It can"], "answers": "size"}, "no earlier slide"),
        ("It can", "list of slides"),
    ],
)
def test_a_fault_is_named_with_its_place(entry, message):
    with pytest.raises(CourseError, match=f"mine.ipynb, cell 1, slide 2: .*{message}"):
        read(lesson({"show": ["Is it"]}, entry), "mine.ipynb")


def test_titles_notes_and_minutes_reach_the_page_as_text(tmp_path):
    first = {"show": ["See lesson"], "minutes": 2, "notes": "<script>"}
    second = {"show": ["+ It can"], "minutes": 1.5, "title": "Raw score"}
    html = page.deck_page(read(lesson(first, second), LESSON), Blocks([], tmp_path, None))
    assert "See lesson 2, which says that a &lt; b &amp; &lt;b&gt;so on" in html
    assert "<h2>Scores</h2>" in html and "<h2>Raw score</h2>" in html
    assert "&lt;script&gt;" in html and "Minutes 2–3.5" in html and "0–3.5: Scores" in html


def test_only_a_lesson_with_slides_has_a_deck():
    notebooks = dict.fromkeys(own_files.lessons(), lesson())
    notebooks[LESSON] = lesson({"show": ["It can"]})
    decks = slides.read_decks(notebooks)
    assert [slides.path_in_site(deck) for deck in decks] == ["slides/01_one_vs_rest.html"]


def test_refresh_keeps_the_metadata(tmp_path):
    path, entry = tmp_path / "mine.ipynb", {"show": ["code: weigh"]}
    notebook = lesson(entry)
    notebook.cells[1].metadata.slides = [entry]
    nbformat.write(notebook, path)
    refresh([path])
    assert [cell.metadata.slides for cell in nbformat.read(path, 4).cells[:2]] == [[entry]] * 2


@pytest.mark.parametrize(
    "name", [n for n in own_files.lessons() if has_slides(contents.notebook(n))]
)
def test_each_sitting_of_a_lesson_fills_a_class(name):
    """Reading a deck resolves its selectors, and checks that each vote comes before its answer."""
    for sitting in read(contents.notebook(name), name).sittings:
        assert 20 <= 1 + len(sitting.slides) <= 32
        assert sum(slide.minutes for slide in sitting.slides) == 75
        assert not [slide.place for slide in sitting.slides if not (slide.notes and slide.minutes)]
        assert any(slide.vote for slide in sitting.slides)
