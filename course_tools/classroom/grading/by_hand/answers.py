"""Find a student's answer to each question in their executed notebook."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution, is_task

from course_tools.classroom.folder.files import hash_values
from course_tools.classroom.folder.handed_out import bare_text
from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.by_hand.schemes import earns_points, schemes_of
from course_tools.classroom.grading.restored_tests import claimed_id, new_text, own_work

_RUN = 4  # words in a row, by which one text is found in another
_MOST_OF = 0.6  # A copy of the rendered page loses the formulas, and the runs that touch them.


@dataclass
class Answer:
    cells: list[NotebookNode]  # with any that the student added around the question's own
    elsewhere: list[NotebookNode]  # the other cells that they added, which a marker may need
    is_empty: bool  # `cells` are as they were handed out
    likeness: str  # equal for identical answers
    version: str  # for `has_changed`

    def has_changed(self, version: str) -> bool:
        """Whether the student has changed it since it had that version.

        A version is a hash of the answer and one of all the student's text. The first alone would
        also differ when the teacher drops a question, whose answer is then a cell of their own.
        """
        return all(now != then for now, then in zip(self.version.split(), version.split()))

    def has_most_of(self, text: str) -> bool:
        wanted = _runs(text)
        found = _runs("\n".join(cell.source for cell in self.cells + self.elsewhere))
        return len(wanted & found) > _MOST_OF * len(wanted)


def answers_in(notebook: NotebookNode, source: Source) -> dict[str, Answer]:
    """By the id of the cell that earns the points."""
    cells = notebook.cells
    own_texts = {cell.source for cell in own_work(cells, source)}
    own = [n for n, cell in enumerate(cells) if not claimed_id(cell) and cell.source in own_texts]
    all_text = _hash([_text(cell) for cell in cells if is_solution(cell) or not claimed_id(cell)])
    answers = {}
    for id, scheme in schemes_of(source).items():
        places = [n for n, cell in enumerate(cells) if claimed_id(cell) in (id, *scheme.answer_ids)]
        if not places:  # The master has gained the question since this was graded.
            continue
        around = _around(cells, places, source)
        beside = [n for n in own if n in around]
        shown = [cells[n] for n in sorted(places + beside) if not is_task(cells[n])]
        elsewhere = [cells[n] for n in own if n not in around and not scheme.is_automatic]
        answers[id] = _answer(source, id, shown, elsewhere, all_text)
    return answers


def _around(cells: list[NotebookNode], places: list[int], source: Source) -> range:
    """From the question's words to those of the next question."""

    def is_a_border(cell: NotebookNode) -> bool:
        is_question = cell.cell_type == "markdown" and bare_text(cell) in source.handed_out
        return earns_points(cell) or is_solution(cell) or is_question

    first, last = places[0], places[-1]
    while first > 0 and not is_task(cells[first]) and not is_a_border(cells[first - 1]):
        first -= 1
    while last + 1 < len(cells) and not is_a_border(cells[last + 1]):
        last += 1
    return range(first, last + 1)


def _answer(
    source: Source, id: str, cells: list[NotebookNode], elsewhere: list[NotebookNode], all_text: str
) -> Answer:
    written = [cell for cell in cells + elsewhere if is_solution(cell) or not earns_points(cell)]
    text = _hash([_text(cell) for cell in written])
    # The same code can do something else after other cells, and is then another answer.
    outputs = [
        [output.get(part) for part in ("text", "data", "ename", "evalue")]
        for cell in cells + elsewhere
        for output in cell.get("outputs", [])
    ]
    is_empty = not new_text(cells, source)
    return Answer(cells, elsewhere, is_empty, _hash([id, text, outputs]), f"{text} {all_text}")


def _text(cell: NotebookNode) -> list[str]:
    """Without the white space that means nothing."""
    if cell.cell_type == "code":
        return [line.rstrip() for line in cell.source.splitlines() if line.strip()]
    return cell.source.split()


def _hash(values: list[object]) -> str:
    return hash_values(values)[:16]


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[a-z]{2,}", re.sub(r"\$[^$]*\$", "", text).lower())
    return {tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}
