import numpy as np
import pytest
from pytest import approx
from sklearn import linear_model, multiclass, svm, tree

from helpers import (
    SVM,
    DecisionTree,
    LogisticRegression,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    splits,
)

BIRDS, SPECIES = datasets.penguins()
X = splits.standardise(BIRDS)
CHINSTRAP = np.where(SPECIES == "Chinstrap", "yes", "no")
ROW_WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, len(X))


def sklearn_logistic(**options):
    return linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12, **options)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(
    ("Model", "y"), [(LogisticRegression, CHINSTRAP), (SoftmaxRegression, SPECIES)]
)
def test_regression(Model, y, class_weight):
    ours = Model(3, class_weight).fit(X, y, ROW_WEIGHTS)
    theirs = sklearn_logistic(C=3, class_weight=class_weight).fit(X, y, ROW_WEIGHTS)
    assert ours.coef_ == approx(theirs.coef_) and ours.intercept_ == approx(theirs.intercept_)
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X), abs=1e-8)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_one_vs_rest(class_weight):
    ours = OneVsRest(LogisticRegression(class_weight=class_weight)).fit(X, SPECIES)
    theirs = multiclass.OneVsRestClassifier(sklearn_logistic(class_weight=class_weight))
    assert ours.predict_proba(X) == approx(theirs.fit(X, SPECIES).predict_proba(X), abs=1e-8)
    assert not hasattr(OneVsRest(SVM()), "predict_proba")


@pytest.mark.parametrize("class_weight", [None, "balanced", {"yes": 5}])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_svm(kernel, class_weight):
    options = {"C": 2, "kernel": kernel, "gamma": 0.7, "class_weight": class_weight}
    ours, theirs = SVM(**options).fit(X, CHINSTRAP), svm.SVC(tol=1e-8, **options).fit(X, CHINSTRAP)
    assert ours.decision_function(X) == approx(theirs.decision_function(X), abs=1e-3)
    assert set(ours.support_) >= set(theirs.support_)
    assert len(ours.support_) <= len(theirs.support_) + 2  # equal rows may share one α


@pytest.mark.parametrize("depth", [1, 3, None])
def test_tree(depth):
    X, y = datasets.blobs([150, 100, 50], [(0, 0), (2, 0), (0, 2)])
    weights = ROW_WEIGHTS[:300]
    theirs = tree.DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y, weights)
    assert DecisionTree(depth).fit(X, y, weights).predict_proba(X) == approx(
        theirs.predict_proba(X)
    )


def test_a_tree_deeper_than_the_recursion_limit():
    X, y = np.arange(1500.0)[:, None], np.arange(1500) % 2
    assert np.array_equal(DecisionTree().fit(X, y).predict(X), y)
