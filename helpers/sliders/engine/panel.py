"""A panel: a picture and a few numbers that are a pure function of some slider values."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.live import with_stand_in
from helpers.plots.page import picture_bundle
from helpers.plots.style import DPI
from helpers.sliders.engine.controls import Readout, Slider
from helpers.sliders.engine.still import encode, still_picture
from helpers.sliders.engine.tiles import tiles
from helpers.sliders.engine.widgets import live_widget


class Panel:
    """Subclass this, and end a cell with an instance.

    `setup` draws what never moves, once. `draw` adds what depends on the sliders; its artists are
    painted over a saved copy of that background and then removed. Most of a new figure's time
    goes on layout, ticks and text, and this way none of it is spent on a move.
    """

    controls: Mapping[str, Slider]
    alt: str
    size = (8.4, 3.6)  # inches
    font_size: float | None = None  # points, for what `setup` writes, if not the usual 10

    def setup(self, figure: Figure) -> None:
        """Make the axes, with their limits, labels and legend."""
        raise NotImplementedError

    def draw(self, *args: Any, **values: Any) -> Readout:
        """Take one argument for each control, fit, draw, and return the numbers to show."""
        raise NotImplementedError

    def render(self, **values: Any) -> tuple[Image.Image, Readout]:
        """The picture and the numbers. A control that is not named is at its start."""
        canvas, background = self._backdrop
        fixed = {ax: set(ax.get_children()) for ax in canvas.figure.axes}
        try:
            readout = self.draw(**self._starts | values)
        finally:
            canvas.restore_region(background)
            for ax in fixed:
                added = [artist for artist in ax.get_children() if artist not in fixed[ax]]
                for artist in sorted([*added, *ax.spines.values()], key=lambda a: a.get_zorder()):
                    ax.draw_artist(artist)
                for artist in added:
                    artist.remove()
        size = canvas.get_width_height()
        return Image.frombytes("RGB", size, canvas.buffer_rgba(), "raw", "RGBX"), readout

    def still(self, **values: Any) -> Image.Image:
        """Sliders, picture and numbers in one image, for where no widget can run."""
        return still_picture(self.controls, self._starts | values, *self.render(**values))

    def widget(self) -> Any:
        """The live panel. Its children are the controls, the picture and the numbers."""
        height = self.size[1] * DPI / 2
        parts = tiles(self._backdrop[0].figure)
        return live_widget(self.controls, self.render, self.alt, height, parts)

    def __repr__(self) -> str:
        return f"Slider panel. {self.alt}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png = encode(self.still(), "png")
        data, metadata = picture_bundle(png, self._backdrop[0].figure, self.alt)
        data["text/plain"] = repr(self)
        return with_stand_in(self.widget(), data, metadata | {"course_panel": True})

    @property
    def _starts(self) -> dict[str, Any]:
        return {name: control.start for name, control in self.controls.items()}

    @cached_property
    def _backdrop(self) -> tuple[FigureCanvasAgg, Any]:
        figure = Figure(self.size, dpi=DPI, layout="constrained")
        canvas = FigureCanvasAgg(figure)
        sizes: Any = {"font.size": self.font_size, "axes.titlesize": self.font_size}
        with rc_context(sizes if self.font_size else {}):
            self.setup(figure)
            canvas.draw()
        figure.set_layout_engine("none")
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        return canvas, canvas.copy_from_bbox(figure.bbox)
