"""The cache of results: which masters have passed, and which notebooks need no new run.

The results are the notebooks in autograded/. Each one's key is a hash of its bytes together with
all that it was made from, so a change to either is a miss.
"""

import sys
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from nbformat import NotebookNode

from course_tools.classroom.folder.files import hash_values, read_notebook, sha256, visible_files
from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.submissions import Submission
from course_tools.locations import PACKAGES, ROOT


@dataclass
class RunResult:
    notebook: NotebookNode
    notes: list[str]
    is_cacheable: bool = True  # A notebook that could not be run at all is tried at every run.


class ResultCache:
    def __init__(self, record: GradingRecord, runner: Runner) -> None:
        self._record = record
        self._conditions = hash_values(installation(), runner.timeout, runner.sandboxed)

    def has_passed(self, source: Source) -> bool:
        return self._record.cache_keys.get(_master_file(source)) == self._master_key(source)

    def store_pass(self, source: Source) -> None:
        self._record.cache_keys[_master_file(source)] = self._master_key(source)

    def load(self, submission: Submission) -> RunResult | None:
        name = submission.executed_file
        notes = self._record.cached_notes.get(name, [])
        try:
            key = self._key(submission, notes, self._record.folder)
        except OSError:  # not graded yet, or the teacher has deleted autograded/
            return None
        if self._record.cache_keys.get(name) != key:
            return None
        return RunResult(read_notebook(self._record.folder / name), notes)

    def store(self, submission: Submission, notes: list[str], staged: Path) -> None:
        """The executed notebook has been written in `staged`."""
        self._record.cached_notes[submission.executed_file] = notes
        self._record.cache_keys[submission.executed_file] = self._key(submission, notes, staged)

    def discard(self, submission: Submission) -> None:
        self._record.cache_keys.pop(submission.executed_file, None)

    def _master_key(self, source: Source) -> str:
        return hash_values(self._conditions, self._record.master_hash(source))

    def _key(self, submission: Submission, notes: list[str], folder: Path) -> str:
        executed = sha256(folder / submission.executed_file)
        return hash_values(self._conditions, self._record.work_hash(submission), executed, notes)


def installation() -> str:
    """A hash of Python's version, every library's, and the course's code and data."""
    homes = [PACKAGES / "course_tools", PACKAGES / "helpers", ROOT / "data"]
    files = [sha256(path) for home in homes for path in visible_files(home)]
    libraries = set()
    for library in distributions():
        if about := library.metadata:  # A half-removed package has none.
            libraries.add(f"{about['Name']} {about['Version']}")
    return hash_values(sys.version, sorted(libraries), files)


def _master_file(source: Source) -> str:
    return f"source/{source.assignment}/{source.path.name}"
