"""The cells that students were given before the teacher reworded or removed them.

In a hand-in, such a cell is not the student's own work, though the master no longer has it.
"""

import json
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.classroom.folder.files import read_notebook, write_json
from course_tools.errors import CourseError

_RECORD = "submitted/.earlier_wordings.json"
_BLANK = "YOUR ANSWER HERE"  # what nbgrader leaves in place of a written solution


def bare_text(cell: NotebookNode) -> str:
    """The cell's text without the white space, which editors and formatters change."""
    return "".join(cell.source.split())


def earlier_wordings(folder: Path, name: str, released: NotebookNode) -> frozenset[str]:
    """The bare texts, on record or still in release/`name`, that `released` does not have."""
    texts = set(_read(folder).get(name, []))
    try:
        cells = read_notebook(folder / "release" / name).cells
    except ValueError:  # not released yet, or withdrawn
        cells = []
    # A teacher who tries the release out leaves answers in it, which were never handed out.
    given = [cell for cell in cells if not is_solution(cell) or _BLANK in cell.source]
    texts.update(map(bare_text, given))
    return frozenset(texts - set(map(bare_text, released.cells)))


def keep_wordings(folder: Path, name: str, texts: frozenset[str]) -> None:
    if texts:
        (folder / _RECORD).parent.mkdir(exist_ok=True)
        write_json(folder / _RECORD, _read(folder) | {name: sorted(texts)})


def _read(folder: Path) -> dict[str, list[str]]:
    path = folder / _RECORD
    try:
        record = json.loads(path.read_bytes()) if path.exists() else {}
        return {name: list(texts) for name, texts in record.items()}
    except (ValueError, AttributeError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it; no mark will be lost.") from error
