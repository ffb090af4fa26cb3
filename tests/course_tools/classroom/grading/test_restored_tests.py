"""Answers that are not where they were asked for, and cells that have lost their ids."""

import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.classroom.folder.sources import is_test, read_sources
from course_tools.classroom.grade_command import grade
from course_tools.classroom.grading.kernel.cell_results import passed
from course_tools.classroom.grading.restored_tests import claimed_id, restore
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    autograded,
    cell,
    feedback,
    hand_in,
    marked,
    quiz_with,
    report,
    run_in_process,
)
from tests.released.class_folder import open_gradebook


def waiting(folder):
    return re.findall(r"(\w+), quiz: By hand", report(folder))


def test_a_written_answer_in_a_code_cell_reaches_the_marker(folder):
    add_to_quiz(folder, marked(new_code_cell, "pass", "note", locked=True))
    own = {"comments": "# Halves", "prints": "print('Halves')", "asks": 'hint("1-a-b")\n'}
    for student, text in own.items():
        work = quiz_with(folder)
        work.cells.insert(4, new_code_cell(text))
        hand_in(folder, student, work, "quiz.ipynb")
    hand_in(folder, "unlocks", quiz_with(folder, note="# Halves\npass"), "quiz.ipynb")
    hand_in(folder, "blank", quiz_with(folder), "quiz.ipynb")
    grade(folder)
    assert waiting(folder) == ["comments", "prints", "unlocks"]
    assert all("Halves" in feedback(folder, student, "quiz") for student in waiting(folder))


@pytest.mark.parametrize(
    ("again", "is_reported"),
    [(["Second thoughts."], True), ([], True), (["Mine.", "More."], True), (["Mine.", ""], False)],
)
def test_a_change_to_a_marked_answer_in_a_cell_of_ones_own_is_reported(folder, again, is_reported):
    def submit(texts):
        work = quiz_with(folder)
        work.cells += map(new_markdown_cell, texts)
        hand_in(folder, "Ann", work, "quiz.ipynb")
        grade(folder)

    submit(["Mine."])
    with open_gradebook(folder) as book:
        book.find_grade("why", "quiz", "quiz", "Ann").manual_score = 4
        book.db.commit()
    submit(again)
    line = "Resubmitted: the answer differs in a cell of the student's own. Check your mark on why."
    assert (line in report(folder)) == is_reported


def passed_tests(notebook):
    executed, _ = run_in_process(notebook)
    tests = [each for each in executed.cells if is_test(each) and "number.txt" not in each.source]
    return sorted(claimed_id(test) for test in tests if passed(test))


def untouched(cells):
    return cells


def with_scratch_cells(cells):
    return [each for old in cells for each in (new_code_cell("scratch = 0"), old)]


def with_the_last_exercise_first(cells):
    return cells[-3:] + cells[:-3]


def without_the_first_test(cells):
    return [each for each in cells if each.source != "assert n == 1"]


def with_reformatted_tests(cells):
    for each in cells:
        each.source = each.source.replace(" == ", "==")
    return cells


@pytest.mark.parametrize(
    "edit",
    [
        untouched,
        with_scratch_cells,
        with_the_last_exercise_first,
        without_the_first_test,
        with_reformatted_tests,
    ],
)
def test_without_ids_each_answer_is_judged_where_it_stands(folder, edit):
    questions = []
    for n in (1, 2, 3):
        answer = f"n = ...\n### BEGIN SOLUTION\nn = {n}\n### END SOLUTION"
        questions += [
            new_markdown_cell(f"Question {n}"),
            marked(new_code_cell, answer, f"answer-{n}", solution=True),
            autograded(f"assert n == {n}", f"test-{n}"),
        ]
    add_to_quiz(folder, *questions)
    work = quiz_with(folder, why="Mine.", **{f"answer-{n}": f"n = {n}" for n in (1, 2, 3)})
    cell(work, "double").source = "def double(x): return 0"
    for each in work.cells:
        each.metadata = {}
    work.cells = edit(deepcopy(work.cells))
    restored, notes = restore(work, *read_sources(folder))
    assert passed_tests(restored) == ["test-1", "test-2", "test-3"]
    assert cell(restored, "why").source == "Mine."
    assert [note.partition(":")[0] for note in notes] == ["Unmarked"]
