"""Find the rows that belong together, such as one patient's visits, so that no split parts them."""

from collections.abc import Sequence

import numpy as np

from helpers.arrays import Array
from helpers.own_data.tables.column import Column
from helpers.own_data.tables.copies import find_copies, one_column_each
from helpers.own_data.tables.identifiers import (
    FEWEST_GROUPS,
    guess_identifier,
    is_likelier_a_category,
    is_named_identifier,
    names_an_individual,
    number_rows,
)
from helpers.own_data.tables.messages import listed


def choose_identifiers(columns: list[Column], y: Array, notes: list[str]) -> list[Column]:
    """The columns that say whose each row is: all that can be kept whole at once."""
    named = []
    for column in filter(is_named_identifier, columns):
        if is_likelier_a_category(column):
            notes.append(
                f"{column.name!r} could say which rows belong together, but it makes too few "
                f"groups ({_count_groups(number_rows(column))}). If the model is meant for new "
                f"ones, set groups={column.name!r}."
            )
        else:
            named.append(column)
    if len(named) < 2:
        return named or guess_identifier(columns, y)
    names = listed(column.name for column in named)
    could_be = f"{names} could each say which rows belong together"
    individuals = list(filter(names_an_individual, named))
    advice = f"as in groups={(individuals or named)[0].name!r}"
    for chosen in (named, individuals):
        groupings = [number_rows(column) for column in chosen]
        if groupings and _count_groups(_merge(groupings)) >= FEWEST_GROUPS:
            notes.append(f"{could_be}. To choose, name one, {advice}.")
            return chosen
    raise ValueError(
        f"{could_be}, and keeping them all whole leaves too few groups for the folds. Name the one "
        f"that will be new when the model is used, {advice}, or set groups=False if every row is "
        "a separate case."
    )


def number_groups(
    identifiers: list[Column], X: Array, categories: list[list[int]], y: Array, notes: list[str]
) -> Array:
    """A number for each row, shared by the rows that have an identifier in common or are copies."""
    by_identifier = _merge([np.arange(len(X)), *map(number_rows, identifiers)])
    originals = find_copies(one_column_each(X, categories), y, by_identifier)
    groups = _merge([by_identifier, originals])
    undo = "If they are separate cases, set groups=False."
    if _count_groups(by_identifier) < len(X):
        names = " or ".join(repr(column.name) for column in identifiers)
        notes.append(
            f"Rows with the same {names} belong together: {_count_groups(by_identifier):,} groups. "
            f"No model is tested on a group that it trained on. {undo}"
        )
    if _count_groups(groups) < _count_groups(by_identifier):
        copies = len(X) - _count_groups(originals)
        repeat = "1 row is a copy of another" if copies == 1 else f"{copies:,} rows are copies"
        notes.append(f"{repeat}. No model is tested on a copy of a row that it trained on. {undo}")
    if problem := too_few_groups(groups):
        notes.append(problem)
    return groups


def too_few_groups(groups: Array) -> str | None:
    """What to tell the learner, if these groups cannot fill the folds."""
    count = _count_groups(groups)
    if count >= min(FEWEST_GROUPS, len(groups)):
        return None
    return (
        f"There are too few groups for {FEWEST_GROUPS} folds: only {count}. Collect more, "
        "name another column with groups=, or set groups=False if every row is a separate case."
    )


def _merge(groupings: Sequence[Array]) -> Array:
    """The smallest groups that keep all of these whole, numbered from 0 in order of appearance."""
    leader = np.arange(len(groupings[0]))
    while True:
        before = leader
        for grouping in groupings:
            lowest = np.full(len(leader), len(leader))
            np.minimum.at(lowest, grouping, leader)
            leader = lowest[grouping]
        leader = leader[leader]
        if np.array_equal(leader, before):
            return np.unique(leader, return_inverse=True)[1]


def _count_groups(groups: Array) -> int:
    return len(np.unique(groups))
