"""An answer that is a set of points, placed in a playground so that some conditions hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_tools.exercises.judging.compare import show
from course_tools.exercises.judging.verdict import NotTried, Wrong
from helpers.arrays import Array
from helpers.playground import Playground, arguments

Points = Mapping[str, Any]  # {"X": ..., "y": ...}, as a playground's "Copy as code" writes it
_PASTE = "Press **Copy as code** in the playground, paste that into the answer cell, and run it."


@dataclass(frozen=True)
class Condition:
    """`message` is for points where `holds(X, y)` is false, such as `example`.

    `found(X, y)` may add what was measured, as plain text.
    """

    holds: Callable[[Array, Array], Any]
    message: str
    example: Points
    found: Callable[[Array, Array], str] = lambda X, y: ""


@dataclass(frozen=True)
class Construct:
    """Points with every one of `labels` and no other, that meet the conditions in their order.

    `start` is the points that the playground opens on, which count as not tried.
    """

    name: str
    conditions: Sequence[Condition]
    labels: Sequence[Any] = (0, 1)
    start: Points | None = None

    @property
    def mistakes(self) -> list[tuple[Points, str]]:
        return [(condition.example, condition.message) for condition in self.conditions]

    def judge(self, value: Any) -> str:
        X, y = self._points(value)
        if not len(y):
            raise NotTried(f"`{self.name}` has no points. Place some. {_PASTE}")
        if self._is_start(X, y):
            raise NotTried(f"`{self.name}` is the points as they were handed out. Change them.")
        if (used := set(y.tolist())) != set(self.labels):
            wanted = ", ".join(f"`{label!r}`" for label in self.labels)
            message = (
                f"`{self.name}` needs a point of each of these classes, and no other: {wanted}."
            )
            raise Wrong(message, f"labels in y: {show(sorted(used))}")
        for number, condition in enumerate(self.conditions, 1):
            if not condition.holds(X, y):
                which = f"Condition {number} of {len(self.conditions)} fails."
                raise Wrong(f"{which} {condition.message}", condition.found(X, y))
        return ""

    def _is_start(self, X: Array, y: Array) -> bool:
        if not self.start:
            return False
        start_X, start_y = self._points(self.start)
        return np.array_equal(X, start_X) and np.array_equal(y, start_y)

    def _points(self, value: Any) -> tuple[Array, Array]:
        if isinstance(value, Playground):
            rule = "an answer must be written out as code"
            raise Wrong(f"`{self.name}` is the playground itself, and {rule}. {_PASTE}")
        if not isinstance(value, Mapping) or set(value) != {"X", "y"}:
            raise Wrong(f'`{self.name}` should be a dict with the keys `"X"` and `"y"`. {_PASTE}')
        try:
            return arguments.points(value["X"], value["y"])
        except (ValueError, OverflowError) as error:
            raise Wrong(f"`{self.name}` does not hold points. {_PASTE}", str(error)) from None
