"""Know which notebooks need no new run, and which pages need not be written again.

graded.json holds seals. A seal is a hash of a file's bytes together with all that it was made
from, so it breaks if either changes. Whatever has no sound seal is made afresh: to lose the record,
or to be killed while it and the files disagree, costs only time.

It also holds what each mark is for and what each page shows, for export to compare. Those hashes
leave out the installation, since an upgrade does not make a mark wrong.
"""

import hashlib
import json
import sys
from dataclasses import asdict, replace
from functools import cached_property
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course_tools.classroom.folder.files import read_notebook, visible_files
from course_tools.classroom.folder.sources import Source, supporting_files
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.submissions import Submission
from course_tools.locations import PACKAGES, ROOT

SEALS = "graded.json"
_FORMAT = 1
# What a busy machine, or one that is short of memory, can do to sound work.
_ACCIDENTS = ("Timed out:", "Crashed:", "Tampered:", "Not judged:")


class Seals:
    def __init__(self, folder: Path, timeout: int | None = None, sandboxed: bool = True) -> None:
        self._folder, self._timeout, self._sandboxed = folder, timeout, sandboxed
        self._masters: dict[Source, str] = {}
        self._works: dict[Submission, str] = {}
        try:
            record = json.loads((folder / SEALS).read_bytes())
            self._seals = dict(record["seals"]) if record["format"] == _FORMAT else {}
            self._notes = {name: list(notes) for name, notes in record["notes"].items()}
            self._shows = dict(record.get("shows", {}))
            self._pages = dict(record.get("pages", {}))
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            self._seals, self._notes, self._shows, self._pages = {}, {}, {}, {}

    def write(self, draft: Path) -> None:
        for page in draft.glob("feedback/*/*/*.html"):
            self._pages[page.relative_to(draft).as_posix()] = _contents(page)
        notes = {name: notes for name, notes in self._notes.items() if notes}
        record = {"format": _FORMAT, "seals": self._seals, "notes": notes}
        record |= {"shows": self._shows, "pages": self._pages}
        (draft / SEALS).write_text(json.dumps(record, indent=1, sort_keys=True) + "\n", "utf-8")

    def has_passed(self, source: Source) -> bool:
        return self._seals.get(_master(source)) == self._basis(source)

    def seal_master(self, source: Source) -> None:
        self._seals[_master(source)] = self._basis(source)

    def last_run(self, submission: Submission) -> tuple[NotebookNode, list[str]] | None:
        """The executed notebook and its notes, if nothing that they came from has changed."""
        name = _executed(submission)
        notes = self._notes.get(name, [])
        if not self.is_sound(name, self.inputs(submission), notes):
            return None
        return read_notebook(self._folder / name), notes

    def seal_run(self, draft: Path, submission: Submission, notes: list[str]) -> None:
        self._notes[_executed(submission)] = notes
        self.seal(draft, _executed(submission), self.inputs(submission), notes)

    def forget_run(self, submission: Submission) -> None:
        self._seals.pop(_executed(submission), None)

    def of_run(self, submission: Submission) -> str | None:
        return self._seals.get(_executed(submission))

    def is_sound(self, name: str, *made_from: Any) -> bool:
        try:
            return self._seals[name] == _hash(_contents(self._folder / name), made_from)
        except (KeyError, OSError):
            return False

    def seal(self, draft: Path, name: str, *made_from: Any) -> None:
        self._seals[name] = _hash(_contents(draft / name), made_from)

    def note_graded(self, submission: Submission) -> None:
        self._shows[_executed(submission)] = self._work(submission)

    def is_graded(self, submission: Submission) -> bool:
        """Whether its marks are for this work, this master and the files beside it."""
        return self._shows.get(_executed(submission)) == self._work(submission)

    def note_page(self, name: str, submission: Submission, marks: Marks) -> None:
        self._shows[name] = self._page(submission, marks)

    def page_shows(self, name: str, submission: Submission, marks: Marks) -> bool:
        contents = _contents(self._folder / name)
        if self._pages.get(name, contents) != contents:  # as when a run was killed as it saved
            return False
        return self._shows.get(name) == self._page(submission, marks)

    def inputs(self, submission: Submission) -> str:
        return _hash(self._basis(submission.source), self._work(submission))

    def _page(self, submission: Submission, marks: Marks) -> str:
        # Only a run words the notes on lateness. The penalty stands for them.
        return _hash(self._work(submission), asdict(replace(marks, lateness=[])))

    def _work(self, submission: Submission) -> str:
        """Taken once, so that a file which changes during the run is not sealed as graded."""
        if submission not in self._works:
            work = submission.notebook and _text(submission.notebook)
            self._works[submission] = _hash(self._as_set(submission.source), work)
        return self._works[submission]

    def _basis(self, source: Source) -> str:
        return _hash(self._installation, self._timeout, self._sandboxed, self._as_set(source))

    def _as_set(self, source: Source) -> str:
        if source not in self._masters:
            home = source.path.parent
            files = {path.as_posix(): _contents(home / path) for path in supporting_files(home)}
            self._masters[source] = _hash(_text(source.master), source.master.metadata, files)
        return self._masters[source]

    @cached_property
    def _installation(self) -> str:
        return installation()


def installation() -> str:
    """A hash of Python's version, every library's, and the course's code and data."""
    homes = [PACKAGES / "course_tools", PACKAGES / "helpers", ROOT / "data"]
    files = [path for home in homes for path in visible_files(home)]
    about = filter(None, (library.metadata for library in distributions()))
    libraries = {f"{library['Name']} {library['Version']}" for library in about}
    return _hash(sys.version, sorted(libraries), [_contents(path) for path in files])


def may_be_an_accident(notes: list[str]) -> bool:
    return any(note.startswith(_ACCIDENTS) for note in notes)


def _text(notebook: NotebookNode) -> list[dict[str, Any]]:
    """The cells, without what running or saving a notebook changes and grading never reads."""
    return [{**cell, "id": 0, "outputs": 0, "execution_count": 0} for cell in notebook.cells]


def _master(source: Source) -> str:
    return f"source/{source.assignment}/{source.path.name}"


def _executed(submission: Submission) -> str:
    return f"autograded/{submission.place.as_posix()}"


def _contents(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
