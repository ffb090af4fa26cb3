"""What an executed cell's outputs say of it, and the words for it in a note."""

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import has_failed


def errors_in(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if output.output_type == "error"]


def markdown_in(cell: NotebookNode) -> list[str]:
    """The Markdown of each thing that the cell displayed, which is empty for other kinds."""
    outputs = cell.get("outputs", [])
    return [output.data.get("text/markdown", "") for output in outputs if "data" in output]


def passed(test: NotebookNode) -> bool:
    """Whether the test raised nothing.

    nbgrader would also read a final number as partial credit, and a warning from the student's
    code as a failure. Writing to stderr fails only a test that names it, and so means it.
    """
    if "stderr" in test.source:
        return not has_failed(test)
    return not errors_in(test)


def fail(cell: NotebookNode, reason: str) -> None:
    """Give a cell that was not run the error output that withholds its points."""
    cell.outputs = [new_output("error", ename="NotRun", evalue=reason, traceback=[reason])]


def cell_name(cell: NotebookNode, index: int) -> str:
    id = cell.metadata.get("nbgrader", {}).get("grade_id")
    return f"cell {id or index + 1}"


def not_judged(name: str) -> str:
    return f"Not judged: the check in {name} broke. Mark it by hand."
