"""Numbers as gradebook files spell them, with a decimal point or a decimal comma."""

import re
from collections import Counter
from decimal import Decimal

from course_tools.classroom.systems.sheet import Sheet

_GROUPED_BY_COMMAS = re.compile(r"[0-9]{1,3}(,[0-9]{3})+\.[0-9]+")
_GROUPED_BY_POINTS = re.compile(r"[0-9]{1,3}(\.[0-9]{3})+,[0-9]+")
_UNGROUPED = re.compile(r"[0-9]+([.,][0-9]+)?")
_AMBIGUOUS = re.compile(r"[0-9]+[.,][0-9]{3}")


def parse_decimal(text: str) -> Decimal | None:
    """None also for the like of 1,000, which could be a thousand or one."""
    if _GROUPED_BY_COMMAS.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if _GROUPED_BY_POINTS.fullmatch(text):
        return Decimal(text.replace(".", "").replace(",", "."))
    if _UNGROUPED.fullmatch(text) and not _AMBIGUOUS.fullmatch(text):
        return Decimal(text.replace(",", "."))
    return None


def decimal_mark(sheet: Sheet, column: int, maximum: str) -> str:
    """A spreadsheet saves 20.00 as 20, so the column itself may not show which mark it takes."""
    in_the_column = [row[column] for row in sheet.rows]
    anywhere = [cell for row in sheet.rows for cell in row]
    for cells in (in_the_column, anywhere, [maximum]):
        numbers = [cell for cell in cells if parse_decimal(cell) is not None]
        marks = Counter(cell.rstrip("0123456789")[-1] for cell in numbers if not cell.isdigit())
        if marks:
            return marks.most_common(1)[0][0]
    return "," if sheet.separator == ";" else "."
