"""Which folder in submitted/ belongs to which of a system's ids.

Mostly the id is the folder's name. But Moodle numbers its participants afresh for each assignment,
and two systems can use one number, so the record is what a mark finds its way back by.
"""

import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from course_tools.classroom.folder.files import write_json
from course_tools.classroom.systems.lms import LMS, Person
from course_tools.errors import CourseError

_RECORD = Path("submitted", ".students.json")


class Identities:
    """For one assignment in one system."""

    def __init__(self, folder: Path, system: LMS, assignment: str) -> None:
        self._path = folder / _RECORD
        self._system = system
        self._record = _read(folder)
        self._system_of: dict[str, str] = {}  # by student
        for name, assignments in self._record.items():
            for students in assignments.values():
                self._system_of |= dict.fromkeys(students.values(), name)
        self._known = self._record.setdefault(system.name, {}).setdefault(assignment, {})

    def student(self, id: str) -> str | None:
        """None if the folder of that name is known to be for something else."""
        if id in self._known:
            return self._known[id]
        owner = self._system_of.get(id)
        if owner is None or (owner == self._system.name and self._system.keeps_ids):
            return id
        return None

    def enrol(self, ids: list[str], roster: dict[str, Person], emails: dict[str, str]) -> list[str]:
        """Give each id a folder. `emails` are the gradebook's, by student. Returns report lines."""
        earlier = self._from_other_assignments()
        new = [id for id in ids if id not in self._known]
        is_renumbered = bool(earlier) and not self._system.keeps_ids and not self._known
        earlier_emails = {student: emails[student] for student in earlier & emails.keys()}
        if is_renumbered and earlier_emails and not roster and earlier.isdisjoint(new):
            raise CourseError(
                f"{self._system.name} numbers the students afresh for each assignment. Give this "
                "one's grading worksheet as --roster, to match them by their e-mail addresses."
            )
        if not self._system.keeps_ids:
            on_the_roster = _by_email({id: person.email for id, person in roster.items()})
            for email, student in _by_email(earlier_emails).items():
                if on_the_roster.get(email) in new:
                    self._known[on_the_roster[email]] = student
        unmatched = [id for id in new if id not in self._known]
        for id in unmatched:
            self._name_a_folder_after(id)
        strangers = [id for id in unmatched if id not in earlier]
        if not is_renumbered or not strangers:
            return []
        return [
            f"New ids: no e-mail address matches {', '.join(strangers)} to an earlier assignment's "
            "students. Anyone who was in both has two ids, and grades.csv has rows for each."
        ]

    def _from_other_assignments(self) -> set[str]:
        """This system's students who have no id in this assignment yet."""
        own = {student for student, name in self._system_of.items() if name == self._system.name}
        return own - set(self._known.values())

    def _name_a_folder_after(self, id: str) -> None:
        is_another_systems = self._system_of.get(id) not in (None, self._system.name)
        if is_another_systems or id in self._known.values():
            raise CourseError(
                f"{id} is another student's id in this class folder, so nothing was collected. "
                "Use a class folder for each system and course."
            )
        self._known[id] = id

    def save(self) -> None:
        self._path.parent.mkdir(exist_ok=True)
        write_json(self._path, self._record)


def folders_by_number(folder: Path) -> dict[str, str]:
    """The student whom each of the systems' ids stands for, if it stands for only one."""
    pairs: set[tuple[str, str]] = set()
    for assignments in _read(folder).values():
        for students in assignments.values():
            pairs.update(students.items())
    uses = Counter(id for id, _ in pairs)
    return {id: student for id, student in pairs if uses[id] == 1}


def require_zeros(
    folder: Path, table: Path, listed: Collection[str], downloaded: Collection[str] = ()
) -> None:
    """A spreadsheet saves the id 007 as 7, which would pass for another student."""
    known = {*downloaded, *folders_by_number(folder)}
    for id in sorted(known.difference(listed)):
        short = id.lstrip("0")
        if id.isdigit() and short in listed and short not in known:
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
    addresses = {id: email.casefold() for id, email in emails.items() if email}
    uses = Counter(addresses.values())
    return {address: id for id, address in addresses.items() if uses[address] == 1}
