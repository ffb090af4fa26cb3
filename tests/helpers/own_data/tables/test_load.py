"""Our own data, saved as people and spreadsheets save it, reads as the clean file does."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from helpers.own_data.tables import first_rows, load_table

DATA = Path(__file__).parents[4] / "data"
TARGETS = {"penguins": "species", "glass": "type"}


def sample(name):
    header, *rows = csv.reader((DATA / f"{name}.csv").read_text().splitlines())
    return [header, *rows[3:8], *rows[8::12]]


def write(rows, sep=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=sep, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


def commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


def pad(rows, *cells):
    return [*cells, *[""] * (len(rows[0]) - len(cells))]


SAVED = {
    "semicolons": lambda r: write(r, ";"),
    "tabs": lambda r: write(r, "\t"),
    "bars": lambda r: write(r, "|"),
    "aligned": lambda r: "\n".join("".join(f"{c:>20}" for c in row) + " " for row in r),
    "tabs and spaces": lambda r: "\n".join(row[0] + "\t" + "  ".join(row[1:]) for row in r),
    "space after comma": lambda r: write(r).replace(",", ", "),
    "spaces before quotes": lambda r: "\n".join(", ".join(f'"{c}"' for c in row) for row in r),
    "all quoted": lambda r: write(r, quoting=csv.QUOTE_ALL),
    "single quotes": lambda r: write(r, quotechar="'", quoting=csv.QUOTE_ALL),
    "decimal commas": lambda r: write(commas(r), ";"),
    "decimal commas, quoted": lambda r: write(commas(r)),
    "decimal commas, spaces": lambda r: write(commas(r), " "),
    "crlf": lambda r: write(r).replace("\n", "\r\n"),
    "cr": lambda r: write(r).replace("\n", "\r"),
    "bom": lambda r: write(r).encode("utf-8-sig"),
    "utf-16": lambda r: write(r, "\t").encode("utf-16"),
    "utf-16 big end": lambda r: ("\ufeff" + write(r)).encode("utf-16-be"),
    "sep line": lambda r: "sep=;\n" + write(r, ";"),
    "empty rows": lambda r: write([[], r[0], [], *r[1:4], pad(r), *r[4:], pad(r), []]),
    "title": lambda r: "Field notes, 2009\nSecond copy\n\n" + write(r),
    "padded title": lambda r: write([pad(r, "Notes"), pad(r, "Rows", "30"), pad(r), *r], ";"),
    "comments": lambda r: "# a, b\n" + write(r[:5]) + "# second day, rain\n" + write(r[5:]),
    "numpy header": lambda r: "# " + write(r, " "),
    "units row": lambda r: write([r[0], ["-"] * len(r[0]), *r[1:]]),
    "header again": lambda r: write([*r[:9], r[0], *r[9:]]),
    "total": lambda r: write([*r, ["Total", *["99"] * (len(r[0]) - 1)]]),
    "footnotes": lambda r: write([*r, [], pad(r, "Source: a survey"), ["Checked", " twice"]]),
    "trailing separator": lambda r: write([[*row, ""] for row in r]),
    "trailing separator on data": lambda r: write([r[0], *([*row, ""] for row in r[1:])]),
    "trailing separator on header": lambda r: write([[*r[0], ""], *r[1:]]),
    "empty first column": lambda r: write([["", *row] for row in r]),
    "pandas index": lambda r: pd.DataFrame(r[1:], columns=r[0]).to_csv(),
    "spaced names": lambda r: write([[f" {name} " for name in r[0]], *r[1:]]),
    "empty for NA": lambda r: write(r).replace("NA", ""),
    "? for NA": lambda r: write(r).replace("NA", "?"),
}


def load(content, target, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return load_table(io.BytesIO(data), target, **options)


def expected(name, rows):
    frame = pd.read_csv(io.StringIO(write(rows)))
    y = frame.pop(TARGETS[name]).to_numpy()
    features = {}
    for column, values in frame.drop(columns="id", errors="ignore").items():
        if column in ("island", "sex"):
            for value in sorted(values.dropna().unique()):
                features[f"{column}={value}"] = np.where(values.isna(), np.nan, values == value)
        else:
            features[column] = values
    return np.column_stack(list(features.values())), y, list(features)


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(name, way):
    rows = sample(name)
    X, y, names = expected(name, rows)
    table = load(SAVED[way](rows), f" {TARGETS[name].upper()}")
    assert_array_equal(table.X, X)
    assert table.y.tolist() == y.tolist()
    assert table.feature_names == names


@pytest.mark.parametrize(
    "way, note",
    [
        ("title", "Left out rows 1, 2, taken for a title"),
        ("total", "taken for a total or a footnote: 'Total 99"),
        ("header again", "Left out row 10, taken for the header again"),
        ("units row", "Left out row 2, with no label"),
        ("decimal commas", "decimal comma"),
    ],
)
def test_what_is_skipped_is_reported(way, note):
    assert note in " ".join(load(SAVED[way](sample("penguins")), "species").notes)


@pytest.mark.parametrize("sep", ";\t|")
@pytest.mark.parametrize("top", ["size;colour;kind\n", "size, cm;colour;kind\n", ""])
def test_a_decimal_comma_in_every_row_is_no_separator(sep, top):
    text = top + "3,5;red;a\n4,5;blue;b\n" * 20
    table = load(text.replace(";", sep), -1, header=bool(top))
    assert table.X[:2].tolist() == [[3.5, 0, 1], [4.5, 1, 0]] and len(table.y) == 40


@pytest.mark.parametrize("cell", ["room {} b", "a|{}"])
def test_nor_is_a_mark_that_every_row_has_inside_a_word(cell):
    rows = "".join(f"{cell.format(i % 2)},{'ab'[i % 2]}\n" for i in range(40))
    assert list(first_rows(io.BytesIO(f"place,kind\n{rows}".encode()))) == ["place", "kind"]


def test_comments_have_no_say_in_the_separator():
    text = "# Made: today\n# By: me\nx,place,c\n" + "1.5,room 1 b,a\n2.5,room 2 b,b\n" * 9
    assert load(text, "c").feature_names == ["x", "place=room 1 b", "place=room 2 b"]


def test_row_names_as_r_writes_them():
    header, *rows = sample("penguins")
    table = load(write([header, *([i, *row] for i, row in enumerate(rows, 1))], " "), "species")
    assert_array_equal(table.X, expected("penguins", [header, *rows])[0])
    assert "taken for row names" in " ".join(table.notes)


@pytest.mark.parametrize("way", ["semicolons", "decimal commas", "aligned", "crlf"])
def test_without_a_header_columns_go_by_position(way):
    rows = sample("glass")
    X, y, _ = expected("glass", rows)
    table = load("Glass\n" + SAVED[way](rows[1:]), -1, header=False)
    assert_array_equal(table.X, X)
    assert_array_equal(table.y, y)
    assert table.feature_names == [f"column {i}" for i in range(1, 10)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "word", ["Adélie", "größe", "año", "Ærø", "ÄÖÜ", "€5", "µm", "°C", "m²", "l’œuf", "Þór", "è"]
)
def test_short_western_european_files(word, encoding):
    table = load(f"{word};c\n1,5;{word}\n2;b\n".encode(encoding), "c")
    assert table.feature_names == [word]
    assert table.y.tolist() == [word, "b"]
    assert ("Windows-1252" in repr(table)) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    text = (DATA / "abalone_old.csv").read_text() + "M,1,1,1,1,1,1,1,âgé\n"
    assert load(text.encode(encoding), "age").y[-1] == "âgé"


@pytest.mark.parametrize(
    "name, target, shape, classes",
    [
        ("glass", "type", (214, 9), [1, 2, 3, 5, 6, 7]),
        ("abalone_old", "age", (4177, 10), ["old", "young"]),
        ("penguins", "sex", (333, 11), ["female", "male"]),
        ("digits", "digit", (1797, 64), list(range(10))),
    ],
)
def test_the_shipped_tables(name, target, shape, classes):
    table = load_table(DATA / f"{name}.csv", target)
    assert table.X.shape == shape
    assert np.unique(table.y).tolist() == classes


def test_one_upload_gives_its_names_and_then_its_rows():
    upload = io.BytesIO(b"Title\nx,x, ,Kind\n1,2,3,a\n4,5,6,b\n")
    names = list(first_rows(upload))
    assert names == ["x (column 0)", "x (column 1)", "column 2", "Kind"]
    assert load_table(upload, names[3], drop=names[1]).X.tolist() == [[1, 3], [4, 6]]


def test_reading_needs_no_pandas_and_importing_no_decoder():
    code = (
        "import sys, helpers; early = {'charset_normalizer'} & set(sys.modules);"
        f"helpers.load_table({str(DATA / 'glass.csv')!r}, -1);"
        "print(early | {'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.floats(-1e300, 1e300)] * 2), min_size=2, max_size=8),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_numbers_survive_a_round_trip(values, sep, decimal_comma):
    values = [(0.5, 0.25), *values]
    rows = [["u", "v", "c"], *([*map(repr, row), "ab"[i % 2]] for i, row in enumerate(values))]
    assert_array_equal(load(write(commas(rows) if decimal_comma else rows, sep), "c").X, values)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*',,,;\t \n\n\n"#-.%12ab', "NA", "Total"])), st.booleans())
def test_any_text_gives_a_table_or_our_own_message(pieces, header):
    try:
        table = load("".join(pieces), -1, header=header)
    except ValueError as error:
        assert type(error) is ValueError and str(error).endswith(".")
    else:
        assert table.X.shape == (len(table.y), len(table.feature_names))


def test_a_wrong_path_names_the_folder_that_was_searched(tmp_path):
    with pytest.raises(FileNotFoundError, match=f"no file 'birds.csv' in .*{tmp_path.name}"):
        load_table(tmp_path / "birds.csv", "species")


def test_the_nearest_name_may_be_the_start_of_a_long_one(tmp_path):
    (tmp_path / "t.csv").write_text("Gewicht,Güte (Klasse)\n1,a\n2,b\n", encoding="utf-8")
    with pytest.raises(ValueError, match="nearest name is 'Güte"):
        load_table(tmp_path / "t.csv", "Gute")
