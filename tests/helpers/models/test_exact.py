"""Every objective is within 1e-6 of an independent solver's, on data chosen to be awkward."""

import clarabel
import numpy as np
import pytest
from sklearn import linear_model

from helpers import SVM, LogisticRegression, SoftmaxRegression, datasets, enclosing_ball, splits
from helpers.solvers import descent
from tests.helpers.models import references

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning:helpers")


def awkward_tables():
    birds, species = datasets.penguins(
        ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    )
    birds, species = birds[::2], np.unique(species[::2], return_inverse=True)[1]
    glass, kind = datasets.glass()
    kind = np.unique(kind, return_inverse=True)[1]
    shells, rings = (part[::20] for part in datasets.abalone())
    pixels, digit = datasets.digits()
    two_rows = np.r_[np.flatnonzero(species != 1), np.flatnonzero(species == 1)[:2]]
    return {
        "penguins": (birds, species),
        "separable": (birds, (species == 2) * 1),
        "glass": (glass, kind),
        "scales": (shells * [1e5, 1, 1, 1e3, 1, 1, 1], np.digitize(rings, [8, 13])),
        "offsets": (birds + [1e6, -1e6, 0, 1e8], species),
        "columns": (np.c_[birds, birds[:, [3, 1]], np.full(len(birds), 0.1)], species),
        "rows": (
            np.r_[birds[::3], birds[::3], birds[:9]],
            np.r_[species[::3], species[::3], [1] * 9],
        ),
        "wide": (pixels[:30], digit[:30] % 3),
        "wide scales": (pixels[:20] * np.r_[[1] * 20, 1e4, [1] * 43], digit[:20] % 3),
        "wide rows": (pixels[np.arange(30) % 25], digit[:30] % 3),
        "two rows": (birds[two_rows], species[two_rows]),
    }


RAW = awkward_tables()
CASES = [pytest.param(*RAW[n], C, id=f"{n}-{C:g}") for n in RAW for C in (1e-3, 1, 1e3)] + [
    pytest.param(splits.standardise(RAW[n][0]), RAW[n][1], C, id=f"scaled {n}-{C:g}")
    for n in ("penguins", "separable", "glass", "scales", "wide")
    for C in (1e-6, 1e4, 1e8)
]


def weights_for(y, weighted):
    """Arguments for the model and for fit, and the weight that they should give each row."""
    if not weighted:
        return {}, {}, np.ones(len(y))
    rows = np.random.default_rng(0).uniform(0.2, 3, len(y))
    return {"class_weight": {1: 7}}, {"sample_weight": rows}, rows * np.where(y == 1, 7, 1)


def assert_exact(ours, attempts):
    """No attempt of the reference does better, and one of them finds the minimum too."""
    best = np.inf
    for objective in attempts:
        best = min(best, objective)
        if abs(best - ours) <= 1e-8 * ours:  # two solvers do not share an error to eight digits
            break
    assert ours == pytest.approx(best, rel=1e-6, abs=0)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("loss", "power"), [("hinge", 1), ("squared_hinge", 2)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("X", "y", "C"), CASES)
def test_svm(X, y, C, kernel, loss, power, weighted):
    if kernel == "rbf":  # the reference's time grows with the cube of the rows
        X, y = X[::-2], y[::-2]
    y = (y == 1) * 1
    signs, gamma = 2 * y - 1, 1 / X.var(axis=0).sum() if kernel == "rbf" else 1
    options, fit_options, weights = weights_for(y, weighted)
    model = SVM(C, loss, kernel, gamma, **options).fit(X, y, **fit_options)
    features = X
    if kernel == "rbf":
        K, beta = references.rbf(X, gamma), model.alpha_ * signs
        features, norm_squared = references.kernel_features(K), beta @ K @ beta
    else:
        norm_squared = (model.coef_**2).sum()
    margins = signs * model.decision_function(X)
    ours = references.svm_objective(norm_squared, margins, C * weights, power)
    assert model.converged_
    if kernel == "rbf" and power == 1 and C < 1:
        assert_exact(ours, [references.best_dual_objective(K, signs, C * weights)])
    else:
        assert_exact(ours, references.svm_attempts(features, signs, C * weights, power))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize(("X", "y", "C"), CASES)
def test_log_loss(X, y, C, Model, weighted):
    pinned = Model is LogisticRegression
    y = (y == 1) * 1 if pinned else y
    options, fit_options, weights = weights_for(y, weighted)
    model = Model(C, **options).fit(X, y, **fit_options)
    scores = model.decision_function(X)
    if scores.ndim == 1:  # the loss depends only on the differences between scores
        scores = np.c_[np.zeros(len(y)), scores]
    ours = references.log_objective(model.coef_, scores, y, C * weights)
    assert model.converged_
    assert_exact(ours, [references.best_log_objective(X, y, C * weights, pinned)])


@pytest.mark.parametrize(("scale", "C"), [(16, 1e-6), (16, 1), (1, 1e-3), (1, 1e3), (16, 1e8)])
def test_softmax_with_many_parameters(scale, C):
    pixels, digit = datasets.digits()
    X, y = pixels[digit < 4][:400] / scale, digit[digit < 4][:400]
    model, cost = SoftmaxRegression(C).fit(X, y), np.full(len(y), C)
    ours = references.log_objective(model.coef_, model.decision_function(X), y, cost)
    assert_exact(ours, [references.best_log_objective(X, y, cost, pinned=False)])


@pytest.mark.parametrize(("n", "k"), [(10, 60), (230, 4)], ids=["many classes", "many features"])
def test_softmax_by_lbfgs_alone(n, k, monkeypatch):
    monkeypatch.setattr(descent, "LARGEST_NEWTON", 0)
    X, y = datasets.blobs(1 + 150 // np.arange(1, k + 1), np.eye(k, n))
    model, cost = SoftmaxRegression().fit(X, y), np.ones(len(y))
    rival = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, y)
    ours = references.log_objective(model.coef_, model.decision_function(X), y, cost)
    theirs = references.log_objective(rival.coef_, rival.decision_function(X), y, cost)
    assert_exact(ours, [theirs])


@pytest.mark.parametrize(("C", "rare"), [(1e-3, 500), (1e3, 5)])
def test_squared_hinge_with_enough_rows_for_a_first_guess(C, rare):
    X, y = datasets.two_blobs(1999, rare, d=2)  # with 5, every ninth row misses the rare class
    X, signs, cost = X * [1e4, 1], 2 * y - 1, np.full(len(y), C)
    model = SVM(C, "squared_hinge").fit(X, y)
    margins = signs * model.decision_function(X)
    ours = references.svm_objective((model.coef_**2).sum(), margins, cost, 2)
    assert_exact(ours, references.svm_attempts(X, signs, cost, 2))


@pytest.mark.parametrize("C", [1e-3, 1, 1e3])
@pytest.mark.parametrize("balanced", [False, True])
def test_svm_with_enough_rows_to_merge(C, balanced):
    X, rings = datasets.abalone()
    X, signs = X * [1e5, 1, 1, 1e3, 1, 1, 1], np.where(rings >= 15, 1, -1)
    weights = np.where(balanced & (signs > 0), 10.0, 1.0)
    model = SVM(C).fit(X, signs, weights)
    margins = signs * model.decision_function(X)
    ours = references.svm_objective((model.coef_**2).sum(), margins, C * weights, 1)
    assert_exact(ours, references.svm_attempts(X, signs, C * weights, 1))


@pytest.mark.parametrize("name", RAW)
def test_enclosing_ball(name):
    X = RAW[name][0]
    centre, radius = enclosing_ball(X)
    assert np.linalg.norm(X - centre, axis=1).max() <= radius
    points = (X - X.mean(axis=0)) / radius
    m, n = points.shape
    A = np.tile(-np.eye(n + 1), (m, 1))  # (r, c - x) lies in the second-order cone
    b = np.c_[np.zeros(m), -points].ravel()
    cones = [clarabel.SecondOrderConeT(n + 1)] * m
    best = references.conic(np.zeros((n + 1, n + 1)), np.eye(n + 1)[0], A, b, cones)
    assert best[0] == pytest.approx(1, rel=1e-8)


@pytest.mark.parametrize(
    ("X", "centre", "radius"),
    [
        ([[1, 2]], [1, 2], 0),
        ([[1, 2], [1, 2]], [1, 2], 0),
        ([[0], [1], [10]], [5], 5),
        ([[0, 0], [4, 0], [0, 3], [1, 1]], [2, 1.5], 2.5),
    ],
)
def test_enclosing_ball_by_hand(X, centre, radius):
    found = enclosing_ball(X)
    assert found[0] == pytest.approx(centre, abs=1e-6)
    assert found[1] == pytest.approx(radius, rel=1e-12)
