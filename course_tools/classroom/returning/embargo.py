"""Keep hidden tests and worked answers out of the feedback while someone can still hand in."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from course_tools.classroom.folder.deadlines import DEADLINES, MINUTE, Deadline
from course_tools.classroom.folder.extensions import still_extended
from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading import gradebook_rows, late_penalties
from course_tools.classroom.grading.automatic_entries import AutomaticEntries
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.markers import HIDDEN_TESTS, has_region

WORKED_ANSWER = "**Worked answer.**"  # A quiz's hidden tests show it.
_SHOWS = "it shows the hidden tests and any worked answers"


def held_back(db: Session, work: ClassWork) -> dict[str, str]:
    """The assignments whose feedback must wait, each with the reason."""
    held = {}
    for name, submissions in work.by_assignment().items():
        masters = list(dict.fromkeys(each.source for each in submissions))
        awaited = [each.student for each in submissions if each.notebook is None]
        if why := why_held(db, masters, work.deadlines.get(name), awaited):
            held[name] = why
    return held


def why_held(
    db: Session, masters: list[Source], deadline: Deadline | None, awaited: Iterable[str]
) -> str:
    """Empty if the assignment's feedback can go out. No notebook has come from the `awaited`."""
    text = "\n".join(cell.source for source in masters for cell in source.master.cells)
    if not has_region(text, (HIDDEN_TESTS,)):
        return ""
    assignment = masters[0].assignment
    if deadline is None:
        folder = masters[0].path.parents[2]
        if extended := still_extended(folder, assignment, late_penalties.now()):
            return f"{_SHOWS}, and {min(extended)} has time by Moodle's date. Grade again after it"
        if WORKED_ANSWER in text and (student := min(awaited, default=None)):
            return (
                f"it gives the answers, {student} has yet to hand in, and {DEADLINES} has no due "
                "date. Write one there, then grade again"
            )
        return ""
    entries = gradebook_rows.entries(db, assignment)
    automatic = AutomaticEntries(db)
    students = {*entries, *deadline.extensions, *deadline.granted}
    dates = [late_penalties.due_for(id, deadline, entries.get(id), automatic) for id in students]
    last = max([deadline.due, *dates])
    if late_penalties.now() >= last + MINUTE:  # Work is in time until that minute ends.
        return ""
    return f"{_SHOWS}, and someone has until {deadline.local(last)} to hand in. Grade again then"
