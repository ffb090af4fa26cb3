"""Turn a notebook into the one that Sphinx reads: links on top, and figures and panels as HTML."""

import re
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from course_tools.authoring.refresh import METADATA, WIDGET_VIEW
from course_tools.authoring.sittings import is_collapsed
from course_tools.site import hosted
from course_tools.site.book import exercise_pages, glossary, panels, pictures, playgrounds
from course_tools.site.live import links


def page(
    notebook: NotebookNode,
    name: str,
    drawn: Sequence[panels.DrawnPanel],
    deck: str | None,
    site: Path,
    carried: Path | None,
) -> bytes:
    top = "../" * name.count("/")
    folder = top + pictures.FOLDER
    if "/exercises/" in name:
        exercise_pages.put_on_page(notebook, name, top)
    sliders = (panels.html(panel, folder, f"panel-{n}") for n, panel in enumerate(drawn, 1))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"<summary>.*?</summary>", _summary, cell.source)
            _inline_pasted_pictures(cell)
        elif is_collapsed(cell):
            cell.metadata.tags = [*cell.metadata.get("tags", []), "hide-input"]
        for output in cell.get("outputs", []):
            if panels.is_panel(output):
                output.data = {"text/html": next(sliders)}
            elif opening := output.get("metadata", {}).get("course_playground"):
                output.data = {"text/html": playgrounds.html(opening, top, site, carried)}
            elif "image/png" in output.get("data", {}):
                output.data = {"text/html": pictures.figure(output, top, site)}
            output.get("data", {}).pop(WIDGET_VIEW, None)
    _insert_under_title(notebook, Path(name).stem, _links(name, top, carried, deck))
    notebook.metadata = nbformat.from_dict(METADATA)  # stored widgets would call on a CDN
    return nbformat.writes(notebook).encode()


def download_name(name: str) -> str:
    return f"_{name}"


def download(notebook: NotebookNode) -> bytes:
    """Without outputs: the page shows them, and a second copy would be a quarter of the book."""
    copy = deepcopy(notebook)
    for cell in copy.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return nbformat.writes(copy).encode()


def _inline_pasted_pictures(cell: NotebookNode) -> None:
    for name, versions in cell.pop("attachments", {}).items():
        kind, data = next(iter(versions.items()))
        for address in (f"attachment:{name}", f"attachment:{quote(name)}"):
            cell.source = cell.source.replace(
                address, f"data:{kind};base64,{''.join(data.split())}"
            )


def _summary(match: re.Match[str]) -> str:
    """Jupyter typesets maths inside an HTML tag; MyST passes it by."""
    return re.sub(r"\$([^$]+)\$", r'<span class="math nohighlight">\\(\1\\)</span>', match[0])


def _links(name: str, top: str, carried: Path | None, deck: str | None) -> str:
    slides = f'<a href="{top}{quote(deck)}">Slides</a> ' if deck else ""
    return (
        f'<div class="course-links">{links.link(name, top)} {hosted.links(name)}{slides}'
        f'<a href="{top}{quote(download_name(name))}" download>'
        "Download the notebook</a> "
        f'<a href="{top}{glossary.NAME.removesuffix(".md")}.html">Glossary</a>'
        f"{links.cost(carried)}</div>"
    )


def _insert_under_title(notebook: NotebookNode, file_name: str, html: str) -> None:
    """A page with no title would be missing from the contents, so it gets its file's name."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            title, _, rest = cell.source.partition("\n")
            cell.source = f"{title}\n\n{html}\n\n{rest}"
            return
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"# {file_name}\n\n{html}"))
