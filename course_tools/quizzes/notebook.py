"""A quiz as a master. Its tests use nothing of the course, so no release can change a mark."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.authoring.masters import BEGIN, END
from course_tools.classroom.returning.embargo import WORKED_ANSWER
from course_tools.quizzes.question import TOLERANCE, written
from course_tools.quizzes.quiz import RULES, Item

_HOW = (
    "Write each answer in place of the `...`, run that cell and the one below it, and save the "
    "notebook. Nothing here tells you whether an answer is right: it is marked after you hand in."
)
_TEST = """\
try:
    given = float({variable})
    print(f"Your answer is {{given:g}}.")
except (NameError, TypeError, ValueError):
    given = None
    print("No number yet. Write one like 0.125, and run its cell.")
### BEGIN HIDDEN TESTS
from IPython.display import display
display({{"text/markdown": {working!r}}}, raw=True)
assert "{variable}" in globals(), "Wrong. The answer's cell has an error, or sets another name."
assert {variable} is not ..., "Not tried."
assert given is not None, "Wrong. The answer is not a single number with a decimal point."
{mistakes}
assert {right}, "Wrong."
### END HIDDEN TESTS"""


def master(name: str, quiz: list[Item]) -> NotebookNode:
    cells = [new_markdown_cell(f"# {name}\n\n{RULES}\n\n{_HOW}")]
    for item in quiz:
        variable, question = item.variable, item.question
        answer = f"{variable} = ...\n{BEGIN}\n{variable} = {written(question.right)}\n{END}"
        test = _TEST.format(
            variable=variable,
            working=f"{WORKED_ANSWER} {question.working}",
            mistakes="\n".join(
                f"assert not {_near(value)}, {f'Wrong. {why}'!r}"
                for value, why in question.mistakes
            ),
            right=_near(question.right),
        )
        cells += [
            new_markdown_cell(f"{item.heading}\n\n{question.text}"),
            new_code_cell(answer, metadata=_roles(f"{item.id}-answer", solution=True)),
            new_code_cell(test, metadata=_roles(item.id, grade=True, locked=True, points=1)),
        ]
        cells[-1].metadata.course = {"teach_again": item.section.link, "title": question.title}
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _near(value: float) -> str:
    reach = TOLERANCE + 1e-6  # Rounding the ends must not shut out an answer that is just within.
    return f"{value - reach:.6f} <= given <= {value + reach:.6f}"


def _roles(id: str, **roles: Any) -> dict[str, Any]:
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": {**plain, **roles, "grade_id": id, "schema_version": 3}}
