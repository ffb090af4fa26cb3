"""A panel as a plain picture, for GitHub and for a notebook that has not been run yet."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from helpers.plots.charts import table_text
from helpers.plots.style import GREY, INK
from helpers.sliders.engine.controls import Choice, Readout, Slider

ROW = 42  # pixels


def encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def still_picture(
    controls: Mapping[str, Slider],
    values: Mapping[str, Any],
    picture: Image.Image,
    numbers: Readout,
) -> Image.Image:
    top = ROW * len(controls) + 16
    page = Image.new(
        "RGB", (picture.width, top + picture.height + ROW * (len(numbers) + 1)), "white"
    )
    page.paste(picture, (0, top))
    pen = ImageDraw.Draw(page)
    sans = ImageFont.truetype(str(findfont("DejaVu Sans")), 23)
    mono = ImageFont.truetype(str(findfont("DejaVu Sans Mono")), 23)
    left, right = 0.33 * page.width, 0.73 * page.width
    for row, (name, control) in enumerate(controls.items()):
        y = ROW * (row + 0.7)
        pen.text((left - 30, y), control.label, INK, sans, anchor="rm")
        if isinstance(control, Choice):
            x = left
            for value in control.values:
                end = x + pen.textlength(control.text(value), sans) + 24
                shade = "#BDBDBD" if value == values[name] else "#EEEEEE"
                pen.rectangle((x, y - 17, end, y + 17), shade)
                pen.text((x + 12, y), control.text(value), INK, sans, anchor="lm")
                x = end + 8
        else:
            share = list(control.values).index(values[name]) / (len(control.values) - 1)
            pen.line([(left, y), (right, y)], "#C8C8C8", 7)
            pen.circle((left + share * (right - left), y), 13, "white", GREY, 3)
            pen.text((right + 30, y), control.text(values[name]), INK, sans, anchor="lm")
    table = table_text(numbers)
    spare = page.width - pen.multiline_textbbox((0, 0), table, mono)[2]
    pen.multiline_text((spare / 2, top + picture.height + 6), table, INK, mono, spacing=12)
    return page
