"""Work out which file in submitted/ is which student's answer to which notebook."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.classroom.collecting.attempts import is_collected
from course_tools.classroom.folder.files import is_hidden, legible, read_notebook, visible_files
from course_tools.classroom.folder.sources import Source, marked_cells
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP
from course_tools.classroom.grading.restored_tests import claimed_id, new_text
from course_tools.errors import is_full_disk

# How browsers, Canvas and Jupyter number a later copy: "x (1)", "x-1", "x-Copy1".
_COPY_NUMBER = re.compile(r"(?:\(|-|-Copy)(\d+)\)?$")

T = TypeVar("T")


@dataclass(eq=False)
class Submission:
    """One student's work on one notebook. `notebook` is None if there is nothing to run."""

    student: str
    source: Source
    notebook: NotebookNode | None = None
    notes: list[str] = field(default_factory=list)
    hand_in: Path | None = None  # where its time and late flag are, if it has any
    label: str = ""  # the notebook's name, with the assignment's if another has that name too

    @property
    def title(self) -> str:
        return f"{self.student}, {self.label or self.source.name}"

    @property
    def executed_file(self) -> str:
        """Its path in the class folder."""
        return f"autograded/{self.student}/{self.source.assignment}/{self.source.path.name}"

    @property
    def feedback_file(self) -> str:
        return f"feedback/{self.student}/{self.source.assignment}/{self.source.name}.html"

    @contextmanager
    def error_as_note(self, consequence: str) -> Iterator[None]:
        """Turn any error in the block into a note, since one notebook must not end the run."""
        try:
            yield
        except Exception as error:
            if is_full_disk(error):  # That is no fault of this notebook's.
                raise
            self.notes.append(f"{consequence} ({error!a:.200}).")


def find_submissions(submitted: Path, sources: list[Source]) -> tuple[list[Submission], list[str]]:
    """A submission from every student for each assignment that anyone handed in.

    Also returns a report line for each file that is not graded.
    """
    entries = sorted(path for path in submitted.glob("*") if not is_hidden(path.name))
    students = [path for path in entries if path.is_dir()]
    strays = [
        f"{legible(path.name)}: not graded; move it to a student's folder."
        for path in entries
        if path.is_file()
    ]
    files: dict[tuple[Path, Source], list[Path]] = defaultdict(list)
    for student in students:
        for path in visible_files(student):
            source, why_not = _source_of(path, student, sources)
            if source:
                files[student, source].append(path)
            elif why_not:
                strays.append(f"{legible(path.relative_to(submitted).as_posix())}: {why_not}")

    handed_in = {source.assignment for _, source in files}
    names = Counter(source.name for source in sources)
    submissions = []
    for source in sources:
        if source.assignment not in handed_in:
            continue
        for student in students:
            submission = _choose_copy(student, source, files[student, source])
            if names[source.name] > 1:
                submission.label = f"{source.assignment}/{source.name}"
            submissions.append(submission)
    return submissions, strays


def student_ids(submitted: Path) -> list[str]:
    folders = [path for path in submitted.glob("*") if path.is_dir()]
    return [legible(path.name) for path in folders if not is_hidden(path.name)]


def _source_of(path: Path, student: Path, sources: list[Source]) -> tuple[Source | None, str]:
    """The master that the file answers; or else, if it needs saying, why the file is left out."""
    top_folder = student / path.relative_to(student).parts[0]
    sent_for = top_folder.name if is_collected(top_folder) else None
    fits = _best_fits(path, sources, sent_for)
    if fits and sent_for not in (None, fits[0].assignment):
        return None, (
            f"not graded; it was handed in for {sent_for}, but looks like {fits[0].assignment}. "
            "To have it count, rename it or move it."
        )
    if len(fits) == 1:
        return fits[0], ""
    if fits:
        options = " or ".join(f"{source.assignment}/{source.path.name}" for source in fits)
        return None, f"not graded; rename it as {options}."
    if path.name not in (TIMESTAMP, LATE_FLAG):
        return None, "not graded; it is not a copy of a notebook in source/."
    if path.parent not in (student / source.assignment for source in sources):
        return None, "not read; move it to a folder named after its assignment."
    return None, ""


class _Fit(NamedTuple):
    """The signs that a file answers a master. Tuples compare in order, so the surest is first."""

    has_its_name: bool
    has_its_name_and_folder: bool
    letters_of_its_name: int  # where the file's name holds the master's as a word
    share_of_ids: float
    has_its_folder: bool


def _fit(path: Path, ids: set[str | None], source: Source) -> _Fit:
    own_ids = marked_cells(source.blank).keys()
    # A homework cut from a lesson shares all its ids with both, so the ids it lacks count too.
    share = len(ids & own_ids) / max(1, len(ids | own_ids))
    as_a_word = rf"(?<![^\W_]){re.escape(source.name)}(?![^\W_])"
    letters = 0
    if (share or not ids) and re.search(as_a_word, path.stem, re.IGNORECASE):
        letters = len(source.name)
    has_name = path.name == source.path.name
    has_folder = path.parent.name == source.assignment
    return _Fit(has_name, has_name and has_folder, letters, share, has_folder)


def _best_fits(path: Path, sources: list[Source], sent_for: str | None) -> list[Source]:
    """If the cells say that it is for the assignment `sent_for`, another's name does not matter."""
    try:
        ids = set(map(claimed_id, read_notebook(path).cells)) - {None}
    except ValueError:
        if path.suffix != ".ipynb":
            return []
        ids = set()
    fits = {source: _fit(path, ids, source) for source in sources}
    likely = {source: fit for source, fit in fits.items() if any(fit)}
    best = _highest(likely)
    own = _highest({source: fit for source, fit in likely.items() if source.assignment == sent_for})
    if own and (own[0] in best or fits[own[0]].share_of_ids > fits[best[0]].share_of_ids):
        return own
    return best


def _choose_copy(student: Path, source: Source, paths: list[Path]) -> Submission:
    submission = Submission(legible(student.name), source)
    notes = submission.notes
    expected = source.path.name
    if not paths:
        notes.append(f"Missing: {expected} was not handed in.")
        return submission
    submission.hand_in = student / source.assignment

    names = {path: legible(path.relative_to(student).as_posix()) for path in paths}
    notebooks = {}
    for path in paths:
        try:
            notebooks[path] = read_notebook(path)
        except ValueError as error:
            notes.append(f"Corrupt: {names[path]} earns no points, as {error}.")
    best = _highest({path: _rank(path, notebook, source) for path, notebook in notebooks.items()})
    texts = {tuple(cell.source for cell in notebooks[path].cells) for path in best}
    if len(texts) > 1:
        rivals = " and ".join(names[path] for path in best)
        notes.append(f"Ambiguous: {rivals} differ. Keep only one.")
    elif best:
        chosen = best[0]
        submission.notebook = notebooks.pop(chosen)
        for path, notebook in notebooks.items():
            why = "another copy" if _is_answered(notebook, source) else "unanswered"
            notes.append(f"Ignored: {names[path]} is {why}; {names[chosen]} was graded.")
        if chosen.name != expected:
            notes.append(f"Renamed: {names[chosen]} was taken to be {expected}.")
    return submission


def _rank(path: Path, notebook: NotebookNode, source: Source) -> tuple[bool, int, bool]:
    """An answered copy beats a blank one, then the highest number wins, then the right name."""
    found = _COPY_NUMBER.search(path.stem.removeprefix(source.name))
    number = int(found[1]) if found else 0
    return _is_answered(notebook, source), number, path.name == source.path.name


def _is_answered(notebook: NotebookNode, source: Source) -> bool:
    answers = {id for id, cell in marked_cells(source.blank).items() if is_solution(cell)}
    cells = [cell for cell in notebook.cells if claimed_id(cell) in answers]
    return bool(new_text(cells or notebook.cells, source))


def _highest(ranks: dict[T, Any]) -> list[T]:
    top = max(ranks.values(), default=None)
    return [option for option, rank in ranks.items() if rank == top]
