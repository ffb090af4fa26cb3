"""The project's rubric and model answer, and the routes through the task in scikit-learn."""

import re

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_tools.classroom.setting.pick import cut
from course_tools.exercises.judging.exercise import OpenTask, exercises_of, find
from harness.own_table import printed_by
from helpers import datasets
from helpers.own_data.workbench import Workbench
from tests.course_tools.exercises.masters import read

REPORT = [task for task in exercises_of(7) if isinstance(task, OpenTask)]


def pipeline(**settings):
    steps = SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression(**settings)
    return make_pipeline(*steps)


def cross_validated(splitter=lambda hospital: LeaveOneGroupOut(), column=1, **settings):
    def answer(X, y, hospital):
        model, cv = pipeline(**settings), splitter(hospital)
        P = cross_val_predict(model, X, y, groups=hospital, cv=cv, method="predict_proba")
        return P[:, column]

    return {"new_hospital_probabilities": answer}


def in_a_loop(X, y, hospital):
    p = np.empty(len(y))
    for name in set(hospital):
        test = hospital == name
        p[test] = pipeline().fit(X[~test], y[~test]).predict_proba(X[test])[:, 1]
    return list(p)


HOSPITAL = "7-a-new-hospital"
WRONG = [
    (HOSPITAL, cross_validated(column=slice(None)), "both classes"),
    (HOSPITAL, cross_validated(lambda hospital: GroupKFold(3)), "one whole hospital at a time"),
    (HOSPITAL, cross_validated(class_weight="balanced"), "classifier's defaults"),
    (HOSPITAL, {"new_hospital_probabilities": lambda X, y, hospital: y}, "no use of scikit-learn"),
]
ALSO_RIGHT = [
    (HOSPITAL, {"new_hospital_probabilities": in_a_loop}),
    (HOSPITAL, cross_validated(lambda hospital: GroupKFold(len(set(hospital))))),
    (HOSPITAL, cross_validated(tol=1e-8, max_iter=1000)),
]


@pytest.mark.parametrize("task", REPORT, ids=lambda task: task.id)
def test_the_brief_shows_the_rubric_that_is_marked(task):
    [brief] = [c.source for c in read("exercises", 7).cells if f". {task.title}\n" in c.source]
    rows = re.findall(r"^\| (\d) \| (.*) \|$", brief, re.MULTILINE)
    assert [(int(points), text) for points, text in rows] == list(task.rubric)


@pytest.mark.parametrize("id", [HOSPITAL, "7-the-contest"])
def test_a_picked_task_brings_the_brief_only_if_it_is_part_of_the_report(id):
    text = "\n".join(cell.source for cell in cut("x", [id], {7: read("solutions", 7)}).cells)
    for words in ("**The brief", "**The table", "**Hand in"):
        assert (words in text) == (id != HOSPITAL)


def test_the_model_answer_quotes_what_the_lesson_and_the_hint_print():
    mine = Workbench()
    mine.read(datasets.path("glass.csv"), "type")
    mine.contest(size="quick", only=["softmax", "adjusted softmax"])
    printed = printed_by("compare-mine") + printed_by("recalls-mine") + str(mine.results)
    quoted = re.findall(r"\d\.\d+", find("7-the-contest").solution)
    assert len(quoted) > 20 and set(quoted) <= set(re.findall(r"\d\.\d+", printed))
