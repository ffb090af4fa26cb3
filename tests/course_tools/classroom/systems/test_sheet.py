"""A gradebook file is read however it was saved, and goes back in the same form."""

import codecs
import csv
import io

import pytest

from course_tools.classroom.systems.sheet import read_sheet
from course_tools.errors import CourseError
from tests.course_tools.classroom.downloads import as_table

ROWS = [["ID", "Name", "Mark"], ["007", 'Núñez, "Zoé"\n=A1', "7,5"], ["8", " Sam; Test ", ""]]


def read(tmp_path, content):
    (tmp_path / "given.csv").write_bytes(content)
    return read_sheet(tmp_path / "given.csv", [("id", "name")])


@pytest.mark.parametrize(
    ("encoding", "dialect"),
    [
        ("utf-8", {}),
        ("utf-8-sig", {"delimiter": ";"}),
        ("cp1252", {"delimiter": ";"}),
        ("utf-16", {"delimiter": "\t", "quoting": csv.QUOTE_ALL}),
    ],
)
def test_the_encoding_the_separator_and_the_quoting_go_back(tmp_path, encoding, dialect):
    content = as_table(ROWS, **dialect).encode(encoding)
    sheet = read(tmp_path, content)
    assert [list(row) for row in sheet.rows] == [
        ["007", 'Núñez, "Zoé" =A1', "7,5"],
        ["8", "Sam; Test", ""],
    ]
    assert [row.line for row in sheet.rows] == [2, 4]
    sheet.write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == content


@pytest.mark.parametrize(
    "content",
    [
        as_table(ROWS, lineterminator="\n").encode(),
        as_table(ROWS, lineterminator="\r\r\n").encode(),
        as_table(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
        as_table([["Marks"], [], *ROWS, ["", "", ""]]).encode(),
        as_table([ROWS[0], ROWS[1] + [""], ROWS[2][:2]]).encode(),
        codecs.BOM_UTF16_BE + as_table(ROWS).encode("utf-16-be"),
    ],
    ids=["LF", "CR CR LF", "CR", "a title and empty rows", "ragged", "big-endian"],
)
def test_the_header_comes_first_and_every_cell_stays(tmp_path, content):
    sheet = read(tmp_path, content)
    sheet.write(tmp_path / "out.csv")
    text = (tmp_path / "out.csv").read_bytes().decode(sheet.encoding)
    assert list(csv.reader(io.StringIO(text, newline=""))) == ROWS


def test_a_cell_can_hold_a_whole_essay(tmp_path):
    essay = "word" * 50_000
    assert read(tmp_path, f"id,name\n1,{essay}".encode()).rows[0][1] == essay


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'id,name\n1,Ann\n2,"Ben\n3,Cy\n', "line 2: the next row has a stray quotation mark"),
        (b"id,name\n1,Test, Sam\n", "line 2: it has more cells"),
        (b"PK\x03\x04\x14\x00\x00", "not a table of text"),
        ("id,name\n1,丄".encode("gbk"), "not a table of text"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, content, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)
