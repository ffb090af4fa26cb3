"""No model is tested on a patient, or on a copy, that it trained on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from helpers import datasets, load_table, splits
from helpers.own_data.contest import Forest, contest, size_limit, wilson
from helpers.own_data.contest.cross_validation import outer_splits
from helpers.own_data.contest.methods import Baseline
from helpers.own_data.refusal import Refusal
from helpers.own_data.workbench import Workbench

WHO = np.repeat(np.arange(60), 6)


def visits(wobble=0.1):
    """A patient's visits are alike, and the label is drawn by chance for each patient."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 5))[WHO] + wobble * rng.normal(size=(360, 5))
    return pd.DataFrame(X).add_prefix("x").assign(label=rng.permutation(60)[WHO] % 2)


@pytest.mark.parametrize(
    "frame", [visits().assign(patient_id=WHO), visits(wobble=0)], ids=["patients", "copies"]
)
def test_labels_drawn_by_chance_score_near_a_half(frame):
    methods = {"only": ["baseline"], "more": {"trees": Forest(trees=5)}, "Cs": [1]}
    honest = contest(load_table(frame, "label"), **methods)
    flattered = contest(load_table(frame, "label", groups=False), **methods)
    assert honest.scores["trees"].mean() < 0.62 and flattered.scores["trees"].mean() > 0.9
    assert "360 rows form 60 groups" in repr(honest) and "No method is clearly" in repr(honest)


@pytest.mark.parametrize("size", ["full", "quick"])
@pytest.mark.parametrize("groups", [WHO, np.r_[0:357, 0:3]], ids=["patients", "stray copies"])
def test_no_fit_is_tested_on_a_group_that_it_saw(monkeypatch, groups, size):
    """In the outer folds, the inner ones, a sample, and the choice of the script's C."""
    monkeypatch.setattr(size_limit, "MAX_SIZE", 800)
    monkeypatch.setattr(splits, "standardise", lambda *sets: sets[-1])
    shared = []

    class Spy(Baseline):
        def fit(self, X, y):
            self.seen = set(X[:, 0])
            return super().fit(X, y)

        def predict(self, X):
            shared.append(self.seen & set(X[:, 0]))
            return super().predict(X)

    table = replace(load_table(visits(), "label"), X=groups[:, None] + 0.0, groups=groups)
    results = contest(table, size=size, only=[], more={"spy": lambda C: Spy()})
    results.best_C("spy")
    assert len(shared) == {"full": 109, "quick": 10}[size] and not any(shared)
    assert len(results.sample.y) == {"full": 360, "quick": 20}[size]


def test_a_stray_copy_leaves_the_test_rows_where_they_were():
    glass = load_table(datasets.path("glass.csv"), "type")
    ungrouped = outer_splits(glass.y, np.arange(len(glass.y)))
    for (_, test), (_, before) in zip(outer_splits(glass.y, glass.groups), ungrouped, strict=True):
        assert np.array_equal(test, before)


def test_an_interval_counts_patients_and_not_visits(capsys, figures):
    results = contest(load_table(visits().assign(patient=WHO), "label"), only=["softmax"], Cs=[1])
    results.show_recalls()
    low, high = wilson(results.recalls["softmax"][0], 30)
    assert f"({low:.2f} to {high:.2f})" in capsys.readouterr().out


def test_a_class_that_few_folds_hold_counts_in_full():
    table = load_table(visits().assign(patient=WHO, label=WHO < 2), "label")
    assert contest(table, only=["baseline"]).scores["baseline"] == pytest.approx(0.5)


def test_too_few_groups_stop_the_contest():
    table = load_table(visits().assign(patient=WHO // 15 + 1), "label")
    assert "too few groups" in table.notes[-1]
    with pytest.raises(Refusal, match="too few groups for 5 folds: only 4.*groups="):
        contest(table)


def test_the_script_has_the_comparisons_groups(tmp_path, figures):
    visits().assign(ward=WHO).to_csv(path := tmp_path / "t.csv", index=False)
    mine = Workbench()
    mine.read(path, "label", groups="ward")
    mine.contest(only=["softmax"], Cs=[1])
    exec(mine.script(), script := {})
    data = script["data"]
    scores = cross_val_score(
        script["model"], data.X, data.y, cv=script["group_folds"], scoring="balanced_accuracy"
    )
    assert scores == pytest.approx(mine.results.scores["softmax"][:5])
