"""Write pages that stand alone: no script, no request, and nobody's HTML but ours."""

from functools import lru_cache
from html import escape, unescape
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


@lru_cache(maxsize=1024)  # Most of a page is the same for the whole class.
def markdown(source: str) -> Markup:
    renderer = _Renderer(escape=True, allow_harmful_protocols=False, exclude_anchor_links=True)
    return Markup(MarkdownWithMath(renderer=renderer).render(source))


def _line(source: str) -> Markup:
    """Markdown for a title, whose "1." starts no list."""
    html = markdown(f"\N{WORD JOINER}{source}").replace("\N{WORD JOINER}", "", 1)
    return Markup(str(html).strip().removeprefix("<p>").removesuffix("</p>"))


@lru_cache(maxsize=1024)
def _python(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter()))


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("data:"):
            return super().image(text, url, title)
        return self.link(f"[picture: {text}]", url)


def _mathml(tex: str, display: str) -> str:
    """MathML, which a browser draws by itself; or the TeX as text, if it cannot be read."""
    try:
        # The library knows this layout only under its other name.
        math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
        # Its own `convert` unescapes the whole result, and would let \text{<script>} through.
        for element in math.iter():
            element.text = element.text and unescape(element.text)
            for name in ("href", "style", "class", "id", "xmlns"):
                element.attrib.pop(name, None)
            _space_as_in_tex(element)
        return tostring(math, encoding="unicode", method="html")
    except Exception:  # It has an error type for each way in which TeX can be wrong.
        return f"<code>{escape(tex)}</code>"


def _space_as_in_tex(element: Element) -> None:
    if element.text in ("‖", "|", "/") and not {"stretchy", "minsize"} & element.attrib.keys():
        element.attrib |= {"stretchy": "false", "symmetric": "false", "lspace": "0", "rspace": "0"}
    elif element.tag == "mi" and element.text in ("log", "ln"):
        element.tag = "mo"
        element.attrib |= {"lspace": "0.17em", "rspace": "0.17em"}


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "markdown": markdown,
    "line": _line,
    "python": _python,
    "plain": strip_ansi,
    "points": lambda number: round(float(number), 2),
}
