"""What grading makes of due dates, late rules and extensions."""

import re
from datetime import datetime, timedelta

import pytest
from nbformat.v4 import new_notebook

from course_tools.classroom.folder.extensions import grant
from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading import late_penalties
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    feedback,
    hand_in,
    mark_by_hand,
    report,
    rows,
    sql,
)
from tests.released.class_folder import open_gradebook

FILE = "[quiz]\ntime zone = Europe/London\ndue = 2026-10-05 17:00\nlate = 10% a day\n"
NOW = datetime(2026, 11, 1)


def set_deadlines(folder, text=FILE):
    (folder / "deadlines.ini").write_text(text, encoding="utf-8")


def handed_in(folder, student, time=None, flagged=False):
    answer_quiz(folder, student, "x + x")
    home = folder / "submitted" / student / "quiz"
    home.mkdir(exist_ok=True)
    if time:
        (home / "timestamp.txt").write_text(time + "\n")
    if flagged:
        (home / "late.txt").touch()


def penalties(folder):
    return {id: float(row["late_submission_penalty"]) for id, row in rows(folder).items()}


def test_the_latest_of_moodles_date_and_the_teachers_counts(folder):
    for student in ("Ann", "Ben", "Cy"):
        handed_in(folder, student, "2026-10-07 12:00")
    set_deadlines(folder, FILE + "extension Ben = 2026-10-07 17:00")
    grade(folder)
    with open_gradebook(folder) as book:
        book.find_submission("quiz", "Ann").extension = timedelta(days=2)
        book.db.commit()
    grant(folder, "quiz", dict.fromkeys(["Ann", "Ben", "Cy"], datetime(2026, 10, 6, 17)))
    grade(folder)
    assert penalties(folder) == {"Ann": 0, "Ben": 0, "Cy": 0.8}


def test_penalties_follow_the_file_and_go_with_it(folder, monkeypatch):
    monkeypatch.setattr(late_penalties, "now", lambda: NOW)
    handed_in(folder, "in the minute", "2026-10-05T17:00:59")
    handed_in(folder, "just late", "2026-10-05 16:01:00.5 UTC")
    handed_in(folder, "two days", "2026-10-06T12:01:00-04:00")
    handed_in(folder, "extended", "2026-10-08T17:00:00", flagged=True)
    handed_in(folder, "flagged", flagged=True)
    handed_in(folder, "both", flagged=True)
    handed_in(folder, "unreadable", "Tuesday")
    (folder / "deadlines.ini.txt").write_text(FILE)
    grade(folder)
    without = rows(folder)
    assert {(row["timestamp"], row["score"]) for row in without.values()} == {("", "3.0")}
    assert "flagged, quiz: Late: the hand-in is flagged late, and deadlines.ini" in report(folder)
    assert "deadlines.ini.txt: not read" in report(folder)

    extensions = "extension extended = 2026-10-08 17:00\nextension both = 2026-10-08 17:00"
    set_deadlines(folder, FILE + extensions)
    grade(folder)
    late = {"just late": 0.8, "two days": 1.6, "flagged": 0.8}
    assert penalties(folder) == dict.fromkeys(without, 0) | late
    assert rows(folder)["extended"]["duedate"] == "2026-10-08 16:00:00"
    assert "Score: 1.4 / 8.0" in feedback(folder, "two days", "quiz")
    assert "handed in 2026-10-06 17:01 Europe/London" in feedback(folder, "two days", "quiz")
    for words in ("unreadable, quiz: No time", "only just late", "within the extension"):
        assert words in report(folder)
    assert "two days, quiz: Changed: the late penalty, from 0 to 1.6." in report(folder)
    with open_gradebook(folder) as book:
        assert book.find_submission("quiz", "just late").total_seconds_late == 60.5

    set_deadlines(folder, FILE.replace("10-05", "10-06").replace("10% a day", "zero"))
    grade(folder)
    assert [id for id, row in rows(folder).items() if row["score"] == "3.0"] == [
        *("in the minute", "just late", "unreadable")
    ]
    assert "Score: 0.0 / 8.0" in feedback(folder, "two days", "quiz")
    (folder / "deadlines.ini").unlink()
    grade(folder)
    assert rows(folder) == without
    assert not re.search("Removed|Replaced", (folder / "changes.txt").read_text())


def test_what_was_entered_by_hand_is_never_lost_in_silence(folder):
    for student in ("Ann", "Ben"):
        handed_in(folder, student, "2026-10-05T18:00")
    set_deadlines(folder)
    grade(folder)
    mark_by_hand(folder, "Ann")
    with open_gradebook(folder) as book:
        book.find_submission("quiz", "Ben").notebooks[0].late_submission_penalty = 0
        book.db.commit()
    grade(folder)
    assert penalties(folder) == {"Ann": 0.5, "Ben": 0}
    assert rows(folder)["Ann"]["duedate"] == "2026-10-07 16:00:00"
    for words in [
        "The penalty of 0 was entered by hand, and stands; the rule gives 0.8.",
        "Ann, quiz: Two times: 2026-10-08 10:00 Europe/London was entered by hand",
        "quiz: Replaced: your due date 2026-10-05 09:00:00 UTC gave way",
    ]:
        assert words in report(folder)


def test_nobody_gets_a_zero_before_their_time(folder, monkeypatch):
    def grade_on(day):
        monkeypatch.setattr(late_penalties, "now", lambda: datetime(2026, 10, day))
        grade(folder)
        entries = [id for (id,) in sql(folder, "SELECT student_id FROM submitted_assignment")]
        pages = [path.name for path in (folder / "feedback").iterdir()]
        assert sorted(entries) == sorted(pages) == list(rows(folder))
        assert "Repaired" not in report(folder)
        return {id: row["score"] for id, row in rows(folder).items()}

    handed_in(folder, "Ann")
    for student in ("Ben", "Cy"):
        (folder / "submitted" / student).mkdir()
    (folder / "submitted/Cy/quiz.ipynb").write_text("{")
    set_deadlines(folder)
    assert grade_on(4) == {"Ann": "3.0"}
    assert "Ben, quiz: Not yet due: there is time until 2026-10-05 17:00" in report(folder)
    assert "Cy, quiz: Corrupt" in report(folder)
    assert grade_on(6) == {"Ann": "3.0", "Ben": "0.0", "Cy": "0.0"}

    with open_gradebook(folder) as book:  # for work that was handed in on paper
        book.find_grade("why", "quiz", "quiz", "Cy").manual_score = 2
        book.db.commit()
    set_deadlines(
        folder, FILE + "extension Ben = 2026-10-09 09:00\nextension Cy = 2026-10-09 09:00"
    )
    add_to_quiz(folder, autograded("pass", "new"))
    assert grade_on(7) == {"Ann": "4.0", "Cy": "2.0"}
    assert "Ben, quiz: Changed: from 0 of 8 to no mark" in report(folder)
    assert sql(folder, "SELECT count(*) FROM grade") == [(6,)]
    assert grade_on(10)["Ben"] == "0.0"


def test_a_flag_costs_nothing_before_the_due_date(folder):
    handed_in(folder, "Ann", flagged=True)
    set_deadlines(folder, FILE.replace("2026", "2999"))
    grade(folder)
    assert penalties(folder) == {"Ann": 0} and "not due until 2999" in report(folder)


def test_lines_that_have_no_effect_yet_are_reported_and_no_id_is_guessed(folder):
    handed_in(folder, "501")
    later = FILE.replace("quiz", "week-3").replace("2026", "2999")
    set_deadlines(folder, f"{FILE}extension 601 = 2026-10-09 09:00\n{later}")
    grade(folder)
    assert "Not used: [week-3]" in report(folder) and "Not used: `extension 601`" in report(folder)
    with pytest.raises(CourseError, match=r"no student '601' in submitted/\.$"):
        grade(folder, student="601")


def test_an_assignments_notebooks_share_its_penalty_by_their_points(folder):
    second = new_notebook(cells=[autograded("pass", "easy", 2)])
    write_notebook(second, folder / "source/quiz/second.ipynb")
    hand_in(folder, "Ann", second, "second.ipynb")
    handed_in(folder, "Ann", "2026-10-05 18:00")
    set_deadlines(folder)
    grade(folder)
    assert penalties(folder) == {"Ann": 1.0}
    shares = sql(folder, "SELECT late_submission_penalty FROM submitted_notebook")
    assert sorted(shares) == [(0.2,), (0.8,)]
