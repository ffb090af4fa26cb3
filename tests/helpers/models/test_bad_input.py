"""Bad input gets an error that names the cause, from every model and sampler."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import helpers
from helpers import SVM, DecisionTree, LogisticRegression, OneVsRest, SoftmaxRegression, splits
from helpers.solvers import descent, interior_point

X, Y = np.arange(16.0).reshape(8, 2) % 5, [0, 1] * 4
MAKERS = [LogisticRegression, SoftmaxRegression, SVM, DecisionTree, lambda: OneVsRest(SVM())]
NEED_NUMBERS = [*(make().fit for make in MAKERS), helpers.sample_attributes, helpers.smote]
CHOOSE_ROWS = [helpers.undersample, helpers.oversample, splits.train_test]
every_model = pytest.mark.parametrize("make", MAKERS)

BAD_VALUES = [
    (np.where(X == 3, np.nan, X), r"missing value \(NaN\) at X\[1, 1\]"),
    (np.where(X == 3, -np.inf, X), "infinite"),
    (X * 1e200, "huge"),
    (np.ma.masked_equal(X, 3), "missing value"),
    (pd.DataFrame(X, dtype="Float64").mask(X == 3), "issing value"),
    ([["tall", 1]] * 8, "numbers only.*tall"),
    (X + 1j, "complex"),
]
BAD_SHAPES = [
    ([], "empty"),
    (np.empty((8, 0)), "empty"),
    ([[1, 2], [3]] * 4, "differ in length"),
    (X[:, 0], "reshape"),
    (sparse.csr_matrix(X), "toarray"),
]
BAD_X = BAD_VALUES + BAD_SHAPES
BAD_Y = [
    (Y[:-1], "8 rows but y has 7"),
    ([1] * 8, "only one class"),
    (np.linspace(0, 1, 8), "measurements"),
    ([0, 1, np.nan, 1] * 2, "missing"),
    (["a", "b", None, "a"] * 2, "missing"),
    (["a", "b", np.nan, "a"] * 2, "missing"),
    (["a", 1] * 4, "mixes types"),
    (np.eye(2)[Y], "one-hot"),
    ([[0], [0, 1]] * 4, "ragged"),
    (None, "one label for each row"),
]


@pytest.mark.parametrize("take", NEED_NUMBERS + CHOOSE_ROWS)
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [(bad, Y, message) for bad, message in BAD_SHAPES]
    + [(X, bad, message) for bad, message in BAD_Y]
    + [(np.zeros((50, 1)), 3000 + 25 * np.arange(50), "measurements or identifiers")],
)
def test_bad_training_data(take, X, y, message):
    with pytest.raises(ValueError, match=message):
        take(X, y)


@pytest.mark.parametrize("take", NEED_NUMBERS)
@pytest.mark.parametrize(("bad", "message"), BAD_VALUES)
def test_bad_training_values(take, bad, message):
    with pytest.raises(ValueError, match=message):
        take(bad, Y)


@pytest.mark.parametrize("choose", CHOOSE_ROWS)
@pytest.mark.parametrize("wrap", [list, pd.DataFrame])
@pytest.mark.parametrize("cell", [np.nan, np.inf, "tall"])
def test_choosing_rows_needs_no_numbers(choose, wrap, cell):
    y = [0] * 5 + [1] * 3
    chosen = choose(wrap([[row, cell] for row in range(8)]), y)[0]
    assert chosen[:, 0].tolist() == choose(np.arange(8)[:, None], y)[0][:, 0].tolist()
    assert set(map(str, chosen[:, 1])) == {str(cell)}


@every_model
@pytest.mark.parametrize(("bad", "message"), [*BAD_X, (np.ones((2, 3)), "3 features.*expecting 2")])
def test_bad_rows_to_predict(make, bad, message):
    model = make().fit(X, Y)
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(model, method):
            with pytest.raises(ValueError, match=message):
                getattr(model, method)(bad)


@pytest.mark.parametrize(("bad", "message"), BAD_X)
def test_bad_points_for_the_ball(bad, message):
    with pytest.raises(ValueError, match=message):
        helpers.enclosing_ball(bad)


@every_model
@pytest.mark.parametrize(
    ("weights", "message"),
    [([-1] + [1] * 7, "negative"), ([np.nan] * 8, "missing"), ([1] * 7, "one weight")],
)
def test_bad_row_weights(make, weights, message):
    with pytest.raises(ValueError, match=message):
        make().fit(X, Y, weights)


@pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression, SVM])
@pytest.mark.parametrize(
    ("options", "message"),
    [({"C": C}, "C must be a number above 0") for C in (0, -1, np.nan, "1", None)]
    + [({"C": 1e300}, "too extreme"), ({"class_weight": "balance"}, "'balanced'")]
    + [({"class_weight": {1: weight}}, "negative") for weight in (-1, np.inf, "3", None)],
)
def test_bad_settings(Model, options, message):
    with pytest.raises(ValueError, match=message):
        Model(**options).fit(X, Y)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SVM(loss="squared"), "'squared_hinge'"),
        (SVM(kernel="poly"), "'rbf'"),
        (SVM(kernel="rbf", gamma="scale"), "gamma must be a number"),
        (LogisticRegression(np.inf), "finite"),
        (DecisionTree(0), "max_depth"),
        (OneVsRest(SVM), "with the brackets"),
    ],
)
def test_unknown_options(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y)


@pytest.mark.parametrize("Model", [LogisticRegression, SVM])
def test_three_classes_for_a_two_class_model(Model):
    with pytest.raises(ValueError, match="OneVsRest"):
        Model().fit(X, [0, 1, 2, 0] * 2)


@every_model
def test_using_a_model_before_fitting(make):
    with pytest.raises(ValueError, match=r"\.fit\(X, y\) first"):
        make().predict(X)
    with pytest.raises(AttributeError, match=r"\.fit\(X, y\) first"):
        _ = make().coef_


@every_model
def test_data_frames_and_their_column_order(make):
    frame, labels = pd.DataFrame(X, columns=["a", "b"]), pd.Series(["no", "yes"] * 4)
    model = make().fit(frame, labels)
    assert model.predict(frame).tolist() == make().fit(X.tolist(), list(labels)).predict(X).tolist()
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[["b", "a"]])
    with pytest.raises(ValueError, match="same order"):
        make().fit(pd.DataFrame(X), Y).predict(pd.DataFrame(X)[[1, 0]])


@pytest.mark.filterwarnings("error")
@every_model
def test_names_that_cannot_be_checked(make):
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = make().fit(*helpers.oversample(frame, Y))
    with pytest.warns(UserWarning, match="without column names.*by position"):
        model.predict(frame[["b", "a"]])
    assert np.array_equal(model.predict(pd.DataFrame(X)), model.predict(X))


def test_standardise_checks_columns_as_the_models_do():
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert np.array_equal(splits.standardise(frame, frame), splits.standardise(frame.to_numpy()))
    for other in (frame[["b", "a"]], frame[["a"]]):
        with pytest.raises(ValueError, match="same order"):
            splits.standardise(frame, other)
    with pytest.warns(UserWarning, match="by position"):
        splits.standardise(X, frame)


def test_many_classes_of_one_or_two_rows_are_not_taken_for_measurements():
    y = np.arange(32) % 20
    assert np.array_equal(SoftmaxRegression(100).fit(np.eye(32), y).predict(np.eye(32)), y)


def test_a_kernel_too_large_for_memory():
    with pytest.raises(ValueError, match="limit is 8,000 rows.*kernel='linear'"):
        SVM(kernel="rbf").fit(np.zeros((200_000, 1)), np.arange(200_000) % 2)


@pytest.mark.parametrize("make", [LogisticRegression, SoftmaxRegression, SVM, MAKERS[-1]])
def test_a_fit_that_stops_short_says_so(make, monkeypatch):
    monkeypatch.setattr(interior_point, "MAX_STEPS", 1)
    monkeypatch.setattr(descent, "MAX_NEWTON_STEPS", 1)
    with pytest.warns(RuntimeWarning, match="did not converge"):
        assert not make().fit(X, [0, 0, 1, 0, 1, 1, 0, 0]).converged_
