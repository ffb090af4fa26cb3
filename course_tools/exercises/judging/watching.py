"""See how a learner's function gets its result, under whatever aliases it uses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np


@dataclass
class Used:
    models: list[str] = field(default_factory=list)  # the libraries' classes that were fitted
    scikit_learn: bool = False
    complex_numbers: bool = False


@contextmanager
def watching(calls: bool, numbers: bool) -> Iterator[Used]:
    """Watching slows Python down, and looking at the `numbers` most, so each must be asked for."""
    used = Used()

    def watch(frame: FrameType, event: str, result: Any) -> None:
        if event == "call":
            _note_call(frame, used)
        # A module's own variables, as in an import or a notebook, are no part of the answer.
        elif numbers and event == "return" and frame.f_locals is not frame.f_globals:
            used.complex_numbers |= any(map(_is_complex, [result, *frame.f_locals.values()]))

    if not (calls or numbers):
        yield used
        return
    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield used
    finally:
        sys.setprofile(previous)


def _note_call(frame: FrameType, used: Used) -> None:
    if frame.f_code.co_name == "fit":
        model = type(frame.f_locals.get("self"))
        if model.__module__.startswith(("helpers.", "sklearn.")):
            used.models.append(model.__name__)
    if frame.f_globals.get("__name__", "").startswith("sklearn."):
        used.scikit_learn = True


def _is_complex(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.number | complex) and np.iscomplexobj(value)
