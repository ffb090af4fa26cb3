"""The due dates that a system has given to single students, as its gradebook files told them."""

import json
from datetime import datetime, timedelta
from pathlib import Path

from course_tools.classroom.folder.files import write_json
from course_tools.errors import CourseError

_RECORD = "submitted/.extensions.json"
_WESTERNMOST_ZONE = timedelta(hours=12)


def read_granted(folder: Path) -> dict[str, dict[str, datetime]]:
    """By assignment and student. Like the system's other times, these carry no zone."""
    path = folder / _RECORD
    try:
        record = json.loads(path.read_bytes()) if path.exists() else {}
        return {
            assignment: {student: datetime.fromisoformat(due) for student, due in dates.items()}
            for assignment, dates in record.items()
        }
    except (ValueError, AttributeError, TypeError) as error:
        raise CourseError(
            f"{path} is damaged. Delete it, and collect again with each worksheet as --roster."
        ) from error


def still_extended(folder: Path, assignment: str, now: datetime) -> set[str]:
    """For work with no deadline, and so no zone: a date has passed once it has everywhere."""
    dates = read_granted(folder).get(assignment, {})
    return {student for student, due in dates.items() if due > now - _WESTERNMOST_ZONE}


def grant(folder: Path, assignment: str, dates: dict[str, datetime]) -> bool:
    """Whether any date is new. Each student keeps their latest, since a worksheet may be old."""
    granted = read_granted(folder)
    known = granted.setdefault(assignment, {})
    later = {id: due for id, due in dates.items() if id not in known or due > known[id]}
    if later:
        known.update(later)
        record = {
            name: {student: due.isoformat() for student, due in own.items()}
            for name, own in granted.items()
        }
        write_json(folder / _RECORD, record)
    return bool(later)
