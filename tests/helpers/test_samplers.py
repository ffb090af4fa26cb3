import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from helpers import datasets, oversample, sample_attributes, smote, undersample

X, Y = datasets.blobs([300, 12, 40], [(0, 0), (3, 0), (0, 3)])
X.flags.writeable = Y.flags.writeable = False
GROWERS = [oversample, sample_attributes, smote]


def as_set(rows):
    return set(map(tuple, rows))


@pytest.mark.parametrize(("ratio", "counts"), [(1, [300] * 3), (10, [300, 30, 40])])
@pytest.mark.parametrize("sampler", GROWERS)
def test_oversamplers_add_to_the_original_rows(sampler, ratio, counts):
    new_X, new_y = sampler(X, Y, ratio=ratio)
    assert np.bincount(new_y).tolist() == counts
    assert np.array_equal(new_X[: len(X)], X) and np.array_equal(new_y[: len(X)], Y)


@pytest.mark.parametrize(("ratio", "counts"), [(1, [12] * 3), (5, [60, 12, 40])])
def test_undersample_takes_distinct_rows(ratio, counts):
    new_X, new_y = undersample(X, Y, ratio=ratio)
    assert np.bincount(new_y).tolist() == counts and len(as_set(new_X)) == len(new_X)
    assert as_set(np.c_[new_X, new_y]) <= as_set(np.c_[X, Y])


def test_oversample_only_copies():
    assert as_set(np.column_stack(oversample(X, Y))) == as_set(np.c_[X, Y])


def test_attribute_sampling_keeps_values_and_loses_dependence():
    line = np.repeat(np.arange(30.0)[:, None], 2, axis=1)
    new = sample_attributes(np.r_[line, np.full((3000, 2), -1)], [1] * 30 + [0] * 3000)[0][3030:]
    assert set(new.ravel()) == set(range(30))
    assert abs(np.corrcoef(new.T)[0, 1]) < 0.1


@pytest.mark.parametrize("k", [1, 3])
def test_smote_points_lie_between_sklearns_neighbours(k):
    rare = X[Y == 1]
    neighbours = NearestNeighbors(n_neighbors=k).fit(rare).kneighbors(return_distance=False)
    starts, ends = np.repeat(rare, k, axis=0), rare[neighbours.ravel()]
    new_X, new_y = smote(X, Y, k=k)
    new = new_X[len(X) :][new_y[len(X) :] == 1][:, None]
    via = np.linalg.norm(new - starts, axis=2) + np.linalg.norm(new - ends, axis=2)
    on_segment = via - np.linalg.norm(ends - starts, axis=1) < 1e-12
    assert on_segment.any(axis=1).all() and on_segment.any(axis=0).all()


@pytest.mark.parametrize("sampler", [undersample, *GROWERS])
def test_the_seed_decides_and_labels_keep_their_type(sampler):
    names = np.array(["a", "b", "c"])
    first, again, other = sampler(X, Y, 1), sampler(X, names[Y], 1), sampler(X, Y, 2)
    assert np.array_equal(first[0], again[0]) and np.array_equal(names[first[1]], again[1])
    assert not np.array_equal(first[0], other[0])
    with pytest.raises(ValueError, match="1 or more"):
        sampler(X, Y, ratio=0.5)


GROUPS = [[4, 2, 3], [5, 6]]
MIXED = np.c_[X, np.eye(3)[np.arange(len(X)) % 3], np.eye(2)[np.arange(len(X)) % 2]]


@pytest.mark.parametrize("categories", [GROUPS, dict(zip("ab", GROUPS)), map(np.array, GROUPS)])
def test_categories_may_be_lists_arrays_or_a_mapping(categories):
    expected = smote(MIXED, Y, categories=GROUPS)[0]
    assert np.array_equal(smote(MIXED, Y, categories=categories)[0], expected)


@pytest.mark.parametrize("scale", [1, 0.37])
@pytest.mark.parametrize("sampler", [sample_attributes, smote])
def test_a_new_row_has_exactly_one_value_of_each_category(sampler, scale):
    table = MIXED * scale - 0.1
    plain, new = sampler(table, Y)[0], sampler(table, Y, categories=GROUPS)[0]
    for group in GROUPS:
        assert as_set(new[len(X) :, group]) == as_set(table[:, group]) != as_set(plain[:, group])
    assert np.array_equal(new[:, :2], plain[:, :2])


def test_smote_takes_the_category_of_the_nearer_end():
    table = np.r_[[[0, 1, 0], [1, 0, 1]], np.zeros((100, 3))]
    new = smote(table, [1] * 2 + [0] * 100, k=1, categories=[[1, 2]])[0][102:]
    assert np.array_equal(new[:, 2], new[:, 0] > 0.5)


@pytest.mark.parametrize(
    "categories", [[2, 3], [[2, 7]], [[-1]], [[2, 3], [3]], ["ab"], [[2.0]], 2]
)
@pytest.mark.parametrize("sampler", [sample_attributes, smote])
def test_categories_that_are_not_groups_of_columns_are_refused(sampler, categories):
    with pytest.raises(ValueError, match="positions from 0 to 6"):
        sampler(MIXED, Y, categories=categories)
