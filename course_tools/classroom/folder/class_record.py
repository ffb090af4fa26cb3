"""classroom.json: the class folder's format, its chosen lessons, and what it has released."""

import json
from pathlib import Path
from typing import Any

from course_tools.classroom.folder.files import write_json
from course_tools.errors import CourseError

FORMAT = 1
RECORD = "classroom.json"


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    if not path.is_file():
        raise CourseError(f"{folder} is not a class folder. Make one with `course assign`.")
    try:
        record = json.loads(path.read_bytes())
        version = record["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it and run `course assign`.") from error
    if type(version) is not int or version < 1:
        raise CourseError(f'In {path}, "format" must be a whole number such as {FORMAT}.')
    if version != FORMAT:
        raise CourseError(
            f"{folder} has format {version}, and this version of the course reads format {FORMAT}. "
            "Upgrade the course."
        )
    return record


def write_record(folder: Path, record: dict[str, Any]) -> None:
    write_json(folder / RECORD, {"format": FORMAT, **record})
