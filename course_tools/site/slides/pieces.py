"""A lesson, cut into the pieces that a slide can show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from course_tools.sections import without_ids
from course_tools.site import markdown
from course_tools.site.book.panels import is_panel

PICTURES = ("figure", "panel", "playground")
KINDS = ("text", "item", "list", "formula", "inline", "table", "code", "printed", *PICTURES)
_PARSER = markdown.parser()


@dataclass(frozen=True)
class Piece:
    kind: str  # one of KINDS, or "heading"
    cell: int
    text: str
    context: str = ""  # other words that find it: the paragraph before, or the code that made it
    section: str = ""  # the heading above it
    output: NotebookNode = field(default_factory=NotebookNode, compare=False)
    panel: int = 0  # how many panels come before it


def pieces(notebook: NotebookNode) -> list[Piece]:
    found = []
    section = ""
    panels = count()
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            before = ""
            tree = SyntaxTreeNode(_PARSER.parse(without_ids(cell.source)))
            for kind, text in _blocks(tree, cell.source.splitlines()):
                if kind == "heading":
                    section = text
                context = before if kind in ("formula", "table", "list") else ""
                found.append(Piece(kind, index, text, context, section))
                if kind == "text":
                    before = text
        elif cell.cell_type == "code":
            found.append(Piece("code", index, cell.source, section=section))
            for output in cell.outputs:
                kind, text = _output(output)
                panel = next(panels) if kind == "panel" else 0
                found.append(Piece(kind, index, text, cell.source, section, output, panel))
    return found


def _blocks(tree: SyntaxTreeNode, lines: list[str]) -> Iterator[tuple[str, str]]:
    for node in tree.walk(include_self=False):
        source = "\n".join(lines[slice(*node.map)]).strip() if node.map else ""
        match node.type:
            case "heading":
                yield "heading", node.children[0].content
            case "paragraph":
                yield "text", node.children[0].content.replace("\n", " ")
            case "html_block":
                for summary in re.findall(r"<summary>(.*?)</summary>", source):
                    yield "text", summary
            case "math_inline":
                yield "inline", node.content
            case "math_block":
                yield "formula", node.content.strip()
            case "fence":
                yield "code", node.content.rstrip()
            case "bullet_list" | "ordered_list":
                yield "list", source
            case "list_item":
                yield "item", source
            case "table":
                yield "table", source


def _output(output: NotebookNode) -> tuple[str, str]:
    metadata, data = output.get("metadata", {}), output.get("data", {})
    alt = metadata.get("image/png", {}).get("alt", "")
    if is_panel(output):
        return "panel", alt
    if metadata.get("course_playground"):
        return "playground", alt
    if "image/png" in data:
        return "figure", alt
    return "printed", output.get("text", data.get("text/plain", "")).rstrip()
