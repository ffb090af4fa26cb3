"""Complete an exercise master from its checks: the solutions, and nbgrader's cell metadata."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.exercises.judging.exercise import Exercise, OpenTask, UnknownExercise, find
from course_tools.markers import SOLUTION

BEGIN = f"### BEGIN {SOLUTION}"
END = f"### END {SOLUTION}"


def checked_id(cell: NotebookNode) -> str | None:
    """The exercise that this cell checks, if it is a check cell."""
    call = re.match(r'check\("([^"]+)"\)', cell.source)
    return call[1] if call and cell.cell_type == "code" else None


def write_solutions(master: NotebookNode) -> None:
    """Put each exercise's solution in place of whatever follows BEGIN in its answer cell."""
    for exercise, answer, _ in _exercises(master):
        blank, _, rest = f"\n{answer.source}".partition(f"\n{BEGIN}")
        if BEGIN in blank + rest or rest.partition(END)[2].strip():
            continue  # Solutions written by hand, between the lines of the blank, are the author's.
        if isinstance(exercise, OpenTask):
            parts = [blank.strip(), BEGIN, exercise.solution, END]
            answer.source = "\n\n".join(filter(None, parts))
        else:
            # Two empty lines around a definition, as the formatter wants them.
            last = ast.parse(exercise.code).body[-1]
            gap = "\n\n" if isinstance(last, ast.FunctionDef | ast.ClassDef) else ""
            answer.source = f"{blank.strip()}\n\n\n{BEGIN}\n{exercise.code}\n{gap}{END}".lstrip()


def label_cells(master: NotebookNode) -> None:
    """Give the points to each `check("id")` cell, or for an open task to the answer before it."""
    for exercise, answer, check in _exercises(master):
        id = exercise.id
        points = exercise.points
        if isinstance(exercise, OpenTask):
            label(answer, id, solution=True, grade=True, points=points)
            label(check, f"{id}-note", locked=True)
        else:
            label(answer, f"{id}-answer", solution=True)
            label(check, id, grade=True, locked=True, points=points)


def _exercises(
    master: NotebookNode,
) -> Iterator[tuple[Exercise | OpenTask, NotebookNode, NotebookNode]]:
    """Each exercise, with its answer cell and its check cell."""
    answers: list[NotebookNode] = []
    for cell in master.cells:
        if BEGIN in cell.source:
            answers.append(cell)
        elif id := checked_id(cell):
            try:
                exercise = find(id)
            except UnknownExercise as error:
                raise CourseError(f"{error} Is it in its lesson's EXERCISES?") from None
            kind = "markdown" if isinstance(exercise, OpenTask) else "code"
            found = [answer for answer in answers if answer.cell_type == kind]
            if len(found) != 1:
                raise CourseError(
                    f'check("{id}") must follow one {kind} cell with {BEGIN}, '
                    f"and follows {len(found)}."
                )
            answers.remove(found[0])
            yield exercise, found[0], cell
    # A cell that has nbgrader's metadata already may be a question of the teacher's own.
    if any("nbgrader" not in answer.metadata for answer in answers):
        raise CourseError(f"A cell with {BEGIN} has no check cell after it.")


def label(cell: NotebookNode, grade_id: str, **roles: Any) -> None:
    """Give the cell nbgrader's metadata."""
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata.nbgrader = {**plain, **roles, "grade_id": grade_id, "schema_version": 3}
