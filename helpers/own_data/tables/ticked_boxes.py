"""A survey writes 1,2 for two ticked boxes, and much of the world writes it for 1.2."""

import re

from helpers.own_data.tables.column import Column
from helpers.own_data.tables.numbers import Numbers, plain_digits, proven_marks

BOXES = re.compile(r"\d{1,2}(, ?[1-9]\d?)+")
SPLIT_THEM = "If it lists ticked boxes, give each box its own column of 0 and 1."


def listed_boxes(cell: str) -> list[int]:
    """The boxes that a cell with commas could list. None is listed twice."""
    text = plain_digits(cell).strip()
    if not BOXES.fullmatch(text):
        return []
    boxes = [int(box) for box in text.split(",")]
    return boxes if len(set(boxes)) == len(boxes) else []


def check_commas(
    columns: list[Column], numbers_by_column: list[Numbers], separator: str, notes: list[str]
) -> None:
    """Refuse, or note, each column of numbers in which every comma could separate boxes."""
    in_doubt = []
    marks: set[str] = set()
    for column, numbers in zip(columns, numbers_by_column):
        with_commas = [cell for cell in numbers if "," in plain_digits(cell)]
        if with_commas and all(map(listed_boxes, with_commas)):
            in_doubt.append((column, numbers, with_commas))
        else:
            marks.update(proven_marks(numbers))
    # A program that writes decimal commas seldom puts commas between the cells too.
    decimals_likely = "," in marks or (separator not in (",", "") and "." not in marks)
    for column, numbers, with_commas in in_doubt:
        first, second = listed_boxes(with_commas[0])
        doubt = (
            f"In {column.name!r}, {column.cite(with_commas[0])} could be the number "
            f"{first}.{second}, or the ticked boxes {first} and {second}."
        )
        in_order = all(boxes == sorted(boxes) for boxes in map(listed_boxes, with_commas))
        some_tick_one = len(with_commas) < len(numbers)
        if in_order and some_tick_one and not decimals_likely:
            raise ValueError(
                f"{doubt} If it is a number, write it with a point. {SPLIT_THEM} "
                f"Or leave the column out with drop=[{column.name!r}]."
            )
        if in_order or "," not in marks:
            notes.append(f"{doubt} It was read as a number. {SPLIT_THEM}")
