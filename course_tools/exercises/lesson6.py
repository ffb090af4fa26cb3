"""Lesson 6, the class-weighted SVM: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from functools import partial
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
from helpers import SVM, datasets, splits
from helpers.arrays import Array

_ROUNDING = 1e-6


def _counts_and_prices(rng: Generator) -> Iterator[tuple[int, int, float, float]]:
    yield from [(100, 10, 1.0, 2.0), (100, 10, 1.0, 50.0)]
    for _ in range(6):
        common = int(rng.integers(50, 500))
        rare = int(rng.integers(2, 50))
        yield common, rare, rng.uniform(0.1, 2), rng.uniform(1, 40)


pull = Exercise(
    "6-bound-the-total-force",
    "How hard can the common class pull?",
    [
        Function(
            "pull_limit",
            cases=_counts_and_prices,
            mistakes=[
                (
                    lambda m_minus, m_plus, C_minus, C_plus: m_minus * C_minus,
                    r"That adds up the common points' own bounds. Use $\sum_i \alpha_i y_i = 0$ "
                    "too: they can pull only as hard as the rare points pull back.",
                ),
                (
                    lambda m_minus, m_plus, C_minus, C_plus: m_plus * C_plus,
                    "That is the limit while the rare class is the weaker. With a huge $C_+$, "
                    "the common points reach their own bounds first.",
                ),
                (
                    lambda m_minus, m_plus, C_minus, C_plus: max(
                        m_minus * C_minus, m_plus * C_plus
                    ),
                    "Both bounds hold at once, so the smaller one decides.",
                ),
            ],
        ),
        Value(
            "most_with_slack",
            mistakes=[
                (2000, "That is the total pull. How much of it does one point with slack use?"),
                (100, "That holds at equal prices. Here one rare point can balance several."),
                (10_000, "If they all had slack, the rare points could not balance their pull."),
                (25, "The weight ratio is upside down: the rare points are the stronger ones."),
            ],
        ),
    ],
    section="what-changes-in-the-dual",
    hints=[
        r"Each class's total $\alpha$ is at most its count times its price. How are the two totals "
        "related?",
        r"By the KKT cases, what is $\alpha_i$ for a common point with slack? How many such points "
        "fit within the limit?",
    ],
    solution=r"""
    The box constraint gives $\sum_\text{common} \alpha_i \le m_- C_-$ and
    $\sum_\text{rare} \alpha_i \le m_+ C_+$. The two sums are equal, so each obeys both bounds.

    A common point with slack has $\alpha_i = C_-$. At most $m_+ C_+ / C_-$ of them fit in the
    total.

    ```python
    def pull_limit(m_minus, m_plus, C_minus, C_plus):
        return min(m_minus * C_minus, m_plus * C_plus)


    most_with_slack = 100 * 20 / 5
    ```

    Every false alarm has slack. So this SVM raises at most 400 false alarms on its training points,
    wherever they lie, and even if there were a million of them.
    """,
)


def _shares_and_prices(rng: Generator) -> Iterator[tuple[float, float, float]]:
    yield 0.25, 1.0, 9.0
    for _ in range(6):
        yield rng.uniform(0.02, 0.98), rng.uniform(0.1, 3), rng.uniform(1, 20)


def _best_score(p: float, C_minus: float, C_plus: float) -> float:
    return (p * C_plus - (1 - p) * C_minus) / (p * C_plus + (1 - p) * C_minus)


threshold = Exercise(
    "6-implied-threshold",
    "The threshold under squared slack",
    [
        Function(
            "best_score",
            cases=_shares_and_prices,
            mistakes=[
                (
                    lambda p, C_minus, C_plus: np.sign(_best_score(p, C_minus, C_plus)),
                    "That is the plain hinge's answer. With squares the cost is a parabola, and "
                    "its lowest point lies between $-1$ and $1$.",
                ),
                (
                    lambda p, C_minus, C_plus: _best_score(p, C_plus, C_minus),
                    "The prices are swapped. The rare points, a share $p$, pay $C_+$.",
                ),
                (
                    lambda p, C_minus, C_plus: -_best_score(p, C_minus, C_plus),
                    "The sign is wrong. Where every point is rare, the best score is $+1$.",
                ),
                (
                    lambda p, C_minus, C_plus: p * C_plus - (1 - p) * C_minus,
                    "That has the right sign, but it can lie beyond $\\pm 1$. When you set the "
                    "derivative to zero, what multiplies $z$? Divide by it.",
                ),
            ],
        ),
        Value(
            "implied_threshold",
            mistakes=[
                (0.8, "That is inverted. Costly misses should make us say rare *sooner*."),
                (0.25, "That is the odds $p/(1 - p)$ at the threshold. Solve for $p$."),
                (1 / 9, "The common class has a class weight too: the ratio is 4, not 8."),
                (1 / 3, "The slack is squared, but the prices are not: take no square root."),
            ],
        ),
    ],
    section="the-threshold-that-class-weights-imply",
    hints=[
        r"Between $-1$ and $1$ the cost is $p C_+ (1 - z)^2 + (1 - p) C_- (1 + z)^2$.",
        "Set its derivative to zero and solve for $z$. Then ask which $p$ makes that $z$ zero.",
    ],
    solution=r"""
    As with the hinge, nothing is gained beyond $\pm 1$. Between them the derivative is

    $$-2 p C_+ (1 - z) + 2 (1 - p) C_- (1 + z),$$

    which is zero at

    $$z = \frac{p C_+ - (1 - p) C_-}{p C_+ + (1 - p) C_-}.$$

    That is positive when $p > C_- / (C_- + C_+)$.

    ```python
    def best_score(p, C_minus, C_plus):
        return (p * C_plus - (1 - p) * C_minus) / (p * C_plus + (1 - p) * C_minus)


    implied_threshold = 2 / (2 + 8)
    ```

    The threshold is the hinge's. But this score rises smoothly with $p$, where the hinge's jumps.
    """,
)


def _weighted_rows(rng: Generator) -> Iterator[tuple[Any, ...]]:
    X = np.array([[-2.0], [0.5], [0.0]])
    y = np.array([-1, -1, 1])
    yield np.array([1.0]), 0.5, X, y, 2.0, np.array([1, 1, 3])
    for m, n in [(8, 2), (30, 4)]:
        X = rng.normal(size=(m, n))
        y = rng.choice([-1, 1], m)
        yield rng.normal(size=n), rng.normal(), X, y, rng.uniform(0.2, 5), rng.integers(0, 6, m)
    # No number of copies can stand for these sample weights.
    yield rng.normal(size=n), rng.normal(), X, y, 1.0, rng.uniform(0, 3, m)


def _objective(total: Callable[[Array, Array], Any]) -> Callable[..., float]:
    """J, with `total(row_weights, 1 - y·z)` as its weighted sum of slacks."""
    return lambda w, b, X, y, C, row_weights: (
        w @ w / 2 + C * total(row_weights, 1 - y * (X @ w + b))
    )


copies = Exercise(
    "6-weights-equal-copies",
    "Sample weights in place of copies",
    [
        Function(
            "weighted_objective",
            cases=_weighted_rows,
            mistakes=[
                (
                    Raises(
                        "Cannot cast array data",
                        _objective(lambda weights, short: short.clip(0).repeat(weights).sum()),
                    ),
                    "You make the copies after all, and no point can be copied 2.5 times. What "
                    "would the copies add to $J$?",
                ),
                (
                    _objective(lambda weights, short: np.average(short.clip(0), weights=weights)),
                    "You average over the copies. Copying changes $m$, so a mean makes every "
                    "other point cheaper. $J$ holds a sum.",
                ),
                (
                    _objective(lambda weights, short: np.mean(weights * short.clip(0))),
                    "You divide by the number of points, which copying would change. Use a sum.",
                ),
                (
                    _objective(lambda weights, short: short.clip(0).sum()),
                    "The sample weights are not used. Each one multiplies its own point's slack.",
                ),
                (
                    _objective(lambda weights, short: weights @ short),
                    "Some of your slacks are negative. A point beyond the margin earns no refund.",
                ),
                (
                    _objective(lambda weights, short: (1 - weights * (1 - short)).clip(0).sum()),
                    "You multiply the score by the sample weight. A copy has the same score as its "
                    "original: it is the slack that is paid again.",
                ),
            ],
        )
    ],
    section="a-price-for-each-row",
    hints=[
        r"Find all the slacks at once: $\xi_i = \max(0, 1 - y_i z_i)$, with `np.maximum`.",
        "Three copies of a point pay its slack three times. Does the penalty change?",
    ],
    solution="""
    Each copy pays the same slack again, and the penalty is paid once.

    ```python
    def weighted_objective(w, b, X, y, C, row_weights):
        slack = np.maximum(0, 1 - y * (X @ w + b))
        return w @ w / 2 + C * row_weights @ slack
    ```

    A mean would divide by a number that grows with the copies. That is the same as lowering $C$,
    so the model would change in a second way that nobody asked for.
    """,
)

separable = Exercise(
    "6-weights-on-separable-data",
    "Three ways to help ten points",
    [
        MultipleChoice(
            "after_weighting",
            options={
                "a": "Class weights recentre a boundary by raising the price of slack. How much "
                "slack do these ten points have?",
                "b": "It would overshoot if the clouds overlapped. Here no rare point is inside "
                "the margin, so its price is multiplied by zero.",
                "c": "No point has slack, so a higher price changes nothing.",
            },
        ),
        MultipleChoice(
            "what_recentres",
            options={
                "a": "Fifty copies of a point are a sample weight of 50. The counts look equal, "
                "but the nearest rare point is where it was.",
                "b": "Only new rare points can reach further into the gap.",
                "c": r"No $\alpha$ has reached its bound, so this is the hard margin already. "
                "A larger $C$ gives the same line.",
            },
        ),
    ],
    section="test-pushing",
    hints=[
        r"Which term of $J$ does $C_+$ multiply? What is that term's value here?",
        "A hard margin depends on the nearest points of the two classes. What can change those?",
    ],
    solution=r"""
    The unweighted fit has no slack, so raising $C_+$ leaves its $J$ as it was. No other line's $J$
    can fall when a price rises. So the same line is still the best. Copies are sample weights, and
    a larger $C$ is a higher price too, so the argument covers them as well.

    ```python
    after_weighting = "c"
    what_recentres = "b"
    ```

    With 500 real points in each class, both reach about equally far into the gap.
    """,
)

coverage = Exercise(
    "6-missing-sub-topic",
    "Science without space",
    [
        MultipleChoice(
            "with_more_weight",
            options={
                "a": "More weight does not cure it. It raises the price of the medicine posts' "
                "slack, and once that slack is zero there is nothing left to buy.",
                "b": "At a weight ratio of 1,000 the medicine posts already have no slack.",
                "c": "The threshold formula suggests so, but it is about places where the classes "
                "mix. With 2,000 words the model can fit every medicine post without giving up "
                "politics, and then it stops.",
            },
        ),
        MultipleChoice(
            "with_fewer_posts",
            options={
                "a": "There are fewer posts, but count was not the trouble. Which of the two "
                "training sets ever shows the word *orbit* on the positive side?",
                "b": "Medicine posts say little about space. A few dozen space posts bring in a "
                "whole vocabulary that no class weight could.",
                "c": "A hundred posts that cover the class beat 150 that do not.",
            },
        ),
    ],
    section="coverage-not-count",
    hints=[
        r"$\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$. Which posts could give *orbit* a "
        "positive weight?",
        "What does a higher price change for a post whose slack is already zero?",
    ],
    solution=r"""
    A class weight acts through the slack of the training posts. When the medicine posts have none
    left, a thousand times more weight gives the same model. Space posts are not in $J$ at all, so
    nothing pays for missing them.

    ```python
    with_more_weight = "b"
    with_fewer_posts = "c"
    ```

    The smaller set is unbalanced, 150:100, but that is a fault which a class weight can correct.
    """,
)


def _labels(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([-1] * 10 + [1]), 2.0
    for counts in rng.integers([30, 2], [300, 25], size=(4, 2)):
        yield rng.permutation(np.repeat([-1, 1], counts)), rng.uniform(0.1, 10)


def _balanced(y: Array, C: float) -> Array:
    return C * len(y) / (2 * np.unique(y, return_counts=True)[1])


balanced_bug = Exercise(
    "6-not-quite-balanced",
    "The right ratio, and a different model",
    [
        Function(
            "balanced_prices",
            cases=_labels,
            planted=lambda y, C: C * _balanced(y, C) / _balanced(y, C)[0],
            mistakes=[
                (
                    lambda y, C: 2 * _balanced(y, C),
                    "Both prices are twice too large. Divide by the number of classes as well.",
                ),
                (
                    lambda y, C: _balanced(y, C)[::-1],
                    "The two are swapped. $C_-$ comes first, and is the smaller.",
                ),
                (
                    lambda y, C: _balanced(y, 1),
                    "Those are the class weights. A price is `C` times its class weight.",
                ),
                (
                    lambda y, C: C * _balanced(y, 1) / _balanced(y, 1).sum(),
                    "Your two class weights sum to 1. The balanced ones average 1 over the "
                    "*points*.",
                ),
            ],
        )
    ],
    section="from-costs-or-from-counts",
    hints=[
        "At 10:1 and `C=1`, add up the prices of all eleven points. What is that sum with no class "
        "weights?",
        '`"balanced"` keeps the sum at $C m$, and gives each class half of it.',
    ],
    solution=r"""
    The ratio was right, and the size was not. At 10:1 the class weights (1, 10) make the points'
    prices sum to $20 C$. `"balanced"` keeps that sum at $C m = 11 C$ and gives half to each class,
    so a point of class $j$ pays $C m / (2 m_j)$. Its class weights are (0.55, 5.5).

    ```python
    def balanced_prices(y, C):
        m_minus, m_plus = np.sum(y == -1), np.sum(y == 1)
        return C * len(y) / (2 * m_minus), C * len(y) / (2 * m_plus)
    ```

    The faulty version was the balanced model at $2 m_- / m$ times the $C$: nearly double.
    """,
)

giving_up = Exercise(
    "6-when-it-gives-up",
    "The weight ratio that wakes the SVM",
    [
        Value(
            "critical_ratio",
            mistakes=[
                (
                    3,
                    "That is $s$, the number of points in the average. There are two rare points.",
                ),
                (2.5, "That is the ratio of the counts. A smaller one already gives a slope."),
                (1, "At 1, two common points average $(4 + 2)/2 = 3$, well past the rare mean."),
                (2 / 3, "That is $C_- / C_+$. Turn it over."),
            ],
        )
    ],
    section="zero-weights",
    hints=[
        "Find the rare mean. Then average the 1, 2, 3, ... common points that lie furthest right.",
        "For which $s$ is that average the rare mean? The limit is then $C_+ / C_- = s / m_+$.",
    ],
    solution=r"""
    The rare mean is 2. The $s$ common points furthest right average 4, 3, 2, 1, 0 for $s$ = 1
    to 5, so the rare mean is the mean of the three furthest. With $s = 3$ and $m_+ = 2$, the
    flat score is optimal up to a weight ratio of $s / m_+ = 3/2$, and no further.

    ```python
    critical_ratio = 3 / 2
    ```

    Try it: `SVM(class_weight={1: 1.4})` gives a `coef_` of exactly 0 on these points, and 1.6 does
    not, whatever the `C`.
    """,
)

equal_scores = question(
    "6-question-equal-scores",
    "Every score is -1",
    MultipleChoice(
        "cure_for_equal_scores",
        right="d",
        options={
            "a": r"Only the weight ratio appears in the condition for $\mathbf{w} = \mathbf{0}$. "
            "The size of $C$ cancels.",
            "b": "All the scores are equal, so any threshold calls every point rare or none.",
            "c": "The solver is done: the duality gap is zero, so no line beats this one.",
            "d": "With a high enough weight ratio, a tilt saves more on the rare points' slack "
            "than it costs on the common points'.",
        },
    ),
    section="zero-weights",
    hint=r"Which quantities appear in the condition for $\mathbf{w} = \mathbf{0}$?",
)

library_default = question(
    "6-question-library-default",
    "What the library does unasked",
    MultipleChoice(
        "default_prices",
        right="a",
        options={
            "a": "Every class weight is 1 until you set it, in `SVC` as in LIBSVM's `-wi`.",
            "b": "Those are inverse-frequency weights, which need `class_weight={1: 9}`.",
            "c": 'That is `class_weight="balanced"`, which is not the default.',
            "d": "Neither library measures the classes' radii.",
        },
    ),
    section="test-libsvm",
    hint="Which of our fits did the default `SVC` match, in the lesson's scikit-learn block?",
)

small_ball = question(
    "6-question-small-ball",
    "A small ball",
    MultipleChoice(
        "small_ball_means",
        right="c",
        options={
            "a": "It may be. But points gathered from one corner of a wide class give a small ball "
            "as well.",
            "b": "It may be. But a class that really is narrow gives a small ball however well "
            "you sample it.",
            "c": "A radius describes the points that you have. To learn about the others, ask how "
            "the points were gathered, or test on points from another source.",
            "d": "A stray point can only make the smallest enclosing ball larger.",
        },
    ),
    section="test-radii",
    hint="Think of two different classes that could have given you the very same points.",
)

many_features = Exercise(
    "6-more-features-than-rows",
    "More features than points",
    [
        MultipleChoice(
            "weights_in_many_features",
            options={
                "a": "That is what happens with two features, where the training points overlap. "
                "Do 210 points still overlap when a boundary has 500 directions to choose from?",
                "b": "The training points are separable, so none has slack for the weight to act "
                "on.",
                "c": "An overshoot needs rare points with slack, whose higher price drives the "
                "boundary on. How much slack do these ten points have?",
            },
        ),
        MultipleChoice(
            "help_in_many_features",
            options={
                "a": "Each SMOTE point lies between two rare points, so its score lies between "
                "theirs. It has no slack either, and the fit stays as it was.",
                "b": r"No $\alpha$ is near its upper bound, so this is the hard margin already. A "
                "larger $C$ gives the same fit.",
                "c": "The scores still rank new points better than chance. It is the threshold "
                "that is wrong, and only points that were not fitted can show where it belongs.",
            },
        ),
    ],
    section="test-pushing",
    hints=[
        "A class weight acts on the slack of the *training* points. Can a flat boundary separate "
        "three points in a plane, however they are labelled? What about 210 in 500 dimensions?",
        "Which of the three changes does not rely on a training point having slack?",
    ],
    solution=r"""
    The *populations* overlap, but the training points do not. With more features than points, a
    flat boundary can use the noise to separate them perfectly. This is overfitting. At $C = 1$ no
    training point has slack, so we are back in exercise 4, and the weight changes nothing.

    A new rare point has different noise, which does not help its score, and it lands on the common
    side. Its first feature still lifts it above most common points, so a lower threshold finds it.

    ```python
    weights_in_many_features = "b"
    help_in_many_features = "c"
    ```

    Data sets of words or of genes often have this shape. Before you rely on a class weight, look at
    whether any rare training point has slack.
    """,
)


def _fit(X: Array, y: Array, ratio: float) -> SVM:
    return SVM(C=1, class_weight={1: ratio}).fit(X, y)


def _largest_slack(X: Array, y: Array, label: int) -> float:
    return float(_fit(X, y, 1).slack_[y == label].max())


def _fitted_w(ratio: float) -> Callable[[Array, Array], str]:
    return lambda X, y: f"w = {_fit(X, y, ratio).coef_[0].round(3)} at a weight ratio of {ratio}"


def _flat_and_common(X: Array, y: Array, ratio: float) -> bool:
    model = _fit(X, y, ratio)
    return not model.coef_.any() and model.intercept_[0] < 0


_APART = {"X": [[-2, 0], [2, 0]], "y": [-1, 1]}

idle_weight = Exercise(
    "6-slack-but-no-effect",
    "Slack, and a weight that does nothing",
    [
        Construct(
            "idle",
            [
                Condition(
                    lambda X, y: _largest_slack(X, y, -1) >= 0.5 - _ROUNDING,
                    "No common point has a slack of 0.5 or more. Bring the classes closer.",
                    example={"X": [[-1, 0], [2, 0]], "y": [-1, 1]},
                    found=lambda X, y: f"largest common slack: {_largest_slack(X, y, -1):.3f}",
                ),
                Condition(
                    lambda X, y: _largest_slack(X, y, 1) < _ROUNDING,
                    "A rare point has slack, so a higher price has something to act on. Give the "
                    "rare point some neighbours, to share the work of balancing the common class.",
                    example={"X": [[-1, 0], [0.5, 0], [-0.5, 0], [1, 0]], "y": [-1, -1, 1, 1]},
                    found=lambda X, y: f"largest rare slack: {_largest_slack(X, y, 1):.3f}",
                ),
            ],
            labels=(-1, 1),
            start=_APART,
        )
    ],
    section="what-changes-in-the-dual",
    hints=[
        r"A common point with slack has $\alpha = 1$. The rare points must match that total.",
        r"A point with $\alpha$ below its bound has no slack. Let two rare points share the total.",
        "Put two rare points about 2 apart, one above the other. Put one common point halfway up, "
        "and less than 1 to their left.",
    ],
    solution=r"""
    Put two rare points side by side, close to one common point. The common point has slack, so its
    $\alpha$ is 1. The rare points balance it with $\alpha = \tfrac12$ each, which is below their
    bound, so they lie exactly on their edge.

    ```python
    idle = {"X": [[0, 0], [0.8, 1], [0.8, -1]], "y": [-1, 1, 1]}
    ```

    Raising $C_+$ loosens a bound that no multiplier had reached, so the fit stays. A class weight
    needs slack *in its own class*, and a margin can be soft on one side only.
    """,
)

stubborn = Exercise(
    "6-flat-at-five",
    "Still flat at a weight ratio of 5",
    [
        Construct(
            "stubborn",
            [
                Condition(
                    lambda X, y: len(y) <= 12,
                    "Use at most 12 points.",
                    example={"X": [[x, 0] for x in range(13)], "y": [-1] * 12 + [1]},
                    found=lambda X, y: f"{len(y)} points",
                ),
                Condition(
                    lambda X, y: _flat_and_common(X, y, 5),
                    "At a weight ratio of 5, the SVM should have w = 0 and call everything "
                    "common. Each rare point needs at least five common points to balance it.",
                    example={"X": [[-1, 0], [1, 0], [0, 0]], "y": [-1, -1, 1]},
                    found=_fitted_w(5),
                ),
                Condition(
                    lambda X, y: _fit(X, y, 10).coef_.any(),
                    "At a weight ratio of 10, w is still 0. Move the rare class away from the "
                    "mean of the common class.",
                    example={"X": [[x, 0] for x in [*range(-5, 6), 0]], "y": [-1] * 11 + [1]},
                    found=_fitted_w(10),
                ),
            ],
            labels=(-1, 1),
            start=_APART,
        )
    ],
    section="any-number-of-rows",
    hints=[
        r"The flat score is optimal if the rare mean is the mean of $s$ common points, and "
        r"$C_+ / C_- \le s / m_+$. With only 12 points, how many can be rare?",
        "Surround one rare point with a ring of seven common ones, and put the other four far to "
        "one side. Five would do only if the rare point were exactly at their mean.",
    ],
    solution=r"""
    Use one rare point, and surround it with six common points whose mean it is. Then $s = 6$ and
    $m_+ = 1$, so the score is flat up to a weight ratio of 6. Put three more common points to one
    side, so that the two classes' means differ.

    ```python
    ring = [[2, 0], [1.5, 1], [0.5, 1], [0, 0], [0.5, -1], [1.5, -1]]
    stubborn = {"X": [*ring, [-3, 1], [-3, 0], [-3, -1], [1, 0]], "y": [-1] * 9 + [1]}
    ```

    Above 6, the ring cannot balance the rare point alone. The distant points have to help, and the
    fit gains a slope.
    """,
)

second_factory = OpenTask(
    "6-weights-or-new-data",
    "A class weight, or new data?",
    section="all-the-repairs-side-by-side",
    hints=[
        "What else could raise recall from 0.40 to 0.90, with no change in how parts are ranked?",
        "Which faults does the test set contain? Which will the model meet?",
    ],
    model_answer=r"""
    **What the result shows.** A class weight moves the threshold, and a lower threshold raises
    recall for any model. Without the false positive rate we cannot tell whether the model ranks
    parts any better. The test parts also come from the first factory, so they say nothing about
    faults that occur only in the second.

    **The experiment.** Label parts from the second factory until we have, say, 60 faulty ones,
    with their sound ones. Split them at random into a third that may be trained on, and the rest
    for testing. Compare three models: no weights, the weight ratio of 50, and the same weight
    ratio with the new third in place of as many old parts of each class. Swapping keeps the counts
    equal, so that only the coverage differs. Learn the scaling, and choose each model's $C$, on
    its training parts alone. For each factory, draw the ROC curves, and read the recall at a false
    positive rate that the inspectors can afford. Repeat over many splits, and show the spread.

    **The decision.** If the three curves for the second factory coincide, and are about as high as
    the first factory's, the old parts cover its faults, and we need only set the threshold from the
    costs. If the new parts lift the curve by more than the spread, coverage is the trouble, and we
    should collect more. If all three stay low, these few parts have not settled it: the
    measurements may not show those faults at all.
    """,
    rubric=[
        (1, "Says that a moved threshold alone could explain the higher recall."),
        (1, "Tests on held-out parts from the second factory, and reports them separately."),
        (
            2,
            "Compares the weight with new parts, by ROC curves or at an equal false positive rate.",
        ),
        (1, "Tunes $C$ and scales without the test parts, and repeats over splits."),
        (1, "Says beforehand which result leads to which decision."),
    ],
)

_Folds = list[tuple[Array, Array]]

_UNWEIGHTED = "That is the bill of a plain SVM. `SVC` weights no class until you ask it to."
_BY_COUNTS = "Those weights come from the counts. Here you know the costs, so use them."
_INVERTED = "The weight is on the healthy class. It is the slack of the sick that should be dear."
_ON_TRAINING = (
    "That is the bill for the patients that the model was fitted to. Predict each fold from the "
    "others."
)
_CURVED = 'That is the bill of the RBF kernel, which is the default. Ask for `kernel="linear"`.'
_SWAPPED = "The model is right, but the bill is not: `miss_cost` is the cost of each *miss*."
_LEAKED = (
    "You standardised all the patients before splitting them, so the held-out fold helped to set "
    "the scale. Put the scaler in a pipeline with the `SVC`."
)
_BILL_MISTAKES = (_UNWEIGHTED, _BY_COUNTS, _INVERTED, _ON_TRAINING, _CURVED, _SWAPPED, _LEAKED)


def _clinics() -> Iterator[tuple[Array, Array, _Folds, int]]:
    """Overlapping classes, whose second feature is in small units."""
    for healthy, sick, miss_cost, seed in [(120, 15, 4, 0), (90, 24, 10, 1), (150, 18, 5, 2)]:
        X, y = datasets.blobs([healthy, sick], [(0, 0), (1.2, 1.2)], seed=seed)
        yield X * [1, 0.01], y, splits.folds(y, 3), miss_cost

    # One wild value makes it matter which patients set the scale.
    X, y = datasets.blobs([120, 20], [(0, 0), (1.2, 1.2)], seed=5)
    X[0, 0] = -300
    yield X * [1, 0.01], y, splits.folds(y, 3), 6


def _bill(X: Array, y: Array, folds: _Folds, miss_cost: int, mistake: str = "") -> float:
    """The cross-validated cost, or what it becomes with one of the known mistakes."""
    wrong_weights: dict[str, Any] = {
        _UNWEIGHTED: None,
        _BY_COUNTS: "balanced",
        _INVERTED: {0: miss_cost},
    }
    model = SVM(
        kernel="rbf" if mistake == _CURVED else "linear",
        gamma=1 / X.shape[1],
        class_weight=wrong_weights.get(mistake, {1: miss_cost}),
    )
    if mistake == _ON_TRAINING:
        folds = [(np.arange(len(y)), np.arange(len(y)))]
    flagged = np.zeros(len(y), dtype=bool)
    for train, test in folds:
        scaled = splits.standardise(X if mistake == _LEAKED else X[train], X)
        flagged[test] = model.fit(scaled[train], y[train]).predict(scaled[test]) == 1
    misses, alarms = np.sum(~flagged[y == 1]), np.sum(flagged[y == 0])
    if mistake == _SWAPPED:
        return float(misses + miss_cost * alarms)
    return float(miss_cost * misses + alarms)


def _test_bill(clinic_bill: Callable[..., Any], rng: Generator) -> None:
    cases = list(_clinics())
    bills = [float(numbers(clinic_bill(*case), ())) for case in cases]
    right = [_bill(*case) for case in cases]
    if np.allclose(bills, right):
        return
    for mistake in _BILL_MISTAKES:
        if np.allclose(bills, [_bill(*case, mistake) for case in cases]):
            raise Wrong(mistake)
    raise Wrong(
        "That is not the bill. Standardise inside each fold, leave $C$ at 1, use the given folds, "
        "and add up the costs of all the patients.",
        f"for four clinics, expected {right}, and got {bills}",
    )


def _misbilled(mistake: str, X: Array, y: Array, folds: _Folds, miss_cost: int) -> float:
    from sklearn.preprocessing import StandardScaler

    return _bill(StandardScaler().fit_transform(X), y, folds, miss_cost, mistake)


clinic = Exercise(
    "6-clinic-bill-in-scikit-learn",
    "The clinic's bill in scikit-learn",
    [
        InScikitLearn(
            "clinic_bill",
            _test_bill,
            mistakes=[(partial(_misbilled, message), message) for message in _BILL_MISTAKES],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "Which weight ratio suits known costs? `class_weight` takes a dict from label to weight.",
        "As in lesson 5, `make_pipeline(StandardScaler(), SVC(...))` standardises in each fold.",
        "`cross_val_predict` returns a label for each patient. Count the sick who got 0, and the "
        "healthy who got 1.",
    ],
    solution="""
    The weight ratio is the ratio of the costs, and each patient is judged by a model that was
    fitted to the other folds.

    ```python
    def clinic_bill(X, y, folds, miss_cost):
        from sklearn.model_selection import cross_val_predict
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        svm = SVC(kernel="linear", class_weight={1: miss_cost})
        said = cross_val_predict(make_pipeline(StandardScaler(), svm), X, y, cv=folds)
        return miss_cost * np.sum(said[y == 1] == 0) + np.sum(said[y == 0] == 1)
    ```

    If you go on to tune $C$, judge it by this bill too. A search scores by accuracy unless you
    tell it otherwise, and accuracy prefers the model that misses the sick.
    """,
)

EXERCISES = [
    pull,
    threshold,
    copies,
    separable,
    coverage,
    balanced_bug,
    giving_up,
    equal_scores,
    library_default,
    small_ball,
    many_features,
    idle_weight,
    stubborn,
    second_factory,
    clinic,
]
