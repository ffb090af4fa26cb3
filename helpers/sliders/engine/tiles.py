"""Where to cut a panel's picture, so that a phone can stack its parts at a readable size."""

from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.legend import Legend

Box = list[int]  # left, top, width and height, in pixels
_PAD = 20


def tiles(figure: Figure) -> dict[str, list[Box]]:
    """A `plot` for each column of axes, and a `key` for each entry of the legend below them."""
    width, height = figure.bbox.size
    extents = [ax.get_tightbbox() for ax in figure.axes]
    spans = sorted((box.x0, box.x1) for box in extents if box)
    legends = [legend.get_window_extent() for legend in figure.legends]
    # A cut might go through the figure's own title, or through a legend that is not below.
    if not spans or figure.texts or any(box.y1 > height / 2 for box in legends):
        return {"plot": [_box(0, width, 0, height, height)], "key": []}
    keys = [box for legend in figure.legends for box in _entries(legend, figure)]
    floor = max((height - top for _, top, _, _ in keys), default=0)
    cuts = [max(0, spans[0][0] - _PAD)]
    for n, (left, _) in enumerate(spans[1:], 1):
        reached = max(right for _, right in spans[:n])
        if reached <= left:
            cuts.append((reached + left) / 2)
    cuts.append(min(width, max(right for _, right in spans) + _PAD))
    return {"plot": [_box(a, b, floor, height, height) for a, b in pairwise(cuts)], "key": keys}


def _entries(legend: Legend, figure: Figure) -> list[Box]:
    boxes = []
    for text in legend.get_texts():
        em = float(text.get_fontsize()) * figure.dpi / 72
        words = text.get_window_extent()
        left = words.x0 - em * (legend.handlelength + legend.handletextpad + 0.2)
        bottom, top = words.y0 - 0.2 * em, words.y1 + 0.2 * em
        boxes.append(_box(left, words.x1 + 0.2 * em, bottom, top, figure.bbox.height))
    return boxes


def _box(left: float, right: float, bottom: float, top: float, height: float) -> Box:
    """matplotlib measures from the bottom, and a page from the top."""
    return [round(value) for value in (left, height - top, right - left, top - bottom)]
