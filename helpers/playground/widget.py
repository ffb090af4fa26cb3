"""Carries a view's requests to `scene`, and the scenes back, through anywidget."""

import json
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from helpers.playground.scene import scene
from helpers.playground.work import Work


class PlaygroundWidget(AnyWidget):
    """Keeps `work` up to date. Every view of one widget shows the same points."""

    # As text: given a path, anywidget watches the file from a thread.
    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    setup = Dict().tag(sync=True)
    place = Dict(allow_none=True).tag(sync=True)  # where in the notebook the work is kept
    # JSON, since ipywidgets searches a dict value by value.
    start = Unicode().tag(sync=True)
    shown = Unicode().tag(sync=True)

    def __init__(self, work: Work, place: dict[str, Any] | None) -> None:
        start = json.dumps(work.start)
        super().__init__(setup=work.setup, place=place, start=start, shown=_shown(work))
        self._work = work
        work.on_answer = self._show
        self.on_msg(self._answer)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        self._work.state = request["state"]
        self._work.steps = request["steps"]
        self._work.edits = request["edits"]
        self._work.news = ""
        self._show(request["ticket"])

    def _show(self, ticket: str = "") -> None:
        self.shown = _shown(self._work, ticket)


def _shown(work: Work, ticket: str = "") -> str:
    history = {"origin": work.origin, "steps": work.steps, "edits": work.edits}
    return json.dumps(
        scene(work.setup, work.state) | history | {"news": work.news, "ticket": ticket}
    )
