"""The kinds of answer. A new kind needs only what `Answer` lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from course_tools.exercises.judging.compare import (
    difference,
    is_reordered,
    is_rounded,
    read_ratio,
    show,
)
from course_tools.exercises.judging.guarded_calls import Raised, guarded, parameter_name
from course_tools.exercises.judging.verdict import NotTried, Wrong

# The same inputs every time: a verdict never changes unless the answer does.
_SEED = 0
_NEAR = 1e-3  # A function that is off by less has probably rounded something.
_EXACT = 1e-13  # Two ways to write one formula agree this well, and a finite difference does not.
_ESTIMATED = (
    "is close, but off in the later decimals, as a numerical derivative is. The task is to derive "
    "the formula: use no small step, round nothing, and add no epsilon."
)

OTHER_ORDER = "It has the right numbers, in the wrong order."


class Answer(Protocol):
    """Judges the notebook variable called `name`.

    A dataclass whose field `right` is None gets the worked solution's value there.
    """

    @property
    def name(self) -> str: ...

    @property
    def mistakes(self) -> Sequence[tuple[Any, str]]:
        """Wrong answers, each with the message that it gets. The tests try every one."""

    def judge(self, value: Any) -> str:
        """A remark on a right answer. Any other raises `Wrong`, `NotTried` or `NotJudged`."""


@dataclass(frozen=True)
class Value:
    """A number, or a list or array of them.

    The book's `exercise_judge.js` takes the same steps as `judge`, so change the two together.
    """

    name: str
    mistakes: Sequence[tuple[Any, str]] = ()
    tolerance: float = 1e-3
    right: Any = None

    def judge(self, value: Any) -> str:
        value = read_ratio(value)
        fault = difference(value, self.right, self.tolerance)
        if fault is None:
            return ""
        for wrong, message in self.mistakes:
            if difference(value, wrong, self.tolerance) is None:
                raise Wrong(message)
        if is_rounded(value, self.right, self.tolerance):
            raise Wrong(self.rounded_too_far())
        if is_reordered(value, self.right, self.tolerance):
            fault = OTHER_ORDER
        raise Wrong(self.look_again(fault))

    def rounded_too_far(self) -> str:
        advice = "Give three decimals, or leave the arithmetic as an expression."
        return f"`{self.name}` is close, but rounded too far. {advice}"

    def look_again(self, fault: str) -> str:
        return f"Look again at `{self.name}`. {fault}"


@dataclass(frozen=True)
class MultipleChoice:
    """One of several options. `options` explains every one, the right one too."""

    name: str
    options: Mapping[str, str]
    right: str | None = None

    @property
    def mistakes(self) -> list[tuple[str, str]]:
        return [(option, why) for option, why in self.options.items() if option != self.right]

    def judge(self, value: Any) -> str:
        option = value.strip(" ().").lower() if isinstance(value, str) else ""
        if option not in self.options:
            allowed = ", ".join(f'`"{option}"`' for option in self.options)
            raise Wrong(f"`{self.name}` should be one of {allowed}, with the quotes.")
        if option != self.right:
            raise Wrong(self.options[option])
        return self.options[option]


@dataclass(frozen=True)
class Raises:
    """A mistake that is known by `text` in its exception. `example` is a function that makes it."""

    text: str
    example: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.example(*arguments)


@dataclass(frozen=True)
class Function:
    """A function that must agree with `right` on every tuple of arguments from `cases(rng)`.

    A mistake is a function that behaves as the wrong answer does. `planted` is the bug that the
    exercise hands out, and `forbidden` names the ready-made models that it may not fit. A
    `derivative` must be a formula, and not an estimate from nearby values.
    """

    name: str
    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    mistakes: Sequence[tuple[Callable[..., Any], str]] = ()
    planted: Callable[..., Any] | None = None
    forbidden: Sequence[str] = ()
    tolerance: float = 1e-6
    derivative: bool = False
    right: Any = None

    def judge(self, value: Any) -> str:
        call = guarded(self.name, value, self.forbidden, real_only=self.derivative)
        cases = list(self.cases(np.random.default_rng(_SEED)))
        try:
            results = [call(*case) for case in cases]
        except Raised as raised:
            for wrong, message in self.mistakes:
                if isinstance(wrong, Raises) and wrong.text in raised.error:
                    raise Wrong(message, raised.verdict.detail) from None
            raise

        def first_fault(
            model: Callable[..., Any], tolerance: float = self.tolerance
        ) -> tuple[str, str] | None:
            for case, result in zip(cases, results):
                expected = model(*deepcopy(case))
                if fault := difference(result, expected, tolerance):
                    return fault, self._example(case, result, expected)
            return None

        if (found := first_fault(self.right)) is None:
            if self.derivative and first_fault(self.right, _EXACT):
                raise Wrong(f"`{self.name}` {_ESTIMATED}")
            return ""
        fault, example = found
        if self.planted and first_fault(self.planted) is None:
            raise NotTried(f"`{self.name}` still behaves as it did with the planted bug.")
        for wrong, message in self.mistakes:
            if not isinstance(wrong, Raises) and first_fault(wrong) is None:
                raise Wrong(message, example)
        if first_fault(self.right, _NEAR) is None:
            if self.derivative:
                raise Wrong(f"`{self.name}` {_ESTIMATED}", example)
            advice = "Do not round the result, or a constant, and add no epsilon."
            raise Wrong(f"`{self.name}` is close, but off in the later decimals. {advice}", example)
        raise Wrong(f"Look at what `{self.name}` returns for the input below. {fault}", example)

    def _example(self, case: tuple[Any, ...], result: Any, expected: Any) -> str:
        rows = [(parameter_name(self.right, i), argument) for i, argument in enumerate(case)]
        rows += [("returned", result), ("expected", expected)]
        lines = []
        for label, value in rows:
            margin = " " * len(f"{label}: ")
            lines.append(f"{label}: " + show(value).replace("\n", "\n" + margin))
        return "\n".join(lines)


@dataclass(frozen=True)
class Property:
    """A function with many right results, such as a sampler.

    `test(function, rng)` calls it on several inputs, and raises `Wrong` or `NotTried`.
    `mistakes` pairs each message that it knows with a function that earns it.
    """

    name: str
    test: Callable[[Callable[..., Any], np.random.Generator], None]
    mistakes: Sequence[tuple[Callable[..., Any], str]] = ()

    def judge(self, value: Any) -> str:
        self.test(guarded(self.name, value), np.random.default_rng(_SEED))
        return ""


@dataclass(frozen=True)
class InScikitLearn(Property):
    """A function that must let scikit-learn do its work.

    A browser downloads scikit-learn only when a cell imports it, so `test` and `mistakes` import
    it inside their bodies, and `test` only once it has called the function.
    """

    def judge(self, value: Any) -> str:
        call = guarded(self.name, value, in_scikit_learn=True)
        self.test(call, np.random.default_rng(_SEED))
        return ""
