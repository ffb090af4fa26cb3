"""A question with a rubric, and a marker who sends what the screen would."""

import nbformat

from course_tools.classroom.marking import edits, pages
from course_tools.classroom.marking.desk import Desk
from tests.course_tools.classroom.classes import cell, release, source_path

CAUSE = "- **1 point.** Names the cause of the fault in the data."
TEST = "- **2 points.** Proposes a fair test on rows that were held out."
RESULT = "- **2 points.** Says which result would refute it."


def set_rubric(folder, *lines):
    path = source_path(folder, "quiz")
    master = nbformat.read(path, 4)
    cell(master, "why").source = "\n".join(["Since $x + x = 2x$.", "", "**Rubric**", "", *lines])
    nbformat.write(master, path)
    release(folder)


class Marker:
    """Like a page, it knows the marks as they were when it last looked."""

    def __init__(self, folder, question="quiz/why", assignment="quiz"):
        self.desk = Desk(folder, assignment)
        self.id = question
        self.look()

    def look(self):
        self.question = next(q for q in self.desk.state()["questions"] if q["id"] == self.id)
        names = self.desk.names()
        self.marks = {names[mark["id"]]: mark for mark in self.question["marks"]}
        return self.marks

    def do(self, student, kind, **fields):
        """Returns the reasons for any refusal."""
        seen = {key: self.marks[student][key] for key in ("id", "score", "version")}
        seen["rubricVersion"] = self.question["rubricVersion"]
        refusals = edits.save(self.desk, [seen | {"kind": kind} | fields])
        self.look()
        return [refusal["why"] for refusal in refusals]

    def tick(self, student, *lines):
        for line in lines:
            assert not self.do(student, "tick", line=line, on=True)

    def reads(self, student):
        return pages.answer(self.desk, self.marks[student]["id"])
