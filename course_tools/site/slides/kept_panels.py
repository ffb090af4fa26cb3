"""A site keeps each deck's drawn panels, so that `course slides` need not draw them again."""

import json
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode

from course_tools import own_files
from course_tools.site.book import pictures
from course_tools.site.book.panels import DrawnPanel, is_panel

# Whatever a panel could be drawn from, besides its lesson's code.
_SOURCES = {
    "helpers": "**/*.py",
    "data": "*.*",
    "notebooks": "*.*",
    "course_tools/site/book": "*.py",
}


def fingerprint(notebook: NotebookNode) -> str:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    digest = sha256(repr([(c.source, sum(map(is_panel, c.outputs))) for c in cells]).encode())
    for folder, pattern in _SOURCES.items():
        for file in sorted(own_files.path(folder).glob(pattern)):
            if file.is_file() and file.suffix != ".ipynb":
                digest.update(file.read_bytes())
    return digest.hexdigest()


def store(lesson: str, fingerprint: str, panels: Sequence[DrawnPanel], site: Path) -> None:
    _file(lesson, site).parent.mkdir(parents=True, exist_ok=True)
    _file(lesson, site).write_text(json.dumps({fingerprint: panels}), encoding="utf-8")


def load(lesson: str, fingerprint: str, site: Path) -> list[DrawnPanel] | None:
    """None, if they are out of date or not all there."""
    try:
        panels: list[DrawnPanel] = json.loads(_file(lesson, site).read_bytes())[fingerprint]
    except (OSError, ValueError, KeyError):
        return None
    for panel in panels:
        files = [panel["start"], *(file for file, _ in panel["frames"])]
        if not all((site / pictures.FOLDER / file).is_file() for file in files):
            return None
    return panels


def _file(lesson: str, site: Path) -> Path:
    return site / pictures.FOLDER / f"{Path(lesson).stem}.json"
