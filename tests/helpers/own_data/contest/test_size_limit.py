"""The limit on a comparison's size, and a quick one's sample."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import SVM, OneVsRest, datasets, load_table
from helpers.own_data.contest import contest, size_limit
from helpers.own_data.contest.size_limit import within_limit
from helpers.own_data.refusal import Refusal

GLASS = load_table(datasets.path("glass.csv"), "type")
TWO = np.array([9, 1])
FIVE = np.array([30, 12, 5, 2, 1])
HUNDRED = 1 / np.arange(1, 101)


def shaped(rows, mix, features=30):
    y = np.repeat(np.arange(len(mix)), np.round(rows * mix / mix.sum()).astype(int))
    return replace(GLASS, X=np.broadcast_to(0.0, (len(y), features)), y=y, groups=np.arange(len(y)))


@pytest.mark.parametrize(
    "mix, features, limit", [(FIVE, 40, 10_000), (TWO, 200, 5_000), (TWO, 2, 50_000)]
)
def test_the_limit_is_on_rows_times_features_times_classes(mix, features, limit):
    table = shaped(limit, mix, features)
    assert within_limit(table, None, {}) is table
    with pytest.raises(Refusal, match=f'the limit is {limit:,}.\nSet SIZE = "quick"'):
        contest(shaped(limit + 50, mix, features))


@pytest.mark.parametrize("rows, mix", [(5000, HUNDRED), (100_000, HUNDRED), (100_000, FIVE)])
def test_a_sample_keeps_every_class_and_the_common_ones_in_proportion(rows, mix):
    table = shaped(rows, mix)
    assert within_limit(table, "full", {}) is table
    sample = within_limit(table, "quick", {})
    counts, kept = np.bincount(table.y), np.bincount(sample.y)
    assert np.array_equal(sample.y, table.y[sample.groups])
    assert len(set(sample.groups)) == len(sample.y) and all(kept >= np.minimum(counts, 10))
    assert kept[0] / kept[1] == pytest.approx(counts[0] / counts[1], rel=0.05)
    assert 0.99 < sample.X.size * len(mix) / 2_000_000 < 2


@pytest.mark.parametrize("size", [None, "quick"])
def test_a_table_that_no_sample_brings_near_the_limit_is_refused(size):
    with pytest.raises(Refusal, match="Drop some columns or merge some classes"):
        contest(shaped(5000, HUNDRED, features=500), size=size)


@pytest.mark.parametrize(
    "mix, rbf, limit",
    [
        (TWO, lambda C: SVM(C, kernel="rbf"), 4000),
        (FIVE, lambda C: OneVsRest(SVM(C, kernel="rbf")), 1788),
    ],
)
def test_an_rbf_candidate_lowers_the_limit(mix, rbf, limit):
    table = shaped(5000, mix)
    with pytest.raises(Refusal, match=f"the limit is {limit:,}"):
        contest(table, only=[], more={"RBF": rbf})
    assert limit - 5 <= len(within_limit(table, "quick", {"RBF": rbf}).y) <= limit


def test_the_results_of_a_sample_say_so(monkeypatch, capsys, figures):
    monkeypatch.setattr(size_limit, "MAX_SIZE", 107 * 20 * 6)
    results = contest(GLASS, size="quick", only=["softmax"])
    results.show_recalls()
    rows = 35 + 38 + 10 + 10 + 9 + 14  # half of each class, but ten of a rare one if it has them
    assert f"glass.csv (a sample of {rows} rows)" in capsys.readouterr().out
    assert f"stratified sample, {rows} of the 214 rows" in " ".join(repr(results).split())
