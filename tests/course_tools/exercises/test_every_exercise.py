"""What must hold for every exercise of every lesson. `-k lesson3` runs one lesson's tests."""

import re

import numpy as np
import pytest

from course_tools.exercises.judging.answers import Function, Property
from course_tools.exercises.judging.exercise import OpenTask, exercises_of
from course_tools.exercises.judging.verdict import NOT_RUN, NOT_TRIED, RIGHT, WRONG
from tests.course_tools.exercises.masters import (
    LESSONS,
    checked,
    examples,
    solved,
    untouched,
    verdict,
)

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids="lesson{}".format)
JUNK = [np.nan, "text", {}, [], [[1, 2], [3]], np.full((11, 13), 0.123), object(), 10**400]


def each_exercise(test):
    cases = [
        pytest.param(lesson, exercise, id=f"lesson{lesson}-{exercise.id}")
        for lesson in LESSONS
        for exercise in checked(lesson)
    ]
    return pytest.mark.parametrize(("lesson", "exercise"), cases)(test)


def each_example(table):
    cases = [
        pytest.param(lesson, row, id=f"lesson{lesson}-{row[0]}")
        for lesson in LESSONS
        for row in examples(lesson, table)
    ]
    return pytest.mark.parametrize(("lesson", "row"), cases)


def is_function(answer):
    return isinstance(answer, Function | Property)


@each_lesson
def test_ids_are_distinct_and_start_with_the_lesson(lesson):
    ids = [exercise.id for exercise in exercises_of(lesson)]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(rf"{lesson}(-[a-z0-9]+)+", id) for id in ids)


@each_lesson
def test_no_two_answers_share_a_variable(lesson):
    names = [answer.name for exercise in checked(lesson) for answer in exercise.answers]
    assert len(set(names)) == len(names)


@each_exercise
def test_the_masters_answer_is_right(lesson, exercise):
    found = exercise.judge(solved(lesson))
    assert found.status == RIGHT, found


@each_exercise
def test_each_blank_is_not_tried(lesson, exercise):
    assert exercise.judge({}).status == NOT_RUN
    assert exercise.judge(untouched(lesson)).status == NOT_TRIED
    for answer in exercise.answers:
        blank = {answer.name: untouched(lesson)[answer.name]}
        assert verdict(lesson, exercise.id, blank).status == NOT_TRIED


@each_exercise
def test_hints_come_in_steps(lesson, exercise):
    is_question = exercise.points == 1
    assert len(set(exercise.hints)) >= (1 if is_question else 2)


@each_lesson
def test_an_open_task_can_be_marked(lesson):
    for task in exercises_of(lesson):
        if isinstance(task, OpenTask):
            assert task.hints and task.model_answer.strip()
            assert len(task.rubric) >= 2 and all(points > 0 for points, _ in task.rubric)


@each_example("WRONG")
def test_a_wrong_answer_gets_its_own_message(lesson, row):
    id, answers, words = row
    found = verdict(lesson, id, answers)
    assert found.status == WRONG, found
    assert words in found.message, found


@each_example("ALSO_RIGHT")
def test_another_correct_method_passes(lesson, row):
    found = verdict(lesson, *row)
    assert found.status == RIGHT, found


@each_exercise
def test_every_known_mistake_gets_its_own_message(lesson, exercise):
    """It fails for a mistake that is right, or that an earlier one or the planted bug hides."""
    for answer in exercise.answers:
        assert answer.mistakes, f"{answer.name} knows no mistake"
        assert len({message for _, message in answer.mistakes}) == len(answer.mistakes)
        for wrong, message in answer.mistakes:
            found = verdict(lesson, exercise.id, {answer.name: wrong})
            assert found.status == WRONG and message in found.message, (message, found)


@each_exercise
def test_junk_is_wrong(lesson, exercise):
    for answer in exercise.answers:
        attempts = list(JUNK)
        if is_function(answer):
            attempts += [lambda *_, junk=junk: junk for junk in [None, *JUNK]]
            attempts += [lambda *_: 1 / 0, lambda: 0, lambda *_: (x for x in []), max]
        for attempt in attempts:
            assert verdict(lesson, exercise.id, {answer.name: attempt}).status == WRONG, attempt


@each_lesson
def test_a_pasted_result_is_wrong(lesson):
    for exercise in checked(lesson):
        for answer in filter(is_function, exercise.answers):
            pasted = repeats_its_first_result(solved(lesson)[answer.name])
            assert verdict(lesson, exercise.id, {answer.name: pasted}).status == WRONG, answer.name


def repeats_its_first_result(function):
    results = []

    def pasted(*arguments):
        results.append(function(*arguments))
        return results[0]

    return pasted
