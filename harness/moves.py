"""Make the moves that a lesson suggests, on a panel or in a playground, with no browser."""

import json
from functools import cache
from itertools import pairwise

import nbformat
import numpy as np
from matplotlib.figure import Figure

from course_tools.locations import ROOT
from helpers import plots
from helpers.playground.scene import scene


class Hand:
    """Moves a panel's controls, which stay where they are put. `panel` has the last picture."""

    def __init__(self, Panel):
        self.panel = Panel()
        self.panel.setup(Figure())
        self.at = {name: control.start for name, control in Panel.controls.items()}

    def move(self, **positions):
        """To positions that the text names, which the book's panel must have too."""
        for name, value in positions.items():
            control = self.panel.controls[name]
            assert value in (control.site or control.values), f"The book lacks {name} = {value}."
        return self._draw(positions)

    def sweep(self, name, start=None, end=None):
        """The numbers at each position of one control, from `start` to `end`."""
        values = list(self.panel.controls[name].values)
        i = 0 if start is None else values.index(start)
        j = len(values) - 1 if end is None else values.index(end)
        path = values[i : j + 1] if i <= j else values[j : i + 1][::-1]
        return [self._draw({name: value}) for value in path]

    def _draw(self, positions):
        self.at |= positions
        readout = self.panel.draw(**self.at)
        return readout if len(readout) > 1 else next(iter(readout.values()))


def column(rows, name):
    return [row[name] for row in rows]


def rises(values):
    return all(a < b for a, b in pairwise(values))


def falls(values):
    return rises(list(values)[::-1])


def last_ink(ax):
    return [line for line in ax.lines if line.get_color() == plots.INK][-1].get_xydata()


def crossing_and_tilt(ends):
    """Where a boundary meets x₂ = 0, and its angle from the vertical in degrees."""
    slope, crossing = np.polyfit(ends[:, 1], ends[:, 0], 1)
    return crossing, abs(np.degrees(np.arctan(slope)))


@cache
def playgrounds(lesson):
    [path] = (ROOT / "notebooks").glob(f"{lesson:02}_*.ipynb")
    outputs = [out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", [])]
    stored = [out.get("metadata", {}).get("course_playground") for out in outputs]
    return [json.loads(text) for text in stored if text]


def played(opening, points, **settings):
    state = {"points": points, "settings": opening["state"]["settings"] | settings}
    return scene(opening["setup"], state)
