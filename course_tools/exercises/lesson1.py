"""Lesson 1, one-vs-rest: checks, hints and worked solutions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import (
    Function,
    InScikitLearn,
    MultipleChoice,
    Raises,
    Value,
)
from course_tools.exercises.judging.compare import numbers
from course_tools.exercises.judging.construct import Condition, Construct
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers import LogisticRegression, OneVsRest, SoftmaxRegression, datasets, metrics, splits
from helpers.arrays import Array

_SCORES = np.array([0.8, 0.1, 0.6])

normalise = Exercise(
    "1-normalise-scores",
    "Normalise three probabilities",
    [
        Value(
            "shares",
            mistakes=[
                (_SCORES, "These are the three you began with, and they sum to 1.5."),
                (_SCORES / 0.8, "You divided by the largest of them. The shares must sum to 1."),
                (_SCORES / 3, "You divided by the number of classes, so the shares sum to 0.5."),
                (
                    np.exp(_SCORES) / np.exp(_SCORES).sum(),
                    "You took exponentials first, as softmax does in lesson 3. Probabilities "
                    "are positive already, and exponentials change their proportions.",
                ),
            ],
        ),
        MultipleChoice(
            "gain",
            options={
                "a": "Summing to 1 is not being calibrated. A share of 0.53 is calibrated if 53% "
                "of the birds that get it belong to that class, and the division never looked at "
                "a label. Any three positive numbers can be made to sum to 1.",
                "b": "Dividing all three by one positive number keeps their order, so the "
                "same class wins as before.",
                "c": "The shares sum to 1, the same class wins, and whether they match real "
                "frequencies is still to be tested on held-out birds.",
            },
        ),
    ],
    section="the-probabilities-do-not-add-up",
    hints=[
        "To keep the proportions, divide all three by the same number $S$.",
        "The shares then sum to $(0.8 + 0.1 + 0.6)/S$. Which $S$ makes that 1?",
        "For `gain`, ask what the division used. Did it see a label? Can it change the order?",
    ],
    solution=r"""
    To keep their proportions, divide all the $p_j$ by one number $S$. The results sum to
    $\sum_j p_j / S$, which is 1 when $S = \sum_j p_j = 1.5$.

    ```python
    shares = [0.8 / 1.5, 0.1 / 1.5, 0.6 / 1.5]  # 0.533, 0.067, 0.400
    gain = "c"
    ```

    As $S > 0$, $p_j > p_l$ holds exactly when $p_j/S > p_l/S$, so no decision changes. Nor does the
    division calibrate: 0.008, 0.001 and 0.006, from three models that all reject the bird,
    give the very same shares.
    """,
)


def _class_counts(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([10, 30, 60]),)
    for k in (2, 4, 10):
        yield (rng.integers(5, 500, size=k),)


imbalance = Exercise(
    "1-imbalance-of-the-rest",
    "The imbalance that each model sees",
    [
        Value(
            "ten_classes",
            mistakes=[
                (1, "The ten classes are equal, but one model sets nine of them against one."),
                (
                    10,
                    "That counts all the images. The model's own class is not among its negatives.",
                ),
                (1 / 9, "That is positives per negative. Turn it over."),
            ],
        ),
        Function(
            "negatives_per_positive",
            cases=_class_counts,
            mistakes=[
                (lambda c: c.sum() / c, "Each ratio is 1 too large: a class is not its own rest."),
                (lambda c: c / (c.sum() - c), "Your ratios are upside down: negatives go on top."),
                (
                    lambda c: np.full(len(c), len(c) - 1),
                    "The ratio is $k - 1$ only when the classes are equal. Use their counts.",
                ),
            ],
        ),
    ],
    section="ten-classes-handwritten-digits",
    hints=[
        "With 100 images of each digit, how many does the model for 3 label yes? And no?",
        "Class $j$ has $m_j$ of the $m$ examples. Every other one is a negative for its model.",
    ],
    solution=r"""
    Model $j$ trains on all $m$ examples. Its positives are the $m_j$ of class $j$, and the other
    $m - m_j$ are negatives, so the ratio is $(m - m_j)/m_j$. With $k$ equal classes $m = k m_j$,
    and the ratio is $k - 1$.

    ```python
    ten_classes = 9


    def negatives_per_positive(counts):
        return (counts.sum() - counts) / counts
    ```

    So one-vs-rest makes imbalance out of balanced data, and more of it with every class.
    """,
)


def _clusters(rng: Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Rows on which one-vs-rest predicts the same, whatever its C."""
    for labels in ([3, 7, 9], [5, -1, 0, 2], ["pear", "fig", "plum"]):
        k = len(labels)
        rows = rng.permutation(np.arange(12 * k) % k)
        new_rows = rng.permutation(np.arange(7) % k)
        centres = 4 * np.eye(k)
        X = centres[rows] + rng.normal(0, 0.3, (len(rows), k))
        X_new = centres[new_rows] + rng.normal(0, 0.3, (len(new_rows), k))
        if k > 3:  # rows that lean only a little towards a cluster, so that no model says yes
            X_new = np.vstack([X_new, np.eye(k) + 3 / k])
        yield X, np.array(labels)[rows], X_new
    # A small class between two others. One-vs-rest masks it at ±0.65, and other methods do not.
    y = np.repeat([1, 2, 3], [100, 20, 100])
    spread = np.concatenate([np.linspace(-2.4, 2.4, count) for count in (100, 20, 100)])
    x = 3.0 * (y - 2) + spread * abs(spread) / 2.4
    yield x[:, None], y, np.array([[-3], [-0.65], [0.65], [3]])


def _scores(X: Array, y: Array, X_new: Array, labels: Iterable[Any] | None = None) -> Array:
    models = (LogisticRegression().fit(X, y == label) for label in labels or np.unique(y))
    return np.column_stack([model.decision_function(X_new) for model in models])


implement = Exercise(
    "1-write-one-vs-rest",
    "Write one-vs-rest",
    [
        Function(
            "one_vs_rest",
            cases=_clusters,
            forbidden=["OneVsRest", "OneVsRestClassifier"],
            mistakes=[
                (
                    lambda X, y, X_new: _scores(X, y, X_new).argmax(axis=1),
                    "You return column numbers. Column 0 stands for the first label, here 3: "
                    "use the numbers to index the array of labels.",
                ),
                (
                    lambda X, y, X_new: np.unique(y)[_scores(X, y, X_new).argmin(axis=1)],
                    "You pick the class that fits worst. Column 0 of `predict_proba` is the "
                    "probability of *no*; you need the largest probability of *yes*.",
                ),
                (
                    lambda X, y, X_new: np.unique(y)[(_scores(X, y, X_new) > 0).argmax(axis=1)],
                    "You compare the models' yes-or-no answers, so a point with no yes "
                    "goes to the first class. Compare their probabilities of yes.",
                ),
                (
                    lambda X, y, X_new: SoftmaxRegression().fit(X, y).predict(X_new),
                    "These are the predictions of another method, such as softmax. One-vs-rest "
                    "fits a yes-or-no model for each class, and the two differ where a small class "
                    "lies between others.",
                ),
                (
                    Raises(
                        "is out of bounds for axis",
                        lambda X, y, X_new: np.unique(y)[_scores(X, y, X_new).argmax(axis=0)],
                    ),
                    "An index is too large. If it came from `argmax`, print your table's shape: "
                    "you need the best model for each point, not the best point for each model.",
                ),
                (
                    Raises("y has only one class", lambda X, y, new: _scores(X, y, new, range(3))),
                    "A model got the same label for every point. Either the loop overwrites `y`, "
                    "so that the labels are gone by its second pass, or it looks for 0, 1, 2 "
                    "where the labels are 3, 7, 9.",
                ),
            ],
        )
    ],
    section="three-questions-make-one-classifier",
    hints=[
        "`np.unique(y)` lists the labels, and `y == label` is the yes-or-no target for one.",
        "Fit one model for each label, and collect `predict_proba(X_new)[:, 1]` from each. "
        "`np.column_stack` makes a table of them, with a column for each label.",
        "`argmax(axis=1)` gives the best column of each row. Index the labels with it.",
    ],
    solution="""
    Relabel, fit, and take the top score.

    ```python
    def one_vs_rest(X, y, X_new):
        labels = np.unique(y)
        models = [LogisticRegression().fit(X, y == label) for label in labels]
        scores = np.column_stack([model.predict_proba(X_new)[:, 1] for model in models])
        return labels[scores.argmax(axis=1)]
    ```

    `y == label` makes a new array, so `y` is intact for the next model. `argmax` returns column
    numbers, and `labels[...]` turns them into labels of any type. `decision_function` would do as
    well as `predict_proba`: the sigmoid is increasing, so both put the classes in the same order.
    """,
)

middle_class = Exercise(
    "1-shrink-the-middle-class",
    "Shrink the middle class",
    [
        MultipleChoice(
            "recall_when_equal",
            options={
                "a": "A middle class is not always masked. No line cuts it off from the rest, so "
                "its model says about 1/3 everywhere. But it need only beat the other two, and "
                "near the centre both of them say less.",
                "b": "1/3 is roughly the middle model's probability, not its recall. Its class "
                "wins wherever both outer models say less. How much of the class lies there?",
                "c": "With equal counts a flat probability of about 1/3 wins most of the centre.",
            },
        ),
        MultipleChoice(
            "recall_when_rare",
            options={
                "a": "When the class is rare, that sinks to about 30/630 and seldom wins.",
                "b": "It falls much further. The middle model says about its class's "
                "share of the points. Work that out for 30 in 630, and move the slider.",
                "c": "The class is where it was, but its model has learnt that it is rare, and "
                "gives a lower score everywhere. Move the slider and watch its region.",
            },
        ),
        MultipleChoice(
            "outer_recall",
            options={
                "a": "The outer classes lose no ground. Who takes over the middle region?",
                "b": "The outer classes take over the middle region, and with it their own strays.",
                "c": "Their points are the same, but their borders are not. Where did the outer "
                "points that were named wrongly lie, and who owns that ground now?",
            },
        ),
    ],
    section="a-class-in-the-middle",
    hints=[
        "Can one straight line put the middle class on one side and both others on the other?",
        "If no slope helps, the best that a model can do is to give every point the same "
        "probability: its class's share of the points. Where does that beat both outer models?",
        "An outer point is named wrongly when it strays into the middle region. What if there is "
        "no such region?",
    ],
    solution=r"""
    Tilting the middle model towards one outer class tilts it away from the other, so its weights
    stay near zero. It gives nearly the same probability $p$ to every point. With $m_2$ middle
    points among $m$, the log loss is $-m_2 \log p - (m - m_2)\log(1 - p)$. Its derivative,
    $-m_2/p + (m - m_2)/(1 - p)$, is zero at $p = m_2/m$.

    With equal counts $p = 1/3$, which beats both outer models across most of the middle class.
    With 30 points in 630, $p = 0.048$, and the outer models exceed that almost everywhere.

    ```python
    recall_when_equal = "c"
    recall_when_rare = "a"
    outer_recall = "b"
    ```

    The outer classes share out the middle class's ground, so their recall rises from about 0.95
    to nearly 1. If you look only at them, the model seems to have improved. These answers are for
    centres 3 apart: with more overlap, the middle class is partly masked even at equal counts.
    """,
)


def _probability_tables(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[0.1, 0.9, 0.2], [0.1, 0.2, 0.4], [0.6, 0.9, 0.1]]), np.array([3, 7, 9])
    for k in (2, 4, 6):
        yield rng.uniform(size=(40, k)) ** 2, np.sort(rng.choice(50, size=k, replace=False))


threshold_bug = Exercise(
    "1-threshold-before-argmax",
    "The first class wins too often",
    [
        Function(
            "decide",
            cases=_probability_tables,
            planted=lambda P, labels: labels[(P > 0.5).argmax(axis=1)],
            mistakes=[
                (
                    lambda s, labels: labels[np.where(s > 0.5, s, 0).argmax(axis=1)],
                    "Half mended. Birds with several yeses are right now, but a bird with "
                    "none becomes all zeros, and still goes to the first class.",
                ),
                (
                    lambda P, labels: P.argmax(axis=1),
                    "You pick the right columns, but return their numbers and not their labels.",
                ),
            ],
        )
    ],
    section="three-questions-make-one-classifier",
    hints=[
        "Work `decide` by hand on the rows `[0.1, 0.2, 0.4]` and `[0.6, 0.9, 0.1]`.",
        "When several entries tie for the largest, `argmax` returns the first. Which line makes "
        "ties out of probabilities that were different?",
    ],
    solution="""
    The threshold throws away the probabilities' sizes. `[0.1, 0.2, 0.4]` becomes three noes, and
    `[0.6, 0.9, 0.1]` two yeses and a no. Both are ties, and `argmax` gives a tie to the first.

    ```python
    def decide(P, labels):
        return labels[P.argmax(axis=1)]
    ```

    The bug hides well, as it is harmless wherever exactly one model says yes. On easy data that
    is most birds.
    """,
)


def _three_lines(rng: Generator) -> Iterator[tuple[float, float, float]]:
    yield from [(2.0, -3.0, -1.0), (2.0, -3.0, -4.0)]
    for _ in range(8):
        yield rng.uniform(0.5, 4), rng.uniform(-5, -1), rng.uniform(-5, 1)


band = Exercise(
    "1-width-of-the-middle-band",
    "When does a class vanish?",
    [
        Function(
            "band_width",
            cases=_three_lines,
            mistakes=[
                (
                    lambda w, b, c: 2 * (c - b) / w,
                    "Your width can be negative. If $c < b$, where does the middle class win?",
                ),
                (
                    lambda w, b, c: max(0, (c - b) / w),
                    "That is from the centre to one edge. The band reaches both ways.",
                ),
                (
                    lambda w, b, c: (c - b) / w,
                    "That is where the band ends on the right. Where does it begin?",
                ),
                (
                    lambda w, b, c: 2 * abs(c - b) / w,
                    "If $c < b$ the lines still cross, but between the crossings an outer class "
                    "is on top. The middle class then wins nowhere.",
                ),
                (
                    lambda w, b, c: -2 * b / w,
                    "That is where both outer models say no. The middle class must beat their "
                    "scores, so compare them with $c$ and not with 0.",
                ),
            ],
        )
    ],
    section="a-class-in-the-middle",
    hints=[
        "The sigmoid is increasing, so the largest $z$ wins. Sketch the three lines against $x$.",
        "The middle class wins where $c > wx + b$ and also $c > -wx + b$. Solve each for $x$.",
        "The two conditions give an interval. For which $c$ is it empty?",
    ],
    solution=r"""
    The sigmoid is increasing, so the class with the largest $z$ wins. As $w > 0$,

    $$\begin{aligned}
    c > wx + b &\iff x < \frac{c - b}{w}, \\
    c > -wx + b &\iff x > -\frac{c - b}{w}.
    \end{aligned}$$

    Both hold on an interval of width $2(c - b)/w$ if $c > b$, and nowhere otherwise.

    ```python
    def band_width(w, b, c):
        return max(0, 2 * (c - b) / w)
    ```

    The flat model's probability $\sigma(c)$ is its class's share of the points. As that share
    shrinks towards 0, $c$ falls without limit. Once it is below $b$, no input at all is given the
    middle label.
    """,
)

rare_end = Exercise(
    "1-rare-class-at-the-end",
    "A rare class at the end of the line",
    [
        MultipleChoice(
            "middle_curve",
            options={
                "a": "It was flat because its negatives lay equally on both sides. Where do most "
                "of them lie now?",
                "b": "Most of the middle model's negatives are on its left, so its curve rises.",
                "c": "That would be the ideal curve, but the score is linear in $x_1$ and the "
                "sigmoid always rises. Such a model cannot have a peak.",
            },
        ),
        MultipleChoice(
            "end_recall",
            options={
                "a": "A good model of its own is not enough: the class needs the *top* score. "
                "What does the middle model say at $x_1 = 3$?",
                "b": "It is worse than that. Compare what the middle model and the right-hand "
                "model say at $x_1 = 3$.",
                "c": "Over most of the rare cloud, the middle model is surer than the right one.",
            },
        ),
    ],
    section="a-class-in-the-middle",
    hints=[
        "The middle model has 300 negatives on its left and 30 on its right. Which line would you "
        "draw for it?",
        "Follow the middle model's curve out to $x_1 = 3$. The right-hand model, outnumbered 20 "
        "to 1, has to beat it there.",
    ],
    solution="""
    The middle model has 300 negatives on its left and only 30 on its right. Its best line
    separates it from the left-hand class, and accepts the loss on those 30 points. So its
    probability rises with $x_1$, and is about 0.98 at the centre of the rare cloud.

    The right-hand model is outnumbered 20 to 1, and is slow to say yes. It overtakes the middle
    model only on the far side of its own cloud.

    ```python
    middle_curve = "b"
    end_recall = "c"
    ```

    The rare class's recall varies from sample to sample, and averages under 0.2. Even at
    $C = 100$ it averages only about 0.3. So a class can be lost although its own model is good.
    One badly fitting model is enough to spoil the comparison.
    """,
)


def _recalls(X: Array, y: Array) -> Array:
    return metrics.recalls(y, OneVsRest(LogisticRegression()).fit(X, y).predict(X))


def _three_recalls(X: Array, y: Array) -> str:
    return "recalls: blue {:.2f}, orange {:.2f}, green {:.2f}".format(*_recalls(X, y))


_OUTER = [[-4, -1], [-4, 1], [-3, -1], [-3, 1], [3, -1], [3, 1], [4, -1], [4, 1]]
_LABELS = [0, 0, 0, 0, 2, 2, 2, 2, 1, 1, 1, 1, 1]

largest_lost = Exercise(
    "1-lose-the-largest-class",
    "Lose the largest class",
    [
        Construct(
            "largest_lost",
            [
                Condition(
                    lambda X, y: np.sum(y == 1) > max(np.sum(y == 0), np.sum(y == 2)),
                    "The orange class must have more points than each of the others.",
                    example={"X": [*_OUTER, [0, 0]], "y": _LABELS[:9]},
                    found=lambda X, y: "points: blue {}, orange {}, green {}".format(
                        *(np.sum(y == label) for label in range(3))
                    ),
                ),
                Condition(
                    lambda X, y: _recalls(X, y)[1] == 0,
                    "Some orange points still lie in the orange region.",
                    example={"X": _OUTER + [[0, up] for up in range(-2, 3)], "y": _LABELS},
                    found=_three_recalls,
                ),
                Condition(
                    lambda X, y: _recalls(X, y)[[0, 2]].min() == 1,
                    "The orange class is lost, but a blue or a green point is named wrongly too.",
                    example={
                        "X": [*_OUTER, *[[-4, 0], [4, 0]] * 3, [3.5, 0]],
                        "y": [*_LABELS, 1, 0],
                    },
                    found=_three_recalls,
                ),
            ],
            labels=(0, 1, 2),
            start={"X": [*_OUTER, [0, -1], [0, 0], [0, 1], [-1, 0], [1, 0]], "y": _LABELS},
        )
    ],
    section="a-class-in-the-middle",
    hints=[
        "While the orange model is flat, it says about 5/13 everywhere. Where do the other two "
        "models say more than that?",
        "The orange points need not stay together. Put some among the blue points and some among "
        "the green ones, so that their model still gains nothing from a slope.",
        "Add a fifth blue point in the middle of the blue ones, and a fifth green point likewise. "
        "Then put three orange points close round each of the two, and leave none elsewhere.",
    ],
    solution="""
    Split the orange class in two, and put one part with each of the other classes.

    ```python
    largest_lost = {
        "X": [[-4, -1], [-4, 1], [-3, -1], [-3, 1], [3, -1], [3, 1], [4, -1], [4, 1]]
        + [[-4, 0], [-3, 0], [-3.5, 0], [3, 0], [4, 0]],
        "y": [0, 0, 0, 0, 2, 2, 2, 2, 1, 1, 1, 1, 1],
    }
    ```

    The orange points lie on both sides, so their model stays nearly flat, near their share of
    5/13. In each clump the other class is in the majority, so its model says more than a half
    there, and wins. What counts is the mix of classes at each place, and not the total counts.
    """,
)

no_medium = OpenTask(
    "1-no-medium-apples",
    "Why are there no medium apples?",
    section="a-class-in-the-middle",
    hints=[
        "What accuracy could a model reach without ever saying medium? Which apples was it "
        "measured on?",
        "The lesson's panel has three sliders. How could you imitate two of them with these "
        "apples, and look at the third?",
    ],
    model_answer=r"""
    **The accuracy.** It was measured on the training apples. Also, a model that never says
    "medium" can still score 0.95, so the figure says nothing about that class.

    **Other reasons.** Medium lies between small and large, so its model is nearly flat. It can be
    masked because it overlaps its neighbours, even when it is not rare. Or $C = 0.01$ may be such
    strong regularisation that the outer models are too gentle to leave it any room.

    **The experiment.** I would hold back 30% of each grade, standardise with the training apples,
    and measure each grade's recall on the test apples. Then I would change one thing at a time.
    First, with the counts as they are, I would raise $C$ to 1 and to 100. Second, at each $C$, I
    would drop small and large training apples until all three grades have 70. With only 30 medium
    test apples, I would repeat all this over 20 seeds, and report the mean and the sd.

    **The decision.** If a larger $C$ is enough, the cause was regularisation. If recall stays low
    at equal counts and every $C$, the cause is overlap, and a better feature is more use than more
    apples. If only equal counts help, rarity is the cause. Even then, I would buy apples only if
    the model with 70 of each was not good enough.
    """,
    rubric=[
        (1, "Sees that accuracy hides a class of 5%, and was measured on the training apples."),
        (1, "Names overlap with the neighbouring grades, and strong regularisation."),
        (1, "Varies C, and evens the counts by dropping apples, one change at a time."),
        (1, "Measures each grade's recall on held-out apples, over several seeds."),
        (1, "Says which result points to which cause, and when buying apples would help."),
    ],
)

sum_of_scores = question(
    "1-question-sum-of-scores",
    "Probabilities that sum to 1.7",
    MultipleChoice(
        "why_not_one",
        right="b",
        options={
            "a": "Each model can be exactly at its optimum. No term of any loss mentions the sum, "
            "so more training will not move it to 1.",
            "b": "Each model minimises a loss of its own, and never sees what the others say.",
            "c": "A bird has one label. Two high answers mean that two models each find it more "
            "like their class than like the rest, and at most one of them is right.",
            "d": "Standardisation changes how the penalty acts and how fast descent runs. It does "
            "not connect the models, and with standardised features the sum misses 1 as well.",
        },
    ),
    section="the-probabilities-do-not-add-up",
    hint="Write down what the first model minimises. Where do the other models appear in it?",
)

unclaimed = question(
    "1-question-unclaimed-row",
    "Every model says no",
    MultipleChoice(
        "unclaimed_row",
        right="c",
        options={
            "a": "One-vs-rest has no threshold and never abstains. You could add a rule to "
            "refuse such birds, but it would be an addition of your own.",
            "b": "Class sizes have had their effect already, through the fitted intercepts. The "
            "decision looks at the scores alone.",
            "c": "The top score wins, however low it is.",
            "d": "The shares are 0.22, 0.33 and 0.44, so none passes 0.5 even then. Normalising "
            "never changes which score is the largest.",
        },
    ),
    section="three-questions-make-one-classifier",
    hint="State the one-vs-rest decision rule in one sentence. Does 0.5 appear in it?",
)

one_vs_one = question(
    "1-question-one-vs-one",
    "One-vs-one on ten digits",
    MultipleChoice(
        "one_vs_one",
        right="d",
        options={
            "a": "That is one-vs-rest: a model for each class, trained on every image.",
            "b": "That counts each pair twice. The model for 3 against 7 also serves for 7 "
            "against 3.",
            "c": "The count is right, but the model for 3 against 7 has no label to give a 5. "
            "It trains on the images of its two classes only.",
            "d": r"There are $10 \cdot 9/2 = 45$ pairs. Each model sees 100 images against 100, so "
            "equal classes stay balanced.",
        },
    ),
    section="a-class-in-the-middle",
    hint="Count the ways to choose two digits from ten. Which images can the model for a pair use?",
)


def _surveys() -> Iterator[tuple[Array, Array, Array, Array, float]]:
    """Penguins in millimetres, with few Chinstraps to learn from.

    No new bird lies near a border, where a solver's tolerance could decide its name.
    """
    for seed, chinstraps, C in [(1, 12, 1.0), (2, 12, 10.0), (3, 24, 0.1)]:
        X, X_new, y, y_new = splits.train_test(*datasets.penguins(), seed=seed)
        spare = np.flatnonzero(y == "Chinstrap")[chinstraps:]
        X, y = np.delete(X, spare, axis=0), np.delete(y, spare)
        model = OneVsRest(LogisticRegression(C)).fit(splits.standardise(X), y)
        scores = np.sort(model.decision_function(splits.standardise(X, X_new)))
        clear = scores[:, -1] - scores[:, -2] > 0.05
        yield X, y, X_new[clear], y_new[clear], C


def _survey_recalls(
    X: Array, y: Array, X_new: Array, y_new: Array, C: float, slip: str = ""
) -> Array:
    """Each species' recall, or what it becomes after one slip."""
    train, test = splits.standardise(X), splits.standardise(X, X_new)
    if slip == "unscaled":
        train, test = X, X_new
    if slip == "scaled apart":
        test = splits.standardise(X_new)
    if slip == "training birds":
        test, y_new = train, y
    binary = LogisticRegression(1.0 if slip == "default C" else C)
    model = SoftmaxRegression(C) if slip == "softmax" else OneVsRest(binary)
    named = model.fit(train, y).predict(test)
    if slip == "swapped":
        return np.array([np.mean(y_new[named == name] == name) for name in np.unique(named)])
    return metrics.recalls(y_new, named)


_SLIPS = {
    "softmax": "These are softmax's recalls, which is what scikit-learn's `LogisticRegression` "
    "fits to three classes. Put `OneVsRestClassifier` around it.",
    "unscaled": "These are the recalls of a fit in millimetres. Standardise the features first.",
    "scaled apart": "You scaled the new birds by their own mean and sd. Use those of the training "
    "birds, as a pipeline does.",
    "training birds": "These are the recalls on the training birds. Predict `X_new`.",
    "default C": "Your result is that of C = 1, whatever `C` is. Pass `C` on to the model.",
    "swapped": "These are the shares of each *prediction* that are right, called precision. "
    "`recall_score` takes the true labels first.",
}


def _same(got: Array, expected: Array) -> bool:
    return got.shape == expected.shape and np.allclose(got, expected, atol=0.006)


def _test_species_recalls(function: Callable[..., Any], rng: Generator) -> None:
    surveys = list(_surveys())
    results = [numbers(function(*survey)) for survey in surveys]
    if results[0].size == 1:
        raise Wrong("That is one number. Ask for each species' recall, with `average=None`.")
    for survey, got in zip(surveys, results):
        expected = _survey_recalls(*survey)
        if _same(got, expected):
            continue
        detail = f"C: {survey[-1]}\nreturned: {got.round(3)}\nexpected: {expected.round(3)}"
        for slip, message in _SLIPS.items():
            slipped = (_survey_recalls(*each, slip) for each in surveys)
            if all(map(_same, results, slipped)):
                raise Wrong(message, detail)
        raise Wrong(
            "These are not the three recalls. Check that you standardise, fit one-vs-rest at the "
            "given `C`, and list the species in alphabetical order.",
            detail,
        )


def _slipping(slip: str) -> Callable[..., Array]:
    def species_recalls(X: Array, y: Array, X_new: Array, y_new: Array, C: float) -> Array:
        from sklearn.utils import check_array

        return _survey_recalls(check_array(X), y, X_new, y_new, C, slip)

    return species_recalls


in_scikit_learn = Exercise(
    "1-survey-in-scikit-learn",
    "Check a survey in scikit-learn",
    [
        InScikitLearn(
            "species_recalls",
            _test_species_recalls,
            mistakes=[(_slipping(slip), message) for slip, message in _SLIPS.items()],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "You need three steps: a scaler, a yes-or-no model, and the wrapper that fits one such "
        "model for each class. `make_pipeline` joins the scaler to the wrapper.",
        "Fit the pipeline to `X` and `y`, and let it predict `X_new`. It scales them by itself.",
        "`recall_score(y_new, named, average=None)` lists the recalls in alphabetical order.",
    ],
    solution="""
    The pipeline learns the mean and the sd in `fit`, and uses them again in `predict`.

    ```python
    def species_recalls(X, y, X_new, y_new, C):
        from sklearn.linear_model import LogisticRegression as SkLogistic
        from sklearn.metrics import recall_score
        from sklearn.multiclass import OneVsRestClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        model = make_pipeline(StandardScaler(), OneVsRestClassifier(SkLogistic(C=C)))
        named = model.fit(X, y).predict(X_new)
        return recall_score(y_new, named, average=None)
    ```

    Report these three numbers beside any accuracy. The lowest shows which species the survey
    will undercount.
    """,
)

EXERCISES = [
    normalise,
    imbalance,
    implement,
    middle_class,
    threshold_bug,
    band,
    rare_end,
    largest_lost,
    no_medium,
    sum_of_scores,
    unclaimed,
    one_vs_one,
    in_scikit_learn,
]
