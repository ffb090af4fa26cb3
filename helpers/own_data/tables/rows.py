"""From text to rows of cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress

from helpers.own_data.tables.messages import check_limit
from helpers.own_data.tables.numbers import is_number

Rows = dict[int, list[str]]  # the rows that are not empty, by their number in the file

MAX_ROWS = 500_000
MAX_COLUMNS = 2_500
MAX_CELLS = 10_000_000
SAMPLE_ROWS = 100
SAMPLE_CHARACTERS = 200_000
SEPARATORS = "\t;|, "  # of two that fit equally well, the earlier is less likely to be an accident
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)


def check_size(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")


def split_rows(text: str) -> tuple[Rows, str]:
    """Return the rows, and the separator: the one that fits the first rows best."""
    separators = SEPARATORS
    if declared := DECLARED_SEPARATOR.match(text):
        separators = declared[1]
        text = text[declared.end() :]
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    lines = [line for line in lines if line.strip() and not line.startswith("# ")]
    sample = "\n".join(lines[:SAMPLE_ROWS])

    samples = {}
    for separator in separators:
        with suppress(ValueError):  # under a wrong separator, a line can be too long for one cell
            samples[separator] = _parse(sample, separator, strict=False)
    separator = _best_separator(samples)
    widest = max(len(cells) for cells in samples[separator].values())
    check_size(text.count("\n") - 1, widest)
    return _parse(text, separator, strict=True), separator


def usual_length(rows: Rows) -> int:
    lengths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    return max(lengths, key=lengths.__getitem__, default=0)


def _best_separator(samples: dict[str, Rows]) -> str:
    """The right separator cuts the rows evenly, and into numbers."""
    evenness: dict[str, float] = {}
    scores = {}
    for separator, rows in samples.items():
        length = usual_length(rows)
        even_rows = [cells for cells in rows.values() if len(cells) == length]
        if not even_rows:
            continue
        share = len(even_rows) / len(rows)
        words = [cell for cell in even_rows[len(even_rows) // 2] if not is_number(cell)]
        # A comma cuts a number out of 3,5;red too. So where a cut leaves behind an earlier
        # separator that cuts as evenly, its numbers only break a tie.
        has_rival = any(mark in "".join(words) and evenness[mark] >= share for mark in evenness)
        weight = 0.002 if has_rival else 0.2
        scores[separator] = share + weight * (1 - len(words) / length)
        evenness[separator] = share
    if not scores:
        raise ValueError(
            "The file has only one column. Separate the features and the label with commas, "
            "semicolons, tabs or spaces, and do not put whole rows in quotation marks."
        )
    return max(scores, key=scores.__getitem__)


def _quotation_mark(text: str, separator: str) -> str:
    """A single one only where it encloses a whole cell, since it is also the apostrophe."""
    edge = f"[{re.escape(separator)}\n]"
    encloses_a_cell = re.search(f"{edge} *'[^'\n]*'{edge}", f"\n{text[:SAMPLE_CHARACTERS]}\n")
    return "'" if encloses_a_cell and '"' not in text else '"'


def _parse(text: str, separator: str, strict: bool) -> Rows:
    if separator == " ":
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar=_quotation_mark(text, separator),
        skipinitialspace=True,
        strict=strict,
    )
    rows = {}
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            line = reader.line_num + 1
            if "".join(cells).strip():
                rows[number] = cells
    except csv.Error as error:
        raise ValueError(
            f"Check the quotation marks on line {line}: {error}. A quoted cell must be closed, "
            "with nothing between its closing mark and the separator."
        ) from None
    return rows
