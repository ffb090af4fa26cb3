"""The way from a page of the book to its live notebook."""

from pathlib import Path
from urllib.parse import quote, urlsplit

from course_tools.site.live import pyodide

# What a first visit fetches, before any compression. `python -m benchmarks.lite` measures both.
LITE_MEGABYTES = 11
PYODIDE_MEGABYTES = 33


def link(name: str, top: str, text: str = "Open the live notebook", cell: str = "") -> str:
    """`top` is the way from the page to the top of the site. `cell` is the id of one to open at."""
    address = f"{top}lite/lab/index.html?path={quote(name)}"
    if cell:
        address += f"#cell-id={quote(cell)}"
    return f'<a class="course-live" href="{address}">{text}</a>'


def cost(carried: Path | None = None) -> str:
    """What a click on the link will download."""
    python = _python_megabytes(carried)
    source = "all from this site" if carried else f"of which {python} MB come from {_host()}"
    return (
        '<p class="course-note">The live notebook runs Python in your browser. The first time, it '
        f"downloads about {LITE_MEGABYTES + python} MB, {source}.</p>"
    )


def python_download(carried: Path | None) -> str:
    """For the live notebook to say while it waits."""
    source = "this site" if carried else _host()
    return f"The first time, about {_python_megabytes(carried)} MB come from {source}."


def _python_megabytes(carried: Path | None) -> int:
    if not carried:
        return PYODIDE_MEGABYTES
    return round(sum(file.stat().st_size for file in pyodide.files(carried)) / 1e6)


def _host() -> str:
    return urlsplit(pyodide.address(None)).netloc
