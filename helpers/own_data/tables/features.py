"""Decide what each column is: numbers, categories, or something that no model should see."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from helpers.arrays import Array
from helpers.own_data.tables.column import MISSING, NO_NUMBER, Column, normalise
from helpers.own_data.tables.messages import check_limit, listed, quoted
from helpers.own_data.tables.numbers import Numbers, proven_marks, read_number, to_floats
from helpers.own_data.tables.row_numbers import ID_NAME, is_identifier
from helpers.own_data.tables.ticked_boxes import SPLIT_THEM, check_commas, listed_boxes

MAX_CATEGORIES = 100
FEW_CATEGORIES = 30  # so few are encoded even under an identifier's name
MAX_ENCODED_CELLS = 50_000_000
MISSING_CODES = (-99, -999, -9999)
MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?(\D|$)|\d\d?([-/.]) ?\d\d?\3 ?\d\d|\d\d?:\d\d|\d{4}-\d\d$"
    rf"|(\w+,? )?(\d\d?[-. ]+{MONTH}\b|{MONTH}[-. ]+\d)",
    re.IGNORECASE,
)


def encode_features(
    columns: list[Column], separator: str, notes: list[str], y: Array
) -> tuple[Array, list[str], list[list[int]]]:
    """Return the matrix of features, their names, and the positions of each one-hot group."""
    numbers_by_column = [_read_numbers(column) for column in columns]
    check_commas(columns, numbers_by_column, separator, notes)
    marks: set[str] = set()
    if separator:  # a data frame has none, and its columns need not share a decimal mark
        marks = marks.union(*map(proven_marks, numbers_by_column))
    if marks == {","}:
        notes.append("The numbers were read with a decimal comma.")

    features: list[tuple[str, Array]] = []
    categories = []
    encoded: dict[tuple[str, ...], list[str]] = {}  # the columns that have each set of values
    for column, numbers in zip(columns, numbers_by_column):
        if numbers:
            values = np.array(to_floats(column, numbers, marks, separator, notes))
            values = _without_missing_code(column.name, values, notes)
            new = [] if is_identifier(column.name, values, y, notes) else [(column.name, values)]
        else:
            new = _one_hot(column, notes, encoded)
        if new:
            _note_gaps(column, new[0][1], notes)
        if len(new) > 1:
            categories.append(list(range(len(features), len(features) + len(new))))
        features += new
        check_limit(len(features) * len(column.cells), MAX_ENCODED_CELLS, "cells once encoded")
    if not features:
        raise ValueError(" ".join(["No column is left to use as a feature.", *notes]))
    for words, alike in encoded.items():
        verb = "was" if len(alike) == 1 else "were each"
        notes.append(f"{listed(alike)} {verb} one-hot encoded: {listed(words)}.")
    names, arrays = zip(*features)
    return np.column_stack(arrays), list(names), categories


def _note_gaps(column: Column, values: Array, notes: list[str]) -> None:
    gaps = np.flatnonzero(np.isnan(values))
    if gaps.size:
        written = dict.fromkeys(column.cells[i].strip() for i in gaps)
        notes.append(f"{column.name!r} is missing in {gaps.size} of the rows ({listed(written)}).")


def _read_numbers(column: Column) -> Numbers:
    """Nothing, unless it is a column of numbers."""
    counts = Counter(column.cells)
    filled = [cell for cell in counts if cell.strip().lower() not in NO_NUMBER]
    numbers = {cell: number for cell in filled if (number := read_number(cell))}
    words = [cell for cell in filled if cell not in numbers and normalise(cell) not in NO_NUMBER]
    mostly_words = sum(counts[cell] for cell in words) > sum(counts[cell] for cell in numbers)
    if mostly_words or _are_dates(filled):
        return {}
    if not words:
        return numbers
    few_whole_numbers = len(filled) <= 10 and all(cell.strip().isdigit() for cell in numbers)
    words_are_grades = all(re.search(r"\d", word) and counts[word] > 2 for word in words)
    if ID_NAME.search(column.name) or (few_whole_numbers and words_are_grades):  # as in 1, 2, 3+
        return {}
    message = (
        f"{column.name!r} holds numbers, but also {', '.join(map(column.cite, words[:3]))}. "
        f"Correct or empty such cells, or leave the column out with drop=[{column.name!r}]."
    )
    if column.name.startswith("column ") and words == column.cells[:1]:
        message += " If that row names the columns, use header=True."
    if all(map(listed_boxes, words)):
        message += f" {SPLIT_THEM}"
    raise ValueError(message)


def _are_dates(cells: list[str]) -> bool:
    sample = cells[:100]
    return sum(bool(DATE.match(cell.strip())) for cell in sample) > len(sample) / 2


def _without_missing_code(name: str, values: Array, notes: list[str]) -> Array:
    least = np.nanmin(values)
    others = values[values > least]
    if least not in MISSING_CODES or not others.size:
        return values
    if others.min() < least / 2:
        notes.append(f"In {name!r}, {least:g} was kept, as other values come near it.")
        return values
    notes.append(
        f"In {name!r}, {least:g} lies far below the rest, so it was taken for a missing value. "
        f"If it was measured, write it as {least - 0.01:.2f}."
    )
    return np.where(values == least, np.nan, values)


def _one_hot(
    column: Column, notes: list[str], encoded: dict[tuple[str, ...], list[str]]
) -> list[tuple[str, Array]]:
    """A feature for each category, or none if the column's text is not categories.

    The column is listed in `encoded`, so that a run of yes/no columns can share one note.
    """
    filled = [cell for cell in column.cells if cell.strip().lower() not in MISSING]
    merges: list[str] = []
    spelling = replace(column, cells=filled).spellings(merges)
    sizes = Counter(spelling[cell] for cell in filled)
    if reason := _why_not_categories(column.name, filled, len(sizes)):
        notes.append(f"Left out {column.name!r}: {reason}.")
        return []

    categories = sorted(sizes)
    encoded.setdefault(tuple(categories), []).append(column.name)
    notes += merges
    if lone := [category for category in categories if sizes[category] == 1]:
        notes.append(f"Seen only once in {column.name!r}, so check the spelling: {listed(lone)}.")
    cells = np.array([spelling.get(cell, "") for cell in column.cells], dtype=object)
    return [
        (f"{column.name}={category}", np.where(cells == "", np.nan, cells == category))
        for category in categories
    ]


def _why_not_categories(name: str, filled: list[str], count: int) -> str | None:
    if not filled:
        return "it is empty"
    if count == 1:
        return f"its only value is {quoted(filled[0])}"
    if _are_dates(filled):
        return "it holds dates or times"
    values = f"{count:,} values in {len(filled):,} rows, such as {quoted(filled[0])}"
    if count > max(3, len(filled) / 2):
        return f"its values hardly recur, as in an identifier or free text ({values})"
    if count > FEW_CATEGORIES and ID_NAME.search(name):
        return "by its name, it is an identifier or a date"
    if count > MAX_CATEGORIES:
        return f"it has {values}. To have it encoded, group them into {MAX_CATEGORIES} or fewer"
    return None
