"""How each student did on each exercise, and which known mistake they made.

A student's code can print or raise anything. So a message only ever selects a mistake, whose words
are taken from the course's exercise or from the master's test.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task

from course_tools.classroom.folder.files import read_notebook
from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading.kernel.running import passed
from course_tools.classroom.grading.marks import Marks, is_blank
from course_tools.classroom.grading.restored_tests import claimed_id
from course_tools.classroom.grading.submissions import Submission
from course_tools.exercises.judging.answers import MultipleChoice
from course_tools.exercises.judging.exercise import UnknownExercise, find, lesson_number
from course_tools.sections import Section, headings, lesson_section, linked_section

RIGHT, PARTLY, WRONG, NOT_TRIED = "right", "partly right", "wrong", "not tried"
TO_MARK, NO_NOTEBOOK = "to be marked", "no notebook"
STAND_IN = "course_stand_in"  # in the metadata of what is scored where there is nothing to run

CHECK = re.compile(r'^check\("([^"]+)"\)', re.MULTILINE)
_SAID_WRONG = re.compile(r"\*\*✗ Wrong\.\*\* (?:Condition \d+ of \d+ fails\. )?(.*)", re.DOTALL)

Verdicts = dict[str, tuple[str, str]]  # by cell id: the status, and the mistake if it has a name


@dataclass(frozen=True)
class Item:
    """A cell that earns points."""

    id: str
    title: str
    section: Section | None


@dataclass(frozen=True)
class Outcome:
    item: Item
    status: str
    score: float
    most: float
    mistake: str  # Markdown


def read_verdicts(
    folder: Path, everyone: list[Submission], executed: dict[Submission, NotebookNode]
) -> dict[Submission, Verdicts]:
    """From this run's notebooks, and for the rest of the class from those that are stored."""
    verdicts: dict[Submission, Verdicts] = {}
    for submission in everyone:
        verdicts[submission] = {}
        if submission in executed:
            verdicts[submission] = _verdicts(executed[submission])
            continue
        with suppress(ValueError):  # not graded yet, or the teacher has deleted autograded/
            stored = read_notebook(folder / "autograded" / submission.place)
            verdicts[submission] = _verdicts(stored)
    return verdicts


def combine(submission: Submission, verdicts: Verdicts, marks: Marks) -> list[Outcome]:
    """The teacher's mark overrules the test's verdict."""
    known = items(submission.source)
    found = []
    for id in [*filter(marks.scores.__contains__, known), *sorted(marks.scores.keys() - known)]:
        score, most = marks.scores[id], marks.most[id]
        status, mistake = verdicts.get(id, ("", ""))
        if id in marks.unmarked:
            status = TO_MARK
        elif id in marks.by_hand or not status:
            if score > 0:
                status = RIGHT if score >= most else PARTLY
            elif status not in (NOT_TRIED, NO_NOTEBOOK):
                status = WRONG
        mistake = "" if status == RIGHT else mistake
        found.append(Outcome(known.get(id, Item(id, id, None)), status, score, most, mistake))
    return found


@lru_cache(maxsize=64)
def items(source: Source) -> dict[str, Item]:
    """In the master's order. Each is called by the heading above it, or by its id."""
    found, title = {}, ""
    for cell in source.released.cells:
        for words, _ in headings(cell):
            title = words
        if (id := claimed_id(cell)) and (is_grade(cell) or is_task(cell)):
            section = section_of(id, marked_cells(source.master)[id])
            found[id], title = Item(id, title or id, section), ""
    return found


def section_of(id: str, cell: NotebookNode) -> Section | None:
    """What the cell's metadata names as `notebook#section`, or else the exercise's own."""
    about = cell.metadata.get("course")
    if isinstance(about, dict) and about.get("teach_again"):
        return linked_section(str(about["teach_again"]))
    try:
        exercise = find(id)
    except UnknownExercise:
        return None
    if exercise.section is None:
        return None
    return lesson_section(lesson_number(id), exercise.section)


def _verdicts(notebook: NotebookNode) -> Verdicts:
    verdicts, untouched = {}, False
    for id, cell in marked_cells(notebook).items():
        if is_solution(cell):
            untouched = is_blank(cell)
        if notebook.metadata.get(STAND_IN):
            verdicts[id] = NO_NOTEBOOK, ""
        elif is_test(cell):
            verdicts[id] = (RIGHT, "") if passed(cell) else _failure(cell, untouched)
        elif is_grade(cell) and untouched:
            verdicts[id] = NOT_TRIED, ""
    return verdicts


def _failure(test: NotebookNode, untouched: bool) -> tuple[str, str]:
    error = next((o for o in reversed(test.outputs) if o.output_type == "error"), NotebookNode())
    kind, message = error.get("ename"), error.get("evalue", "")
    if message.startswith(("No points: not tried", "Not tried.")):
        return NOT_TRIED, ""
    if message.startswith("No points: not judged"):
        return TO_MARK, ""
    if kind == "NoPoints" and message.startswith("No points: wrong"):
        # `check` shows its verdict last, after anything that the student's function has shown.
        shown = [o.data.get("text/markdown", "") for o in test.outputs if "data" in o]
        said = _SAID_WRONG.match(shown[-1] if shown else "")
        known = [pair for id in CHECK.findall(test.source) for pair in _mistakes_of(id)]
        return WRONG, _named(said[1], known) if said else ""
    if kind == "AssertionError" and message.startswith("Wrong. "):
        return WRONG, _named(message.removeprefix("Wrong. "), _mistakes_in(test.source))
    return NOT_TRIED if untouched or kind == "NotImplementedError" else WRONG, ""


def _named(message: str, known: list[tuple[str, str]]) -> str:
    """`known` pairs the words that a message starts with and the mistake's name."""
    fits = [(len(words), name) for words, name in known if message.startswith(words)]
    return max(fits, default=(0, ""))[1]


@cache
def _mistakes_of(id: str) -> list[tuple[str, str]]:
    try:
        answers = getattr(find(id), "answers", [])
    except UnknownExercise:
        return []
    known = []
    for answer in answers:
        for wrong, words in answer.mistakes:
            is_choice = isinstance(answer, MultipleChoice)
            chose = f"Chose ({wrong}) for `{answer.name}`. " if is_choice else ""
            known.append((words, chose + words))
    return known


@cache
def _mistakes_in(test: str) -> list[tuple[str, str]]:
    """Those of a test's strings that start as a named mistake does, or are whole sentences."""
    try:
        nodes = ast.walk(ast.parse(test))
    except SyntaxError:  # IPython's own syntax
        return []
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    worded = [s for s in strings if s.startswith("Wrong. ") or re.search(r" .*[.?!]$", s)]
    texts = [string.removeprefix("Wrong. ").strip() for string in worded]
    return [(text, text) for text in texts if text]
