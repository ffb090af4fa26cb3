"""Marks as plain values, read from the gradebook with whatever was entered by hand.

In nbgrader's gradebook, a student has an entry for each assignment, and in it a sheet for each
notebook.
"""

from dataclasses import dataclass, field
from math import fsum
from typing import Any

from nbgrader.api import SubmittedAssignment, SubmittedNotebook

from course_tools.classroom.grading import gradebook_rows, late_penalties
from course_tools.classroom.grading.by_hand.ticks import Ticks
from course_tools.classroom.grading.kernel.cell_results import not_judged
from course_tools.classroom.grading.submissions import Submission

UNMARKED = "counts only once the teacher has marked it."


@dataclass
class Marks:
    """One student's marks on one notebook, by cell id. graded.json has hashes of these fields."""

    scores: dict[str, float]
    most: dict[str, float]
    comments: dict[str, str | None]
    penalty: float
    by_hand: list[str]
    unmarked: list[str]
    ticks: dict[str, Ticks]
    lateness: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return max(0.0, fsum(self.scores.values()) - self.penalty)

    @property
    def out_of(self) -> float:
        return fsum(self.most.values())

    def notes(self, submission: Submission) -> list[str]:
        """All there is to say of the submission, less what a mark by hand has settled."""
        settled = {not_judged(f"cell {id}") for id in self.by_hand}
        faults = [note for note in submission.notes if note not in settled]
        waiting = [f"By hand: cell {id} {UNMARKED}" for id in self.unmarked]
        return faults + self.lateness + waiting


@dataclass
class ClassMarks:
    """The gradebook after a run, and the report's lines on what the run did to it."""

    marks: dict[Submission, Marks] = field(default_factory=dict)
    not_due: dict[Submission, str] = field(default_factory=dict)  # the note in place of a mark
    # The rows of grades.csv, by assignment and student.
    totals: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    by_hand: list[str] = field(default_factory=list)


def sheet_of(entry: SubmittedAssignment, submission: Submission) -> Any:
    return next((sheet for sheet in entry.notebooks if sheet.name == submission.source.name), None)


def marks_on(sheet: SubmittedNotebook, stored: dict[str, Ticks]) -> Marks:
    not_by_hand = [grade for grade in sheet.grades if grade.manual_score is None]
    return Marks(
        scores={grade.name: gradebook_rows.points(grade) for grade in sheet.grades},
        most={grade.name: grade.max_score or 0.0 for grade in sheet.grades},
        comments={each.name: each.manual_comment or each.auto_comment for each in sheet.comments},
        penalty=sheet.late_submission_penalty or 0.0,
        by_hand=sorted(grade.name for grade in sheet.grades if grade.manual_score is not None),
        unmarked=sorted(grade.name for grade in not_by_hand if grade.auto_score is None),
        ticks={
            grade.name: stored[grade.id]
            for grade in sheet.grades
            if grade.id in stored and stored[grade.id].explains(grade.manual_score)
        },
    )


def totals_of(entry: SubmittedAssignment) -> dict[str, Any]:
    """In nbgrader's columns."""
    grades = [grade for sheet in entry.notebooks for grade in sheet.grades]
    score = fsum(map(gradebook_rows.points, grades))
    penalty = late_penalties.penalty(entry)
    return {
        "assignment": entry.name,
        # nbgrader cannot add an extension to no date.
        "duedate": entry.duedate if entry.assignment.duedate else None,
        "timestamp": entry.timestamp,
        "student_id": entry.student_id,
        "last_name": entry.student.last_name,
        "first_name": entry.student.first_name,
        "email": entry.student.email,
        "raw_score": score,
        "late_submission_penalty": penalty,
        "score": max(0.0, round(score - penalty, 10)),
        "max_score": entry.assignment.max_score,
    }
