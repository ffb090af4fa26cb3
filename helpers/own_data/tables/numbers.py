"""Numbers as people write them: either decimal mark, thousands separators, signs and units."""

import math
import re
import unicodedata
from typing import NamedTuple

from helpers.own_data.tables.column import Column

CURRENCIES = "$€£¥₹"
PLAIN_DECIMAL = re.compile(r"-?\d+([.,])(\d\d?|\d{4,})", re.ASCII)  # three digits may be thousands
WITH_UNIT = re.compile(
    rf"([+-]?)([{CURRENCIES}]?) ?(.*?)(?: ?([%{CURRENCIES}])| ([A-Za-zµ°]{{1,4}}))?", re.DOTALL
)
# For each decimal mark, the digits before it: 1234, 1,234 or India's 1,23,456; 1234 or 1.234.
WHOLE_PARTS = {
    ".": r"\d+|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}",
    ",": r"\d+|[1-9]\d{0,2}([. '’]\d{3})+",
}
NOTATIONS = {
    mark: re.compile(rf"[+-]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?", re.ASCII)
    for mark, whole in WHOLE_PARTS.items()
}
TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
# Chinese and Japanese keyboards type wide signs, and Arabic has its own separators. NFKC would
# do the first, but would also turn 10² into 102.
PLAIN_SIGNS = str.maketrans("．，＋－（）％＄￥￡ｅＥ٫٬٪", ".,+-()%$¥£eE.,%")


class Number(NamedTuple):
    unit: str
    by_mark: dict[str, float]  # its value under each decimal mark that makes sense of it


Numbers = dict[str, Number]  # for each distinct cell of a column


def plain_digits(cell: str) -> str:
    """Write the digits of any script, and the signs that go with them, in ASCII."""
    if cell.isascii():
        return cell
    return re.sub(r"\d", lambda d: str(unicodedata.decimal(d[0])), cell.translate(PLAIN_SIGNS))


def read_number(cell: str) -> Number | None:
    if plain := PLAIN_DECIMAL.fullmatch(cell):  # most cells, and several times faster
        return Number("", {plain[1]: float(cell.replace(",", "."))})
    text = " ".join(plain_digits(cell).split()).replace("−", "-")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus sign
        text = "-" + text[1:-1]
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Number("", dict.fromkeys(NOTATIONS, math.inf))
    parts = WITH_UNIT.fullmatch(text)
    assert parts is not None  # every part of the pattern is optional
    sign, before, digits, after, word = parts.groups("")
    by_mark = {}
    for mark, notation in NOTATIONS.items():
        if notation.fullmatch(sign + digits):
            by_mark[mark] = float((sign + digits).translate(TO_PYTHON[mark]))
    return Number(before + after + word, by_mark) if by_mark else None


def is_number(cell: str) -> bool:
    return read_number(cell) is not None


def proven_marks(numbers: Numbers) -> dict[str, str]:
    """Each decimal mark that some cell needs, with the first such cell. 1,5 does; 1,500 not."""
    proofs: dict[str, str] = {}
    for cell, number in numbers.items():
        if len(number.by_mark) == 1:
            [mark] = number.by_mark
            proofs.setdefault(mark, cell)
    return proofs


def to_floats(
    column: Column, numbers: Numbers, file_marks: set[str], separator: str, notes: list[str]
) -> list[float]:
    """`file_marks` are the decimal marks that the file's columns prove."""
    mark = _decimal_mark(column, numbers, file_marks, separator, notes)
    _check_units(column, numbers, notes)
    values = {cell: number.by_mark[mark] for cell, number in numbers.items()}
    for cell, value in values.items():
        if math.isinf(value):
            raise ValueError(
                f"In {column.name!r}, {column.cite(cell)} is infinite. Correct or empty it."
            )
    return [values.get(cell, math.nan) for cell in column.cells]


def _decimal_mark(
    column: Column, numbers: Numbers, file_marks: set[str], separator: str, notes: list[str]
) -> str:
    proofs = proven_marks(numbers)
    if len(proofs) > 1:
        raise ValueError(
            f"{column.name!r} mixes decimal marks: {column.cite(proofs['.'])} but "
            f"{column.cite(proofs[','])}. Write all its numbers in one way."
        )
    marks = set(proofs) or file_marks
    settled = len(marks) == 1
    mark = "," if marks == {","} else "."
    ambiguous = [cell for cell, number in numbers.items() if len(set(number.by_mark.values())) > 1]
    if not ambiguous:
        return mark

    with_thousands = [cell for cell in ambiguous if mark not in plain_digits(cell)]
    cell = (with_thousands or ambiguous)[0]
    values = numbers[cell].by_mark
    if not settled and (with_thousands or separator == ";"):
        raise ValueError(
            f"In {column.name!r}, {column.cite(cell)} could be {values['.']:g} or {values[',']:g}, "
            "and the rest of the file does not say which. Save the numbers without thousands "
            "separators, or with one more decimal place."
        )
    plain_csv = not marks and separator in ("", ",")
    if with_thousands or not (settled or plain_csv):
        notes.append(f"In {column.name!r}, {column.cite(cell)} was read as {values[mark]:g}.")
    return mark


def _check_units(column: Column, numbers: Numbers, notes: list[str]) -> None:
    first_cells: dict[str, str] = {}
    for cell, number in numbers.items():
        first_cells.setdefault(number.unit, cell)
    if len(first_cells) == 2 and all(unit in CURRENCIES for unit in first_cells):
        first_cells.pop("", None)  # a bare 0 among prices
    if len(first_cells) > 1:
        one, other, *_ = map(column.cite, first_cells.values())
        raise ValueError(
            f"{column.name!r} mixes units: {one} but {other}. Use one unit, or drop it."
        )
    [unit] = first_cells
    if unit:
        notes.append(f"In {column.name!r}, {unit!r} was taken off the numbers, with no rescaling.")
