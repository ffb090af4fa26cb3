"""A gradebook file or a roster: read as a table, and written back in its encoding and dialect."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from course_tools.errors import CourseError


@dataclass
class Row:
    """`row[column]` is a cell's text with tidy spaces, and is empty if there is no such cell."""

    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        if column is None or column >= len(self.cells):
            return ""
        return " ".join(normalize("NFC", self.cells[column]).split())

    def __setitem__(self, column: int, text: str) -> None:
        self.cells[column] = text

    def __iter__(self) -> Iterator[str]:
        return (self[column] for column in range(len(self.cells)))


@dataclass
class Sheet:
    path: Path
    encoding: str
    separator: str
    quotes_every_cell: bool  # as Blackboard does
    header: Row
    rows: list[Row]

    def column(self, *titles: str) -> int | None:
        """The column with the first of these titles that the header has."""
        header = [_plain(cell) for cell in self.header]
        for title in titles:
            if header.count(_plain(title)) > 1:
                raise CourseError(f"{self.path} has two columns called {title}. Keep only one.")
            if _plain(title) in header:
                return header.index(_plain(title))
        return None

    def fault(self, row: Row, text: str) -> CourseError:
        return CourseError(f"{self.path}, line {row.line}: {text}")

    def keep(self, columns: Collection[int]) -> None:
        """Drop every other column."""
        for row in [self.header, *self.rows]:
            row.cells = [cell for index, cell in enumerate(row.cells) if index in columns]

    def write(self, path: Path) -> None:
        with path.open("w", encoding=self.encoding, newline="") as file:
            writer = csv.writer(
                file,
                delimiter=self.separator,
                quoting=csv.QUOTE_ALL if self.quotes_every_cell else csv.QUOTE_MINIMAL,
            )
            writer.writerows(row.cells for row in [self.header, *self.rows])


def read_sheet(path: Path, headers: Sequence[Sequence[str]]) -> Sheet | None:
    """The table below the first row that has all the titles of one of the `headers`, or None."""
    text, encoding = _read_text(path)
    # Moodle's worksheet can hold a student's whole essay in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for separator in ",\t;":
        rows = _rows(text, separator)
        try:
            header = next(row for row in rows if _is_header(row, headers))
        except (StopIteration, csv.Error):
            continue
        sheet = Sheet(path, encoding, separator, text.startswith('"'), header, [])
        try:
            for row in rows:
                sheet.rows.append(_as_wide_as_the_header(row, sheet))
        except csv.Error as error:
            last_read = [header, *sheet.rows][-1]
            raise sheet.fault(
                last_read, "the next row has a stray quotation mark. Download the file again."
            ) from error
        return sheet
    return None


def _read_text(path: Path) -> tuple[str, str]:
    """The text, and the encoding that writes it as it came."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    # Names and numbers are no language, so scoring is off: whichever encoding fits is taken.
    decoded = from_bytes(
        path.read_bytes(),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise CourseError(
            f"{path} is not a table of text in UTF-8, UTF-16 or Windows-1252. Give the file as it "
            "was downloaded, or save it as CSV UTF-8."
        )
    if decoded.encoding == "utf_8" and decoded.bom:
        return str(decoded), "utf_8_sig"
    return str(decoded), decoded.encoding


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Unless it is strict, the reader lets an unclosed quotation mark swallow the students below.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Row(line, cells)
        line = reader.line_num + 1


def _is_header(row: Row, headers: Sequence[Sequence[str]]) -> bool:
    titles = set(map(_plain, row))
    return any(titles.issuperset(map(_plain, header)) for header in headers)


def _as_wide_as_the_header(row: Row, sheet: Sheet) -> Row:
    width = len(sheet.header.cells)
    if any(list(row)[width:]):
        raise sheet.fault(row, "it has more cells than the header. Download the file again.")
    padded = row.cells + [""] * width
    return Row(row.line, padded[:width])


def _plain(title: str) -> str:
    return re.sub(r"[\s_-]", "", title).casefold()
