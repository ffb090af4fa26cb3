"""The printed script must give the model that was judged."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from harness.own_table import NAMES, write_table
from helpers import SVM, DecisionTree, OneVsRest, datasets, load_table
from helpers.own_data.contest import contest
from helpers.own_data.contest.cross_validation import build_model, prepare
from helpers.own_data.contest.methods import built_in_candidates
from helpers.own_data.script import script_for
from helpers.own_data.workbench import Workbench

pytestmark = pytest.mark.usefixtures("figures")


def every_script(path, aim, costs=None, more=None, **options):
    """Each method with its script at C = 0.1. A script needs no scores, so few are worked out."""
    table = load_table(path, -1, **options)
    results = contest(table, aim, costs=costs, only=["baseline"], Cs=[0.1], more=more)
    results = replace(results, methods=built_in_candidates(results.metric) | results.methods)
    for name, method in results.methods.items():
        if results.metric.response_method(build_model(method, 1)):
            code = script_for(results, name, path, -1, options)
            yield name, method, code.replace("n_estimators=300", "n_estimators=30")


def our_labels(model, table, X_new):
    classes, y = np.unique(table.y, return_inverse=True)
    X, rows = np.vstack([table.X, X_new]), np.arange(len(y) + len(X_new))
    fold = prepare(X, np.resize(y, len(X)), rows[: len(y)], rows[len(y) :])
    return classes[model.fit(fold.X_train, y).predict(fold.X_test)]


@pytest.mark.parametrize("costs", [None, {NAMES[0]: 2, NAMES[1]: 9}], ids=["balanced", "cost"])
@pytest.mark.parametrize("counts", [[120, 25], [25, 120], [80, 40, 4], [60, 30, 1]], ids=str)
def test_every_methods_script_predicts_as_we_do(tmp_path, counts, costs):
    path = write_table(tmp_path / "it's mine.csv", counts, NAMES)
    table = load_table(path, -1, drop=["a"])
    aim = "cost" if costs else "balanced accuracy"
    X_new = table.X + np.random.default_rng(1).normal(size=table.X.shape) * [50, 1, 0, 0]
    for name, method, code in every_script(path, aim, costs, drop=["a"]):
        exec(code, script := {})
        ours = our_labels(build_model(method, 0.1), table, X_new)
        # Where w = 0, one-vs-rest SVMs tie at -1, and LIBSVM's rounding breaks the tie.
        least = {"SVM": 0.98, "weighted SVM": 0.98, "forest": 0.7}.get(name, 1)
        assert np.mean(script["model"].predict(X_new) == ours) >= least, name


@pytest.mark.parametrize("method", [DecisionTree(3), lambda C: SVM(C, kernel="rbf")], ids=type)
def test_a_learners_own_method_is_exported(tmp_path, method):
    mine, more = Workbench(), {"it's mine": method}
    mine.read(write_table(tmp_path / "t.csv", [60, 30], NAMES), -1)
    mine.contest(only=["baseline"], more=more)
    exec(mine.script("it's mine"), script := {"MORE_METHODS": more})
    model = build_model(mine.results.methods["it's mine"], mine.results.best_C("it's mine"))
    assert all(script["model"].predict(mine.table.X) == our_labels(model, mine.table, mine.table.X))


def test_the_script_takes_the_threshold_of_the_cost_panel():
    """The rare class, old, sorts first: scikit-learn would otherwise take young as positive."""
    mine = Workbench()
    mine.read(datasets.path("abalone_old.csv"), "age")
    mine.contest("cost", costs={"old": 5}, only=["moved threshold"], Cs=[1])
    exec(mine.script(), script := {})
    p_old = script["model"].predict_proba(mine.table.X)[:, 0]
    assert np.array_equal(script["model"].predict(mine.table.X) == "old", p_old > 1 / 6)


@pytest.mark.parametrize("counts", [[40, 15], [30, 15, 10]], ids=len)
@pytest.mark.parametrize("aim", ["average precision", "log loss"])
def test_a_metric_that_judges_no_labels_exports_probabilities_or_scores(
    tmp_path, capsys, aim, counts
):
    more = {"tree": DecisionTree(3), "margins": OneVsRest(SVM())}
    scripts = list(every_script(write_table(tmp_path / "t.csv", counts), aim, more=more))
    assert len(scripts) == {"average precision": 13, "log loss": 10}[aim]
    for name, _, code in scripts:
        exec(code, {"MORE_METHODS": more})
        classes, numbers = capsys.readouterr().out.split("\n", 1)
        assert "kind 1" in classes and "kind" not in numbers and "." in numbers, name


def test_the_script_is_for_the_top_method_unless_another_is_named():
    mine = Workbench()
    mine.read(datasets.path("glass.csv"), "type")
    mine.contest(only=["adjusted softmax", "class weights"], Cs=[1])
    assert mine.results.simplest == "adjusted softmax"
    assert mine.script().startswith("# 'class weights'")
    assert mine.script("adjusted softmax").startswith("# 'adjusted softmax'")


@pytest.mark.parametrize("counts", [[20, 80], [80, 20]], ids=["sorts first", "sorts last"])
def test_the_class_that_was_ranked_gets_the_high_scores(tmp_path, capsys, counts):
    X, y = datasets.blobs(counts, [[0, 0], [2, 2]])
    np.savetxt(path := tmp_path / "t.csv", np.column_stack([X, y]), "%.3f,%.3f,%d")
    mine, more = Workbench(), {"RBF": SVM(kernel="rbf")}
    mine.read(path, -1, header=False)
    mine.contest("average precision", only=["SVM", "weighted SVM"], Cs=[1], more=more)
    rare = np.argmin(counts)
    for name in ("SVM", "weighted SVM", "RBF"):
        exec(mine.script(name), script := {"MORE_METHODS": more})
        assert roc_auc_score(y == rare, script["model"].decision_function(X)) > 0.9
        assert f"A high score means {rare}" in capsys.readouterr().out


@pytest.mark.parametrize("old, new", [("kind 1\n", "kind 0\n"), (",2.5,", ",3.5,"), ("gaps", "c")])
def test_the_script_stops_on_another_version_of_the_file(tmp_path, old, new):
    mine, path = Workbench(), write_table(tmp_path / "t.csv", [30, 10])
    mine.read(path, -1)
    mine.contest(only=["softmax"], Cs=[1])
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ValueError, match="not the t.csv that was compared"):
        exec(mine.script(), {})
