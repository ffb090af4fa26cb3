"""What a chart draws and a table prints, against values worked by hand."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from helpers import plots


@pytest.fixture
def ax():
    return Figure().subplots()


def ticks(axis):
    return {tick.get_loc(): tick.label1.get_text() for tick in axis.get_major_ticks()}


@pytest.mark.parametrize("names", [["no", "yes"], ["a very long name indeed", "and another"]])
def test_a_confusion_matrix_has_the_true_classes_as_rows(ax, names):
    plots.confusion(ax, np.array([[9000, 1000], [3, 1]]), names)
    counts = {text.get_position(): text.get_text() for text in ax.texts}
    assert counts == {(0, 0): "9,000", (1, 0): "1,000", (0, 1): "3", (1, 1): "1"}
    np.testing.assert_allclose(ax.images[0].get_array(), [[0.9, 0.1], [0.75, 0.25]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("predicted class", "true class")
    assert ticks(ax.xaxis) == ticks(ax.yaxis) == dict(enumerate(names))
    assert [text.get_text() for text in ax.texts if text.get_color() == "white"] == ["9,000", "3"]


def test_a_class_with_no_rows_is_not_shaded_and_its_dollars_are_not_mathematics(ax):
    plots.confusion(ax, np.array([[1, 1], [0, 0]]), ["$1 to $5", "more"])
    assert ax.images[0].get_array().tolist() == [[0.5, 0.5], [0, 0]]
    assert ticks(ax.yaxis)[0] == r"\$1 to \$5"


def test_a_spread_has_each_names_runs_and_their_mean_on_its_row(ax):
    plots.spread(ax, {"a": [1, 2, 6], "b": [0, 0, 3]})
    names = ticks(ax.yaxis)
    drawn = [
        (line.get_label(), [(x, names[round(y)]) for x, y in line.get_xydata()])
        for line in ax.lines
    ]
    assert drawn == [
        ("one run", [(1, "a"), (2, "a"), (6, "a")]),
        ("mean", [(3, "a")]),
        ("one run", [(0, "b"), (0, "b"), (3, "b")]),
        ("mean", [(1, "b")]),
    ]
    assert ax.yaxis_inverted(), "the first name is at the top"


def test_a_table_puts_each_value_under_its_own_column(capsys):
    rows = {
        "first": {"runs": [1.0, 2.0, 6.0], "count": 7},
        2: {"count": np.int64(12), "tiny": -0.001, "runs": [0.5, np.nan]},
        "last": {"tiny": [0.126], "runs": "none"},
    }
    plots.print_table(rows, digits=2)
    assert capsys.readouterr().out.splitlines() == [
        "               runs   count   tiny",
        "first   3.00 ± 2.65       7       ",
        "2         undefined      12   0.00",
        "last           none           0.13",
    ]
