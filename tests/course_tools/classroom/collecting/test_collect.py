"""Filing a download: whose work is whose, and that none of it is ever lost."""

import shutil
import signal
import sys
import threading
from itertools import count
from pathlib import Path
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from course_tools.classroom.collecting.collect import collect
from course_tools.classroom.folder.files import visible_files
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.systems import download
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import contents, sql
from tests.course_tools.classroom.downloads import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    SYSTEMS,
    Moodle,
    changed,
    name_of,
    pack,
)

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=name_of)


def take(folder, files, day=5, roster=None, assignment="quiz"):
    collect(folder, assignment, pack(folder.parent / "download.zip", files, day), roster=roster)


def attempt(folder, system, day, **options):
    take(folder, system.files(0, f"day {day}", day, **options), day)


def in_place(folder, student, assignment="quiz"):
    place = folder / "submitted" / student / assignment
    return {path.name: path.read_text(encoding="utf-8") for path in visible_files(place)}


def all_work(folder):
    return sorted(path.read_text() for path in (folder / "submitted").rglob("*.ipynb"))


def students(folder):
    return sorted(path.name for path in (folder / "submitted").glob("[!.]*"))


def add_assignment(folder, name):
    (folder / "source" / name).mkdir()
    shutil.copy(folder / "source/quiz/quiz.ipynb", folder / "source" / name / f"{name}.ipynb")


@each_system
@pytest.mark.parametrize("unpacked", [False, True])
def test_a_class_is_filed_by_id(folder, tmp_path, capsys, system, unpacked):
    files = {"notes.pdf": "", "__MACOSX/._x": "", ".DS_Store": ""}
    for who in range(4):
        files |= system.files(who, f"work {who}")
    archive = pack(tmp_path / "download.zip", files)
    if unpacked:
        shutil.unpack_archive(archive, tmp_path / "week_1_2_x" / "inner_3_4_y")
        archive = tmp_path / "week_1_2_x"
    roster = system.gradebook(tmp_path / "roster.csv")
    collect(folder, "quiz", archive, roster=roster)
    assert students(folder) == sorted(system.ids)
    for who in range(4):
        assert in_place(folder, system.ids[who])["quiz.ipynb"] == f"work {who}"
    assert not list((folder / "submitted" / system.ids[4]).iterdir())
    said = capsys.readouterr().out
    assert f"{system.ids[4]} (No Show): Missing" in said
    assert said.count("Not placed") == said.count("notes.pdf: Not placed") == 1
    names = dict(
        sql(folder, "SELECT id, coalesce(first_name || ' ', '') || last_name FROM student")
    )
    assert [names[id] for id in system.ids[:2]] == ["Zoé Test-Núñez", "一 测试"]

    before = contents(folder / "submitted")
    collect(folder, "quiz", archive, roster=roster)
    assert contents(folder / "submitted") == before
    assert capsys.readouterr().out == said


@each_system
@pytest.mark.parametrize("days", [(5, 6, 7, 5), (7, 5, 6, 7)])
def test_the_newest_is_in_place_in_whatever_order_they_come(folder, system, days):
    for day in days:
        attempt(folder, system, day)
    assert in_place(folder, system.ids[0])["quiz.ipynb"] == "day 7"
    assert all_work(folder) == ["day 5", "day 6", "day 7"]


@pytest.mark.parametrize("system", [CANVAS, BLACKBOARD], ids=name_of)
def test_several_attempts_in_one_download(folder, system):
    take(folder, system.files(0, "second", 12) | system.files(0, "first", 9))
    assert in_place(folder, system.ids[0])["quiz.ipynb"] == "second"
    assert all_work(folder) == ["first", "second"]


def test_times_and_late_flags_are_only_the_systems(folder, tmp_path):
    for system in SYSTEMS:
        forged = system.files(0, "2020", name="timestamp.txt") | system.files(
            0, "", name="LATE.txt"
        )
        take(folder, system.files(0, "x") | forged | system.files(1, "x", late=True))
    assert in_place(folder, "4001").keys() == {"quiz.ipynb", "2-timestamp.txt", "2-LATE.txt"}
    assert in_place(folder, "4002").keys() == {"quiz.ipynb", "late.txt"}
    assert in_place(folder, "ztest")["timestamp.txt"] == "2026-10-05T09:14:02\n"
    assert in_place(folder, "702").keys() == {"quiz.ipynb"}
    rows = MOODLE.rows("Monday, October 5, 2026, 1:05 PM", "Submitted for grading - 4 hours late")
    take(folder, MOODLE.files(1, "x"), roster=MOODLE.gradebook(tmp_path / "roster.csv", rows))
    assert in_place(folder, "702")["timestamp.txt"] == "2026-10-05T13:05:00\n"
    assert "late.txt" in in_place(folder, "702")


def test_an_extension_lifts_the_flag_for_good(folder, capsys):
    for late in (True, False, True):
        attempt(folder, CANVAS, 5, late=late)
    assert in_place(folder, "4001") == {"quiz.ipynb": "day 5"}
    assert "Not flagged" in capsys.readouterr().out


def test_a_worksheet_of_another_day_never_makes_work_later(folder, tmp_path, capsys):
    monday = MOODLE.gradebook(tmp_path / "monday.csv")
    friday = MOODLE.gradebook(tmp_path / "friday.csv", MOODLE.rows("Friday, 9 October 2026, 17:00"))
    take(folder, MOODLE.files(0, "first"), 5, monday)
    take(folder, MOODLE.files(0, "first"), 5, friday)
    assert in_place(folder, "701")["timestamp.txt"].startswith("2026-10-05")
    assert "Other time" in capsys.readouterr().out
    take(folder, MOODLE.files(0, "second"), 9, monday)
    no_sooner = {"quiz.ipynb": "second", "timestamp.txt": "2026-10-05T09:14:00\n"}
    assert in_place(folder, "701") == no_sooner
    take(folder, MOODLE.files(0, "second"), 9, friday)
    assert in_place(folder, "701")["timestamp.txt"] == "2026-10-09T17:00:00\n"


def test_the_teachers_changes_stay_until_a_newer_attempt_and_are_then_kept(folder, capsys):
    attempt(folder, CANVAS, 5, late=True)
    (folder / "submitted/4001/quiz/quiz.ipynb").write_text("mended")
    (folder / "submitted/4001/quiz/late.txt").unlink()
    attempt(folder, CANVAS, 5, late=True)
    assert in_place(folder, "4001") == {"quiz.ipynb": "mended"}
    attempt(folder, CANVAS, 6)
    assert all_work(folder) == ["day 6", "mended"]
    assert "with your own changes, is in submitted/4001/.attempts/quiz/1" in capsys.readouterr().out


def test_work_put_there_by_hand_stays_until_the_teacher_moves_it(folder, capsys):
    place = folder / "submitted/4001/quiz"
    place.mkdir(parents=True)
    (place / "quiz.ipynb").write_text("by e-mail")
    (place.parent / "loose.ipynb").write_text("loose")
    for _ in range(2):
        attempt(folder, CANVAS, 5)
        said = capsys.readouterr().out
        assert "Kept: what you put there" in said and "Also there: loose.ipynb" in said
    assert in_place(folder, "4001") == {"quiz.ipynb": "by e-mail"}
    assert all_work(folder) == ["by e-mail", "day 5", "loose"]
    (place / "quiz.ipynb").unlink()
    attempt(folder, CANVAS, 5)
    assert in_place(folder, "4001") == {"quiz.ipynb": "day 5"}


def test_an_attempt_that_the_teacher_swapped_in_stays(folder):
    attempt(folder, CANVAS, 5)
    attempt(folder, CANVAS, 6)
    student = folder / "submitted/4001"
    (student / "quiz").rename(student / ".attempts/quiz/refused")
    (student / ".attempts/quiz/1").rename(student / "quiz")
    attempt(folder, CANVAS, 6)
    assert in_place(folder, "4001") == {"quiz.ipynb": "day 5"}


def test_a_run_that_dies_at_any_move_loses_nothing_and_the_next_mends_it(
    folder, tmp_path, monkeypatch
):
    take(folder, BLACKBOARD.files(0, "a") | BLACKBOARD.files(1, "b"))
    newer = BLACKBOARD.files(0, "c", 6) | BLACKBOARD.files(0, "d", 7) | BLACKBOARD.files(1, "e", 7)
    rename = Path.rename
    for fatal in range(5):
        twin, moves = shutil.copytree(folder, tmp_path / str(fatal)), count()

        def dying(path, target, moves=moves, fatal=fatal):
            if next(moves) == fatal:
                raise OSError("The disk is gone.")
            return rename(path, target)

        with monkeypatch.context() as patch, pytest.raises(OSError, match="gone"):
            patch.setattr(Path, "rename", dying)
            take(twin, newer)
        assert {"a", "b"} <= set(all_work(twin))
        take(twin, newer)
        assert all_work(twin) == list("abcde")
        assert [in_place(twin, id)["quiz.ipynb"] for id in BLACKBOARD.ids[:2]] == ["d", "e"]


@pytest.fixture
def ctrl_c():
    """A run in the background starts with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_while_unpacking_changes_nothing(folder, monkeypatch, ctrl_c):
    attempt(folder, CANVAS, 5)
    before = contents(folder / "submitted")
    monkeypatch.setattr(download.Entry, "save", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        attempt(folder, CANVAS, 6)
    assert contents(folder / "submitted") == before


@pytest.mark.skipif(sys.platform == "win32", reason="Sends a signal to a thread.")
def test_ctrl_c_while_filing_lets_it_finish(folder, monkeypatch, ctrl_c):
    attempt(folder, CANVAS, 5)
    rename, moves = Path.rename, count()

    def interrupted(path, target):
        if next(moves) == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        take(folder, CANVAS.files(0, "day 6", 6) | CANVAS.files(1, "other", 6))
    assert all_work(folder) == ["day 5", "day 6", "other"]


def test_it_waits_for_no_other_run(folder):
    with staging(folder), pytest.raises(CourseError, match="Another run"):
        attempt(folder, CANVAS, 5)


@pytest.mark.parametrize(
    ("name", "student", "saved"),
    [
        ("test_4001_77_01_one_vs_rest-1.ipynb", "4001", "01_one_vs_rest-1.ipynb"),
        ("test_sam_late_4001_77_2_3_x.ipynb", "4001", "2_3_x.ipynb"),
        ("12345_4001_77_x.ipynb", "4001", "x.ipynb"),
        ("test_4001_text.html", "4001", "text.html"),
        ("test_4001_77_.attempt.json", "4001", "2-.attempt.json"),
        ("test_4001_77_a:b?.ipynb", "4001", "a_b_.ipynb"),
        ("test_4001_77_" + "测" * 99 + ".ipynb", "4001", "测" * 64 + ".ipynb"),
        ("Sam Test_701_assignsubmission_file_/x.ipynb", "701", "x.ipynb"),
        ("Sam Test_701_assignsubmission_file_x.ipynb", "701", "x.ipynb"),
        ("Sam Test_701_assignsubmission_file\\x.ipynb", "701", "x.ipynb"),
        ("Sam Test_701_assignsubmission_file/a/hw_1_2_x.ipynb", "701", "a_hw_1_2_x.ipynb"),
        ("T_1_assignsubmission_file/_7_assignsubmission_a_x", "1", "_7_assignsubmission_a_x"),
        ("Sam Test_701_assignsubmission_onlinetext/onlinetext.html", "701", "onlinetext.html"),
        ("Quiz_test_attempt_2026-10-05-09-14-02_1_2_x.ipynb", "test", "1_2_x.ipynb"),
    ],
)  # fmt: skip
def test_names_as_the_systems_write_them(folder, name, student, saved):
    take(folder, {name: "work"})
    assert students(folder) == [student]
    assert in_place(folder, student)[saved] == "work"


def test_files_whose_names_differ_only_in_case_both_stay(folder):
    take(folder, MOODLE.files(0, "a", name="x.ipynb") | MOODLE.files(0, "b", name="X.ipynb"))
    assert {name.lower() for name in in_place(folder, "701")} == {"x.ipynb", "2-x.ipynb"}


def test_without_receipts_a_user_name_with_an_underscore_is_not_guessed(folder, tmp_path):
    roster = BLACKBOARD.gradebook(tmp_path / "roster.xls")
    files = {"Week_1_s_test_attempt_2026-10-05-09-14-02_quiz.ipynb": "x"}
    with pytest.raises(CourseError, match="receipts"):  # s_test and test are both in the class
        take(folder, files, roster=roster)
    take(folder, files | {"Week_1_ceshi_attempt_2026-10-05-09-14-02_quiz.ipynb": "y"}, 5, roster)
    assert in_place(folder, "s_test")["quiz.ipynb"] == "x"


def test_what_the_roster_casts_doubt_on(folder, tmp_path, capsys):
    roster = tmp_path / "roster.csv"
    roster.write_text("ID;Name;E-mail\n4001;Sam Test;s@example.org\n")
    files = CANVAS.files(0, "x") | CANVAS.files(1, "y") | {"notes_2026_10_05.txt": ""}
    take(folder, files, roster=roster)
    assert students(folder) == ["4001", "4002"]
    said = capsys.readouterr().out
    assert "4002 (测试一): Not on the roster" in said and "notes_2026_10_05.txt: Not placed" in said
    assert sql(folder, "SELECT email FROM student WHERE id = '4001'") == [("s@example.org",)]


def test_a_moodle_groups_number_is_not_taken_for_a_students(folder, tmp_path, capsys):
    files = MOODLE.files(0, "x") | {"Group A_702_assignsubmission_file/quiz.ipynb": "y"}
    take(folder, files, roster=MOODLE.gradebook(tmp_path / "roster.csv"))
    assert all_work(folder) == ["x"]
    assert "Not placed: on the roster, 702 is 一 测试" in capsys.readouterr().out


def test_moodles_new_numbers_lead_to_the_same_students(folder, tmp_path):
    add_assignment(folder, "second")
    take(folder, MOODLE.files(2, "x"), roster=MOODLE.gradebook(tmp_path / "first.csv"))
    later = Moodle()
    later.ids = ["815", "814", "813", "812", "811"]
    files = later.files(2, "2", name="x.ipynb") | later.files(3, "3", name="x.ipynb")
    with pytest.raises(CourseError, match="afresh for each assignment"):
        take(folder, files, assignment="second")
    take(folder, files, 5, later.gradebook(tmp_path / "second.csv"), "second")
    assert students(folder) == MOODLE.ids
    assert [in_place(folder, id, "second")["x.ipynb"] for id in ("703", "704")] == ["2", "3"]


def test_two_systems_cannot_share_an_id(folder):
    take(folder, {"test_701_77_quiz.ipynb": "x"})
    with pytest.raises(CourseError, match="701 is another student's id"):
        take(folder, MOODLE.files(0, "y"))
    assert all_work(folder) == ["x"]


def test_another_assignments_download_is_refused(folder):
    add_assignment(folder, "quiz2")
    files = CANVAS.files(0, "", name="quiz2.ipynb") | CANVAS.files(1, "", name="Quiz2-1.ipynb")
    with pytest.raises(CourseError, match="named after the assignment quiz2"):
        take(folder, files)
    take(folder, files, assignment="quiz2")


def test_no_path_leaves_the_class_folder(folder, tmp_path, capsys):
    outside = [
        "../../a_1_assignsubmission_file/x.ipynb",
        "a_2_assignsubmission_file/../../../../x.ipynb",
        "a_3_assignsubmission_file/..\\..\\..\\..\\x.ipynb",
        f"{tmp_path}/a_4_assignsubmission_file/x.ipynb",
    ]
    take(folder, MOODLE.files(0, "kept") | dict.fromkeys(outside, "escaped"))
    take(
        folder, {f"Quiz_{id}_attempt_2026-10-05-09-14-02_x.ipynb": "escaped" for id in ("..", "C:")}
    )
    assert b"escaped" not in contents(tmp_path).values()
    assert students(folder) == ["701"]
    assert capsys.readouterr().out.count("Not placed") == 6


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses such a name.")
def test_a_link_in_an_unpacked_folder_is_not_followed(folder, tmp_path, capsys):
    (unpacked := tmp_path / "unpacked").mkdir()
    (unpacked / "a_1_2_quiz.ipynb").write_text("own")
    (unpacked / "b_3_4_quiz.ipynb").symlink_to(folder / "source/quiz/quiz.ipynb")
    (unpacked / "c\x1b[2J").symlink_to(folder / "source")
    collect(folder, "quiz", unpacked)
    assert all_work(folder) == ["own"]
    said = capsys.readouterr().out
    assert said.count("it is a link") == 2 and "\x1b" not in said


@pytest.mark.parametrize(("limit", "most"), [("MOST_FILES", 2), ("MOST_BYTES", 2000)])
@pytest.mark.parametrize("unpacked", [False, True])
def test_a_download_past_a_limit_is_refused_unread(
    folder, tmp_path, monkeypatch, limit, most, unpacked
):
    archive = pack(tmp_path / "x.zip", CANVAS.files(0, "x" * 1000) | CANVAS.files(1, "y" * 1000))
    if unpacked:
        shutil.unpack_archive(archive, archive := tmp_path / "unpacked")
    before = contents(folder)
    monkeypatch.setattr(download, limit, most - 1)
    with pytest.raises(CourseError, match=f"more than {most - 1:,}"):
        collect(folder, "quiz", archive)
    assert contents(folder) == before
    monkeypatch.setattr(download, limit, most)
    collect(folder, "quiz", archive)


def test_a_bad_download_or_roster_is_named_and_changes_nothing(folder, tmp_path):
    good = pack(tmp_path / "good.zip", CANVAS.files(0, "x") | CANVAS.files(1, "y" * 1000))
    data = good.read_bytes()
    (tmp_path / "cut.zip").write_bytes(data[:-30])
    size = data.rindex((1000).to_bytes(4, "little"))
    (tmp_path / "lying.zip").write_bytes(data[:size] + b"\5\0" + data[size + 2 :])
    with ZipFile(tmp_path / "bzip.zip", "w", ZIP_BZIP2) as archive:
        archive.writestr("a_1_2_x.ipynb", "x")
    (tmp_path / "others.csv").write_text("id\n9\n")
    (tmp_path / "names.csv").write_text("name\nSam Test\n")
    twice = CANVAS.gradebook(tmp_path / "twice.csv", CANVAS.rows() + CANVAS.rows()[-1:])
    for archive, roster, cause in [
        (tmp_path / "none.zip", None, "no file or folder"),
        (tmp_path / "cut.zip", None, "not a whole zip"),
        (tmp_path / "lying.zip", None, "damaged"),
        (tmp_path / "bzip.zip", None, "unusual compression"),
        (pack(tmp_path / "empty.zip", {}), None, "It is empty"),
        (pack(tmp_path / "anon.zip", {"anon_12345_77_x.ipynb": ""}), None, "Anonymous"),
        (good, MOODLE.gradebook(tmp_path / "moodle.csv"), "is from Moodle"),
        (good, tmp_path / "others.csv", "Nobody"),
        (good, tmp_path / "names.csv", "no column called id"),
        (good, twice, "line 9: 4005 is on line 8 too"),
        (good, good, "not a table of text"),
    ]:
        with pytest.raises(CourseError, match=cause):
            collect(folder, "quiz", archive, roster=roster)
    with pytest.raises(CourseError, match="no assignment ../quiz. It has quiz"):
        collect(folder, "../quiz", good)
    assert not list((folder / "submitted").iterdir())


@pytest.mark.parametrize("worksheets", [(9, 9), (5, 5, 9)])
def test_a_resubmission_gets_its_time_whichever_worksheet_came_first(folder, tmp_path, worksheets):
    for turn, day in enumerate(worksheets):
        roster = MOODLE.gradebook(tmp_path / "roster.csv", MOODLE.rows(f"2026-10-0{day} 09:14"))
        files = MOODLE.files(2, "new" if turn else "old")
        collect(folder, "quiz", pack(tmp_path / "x.zip", files, 9 if turn else 5), roster=roster)
    assert (folder / "submitted/703/quiz/timestamp.txt").read_text() == "2026-10-09T09:14:00\n"


def test_what_a_spreadsheet_did_to_a_roster_is_named(folder, tmp_path, capsys):
    roster = MOODLE.gradebook(tmp_path / "roster.csv", MOODLE.rows("10/12/2026 17:00"))
    collect(folder, "quiz", pack(tmp_path / "x.zip", MOODLE.files(2, "x")), roster=roster)
    assert "spreadsheet has rewritten" in capsys.readouterr().out
    roster = BLACKBOARD.gradebook(roster, changed(BLACKBOARD, r5c2="123"))
    files = {"Quiz_00123_attempt_2026-10-05-09-14-02_quiz.ipynb": "x"}
    with pytest.raises(CourseError, match="has 123 and not 00123"):
        collect(folder, "quiz", pack(tmp_path / "x.zip", files), roster=roster)
