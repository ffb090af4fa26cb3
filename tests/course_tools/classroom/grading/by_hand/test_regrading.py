"""Marks from the marking screen, through later runs and on to the students."""

import re
import shutil

import nbformat
import pytest

from course_tools.classroom.grade_command import grade
from course_tools.classroom.marking.mark_command import finish
from course_tools.classroom.returning.export import export
from tests.course_tools.classroom.classes import (
    answer_quiz,
    contents,
    fake_kernel,
    feedback,
    hand_in,
    quiz_with,
    release,
    report,
    rows,
    source_path,
    sql,
)
from tests.course_tools.classroom.downloads import CANVAS
from tests.course_tools.classroom.markers import CAUSE, RESULT, TEST, Marker, set_rubric

ANN, BEN = CANVAS.ids[:2]
DEADLINES = """\
[quiz]
time zone = UTC
due = 2020-01-01 17:00
late = 2 points
extension Extended = 2999-01-01 17:00
"""


@pytest.fixture(scope="module")
def template(template, tmp_path_factory):
    """Beside 3 points for code, Ann has the first two lines and a comment, and Ben the last."""
    folder = shutil.copytree(template, tmp_path_factory.mktemp("marked") / "class")
    set_rubric(folder, CAUSE, TEST, RESULT)
    answer_quiz(folder, ANN, "x + x", why="Because.")
    answer_quiz(folder, BEN, "x + x", why="Hence.")
    with fake_kernel():
        grade(folder)
    marker = Marker(folder)
    marker.tick(ANN, 0, 1)
    marker.tick(BEN, 2)
    marker.do(ANN, "comment", was="", now="Go on.")
    return folder


def regraded(folder):
    grade(folder)
    return [float(row["score"]) - 3 for row in rows(folder).values()]


def exported(folder):
    out = folder.parent / "out.csv"
    export(folder, "quiz", CANVAS.gradebook(folder.parent / "given.csv"), out)
    return CANVAS.marks(out)[:2]


def test_ticks_reach_the_export_at_once_and_the_feedback_when_marking_ends(folder, capsys):
    assert exported(folder) == ["15.00", "12.50"]
    assert "page is not up to date (run course grade)" in capsys.readouterr().out
    with fake_kernel(pytest.fail):
        finish(folder, "quiz")
    assert [row["score"] for row in rows(folder).values()] == ["6.0", "5.0"]
    page = re.sub("<[^>]*>", "", feedback(folder, ANN, "quiz"))
    assert "✓Names the cause" in page and "✓Proposes a fair test" in page and "Go on." in page
    assert "refute" not in page  # The teacher's own rubric is not published.
    exported(folder)
    assert "not up to date" not in capsys.readouterr().out

    marker = Marker(folder)  # Other ticks with the same sum make another page.
    marker.do(BEN, "tick", line=2, on=False)
    marker.tick(BEN, 1)
    exported(folder)
    assert f"not up to date (run course grade): {BEN}" in capsys.readouterr().out


@pytest.mark.parametrize("changed", ["source", f"submitted/{ANN}", f"autograded/{ANN}/quiz"])
def test_the_end_of_marking_leaves_changed_work_to_a_run(folder, capsys, changed):
    (path,) = (folder / changed).rglob("quiz.ipynb")
    path.write_text(path.read_text().replace("double(x)", "double(y)"))
    before = contents(folder)
    finish(folder, "quiz")
    assert "and the feedback, run `course grade" in capsys.readouterr().out
    assert contents(folder) == before


def test_the_end_of_marking_writes_what_a_run_would(folder, capsys):
    (folder / "deadlines.ini").write_text(DEADLINES)
    (folder / "submitted" / ANN / "quiz").mkdir()
    (folder / "submitted" / ANN / "quiz/timestamp.txt").write_text("2020-01-02 09:00")
    for student in ("Absent", "Extended"):
        (folder / "submitted" / student).mkdir()
    hand_in(folder, "Cy", quiz_with(folder, why="So.", **{"double-test": "pass"}), "quiz.ipynb")
    grade(folder)
    assert "Answers that wait for `course mark`: 1." in capsys.readouterr().out
    Marker(folder).tick(ANN, 2)
    twin = shutil.copytree(folder, folder.with_name("twin"))
    finish(folder, "quiz")
    grade(twin)
    assert rows(folder)[ANN]["score"] == "6.0" and "Edited" in report(folder)
    for path in [*twin.glob("*.csv"), twin / "report.txt", *twin.rglob("*.html")]:
        assert (folder / path.relative_to(twin)).read_bytes() == path.read_bytes()


def test_ticks_follow_their_lines_and_come_back_with_them(folder):
    set_rubric(folder, TEST.replace("2 points", "3.5 points").replace("fair", "sound"), CAUSE)
    assert regraded(folder) == [4.5, 0]
    assert f"{ANN}, quiz: Changed: from 6 of 8 to 7.5 of 8, in why." in report(folder)
    assert "Removed" not in report(folder) and "To check" not in report(folder)
    set_rubric(folder, CAUSE, TEST, RESULT)
    assert regraded(folder) == [3, 2]


def test_a_new_line_holds_the_export_until_the_answer_is_checked(folder, capsys):
    set_rubric(folder, "- **1 point.** Is brief.", CAUSE, TEST, RESULT)
    assert regraded(folder) == [3, 2]
    assert f"for {ANN}, {BEN}, the rubric has a new line" in report(folder)
    Marker(folder).tick(ANN, 0)
    assert exported(folder) == ["17.50", ""]
    assert f"since you marked it (run course mark): {BEN}" in capsys.readouterr().out


def test_a_changed_answer_keeps_its_mark_and_is_offered_again(folder):
    answer_quiz(folder, ANN, "x + x", why="Because of this.")
    answer_quiz(folder, BEN, "2 * x", why="Hence.")
    assert regraded(folder) == [3, 2]
    (line,) = report(folder).splitlines()
    assert f"since you marked why for {ANN}, the student has changed the answer" in line
    assert exported(folder) == ["", "12.50"]
    marker = Marker(folder)
    assert marker.marks[ANN]["doubt"] == "the student has changed the answer"
    marker.do(ANN, "keep")
    assert exported(folder) == ["15.00", "12.50"]


def test_a_question_that_is_reworded_twice_is_nobodys_own_work(folder):
    scheme = "\n".join([CAUSE, TEST, RESULT])

    def reword(words):
        master = nbformat.read(source_path(folder, "quiz"), 4)
        master.cells[2].source = words
        master.cells[3].source = f"{words}\n### BEGIN SOLUTION\n{scheme}\n### END SOLUTION"
        master.cells[1].source += "\nassert double(0) == 0"
        nbformat.write(master, source_path(folder, "quiz"))

    answer_quiz(folder, "Blank", "x + x")
    reword("And why is that?")
    release(folder)
    answer_quiz(folder, "Cy", "x + x")
    reword("Why?")  # and not released
    assert regraded(folder) == [3, 2, 0, 0]
    assert report(folder) == "Nothing to report.\n"
    assert "own" not in Marker(folder).reads(ANN)
    assert exported(folder) == ["15.00", "12.50"]


def test_a_mark_typed_in_formgrader_replaces_the_ticks(folder):
    sql(folder, "UPDATE grade SET manual_score = 0.5 WHERE manual_score = 3")
    set_rubric(folder, CAUSE, TEST, RESULT.replace("2 points", "1 point"))
    assert regraded(folder) == [0.5, 1]
    assert "Names the cause" not in feedback(folder, ANN, "quiz")
    assert Marker(folder).marks[ANN]["ticked"] is None


def test_marks_stand_when_the_rubric_goes(folder):
    set_rubric(folder, "Use your judgement.")
    assert regraded(folder) == [3, 2]


def test_typed_points_adjust_the_ticks_which_still_follow_the_rubric(folder):
    Marker(folder).do(ANN, "points", points=3.5)
    set_rubric(folder, CAUSE.replace("1 point", "2 points"), TEST, RESULT)
    assert regraded(folder) == [4.5, 2]
    assert "<td>Adjustment</td><td>+0.5</td>" in feedback(folder, ANN, "quiz")


def test_a_late_twin_gets_the_mark_until_it_is_taken_back(folder):
    answer_quiz(folder, "Cy", "x + x", why=" Because.\n")
    assert regraded(folder) == [3, 2, 3]
    assert "Cy, quiz: Identical" in report(folder) and "Go on." in feedback(folder, "Cy", "quiz")
    Marker(folder).do("Cy", "clear")
    assert regraded(folder) == [3, 2, 0]


def test_an_automatic_mark_is_overridden_and_given_back(folder):
    marker = Marker(folder, "quiz/double-test")
    marker.do(BEN, "points", points=1)
    marker.do(BEN, "comment", was="", now="Too slow.")
    assert regraded(folder) == [3, 0]
    assert "Too slow." in feedback(folder, BEN, "quiz")
    marker.do(BEN, "clear")
    assert regraded(folder) == [3, 2]
