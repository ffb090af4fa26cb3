"""graded.json: hashes of the work behind each mark, and of the marks on each feedback page.

Export compares them with the class folder, to send nothing that is out of date. They leave out the
installation, since an upgrade does not make a mark wrong. The file also has the cache's keys.
To lose it, or to be killed while it and the files disagree, costs only a new run.
"""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course_tools.classroom.folder.files import hash_values, sha256
from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.submissions import Submission

_FILE = "graded.json"
_FORMAT = 1


class GradingRecord:
    """Each stored table is keyed by a file's path in the class folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        tables = _read_tables(folder / _FILE)
        self.cache_keys: dict[str, str] = tables["seals"]
        self.cached_notes: dict[str, list[str]] = tables["notes"]
        self._made_from: dict[str, str] = tables["shows"]
        self._file_hashes: dict[str, str] = tables["pages"]
        self._master_hashes: dict[Source, str] = {}

    def write(self, staged: Path) -> None:
        for path in [*staged.glob("feedback/*/*/*.html"), *staged.glob("autograded/*/*/*.ipynb")]:
            self._file_hashes[path.relative_to(staged).as_posix()] = sha256(path)
        stored = {
            "format": _FORMAT,
            "seals": self.cache_keys,
            "notes": {name: notes for name, notes in self.cached_notes.items() if notes},
            "shows": self._made_from,
            "pages": self._file_hashes,
        }
        (staged / _FILE).write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n", "utf-8")

    def note_graded(self, submission: Submission) -> None:
        self._made_from[submission.executed_file] = self.work_hash(submission)

    def is_graded(self, submission: Submission) -> bool:
        """Whether its marks are for this work, this master and the files beside it."""
        return self._made_from.get(submission.executed_file) == self.work_hash(submission)

    def has_result(self, submission: Submission) -> bool:
        """Whether autograded/ has this work's result, just as a run that could finish left it."""
        name = submission.executed_file
        if not (self.is_graded(submission) and name in self.cache_keys):
            return False
        path = self.folder / name
        return path.is_file() and self._file_hashes.get(name) == sha256(path)

    def note_page(self, submission: Submission, marks: Marks) -> None:
        self._made_from[submission.feedback_file] = self._marks_hash(submission, marks)

    def forget_page(self, submission: Submission) -> None:
        self._made_from.pop(submission.feedback_file, None)

    def page_shows(self, submission: Submission, marks: Marks) -> bool:
        """Whether the feedback page is the full one, for this work and these marks."""
        page = submission.feedback_file
        found = sha256(self.folder / page)
        if self._file_hashes.get(page, found) != found:  # as when a run was killed as it saved
            return False
        return self._made_from.get(page) == self._marks_hash(submission, marks)

    def master_hash(self, source: Source) -> str:
        """Taken once, so that a file which changes during the run does not pass for graded."""
        if source not in self._master_hashes:
            home = source.path.parent
            files = {path.as_posix(): sha256(home / path) for path in source.supporting_files}
            cells = _without_outputs(source.master)
            self._master_hashes[source] = hash_values(cells, source.master.metadata, files)
        return self._master_hashes[source]

    def work_hash(self, submission: Submission) -> str:
        cells = None if submission.notebook is None else _without_outputs(submission.notebook)
        return hash_values(self.master_hash(submission.source), cells)

    def _marks_hash(self, submission: Submission, marks: Marks) -> str:
        # Only a run words the notes on lateness. The penalty stands for them.
        shown = asdict(replace(marks, lateness=[]))
        if not marks.ticks:  # as in the hashes that earlier releases stored
            del shown["ticks"]
        return hash_values(self.work_hash(submission), shown)


def _read_tables(path: Path) -> dict[str, dict[str, Any]]:
    """They are empty if the file is missing, damaged or of another format."""
    names = ("seals", "notes", "shows", "pages")
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["format"] == _FORMAT:
            return {name: dict(stored.get(name, {})) for name in names}
    return {name: {} for name in names}


def _without_outputs(notebook: NotebookNode) -> list[dict[str, Any]]:
    """The cells, without what running or saving a notebook changes and grading never reads."""
    return [{**cell, "id": 0, "outputs": 0, "execution_count": 0} for cell in notebook.cells]
