"""Find the column of a gradebook file that an assignment's marks go in, and its maximum."""

import re
from decimal import Decimal

from course_tools.classroom.systems.decimals import parse_decimal
from course_tools.classroom.systems.lms import LMS, Column
from course_tools.classroom.systems.sheet import Sheet
from course_tools.errors import CourseError


def choose_column(
    system: LMS, sheet: Sheet, assignment: str, assignments: list[str], asked_for: str | None
) -> Column:
    """The one `asked_for`, or else the one named like the assignment, or else the only one."""
    columns = system.columns(sheet)
    if not columns:
        raise CourseError(
            f"{sheet.path} has no column for an assignment's points. Make one in {system.name}, "
            "shown as a score, and download the file again."
        )
    fits = _called(asked_for or assignment, columns)
    if len(fits) == 1:
        return fits[0]
    if asked_for is None and len(columns) == 1:
        _refuse_if_named_like_another(columns[0], sheet, assignment, assignments)
        return columns[0]
    problem = "It is not clear which column to fill"
    if asked_for is not None and not fits:
        problem = f"No column for points is {asked_for}"
    options = [f'  --column "{column.heading}"' for column in fits or columns]
    raise CourseError("\n".join([f"{problem} in {sheet.path}. Give one of these:", *options]))


def maximum_of(column: Column, sheet: Sheet) -> Decimal:
    maximum = parse_decimal(column.maximum)
    if not maximum:
        raise CourseError(
            f"Marks cannot be scaled to {column.heading}, whose maximum in {sheet.path} is "
            f"{column.maximum or 'missing'}. Give the assignment a number of points in the "
            "system, and download the file again."
        )
    return maximum


def _called(name: str, columns: list[Column]) -> list[Column]:
    if exact := [column for column in columns if name in (column.title, column.heading)]:
        return exact
    return [c for c in columns if _words(name) in (_words(c.title), _words(c.heading))]


def _refuse_if_named_like_another(
    column: Column, sheet: Sheet, assignment: str, assignments: list[str]
) -> None:
    title = f" {_words(column.title)} "
    mentioned = [name for name in [assignment, *assignments] if f" {_words(name)} " in title]
    likeliest = max(mentioned, key=len, default=assignment)
    if likeliest != assignment:
        raise CourseError(
            f"The only column for points in {sheet.path} is named like {likeliest}, not "
            f'{assignment}. Download a newer file, or give --column "{column.heading}".'
        )


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text).strip().casefold()
