from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.preprocessing import StandardScaler

from helpers import datasets, splits


def counts(y):
    return sorted(np.unique(y, return_counts=True)[1].tolist())


def test_real_data_has_its_published_shape():
    assert counts(datasets.penguins()[1]) == [68, 123, 151]
    assert counts(datasets.glass()[1]) == [9, 13, 17, 29, 70, 76]
    assert counts(datasets.abalone()[1] >= 17) == [194, 3983]
    assert datasets.glass()[0].shape == (214, 9) and datasets.abalone()[0].shape == (4177, 7)
    assert all(map(np.array_equal, datasets.digits(), load_digits(return_X_y=True)))
    word_counts, words, topic, subtopic = datasets.newsgroups()
    assert word_counts.shape == (len(topic), len(words)) and len(set(subtopic)) == 7


@pytest.mark.parametrize("tests", [["TSH", "T3"], ["FTI", "TSH", "TT4"]])
def test_the_thyroid_patients_are_the_distinct_records_that_have_the_tests(tests):
    records = pd.read_csv(datasets.path("thyroid.csv")).drop_duplicates().dropna(subset=tests)
    X, y = datasets.thyroid(tests)
    assert np.allclose(X, records[tests])
    assert np.array_equal(y, records.diagnosis == "hypothyroid")


def test_the_usual_thyroid_patients_and_an_unknown_test():
    assert counts(datasets.thyroid()[1]) == [128, 2212]
    with pytest.raises(ValueError, match="T4U"):
        datasets.thyroid(["diagnosis"])


def test_the_novel_has_27_kinds_of_character():
    text = datasets.novel()
    assert set(text) == set(ascii_lowercase + " ") and len(text) == 659_225
    assert "universally acknowledged that a single man in possession of a good" in text


def test_an_unknown_penguin_column():
    with pytest.raises(ValueError, match="bill_depth_mm"):
        datasets.penguins(["beak"])


def test_points_stay_put_as_the_ratio_changes():
    (few, y_few), (many, y_many) = datasets.two_blobs(50, 3, 2), datasets.two_blobs(80, 30, 2)
    for label, count in [(0, 50), (1, 3)]:
        assert np.array_equal(few[y_few == label], many[y_many == label][:count])


def test_splits_keep_the_classes_in_proportion():
    X, y = np.arange(111)[:, None], np.repeat([0, 1, 2], [100, 10, 1])
    with pytest.warns(UserWarning, match="none of class 2,"):
        train, test, y_train, y_test = splits.train_test(X, y)
    assert counts(y_train) == [1, 7, 70] and counts(y_test) == [3, 30]
    assert sorted(np.r_[train, test].ravel()) == list(range(111))
    folds = splits.folds(y, 5)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(111))
    for train, test in folds:
        assert np.bincount(y[test])[:2].tolist() == [20, 2] and not set(train) & set(test)


def test_standardise_uses_the_training_rows_alone():
    pixels, _ = datasets.digits()  # some pixels are constant
    expected = StandardScaler().fit(pixels[:100]).transform(pixels[100:])
    assert np.allclose(splits.standardise(pixels[:100], pixels[100:]), expected)


@pytest.mark.filterwarnings("error")
def test_a_split_warns_of_a_class_with_no_test_row():
    X, y = np.zeros((20, 1)), ["ok"] * 18 + ["fraud"] * 2
    with pytest.warns(UserWarning, match="none of class 'fraud',"):
        splits.train_test(X, y, 0.2)
    assert "fraud" in splits.train_test(X, y, 0.3)[3]


@pytest.mark.parametrize("scale", [1, -1e9, 1e-9])
def test_a_column_that_differs_only_by_rounding_is_constant(scale):
    train = np.array([[0.3], [0.1 + 0.2]] * 5000) * scale
    assert splits.standardise(train, [[0.4 * scale]]) == pytest.approx(0.1 * scale)


@pytest.mark.parametrize("column", [[1e-30, 3e-30], [1e12, 1e12 + 1]])
def test_a_small_but_real_spread_is_scaled(column):
    assert splits.standardise(np.c_[column]).ravel() == pytest.approx([-1, 1])
