"""Every panel draws cleanly everywhere, and the engine shows what `draw` drew and returned."""

import re
from io import BytesIO
from itertools import product

import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image, ImageDraw

from harness.panels import COLUMN, TILE_SCALE, course_panels
from helpers.live import WIDGET_VIEW
from helpers.sliders import Choice, Panel, Slider
from helpers.sliders.engine.tiles import tiles

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


class Dot(Panel):
    alt = "A dot."
    size = (4, 1)
    controls = {
        "x": Slider("place", [1, 2, 3], 1, "{} m"),
        "colour": Choice("colour", ["red", "blue"], "red"),
    }

    def setup(self, figure):
        self.ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 4), ylim=(0, 2))
        figure.set_layout_engine("none")

    def draw(self, x, colour):
        self.ax.plot(x, 1, "s", color=colour, ms=20)
        return {"dot": {"third": x / 3, "count": x}, "other": {"count": colour, "third": -1.0}}


def colours_at_each_place(picture):
    return [picture.getpixel((picture.width * x // 4, picture.height // 2)) for x in (1, 2, 3)]


def corners(panel):
    ends = [
        c.values if isinstance(c, Choice) else (c.values[0], c.values[-1])
        for c in panel.controls.values()
    ]
    return [dict(zip(panel.controls, corner)) for corner in product(*ends)]


def size_on_a_phone(box, points, figure, parts):
    """A text's, in the screen's pixels. It has none if no tile holds the whole of it."""
    for left, top, width, height in [*parts["plot"], *parts["key"]]:
        tile = Bbox.from_bounds(left, figure.bbox.height - top - height, width, height).padded(1)
        if tile.contains(*box.p0) and tile.contains(*box.p1):
            return points / 72 * figure.dpi * min(TILE_SCALE, COLUMN / width)
    return 0


@pytest.mark.parametrize("kind", course_panels(), ids=lambda kind: kind.__name__)
def test_every_position_draws_whole_on_still_axes_and_leaves_no_trace(kind, monkeypatch):
    written = []
    draw_text = Text.draw

    def draw_and_measure(text, renderer):
        draw_text(text, renderer)
        if text.get_visible() and text.get_text():
            written.append((text.get_text(), text.get_window_extent(renderer), text.get_fontsize()))

    def frames():
        return [(ax.get_xlim(), ax.get_ylim(), ax.get_position().bounds) for ax in axes]

    monkeypatch.setattr(Text, "draw", draw_and_measure)
    panel = kind()
    start, numbers = panel.render()
    figure = panel._backdrop[0].figure
    axes, parts = figure.axes, tiles(figure)
    first_frames = frames()

    pictures = {}
    for corner in corners(panel):
        picture, readout = panel.render(**corner)
        pictures[tuple(corner.values())] = hash(picture.tobytes())
        assert list(readout) == list(numbers) and frames() == first_frames
    page = figure.bbox.padded(1)
    for words, box, points in written:
        assert page.contains(*box.p0) and page.contains(*box.p1), words
        assert size_on_a_phone(box, points, figure, parts) >= 9, words
    assert panel.render()[0] == start

    for j, (name, control) in enumerate(panel.controls.items()):
        others_fixed = {(at[:j] + at[j + 1 :]) for at in pictures}
        seen = {(at[:j] + at[j + 1 :], picture) for at, picture in pictures.items()}
        assert len(seen) > len(others_fixed), f"{name} changes nothing."
        for value in control.values:  # painting is most of a move's time, so these are not painted
            assert list(panel.draw(**panel._starts | {name: value})) == list(numbers)


def test_the_live_panel_shows_the_picture_and_the_numbers_of_its_controls():
    place, colour, picture, numbers = Dot().widget().children
    place.label = "2 m"
    colour.label = "blue"
    left, middle, right = colours_at_each_place(Image.open(BytesIO(picture.value)))
    assert left == right == (255, 255, 255) and middle == pytest.approx((0, 0, 255), abs=3)
    rows = [re.findall(r">([^<]*)</t[hd]>", row) for row in numbers.value.split("<tr>")[1:]]
    assert rows == [["", "third", "count"], ["dot", "0.667", "2"], ["other", "-1.000", "blue"]]


def test_the_still_shows_the_positions_the_picture_and_the_numbers(monkeypatch):
    written = []
    write = ImageDraw.ImageDraw.text

    def write_and_note(pen, place, text, *look, **options):
        written.extend(text.split())
        write(pen, place, text, *look, **options)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", write_and_note)
    panel = Dot()
    still = panel.still(x=3, colour="blue")
    controls, table = "place 3 m colour red blue", "third count dot 1.000 3 other -1.000 blue"
    assert " ".join(written) == f"{controls} {table}"
    assert panel.render(x=3, colour="blue")[0].tobytes() in still.tobytes()


def test_a_failure_shows_in_the_panel_and_the_next_move_recovers(monkeypatch):
    panel = Dot()
    slider, _, picture, numbers = panel.widget().children
    before = bytes(picture.value)
    with monkeypatch.context() as patch:
        patch.setattr(panel, "draw", lambda **_: {}["<oops>"])
        slider.value = 2
    assert "KeyError" in numbers.value and "&lt;oops&gt;" in numbers.value
    slider.value = 3
    assert "third" in numbers.value and bytes(picture.value) != before


def test_a_frame_drawn_ahead_is_the_move_s_own_and_is_drawn_once(monkeypatch):
    panel, drawn, sent = Dot(), [], []
    slider, _, picture, numbers = panel.widget().children
    draw = panel.draw
    monkeypatch.setattr(panel, "draw", lambda **at: drawn.append(at["x"]) or draw(**at))
    monkeypatch.setattr(numbers, "send", lambda *message: sent.append(message))

    numbers._handle_custom_msg({"draw": "1,0", "keep": []}, [])
    [(answer, [jpeg])] = sent
    assert "data-positions='0,0'" in numbers.value and bytes(picture.value) != jpeg
    slider.value = 2
    assert bytes(picture.value) == jpeg and answer["numbers"] in numbers.value and drawn == [2]

    numbers._handle_custom_msg({"keep": []}, [])
    slider.value = 3
    slider.value = 2
    assert drawn == [2, 3, 2]


def test_a_failure_ahead_is_answered_and_not_shown(monkeypatch):
    panel, sent = Dot(), []
    *_, numbers = panel.widget().children
    monkeypatch.setattr(panel, "draw", lambda **_: 1 / 0)
    monkeypatch.setattr(numbers, "send", sent.append)
    numbers._handle_custom_msg({"draw": "1,0", "keep": []}, [])
    assert sent == [{"position": "1,0"}] and "failed" not in numbers.value


def test_the_output_holds_the_live_panel_and_its_still():
    data, metadata = Dot()._repr_mimebundle_()
    assert data.keys() == {WIDGET_VIEW, "image/png", "text/plain"}
    assert metadata["course_panel"] and metadata["image/png"]["alt"] == Dot.alt
