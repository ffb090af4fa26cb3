"""Enter a run's scores in the gradebook, and read them back with what was entered by hand."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from math import fsum
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Assignment, SubmittedAssignment, SubmittedNotebook
from nbgrader.utils import compute_checksum, is_grade, is_solution, is_task
from sqlalchemy.orm import Session

from course_tools.classroom.folder.deadlines import Deadline
from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading import gradebook_rows, late_penalties, mark_changes
from course_tools.classroom.grading.kernel.running import not_judged, passed
from course_tools.classroom.grading.submissions import Submission
from course_tools.errors import CourseError


@dataclass
class Marks:
    """One student's marks on one notebook, by cell id."""

    scores: dict[str, float]
    most: dict[str, float]
    comments: dict[str, str | None]
    penalty: float
    by_hand: list[str]
    unmarked: list[str]
    lateness: list[str] = field(default_factory=list)

    def notes(self, submission: Submission) -> list[str]:
        """All there is to say of the submission, less what a mark by hand has settled."""
        settled = set(map(not_judged, (f"cell {id}" for id in self.by_hand)))
        waiting = [
            f"By hand: cell {id} counts only once the teacher has marked it."
            for id in self.unmarked
        ]
        return [note for note in submission.notes if note not in settled] + self.lateness + waiting


@dataclass
class Standing:
    """The gradebook after a run. `totals` are the rows of grades.csv, and the lists report lines.

    `marks` are of the work that this run graded, and `earlier` of the rest of the class.
    """

    marks: dict[Submission, Marks] = field(default_factory=dict)
    earlier: dict[Submission, Marks] = field(default_factory=dict)
    not_due: dict[Submission, str] = field(default_factory=dict)
    totals: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


@dataclass
class Marking:
    """What a run has to enter. `everyone` is in order of assignment; `executed` is a part of it."""

    folder: Path
    everyone: list[Submission]
    executed: dict[Submission, NotebookNode]
    deadlines: dict[str, Deadline]
    now: datetime

    def enter(self, db: Session) -> Standing:
        """Score the executed notebooks, and read back the whole class. Commits nothing."""
        standing = Standing()
        for name, group in groupby(self.everyone, lambda submission: submission.source.assignment):
            submissions = list(group)
            chosen = [submission for submission in submissions if submission in self.executed]
            entries = (
                self._enter(db, chosen, standing) if chosen else gradebook_rows.entries(db, name)
            )
            for submission in submissions:
                if (entry := entries.get(submission.student)) is None:
                    continue
                standing.totals[name, submission.student] = _total(entry)
                if submission not in self.executed and (sheet := sheet_of(entry, submission)):
                    standing.earlier[submission] = marks_on(sheet)
        present = {(s.source.assignment, s.student) for s in self.everyone}
        standing.left_out = mark_changes.left_out(db, present)
        return standing

    def _enter(
        self, db: Session, submissions: list[Submission], standing: Standing
    ) -> dict[str, SubmittedAssignment]:
        name = submissions[0].source.assignment
        deadline, ledger = self.deadlines.get(name), late_penalties.Ledger(db)
        entries = gradebook_rows.entries(db, name)
        before = {student: mark_changes.snapshot(entry) for student, entry in entries.items()}
        work: dict[str, list[Submission]] = {}
        for submission in submissions:
            work.setdefault(submission.student, []).append(submission)

        notes: dict[str, list[str]] = {student: [] for student in work}
        for student, parts in list(work.items()):
            if not deadline or any(part.notebook is not None for part in parts):
                continue
            entry = entries.get(student)
            if (due := late_penalties.due_for(student, deadline, entry, ledger)) <= self.now:
                continue
            until = f"Not yet due: there is time until {deadline.local(due)}"
            if entry and late_penalties.has_hand_entries(entry, deadline, ledger):
                notes[student].append(f"{until}, but the mark stays with what was entered by hand.")
                continue
            standing.not_due |= dict.fromkeys(work.pop(student), f"{until}, so there is no mark.")
            if entry:
                standing.changed.append(mark_changes.withdrawn(before.pop(student)))
                db.delete(entry)
        standing.changed += [
            f"{student}, {name}: Repaired: the gradebook had lost all or part of this entry. "
            "Check anything that you entered by hand."
            for student in work
            if not mark_changes.is_sound(entries.get(student), self._last_run / student / name)
        ]
        db.flush()
        gradebook_rows.register(db, list(dict.fromkeys(s.source for s in submissions)), work)
        entries = gradebook_rows.entries(db, name)
        for student, parts in work.items():
            for submission in parts:
                sheet, notebook = sheet_of(entries[student], submission), self.executed[submission]
                _score(sheet, marked_cells(notebook))
                last_run = self._last_run / submission.place
                standing.changed += mark_changes.resubmitted(
                    sheet, notebook, submission.source, last_run
                )
        for student in sorted(before):
            after = mark_changes.snapshot(entries[student])
            standing.changed += mark_changes.changed(before[student], after)
            standing.removed += mark_changes.removed(before[student], after)

        assignment = db.query(Assignment).filter_by(name=name).one()
        standing.changed += late_penalties.enter_dates(assignment, deadline, ledger)
        for student, parts in work.items():
            entry, old = entries[student], late_penalties.penalty(entries[student])
            hand_in = next((part.hand_in for part in parts if part.hand_in), None)
            notes[student] += late_penalties.enter_penalty(entry, deadline, hand_in, ledger)
            if student in before:
                standing.changed += mark_changes.penalised(
                    before[student], old, late_penalties.penalty(entry)
                )
            for submission in parts:
                standing.marks[submission] = marks_on(sheet_of(entry, submission))
                standing.marks[submission].lateness = notes[student]
        return entries

    @property
    def _last_run(self) -> Path:
        return self.folder / "autograded"


def require_same_cells(db: Session, sources: list[Source], student: str) -> None:
    """A class shares an assignment's cells and points, so they cannot change for one student."""
    for name in dict.fromkeys(source.assignment for source in sources):
        assignment = db.query(Assignment).filter_by(name=name).one_or_none()
        if not assignment or {entry.student_id for entry in assignment.submissions} <= {student}:
            continue
        entered = {
            (notebook.name, cell.name, cell.max_score)
            for notebook in assignment.notebooks
            for cell in notebook.grade_cells + notebook.task_cells
        }
        wanted = {
            (source.name, id, cell.metadata.nbgrader.points)
            for source in sources
            for id, cell in marked_cells(source.blank).items()
            if source.assignment == name and (is_grade(cell) or is_task(cell))
        }
        if cells := sorted({id for _, id, _ in entered ^ wanted}):
            raise CourseError(
                f"Nothing was graded, because the points in {name} have changed for everyone, in "
                f"{', '.join(cells)}. Grade it without --student first."
            )


def sheet_of(entry: SubmittedAssignment, submission: Submission) -> Any:
    return next((s for s in entry.notebooks if s.name == submission.source.name), None)


def _score(sheet: SubmittedNotebook, cells: dict[str, NotebookNode]) -> None:
    for grade in sheet.grades:
        cell = cells[grade.name]
        if is_test(cell):
            grade.auto_score = float(cell.metadata.nbgrader.points) if passed(cell) else 0.0
        else:
            grade.auto_score = 0.0 if is_blank(cell) else None
        # As in nbgrader, a mark given by hand is queued again: the work may have been resubmitted.
        grade.needs_manual_grade = grade.auto_score is None or grade.manual_score is not None
    for comment in sheet.comments:
        is_empty = comment.name in cells and is_blank(cells[comment.name])
        comment.auto_comment = "No response." if is_empty else None


def is_blank(cell: NotebookNode) -> bool:
    return is_solution(cell) and cell.metadata.nbgrader.get("checksum") == compute_checksum(cell)


def marks_on(sheet: SubmittedNotebook) -> Marks:
    return Marks(
        scores={grade.name: gradebook_rows.points(grade) for grade in sheet.grades},
        most={grade.name: grade.max_score or 0.0 for grade in sheet.grades},
        comments={c.name: c.manual_comment or c.auto_comment for c in sheet.comments},
        penalty=sheet.late_submission_penalty or 0.0,
        by_hand=sorted(g.name for g in sheet.grades if g.manual_score is not None),
        unmarked=sorted(
            g.name for g in sheet.grades if g.auto_score is None and g.manual_score is None
        ),
    )


def _total(entry: SubmittedAssignment) -> dict[str, Any]:
    """nbgrader's columns."""
    score = fsum(
        gradebook_rows.points(grade) for sheet in entry.notebooks for grade in sheet.grades
    )
    penalty = late_penalties.penalty(entry)
    return {
        "assignment": entry.name,
        "duedate": entry.assignment.duedate and entry.duedate,  # An extension needs a due date.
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
