"""A deck, read from Markdown in reveal.js's conventions."""

import re
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.site import markdown
from course_tools.site.slides.embeds import Embed, find, listing

MARKDOWN = markdown.parser(typographer=True)
_NEXT_SLIDE = re.compile(r"^--- *$", re.MULTILINE)
_NOTES = re.compile(r"^Notes?:", re.MULTILINE)
_KINDS = {
    "paragraph": "text",
    "bullet_list": "list",
    "ordered_list": "list",
    "math_block": "formula",
    "table": "table",
}


@dataclass(frozen=True)
class Slide:
    parts: list[str | Embed]  # HTML, or something of the lesson's
    notes: str  # Markdown


@dataclass(frozen=True)
class Deck:
    lesson: str  # its path in the course
    title: str
    slides: list[Slide]


def read(name: str, text: str, lesson: str, notebook: NotebookNode) -> Deck:
    """One error names every slide that is at fault."""
    slides = []
    faults = []
    for number, source in enumerate(_NEXT_SLIDE.split(text), 1):
        place = f"{name}, slide {number}"
        shown, *notes = _NOTES.split(source, maxsplit=1)
        try:
            parts = [_part(node, notebook, place) for node in _tree(shown).children]
            slides.append(Slide(parts, "".join(notes).strip()))
        except CourseError as error:
            faults.append(f"{place}: {error}")
    if faults:
        raise CourseError("\n".join(faults))
    headings = (node.children[0].content for node in _tree(text).children if node.type == "heading")
    return Deck(lesson, next(headings, name), slides)


def _tree(source: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(MARKDOWN.parse(source))


def _part(node: SyntaxTreeNode, notebook: NotebookNode, place: str) -> str | Embed:
    for image in node.walk():
        if image.type == "image":
            if node.type != "paragraph" or len(node.children[0].children) > 1:
                raise CourseError(f"give {image.attrs['src']} a paragraph of its own.")
            return find(str(image.attrs["src"]), str(image.attrs.get("title", "")), notebook, place)
    if node.type == "fence":
        return listing(node.content.rstrip(), python=node.info in ("python", "py"))
    html = MARKDOWN.renderer.render(node.to_tokens(), MARKDOWN.options, {})
    if node.type in ("heading", "html_block"):
        return html
    return f'<div class="block is-{_KINDS.get(node.type, "text")}">{html}</div>'
