"""A deck of slides for each lesson, made from its cells. It shares the book's pictures and code."""

from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from course_tools import own_files
from course_tools.site import contents, npm
from course_tools.site.book.panels import DrawnPanel
from course_tools.site.slides import page
from course_tools.site.slides.blocks import Blocks
from course_tools.site.slides.deck import Deck, has_slides, read

FOLDER = "slides"
# With a font of its own, a slide breaks its lines in the same places on every computer.
_FONT = "dist/theme/fonts/source-sans-pro"
_FACES = ("regular", "italic", "semibold", "semibolditalic")
_REVEAL = [
    "LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", f"{_FONT}/LICENSE",
    *(f"{_FONT}/source-sans-pro-{face}.woff" for face in _FACES),
]  # fmt: skip


def read_decks(notebooks: dict[str, NotebookNode]) -> list[Deck]:
    lessons = {name: notebooks[name] for name in own_files.lessons()}
    return [read(lesson, name) for name, lesson in lessons.items() if has_slides(lesson)]


def shared_files(decks: Sequence[Deck]) -> dict[str, bytes]:
    """The list of decks, their scripts and their styles, by their paths in the site."""
    files = contents.code_in("course_tools/site/slides/static")
    files["index.html"] = page.index_page(decks).encode()
    for name, content in npm.fetch("reveal.js", "reveal.js@5", _REVEAL).items():
        files[f"reveal/{name}"] = content
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def write(deck: Deck, drawn: Sequence[DrawnPanel], site: Path, carried: Path | None) -> None:
    html = page.deck_page(deck, Blocks(drawn, site, carried))
    contents.write(site, {path_in_site(deck): html.encode()})


def path_in_site(deck: Deck) -> str:
    return f"{FOLDER}/{page.file_name(deck.name)}"
