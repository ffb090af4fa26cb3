"""Lesson 7's own cells on awkward tables, and the script that they print."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest

from harness.own_table import NAMES, NOTEBOOK, run_on, write_table
from helpers import datasets, load_table, metrics
from helpers.sliders.lesson7 import CostOfAMiss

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
    scores = run_on(write_table(tmp_path / "t.csv", counts), -1)["mine"].results.scores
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
    for heading in ("{}, with its labels", "{}: cost per row", "Recalls on {}", "rows of {!r}"):
        assert heading.format(path.name) in printed


def stored_script():
    [cell] = [c for c in nbformat.read(NOTEBOOK, 4).cells if "chosen" in c.metadata.get("tags", [])]
    return cell.outputs[-1].text


def test_the_stored_script_runs():
    exec(stored_script(), script := {})
    assert script["model"].score(script["data"].X, script["data"].y) > 0.85


def test_a_pasted_script_leaves_the_lesson_working(lesson):
    for name in lesson["mine"].results.scores:
        exec(lesson["mine"].script(name), after := dict(lesson))
        assert {key for key in lesson if after[key] is not lesson[key]} <= {"X", "y"}, name


def test_every_suggestion_works_as_written(lesson):
    text = "\n".join(c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type != "code")
    rbf, tree = re.findall(r'`(\{"\w+": [^`]+\})`', text)
    [pair] = re.findall(r"`(print\(contest[^`]+)`", text)
    [predict] = re.findall(r"`(model.predict[^`]+)`", text)
    variables = dict(lesson)
    wrapped = re.sub(r"SVM\(.*\)", r"OneVsRest(\g<0>)", rbf)
    for more in (rbf, wrapped, tree):
        results = eval(f"contest(mine.table, only=[], Cs=[1], more={more})", variables)
        assert list(results.scores) == results.own
    exec(pair, variables)
    exec(stored_script(), variables)
    assert eval(predict, variables)[0] in ("female", "male")


def test_the_panel_holds_out_whole_patients(lesson):
    """With so many features, a model could learn each patient's label by heart."""
    rng, who = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X = rng.normal(size=(60, 50))[who] + 0.1 * rng.normal(size=(240, 50))
    table = load_table(pd.DataFrame(X).assign(patient=who, label=who % 2), "label")
    panel = lesson["cost_panel"](table)
    assert metrics.auc(panel.is_rare, panel.p) < 0.7


def test_the_panel_counts_what_the_threshold_does(lesson):
    table = load_table(datasets.path("abalone_old.csv"), "age")
    panel = lesson["cost_panel"](table)
    assert np.allclose(panel.p, CostOfAMiss().p) and list(panel.names) == ["young", "old"]
    plain, moved = panel.render(miss=20)[1].values()
    (_, alarms), (misses, _) = metrics.confusion_matrix(table.y == "old", panel.p > 1 / 21)
    assert (moved["misses"], moved["false alarms"]) == (misses, alarms)
    assert moved["cost"] == f"{20 * misses + alarms:,}"
    assert 20 * misses + alarms < (20 * plain["misses"] + plain["false alarms"]) / 2
