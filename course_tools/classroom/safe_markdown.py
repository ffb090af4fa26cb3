"""Turn anybody's Markdown into HTML that runs no script and asks nothing of the network.

HTML in the text is shown as text, and maths becomes MathML, which a browser draws by itself.
Each class folder's nbgrader_config.py names `to_html` by its dotted path.
"""

import re
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# What Jupyter takes for maths without dollars: \\(x\\), \\[x\\] and \begin{...}x\end{...}.
_MATHS_WITHOUT_DOLLARS = re.compile(
    r"\\\\\((?P<inline>.+?)\\\\\)"
    r"|\\\\\[(?P<display>.+?)\\\\\]"
    r"|\\begin\{(?P<environment>[a-z]+\*?)\}.*?\\end\{(?P=environment)\}",
    re.DOTALL,
)


@lru_cache(maxsize=1024)  # Most of a page is the same for the whole class.
def to_html(source: str) -> Markup:
    return Markup(_PARSER.render(source))


def line_to_html(source: str) -> Markup:
    """For a title, which is no paragraph, and whose "1." starts no list."""
    return Markup(_PARSER.renderInline(source))


def _parse_maths_without_dollars(state: StateInline, silent: bool) -> bool:
    found = _MATHS_WITHOUT_DOLLARS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("math_inline" if found["inline"] else "math_inline_double", "math", 0)
        token.content = found["inline"] or found["display"] or found[0]
    state.pos = found.end()
    return True


def _end_paragraph_at_formula(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """Inside a paragraph, a formula's line that starts with + or - would start a list."""
    start = state.bMarks[line] + state.tShift[line]
    return silent and state.src.startswith("$$", start) and state.src.count("$$", 0, start) % 2 == 0


def _render_maths(_: RendererHTML, tokens: list[Token], index: int, *__: Any) -> str:
    """MathML, or the TeX as text if it cannot be read."""
    tex = tokens[index].content
    display = "inline" if tokens[index].type == "math_inline" else "block"
    try:
        # The library knows this layout only under its other name.
        math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
        # Its own `convert` unescapes the whole result, and would let \text{<script>} through.
        for element in math.iter():
            if element.text:
                element.text = unescape(element.text)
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


def _render_picture(renderer: RendererHTML, tokens: list[Token], index: int, *rest: Any) -> str:
    """A picture that would have to be fetched becomes a link."""
    address = str(tokens[index].attrs["src"])
    if address.startswith("data:"):
        return renderer.image(tokens, index, *rest)
    return f'<a href="{escape(address)}">[picture: {escape(tokens[index].content)}]</a>'


# markdown-it itself makes no link or picture of a `javascript:` address, or its like.
_PARSER = MarkdownIt("js-default", {"html": False})
_PARSER.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False, double_inline=True)
_PARSER.inline.ruler.before("escape", "maths_without_dollars", _parse_maths_without_dollars)
_PARSER.block.ruler.before("fence", "formula", _end_paragraph_at_formula, {"alt": ["paragraph"]})
_PARSER.add_render_rule("math_inline", _render_maths)
_PARSER.add_render_rule("math_inline_double", _render_maths)
_PARSER.add_render_rule("math_block", _render_maths)
_PARSER.add_render_rule("image", _render_picture)
