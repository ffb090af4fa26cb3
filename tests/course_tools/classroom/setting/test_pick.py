"""Choosing single exercises with `course pick`."""

import re
from functools import cache

import nbformat
import pytest

from course_tools.authoring.masters import checked_id
from course_tools.authoring.student_copies import student_copy
from course_tools.classroom.folder.sources import marked_cells
from course_tools.classroom.setting import assign
from course_tools.classroom.setting.pick import BUILDS_ON, cut
from course_tools.exercises.judging.exercise import OpenTask, exercises_of, find
from tests.course_tools.classroom.classes import (
    contents,
    hand_in,
    rows,
    source_path,
)
from tests.course_tools.classroom.setting.commands import assignments, course
from tests.course_tools.exercises.masters import LESSONS

IDS = [exercise.id for lesson in LESSONS for exercise in exercises_of(lesson)]
master = cache(assign.read_master)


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


@pytest.mark.slow
def test_every_sets_scikit_learn_task_earns_its_points_in_the_sandbox(tmp_path):
    ids = [id for id in IDS if "in scikit-learn" in find(id).title]
    assert [int(id.partition("-")[0]) for id in ids] == LESSONS
    assert course("pick", tmp_path, "homework", *ids) == 0
    hand_in(tmp_path, "student 1", nbformat.read(source_path(tmp_path, "homework"), 4), "a.ipynb")
    assert course("grade", tmp_path) == 0
    row = rows(tmp_path)["student 1"]
    assert float(row["score"]) == float(row["max_score"]) == sum(find(id).points for id in ids)
