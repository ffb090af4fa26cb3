"""Keep a table that somebody uploaded to a lesson out of the site."""

from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.locations import ROOT
from helpers.live import WIDGET_VIEW


def refuse_saved_uploads(notebooks: dict[str, NotebookNode]) -> None:
    """JupyterLab saves what a lesson showed of an uploaded table. A refresh leaves no widgets."""
    for name, notebook in notebooks.items():
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        takes_uploads = any("Workbench(" in cell.source for cell in cells)
        outputs = [output.get("data", {}) for cell in cells for output in cell.outputs]
        if takes_uploads and any(WIDGET_VIEW in data for data in outputs):
            raise CourseError(
                f"{name} was saved from a running notebook, so its outputs may show a table of "
                f'yours. To store them afresh, run: course refresh "{ROOT / name}"'
            )
