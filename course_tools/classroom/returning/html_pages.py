"""Fill in the pages in templates/. Each stands alone: no script, no request, and only our HTML."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_tools.classroom import safe_markdown


def write_page(path: Path, template: str, **values: Any) -> None:
    html = TEMPLATES.get_template(template).render(**values)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(html, encoding="utf-8", errors="replace")


@lru_cache(maxsize=1024)
def _highlighted(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter()))


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "markdown": safe_markdown.to_html,
    "line": safe_markdown.line_to_html,
    "python": _highlighted,
    "plain": strip_ansi,
    "points": lambda number: round(float(number), 2),
}
