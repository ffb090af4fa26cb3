"""What the charts of counts and of scores draw, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import dummy, linear_model, model_selection, pipeline, preprocessing

from helpers import datasets, load_table
from helpers.own_data import charts
from helpers.own_data.contest import contest
from helpers.own_data.contest.cross_validation import outer_splits

GLASS = datasets.path("glass.csv")


def row_names(ax):
    """The name beside each height."""
    return {tick: label.get_text() for tick, label in zip(ax.get_yticks(), ax.get_yticklabels())}


def test_each_bar_is_as_long_as_its_class_is_large(figures):
    counts = pd.read_csv(GLASS)["type"].astype(str).value_counts()
    charts.plot_counts(load_table(GLASS, "type").y, "glass.csv")
    [(figure, title)] = figures
    [ax] = figure.axes
    names = row_names(ax)
    bars = [(names[round(bar.get_center()[1])], bar.get_width()) for bar in ax.patches]
    assert bars == list(counts.items()) and ax.yaxis_inverted()
    written = [(names[round(text.xy[1])], int(text.get_text())) for text in ax.texts]
    assert written == bars
    assert title.startswith("glass.csv") and title.endswith(f"{76 / 9:.1f}:1")


def test_each_row_has_its_own_methods_scores_and_their_mean(figures):
    table = load_table(GLASS, "type")
    softmax = linear_model.LogisticRegression(tol=1e-10, max_iter=10_000)
    models = {
        "baseline": dummy.DummyClassifier(),
        "softmax": pipeline.make_pipeline(preprocessing.StandardScaler(), softmax),
    }
    cv = outer_splits(table.y, table.groups)
    expected = {
        name: model_selection.cross_val_score(
            model, table.X, table.y, cv=cv, scoring="balanced_accuracy"
        )
        for name, model in models.items()
    }

    contest(table, only=models, Cs=[1]).plot_scores()
    [(figure, title)] = figures
    [ax] = figure.axes
    names = row_names(ax)
    drawn = {}
    for line in ax.lines:
        [row] = set(np.round(line.get_ydata()))
        drawn[names[row], line.get_label()] = line.get_xdata()
    assert len(drawn) == 4
    for name, scores in expected.items():
        assert drawn[name, "one fold"] == pytest.approx(scores)
        assert drawn[name, "mean"] == pytest.approx([scores.mean()])
    assert ax.get_xlabel() == "balanced accuracy, higher is better"
    assert title.endswith(f"from 0.17 to {expected['softmax'].mean():.2f}")
