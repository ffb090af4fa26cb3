"""Tell the dates and penalties that `course grade` entered from those that a teacher did.

Both write to the same columns of nbgrader's. So the gradebook's table `course_entered` has each
value that a run put there, and changes in the same transaction.
"""

from typing import Any

from sqlalchemy import inspect, text
from sqlalchemy.orm import Session


class AutomaticEntries:
    def __init__(self, db: Session) -> None:
        self._db = db
        self._values: dict[tuple[str, str], str] = {}  # by the row's id and the column's name
        if inspect(db.connection()).has_table("course_entered"):
            rows = db.execute(text("SELECT id, name, value FROM course_entered"))
            self._values = {(id, name): value for id, name, value in rows}

    def is_by_hand(self, row: Any, column: str) -> bool:
        value = getattr(row, column)
        return value is not None and str(value) != self._values.get((row.id, column))

    def enter(self, row: Any, column: str, value: Any) -> None:
        setattr(row, column, value)
        if str(value) == self._values.get((row.id, column), "None"):
            return
        self._values[row.id, column] = str(value)
        columns = "id TEXT, name TEXT, value TEXT, PRIMARY KEY (id, name)"
        self._db.execute(text(f"CREATE TABLE IF NOT EXISTS course_entered ({columns})"))
        self._db.execute(
            text("REPLACE INTO course_entered VALUES (:id, :name, :value)"),
            {"id": row.id, "name": column, "value": str(value)},
        )

    def overrule(self, row: Any, column: str, value: Any) -> Any:
        """Enter the value, and return a teacher's that it replaced. None replaces no teacher's."""
        by_hand = getattr(row, column) if self.is_by_hand(row, column) else None
        if by_hand is not None and value in (None, by_hand):
            return None
        self.enter(row, column, value)
        return by_hand
