"""What there is to return to each student for one assignment, and whether it is up to date."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from math import fsum
from pathlib import Path

from nbgrader.api import Grade, SubmittedAssignment
from sqlalchemy.orm import Session

from course_tools.classroom.collecting.identities import folders_by_number
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.deadlines import Deadline, read_deadlines
from course_tools.classroom.folder.extensions import still_extended
from course_tools.classroom.folder.files import read_notebook
from course_tools.classroom.folder.sources import Source, read_sources
from course_tools.classroom.folder.submitted import student_files
from course_tools.classroom.grading import gradebook_rows, late_penalties, submissions
from course_tools.classroom.grading.automatic_entries import AutomaticEntries
from course_tools.classroom.grading.by_hand.answers import answers_in
from course_tools.classroom.grading.by_hand.schemes import schemes_of
from course_tools.classroom.grading.by_hand.ticks import read_ticks
from course_tools.classroom.grading.marks import Marks, marks_on, sheet_of
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning import embargo


@dataclass
class Result:
    score: float  # less any penalty
    most: float
    unmarked: int  # written answers
    is_being_marked: bool  # one of those has been marked for a classmate
    is_in_doubt: bool  # an answer or its rubric has changed since it was marked
    handed_in: bool  # anything at all
    has_notebook: bool  # one that could be graded
    has_time: bool  # by the system's date, where the teacher has set none
    is_gone: bool  # grading leaves the student out, as when their folder has been renamed
    is_outdated: bool  # the work, its master, its time or its deadline is not what was graded
    pages: list[Path]
    pages_are_outdated: bool


@dataclass
class Exportable:
    """Whoever has no entry in the gradebook has no result."""

    results: dict[str, Result] = field(default_factory=dict)
    why_held: str = ""  # the feedback, if it must wait
    warnings: list[str] = field(default_factory=list)


def read_exportable(folder: Path, assignment: str, expected: Collection[str]) -> Exportable:
    """`expected` are students whom the system has set the work, and who may have no folder."""
    if not (folder / gradebook.GRADEBOOK).exists():
        return Exportable()
    submitted = folder / "submitted"
    sources = read_sources(folder)
    masters = [source for source in sources if source.assignment == assignment]
    now = late_penalties.now()
    deadlines, warnings = read_deadlines(
        folder,
        assignments={source.assignment for source in sources},
        students=submissions.student_ids(submitted),
        numbers=folders_by_number(folder),
        now=now,
    )
    deadline = deadlines.get(assignment)
    extended = set() if deadline else still_extended(folder, assignment, now)

    everyone, _ = submissions.find_submissions(submitted, sources)
    work = [submission for submission in everyone if submission.source in masters]
    parts: dict[str, list[Submission]] = defaultdict(list)  # one for each of the masters
    for submission in work:
        parts[submission.student].append(submission)
    awaited = set(expected) - parts.keys()
    awaited |= {submission.student for submission in work if submission.notebook is None}

    record = GradingRecord(folder)
    results = {}
    with gradebook.transaction(folder) as db:
        entries = gradebook_rows.entries(db, assignment)
        stored = read_ticks(db)
        all_grades = [grade for entry in entries.values() for grade in _grades(entry)]
        begun = {grade.cell_id for grade in all_grades if grade.manual_score is not None}
        for student, entry in entries.items():
            own = parts[student]
            grades = _grades(entry)
            unmarked = [g for g in grades if g.auto_score is None and g.manual_score is None]
            points = fsum(map(gradebook_rows.points, grades))
            has_files = bool(student_files(submitted / student / assignment))
            is_graded = _is_graded(record, entry, own, masters)
            with_a_page = [part for part in own if (folder / part.feedback_file).is_file()]
            marks = {part: marks_on(sheet_of(entry, part), stored) for part in own if is_graded}
            pages_show = is_graded and all(record.page_shows(p, marks[p]) for p in with_a_page)
            results[student] = Result(
                score=max(0.0, points - late_penalties.penalty(entry)),
                most=entry.assignment.max_score,
                unmarked=len(unmarked),
                is_being_marked=any(grade.cell_id in begun for grade in unmarked),
                is_in_doubt=any(_is_in_doubt(folder, part, marks[part]) for part in marks),
                handed_in=has_files or any(part.hand_in for part in own),
                has_notebook=any(part.notebook is not None for part in own),
                has_time=student in extended,
                is_gone=not own,
                is_outdated=not is_graded,
                pages=[folder / part.feedback_file for part in with_a_page],
                pages_are_outdated=not pages_show,
            )
        for student in _otherwise_late(db, entries, parts, deadline):
            results[student].is_outdated = True
        why_held = embargo.why_held(db, masters, deadline, awaited)
    return Exportable(results, why_held, warnings)


def _grades(entry: SubmittedAssignment) -> list[Grade]:
    return [grade for sheet in entry.notebooks for grade in sheet.grades]


def _is_graded(
    record: GradingRecord,
    entry: SubmittedAssignment,
    parts: list[Submission],
    masters: list[Source],
) -> bool:
    """Whether the marks are for these masters and this work, as they are now."""
    if {sheet.name for sheet in entry.notebooks} != {master.name for master in masters}:
        return False
    return all(map(record.is_graded, parts))


def _is_in_doubt(folder: Path, part: Submission, marks: Marks) -> bool:
    if not marks.ticks:
        return False
    try:
        answers = answers_in(read_notebook(folder / part.executed_file), part.source)
    except ValueError:  # The teacher is free to delete autograded/.
        answers = {}
    schemes = schemes_of(part.source)
    return any(ticks.doubt(schemes[id], answers.get(id)) for id, ticks in marks.ticks.items())


def _otherwise_late(
    db: Session,
    entries: dict[str, SubmittedAssignment],
    parts: dict[str, list[Submission]],
    deadline: Deadline | None,
) -> list[str]:
    """Who would now get another penalty, or no mark yet. A trial, which must not be committed."""
    if not entries:
        return []
    automatic = AutomaticEntries(db)
    assignment = next(iter(entries.values())).assignment
    found = []
    late_penalties.enter_dates(assignment, deadline, automatic)
    for student, entry in entries.items():
        before = late_penalties.penalty(entry)
        hand_in = next((part.hand_in for part in parts[student] if part.hand_in), None)
        late_penalties.enter_penalty(entry, deadline, hand_in, automatic)
        has_time = (
            deadline
            and all(part.notebook is None for part in parts[student])
            and late_penalties.due_for(student, deadline, entry, automatic) > late_penalties.now()
            and not late_penalties.has_hand_entries(entry, deadline, automatic)
        )
        if has_time or late_penalties.penalty(entry) != before:
            found.append(student)
    return found
