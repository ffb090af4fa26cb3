"""Each system's gradebook file: its students, the column for the marks, and what goes back."""

from decimal import Decimal

import pytest

from course_tools.classroom.systems.columns import choose_column, maximum_of
from course_tools.classroom.systems.recognition import read_gradebook, read_roster
from course_tools.errors import CourseError
from tests.course_tools.classroom.downloads import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    SYSTEMS,
    as_table,
    changed,
    extended,
    name_of,
)


@pytest.fixture
def read(tmp_path):
    def read(rows, **dialect):
        (tmp_path / "given.csv").write_bytes(as_table(rows, **dialect).encode())
        return read_gradebook(tmp_path / "given.csv")

    return read


def column_for_quiz(system, sheet, asked_for=None):
    return choose_column(system, sheet, "quiz", ["essay", "quiz"], asked_for)


def give_the_first_student(mark, system, sheet):
    first, *_ = system.people(sheet).values()
    system.fill(sheet, column_for_quiz(system, sheet), [(first.row, mark)])
    return [row.cells for row in [sheet.header, *sheet.rows]]


@pytest.mark.parametrize("made_up", SYSTEMS, ids=name_of)
def test_the_identity_columns_go_back_and_no_other_marks(read, made_up):
    expected = made_up.rows()
    expected[-5][made_up.column] = "7.50"
    assert give_the_first_student("7.50", *read(made_up.rows())) == made_up.upload(expected)


@pytest.mark.parametrize(
    ("own", "other", "separator", "written"),
    [
        ("6,00", "7", ",", "7,50"),
        ("", "6,5", "\t", "7,50"),
        ("", "7", ";", "7,50"),
        ("6.00", "7", ";", "7.50"),
        ("", "7", ",", "7.50"),
    ],
)
def test_marks_have_the_files_decimal_mark(read, own, other, separator, written):
    rows = [
        ["Student", "ID", "Section", "Essay (76)", "Quiz (77)"],
        ["Points Possible", "", "", "50", "20"],
        ["Zoé", "4001", "A", other, ""],
        ["Sam", "4003", "A", "", own],
    ]
    filled = give_the_first_student("7.50", *read(rows, delimiter=separator))
    assert [row[3] for row in filled[2:]] == [written, own]


def test_blackboards_maximum_shows_the_decimal_mark_if_no_cell_does(read):
    rows = [["Username", "Quiz [Total Pts: 20,5 Score] |12"], ["sam", ""]]
    assert give_the_first_student("7.50", *read(rows))[1] == ["sam", "7,50"]


def test_moodle_gets_no_decimal_comma_which_it_would_cut_off(read):
    filled = give_the_first_student("7.50", *read(changed(MOODLE, r2c4="6,50")))
    assert [row[MOODLE.column] for row in filled[1:3]] == ["7.50", "6.50"]


@pytest.mark.parametrize(
    ("text", "number"),
    [("8", "8"), ("20,50", "20.5"), ("1,000.25", "1000.25"), ("1.000,0", "1000")],
)
def test_a_maximum_as_it_is_spelled(read, text, number):
    system, sheet = read(changed(CANVAS, r2c6=text))
    assert maximum_of(column_for_quiz(system, sheet), sheet) == Decimal(number)


def test_the_column_is_never_guessed_among_several(read):
    system, sheet = read(changed(CANVAS, r0c6="Homework 1 (77)"))
    with pytest.raises(CourseError, match=r'(?s)"Essay \(76\)".*--column "Homework 1 \(77\)"'):
        column_for_quiz(system, sheet)
    with pytest.raises(CourseError, match="No column for points is Current Score"):
        column_for_quiz(system, sheet, "Current Score")
    for name in ("homework 1", "Homework 1 (77)"):
        assert column_for_quiz(system, sheet, name).index == 6


def test_the_only_column_is_taken_unless_it_is_named_like_another_assignment(read):
    assert column_for_quiz(*read(changed(CANVAS, r0c5="Notes", r0c6="Week 1 (77)"))).index == 6
    system, sheet = read(changed(CANVAS, r0c5="Notes", r0c6="First essay (77)"))
    with pytest.raises(CourseError, match="named like essay, not quiz"):
        column_for_quiz(system, sheet)


@pytest.mark.parametrize(("name", "login"), [("Student, Test", ""), ("Testnutzer", "4c96f" * 8)])
def test_canvass_test_student_is_no_student(read, name, login):
    system, sheet = read(changed(CANVAS, r7c0=name, r7c2="", r7c3=login))
    assert list(system.people(sheet)) == CANVAS.ids[:4]


@pytest.mark.parametrize("how", ["extension", "override"])
def test_moodle_gives_a_students_own_due_date(read, how):
    system, sheet = read(extended(how, "Thursday, 8 October 2026, 5:00 PM"))
    dates = {id: str(person.due) for id, person in system.people(sheet).items() if person.due}
    assert dates == {"701": "2026-10-08 17:00:00"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (changed(CANVAS, r2c6="0.00"), "maximum in .* is 0.00"),
        (changed(CANVAS, r2c6="1,000"), "maximum in .* is 1,000"),
        (CANVAS.rows()[:2] + CANVAS.rows()[3:], "maximum in .* is missing"),
        (changed(CANVAS, r3c1="4.00E+03"), "line 4: '4.00E.03' is not a student's id"),
        (changed(MOODLE, r0c7="When"), "lacks the column Last modified"),
        (changed(MOODLE, r0c0="Identifiant"), "language set to English"),
        (changed(BLACKBOARD, r0c5="Quiz [Total Pts: 20 Letter] |12"), "as a score"),
    ],
)
def test_a_gradebook_that_cannot_take_marks_is_refused(read, rows, cause):
    with pytest.raises(CourseError, match=cause):
        system, sheet = read(rows)
        system.people(sheet)
        maximum_of(column_for_quiz(system, sheet), sheet)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["ID", "Status", "Bewertung"], ["Teilnehmer/in701", "", ""]], "worksheet in German"),
        ([["ID", "Status", "Cijfer"], ["Deelnemer 701", "", ""]], "another language than English"),
        (changed(MOODLE, r0c8="Group"), "as groups"),
        (extended("override", "08.10.2026 17:00"), "line 2: the due date '08.10.2026 17:00'"),
    ],
)
def test_a_worksheet_is_refused_for_its_real_fault_and_as_a_roster_too(read, tmp_path, rows, cause):
    moodle, _ = read(MOODLE.rows())
    with pytest.raises(CourseError, match=cause):
        system, sheet = read(rows)
        system.people(sheet)
    with pytest.raises(CourseError, match=cause):
        read_roster(tmp_path / "given.csv", moodle)
