"""Turn the target column into classes, or say why it holds none."""

import re
from collections import Counter

import numpy as np

from helpers.arrays import Array
from helpers.own_data.tables.column import DASHES, MISSING, Column, normalise
from helpers.own_data.tables.messages import listed, listed_rows
from helpers.own_data.tables.numbers import is_number, plain_digits

MAX_CLASSES = 100
MAY_MEAN_NO_LABEL = {"none", "unknown", "missing"}
WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,15})([.,]00?)?")


def labelled_rows(target: Column, notes: list[str]) -> list[int]:
    """The positions of the cells that hold a label."""
    labels = [normalise(cell) for cell in target.cells]
    missing = MISSING if "+" in labels else MISSING | DASHES
    has_label = [label not in missing for label in labels]
    if not any(has_label):
        raise ValueError(f"The target {target.name!r} has no labels: all its cells are missing.")
    if not all(has_label):
        rows = [row for row, keep in zip(target.rows, has_label) if not keep]
        found = {cell.strip() for cell, keep in zip(target.cells, has_label) if not keep}
        note = f"Left out {listed_rows(rows)}, with no label ({listed(sorted(found))})."
        if found - {"", "?"}:
            note += " If that is a class, give it another name."
        notes.append(note)
    return [i for i, keep in enumerate(has_label) if keep]


def encode_labels(target: Column, notes: list[str]) -> Array:
    """Return integers if every label is a whole number, and text otherwise."""
    spelling = target.spellings(notes)
    labels: list[str] | list[int] = [spelling[cell] for cell in target.cells]
    written = set(spelling.values())
    matches = {text: WHOLE_NUMBER.fullmatch(plain_digits(text)) for text in written}
    whole = {text: int(match[1]) for text, match in matches.items() if match}
    if len(whole) == len(written):
        labels = [whole[spelling[cell]] for cell in target.cells]
        if len(set(labels)) < len(written):
            notes.append(
                f"Labels that spell one number were merged: {listed(sorted(written), 12)}."
            )

    counts = Counter[object](labels)
    lone = [label for label, count in counts.items() if count == 1]
    k = len(counts)
    has = f"The target {target.name!r} has {k} different values ({listed(counts, 3)})"
    if k == 1:
        raise ValueError(f"The target {target.name!r} has only one class, {labels[0]!r}.")
    scattered = k > max(3, len(labels) / 2)
    if sum(map(is_number, written)) > len(written) / 2:
        # Codes for classes recur. A measurement has a tail of values that are seen once.
        if any(is_number(text) for text in written - set(whole)):
            measured = k > (3 if lone else 10)
        else:
            measured = k > 20 and bool(lone)
        if measured or scattered:
            raise ValueError(
                f"{has}, which look like measurements, not classes. Choose another column, or "
                "group the values into named classes. If they are codes, put a letter before each."
            )
        if k > 2:
            notes.append(f"The {k} numbers in {target.name!r} were taken as classes, in no order.")
    if scattered:
        raise ValueError(f"{has} in {len(labels)} rows: identifiers or free text, not classes.")
    if k > MAX_CLASSES:
        raise ValueError(f"{has}. The limit is {MAX_CLASSES} classes: merge or remove some.")

    if unsure := sorted(text for text in written if normalise(text) in MAY_MEAN_NO_LABEL):
        notes.append(f"Kept {listed(unsure)} as a class. If it means no label, empty those cells.")
    if lone:
        rows = [row for row, label in zip(target.rows, labels) if counts[label] == 1]
        notes.append(
            f"Seen only once, so check the spelling: {listed(lone)} ({listed_rows(rows)})."
        )
    return np.array(labels)
