"""Draw the notebooks' panels for the book, running no more of a notebook than they need."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course_tools.errors import CourseError
from course_tools.locations import ROOT
from course_tools.site.book import frames, pictures
from course_tools.site.book.panels import DrawnPanel, is_panel

_IMPORT = re.compile(r"^from (helpers\.sliders\.\w+) import ([\w, ]+)(?:#.*)?$", re.MULTILINE)


def draw(notebooks: dict[str, NotebookNode], site: Path) -> dict[str, list[DrawnPanel]]:
    """Each notebook's panels, in order and by its name. Their pictures go into the site."""
    which = f" of {next(iter(notebooks))}" if len(notebooks) == 1 else ""
    print(f"Drawing the sliders{which}", flush=True)
    folder = site / pictures.FOLDER
    ready_made = {name: _ready_made(notebook) for name, notebook in notebooks.items()}
    classes = {path for found in ready_made.values() for path in found.values()}
    with ThreadPoolExecutor(2) as kernels:
        runs = {
            name: kernels.submit(_draw_in_kernel, notebook, ready_made[name], ROOT / name, folder)
            for name, notebook in notebooks.items()
        }
        by_class = {path: frames.draw(resolve_name(path)(), folder) for path in sorted(classes)}

    drawn: dict[str, list[DrawnPanel]] = {}
    for name, notebook in notebooks.items():
        from_kernel = iter(runs[name].result())
        drawn[name] = []
        for place in _panel_places(notebook):
            if place in ready_made[name]:
                drawn[name].append(by_class[ready_made[name][place]])
            else:
                drawn[name].append(next(from_kernel))
    return drawn


def _panel_places(notebook: NotebookNode) -> list[int]:
    """For each stored panel, the index of its cell."""
    outputs = [cell.get("outputs", []) for cell in notebook.cells]
    return [place for place, shown in enumerate(outputs) for output in shown if is_panel(output)]


def _ready_made(notebook: NotebookNode) -> dict[int, str]:
    """The panels that need no kernel, as "module:Class" by the index of the cell.

    Such a cell is a bare call, as in `Outlier()`, of a class from `helpers.sliders` that the
    notebook mentions in no other way, and so cannot have changed.
    """
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    found = {}
    for module, names in _IMPORT.findall("\n".join(code)):
        for name in map(str.strip, names.split(",")):
            call = f"{name}()"
            other_code = "\n".join(source for source in code if source != call)
            if len(re.findall(rf"\b{name}\b", other_code)) > 1:  # more than its import
                continue
            for place in _panel_places(notebook):
                if notebook.cells[place].source == call:
                    found[place] = f"{module}:{name}"
    return found


def _draw_in_kernel(
    notebook: NotebookNode, ready_made: dict[int, str], path: Path, folder: Path
) -> list[DrawnPanel]:
    """The panels that are not ready-made. Cells after the last are not run."""
    places = [place for place in _panel_places(notebook) if place not in ready_made]
    if not places:
        return []
    code = [f"from {frames.__name__} import record_panels; record_panels({str(folder)!r})"]
    for place, cell in enumerate(notebook.cells[: places[-1] + 1]):
        if cell.cell_type == "code" and place not in ready_made:
            code.append(cell.source)
    drawn = [data[frames.MIME] for data in _run(code, path) if frames.MIME in data]
    if len(drawn) != len(places):
        raise CourseError(f'The stored outputs are out of date. Run: course refresh "{path}"')
    return drawn


def _run(code: list[str], path: Path) -> list[dict[str, Any]]:
    """The data of everything that the code displays."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in code])
    client = NotebookClient(
        notebook, timeout=3600, kernel_name="python3", extra_arguments=["--log-level=ERROR"]
    )
    try:
        client.execute(cwd=path.parent, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    except (CellExecutionError, DeadKernelError) as error:
        raise CourseError(
            f"{path} does not run, so its sliders cannot be drawn:\n{error}"
        ) from None
    return [output.get("data", {}) for cell in notebook.cells for output in cell.outputs]
