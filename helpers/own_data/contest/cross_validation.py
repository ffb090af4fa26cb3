"""Nested cross-validation: whatever is learned from rows is learned inside the folds."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from helpers import splits
from helpers.arrays import Array
from helpers.own_data.contest.methods import Baseline
from helpers.own_data.contest.metric import Metric

FOLDS = 5
REPEATS = 2
INNER_FOLDS = 3
STRAY_SHARE = 0.01


class Fold(NamedTuple):
    X_train: Array
    X_test: Array
    y_train: Array
    y_test: Array


def outer_splits(y: Array, groups: Array) -> list[tuple[Array, Array]]:
    """Row numbers (train, test) for every outer fold of every repeat."""
    pairs = []
    for seed in range(REPEATS):
        for train, test in splits.folds(y, min(FOLDS, len(y)), seed, groups_to_split_by(groups)):
            pairs.append((_unrelated(train, test, groups), test))
    return pairs


def inner_folds(X: Array, y: Array, groups: Array, held_out: Array) -> list[Fold]:
    """Folds of the rows that are not held out, and do not belong with a row that is."""
    rows = np.setdiff1d(np.arange(len(y)), held_out)
    folds = []
    for train, test in splits.folds(y[rows], INNER_FOLDS, groups=groups_to_split_by(groups[rows])):
        train = _unrelated(rows[train], held_out, groups)
        test = _unrelated(rows[test], held_out, groups)
        folds.append(prepare(X, y, _unrelated(train, test, groups), test))
    return folds


def groups_to_split_by(groups: Array) -> Array | None:
    """None, if hardly any rows belong together.

    A stray copy should not redraw every fold, and so move every score by luck. The folds stay,
    and a test row's partners sit out of its training.
    """
    if len(np.unique(groups)) >= (1 - STRAY_SHARE) * len(groups):
        return None
    return groups


def _unrelated(rows: Array, held_out: Array, groups: Array) -> Array:
    return rows[~np.isin(groups[rows], groups[held_out])]


def prepare(X: Array, y: Array, train: Array, test: Array) -> Fold:
    """Fill the empty cells and scale, by the training rows alone."""
    empty = np.isnan(X[train]).all(axis=0)
    medians = np.nanmedian(np.where(empty, 0, X[train]), axis=0)
    X_train = np.where(np.isnan(X[train]), medians, X[train])
    X_test = np.where(np.isnan(X[test]), medians, X[test])
    return Fold(splits.standardise(X_train), splits.standardise(X_train, X_test), y[train], y[test])


def can_choose_C(y: Array, Cs: Sequence[float]) -> bool:
    k = len(np.unique(y))
    return len(Cs) > 1 and k > 1 and len(y) >= 5 * k


def build_model(method: Any, C: float) -> Any:
    return method(C) if callable(method) else deepcopy(method)


class Scorer:
    """Fits and scores. It takes a step from `steps` before each fit, which moves the bar."""

    def __init__(self, metric: Metric, Cs: Sequence[float], steps: Iterable[object] = ()) -> None:
        self.metric = metric
        self.Cs = Cs
        self.steps = iter(steps)

    def choose_C(self, method: Any, inner: list[Fold]) -> float:
        if len(self.Cs) == 1:
            return self.Cs[0]
        if not callable(method) or not inner:
            return 1
        totals = []
        for C in self.Cs:
            scores = [self.test(method, C, fold)[0] for fold in inner]
            totals.append(self.metric.sign * np.nansum(scores))
        return self.Cs[int(np.argmax(np.round(totals, 9)))]  # the first of a tie

    def test(self, method: Any, C: float, fold: Fold) -> tuple[float, Array]:
        """The score on the fold's test rows, and the labels given to them."""
        next(self.steps, None)
        seen = np.unique(fold.y_train)
        # One class is left where the other's only row is held out.
        model = build_model(method, C) if len(seen) > 1 else Baseline()
        model.fit(fold.X_train, fold.y_train)
        predicted = np.asarray(model.predict(fold.X_test))
        return self.metric.score(model, seen, fold.X_test, fold.y_test, predicted), predicted
