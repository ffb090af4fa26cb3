"""Every model works inside scikit-learn's tools, and passes its checks of an estimator."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from helpers import (
    SVM,
    DecisionTree,
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    metrics,
    splits,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:Only the class")

TWO = datasets.blobs([60, 30], [(0, 0), (3, 0)])
THREE = datasets.blobs([40, 30, 20], [(0, 0), (4, 0), (0, 4)])
FOR_MANY = [SoftmaxRegression(), DecisionTree(), OneVsRest(LogisticRegression()), OneVsRest(SVM())]
MODELS = [LogisticRegression(), SVM(), SVM(loss="squared_hinge"), SVM(kernel="rbf"), *FOR_MANY]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)
every_problem = pytest.mark.parametrize(
    ("model", "X", "y"),
    [pytest.param(model, *TWO, id=f"{model}, two") for model in MODELS]
    + [pytest.param(model, *THREE, id=f"{model}, three") for model in FOR_MANY],
)

EXPECTED_FAILURES = {
    "check_complex_data": "refused, but not in scikit-learn's exact words",
    "check_estimators_empty_data_messages": "refused, but not in scikit-learn's exact words",
    "check_dtype_object": "a dict in a cell is a ValueError, like all bad data, not a TypeError",
    "check_supervised_y_2d": "one column of labels is unambiguous, so it draws no warning",
}


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
@every_model
def test_estimator_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] != "passed"}
    failed.pop("check_array_api_input", None)  # runs only where SciPy is set up for it
    assert failed.keys() == EXPECTED_FAILURES.keys(), failed


def test_ordinary_use_does_not_import_scikit_learn():
    code = """
import sys, helpers
X, y = [[0], [1]], [0, 1]
model = helpers.OneVsRest(helpers.SVM()).set_params(estimator__C=2).fit(X, y)
model.score(X, y), model.decision_function(X), repr(model)
try:
    helpers.SVM().predict(X)
except ValueError:
    print("sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@every_problem
def test_a_cross_validated_pipeline_is_the_loop_of_the_lessons(model, X, y):
    folds, expected = splits.folds(y, 3), []
    for train, test in folds:
        fitted = clone(model).fit(splits.standardise(X[train]), y[train])
        predicted = fitted.predict(splits.standardise(X[train], X[test]))
        expected.append(metrics.accuracy(y[test], predicted))
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, X, y, cv=folds) == approx(expected)


@every_model
def test_scorers_of_rankings_and_probabilities(model):
    X, y = TWO
    pipeline, folds = make_pipeline(StandardScaler(), model), splits.folds(y, 3)[:1]
    [(train, test)] = folds
    fitted = clone(pipeline).fit(X[train], y[train])
    scores = fitted.decision_function(X[test])
    area = metrics.auc(y[test], scores)
    assert cross_val_score(pipeline, X, y, cv=folds, scoring="roc_auc") == approx([area])
    if hasattr(model, "predict_proba"):
        brier = metrics.brier(y[test], fitted.predict_proba(X[test])[:, 1])
        assert cross_val_score(pipeline, X, y, cv=folds, scoring="neg_brier_score") == approx(
            -brier
        )


def test_two_classes_have_one_score_which_is_the_second_less_the_first():
    X, y = TWO
    softmax = SoftmaxRegression().fit(X, y)
    p = softmax.predict_proba(X)
    assert softmax.decision_function(X) == approx(np.log(p[:, 1] / p[:, 0]))
    one_vs_rest = OneVsRest(SVM()).fit(X, y)
    first, second = (part.decision_function(X) for part in one_vs_rest.estimators_)
    assert one_vs_rest.decision_function(X) == approx(second - first)


def test_a_search_over_nested_settings():
    pipeline = make_pipeline(StandardScaler(), OneVsRest(SVM()))
    grid = {
        "onevsrest__estimator__C": [1e-6, 10.0],
        "onevsrest__estimator": [LogisticRegression(), SVM(kernel="rbf")],
    }
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(*THREE)
    assert [part.C for part in search.best_estimator_[-1].estimators_] == [10] * 3
    assert search.best_score_ > 0.85 and repr(pipeline[-1]) == repr(OneVsRest(SVM()))


@pytest.mark.parametrize("key", ["c", "estimator__c", "estimator__C__x", "classes_"])
def test_an_unknown_setting_is_refused(key):
    with pytest.raises(ValueError, match=f"no setting '{key}'.*estimator__C"):
        OneVsRest(SVM()).set_params(**{key: 1})


def test_nothing_of_an_earlier_fit_survives():
    X, y = TWO
    model = SVM().fit(X, y).set_params(kernel="rbf").fit(X[:, :1], y)
    assert not hasattr(model, "coef_") and model.n_features_in_ == 1
    assert model.set_params(kernel="linear", C=3).fit(X, y).coef_ == approx(SVM(3).fit(X, y).coef_)
    assert not hasattr(clone(model), "coef_")


def test_score_is_the_weighted_accuracy():
    model = DecisionTree().fit([[0], [1]], ["a", "b"])
    assert model.score([[0], [1]], ["a", "a"], sample_weight=[3, 1]) == 0.75
    with pytest.raises(ValueError, match="text"):
        model.score([[0], [1]], [0, 1])


@pytest.mark.parametrize(
    ("method", "ensemble"), [("sigmoid", False), ("isotonic", True), ("temperature", True)]
)
@every_problem
def test_calibration(model, X, y, method, ensemble):
    pipeline, folds = make_pipeline(StandardScaler(), model), StratifiedKFold(3)
    calibrated = CalibratedClassifierCV(pipeline, method=method, cv=folds, ensemble=ensemble)
    p = calibrated.fit(X, y).predict_proba(X)
    shares = np.tile(np.bincount(y) / len(y), (len(y), 1))
    assert brier_score_loss(y, p) < brier_score_loss(y, shares) / 2


@every_problem
def test_bagging_when_a_member_draws_no_row_of_a_class(model, X, y):
    kept = (y != 1) | (np.cumsum(y == 1) == 1)
    X, y = X[kept], y[kept]
    bag = BaggingClassifier(model, n_estimators=8, random_state=0).fit(X, y)
    blind = [m for m, rows in zip(bag.estimators_, bag.estimators_samples_) if 1 not in y[rows]]
    assert blind and not any(1 in member.predict(X) for member in blind)
    assert bag.predict_proba(X).sum(axis=1) == approx(1) and bag.score(X, y) > 0.9
    if y.max() == 1:
        assert roc_auc_score(y, bag.decision_function(X)) > 0.9
