"""How long a lesson takes to read, and where it can be put down."""

import re
from collections.abc import Sequence
from math import ceil

from nbformat import NotebookNode

from course_tools.sections import headings, slug, without_ids

WORDS_A_MINUTE = 60
LINES_A_MINUTE = 3
LONGEST_SITTING = 75  # minutes
SECOND_SITTING = "second-sitting"  # the id of the section with which it starts
_CODE_BLOCK = re.compile(r"^```\w*\n(.*?)^```", re.DOTALL | re.MULTILINE)


def is_collapsed(cell: NotebookNode) -> bool:
    """JupyterLab writes this when an author collapses a cell's code and saves."""
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def sittings(notebook: NotebookNode) -> list[list[NotebookNode]]:
    parts: list[list[NotebookNode]] = [[]]
    for cell in notebook.cells:
        if _starts_second_sitting(cell):
            parts.append([])
        parts[-1].append(cell)
    return parts


def _starts_second_sitting(cell: NotebookNode) -> bool:
    if cell.cell_type != "markdown" or not cell.source.startswith("## "):
        return False
    words, id = headings(cell)[0]
    return (id or slug(words)).startswith(SECOND_SITTING)


def minutes(cells: Sequence[NotebookNode]) -> int:
    """Rounded up to five. Folded text counts, as a student is meant to open it."""
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    code = [cell.source for cell in cells if cell.cell_type == "code" and not is_collapsed(cell)]
    lines = "\n".join(code + _CODE_BLOCK.findall(prose)).splitlines()
    words = re.findall(r"\S*\w\S*", without_ids(_CODE_BLOCK.sub("", prose)))
    lines = [line for line in lines if line]
    total = len(words) / WORDS_A_MINUTE + len(lines) / LINES_A_MINUTE
    return 5 * ceil(total / 5)


def stated_time(notebook: NotebookNode) -> str:
    """The words with which a notebook gives its time, under its question."""
    times = [minutes(cells) for cells in sittings(notebook)]
    if len(times) == 1:
        return f"About {times[0]} minutes"
    return f"About {sum(times)} minutes, in two sittings of {' and '.join(map(str, times))}"
