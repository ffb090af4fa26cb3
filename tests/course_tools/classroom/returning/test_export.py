"""Returning marks: to the right row, over no mark that somebody typed, and never unnoticed."""

import json
import os
import re
import shutil
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pytest

from course_tools.classroom.collecting.collect import collect
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading import late_penalties
from course_tools.classroom.returning.export import export
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    contents,
    fake_kernel,
    feedback,
    report,
    sql,
)
from tests.course_tools.classroom.downloads import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    SYSTEMS,
    Moodle,
    changed,
    extended,
    name_of,
    notebook,
    pack,
)
from tests.released.class_folder import open_gradebook


def mark(folder, student, points):
    with open_gradebook(folder) as book:
        book.find_grade("why", "quiz", "quiz", student).manual_score = points
        book.db.commit()


@pytest.fixture(scope="module")
def graded(template, tmp_path_factory):
    """In each system, the first student has 3 of 8 points and the second has an unmarked answer."""
    base = tmp_path_factory.mktemp("graded")
    folder = shutil.copytree(template, base / "class")
    for system in SYSTEMS:
        files = system.files(0, notebook(folder)) | system.files(1, notebook(folder, why="Hence."))
        roster = system.gradebook(base / "roster.csv", system.rows()[:-3])
        collect(folder, "quiz", pack(base / "download.zip", files), roster=roster)
    for absent in ("4005", "nshow"):
        (folder / "submitted" / absent).mkdir()
    with fake_kernel():
        grade(folder)
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    with fake_kernel():
        yield shutil.copytree(graded, tmp_path / "class")


@pytest.fixture
def send(folder, tmp_path, capsys):
    def send(system, rows=None, **options):
        """The marks, and what was said."""
        capsys.readouterr()
        given = system.gradebook(tmp_path / "given.csv", rows)
        before = given.read_bytes()
        export(folder, "quiz", given, tmp_path / "out.csv", **options)
        assert given.read_bytes() == before
        return system.marks(tmp_path / "out.csv"), capsys.readouterr().out

    return send


def set_due(folder, due, more=""):
    rule = f"[quiz]\ndue = {due}\ntime zone = UTC\nlate = 1 point a day\n{more}\n"
    (folder / "deadlines.ini").write_text(rule)


def packed(folder):
    with ZipFile(folder.parent / "out-feedback.zip") as archive:
        return archive.namelist()


def page_text(folder, student):
    return re.sub("<[^>]*>", "", feedback(folder, student, "quiz"))


@pytest.mark.parametrize("system", SYSTEMS, ids=name_of)
def test_the_report_names_unmarked_answers_and_who_gets_no_mark(send, system):
    marks, said = send(system)
    assert marks[:3] == ["7.50", "7.50", system.rows()[-1][system.column]]
    assert f"corrects this): {system.ids[1]} (一 测试) has 1." in said
    why = "is due" if system is CANVAS else "--roster)"
    assert f"{why}: {system.ids[2]} (Sam Test); {system.ids[3]} (Sam Test)" in said


def test_half_a_hundredth_rounds_in_the_students_favour(folder, send):
    mark(folder, "4001", 0.01)  # 3.01 of 8 is 7.525 of 20
    assert send(CANVAS)[0][0] == "7.53"


def test_marks_older_than_the_work_are_held_back(folder, tmp_path, send):
    files = CANVAS.files(0, notebook(folder, "x + x"), 6)
    files |= CANVAS.files(2, notebook(folder)) | CANVAS.files(4, notebook(folder))
    collect(folder, "quiz", pack(tmp_path / "later.zip", files))
    marks, said = send(CANVAS)
    assert marks == ["", "7.50", "", "", ""]
    assert "(run course grade): 4001 (Zoé Test-Núñez); 4005 (No Show)." in said
    assert "not graded yet (run course grade): 4003 (Sam Test)." in said
    with ZipFile(tmp_path / "out-feedback.zip") as archive:
        assert archive.namelist() == ["一测试_4002_9051_quiz.html"]
    grade(folder)
    assert send(CANVAS)[0] == ["7.50", "7.50", "7.50", "", "7.50"]


def test_marks_older_than_a_late_flag_or_an_extension_are_held_back(folder, tmp_path, send):
    set_due(folder, "2020-01-01 12:00")
    collect(
        folder, "quiz", pack(tmp_path / "x.zip", CANVAS.files(0, notebook(folder), 6, late=True))
    )
    before = contents(folder)
    assert send(CANVAS)[0] == ["", "7.50", "", "", "0.00"]
    (folder / "exported.json").rename(tmp_path / "exported.json")
    assert contents(folder) == before
    (tmp_path / "exported.json").rename(folder / "exported.json")
    grade(folder)
    assert send(CANVAS)[0] == ["5.00", "7.50", "", "", "0.00"]
    set_due(folder, "2020-01-01 12:00", "extension 4005 = 2999-01-01 12:00")
    assert send(CANVAS)[0] == ["5.00", "7.50", "", "", ""]


def test_a_mark_does_not_stay_with_the_old_name_of_a_folder(folder, send):
    (folder / "submitted/4001").rename(folder / "submitted/4003")
    grade(folder)
    marks, said = send(CANVAS)
    assert marks[:3] == ["", "7.50", "7.50"] and "no longer in submitted/: 4001" in said


def test_a_mark_entered_since_the_last_run_counts_but_its_old_page_is_held_back(
    folder, tmp_path, send
):
    mark(folder, "702", 6)
    marks, said = send(MOODLE)
    assert marks[1] == "22.50"
    assert "not up to date" in said and "Above the column's" in said and "unmarked" not in said
    with ZipFile(tmp_path / "out-feedback.zip") as archive:
        assert archive.namelist() == ["Zoé Test Núñez_701_assignsubmission_file_/quiz.html"]


def test_a_penalty_is_taken_off_down_to_nothing(folder, send):
    with open_gradebook(folder) as book:
        for student, penalty in [("ztest", 1), ("ceshi", 9)]:
            book.find_submission_notebook("quiz", "quiz", student).late_submission_penalty = penalty
        book.db.commit()
    assert send(BLACKBOARD)[0][:2] == ["5.00", "0.00"]


def test_marks_that_the_file_already_has(send):
    marks, said = send(CANVAS, changed(CANVAS, r3c6="EX", r4c6="7.5", r7c6="18"))
    assert marks == ["EX", "7.5", "", "", "18"]
    assert "excused: 4001" in said and "4005 (No Show) has 18, where grading gives 0.00" in said
    marks, said = send(CANVAS)
    assert marks[4] == "0.00" and "Handed in nothing: 4005" in said


def test_a_zero_for_work_that_could_not_be_graded_is_named(folder, tmp_path, send):
    collect(folder, "quiz", pack(tmp_path / "x.zip", CANVAS.files(2, "PK", name="work.zip")))
    grade(folder)
    marks, said = send(CANVAS)
    assert marks[2] == "0.00" and "could be graded (see report.txt): 4003 (Sam Test)." in said


def test_a_number_that_is_someone_elses_gets_no_mark(send):
    marks, said = send(MOODLE, changed(MOODLE, r1c1="Another Person", r3c0="Participant 4001"))
    assert marks == ["", "7.50", "", "", ""]
    assert "another name: 701 (Another Person), from Zoé Test-Núñez" in said


def test_a_student_whom_the_file_lacks_is_named(send):
    assert "no row for them: 4002" in send(CANVAS, changed(CANVAS, r4c1="9999"))[1]


def test_moodles_marks_go_back_under_that_assignments_numbers(folder, tmp_path, capsys):
    files = MOODLE.files(0, notebook(folder))
    roster = MOODLE.gradebook(tmp_path / "first.csv")
    collect(folder, "quiz", pack(tmp_path / "first.zip", files), roster=roster)
    shutil.copytree(folder / "source/quiz", folder / "source/second")
    later = Moodle()
    later.ids = ["815", "814", "813", "812", "811"]
    worksheet = later.gradebook(tmp_path / "second.csv")
    archive = pack(tmp_path / "second.zip", later.files(3, notebook(folder)))
    collect(folder, "second", archive, roster=worksheet)
    grade(folder)
    export(folder, "second", worksheet, tmp_path / "out.csv")
    assert later.marks(tmp_path / "out.csv") == ["", "", "", "7.50", ""]
    with ZipFile(tmp_path / "out-feedback.zip") as archive:
        assert b"Feedback for 704" in archive.read("Sam Test_812_assignsubmission_file_/quiz.html")
    assert "815 (Zoé Test-Núñez) in folder 701" in capsys.readouterr().out
    rule = "[second]\ndue = 2020-01-01 12:00\ntime zone = UTC\nlate = zero\n"
    (folder / "deadlines.ini").write_text(rule + "extension 812 = 2999-01-01 12:00\n")
    grade(folder, student="812")
    assert sql(folder, "SELECT student_id FROM submitted_assignment WHERE extension") == [("704",)]
    with pytest.raises(CourseError, match="Nobody in"):
        export(folder, "quiz", worksheet, tmp_path / "out.csv")


def test_only_an_earlier_export_is_overwritten(folder, tmp_path):
    given = CANVAS.gradebook(tmp_path / "x-feedback.zip")
    (tmp_path / "link.csv").symlink_to(given)
    CANVAS.gradebook(tmp_path / "last-year.csv")
    pack(tmp_path / "own-feedback.zip", {"notes.txt": "Mine."})
    export(folder, "quiz", given, tmp_path / "edited.csv")
    with ZipFile(tmp_path / "edited-feedback.zip", "a") as archive:
        archive.writestr("notes.txt", "Mine.")
    before = contents(tmp_path)
    for out, cause in [
        (given, "that you gave"),
        (tmp_path / "link.csv", "that you gave"),
        (tmp_path / "x.csv", "that you gave"),
        (folder / "gradebook.db", "is not as an export"),
        (folder / "grades.csv", "is not as an export"),
        (tmp_path / "last-year.csv", "last-year.csv is there"),
        (tmp_path / "own.csv", "own-feedback.zip is there"),
        (tmp_path / "edited.csv", "edited-feedback.zip is there"),
        (folder, "is a folder"),
        (tmp_path / "none" / "out.csv", "no folder"),
    ]:
        with pytest.raises(CourseError, match=cause):
            export(folder, "quiz", given, out)
    assert contents(tmp_path) == before


def test_before_grading_there_is_nothing_to_export(folder, send):
    (folder / "gradebook.db").unlink()
    with pytest.raises(CourseError, match="Run course grade first"):
        send(CANVAS)


def test_a_file_counts_only_for_the_assignment_that_it_was_handed_in_for(folder, tmp_path, send):
    shutil.copytree(folder / "source/quiz", folder / "source/second")
    (folder / "source/second/quiz.ipynb").rename(folder / "source/second/second.ipynb")
    collect(folder, "second", pack(tmp_path / "x.zip", CANVAS.files(4, notebook(folder), 9)))
    grade(folder)
    assert send(CANVAS)[0][4] == "0.00"
    assert "handed in for second, but looks like quiz" in report(folder)


def test_work_that_only_the_gradebook_file_knows_of_holds_the_mark_back(folder, tmp_path, send):
    (folder / "submitted/703").mkdir()
    grade(folder)
    assert send(BLACKBOARD)[0][4] == "Needs Grading"
    assert send(MOODLE, changed(MOODLE, r3c6="-"))[0][2] == "0.00"
    rows = changed(MOODLE, r1c6="Friday, 9 October 2026, 9:14 AM")
    marks, said = send(MOODLE, rows)
    assert marks[:3] == ["", "7.50", ""] and "collect again" in said

    same = pack(tmp_path / "x.zip", MOODLE.files(0, notebook(folder)), 9)
    collect(folder, "quiz", same, roster=tmp_path / "given.csv")
    marks, said = send(MOODLE, rows)
    assert marks[0] == "7.50" and "your download old?): 701" in said


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("quiz.ipynb", '"points": 3', '"points": 4'), ("data/number.txt", "1", "2")],
)
def test_marks_older_than_the_masters_points_or_files_are_held_back(folder, send, name, old, new):
    path = folder / "source/quiz" / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CourseError, match="marks are older"):
        send(CANVAS)


def test_a_page_without_the_latest_comment_or_mark_is_held_back(folder, send):
    mark(folder, "4002", 0)
    with open_gradebook(folder) as book:
        book.find_comment("why", "quiz", "quiz", "4001").manual_comment = "See me."
        book.db.commit()
    grade(folder, student="4005")
    assert "up to date (run course grade): 4001 (Zoé Test-Núñez); 4002" in send(CANVAS)[1]
    grade(folder)
    assert "No feedback" not in send(CANVAS)[1]


def test_another_assignments_column_is_filled_only_by_name(folder, send):
    (folder / "source/essay").mkdir()
    rows = changed(CANVAS, r0c5="Notes", r0c6="Essay (77)")
    with pytest.raises(CourseError, match="named like essay, not quiz"):
        send(CANVAS, rows)
    assert send(CANVAS, rows, column="Essay")[0][0] == "7.50"


def test_an_extension_takes_back_our_zero_and_holds_the_feedback(folder, send, monkeypatch):
    set_due(folder, "2020-01-01 12:00")
    assert send(CANVAS)[0][4] == "0.00" and len(packed(folder)) == 2
    assert "double(int(" in page_text(folder, "4001")
    set_due(folder, "2020-01-01 12:00", "extension 4005 = 2999-01-01 12:00")
    assert "held back" in send(CANVAS)[1] and not packed(folder)
    grade(folder, student="4005")
    assert "quiz: Held back" in report(folder)
    page = page_text(folder, "4001")
    assert "Score: 3.0 / 8.0" in page and "double" not in page
    marks, said = send(CANVAS, changed(CANVAS, r7c6="0.00"))
    assert marks == ["7.50", "7.50", "", "", ""] and not packed(folder)
    assert "until 2999-01-01 12:00 UTC" in said and "no longer due: 4005" in said
    marks, said = send(CANVAS, changed(CANVAS, r7c6="3.00"))
    assert marks[4] == "3.00" and "4005 (No Show) has 3.00" in said

    monkeypatch.setattr(late_penalties, "now", lambda: datetime(2999, 1, 1, 12, 0, 59))
    assert "held back" in send(CANVAS)[1]
    monkeypatch.setattr(late_penalties, "now", lambda: datetime(2999, 1, 1, 12, 1))
    assert "not up to date" in send(CANVAS)[1] and not packed(folder)
    grade(folder)
    send(CANVAS)
    assert len(packed(folder)) == 2 and "double(int(" in page_text(folder, "4001")


@pytest.mark.parametrize(
    ("system", "with_work", "without_work"),
    [
        (CANVAS, "8.125", "8.125"),
        (CANVAS, "0", "-2"),
        (CANVAS, "B+", "N/A"),
        (CANVAS, "N/A", "0"),
        (MOODLE, "12.00", "12.00"),
        (BLACKBOARD, "Needs Grading(8.00)", "In Progress(8.00)"),
        (BLACKBOARD, "In Progress(8.00)", "Needs Grading(8.00)"),
        (BLACKBOARD, "12", "In Progress"),
    ],
)
def test_a_cell_that_we_did_not_fill_stays(send, system, with_work, without_work):
    rows = system.rows()
    rows[-5][system.column] = with_work
    rows[-1][system.column] = without_work
    marks, said = send(system, rows)
    assert (marks[0], marks[1], marks[4]) == (with_work, "7.50", without_work)
    assert f"{system.ids[0]} (" in said and f"{system.ids[4]} (" in said


@pytest.mark.parametrize("system", [CANVAS, BLACKBOARD], ids=name_of)
def test_a_regrade_corrects_our_mark_and_never_a_typed_one(folder, tmp_path, system):
    def download(cell):
        rows = system.rows()
        rows[-4][system.column] = cell
        os.utime(system.gradebook(tmp_path / "given.csv", rows), (0, next(days) * 86400))

    def exported(points):
        mark(folder, system.ids[1], points)
        export(folder, "quiz", tmp_path / "given.csv", tmp_path / "out.csv")
        return system.marks(tmp_path / "out.csv")[1]

    days = iter(range(10_000, 10_010))
    download("")
    assert exported(0) == "7.50"
    download("Needs Grading(7.50)" if system is BLACKBOARD else "7.5")
    assert exported(1) == "10.00"
    assert exported(2) == "12.50", "from the same download, with nothing uploaded in between"
    download("7.50")
    assert exported(3) == "7.50", "somebody has typed the first mark back"
    download("13.00")
    assert exported(4) == "13.00"


def test_a_typed_mark_does_not_become_ours_by_agreeing_with_it(folder, send):
    rows = changed(CANVAS, r4c6="7.50")
    send(CANVAS, rows)
    mark(folder, "4002", 1)
    assert send(CANVAS, rows)[0][1] == "7.50"


def test_a_mark_waits_for_an_answer_that_classmates_have_had_marked(folder, send):
    mark(folder, "702", 2)
    marks, said = send(CANVAS)
    assert marks[:2] == ["7.50", ""] and "marked for others: 4002" in said


def test_canvass_feedback_is_addressed_to_the_notebook(folder, tmp_path, send):
    files = CANVAS.files(0, notebook(folder), 6) | CANVAS.files(0, "PNG", 7, "plot.png")
    collect(folder, "quiz", pack(tmp_path / "x.zip", files))
    path = folder / "submitted/4001/quiz/.attempt.json"
    as_in_format_2 = json.loads(path.read_bytes())
    assert as_in_format_2.pop("reply_to") == "4001_9060"
    path.write_text(json.dumps(as_in_format_2))
    collect(folder, "quiz", tmp_path / "x.zip")
    assert len(list((folder / "submitted/4001/.attempts/quiz").iterdir())) == 1
    grade(folder)
    send(CANVAS)
    assert "ZoéTestNúñez_4001_9060_quiz.html" in packed(folder)


THURSDAY, FAR_OFF = "Thursday, 8 October 2026, 5:00 PM", "Tuesday, 1 January 2999, 5:00 PM"


def test_moodles_date_counts_for_that_student(folder, tmp_path, send):
    def collect_with(rows):
        archive = pack(tmp_path / "x.zip", MOODLE.files(0, notebook(folder)))
        collect(folder, "quiz", archive, roster=MOODLE.gradebook(tmp_path / "roster.csv", rows))
        grade(folder)

    set_due(folder, "2026-10-03 12:00")
    collect_with(extended("extension", "Sunday, 4 October 2026, 5:00 PM"))
    assert send(MOODLE)[0][:2] == ["5.00", "2.50"]
    collect_with(extended("override", THURSDAY))
    assert send(MOODLE)[0][:2] == ["7.50", "2.50"]
    collect_with(extended("extension", "Sunday, 4 October 2026, 5:00 PM"))  # an old worksheet
    later = extended("override", THURSDAY, row=2)
    assert send(MOODLE, later)[0][:2] == ["7.50", ""]
    grade(folder)
    assert send(MOODLE, later)[0][:2] == ["7.50", "7.50"]


@pytest.mark.parametrize("has_deadline", [True, False])
def test_no_zero_goes_out_during_moodles_extension(folder, send, has_deadline):
    if has_deadline:
        set_due(folder, "2026-10-06 12:00")
    (folder / "submitted/703").mkdir()
    grade(folder)
    rows = extended("extension", FAR_OFF, row=3)
    rows[3][6] = "-"
    assert send(MOODLE, rows)[0][:3] == ["7.50", "7.50", ""]
    assert not packed(folder)
    grade(folder)
    assert "double" not in page_text(folder, "701")


def test_pages_that_a_killed_run_left_old_do_not_go_out(folder, send, monkeypatch):
    def replace(path, target):
        if "feedback" in Path(target).relative_to(folder).parts:
            raise SystemExit
        return os.replace(path, target)

    mark(folder, "4002", 5)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", replace)
        grade(folder)
    marks, said = send(CANVAS)
    assert marks[1] == "20.00" and "not up to date (run course grade): 4002" in said
    assert packed(folder) == ["ZoéTestNúñez_4001_9050_quiz.html"]
    grade(folder)
    send(CANVAS)
    assert len(packed(folder)) == 2
