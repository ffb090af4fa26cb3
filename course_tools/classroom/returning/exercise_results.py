"""How each student did on each exercise, and which known mistake they made.

A student's code can print or raise anything. So a message only ever selects a mistake, whose words
are taken from the course's exercise or from the master's test.
"""

import ast
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution, is_task

from course_tools.classroom.folder.files import read_notebook
from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading.autograde import STAND_IN
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.classroom.grading.kernel.cell_results import errors_in, markdown_in, passed
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.restored_tests import claimed_id
from course_tools.classroom.grading.scoring import is_blank
from course_tools.classroom.grading.submissions import Submission
from course_tools.exercises.judging.answers import MultipleChoice
from course_tools.exercises.judging.exercise import UnknownExercise, find, lesson_number
from course_tools.sections import Section, headings, lesson_section, linked_section

CHECK = re.compile(r'^check\("([^"]+)"\)', re.MULTILINE)
_SENTENCE = re.compile(r" .*[.?!]$")
_SAID_WRONG = re.compile(r"\*\*✗ Wrong\.\*\* (?:Condition \d+ of \d+ fails\. )?(.*)", re.DOTALL)


class Status(StrEnum):
    """In the order of the class page's bars."""

    RIGHT = "right"
    PARTLY_RIGHT = "partly right"
    WRONG = "wrong"
    NOT_TRIED = "not tried"
    TO_BE_MARKED = "to be marked"
    NO_NOTEBOOK = "no notebook"


# What the tests alone say, by cell id: the status, and the mistake if it has a name.
Verdicts = dict[str, tuple[Status, str]]


@dataclass(frozen=True)
class Question:
    """A cell that earns points."""

    id: str
    title: str
    section: Section | None


@dataclass(frozen=True)
class ExerciseResult:
    question: Question
    status: Status
    score: float
    most: float
    mistake: str  # Markdown


def read_verdicts(
    work: ClassWork, executed: dict[Submission, NotebookNode]
) -> dict[Submission, Verdicts]:
    """From this run's notebooks, and for the rest of the class from those that are stored."""
    verdicts: dict[Submission, Verdicts] = {}
    for submission in work.everyone:
        if submission in executed:
            verdicts[submission] = _verdicts(executed[submission])
            continue
        try:
            verdicts[submission] = _verdicts(read_notebook(work.folder / submission.executed_file))
        except ValueError:  # not graded yet, or the teacher has deleted autograded/
            verdicts[submission] = {}
    return verdicts


def combine(submission: Submission, verdicts: Verdicts, marks: Marks) -> list[ExerciseResult]:
    """The teacher's mark overrules the test's verdict."""
    known = questions_of(submission.source)
    questions = [question for id, question in known.items() if id in marks.scores]
    # Work that was not graded again can have marks for cells that the master has lost.
    questions += [Question(id, id, None) for id in sorted(marks.scores.keys() - known)]
    results = []
    for question in questions:
        id = question.id
        by_test, mistake = verdicts.get(id, (None, ""))
        status = _status(id, by_test, marks)
        if status == Status.RIGHT:
            mistake = ""
        results.append(ExerciseResult(question, status, marks.scores[id], marks.most[id], mistake))
    return results


def _status(id: str, by_test: Status | None, marks: Marks) -> Status:
    if id in marks.unmarked:
        return Status.TO_BE_MARKED
    if by_test and id not in marks.by_hand:
        return by_test
    if marks.scores[id] > 0:
        return Status.RIGHT if marks.scores[id] >= marks.most[id] else Status.PARTLY_RIGHT
    if by_test in (Status.NOT_TRIED, Status.NO_NOTEBOOK):
        return by_test
    return Status.WRONG


@lru_cache(maxsize=64)
def questions_of(source: Source) -> dict[str, Question]:
    """In the master's order. Each is called by the heading above it, or by its id."""
    masters_cells = marked_cells(source.master)
    questions = {}
    title = ""
    for cell in source.released.cells:
        for words, _ in headings(cell):
            title = words
        id = claimed_id(cell)
        if id and (is_grade(cell) or is_task(cell)):
            questions[id] = Question(id, title or id, section_of(id, masters_cells[id]))
            title = ""
    return questions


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
    verdicts: Verdicts = {}
    untouched = False  # whether the last answer so far is as it was handed out
    for id, cell in marked_cells(notebook).items():
        if is_solution(cell):
            untouched = is_blank(cell)
        if notebook.metadata.get(STAND_IN):
            verdicts[id] = Status.NO_NOTEBOOK, ""
        elif is_test(cell):
            verdicts[id] = (Status.RIGHT, "") if passed(cell) else _failure(cell, untouched)
        elif is_grade(cell) and untouched:
            verdicts[id] = Status.NOT_TRIED, ""
    return verdicts


def _failure(test: NotebookNode, untouched: bool) -> tuple[Status, str]:
    errors = errors_in(test)  # A test that fails by writing to stderr has none.
    kind = errors[-1].ename if errors else ""
    message = errors[-1].evalue if errors else ""
    if message.startswith(("No points: not tried", "Not tried.")):
        return Status.NOT_TRIED, ""
    if message.startswith("No points: not judged"):
        return Status.TO_BE_MARKED, ""
    if kind == "NoPoints" and message.startswith("No points: wrong"):
        # `check` shows its verdict last, after anything that the student's function has shown.
        shown = markdown_in(test)
        said = _SAID_WRONG.match(shown[-1] if shown else "")
        if not said:
            return Status.WRONG, ""
        known = [pair for id in CHECK.findall(test.source) for pair in _mistakes_of(id)]
        return Status.WRONG, _named(said[1], known)
    if kind == "AssertionError" and message.startswith("Wrong. "):
        return Status.WRONG, _named(message.removeprefix("Wrong. "), _mistakes_in(test.source))
    if untouched or kind == "NotImplementedError":
        return Status.NOT_TRIED, ""
    return Status.WRONG, ""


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
            if isinstance(answer, MultipleChoice):
                known.append((words, f"Chose ({wrong}) for `{answer.name}`. {words}"))
            else:
                known.append((words, words))
    return known


@cache
def _mistakes_in(test: str) -> list[tuple[str, str]]:
    """Those of a test's strings that start as a named mistake does, or are whole sentences."""
    try:
        nodes = ast.walk(ast.parse(test))
    except SyntaxError:  # IPython's own syntax
        return []
    known = []
    for node in nodes:
        if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
            continue
        words = node.value.removeprefix("Wrong. ").strip()
        if words and (node.value.startswith("Wrong. ") or _SENTENCE.search(node.value)):
            known.append((words, words))
    return known
