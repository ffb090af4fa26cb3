"""A panel as live ipywidgets. `helpers/live/course-live/panel.js` adds what they lack."""

import json
import sys
from collections.abc import Callable, Mapping
from html import escape
from math import ceil

import ipywidgets
from PIL import Image

from helpers.plots.charts import table_cells
from helpers.safe_html import html_table
from helpers.sliders.engine.ahead import Frame, FramesAhead
from helpers.sliders.engine.controls import Choice, Readout, Slider
from helpers.sliders.engine.still import encode
from helpers.sliders.engine.tiles import Box

Render = Callable[..., tuple[Image.Image, Readout]]
# Heights in JupyterLab, in pixels.
_LAB_BARS = 135
_CONTROL_ROW = 32
_TABLE_ROW = 23


def live_widget(
    controls: Mapping[str, Slider],
    render: Render,
    alt: str,
    height: float,
    tiles: Mapping[str, list[Box]],
) -> ipywidgets.VBox:
    letters = max((len(control.label) for control in controls.values()), default=0)
    width = "49%" if len(controls) > 1 else "min(44em, 98%)"
    inputs = {name: _input(control, letters, width) for name, control in controls.items()}
    fill = {"width": "100%", "margin": "0", "object_fit": "contain", "object_position": "left"}
    picture = ipywidgets.Image(format="jpeg", layout=fill)
    numbers = ipywidgets.HTML()
    # An Image widget takes no alt text and no tiles, so they travel with the numbers.
    cuts = json.dumps(tiles)
    described = f"<span role='img' aria-label='{escape(alt)}' data-tiles='{cuts}'></span>"
    ahead = FramesAhead(lambda position: frame(render, _values_at(position, controls)))
    numbers.on_msg(ahead.answer)

    def update(_change: object = None) -> None:
        position = ",".join(str(widget.index) for widget in inputs.values())
        try:
            jpeg, text = ahead.frame(position)
        except Exception as error:  # an observer's exception would otherwise show nowhere
            text = f"<b role='alert'>This position failed: {escape(repr(error))}</b>"
        else:
            picture.value = jpeg
        # The page compares the position with its controls, and so knows when the picture lags.
        marks = f"data-positions='{position}' data-model='{numbers.model_id}'"
        numbers.value = f"<div {marks}>{described}{text}</div>"

    for widget in inputs.values():
        widget.observe(update, "value")
    update()
    picture.layout.max_height = _height_that_fits(height, controls, numbers.value.count("<tr>"))
    rows = {"flex_flow": "row wrap", "max_width": "68em"}
    panel = ipywidgets.VBox([*inputs.values(), picture, numbers], layout=rows)
    return panel.add_class("course-panel")


def _values_at(position: str, controls: Mapping[str, Slider]) -> dict[str, object]:
    indices = position.split(",")
    return {name: control.values[int(i)] for (name, control), i in zip(controls.items(), indices)}


def _height_that_fits(height: float, controls: Mapping[str, Slider], table_rows: int) -> str:
    """In a low window the picture shrinks, to keep the controls and the numbers in view with it."""
    if "google.colab" in sys.modules:  # There `vh` measures the output's own frame, not the window.
        return f"{height:.0f}px"
    choices = sum(isinstance(control, Choice) for control in controls.values())
    control_rows = choices + ceil((len(controls) - choices) / 2)
    rest = _LAB_BARS + _CONTROL_ROW * control_rows + _TABLE_ROW * table_rows
    return f"clamp({0.6 * height:.0f}px, 100vh - {rest}px, {height:.0f}px)"


def frame(render: Render, values: Mapping[str, object]) -> Frame:
    """All the work of one move. JPEG, because PNG takes longer to encode than the rest together."""
    image, readout = render(**values)
    return encode(image, "jpeg", quality=88, subsampling=0), readout_html(readout)


def _input(control: Slider, letters: int, width: str) -> ipywidgets.ValueWidget:
    options = [(control.text(value), value) for value in control.values]
    shared = {"options": options, "value": control.start, "description": control.label}
    style = {"description_width": f"{letters + 2}ch"}
    layout = {"min_width": "min(31em, 98%)"}  # two to a row, where there is room
    if isinstance(control, Choice):
        style["button_width"] = "auto"
        buttons = ipywidgets.ToggleButtons(**shared, style=style, layout=layout)
        return buttons.add_class("widget-inline-hbox")  # puts its label where a slider's is
    return ipywidgets.SelectionSlider(**shared, style=style, layout=layout | {"width": width})


def readout_html(readout: Readout) -> str:
    header, *rows = table_cells(readout)
    return html_table(header, rows, row_names=True)
