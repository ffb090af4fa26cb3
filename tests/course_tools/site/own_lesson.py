"""A teacher's own lesson, with a panel of their own."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

LABEL = "<b>x</b> & </script>"
PANEL = f"""
from helpers.sliders import Choice, Panel, Slider

class Line(Panel):
    alt, size = 'A "line"', (2, 1)
    controls = {{
        "slope": Slider({LABEL!r}, [0, 1, 2, 3], 1, site=[3, 1, 0]),
        "name": Choice("name", ["plain", {LABEL!r}], "plain"),
    }}

    def setup(self, figure):
        self.ax = figure.subplots()

    def draw(self, slope, name):
        self.ax.plot([0, 1], [0, slope])
        return {{name: {{"twice": 2 * slope}}}}

Line()
"""


def panel_cell(code):
    stored = new_output("display_data", {"text/plain": "panel"}, metadata={"course_panel": True})
    return new_code_cell(code, outputs=[stored])


def lesson(*cells):
    text = "# Mine\n\n<details>\n<summary>Why $x^2$?</summary>\n\nBecause $y$.\n\n</details>"
    return new_notebook(cells=[new_markdown_cell(text), *cells])
