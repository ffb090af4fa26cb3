"""A playground's settings, and the buttons and sliders that change them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from helpers.validation import one_of, positive_number

HARD = "inf"  # JSON has no infinity, and float() reads this as one
CHOICES = {
    "model": {"one_vs_rest": "one-vs-rest", "softmax": "softmax", "svm": "SVM"},
    "loss": {"hinge": "hinge", "squared_hinge": "squared hinge"},
    "kernel": {"linear": "linear", "rbf": "RBF"},
}
_NAMES = (*CHOICES, "C", "gamma", "class_weight")
_STEPS = [float(f"{digit}e{power}") for power in range(-3, 4) for digit in (1, 2, 5)]


def starting_settings(
    model: str, C: float, loss: str, kernel: str, gamma: float, class_weight: Any, labels: list[Any]
) -> dict[str, Any]:
    settings: dict[str, Any] = {"model": model, "loss": loss, "kernel": kernel}
    for name, value in settings.items():
        one_of(name, value, tuple(CHOICES[name]))
    C = positive_number("C", C, allow_infinity=True)
    settings["C"] = HARD if np.isinf(C) else C
    settings["gamma"] = positive_number("gamma", gamma)
    weights = {} if class_weight is None else class_weight
    if not isinstance(weights, Mapping) or any(label not in labels for label in weights):
        raise ValueError(
            f"class_weight must be a dict from the labels {labels} to weights, such as "
            f"{{{labels[-1]!r}: 10}}, not {class_weight!r}."
        )
    for k, label in enumerate(labels):
        settings[f"weight{k}"] = positive_number(f"class_weight[{label!r}]", weights.get(label, 1))
    return settings


def offered_controls(
    wanted: Sequence[str] | None, settings: Mapping[str, Any], classes: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Each has the setting that it changes, a label, and its positions as (value, text)."""
    if wanted is None:
        wanted = _NAMES
    if isinstance(wanted, str) or not np.iterable(wanted):
        raise ValueError(f"controls must be a list, such as ['C', 'kernel'], not {wanted!r}.")
    wanted = list(wanted)
    for name in wanted:
        one_of("control", name, _NAMES)

    def slider(setting: str, label: str, low: float, high: float, *ends: str) -> dict[str, Any]:
        values = {settings[setting], *(step for step in _STEPS if low <= step <= high), *ends}
        positions = [[value, text(value)] for value in sorted(values, key=float)]
        return {"setting": setting, "label": label, "kind": "slider", "positions": positions}

    controls: dict[str, list[dict[str, Any]]] = {
        name: [{"setting": name, "label": name, "kind": "choice", "positions": [*options.items()]}]
        for name, options in CHOICES.items()
    }
    controls["C"] = [slider("C", "C", 0.001, 1000, HARD)]
    controls["gamma"] = [slider("gamma", "γ", 0.01, 20)]
    controls["class_weight"] = [
        slider(f"weight{k}", f"weight of {each['name']}", 1, 1000) | {"class": k}
        for k, each in enumerate(classes)
    ]
    return [control for name in _NAMES if name in wanted for control in controls[name]]


def unused(settings: Mapping[str, Any]) -> list[str]:
    """The settings that make no difference to the chosen model."""
    if settings["model"] != "svm":
        return ["loss", "kernel", "gamma"]
    return ["gamma"] if settings["kernel"] == "linear" else []


def title(settings: Mapping[str, Any]) -> str:
    """The model in words, since a lesson may leave out the controls that would show it."""
    parts = [CHOICES["model"][settings["model"]]]
    for name in ("loss", "kernel"):
        if name not in unused(settings):
            parts.append(f"{CHOICES[name][settings[name]]} {name}")
    parts.append(f"C = {text(settings['C'])}")
    if "gamma" not in unused(settings):
        parts.append(f"γ = {text(settings['gamma'])}")
    weights = [value for name, value in settings.items() if name.startswith("weight")]
    if set(weights) != {1}:
        parts.append(f"weights {':'.join(map(text, weights))}")
    return ", ".join(parts)


def text(value: float | str) -> str:
    return "∞" if value == HARD else f"{value:.4g}"
