"""What the marking screen shows of one assignment, read afresh when a file or a mark changes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import Row, text
from sqlalchemy.orm import Session

from course_tools.classroom.collecting.attempts import History
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.files import hash_values, read_notebook
from course_tools.classroom.folder.sources import Source, master_paths, read_sources
from course_tools.classroom.grading.autograde import STAND_IN
from course_tools.classroom.grading.by_hand.answers import Answer, answers_in
from course_tools.classroom.grading.by_hand.schemes import Scheme, schemes_of
from course_tools.classroom.grading.by_hand.ticks import Ticks, read_ticks
from course_tools.classroom.grading.submissions import Submission, student_ids
from course_tools.classroom.returning.exercise_results import questions_of
from course_tools.classroom.safe_markdown import line_to_html, to_html

_GRADES = """
SELECT grade.id, auto_score, manual_score, extra_credit, student_id AS student,
       notebook.name AS notebook, base_cell.name AS cell, grade.notebook_id AS sheet
FROM grade
JOIN base_cell ON base_cell.id = grade.cell_id
JOIN notebook ON notebook.id = base_cell.notebook_id
JOIN assignment ON assignment.id = notebook.assignment_id
JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
WHERE assignment.name = :assignment
"""
_COMMENTS = """
SELECT comment.notebook_id, name, manual_comment FROM comment
JOIN base_cell ON base_cell.id = comment.cell_id WHERE manual_comment != ''
"""


@dataclass
class Paper:
    """One student's executed notebook."""

    answers: dict[str, Answer]
    is_handed_in: bool


@dataclass
class Item:
    """One student's answer to one question."""

    grade: Row[Any]
    scheme: Scheme
    answer: Answer
    is_handed_in: bool


class Desk:
    """The browser knows a student only by their grades' random ids, until it asks for names."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self.folder = folder
        self.assignment = assignment
        self._lock = Lock()
        self._kept: dict[object, tuple[object, Any]] = {}

    def sources(self) -> list[Source]:
        stamps = list(map(_stamp, master_paths(self.folder, self.assignment)))
        return self._keep("masters", stamps, lambda: read_sources(self.folder, self.assignment))

    def items(self, db: Session) -> dict[str, Item]:
        """By the grade's id. Only what has been graded can be marked."""
        students = student_ids(self.folder / "submitted")
        papers = {
            (student, source.name): (source, paper)
            for source in self.sources()
            for student in students
            if (paper := self._paper(student, source))
        }
        items = {}
        for grade in db.execute(text(_GRADES), {"assignment": self.assignment}):
            source, paper = papers.get((grade.student, grade.notebook), (None, None))
            if source and paper and grade.cell in paper.answers:
                scheme = schemes_of(source)[grade.cell]
                items[grade.id] = Item(grade, scheme, paper.answers[grade.cell], paper.is_handed_in)
        return items

    def state(self) -> dict[str, Any]:
        """Every question with every mark, and the id of the mark that was saved last."""
        with gradebook.session(self.folder) as db:
            db.execute(text("BEGIN"))  # A mark and its ticks are read at one moment.
            items = self.items(db)
            stored = read_ticks(db)
            comments = {(sheet, id): words for sheet, id, words in db.execute(text(_COMMENTS))}
        marks: dict[tuple[str, str], list[dict[str, Any]]] = {}
        # The order of a hash says nothing of who wrote an answer, and is the same at each sitting.
        for id, item in sorted(items.items(), key=lambda pair: (pair[1].answer.likeness, pair[0])):
            comment = comments.get((item.grade.sheet, item.scheme.comment_id), "")
            place = item.grade.notebook, item.scheme.id
            marks.setdefault(place, []).append(_mark(item, stored.get(id), comment))
        questions = [
            _question(source, scheme) | {"marks": marks[source.name, scheme.id]}
            for source in self.sources()
            for scheme in schemes_of(source).values()
            if (source.name, scheme.id) in marks
        ]
        last = next((id for id in reversed(stored) if id in items), None)
        return {"questions": questions, "last": last}

    def names(self) -> dict[str, str]:
        """By the grade's id."""
        with gradebook.session(self.folder) as db:
            students = {id: item.grade.student for id, item in self.items(db).items()}
        labels = {}
        for student in set(students.values()):
            attempt = History(self.folder, student, self.assignment).current
            name = attempt.record.name if attempt else ""
            labels[student] = f"{name} ({student})" if name else student
        return {id: labels[student] for id, student in students.items()}

    def _paper(self, student: str, source: Source) -> Paper | None:
        path = self.folder / Submission(student, source).executed_file

        def read() -> Paper:
            notebook = read_notebook(path)
            return Paper(answers_in(notebook, source), not notebook.metadata.get(STAND_IN))

        try:
            return self._keep(path, (source, _stamp(path)), read)
        except (OSError, ValueError):  # not graded yet, or the teacher has deleted autograded/
            return None

    def _keep(self, name: object, stamp: object, read: Callable[[], Any]) -> Any:
        with self._lock:
            if name not in self._kept or self._kept[name][0] != stamp:
                self._kept[name] = stamp, read()
            return self._kept[name][1]


def rubric_version(scheme: Scheme) -> str:
    return hash_values(scheme.rubric, scheme.most)[:16]


def _stamp(path: Path) -> tuple[Path, int, int]:
    status = path.stat()
    return path, status.st_mtime_ns, status.st_size


def _question(source: Source, scheme: Scheme) -> dict[str, Any]:
    return {
        "id": f"{source.name}/{scheme.id}",
        "title": questions_of(source)[scheme.id].title,
        "most": scheme.most,
        "isAutomatic": scheme.is_automatic,
        "takesComment": scheme.comment_id is not None,
        "promptHtml": to_html(scheme.prompt),
        "modelHtml": to_html(scheme.model),
        "adviceHtml": to_html(scheme.advice),
        "rubric": [{"html": line_to_html(words), "points": n} for words, n in scheme.rubric],
        "rubricVersion": rubric_version(scheme),
    }


def _mark(item: Item, ticks: Ticks | None, comment: str) -> dict[str, Any]:
    grade = item.grade
    mark = {
        "id": grade.id,
        "likeness": item.answer.likeness if item.is_handed_in else "no notebook",
        "version": item.answer.version,
        "automatic": grade.auto_score,
        "extra": grade.extra_credit,
        "comment": comment,
        "score": grade.manual_score,
        "ticked": None,  # for points that were simply typed, and for no mark
        "adjustment": 0,
        "doubt": "",
    }
    if ticks and ticks.explains(grade.manual_score):
        now = ticks.on(item.scheme)
        mark |= {"score": now.score, "doubt": ticks.doubt(item.scheme, item.answer)}
        if now.rubric:
            mark |= {"ticked": now.ticked, "adjustment": now.adjustment}
    return mark
