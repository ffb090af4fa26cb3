"""Blackboard, whose source is closed: these are the shapes that its users' files have."""

import re
from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from os.path import commonprefix

from course_tools.classroom.systems.decimals import parse_decimal
from course_tools.classroom.systems.download import Entry, HandIn, match_names
from course_tools.classroom.systems.lms import LMS, Column
from course_tools.classroom.systems.sheet import Sheet
from course_tools.errors import CourseError

# `start` is the assignment's title and the user name, either of which can hold underscores.
_FILE = re.compile(
    r"(?P<start>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<original>.+))"
)
_RECEIPT = re.compile(r"[^:]*: *(?P<name>.*?) *\((?P<id>[^()]+)\)")
# Totals say "up to". A column shown as a percentage or a letter does not hold points.
_COLUMN = re.compile(
    r"(?P<title>.+?) ?\[Total Pts: (?P<maximum>[0-9.,]+)(?: Score)?\] ?\|[0-9]+", re.IGNORECASE
)
# A status can stand before the mark that an earlier attempt has, as in Needs Grading(8.00).
_STATUS_AND_MARK = re.compile(r"[^()]+\(([^()]+)\)")


class Blackboard(LMS):
    name = "Blackboard"
    headers = (("Username",),)
    id_pattern = r"(\S+)"
    no_mark = ("", "-")
    identity_titles = (
        "Last Name", "First Name", "Username", "Student ID",
        "Last Access", "Availability", "Child Course ID",
    )  # fmt: skip
    how_to_upload = (
        "In Blackboard, give {marks} to Upload Gradebook (Ultra) or Work Offline > Upload."
    )
    how_to_return = (
        "Blackboard takes no feedback archive: {feedback} has a folder for each student, for you "
        "to send."
    )

    def claims(self, entry: Entry) -> bool:
        return bool(_FILE.fullmatch(entry.parts[-1]))

    def hand_ins(self, entries: list[Entry], roster: Collection[str]) -> list[HandIn]:
        named = match_names(_FILE, entries)
        names, titles = _read_receipts(named)
        if not titles:
            titles = _likely_titles({found["start"] for found, _ in named}, roster)
        if len(titles) > 1:
            raise CourseError(
                f"The download mixes the assignments {' and '.join(sorted(titles))}, or lacks the "
                ".txt receipts that tell a title from a user name. Collect it as it was downloaded."
            )
        prefix = f"{titles.pop()}_"
        attempts: dict[tuple[str, datetime], HandIn] = {}
        for found, entry in named:
            time = _time(found["time"])
            if time is None or not found["start"].startswith(prefix):
                continue
            id = found["start"].removeprefix(prefix).lower()
            if (id, time) not in attempts:
                name = names.get(found["start"], "")
                order = list(time.timetuple()[:6])
                attempts[id, time] = HandIn(id, name, order, time=time, address=found["time"])
            if found["original"]:
                attempts[id, time].files.append((found["original"], entry))
            else:
                attempts[id, time].receipt = entry
        for hand_in in attempts.values():
            if hand_in.receipt and not hand_in.files:  # What was typed in is all there is.
                hand_in.files.append(("receipt.txt", hand_in.receipt))
        return list(attempts.values())

    def columns(self, sheet: Sheet) -> list[Column]:
        return [
            Column(index, heading, found["title"], found["maximum"])
            for index, heading in enumerate(sheet.header)
            if (found := _COLUMN.fullmatch(heading))
        ]

    def mark_in(self, cell: str) -> Decimal | None:
        found = _STATUS_AND_MARK.fullmatch(cell)
        return parse_decimal(found[1] if found else cell)

    def awaits_a_mark(self, cell: str) -> bool:
        return cell.casefold().startswith(("needs grading", "needs marking"))

    def feedback_name(self, id: str, name: str, address: str, page: str) -> str | None:
        return f"{id}/{page}"


def _read_receipts(named: list[tuple[re.Match[str], Entry]]) -> tuple[dict[str, str], set[str]]:
    """The students' names, by how their files' names start; and the assignments' titles."""
    names = {}
    titles = set()
    for found, entry in named:
        receipt = None if found["original"] else _RECEIPT.fullmatch(entry.first_line())
        if not receipt:
            continue
        start, ending = found["start"], f"_{receipt['id']}"
        if start.lower().endswith(ending.lower()):
            names[start] = receipt["name"]
            titles.add(start[: -len(ending)])
    return names, titles


def _likely_titles(starts: set[str], roster: Collection[str]) -> set[str]:
    """With no receipt: of the beginnings that all names share, those that leave most on the roster.

    With no roster either, the longest.
    """

    def on_the_roster(title: str) -> int:
        return sum(start.removeprefix(f"{title}_").lower() in roster for start in starts)

    shared = commonprefix(list(starts))
    titles = [shared[:end] for end, letter in enumerate(shared) if letter == "_"]
    if not titles:
        return {start.rpartition("_")[0] for start in starts}
    most = max(map(on_the_roster, titles))
    if most == 0:
        return {titles[-1]}
    return {title for title in titles if on_the_roster(title) == most}


def _time(digits: str) -> datetime | None:
    try:
        return datetime.strptime(digits, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
