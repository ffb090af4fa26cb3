"""Survey exports, other scripts' digits, very wide tables, and files that are no tables."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from helpers.own_data.tables import first_rows, load_table

TICKS = ["1,2", "3", "2,4", "1"]
BOTH_READINGS = "'1,2' in row 2 could be the number 1.2, or the ticked boxes 1 and 2"
ANSWERS = [f"{20 + i},{['red', 'blue'][i % 2]},{'yn'[i % 3 > 0]}" for i in range(12)]
WORDING = "How old are you?,Which colour?,Would you come again?"
CODES = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in (1, 2, 3))


def file(*lines):
    return io.BytesIO("\n".join(lines).encode())


def column(values, beside="7", sep=","):
    rows = [f'"{cell}"{sep}"{beside}"{sep}{"ab"[i % 2]}' for i, cell in enumerate(values)]
    return file(sep.join(["x", "other", "c"]), *rows)


@pytest.mark.parametrize(
    "beside, sep", [("7", ","), ("0.5", ","), ("2,3", ","), ("0.5", ";"), ("0.5", "\t")]
)
def test_ticked_boxes_are_not_read_as_decimals(beside, sep):
    with pytest.raises(ValueError, match=f"{BOTH_READINGS}.*with a point.*drop="):
        load_table(column(TICKS, beside, sep), "c")


def test_ticked_boxes_in_a_data_frame():
    with pytest.raises(ValueError, match="ticked boxes 1 and 2"):
        load_table(pd.read_csv(column(TICKS)), "c")


def test_dropped_boxes_leave_the_other_columns_their_decimal_point():
    assert load_table(column(TICKS, "1.250"), "c", drop="x").X[0].tolist() == [1.25]


@pytest.mark.parametrize(
    "values, beside, sep",
    [(TICKS, "7", ";"), (TICKS, "7", "\t"), (TICKS, "3,05", ","), (["1,2", "4,1"], "7", ",")],
)
def test_where_a_decimal_comma_is_likely_a_note_names_both_readings(values, beside, sep):
    table = load_table(column(values, beside, sep), "c")
    assert table.X[0, 0] == 1.2 and BOTH_READINGS in " ".join(table.notes)


@pytest.mark.parametrize("proof", ["2,2", "3,0", "3,05", "120,5"])
def test_one_cell_that_lists_no_boxes_settles_its_column(proof):
    table = load_table(column(["1,2", proof]), "c")
    assert table.X[0, 0] == 1.2 and "boxes" not in " ".join(table.notes)


@pytest.mark.parametrize("longer", ["1,2,4", "1, 2"])
def test_a_list_that_is_no_number_gets_the_same_advice(longer):
    with pytest.raises(ValueError, match=f"'{longer}' in row 6.*each box its own column"):
        load_table(column([*TICKS, longer]), "c")


@pytest.mark.parametrize(
    "extra, rows",
    [
        ([WORDING, CODES], "rows 2, 3"),
        ([CODES], "row 2"),
        ([WORDING], "row 2"),
        (["years,,"], "row 2"),
        ([WORDING, "years,name,yes or no"], "rows 2, 3"),
    ],
)
def test_extra_header_rows_are_named(extra, rows):
    survey = file("Q1,Q2,Q3", *extra, *ANSWERS)
    for read in (first_rows, lambda source: load_table(source, "Q3")):
        with pytest.raises(ValueError, match=f"more header, in {rows}: .*Delete them") as refusal:
            read(survey)
        assert "drop" not in str(refusal.value)


def test_a_survey_of_words_alone_does_not_gain_a_class_from_its_wording():
    answers = [f"{['young', 'old'][i < 6]}{row[2:]}" for i, row in enumerate(ANSWERS)]
    with pytest.raises(ValueError, match="more header, in row 2"):
        load_table(file("Q1,Q2,Q3", WORDING, *answers), "Q3")


def test_a_survey_in_a_data_frame():
    with pytest.raises(ValueError, match="more header, in rows 1, 2"):
        load_table(pd.read_csv(file("Q1,Q2,Q3", WORDING, CODES, *ANSWERS)), "Q3")


def test_a_first_row_of_data_is_not_taken_for_more_header():
    assert len(load_table(file("Q1,Q2,Q3", "NA,green,maybe", *ANSWERS), "Q3").y) == 13
    with pytest.raises(ValueError, match="holds numbers, but also 'ten' in row 2"):
        load_table(file("Q1,Q2,Q3", "ten,red,y", *ANSWERS), "Q3")


def test_digits_of_other_scripts():
    written = ["３０", "30", "－１．５", "１，２００．５", "٤٫٥", "४२", "ＮＡ", "　７　"]
    values = [30, 30, -1.5, 1200.5, 4.5, 42, np.nan, 7]
    assert_array_equal(load_table(column(written), "c").X[:, 0], values)


def test_wide_digits_as_labels():
    table = load_table(file("x,c", "1.5,１", "2.5,２", "3.5,１", "4.5,2"), "c")
    assert table.y.tolist() == [1, 2, 1, 2]


@pytest.mark.parametrize("cell", ["10²", "1½", "①"])
def test_a_power_or_a_fraction_is_not_run_into_digits(cell):
    with pytest.raises(ValueError, match=f"also '{cell}'"):
        load_table(column(["1.5", "2.5", cell]), "c")


@pytest.mark.parametrize("sep, cell", [(",", '"a, b"'), (";", "0.5"), ("\t", "1"), ("  ", "0.5")])
def test_a_very_wide_table_is_refused_by_its_first_rows(sep, cell):
    """Parsing it whole would end at the unclosed quotation mark, with another message."""
    with pytest.raises(ValueError, match="more than 2,500 columns"):
        load_table(file("A title", *[sep.join([cell] * 60_000)] * 3, '"'), -1)


@pytest.mark.parametrize("sep, quote", [(",", '"'), ("\t", "")])
def test_a_long_text_is_not_taken_for_many_columns(sep, quote):
    rows = [
        sep.join([f"{i}.5", f"{quote}{'so, ' * 3000}{i}{quote}", "ab"[i % 2]]) for i in range(6)
    ]
    assert load_table(file(sep.join(["x", "essay", "c"]), *rows), "c").feature_names == ["x"]


@pytest.mark.parametrize(
    "content, kind",
    [
        (b"%PDF-1.4\n1 0 obj\n", "This is a PDF"),
        (b"\x89PNG\r\n\x1a\n\0", "This is a picture"),
        (gzip.compress(b"x,c\n1,a\n", mtime=0), "probably not a table"),
        (b"\x93NUMPY\x01\x00\x81\x8d\x90", "not text in UTF-8"),
    ],
    ids=["pdf", "png", "gzip", "other"],
)
def test_a_file_of_another_kind_is_named(content, kind):
    with pytest.raises(ValueError, match=f"{kind}.*CSV"):
        first_rows(io.BytesIO(content))
