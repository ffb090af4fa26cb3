"""`course refresh`: run notebooks and store their outputs, in a form that is stable in git."""

from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from course_tools.authoring.masters import label_cells, write_solutions
from course_tools.authoring.student_copies import student_copy
from course_tools.errors import CourseError
from course_tools.locations import IN_CHECKOUT, NOTEBOOKS, deeper, lessons
from helpers.playground.work import KEY as PLACED_POINTS

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(paths: Sequence[Path]) -> None:
    """With no paths, every notebook. A master's student copy is made anew as well."""
    if not paths and not IN_CHECKOUT:
        raise CourseError("Name the notebooks to refresh, or run this in a clone of the course.")
    for path in paths or [*lessons(), *deeper(), *sorted(NOTEBOOKS.glob("solutions/*.ipynb"))]:
        try:
            notebook = nbformat.read(path, as_version=4)
        except (OSError, ValueError) as error:
            raise CourseError(f"Cannot read {path} as a notebook: {error}") from None
        folder = path.resolve().parent
        is_master = folder.name == "solutions"
        if is_master:
            write_solutions(notebook)
            label_cells(notebook)
        _run_and_store(notebook, path)
        if is_master:
            (folder.parent / "exercises").mkdir(exist_ok=True)
            _run_and_store(student_copy(notebook), folder.parent / "exercises" / path.name)


def _run_and_store(notebook: NotebookNode, path: Path) -> None:
    print(f"Running {path}", flush=True)
    client = NotebookClient(
        notebook, timeout=600, kernel_name="python3", record_timing=False, coalesce_streams=True
    )
    try:
        client.execute(cwd=path.parent)
    except CellExecutionError as error:
        raise CourseError(f"{path} was left as it was, because a cell failed:\n{error}") from None
    # A stored widget has no kernel behind it, and would open as "model not found".
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop(PLACED_POINTS, None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    nbformat.write(notebook, path)
