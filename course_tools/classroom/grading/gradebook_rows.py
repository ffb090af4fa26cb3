"""Give the gradebook a row for each of the masters' cells, and for each student's mark on it.

nbgrader will not add or remove a cell once there are submissions, and its methods commit at every
step. So we add the rows that are missing and delete those left over, in the caller's transaction.
Every other row stays as it is, with whatever the teacher entered. The same steps mend a gradebook
that lacks some of its rows.
"""

import json
from collections.abc import Callable, Collection, Iterable
from typing import Any

from nbgrader import api
from nbgrader.utils import is_grade, is_locked, is_solution, is_task
from sqlalchemy import delete, select
from sqlalchemy.orm import Session, selectinload

from course_tools.classroom.folder.sources import Source, marked_cells

# Each table of cells, and which of a master's marked cells it lists.
_CELL_TABLES: dict[Any, Callable[[Any], bool]] = {
    api.GradeCell: is_grade,
    api.SolutionCell: is_solution,
    api.TaskCell: is_task,
    api.SourceCell: lambda cell: True,
}


def entries(db: Session, assignment: str) -> dict[str, api.SubmittedAssignment]:
    """Each student's entry for the assignment, read afresh with all its marks and comments."""
    db.flush()
    db.expire_all()
    sheets = selectinload(api.SubmittedAssignment.notebooks)
    query = db.query(api.SubmittedAssignment).join(api.Assignment).filter_by(name=assignment)
    query = query.options(
        sheets.selectinload(api.SubmittedNotebook.grades),
        sheets.selectinload(api.SubmittedNotebook.comments),
    )
    return {entry.student_id: entry for entry in query}


def points(grade: api.Grade) -> float:
    """nbgrader's `grade.score`, which would cost a query for each grade that has changed."""
    given = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if given is None else given + (grade.extra_credit or 0.0)


def is_whole(entry: api.SubmittedAssignment) -> bool:
    if {sheet.notebook for sheet in entry.notebooks} != set(entry.assignment.notebooks):
        return False
    return all(
        {row.cell_id for row in rows} == cells
        for sheet in entry.notebooks
        for _, rows, cells in _rows(sheet)
    )


def register(db: Session, sources: list[Source], students: Iterable[str]) -> None:
    """`sources` are all the notebooks of one assignment. Students who are not named stay."""
    name = sources[0].assignment
    assignment = _find_or_add(db, api.Assignment, name=name)
    names = [source.name for source in sources]
    notebooks = _keep_rows(
        db, api.Notebook, assignment.notebooks, "name", names, assignment_id=assignment.id
    )
    for source in sources:
        _register_cells(db, notebooks[source.name], source)
    entered = {entry.student_id for entry in assignment.submissions}
    for student in sorted(set(students) - entered):
        _find_or_add(db, api.Student, id=student)
        _find_or_add(db, api.SubmittedAssignment, assignment_id=assignment.id, student_id=student)
    ids = [notebook.id for notebook in notebooks.values()]
    for entry in db.query(api.SubmittedAssignment).filter_by(assignment_id=assignment.id).all():
        _keep_rows(
            db, api.SubmittedNotebook, entry.notebooks, "notebook_id", ids, assignment_id=entry.id
        )
    for entry in entries(db, name).values():
        for sheet in entry.notebooks:
            for table, rows, cells in _rows(sheet):
                _keep_rows(db, table, rows, "cell_id", cells, notebook_id=sheet.id)
    _delete_orphans(db)


def _delete_orphans(db: Session) -> None:
    db.flush()
    for table, link, parent in [
        (api.SubmittedNotebook, api.SubmittedNotebook.assignment_id, api.SubmittedAssignment),
        (api.Grade, api.Grade.notebook_id, api.SubmittedNotebook),
        (api.Comment, api.Comment.notebook_id, api.SubmittedNotebook),
    ]:
        db.execute(delete(table).where(link.is_(None) | link.not_in(select(parent.id))))


def _register_cells(db: Session, notebook: api.Notebook, source: Source) -> None:
    notebook.kernelspec = json.dumps(source.blank.metadata.get("kernelspec", {}))
    cells = marked_cells(source.blank)
    for table, belongs in _CELL_TABLES.items():
        wanted = [id for id, cell in cells.items() if belongs(cell)]
        present = db.query(table).filter_by(notebook_id=notebook.id).all()
        rows = _keep_rows(db, table, present, "name", wanted, notebook_id=notebook.id)
        for id, row in rows.items():
            cell = cells[id]
            if table is api.SourceCell:
                row.cell_type = cell.cell_type
                row.source = cell.source
                row.locked = is_locked(cell)
                row.checksum = cell.metadata.nbgrader.get("checksum")
            elif table is not api.SolutionCell:
                row.cell_type = cell.cell_type
                row.max_score = float(cell.metadata.nbgrader.points)


def _rows(sheet: api.SubmittedNotebook) -> list[tuple[type, list[Any], set[str]]]:
    """For marks and for comments: the table, the rows there are, and the cells that need one."""
    notebook = sheet.notebook
    tasks = notebook.task_cells
    return [
        (api.Grade, sheet.grades, {cell.id for cell in notebook.grade_cells + tasks}),
        (api.Comment, sheet.comments, {cell.id for cell in notebook.solution_cells + tasks}),
    ]


def _keep_rows(
    db: Session, table: Any, rows: list[Any], key: str, wanted: Collection[str], **parent: str
) -> dict[str, Any]:
    """Leave the parent one row of `table` for each wanted value of the column `key`."""
    found = {}
    for row in rows:
        if getattr(row, key) in wanted:
            found[getattr(row, key)] = row
            continue
        if table is api.Notebook:  # A cell cannot be stored without its notebook.
            for cell in row.grade_cells + row.solution_cells + row.task_cells + row.source_cells:
                db.delete(cell)
        db.delete(row)
    for value in wanted:
        if value not in found:
            found[value] = table(id=api.new_uuid(), **{key: value}, **parent)
            db.add(found[value])
    return found


def _find_or_add(db: Session, table: Any, **columns: str) -> Any:
    row = db.query(table).filter_by(**columns).one_or_none()
    if row is None:
        row = table(**columns)
        db.add(row)
        db.flush()
    return row
