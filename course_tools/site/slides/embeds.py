"""What a slide takes from its lesson by a cell's id, as in `![](cell:draw-patients)`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_tools.errors import CourseError
from course_tools.site.book import panels, pictures, playgrounds

TOP = "../"


@dataclass(frozen=True)
class Embed:
    """A figure, a panel or a playground. Its HTML needs the site's pictures, so it comes later."""

    place: str  # for messages
    output: NotebookNode
    panels_before: int
    start: dict[str, str]  # a position for each control that the slide names


def find(address: str, start: str, notebook: NotebookNode, place: str) -> Embed | str:
    """A cell's picture, or as HTML its code or what it printed."""
    kind, _, id = address.partition(":")
    if kind not in ("cell", "printed", "code"):
        raise CourseError(f"a picture's address is cell:ID, printed:ID or code:ID, not {address}.")
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    if id not in cells:
        raise CourseError(f'the lesson has no code cell "{id}". It has: {", ".join(cells)}.')
    if kind == "code":
        return listing(cells[id].source, python=True)
    if kind == "printed":
        return _printed(cells[id])

    panels_before = 0
    for cell in cells.values():
        for output in cell.outputs:
            if cell.id == id and "image/png" in output.get("data", {}):
                if start and not panels.is_panel(output):
                    raise CourseError(f'the cell "{id}" has no panel to start at "{start}".')
                return Embed(place, output, panels_before, _positions(start))
            panels_before += panels.is_panel(output)
    raise CourseError(f'the cell "{id}" shows no picture. Try printed:{id} or code:{id}.')


def listing(text: str, python: bool) -> str:
    if python:
        html = highlight(text, PythonLexer(), HtmlFormatter(nowrap=True))
    else:
        html = "".join(f'<span class="row">{escape(row)}\n</span>' for row in text.split("\n"))
    longest = max(map(len, text.split("\n")))
    return f'<div class="block is-listing"><pre style="--letters:{longest}">{html}</pre></div>'


def _printed(cell: NotebookNode) -> str:
    text = ""
    for output in cell.outputs:
        if output.output_type == "stream":
            text += output.text
        elif output.output_type == "execute_result":
            text += output.data["text/plain"]
    if not text:
        raise CourseError(f'the cell "{cell.id}" prints nothing.')
    return listing(text.rstrip(), python=False)


def _positions(start: str) -> dict[str, str]:
    settings = [setting.partition("=") for setting in start.split(";") if setting.strip()]
    return {label.strip(): position.strip() for label, _, position in settings}


@dataclass(frozen=True)
class Pictures:
    """Turns one deck's embeds into the book's own HTML."""

    drawn: Sequence[panels.DrawnPanel]
    site: Path
    carried: Path | None
    panel_numbers: count = field(default_factory=count)

    def html(self, embed: Embed) -> str:
        output = embed.output
        if panels.is_panel(output):
            panel = _started(self.drawn[embed.panels_before], embed)
            html = panels.html(panel, TOP + pictures.FOLDER, f"panel-{next(self.panel_numbers)}")
        elif opening := output.metadata.get("course_playground"):
            html = playgrounds.html(opening, TOP, self.site, self.carried)
        else:
            html = pictures.figure(output, TOP, self.site)
        html = html.replace(' loading="lazy"', "")  # a slide must be whole at once, and in print
        return f'<div class="block picture">{html}</div>'


def _started(panel: panels.DrawnPanel, embed: Embed) -> panels.DrawnPanel:
    controls = {control["label"]: control for control in panel["controls"]}
    for label, position in embed.start.items():
        if label not in controls or position not in controls[label]["texts"]:
            offered = "; ".join(f"{name}: {', '.join(c['texts'])}" for name, c in controls.items())
            raise CourseError(
                f'{embed.place}: the panel cannot start with "{label}" at "{position}". '
                f"On the site it has {offered}."
            )
        controls[label] = controls[label] | {"start": controls[label]["texts"].index(position)}
    return panel | {"controls": list(controls.values())}
