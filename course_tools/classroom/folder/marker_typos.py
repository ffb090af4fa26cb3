"""Find a mistyped marker. nbgrader knows only the exact words, and would release what follows."""

import re
from difflib import get_close_matches
from itertools import product

from nbformat import NotebookNode

from course_tools.markers import HIDDEN_TESTS, MARK_SCHEME, REGIONS, SOLUTION

# Close enough for a letter or two that slipped, and too close for "find solution".
_LIKENESS = 0.88
_EDGES = {"BEGIN": "BEGIN", "START": "BEGIN", "END": "END", "STOP": "END"}
_NAMES = {
    "SOLUTION": SOLUTION,
    "HIDDENTESTS": HIDDEN_TESTS,
    "HIDDEN": HIDDEN_TESTS,
    "TESTS": HIDDEN_TESTS,
    "MARKSCHEME": MARK_SCHEME,
    "MARKINGSCHEME": MARK_SCHEME,
}
_SPELLINGS = {
    letters: f"{_EDGES[edge]} {_NAMES[name]}"
    for edge, name in product(_EDGES, _NAMES)
    for letters in (edge + name, name + edge)
}


def require_exact(master: NotebookNode) -> None:
    """Raises ValueError, naming the cell, if a faulty marker would release a secret."""
    for number, cell in enumerate(master.cells, 1):
        if fault := _first_fault(cell):
            id = cell.metadata.get("nbgrader", {}).get("grade_id")
            name = f"cell {number} ({id})" if id else f"cell {number}"
            raise ValueError(f"{name} {fault}")


def _first_fault(cell: NotebookNode) -> str | None:
    open_regions = set()
    for line in cell.source.splitlines():
        begun = [region for region in REGIONS if f"BEGIN {region}" in line]
        ended = [region for region in REGIONS if f"END {region}" in line]
        if begun:
            open_regions.add(begun[0])
        elif ended and ended[0] in open_regions:
            open_regions.remove(ended[0])
        elif ended:
            return f'has "END {ended[0]}" with no "BEGIN {ended[0]}" above it.'
        elif (meant := _resembles(line, cell.cell_type)) and _matters(meant, open_regions):
            return (
                f'has the line "{line.strip()}", which is not a marker. '
                f'Write "### {meant}" exactly, or reword the line if it is no marker.'
            )
    return None


def _matters(meant: str, open_regions: set[str]) -> bool:
    """Inside a region nothing is released, but a line may be a failed attempt to end it."""
    return not open_regions or meant in {f"END {region}" for region in open_regions}


def _resembles(line: str, cell_type: str) -> str | None:
    if cell_type == "code":
        _, hash_sign, comment = line.partition("#")
        line = hash_sign + comment
    words = re.findall("[A-Z]+", line.upper())
    readings = ["".join(words)]
    if re.match(r"\s*(##|==|<!--)", line):  # A remark may follow, as in "(2 points)".
        readings += ["".join(words[:3]), "".join(words[:2])]
    for letters in readings:
        if close := get_close_matches(letters, _SPELLINGS, 1, _LIKENESS):
            return _SPELLINGS[close[0]]
    return None
