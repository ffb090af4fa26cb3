"""Enter due dates, extensions, hand-in times and penalties in nbgrader's columns for them."""

from datetime import UTC, datetime, timedelta
from math import fsum
from pathlib import Path

from nbgrader.api import Assignment, SubmittedAssignment

from course_tools.classroom.folder.deadlines import DEADLINES, MINUTE, Deadline, in_utc
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP
from course_tools.classroom.grading.automatic_entries import AutomaticEntries

_PENALTY = "late_submission_penalty"


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def due_for(
    student: str, deadline: Deadline, entry: SubmittedAssignment | None, automatic: AutomaticEntries
) -> datetime:
    """The teacher's date for the student, or the system's if that is later."""
    due = deadline.due
    if student in deadline.extensions:
        due = deadline.extensions[student]
    elif entry and automatic.is_by_hand(entry, "extension"):
        due += entry.extension
    return max(due, deadline.granted.get(student, due))


def has_hand_entries(
    entry: SubmittedAssignment, deadline: Deadline, automatic: AutomaticEntries
) -> bool:
    """Whether deleting the entry would lose something that the teacher entered."""
    if automatic.is_by_hand(entry, "timestamp"):
        return True
    if automatic.is_by_hand(entry, "extension") and entry.student_id not in deadline.extensions:
        return True
    return any(
        sheet.flagged
        or automatic.is_by_hand(sheet, _PENALTY)
        or any(grade.manual_score is not None or grade.extra_credit for grade in sheet.grades)
        or any(comment.manual_comment for comment in sheet.comments)
        for sheet in entry.notebooks
    )


def enter_dates(
    assignment: Assignment, deadline: Deadline | None, automatic: AutomaticEntries
) -> list[str]:
    """The file's dates win over any entered by hand. Returns a line for each such one."""
    lines = []
    replaced = automatic.overrule(assignment, "duedate", deadline.due if deadline else None)
    if replaced is not None:
        lines.append(
            f"{assignment.name}: Replaced: your due date {replaced} UTC gave way to {DEADLINES}."
        )
    for entry in sorted(assignment.submissions, key=lambda entry: entry.student_id):
        replaced = automatic.overrule(entry, "extension", _extension(entry, deadline, automatic))
        if replaced is not None:
            winner = DEADLINES
            if deadline and entry.student_id in deadline.granted:
                winner += " or Moodle's date"
            lines.append(
                f"{entry.student_id}, {entry.name}: Replaced: your extension of {replaced} gave "
                f"way to {winner}."
            )
    return lines


def _extension(
    entry: SubmittedAssignment, deadline: Deadline | None, automatic: AutomaticEntries
) -> timedelta | None:
    """The time that the file or the system adds for the student, if either does."""
    if deadline is None:
        return None
    student = entry.student_id
    extra = due_for(student, deadline, entry, automatic) - deadline.due
    if student in deadline.extensions or (student in deadline.granted and extra):
        return extra
    return None


def penalty(entry: SubmittedAssignment) -> float:
    return round(fsum(sheet.late_submission_penalty or 0.0 for sheet in entry.notebooks), 10)


def enter_penalty(
    entry: SubmittedAssignment,
    deadline: Deadline | None,
    hand_in: Path | None,
    automatic: AutomaticEntries,
) -> list[str]:
    """Returns notes for the report and the page. `hand_in` is None if nothing was handed in."""
    notes = _enter_time(entry, deadline, hand_in, automatic)
    amount, why = _penalty_by_rule(entry, deadline, hand_in)
    most = entry.assignment.max_score
    by_hand = [sheet for sheet in entry.notebooks if automatic.is_by_hand(sheet, _PENALTY)]
    for sheet in entry.notebooks:
        if sheet in by_hand:
            continue
        share = None
        if amount and not by_hand:  # The teacher's is the whole assignment's penalty, not a part.
            share = round(amount * sheet.notebook.max_score / most, 10)
        automatic.enter(sheet, _PENALTY, share)

    if by_hand:
        cost = f"The penalty of {penalty(entry):g} was entered by hand, and stands"
        cost += f"; the rule gives {amount:g}." if deadline else "."
    elif amount:
        cost = f"The penalty is {amount:g} of {most:g} points."
    else:
        cost = "No penalty."
    if why:
        notes.append(f"Late: {why}. {cost}")
    elif deadline and penalty(entry):
        notes.append(f"Penalty: the work is not late by {DEADLINES}. {cost}")
    return notes


def _enter_time(
    entry: SubmittedAssignment,
    deadline: Deadline | None,
    hand_in: Path | None,
    automatic: AutomaticEntries,
) -> list[str]:
    notes = []
    time = None
    if deadline and hand_in and (hand_in / TIMESTAMP).is_file():
        try:
            time = in_utc((hand_in / TIMESTAMP).read_text("utf-8-sig"), deadline.zone)
        except (ValueError, OverflowError):
            notes.append(f"No time: {TIMESTAMP} does not hold a time such as 2026-10-05 17:00.")
    if not automatic.is_by_hand(entry, "timestamp"):
        automatic.enter(entry, "timestamp", time)
    elif deadline and time and time != entry.timestamp:
        notes.append(
            f"Two times: {deadline.local(entry.timestamp)} was entered by hand, and counts; "
            f"{TIMESTAMP} has {deadline.local(time)}."
        )
    return notes


def _penalty_by_rule(
    entry: SubmittedAssignment, deadline: Deadline | None, hand_in: Path | None
) -> tuple[float, str]:
    """The points, and the reason if there is anything to say."""
    if hand_in is None:
        return 0.0, ""
    is_flagged = (hand_in / LATE_FLAG).is_file()
    if deadline and entry.timestamp is not None:
        return _penalty_by_time(entry, deadline, is_flagged)
    if not is_flagged:
        return 0.0, ""
    if deadline is None:
        return 0.0, f"the hand-in is flagged late, and {DEADLINES} has no rule for it"

    due = deadline.local(entry.duedate)
    why = f"the hand-in is flagged late, and no {TIMESTAMP} gives its time"
    if entry.extension:
        return 0.0, f"{why}, so it is taken to be within the extension to {due}"
    if now() < entry.duedate:
        return 0.0, f"{why}, but it is not due until {due}"
    if deadline.rule.period:
        why += ", so it is taken to be only just late"
    return deadline.rule.penalty(MINUTE, entry.assignment.max_score), why


def _penalty_by_time(
    entry: SubmittedAssignment, deadline: Deadline, is_flagged: bool
) -> tuple[float, str]:
    times = f"handed in {deadline.local(entry.timestamp)}, due {deadline.local(entry.duedate)}"
    if late_by := deadline.late_by(entry.duedate, entry.timestamp):
        return deadline.rule.penalty(late_by, entry.assignment.max_score), times
    if is_flagged and not entry.extension:
        return 0.0, f"the hand-in is flagged late, but was in time: {times}"
    return 0.0, ""
