"""All that a playground's still picture draws and prints, against scikit-learn's fits."""

from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import log_loss, recall_score

from harness.pictures import Picture
from harness.references import ReferenceSVM, logistic
from helpers import datasets, plots
from helpers.playground import Playground
from helpers.playground.scene import scene
from helpers.playground.still import still_figure

NAMES = ["cat", "dog", "hen", "owl"]
CENTRES = [(-1.5, 0), (1, 0.5), (0, 2), (0, -2)]


class Still(Picture):
    """Of a few clouds, in which each dog has weight 3."""

    def __init__(self, classes, **settings):
        self.X, self.y = datasets.blobs([14, 6, 9, 9][:classes], CENTRES[:classes])
        self.weights = np.where(self.y == 1, 3.0, 1.0)
        self.names = NAMES[:classes]
        view = {"xlim": (-6, 6), "ylim": (-4, 4), "names": self.names}
        playground = Playground(self.X, self.y, class_weight={1: 3}, **view, **settings)
        shown = scene(playground._setup, playground._state)
        super().__init__(still_figure(playground._setup, shown, "Advice"))
        self.plane = self.chart(x="$x_1$", y="$x_2$")
        self.side = self.chart("Advice")

    def assert_shows(self, winner, numbers, may_miss=0.001):
        """The points, the regions, and the table, whose first rows are the key to the classes."""
        cells = defaultdict(list)
        for text in sorted(self.side.texts(), key=lambda text: text.get_position()):
            cells[text.get_position()[1]].append(text.get_text())
        for mark in self.side.all_marks:
            [name, *_] = cells[mark.xy[0, 1]]
            self.key[name] = mark
            self.side.marks(name)
        self.plane.assert_points(self.X, self.y, self.names)
        self.plane.assert_regions(map(self.colour, self.names), winner, may_miss)

        heads, *rows = (row for row in cells.values() if any(row))
        assert heads == ["", "points", "recall"]
        recalls = recall_score(self.y, winner(self.X), average=None)
        per_class = zip(self.names, np.bincount(self.y), recalls)
        assert rows[: len(recalls)] == [[name, f"{n}", f"{r:.3f}"] for name, n, r in per_class]
        printed = {name: float(value) for name, _, value in rows[len(recalls) :]}
        assert printed == approx(numbers, rel=1e-3)

    def logistic_objective(self, model, y):
        P = model.predict_proba(self.X)
        loss = log_loss(y, P, sample_weight=self.weights, normalize=False)
        return np.sum(model.coef_**2) / 2 + model.C * loss


@pytest.mark.parametrize(
    "settings, title",
    [
        ({"C": 2}, "hinge loss, linear kernel, C = 2"),
        ({"loss": "squared_hinge"}, "squared hinge loss, linear kernel, C = 1"),
        ({"kernel": "rbf", "gamma": 0.5}, "hinge loss, RBF kernel, C = 1, γ = 0.5"),
        ({"kernel": "rbf", "C": np.inf}, "hinge loss, RBF kernel, C = ∞, γ = 1"),
    ],
)
def test_an_svm_on_two_classes(settings, title):
    with Still(2, **settings) as still:
        X, plane = still.X, still.plane
        svm = ReferenceSVM(X, still.y, weights=still.weights, **settings)
        assert plane.ax.get_title() == f"SVM, {title}, weights 1:3"
        assert plane.xy("support vector") == approx(X[svm.alpha > 0])
        if svm.slack.any():
            assert plane.xy("with slack") == approx(X[svm.slack > 0])
        numbers = {
            "objective": svm.objective,
            "support vectors": np.count_nonzero(svm.alpha),
            "total slack": svm.slack.sum(),
        }
        edges = plane.marks("edges of the margin")
        if "kernel" in settings:  # a curve is traced on a grid
            plane.assert_lines(edges, svm.score, [-1, 1], within=0.1)
        else:
            plane.assert_lines(edges, svm.score, [-1, 1])
            on_own_edge = X + np.outer(svm.signs * svm.slack, svm.w) / (svm.w @ svm.w)
            segments = np.stack([X, on_own_edge], axis=1)[svm.slack > 0].reshape(-1, 2)
            assert plane.xy(colour=plots.PURPLE, line="-") == approx(segments, abs=1e-3)
            numbers["margin width"] = 2 / np.hypot(*svm.w)
        still.assert_shows(lambda places: (svm.score(places) > 0).astype(int), numbers, 0.003)


@pytest.mark.parametrize(
    "classes, settings",
    [(3, {"C": 2}), (4, {"kernel": "rbf", "gamma": 0.5}), (3, {"model": "one_vs_rest", "C": 5})],
    ids=str,
)
def test_one_class_against_the_rest(classes, settings):
    with Still(classes, **settings) as still:
        scores = []
        objective = 0
        for k, name in enumerate(still.names):
            if "model" in settings:
                model = logistic(still.X, still.y == k, settings["C"], still.weights)
                scores.append(model.decision_function)
                objective += still.logistic_objective(model, still.y == k)
            else:
                svm = ReferenceSVM(still.X, still.y == k, weights=still.weights, **settings)
                scores.append(svm.score)
                objective += svm.objective
            lines = still.plane.marks(colour=still.colour(f"{name} against the rest"), line=":")
            still.plane.assert_lines(lines, scores[k], [0], 0.1 if "kernel" in settings else 1e-3)

        def winner(places):
            return np.argmax([score(places) for score in scores], axis=0)

        still.assert_shows(winner, {"objective": objective}, 0.003)


@pytest.mark.parametrize(
    "classes, name, title",
    [
        (4, "softmax", "softmax, C = 0.5, weights 1:3:1:1"),
        (2, "softmax", "softmax, C = 0.5, weights 1:3"),
        (2, "one_vs_rest", "one-vs-rest, C = 0.5, weights 1:3"),
    ],
)
def test_one_logistic_model(classes, name, title):
    with Still(classes, model=name, C=0.5) as still:
        assert still.plane.ax.get_title() == title
        # On two classes, softmax's objective at C is half of logistic regression's at 2C.
        factor = 2 if (classes, name) == (2, "softmax") else 1
        model = logistic(still.X, still.y, 0.5 * factor, still.weights)
        objective = still.logistic_objective(model, still.y) / factor
        still.assert_shows(model.predict, {"objective": objective})
