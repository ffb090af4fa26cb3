"""Draw a panel at every position that the site keeps.

The picture at the start is stored whole and without loss. Every other position is a *frame*: a
lossy picture that is transparent wherever it agrees with that one, and is laid over it. Axes, text
and unmoved points are then stored once and stay sharp, and a frame takes under half the bytes.
"""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
from PIL import Image, ImageChops

from course_tools.errors import CourseError
from course_tools.site.book.panels import DrawnPanel
from course_tools.site.book.pictures import store
from helpers.sliders import Choice, Panel, Readout, Slider
from helpers.sliders.engine.tiles import tiles
from helpers.sliders.engine.widgets import readout_html

MIME = "application/vnd.course.panel+json"
_QUALITY = 70
_BLOCK = 16  # WebP's own grid, so that no block is part picture and part nothing
_MARGIN = 2  # pixels; a browser that scales a frame lets the start show through at its very edge


def record_panels(pictures: str) -> None:
    """For a notebook's kernel: from now on, showing a panel draws it and outputs the result."""

    def show(panel: Panel) -> None:
        display({MIME: draw(panel, Path(pictures))}, raw=True)

    shell: Any = get_ipython()
    shell.display_formatter.ipython_display_formatter.for_type(Panel, show)


def draw(panel: Panel, pictures: Path) -> DrawnPanel:
    """Frames are listed with the last control changing fastest."""
    controls = panel.controls
    grid = [dict(zip(controls, values)) for values in product(*map(_kept, controls.values()))]
    start, _ = _render(panel, {})
    return {
        "alt": panel.alt,
        "size": start.size,
        "tiles": tiles(panel._backdrop[0].figure),
        "start": store(start, pictures, lossless=True),
        "controls": [_control(control) for control in controls.values()],
        "frames": [_frame(panel, values, start, pictures) for values in grid],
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
        raise CourseError(f"{type(panel).__name__} fails at {values}: {error!r}") from error


def _frame(panel: Panel, values: dict[str, Any], start: Image.Image, pictures: Path) -> list[str]:
    picture, readout = _render(panel, values)
    picture.putalpha(_changed_blocks(picture, start))
    return [store(picture, pictures, quality=_QUALITY), readout_html(readout)]


def _changed_blocks(picture: Image.Image, start: Image.Image) -> Image.Image:
    """A mask that is white on each block with a changed pixel in it, or within the margin of it."""
    sum_of_channels = (1, 1, 1, 0)
    changed = np.asarray(ImageChops.difference(picture, start).convert("L", sum_of_channels)) > 0
    for _ in ("rows", "columns"):
        changed = changed | np.roll(changed, _MARGIN, 0) | np.roll(changed, -_MARGIN, 0)
        bands = [changed[at : at + _BLOCK].any(axis=0) for at in range(0, len(changed), _BLOCK)]
        changed = np.transpose(bands)
    mask = np.where(changed, 255, 0).astype(np.uint8).repeat(_BLOCK, 1).repeat(_BLOCK, 0)
    return Image.fromarray(mask[: picture.height, : picture.width])
