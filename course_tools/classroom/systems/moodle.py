"""Moodle: mod/assign/classes/downloader.php names the hand-ins; feedback/ has both importers."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from itertools import product
from pathlib import Path

from course_tools.classroom.systems.decimals import parse_decimal
from course_tools.classroom.systems.download import Entry, HandIn
from course_tools.classroom.systems.lms import LMS, Column, Person
from course_tools.classroom.systems.sheet import Row, Sheet, read_sheet
from course_tools.errors import CourseError

# A folder, with a last underscore before Moodle 4.1; or the start of a file's name.
_FILE = re.compile(
    r"(?:[^/]*/)*?(?P<name>[^/]*?)_(?P<id>[0-9]+)_assignsubmission_[a-z]+"
    r"(?:_?/|_)(?P<original>.+)"
)
_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: -(?: |$)|$)")
_TRANSLATED_ID = re.compile(r"(?!Participant)[^0-9]{4,}[0-9]+")
_DAYS = ["%A, %d %B %Y,", "%A, %B %d, %Y,", "%Y-%m-%d"]
_HOURS = ["%I:%M %p", "%H:%M", "%H:%M:%S"]


class Moodle(LMS):
    name = "Moodle"
    headers = (("Identifier", "Grade"),)
    id_pattern = "(?:Participant ?)?([0-9]+)"
    keeps_ids = False
    times_are_in_the_roster = True
    how_to_upload = "In Moodle, give {marks} to Upload grading worksheet."
    how_to_return = "After that, give {feedback} to Upload multiple feedback files in a zip."

    def claims(self, entry: Entry) -> bool:
        return bool(_FILE.fullmatch("/".join(entry.parts)))

    def hand_ins(self, entries: list[Entry], roster: Collection[str]) -> list[HandIn]:
        attempts: dict[tuple[str, str], HandIn] = {}
        for entry in entries:
            if found := _FILE.fullmatch("/".join(entry.parts)):
                # Two downloads that were unpacked side by side hold two attempts.
                key = found.string[: found.start("name")], found["id"]
                hand_in = attempts.setdefault(key, HandIn(found["id"], found["name"], []))
                hand_in.files.append((found["original"], entry))
                # A file's date may be the download's. That orders attempts, but is not their time.
                hand_in.order = max(hand_in.order, list(entry.date))
        return list(attempts.values())

    def is_same_person(self, one: str, other: str) -> bool:
        """A group's folder carries the group's number, which can also be some participant's."""
        first, second = _words(one), _words(other)
        is_anonymous = not first or not second or {"participant"} in (first, second)
        # A Chinese name is written with or without a space, and either way round.
        has_the_same_letters = sorted("".join(first)) == sorted("".join(second))
        return is_anonymous or has_the_same_letters or not first.isdisjoint(second)

    def people(self, sheet: Sheet, id_title: str | None = None) -> dict[str, Person]:
        if id_title is None and sheet.column("Group") is not None:
            raise CourseError(
                f"{sheet.path} is for an assignment that students hand in as groups. Moodle files "
                "such work under the group's number, so it cannot be matched to the students. "
                "Group assignments are not supported."
            )
        people = super().people(sheet, id_title)
        status = sheet.column("Status")
        time = sheet.column("Last modified (submission)")
        for person in people.values():
            if person.row[status] and person.row[time] != "-":  # or there is no work to be late
                person.late = bool(re.search(r"\blate\b", person.row[status], re.IGNORECASE))
            person.time_text = person.row[time].strip("-")
            person.time = _time(person.time_text)
            person.due = _due(sheet, person.row)
        return people

    def columns(self, sheet: Sheet) -> list[Column]:
        if sheet.column("Last modified (grade)") is None:
            raise CourseError(
                f"{sheet.path} lacks the column Last modified (grade), without which Moodle will "
                "not import it. Download the grading worksheet again."
            )
        grade = sheet.column("Grade")
        if grade is None:
            return []
        maximum = sheet.column("Maximum grade")
        maxima = {row[maximum] for row in sheet.rows} - {""}
        return [Column(grade, sheet.header[grade], "Grade", " or ".join(sorted(maxima)))]

    def fill(self, sheet: Sheet, column: Column, marks: list[tuple[Row, str]]) -> None:
        """A worksheet is for one assignment, and Moodle skips the rows that have since changed."""
        for row in sheet.rows:
            # In English, Moodle would import a spreadsheet's 6,50 as 6. Any language reads a point.
            typed = parse_decimal(row[column.index])
            if typed is not None:
                row[column.index] = f"{typed:f}"
        for row, mark in marks:
            row[column.index] = mark

    def feedback_name(self, id: str, name: str, address: str, page: str) -> str | None:
        # Moodle takes what follows the first underscore for the participant's number.
        words = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
        return f"{words}_{id}_assignsubmission_file_/{page}"


def require_english(path: Path) -> None:
    """A translated worksheet can have a column ID, and pass for a plain list of students."""
    sheet = read_sheet(path, [("ID", "Status")])
    if sheet is None:
        return
    if sheet.column("Bewertung") is not None:
        language = "German"
    elif any(_TRANSLATED_ID.fullmatch(row[sheet.column("ID")]) for row in sheet.rows):
        language = "another language than English"
    else:
        return
    raise CourseError(
        f"{path} is a Moodle grading worksheet in {language}. Set your language in Moodle to "
        "English, download it again, and keep that language for the upload."
    )


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _due(sheet: Sheet, row: Row) -> datetime | None:
    """As in Moodle, an extension comes before the date that an override gives."""
    extension = _EXTENSION.search(row[sheet.column("Status")])
    text = extension[1] if extension else row[sheet.column("Due date")].strip("-")
    if text and _time(text) is None:
        raise sheet.fault(
            row,
            f"the due date {text!r} cannot be read. Download the worksheet again in English, and "
            "give it without saving it from a spreadsheet.",
        )
    return _time(text)


def _time(text: str) -> datetime | None:
    for day, hour in product(_DAYS, _HOURS):
        with suppress(ValueError):
            return datetime.strptime(text, f"{day} {hour}")
    return None
