"""Someone who follows a construction's last hint by eye gets it right."""

import numpy as np
import pytest

from course_tools.exercises.judging.construct import Construct
from course_tools.exercises.judging.verdict import RIGHT
from tests.course_tools.exercises.masters import LESSONS, checked

CONSTRUCTIONS = [
    exercise
    for lesson in LESSONS
    for exercise in checked(lesson)
    if isinstance(exercise.answers[0], Construct)
]


def roughly(points, rng, miss=0.25):
    return np.add(points, rng.normal(0, miss, np.shape(points))).tolist()


def three_orange_in_each_clump(start, rng):
    middles = [[-3.5, 0], [3.5, 0]]
    return start["X"][:8] + roughly(middles * 4, rng), start["y"][:8] + [0, 2] + [1] * 6


def four_round_two(start, rng):
    return roughly([*start["X"], [-0.7, 0], [0.7, 0]], rng), [-1] * 4 + [1] * 2


def one_in_front(start, rng):
    return [*start["X"], [-2 + rng.uniform(0.2, 0.8), rng.normal(0, 0.4)]], [*start["y"], 1]


def two_rare_beside_one(start, rng):
    return roughly([[0, 1], [0, -1], [-rng.uniform(0.3, 0.95), 0]], rng, 0.1), [1, 1, -1]


def ring_of_seven(start, rng):
    angles, radius = rng.uniform(0, 7) + 2 * np.pi * np.arange(7) / 7, rng.uniform(0.8, 1.6)
    ring = roughly(radius * np.c_[np.cos(angles), np.sin(angles)], rng, 0.2 * radius)
    return ring + roughly([[-5, 0]] * 4, rng, 0.7) + roughly([[0, 0]], rng, 0.1), [-1] * 11 + [1]


HANDS = {
    "1-lose-the-largest-class": ("three orange points", three_orange_in_each_clump),
    "5-no-direction": ("surround the other two", four_round_two),
    "5-a-mistake-by-choice": ("just in front", one_in_front),
    "6-slack-but-no-effect": ("about 2 apart", two_rare_beside_one),
    "6-flat-at-five": ("ring of seven", ring_of_seven),
}


@pytest.mark.parametrize("exercise", CONSTRUCTIONS, ids=lambda exercise: exercise.id)
def test_the_last_hint_works_nine_times_in_ten(exercise):
    words, hand = HANDS[exercise.id]
    assert words in exercise.hints[-1]
    [answer], rng = exercise.answers, np.random.default_rng(0)
    tries = [hand(answer.start, rng) for _ in range(50)]
    statuses = [exercise.judge({answer.name: {"X": X, "y": y}}).status for X, y in tries]
    assert statuses.count(RIGHT) >= 45
