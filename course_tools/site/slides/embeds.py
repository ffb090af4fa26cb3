"""What a slide takes from its lesson by a cell's id, as in `![](cell:draw-patients)`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from course_tools.errors import CourseError
from course_tools.site.book import panels, pictures, playgrounds

TOP = "../"
KINDS = ("cell:", "printed:", "code:")
_GAP = re.compile(r" {2,}")


@dataclass(frozen=True)
class Lesson:
    """Turns its cells into the book's own HTML, whose pictures go into `site`."""

    notebook: NotebookNode
    drawn: Sequence[panels.DrawnPanel]
    site: Path
    carried: Path | None
    panel_numbers: count = field(default_factory=count)

    def html(self, address: str, start: str) -> str:
        """`start` has the positions of a panel's controls, as in "C = 0.1; ratio = 9:1"."""
        found = find(self.notebook, address)
        if isinstance(found, str):
            return listing(found, "python") if address.startswith("code:") else printout(found)
        if panels.is_panel(found):
            panel = _started(self._drawn(found), start)
            html = panels.html(panel, TOP + pictures.FOLDER, f"panel-{next(self.panel_numbers)}")
        elif opening := found.metadata.get("course_playground"):
            html = playgrounds.html(opening, TOP, self.site, self.carried)
        else:
            html = pictures.figure(found, TOP, self.site)
        html = html.replace(' loading="lazy"', "")  # a slide must be whole at once, and in print
        return f'<div class="picture">{html}</div>'

    def _drawn(self, wanted: NotebookNode) -> panels.DrawnPanel:
        outputs = [output for cell in self.notebook.cells for output in cell.get("outputs", [])]
        stored = filter(panels.is_panel, outputs)
        return next(panel for output, panel in zip(stored, self.drawn) if output is wanted)


def find(notebook: NotebookNode, address: str) -> NotebookNode | str:
    """The output with a cell's picture, or as text its code or what it printed."""
    kind, _, id = address.partition(":")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells = {tag: cell for cell in code for tag in cell.metadata.get("tags", [])}
    cells |= {cell.id: cell for cell in code if "id" in cell}
    if id not in cells:
        raise CourseError(f'The lesson has no code cell "{id}".\n  It has: {", ".join(cells)}.')
    if kind == "code":
        return str(cells[id].source)
    if kind == "printed":
        return _printed(cells[id], id)
    for output in cells[id].outputs:
        if "image/png" in output.get("data", {}):
            return output
    raise CourseError(f'The cell "{id}" shows no picture.\n  Run it, or try printed:{id}.')


def listing(text: str, language: str) -> str:
    """Long lines of code wrap. Other text may be in columns, so it shrinks instead."""
    try:
        html = highlight(text, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
        kind = "wrap"
    except ClassNotFound:
        html, kind = escape(text), ""
    rows = "".join(f'<span class="row">{row}\n</span>' for row in html.rstrip().split("\n"))
    longest = max(map(len, text.split("\n")))
    return f'<pre class="{kind}" style="--letters:{longest}">{rows}</pre>'


def printout(text: str) -> str:
    """Sentences and tables go into the slide's own type, which can be far larger than code's."""
    html = ""
    for part in text.strip("\n").split("\n\n"):
        lines = part.split("\n")
        while lines and not _GAP.search(lines[0]):
            html += f'<p class="row">{escape(lines.pop(0))}</p>'
        rows = [_GAP.split(line.rstrip()) for line in lines]
        if len(rows) > 1 and not rows[0][0] and len(set(map(len, rows))) == 1:
            head, *body = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
            html += f"<table><thead><tr>{head}</tr></thead><tbody>"
            html += "".join(f"<tr>{row}</tr>" for row in body) + "</tbody></table>"
        elif lines:
            return listing(text, "")
    return f'<div class="printout">{html}</div>'


def _printed(cell: NotebookNode, id: str) -> str:
    text = ""
    for output in cell.outputs:
        if output.output_type == "stream":
            text += output.text
        elif output.output_type == "execute_result":
            text += output.data.get("text/plain", "")
    if not text:
        raise CourseError(f'The cell "{id}" prints nothing.')
    return text


def _started(panel: panels.DrawnPanel, start: str) -> panels.DrawnPanel:
    controls = {control["label"]: control for control in panel["controls"]}
    for setting in filter(str.strip, start.split(";")):
        label, _, position = map(str.strip, setting.partition("="))
        if label not in controls or position not in controls[label]["texts"]:
            offered = "; ".join(f"{name}: {', '.join(c['texts'])}" for name, c in controls.items())
            raise CourseError(
                f'The panel cannot start with "{label}" at "{position}".\n  It has {offered}.'
            )
        controls[label] = controls[label] | {"start": controls[label]["texts"].index(position)}
    return panel | {"controls": list(controls.values())}
