"""A fit that starts from an earlier one is the fit from nothing, to the last bit."""

import numpy as np
import pytest

from harness.references import ReferenceSVM
from helpers import SVM, OneVsRest, datasets
from helpers.solvers import svm as solver
from helpers.solvers import warm_start

CENTRES = [(-2, 0), (2, 0.5), (0, 2), (0, -2)]
SETTINGS = {
    "C": [0.001, 0.5, 1, 10, 1000, np.inf],
    "gamma": [0.01, 0.2, 1, 20],
    "loss": ["hinge", "squared_hinge"],
    "class_weight": [None, {1: 5}, {0: 1000}],
}
EDITS = ["move"] * 5 + ["onto", "beside", "add", "remove", "relabel", *SETTINGS]


@pytest.fixture
def cold_fits(monkeypatch):
    """Grows by one at each run of the interior-point method."""
    problems, solve = [], solver.solve
    monkeypatch.setattr(solver, "solve", lambda problem: problems.append(problem) or solve(problem))
    return problems


def history(rng, classes, grid):
    """Points and settings, each a small edit of the last. A coarse grid makes ties."""
    X, y = datasets.blobs([rng.choice([2, 10])] * classes, CENTRES[:classes], rng.integers(1000))
    settings = {name: rng.choice(values) for name, values in SETTINGS.items()}
    for edit in rng.choice(EDITS, 12):
        i, other = rng.integers(len(y), size=2)
        spare = (y == y[i]).sum() > 1
        if edit == "move":
            X[i] += rng.normal(size=2)
        elif edit == "onto":
            X[i] = X[other]
        elif edit == "beside":
            X[i] = X[other] + 10.0 ** rng.integers(-9, -1)
        elif edit == "add":
            X, y = np.vstack([X, rng.normal(size=2)]), np.append(y, y[i])
        elif edit == "remove" and spare:
            X, y = np.delete(X, i, axis=0), np.delete(y, i)
        elif edit == "relabel" and spare:
            y[i] = (y[i] + 1) % classes
        elif edit in SETTINGS:
            settings[edit] = rng.choice(SETTINGS[edit])
        yield (X / grid).round() * grid, y, settings


def fitted(X, y, settings, start=None):
    svm = SVM(kernel="rbf", **settings)
    try:
        return (svm if y.max() == 1 else OneVsRest(svm)).fit(X, y, start=start)
    except ValueError as error:
        assert "no hard margin" in str(error)
        return None


def results(model, X):
    if model is None:
        return None
    return [
        (svm.alpha_, svm.slack_, svm.intercept_, svm.duality_gap_, svm.decision_function(X))
        for svm in getattr(model, "estimators_", [model])
    ]


@pytest.mark.filterwarnings("ignore:SVM did not converge")  # a hard margin between near twins
@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("grid", [1e-12, 0.5])
def test_no_history_changes_the_fit(classes, grid, cold_fits):
    rng = np.random.default_rng(classes)
    spared = 0
    for _ in range(12 // classes):
        last = None
        for X, y, settings in history(rng, classes, grid):
            cold_fits.clear()
            warm = fitted(X, y, settings, start=last)
            spared += not cold_fits
            np.testing.assert_equal(results(warm, X), results(fitted(X, y, settings), X))
            last = warm or last
    assert spared >= 5


@pytest.mark.parametrize(
    "settings", [{}, {"C": 0.01}, {"C": 100, "gamma": 0.2}, {"loss": "squared_hinge"}], ids=str
)
def test_a_drag_through_both_clouds_needs_one_cold_fit_and_stays_optimal(settings, cold_fits):
    X, y = datasets.two_blobs(20, 20, d=3)
    model = None
    for x in np.linspace(-4, 4, 20):
        X[-1] = x, 0.3
        model = fitted(X, y, settings, start=model)
        reference = ReferenceSVM(X, y == 1, kernel="rbf", **settings)
        assert model.decision_function(X) == pytest.approx(reference.score(X), abs=1e-3)
    assert len(cold_fits) == 1


def test_a_point_dropped_on_a_support_vector_shares_its_alpha():
    X, y = np.array([[-1.0], [1], [1.5]]), np.array([0, 1, 1])
    apart = fitted(X, y, {"C": 10})
    X[2] = X[1]
    alpha = fitted(X, y, {"C": 10}, start=apart).alpha_
    assert alpha[1:] == pytest.approx([alpha[0] / 2] * 2, rel=1e-3)


def test_a_walk_that_gives_up_leaves_the_cold_fit(monkeypatch, cold_fits):
    X, y = datasets.two_blobs(20, 20, d=3)
    far, expected = fitted(X[::-1], y, {}), fitted(X, y, {})
    cold_fits.clear()
    monkeypatch.setattr(warm_start, "MAX_STEPS", 2)
    np.testing.assert_equal(results(fitted(X, y, {}, start=far), X), results(expected, X))
    assert len(cold_fits) == 1


@pytest.mark.parametrize("model", [SVM(kernel="rbf"), OneVsRest(SVM(kernel="rbf"))], ids=repr)
def test_a_start_must_be_a_fitted_model_of_the_same_kind(model):
    for start in (model, [0.5, 0.5]):
        with pytest.raises(ValueError, match="start must be .* that has been fitted"):
            model.fit([[0], [1]], [0, 1], start=start)
