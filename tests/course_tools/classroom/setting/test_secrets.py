"""What a teacher keeps from the students stays out of release/."""

import nbformat
import pytest

from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import supporting_files
from course_tools.classroom.grade_command import grade
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    answer_quiz,
    cell,
    contents,
    release,
    rows,
    source_path,
)


def rewrite(folder, old, new):
    master = nbformat.read(source_path(folder, "quiz"), 4)
    test = cell(master, "double-test")
    test.source = test.source.replace(old, new)
    write_notebook(master, source_path(folder, "quiz"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("HIDDEN TESTS", "HIDDEN TEST", '"### BEGIN HIDDEN TESTS" exactly'),
        ("END HIDDEN TESTS", "END HIDEN TESTS", '"### END HIDDEN TESTS" exactly'),
        ("### BEGIN HIDDEN TESTS\n", "", 'with no "BEGIN HIDDEN TESTS"'),
    ],
)
def test_a_faulty_marker_stops_assign_and_names_the_cell(folder, old, new, cause):
    rewrite(folder, old, new)
    before = contents(folder)
    with pytest.raises(CourseError, match=rf"quiz.ipynb: cell 2 \(double-test\) .*{cause}"):
        release(folder)
    assert contents(folder) == before


def test_work_that_went_out_with_a_faulty_marker_is_still_graded(folder):
    rewrite(folder, "HIDDEN TESTS", "HIDDEN TEST")
    answer_quiz(folder, "Ann", "2 * x")
    grade(folder)
    assert rows(folder)["Ann"]["score"] == "3.0"


@pytest.mark.parametrize("name", ["quiz.py", "quiz.html", "quiz.ipynb.bak", "quiz.ipynb~"])
def test_a_copy_of_the_master_reaches_neither_the_students_nor_their_code(folder, name):
    master = source_path(folder, "quiz")
    master.with_name(name).write_text("Nothing secret yet.")
    release(folder)
    assert (folder / "release/quiz" / name).exists()
    master.with_name(name).write_bytes(master.read_bytes())
    release(folder)
    assert not (folder / "release/quiz" / name).exists()
    assert [path.as_posix() for path in supporting_files(master.parent)] == ["data/number.txt"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("old.txt", "### BEGIN SOLUTION"),
        ("Marking scheme.pdf", "%PDF"),
        ("week1_solutions.py", "x = 1"),
        ("data/answer-key.csv", "a,b"),
    ],
)
def test_answers_beside_a_master_stop_assign(folder, name, text):
    (folder / "source/quiz" / name).write_text(text)
    before = contents(folder)
    with pytest.raises(CourseError, match=f"Nothing was released.*{name.replace('/', '.')}"):
        release(folder)
    assert contents(folder) == before
