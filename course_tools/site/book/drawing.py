"""Run a notebook to draw its panels, unless the last build's pictures still hold."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.site.book import earlier, pictures
from course_tools.site.book.frames import MIME
from course_tools.site.book.panels import is_panel


@dataclass(frozen=True)
class Drawing:
    site: Path
    last_site: Path
    shared: Path  # where this build's kernels leave their frames for each other

    def panels(self, notebook: NotebookNode, path: Path) -> list[dict[str, Any]]:
        """One description for each stored panel, in order. Cells after the last are not run."""
        stored = [sum(map(is_panel, cell.get("outputs", []))) for cell in notebook.cells]
        if not any(stored):
            return []
        last = max(index for index, count in enumerate(stored) if count)
        cells = [cell for cell in notebook.cells[: last + 1] if cell.cell_type == "code"]
        record = earlier.record_name(path.name, [cell.source for cell in cells])
        drawn = earlier.take(record, self.last_site, self.site) or self._run(cells, path)
        if len(drawn["panels"]) != sum(stored):
            raise CourseError(f'The stored outputs are out of date. Run: course refresh "{path}"')
        if drawn["sources"] is not None:
            earlier.keep(record, drawn, self.site)
        return drawn["panels"]

    def _run(self, cells: list[NotebookNode], path: Path) -> dict[str, Any]:
        # One write, since threads share stdout.
        print(f"Drawing the sliders of {path}\n", end="", flush=True)
        setup = nbformat.v4.new_code_cell(
            "from course_tools.site.book.frames import record_panels\n"
            f"record_panels({str(self.site / pictures.FOLDER)!r}, {str(self.shared)!r})"
        )
        run = nbformat.from_dict({**nbformat.v4.new_notebook(), "cells": [setup, *cells]})
        client = NotebookClient(
            run, timeout=3600, kernel_name="python3", extra_arguments=["--log-level=ERROR"]
        )
        try:
            client.execute(cwd=path.parent, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
        except (CellExecutionError, DeadKernelError) as error:
            raise CourseError(
                f"{path} does not run, so its sliders cannot be drawn:\n{error}"
            ) from None
        outputs = [output for cell in run.cells for output in cell.outputs]
        shown = [output.data[MIME] for output in outputs if MIME in output.get("data", {})]
        return {
            "panels": [each["panel"] for each in shown],
            "sources": shown[-1]["sources"] if shown else {},
        }
