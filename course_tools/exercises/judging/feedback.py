"""The four functions that a learner calls, and how their feedback looks."""

import sys
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from IPython.display import display

from course_tools.exercises.judging.cell_runs import Run, is_grading, kernel_runs
from course_tools.exercises.judging.compare import show_briefly
from course_tools.exercises.judging.exercise import UnknownExercise, exercises_of, find, is_blank
from course_tools.exercises.judging.verdict import BY_HAND, NOT_JUDGED, RIGHT, WRONG, Verdict

_MARKS = {RIGHT: "✓", WRONG: "✗", BY_HAND: "✎", NOT_JUDGED: "?"}
_CHANGED = "Changed since its check"

_statuses: dict[str, str] = {}
_origins: dict[str, dict[str, Run]] = {}  # for each exercise, the runs whose values were judged

kernel_runs()  # Follow them from the notebook's first cell on, so before any answer


class NoPoints(AssertionError):
    """Tells nbgrader that a check did not pass."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check(exercise: str) -> None:
    """Say whether your answer is right, wrong or not tried, and name the mistake if it is known.

    The answer is read from the notebook's variables, under the names that the exercise gives.
    """
    try:
        found = find(exercise)
    except UnknownExercise as unknown:
        if is_grading():  # A test that raises nothing earns its points.
            raise
        print(unknown)
        return
    # `check("id")` is all that a learner types, so their variables come from the calling cell.
    namespace = sys._getframe(1).f_globals
    runs = kernel_runs()
    given = {}
    objections = {}
    for answer in getattr(found, "answers", []):
        if objection := runs.objection(answer.name, exercise):
            objections[answer.name] = objection
        elif answer.name in namespace:
            given[answer.name] = namespace[answer.name]
    verdict = found.judge(given | objections)
    _statuses[exercise] = verdict.status
    _origins[exercise] = {name: run for name in given if (run := runs.origin(name))}
    _show_verdict(exercise, verdict, given)
    if verdict.status not in (RIGHT, BY_HAND) and is_grading():
        raise NoPoints(f"No points: {verdict.status.lower()}.")


def hint(exercise: str, number: int = 1) -> None:
    """Show the first hint. `hint("...", 2)` shows the second as well, and so on."""
    try:
        hints = find(exercise).hints
    except UnknownExercise as unknown:
        print(unknown)
        return
    if not isinstance(number, Integral) or number < 1:
        print(f'Hints are numbered from 1, as in hint("{exercise}", 1).')
        return
    paragraphs = [f"**Hint {n} of {len(hints)}.** {text}" for n, text in enumerate(hints, 1)]
    if number < len(hints):
        ending = f'For the next hint, run `hint("{exercise}", {number + 1})`.'
    else:
        ending = f'There are no more hints. `solution("{exercise}")` shows the worked solution.'
    _show(*paragraphs[:number], ending)


def solution(exercise: str) -> None:
    """Show the worked solution."""
    try:
        found = find(exercise)
    except UnknownExercise as unknown:
        print(unknown)
        return
    _show(f"**Solution: {found.title}**", found.solution)


def progress(lesson: int) -> None:
    """Show what each check of this lesson said when you last ran it."""
    # The kernel cannot see the notebook. A check that has not run may be of work done before a
    # restart, or of an exercise that this homework leaves out, so it counts neither way.
    try:
        exercises = exercises_of(lesson)
    except UnknownExercise as unknown:
        print(unknown)
        return
    rows = [(e.title, _present_status(e.id)) for e in exercises if e.id in _statuses]
    judged = [status for _, status in rows if status != BY_HAND]
    advice = "*Run → Run All Cells* checks every answer that is in this notebook."
    if not rows:
        _show(f"**Lesson {lesson}: no check has run since the kernel started.** {advice}")
        return
    table = ["| Exercise | Last check |", "|:--|:--|"]
    table += [f"| {title} | {_marked(status)} |" for title, status in rows]
    tally = f"{judged.count(RIGHT)} of {len(judged)} right" if judged else "marked by hand"
    paragraphs = [f"**Lesson {lesson}: {tally}.**"]
    if len(rows) < len(exercises):
        paragraphs.append(
            f"This counts the checks that have run since the kernel started. {advice}"
        )
    _show(*paragraphs, "\n".join(table))


def _show_verdict(exercise: str, verdict: Verdict, given: Mapping[str, Any]) -> None:
    paragraphs = [f"**{_marked(verdict.status)}.** {verdict.message}".strip()]
    details = [text for text in (_values_judged(given, verdict.status), verdict.detail) if text]
    if details:
        paragraphs.append(_code_block("\n\n".join(details)))
    if verdict.status in (RIGHT, NOT_JUDGED):
        paragraphs.append(f'To compare methods, run `solution("{exercise}")` in a new cell.')
    else:
        paragraphs.append(f'For help, run `hint("{exercise}")` in a new cell.')
    _show(*paragraphs)


def _values_judged(given: Mapping[str, Any], status: str) -> str:
    """The values that a verdict is about, as the kernel has them."""
    lines = []
    for name, value in given.items():
        if callable(value):
            if status in (RIGHT, WRONG):  # Otherwise it may be the blank that was handed out.
                lines.append(f"{name}: the function as you last ran it")
        elif not is_blank(value):
            lines.append(f"{name} = {show_briefly(value)}")
    return "\n".join(lines)


def _present_status(exercise: str) -> str:
    runs = kernel_runs()
    if all(runs.still_stands(name, run) for name, run in _origins.get(exercise, {}).items()):
        return _statuses[exercise]
    return _CHANGED


def _marked(status: str) -> str:
    return f"{_MARKS.get(status, '○')} {status}"


def _code_block(text: str) -> str:
    """A code block whose fence is longer than any in `text`, which therefore cannot close it."""
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}text\n{text}\n{fence}"


def _show(*paragraphs: str) -> None:
    text = "\n\n".join(paragraphs)
    display({"text/markdown": text, "text/plain": text}, raw=True)
