"""The tree against its definition in exact fractions, where a tie goes to the first cut."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from helpers import DecisionTree
from helpers.solvers import gini


def plain_tree(X, y, weights, probes, k):
    """Each probe's class shares."""

    def totals(rows):
        return np.array([sum(weights[rows & (y == j)], Fraction()) for j in range(k)])

    def purity(cut):
        left = X[:, cut[0]] <= cut[1]
        return sum((side**2).sum() / side.sum() for side in (totals(left), totals(~left)))

    cuts = [(f, (a + b) / 2) for f in range(X.shape[1]) for a, b in pairwise(np.unique(X[:, f]))]
    if len(set(y)) == 1 or not cuts:
        return np.tile(totals(y >= 0) / weights.sum(), (len(probes), 1)).astype(float)
    feature, threshold = max(cuts, key=purity)
    left = X[:, feature] <= threshold
    sides = [plain_tree(X[rows], y[rows], weights[rows], probes, k) for rows in (left, ~left)]
    return np.where(probes[:, [feature]] <= threshold, *sides)


@pytest.mark.parametrize("limits", [{}, {"ENTRIES": 20}, {"KEY_BITS": 0}], ids=str)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("values", "k"), [(2, 2), (2, 6), (4, 3), (50, 2)])
def test_splits_and_ties(values, k, weighted, limits, monkeypatch):
    for name, limit in limits.items():
        monkeypatch.setattr(gini, name, limit)
    rng = np.random.default_rng(values * k)
    X, y = rng.integers(values, size=(30, 5)) - 1.0, np.arange(30) % k
    X[:, 1] = 7
    tenths = rng.integers(1, 4, 30) if weighted else np.full(30, 10)
    probes = rng.uniform(-1, values - 2, (300, 5))
    expected = plain_tree(X, y, tenths.astype(object) * Fraction(1, 10), probes, k)
    assert DecisionTree().fit(X, y, tenths / 10).predict_proba(probes) == pytest.approx(expected)


def test_rows_that_no_cut_divides():
    model = DecisionTree().fit(np.ones((4, 2)), [0, 1, 1, 1])
    assert model.predict_proba([[0, 5]]).tolist() == [[0.25, 0.75]]


def test_neighbouring_floats_and_weights_far_apart():
    X = [[1 + step * np.finfo(float).eps] for step in range(4)]
    model = DecisionTree().fit(X, [0, 1, 0, 1], [1e-30, 1, 1e30, 1])
    assert model.predict(X).tolist() == [0, 1, 0, 1]
