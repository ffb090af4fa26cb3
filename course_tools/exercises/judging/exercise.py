"""An exercise, how it is judged, and how it is found."""

import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from inspect import cleandoc
from typing import Any

import numpy as np

import helpers
from course_tools.exercises.judging.answers import Answer, MultipleChoice
from course_tools.exercises.judging.verdict import (
    BY_HAND,
    NOT_JUDGED,
    NOT_RUN,
    NOT_TRIED,
    RIGHT,
    WRONG,
    NotRight,
    Verdict,
)
from helpers import datasets, metrics, splits


@dataclass
class Exercise:
    """`id` is the lesson's number and a few words, such as "1-normalise-scores".

    The Python block in `solution` is the one source of the answer. It supplies each `right` that
    is left out, and `course refresh` writes it into the master. `section` is the id of the section
    that teaches it, in the lesson of that number.
    """

    id: str
    title: str
    answers: Sequence[Answer]
    hints: Sequence[str]
    solution: str
    points: int = 2
    section: str | None = None

    def __post_init__(self) -> None:
        self.solution = cleandoc(self.solution)
        # A solution in scikit-learn is never run here, so the checks load without that library.
        if not any(hasattr(answer, "right") for answer in self.answers):
            return
        solved = {"np": np, "datasets": datasets, "metrics": metrics, "splits": splits}
        solved |= {name: getattr(helpers, name) for name in helpers.__all__}
        exec(compile(self.code, f"<the solution of {self.id}>", "exec"), solved)
        self.answers = [self._with_right(answer, solved) for answer in self.answers]

    @property
    def code(self) -> str:
        blocks = re.findall(r"^```python\n(.*?)\n```", self.solution, re.DOTALL | re.MULTILINE)
        return "\n\n\n".join(blocks)

    def judge(self, namespace: Mapping[str, Any]) -> Verdict:
        """The first wrong answer, or else the first one that is not right, or else right.

        A `Verdict` in the namespace stands for an answer that cannot be judged.
        """
        verdicts = []
        praise = []
        for answer in self.answers:
            verdicts.append(_judge(answer, namespace))
            if verdicts[-1].status == RIGHT:
                praise.append(f"`{answer.name}` is right.")
        for status in (WRONG, NOT_RUN, NOT_TRIED, NOT_JUDGED):
            for verdict in verdicts:
                if verdict.status == status:
                    return Verdict(status, " ".join([verdict.message, *praise]), verdict.detail)
        return Verdict(RIGHT, " ".join(verdict.message for verdict in verdicts if verdict.message))

    def _with_right(self, answer: Any, solved: Mapping[str, Any]) -> Answer:
        if not hasattr(answer, "right") or answer.right is not None:
            return answer
        if answer.name not in solved:
            raise ValueError(f"No Python block in the solution of {self.id} sets {answer.name}.")
        return replace(answer, right=solved[answer.name])


@dataclass(frozen=True)
class OpenTask:
    """A written answer, marked by hand. `rubric` pairs points with what earns them."""

    id: str
    title: str
    hints: Sequence[str]
    model_answer: str
    rubric: Sequence[tuple[int, str]]
    section: str | None = None

    @property
    def points(self) -> int:
        return sum(points for points, _ in self.rubric)

    @property
    def solution(self) -> str:
        rows = []
        for points, earned_by in self.rubric:
            unit = "point" if points == 1 else "points"
            rows.append(f"- **{points} {unit}.** {earned_by}")
        rubric = "\n".join([f"**Rubric, out of {self.points}**", "", *rows])
        return f"**A model answer**\n\n{cleandoc(self.model_answer)}\n\n{rubric}"

    def judge(self, namespace: Mapping[str, Any]) -> Verdict:
        return Verdict(
            BY_HAND,
            "No program reads this answer. Double-click its cell to write it, and then mark it "
            f'yourself: `solution("{self.id}")` shows a model answer and the rubric.',
        )


def question(
    id: str, title: str, choice: MultipleChoice, hint: str, section: str | None = None
) -> Exercise:
    """A multiple-choice question. Its worked solution is made from `choice`, `right` and all."""
    if choice.right not in choice.options:
        raise ValueError(f"The question {id} needs `right=`, with one of its options.")
    options = []
    for option, why in choice.options.items():
        verdict = "right" if option == choice.right else "wrong"
        options.append(f"- **({option}) is {verdict}.** {why}")
    code = f'```python\n{choice.name} = "{choice.right}"\n```'
    solution = "\n".join([*options, "", code])
    return Exercise(id, title, [choice], [hint], solution, points=1, section=section)


def exercises_of(lesson: int | str) -> list[Exercise | OpenTask]:
    """The `EXERCISES` of the module `lesson<number>`."""
    module = f"course_tools.exercises.lesson{lesson}"
    if not str(lesson).isdecimal() or find_spec(module) is None:
        raise UnknownExercise(f"There are no exercises for lesson {lesson!r}.")
    return import_module(module).EXERCISES


def find(id: str) -> Exercise | OpenTask:
    """The exercise with this id."""
    lesson = re.split(r"\D", str(id).strip())[0]
    try:
        known = {exercise.id: exercise for exercise in exercises_of(lesson)}
    except UnknownExercise:
        known = {}
    if not isinstance(id, str) or id not in known:
        close = get_close_matches(str(id), known, n=1)
        advice = f'Did you mean "{close[0]}"?' if close else "Copy the id from its check cell."
        raise UnknownExercise(f"There is no exercise {id!r}. {advice}")
    return known[id]


def lesson_number(id: str) -> int:
    return int(re.split(r"\D", id)[0])


class UnknownExercise(ValueError):
    """No lesson has this number, or no exercise this id."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def _judge(answer: Answer, namespace: Mapping[str, Any]) -> Verdict:
    name = answer.name
    if name not in namespace:
        advice = "Run the answer cell above; if it shows an error, put that right first."
        return Verdict(NOT_RUN, f"`{name}` is not defined. {advice}")
    if isinstance(namespace[name], Verdict):
        return namespace[name]
    if is_blank(namespace[name]):
        return Verdict(NOT_TRIED, f"Give `{name}` a value above. Run that cell, then this one.")
    try:
        # nbgrader gives no points to a cell that writes to stderr, even a harmless warning.
        with (
            redirect_stderr(sys.stdout),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            return Verdict(RIGHT, answer.judge(namespace[name]))
    except NotRight as outcome:
        return outcome.verdict
    except Exception as error:  # The learner's own exceptions arrive as `Wrong`.
        message = (
            f"The check itself failed on `{name}`. That is a fault in the course, and your answer "
            "may be right: compare it with the worked solution."
        )
        return Verdict(NOT_JUDGED, message, f"{type(error).__name__}: {error}")


def is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(item is Ellipsis for item in value)
    return value is Ellipsis or value is None
