"""One selection as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import count
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_tools.errors import CourseError
from course_tools.site import markdown
from course_tools.site.book import panels, pictures, playgrounds
from course_tools.site.slides.deck import Slide
from course_tools.site.slides.pieces import PICTURES, Piece
from course_tools.site.slides.selecting import Selection

TOP = "../"
_NEW_LINE = re.compile(r"\\\\(?=\s*\n)")
_LAST_STOP = re.compile(r"\s*[.,]\s*(?=(\\end\{\w+\})?\Z)")

MARKDOWN = markdown.parser(html=False, typographer=True)
for _rule in ("link_open", "link_close"):  # nobody in a lecture can follow a link
    MARKDOWN.add_render_rule(_rule, lambda *_: "")


@dataclass(frozen=True)
class Blocks:
    drawn: Sequence[panels.DrawnPanel]
    site: Path
    carried: Path | None
    panel_numbers: count = field(default_factory=count)

    def html(self, selection: Selection, slide: Slide) -> str:
        kind = selection.piece.kind
        classes = {
            f"block is-{kind}": True,
            "picture": kind in PICTURES,
            "fragment": selection.step,
            "key": selection.key,
            "in-steps": selection.in_steps,
            "verdict": selection.text.startswith("**Verdict"),
        }
        inside = self._picture(selection.piece, slide) if kind in PICTURES else _words(selection)
        return f'<div class="{" ".join(name for name in classes if classes[name])}">{inside}</div>'

    def _picture(self, piece: Piece, slide: Slide) -> str:
        if piece.kind == "panel":
            panel = _started(self.drawn[piece.panel], slide)
            html = panels.html(panel, TOP + pictures.FOLDER, f"panel-{next(self.panel_numbers)}")
        elif piece.kind == "playground":
            opening = piece.output.metadata.course_playground
            html = playgrounds.html(opening, TOP, self.site, self.carried)
        else:
            html = pictures.figure(piece.output, TOP, self.site)
        return html.replace(' loading="lazy"', "")  # a slide must be whole at once, and in print


def _words(selection: Selection) -> str:
    text = selection.text
    match selection.piece.kind:
        case "formula" | "inline":
            spaced = _NEW_LINE.sub(r"\\\\[0.3em]", _LAST_STOP.sub("", text))
            tex = markdown.for_mathjax(spaced, {"display_mode": True})
            return f'<div class="math">{tex}</div>'
        case "code":
            return _listing(text, highlight(text, PythonLexer(), HtmlFormatter(nowrap=True)))
        case "printed":
            rows = (f'<span class="row">{escape(row)}\n</span>' for row in text.splitlines())
            return _listing(text, "".join(rows))
        case "text":
            return f"<p>{MARKDOWN.renderInline(text)}</p>"
    return MARKDOWN.render(text)


def _listing(text: str, html: str) -> str:
    return f'<pre style="--letters:{max(map(len, text.splitlines()))}">{html}</pre>'


def _started(panel: panels.DrawnPanel, slide: Slide) -> panels.DrawnPanel:
    controls = {control["label"]: control for control in panel["controls"]}
    for label, position in slide.start.items():
        if label not in controls or position not in controls[label]["texts"]:
            offered = "; ".join(f"{name}: {', '.join(c['texts'])}" for name, c in controls.items())
            raise CourseError(
                f'{slide.place}: the panel cannot start with "{label}" at "{position}". '
                f"On the site it has {offered}."
            )
        controls[label] = controls[label] | {"start": controls[label]["texts"].index(position)}
    return panel | {"controls": list(controls.values())}
