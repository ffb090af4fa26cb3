"""Find the table among the rows of a file: below titles, above totals, the same width all down."""

import re
from collections import Counter
from itertools import islice, pairwise
from math import isclose
from statistics import median_high

from helpers.own_data.tables.column import NO_NUMBER, Column, normalise
from helpers.own_data.tables.extra_headers import refuse_extra_headers
from helpers.own_data.tables.messages import listed, listed_rows, quoted
from helpers.own_data.tables.numbers import is_number, read_number
from helpers.own_data.tables.row_numbers import COUNTER_NAME, ID_NAME
from helpers.own_data.tables.rows import SAMPLE_ROWS, Rows, usual_length

SUMMARY = re.compile(r"(grand |sub)?(totals?|totaa?le?|sum|summe|gesamt|mean|average|count)\b")


def find_columns(rows: Rows, header: bool, notes: list[str]) -> list[Column]:
    """Cut the rows into named columns. The rows that are not data are removed from `rows`."""
    width = usual_length(rows)
    first = _first_row(rows, width, header)
    titles = [i for i in rows if i < first]
    remarks = [i for i in rows if i > first and _is_remark(rows[i], width)]
    _leave_out(rows, titles + remarks, "a title or a remark", notes)
    names = [""] * width
    if header:
        names = rows.pop(first)
        if names[0] == "#" and len(names) == width + 1:  # as numpy.savetxt writes it
            del names[0]
        names[0] = names[0].removeprefix("# ")
        _leave_out(rows, [i for i in rows if rows[i] == names], "the header again", notes)
    _leave_out(rows, _footer(rows, notes), "a total or a footnote", notes)
    if not rows:
        raise ValueError("The file has a header but no rows of data below it.")

    if _has_row_names(rows, names):
        names = ["", *names]
        notes.append("The header is one name short, so the first column was taken for row names.")
    width = max(_extent(cells[: len(names)]) for cells in [names, *rows.values()])
    for i, cells in rows.items():
        if len(cells) < width or _extent(cells) > width:
            raise ValueError(
                f"Row {i} has too {'few' if len(cells) < width else 'many'} cells for a table of "
                f"{width} columns, so its values cannot be placed. Give every row a cell for each "
                "column (NA where there is no value), and quote a cell that holds the separator."
            )
    return name_columns(names[:width], rows, notes)


def name_columns(names: list[str], rows: Rows, notes: list[str]) -> list[Column]:
    if any(names):
        refuse_extra_headers(rows)
    names = [" ".join(name.split()) or f"column {i}" for i, name in enumerate(names)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        notes.append(f"Columns share a name ({listed(repeated)}), so their positions were added.")
    names = [f"{name} (column {i})" if name in repeated else name for i, name in enumerate(names)]
    numbers = list(rows)
    return [Column(name, list(cells), numbers) for name, cells in zip(names, zip(*rows.values()))]


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _extent(cells: list[str]) -> int:
    """The length of a row without the empty cells at its end."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def _is_remark(cells: list[str], width: int) -> bool:
    if len(cells) != width and cells[0].startswith("#"):
        return True
    # A lone cell with another separator in it is a row of data gone wrong, not a remark.
    return len(cells) == 1 and not re.search("[,;\t]", cells[0])


def _first_row(rows: Rows, width: int, header: bool) -> int:
    """The number of the header or, without one, of the first row of data."""
    top = dict(islice(rows.items(), SAMPLE_ROWS))
    sizes = {i: len(_filled(cells)) for i, cells in top.items()}
    if not header:
        data = [i for i in top if sizes[i] > 1 and not _is_remark(top[i], width)]
        return min(data or top)
    narrow = max(1, median_high(sizes.values()) / 2)
    wide = [i for i in top if sizes[i] > narrow] or [min(top)]
    # A title with separators in it can be wide too. The header below it is wider still and,
    # unlike data, has no numbers and no cell that comes again in its column.
    for this, below in pairwise(wide):
        may_be_a_title = sizes[below] > sizes[this] or top[this][0].startswith("#")
        if not may_be_a_title or _looks_like_data(top[below], [top[i] for i in wide if i > below]):
            return this
    return wide[-1]


def _looks_like_data(cells: list[str], later_rows: list[list[str]]) -> bool:
    for other in later_rows:
        if other != cells and any(a and a == b for a, b in zip(cells, other)):
            return True
    return any(map(is_number, cells))


def _has_row_names(rows: Rows, names: list[str]) -> bool:
    """R numbers the rows and puts no name above the numbers. Any other extra cell is an error."""
    if ID_NAME.search(names[0]) or COUNTER_NAME.fullmatch(names[0]):
        return False
    numbered = enumerate(rows.values(), 1)
    return all(cells[0] == str(i) and _extent(cells) == len(names) + 1 for i, cells in numbered)


def _footer(rows: Rows, notes: list[str]) -> list[int]:
    """The totals and footnotes at the end: they begin with words that begin no other row."""
    starts = {i: normalise(_filled(cells)[0]) for i, cells in rows.items()}
    times_seen = Counter(starts.values())
    footer, summaries = [], []
    for i in reversed(rows):
        if times_seen[starts[i]] > 1 or is_number(starts[i]):
            break
        if len(_filled(rows[i])) == 1 or len(rows[i]) <= len(rows[min(rows)]) / 2:
            footer.append(i)
        elif SUMMARY.match(starts[i]):
            summaries.append(i)
        else:
            break
    for i in sorted(summaries):
        data = [cells for j, cells in rows.items() if j < i and j not in footer]
        if _is_total(rows[i], data):
            footer.append(i)
        else:
            notes.append(f"Row {i} was taken for data. If it is a total, delete it.")
    return sorted(footer)


def _is_total(cells: list[str], data: list[list[str]]) -> bool:
    """A class can be called "average", so the word alone proves nothing. The other cells must."""
    agreements = []
    for cell, column in zip(cells, zip(*data)):
        above = [read_number(other) for other in column if normalise(other) not in NO_NUMBER]
        if normalise(cell) in NO_NUMBER or not above:
            continue
        own = read_number(cell)
        if own is None:
            if all(above):
                return True  # a word under numbers
            continue
        if not any(above):
            return True  # a number under words
        candidates = []
        for mark, value in own.by_mark.items():
            candidates.append(_sums_up(value, [n.by_mark.get(mark, 0) for n in above if n]))
        agreements.append(any(candidates))
    return sum(agreements) > len(agreements) / 2


def _sums_up(value: float, above: list[float]) -> bool:
    summaries = [sum(above), sum(above) / len(above), len(above)]
    return value not in above and any(isclose(value, s, rel_tol=0.002) for s in summaries)


def _leave_out(rows: Rows, numbers: list[int], what: str, notes: list[str]) -> None:
    if numbers:
        start = " ".join(_filled(rows[numbers[0]]))
        notes.append(f"Left out {listed_rows(numbers)}, taken for {what}: {quoted(start)}.")
    for i in numbers:
        del rows[i]
