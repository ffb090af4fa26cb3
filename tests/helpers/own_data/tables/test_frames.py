"""A data frame gives the table that its file gives."""

import io

import numpy as np
import pandas as pd
import pytest
import scipy.io.arff
from numpy.testing import assert_array_equal

from helpers import datasets, load_table


@pytest.mark.parametrize("options", [{}, {"dtype_backend": "numpy_nullable"}, {"dtype": str}])
@pytest.mark.parametrize("name, target", [("penguins", "sex"), ("glass", "type")])
def test_a_frame_reads_as_its_file(name, target, options):
    path = datasets.path(f"{name}.csv")
    frame = pd.read_csv(path, **options)
    ours, theirs = load_table(path, target, drop=2), load_table(frame, target, drop=2)
    assert_array_equal(theirs.X, ours.X)
    assert theirs.y.tolist() == ours.y.tolist()
    assert (theirs.feature_names, theirs.categories) == (ours.feature_names, ours.categories)
    assert frame.equals(pd.read_csv(path, **options))


def test_every_type_of_column():
    frame = pd.DataFrame(
        {
            "read": [1.234, np.nan, 2.5e-9],
            "exact": [1.234, 2.345, 3.456],  # no thousands, whatever the next column suggests
            "typed": ["1,5", None, "2,5"],
            "when": pd.to_datetime(["2020-01-01", None, None]),
            "flag": [True, False, True],
            "c": pd.Categorical(["a", "b", "Total"]),
        }
    )
    table = load_table(frame, "c")
    assert table.feature_names == ["read", "exact", "typed", "flag=False", "flag=True"]
    assert_array_equal(table.X[:, :2], frame[["read", "exact"]])
    assert_array_equal(table.X[:, 2], [1.5, np.nan, 2.5])
    assert table.y.tolist() == ["a", "b", "Total"]


def test_a_frame_without_names():
    table = load_table(pd.DataFrame([[0, 1], [1, 0], [0, 0], [1, 1]]), -1)
    assert table.y.tolist() == [1, 0, 0, 1] and not table.notes


def test_an_empty_frame_is_refused():
    with pytest.raises(ValueError, match="empty"):
        load_table(pd.DataFrame(columns=["x", "c"]), "c")


def test_the_line_offered_for_an_arff_file_reads_it(tmp_path):
    path = tmp_path / "t.arff"
    path.write_text("@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1.5,a\n?,b\n2,?\n")
    with pytest.raises(ValueError, match="ARFF") as error:
        load_table(path, "c")
    names = {"load_table": load_table, "pandas": pd, "scipy": scipy, "path": path, "target": "c"}
    table = eval(str(error.value).partition("read it by ")[2].rstrip("."), names)
    assert_array_equal(table.X, [[1.5], [np.nan]])
    assert table.y.tolist() == ["a", "b"]


def test_a_text_stream_is_refused():
    with pytest.raises(TypeError, match="a binary file or a data frame"):
        load_table(io.StringIO("x,c"), "c")
