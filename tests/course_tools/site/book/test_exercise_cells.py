"""What becomes of an exercise notebook's cells on its page, a teacher's own among them."""

import re
from copy import deepcopy
from dataclasses import dataclass

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.authoring.masters import label_cells, write_solutions
from course_tools.authoring.student_copies import student_copy
from course_tools.errors import CourseError
from course_tools.exercises.judging.answers import MultipleChoice, Value
from course_tools.exercises.judging.exercise import Exercise
from course_tools.site.book import exercise_text
from course_tools.site.book.answer_forms import fits_a_form
from course_tools.site.book.exercise_pages import put_on_page
from tests.course_tools.exercises import toy
from tests.course_tools.exercises.masters import LESSONS, read

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids="lesson{}".format)
LEFTOVERS = r'Not tried|\b(?:check|hint|solution)\("|progress\(|YOUR ANSWER|replace this|= \.\.\.'
SECRETS = "\n### BEGIN HIDDEN TESTS\nassert third(9) == 3\n### END HIDDEN TESTS"


def on_page(notebook):
    page = deepcopy(notebook)
    put_on_page(page, "notebooks/exercises/99_mine.ipynb", "../../")
    nbformat.validate(page)
    return page


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output for output in outputs if "image/png" in output.get("data", {})]


@pytest.fixture
def master(toy_lesson):
    notebook = toy.master()
    notebook.cells[2].source += f"\nassert third(0) == 0{SECRETS}"
    write_solutions(notebook)
    label_cells(notebook)
    return notebook


@each_lesson
def test_a_page_keeps_its_pictures_and_loses_what_needs_a_kernel(lesson):
    copy = read("exercises", lesson)
    page = on_page(copy)
    assert pictures(page) == pictures(copy)
    assert page == on_page(copy), "the same notebook gives the same page"
    assert re.findall(LEFTOVERS, str(page.cells)) == []
    assert "- **(a)** " not in text_of(page), "a list of options did not become radio buttons"


def test_hidden_tests_stay_off_the_page_and_visible_ones_on_it(master):
    text = text_of(on_page(student_copy(master)))
    assert "assert third(0) == 0" in text
    assert "third(9)" not in text


@pytest.mark.parametrize("marker", ["### BEGIN HIDDEN TESTS", "=== BEGIN MARK SCHEME ==="])
def test_a_master_among_the_student_copies_is_refused(marker):
    with pytest.raises(CourseError, match=r"99_mine.ipynb holds .* notebooks/solutions/"):
        on_page(new_notebook(cells=[new_markdown_cell(marker)]))


def test_an_exercise_of_numbers_and_code_has_a_field_and_a_link(master):
    copy = student_copy(master)
    text = text_of(on_page(copy))
    assert 'data-name="of_two"' in text and "of_two = ..." not in text
    assert "def third(x)" in text and 'data-name="third"' not in text
    assert f'{copy.cells[1].id}">Write and check the code' in text


def test_options_that_the_task_does_not_list_still_get_radio_buttons(master):
    assert text_of(on_page(student_copy(master))).count('type="radio"') == 2


def test_an_unknown_id_keeps_its_cells_and_links_to_the_notebook():
    failed = new_output("error", ename="UnknownExercise", evalue="", traceback=[])
    cells = [
        new_markdown_cell("## Mine"),
        new_code_cell("%time mine = ..."),
        new_code_cell('check("mine")', outputs=[failed]),
    ]
    page = on_page(new_notebook(cells=cells))
    assert "%time mine = ..." in text_of(page)
    assert "Check this in the live notebook" in text_of(page)
    assert "UnknownExercise" not in str(page)


@dataclass(frozen=True)
class AnyMultiple(Value):
    def judge(self, value):
        return ""


@pytest.mark.parametrize(
    "answer",
    [
        AnyMultiple("x", right=3),
        Value("x", right={"a": 1}),
        Value("x", right=(1, [2, 3])),
        Value("x", right=["cat", "dog"]),
        Value("x", right=True),
        Value("x", right=1, mistakes=[(float("nan"), "0/0")]),
    ],
    ids=["subclass", "dict", "tuple", "words", "boolean", "NaN"],
)
def test_an_answer_that_the_page_cannot_judge_is_left_to_the_notebook(answer, master, monkeypatch):
    assert not fits_a_form(answer)
    own = Exercise(toy.THIRD, "Mine", [answer], ["A hint."], "A solution.")
    monkeypatch.setattr(toy, "EXERCISES", [own, *toy.EXERCISES[1:]])
    text = text_of(on_page(student_copy(master)))
    assert f'data-exercise="{toy.THIRD}"' not in text
    assert "A hint." in text and "A solution." in text


def test_a_list_of_options_goes_to_the_choice_that_its_question_names():
    first, second = (MultipleChoice(name, {"a": "", "b": ""}, "a") for name in ("first", "second"))
    exercise = Exercise("0-two", "Two", [first, second], [], "")
    task = "Which (`second`)?\n\n- **(a)** This\n  one.\n- **(b)** That."
    text, unplaced = exercise_text.with_forms(task, exercise, [first, second])
    assert unplaced == [first]
    assert 'data-name="second"' in text and "**(a)** This one." in text


def test_only_the_paragraph_meant_for_the_notebook_is_dropped():
    code = "```python\nx = 1\n\n\n**In the notebook:** stays\n```"
    text = f"# Title\n\n**In the notebook:** run\nthe cell.\n\n{code}"
    assert exercise_text.without_notebook_advice(text) == f"# Title\n\n{code}"
