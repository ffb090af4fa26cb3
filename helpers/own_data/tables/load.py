"""load_table: choose the columns, and gather what was read."""

import hashlib
import os
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Literal

import numpy as np

from helpers.arrays import Array
from helpers.own_data.tables.column import Column, normalise
from helpers.own_data.tables.features import encode_features
from helpers.own_data.tables.groups import choose_identifiers, number_groups
from helpers.own_data.tables.identifiers import is_also_a_feature
from helpers.own_data.tables.labels import encode_labels, labelled_rows
from helpers.own_data.tables.layout import find_columns, name_columns
from helpers.own_data.tables.messages import listed
from helpers.own_data.tables.numbers import is_number
from helpers.own_data.tables.rows import check_size, split_rows
from helpers.own_data.tables.text import READ_AS_WESTERN, read_text

Key = str | int  # a column's name, or its position
NO_HEADER = "If the file has no header, use header=False and give columns by position, from 0."


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features `X` (NaN where missing), labels `y`, and `notes` on how they were read."""

    X: Array
    y: Array
    groups: Array  # a number for each row, shared by the rows that belong together
    feature_names: list[str]
    categories: list[list[int]]  # for each one-hot encoded column, its positions in X
    notes: list[str]
    name: str = "the table"  # the file's, without its folder

    @property
    def fingerprint(self) -> str:
        """A short code that changes if any feature, label or group does."""
        digest = hashlib.sha256(np.where(np.isnan(self.X), np.inf, self.X).tobytes())
        digest.update(ascii([self.y.tolist(), self.groups.tolist(), self.feature_names]).encode())
        return digest.hexdigest()[:12]

    def __repr__(self) -> str:
        classes, counts = np.unique(self.y, return_counts=True)
        m, n = self.X.shape
        features = "1 feature" if n == 1 else f"{n:,} features"
        sizes = [f"{label!r} ({count:,})" for label, count in zip(classes.tolist(), counts)]
        lines = [
            f"{m:,} rows, {features}, {len(classes)} classes",
            "Classes: " + ", ".join(sizes),
            "Features: " + listed(self.feature_names, 30),
            *(f"- {note}" for note in self.notes),
        ]
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="  ") for line in lines)


def first_rows(path: Any, header: bool = True, encoding: str | None = None) -> dict[str, list[str]]:
    """Each column's first five cells, under the name by which `load_table` knows it."""
    columns, _ = _read(path, header, encoding, notes=[])
    return {column.name: column.cells[:5] for column in columns}


def file_name(source: Any) -> str:
    if hasattr(source, "read"):
        source = getattr(source, "name", None)
    return Path(source).name if isinstance(source, str | os.PathLike) else "the table"


def load_table(
    path: Any,
    target: Key,
    drop: Key | Iterable[Key] = (),
    header: bool = True,
    encoding: str | None = None,
    groups: Key | Literal[False] | None = None,
) -> Table:
    """Read a CSV or similar text table, or a data frame, for classification.

    `path` is a path, a binary file or a data frame. `target` is the column of labels, and `drop`
    the column or columns to leave out; give each by name or by position, from 0. With
    `header=False` a file's first row is data. Name the `encoding`, such as "gbk", of a file that is
    neither Unicode nor Western European. Print the result to see what was read. What is wrong or
    ambiguous in the table raises a ValueError that names the cause.

    `groups` is the column that says which rows belong together, such as a patient's number. Left
    out, it is found where a repeating identifier shows it. Copies of a row belong together too.
    With `groups=False`, every row is a separate case.
    """
    notes: list[str] = []
    try:
        columns, separator = _read(path, header, encoding, notes)
        names = [column.name for column in columns]
        label = _position(target, names)
        if header and separator:
            _check_header(columns, columns[label], notes)
        dropped = _dropped(drop, names)
        if label in dropped:
            raise ValueError(f"{names[label]!r} is the target, so it cannot be in drop.")
        if dropped:
            notes.append(f"Left out, as asked: {listed((names[i] for i in sorted(dropped)), 30)}.")

        keep = labelled_rows(columns[label], notes)
        rows = [columns[label].rows[i] for i in keep]
        for column in columns:
            column.cells = [column.cells[i] for i in keep]
            column.rows = rows
            column.read_as_western = READ_AS_WESTERN in notes
        y = encode_labels(columns[label], notes)
        identifiers = _identifiers(groups, columns, label, y, notes)
        unused = {names[i] for i in (label, *dropped)}
        for column in identifiers:
            if groups is not None or not is_also_a_feature(column):
                unused.add(column.name)
        features = [column for column in columns if column.name not in unused]
        X, feature_names, categories = encode_features(features, separator, notes, y)
        if groups is False:
            numbers = np.arange(len(y))
        else:
            numbers = number_groups(identifiers, X, categories, y, notes)
    except ValueError as error:  # a wrong encoding can be behind any of them
        if READ_AS_WESTERN in notes and READ_AS_WESTERN not in str(error):
            raise ValueError(f"{error} {READ_AS_WESTERN}") from None
        raise
    return Table(X, y, numbers, feature_names, categories, notes, file_name(path))


def _read(
    source: Any, header: bool, encoding: str | None, notes: list[str]
) -> tuple[list[Column], str]:
    """The columns, and the separator that stood between them: none in a data frame."""
    if hasattr(source, "columns"):
        check_size(*source.shape)
        if 0 in source.shape:
            raise ValueError("The data frame is empty.")
        values = enumerate(np.asarray(source, dtype=object), 1)
        rows = {i: list(map(_as_cell, row)) for i, row in values}
        return name_columns(list(map(str, source.columns)), rows, notes), ""
    text, as_western = read_text(source, encoding)
    if as_western:
        notes.append(READ_AS_WESTERN)
    rows, separator = split_rows(text)
    return find_columns(rows, header, notes), separator


def _as_cell(value: object) -> str:
    cell = value.decode() if isinstance(value, bytes) else str(value)  # SciPy's ARFF gives bytes
    return "" if value is None or cell == "NaT" else cell


def _dropped(drop: Key | Iterable[Key] | None, names: list[str]) -> set[int]:
    if drop is None:
        return set()
    if isinstance(drop, str) or not isinstance(drop, Iterable):
        drop = [drop]
    try:
        return {_position(key, names) for key in drop}
    except ValueError as error:
        raise ValueError(f"Correct the columns to drop (DROP in the lesson). {error}") from None


def _identifiers(
    groups: Key | None, columns: list[Column], label: int, y: Array, notes: list[str]
) -> list[Column]:
    """A dropped column counts too: a patient's rows belong together with or without it."""
    if groups is False:
        return []
    if groups is None:
        return choose_identifiers(columns[:label] + columns[label + 1 :], y, notes)
    try:
        position = _position(groups, [column.name for column in columns])
    except (ValueError, TypeError) as error:
        raise type(error)(f"Correct groups={groups!r}. {error}") from None
    if position == label:
        raise ValueError(f"groups={groups!r} is the target. Name a column such as a patient's id.")
    return [columns[position]]


def _position(key: Key, names: list[str]) -> int:
    if isinstance(key, int | np.integer) and not isinstance(key, bool):
        if not -len(names) <= key < len(names):
            raise ValueError(f"There is no column {key}: positions run from 0 to {len(names) - 1}.")
        return int(key) % len(names)
    if not isinstance(key, str):
        raise TypeError(f"A column is given by its name or its position, not by {key!r}.")
    if key in names:
        return names.index(key)
    wanted = normalise(key)
    normalised = [normalise(name) for name in names]
    if normalised.count(wanted) == 1:
        return normalised.index(wanted)
    if alike := [name for name in names if normalise(_written(name)) == wanted]:
        raise ValueError(
            f"{key!r} could be any of {listed(alike)}. Give one exactly, or a position."
        )
    nearest = max(names, key=lambda name: _likeness(wanted, normalise(name)))
    message = (
        f"There is no column {key!r}. The nearest name is {nearest!r}. "
        f"The columns are {listed(names, 30)}."
    )
    if any(is_number(_written(name)) for name in names):
        message += f" {NO_HEADER}"
    raise ValueError(message)


def _likeness(key: str, name: str) -> float:
    """People leave off a long name's end, such as its unit, so its start counts too."""
    return sum(SequenceMatcher(None, key, part).ratio() for part in (name, name[: len(key)]))


def _written(name: str) -> str:
    """As in the file, without the position that tells two columns of one name apart."""
    return name.partition(" (column ")[0]


def _check_header(columns: list[Column], target: Column, notes: list[str]) -> None:
    """Keep a first row of data from being lost as names."""
    names = [column.name for column in columns]
    numeric = [name for name in names if is_number(_written(name))]
    recurring = [c.name for c in columns if _written(c.name) in map(str.strip, c.cells)]
    if recurring == names or (numeric and target.name in recurring):
        raise ValueError(f"The header looks like a row of data: {listed(names)}. {NO_HEADER}")
    if numeric:
        notes.append(f"Some column names are numbers: {listed(numeric)}. {NO_HEADER}")
