"""A question with one number for its answer, and how its numbers are drawn."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import cleandoc
from itertools import combinations
from random import Random
from string import Template
from typing import Any

TOLERANCE = 0.005
# Four times the tolerance, so that no rounding turns a known mistake into another answer.
_APART = 4 * TOLERANCE
_MOST_DRAWS = 10_000
_NEGATIVE = r"-\d+(?:\.\d+)?"


class _Text(Template):
    delimiter = "@"  # Dollars and braces are LaTeX's.


@dataclass(frozen=True)
class Question:
    """`asks` and `explains` are Markdown, in which `@name` stands for `numbers[name]`.

    `section` is the id of the section that teaches it. A mistake's message is plain text.
    `is_fair` is false if these numbers spoil the point of the question.
    """

    title: str
    section: str
    asks: str
    explains: str
    right: float
    mistakes: Sequence[tuple[float, str]]
    numbers: Mapping[str, Any]
    is_fair: bool = True

    @property
    def given(self) -> dict[str, str]:
        """The numbers that the student sees, as they are printed."""
        return {name: written(self.numbers[name]) for name in _Text(self.asks).get_identifiers()}

    @property
    def text(self) -> str:
        return self._filled(self.asks)

    @property
    def working(self) -> str:
        return self._filled(self.explains)

    def _filled(self, text: str) -> str:
        template = _Text(cleandoc(text))
        names = template.get_identifiers()
        filled = template.substitute({name: written(self.numbers[name]) for name in names})
        filled = re.sub(rf"(\\times|[-+]) ({_NEGATIVE})", r"\1 (\2)", filled)
        # MathML, unlike TeX, spaces a sign as it does a subtraction, and leaves no gap after "log".
        filled = re.sub(rf"(?<=[( ]){_NEGATIVE}", r"{\g<0>}", filled)
        return filled.replace(r"\log ", r"\log\,")


Recipe = Callable[[Random], Question]


def draw(recipe: Recipe, seed: str) -> Question:
    """Each recipe has its own stream, so its numbers do not depend on what else is in the quiz."""
    rng = Random(f"{recipe.__name__} {seed}")
    for _ in range(_MOST_DRAWS):
        question = recipe(rng)
        if question.is_fair and _is_clear(question):
            return question
    raise RuntimeError(f"{recipe.__name__} gives no clear question.")


def between(rng: Random, low: float, high: float, step: float = 0.1) -> float:
    """A multiple of `step`. It is never 0 or ±1, which would hide a forgotten term or factor."""
    multiples = range(round(low / step), round(high / step) + 1)
    values = [round(n * step, 6) for n in multiples]
    return rng.choice([value for value in values if abs(value) not in (0, 1)])


def written(value: Any) -> str:
    """At most four decimals. A tuple is a vector, in brackets; a list is several numbers."""
    if isinstance(value, tuple | list):
        numbers = ", ".join(map(written, value))
        return f"({numbers})" if isinstance(value, tuple) else numbers
    return f"{value:z.4f}".rstrip("0").rstrip(".")


def sigmoid(z: float) -> float:
    return 1 / (1 + math.exp(-z))


def logit(p: float) -> float:
    return math.log(p / (1 - p))


def _is_clear(question: Question) -> bool:
    """Whether the answer stands apart from zero, every mistake and every number on the page."""
    answers = [question.right, *(value for value, _ in question.mistakes)]
    printed = map(float, re.findall(r"-?\d+(?:\.\d+)?", question.text))
    return (
        0.1 <= abs(question.right) < 50
        and all(abs(a - b) > _APART for a, b in combinations(answers, 2))
        and all(abs(question.right - number) > 2 * TOLERANCE for number in printed)
    )
