"""What earlier exports wrote. Only those marks and files are ours to replace."""

import json
from dataclasses import asdict, dataclass
from decimal import Decimal
from pathlib import Path

from course_tools.classroom.folder.files import sha256, write_json
from course_tools.errors import CourseError

_RECORD = "exported.json"


@dataclass
class _Cell:
    mark: str
    replaced: str | None  # an earlier mark of ours, which the gradebook file had
    downloaded: int  # that file's date


class ExportLog:
    """For one column of the file `gradebook`."""

    def __init__(self, folder: Path, gradebook: Path, column: str) -> None:
        self._path = folder / _RECORD
        self._column = column
        self._downloaded = gradebook.stat().st_mtime_ns
        try:
            record = json.loads(self._path.read_bytes()) if self._path.exists() else {}
            self._files = set(record.get("files", []))
            self._columns = dict(record.get("columns", {}))
            self._cells = {id: _Cell(**cell) for id, cell in self._columns.get(column, {}).items()}
        except (ValueError, AttributeError, TypeError) as error:
            raise CourseError(
                f"{self._path} is damaged. Put back a copy, or delete it: the marks that were "
                "exported before are then kept, as if you had typed them."
            ) from error

    def is_our_mark(self, id: str, mark: Decimal | None) -> bool:
        if mark is None or id not in self._cells:
            return False
        cell = self._cells[id]
        if mark == Decimal(cell.mark):
            return True
        # In a later download, the mark that we replaced may be one that somebody has typed back.
        is_same_download = cell.downloaded == self._downloaded
        return is_same_download and cell.replaced is not None and mark == Decimal(cell.replaced)

    def has_written(self, id: str) -> bool:
        return id in self._cells

    def note(self, id: str, mark: Decimal, replaced: Decimal | None) -> None:
        earlier = None if replaced is None else str(replaced)
        self._cells[id] = _Cell(str(mark), earlier, self._downloaded)

    def is_our_file(self, path: Path) -> bool:
        return sha256(path) in self._files

    def save(self, files: list[Path]) -> None:
        self._columns[self._column] = {id: asdict(cell) for id, cell in self._cells.items()}
        self._files.update(map(sha256, files))
        write_json(self._path, {"columns": self._columns, "files": sorted(self._files)})
