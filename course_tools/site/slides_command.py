"""`course slides`: some decks alone, in a site or in a folder of their own."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import adapting, own_files
from course_tools.errors import CourseError
from course_tools.site import contents, destination
from course_tools.site import slides as decks
from course_tools.site.book import drawing, playgrounds
from course_tools.site.live import pyodide
from course_tools.site.saved_uploads import refuse_saved_uploads
from course_tools.site.slides import kept_panels

_FROM_THE_BOOK = ("panels.js", "playgrounds.js", "playground/worker.js")


def slides(folder: Path, lessons: Sequence[int] = ()) -> None:
    """With no `lessons`, every deck. As with a site, a failed build leaves the folder as it was."""
    notebooks = {name: adapting.notebook(name) for name in _chosen(lessons)}
    refuse_saved_uploads(notebooks)
    chosen = decks.read_decks(notebooks)
    destination.check(folder)
    kept = _still_wanted(destination.listed(folder))
    pages = kept | set(map(decks.path_in_site, notebooks))
    carried = folder / pyodide.FOLDER if pyodide.address(folder) in kept else None
    with TemporaryDirectory() as scratch:
        built = Path(scratch)
        if not kept.issuperset(decks.LIBRARIES):
            contents.write(built, decks.libraries())
        scripts = contents.code_in("course_tools/site/book/static")
        contents.write(built / "_static", {name: scripts[name] for name in _FROM_THE_BOOK})
        contents.write(built, decks.shared_files(pages) | {".nojekyll": b""})
        playgrounds.write_code(built)
        for deck in chosen:
            drawn = kept_panels.load(deck.lesson, deck.fingerprint, folder)
            if drawn is None:
                drawn = drawing.draw({deck.lesson: deck.notebook}, built)[deck.lesson]
            decks.write(deck, drawn, built, carried, pages)
        destination.replace(folder, built, kept)
    print(f"Open {folder / decks.FOLDER / 'index.html'}.")


def _chosen(numbers: Sequence[int]) -> list[str]:
    lessons = {own_files.number(lesson) for lesson in own_files.decks()}
    if unknown := sorted(set(numbers) - lessons):
        raise CourseError(
            f"Lesson {unknown[0]} has no deck. It needs its notebook, a Markdown file of the same "
            "name in the folder slides, and a place among the `lessons` in course.toml."
        )
    return [name for name in own_files.decks() if own_files.number(name) in (numbers or lessons)]


def _still_wanted(listed: set[str]) -> set[str]:
    """A deck that the course no longer has goes, unless there is a book that links to it."""
    if "index.html" in listed:
        return listed
    built = {name for name in listed if Path(name).match(f"{decks.FOLDER}/*.html")}
    gone = built - set(map(decks.path_in_site, own_files.decks()))
    return listed - gone
