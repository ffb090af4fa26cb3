"""`course site`: the course as a static book, with JupyterLite beside it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import own_files
from course_tools.site import contents, destination
from course_tools.site.book import sphinx_build
from course_tools.site.live import jupyterlite
from course_tools.site.live.pyodide import FOLDER, carry, check

_LEFT_OUT = """These are not part of the course, so they are not published:
  {files}
To publish a data file, name it in data/README.md. To publish a page or a notebook, link it from
README.md or from its lesson. A master is never published."""


def site(folder: Path, pyodide: Path | None = None) -> None:
    """Everything is built elsewhere first, so a failed build leaves the last site as it was."""
    if pyodide:
        check(pyodide)
    destination.check(folder)
    contents.check_for_own_tables()
    if left_out := own_files.left_out():
        print(_LEFT_OUT.format(files="\n  ".join(left_out)), flush=True)
    with TemporaryDirectory() as scratch:
        built = Path(scratch, "site")
        sphinx_build.build(Path(scratch, "book"), built, folder, pyodide)
        sizes = [f"The book takes {_megabytes(built):.1f} MB"]
        if pyodide:
            carry(pyodide, built)
            sizes.append(f"Pyodide {_megabytes(built / FOLDER):.1f} MB")
        jupyterlite.build(Path(scratch, "lite"), built / "lite", pyodide)
        print(f"{', '.join(sizes)} and JupyterLite {_megabytes(built / 'lite'):.1f} MB.")
        destination.replace(folder, built)
    print(f"Open {folder / 'index.html'}. For the live notebooks too, serve the folder:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
