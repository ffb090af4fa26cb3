"""Lesson 7's project: a report on a table of the student's own, and a task in scikit-learn.

The report is marked by hand. The master repeats each rubric, which a student should see first.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from course_tools.exercises.judging.answers import InScikitLearn
from course_tools.exercises.judging.compare import numbers, show
from course_tools.exercises.judging.exercise import Exercise, OpenTask
from course_tools.exercises.judging.verdict import Wrong
from helpers import LogisticRegression, splits
from helpers.arrays import Array

_TOLERANCE = 0.003  # scikit-learn's solver stops a little short of the optimum


def _hospitals(rng: np.random.Generator, sizes: list[int]) -> tuple[Array, Array, Array]:
    """Skewed tests with missing values. Each hospital's instruments read differently."""
    hospital = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    y = (np.arange(len(hospital)) % 3 == 0).astype(int)
    bias = rng.normal(0, 0.5, (len(sizes), 3))[hospital]
    X = np.exp(rng.normal(0, 0.6, (len(y), 3)) + np.outer(y, [1, -0.8, 0.5]) + bias) * [1, 0.1, 20]
    X[rng.random(X.shape) < 0.2] = np.nan
    return X.round(3), y, hospital


def _unseen_hospital(X: Array, y: Array, hospital: Array) -> Array:
    p = np.empty(len(y))
    for left_out in np.unique(hospital):
        test = hospital == left_out
        filled = np.where(np.isnan(X), np.nanmedian(X[~test], axis=0), X)
        scaled = splits.standardise(filled[~test], filled)
        model = LogisticRegression().fit(scaled[~test], y[~test])
        p[test] = model.predict_proba(scaled[test])[:, 1]
    return p


def _with_a_slip(slip: str, X: Array, y: Array, hospital: Array) -> Array:
    from sklearn import impute, linear_model, model_selection, pipeline, preprocessing

    imputer = impute.SimpleImputer(strategy="mean" if slip == "mean" else "median")
    scaler = "passthrough" if slip == "unscaled" else preprocessing.StandardScaler()
    if slip == "imputes first":
        X = imputer.fit_transform(X)
    if slip == "prepares first":
        X = pipeline.make_pipeline(imputer, scaler).fit_transform(X)
        scaler = "passthrough"
    model = pipeline.make_pipeline(imputer, scaler, linear_model.LogisticRegression())
    if slip == "no folds":
        return model.fit(X, y).predict_proba(X)[:, 1]
    folds = list(model_selection.LeaveOneGroupOut().split(X, y, hospital))
    cv = 5 if slip == "no groups" else folds
    P = model_selection.cross_val_predict(model, X, y, cv=cv, method="predict_proba")
    if slip == "labels":
        return P.argmax(axis=1)
    return P[:, 0 if slip == "healthy" else 1]


_SLIPS = {
    "no groups": "These are ordinary folds, with each hospital on both sides. Passing `groups=` is "
    "not enough: `cv=` must be a splitter that uses them.",
    "no folds": "The model was fitted on the very patients that it judges. Cross-validate it.",
    "imputes first": "The medians were learned from all the patients, the tested ones included. "
    "Put the imputer inside the pipeline.",
    "prepares first": "The data were imputed and scaled before the split, so the tested hospital "
    "took part. Put both steps inside the pipeline.",
    "mean": "`SimpleImputer` fills with the mean unless you ask for the median.",
    "unscaled": "The features are not scaled, so the penalty treats them unequally.",
    "labels": 'These are labels. Ask for `method="predict_proba"`.',
    "healthy": "These are the probabilities of being healthy. The sick are column 1.",
}
_MISTAKES = [(partial(_with_a_slip, slip), message) for slip, message in _SLIPS.items()]


def _test_new_hospital(function: Callable[..., Any], rng: np.random.Generator) -> None:
    for sizes in ([12, 10, 14], [30, 12, 20, 9, 15, 18]):
        case = _hospitals(rng, sizes)
        result = function(*case)
        expected = _unseen_hospital(*case)
        if getattr(result, "shape", None) == (len(expected), 2):
            raise Wrong("That is both classes' probabilities. Return only the column of the sick.")
        p = numbers(result, expected.shape)
        if np.allclose(p, expected, rtol=0, atol=_TOLERANCE):
            continue
        detail = f"returned: {show(p)}\nexpected: {show(expected)}"
        for mistake, message in _MISTAKES:
            if np.allclose(p, mistake(*case), rtol=0, atol=_TOLERANCE):
                raise Wrong(message, detail)
        raise Wrong(
            f"These are not the expected probabilities for {len(sizes)} hospitals. Leave out one "
            "whole hospital at a time, impute and then scale inside the pipeline, keep the "
            "classifier's defaults, and keep the patients in their order.",
            detail,
        )


EXERCISES = [
    OpenTask(
        "7-the-table",
        "The question and the table",
        section="your-table",
        hints=[
            "Picture the moment at which the prediction is needed. Which columns exist by then?",
            "Could two rows come from the same person, object or day?",
        ],
        model_answer="""
        A forensic laboratory wants to know what kind of object a splinter of glass came from. The
        table is `glass.csv`, which comes with the course: 214 rows, 9 features and 6 classes. The
        largest class has 76 rows, and the smallest 9.

        `load_table` left out `id`, and rightly: the file is sorted by type, so the row's number
        gives the label away. It took the types' numbers as classes, which they are. The other
        columns are measured on the splinter itself, so all are known in time.

        Two rows are exact copies, so neither is tested by a model that trained on the other. The
        file does not say whether other splinters came from one pane. If they did, they fall on both
        sides of a fold, and every score below is too good.
        """,
        rubric=[
            (1, "Says who needs the prediction, and where the table came from."),
            (1, "Gives the rows, features and class counts, and answers each of the notes."),
            (
                2,
                "Checks for columns that leak the label, and for rows that are not separate cases.",
            ),
        ],
    ),
    OpenTask(
        "7-the-aim",
        "The metric, and a prediction",
        section="choose-your-aim",
        hints=[
            "Will someone act on a label, work down a list, or compute with a probability?",
            "Describe one case that the model gets wrong. Who pays, and how much?",
        ],
        model_answer="""
        The laboratory reports one type for each splinter, and has no reason to care more about
        any. The table's shares only reflect what was collected. So the metric is balanced accuracy.
        Log loss would suit a court that weighs a probability against other evidence, but it would
        let the three small classes count for little.

        I predict that the adjusted softmax will beat plain softmax. Plain softmax gives a class of
        17 splinters a low prior, so it will seldom name it, and balanced accuracy charges a sixth
        of the score for that.
        """,
        rubric=[
            (2, "Derives the metric, and any costs, from how the answers will be used."),
            (1, "Says why one of the other metrics would suit this use less well."),
            (1, "Makes a prediction with a reason from the course, whether or not it comes true."),
        ],
    ),
    OpenTask(
        "7-the-contest",
        "What the comparison shows",
        section="is-the-difference-real",
        hints=[
            "Compare each gap with its noise. For your two methods, add `only=` to `mine.contest`, "
            'as in `only=["softmax", "SMOTE"]`.',
            "Look at the widest interval. How many examples is it based on?",
        ],
        model_answer="""
        These are the lines that matter, from the quick comparison on `glass.csv`, at C = 1.

        | Method | Balanced accuracy | Gap | Noise |
        |:--|--:|--:|--:|
        | forest | 0.806 | | |
        | duplication | 0.701 | 0.105 | 0.156 |
        | adjusted softmax | 0.670 | 0.136 | 0.175 |
        | softmax | 0.557 | 0.249 | 0.151 |
        | baseline | 0.167 | 0.640 | 0.080 |

        Compared alone, the adjusted softmax leads plain softmax by 0.113, with a noise of 0.141.
        That leans towards my prediction, but does not prove it.

        The forest leads the best linear method by 0.105, inside a noise of 0.156. So a linear model
        may be enough, but 214 splinters could hide a real advantage of that size.

        The forest's largest gain over the adjusted softmax among the common types is on type 2,
        from 0.39 (0.29 to 0.51) to 0.61 (0.50 to 0.71). No type pays: type 7 stays at 0.88, and
        the rest gain. Type 6's recall of 1.00 rests on nine splinters, and could be as low as 0.70.
        """,
        rubric=[
            (1, "Pastes the results, which name the file and the metric."),
            (2, "Tells real gaps from those within the noise, and returns to the prediction."),
            (2, "Says whether a linear model is enough, and how strong that evidence is."),
            (2, "Reads the recalls with their intervals: who gains, who pays, what is too small."),
        ],
    ),
    OpenTask(
        "7-the-recommendation",
        "Your recommendation",
        section="read-the-results",
        hints=[
            "Start from the top method. Does a simpler one offer anything that is worth its gap?",
            "The score that you quote was picked from a dozen. Which way does that push it?",
        ],
        model_answer="""
        Use the forest. It came top, and the script that fits it ran and gave labels for the first
        five splinters. The adjusted softmax is within its noise, and has weights that an expert can
        inspect, but it scored 0.136 less. That is too much to give up on the chance that the gap is
        luck.

        Expect the forest to find about four in five splinters of a type, on average over the types.
        That figure is hopeful, since we chose the method after seeing its score, and it holds only
        for glass like that in the table. Three types have under 25 splinters, so their recalls
        could be far out.

        Next, collect more car windows, containers and tableware, each from a separate object. Keep
        some back, and test the forest and the adjusted softmax on them once.
        """,
        rubric=[
            (2, "Chooses a method for stated reasons, and has run its script."),
            (2, "Says in plain words what to expect on new cases, and why it may be less."),
            (2, "Names the next step that would most improve the answer."),
        ],
    ),
    Exercise(
        "7-a-new-hospital",
        "A new hospital, in scikit-learn",
        [InScikitLearn("new_hospital_probabilities", _test_new_hospital, _MISTAKES)],
        section="the-same-in-scikit-learn",
        hints=[
            "Which steps learn something from the data? Each of them belongs in the pipeline.",
            "Start from the lesson's call of `cross_val_predict`. Give it `cv=LeaveOneGroupOut()` "
            "and `groups=hospital`, and keep column 1 of what it returns.",
        ],
        solution="""
        The pipeline is cloned and refitted for each hospital that is left out, so neither the
        medians, the scaling nor the weights have seen the patients whom they judge.

        ```python
        from sklearn.impute import SimpleImputer
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler


        def new_hospital_probabilities(X, y, hospital):
            steps = SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression()
            model, cv = make_pipeline(*steps), LeaveOneGroupOut()
            P = cross_val_predict(model, X, y, groups=hospital, cv=cv, method="predict_proba")
            return P[:, 1]
        ```
        """,
    ),
]
