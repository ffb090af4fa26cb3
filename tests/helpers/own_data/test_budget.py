"""The limit on a contest's size, the quick contest and the bar."""

from dataclasses import replace

import ipywidgets
import numpy as np
import pytest

from helpers import SVM, OneVsRest, SoftmaxRegression, datasets, load_table
from helpers.own_data import progress
from helpers.own_data.contest import budget, contest
from helpers.own_data.contest.aims import Aim
from helpers.own_data.contest.methods import entrants
from helpers.own_data.refusal import Refusal

GLASS = load_table(datasets.path("glass.csv"), "type")
FIVE, HUNDRED = np.array([30, 12, 5, 2, 1]), 1 / np.arange(1, 101)


def shaped(rows, mix):
    y = np.repeat(np.arange(len(mix)), np.round(rows * mix / mix.sum()).astype(int))
    return replace(GLASS, X=np.broadcast_to(0.0, (len(y), 30)), y=y, groups=np.arange(len(y)))


def plan(table, size=None):
    return budget.plan(table, size, [0.1, 1, 10], entrants(Aim("balanced accuracy", table.y)))


def test_five_thousand_rows_of_five_classes_run_whole():
    assert len(plan(shaped(5000, FIVE)).rows) == 5000


@pytest.mark.parametrize("rows, mix", [(5000, HUNDRED), (300_000, HUNDRED), (300_000, FIVE)])
def test_a_large_contest_is_refused_and_a_quick_one_keeps_every_class(rows, mix):
    with pytest.raises(Refusal, match='(?s)glass.csv would take about.*SIZE = "quick"'):
        contest(table := shaped(rows, mix))
    assert len(plan(table, "full").rows) == len(table.y)

    quick = plan(table, "quick")
    counts, kept = np.bincount(table.y), np.bincount(table.y[quick.rows])
    assert quick.seconds <= budget.MOST_SECONDS and quick.bytes <= budget.MOST_BYTES
    assert len(set(quick.rows)) == len(quick.rows) and all(kept >= np.minimum(counts, 10))
    assert kept[0] / kept[1] == pytest.approx(counts[0] / counts[1], rel=0.05)


@pytest.mark.parametrize(
    "rbf", [lambda C: SVM(C, kernel="rbf"), lambda C: OneVsRest(SVM(C, kernel="rbf"))]
)
def test_an_rbf_candidate_counts_for_its_kernel_matrix(rbf):
    """It takes 3 s to fit 2,500 rows, and a contest makes 100 fits."""
    table = shaped(5000, np.array([9, 1]))
    with pytest.raises(Refusal, match=r"would take about \d+ minutes"):
        contest(table, only=[], more={"RBF": rbf})
    assert len(budget.plan(table, "quick", [1], {"RBF": rbf}).rows) < 4500


def test_the_results_of_a_sample_say_so(monkeypatch, capsys):
    monkeypatch.setattr(budget, "QUICK_SECONDS", 0)
    rows = np.tile(np.arange(len(GLASS.y)), 100)
    copies = replace(GLASS, X=GLASS.X[rows], y=GLASS.y[rows], groups=GLASS.groups[rows])
    results = contest(copies, size="quick", only=["softmax"])
    results.show_recalls()
    assert "glass.csv (a sample of 433 rows)" in capsys.readouterr().out
    assert "stratified sample, 433 of the 21,400 rows" in " ".join(repr(results).split())


@pytest.fixture
def bars(monkeypatch):
    made, real = [], ipywidgets.IntProgress
    monkeypatch.setattr(progress, "_PAUSE", 0)
    monkeypatch.setattr(ipywidgets, "IntProgress", lambda **kw: made.append(real(**kw)) or made[-1])
    return made


def doing(action):
    class Model(SoftmaxRegression):
        def fit(self, X, y):
            action()
            return super().fit(X, y)

    return {"only": [], "more": {"mine": Model}, "Cs": [0.1, 1]}


def test_the_bar_moves_with_each_fit(bars):
    seen = []
    contest(GLASS, **doing(lambda: seen.append(bars[0].value)))
    assert seen == list(range(70)) and (bars[0].value, bars[0].max) == (70, 70)
    assert bars[0].bar_style == "success"


@pytest.mark.parametrize(
    "error, raised", [(KeyboardInterrupt, KeyboardInterrupt), (MemoryError, Refusal)]
)
def test_a_contest_that_is_cut_short_leaves_its_bar_stopped(bars, error, raised):
    def stop():
        raise error

    with pytest.raises(raised):
        contest(GLASS, **doing(stop))
    assert bars[0].bar_style == "warning"
