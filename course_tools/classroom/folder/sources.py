"""The class folder: its format record, and the teacher's notebooks in source/."""

import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ComputeChecksums
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from course_tools.authoring.student_copies import blank_copy, student_copy
from course_tools.classroom.folder.markers import OPENINGS, require_exact
from course_tools.errors import CourseError

FORMAT = 1
RECORD = "classroom.json"

# The report says what went wrong, so nbgrader's own log would only break up the progress bar.
QUIET = logging.Logger(__name__, level=logging.CRITICAL)


@dataclass(frozen=True, eq=False)
class Source:
    """One of the teacher's notebooks. `blank` has no answers, but still has the hidden tests."""

    path: Path
    master: NotebookNode
    blank: NotebookNode
    released: NotebookNode

    @property
    def assignment(self) -> str:
        return self.path.parent.name

    @property
    def name(self) -> str:
        return self.path.stem


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    if not path.is_file():
        raise CourseError(f"{folder} is not a class folder. Make one with `course assign`.")
    try:
        record = json.loads(path.read_bytes())
        version = record["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it and run `course assign`.") from error
    if type(version) is not int or version < 1:
        raise CourseError(f'In {path}, "format" must be a whole number such as {FORMAT}.')
    if version != FORMAT:
        raise CourseError(
            f"{folder} has format {version}, and this version of the course reads format {FORMAT}. "
            "Upgrade the course."
        )
    return record


def write_record(folder: Path, record: dict[str, Any]) -> None:
    record = {"format": FORMAT, **record}
    (folder / RECORD).write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def visible_files(folder: Path) -> list[Path]:
    """The files below `folder`, without checkpoints and what operating systems leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(is_hidden, path.relative_to(folder).parts))
    )


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in {"__MACOSX", "__pycache__"}


def legible(name: str) -> str:
    """A file's name as text, with any byte that is not UTF-8 written like \\xe9."""
    return os.fsencode(name).decode(errors="backslashreplace")


def read_notebook(path: Path) -> NotebookNode:
    """Raises ValueError, with the reason, if the file is not a notebook."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        for cell in notebook.cells:
            # JSON can hold half of an emoji, which no UTF-8 file or database can.
            cell.source = cell.source.replace("\r\n", "\n").encode(errors="replace").decode()
    except Exception as error:  # nbformat meets a malformed file with errors of many types
        cause = error.__cause__ or error
        raise ValueError(f"it cannot be read as a notebook ({str(cause)[:120]})") from error
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def read_sources(folder: Path, assignment: str = "", *, to_release: bool = False) -> list[Source]:
    """The notebooks of one assignment, or of all.

    A mistyped marker stops a release, but not the grading of work that was handed out already.
    """
    root = folder / "source"
    notebooks = [path for path in visible_files(root / assignment) if path.suffix == ".ipynb"]
    for path in notebooks:
        if path.parent.parent != root:
            raise CourseError(f"Move {path} to {root / '<assignment>' / path.name}.")
    return [_read_source(path, to_release) for path in notebooks]


def supporting_files(assignment: Path) -> list[Path]:
    """Data and other files that the teacher keeps beside the notebooks, as relative paths."""
    return [
        path.relative_to(assignment)
        for path in visible_files(assignment)
        if path.suffix != ".ipynb" and not is_copy_of_a_master(path, assignment)
    ]


def is_copy_of_a_master(path: Path, assignment: Path) -> bool:
    """A backup, an export or a paired script, which has the master's name and its secrets."""
    names = tuple(master.stem for master in assignment.glob("*.ipynb"))
    return path.name.startswith(names) and holds_a_marker(path)


def holds_a_marker(path: Path) -> bool:
    content = path.read_bytes()
    return any(opening.encode() in content for opening in OPENINGS)


def marked_cells(notebook: NotebookNode) -> dict[str, NotebookNode]:
    """The cells of one of the teacher's notebooks that nbgrader knows, by id and in order."""
    return {
        cell.metadata.nbgrader.grade_id: cell
        for cell in notebook.cells
        if is_grade(cell) or is_solution(cell) or is_locked(cell) or is_task(cell)
    }


def is_test(cell: NotebookNode) -> bool:
    """Whether the cell earns its points by running without an error."""
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def is_written_answer(cell: NotebookNode) -> bool:
    """Whether the cell is an answer that a person marks."""
    return is_grade(cell) and is_solution(cell)


def _read_source(path: Path, to_release: bool) -> Source:
    try:
        master = read_notebook(path)
        if to_release:
            require_exact(master)
        MetadataValidator().validate_nb(master)
        blank, _ = ComputeChecksums().preprocess(blank_copy(master), {})
        return Source(path, master, blank, student_copy(master))
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"Mend {path}: {str(error).splitlines()[0]}") from error
