"""Splits that keep groups whole."""

import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold

from helpers import splits


def patients(seed, mixed):
    """80 of them, with 1 to 12 rows each, in classes of very different sizes."""
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(80), rng.integers(1, 13, 80)))
    labels = np.repeat([0, 1, 2], [55, 18, 7])[groups]
    return rng.permutation(labels) if mixed else labels, np.char.add("P", groups.astype(str))


def unevenness(y, folds):
    return np.std([np.bincount(y[test], minlength=3) / np.bincount(y) for _, test in folds])


@pytest.mark.parametrize("mixed", [False, True])
def test_folds_keep_groups_whole_and_classes_as_even_as_scikit_learns(mixed):
    ours, theirs = [], []
    for seed in range(8):
        y, groups = patients(seed, mixed)
        folds = splits.folds(y, seed=seed, groups=groups)
        assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
        for train, test in folds:
            assert not set(groups[train]) & set(groups[test]) and set(y[test]) == {0, 1, 2}
        ours.append(unevenness(y, folds))
        theirs.append(unevenness(y, StratifiedGroupKFold().split(y, y, groups)))
    assert np.mean(ours) < 1.25 * np.mean(theirs)


def test_the_seed_redraws_groups_that_all_differ_in_size():
    groups = np.repeat(np.arange(20), np.arange(1, 21))
    first, second = (splits.folds(groups % 2, seed=seed, groups=groups) for seed in (0, 1))
    assert {tuple(test) for _, test in first} != {tuple(test) for _, test in second}


@pytest.mark.parametrize("share", [0.2, 0.3, 0.7])
@pytest.mark.parametrize("mixed", [False, True])
def test_train_test_keeps_groups_whole_and_its_share(mixed, share):
    y, groups = patients(0, mixed)
    train, test, _, y_test = splits.train_test(groups[:, None], y, share, groups=groups)
    assert not set(train.ravel()) & set(test.ravel())
    assert np.bincount(y_test) / np.bincount(y) == pytest.approx(share, abs=0.05)


def test_a_class_of_one_group_is_trained_on():
    groups = np.repeat(np.arange(10), 3)
    with pytest.warns(UserWarning, match="none of class True"):
        y_train = splits.train_test(groups[:, None], groups == 0, 0.8, groups=groups)[2]
    assert y_train.sum() == 3


def test_rows_that_stand_alone_are_split_as_without_groups():
    y, _ = patients(0, False)
    alone, X = np.arange(len(y))[::-1], np.arange(len(y))[:, None]
    np.testing.assert_equal(splits.folds(y, groups=alone), splits.folds(y))
    np.testing.assert_equal(splits.train_test(X, y, groups=alone), splits.train_test(X, y))


@pytest.mark.parametrize(
    "groups, cause",
    [
        ([0, 1, 2] * 4, "at least 5 groups, but groups= has 3"),
        ([0, 1], "12 rows but groups has 2"),
        ([np.nan, *range(11)], "groups has missing"),
    ],
)
def test_bad_groups_are_refused(groups, cause):
    with pytest.raises(ValueError, match=cause):
        splits.folds([0, 1] * 6, groups=groups)
