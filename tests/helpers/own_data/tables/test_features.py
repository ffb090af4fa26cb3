"""What load_table makes of each kind of column, and what it refuses."""

import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from helpers.own_data.tables import load_table, rows, text

DATA = Path(__file__).parents[4] / "data"
nan = np.nan


def load(text, target="c", **options):
    return load_table(io.BytesIO(text.encode()), target, **options)


def with_feature(cells, name="x", beside="7", sep=","):
    rows = [f'"{cell}"{sep}{beside}{sep}{"ab"[i % 2]}' for i, cell in enumerate(cells)]
    return load("\n".join([sep.join([name, "other", "c"]), *rows]))


def with_labels(labels):
    return load("x,c\n" + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels)))


def notes(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    "cells, options, values, note",
    [
        (["1,234.5", "2,000"], {}, [1234.5, 2000], "'2,000' in row 3 was read as 2000"),
        (["1.234,5", "2.000"], {"sep": ";"}, [1234.5, 2000], "read as 2000"),
        (["3,750", "900"], {"beside": "0.5"}, [3750, 900], "read as 3750"),
        (["3.750", "900"], {"beside": "0,5", "sep": ";"}, [3750, 900], "read as 3750"),
        (["3,750", "900"], {"beside": "0,5", "sep": ";"}, [3.75, 900], "decimal comma"),
        (["3.750", "900"], {"sep": "\t"}, [3.75, 900], "read as 3.75"),
        (["3.750", "900"], {}, [3.75, 900], ""),
        (["3\xa0750", "1'200", "1,23,456"], {}, [3750, 1200, 123456], ""),
        (["12%", "7.5 %"], {}, [12, 7.5], "'%' was taken off"),
        (["$1,200.50", "-$3", "($4)", "0"], {}, [1200.5, -3, -4, 0], "'$' was taken off"),
        (["3,5 €", "4 €"], {}, [3.5, 4], "'€' was taken off"),
        (["3750 g", "3800 g"], {}, [3750, 3800], "'g' was taken off"),
        (["−1", "+2", "1E-3", ".5"], {}, [-1, 2, 0.001, 0.5], ""),
        (["1", "", "NA", "?", "-", "None"], {}, [1, *[nan] * 5], "missing in 5 of the rows"),
        (["-999", "4", "-3"], {}, [nan, 4, -3], "taken for a missing value"),
        (["-99", "40000", "0"], {}, [nan, 40000, 0], "taken for a missing value"),
        (["-99", "-80", "4"], {}, [-99, -80, 4], "-99 was kept"),
        (["-9999.01", "4"], {}, [-9999.01, 4], ""),
    ],
)
def test_numbers_as_people_write_them(cells, options, values, note):
    table = with_feature(cells, **options)
    assert_array_equal(table.X[:, 0], values)
    assert note in notes(table) if note else "'x'" not in notes(table)


@pytest.mark.parametrize(
    "cells, sep, message",
    [
        (["1,234", "900"], ",", "'1,234' in row 2 could be 1234 or 1.234"),
        (["1.234", "2,345"], ",", "'2,345' in row 3 could be"),
        (["1.234", "900"], ";", "could be 1.234 or 1234"),
        (["1.5", "2,5"], ";", "mixes decimal marks: '1.5' in row 2 but '2,5' in row 3"),
        (["0.5", "50%"], ",", "mixes units"),
        (["$5", "€5"], ",", "mixes units"),
        (["1", "-inf"], ",", "'-inf' in row 3 is infinite"),
        (["1", "1e999"], ",", "infinite"),
        (["1", "2", "#DIV/0!"], ",", "'#DIV/0!' in row 4"),
        (["1.5", "2.5", "01-Mar"], ",", "'01-Mar' in row 4"),
    ],
)
def test_doubtful_numbers_are_refused(cells, sep, message):
    with pytest.raises(ValueError, match=message):
        with_feature(cells, sep=sep)


@pytest.mark.parametrize(
    "name, cells, reason",
    [
        ("id", range(1, 21), "numbers the rows"),
        ("index", range(1, 21), "numbers the rows"),
        ("row", np.random.default_rng(0).permutation(20), "numbers the rows"),
        ("Sample No.", range(100, 300, 7), "numbers the rows"),
        ("patientID", [907, 112, 908, 455], "by its name"),
        ("visit_date", [20200105, 20200211], "by its name"),
        ("x", [f"N{i}A" for i in range(8)], "identifier or free text"),
        ("x", ["2007-11-11", "2007-11-16"] * 4, "dates"),
        ("x", ["11.11.2007", "1.2.2008"] * 4, "dates"),
        ("x", ["5 June", "Nov 3, 2007"] * 4, "dates"),
        ("town", [f"t{i}" for i in range(101)] * 3, "101 values in 303 rows"),
        ("zip", [f"Z{i}" for i in range(40)] * 5, "by its name"),
        ("x", ["same"] * 4, "only value"),
        ("x", ["", "NA"], "empty"),
    ],
)
def test_columns_that_are_left_out(name, cells, reason):
    table = with_feature(cells, name)
    assert table.feature_names == ["other"]
    assert any(note.startswith(f"Left out {name!r}") and reason in note for note in table.notes)


@pytest.mark.parametrize(
    "name, values, warned",
    [
        ("mass", np.random.default_rng(0).choice(np.arange(2700, 6300), 30, replace=False), False),
        ("mass", np.arange(20) ** 2 + 2700, True),
        ("dose_mg", range(1, 16), True),
        ("year", range(2020, 2000, -1), True),
        ("rank", np.random.default_rng(0).permutation(20), True),
        ("has_id", [0, 1, 1, 0], False),
        ("visits_to_date", [3, 1, 3, 2], False),
        ("humid", [3, 1, 3, 2], False),
        ("ID", [1.5, 2.25], False),
    ],
)
def test_honest_measurements_are_kept(name, values, warned):
    table = with_feature(values, name)
    assert_array_equal(table.X[:, 0], values)
    assert ("If it is an identifier" in notes(table)) == warned


def numbered(name, numbers, labels):
    rows = [f"{number},{i * 0.37 % 1},{c}" for i, (number, c) in enumerate(zip(numbers, labels))]
    return load("\n".join([f"{name},other,c", *rows]))


@pytest.mark.parametrize(
    "name, numbers, labels, kept",
    [
        ("obs", range(60), "a" * 40 + "b" * 20, False),
        ("obs", range(60), ("a" * 10 + "b" * 5) * 4, False),
        ("accession", np.arange(60) ** 2, "a" * 40 + "b" * 20, False),
        ("obs", range(60), "aab" * 20, True),
        ("dose (mg)", range(60), "a" * 40 + "b" * 20, True),
        ("dose", range(12), "a" * 6 + "b" * 6, True),
        ("population", np.arange(60) ** 2, "a" * 30 + "baba" + "b" * 26, True),
    ],
)
def test_row_numbers_under_any_name_do_not_give_the_class_away(name, numbers, labels, kept):
    assert (name in numbered(name, numbers, labels).feature_names) == kept


def test_genotypes_are_not_merged_by_case():
    assert with_labels(["AA", "Aa", "aa", "Aa "] * 2).y.tolist() == ["AA", "Aa", "aa", "Aa"] * 2
    assert with_feature(["AaBb", "aabb"] * 2).feature_names[:2] == ["x=AaBb", "x=aabb"]


def test_categories_are_merged_and_encoded_with_their_gaps():
    table = with_feature(["mild", "None", "Mild ", "NA", "mild", "ｍｉｌｄ", "mild."])
    assert table.feature_names[:3] == ["x=None", "x=mild", "x=mild."]
    assert_array_equal(table.X[:, 1], [1, 0, 1, nan, 1, 1, 0])
    assert "merged as 'mild'" in notes(table) and "check the spelling" in notes(table)


def test_many_categories_are_encoded_if_they_recur():
    table = with_feature([f"country {i % 41}" for i in range(2000)], "country")
    assert table.categories == [list(range(41))] and (table.X[:, :41].sum(axis=1) == 1).all()


def test_categories_gives_the_positions_of_each_encoded_column():
    table = load_table(DATA / "penguins.csv", "species")
    groups = [[table.feature_names[j] for j in group] for group in table.categories]
    assert groups == [
        ["island=Biscoe", "island=Dream", "island=Torgersen"],
        ["sex=female", "sex=male"],
    ]
    assert load("x=1,x=2,c\n0,1,a\n1,0,b\n").categories == []


GRADES = "c,u,v\ngood,1.5,20\npoor,2.5,50\ngood,4.5,30\npoor,3.5,60\n"


@pytest.mark.parametrize(
    "last",
    [
        "average,2.1,35",
        "total,2.1,35",
        "mean,3,35",
        "sum,NA,3",
        "Count Basie,2.1,",
        "average,2.5,50",
    ],
)
def test_a_last_row_that_may_be_data_is_kept(last):
    table = load(GRADES + last)
    assert table.y[-1] == last.split(",")[0]
    assert "Row 6 was taken for data" in notes(table)


@pytest.mark.parametrize(
    "end, rows",
    [
        ("Total,12,160", 4),
        ("Total,,160", 4),
        ("average,3,40\nSum,12,160\nCount,4,4", 4),
        ("Total,see below,", 4),
        ("average,2,35\nTotal,14,195\nSource: a survey,,", 5),
    ],
)
def test_a_last_row_that_proves_to_be_a_total_is_left_out(end, rows):
    assert len(load(GRADES + end).y) == rows


def test_a_name_that_starts_like_a_total_is_kept():
    assert len(load("film,x,c\nUp,9,a\nJaws,12,b\nAlien,11,a\nTotal Recall,13,b\n").y) == 4


@pytest.mark.parametrize("values", [["1", "2", "3+"], ["market 1", "market 2"]])
def test_categories_with_digits_in_them(values):
    assert with_feature(values * 3).feature_names[:-1] == [f"x={value}" for value in values]


@pytest.mark.parametrize(
    "labels, y, note",
    [
        (["Old", "old", "old ", "old", "new"], [*["old"] * 4, "new"], "'old', 'Old', 'old '"),
        (["EU", "NA", "", "AS"], ["EU", "AS"], "rows 3, 4, with no label ('', 'NA'). If that is a"),
        (["None", "mild"] * 2, ["None", "mild"] * 2, "Kept 'None' as a class"),
        (["1", "1.0", "-1", "-1"], [1, 1, -1, -1], "spell one number"),
        (["1", "2", "1", "2", "two", "1"], ["1", "2", "1", "2", "two", "1"], "'two' (row 6)"),
        (["'-1'", "'1'"] * 2, [-1, 1] * 2, ""),
        (["'a, b'", " 'c'"] * 2, ["a, b", "c"] * 2, ""),
        (["'90s", "girls'"] * 2, ["'90s", "girls'"] * 2, ""),
        (["'90s", "rock 'n' roll", "girls'"] * 2, ["'90s", "rock 'n' roll", "girls'"] * 2, ""),
        (["\"a,'b',c\"", "d"] * 2, ["a,'b',c", "d"] * 2, ""),
        (["+", "-"] * 2, ["+", "-"] * 2, ""),
        (["0.5", "1.5"] * 2, ["0.5", "1.5"] * 2, ""),
        (["<$5$", "é"] * 2, ["<$5$", "é"] * 2, ""),
        ([*range(26)] * 3, [*range(26)] * 3, "taken as classes"),
    ],
)
def test_labels(labels, y, note):
    table = with_labels(labels)
    assert table.y.tolist() == y
    assert note in notes(table) if note else not table.notes


@pytest.mark.parametrize(
    "file, target, options, message",
    [
        ("abalone", "rings", {}, "measurements"),
        ("glass", "RI", {}, "measurements"),
        ("penguins", "body_mass_g", {}, "measurements"),
        ("penguins", "speceis", {}, "nearest name is 'species'"),
        ("penguins", "species", {"drop": "iland"}, "nearest name is 'island'"),
        ("penguins", "species", {"drop": [0]}, "is the target"),
        ("penguins", 8, {}, "from 0 to 7"),
        ("penguins", 0, {"header": False}, "in row 1.*header=True"),
    ],
)
def test_wrong_choices_of_column(file, target, options, message):
    with pytest.raises(ValueError, match=message):
        load_table(DATA / f"{file}.csv", target, **options)


@pytest.mark.parametrize("drop", ["Island", 1, np.int64(1), ["island"], (-7,)])
def test_drop_takes_one_column_or_several(drop):
    table = load_table(DATA / "penguins.csv", "species", drop)
    assert table.feature_names[0] == "bill_length_mm"
    assert "Left out, as asked: 'island'." in table.notes


@pytest.mark.parametrize(
    "text, target, message",
    [
        ("", "c", "is empty"),
        (" \n,,\n", "c", "is empty"),
        ("x,c\n", "c", "no rows"),
        ("c\na\nb\n", "c", "only one column"),
        ("x,c\n1,a\n2,A\n", "c", "only one class"),
        ("x,c\n1,\n2,?\n", "c", "no labels"),
        ("x,c\n1,p\n2,q\n3,r\n4,s\n", "c", "identifiers or free text"),
        ("x,c\nu,a\nu,b\n", "c", "No column is left.*only value"),
        ("x,c,c\n1,a,b\n2,b,a\n", "c", r"could be any of 'c \(column 1\)'"),
        ("1.5,a\n2.5,b\n3.5,a\n", 1, "header=False"),
        ("1.5,a\n2.5,b\n3.5,a\n", "c", "header=False"),
        ("x,y,c\n1,2,a\n3,b\n4,5,b\n", "c", "Row 3 has too few"),
        ("x,y,c\n1,2,a\n3,4,5,b\n4,5,b\n", "c", "Row 3 has too many"),
        ("id,mass,c\n1,3,750,a\n2,3,800,b\n", "c", "Row 2 has too many"),
        ("x,c\n" + "1,a\n2,b\n" * 150 + "1,a,,,,,9\n", "c", "Row 302 has too many"),
        ("sep=;\nTitle\n\nx;c\n1;a\n\n2;b\nlots;a\n", "c", "'lots' in row 8"),
        ('x,c\n1,"a\nb"\n2,b\nlots,b\n3,b\n', "c", "'lots' in row 4"),
        ('x,c\n1,a\n2,"b\n3,a\n', "c", "quotation marks on line 3"),
        ('x,c\n1,a\n"2" ,b\n3,a\n', "c", "line 3.*nothing between its closing mark"),
        ('[{"x": 1, "c": "a"}]', "c", "JSON"),
        ("% Iris\n\n@RELATION iris\n@attribute x real\n@data\n1,a\n", -1, "ARFF.*loadarff"),
        ("+1 1:0.5 3:2\n-1 2:1e-3\n", 0, "LIBSVM.*load_svmlight_file"),
        ("# made by hand\n0\n2 qid:1 1:1 3:2 # first\n", 0, "LIBSVM"),
        ("PK\x03\x04rest", "c", "workbook.*Save As"),
        ("x\0,\0c\0", "c", "NUL characters"),
        ("x," * 2500 + "c\n", "c", "2,500 columns"),
        ("1,a\n" * 500_002, 1, "500,000 rows"),
        ("x,c\n" + "".join(f"1,k{i}\n" for i in range(101)) * 3, "c", "limit is 100 classes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_files_that_are_refused(text, target, message):
    with pytest.raises(ValueError, match=message):
        load(text, target)


@pytest.mark.parametrize("module, what", [(text, "bytes"), (rows, "cells")])
def test_limits_of_size(monkeypatch, module, what):
    monkeypatch.setattr(module, f"MAX_{what.upper()}", 1000)
    with pytest.raises(ValueError, match=f"more than 1,000 {what}"):
        load_table(DATA / "glass.csv", "type")


def test_a_title_with_a_comma_above_a_table_of_words():
    table = load("Survey, May\nu,v,c\n" + "p,r,a\nq,s,b\n" * 2)
    assert table.feature_names == ["u=p", "u=q", "v=r", "v=s"]


def test_the_repr_says_what_was_read():
    assert repr(load("x,c\n1,a\n?,a\n2,b\n3,b\n")).splitlines() == [
        "4 rows, 1 feature, 2 classes",
        "Classes: 'a' (2), 'b' (2)",
        "Features: 'x'",
        "- 'x' is missing in 1 of the rows ('?').",
    ]


def test_columns_with_the_same_values_share_one_note():
    notes = load_table(DATA / "thyroid.csv", "diagnosis").notes
    sex, yes_or_no = [note for note in notes if "one-hot" in note]
    assert sex == "'sex' was one-hot encoded: 'F', 'M'."
    assert yes_or_no.startswith("'on_thyroxine', ")
    assert yes_or_no.endswith("and 5 more were each one-hot encoded: 'f', 't'.")
