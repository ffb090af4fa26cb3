"""Mark what a notebook's cells have shown as out of date, once its source has changed."""

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from helpers.safe_html import as_text


class DependentCells:
    """The cells that have used something. Each holds a blank output, kept for a warning."""

    def __init__(self) -> None:
        self._by_cell_run: dict[object, DisplayHandle] = {}

    def add_running_cell(self) -> None:
        shell = get_ipython()
        if shell is None or not hasattr(shell, "kernel"):
            return
        # The run before names this one. The execution count stands still if no history is kept.
        run = shell.last_execution_result
        if run not in self._by_cell_run:
            blank = {"text/html": "", "text/plain": ""}
            self._by_cell_run[run] = display(blank, raw=True, display_id=True)

    def outdate(self, reason: str) -> None:
        warning = f"Out of date: {reason} Run this cell again."
        html = f"<div class='alert alert-warning'><b>{as_text(warning)}</b></div>"
        while self._by_cell_run:
            _, output = self._by_cell_run.popitem()
            output.update({"text/html": html, "text/plain": warning}, raw=True)
