"""A deck of slides for each lesson, made from its cells. It shares the book's pictures and code."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode

from course_tools import own_files
from course_tools.site import contents, npm
from course_tools.site.slides import page
from course_tools.site.slides.blocks import Blocks
from course_tools.site.slides.deck import Deck, has_slides, read

FOLDER = "slides"
# With a font of its own, a slide breaks its lines in the same places on every computer.
_FONT = "dist/theme/fonts/source-sans-pro"
_FACES = ("regular", "italic", "semibold", "semibolditalic")
_REVEAL = [
    *("LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", f"{_FONT}/LICENSE"),
    *(f"{_FONT}/source-sans-pro-{face}.woff" for face in _FACES),
]


def begin(site: Path, lessons: Mapping[str, NotebookNode]) -> dict[str, Deck]:
    """Read the decks, so that a fault shows before any panel is drawn. Write what they share."""
    decks = {name: read(lesson, name) for name, lesson in lessons.items() if has_slides(lesson)}
    files = {"index.html": page.index_page(decks.values()).encode()}
    files |= contents.code_in("course_tools/site/slides/static")
    contents.write(site / FOLDER, files)
    contents.write(site / FOLDER / "reveal", npm.fetch("reveal.js", "reveal.js@5", _REVEAL))
    return decks


def write(deck: Deck, drawn: Sequence[dict[str, Any]], site: Path, carried: Path | None) -> None:
    html = page.deck_page(deck, Blocks(drawn, site, carried))
    contents.write(site / FOLDER, {page.file_name(deck.name): html.encode()})


def link(notebook: NotebookNode, name: str, top: str) -> str:
    """For a lesson's page. Empty if it has no deck."""
    if name not in own_files.lessons() or not has_slides(notebook):
        return ""
    return f'<a href="{top}{FOLDER}/{quote(page.file_name(name))}">Slides</a> '
