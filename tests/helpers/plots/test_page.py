"""The legend names what is drawn, and the page gets the picture with its description."""

from base64 import b64decode
from io import BytesIO

import matplotlib.pyplot as plt
from PIL import Image

from helpers import plots
from helpers.plots import page


def test_one_legend_lists_each_label_of_all_the_axes_once_in_its_own_colour():
    left, right = plots.figure(2)
    left.plot([0], [0], color="red", label="both")
    left.plot([0], [0], color="green", label="left")
    right.plot([0], [0], color="blue", label="right")
    right.plot([0], [0], color="red", label="both")
    plots.legend()
    [key] = left.figure.legends
    plt.close(left.figure)
    entries = zip(key.get_texts(), key.get_lines(), strict=True)
    assert [(text.get_text(), line.get_color()) for text, line in entries] == [
        ("both", "red"),
        ("left", "green"),
        ("right", "blue"),
    ]


def test_the_current_figure_is_shown_at_half_its_pixels_and_closed(monkeypatch):
    shown = []
    monkeypatch.setattr(page, "display", lambda data, metadata, raw: shown.append((data, metadata)))
    ax = plots.figure(size=(3, 2))
    ax.set_facecolor("red")
    plots.note(ax, "A remark")
    plots.show("A red box.", title="Red")

    [(data, metadata)] = shown
    picture = Image.open(BytesIO(b64decode(data["image/png"]))).convert("RGB")
    assert picture.size == (540, 360) and picture.getpixel((270, 200)) == (255, 0, 0)
    assert metadata == {"image/png": {"width": 270, "alt": "A red box."}}
    assert data["text/plain"] == "A red box."
    assert (ax.figure.get_suptitle(), ax.texts[0].get_text()) == ("Red", "A remark")
    assert not plt.fignum_exists(ax.figure.number)
