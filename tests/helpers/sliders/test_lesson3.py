"""All that lesson 3's panels show, against scikit-learn's fits and SciPy's softmax."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import scale

from harness.pictures import PanelPicture
from harness.references import cloud_recalls, logistic, one_vs_rest
from helpers import datasets, plots, splits
from helpers.sliders.lesson3 import LearningRate, SideBySide, StepSize

TRAIN_MM, _, SPECIES, _ = splits.train_test(*datasets.penguins())
BIRDS = scale(TRAIN_MM)
X1 = np.column_stack([BIRDS, np.ones(len(BIRDS))])
CLASSES, Y = np.unique(SPECIES, return_inverse=True)


def objective(Theta, C=1.0):
    return np.sum(Theta[:, :2] ** 2) / 2 - C * log_softmax(X1 @ Theta.T, 1)[range(len(Y)), Y].sum()


def gradient(Theta, C=1.0):
    return Theta * [1, 1, 0] + C * (softmax(X1 @ Theta.T, 1) - np.eye(3)[Y]).T @ X1


@pytest.mark.parametrize(
    "power, claim, formula",
    [
        (0, "right", "central"),
        (-3, "right", "central"),
        (-2, "divided by m", "one-sided"),
        (-5, "penalised intercept", "central"),
    ],
)
def test_step_size(power, claim, formula):
    h = 10.0**power
    Theta = np.random.default_rng(0).normal(size=(3, 3))
    claimed = {
        "right": gradient(Theta),
        "divided by m": gradient(Theta) / len(Y),
        "penalised intercept": gradient(Theta) + Theta * [0, 0, 1],
    }[claim]
    back = 1 if formula == "central" else 0
    nudges = np.eye(9).reshape(3, 3, 3, 3)

    def measured(step):
        rises = np.empty((3, 3))
        for entry in np.ndindex(3, 3):
            nudge = step * nudges[entry]
            rises[entry] = objective(Theta + nudge) - objective(Theta - back * nudge)
        return rises / (step + back * step)

    def error(step):
        slopes, size = measured(step), np.linalg.norm
        return size(claimed - slopes) / (size(claimed) + size(slopes))

    def change(shares_of_h):
        moved = [objective(Theta + share * h * nudges[0, 2]) for share in shares_of_h]
        return (np.array(moved) - objective(Theta)) / h

    positions = {"step h": f"{h:.0e}", "gradient": claim, "difference": formula}
    with PanelPicture(StepSize(), positions) as picture:
        close_up = picture.chart("A close-up of the objective", "change in $b_1$")
        assert close_up.ticks("x") == {"$-h$": -1, "0": 0, "$+h$": 1}
        x, curve = close_up.xy("objective").T
        assert curve == approx(change(x), abs=1e-6)
        assert close_up.xy("claimed slope") == approx(np.outer([-1, 1], [1, claimed[0, 2]]))
        chord = np.c_[[-back, 1], change([-back, 1])]
        assert close_up.xy("measured slope") == approx(chord, abs=1e-6)

        check = picture.chart("The check, on all nine entries", "step $h$", "relative error")
        so_far = [(step, error(step)) for step in 10.0 ** np.arange(power, 1)]
        assert check.xy(colour=plots.INK) == approx(np.array(so_far), rel=1e-3)
        assert check.xy(colour=plots.PURPLE)[0] == approx(so_far[0], rel=1e-3)
        pass_mark = check.xy("pass mark")[0, 1]
    expected = {
        "claimed slope": claimed[0, 2],
        "measured slope": measured(h)[0, 2],
        "relative error": f"{error(h):.0e}",
        "verdict": "passes" if error(h) < pass_mark else "fails",
    }
    assert picture.numbers == {"gradient check": approx(expected)}


@pytest.mark.parametrize("rate, C", [(1e-4, 10), (0.05, 1), (0.2, 1)])
def test_learning_rate(rate, C):
    Theta = np.zeros((3, 3))
    values = [objective(Theta, C)]
    for _ in range(100):
        Theta = Theta - rate * gradient(Theta, C)
        values.append(objective(Theta, C))
    best = logistic(BIRDS, Y, C)
    lowest = objective(np.column_stack([best.coef_, best.intercept_]), C)

    def winner(places):
        return (places @ Theta[:, :2].T + Theta[:, 2]).argmax(axis=1)

    with PanelPicture(LearningRate(), {"learning rate": f"{rate:g}", "C": f"{C}"}) as picture:
        plane = picture.chart("After 100 steps", "bill length (sd)", "flipper length (sd)")
        plane.assert_points(BIRDS, SPECIES)
        plane.assert_regions(map(picture.colour, CLASSES), winner)
        gaps = picture.chart("Above the minimum", "step", "relative gap").xy(colour=plots.INK)
        expected_gaps = np.c_[range(101), np.array(values) / lowest - 1]
        assert gaps == approx(expected_gaps, rel=1e-4, abs=2e-8)
    expected = {
        "J": values[-1],
        "minimum of J": lowest,
        "steps uphill": np.sum(np.diff(values) > 1e-9),
        "training accuracy": np.mean(winner(BIRDS) == Y),
    }
    assert picture.numbers == {"at the end": approx(expected, rel=1e-5)}


@pytest.mark.parametrize("middle, weights", [(300, "none"), (30, "none"), (1, "by counts")])
def test_side_by_side(middle, weights):
    names = ["left", "middle", "right"]
    centres = np.array([(-3, 0), (0, 0), (3, 0)])
    X, y = datasets.blobs([300, middle, 300], centres)
    row_weights = np.ones(len(y))
    notes = {"one-vs-rest": [], "softmax": []}
    if weights == "by counts":
        row_weights[y == 1] = 300 / middle
        notes["softmax"] = [f"each middle point has weight {300 // middle}"]
    joint = logistic(X, y, weights=row_weights)
    fits = {
        "one-vs-rest": one_vs_rest(X, y, weights=row_weights),
        "softmax": (joint.coef_, joint.intercept_),
    }

    positions = {"class ratio": f"300:{middle}:300", "class weights": weights}
    with PanelPicture(SideBySide(), positions) as picture:
        assert list(picture.numbers) == list(fits)
        for model, (W, b) in fits.items():
            plane = picture.chart(model.capitalize(), "$x_1$")
            plane.assert_points(X, y, names)
            colours = map(picture.colour, names)
            plane.assert_regions(colours, lambda at, W=W, b=b: (at @ W.T + b).argmax(axis=1))
            assert plane.notes() == notes[model]
            recalls = {f"{name} recall": r for name, r in zip(names, cloud_recalls(W, b, centres))}
            assert picture.numbers[model] == approx(recalls, abs=3e-4)
