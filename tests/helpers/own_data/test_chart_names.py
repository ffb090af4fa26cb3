"""A learner's names are drawn in a font that has them, or else numbered with a key."""

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import font_manager

from helpers.own_data import chart_names, charts
from helpers.sliders.lesson7 import CostOfAMiss

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # as a missing letter raises
CHARTS = {
    "counts": lambda pair: charts.plot_counts(np.repeat(pair, [3, 2])),
    "scores": lambda pair: charts.plot_scores(dict.fromkeys(pair, np.ones(2)), "cost"),
    "recalls": lambda pair: charts.plot_intervals({"SVM": np.ones((3, 2))}, pair, "t.csv"),
    "costs": lambda pair: CostOfAMiss([0.2, 0.7], [0, 1], pair).render(),
}


@pytest.fixture(autouse=True)
def only_the_fonts_that_matplotlib_ships(monkeypatch):
    fonts = font_manager.fontManager
    shipped = [font for font in fonts.ttflist if font.fname.startswith(mpl.get_data_path())]
    monkeypatch.setattr(fonts, "ttflist", shipped)
    with mpl.rc_context({"font.family": ["DejaVu Sans"]}):
        yield


@pytest.mark.parametrize("chart", CHARTS)
def test_names_that_no_font_has_get_the_same_key_in_every_chart(chart, capsys):
    CHARTS[chart](["良性", "恶性"])
    assert "#1 = 恶性, #2 = 良性" in capsys.readouterr().out


@pytest.mark.parametrize("chart", CHARTS)
def test_a_letter_that_only_another_font_has_is_drawn(chart, capsys):
    CHARTS[chart](["Ⓐ", "Ⓑ"])  # in STIX, but not in DejaVu Sans
    assert "#" not in capsys.readouterr().out


def test_only_the_names_that_need_it_are_numbered_or_shortened():
    given = ["良性", "да", "$5", "a name that is far too long, 2"]
    assert chart_names.chart_names(given) == ["#4", "да", r"\$5", "a name that… long, 2"]
