"""Work out which file in submitted/ is which student's answer to which notebook."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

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
    def place(self) -> Path:
        return Path(self.student, self.source.assignment, self.source.path.name)

    @contextmanager
    def containing(self, consequence: str) -> Iterator[None]:
        """Turn any error in the block into a note, since one notebook must not end the run."""
        try:
            yield
        except Exception as error:
            if is_full_disk(error):  # That is no fault of this notebook's.
                raise
            self.notes.append(f"{consequence} ({error!a:.200}).")


def collect(submitted: Path, sources: list[Source]) -> tuple[list[Submission], list[str]]:
    """A submission from every student for each assignment that anyone handed in; and strays."""
    entries = sorted(path for path in submitted.glob("*") if not is_hidden(path.name))
    students = [path for path in entries if path.is_dir()]
    strays = [
        f"{legible(p.name)}: not graded; move it to a student's folder."
        for p in entries
        if p.is_file()
    ]
    files: dict[tuple[Path, Source], list[Path]] = defaultdict(list)
    for student in students:
        for path in visible_files(student):
            name = legible(path.relative_to(submitted).as_posix())
            home = student / path.relative_to(student).parts[0]
            sent_for = home.name if is_collected(home) else None
            fits = _recognise(path, sources, sent_for)
            if fits and sent_for not in (None, fits[0].assignment):
                strays.append(
                    f"{name}: not graded; it was handed in for {sent_for}, but looks like "
                    f"{fits[0].assignment}. To have it count, rename it or move it."
                )
            elif len(fits) == 1:
                files[student, fits[0]].append(path)
            elif fits:
                options = " or ".join(f"{s.assignment}/{s.path.name}" for s in fits)
                strays.append(f"{name}: not graded; rename it as {options}.")
            elif path.name not in (TIMESTAMP, LATE_FLAG):
                strays.append(f"{name}: not graded; it is not a copy of a notebook in source/.")
            elif path.parent not in (student / source.assignment for source in sources):
                strays.append(f"{name}: not read; move it to a folder named after its assignment.")
    handed_in = {source.assignment for _, source in files}
    submissions = [
        _choose(student, source, files[student, source])
        for source in sources
        if source.assignment in handed_in
        for student in students
    ]
    names = Counter(source.name for source in sources)
    for submission in submissions:
        if names[submission.source.name] > 1:
            submission.label = f"{submission.source.assignment}/{submission.source.name}"
    return submissions, strays


def student_ids(submitted: Path) -> list[str]:
    return [legible(p.name) for p in submitted.glob("*") if p.is_dir() and not is_hidden(p.name)]


def _recognise(path: Path, sources: list[Source], sent_for: str | None) -> list[Source]:
    """The sources that fit best: by name, then by the ids of the cells, then by folder.

    If the cells say that it is for the assignment `sent_for`, another's name does not matter.
    """
    try:
        ids = set(map(claimed_id, read_notebook(path).cells)) - {None}
    except ValueError:
        if path.suffix != ".ipynb":
            return []
        ids = set()

    def shared(source: Source) -> float:
        own = marked_cells(source.blank).keys()
        # A homework cut from a lesson shares all its ids with both, so the ids it lacks count too.
        return len(ids & own) / max(1, len(ids | own))

    def fit(source: Source) -> tuple[float, ...]:
        overlap = shared(source)
        is_named, in_folder = path.name == source.path.name, path.parent.name == source.assignment
        as_a_word = rf"(?<![^\W_]){re.escape(source.name)}(?![^\W_])"
        in_name = (overlap or not ids) and re.search(as_a_word, path.stem, re.IGNORECASE)
        return (
            is_named,
            is_named and in_folder,
            len(in_name[0]) if in_name else 0,
            overlap,
            in_folder,
        )

    likely = [source for source in sources if any(fit(source))]
    best, own = _best(likely, fit), _best([s for s in likely if s.assignment == sent_for], fit)
    return own if own and (own[0] in best or shared(own[0]) > shared(best[0])) else best


def _choose(student: Path, source: Source, paths: list[Path]) -> Submission:
    submission = Submission(legible(student.name), source)
    submission.hand_in = student / source.assignment if paths else None
    note = submission.notes.append
    expected = source.path.name
    names = {path: legible(path.relative_to(student).as_posix()) for path in paths}
    notebooks = {}
    for path in paths:
        try:
            notebooks[path] = read_notebook(path)
        except ValueError as error:
            note(f"Corrupt: {names[path]} earns no points, as {error}.")

    def claim(path: Path) -> tuple[int, ...]:
        number = _COPY_NUMBER.search(path.stem.removeprefix(source.name))
        later = int(number[1]) if number else 0
        return _is_answered(notebooks[path], source), later, path.name == expected

    best = _best(list(notebooks), claim)
    if not paths:
        note(f"Missing: {expected} was not handed in.")
    elif len({tuple(cell.source for cell in notebooks[path].cells) for path in best}) > 1:
        note(f"Ambiguous: {' and '.join(map(names.__getitem__, best))} differ. Keep only one.")
    elif best:
        chosen = best[0]
        submission.notebook = notebooks.pop(chosen)
        for other in notebooks:
            why = "another copy" if _is_answered(notebooks[other], source) else "unanswered"
            note(f"Ignored: {names[other]} is {why}; {names[chosen]} was graded.")
        if chosen.name != expected:
            note(f"Renamed: {names[chosen]} was taken to be {expected}.")
    return submission


def _is_answered(notebook: NotebookNode, source: Source) -> bool:
    answers = {id for id, cell in marked_cells(source.blank).items() if is_solution(cell)}
    cells = [cell for cell in notebook.cells if claimed_id(cell) in answers]
    return bool(new_text(cells or notebook.cells, source))


def _best(options: list[T], key: Callable[[T], Any]) -> list[T]:
    top = max(map(key, options), default=None)
    return [option for option in options if key(option) == top]
