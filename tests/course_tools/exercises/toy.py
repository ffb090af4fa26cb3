"""A lesson for the engine's tests, so that they depend on no real one."""

import sys

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.exercises.judging.answers import Function, MultipleChoice, Value
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question

LESSON = 99
MODULE = f"course_tools.exercises.lesson{LESSON}"
THIRD, SIGN, WHY = "99-a-third", "99-question-sign", "99-why-divide"

EXERCISES = [
    Exercise(
        THIRD,
        "A third",
        [
            Value("of_two", mistakes=[(6, "You multiplied.")]),
            Function("third", lambda rng: [(3.0,), (rng.normal(size=4),)], forbidden=["SVM"]),
        ],
        hints=["Divide.", "By three."],
        solution="""
        Divide by three.

        ```python
        of_two = 2 / 3


        def third(x):
            return x / 3
        ```
        """,
    ),
    question(
        SIGN,
        "The sign",
        MultipleChoice("sign", right="b", options={"a": "3 is positive.", "b": "It stays."}),
        hint="Try -3.",
    ),
    OpenTask(
        WHY,
        "Why divide?",
        hints=["Think of a cake."],
        model_answer="Three equal shares must add up to the whole.",
        rubric=[(1, "Says that the shares are equal."), (2, "Adds them up.")],
    ),
]
BLANK = """\
of_two = ...


def third(x):
    raise NotImplementedError"""


def install(put=lambda modules, name, module: modules.update({name: module})):
    put(sys.modules, MODULE, sys.modules[__name__])


def master():
    """As an author writes it, before `course refresh`."""
    return new_notebook(
        cells=[
            new_code_cell(
                "from course_tools.exercises import check, progress\n"
                "from tests.course_tools.exercises import toy\n\ntoy.install()"
            ),
            new_code_cell(f"{BLANK}\n### BEGIN SOLUTION"),
            new_code_cell(f'check("{THIRD}")'),
            new_code_cell("sign = ...\n### BEGIN SOLUTION"),
            new_code_cell(f'check("{SIGN}")'),
            new_markdown_cell("### BEGIN SOLUTION"),
            new_code_cell(f'check("{WHY}")'),
            new_code_cell(f"progress({LESSON})"),
        ]
    )
