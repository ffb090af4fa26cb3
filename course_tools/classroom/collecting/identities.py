"""Which folder in submitted/ belongs to which of a system's ids.

Mostly the id is the folder's name. But Moodle numbers its participants afresh for each assignment,
and two systems can use one number, so the record is what a mark finds its way back by.
"""

import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from course_tools.classroom.folder.files import write_json
from course_tools.classroom.systems.system import Person, System
from course_tools.errors import CourseError

_RECORD = Path("submitted", ".students.json")


class Identities:
    """For one assignment in one system."""

    def __init__(self, folder: Path, system: System, assignment: str) -> None:
        self._path, self._system, self._all = folder / _RECORD, system, _read(folder)
        self._systems = {
            student: name
            for name, assignments in self._all.items()
            for students in assignments.values()
            for student in students.values()
        }
        self._known: dict[str, str] = self._all.setdefault(system.name, {}).setdefault(
            assignment, {}
        )

    def student(self, id: str) -> str | None:
        """None if the folder of that name is known to be for something else."""
        if id in self._known:
            return self._known[id]
        owner = self._systems.get(id)
        is_own = owner == self._system.name and self._system.keeps_ids
        return id if owner is None or is_own else None

    def enrol(self, ids: list[str], roster: dict[str, Person], emails: dict[str, str]) -> list[str]:
        """Give each id a folder. `emails` are the gradebook's, by student. Returns report lines."""
        earlier = {s for s, system in self._systems.items() if system == self._system.name}
        earlier -= set(self._known.values())
        new = [id for id in ids if id not in self._known]
        renumbered = earlier and not self._system.keeps_ids and not self._known
        if renumbered and not roster and earlier & emails.keys() and earlier.isdisjoint(new):
            raise CourseError(
                f"{self._system.name} numbers the students afresh for each assignment. Give this "
                "one's grading worksheet as --roster, to match them by their e-mail addresses."
            )
        if not self._system.keeps_ids:
            here = _by_email({id: person.email for id, person in roster.items()})
            for email, student in _by_email({s: emails.get(s, "") for s in earlier}).items():
                if here.get(email) in new:
                    self._known[here[email]] = student
        unmatched = [id for id in new if id not in self._known]
        for id in unmatched:
            if self._systems.get(id, self._system.name) != self._system.name or (
                id in self._known.values()
            ):
                raise CourseError(
                    f"{id} is another student's id in this class folder, so nothing was collected. "
                    "Use a class folder for each system and course."
                )
            self._known[id] = id
        strangers = [id for id in unmatched if id not in earlier]
        line = (
            f"New ids: no e-mail address matches {', '.join(strangers)} to an earlier assignment's "
            "students. Anyone who was in both has two ids, and grades.csv has rows for each."
        )
        return [line] if renumbered and strangers else []

    def save(self) -> None:
        self._path.parent.mkdir(exist_ok=True)
        write_json(self._path, self._all)


def folders_by_number(folder: Path) -> dict[str, str]:
    """The student whom each of the systems' ids stands for, if it stands for only one."""
    pairs = {
        pair
        for assignments in _read(folder).values()
        for students in assignments.values()
        for pair in students.items()
    }
    uses = Counter(id for id, _ in pairs)
    return {id: student for id, student in pairs if uses[id] == 1}


def require_zeros(
    folder: Path, table: Path, listed: Collection[str], downloaded: Collection[str] = ()
) -> None:
    """A spreadsheet saves the id 007 as 7, which would pass for another student."""
    known = {*downloaded, *folders_by_number(folder)}
    for id in sorted(known.difference(listed)):
        if id.isdigit() and (short := id.lstrip("0")) in listed and short not in known:
            raise CourseError(
                f"{table} has {short} and not {id}: a spreadsheet has dropped the zeros. Nothing "
                "was changed. Download the file again, and give it without saving it."
            )


def _read(folder: Path) -> dict[str, dict[str, dict[str, str]]]:
    """{system: {assignment: {its id: the folder's name}}}"""
    path = folder / _RECORD
    try:
        record = json.loads(path.read_bytes()) if path.exists() else {}
        return {
            system: {name: dict(students) for name, students in assignments.items()}
            for system, assignments in record.items()
        }
    except (ValueError, AttributeError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Put back a copy of it.") from error


def _by_email(emails: dict[str, str]) -> dict[str, str]:
    """An address that two people share tells nothing."""
    uses = Counter(email.casefold() for email in emails.values())
    return {e.casefold(): id for id, e in emails.items() if e and uses[e.casefold()] == 1}
