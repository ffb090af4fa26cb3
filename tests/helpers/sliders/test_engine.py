import json
import tomllib
from itertools import product

import ipywidgets
import pytest
from matplotlib.text import Text

from course_tools.locations import ROOT
from harness.panels import course_panels
from helpers.live import EXTENSION, WIDGET_VIEW
from helpers.sliders import Choice
from helpers.sliders.lesson1 import MiddleClass

every_panel = pytest.mark.parametrize("Panel", course_panels(), ids=lambda c: c.__name__)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def corners(panel):
    ends = [
        c.values if isinstance(c, Choice) else (c.values[0], c.values[-1])
        for c in panel.controls.values()
    ]
    return [dict(zip(panel.controls, corner)) for corner in product(*ends)]


@every_panel
def test_corners_draw_on_still_axes_and_leave_no_trace(Panel):
    panel = Panel()
    picture, numbers = panel.render()
    axes = panel._backdrop[0].figure.axes
    frames = [(ax.get_xlim(), ax.get_ylim(), ax.get_position().bounds) for ax in axes]
    for corner in corners(panel):
        assert list(panel.render(**corner)[1]) == list(numbers)
        assert [(ax.get_xlim(), ax.get_ylim(), ax.get_position().bounds) for ax in axes] == frames
    assert panel.render()[0] == picture


@every_panel
def test_every_position_of_every_control_works_and_each_control_matters(Panel):
    panel = Panel()
    for name, control in panel.controls.items():
        pictures = {hash(panel.render(**{name: value})[0].tobytes()) for value in control.values}
        assert len(pictures) > 1, name


@every_panel
def test_no_text_is_clipped_at_any_corner(Panel, monkeypatch):
    panel, draw, clipped = Panel(), Text.draw, []

    def checked(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            box, page = text.get_window_extent(renderer), text.figure.bbox.padded(1)
            if not (page.contains(*box.p0) and page.contains(*box.p1)):
                clipped.append(text.get_text())

    panel.render()
    monkeypatch.setattr(Text, "draw", checked)
    panel._backdrop[0].draw()
    for corner in corners(panel):
        panel.render(**corner)
    assert not clipped


def test_a_failure_shows_in_the_panel_and_the_next_move_recovers(monkeypatch):
    panel = MiddleClass()
    slider, *_, picture, numbers = panel.widget().children
    assert isinstance(picture, ipywidgets.Image)
    before = bytes(picture.value)
    with monkeypatch.context() as patch:
        patch.setattr(panel, "draw", lambda **_: {}["<oops>"])
        slider.value = 30
    assert "KeyError" in numbers.value and "&lt;oops&gt;" in numbers.value
    slider.value = 60
    assert "recall" in numbers.value and bytes(picture.value) != before


def test_the_output_holds_the_live_panel_and_its_still():
    data, metadata = MiddleClass()._repr_mimebundle_()
    assert data.keys() == {WIDGET_VIEW, "image/png", "text/plain"}
    assert metadata["course_panel"] and metadata["image/png"]["alt"] == MiddleClass.alt


def test_an_install_puts_the_extension_where_jupyterlab_looks():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    shared = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    name = json.loads((EXTENSION / "package.json").read_bytes())["name"]
    assert shared[EXTENSION.relative_to(ROOT).as_posix()] == f"share/jupyter/labextensions/{name}"
