"""The playground as a notebook meets it."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.live import with_stand_in
from helpers.playground import arguments, cells
from helpers.playground.controls import offered_controls, starting_settings
from helpers.playground.scene import scene
from helpers.playground.work import Work

ALT = "Points in a plane, with the region that a classifier gives to each class."


class Playground:
    """End a cell with this. Add, drag and remove points, and the model is fitted again at once.

    `X` has two columns and `y` up to four classes. `.X` and `.y` are the points as they are now.
    In a notebook, your points are still there when the cell is run again. Reset starts afresh.

    model         "svm", "one_vs_rest" (of logistic regressions) or "softmax"
    C, loss, kernel, gamma    as for SVM. C=np.inf is the hard margin
    class_weight  a dict from label to weight
    names         the classes on offer: names for 0, 1, ..., or a dict from label to name
    controls      which of the six settings above can be changed, such as ["C"]. None is all
    xlim, ylim    (low, high) of the view. Both axes have the same scale
    variable      the name under which "Copy as code" puts the points. Given a name of its own,
                  the playground opens the points that a cell puts under that name
    alt           what the opening picture shows, for a reader who cannot see it
    """

    def __init__(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        model: str = "svm",
        C: float = 1.0,
        loss: str = "hinge",
        kernel: str = "linear",
        gamma: float = 1.0,
        class_weight: Mapping[Any, float] | None = None,
        names: Sequence[str] | Mapping[Any, str] | None = None,
        controls: Sequence[str] | None = None,
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        variable: str = "points",
        alt: str = ALT,
    ) -> None:
        X, y = arguments.points(X, y)
        classes = arguments.classes(y, names)
        self._labels = [each["label"] for each in classes]
        settings = starting_settings(model, C, loss, kernel, gamma, class_weight, self._labels)
        self._setup = {
            "classes": classes,
            "controls": offered_controls(controls, settings, classes),
            "axes": arguments.axes(X, xlim, ylim),
            "variable": arguments.variable(variable),
            "alt": str(alt),
        }
        points = [[*x, self._labels.index(label)] for x, label in zip(X.tolist(), y.tolist())]
        self._state: dict[str, Any] = {"points": points, "settings": settings}  # the start
        self._work = Work(self._setup, self._state)
        self._place = cells.resume(self._work)

    @property
    def X(self) -> Array:
        """A copy of the points as they are now, with shape (m, 2)."""
        return np.reshape(self._work.state["points"], (-1, 3))[:, :2].astype(float)

    @property
    def y(self) -> Array:
        """The label of each row of `X`."""
        return np.array(self._labels)[[point[2] for point in self._work.state["points"]]]

    def __repr__(self) -> str:
        return f"Playground. {self._setup['alt']}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from helpers.playground.still import still_bundle

        # Always of the start, so that a stored output never gives away somebody's construction.
        data, metadata = still_bundle(self._setup, scene(self._setup, self._state))
        data["text/plain"] = repr(self)
        metadata["course_playground"] = self._opening()
        return with_stand_in(self._widget, data, metadata)

    def _opening(self) -> str:
        """As one string, because a notebook file gives each number of a list a line to itself."""
        return json.dumps({"setup": self._setup, "state": self._state})

    @cached_property
    def _widget(self) -> Any:
        from helpers.playground.widget import PlaygroundWidget

        return PlaygroundWidget(self._work, self._place)
