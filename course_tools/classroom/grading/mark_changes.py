"""Report lines for each way in which a run alters, drops or outdates a mark."""

import os
from dataclasses import dataclass
from math import fsum
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import SubmittedAssignment
from nbgrader.utils import is_solution
from sqlalchemy.orm import Session

from course_tools.classroom.folder.files import read_notebook
from course_tools.classroom.folder.sources import Source, marked_cells
from course_tools.classroom.grading import gradebook_rows
from course_tools.classroom.grading.restored_tests import own_work


@dataclass
class Snapshot:
    """A student's entry for an assignment, as plain values that outlast a change to its rows."""

    title: str
    points: dict[tuple[str, str], tuple[float, float]]  # (notebook, cell): (earned, most)
    by_hand: set[str]  # for each thing entered on a notebook or a cell, the line if it goes

    @property
    def total(self) -> str:
        earned = fsum(earned for earned, _ in self.points.values())
        most = fsum(most for _, most in self.points.values())
        return f"{earned:g} of {most:g}"


def snapshot(entry: SubmittedAssignment) -> Snapshot:
    taken = Snapshot(f"{entry.student_id}, {entry.name}", {}, set())
    for sheet in entry.notebooks:
        values = [("late penalty", sheet.late_submission_penalty)]
        for grade in sheet.grades:
            earned = gradebook_rows.points(grade)
            taken.points[sheet.name, grade.name] = earned, grade.max_score or 0.0
            values.append((f"mark on cell {grade.name}", grade.manual_score))
            values.append((f"extra credit on cell {grade.name}", grade.extra_credit))
        for comment in sheet.comments:
            values.append((f"comment on cell {comment.name}", comment.manual_comment))
        title = f"{entry.student_id}, {sheet.name}"
        for what, value in values:
            if value is not None:
                taken.by_hand.add(f"{title}: Removed: your {what} was {value!r}.")
    return taken


def removed(before: Snapshot, after: Snapshot) -> list[str]:
    return sorted(before.by_hand - after.by_hand)


def changed(before: Snapshot, after: Snapshot) -> list[str]:
    places = before.points.keys() | after.points.keys()
    differing = [place for place in places if before.points.get(place) != after.points.get(place)]
    cells = sorted({str(cell) for _, cell in differing})  # A damaged gradebook has None for some.
    line = f"Changed: from {before.total} to {after.total}, in {', '.join(cells)}."
    return [f"{after.title}: {line}"] if cells else []


def withdrawn(before: Snapshot) -> str:
    return f"{before.title}: Changed: from {before.total} to no mark, as it is not yet due."


def penalised(before: Snapshot, old: float, new: float) -> list[str]:
    line = f"{before.title}: Changed: the late penalty, from {old:g} to {new:g}."
    return [line] if old != new else []


def resubmitted(
    student: str, marked: list[str], notebook: NotebookNode, source: Source, last_run: Path
) -> list[str]:
    """The marks by hand on the `marked` cells stand, though they were given to other work."""
    if not marked:
        return []
    try:
        earlier = read_notebook(last_run)
    except ValueError:  # The teacher is free to delete autograded/.
        return []
    old = marked_cells(earlier)
    answers = [
        id
        for id, cell in marked_cells(notebook).items()
        if is_solution(cell) and old.get(id, cell).source != cell.source
    ]
    own_before = own_work(earlier.cells, source)
    own_now = own_work(notebook.cells, source)
    if _lacks_any(earlier, own_now) or _lacks_any(notebook, own_before):
        answers.append("a cell of the student's own")
    line = f"the answer differs in {', '.join(answers)}. Check your mark on {', '.join(marked)}."
    return [f"{student}, {source.name}: Resubmitted: {line}"] if answers else []


def _lacks_any(notebook: NotebookNode, cells: list[NotebookNode]) -> bool:
    return not {cell.source for cell in cells} <= {cell.source for cell in notebook.cells}


def is_intact(entry: SubmittedAssignment | None, last_run: Path) -> bool:
    """An entry that was graded before has all its rows, and scores on its tests."""
    was_graded = os.path.exists(last_run)  # Path.exists raises on a name that is too long.
    if entry is None:
        return not was_graded
    if not gradebook_rows.is_whole(entry):
        return False
    scores = []
    for sheet in entry.notebooks:
        by_hand = {comment.name for comment in sheet.comments}
        scores += [grade.auto_score for grade in sheet.grades if grade.name not in by_hand]
    has_lost_its_scores = was_graded and set(scores) == {None}
    return not has_lost_its_scores


def left_out(db: Session, graded: set[tuple[str, str]]) -> list[str]:
    """For the entries whose (assignment, student) is not `graded`, as when a folder is renamed."""
    absent: dict[str, list[str]] = {}
    for entry in db.query(SubmittedAssignment).order_by(SubmittedAssignment.student_id):
        if (entry.name, entry.student_id) not in graded:
            absent.setdefault(entry.name, []).append(entry.student_id)
    return [
        f"{name}: Left out: the marks of {', '.join(absent[name])} are in the gradebook but not "
        "in grades.csv. Was a folder moved or renamed?"
        for name in sorted(absent, key=str)
    ]
