"""The playground's scene against the models, and its arguments."""

import json
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel

from helpers import SVM, LogisticRegression, OneVsRest, SoftmaxRegression, datasets, plots
from helpers.geometry import contours
from helpers.playground import Playground
from helpers.playground.scene import scene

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


def reference(X, y, model="svm", **options):
    if model == "softmax":
        return SoftmaxRegression(**options).fit(X, y)
    one = SVM(**options) if model == "svm" else LogisticRegression(**options)
    return (one if len(set(y)) == 2 else OneVsRest(one)).fit(X, y)


def inside(shape, places):
    return sum(Path(loop).contains_points(places) for loop in shape) % 2 == 1


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_regions_and_recall_are_the_model_s(settings, classes):
    X, y = clouds(classes, seed=classes)
    options = settings | {"class_weight": {1: 3}}
    found, model = shown(X, y, **options, **VIEW), reference(X, y, **options)
    places = np.random.default_rng(0).uniform((-6, -4), (6, 4), (2000, 2))
    drawn = np.full(len(places), -1)
    for region in found["regions"]:
        drawn[inside(region["shape"], places)] = region["class"]
    assert np.sum(drawn != model.predict(places)) <= (6 if "gamma" in settings else 0)
    recall = np.bincount(y, model.predict(X) == y) / np.bincount(y)
    assert np.array(found["recall"], float) == pytest.approx(recall, abs=6e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", SETTINGS[2:], ids=str)
def test_margins_support_vectors_and_slack_are_the_svm_s(settings, classes):
    X, y = clouds(classes)
    found = shown(X, y, **settings, **VIEW)
    assert [margin["class"] for margin in found["margins"]] == {2: [1], 3: [0, 1, 2]}[classes]
    close = 0.03 if "gamma" in settings else 1e-3
    for margin in found["margins"]:
        svm = SVM(**settings).fit(X, y == margin["class"])
        assert np.flatnonzero(margin["alpha"]).tolist() == svm.support_.tolist()
        assert margin["slack"] == pytest.approx(svm.slack_, abs=1e-3)
        edges = np.vstack(margin["edges"])
        if "gamma" in settings:
            edges = edges[(np.abs(edges) < (6, 4)).all(axis=1)]
        assert np.abs(svm.decision_function(edges)) == pytest.approx(1, abs=close)
        for x, k, end, slack in zip(X, y, margin["ends"], svm.slack_):
            assert bool(end) == (slack > 1e-6 and "gamma" not in settings)
            if end:
                own_edge = 1 if k == margin["class"] else -1
                assert svm.decision_function([end]) == pytest.approx(own_edge, abs=close)
                shortest = slack / np.linalg.norm(svm.coef_)
                assert np.linalg.norm(end - x) == pytest.approx(shortest, abs=close)


def test_each_dotted_line_is_where_that_class_s_own_score_is_0():
    X, y = clouds(3)
    lines, model = shown(X, y, model="one_vs_rest")["lines"], reference(X, y, "one_vs_rest")
    assert len(lines) == 3
    for line in lines:
        scores = model.decision_function(line["shape"][0])[:, line["class"]]
        assert scores == pytest.approx([0, 0], abs=1e-3)


@pytest.mark.parametrize("settings", [*SETTINGS, {"kernel": "rbf", "C": np.inf}], ids=str)
def test_the_objective_is_the_one_minimised(settings):
    X, y = clouds(2)
    model = reference(X, y, **settings, class_weight={1: 4})
    cost = model.C * np.where(y, 4, 1)
    if isinstance(model, SVM):  # by the dual, which the scene does not use
        beta = model.alpha_ * (2 * y - 1)
        kernel = rbf_kernel(X, gamma=model.gamma) if model.kernel == "rbf" else X @ X.T
        expected = model.alpha_.sum() - beta @ kernel @ beta / 2
        expected -= (model.loss != "hinge") * np.sum(beta**2 / (4 * cost))
    else:
        loss = log_loss(y, model.predict_proba(X), sample_weight=cost, normalize=False)
        expected = np.sum(model.coef_**2) / 2 + loss
    numbers = dict(shown(X, y, **settings, class_weight={1: 4})["numbers"])
    assert float(numbers["objective"]) == pytest.approx(expected, rel=1e-3)


def test_curved_regions_that_touch_share_their_border():
    X = [[-3, 1], [-4, -1], [0, 0], [0.3, 1.5], [3, 1], [4, -1], [0, -3]]
    view = {"xlim": (-6, 6), "ylim": (-4, 4)}
    regions = shown(X, [0, 0, 1, 1, 2, 2, 3], kernel="rbf", **view)["regions"]
    places = np.random.default_rng(0).uniform((-6, -4), (6, 4), (20_000, 2))
    owners = np.sum([inside(region["shape"], places) for region in regions], axis=0)
    assert np.mean(owners != 1) < 0.0005  # a speck is left where three regions meet


def test_a_ring_has_a_hole_that_runs_the_other_way():
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 90)] * 2), axis=-1)
    radius = np.linalg.norm(grid, axis=-1)
    loops = contours(grid, (radius - 1) * (2 - radius))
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
