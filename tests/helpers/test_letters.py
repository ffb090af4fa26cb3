from string import ascii_uppercase

import numpy as np
import pytest

from helpers import datasets


def test_letters_are_the_files_rows_once_each():
    X, y = datasets.letters()
    table = np.loadtxt(datasets.path("letters.csv"), str, delimiter=",", skiprows=1)
    first = np.sort(np.unique(table, axis=0, return_index=True)[1])
    assert np.array_equal(X, table[first, 1:].astype(float)) and np.array_equal(y, table[first, 0])
    assert X.shape == np.unique(X, axis=0).shape == (18_668, 16)
    names, counts = np.unique(y, return_counts=True)
    assert "".join(names) == ascii_uppercase and counts.min() == 524


def test_each_language_shares_out_a_hundred_per_cent():
    table = np.loadtxt(datasets.path("letter_shares.csv"), str, delimiter=",", skiprows=1)
    assert "".join(table[:, 0]) == ascii_uppercase
    assert table[:, 1:].astype(float).sum(axis=0) == pytest.approx([100] * 6, abs=0.02)
    shares = datasets.letter_shares()
    assert list(shares) == ["English", "German", "French", "Polish", "Finnish", "Italian"]
    assert np.transpose(list(shares.values())) == pytest.approx(
        table[:, 1:].astype(float) / 100, abs=1e-4
    )


def test_dealt_sets_have_their_counts_and_labels_and_share_no_row():
    uneven = np.arange(26) * 10
    (X_even, y_even), (X, y) = datasets.deal_letters(150, uneven, seed=3)
    assert set(np.bincount(y_even)) == {150} and np.array_equal(np.bincount(y), uneven)
    assert len(np.unique(np.vstack([X_even, X]), axis=0)) == len(y_even) + len(y)
    truth = {tuple(row): letter for row, letter in zip(*datasets.letters())}
    assert [truth[tuple(row)] for row in X] == [ascii_uppercase[j] for j in y]


def test_a_dealt_set_depends_on_the_seed_and_not_on_later_counts():
    first = datasets.deal_letters(5, 7)[0][0]
    assert np.array_equal(first, datasets.deal_letters(5, 90)[0][0])
    assert not np.array_equal(first, datasets.deal_letters(5, 7, seed=1)[0][0])


@pytest.mark.parametrize(
    "counts, cause", [((300, 225), "524 rows of I, not 525"), ((2.5,), "whole"), ((-1,), "whole")]
)
def test_a_deal_that_cannot_be_made_says_why(counts, cause):
    with pytest.raises(ValueError, match=cause):
        datasets.deal_letters(*counts)
