"""Made-up downloads and gradebook files, and each system's rules for taking files back."""

import csv
import io
import re
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat

from tests.course_tools.classroom.classes import quiz_with

# Two students share a name. The last hands in nothing.
NAMES = [("Zoé", "Test-Núñez"), ("一", "测试"), ("Sam", "Test"), ("Sam", "Test"), ("No", "Show")]


def pack(path, files, day=5):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name, (2026, 10, day, 12, 0, 0)), content, ZIP_DEFLATED)
    return path


def notebook(folder, body="2 * x", **answers):
    return nbformat.writes(quiz_with(folder, double=f"def double(x): return {body}", **answers))


def as_table(rows, **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Canvas:
    ids = ["4001", "4002", "4003", "4004", "4005"]
    column, encoding, dialect = 6, "utf-8", {}
    uploaded = [0, 1, 2, 3, 4, 6]  # the columns that go back

    def files(self, who, content, day=5, name="quiz.ipynb", late=False):
        first, last = NAMES[who]
        squashed = re.sub(r"\W", "", last + first).lower()
        flag = "LATE_" if late else ""
        return {f"{squashed}_{flag}{self.ids[who]}_9{day:02}{who}_{name}": content}

    def rows(self):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (76)"]
        return [
            [*header, "Quiz (77)", "Current Score"],
            ["", "", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "50.00", "20.00", "(read only)"],
            *(
                [f"{last}, {first}", id, f"00{id}", f"c{id}@example.org", "A", "7.50", "", "15.0"]
                for id, (first, last) in zip(self.ids, NAMES)
            ),
        ]

    def gradebook(self, path, rows=None):
        path.write_bytes(as_table(rows or self.rows(), **self.dialect).encode(self.encoding))
        return path

    def read(self, path):
        text = io.StringIO(path.read_bytes().decode(self.encoding), newline="")
        return list(csv.reader(text, **self.dialect))

    def marks(self, path):
        return [row[self.uploaded.index(self.column)] for row in self.read(path)[-len(NAMES) :]]

    def upload(self, rows):
        return [[row[column] for column in self.uploaded] for row in rows]

    def recipient(self, name, downloaded):
        user, file = [part for part in name.split("_") if part.isdigit()][:2]
        assert any(f"_{user}_{file}_" in given for given in downloaded)
        return user


class Moodle(Canvas):
    ids = ["701", "702", "703", "704", "705"]
    column, encoding, dialect = 4, "utf-8-sig", {}
    uploaded = range(9)

    def files(self, who, content, day=5, name="quiz.ipynb", late=False):
        return {f"{' '.join(NAMES[who])}_{self.ids[who]}_assignsubmission_file/{name}": content}

    def rows(self, time="Monday, 5 October 2026, 9:14 AM", status="Submitted for grading"):
        header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"]
        return [
            [*header, "Last modified (submission)", "Last modified (grade)", "Feedback comments"],
            *(
                [f"Participant {id}", " ".join(name), f"m{who}@example.org", status, "", "20.00"]
                + [time, "-", 'Said "so",\nand left']
                for who, (id, name) in enumerate(zip(self.ids, NAMES))
            ),
        ]

    def recipient(self, name, downloaded):
        _, participant, kind, plugin, _ = name.split("/")[0].split("_")
        assert (kind, plugin) == ("assignsubmission", "file")
        return participant


class Blackboard(Canvas):
    ids = ["ztest", "ceshi", "s_test", "test", "nshow"]
    column, encoding, dialect = 5, "utf-16", {"delimiter": "\t", "quoting": csv.QUOTE_ALL}
    uploaded = [0, 1, 2, 3, 5]

    def files(self, who, content, day=5, name="quiz.ipynb", late=False):
        start = f"Week_1 quiz_{self.ids[who]}_attempt_2026-10-{day:02}-09-14-02"
        receipt = f"Name: {' '.join(NAMES[who])} ({self.ids[who]})\nAssignment: Week_1 quiz\n"
        return {f"{start}_{name}": content, f"{start}.txt": receipt}

    def rows(self):
        header = ["Last Name", "First Name", "Username", "Student ID"]
        return [
            [*header, "Total [Total Pts: up to 70 Score] |10", "Quiz [Total Pts: 20 Score] |12"],
            *(
                [last, first, id, "007", "7.50", "Needs Grading"]
                for id, (first, last) in zip(self.ids, NAMES)
            ),
        ]

    def recipient(self, name, downloaded):
        return name.split("/")[0]


CANVAS, MOODLE, BLACKBOARD = SYSTEMS = [Canvas(), Moodle(), Blackboard()]


def name_of(system):
    return type(system).__name__


def changed(system, **cells):
    """Its gradebook's rows, with a cell such as r3c6 set."""
    rows = system.rows()
    for name, value in cells.items():
        row, column = map(int, name[1:].split("c"))
        rows[row][column] = value
    return rows


def extended(how, date, row=1):
    """Moodle's worksheet, in which one student has a due date of their own."""
    rows = MOODLE.rows()
    if how == "override":
        rows = [[*cells, "-"] for cells in rows]
        rows[0][-1] = "Due date"
        rows[row][-1] = date
    else:
        rows[row][3] = f"Submitted for grading - Extension granted until: {date}"
    return rows
