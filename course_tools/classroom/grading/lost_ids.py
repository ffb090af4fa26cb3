"""Recognise the cells of a hand-in whose editor has dropped their nbgrader ids."""

from difflib import SequenceMatcher

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.classroom.folder.handed_out import bare_text
from course_tools.classroom.folder.sources import is_test, is_written_answer, marked_cells


def recover(ids: list[str | None], cells: list[NotebookNode], released: NotebookNode) -> list[str]:
    """Fill in those of `ids` that the text or the place of their cell shows, and list them.

    `ids` has an entry for each of `cells`, which is None where the cell is not known.
    """
    originals = marked_cells(released)
    recovered = []

    def adopt(position: int, original: NotebookNode) -> None:
        id = original.metadata.get("nbgrader", {}).get("grade_id")
        if id in originals and id not in ids and ids[position] is None:
            ids[position] = id
            recovered.append(id)

    old = [bare_text(cell) for cell in released.cells]
    new = [bare_text(cell) for cell in cells]
    matcher = SequenceMatcher(a=old, b=new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        handed_out = released.cells[old_start:old_end]
        stretch = range(new_start, new_end)
        if change == "equal":
            pairs = list(zip(stretch, handed_out))
        else:
            pairs = _answers_in_place(handed_out, cells, stretch, ids)
        for position, original in pairs:
            adopt(position, original)
    # An exercise that was moved is out of line, but its test still has its text.
    for test in filter(is_test, originals.values()):
        for position in reversed(range(len(cells))):
            if new[position] == bare_text(test):
                adopt(position, test)
    return recovered


def _answers_in_place(
    originals: list[NotebookNode], cells: list[NotebookNode], stretch: range, ids: list[str | None]
) -> list[tuple[int, NotebookNode]]:
    """Pair the answers among `originals` with the student's cells in `stretch`, by their order."""
    pairs = []
    for cell_type in ("code", "markdown"):
        old = [
            cell
            for cell in originals
            if cell.cell_type == cell_type
            and cell.metadata.get("nbgrader", {}).get("grade_id", "") not in ids
        ]
        free = [n for n in stretch if ids[n] is None and cells[n].get("cell_type") == cell_type]
        # A missing test is put back before the next answer, so a wrong guess at that answer could
        # run the test too early. A wrong guess at a written answer only moves the marker's box.
        is_certain = len(old) == len(free) and not any(map(is_test, old))
        for position, original in zip(free, old):
            if is_written_answer(original) or (is_certain and is_solution(original)):
                pairs.append((position, original))
    return pairs
