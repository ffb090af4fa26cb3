"""Two markers on one answer, each of whom has yet to see what the other did."""

import pytest

from course_tools.classroom.grade_command import grade
from tests.course_tools.classroom.classes import answer_quiz
from tests.course_tools.classroom.markers import CAUSE, RESULT, TEST, Marker, set_rubric


@pytest.fixture
def markers(folder):
    set_rubric(folder, CAUSE, TEST, RESULT)
    answer_quiz(folder, "Ann", "x + x", why="Because.")
    grade(folder)
    return Marker(folder), Marker(folder)


def test_their_ticks_and_their_comments_add_up(markers):
    one, other = markers
    one.tick("Ann", 0)
    other.tick("Ann", 2)
    one.do("Ann", "comment", was="", now="Go")
    other.do("Ann", "comment", was="", now="Say why.")
    one.do("Ann", "comment", was="Go", now="Good.")
    assert (one.marks["Ann"]["score"], one.marks["Ann"]["comment"]) == (3, "Say why.\n\nGood.")


def test_points_that_a_marker_has_not_seen_are_not_replaced(markers):
    one, other = markers
    steps = {"points": {"points": 1}, "clear": {}, "tick": {"line": 0, "on": True}}
    for points, (kind, fields) in enumerate(steps.items(), 2):
        assert not one.do("Ann", "points", points=points)
        assert other.do("Ann", kind, **fields) == [
            f"another marker had just given it {points}, which stands"
        ]
        assert other.marks["Ann"]["score"] == points
    assert not other.do("Ann", "points", points=1)


def test_a_tick_meant_for_another_rubric_and_too_many_points_are_refused(folder, markers):
    one, _ = markers
    set_rubric(folder, RESULT, TEST, CAUSE, "")
    assert one.do("Ann", "tick", line=0, on=True) == ["the rubric had just changed"]
    assert one.do("Ann", "points", points=6) == ["the points must be from 0 to 5"]
    assert one.marks["Ann"]["score"] is None
