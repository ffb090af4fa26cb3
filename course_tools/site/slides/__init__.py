"""The decks in `slides/`, as pages for reveal.js. They share the book's pictures and code."""

from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from course_tools import own_files
from course_tools.site import contents, npm
from course_tools.site.book.panels import DrawnPanel
from course_tools.site.slides import page
from course_tools.site.slides.deck import Deck, read
from course_tools.site.slides.embeds import Pictures

FOLDER = "slides"
# With a font of its own, a slide breaks its lines in the same places on every computer.
_FONT = "dist/theme/fonts/source-sans-pro"
_FACES = ("regular", "italic", "semibold", "semibolditalic")
_REVEAL = [
    "LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", f"{_FONT}/LICENSE",
    *(f"{_FONT}/source-sans-pro-{face}.woff" for face in _FACES),
]  # fmt: skip


def read_decks(notebooks: dict[str, NotebookNode]) -> list[Deck]:
    decks = []
    for lesson, name in own_files.decks().items():
        text = own_files.path(name).read_text(encoding="utf-8-sig")
        decks.append(read(name, text, lesson, notebooks[lesson]))
    return decks


def shared_files(decks: Sequence[Deck]) -> dict[str, bytes]:
    """The list of decks, their scripts and their styles, by their paths in the site."""
    files = contents.code_in("course_tools/site/slides/static")
    files["index.html"] = page.index_page(decks).encode()
    for name, content in npm.fetch("reveal.js", "reveal.js@5", _REVEAL).items():
        files[f"reveal/{name}"] = content
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def write(deck: Deck, drawn: Sequence[DrawnPanel], site: Path, carried: Path | None) -> None:
    html = page.deck_page(deck, Pictures(drawn, site, carried))
    contents.write(site, {path_in_site(deck): html.encode()})


def path_in_site(deck: Deck) -> str:
    return f"{FOLDER}/{page.file_name(deck.lesson)}"
