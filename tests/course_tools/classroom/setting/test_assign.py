"""Choosing lessons with `course assign`."""

import json
import re

import pytest

from course_tools.classroom.folder.files import visible_files
from course_tools.classroom.setting import assign
from tests.course_tools.classroom.classes import (
    LESSON,
    contents,
    make_quiz,
    source_path,
)
from tests.course_tools.classroom.setting.commands import assignments, course

PROJECT = "07_your_own_data"


def test_only_the_chosen_lessons_are_released_and_the_choice_is_kept(tmp_path, capsys):
    make_quiz(tmp_path)
    for arguments in (["--lessons", 7, 1, 1], []):
        capsys.readouterr()
        assert course("assign", tmp_path, *arguments) == 0
        assert assignments(tmp_path) == assignments(tmp_path, "source") == [LESSON, PROJECT, "quiz"]
        listed = re.findall(r"Released ([^,\n]+)", capsys.readouterr().out)
        release = tmp_path / "release"
        assert sorted(release / name for name in listed) == visible_files(release)


def test_a_new_choice_withdraws_only_what_can_be_made_again(tmp_path, capsys):
    course("assign", tmp_path, "--lessons", 1, 7)
    edited = source_path(tmp_path, PROJECT, "release")
    edited.write_bytes(edited.read_bytes().replace(b"# Project", b"# Our project"))
    mine = source_path(tmp_path)
    mine.write_bytes(mine.read_bytes().replace(b"# Exercises", b"# Our exercises"))
    before = contents(tmp_path / "source") | contents(edited.parent)

    assert course("assign", tmp_path, "--lessons") == 0
    said = capsys.readouterr().out
    assert f"Withdrew {LESSON}/" in said and f"Kept {edited}, which was edited" in said
    assert contents(tmp_path / "source") | contents(tmp_path / "release") == before

    assert course("assign", tmp_path, "--lessons", 1) == 0
    assert b"# Our exercises" in source_path(tmp_path, step="release").read_bytes()


def test_only_taught_lessons_are_released_and_no_work_is_lost(tmp_path, course_toml, capsys):
    course("assign", tmp_path / "old", "--lessons", 1, 7)
    course_toml.write_text('title = "Mine"\nlessons = [1]')
    for folder in (tmp_path / "old", tmp_path / "new"):
        assert course("assign", folder) == 0
        assert assignments(folder) == [LESSON]
    assert assignments(tmp_path / "old", "source") == [LESSON, PROJECT]
    assert course("assign", tmp_path / "new", "--lessons", 1, 7) == 1
    assert "Lesson 7 is not among the `lessons`" in capsys.readouterr().err


def test_a_copy_whose_master_is_gone_is_not_withdrawn(tmp_path):
    course("assign", tmp_path, "--lessons", 7)
    source_path(tmp_path, PROJECT).unlink()
    assert course("assign", tmp_path, "--lessons") == 0
    assert source_path(tmp_path, PROJECT, "release").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["assign", "--lessons", 1, 12], "no lesson 12"),
        (["assign", "--lessons", 0], "no lesson 0"),
        (["pick", "homework", "3-los-at-zero"], 'Did you mean "3-loss-at-zero"'),
        (["pick", "week/1", "3-loss-at-zero"], "cannot name"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, arguments, words, capsys):
    assert course(arguments[0], tmp_path / "class", *arguments[1:]) == 1
    assert words in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_mistyped_choice_in_the_record_is_named(tmp_path, capsys):
    (tmp_path / "classroom.json").write_text(json.dumps({"format": 1, "lessons": "1, 2"}))
    assert course("assign", tmp_path) == 1
    assert '"lessons" must be a list' in capsys.readouterr().err


def test_a_format_that_is_no_number_is_named(tmp_path, capsys):
    (tmp_path / "classroom.json").write_text('{"format": "1"}')
    assert course("assign", tmp_path) == 1
    assert '"format" must be a whole number' in capsys.readouterr().err


def test_a_folder_that_a_quiz_made_has_chosen_no_lessons(tmp_path):
    assert course("quiz", tmp_path, "quiz", "--lessons", 1, "--seed", 1) == 0
    assert course("assign", tmp_path) == 0
    assert assignments(tmp_path) == ["quiz"]


def test_a_course_without_masters_says_so_and_still_sets_quizzes(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(assign, "NOTEBOOKS", tmp_path)
    folder = tmp_path / "class"
    for command, *more in (["assign"], ["assign", "--lessons", 1], ["pick", "a", "3-loss-at-zero"]):
        assert course(command, folder, *more) == 1
        assert "no masters" in capsys.readouterr().err and not folder.exists()
    assert course("quiz", folder, "quiz", "--lessons", 1, "--seed", 1) == 0
    (folder / "classroom.json").write_text('{"format": 1}')  # It has never chosen.
    assert course("assign", folder) == 0
    assert "no masters" in capsys.readouterr().out and assignments(folder) == ["quiz"]
