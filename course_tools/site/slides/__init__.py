"""The decks in `slides/`, as pages for reveal.js. They share the book's pictures and code."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course_tools import adapting, own_files
from course_tools.site import contents, npm
from course_tools.site.book.panels import DrawnPanel
from course_tools.site.slides import deck, embeds, filling, kept_panels, page

FOLDER = "slides"
# With a font of its own, a slide breaks its lines in the same places on every computer.
_FONT = "dist/theme/fonts/source-sans-pro"
_FACES = ("regular", "italic", "semibold", "semibolditalic")
_REVEAL = [
    "LICENSE", "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", f"{_FONT}/LICENSE",
    *(f"{_FONT}/source-sans-pro-{face}.woff" for face in _FACES),
]  # fmt: skip
LIBRARIES = [*npm.MATHJAX, *(f"{FOLDER}/reveal/{name}" for name in _REVEAL)]


@dataclass(frozen=True)
class Deck:
    lesson: str  # its path in the course
    text: str
    notebook: NotebookNode
    fingerprint: str  # taken before the panels are drawn, as their code may change meanwhile


def read_decks(notebooks: Mapping[str, NotebookNode]) -> list[Deck]:
    return [
        Deck(lesson, _text(name), notebooks[lesson], kept_panels.fingerprint(notebooks[lesson]))
        for lesson, name in own_files.decks().items()
        if lesson in notebooks
    ]


def libraries() -> dict[str, bytes]:
    """The content of `LIBRARIES`, fetched from npm."""
    reveal = npm.fetch("reveal.js", "reveal.js@5", _REVEAL)
    return npm.mathjax() | {f"{FOLDER}/reveal/{name}": reveal[name] for name in _REVEAL}


def shared_files(pages: Collection[str]) -> dict[str, bytes]:
    """The list of decks, and their script and styles. `pages` are the files of the site."""
    decks = {k: name for k, name in own_files.decks().items() if path_in_site(k) in pages}
    titles = {lesson: _title(_text(name), lesson) for lesson, name in decks.items()}
    files = contents.code_in("course_tools/site/slides/static")
    files["index.html"] = page.index_page(titles, pages).encode()
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def write(
    source: Deck,
    drawn: Sequence[DrawnPanel],
    site: Path,
    carried: Path | None,
    pages: Collection[str],
) -> None:
    """A slide at fault is named, and stops nothing."""
    lesson = embeds.Lesson(source.notebook, drawn, site, carried)
    slides = deck.slides(source.text)
    for number, slide in enumerate(slides, 1):
        for part in (slide.body, slide.notes):
            for fault in filling.fill(part, lesson, pages):
                print(f"WARNING: {FOLDER}/{Path(source.lesson).stem}.md, slide {number}: {fault}")
    html = page.deck_page(_title(source.text, source.lesson), slides)
    contents.write(site, {path_in_site(source.lesson): html.encode()})
    kept_panels.store(source.lesson, source.fingerprint, drawn, site)


def path_in_site(lesson: str) -> str:
    return f"{FOLDER}/{Path(lesson).stem}.html"


def _text(name: str) -> str:
    return adapting.read([name])[name].decode()


def _title(text: str, lesson: str) -> str:
    return deck.title(text) or Path(lesson).stem
