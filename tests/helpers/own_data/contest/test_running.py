"""The comparison's scores against scikit-learn's, its verdicts and its refusals."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import impute, linear_model, metrics, model_selection, pipeline, preprocessing
from sklearn.datasets import load_breast_cancer

from harness.own_table import write_table
from helpers import (
    SVM,
    DecisionTree,
    OneVsRest,
    SoftmaxRegression,
    datasets,
    load_table,
    samplers,
    splits,
)
from helpers.own_data.contest import Forest, contest, noise, wilson
from helpers.own_data.contest.cross_validation import outer_splits
from helpers.own_data.refusal import Refusal

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def table_of(X, y):
    return load_table(pd.DataFrame(X).add_prefix("x").assign(kind=y), "kind")


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return load_table(write_table(tmp_path_factory.mktemp("t") / "t.csv", [60, 25, 15]), -1)


def reference(C):
    model = linear_model.LogisticRegression(C=C, tol=1e-10, max_iter=10_000)
    fill = impute.SimpleImputer(strategy="median", keep_empty_features=True)
    return pipeline.make_pipeline(fill, preprocessing.StandardScaler(), model)


def cost(model, X, y):
    return np.mean((model.predict(X) != y) * np.where(y == "kind 2", 7, 1))


def mean_average_precision(model, X, y):
    return metrics.average_precision_score(y[:, None] == model.classes_, model.predict_proba(X))


@pytest.mark.parametrize(
    "aim, scoring, sign",
    [
        ("balanced accuracy", metrics.get_scorer("balanced_accuracy"), 1),
        ("average precision", mean_average_precision, 1),
        ("log loss", lambda model, X, y: metrics.log_loss(y, model.predict_proba(X)), -1),
        ("cost", cost, -1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_nested_scores_are_scikit_learns(table, aim, scoring, sign):
    Cs, costs = [0.001, 1], {"kind 2": 7} if aim == "cost" else None
    ours = contest(table, aim, costs=costs, only=["softmax"], Cs=Cs).scores["softmax"]
    for score, (train, test) in zip(ours, outer_splits(table.y, table.groups), strict=True):
        search = model_selection.GridSearchCV(
            reference(1),
            {"logisticregression__C": Cs},
            scoring=lambda *args: sign * scoring(*args),
            cv=splits.folds(table.y[train], 3),
        ).fit(table.X[train], table.y[train])
        expected = scoring(search.best_estimator_, table.X[test], table.y[test])
        assert score == pytest.approx(expected, abs=1e-4)


def test_a_recall_counts_each_row_once_in_each_repeat(table):
    pairs = outer_splits(table.y, table.groups)
    guesses = [
        model_selection.cross_val_predict(reference(1), table.X, table.y, cv=repeat)
        for repeat in (pairs[:5], pairs[5:])
    ]
    expected = metrics.recall_score(np.tile(table.y, 2), np.concatenate(guesses), average=None)
    assert contest(table, only=["softmax"], Cs=[1]).recalls["softmax"] == pytest.approx(expected)


@pytest.mark.parametrize("counts", [[80, 20], [20, 80]], ids=str)
def test_average_precision_ranks_the_rare_class_wherever_it_sorts(counts):
    table = table_of(*datasets.blobs(counts, [[0, 0], [1, 1]]))
    results = contest(table, "average precision", only=["baseline", "SVM"], Cs=[1])
    assert results.scores["baseline"] == pytest.approx(0.2)
    assert f"average precision of {np.argmin(counts)}" in repr(results)
    assert results.scores["SVM"].mean() > 0.3


def test_no_held_out_row_reaches_a_fit(table):
    """Spoiling the first fold's test rows changes nothing that its fits are given."""
    spoiled = table.X.copy()
    spoiled[outer_splits(table.y, table.groups)[0][1]] = 1e6
    seen = []

    class Spy(SoftmaxRegression):
        def fit(self, X, y):
            seen[-1].append(X)
            return super().fit(X, y)

    for X in (table.X, spoiled):
        seen.append([])
        contest(replace(table, X=X), only=[], more={"spy": Spy}, Cs=[1, 10])
    same = list(map(np.array_equal, *seen))
    assert len(same) == 70 and all(same[:7]) and not all(same[7:14])


def test_the_adjusted_softmax_finds_rare_classes_and_follows_the_costs():
    table = table_of(*datasets.blobs([400, 60, 30], [[0, 0], [1, 0], [0, 1]]))
    options = {"only": ["adjusted softmax", "softmax"], "Cs": [1]}
    assert contest(table, **options).unbeaten == ["adjusted softmax"]
    recalls = contest(table, "cost", costs={1: 50}, **options).recalls["adjusted softmax"]
    assert recalls[1] > 0.9 and recalls[2] < 0.1


@pytest.mark.parametrize("method", ["SMOTE", "attribute-wise"])
def test_every_invented_row_is_from_one_town(monkeypatch, method):
    """Although the rows have been scaled, so that their ones are no longer 1."""
    sampler = {"SMOTE": "smote", "attribute-wise": "sample_attributes"}[method]
    real, towns, rng = getattr(samplers, sampler), [], np.random.default_rng(0)

    def spy(X, y, **options):
        X_new, y_new = real(X, y, **options)
        towns.extend(np.isclose(X_new[len(X) :, 1:], X[:, 1:].max(axis=0)).sum(axis=1))
        return X_new, y_new

    monkeypatch.setattr(samplers, sampler, spy)
    shops = {"x": rng.normal(size=60), "town": rng.choice([*"abcd"], 60), "y": np.arange(60) < 12}
    contest(load_table(pd.DataFrame(shops), "y"), only=[method], Cs=[1])
    assert set(towns) == {1}


@pytest.mark.parametrize("N", [5, 10, 50])
def test_the_noise_is_the_corrected_t_interval(N):
    gaps = np.random.default_rng(N).normal(size=N)
    expected = stats.t.ppf(0.975, N - 1) * np.sqrt((1 / N + 1 / 4) * gaps.var(ddof=1))
    assert noise(gaps) == pytest.approx(expected, rel=0.011)


@pytest.mark.parametrize("found, rows", [(0, 1), (7, 7), (7, 9), (300, 1000)])
def test_wilsons_interval_is_scipys(found, rows):
    expected = stats.binomtest(found, rows).proportion_ci(method="wilson")
    assert wilson(found / rows, rows) == pytest.approx(tuple(expected), abs=1e-4)


TOP, WOBBLE = np.array([0.6, 0.9, 0.7, 0.8, 0.5]), np.array([0.2, -0.2, 0.1, -0.1, 0])
WORSE, TIED = TOP - 0.05, TOP - 0.05 + WOBBLE


@pytest.mark.parametrize(
    "baseline, softmax, SMOTE, forest, simplest, verdict",
    [
        (WORSE - 0.1, TIED, TOP, TIED, "softmax", "may be enough"),
        (WORSE, WORSE, TOP, WORSE, "SMOTE", "is enough"),
        (WORSE, WORSE, WORSE, TOP, "forest", "is not enough"),
        (TIED, TOP, TOP, TOP, "softmax", "No method is clearly better"),
        (TIED, TIED - 0.01, TOP, TOP, "SMOTE", "No method is clearly better"),
    ],
)
@pytest.mark.parametrize("aim, sign", [("balanced accuracy", 1), ("log loss", -1)])
def test_verdicts(table, aim, sign, baseline, softmax, SMOTE, forest, simplest, verdict):
    scores = {"baseline": baseline, "softmax": softmax, "SMOTE": SMOTE, "forest": forest}
    results = replace(
        contest(table, aim, only=["baseline"]),
        methods=dict.fromkeys(scores),
        scores={name: sign * runs for name, runs in scores.items()},
    )
    assert results.simplest == simplest and verdict in repr(results)
    assert f"Top: {results.top}." in repr(results)
    assert ("Take it, unless" in repr(results)) == (simplest != results.top)


def test_an_rbf_candidates_gamma_follows_the_table_unless_it_was_chosen():
    more = {
        "RBF": lambda C: SVM(C, kernel="rbf", class_weight="balanced"),
        "wrapped": OneVsRest(SVM(kernel="rbf")),
        "chosen": SVM(kernel="rbf", gamma=1.0),
    }
    X, y = load_breast_cancer(return_X_y=True)
    results = contest(table_of(X[::3], y[::3]), only=[], Cs=[1], more=more)
    means = {name: scores.mean() for name, scores in results.scores.items()}
    assert min(means["RBF"], means["wrapped"]) > 0.9 and means["chosen"] < 0.6
    assert "1/30" in repr(results) and more["wrapped"].estimator.gamma == 1


def test_the_forests_probabilities_are_never_zero():
    X, y = datasets.blobs([50, 20, 1], [[0, 0], [9, 9], [9, 0]])
    P = Forest().fit(X, y).predict_proba(X)
    assert P.min() > 0 and np.allclose(P.sum(axis=1), 1) and np.mean(P.argmax(axis=1) == y) > 0.95


def test_a_method_with_no_probabilities_is_left_out_of_log_loss_and_named(table):
    results = contest(table, "log loss", only=["softmax", "SVM"], Cs=[1])
    assert list(results.scores) == ["softmax"] and "no probabilities: 'SVM'" in repr(results)


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"aim": "accuracy"}, "no metric 'accuracy'"),
        ({"aim": "cost"}, "as in COSTS = {'kind 2': 20}"),
        ({"more": {"tree": DecisionTree}}, "give the model itself"),
        ({"costs": {"kind 0": 2}}, "only with AIM"),
        ({"aim": "cost", "costs": {"old": 2}}, "names 'old', but the classes are 'kind 0'"),
        ({"aim": "cost", "costs": {"kind 0": -1}}, "above 0"),
        ({"size": "small"}, "SIZE must be"),
        ({"only": ["smote"]}, "no candidate 'smote'"),
        ({"more": {"SVM": DecisionTree()}}, "another name"),
        ({"more": {"mine": "tree"}}, "fit and predict"),
        ({"more": {"mine": SoftmaxRegression(C=-1)}}, "'mine' failed on t.csv"),
        ({"aim": "log loss", "only": ["SVM"]}, "None of these"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(table, settings, cause):
    with pytest.raises(Refusal, match=cause):
        contest(table, **settings)
