"""All of a playground's mathematics: from points and settings to what a view draws and says.

Whatever goes in or comes out is plain JSON, so the view may be in a notebook or on a web page.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.models.svm import SVM
from helpers.playground import controls
from helpers.playground.fitting import Fit, NoFit, fit
from helpers.playground.shapes import Shapes

QUICK_POINTS = 500
_NO_NUMBER = "–"


def scene(setup: Mapping[str, Any], state: Mapping[str, Any]) -> dict[str, Any]:
    """`setup` never changes. `state` has the settings, and the points as [x₁, x₂, class]."""
    table = np.reshape(state["points"], (-1, 3)).astype(float)
    X, y = table[:, :2], table[:, 2].astype(int)
    settings = state["settings"]
    names = [each["name"] for each in setup["classes"]]
    shown: dict[str, Any] = {
        "points": state["points"],
        "settings": settings,
        "title": controls.title(settings),
        "unused": controls.unused(settings),
        "code": _code(setup, X, y),
        "counts": np.bincount(y, minlength=len(names)).tolist(),
        "recall": [_NO_NUMBER] * len(names),
        "numbers": [["objective", _NO_NUMBER]],
        "regions": [],
        "lines": [],
        "margins": [],
        "notes": [],
    }
    try:
        shown |= _fitted(fit(X, y, settings), X, y, names, setup["axes"])
    except NoFit as reason:
        shown["notes"] = [str(reason)]
    except Exception as error:  # it would show nowhere, and the view would wait for ever
        shown["notes"] = [f"This fit failed: {error!r}"]
    shown["notes"] += _notes_on_points(X, y, setup["axes"]["limits"])
    shown["summary"] = _summary(shown, names)
    return shown


def _fitted(
    fit: Fit, X: Array, y: Array, names: list[str], axes: Mapping[str, Any]
) -> dict[str, Any]:
    shapes = Shapes(fit, axes)
    scores = fit.scores(X)
    present = fit.model.classes_.tolist()
    # w is a sum over the points, so it is 0 exactly when they all get the same scores.
    flat = np.ptp(scores, axis=0).max() < 1e-12
    notes = []
    if flat:
        winner = present[scores[0].round(12).argmax()]
        predicted = np.full(len(y), winner)
        regions = {winner: shapes.everywhere()}
        notes.append(f"w = 0: there is no boundary, and every point is called “{names[winner]}”.")
    else:
        predicted = np.take(present, scores.argmax(axis=1))
        regions = {k: shapes.region(k) for k in present}
        for k in present:
            if not regions[k] and k not in predicted:
                notes.append(f"No part of this view goes to “{names[k]}”.")
    if not fit.model.converged_:
        notes.append("The solver stopped short of the best fit. Try a smaller C.")

    recall = [_NO_NUMBER] * len(names)
    for k in present:
        recall[k] = f"{np.mean(predicted[y == k] == k):.3f}"
    lines = []
    if len(fit.parts) > 1 and not flat:
        lines = [{"class": k, "shape": shapes.level(k, 0)} for k in fit.parts]
    svms = {k: part for k, part in fit.parts.items() if isinstance(part, SVM)}
    numbers = [["objective", _number(fit.objective)]]
    if len(svms) == 1:
        numbers += _svm_numbers(fit.model, flat)
    return {
        "regions": [{"class": k, "shape": shape} for k, shape in regions.items() if shape],
        "lines": lines,
        "margins": [_margin(k, svm, shapes, X, y, flat) for k, svm in svms.items()],
        "recall": recall,
        "numbers": numbers,
        "notes": notes,
    }


def _margin(k: int, svm: SVM, shapes: Shapes, X: Array, y: Array, flat: bool) -> dict[str, Any]:
    """Of the SVM that calls class k positive."""
    margin = {
        "class": k,
        "slack": svm.slack_.round(3).tolist(),
        "ends": shapes.slack_ends(svm, X, np.where(y == k, 1, -1)),
    }
    if flat:  # many sets of α give w = 0, and the solver's would ring every point
        return margin | {"edges": [], "alpha": [None] * len(y)}
    edges = shapes.level(k, -1) + shapes.level(k, 1)
    return margin | {"edges": edges, "alpha": [float(f"{a:.3g}") for a in svm.alpha_.tolist()]}


def _svm_numbers(svm: SVM, flat: bool) -> Iterator[list[str]]:
    yield ["support vectors", _NO_NUMBER if flat else str(len(svm.support_))]
    yield ["total slack", _number(svm.slack_.sum().round(6))]
    if svm.kernel == "linear":
        yield ["margin width", "∞" if flat else _number(2 / np.linalg.norm(svm.coef_))]


def _summary(shown: Mapping[str, Any], names: list[str]) -> str:
    """The notes and the numbers as sentences, for a screen reader."""
    results = [(f"Recall of {name}", recall) for name, recall in zip(names, shown["recall"])]
    results += [(name.capitalize(), value) for name, value in shown["numbers"]]
    sentences = [f"{name} {value}." for name, value in results if value != _NO_NUMBER]
    return " ".join(shown["notes"] + sentences)


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"


def _notes_on_points(X: Array, y: Array, limits: list[list[float]]) -> Iterator[str]:
    classes_at = defaultdict(list)
    for place, k in zip(X.tolist(), y.tolist()):
        classes_at[tuple(place)].append(k)
    piles = [(len(set(pile)), place) for place, pile in classes_at.items() if len(pile) > 1]
    if piles:
        classes, (x1, x2) = max(piles)  # a pile of several classes matters most
        outcome = "no boundary can part their classes" if classes > 1 else "each of them counts"
        yield f"Equal points at ({x1:g}, {x2:g}): {outcome}.".replace("-", "−")
    low, high = np.transpose(limits)
    outside = np.any((low > X) | (high < X), axis=1).sum()
    if outside == 1:
        yield "1 point lies outside this view."
    elif outside > 1:
        yield f"{outside} points lie outside this view."
    if len(X) > QUICK_POINTS:
        yield f"More than {QUICK_POINTS} points: the fit may lag behind your hand."


def _code(setup: Mapping[str, Any], X: Array, y: Array) -> str:
    """Plain lists, so that the cell runs with no import and can be graded with no widget."""
    rows = [f"[{x1!r}, {x2!r}]," for x1, x2 in X.tolist()]
    labels = [f"{setup['classes'][k]['label']!r}," for k in y]
    lines = [f"{setup['variable']} = {{"]
    for key, items in {"X": rows, "y": labels}.items():
        longest = max(map(len, items), default=0)
        per_line = max(1, 80 // (longest + 1))
        lines.append(f'    "{key}": [')
        for first in range(0, len(items), per_line):
            lines.append("        " + " ".join(items[first : first + per_line]))
        lines.append("    ],")
    return "\n".join([*lines, "}"])
