"""What a learner has done in one playground: its points, its settings, and the way back.

`view.js` writes this as JSON, and `helpers/live` keeps that in the metadata of the notebook's cell.
A step of Undo or Redo is `[at, count, points]`: put `points` in place of `count` points from `at`.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any
from zlib import crc32

import numpy as np

from helpers.playground import arguments

KEY = "course_points"  # in a cell's metadata

Points = list[list[float]]  # each is [x₁, x₂, the class's place in the setup]


class Work:
    """`start` and `state` each hold points and settings. `news` tells a learner of a surprise."""

    def __init__(self, setup: Mapping[str, Any], start: dict[str, Any]) -> None:
        self.setup = setup
        self.start = start
        self.state = dict(start)
        self.labels = [each["label"] for each in setup["classes"]]
        self.steps: dict[str, list[Any]] = {"undo": [], "redo": []}
        self.edits = 0  # how many a view has made, which tells the newer of two copies
        # What the cell started with, and the last answer that was opened, to tell when they change.
        self.origin = {
            "points": _checksum(start["points"]),
            "settings": start["settings"],
            "answer": None,
        }
        self.news = ""
        self.on_answer: Callable[[], None] = lambda: None

    def as_json(self) -> str:
        return json.dumps(
            {"origin": self.origin, "state": self.state, "steps": self.steps, "edits": self.edits}
        )

    def resume(self, kept: str) -> None:
        """Carries on from an earlier run of the cell, whose code may have been edited since."""
        self.news = ""
        try:
            self._resume(**json.loads(kept))
        except (ValueError, TypeError, LookupError):
            self.news = "The points that were kept for this cell do not fit this playground."

    def _resume(self, origin: Any, state: Any, steps: Any, edits: Any) -> None:
        points = self._checked(state["points"])
        steps = {
            way: [[int(at), int(count), self._checked(put)] for at, count, put in steps[way]]
            for way in self.steps
        }
        settings = self._settings(origin["settings"], state["settings"])
        same_start = origin["points"] == self.origin["points"]
        self.edits = int(edits)
        self.origin["answer"] = origin["answer"]
        self.state = {"points": points, "settings": settings}
        self.steps = steps
        if same_start or points == self.start["points"]:
            if self.state != self.start:
                self.news = "This is as you left it. Reset goes back to the start."
        elif _checksum(points) == origin["points"] and not steps["undo"]:  # nothing was placed
            self.state["points"] = self.start["points"]
            self.steps["redo"] = []
        else:
            self._replace(self.start["points"])
            self.news = "The cell now starts with other points. Undo brings yours back."

    def _checked(self, points: Any) -> Points:
        checked = [[float(x1), float(x2), int(k)] for x1, x2, k in points]
        known = all(0 <= k < len(self.labels) for *_, k in checked)
        if not known or not np.isfinite(checked).all():
            raise ValueError("These points are not of this playground.")
        return checked

    def _settings(self, started: Any, left: Any) -> dict[str, Any]:
        """A control stays where it was left, unless the cell now starts it somewhere else."""
        settings = dict(self.start["settings"])
        for control in self.setup["controls"]:
            name = control["setting"]
            values = [value for value, _ in control["positions"]]
            if name in started and started[name] == settings[name] and left[name] in values:
                settings[name] = values[values.index(left[name])]  # JavaScript wrote 1.0 as 1
        return settings

    def show_answer(self, answer: Any) -> None:
        """Opens the value of the playground's variable, if it is points that are new here."""
        try:
            X, y = arguments.points(answer["X"], answer["y"])
            points = [[*x, self.labels.index(label)] for x, label in zip(X.tolist(), y.tolist())]
        except (ValueError, TypeError, LookupError, OverflowError):
            return  # the exercise's check says what is wrong with it
        if self.origin["answer"] == _checksum(points):
            return
        self.origin["answer"] = _checksum(points)
        if not self._grew_from(points):
            self._replace(points)
            self.news = (
                f"These are the points of {self.setup['variable']}. Undo brings back what was here."
            )
        self.on_answer()

    def _grew_from(self, earlier: Points) -> bool:
        """Whether these were the points, and the learner has only worked on from them."""
        points = list(self.state["points"])
        for at, count, put in reversed(self.steps["undo"]):
            if points == earlier or count > 1 or len(put) > 1:
                break
            points[at : at + count] = put
        return bool(points == earlier)

    def _replace(self, points: Points) -> None:
        back = [0, len(points), self.state["points"]]
        self.steps = {"undo": [*self.steps["undo"], back], "redo": []}
        self.state["points"] = points


def _checksum(points: Points) -> int:
    """Adding 0 turns -0.0, which JavaScript writes as 0, into 0.0."""
    return crc32((np.array(points, "<f8") + 0).tobytes())
