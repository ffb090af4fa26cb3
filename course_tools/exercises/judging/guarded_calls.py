"""Call a learner's function so that nothing it does can harm the check."""

import inspect
import re
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from course_tools.exercises.judging.verdict import NotRight, NotTried, Wrong
from course_tools.exercises.judging.watching import watching

# NumPy's errors whose own words do not lead to the cure, by a pattern in the line and the error.
_ADVICE = {
    "truth value of an array": "Python's `max`, `min`, `if`, `and` and `or` take one value at a "
    "time. For arrays use `np.maximum`, `np.minimum`, `np.where`, `&` and `|`.",
    r"np\.(max|min)\(.*\n.*(scalar index|interpreted as an integer)": "The second argument of "
    "`np.max` or `np.min` is an axis. To compare entry by entry, use `np.maximum` or `np.minimum`.",
    "arrays can be converted to Python scalars": "`float`, `int` and the functions of `math` take "
    "one number. For arrays use NumPy's, such as `np.exp` and `np.log`.",
}


class Raised(Wrong):
    """The learner's function raised an exception; `error` is its type and text."""

    def __init__(self, name: str, error: BaseException) -> None:
        self.error = f"{type(error).__name__}: {error}"
        detail = _where(error) + self.error
        advice = [text for pattern, text in _ADVICE.items() if re.search(pattern, detail)]
        super().__init__(" ".join([f"`{name}` raised an exception.", *advice]), detail)


def guarded(
    name: str,
    function: Any,
    forbidden: Sequence[str] = (),
    real_only: bool = False,
    in_scikit_learn: bool = False,
) -> Callable[..., Any]:
    """`function`, called on copies of its arguments and raising only a verdict.

    It may not fit the `forbidden` models. With `real_only` it may not use complex numbers, and
    with `in_scikit_learn` it must use that library.
    """
    if not callable(function):
        raise Wrong(f"`{name}` should be a function.")

    def call(*arguments: Any) -> Any:
        copies = deepcopy(arguments)
        try:
            with watching(calls=bool(forbidden) or in_scikit_learn, numbers=real_only) as used:
                result = function(*copies)
        except NotRight:  # from a function that the check handed to the learner's
            raise
        except NotImplementedError:
            raise NotTried(f"Write the body of `{name}`, and remove its `raise` line.") from None
        except (Exception, SystemExit) as error:
            raise Raised(name, error) from None
        if fitted := [model for model in used.models if model in forbidden]:
            raise Wrong(f"`{name}` lets `{fitted[0]}` do the work. The task is to do without it.")
        if result is Ellipsis:
            raise NotTried(f"`{name}` still returns `...`.")
        if real_only and used.complex_numbers:
            raise Wrong(
                f"`{name}` takes a complex step, which gives a numerical derivative. The task is "
                "to derive the formula."
            )
        if in_scikit_learn and not used.scikit_learn:
            raise Wrong(
                f"`{name}` makes no use of scikit-learn. Import its classes from `sklearn`, as "
                "those of `helpers` have some of the same names."
            )
        for position, (before, after) in enumerate(zip(arguments, copies)):
            if _changed(before, after):
                raise Wrong(
                    f"`{name}` overwrites an argument, so its caller's data is lost. Assigning to "
                    "`a[...]` and operators such as `-=` work in place: make a new array instead.",
                    f"changed: {parameter_name(function, position)}",
                )
        with suppress(TypeError):  # A generator, say, cannot be copied.
            result = deepcopy(result)  # The next call may reuse the array.
        return result

    return call


def parameter_name(function: Callable[..., Any], position: int) -> str:
    names = []
    with suppress(ValueError):  # Some built-in functions have no signature.
        names = list(inspect.signature(function).parameters)
    return names[position] if position < len(names) else f"argument {position + 1}"


def _changed(before: Any, after: Any) -> bool:
    if not isinstance(before, np.ndarray | list | dict):
        return False
    try:
        np.testing.assert_equal(after, before)
    except AssertionError:
        return True
    return False


def _where(error: BaseException) -> str:
    """The last line of the learner's own code that ran; the first frame is `call` above."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    return f"line {own[-1].lineno}: {own[-1].line}\n" if own else ""
