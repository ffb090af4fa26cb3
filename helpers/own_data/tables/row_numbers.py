"""Tell row numbers and identifiers, which can give the class away, from measurements."""

import re

import numpy as np

from helpers.arrays import Array

ID_NAME = re.compile(r"(?i:(^|(?<!to)[\W_])(id|date|timestamp|zip)$|^(id|date)[\W_])|[a-z]I[dD]$")
COUNTER_NAME = re.compile(
    r"(?i)(column|unnamed:) 0|index|row(names)?|#|(.*[\W_])?(no|nr|number)\.?"
)
NO_NAME = re.compile(r"column \d+")
UNIT_IN_NAME = re.compile(r"[(\[](?!column \d).+[)\]]")
LONGEST_SERIES = 30  # of doses, say; more rows that count up are row numbers


def is_identifier(name: str, values: Array, y: Array, notes: list[str]) -> bool:
    """Whether to leave a column of numbers out. A note gives the reason, or any doubt."""
    filled = ~np.isnan(values)
    known = values[filled]
    if (known != known.round()).any():
        return False
    distinct = len(known) >= 10 and len(np.unique(known)) == len(known)
    ordered = distinct and len(set(np.sign(np.diff(known)))) == 1
    by_ones = distinct and np.median(np.diff(np.sort(known))) == 1
    counts_rows = by_ones and (ordered or known.min() in (0, 1))
    named_counter = COUNTER_NAME.fullmatch(name)
    named_id = ID_NAME.search(name) and set(known) != {0, 1}  # has_id is a yes or a no

    if (counts_rows and (named_counter or named_id or NO_NAME.fullmatch(name))) or (
        ordered and named_counter
    ):
        notes.append(f"Left out {name!r}: it numbers the rows, which can give the class away.")
        return True
    if named_id:
        notes.append(f"Left out {name!r}: by its name, it is an identifier or a date.")
        return True
    if not (counts_rows or ordered or (distinct and named_counter)):
        return False

    may_be_measured = len(known) <= LONGEST_SERIES or UNIT_IN_NAME.search(name)
    labels = y[filled][np.argsort(known)]
    changes = np.count_nonzero(labels[1:] != labels[:-1])
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    changes_if_shuffled = len(labels) * (1 - shares @ shares)
    in_blocks = changes == len(shares) - 1
    in_long_runs = by_ones and ordered and changes < changes_if_shuffled / 2
    if (in_blocks or in_long_runs) and not may_be_measured:
        notes.append(
            f"Left out {name!r}: it numbers the rows class by class, which gives the class away. "
            "If it is a measurement, put its unit in its name, as in 'dose (mg)'."
        )
        return True
    notes.append(
        f"Kept {name!r}, though it has a different whole number in every row. "
        "If it is an identifier, drop it."
    )
    return False
