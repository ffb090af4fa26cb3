"""Put the teacher's tests back into a submitted notebook."""

import re
from copy import deepcopy
from itertools import pairwise
from textwrap import indent

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.utils import is_solution

from course_tools.classroom.folder.handed_out import bare_text
from course_tools.classroom.folder.sources import Source, is_test, is_written_answer, marked_cells
from course_tools.classroom.grading import lost_ids
from course_tools.classroom.grading.pasted_pictures import with_pictures

_ASKS_FOR_HELP = re.compile(r"""((check|hint|solution|progress)\([\w"'-]*\))+""")


def claimed_id(cell: NotebookNode) -> str | None:
    """The nbgrader id of a student's cell, whose metadata may be anything at all."""
    try:
        return str(cell["metadata"]["nbgrader"]["grade_id"])
    except (KeyError, TypeError):
        return None


def new_text(cells: list[NotebookNode], source: Source) -> list[NotebookNode]:
    """Those of a student's cells that hold something which was not handed out."""
    handed_out = source.handed_out | {""}
    return [cell for cell in cells if bare_text(cell) not in handed_out]


def own_work(cells: list[NotebookNode], source: Source) -> list[NotebookNode]:
    """The cells of a restored notebook that the student added or rewrote, bar calls for help."""
    loose = new_text([cell for cell in cells if not claimed_id(cell)], source)
    return [cell for cell in loose if not _ASKS_FOR_HELP.fullmatch(bare_text(cell))]


def unanswered(source: Source) -> NotebookNode:
    """What stands in for a notebook that was not handed in."""
    notebook = deepcopy(source.released)
    originals = marked_cells(source.blank)
    for id, cell in marked_cells(notebook).items():
        cell.metadata = deepcopy(originals[id].metadata)
    for cell in notebook.cells:
        cell.source = with_pictures(cell)
    return notebook


def restore(submitted: NotebookNode, source: Source) -> tuple[NotebookNode, list[str]]:
    """The student's text with the teacher's locked cells, and a note on each that had changed.

    None of the student's metadata or outputs is kept. nbgrader's own OverwriteCells keeps tags,
    and a test cell tagged `skip-execution` would earn its points without running.
    """
    originals = marked_cells(source.blank)
    # Copying a cell copies its id. As in nbgrader, the last copy counts.
    last = {claimed_id(cell): cell for cell in submitted.cells}
    ids = []
    for cell in submitted.cells:
        id = claimed_id(cell)
        ids.append(id if id in originals and last[id] is cell else None)
    recovered = lost_ids.recover(ids, submitted.cells, source.released)

    cells, notes = _with_the_originals(submitted.cells, ids, source)
    notes += _put_back(cells, originals)
    if originals and not originals.keys() & last.keys():
        notes = ["Unmarked: no cell has its nbgrader id, so each was found by its text or place."]
    else:
        notes += [f"Unmarked: the cell in the place of {id} was taken for it." for id in recovered]
    unknown = [id for id in last if id and id not in originals]
    extra = [id for id in unknown if last[id].metadata.nbgrader.get("grade")]
    if extra:
        notes.append(f"Extra: no points for what the master does not have: {', '.join(extra)}.")

    # A blank answer earns 0 unseen, by its checksum. Not so if the answer may be somewhere else.
    if own_work(cells, source):
        for cell in filter(is_written_answer, cells):
            del cell.metadata.nbgrader["checksum"]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata=deepcopy(source.blank.metadata)), notes


def _with_the_originals(
    submitted: list[NotebookNode], ids: list[str | None], source: Source
) -> tuple[list[NotebookNode], list[str]]:
    """Each known cell as the teacher's, with the student's text if it is an answer."""
    originals = marked_cells(source.blank)
    released = marked_cells(source.released)
    below_written = {id for above, id in pairwise(originals) if is_written_answer(originals[above])}
    cells = []
    notes = []
    for cell, id in zip(submitted, ids):
        if id is None:
            new_cell = new_code_cell if cell.get("cell_type") == "code" else new_markdown_cell
            cells.append(new_cell(with_pictures(cell)))
            continue
        restored = _copy(originals[id])
        is_untouched = bare_text(cell) in source.earlier  # The teacher has reworded it since.
        if is_solution(restored) and not is_untouched:
            restored.source = with_pictures(cell)
        elif not is_untouched and bare_text(cell) != bare_text(released[id]):
            notes.append(f"Edited: {_describe(id, restored)} was put back as it was.")
            if id in below_written:  # Some editors ignore the lock, so the answer may be in here.
                cells += _added_text(cell, released[id])
        cells.append(restored)
    return cells, notes


def _added_text(cell: NotebookNode, original: NotebookNode) -> list[NotebookNode]:
    """What was typed into a locked cell, as a cell that is shown and not run; or no cell."""
    handed_out = original.source.splitlines()
    added = [line for line in cell.source.splitlines() if line.strip() and line not in handed_out]
    if not added:
        return []
    return [new_markdown_cell(indent("\n".join(added), "    "))]


def _put_back(cells: list[NotebookNode], originals: dict[str, NotebookNode]) -> list[str]:
    """Insert each of the teacher's cells that `cells` lacks, and return a note on each."""
    order = list(originals)
    notes = []
    for position, (id, original) in enumerate(originals.items()):
        ids = [claimed_id(cell) for cell in cells]
        if id in ids:
            continue
        if is_solution(original) and not is_written_answer(original):
            # A blank put back here could overwrite an answer that is now in another cell.
            notes.append(f"Deleted: answer cell {id} is not in the notebook.")
            continue
        if is_test(original):  # As late as it can go, after whatever it tests.
            later = [ids.index(other) for other in order[position + 1 :] if other in ids]
            index = min(later, default=len(ids))
        else:  # As early as it can go, before whatever needs it.
            earlier = [ids.index(other) for other in order[:position] if other in ids]
            index = max(earlier, default=-1) + 1
        cells.insert(index, _copy(original))
        notes.append(f"Deleted: {_describe(id, original)} was put back.")
    return notes


def _copy(original: NotebookNode) -> NotebookNode:
    cell = deepcopy(original)
    cell.source = with_pictures(cell)
    return cell


def _describe(id: str, cell: NotebookNode) -> str:
    return f"test cell {id}" if is_test(cell) else f"cell {id}"
