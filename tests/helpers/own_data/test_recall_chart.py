"""Lesson 7's chart and table of recalls, against scikit-learn's and SciPy's."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy.stats import norm
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness.pictures import Picture
from helpers import datasets, load_table
from helpers.own_data.contest import contest
from helpers.own_data.contest.cross_validation import outer_splits

COUNTS = {"ant": 15, "bee": 60, "cow": 30}  # their order by size is not that by name


def held_out_recalls(model, table):
    truth, said = [], []
    for train, test in outer_splits(table.y, table.groups):
        truth.extend(table.y[test])
        said.extend(model.fit(table.X[train], table.y[train]).predict(table.X[test]))
    return dict(zip(COUNTS, recall_score(truth, said, average=None)))


def interval(recall, rows):
    """Wilson's: the true shares from which this recall is 1.96 standard errors away."""
    spread = norm.ppf(0.975) ** 2 / rows
    return np.sort(np.roots([1 + spread, -2 * recall - spread, recall**2]))


def test_each_class_has_its_own_recall_and_interval_under_each_method(tmp_path, figures, capsys):
    X, y = datasets.blobs([*COUNTS.values()], [(0, 1.5), (-1, 0), (1, 0)])
    animals = np.take([*COUNTS], y)
    path = tmp_path / "farm.csv"
    pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "animal": animals}).to_csv(path, index=False)
    table = load_table(path, "animal")
    softmax = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10))
    models = {"softmax": softmax, "baseline": DummyClassifier()}
    expected = {name: held_out_recalls(model, table) for name, model in models.items()}
    assert len(set(expected["softmax"].values())) == 3

    results = contest(table, only=models, Cs=[1])
    capsys.readouterr()
    results.show_recalls(*models)
    _, heads, *lines = capsys.readouterr().out.splitlines()
    assert heads.split() == ["examples", *models]
    printed = {name: " ".join(cells) for name, *cells in map(str.split, lines)}

    [(figure, _)] = figures
    with Picture(figure) as picture:
        chart = picture.chart(x="recall", y="class (examples)")
        for animal, rows in COUNTS.items():
            height = chart.ticks("y")[f"{animal} ({rows})"]
            cells = [str(rows)]
            for method, recalls in expected.items():
                low, high = interval(recalls[animal], rows)
                [(x, y)] = [xy for xy in chart.xy(method) if round(xy[1]) == height]
                assert x == approx(recalls[animal])
                bars = chart.xy(colour=picture.colour(method), line="-")
                assert bars[bars[:, 1] == y, 0] == approx([low, high], abs=1e-4)
                cells.append(f"{recalls[animal]:.2f} ({low:z.2f} to {high:.2f})")
            assert printed[animal] == " ".join(cells)
