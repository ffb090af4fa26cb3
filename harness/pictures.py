"""Reads a matplotlib figure as a student does: by its titles, its legend and its ticks.

Reading a mark ticks it off. At the end of `with Picture(figure)`, a mark or a text that the test
has not read is a failure, so that nothing can be drawn and go unchecked.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from matplotlib.path import Path
from pytest import approx


@dataclass(eq=False)
class Mark:
    """A series of points, a line or an area. `marker` and `line` are "" where it has none."""

    colour: str
    xy: np.ndarray
    marker: str = ""
    line: str = ""
    hollow: bool = False
    area: Path | None = None
    sizes: np.ndarray | None = None

    def covers(self, places):
        loops = self.area.to_polygons()
        return sum(Path(loop).contains_points(places) for loop in loops) % 2 == 1


class Picture:
    def __init__(self, figure):
        self.charts = [Chart(ax, self) for ax in figure.axes]
        self.key = {}
        for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
            for text, handle in zip(legend.get_texts(), legend.legend_handles):
                [self.key[text.get_text()]] = _marks(handle)
        looks = {(m.colour, m.marker, m.line, m.hollow) for m in self.key.values()}
        assert len(looks) == len(self.key), "Two entries of the legend look alike."

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if not failure:
            for chart in self.charts:
                assert not chart.unread, f"Not checked, in {chart.ax.get_title()!r}: {chart.unread}"

    def chart(self, title=None, x=None, y=None):
        """The one chart with this title and these labels of its axes."""
        wanted = {"title": title, "xlabel": x, "ylabel": y}
        found = self.charts
        for part, text in wanted.items():
            if text is not None:
                found = [chart for chart in found if getattr(chart.ax, f"get_{part}")() == text]
        assert len(found) == 1, f"{len(found)} charts have {wanted}."
        return found[0]

    def colour(self, name):
        return self.key[name].colour


class PanelPicture(Picture):
    """A panel with its controls set as on the screen: `positions` maps their labels to texts."""

    def __init__(self, panel, positions):
        values = {}
        for name, control in panel.controls.items():
            by_text = {control.text(value): value for value in control.values}
            values[name] = by_text[positions[control.label]]
        panel.setup(figure := Figure())
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        self.numbers = panel.draw(**values)
        super().__init__(figure)


class Chart:
    def __init__(self, ax, picture):
        self.ax = ax
        self.picture = picture
        artists = [*ax.lines, *ax.patches, *ax.collections]
        self.all_marks = [mark for artist in artists for mark in _marks(artist) if len(mark.xy)]
        self.unread = {*self.all_marks, *ax.texts}
        self.corners = np.array(list(product(ax.get_xlim(), ax.get_ylim())))

    def marks(self, name=None, **look):
        """The points or lines that look like this entry of the legend, or else as `look` says."""
        if name is not None:
            key = self.picture.key[name]
            look = {"colour": key.colour, "marker": key.marker, "hollow": key.hollow} | look
            if not key.marker:
                look["line"] = key.line
        look["colour"] = to_hex(look["colour"])
        found = [m for m in self.all_marks if all(getattr(m, k) == v for k, v in look.items())]
        return self._read([mark for mark in found if mark.area is None])

    def xy(self, name=None, **look):
        return np.vstack([np.empty((0, 2)), *(mark.xy for mark in self.marks(name, **look))])

    def areas(self, colour):
        return self._read([m for m in self.all_marks if m.area and m.colour == to_hex(colour)])

    def boxes(self, colour):
        """The left, right, bottom and top of each area of this colour."""
        sides = [(m.xy.min(axis=0), m.xy.max(axis=0)) for m in self.areas(colour)]
        return np.reshape([np.transpose(pair) for pair in sides], (-1, 4))

    def notes(self):
        return [text.get_text() for text in self._read([t for t in self.ax.texts if _boxed(t)])]

    def texts(self):
        return self._read([text for text in self.ax.texts if not _boxed(text)])

    def ticks(self, which):
        """Where each tick's label stands, on the axis "x" or "y"."""
        axis = getattr(self.ax, f"{which}axis")
        places = axis.get_majorticklocs()
        return dict(zip(axis.get_major_formatter().format_ticks(places), places))

    def assert_points(self, X, labels, names=None, tolerance=1e-9):
        """Each class's rows are drawn as the legend shows `names[label]`, or else its label."""
        for label in np.unique(labels).tolist():
            name = label if names is None else names[label]
            assert self.xy(name) == approx(X[labels == label], abs=tolerance), name

    def assert_lines(self, marks, score, levels, within=1e-3):
        """The marks run this near to where `score` is at a level, and none in view is missing."""
        angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
        offsets = within * np.column_stack([np.cos(angles), np.sin(angles)])
        drawn = set()
        for mark in marks:
            xy = mark.xy
            if len(xy) > 2:  # a curve may be closed by a path round the outside of the view
                xy = xy[[self.ax.viewLim.contains(*place) for place in xy]]
            if not len(xy):
                continue
            near = np.array([score(xy + offset) for offset in offsets])
            level = min(levels, key=lambda level: abs(level - np.median(near)))
            assert np.all(near.min(axis=0) < level) and np.all(level < near.max(axis=0))
            drawn.add(level)
        in_view = score(np.vstack([self.corners, self._places()]))
        assert drawn >= {level for level in levels if in_view.min() < level < in_view.max()}

    def assert_regions(self, colours, winner, may_miss=0.001):
        """`winner(places)` is the position in `colours` of the class whose tint must lie there."""
        places = self._places()
        winners = winner(places)
        for j, colour in enumerate(colours):
            shaded = np.zeros(len(places), bool)
            for mark in self.areas(_over_white(to_rgba(colour, 0.14))):
                shaded |= mark.covers(places)
            assert np.mean(shaded != (winners == j)) <= may_miss

    def _places(self):
        low, high = self.corners.min(axis=0), self.corners.max(axis=0)
        return np.random.default_rng(0).uniform(low, high, (2000, 2))

    def _read(self, things):
        self.unread -= set(things)
        return things


def _boxed(text):
    return text.get_bbox_patch() is not None


def _over_white(rgba):
    *rgb, alpha = rgba
    return to_hex(1 - alpha + alpha * np.array(rgb))


def _marks(artist):
    if isinstance(artist, Line2D):
        return [_line_mark(artist)]
    if isinstance(artist, StepPatch):
        heights, edges, _ = artist.get_data()
        left_ends = np.column_stack([edges[:-1], heights])
        return [Mark(to_hex(artist.get_edgecolor()), left_ends, line=artist.get_linestyle())]
    if isinstance(artist, PathCollection):
        colour = to_hex(artist.get_facecolor()[0])
        return [Mark(colour, np.array(artist.get_offsets()), "o", sizes=artist.get_sizes())]
    if hasattr(artist, "get_paths"):
        return _collection_marks(artist)
    path = artist.get_patch_transform().transform_path(artist.get_path())
    return [Mark(_over_white(artist.get_facecolor()), path.vertices, area=path)]


def _line_mark(line):
    marker = line.get_marker().replace("None", "")
    hollow = to_rgba(line.get_markerfacecolor())[3] == 0
    if hollow:
        colour = line.get_markeredgecolor()
    elif marker:
        colour = line.get_markerfacecolor()
    else:
        colour = line.get_color()
    style = line.get_linestyle().replace("None", "")
    return Mark(to_hex(colour), line.get_xydata(), marker, style, hollow)


def _collection_marks(collection):
    paths = collection.get_paths()
    if isinstance(collection, LineCollection) or not getattr(collection, "filled", True):
        colour = to_hex(collection.get_edgecolor()[0])
        [(_, dashes)] = collection.get_linestyle()
        return [Mark(colour, path.vertices, line=_style(dashes)) for path in paths]
    colours = np.resize(collection.get_facecolor(), (len(paths), 4))
    return [Mark(_over_white(c), path.vertices, area=path) for c, path in zip(colours, paths)]


def _style(dashes):
    if dashes is None:
        return "-"
    drawn, skipped = dashes
    return "--" if drawn > skipped else ":"
