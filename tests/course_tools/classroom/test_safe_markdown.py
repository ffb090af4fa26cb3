"""Maths is drawn, and nothing else in a text can act."""

import re

import nbformat
import pytest

from course_tools.classroom.safe_markdown import line_to_html, to_html
from course_tools.exercises.judging.exercise import exercises_of
from course_tools.locations import NOTEBOOKS

MASTERS = sorted((NOTEBOOKS / "solutions").glob("*.ipynb"))


@pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)
def test_every_formula_in_the_exercises_is_drawn(path):
    texts = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
    for exercise in exercises_of(int(path.name[:2])):
        texts += [why for answer in getattr(exercise, "answers", []) for _, why in answer.mistakes]
    for text in texts:
        assert not re.search(r"\\[a-zA-Z]|\$", to_html(text)), text


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<script>alert(1)</script>}$",
        r"$\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x} \style{position:fixed}{y}$",
        r"$\left( <img src=x>$",
        "![a picture](//localhost/x.png) <img src=x> [link](javascript:alert(1))",
        "[link](JaVa&#115;cript:alert(1)) <javascript:alert(1)> [page](data:text/html,a)",
        "![drawing](data:image/svg+xml;base64,AAAA)",
        "<div\nstyle='position:fixed'>\n\n<script>alert(1)</script>",
    ],
)
def test_text_stays_text_and_asks_for_nothing(text):
    tags = " ".join(re.findall("<[^>]*>", to_html(text)))
    assert not re.search("script|img|src|style=|data:", tags, re.IGNORECASE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so $ a_1 * b_2 * c $", "<p>so inline</p>"),
        (r"so \\(a\\), and \\[b\\]", "<p>so inline, and block</p>"),
        (r"so \begin{cases} a \\ b \end{cases}", "<p>so block</p>"),
        ("so\n$$\na\n+ b\n$$\nthere", "<p>so</p> block<p>there</p>"),
        ("so $$\na\n$$ there", "<p>so block there</p>"),
        ("$$a\nb$$.\n\nso\n\n$$c$$", "<p>block.</p> <p>so</p> block"),
        (r"`$a$` costs \$5", "<p><code>$a$</code> costs $5</p>"),
        (r"$\left( a$", r"<p><code>\left( a</code></p>"),
    ],
)
def test_maths_is_found_where_jupyter_finds_it(text, expected):
    outline = re.sub(r'<math display="(\w+)">.*?</math>', r"\1", to_html(text), flags=re.DOTALL)
    assert " ".join(outline.split()) == expected


def test_a_picture_that_was_not_pasted_in_becomes_a_link():
    assert to_html("![mine](a.png)") == '<p><a href="a.png">[picture: mine]</a></p>\n'


def test_a_title_is_no_list():
    assert line_to_html("1. *One* <b>") == "1. <em>One</em> &lt;b&gt;"
