"""The teacher's notebooks in source/, and the files beside them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ComputeChecksums
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from course_tools.authoring.student_copies import blank_copy, student_copy
from course_tools.classroom.folder.class_record import read_record
from course_tools.classroom.folder.files import read_notebook, visible_files
from course_tools.classroom.folder.handed_out import bare_text, earlier_wordings, keep_wordings
from course_tools.classroom.folder.marker_typos import require_exact
from course_tools.errors import CourseError
from course_tools.markers import has_region


@dataclass(frozen=True, eq=False)
class Source:
    """One of the teacher's notebooks. `blank` has no answers, but still has the hidden tests."""

    path: Path
    master: NotebookNode
    blank: NotebookNode
    released: NotebookNode
    earlier: frozenset[str] = frozenset()  # bare texts that only an earlier release had

    @property
    def assignment(self) -> str:
        return self.path.parent.name

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def supporting_files(self) -> list[Path]:
        return supporting_files(self.path.parent)

    @cached_property
    def handed_out(self) -> frozenset[str]:
        """The bare text of each cell that a student may have been given."""
        return self.earlier.union(map(bare_text, self.released.cells))


def require_assignment(folder: Path, assignment: str) -> None:
    read_record(folder)
    names = sorted({path.parent.name for path in master_paths(folder)})
    if assignment not in names:
        raise CourseError(f"{folder} has no assignment {assignment}. It has {', '.join(names)}.")


def master_paths(folder: Path, assignment: str = "") -> list[Path]:
    files = visible_files(folder / "source" / assignment)
    return [path for path in files if path.suffix == ".ipynb"]


def read_sources(folder: Path, assignment: str = "", *, to_release: bool = False) -> list[Source]:
    """The notebooks of one assignment, or of all.

    A mistyped marker stops a release, but not the grading of work that was handed out already.
    Before a release, the wordings that it will replace are put on record.
    """
    root = folder / "source"
    notebooks = master_paths(folder, assignment)
    for path in notebooks:
        if path.parent.parent != root:
            raise CourseError(f"Move {path} to {root / '<assignment>' / path.name}.")
    return [_read_source(folder, path, to_release) for path in notebooks]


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
    return has_region(path.read_text("utf-8", errors="replace"))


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


def _read_source(folder: Path, path: Path, to_release: bool) -> Source:
    try:
        master = read_notebook(path)
        if to_release:
            require_exact(master)
        MetadataValidator().validate_nb(master)
        blank, _ = ComputeChecksums().preprocess(blank_copy(master), {})
        released = student_copy(master)
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"Mend {path}: {str(error).splitlines()[0]}") from error
    name = f"{path.parent.name}/{path.name}"
    earlier = earlier_wordings(folder, name, released)
    if to_release:
        keep_wordings(folder, name, earlier)
    return Source(path, master, blank, released, earlier)
