"""Frames drawn before a key asks for them. `helpers/live/course-live/ahead.js` is the other end."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

Frame = tuple[bytes, str]  # the picture as a JPEG, and the numbers as HTML


class FramesAhead:
    """Keeps what the page keeps, so that a move to such a position is not drawn a second time.

    A position is the index of each control, as in "3,0".
    """

    def __init__(self, draw: Callable[[str], Frame]) -> None:
        self._draw = draw
        self._kept: dict[str, Frame] = {}

    def frame(self, position: str) -> Frame:
        return self._kept.get(position) or self._draw(position)

    def answer(self, widget: ipywidgets.Widget, request: Mapping[str, Any], _buffers: Any) -> None:
        self._kept = {at: frame for at, frame in self._kept.items() if at in request["keep"]}
        if (position := request.get("draw")) is None:
            return
        try:
            jpeg, numbers = self._kept[position] = self._draw(position)
        except Exception:  # it will be shown if the learner goes there
            widget.send({"position": position})
        else:
            widget.send({"position": position, "numbers": numbers}, [jpeg])
