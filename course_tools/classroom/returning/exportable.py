"""What there is to return to each student for one assignment, and whether it is up to date."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from math import fsum
from pathlib import Path

from nbgrader.api import SubmittedAssignment
from sqlalchemy.orm import Session

from course_tools.classroom.collecting.identities import folders_by_number
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.deadlines import Deadline, read_deadlines
from course_tools.classroom.folder.extensions import still_extended
from course_tools.classroom.folder.sources import read_sources
from course_tools.classroom.folder.submitted import student_files
from course_tools.classroom.grading import gradebook_rows, late_penalties, submissions
from course_tools.classroom.grading.cache import Seals
from course_tools.classroom.grading.marks import marks_on, sheet_of
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning import embargo
from course_tools.classroom.returning.feedback_pages import page_of


@dataclass
class Result:
    score: float  # less any penalty
    most: float
    unmarked: int  # written answers
    is_being_marked: bool  # one of those has been marked for a classmate
    handed_in: bool  # anything at all
    has_notebook: bool  # one that could be graded
    has_time: bool  # by the system's date, where the teacher has set none
    is_gone: bool  # grading leaves the student out, as when their folder has been renamed
    is_outdated: bool  # the work, its master, its time or its deadline is not what was graded
    pages: list[Path]
    pages_are_outdated: bool


@dataclass
class Returns:
    """Whoever has no entry in the gradebook has no result."""

    results: dict[str, Result] = field(default_factory=dict)
    why_held: str = ""  # the feedback, if it must wait
    warnings: list[str] = field(default_factory=list)


def read_returns(folder: Path, assignment: str, expected: Collection[str]) -> Returns:
    """`expected` are students whom the system has set the work, and who may have no folder."""
    if not (folder / gradebook.GRADEBOOK).exists():
        return Returns()
    submitted, sources = folder / "submitted", read_sources(folder)
    names = {source.assignment for source in sources}
    students, numbers = submissions.student_ids(submitted), folders_by_number(folder)
    deadlines, warnings = read_deadlines(folder, names, students, numbers, late_penalties.now())
    deadline = deadlines.get(assignment)
    parts: dict[str, list[Submission]] = defaultdict(list)
    for submission in submissions.collect(submitted, sources)[0]:
        if submission.source.assignment == assignment:
            parts[submission.student].append(submission)
    masters = [source for source in sources if source.assignment == assignment]
    awaited = set(expected) - parts.keys()
    awaited |= {part.student for own in parts.values() for part in own if part.notebook is None}
    extended = set() if deadline else still_extended(folder, assignment, late_penalties.now())
    seals, results = Seals(folder), {}
    with gradebook.transaction(folder) as db:
        entries = gradebook_rows.entries(db, assignment)
        sheets = [sheet for entry in entries.values() for sheet in entry.notebooks]
        begun = {g.cell_id for sheet in sheets for g in sheet.grades if g.manual_score is not None}
        for student, entry in entries.items():
            grades = [grade for sheet in entry.notebooks for grade in sheet.grades]
            unmarked = [g for g in grades if g.auto_score is None and g.manual_score is None]
            score = max(
                0.0, fsum(map(gradebook_rows.points, grades)) - late_penalties.penalty(entry)
            )
            pages = {p: page_of(p) for p in parts[student] if (folder / page_of(p)).is_file()}
            is_outdated = {sheet.name for sheet in entry.notebooks} != {m.name for m in masters}
            is_outdated = is_outdated or not all(map(seals.is_graded, parts[student]))
            results[student] = Result(
                score=score,
                most=entry.assignment.max_score,
                unmarked=len(unmarked),
                is_being_marked=any(grade.cell_id in begun for grade in unmarked),
                handed_in=any(part.hand_in for part in parts[student])
                or bool(student_files(submitted / student / assignment)),
                has_notebook=any(part.notebook is not None for part in parts[student]),
                has_time=student in extended,
                is_gone=not parts[student],
                is_outdated=is_outdated,
                pages=[folder / page for page in pages.values()],
                pages_are_outdated=is_outdated
                or not all(
                    seals.page_shows(page, part, marks_on(sheet_of(entry, part)))
                    for part, page in pages.items()
                ),
            )
        for student in _otherwise_late(db, entries, parts, deadline):
            results[student].is_outdated = True
        why_held = embargo.why_held(db, masters, deadline, awaited)
    return Returns(results, why_held, warnings)


def _otherwise_late(
    db: Session,
    entries: dict[str, SubmittedAssignment],
    parts: dict[str, list[Submission]],
    deadline: Deadline | None,
) -> list[str]:
    """Who would now get another penalty, or no mark yet. A trial, which must not be committed."""
    if not entries:
        return []
    ledger, found = late_penalties.Ledger(db), []
    late_penalties.enter_dates(next(iter(entries.values())).assignment, deadline, ledger)
    for student, entry in entries.items():
        before = late_penalties.penalty(entry)
        hand_in = next((part.hand_in for part in parts[student] if part.hand_in), None)
        late_penalties.enter_penalty(entry, deadline, hand_in, ledger)
        has_time = (
            deadline
            and all(part.notebook is None for part in parts[student])
            and late_penalties.due_for(student, deadline, entry, ledger) > late_penalties.now()
            and not late_penalties.has_hand_entries(entry, deadline, ledger)
        )
        if has_time or late_penalties.penalty(entry) != before:
            found.append(student)
    return found
