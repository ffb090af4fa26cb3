"""Enter due dates, extensions, hand-in times and penalties in nbgrader's columns for them.

A teacher can write to the same columns. To tell their values from ours, the gradebook's table
`course_entered` has each value that a run put there, and changes in the same transaction.
"""

from datetime import UTC, datetime
from math import fsum
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, SubmittedAssignment
from sqlalchemy import inspect, text
from sqlalchemy.orm import Session

from course_tools.classroom.folder.deadlines import DEADLINES, MINUTE, Deadline, in_utc
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP

_PENALTY = "late_submission_penalty"


class Ledger:
    """What runs have entered, by the row's id and the column's name."""

    def __init__(self, db: Session) -> None:
        self._db = db
        self._values: dict[tuple[str, str], str] = {}
        if inspect(db.connection()).has_table("course_entered"):
            rows = db.execute(text("SELECT id, name, value FROM course_entered"))
            self._values = {(id, name): value for id, name, value in rows}

    def by_hand(self, row: Any, column: str) -> bool:
        value = getattr(row, column)
        return value is not None and str(value) != self._values.get((row.id, column))

    def enter(self, row: Any, column: str, value: Any) -> None:
        setattr(row, column, value)
        if str(value) == self._values.get((row.id, column), "None"):
            return
        self._values[row.id, column] = str(value)
        columns = "id TEXT, name TEXT, value TEXT, PRIMARY KEY (id, name)"
        self._db.execute(text(f"CREATE TABLE IF NOT EXISTS course_entered ({columns})"))
        self._db.execute(
            text("REPLACE INTO course_entered VALUES (:id, :name, :value)"),
            {"id": row.id, "name": column, "value": str(value)},
        )


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def due_for(
    student: str, deadline: Deadline, entry: SubmittedAssignment | None, ledger: Ledger
) -> datetime:
    """The teacher's date for the student, or the system's if that is later."""
    due = deadline.extensions.get(student, deadline.due)
    if student not in deadline.extensions and entry and ledger.by_hand(entry, "extension"):
        due += entry.extension
    return max(due, deadline.granted.get(student, due))


def has_hand_entries(entry: SubmittedAssignment, deadline: Deadline, ledger: Ledger) -> bool:
    """Whether deleting the entry would lose something that the teacher entered."""
    sheets = entry.notebooks
    return (
        ledger.by_hand(entry, "timestamp")
        or (ledger.by_hand(entry, "extension") and entry.student_id not in deadline.extensions)
        or any(sheet.flagged or ledger.by_hand(sheet, _PENALTY) for sheet in sheets)
        or any(g.manual_score is not None or g.extra_credit for s in sheets for g in s.grades)
        or any(comment.manual_comment for sheet in sheets for comment in sheet.comments)
    )


def enter_dates(assignment: Assignment, deadline: Deadline | None, ledger: Ledger) -> list[str]:
    """The file's dates win over any entered by hand. Returns a line for each such one."""
    extensions = {}
    for entry in assignment.submissions:
        id = entry.student_id
        if deadline and (id in deadline.extensions or id in deadline.granted):
            extra = due_for(id, deadline, entry, ledger) - deadline.due
            if extra or id in deadline.extensions:
                extensions[id] = extra
    due = deadline.due if deadline else None
    wanted: list[tuple[str, Any, str, Any]] = [(assignment.name, assignment, "duedate", due)]
    wanted += [
        (f"{entry.student_id}, {entry.name}", entry, "extension", extensions.get(entry.student_id))
        for entry in sorted(assignment.submissions, key=lambda entry: entry.student_id)
    ]
    lines = []
    for title, row, column, value in wanted:
        if ledger.by_hand(row, column):
            if value in (None, old := getattr(row, column)):
                continue
            what = f"due date {old} UTC" if column == "duedate" else f"extension of {old}"
            is_granted = deadline and column == "extension" and row.student_id in deadline.granted
            winner = f"{DEADLINES} or Moodle's date" if is_granted else DEADLINES
            lines.append(f"{title}: Replaced: your {what} gave way to {winner}.")
        ledger.enter(row, column, value)
    return lines


def penalty(entry: SubmittedAssignment) -> float:
    return round(fsum(sheet.late_submission_penalty or 0.0 for sheet in entry.notebooks), 10)


def enter_penalty(
    entry: SubmittedAssignment, deadline: Deadline | None, hand_in: Path | None, ledger: Ledger
) -> list[str]:
    """Returns notes for the report and the page. `hand_in` is None if nothing was handed in."""
    is_flagged = hand_in is not None and (hand_in / LATE_FLAG).is_file()
    notes = _enter_time(entry, deadline, hand_in, ledger)
    amount, why = 0.0, ""
    if deadline and hand_in:
        amount, why = _judge(entry, deadline, is_flagged)
    elif is_flagged:
        why = f"the hand-in is flagged late, and {DEADLINES} has no rule for it"

    most = entry.assignment.max_score
    shares = {
        sheet: round(amount * sheet.notebook.max_score / most, 10) if amount else None
        for sheet in entry.notebooks
    }
    if any(ledger.by_hand(sheet, _PENALTY) for sheet in shares):
        for sheet in shares:  # The teacher's is the whole assignment's penalty, and not a part.
            if not ledger.by_hand(sheet, _PENALTY):
                ledger.enter(sheet, _PENALTY, None)
        cost = f"The penalty of {penalty(entry):g} was entered by hand, and stands"
        cost += f"; the rule gives {amount:g}." if deadline else "."
    else:
        for sheet, share in shares.items():
            ledger.enter(sheet, _PENALTY, share)
        cost = f"The penalty is {amount:g} of {most:g} points." if amount else "No penalty."
    if why:
        notes.append(f"Late: {why}. {cost}")
    elif deadline and penalty(entry):
        notes.append(f"Penalty: the work is not late by {DEADLINES}. {cost}")
    return notes


def _enter_time(
    entry: SubmittedAssignment, deadline: Deadline | None, hand_in: Path | None, ledger: Ledger
) -> list[str]:
    time, notes = None, []
    if deadline and hand_in and (hand_in / TIMESTAMP).is_file():
        try:
            time = in_utc((hand_in / TIMESTAMP).read_text("utf-8-sig"), deadline.zone)
        except (ValueError, OverflowError):
            notes.append(f"No time: {TIMESTAMP} does not hold a time such as 2026-10-05 17:00.")
    if not ledger.by_hand(entry, "timestamp"):
        ledger.enter(entry, "timestamp", time)
    elif deadline and time and time != entry.timestamp:
        notes.append(
            f"Two times: {deadline.local(entry.timestamp)} was entered by hand, and counts; "
            f"{TIMESTAMP} has {deadline.local(time)}."
        )
    return notes


def _judge(entry: SubmittedAssignment, deadline: Deadline, is_flagged: bool) -> tuple[float, str]:
    """The rule's penalty, and the reason if there is anything to say."""
    most, due = entry.assignment.max_score, deadline.local(entry.duedate)
    if entry.timestamp is not None:
        times = f"handed in {deadline.local(entry.timestamp)}, due {due}"
        if late_by := deadline.late_by(entry.duedate, entry.timestamp):
            return deadline.rule.penalty(late_by, most), times
        is_odd = is_flagged and not entry.extension
        return 0.0, f"the hand-in is flagged late, but was in time: {times}" if is_odd else ""
    if not is_flagged:
        return 0.0, ""
    why = f"the hand-in is flagged late, and no {TIMESTAMP} gives its time"
    if entry.extension:
        return 0.0, f"{why}, so it is taken to be within the extension to {due}"
    if now() < entry.duedate:
        return 0.0, f"{why}, but it is not due until {due}"
    if deadline.rule.period:
        why += ", so it is taken to be only just late"
    return deadline.rule.penalty(MINUTE, most), why
