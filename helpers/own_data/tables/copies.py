"""Tell copies of one record from different cases whose rows happen to be equal."""

import numpy as np

from helpers.arrays import Array


def find_copies(X: Array, y: Array, cases: Array) -> Array:
    """For each row, the position of the first row that it is a copy of, or its own.

    Equal rows are copies where far more of them repeat than chance would have it. One table can
    hold both kinds: patients with five equal test results, and patients with no tests at all.
    Rows with one number in `cases` are known to belong together, so their likeness is no evidence.
    """
    cells = np.ascontiguousarray(np.where(np.isnan(X), np.inf, X + 0.0))  # -0.0 + 0.0 is 0.0
    as_bytes = cells.view(f"V{cells[0].nbytes}").ravel()
    _, first, record = np.unique(as_bytes, return_index=True, return_inverse=True)

    def differs_in(values: Array) -> Array:
        return np.bincount(record, values != values[first][record]) > 0

    repeats = differs_in(cases)
    if not repeats.any():
        return np.arange(len(X))
    chance = _chance_of_a_twin(cells[first])
    order = np.argsort(chance, kind="stable")
    # Compare the counts among the least likely records, then among more and more of them.
    # A copy keeps its label, so equal rows with different labels show chance at work too.
    expected = np.maximum(np.cumsum(chance[order]), np.cumsum(differs_in(y)[order]))
    repeated = np.cumsum(repeats[order])
    excess = repeated - 2 * expected - 3 * np.sqrt(expected) - 0.7  # a wide margin for luck
    if excess.max() <= 0:
        return np.arange(len(X))
    # The more of the table is copied, the likelier it is that a doubtful repeat is a copy too.
    limit = max(chance[order][excess.argmax()], repeated[excess.argmax()] / len(first))
    return np.where(chance[record] <= limit, first[record], np.arange(len(X)))


def one_column_each(X: Array, categories: list[list[int]]) -> Array:
    """Undo the one-hot encoding, in which one different answer looks like two."""
    codes = [X[:, positions] @ np.arange(len(positions)) for positions in categories]
    encoded = [position for positions in categories for position in positions]
    return np.column_stack([np.delete(X, encoded, axis=1), *codes])


def _chance_of_a_twin(records: Array) -> Array:
    """For each distinct record, roughly how likely it is that some other case equals it.

    Answers go together, so the product of their frequencies alone would be far too small. Instead,
    count the other records that agree in some columns, and multiply by the frequencies of the rest.
    The estimate is the largest over the first so many columns, and over all columns but one.
    """
    columns = [np.unique(column, return_inverse=True)[1] for column in records.T]
    columns.sort(key=np.max)  # measurements, which seldom agree, come last
    # Rows agree in some columns if their sums of these random numbers do.
    salts = np.random.default_rng(0).integers(2**63, size=len(columns), dtype=np.uint64) | 1
    hashed = [values.astype(np.uint64) * salt for values, salt in zip(columns, salts)]
    whole = np.sum(hashed, axis=0)
    start = np.zeros(len(records), dtype=np.uint64)
    by_start = np.zeros(len(records))
    by_all_but_one = np.zeros(len(records))
    for values, part in zip(columns, hashed):
        frequency = np.bincount(values)[values] / len(records)
        by_start = np.maximum(by_start, _others_with(start)) * frequency
        by_all_but_one = np.maximum(by_all_but_one, _others_with(whole - part) * frequency)
        start += part
    return 1 - np.exp(-np.maximum(by_start, by_all_but_one))


def _others_with(keys: Array) -> Array:
    _, position, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[position] - 1
