"""The forest against scikit-learn's, and its trees against trees grown one by one."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from helpers import DecisionTree, datasets
from helpers.own_data.contest import Forest
from helpers.solvers.growing import Grower


def test_its_probabilities_are_as_near_to_scikit_learns_as_another_seeds():
    """To search every feature at each split would put them half as far again."""
    X, y = datasets.digits()
    X_train, y_train, X_new = X[:300], y[:300], X[300:600]
    forests = Forest(100), *(RandomForestClassifier(100, random_state=seed) for seed in (0, 1))
    ours, theirs, reseeded = (f.fit(X_train, y_train).predict_proba(X_new) for f in forests)
    assert np.std(ours - theirs) < 1.2 * np.std(reseeded - theirs)


def test_trees_grown_together_are_those_grown_alone():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(80, 3)).astype(float), np.arange(80) % 3
    samples = rng.integers(3, size=(5, 80)).astype(float)
    alone = sum(DecisionTree().fit(X, y, weights).predict_proba(X) for weights in samples)
    assert Grower(X, y).grow(samples).votes(X) == pytest.approx(alone)


def test_a_split_draws_again_until_it_has_a_feature_that_varies():
    X, y = np.zeros((20, 50)), np.repeat(["a", "b"], 10)
    X[:, 37] = y == "b"
    P = Forest(trees=9).fit(X, y).predict_proba(X[[0, -1]])
    assert P.ravel() == pytest.approx([0.95, 0.05, 0.05, 0.95])


def test_every_tree_sees_a_class_of_one_row():
    X, y = np.arange(50.0)[:, None], np.arange(50) == 49
    P = Forest(trees=20).fit(X, y).predict_proba([[49]])
    assert P[0, 1] == pytest.approx((20 + 1 / 50) / 21)


def test_a_seed_fixes_the_forest():
    X, y = datasets.two_blobs(30, 10, d=1)
    first, again, other = (Forest(5, seed).fit(X, y).predict_proba(X) for seed in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_no_trees_is_refused():
    with pytest.raises(ValueError, match="trees"):
        Forest(trees=0).fit([[0], [1]], [0, 1])
