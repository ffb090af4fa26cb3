"""What the teacher and the student are told of faults round an answer."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_tools.classroom.grading.diagnoses import diagnose


def notes_on(source, *outputs, master=""):
    executed = new_notebook(cells=[new_code_cell(source, outputs=list(outputs))])
    return diagnose(executed, new_notebook(cells=[new_code_cell(master)]), sandboxed=True)


def test_the_teachers_own_install_line_is_no_fault_of_the_students():
    assert notes_on("%pip install x", master="%pip install x") == []


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a = [1，2]", "line 1, has ， (fullwidth comma, U+FF0C) where Python needs `,`"),
        ("# 好，\nf（'，')", "line 2, has （ (fullwidth left parenthesis, U+FF08) where Python"),
        ("答案 = 【1]", "has 【 (left black lenticular bracket, U+3010) where Python needs `[`"),
        ("if a:\n\u3000b", "line 2, has ideographic space, U+3000 where Python needs a plain"),
        ("a = 1\u200b", "has zero width space, U+200B, which Python cannot read"),
    ],
)
def test_a_character_that_python_refuses_is_named(source, words):
    with pytest.raises(SyntaxError) as error:
        compile(source, "cell", "exec")
    raised = new_output("error", ename=error.typename, evalue=str(error.value), traceback=[])
    (note,) = notes_on(source, raised)
    assert words in note


def test_a_package_that_an_answer_lacks_inside_its_check_is_named():
    said = "**✗ Wrong.** `f` raised an exception.\n\nModuleNotFoundError: No module named 'sklearn'"
    (note,) = notes_on("check('1-f')", new_output("display_data", {"text/markdown": said}))
    assert note.startswith("Missing package: cell 1 imports sklearn")
