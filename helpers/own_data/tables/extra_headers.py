"""Surveys and instruments put more rows below the names: wording, units or codes."""

from collections import Counter
from itertools import islice, takewhile

from helpers.own_data.tables.column import NO_NUMBER, normalise
from helpers.own_data.tables.messages import listed, listed_rows
from helpers.own_data.tables.numbers import is_number
from helpers.own_data.tables.rows import SAMPLE_ROWS, Rows

MAX_EXTRA_ROWS = 3
QUALTRICS_CODE = '{"ImportId":'


def refuse_extra_headers(rows: Rows) -> None:
    """`rows` are those below the names."""
    top = list(islice(rows, MAX_EXTRA_ROWS))
    coded = [i for i in top if any(cell.startswith(QUALTRICS_CODE) for cell in rows[i])]
    if coded:
        extra = [i for i in top if i <= coded[-1]]
    else:
        extra = list(takewhile(lambda i: _describes_columns(i, rows), top))
    if extra:
        start = [cell for cell in rows[extra[0]] if cell.strip()]
        raise ValueError(
            f"Below the names there is more header, in {listed_rows(extra)}: {listed(start, 3)}. "
            "A survey's export has such rows, for the questions' wording and codes, and so has a "
            "table with a row of units. Delete them, so that the data start just below one row of "
            "names, and load the file again."
        )


def _describes_columns(number: int, rows: Rows) -> bool:
    """It has only words that no other row has, above numbers or above a few set answers."""
    if any(map(is_number, rows[number])):
        return False
    others = [cells for i, cells in rows.items() if i != number]
    above_numbers = above_answers = 0
    for word, column in zip(rows[number], zip(*others)):
        if normalise(word) in NO_NUMBER:
            continue
        if word in column:
            return False
        data = column[MAX_EXTRA_ROWS - 1 : SAMPLE_ROWS]
        counts = Counter(cell for cell in data if normalise(cell) not in NO_NUMBER)
        if counts and all(map(is_number, counts)):
            above_numbers += 1
        if counts and min(counts.values()) > 1:
            above_answers += 1
    return above_numbers > 0 or above_answers > 2
