"""The limit on a comparison's size, and the sample that a quick one takes to stay within it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.own_data.contest.cross_validation import build_model
from helpers.own_data.contest.rbf_gamma import rbf_svm
from helpers.own_data.refusal import Refusal
from helpers.own_data.tables.load import Table

MAX_SIZE = 2_000_000  # rows × features × classes; benchmarks/own_table.py times tables near it
FEWEST_FEATURES = 20  # a narrower table is hardly quicker
MAX_RBF_ROWS = 4_000  # its kernel matrix has a cell for each pair of rows
FEWEST_ROWS = 10  # of a class in a sample: two for each fold


def max_rows(table: Table, methods: Mapping[str, Any]) -> int:
    classes = len(np.unique(table.y))
    limit = MAX_SIZE // (max(table.X.shape[1], FEWEST_FEATURES) * classes)
    if not any(rbf_svm(build_model(method, 1)) for method in methods.values()):
        return limit
    fits = 1 if classes == 2 else classes
    return min(limit, int(MAX_RBF_ROWS / np.sqrt(fits)))


def within_limit(table: Table, size: str | None, methods: Mapping[str, Any]) -> Table:
    """The table itself or, for a quick comparison on a large one, a stratified sample of it."""
    if size not in (None, "quick", "full"):
        raise Refusal(f'SIZE must be None, "quick" or "full", not {size!r}.')
    limit = max_rows(table, methods)
    if size == "full" or len(table.y) <= limit:
        return table

    labels, counts = np.unique(table.y, return_counts=True)
    too_large = (
        f"{table.name} has {len(table.y):,} rows. For {table.X.shape[1]:,} features, "
        f"{len(labels)} classes and these methods, the limit is {limit:,}."
    )
    in_proportion = counts * limit // len(table.y)
    kept = np.maximum(in_proportion, np.minimum(counts, FEWEST_ROWS))
    if kept.sum() > 3 * limit:
        raise Refusal(
            f"{too_large}\nEven a sample with {FEWEST_ROWS} rows of each class would be far over "
            'it. Drop some columns or merge some classes. Or set SIZE = "full", and wait.'
        )
    if size is None:
        raise Refusal(
            f'{too_large}\nSet SIZE = "quick" for {kept.sum():,} of its rows at C = 1. '
            'Or set SIZE = "full", and wait.'
        )

    rng = np.random.default_rng(0)
    drawn = [rng.permutation(np.flatnonzero(table.y == c))[:n] for c, n in zip(labels, kept)]
    rows = np.sort(np.concatenate(drawn))
    if len(rows) == len(table.y):
        return table
    name = f"{table.name} (a sample of {len(rows):,} rows)"
    return replace(table, X=table.X[rows], y=table.y[rows], groups=table.groups[rows], name=name)
