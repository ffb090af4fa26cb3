"""Reading deadlines.ini, and what its rules cost."""

import re
from datetime import datetime, timedelta

import pytest

from course_tools.classroom.folder.deadlines import in_utc, read_deadlines
from course_tools.errors import CourseError

FILE = "[quiz]\ntime zone = Europe/London\ndue = 2026-10-05 17:00\nlate = 10% a day\n"
NOW = datetime(2026, 11, 1)


def read(folder, text):
    (folder / "deadlines.ini").write_text(text, encoding="utf-8")
    return read_deadlines(folder, ["quiz"], ["Ann", "Zoë: 2"], {}, NOW)[0]["quiz"]


@pytest.mark.parametrize(
    ("rule", "penalty"),
    [("10% a day", 4), ("0.5 points an hour", 12.5), ("1 Point per day", 2), ("5 points", 5)]
    + [("25 %", 5), ("60% a day", 20), ("zero", 20), ("none", 0)],
)
def test_what_25_hours_cost_of_20_points(tmp_path, rule, penalty):
    deadline = read(tmp_path, FILE.replace("10% a day", rule))
    assert deadline.rule.penalty(timedelta(hours=25), 20) == penalty


@pytest.mark.parametrize(
    ("due", "time", "rule", "penalty"),
    [
        ("2026-10-24 17:00", "2026-10-25 16:30", "1 point a day", 1),  # 24.5 hours
        ("2026-10-24 17:00", "2026-10-25 17:01", "1 point a day", 2),
        ("2026-03-28 17:00", "2026-03-29 17:30", "1 point a day", 2),  # 23.5 hours
        ("2026-10-25 01:30+01:00", "2026-10-25 01:10Z", "1 point a day", 1),  # the repeated hour
        ("2026-10-25 00:30", "2026-10-25 02:30", "1 point an hour", 3),
    ],
)
def test_days_are_the_calendars_when_the_clocks_change(tmp_path, due, time, rule, penalty):
    deadline = read(tmp_path, FILE.replace("2026-10-05 17:00", due).replace("10% a day", rule))
    late_by = deadline.late_by(deadline.due, in_utc(time, deadline.zone))
    assert deadline.rule.penalty(late_by, 20) == penalty


def test_a_file_as_people_type_it(tmp_path):
    typed = (
        "\ufeff[DEFAULT]\r\nTime  Zone=Europe/London\r\n\r\n[quiz]\r\nDue = 2026-10-05T17:00:00\r\n"
        "  late = 10% a day  # as last year\r\n\tExtension Zoë: 2 = 2026-11-05 17:00 \r\n"
    )
    deadline = read(tmp_path, typed)
    assert deadline == read(tmp_path, FILE + "extension Zoë: 2 = 2026-11-05 18:00+01:00")
    assert (deadline.due.hour, deadline.extensions["Zoë: 2"].hour) == (16, 17)  # summer time ends


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[quiz]", "[quizz]", "no assignment 'quizz' in source/. Did you mean 'quiz'?"),
        ("[quiz]\n", "", "line: 1"),
        ("[quiz]", "[DEFAULT]", "only for an assignment with a section: [quiz]"),
        ("late =", "late", "[line 4]"),
        ("late =", "due =", "[line 4]: option 'due'"),
        ("late =", "penalty =", "`penalty` is none of"),
        ("time zone = Europe/London", "", "needs a line such as `time zone = Europe/London`"),
        ("Europe/London", "BST", "`time zone = BST` is not a zone"),
        ("Europe/London", "Europe", "`time zone = Europe` is not a zone"),
        (" 17:00", "", "`due = 2026-10-05` is not a date with a time"),
        ("2026-10-05", "05/10/2026", "is not a date with a time"),
        ("17:00", "05:00 PM", "cannot be read"),
        ("10-05", "13-05", "month must be in 1..12"),
        ("10% a day", "-10%", "`late = -10%` is not a rule"),
        ("day\n", "day\nextension ann = 2026-10-06 17:00", "no student 'ann' in submitted/. Did"),
        ("day\n", "day\nextension Ann = 2026-10-04 17:00", "is before the due date"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, old, new, words):
    with pytest.raises(CourseError, match=f"deadlines.ini.*{re.escape(words)}"):
        read(tmp_path, FILE.replace(old, new))
