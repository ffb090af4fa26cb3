"""The playground's notes and arguments. test_still.py checks what a scene draws and prints."""

import json
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.path import Path

from harness.references import ReferenceSVM
from helpers import SVM, datasets, plots
from helpers.playground import Playground, fitting
from helpers.playground.contours import contours
from helpers.playground.scene import scene
from helpers.solvers import svm as solver

VIEW = {"xlim": (-6, 6), "ylim": (-4, 4)}
CENTRES = [(-2, 0), (2, 0.5), (0, 2), (0, -2)]
SQUARE = [[-1, -1], [1, 1], [-1, 1], [1, -1]], [0, 0, 1, 1]
SETTINGS = [
    {"model": "one_vs_rest", "C": 5},
    {"model": "softmax", "C": 0.1},
    {"C": 2},
    {"loss": "squared_hinge"},
    {"kernel": "rbf", "gamma": 0.5, "C": 10},
    {"kernel": "rbf", "gamma": 1, "loss": "squared_hinge", "C": 50},
]


def shown(*points, **options):
    playground = Playground(*points, **options)
    found = scene(playground._setup, playground._state)
    return json.loads(json.dumps(found, allow_nan=False))


def clouds(classes, seed=0):
    return datasets.blobs([14, 6, 9, 9][:classes], CENTRES[:classes], seed=seed)


def inside(shape, places):
    return sum(Path(loop).contains_points(places) for loop in shape) % 2 == 1


@pytest.mark.parametrize("settings", SETTINGS[2:5], ids=str)
def test_with_three_classes_each_has_the_margin_of_its_svm_against_the_rest(settings):
    """The live view shows the chosen class's, and the still picture none."""
    X, y = clouds(3)
    margins = shown(X, y, **settings, **VIEW)["margins"]
    assert [margin["class"] for margin in margins] == [0, 1, 2]
    for k, margin in enumerate(margins):
        svm = ReferenceSVM(X, y == k, **settings)
        assert margin["alpha"] == pytest.approx(svm.alpha, rel=6e-3, abs=1e-4)
        assert margin["slack"] == pytest.approx(svm.slack, abs=1e-3)
        edges = np.vstack(margin["edges"])
        if "gamma" in settings:
            edges = edges[(np.abs(edges) < (6, 4)).all(axis=1)]
            assert not any(margin["ends"])
        else:
            assert [end is not None for end in margin["ends"]] == list(svm.slack > 0)
            ends = np.array([end for end in margin["ends"] if end])
            assert svm.score(ends) == pytest.approx(svm.signs[svm.slack > 0], abs=1e-3)
        assert np.abs(svm.score(edges)) == pytest.approx(1, abs=0.03)


def test_curved_regions_that_touch_share_their_border():
    X = [[-3, 1], [-4, -1], [0, 0], [0.3, 1.5], [3, 1], [4, -1], [0, -3]]
    view = {"xlim": (-6, 6), "ylim": (-4, 4)}
    regions = shown(X, [0, 0, 1, 1, 2, 2, 3], kernel="rbf", **view)["regions"]
    places = np.random.default_rng(0).uniform((-6, -4), (6, 4), (20_000, 2))
    owners = np.sum([inside(region["shape"], places) for region in regions], axis=0)
    assert np.mean(owners != 1) < 0.0005  # a speck is left where three regions meet


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_a_drag_starts_from_the_last_fit_and_shows_what_a_new_playground_would(
    classes, monkeypatch
):
    X, y = clouds(classes)
    tables = [np.vstack([X[:-1], [x, 0.3]]) for x in np.linspace(-3, 3, 8)]
    fresh = []
    for table in tables[::-1]:
        monkeypatch.setattr(fitting, "_latest", {})
        fresh.insert(0, shown(table, y, kernel="rbf", **VIEW))
    assert all(found["regions"] for found in fresh)
    monkeypatch.delattr(solver, "solve")  # from here on, a cold fit fails
    assert [shown(table, y, kernel="rbf", **VIEW) for table in tables] == fresh


def test_loops_enclose_exactly_the_nodes_above_zero_even_in_noise():
    grid = np.stack(np.meshgrid(np.arange(30.0), np.arange(20.0)), axis=-1)
    leads = np.random.default_rng(0).normal(0.5, 1, (2, 20, 30))
    found = inside(contours(grid, leads), grid[1:-1, 1:-1].reshape(-1, 2))
    assert np.array_equal(found, (leads[:, 1:-1, 1:-1] > 0).all(axis=0).ravel())


def test_a_ring_has_a_hole_that_runs_the_other_way():
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 90)] * 2), axis=-1)
    radius = np.linalg.norm(grid, axis=-1)
    loops = contours(grid, np.array([radius - 1, 2 - radius]))
    areas = [(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 for x, y in map(np.transpose, loops)]
    assert sorted(areas) == pytest.approx([-np.pi, 4 * np.pi], rel=0.01)


@pytest.mark.parametrize(
    "points, options, words",
    [
        ((), {}, "No points"),
        (([], []), {}, "No points"),
        (([[0, 0], [1, 1]], ["cat", "cat"]), {}, "Only one class"),
        (([[0, 0], [0, 0], [2, 1]], [0, 1, 1]), {}, "(0, 0): no boundary can part"),
        (([[0, 0], [0, 0], [2, 1]], [0, 0, 1]), {}, "(0, 0): each of them counts"),
        (([[1, 1], [1, 1]], [0, 1]), {"kernel": "rbf"}, "w = 0"),
        (([[1, 1], [1, 1]], [0, 1]), {"kernel": "rbf", "C": np.inf}, "no hard margin"),
        (SQUARE, {"C": np.inf}, "no hard margin"),
        (SQUARE, {"C": np.inf, "model": "softmax"}, "only an SVM"),
        *((SQUARE, {"model": model}, "w = 0") for model in ("svm", "softmax", "one_vs_rest")),
        (datasets.two_blobs(100, 2, 1), {"class_weight": {1: 1000}}, None),
        (datasets.two_blobs(30, 3, 4), {"C": 0.001, "model": "softmax"}, "goes to “class 1”"),
        (([[0, 0], [9, 0], [2, 0]], [0, 1, 1]), VIEW, "1 point lies outside"),
        (datasets.two_blobs(250, 250, 3), {}, None),
        (datasets.two_blobs(251, 250, 3), {}, "More than 500 points"),
    ],
)
def test_an_odd_case_gets_a_note(points, options, words):
    found = shown(*points, **options)
    if words is None:
        assert found["notes"] == []
    else:
        assert words in " ".join(found["notes"]) and words in found["summary"]


def test_no_position_fails_on_points_placed_on_a_coarse_grid():
    rng = np.random.default_rng(0)
    for _ in range(100):
        m = rng.integers(2, 9)
        options = SETTINGS[rng.integers(6)] | {"C": rng.choice([0.001, 1, 1000, np.inf])}
        options["class_weight"] = {0: rng.choice([1, 1000])}
        points = rng.integers(-1, 2, (m, 2)), rng.integers(3, size=m)
        found = shown(*points, names=["a", "b", "c"], **options)
        assert "failed" not in found["summary"] and (found["regions"] or found["notes"])


def test_a_fit_that_fails_says_so_and_keeps_the_points(monkeypatch):
    monkeypatch.setattr(SVM, "fit", lambda *_: 1 / 0)
    found = shown(*SQUARE)
    assert "ZeroDivisionError" in found["notes"][0] and "[1.0, -1.0]" in found["code"]


@pytest.mark.parametrize("labels", [[0, 1], [-1, 1], [8, 3], [True, False], ["it's", '"\n<b>$']])
def test_the_code_and_the_attributes_give_back_the_points(labels):
    X, codes = clouds(2)
    y, cell = np.take(labels, codes), {}
    exec(shown(X, y, variable="mine")["code"], cell)
    again = Playground(**cell["mine"])
    again.X[:] = 0
    assert np.array_equal(again.X, X) and np.array_equal(again.y, y)


@pytest.mark.parametrize("labels", [[-1, 1], [0, 2], ["Adelie", "Gentoo"]])
def test_a_class_looks_as_it_does_in_the_lessons(labels):
    classes = Playground([[0, 0], [1, 1]], labels)._setup["classes"]
    looks = [(each["colour"], each["marker"]) for each in classes]
    assert looks == [(plots.colour(label), plots.marker(label)) for label in labels]


def test_no_two_classes_look_alike():
    classes = Playground(SQUARE[0], [-1, 0, 1, 7])._setup["classes"]
    assert len({each["colour"] for each in classes}) == 4


def test_a_lesson_chooses_the_controls_and_where_they_start():
    playground = Playground(*SQUARE, C=0.3, controls=["class_weight", "C"], **VIEW)
    C, *weights = playground._setup["controls"]
    assert [weight["label"] for weight in weights] == ["weight of class 0", "weight of class 1"]
    assert [0.3, "0.3"] in C["positions"] and C["positions"][-1] == ["inf", "∞"]
    assert playground._setup["axes"]["limits"] == [[-6, 6], [-4, 4]]


@pytest.mark.parametrize(
    "options, words",
    [
        ({"y": None}, "both X and y"),
        ({"X": np.ones((4, 3))}, "2 columns, not 3"),
        ({"X": [[0, 0], [1]]}, "differ in length"),
        ({"X": [[0, np.nan]] * 4}, "missing value"),
        ({"y": [0, 1]}, "4 rows but y has 2"),
        ({"y": [0.5, 1, 1, 0]}, "measurements"),
        ({"X": np.ones((5, 2)), "y": range(5)}, "2 to 4 classes, not 5"),
        ({"X": np.ones((2001, 2)), "y": [0] * 2001}, "2,000 at most"),
        ({"y": [-1, -1, 1, 1], "names": ["no", "yes"]}, "names as a dict"),
        ({"names": "ab"}, "list or a dict"),
        ({"model": "tree"}, "Unknown model"),
        ({"C": 0}, "C must be a number above 0"),
        ({"class_weight": "balanced"}, "must be a dict"),
        ({"class_weight": {2: 5}}, "must be a dict"),
        ({"class_weight": {1: -5}}, "above 0"),
        ({"controls": "C"}, "must be a list"),
        ({"controls": ["weights"]}, "Unknown control 'weights'"),
        ({"xlim": (3, -3)}, "low then high"),
        ({"ylim": 4}, "ylim must be two numbers"),
        ({"variable": "my points"}, "a Python name"),
    ],
)
def test_bad_input_names_its_cause(options, words):
    with pytest.raises(ValueError, match=words):
        Playground(**dict(zip("Xy", SQUARE)) | options)


def test_the_output_has_a_picture_with_alt_text_and_enough_to_draw_the_scene_again():
    options = {"names": ["$\\oops$", "b"], "alt": "A square."}
    data, metadata = Playground(*SQUARE, **options)._repr_mimebundle_()
    assert data["image/png"].startswith("iVBOR") and data["text/plain"] == "Playground. A square."
    assert metadata["image/png"]["alt"].startswith("A square. w = 0")
    assert "course_panel" not in metadata
    assert scene(**json.loads(metadata["course_playground"])) == shown(*SQUARE, **options)


def test_a_scene_needs_numpy_alone():
    code = """
import sys
old = set(sys.modules)
from helpers.playground import Playground, scene
playground = Playground([[0, 0], [1, 1]], [0, 1], kernel="rbf")
assert scene.scene(playground._setup, playground._state)["regions"]
print(*set(sys.modules) - old)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in loaded if not name.startswith("_")}
    assert packages - sys.stdlib_module_names == {"helpers", "numpy"}
