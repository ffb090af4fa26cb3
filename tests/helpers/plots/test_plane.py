"""What is drawn is what the model says: regions, lines, margins and points."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from helpers import (
    SVM,
    DecisionTree,
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    plots,
)

# Off centre and tilted, so that a lost intercept or a swapped axis shows.
CENTRES = [(1, 2), (4, 3), (2, 6)]
TWO, THREE = datasets.blobs([40, 25], CENTRES[:2]), datasets.blobs([30, 20, 25], CENTRES)


@pytest.fixture
def ax():
    axes = Figure((4, 4), dpi=100).subplots()
    axes.set(xlim=(-2, 7), ylim=(-1, 9))
    return axes


def colours_at(ax, places):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    across, up = ax.transData.transform(places).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][up, across, :3] / 255


def nearest_class(colours, classes):
    """A tint lies between white and its class's colour, so compare the directions from white."""
    shades = 1 - np.array([to_rgb(plots.colour(label)) for label in classes])
    return classes[((1 - colours) @ shades.T / np.linalg.norm(shades, axis=1)).argmax(axis=1)]


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (LogisticRegression(), TWO),
        (SoftmaxRegression(), TWO),
        (SVM(), TWO),
        (SVM(kernel="rbf", gamma=0.3), TWO),
        (DecisionTree(2), TWO),
        (OneVsRest(SVM()), TWO),
        (OneVsRest(SVM(kernel="rbf", gamma=0.3)), TWO),
        (SoftmaxRegression(), THREE),
        (OneVsRest(LogisticRegression()), THREE),
        (OneVsRest(SVM(kernel="rbf", gamma=0.1)), THREE),
        (DecisionTree(3), THREE),
    ],
    ids=lambda value: "" if isinstance(value, tuple) else type(value).__name__,
)
def test_a_region_is_painted_as_the_class_predicted_in_it(ax, model, data):
    plots.regions(ax, model.fit(*data))
    places = np.random.default_rng(0).uniform((-1.8, -0.8), (6.8, 8.8), (500, 2))
    predicted = model.predict(places)
    nudges = [(0.15, 0.15), (-0.15, 0.15), (0.15, -0.15), (-0.15, -0.15)]
    clear = np.all([model.predict(places + nudge) == predicted for nudge in nudges], axis=0)
    assert set(predicted[clear]) == set(model.classes_)
    colours = colours_at(ax, places[clear])
    assert (colours < 1).any(axis=1).all()
    assert np.array_equal(nearest_class(colours, model.classes_), predicted[clear])


@pytest.mark.parametrize("level", [0, -1, 2.5])
@pytest.mark.parametrize(("w", "b"), [((1, 2), -9), ((-3, 0.5), 4), ((0, 1), -4), ((2, 0), -3)])
def test_a_lines_ends_score_its_level_and_lie_beyond_the_axes(ax, w, b, level):
    plots.line(ax, w, b, level)
    ends = ax.lines[0].get_xydata()
    np.testing.assert_allclose(ends @ w + b, [level, level], atol=1e-12)
    assert ((ends < (-2, -1)) | (ends > (7, 9))).any(axis=1).all()


@pytest.mark.parametrize(("w", "b"), [((0, 0), 1), ((1, 0), 50)])
def test_no_line_is_drawn_where_there_is_none(ax, w, b):
    plots.line(ax, w, b)
    assert not ax.lines[0].get_xydata().size


def test_a_linear_margin_is_dashed_at_plus_and_minus_one(ax):
    plots.margins(ax, svm := SVM().fit(*TWO))
    drawn = {
        (line.get_linestyle(), *svm.decision_function(line.get_xydata()).round(9))
        for line in ax.lines
    }
    assert drawn == {("-", 0, 0), ("--", -1, -1), ("--", 1, 1)}


def test_a_curved_margin_is_dashed_at_plus_and_minus_one(ax):
    plots.margins(ax, svm := SVM(kernel="rbf", gamma=0.3).fit(*TWO))
    (curves,) = ax.collections
    for level, path in zip([-1, 0, 1], curves.get_paths(), strict=True):
        np.testing.assert_allclose(svm.decision_function(path.vertices), level, atol=0.01)
    assert [dashes is not None for _, dashes in curves.get_linestyles()] == [True, False, True]


def test_a_margin_has_one_entry_in_the_legend(ax):
    plots.margins(ax, SVM().fit(*TWO), label="SVM")
    [handle], labels = ax.get_legend_handles_labels()
    assert (handle.get_linestyle(), labels) == ("-", ["SVM"])


def test_each_point_is_where_its_row_is_with_its_class_look_and_the_rarest_on_top(ax):
    X, y = THREE
    plots.points(ax, X, y, names := ["first", "second", "third"])
    for label, dots in enumerate(ax.lines):
        assert np.array_equal(dots.get_xydata(), X[y == label])
        look = dots.get_color(), dots.get_marker(), dots.get_label()
        assert look == (plots.colour(label), plots.marker(label), names[label])
    assert max(ax.lines, key=lambda dots: dots.get_zorder()).get_label() == "second"


def test_the_common_class_is_a_blue_circle_and_the_rare_one_an_orange_triangle():
    for labels, look in [((0, -1, "Adelie"), "#0072B2o"), ((1, True, "Chinstrap"), "#D55E00^")]:
        assert {plots.colour(label) + plots.marker(label) for label in labels} == {look}
