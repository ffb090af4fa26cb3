"""Draw a panel at every position that the site keeps. This runs inside a lesson's kernel.

The picture at the start is stored whole and without loss. Every other position is a *frame*: a
lossy picture that is transparent wherever it agrees with that one, and is laid over it. Axes, text
and unmoved points are then stored once and stay sharp, and a frame takes under half the bytes.
"""

import json
import os
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
from PIL import Image

from course_tools.site.book import sources
from course_tools.site.book.pictures import store
from course_tools.site.book.tiles import tiles
from helpers.sliders import Choice, Panel, Readout, Slider
from helpers.sliders.engine.widgets import readout_html

MIME = "application/vnd.course.panel+json"
_QUALITY = 70
_BLOCK = 16  # WebP's own grid, so that no block is part picture and part nothing
_MARGIN = 2  # pixels; a browser that scales a frame lets the start show through at its very edge


def record_panels(pictures: str, cache: str) -> None:
    """From now on, showing a panel draws its frames and outputs their description."""

    read_so_far = sources.watch(scratch=[Path(pictures), Path(cache)])

    def show(panel: Panel) -> None:
        description = _describe(panel, Path(pictures), Path(cache))
        display({MIME: {"panel": description, "sources": read_so_far()}}, raw=True)

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Panel, show)


def _describe(panel: Panel, pictures: Path, cache: Path) -> dict[str, Any]:
    """Frames are listed with the last control changing fastest."""
    controls = panel.controls
    grid = [dict(zip(controls, values)) for values in product(*map(_kept, controls.values()))]
    start = panel.render()[0]

    # An exercise often shows its lesson's panel again. Know it by its class, grid and corners.
    corners = [_render(panel, values) for values in (grid[0], grid[-1])]
    marks = [type(panel), grid, start.tobytes(), [(im.tobytes(), row) for im, row in corners]]
    saved = cache / sha256(repr(marks).encode()).hexdigest()
    if saved.exists() and type(panel).__module__ != "__main__":
        frames = json.loads(saved.read_bytes())
    else:
        frames = [_frame(panel, values, start, pictures) for values in grid]
        draft = cache / str(os.getpid())  # other kernels must never see half a file
        draft.write_text(json.dumps(frames))
        draft.replace(saved)
    return {
        "alt": panel.alt,
        "size": start.size,
        "tiles": tiles(panel._backdrop[0].figure),
        "start": store(start, pictures, lossless=True),
        "controls": [_control(control) for control in controls.values()],
        "frames": frames,
    }


def _kept(control: Slider) -> list[Any]:
    return [value for value in control.values if value in (control.site or control.values)]


def _control(control: Slider) -> dict[str, Any]:
    kept = _kept(control)
    return {
        "label": control.label,
        "texts": [control.text(value) for value in kept],
        "start": kept.index(control.start),
        "buttons": isinstance(control, Choice),
        "thinned": len(kept) < len(control.values),
    }


def _render(panel: Panel, values: dict[str, Any]) -> tuple[Image.Image, Readout]:
    try:
        return panel.render(**values)
    except Exception as error:
        raise RuntimeError(f"{type(panel).__name__} fails at {values}: {error!r}") from error


def _frame(panel: Panel, values: dict[str, Any], start: Image.Image, pictures: Path) -> list[str]:
    picture, readout = _render(panel, values)
    picture.putalpha(_changed_blocks(picture, start))
    return [store(picture, pictures, quality=_QUALITY), readout_html(readout)]


def _changed_blocks(picture: Image.Image, start: Image.Image) -> Image.Image:
    red, green, blue = np.moveaxis(np.asarray(picture) != np.asarray(start), 2, 0)
    changed = red | green | blue
    for axis in (0, 1):
        changed = changed | np.roll(changed, _MARGIN, axis) | np.roll(changed, -_MARGIN, axis)
        edges = np.arange(0, changed.shape[axis], _BLOCK)
        changed = np.logical_or.reduceat(changed, edges, axis).repeat(_BLOCK, axis)
    return Image.fromarray(changed[: picture.height, : picture.width]).convert("L")
