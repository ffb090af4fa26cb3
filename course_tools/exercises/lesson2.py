"""Lesson 2, imbalance and resampling: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import (
    Function,
    InScikitLearn,
    MultipleChoice,
    Property,
    Value,
)
from course_tools.exercises.judging.compare import numbers, show
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import NotJudged, NotTried, Wrong
from helpers import LogisticRegression, datasets, metrics, oversample, splits
from helpers.arrays import Array


def _costs(rng: Generator) -> Iterator[tuple[float, float, float]]:
    yield 9.0, 1.0, 4.0
    for _ in range(5):
        yield rng.uniform(6, 50), rng.uniform(0.5, 5), rng.uniform(1, 5)


cost_threshold = Exercise(
    "2-threshold-from-costs",
    "A threshold from costs",
    [
        Value(
            "t_nine",
            mistakes=[
                (0.9, "That makes the model slower to say yes, when misses are the dear mistake."),
                (1 / 9, "1/9 is the *odds* at which the two answers tie. Turn it into $p$."),
                (0.5, "0.5 is right only when the two mistakes cost the same."),
            ],
        ),
        Function(
            "threshold",
            cases=_costs,
            mistakes=[
                (
                    lambda miss, alarm, hit: alarm / (alarm + miss),
                    "That is the lesson's formula, in which a hit is free. Here saying yes "
                    "costs something even when it is right.",
                ),
                (
                    lambda miss, alarm, hit: alarm / (alarm + miss + hit),
                    "Check the sign of `hit`. A dearer hit makes yes less attractive, so it "
                    "must raise the threshold.",
                ),
                (
                    lambda miss, alarm, hit: (miss - hit) / (alarm + miss - hit),
                    "That is $1 - t$. A dearer miss must lower the threshold.",
                ),
                (
                    lambda miss, alarm, hit: alarm / (miss - hit),
                    "You have solved for the odds $p/(1 - p)$. Go on, and solve for $p$.",
                ),
                (
                    lambda miss, alarm, hit: (alarm + hit) / (alarm + miss),
                    "You charge `hit` for every yes. A yes is a hit only with probability $p$.",
                ),
            ],
        ),
    ],
    section="the-first-repair-move-the-threshold",
    hints=[
        "An example is rare with probability $p$. What do you expect to pay for no? And for yes?",
        r"No costs $p\,c_\text{miss}$. Yes costs $p\,c_\text{hit} + (1 - p)\,c_\text{alarm}$.",
        "Set the two costs equal, and collect the terms in $p$ on one side.",
    ],
    solution=r"""
    Saying no is expected to cost $p\,c_\text{miss}$, and saying yes
    $p\,c_\text{hit} + (1 - p)\,c_\text{alarm}$. Yes is cheaper when

    $$p\,(c_\text{miss} - c_\text{hit} + c_\text{alarm}) > c_\text{alarm}.$$

    The bracket is positive, so we may divide by it. With costs of 9, 1 and a free hit, $t = 1/10$.

    ```python
    t_nine = 1 / (1 + 9)


    def threshold(miss, alarm, hit):
        return alarm / (alarm + miss - hit)
    ```

    What counts is what a hit *saves*, $c_\text{miss} - c_\text{hit}$. As that falls to 0 the
    threshold rises to 1: there is no point in finding a case if finding it does not help.
    """,
)


def _scale_odds(p: Array, factor: float) -> Array:
    return p * factor / (p * factor + 1 - p)


def _odds(p: float) -> float:
    return p / (1 - p)


def _priors(rng: Generator) -> Iterator[tuple[Array, float, float]]:
    yield np.array([0.2, 0.5, 0.9]), 0.5, 0.1
    for _ in range(4):
        yield rng.uniform(0.01, 0.99, 6), rng.uniform(0.1, 0.4), rng.uniform(0.005, 0.08)


prior_correction = Exercise(
    "2-prior-correction",
    "Correct a probability",
    [
        Function(
            "correct",
            cases=_priors,
            mistakes=[
                (
                    lambda p, trained, real: _scale_odds(p, _odds(trained) / _odds(real)),
                    "The sign is wrong: you raise probabilities that were too high already. "
                    r"Subtract $\log r$ from the score, or divide the odds by $r$.",
                ),
                (
                    lambda p, trained, real: p * _odds(real) / _odds(trained),
                    "You divide the probability by $r$. It is the *odds* that are $r$ times too "
                    "large: a model that is certain should stay certain.",
                ),
                (
                    lambda p, trained, real: p * real / trained,
                    "You rescale $p$ by the ratio of the shares. That forgets the common class, "
                    "whose share changed too. Work with the odds.",
                ),
                (
                    lambda p, trained, real: _scale_odds(p, real / trained),
                    "You scale the odds, but by a ratio of shares. $r$ compares the values of "
                    "$m_+/m_-$, and a share is $m_+/m$.",
                ),
                (
                    lambda p, trained, real: _scale_odds(p, _odds(real)),
                    "That works only after balancing to 1:1. Use `trained` as well.",
                ),
                (
                    lambda p, trained, real: p / (1 - p) * _odds(real) / _odds(trained),
                    "These are the corrected odds. Turn them back into probabilities.",
                ),
                (
                    lambda p, trained, real: np.log(p / (1 - p) * _odds(real) / _odds(trained)),
                    "These are the corrected scores. The sigmoid turns them into probabilities.",
                ),
            ],
        )
    ],
    section="the-price-wrong-probabilities",
    hints=[
        r"A share $\pi$ means $m_+/m_- = \pi/(1 - \pi)$. By what factor $r$ did that change?",
        r"Subtracting $\log r$ from the score divides the odds $p/(1 - p)$ by $r$.",
        "Odds of $o$ are a probability of $o/(1 + o)$.",
    ],
    solution=r"""
    Write $\pi'$ for the rare share in training and $\pi$ for the real one. Resampling multiplied
    $m_+/m_-$ by

    $$r = \frac{\pi'/(1 - \pi')}{\pi/(1 - \pi)}.$$

    The true odds are $o = \frac{p}{1 - p} \cdot \frac1r$, and the true probability is $o/(1 + o)$.
    Multiply above and below by $r(1 - p)$, and that is $p/(p + r(1 - p))$.

    ```python
    def correct(p, trained, real):
        r = (trained / (1 - trained)) / (real / (1 - real))
        return p / (p + r * (1 - p))
    ```

    As a check, put in $p = \pi'$, the answer of a model that has no evidence. Out comes $\pi$.
    """,
)


def _towards(
    X: Array, y: Array, k: int, step: float = 1 / 3, first: int = 1, everyone: bool = False
) -> Array:
    """The right points by default. The options make the usual mistakes."""
    rare = X[y == 1]
    pool = X if everyone else rare
    distances = np.linalg.norm(rare[:, None] - pool, axis=2)
    nearest = distances.argsort(axis=1)[:, first : first + k]
    return (rare[:, None] + step * (pool[nearest] - rare[:, None])).reshape(-1, X.shape[1])


_SAMPLER_SLIPS: dict[str, dict[str, Any]] = {
    "Your neighbours come from both classes, so new rare points are drawn towards common ones. "
    "Search among the rare points only.": {"everyone": True},
    "Each point counts as its own nearest neighbour, so some new points are plain copies. "
    "Skip the distance of 0.": {"first": 0},
    "You step away from the neighbour. The direction is the neighbour minus the point.": {
        "step": -1 / 3
    },
    "Your points are two thirds of the way along. Start from the point, not from its neighbour.": {
        "step": 2 / 3
    },
}
_ONLY_NEW = "You return the old points too. Return only the new ones."


def _same_rows(a: Array, b: Array) -> bool:
    gaps = np.abs(a[:, None] - b).max(axis=2)
    return bool(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-6)


def _test_thirds(thirds: Callable[..., Any], rng: Generator) -> None:
    small = np.array([[0.0, 0], [1, 1], [3, 0], [4, 2], [3, 6]]), np.array([1, 0, 1, 0, 1]), 1
    larger = [
        (rng.normal(size=(30, n)), rng.permutation(np.repeat([0, 1], [22, 8])), k)
        for n, k in [(2, 3), (4, 2), (3, 5)]
    ]
    for X, y, k in [small, *larger]:
        expected = _towards(X, y, k)
        got = numbers(thirds(X, y, k))
        detail = f"X: {show(X)}\ny: {show(y)}\nneighbours: {k}\nreturned: {show(got)}"
        if got.shape == (len(X) + len(expected), X.shape[1]):
            raise Wrong(_ONLY_NEW, detail)
        if _same_rows(numbers(got, expected.shape), expected):
            continue
        for message, slip in _SAMPLER_SLIPS.items():
            if _same_rows(got, _towards(X, y, k, **slip)):
                raise Wrong(message, detail)
        raise Wrong("These are not the expected points.", f"{detail}\nexpected: {show(expected)}")


sampler = Exercise(
    "2-write-a-sampler",
    "SMOTE without dice",
    [
        Property(
            "thirds",
            _test_thirds,
            mistakes=[
                *((partial(_towards, **slip), message) for message, slip in _SAMPLER_SLIPS.items()),
                (lambda X, y, k: np.vstack([X, _towards(X, y, k)]), _ONLY_NEW),
            ],
        )
    ],
    section="resampling",
    hints=[
        "Start with `rare = X[y == 1]`. After that you need neither `X` nor `y`.",
        "For one `point`, `np.linalg.norm(rare - point, axis=1).argsort()` lists the rare points "
        "from nearest to farthest. Which point comes first?",
        "A third of the way from `point` to `other` is `point + (other - point) / 3`.",
    ],
    solution="""
    Keep the rare points, and sort them by their distance from each one in turn. The first in that
    order is the point itself, so we skip it.

    ```python
    def thirds(X, y, neighbours):
        rare, new = X[y == 1], []
        for point in rare:
            order = np.linalg.norm(rare - point, axis=1).argsort()
            for other in rare[order[1 : neighbours + 1]]:
                new.append(point + (other - point) / 3)
        return np.array(new)
    ```

    Where the classes overlap, most of a rare point's nearest points are common ones. A search over
    both classes would therefore pull most new points towards the wrong class.
    """,
)

four_measures = Exercise(
    "2-four-measures",
    "Four measures as the ratio grows",
    [
        MultipleChoice(
            "accuracy_goes",
            options={
                "a": "Accuracy rises, since saying no is nearly always right.",
                "b": "Accuracy cannot stay at 0.84: always saying no now scores 0.99.",
                "c": "The model does miss most rare points, but they are 1% of all points. What is "
                "the most that they can take off the accuracy?",
            },
        ),
        MultipleChoice(
            "recall_goes",
            options={
                "a": "Recall counts rare points only, so all the right noes do nothing for it.",
                "b": "Recall would stay if the boundary did. But the intercept falls by about "
                r"$\log 100$, and the threshold is still 0.5.",
                "c": "Recall collapses, as the boundary retreats through the rare cloud.",
            },
        ),
        MultipleChoice(
            "auc_goes",
            options={
                "a": "Extra common points are no easier to outrank than the old ones. AUC compares "
                "one rare point with one common point, however many there are.",
                "b": "AUC stays: a line suits these clouds, so only the intercept moves.",
                "c": "AUC does not collapse with the recall. It uses no threshold, only the order "
                "of the scores. Does subtracting a constant change their order?",
            },
        ),
        MultipleChoice(
            "ap_goes",
            options={
                "a": "Precision has false positives in its denominator, and there are now far more "
                "common points to produce them.",
                "b": "AP needs no threshold, like AUC, but it does depend on the mix: precision "
                "is TP / (TP + FP), and FP grows with the number of common points.",
                "c": "AP falls, since the same FPR now means far more false positives.",
            },
        ),
        MultipleChoice(
            "threshold_restores",
            options={
                "a": "AP is made from the whole precision-recall curve. A threshold only picks one "
                "point on that curve, so it cannot change AP.",
                "b": "A threshold at the prior brings the boundary back, and recall with it.",
                "c": "Only one of the two uses the threshold. The other is made from a whole "
                "curve, on which a threshold picks one point.",
                "d": "The lower intercept took the same amount from every score. What does a lower "
                "threshold do to the boundary?",
            },
        ),
    ],
    section="what-imbalance-does",
    hints=[
        "Which of the fitted numbers does the class ratio move, and in which direction?",
        "Ask two things of each measure. Does it use the threshold? Does it mix the counts of "
        "the two classes?",
    ],
    solution=r"""
    The ratio lowers the intercept by about $\log 100$, and leaves the weights nearly alone. Few
    scores stay above 0, so recall collapses, while accuracy nears the common class's share, 0.99.
    The order of the scores is the same, so the ROC curve and its area are too. At each point of
    that curve there are now 100 times as many false positives for each true one, so precision
    falls, and AP with it.

    A threshold of 0.01 undoes the shift, so recall returns. It only picks another point on the
    same precision-recall curve, so AP stays low.

    ```python
    accuracy_goes, recall_goes, auc_goes, ap_goes = "a", "c", "b", "c"
    threshold_restores = "b"
    ```

    One model has become better, worse and no different. Always say which measure you mean. The
    AUC stays because a line is the right form for these clouds. With the wrong form, or a strong
    penalty, imbalance can harm the ranking too.
    """,
)

_TEST_COPIES = (
    "A test fold holds copies. Nothing leaks, but test examples stand for the real world, and must "
    "keep its class ratio. Oversample only the training examples."
)
_UNBALANCED = (
    "The leak is gone, but so is the oversampling: the model is given unequal classes. "
    "Oversample each training set, and pass the result to `predict`."
)
_STILL_LEAKS = (
    "Test examples are still among the training examples. Oversample `X[train]` and `y[train]`, "
    "not the whole table."
)
_NOT_EVERY_ROW = "Each example should be tested exactly once. Is the `return` inside the loop?"
_WRONG_SCORE = "The folds are sound, but the result is not the mean of their balanced accuracies."


def _test_evaluate(evaluate: Callable[..., Any], rng: Generator) -> None:
    for counts in [(40, 10), (85, 15), (60, 25)]:
        y = rng.permutation(np.repeat([0, 1], counts))
        _watch_folds(evaluate, rng.choice([-1.0, 1.0], (len(y), 48)), y)


def _recognise(shown: Any, X: Array) -> Array:
    """Which rows of X these are.

    A row of X is a pattern of highs and lows, which survives any scaling of the columns. A row
    that SMOTE made has the pattern of its nearer parent.
    """
    rows = numbers(shown)
    if rows.ndim != 2 or not len(rows):
        raise Wrong("`predict` takes `X_train, y_train, X_test`, and each X is a table of rows.")
    if rows.shape[1] == X.shape[1]:
        middles = (rows.min(axis=0) + rows.max(axis=0)) / 2
        agreement = np.sign(rows - middles) @ X.T / X.shape[1]
        if agreement.max(axis=1).min() > 0.7:
            return agreement.argmax(axis=1)
    raise NotJudged(
        "The check follows each row through your folds, and cannot recognise the rows that "
        "`predict` was given. It can see through a scaling of the columns, but no other change."
    )


def _watch_folds(evaluate: Callable[..., Any], X: Array, y: Array) -> None:
    """Hand over a model that records what it is shown."""
    tested: list[int] = []
    guesses = (X[:, 0] > 0).astype(int)
    folds = []
    leaks = []
    balanced = []

    def predict(X_train: Any, y_train: Any, X_test: Any) -> Array:
        train = _recognise(X_train, X)
        test = _recognise(X_test, X)
        tested.extend(test)
        folds.append(test)
        leaks.append(np.isin(test, train).any())
        balanced.append(np.mean(numbers(y_train)) == 0.5)
        return guesses[test]

    result = numbers(evaluate(predict, X, y), ())
    if not tested:
        raise Wrong("`evaluate` never calls `predict`.")
    if any(leaks) and len(tested) > len(y):
        raise NotTried("`evaluate` still tests the model on examples that it was trained on.")
    scores = [metrics.balanced_accuracy(y[test], guesses[test]) for test in folds]
    if any(leaks):
        raise Wrong(_STILL_LEAKS)
    if len(set(tested)) < len(y):
        raise Wrong(_NOT_EVERY_ROW)
    if len(tested) > len(y):
        raise Wrong(_TEST_COPIES)
    if not all(balanced):
        raise Wrong(_UNBALANCED)
    if not np.isclose(result, np.mean(scores)):
        raise Wrong(_WRONG_SCORE)


def _evaluate(
    predict: Callable[..., Array],
    X: Array,
    y: Array,
    train_on: Callable[..., Any] = lambda X, y, rows: oversample(X[rows], y[rows]),
    test_on: Callable[..., Any] = lambda X, y: (X, y),
    summary: Callable[..., Any] = np.mean,
    folds: int = 5,
) -> float:
    """Sound by default. The options make the usual mistakes."""
    scores = []
    for train, test in splits.folds(y)[:folds]:
        X_test, y_test = test_on(X[test], y[test])
        scores.append(metrics.balanced_accuracy(y_test, predict(*train_on(X, y, train), X_test)))
    return summary(scores)


leak = Exercise(
    "2-perfect-on-noise",
    "Almost perfect on pure noise",
    [
        Property(
            "evaluate",
            _test_evaluate,
            mistakes=[
                (partial(_evaluate, test_on=oversample), _TEST_COPIES),
                (partial(_evaluate, train_on=lambda X, y, rows: (X[rows], y[rows])), _UNBALANCED),
                (partial(_evaluate, train_on=lambda X, y, rows: oversample(X, y)), _STILL_LEAKS),
                (partial(_evaluate, folds=1), _NOT_EVERY_ROW),
                (partial(_evaluate, summary=max), _WRONG_SCORE),
            ],
        )
    ],
    section="data-leakage",
    hints=[
        "Follow one rare example. How many copies has it, and in which folds do they land?",
        "Split the original examples into folds. Which examples may then be oversampled?",
    ],
    solution="""
    Oversampling turns each rare example into about 19 identical ones, and the folds are made
    afterwards. So a rare test example has twins in the training set, and the nearest neighbour
    looks up its label. Split first, and oversample each training set alone.

    ```python
    def evaluate(predict, X, y):
        scores = []
        for train, test in splits.folds(y):
            predicted = predict(*oversample(X[train], y[train]), X[test])
            scores.append(metrics.balanced_accuracy(y[test], predicted))
        return np.mean(scores)
    ```

    The score falls to about 0.5. This is a useful test for any pipeline: shuffle the labels, and
    make sure that it does no better than guessing.
    """,
)

new_population = Exercise(
    "2-a-new-population",
    "The same model, a new population",
    [
        MultipleChoice(
            "screening_recall",
            options={
                "a": "Recall is measured on the ill alone. Adding healthy people cannot raise it.",
                "b": "Recall stays: the boundary has not moved, and the ill look as they did.",
                "c": "Recall fell in the lesson because the model was fitted again, and its "
                "intercept moved. Has anything moved this model's boundary?",
            },
        ),
        MultipleChoice(
            "screening_accuracy",
            options={
                "a": "Accuracy rose in the lesson because the refitted model learnt to say no. "
                "This model has learnt nothing new. What share of the healthy does it get right?",
                "b": "Accuracy stays: it is a mix of recall and specificity, and both are 0.84.",
                "c": "There are far more false positives, but far more true negatives too. What "
                "share of the healthy does the model get right, and what share of the ill?",
            },
        ),
        MultipleChoice(
            "screening_precision",
            options={
                "a": "The extra healthy people can add false positives, but no true ones.",
                "b": "Precision mixes the two classes, so it can change while the model does not. "
                "Count the true and the false positives among 10,000 people.",
                "c": "Precision falls: 16% of the healthy are many more than 84% of the ill.",
            },
        ),
        MultipleChoice(
            "ill_at_one_half",
            options={
                "a": "That was so in the study. The model's intercept still holds the study's "
                "prior odds, which are not those of the town.",
                "b": "By what factor have the prior odds fallen? Everyone's odds fall by the same "
                "factor.",
                "c": "Odds of 1 in the study are odds of 1/99 in the town, or 1 person in 100.",
            },
        ),
    ],
    section="two-ways-to-be-wrong",
    hints=[
        "The model is not fitted again. Which measures are computed inside one class?",
        "Take 100 ill people and 9,900 healthy ones, and fill in the confusion matrix.",
    ],
    solution=r"""
    The boundary stays where it was, so the model still gets 84% of each class right. Among 100 ill
    people and 9,900 healthy ones, TP = 84, FN = 16, FP = 1,584 and TN = 8,316. Recall and accuracy
    are still 0.84, but precision is 84/1,668, or 0.05.

    The study is like an undersampled training set with $r = 99$. So the model's odds are 99 times
    too large, and its 0.5 means 1 in 100.

    ```python
    screening_recall, screening_accuracy, screening_precision = "b", "b", "c"
    ill_at_one_half = "c"
    ```

    The ratio of the *training* set moves the boundary. The ratio of the *test* set decides what
    a flag is worth.
    """,
)

fair_test = OpenTask(
    "2-design-a-fair-test",
    "Design a fair test of SMOTE",
    section="data-leakage",
    hints=[
        "Where did the test examples come from, and what was their class ratio?",
        "What is the cheapest alternative to SMOTE? Which measure does the bank really care about?",
    ],
    model_answer=r"""
    **The faults.** SMOTE ran before the split, so test examples have near-copies in the training
    set: that is data leakage. The test set is also 1:1 instead of 199:1, which inflates precision,
    and so F1, for any model. Lastly, the plain model was left at the threshold 0.5, where it seldom
    says yes.

    **The experiment.** I would split the payments into five stratified folds, with 20 frauds in
    each. Standardising and SMOTE see only the training folds, and the held-out fold keeps the real
    ratio. Both candidates use the same folds and the same $C$.

    The plain model gets the threshold from the costs, $t = 5/(5 + 245) = 0.02$. The SMOTE model
    gets the same threshold after the prior correction, with $r = 199$. I would compare their total
    costs on the held-out folds, and also their average precisions, which need no threshold.

    **The decision.** With 100 frauds, luck matters. I would repeat this with new folds, and at
    other values of $C$, and look at the difference in cost on each fold. I would adopt SMOTE only
    if its saving is large beside the spread of those differences. I expect a tie.
    """,
    rubric=[
        (1, "Names the leakage, and resamples only the training examples."),
        (1, "Sees that a 1:1 test set inflates precision and F1, and tests at the real ratio."),
        (1, "Gives the plain model a fair threshold: 0.02 from the costs, or a tuned one."),
        (1, "Compares by cost, and allows for SMOTE's inflated probabilities in its threshold."),
        (1, "Uses stratified folds or repeated splits, and judges the gap against its spread."),
    ],
)

alarms = question(
    "2-question-share-of-true-alarms",
    "A good test for a rare disease",
    MultipleChoice(
        "ill_if_flagged",
        right="c",
        options={
            "a": "90% is the recall: the share of the ill who are flagged. You are asked for the "
            "share of the flagged who are ill, which depends on how rare the disease is.",
            "b": "True and false positives would be equal if the disease struck 1 in 10. Count "
            "them among 1,000 people of whom 10 are ill.",
            "c": "Among 1,000 people there are 9 true positives and 99 false ones: 9/108 is 8%.",
            "d": "1% is the chance before the test. A flag multiplies the odds by 0.9/0.1.",
        },
    ),
    section="two-ways-to-be-wrong",
    hint="Take 1,000 people. How many are ill and flagged? How many are healthy and flagged?",
)

smote_gain = question(
    "2-question-what-smote-gained",
    "What did SMOTE gain?",
    MultipleChoice(
        "smote_gained",
        right="b",
        options={
            "a": "New points are made from the old ones, and bring no new facts. A model that told "
            "the classes apart better would have a higher AUC.",
            "b": "The same AUC suggests the same ranking. SMOTE raised every score, and a lower "
            "threshold does that without spoiling the probabilities.",
            "c": "They are worse. The model now believes that half of all cases are rare, so its "
            "odds are too high by the factor of the rebalancing.",
            "d": "Only the training set was resampled, so nothing leaked. The higher recall is "
            "real, and it is paid for in false positives.",
        },
    ),
    section="test-resampling",
    hint="Which change to a model raises its recall, and leaves the order of its scores alone?",
)

few_examples = question(
    "2-question-which-training-set",
    "Which training set?",
    MultipleChoice(
        "steadiest",
        right="d",
        options={
            "a": "Balance is not information. This set knows the rare class from 30 points, and "
            "the common class no better.",
            "b": "The extra common points make it much steadier than 30:30. But the rare class is "
            "still known from 30 points, and that limits the fit.",
            "c": "Copies are not new evidence. This is the 3,000:30 set with a class weight.",
            "d": "It has the worst ratio and the most real rare points. The ratio sets the "
            "intercept, and the number of rare points sets how well the weights are known.",
        },
    ),
    section="test-equal-ratio",
    hint="In each set, count the rare points that were really measured.",
)

_FORMULA = (
    "That is near the formula's threshold, which suits calibrated probabilities. This model's are "
    'inflated by `class_weight="balanced"`. Keep that setting, and tune the threshold for it.'
)
_DEFAULT_SCORE = (
    "That is near 0.5, the best threshold for this model's balanced accuracy, which the search "
    "maximises by default. Give it a scorer made from the costs, as `scoring=`."
)
_SWAPPED = "The costs look swapped. `miss` is the price of a sick patient who is not flagged."
_DEAREST = (
    "That is about the dearest threshold. The search maximises its scorer, so pass "
    "`greater_is_better=False` to `make_scorer`."
)


def _test_tuned_threshold(tuned_threshold: Callable[..., Any], rng: Generator) -> None:
    """Judge the threshold by its cost on many new patients, so any sound search passes."""
    for healthy, sick, miss, alarm in [(2700, 300, 2, 1), (2000, 500, 60, 3)]:
        seed = int(rng.integers(1000))
        X, y = datasets.two_blobs(healthy, sick, 2, seed)
        t = float(numbers(tuned_threshold(X, y, miss, alarm), ()))
        detail = f"{healthy}:{sick} patients, miss = {miss}, alarm = {alarm}\nreturned: {t:.3f}"
        if not 0 <= t <= 1:
            raise Wrong("A threshold lies between 0 and 1. Return `best_threshold_`.", detail)

        model = LogisticRegression(class_weight="balanced").fit(X, y)
        X_new, y_new = datasets.two_blobs(20 * healthy, 20 * sick, 2, seed + 1)
        p = model.predict_proba(X_new)[:, 1]
        # The class weights multiply the odds by healthy / sick, and so the best threshold's too.
        best = _scale_odds(np.array(alarm / (alarm + miss)), healthy / sick)
        paid, least = (
            miss * np.sum(p[y_new == 1] <= cut) + alarm * np.sum(p[y_new == 0] > cut)
            for cut in (t, best)
        )
        if paid < 1.12 * least:
            continue
        slips = {
            _FORMULA: alarm / (alarm + miss),
            _DEFAULT_SCORE: 0.5,
            _SWAPPED: float(_scale_odds(np.array(miss / (alarm + miss)), healthy / sick)),
            _DEAREST: 0.0,
        }
        nearest = min(slips, key=lambda message: abs(slips[message] - t))
        if abs(slips[nearest] - t) < 0.12:
            raise Wrong(nearest, detail)
        raise Wrong(
            "On new patients that threshold costs clearly more than the best one.",
            f"{detail}\nbest: about {best:.2f}",
        )


def _tune(
    X: Array,
    y: Array,
    miss: float,
    alarm: float,
    class_weight: str | None = "balanced",
    by_cost: bool = True,
    maximise: bool = False,
) -> float:
    """Right by default. The options make the usual mistakes."""
    from sklearn import linear_model
    from sklearn.metrics import make_scorer
    from sklearn.model_selection import TunedThresholdClassifierCV

    def cost(y: Array, flagged: Array) -> float:
        return miss * np.sum(flagged < y) + alarm * np.sum(flagged > y)

    scoring = make_scorer(cost, greater_is_better=maximise) if by_cost else "balanced_accuracy"
    model = linear_model.LogisticRegression(class_weight=class_weight)
    return TunedThresholdClassifierCV(model, scoring=scoring).fit(X, y).best_threshold_


tune = Exercise(
    "2-tune-a-threshold",
    "Tune a threshold in scikit-learn",
    [
        InScikitLearn(
            "tuned_threshold",
            _test_tuned_threshold,
            mistakes=[
                (partial(_tune, class_weight=None), _FORMULA),
                (partial(_tune, by_cost=False), _DEFAULT_SCORE),
                (lambda X, y, miss, alarm: _tune(X, y, alarm, miss), _SWAPPED),
                (partial(_tune, maximise=True), _DEAREST),
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "Start from the lesson's scikit-learn block. What must change in its model, and in `cost`?",
        "Define `cost(y, flagged)` inside your function, where it can see `miss` and `alarm`. "
        "`make_scorer(cost, greater_is_better=False)` turns it into a scorer.",
        "Fit `TunedThresholdClassifierCV(model, scoring=scorer)`, and return `best_threshold_`.",
    ],
    solution="""
    The search tries 100 thresholds on held-out folds, and keeps the one with the best score. It
    needs no calibrated probabilities, only a good ranking.

    ```python
    def tuned_threshold(X, y, miss, alarm):
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import make_scorer
        from sklearn.model_selection import TunedThresholdClassifierCV
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        def cost(y, flagged):
            return miss * (flagged < y).sum() + alarm * (flagged > y).sum()

        model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
        scorer = make_scorer(cost, greater_is_better=False)
        return TunedThresholdClassifierCV(model, scoring=scorer).fit(X, y).best_threshold_
    ```

    On the thyroid patients, at costs of 19 and 1, the answer is several times the formula's 0.05.
    The class weights have already made the model eager, and 0.05 on top of that would flag nearly
    everyone. The fitted search is itself a classifier, whose `predict` uses the tuned threshold.
    """,
)

EXERCISES = [
    cost_threshold,
    prior_correction,
    sampler,
    four_measures,
    leak,
    new_population,
    fair_test,
    alarms,
    smote_gain,
    few_examples,
    tune,
]
