"""Which code runs to draw a notebook's panels, and what the frames hold."""

import numpy as np
import pytest
from nbformat.v4 import new_code_cell
from PIL import Image

from course_tools.errors import CourseError
from course_tools.site.book import drawing, frames, pictures
from helpers.sliders import Slider
from helpers.sliders.lesson0 import YourLine
from tests.course_tools.site.own_lesson import PANEL, lesson, panel_cell

NAME = "notebooks/08_mine.ipynb"
IMPORT = "from helpers.sliders.lesson0 import YourLine"


def own_panel(code=PANEL):
    names = {}
    exec(code, names)
    return names["Line"]()


def test_a_frame_laid_over_the_start_is_the_picture_at_its_position(tmp_path):
    panel = own_panel()
    drawn = frames.draw(panel, tmp_path)
    assert [control["texts"] for control in drawn["controls"]][0] == ["0", "1", "3"]
    positions = [(slope, name) for slope in (0, 1, 3) for name in panel.controls["name"].values]
    for (slope, name), (file, table) in zip(positions, drawn["frames"], strict=True):
        seen = Image.open(tmp_path / drawn["start"]).convert("RGBA")
        seen.alpha_composite(Image.open(tmp_path / file).convert("RGBA"))
        wanted, _ = panel.render(slope=slope, name=name)
        assert np.abs(np.asarray(seen.convert("RGB"), int) - np.asarray(wanted)).max() < 100
        assert f">{2 * slope}</td>" in table


def test_a_position_that_fails_is_named(tmp_path):
    with pytest.raises(CourseError, match="Line fails at.*'slope': 0.*ZeroDivision"):
        frames.draw(own_panel(PANEL.replace("2 * slope", "2 / slope")), tmp_path)


@pytest.fixture
def short_sliders(monkeypatch):
    """In this process alone, so the count of frames tells where a panel was drawn."""
    controls = {
        name: Slider(control.label, [control.start], control.start)
        for name, control in YourLine.controls.items()
    }
    monkeypatch.setattr(YourLine, "controls", controls)


def test_a_ready_made_panel_runs_no_other_cell(tmp_path, short_sliders):
    mine = lesson(new_code_cell(f"{IMPORT}\n1 / 0"), panel_cell("YourLine()"))
    (panel,) = drawing.draw({NAME: mine}, tmp_path)[NAME]
    ((file, _),) = panel["frames"]
    assert panel["alt"] == YourLine.alt and (tmp_path / pictures.FOLDER / file).is_file()


@pytest.mark.slow
def test_own_and_ready_made_panels_keep_their_order_and_later_cells_are_not_run(
    tmp_path, short_sliders
):
    ready_made = panel_cell("YourLine()")
    mine = lesson(new_code_cell(IMPORT), ready_made, panel_cell(PANEL), new_code_cell("1 / 0"))
    mine.cells.append(ready_made)
    drawn = drawing.draw({NAME: mine}, tmp_path)[NAME]
    assert [len(panel["frames"]) for panel in drawn] == [1, 6, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([panel_cell("'no panel any more'")], "out of date.*course refresh"),
        # A notebook that changes a ready-made panel is run, and here that shows by its failure.
        ([new_code_cell(f"{IMPORT}\nYourLine.alt = 1 / 0"), panel_cell("YourLine()")], "not run"),
    ],
    ids=["stale outputs", "cell fails"],
)
def test_a_lesson_whose_panel_cannot_be_drawn_is_named(tmp_path, cells, message):
    with pytest.raises(CourseError, match=f"(?s)(?=.*08_mine).*{message}"):
        drawing.draw({NAME: lesson(*cells)}, tmp_path)
