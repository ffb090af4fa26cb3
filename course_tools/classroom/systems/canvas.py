"""Canvas: lib/content_zipper.rb names the hand-ins, and lib/gradebook_importer.rb reads marks."""

import re
from collections.abc import Collection

from course_tools.classroom.systems.download import Entry, HandIn, match_names
from course_tools.classroom.systems.lms import LMS, Column, Person
from course_tools.classroom.systems.sheet import Row, Sheet

# As in "testsam_LATE_4001_9050_quiz.ipynb": the name, the user's id and the file's number.
_FILE = re.compile(
    r"(?P<name>[^_]*?|[^_].*?)(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*)_"
    r"(?:(?P<file>[1-9][0-9]*)_(?P<original>.+)|(?P<typed>(?:text|link)\.html))"
)
_COLUMN = re.compile(r"(?P<title>.+) \([0-9]+\)")
_ANONYMOUS = re.compile(r"(LATE_)?anon_")


class Canvas(LMS):
    name = "Canvas"
    headers = (("ID", "Student"), ("ID", "LastName", "Section"))
    id_pattern = "([0-9]+)"
    takes_marks_back = True
    identity_titles = (
        "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID",
        "Integration ID", "Root Account", "Section",
    )  # fmt: skip
    how_to_upload = "In Canvas, give {marks} to Grades > Import."
    how_to_return = (
        "Give {feedback} to the assignment's Re-Upload Submissions. Canvas gives a page the name "
        "of the file handed in: tell your students to save it with the ending .html."
    )

    def claims(self, entry: Entry) -> bool:
        return bool(_FILE.fullmatch(entry.parts[-1])) and not _ANONYMOUS.match(entry.parts[-1])

    def hand_ins(self, entries: list[Entry], roster: Collection[str]) -> list[HandIn]:
        named = match_names(_FILE, entries)
        # Canvas numbers files as they are uploaded, and gives no time.
        named.sort(key=lambda pair: int(pair[0]["file"] or 0))
        attempts: dict[str, list[HandIn]] = {}
        for found, entry in named:
            own = attempts.setdefault(found["id"], [])
            name = found["original"] or found["typed"]
            late = bool(found["late"])
            # One download has one attempt. Several unpacked into one folder have more.
            if not own or name in dict(own[-1].files) or late != own[-1].late:
                own.append(HandIn(found["id"], found["name"], [0], late=late))
            hand_in = own[-1]
            hand_in.files.append((name, entry))
            if found["file"]:
                hand_in.order = [int(found["file"])]
                hand_in.address = f"{found['id']}_{found['file']}"
                if name.lower().endswith(".ipynb"):
                    hand_in.reply_to = hand_in.address
        return [hand_in for own in attempts.values() for hand_in in own]

    def people(self, sheet: Sheet, id_title: str | None = None) -> dict[str, Person]:
        """Without the account behind Student View, which Canvas lists last."""
        people = super().people(sheet, id_title)
        id, last = list(people.items())[-1]
        # Its name may have been translated or changed. Its login is a digest.
        has_the_login = re.fullmatch("[0-9a-f]{40}", last.row[sheet.column("SIS Login ID")])
        if has_the_login and not last.row[sheet.column("SIS User ID")]:
            del people[id]
        return {id: person for id, person in people.items() if person.name != "Test Student"}

    def columns(self, sheet: Sheet) -> list[Column]:
        rows_of_points = (row for row in sheet.rows if "points possible" in map(str.casefold, row))
        points = next(rows_of_points, Row(0, []))
        columns = []
        for index, heading in enumerate(sheet.header):
            found = _COLUMN.fullmatch(heading)
            if found and "read only" not in points[index]:
                columns.append(Column(index, heading, found["title"], points[index]))
        return columns

    def feedback_name(self, id: str, name: str, address: str, page: str) -> str | None:
        # Canvas takes the first two numbers between underscores for the student and the file.
        letters = "".join(filter(str.isalpha, name)) or "student"
        return f"{letters}_{address}_{page}" if address else None
