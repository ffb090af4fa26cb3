"""A learning management system: what the three have in common, and what each must supply."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from course_tools.classroom.systems.decimals import decimal_mark, parse_decimal
from course_tools.classroom.systems.download import Entry, HandIn
from course_tools.classroom.systems.sheet import Row, Sheet
from course_tools.errors import CourseError


@dataclass
class Person:
    """A student's row in a gradebook file or a roster."""

    row: Row
    last_name: str
    first_name: str
    email: str
    time: datetime | None = None
    late: bool | None = None
    time_text: str = ""  # as the file has it, even if it cannot be read
    due: datetime | None = None  # their own due date, if the file gives one

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass
class Column:
    """A column that takes marks."""

    index: int
    heading: str  # as in the file, such as "Quiz (77)"
    title: str  # such as "Quiz"
    maximum: str  # as the file spells it


class LMS(ABC):
    name: str
    headers: Sequence[Sequence[str]]  # each tells its gradebook file; the first title is the id's
    id_pattern: str  # its one group is the id
    keeps_ids = True  # from one assignment to the next
    times_are_in_the_roster = False  # the download says neither when work came nor whether late
    no_mark: Sequence[str] = ("",)  # what a cell holds before anybody fills it
    takes_marks_back = False  # whether uploading an empty cell is known to remove a mark
    identity_titles: Sequence[str] = ()  # the columns that go back beside the marks
    how_to_upload: str  # with a place for {marks}
    how_to_return: str  # with a place for {feedback}

    @abstractmethod
    def claims(self, entry: Entry) -> bool:
        """Whether the file is named as this system names a hand-in."""

    @abstractmethod
    def hand_ins(self, entries: list[Entry], roster: Collection[str]) -> list[HandIn]:
        """The attempts among the entries that it claims. It leaves out what it is not sure of."""

    @abstractmethod
    def columns(self, sheet: Sheet) -> list[Column]:
        """Those that take an assignment's points."""

    @abstractmethod
    def feedback_name(self, id: str, name: str, address: str, page: str) -> str | None:
        """A page's path in the feedback archive, or None if the system would not take it."""

    def mark_in(self, cell: str) -> Decimal | None:
        return parse_decimal(cell)

    def awaits_a_mark(self, cell: str) -> bool:
        """Whether the cell says that work has come which nobody has marked."""
        return False

    def fill(self, sheet: Sheet, column: Column, marks: list[tuple[Row, str]]) -> None:
        """Make the sheet into the file to upload. The marks come with a decimal point."""
        point = decimal_mark(sheet, column.index, column.maximum)
        for row, mark in marks:
            row[column.index] = mark.replace(".", point)
        # An importer posts every cell that differs, so an old mark would replace a newer one.
        identity = {sheet.column(title) for title in self.identity_titles}
        sheet.keep({column.index, *(index for index in identity if index is not None)})

    def is_same_person(self, one: str, other: str) -> bool:
        """Whether two names that came with one id can be one student's."""
        return True

    def people(self, sheet: Sheet, id_title: str | None = None) -> dict[str, Person]:
        """By id, which is in the system's own column unless `id_title` names another."""
        ids = sheet.column(id_title or self.headers[0][0])
        last = sheet.column("Last name", "Student", "Full name", "Name")
        first = sheet.column("First name")
        email = sheet.column("Email address", "Email", "SIS Login ID")
        people: dict[str, Person] = {}
        for row in sheet.rows:
            if not row[ids] and row[last].casefold() in {"", "points possible"}:
                continue
            found = re.fullmatch(self.id_pattern, row[ids], re.IGNORECASE)
            if not found:
                raise sheet.fault(row, f"{row[ids]!r} is not a student's id in {self.name}.")
            id = found[1].lower()
            if id in people:
                raise sheet.fault(row, f"{id} is on line {people[id].row.line} too. Keep one.")
            last_name, first_name = row[last], row[first]
            if first is None:
                last_name, _, first_name = last_name.partition(", ")
            address = row[email] if "@" in row[email] else ""  # A login need not be one.
            people[id] = Person(row, last_name, first_name, address)
        if not people:
            raise CourseError(f"{sheet.path} lists no students.")
        return people
