"""A choice or a number as a form, with every message of its check hidden inside.

The forms are Markdown between lines of HTML, so Sphinx renders a message as it does any other text.
`static/exercises.js` shows the one that an answer earns.
"""

import json
from collections.abc import Mapping
from html import escape
from typing import Any, TypeGuard

import numpy as np

from course_tools.exercises.judging import compare
from course_tools.exercises.judging.answers import OTHER_ORDER, Answer, MultipleChoice, Value

_FOUND_SHAPE = '<span class="course-found-shape"></span>'


def fits_a_form(answer: Answer) -> TypeGuard[MultipleChoice | Value]:
    """A subclass may judge in its own way, and a dict or a word cannot be typed as numbers."""
    if type(answer) is Value:
        return all(map(_is_numbers, [answer.right, *(wrong for wrong, _ in answer.mistakes)]))
    return type(answer) is MultipleChoice


def form(exercise: str, answer: MultipleChoice | Value) -> str:
    """For an answer that has no list of options in the task."""
    if isinstance(answer, Value):
        return _value(exercise, answer)
    return choice(exercise, answer, f"`{answer.name}`", dict.fromkeys(answer.options, ""))


def choice(exercise: str, answer: MultipleChoice, question: str, texts: Mapping[str, str]) -> str:
    label = _label_id(exercise, answer.name)
    options = [
        f'<label class="course-option"><input type="radio" name="answer" value="{escape(option)}">'
        f"<span>**({option})** {text}</span></label>"
        for option, text in texts.items()
    ]
    inputs = blocks(
        f'<div role="radiogroup" aria-labelledby="{label}"><div id="{label}">',
        question,
        "</div>",
        *options,
        "</div>",
    )
    check = {"kind": "choice", "right": answer.right}
    return _form(exercise, answer.name, check, inputs, answer.options)


def blocks(*parts: str) -> str:
    """An empty line ends a block of HTML, and what follows it is read as Markdown."""
    return "\n\n".join(filter(None, parts))


def unsearched(text: str) -> str:
    """Out of the search index, where it would give an answer away."""
    fence = "~" * 12
    return f"{fence}{{container}} no-search\n\n{text}\n\n{fence}"


def _value(exercise: str, answer: Value) -> str:
    shape = np.shape(answer.right)
    check = {
        "kind": "value",
        "right": _listed(answer.right),
        "tolerance": float(answer.tolerance),
        "mistakes": [_listed(wrong) for wrong, _ in answer.mistakes],
        "single": compare.describe(()),
        "array": compare.AN_ARRAY,
    }
    messages = {f"mistake-{n}": message for n, (_, message) in enumerate(answer.mistakes)} | {
        "rounded": answer.rounded_too_far(),
        "order": answer.look_again(OTHER_ORDER),
        "shape": answer.look_again(compare.wrong_shape(shape, _FOUND_SHAPE)),
        "not-finite": answer.look_again(compare.NOT_FINITE),
        "other": answer.look_again(compare.NOT_EXPECTED),
    }
    id = escape(f"answer-{exercise}-{answer.name}")
    # No `inputmode`: a phone's number pad has no minus sign or slash.
    field = (
        f'<div class="course-field"><label id="{_label_id(exercise, answer.name)}" for="{id}">'
        f"<code>{escape(answer.name)}</code></label>"
        f'<input id="{id}" name="answer" type="text" aria-describedby="{id}-form" '
        'autocapitalize="off" spellcheck="false">'
        f'<small id="{id}-form">{_how_to_type(shape)}</small></div>'
    )
    return _form(exercise, answer.name, check, field, messages)


def _how_to_type(shape: tuple[int, ...]) -> str:
    if not shape:
        return "A number, or an expression such as 2/7 or sqrt(2)"
    if len(shape) == 1:
        return f"{shape[0]} numbers or expressions, with commas between them"
    return f"An array of shape {shape}, with brackets round each row"


def _form(
    exercise: str, name: str, check: dict[str, Any], inputs: str, messages: Mapping[str, str]
) -> str:
    hidden = [
        blocks(f'<div data-message="{escape(key)}" hidden>', text, "</div>")
        for key, text in messages.items()
    ]
    return blocks(
        f'<form class="course-answer" autocomplete="off" data-exercise="{escape(exercise)}" '
        f'data-name="{escape(name)}" data-check="{escape(json.dumps(check))}">',
        inputs,
        '<div class="course-submit"><button class="course-button" '
        f'aria-describedby="{_label_id(exercise, name)}">Check</button></div>'
        '<div class="course-feedback" role="status"><p class="course-verdict"></p>',
        unsearched(blocks(*hidden)),
        '<p class="course-read-as"></p></div></form>',
    )


def _label_id(exercise: str, name: str) -> str:
    return escape(f"question-{exercise}-{name}")


def _is_numbers(value: Any) -> bool:
    if isinstance(value, tuple):  # judged item by item, with messages of its own
        return False
    try:
        array = np.asarray(value)
    except ValueError:
        return False
    return array.dtype.kind in "iuf" and array.size > 0 and bool(np.isfinite(array).all())


def _listed(value: Any) -> Any:
    return np.asarray(value, float).tolist()
