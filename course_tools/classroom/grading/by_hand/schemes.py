"""What a marker needs of each question in a master: its words, its model answer and its rubric."""

from dataclasses import dataclass
from functools import lru_cache

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task

from course_tools.classroom.folder.sources import Source, is_test
from course_tools.classroom.grading.by_hand import rubrics
from course_tools.classroom.grading.pasted_pictures import with_pictures
from course_tools.classroom.grading.restored_tests import claimed_id
from course_tools.exercises.judging.exercise import OpenTask, UnknownExercise, find
from course_tools.sections import headings, without_ids


@dataclass(frozen=True, eq=False)
class Scheme:
    """For one cell that earns points. All its texts are Markdown."""

    id: str
    most: float
    is_automatic: bool
    answer_ids: list[str]  # the cells in which the student was to answer
    comment_id: str | None  # nbgrader keeps a comment on an answer or a task, but not on a test
    prompt: str
    model: str
    rubric: rubrics.Rubric
    advice: str  # what the mark scheme has besides lines with points
    published: str  # the course's own model answer, if this is one of its open tasks


def earns_points(cell: NotebookNode) -> bool:
    return is_grade(cell) or is_task(cell)


@lru_cache(maxsize=64)
def schemes_of(source: Source) -> dict[str, Scheme]:
    """By cell id, in the master's order."""
    schemes = {}
    prompt: list[str] = []
    answers: list[NotebookNode] = []
    is_new_question = True
    for cell, released in zip(source.master.cells, source.released.cells):
        if is_solution(cell):
            answers = [cell] if is_new_question or is_grade(cell) else [*answers, cell]
            is_new_question = False
        elif cell.cell_type == "markdown":
            if headings(released):
                prompt = []
            prompt.append(without_ids(with_pictures(released)))
        if earns_points(cell):
            scheme = _scheme(cell, [] if is_task(cell) else answers, "\n\n".join(prompt))
            schemes[scheme.id] = scheme
            prompt = []
            is_new_question = True
    return schemes


def _scheme(cell: NotebookNode, answers: list[NotebookNode], prompt: str) -> Scheme:
    id = cell.metadata.nbgrader.grade_id
    answer_ids = [str(claimed_id(answer)) for answer in answers]
    _, rubric, advice = rubrics.split("" if is_test(cell) else cell.source)
    return Scheme(
        id=id,
        most=float(cell.metadata.nbgrader.points),
        is_automatic=is_test(cell),
        answer_ids=answer_ids,
        comment_id=id if is_task(cell) else next(reversed(answer_ids), None),
        prompt=prompt,
        model="\n\n".join(map(_model_answer, answers)),
        rubric=rubric,
        advice=_as_markdown(advice, cell),
        published=_published(id),
    )


def _model_answer(cell: NotebookNode) -> str:
    text = with_pictures(cell)
    if cell.cell_type == "code":
        # Above a solution that is not indented stands the blank, or the bug, which it replaces.
        text = text.split("\n### BEGIN SOLUTION", 1)[-1]
    model, _, _ = rubrics.split(text)
    return _as_markdown(model.removeprefix("**A model answer**"), cell)


def _as_markdown(text: str, cell: NotebookNode) -> str:
    return f"````\n{text}\n````" if text and cell.cell_type == "code" else text


def _published(id: str) -> str:
    try:
        exercise = find(id)
    except UnknownExercise:
        return ""
    return exercise.model_answer if isinstance(exercise, OpenTask) else ""
