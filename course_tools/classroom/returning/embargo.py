"""Keep hidden tests and worked answers out of the feedback while someone can still hand in."""

from collections.abc import Iterable
from math import fsum
from pathlib import Path

from sqlalchemy.orm import Session

from course_tools.classroom.folder.deadlines import DEADLINES, MINUTE, Deadline
from course_tools.classroom.folder.extensions import still_extended
from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading import gradebook_rows, late_penalties
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning.feedback_pages import page_of
from course_tools.classroom.returning.html_pages import write_page
from course_tools.markers import HIDDEN_TESTS, has_region

WORKED_ANSWER = "**Worked answer.**"  # A quiz's hidden tests show it.
_SHOWS = "it shows the hidden tests and any worked answers"


def why_held(
    db: Session, masters: list[Source], deadline: Deadline | None, awaited: Iterable[str]
) -> str:
    """Empty if the assignment's feedback can go out. No notebook has come from the `awaited`."""
    text = "\n".join(cell.source for source in masters for cell in source.master.cells)
    if not has_region(text, (HIDDEN_TESTS,)):
        return ""
    assignment, folder = masters[0].assignment, masters[0].path.parents[2]
    if deadline is None:
        if extended := still_extended(folder, assignment, late_penalties.now()):
            return f"{_SHOWS}, and {min(extended)} has time by Moodle's date. Grade again after it"
        if WORKED_ANSWER in text and (student := min(awaited, default=None)):
            return (
                f"it gives the answers, {student} has yet to hand in, and {DEADLINES} has no due "
                "date. Write one there, then grade again"
            )
        return ""
    entries, ledger = gradebook_rows.entries(db, assignment), late_penalties.Ledger(db)
    students = {*entries, *deadline.extensions, *deadline.granted}
    dates = [late_penalties.due_for(id, deadline, entries.get(id), ledger) for id in students]
    last = max([deadline.due, *dates])
    if late_penalties.now() >= last + MINUTE:  # Work is in time until that minute ends.
        return ""
    return f"{_SHOWS}, and someone has until {deadline.local(last)} to hand in. Grade again then"


def hold_pages(
    db: Session,
    draft: Path,
    everyone: list[Submission],
    deadlines: dict[str, Deadline],
    given: dict[Submission, Marks],
) -> list[str]:
    """Write a bare score in the place of each page that must wait. Returns report lines."""
    lines = []
    for name in dict.fromkeys(submission.source.assignment for submission in everyone):
        work = [submission for submission in everyone if submission.source.assignment == name]
        masters = list(dict.fromkeys(submission.source for submission in work))
        awaited = [submission.student for submission in work if submission.notebook is None]
        if why := why_held(db, masters, deadlines.get(name), awaited):
            lines.append(f"{name}: Held back: the feedback has only the score, as {why}.")
            for submission in filter(given.__contains__, work):
                _write_score(draft, submission, given[submission])
    return lines


def _write_score(draft: Path, submission: Submission, marks: Marks) -> None:
    write_page(
        draft / page_of(submission),
        "held.html",
        name=submission.source.name,
        student=submission.student,
        score=max(0.0, fsum(marks.scores.values()) - marks.penalty),
        most=fsum(marks.most.values()),
    )
