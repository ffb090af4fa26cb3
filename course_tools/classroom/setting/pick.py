"""Make an assignment from single exercises, cut out of the course's masters."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.preprocessors import ClearOutput

from course_tools.authoring.masters import checked_id
from course_tools.classroom.setting.assign import add_assignment, read_master, without_links
from course_tools.errors import CourseError
from course_tools.exercises.judging.exercise import UnknownExercise, find

_HEADING = re.compile(r"## (\d+)\. ")
_MINUTES = re.compile(r"· (\d+) minutes?\*")
_MENTION = re.compile(r"\b(?:exercise|task) (\d+)", re.IGNORECASE)

# Those that lean on another without giving its number, as in "with the same model".
BUILDS_ON = {
    "5-drag-an-outlier": "5-raise-c",
    "5-a-mistake-by-choice": "5-no-direction",
    # The four tasks of the project are one report, so each brings the next.
    "7-the-table": "7-the-aim",
    "7-the-aim": "7-the-contest",
    "7-the-contest": "7-the-recommendation",
    "7-the-recommendation": "7-the-table",
}


@dataclass
class Part:
    """An exercise's cells, from its heading to the next one."""

    id: str
    number: int
    cells: list[NotebookNode]


def pick(folder: Path, name: str, ids: Sequence[str]) -> None:
    """Add the assignment `name`, which holds these exercises in the course's order."""
    try:
        lessons = sorted({int(find(id).id.partition("-")[0]) for id in ids})
    except UnknownExercise as error:
        raise CourseError(str(error)) from None
    notebook = cut(name, ids, {lesson: read_master(lesson) for lesson in lessons})
    add_assignment(folder, name, notebook)
    for id in filter(None, map(checked_id, notebook.cells)):
        why = "" if id in ids else " (added, since one that you picked refers to it)"
        print(f"  {id}: {find(id).title}{why}")
    print(f"Hand out {folder / 'release' / name}.")


def cut(name: str, ids: Sequence[str], masters: dict[int, NotebookNode]) -> NotebookNode:
    """A master with the exercises `ids`, those that they refer to, and their lessons' set-up."""
    cells: list[NotebookNode] = []
    picked: list[Part] = []
    for lesson, master in deepcopy(masters).items():
        set_up, parts = _split(master)
        set_up[0].source = _shortened(set_up[0].source, lesson, is_first=not cells)
        # Each lesson's imports come afresh, as an earlier answer may have taken one of their names.
        cells += set_up
        for part in _with_what_they_need(ids, parts):
            # It keeps its number, which other exercises and the worked solutions use.
            part.cells[0].source = f"#{part.cells[0].source}"
            cells += part.cells
            picked.append(part)
    times = [_MINUTES.search(part.cells[0].source) for part in picked]
    minutes = sum(int(time[1]) for time in times if time)
    allow = f"Allow about {_count(minutes, 'minute')}. " if all(times) else ""
    points = sum(find(part.id).points for part in picked)
    summary = (
        f"{_count(len(picked), 'exercise')}, worth {_count(points, 'point')}. "
        f"{allow}Exercises keep the numbers that they have in the course."
    )
    progress = new_code_cell("\n".join(f"progress({lesson})" for lesson in masters))
    notebook = new_notebook(cells=[new_markdown_cell(f"# {name}\n\n{summary}")])
    notebook.cells += [*cells, progress]
    notebook.metadata = {key: master.metadata[key] for key in ("kernelspec", "language_info")}
    return without_links(ClearOutput().preprocess(notebook, {})[0])


def _shortened(opening: str, lesson: int, is_first: bool) -> str:
    title, *paragraphs = opening.split("\n\n")
    # The paragraph that links to the lesson describes the whole set, and gives its time.
    link = re.compile(rf"\]\(\.\./{lesson:02}_[^)#]*\)")  # and not to one of its sections
    paragraphs = [text for text in paragraphs if not link.search(text)]
    if not is_first:  # How to answer has been said already.
        paragraphs = [text for text in paragraphs if "`hint(" not in text]
    return "\n\n".join([f"## From “{title.lstrip('# ')}”", *paragraphs])


def _split(master: NotebookNode) -> tuple[list[NotebookNode], list[Part]]:
    """The cells before the first exercise, and the exercises. The last cell is `progress`."""
    groups: list[list[NotebookNode]] = [[]]
    for cell in master.cells[:-1]:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            groups.append([])
        groups[-1].append(cell)
    parts = []
    for cells in groups[1:]:
        if heading := _HEADING.match(cells[0].source):
            id = next(filter(None, map(checked_id, cells)))
            parts.append(Part(id, int(heading[1]), cells))
    return groups[0], parts


def _with_what_they_need(ids: Sequence[str], parts: list[Part]) -> list[Part]:
    wanted = [part for part in parts if part.id in ids]
    for part in wanted:  # The list grows as we go.
        text = "\n".join(cell.source for cell in part.cells)
        mentioned = set(map(int, _MENTION.findall(text)))
        for other in parts:
            is_needed = other.number in mentioned or other.id == BUILDS_ON.get(part.id)
            if is_needed and other not in wanted:
                wanted.append(other)
    return [part for part in parts if part in wanted]


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
