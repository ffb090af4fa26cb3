"""What a run does to the marks that were given on the marking screen."""

from dataclasses import dataclass, replace

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, SubmittedNotebook
from sqlalchemy.orm import Session

from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.by_hand.answers import Answer, answers_in
from course_tools.classroom.grading.by_hand.schemes import Scheme, schemes_of
from course_tools.classroom.grading.by_hand.ticks import Ticks, enter, read_ticks


@dataclass
class _Work:
    """One student's, on one question."""

    student: str
    grade: Grade
    comment: Comment | None
    answer: Answer


def update_marks(
    db: Session, source: Source, sheets: list[tuple[SubmittedNotebook, NotebookNode]]
) -> list[str]:
    """Each sheet comes with its executed notebook. Returns lines for the report."""
    stored = read_ticks(db)
    if not any(grade.id in stored for sheet, _ in sheets for grade in sheet.grades):
        return []
    by_question: dict[str, list[_Work]] = {}
    for sheet, notebook in sheets:
        answers = answers_in(notebook, source)
        comments = {comment.name: comment for comment in sheet.comments}
        for grade in sheet.grades:
            work = _Work(sheet.student.id, grade, comments.get(grade.name), answers[grade.name])
            by_question.setdefault(grade.name, []).append(work)

    lines = []
    for id, scheme in schemes_of(source).items():
        doubts = _follow_the_rubric(db, scheme, by_question[id], stored)
        for doubt, students in doubts.items():
            lines.append(
                f"{source.name}: To check: since you marked {id} for {', '.join(students)}, "
                f"{doubt}. Export waits until you have checked it in `course mark`."
            )
        for student in _mark_identical(db, scheme, by_question[id], read_ticks(db)):
            lines.append(
                f"{student}, {source.name}: Identical: {id} has the mark that you gave to the "
                "same answer."
            )
    return lines


def _follow_the_rubric(
    db: Session, scheme: Scheme, works: list[_Work], stored: dict[str, Ticks]
) -> dict[str, list[str]]:
    """Returns the students whose marks are in doubt, by the reason."""
    doubts: dict[str, list[str]] = {}
    for work in works:
        ticks = stored.get(work.grade.id)
        if not ticks or not ticks.explains(work.grade.manual_score):
            continue
        score = ticks.on(scheme).score
        if score != ticks.score:
            enter(db, work.grade, replace(ticks, score=score))
        if doubt := ticks.doubt(scheme, work.answer):
            doubts.setdefault(doubt, []).append(work.student)
    return doubts


def _mark_identical(
    db: Session, scheme: Scheme, works: list[_Work], stored: dict[str, Ticks]
) -> list[str]:
    """An answer that comes late gets the mark that all its twins have. Returns who got one."""
    twins: dict[str, list[_Work]] = {}
    for work in works:
        if work.grade.manual_score is not None:
            twins.setdefault(work.answer.likeness, []).append(work)
    students = []
    for work in works:
        grade = work.grade
        is_waiting = grade.auto_score is None and grade.manual_score is None
        marked = twins.get(work.answer.likeness, [])
        scores = {twin.grade.manual_score for twin in marked}
        if not is_waiting or grade.id in stored or len(scores) != 1:
            continue
        twin = marked[0]
        ticks = stored.get(twin.grade.id)
        if ticks and ticks.explains(*scores) and not ticks.doubt(scheme, twin.answer):
            enter(db, grade, replace(ticks, version=work.answer.version))
            comments = {each.comment.manual_comment for each in marked if each.comment}
            if work.comment and not work.comment.manual_comment and len(comments) == 1:
                work.comment.manual_comment = comments.pop()
            students.append(work.student)
    return students
