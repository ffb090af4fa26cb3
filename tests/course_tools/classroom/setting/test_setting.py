"""Choosing lessons with `course assign`, and single exercises with `course pick`."""

import json
import re
from functools import cache

import nbformat
import pytest

from course_tools import cli
from course_tools.authoring.masters import checked_id
from course_tools.authoring.student_copies import student_copy
from course_tools.classroom.folder.files import visible_files
from course_tools.classroom.folder.sources import marked_cells
from course_tools.classroom.setting import assign
from course_tools.classroom.setting.pick import BUILDS_ON, cut
from course_tools.exercises.judging.exercise import OpenTask, exercises_of, find
from tests.course_tools.classroom.classes import (
    LESSON,
    contents,
    hand_in,
    make_quiz,
    rows,
    source_path,
)
from tests.course_tools.exercises.masters import LESSONS

PROJECT = "07_your_own_data"
IDS = [exercise.id for lesson in LESSONS for exercise in exercises_of(lesson)]
master = cache(assign.read_master)


def course(command, folder, *arguments):
    return cli.main([command, str(folder), *map(str, arguments)])


def assignments(folder, step="release"):
    return sorted(path.name for path in (folder / step).iterdir())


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
    for command, *more in (["assign"], ["assign", "--lessons", 1], ["pick", "a", IDS[0]]):
        assert course(command, folder, *more) == 1
        assert "no masters" in capsys.readouterr().err and not folder.exists()
    assert course("quiz", folder, "quiz", "--lessons", 1, "--seed", 1) == 0
    (folder / "classroom.json").write_text('{"format": 1}')  # It has never chosen.
    assert course("assign", folder) == 0
    assert "no masters" in capsys.readouterr().out and assignments(folder) == ["quiz"]


def run(notebook):
    """What each check says, with the cells run in order and no kernel."""
    namespace, statuses = {}, {}
    for cell in notebook.cells:
        if id := checked_id(cell):
            assert "check" in namespace
            statuses[id] = find(id).judge(namespace).status
        elif cell.cell_type == "code":
            exec(cell.source, namespace)
    return statuses


@pytest.mark.parametrize("id", IDS)
def test_an_exercise_stands_alone(id):
    lesson = int(id.partition("-")[0])
    notebook = cut("homework", [id], {lesson: master(lesson)})
    solved, blank = run(notebook), run(student_copy(notebook))
    is_open = isinstance(find(id), OpenTask)
    assert (solved[id], blank[id]) == (
        ("Marked by hand",) * 2 if is_open else ("Right", "Not tried")
    )

    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    numbers = re.findall(r"(?m)^### (\d+)\. ", text)
    assert set(re.findall(r"(?i)\b(?:exercise|task) (\d+)", text)) <= set(numbers)
    minutes = sum(map(int, re.findall(r"· (\d+) minute", text)))
    points = sum(
        cell.metadata.nbgrader.get("points", 0) for cell in marked_cells(notebook).values()
    )
    opening = text.partition("\n### ")[0]
    assert re.search(rf"{len(numbers)} exercises?, worth {points} points?\. ", opening)
    assert re.findall(r"\w+ (?:minute|hour)", opening) == [f"{minutes} minute"]
    assert "](../" not in text


def test_every_exercise_that_builds_on_another_exists():
    assert {*BUILDS_ON, *BUILDS_ON.values()} <= set(IDS)


def test_picking_releases_only_the_new_assignment_and_never_replaces_one(tmp_path, capsys):
    assert course("pick", tmp_path, "homework", "3-loss-at-zero", "1-rare-class-at-the-end") == 0
    assert re.search("1-shrink-the-middle-class: .*added", capsys.readouterr().out)
    assert assignments(tmp_path) == ["homework"]
    copy = nbformat.read(source_path(tmp_path, "homework", "release"), 4)
    assert list(filter(None, map(checked_id, copy.cells))) == [
        "1-shrink-the-middle-class",
        "1-rare-class-at-the-end",
        "3-loss-at-zero",
    ]
    before = contents(tmp_path)
    assert course("pick", tmp_path, "homework", "3-best-step") == 1
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_exercises_from_several_lessons_are_graded_beside_a_whole_set(tmp_path):
    ids = ["2-write-a-sampler", "3-sum-or-mean", "8-question-two-tags"]
    assert course("pick", tmp_path, "homework", *ids) == 0
    assert course("assign", tmp_path, "--lessons", 3) == 0
    hand_in(tmp_path, "student 1", nbformat.read(source_path(tmp_path, "homework"), 4), "a.ipynb")
    assert course("grade", tmp_path) == 0
    row = rows(tmp_path)["student 1"]
    assert (row["assignment"], float(row["score"]), float(row["max_score"])) == ("homework", 5, 5)
