import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_tools.classroom.folder.sources import is_written_answer
from course_tools.classroom.grading.by_hand.rubrics import Line, follow, split
from course_tools.exercises.judging.exercise import find
from course_tools.locations import NOTEBOOKS

RUBRIC = tuple(Line(text, points) for points, text in find("1-no-medium-apples").rubric)


def test_each_masters_rubric_is_read_as_its_task_defines_it():
    notebooks = [nbformat.read(path, 4) for path in NOTEBOOKS.glob("solutions/*.ipynb")]
    cells = [cell for notebook in notebooks for cell in notebook.cells if is_written_answer(cell)]
    assert len(cells) >= 10
    for cell in cells:
        task = find(cell.metadata.nbgrader.grade_id)
        model, rubric, rest = split(cell.source)
        assert [(points, text) for text, points in rubric] == list(task.rubric)
        assert rest == "" and "SOLUTION" not in model


@pytest.mark.parametrize(
    ("scheme", "lines", "rest"),
    [
        ("**Rubric**\n* 0.5 marks: **Says** so,\n  and why", [("**Says** so, and why", 0.5)], ""),
        (
            "BEGIN MARK SCHEME\n1. Plots (2 pts)\nOr less.\nEND MARK SCHEME",
            [("Plots", 2)],
            "Or less.",
        ),
        ("# Rubric\n# - 1 point for the loop", [("for the loop", 1)], ""),
        ("Rubric: 2 points for A, 1 point for B.", [], "Rubric: 2 points for A, 1 point for B."),
        ("", [], ""),
    ],
)
def test_a_teachers_own_scheme_loses_no_words(scheme, lines, rest):
    model = "- 3 points lie on the margin."
    assert split(f"{model}\n\n{scheme}") == (model, tuple(lines), rest)


@given(st.permutations(range(5)), st.integers(1, 5))
def test_a_line_is_followed_when_others_go_and_it_moves_and_gains_a_word(order, kept):
    new = tuple(Line(f"Clearly {RUBRIC[old].text}", 3) for old in order[:kept])
    assert follow(RUBRIC, new) == ({old: place for place, old in enumerate(order[:kept])}, False)


def test_a_line_in_other_words_is_new_but_keeps_the_ticks_of_its_place():
    other = Line("Draws a picture.", 1)
    assert follow(RUBRIC[:2], (RUBRIC[0], other)) == ({0: 0, 1: 1}, True)
    assert follow(RUBRIC[:2], (other, *RUBRIC[:2])) == ({0: 1, 1: 2}, True)
