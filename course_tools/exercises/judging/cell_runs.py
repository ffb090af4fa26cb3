"""Follow the cells that run, to tell an answer from a value that is only left over.

A variable outlives the code that set it. It is still there when its cell has failed since, or has
been edited or deleted, and a check must not judge it then.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from IPython.core.getipython import get_ipython

from course_tools.exercises.judging.names_set import names_set, place_of
from course_tools.exercises.judging.verdict import NOT_RUN, Verdict

_RATIO = re.compile(r"^\w+ *= *[\d.]+ *: *[\d.]+", re.MULTILINE)


@dataclass
class Run:
    """One run of a cell. Not every program that runs a notebook says which `cell` it is."""

    source: str
    code: str  # with IPython's own syntax turned into Python
    cell: str | None
    answer_to: str | None
    error: str = ""
    is_deleted: bool = False


class Runs:
    """Which run last set each variable. IPython calls `start` and `finish` round each cell."""

    def __init__(self) -> None:
        self._set_by: dict[str, Run] = {}
        self._not_set_by: dict[str, Run] = {}  # a later run, which should have set it again
        self._running: Run | None = None
        self._before: dict[str, Any] = {}
        self._on_screen: set[str] | None = None

    def objection(self, name: str, exercise: str) -> Verdict | None:
        """Why the variable `name` is not the learner's answer to `exercise`, if it is not."""
        if self._running and name in names_set(self._running.code):
            return None
        if run := self._not_set_by.get(name):
            return _not_set(name, run)
        if (run := self._set_by.get(name)) is None:
            return None
        if not self._is_on_screen(run):
            cause = f"The cell that set `{name}` has been changed or deleted since it ran."
            return Verdict(NOT_RUN, f"{cause} Run the answer cell, then this one.")
        if run.answer_to not in (None, exercise):
            cause = f"`{name}` was last set by the answer to another exercise."
            return Verdict(NOT_RUN, f"{cause} Run this exercise's answer cell, then this one.")
        return None

    def origin(self, name: str) -> Run | None:
        """The run that gave `name` its value."""
        if self._running and name in names_set(self._running.code):
            return self._running
        return self._set_by.get(name)

    def still_stands(self, name: str, run: Run) -> bool:
        """Whether the answer that `run` gave for `name` is still the notebook's."""
        latest = self._set_by.get(name, run)
        is_replaced = latest.source != run.source and latest.answer_to == run.answer_to
        return self._is_on_screen(run) and name not in self._not_set_by and not is_replaced

    def start(self, info: Any) -> None:
        shell: Any = get_ipython()
        request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}
        about = request.get("metadata") or {}
        for run in self._set_by.values():
            if run.cell in about.get("deletedCells", []):
                run.is_deleted = True
        # The course's JupyterLab extension sends this, from course-live/checks.js.
        screen = about.get("course_code")
        self._on_screen = None if screen is None else {source.strip() for source in screen}
        code = info.raw_cell
        with suppress(Exception):  # IPython shows the learner the same error.
            code = shell.transform_cell(code)
        # JupyterLite rewrites `raw_cell`, and passes no `cell_id`.
        source = request.get("content", {}).get("code", info.raw_cell).strip()
        cell = info.cell_id or about.get("cellId")
        self._running = Run(source, code, cell, _answer_to(about))
        self._before = dict(shell.user_ns)

    def finish(self, result: Any) -> None:
        run = self._running
        before = self._before
        self._running = None
        self._before = {}
        if run is None or result is None:  # The cell began before these hooks, or was cancelled.
            return
        shell: Any = get_ipython()
        namespace = shell.user_ns
        written = names_set(run.code)
        changed = {name for name in namespace if before.get(name, ...) is not namespace[name]}
        missed = set()  # the names that this run should have set, and did not
        error = result.error_before_exec or result.error_in_exec
        if error is not None:
            run.error = f"{type(error).__name__}: {error}"
            missed = names_set(run.code, after=place_of(error))
        if is_grading():  # Each cell runs once, so a value is never from an older version of it.
            missed -= namespace.keys()
        if run.cell is not None:
            set_last_time = {name for name, last in self._set_by.items() if last.cell == run.cell}
            missed |= set_last_time - written - changed
        for name in (written | changed) - missed:
            self._not_set_by.pop(name, None)
            self._set_by.pop(name, None)
        # What `%run` or `import *` changes cannot be read from the code, and is taken on trust.
        self._set_by |= dict.fromkeys(written - missed, run)
        self._not_set_by |= dict.fromkeys(missed, run)

    def _is_on_screen(self, run: Run) -> bool:
        if self._on_screen is None:
            return not run.is_deleted
        return run.source in self._on_screen


def kernel_runs() -> Runs:
    """The kernel's runs, from the first call on. Outside IPython there are none."""
    shell: Any = get_ipython()
    if shell is None:
        return Runs()
    # Kept on the shell, since the grader loads this module afresh for each check.
    if "course_runs" not in shell.meta:
        runs = shell.meta["course_runs"] = Runs()
        shell.events.register("pre_run_cell", runs.start)
        shell.events.register("post_run_cell", runs.finish)
    return shell.meta["course_runs"]


def is_grading() -> bool:
    return "NBGRADER_EXECUTION" in os.environ


def _answer_to(about: Mapping[str, Any]) -> str | None:
    """`course refresh` gives an answer cell its exercise's id, followed by "-answer"."""
    found = re.fullmatch(r"(\d+-.+)-answer", str(about.get("nbgrader", {}).get("grade_id")))
    return found[1] if found else None


def _not_set(name: str, run: Run) -> Verdict:
    if not run.error:
        cause = f"The cell that set `{name}` no longer sets it."
        return Verdict(NOT_RUN, f"{cause} Give it a value in the answer cell, and run that.")
    message = f"The cell that sets `{name}` failed. Put its error right, and run it again."
    if _RATIO.search(run.source):
        message += " In Python, a ratio such as 3:2 is written `3 / 2`."
    elif re.search(r"^NameError: name '[a-dA-D]'", run.error):
        message += ' The letter of an option needs quotes, as in `"a"`.'
    return Verdict(NOT_RUN, message)
