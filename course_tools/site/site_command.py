"""`course site`: the course as a static book, with JupyterLite beside it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import adapting, own_files, settings
from course_tools.site import contents, destination, hosted, slides
from course_tools.site.book import drawing, sphinx_build
from course_tools.site.live import jupyterlite
from course_tools.site.live.pyodide import FOLDER, carry, check
from course_tools.site.saved_uploads import refuse_saved_uploads

_STRAYS = """These are not part of the course, so they are not published:
  {files}
To publish a data file, name it in data/README.md. To publish a page or a notebook, link it from
README.md or from its lesson. A master is never published."""


def site(folder: Path, pyodide: Path | None = None) -> None:
    """Everything is built elsewhere first, so a failed build leaves the last site as it was."""
    if pyodide:
        check(pyodide)
    notebooks = {name: adapting.notebook(name) for name in own_files.notebooks()}
    destination.check(folder)
    refuse_saved_uploads(notebooks)
    _say_what_is_left_out()
    decks = slides.read_decks(notebooks)
    deck_pages = {deck.lesson: slides.path_in_site(deck.lesson) for deck in decks}
    sources = ["index.md", *notebooks, *own_files.documents(), *own_files.decks().values()]
    pages = {Path(name).with_suffix(".html").as_posix() for name in sources}
    with TemporaryDirectory() as scratch:
        built = Path(scratch, "site")
        contents.write(built, slides.libraries() | slides.shared_files(pages))
        panels = drawing.draw(notebooks, built)
        for deck in decks:
            slides.write(deck, panels[deck.lesson], built, pyodide, pages)
        sphinx_build.build(Path(scratch, "book"), built, notebooks, panels, deck_pages, pyodide)
        sizes = [f"The book takes {_megabytes(built):.1f} MB"]
        if pyodide:
            carry(pyodide, built)
            sizes.append(f"Pyodide {_megabytes(built / FOLDER):.1f} MB")
        jupyterlite.build(Path(scratch, "lite"), built / "lite", pyodide)
        print(f"{', '.join(sizes)} and JupyterLite {_megabytes(built / 'lite'):.1f} MB.")
        destination.replace(folder, built)
    print(f"Open {folder / 'index.html'}. For the live notebooks too, serve the folder:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    hosted.keep_colab_copies(notebooks)


def _say_what_is_left_out() -> None:
    untaught = [str(n) for n in settings.lesson_numbers() if not settings.read().teaches(n)]
    if untaught:
        print(f"Lessons left out, as course.toml does not list them: {', '.join(untaught)}.")
    if strays := own_files.strays():
        print(_STRAYS.format(files="\n  ".join(strays)), flush=True)


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
