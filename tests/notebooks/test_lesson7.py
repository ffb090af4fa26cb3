"""Lesson 7's suggestions, its own cells on awkward tables, and the script that they print."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import impute, linear_model, model_selection, pipeline, preprocessing

from harness.moves import Hand
from harness.own_table import NAMES, NOTEBOOK, cell, printed_by, run_on, write_table
from helpers import datasets, load_table, metrics, splits
from helpers.sliders.lesson7 import CostOfAMiss, cost_panel

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return run_on(write_table(tmp_path_factory.mktemp("l7") / "t.csv", [30, 10]), -1, SIZE="quick")


@pytest.mark.slow
@pytest.mark.parametrize(
    "counts",
    [[30, 1], [3, 30], [2, 2], [20, 3, 2, 1], [3] * 10 + [1]],
    ids=lambda counts: f"{len(counts)} classes from {min(counts)} to {max(counts)}",
)
def test_every_method_survives_tiny_classes(tmp_path, capsys, counts):
    mine = run_on(write_table(tmp_path / "t.csv", counts), -1, SIZE=None)["mine"]
    scores = mine.results.scores
    if panel := cost_panel(mine.table):
        panel.render()
    printed = capsys.readouterr().out
    assert len(scores) == 12
    assert all(((runs >= 0) & (runs <= 1)).all() for runs in scores.values())
    assert f"'kind {int(np.argmin(counts))}' ({min(counts)})" in printed or len(counts) > 10
    assert "Some folds lack a class" in printed
    assert ("No cost slider" in printed) == (len(counts) > 2 or min(counts) == 1)
    assert "undefined" not in printed and " nan" not in printed


@pytest.mark.slow
def test_names_stay_text_and_every_result_names_its_file(tmp_path, capsys):
    path = write_table(tmp_path / "$x^$ <i>.csv", [30, 8], NAMES)
    run_on(path, "Größe <$>", AIM="cost", COSTS={NAMES[1]: 4}, SIZE="quick")
    printed = capsys.readouterr().out
    assert f"{NAMES[1]!r} (8)" in printed
    for heading in ("{}, with its labels", "{}: cost per example", "Recalls on {}", "rows of {!r}"):
        assert heading.format(path.name) in printed


def suggested(start):
    """The code in the lesson's text that begins so."""
    text = "\n".join(c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type != "code")
    [code] = re.findall(f"`({re.escape(start)}[^`]*)`", text)
    return code


def leak_with(old, new):
    """The simulated file's scores, by model and way of scoring, after an edit to its cell."""
    variables = {}
    assert old in cell("visits").source
    edited = cell("visits").source.replace(old, new)
    for id in ("imports", "draw-raw-file", "prepare", "score", "three-scores"):
        exec(cell(id).source, variables)
    exec("\n".join([edited, cell("draw-leak").source, cell("check-leak").source]), variables)
    return variables["leak"][1]


@pytest.mark.slow
def test_visits_that_differ_more_still_flatter_the_tree_but_do_not_put_it_first():
    logistic, (ordinary, grouped, fresh) = leak_with("VARIATION = 0.02", "VARIATION = 0.2")
    assert max(grouped, fresh) + 0.05 < ordinary < logistic[0]


@pytest.mark.slow
def test_the_leak_goes_with_one_visit():
    ordinary, grouped, _ = leak_with("VISITS = 3", "VISITS = 1").T
    assert np.array_equal(ordinary, grouped)


def test_the_moves_on_the_cost_panel():
    hand = Hand(CostOfAMiss)

    def height_above_the_bottom():
        curve, diamond = hand.panel.costs.lines[-2:]
        return diamond.get_ydata()[0] / min(curve.get_ydata())

    plain, moved = hand.move(miss=20).values()
    assert moved["misses"] / plain["misses"] == pytest.approx(0.1, abs=0.03)
    assert moved["false alarms"] - plain["false alarms"] == pytest.approx(150, abs=10)
    assert int(moved["cost"]) < int(plain["cost"]) / 3
    assert height_above_the_bottom() < 1.03

    assert hand.move(miss=100)["from the costs"]["misses"] <= 5
    assert height_above_the_bottom() > 1.3
    curve, diamond = hand.panel.costs.lines[-2:]
    assert curve.get_xdata()[np.argmin(curve.get_ydata())] > diamond.get_xdata()[0]


def test_what_the_text_says_of_the_glass():
    results = printed_by("compare-mine")
    [gap] = re.findall(r"^adjusted softmax +\S+ +(\S+) +\S+ +within the noise", results, re.M)
    assert "Top: forest" in results and float(gap) > 0.1


def test_the_forest_leads_by_under_one_point_on_the_thyroid():
    assert 0 < float(re.search(r"by (0\.\d+)", printed_by("noise"))[1]) < 0.01


def test_a_tuned_threshold_beats_the_default_but_not_the_formula_on_unseen_patients():
    table = load_table(datasets.path("thyroid.csv"), "diagnosis")
    X, y = table.X, table.y == "hypothyroid"
    steps = impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler()
    model = pipeline.make_pipeline(*steps, linear_model.LogisticRegression())
    scores = []
    for train, test in splits.folds(y, groups=table.groups):
        inner = splits.folds(y[train], 3, groups=table.groups[train])
        tuned = model_selection.TunedThresholdClassifierCV(model, cv=inner).fit(X[train], y[train])
        p = tuned.predict_proba(X[test])[:, 1]
        rules = p > 0.5, p > y[train].mean(), tuned.predict(X[test])
        scores.append([metrics.balanced_accuracy(y[test], flagged) for flagged in rules])
    default, formula, learned = np.mean(scores, axis=0)
    assert learned > default + 0.07 and formula >= learned


def test_the_stored_script_runs_and_labels_a_new_splinter():
    exec(printed_by("print-script"), script := {"np": np})
    assert script["model"].score(script["data"].X, script["data"].y) > 0.85
    assert eval(suggested("model.predict"), script)[0] in (1, 2, 3)


def test_a_pasted_script_leaves_the_lesson_working(lesson):
    for name in lesson["mine"].results.scores:
        exec(lesson["mine"].script(name), after := dict(lesson))
        assert {key for key in lesson if after[key] is not lesson[key]} <= {"X", "y"}, name


def test_the_suggested_candidates_and_slider_work_as_written(lesson):
    [tree] = re.findall(r'\{"tree".*\}', cell("compare-mine").source)
    variables = run_on(
        datasets.path("penguins.csv"),
        "sex",
        DROP=["year"],
        MORE_METHODS=eval(tree, lesson) | eval(suggested('{"RBF"'), lesson),
    )
    scores = variables["mine"].results.scores
    assert min(scores["tree"].mean(), scores["RBF"].mean()) > 0.8
    assert isinstance(eval(suggested("cost_panel("), variables), CostOfAMiss)


def test_the_panel_holds_out_whole_patients():
    """With so many features, a model could learn each patient's label by heart."""
    rng, who = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X = rng.normal(size=(60, 50))[who] + 0.1 * rng.normal(size=(240, 50))
    panel = cost_panel(load_table(pd.DataFrame(X).assign(patient=who, label=who % 2), "label"))
    assert metrics.auc(panel.is_rare, panel.p) < 0.7


def test_the_panel_shows_the_lessons_own_probabilities():
    exec(cell("set-up-again").source + "\n" + cell("out-of-fold").source, variables := {})
    panel = CostOfAMiss()
    assert np.allclose(panel.p, variables["p_plain"], atol=1e-6)
    assert list(panel.names) == ["negative", "hypothyroid"]
