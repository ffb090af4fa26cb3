"""Start here: a first panel, which also shows whether live sliders work."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from helpers import LogisticRegression, datasets, plots, splits
from helpers.sliders import Panel, Readout, Slider

_POSITIONS = [quarter / 4 for quarter in range(-4, 7)]
_RING: dict[str, Any] = {"ls": "", "marker": "o", "mfc": "none", "mec": plots.INK, "mew": 0.6}


class YourLine(Panel):
    """Place a line between two species by hand, and compare it with a fitted one."""

    alt = "Adelie and Chinstrap penguins, a line between them, and a ring round each mistake."
    size = (6.4, 4.0)
    controls = {
        "position": Slider("position", _POSITIONS, -0.5),
        "tilt": Slider("tilt", range(-40, 41, 10), -20, "{}°"),
    }

    def __init__(self) -> None:
        X_mm, self.species = datasets.penguins(species=["Adelie", "Chinstrap"])
        self.X = splits.standardise(X_mm)

    def setup(self, figure: Figure) -> None:
        self.plane = figure.subplots()
        self.plane.set(xlim=(-4, 4.5), ylim=(-3, 3), aspect=1)
        self.plane.set(xlabel="bill length (sd)", ylabel="flipper length (sd)")
        self.plane.set_title("Put the Adelies on the left and the Chinstraps on the right")
        plots.points(self.plane, self.X, self.species, ms=4)
        self.plane.plot([], [], label="on the wrong side", ms=8, **_RING)
        plots.legend(figure)

    def draw(self, position: float, tilt: int) -> Readout:
        w = np.array([1, -np.tan(np.radians(tilt))])
        wrong = (self.X @ w > position) != (self.species == "Chinstrap")
        plots.line(self.plane, w, -position)
        self.plane.plot(*self.X[wrong].T, ms=8, **_RING)
        fitted = LogisticRegression().fit(self.X, self.species).predict(self.X)
        mistakes = {"your line": wrong.sum(), "a fitted line": np.sum(fitted != self.species)}
        return {f"mistakes in {len(wrong)} birds": mistakes}
