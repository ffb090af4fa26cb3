"""A named encoding is obeyed, and an assumed one is owned up to."""

import io

import pytest

from helpers import load_table


def load(labels, saved_as, name="c", **options):
    text = f"x,{name}\n" + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels * 2))
    return load_table(io.BytesIO(text.encode(saved_as)), name, **options)


@pytest.mark.parametrize(
    "encoding, name, labels",
    [
        ("gbk", "合格", ["是", "否"]),
        ("Shift-JIS", "種類", ["イカ", "ツカ"]),
        ("cp1251", "класс", ["да", "нет"]),
        ("cp1250", "jakość", ["zła", "dość"]),
        ("utf-16-le", "größe", ["groß", "klein"]),
    ],
)
def test_the_error_leads_to_the_encoding_that_reads_the_file(encoding, name, labels):
    with pytest.raises(ValueError, match="(Windows-1252|NUL).*encoding="):
        load(labels, encoding, name)
    table = load(labels, encoding, name, encoding=encoding)
    assert table.y.tolist() == labels * 2 and not table.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_byte_order_mark_is_no_part_of_a_name(encoding):
    assert load(["a", "b"], "utf-8-sig", encoding=encoding).feature_names == ["x"]


@pytest.mark.parametrize("encoding, cause", [("utf-8", "position"), ("klingon", "unknown")])
def test_a_wrong_name_is_refused(encoding, cause):
    with pytest.raises(ValueError, match=f"cannot be read as '{encoding}'.*{cause}"):
        load(["是", "否"], "gbk", encoding=encoding)


@pytest.mark.parametrize(
    "encoding, labels",
    [("shift_jis", ["イカ", "ツカ"]), ("shift_jis", ["窟", "径"]), ("gbk", ["是", "淑"])],
)
def test_words_that_a_wrong_encoding_makes_alike_are_not_merged(encoding, labels):
    table = load(labels, encoding)
    assert len(set(table.y)) == 2 and "Windows-1252" in repr(table)
    rows = f"x,c\n{labels[0]},a\n{labels[1]},b\n".encode(encoding)
    assert load_table(io.BytesIO(rows), "c").categories == [[0, 1]]


@pytest.mark.parametrize("spellings", [["été", "Été", "ÉTÉ "], ["não", "Não\xa0"], ["a", "A"]])
def test_western_words_are_merged_without_a_named_encoding(spellings):
    assert set(load([*spellings, "sí"], "cp1252").y) == {spellings[0], "sí"}
