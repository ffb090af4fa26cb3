"""Markdown as the lessons write it, with tables and $maths$. Sphinx has the same parser in MyST."""

from collections.abc import Mapping
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def parser(**options: bool) -> MarkdownIt:
    """`options` are markdown-it's own, such as `html=False`."""
    markdown = MarkdownIt("commonmark", options).enable(["table", "smartquotes"])
    return markdown.use(dollarmath_plugin, renderer=for_mathjax)


def for_mathjax(tex: str, options: Mapping[str, Any]) -> str:
    if options["display_mode"]:
        return rf"\[{escape(tex)}\]"
    return rf"\({escape(tex)}\)"
