"""The bar under which a comparison runs."""

import ipywidgets
import pytest

from helpers import SoftmaxRegression, datasets, load_table
from helpers.own_data import progress
from helpers.own_data.contest import contest
from helpers.own_data.refusal import Refusal

GLASS = load_table(datasets.path("glass.csv"), "type")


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
def test_a_comparison_that_is_cut_short_leaves_its_bar_stopped(bars, error, raised):
    def stop():
        raise error

    with pytest.raises(raised):
        contest(GLASS, **doing(stop))
    assert bars[0].bar_style == "warning"


def test_a_script_prints_no_widget(capsys):
    contest(GLASS, only=["baseline"])
    assert capsys.readouterr().out == ""
