"""Ties a playground's work to the notebook's cell that makes it.

JupyterLab sends a cell's id and metadata with each request to run it. Programs that run a whole
notebook, to test it or grade it, send neither, so for them every playground is at its start.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from helpers.playground.work import KEY, Work


@dataclass
class _Run:
    """One run of one cell, and the work of each playground that it made, in order."""

    request: str
    works: list[Work]
    earlier: list[Work]


_latest: dict[str, _Run] = {}  # by the cell's id


def resume(work: Work) -> dict[str, Any] | None:
    """Carries on with the running cell's work. Returns the place where a view should keep it."""
    shell = _shell()
    if not hasattr(shell, "kernel"):
        return None
    request = shell.kernel.get_parent()
    metadata = request.get("metadata", {})
    if not (cell := metadata.get("cellId")):
        return None
    run = _run(cell, request["header"]["msg_id"])
    slot = len(run.works)
    run.works.append(work)
    kept = metadata.get(KEY)
    if isinstance(kept, Mapping) and str(slot) in kept:
        work.resume(kept[str(slot)])
    # The kernel is ahead of a page that was reloaded unsaved, and of an editor with no extension.
    if slot < len(run.earlier) and run.earlier[slot].edits > work.edits:
        work.resume(run.earlier[slot].as_json())
    shell.events.register("post_run_cell", _show_answers)
    return {"key": KEY, "cell": cell, "slot": slot}


def _shell() -> Any:
    ipython = sys.modules.get("IPython")  # a plain script does not pay for importing it
    return ipython.get_ipython() if ipython else None


def _run(cell: str, request: str) -> _Run:
    last = _latest.get(cell)
    if last is None:
        _latest[cell] = _Run(request, works=[], earlier=[])
    elif last.request != request:
        _latest[cell] = _Run(request, works=[], earlier=last.works)
    return _latest[cell]


def _show_answers(_result: object) -> None:
    names = _shell().user_ns
    for run in _latest.values():
        for work in run.works:
            variable = work.setup["variable"]
            # Every playground without a name of its own shares "points".
            if variable != "points" and isinstance(names.get(variable), Mapping):
                work.show_answer(names[variable])
