"""Lesson 3: the gradient check's step, the learning rate, and softmax beside one-vs-rest."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from matplotlib.figure import Figure

from helpers import (
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    metrics,
    plots,
    splits,
)
from helpers.arrays import Array
from helpers.gradients import TOLERANCE
from helpers.sliders import Choice, Panel, Readout, Slider, log_steps, three_clouds

_STEPS = [float(f"1e{power}") for power in range(-15, 1)]
_DESCENT_STEPS = 100
_SMALLEST_GAP = 1e-8
_DISTANCE = 3  # between neighbouring clouds


class _PenguinProblem:
    """The lesson's objective on its training birds, with a column for each bird: that is faster."""

    def __init__(self) -> None:
        train_mm, _, self.species, _ = splits.train_test(*datasets.penguins())
        self.X = splits.standardise(train_mm)
        self.classes = np.unique(self.species)
        self.inputs = np.vstack([self.X.T, np.ones(len(self.X))])
        self.targets = (self.classes[:, None] == self.species).astype(float)
        self.penalised = np.array([1.0, 1.0, 0.0])

    def objective(self, Theta: Array, C: float = 1.0) -> float:
        penalty = np.vdot(Theta, Theta * self.penalised) / 2
        return float(penalty - C * np.vdot(self.targets, self._log_p(Theta)))

    def gradient(self, Theta: Array, C: float = 1.0) -> Array:
        errors = np.exp(self._log_p(Theta)) - self.targets
        return Theta * self.penalised + C * errors @ self.inputs.T

    def _log_p(self, Theta: Array) -> Array:
        scores = Theta @ self.inputs
        scores -= scores.max(axis=0)
        return scores - np.log(np.exp(scores).sum(axis=0))


class StepSize(Panel):
    """Shrink the step of a gradient check, on a right gradient or a wrong one."""

    alt = (
        "A close-up of the objective along one intercept, with its claimed and measured slopes, "
        "beside the gradient check's relative error at each step size so far."
    )
    controls = {
        "h": Slider("step h", _STEPS, 1, "{:.0e}", site=[1e-14, 1e-11, 1e-8, *_STEPS[-6:]]),
        "claim": Choice("gradient", ["right", "divided by m", "penalised intercept"], "right"),
        "formula": Choice("difference", ["central", "one-sided"], "central"),
    }

    def __init__(self) -> None:
        self.birds = _PenguinProblem()
        self.Theta = np.random.default_rng(0).normal(size=(3, 3))
        self.nudges = np.eye(9).reshape(9, 3, 3)
        self.shown = 2  # the first intercept, which both wrong gradients get wrong

    def setup(self, figure: Figure) -> None:
        self.close_up, self.errors = figure.subplots(1, 2)
        reach = 3.5 * abs(self.birds.gradient(self.Theta).flat[self.shown])
        self.close_up.set(xlim=(-1.1, 1.1), ylim=(-reach, reach), ylabel="change in $J$, over $h$")
        self.close_up.set_xticks([-1, 0, 1], ["$-h$", "0", "$+h$"])
        self.close_up.set(title="A close-up of the objective", xlabel="change in $b_1$")
        self.close_up.plot([], [], "-", color=plots.INK, label="objective")
        self.close_up.plot([], [], "-", color=plots.GREY, lw=5, alpha=0.4, label="claimed slope")
        self.close_up.plot([], [], "o--", color=plots.PURPLE, label="measured slope")
        self.errors.set(xscale="log", yscale="log", xlim=(3e-16, 3), ylim=(1e-12, 10))
        self.errors.set(title="The check, on all nine entries", xlabel="step $h$")
        self.errors.set(ylabel="relative error", xticks=_STEPS[::5])
        self.errors.axhline(TOLERANCE, color=plots.GREY, ls=":", label="pass mark")
        plots.legend(figure)

    def draw(self, h: float, claim: str, formula: str) -> Readout:
        claimed = self.birds.gradient(self.Theta)
        if claim == "divided by m":
            claimed /= len(self.birds.X)
        elif claim == "penalised intercept":
            claimed[:, -1] += self.Theta[:, -1]
        claimed = claimed.ravel()

        ends = np.array([-1, 1] if formula == "central" else [0, 1])
        steps = [step for step in _STEPS if step >= h]
        measured = np.array([self._slopes(*step * ends) for step in steps])
        sizes = np.linalg.norm(claimed) + np.linalg.norm(measured, axis=1)
        errors = np.linalg.norm(claimed - measured, axis=1) / sizes
        self.errors.plot(steps, errors, ".-", color=plots.INK)
        self.errors.plot(h, errors[0], "o", color=plots.PURPLE, ms=8)

        along = np.linspace(-1, 1, 41)
        values = np.array([self._nudged(h * u * self.nudges[self.shown]) for u in along])
        change = (values - self.birds.objective(self.Theta)) / h
        slope = claimed[self.shown]
        self.close_up.plot([-1, 1], [-slope, slope], "-", color=plots.GREY, lw=5, alpha=0.4)
        self.close_up.plot(along, change, "-", color=plots.INK)
        self.close_up.plot(ends, np.interp(ends, along, change), "o--", color=plots.PURPLE)
        return {
            "gradient check": {
                "claimed slope": slope,
                "measured slope": measured[0, self.shown],
                "relative error": f"{errors[0]:.0e}",
                "verdict": "passes" if errors[0] < TOLERANCE else "fails",
            }
        }

    def _slopes(self, low: float, high: float) -> list[float]:
        return [
            (self._nudged(high * e) - self._nudged(low * e)) / (high - low) for e in self.nudges
        ]

    def _nudged(self, nudge: Array) -> float:
        return self.birds.objective(self.Theta + nudge)


class LearningRate(Panel):
    """Run gradient descent on the penguins from zero, for a fixed number of steps."""

    alt = (
        "The penguins with the regions that softmax gives them after 100 steps of gradient "
        "descent, beside the objective's distance from its minimum at each step."
    )
    controls = {
        "rate": Slider(
            "learning rate", log_steps(1e-4, 1), 1e-3, site=[0.001, 0.005, 0.02, 0.05, 0.2, 1]
        ),
        "C": Slider("C", log_steps(0.1, 10), 1, site=[0.1, 1, 10]),
    }

    def __init__(self) -> None:
        self.birds = _PenguinProblem()

    def setup(self, figure: Figure) -> None:
        self.plane, self.curve = figure.subplots(1, 2)
        self.plane.set(xlim=(-2.8, 3.2), ylim=(-2.6, 2.6), title=f"After {_DESCENT_STEPS} steps")
        self.plane.set(xlabel="bill length (sd)", ylabel="flipper length (sd)")
        self.curve.set(yscale="log", xlim=(0, _DESCENT_STEPS), ylim=(_SMALLEST_GAP / 3, 1e5))
        self.curve.set(title="Above the minimum", xlabel="step", ylabel="relative gap")
        for name in self.birds.classes:
            look = {"color": plots.colour(name), "marker": plots.marker(name)}
            self.plane.plot([], [], ls="", label=name, **look)
        plots.legend(figure)

    def draw(self, rate: float, C: float) -> Readout:
        birds = self.birds
        path = [np.zeros((3, 3))]
        for _ in range(_DESCENT_STEPS):
            path.append(path[-1] - rate * birds.gradient(path[-1], C))
        values = np.array([birds.objective(Theta, C) for Theta in path])
        exact = SoftmaxRegression(C).fit(birds.X, birds.species)
        lowest = birds.objective(np.column_stack([exact.coef_, exact.intercept_]), C)
        gaps = np.maximum(values / lowest - 1, _SMALLEST_GAP)

        Theta = path[-1]
        model = SimpleNamespace(
            classes_=birds.classes, coef_=Theta[:, :-1], intercept_=Theta[:, -1]
        )
        plots.regions(self.plane, model)
        plots.points(self.plane, birds.X, birds.species, ms=4)
        self.curve.plot(gaps, "-", color=plots.INK)
        predicted = birds.classes[(Theta @ birds.inputs).argmax(axis=0)]
        return {
            "at the end": {
                "J": values[-1],
                "minimum of J": lowest,
                "steps uphill": int(np.sum(np.diff(gaps) > 0)),
                "training accuracy": metrics.accuracy(birds.species, predicted),
            }
        }


class SideBySide(Panel):
    """Shrink the middle one of three classes under one-vs-rest and under softmax."""

    alt = (
        "Three clouds in a row, with one-vs-rest's regions on the left and softmax's on the right."
    )
    size = (8.4, 3.3)
    controls = {
        "middle": replace(three_clouds.RATIO, site=[3, 10, 30, 100, 300]),
        "weights": Choice("class weights", ["none", "by counts"], "none"),
    }

    def setup(self, figure: Figure) -> None:
        self.planes = dict(zip(["one-vs-rest", "softmax"], figure.subplots(1, 2, sharey=True)))
        for name, ax in self.planes.items():
            ax.set(xlim=(-6.5, 6.5), ylim=(-4, 4), xlabel="$x_1$", ylabel="$x_2$", aspect=1)
            ax.set_title(name.capitalize())
            ax.label_outer()
        for j, name in enumerate(three_clouds.NAMES):
            ax.plot([], [], ls="", color=plots.colour(j), marker=plots.marker(j), label=name)
        plots.legend(figure)

    def draw(self, middle: int, weights: str) -> Readout:
        X, y = three_clouds.training_rows(middle, _DISTANCE)
        middle_weight = 1 if weights == "none" else 300 / middle
        row_weights = np.where(y == 1, middle_weight, 1)
        models = OneVsRest(LogisticRegression()), SoftmaxRegression()
        readout = {}
        for (name, ax), model in zip(self.planes.items(), models):
            model.fit(X, y, row_weights)
            plots.regions(ax, model)
            plots.points(ax, X, y, ms=3.5, mew=0)
            recalls = three_clouds.recalls(model, _DISTANCE)
            readout[name] = {f"{side} recall": recall for side, recall in recalls.items()}
        if weights != "none":
            plots.note(self.planes["softmax"], f"each middle point has weight {middle_weight:.3g}")
        return readout
