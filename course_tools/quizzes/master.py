"""A quiz as a master. Its tests use nothing of the course, so no release can change a mark."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.authoring.masters import BEGIN, END, label
from course_tools.authoring.refresh import METADATA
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
        cells += [new_markdown_cell(item.wording), _answer_cell(item), _test_cell(item)]
    return new_notebook(cells=cells, metadata={"kernelspec": METADATA["kernelspec"]})


def _answer_cell(item: Item) -> NotebookNode:
    solved = f"{item.variable} = {written(item.question.right)}"
    cell = new_code_cell(f"{item.variable} = ...\n{BEGIN}\n{solved}\n{END}")
    label(cell, f"{item.id}-answer", solution=True)
    return cell


def _test_cell(item: Item) -> NotebookNode:
    question = item.question
    mistakes = []
    for value, why in question.mistakes:
        message = f"Wrong. {why}"
        mistakes.append(f"assert not {_near(value)}, {message!r}")
    cell = new_code_cell(
        _TEST.format(
            variable=item.variable,
            working=f"{WORKED_ANSWER} {question.working}",
            mistakes="\n".join(mistakes),
            right=_near(question.right),
        )
    )
    label(cell, item.id, grade=True, locked=True, points=1)
    cell.metadata.course = {"teach_again": item.section.link, "title": question.title}
    return cell


def _near(value: float) -> str:
    reach = TOLERANCE + 1e-6  # Rounding the ends must not shut out an answer that is just within.
    return f"{value - reach:.6f} <= given <= {value + reach:.6f}"
