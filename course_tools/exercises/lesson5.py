"""Lesson 5, slack variables and C: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import Function, InScikitLearn, MultipleChoice, Value
from course_tools.exercises.judging.compare import numbers
from course_tools.exercises.judging.construct import Condition, Construct, Points
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers import SVM, datasets, splits
from helpers.arrays import Array

_FUNCTIONAL = np.array([2, 1, 0.4, 0, -1.5])
_SOLVERS = ["SVM", "SVC", "LinearSVC"]
_SLACKS = np.maximum(0, 1 - _FUNCTIONAL)

slack_by_hand = Exercise(
    "5-slack-by-hand",
    "Five slacks",
    [
        Value(
            "slacks",
            mistakes=[
                (1 - _FUNCTIONAL, "Slack is never negative. A point far outside earns no refund."),
                (
                    abs(1 - _FUNCTIONAL),
                    "The first point does better than it must, and pays nothing.",
                ),
                (
                    np.maximum(0, -_FUNCTIONAL),
                    "You measure to the boundary, $yz = 0$. Slack reaches to the edge, $yz = 1$.",
                ),
                (
                    _SLACKS * (_FUNCTIONAL <= 0),
                    "Slack is not error. The third point is right, but it is inside the margin.",
                ),
            ],
        ),
        Value(
            "distance_to_edge",
            mistakes=[
                (2.5, "That is the slack, a difference of scores. Turn it into a distance."),
                (5, r"You multiplied. Each unit of distance adds $\lVert w \rVert$ to the score."),
                (
                    0.75,
                    "That is the distance to the boundary. The point's own edge lies beyond it.",
                ),
                (0.625, "You divided by the squared length of the weights. Use the length."),
            ],
        ),
    ],
    section="slack-break-the-rule-and-pay",
    hints=[
        r"Find the smallest $\xi$ that satisfies both $yz \ge 1 - \xi$ and $\xi \ge 0$.",
        r"A step of length $s$ along the weights changes the score by $s \lVert w \rVert$.",
    ],
    solution=r"""
    Each point takes the least slack that it may, $\xi = \max(0, 1 - yz)$. To reach its own edge the
    last point must gain 2.5 in $yz$, and it gains $\lVert \mathbf{w} \rVert = 2$ for each unit that
    it moves.

    ```python
    slacks = [0, 0, 0.6, 1, 2.5]
    distance_to_edge = 2.5 / 2
    ```

    Three points pay, but only the last is on the wrong side. The fourth is on the boundary itself.
    """,
)


def _prices(rng: Generator) -> Iterator[tuple[float]]:
    for C in (0.1, 0.4, 0.75, 5.0, *rng.uniform(0.01, 1.5, 6)):
        yield (C,)


two_points = Exercise(
    "5-two-points-by-hand",
    "The smallest SVM",
    [
        Function(
            "best_weight",
            cases=_prices,
            forbidden=_SOLVERS,
            mistakes=[
                (
                    lambda C: 2 * C,
                    "Right for small $C$. But past $w = 1$ no slack is left to save.",
                ),
                (lambda C: min(1, C), "Both points pay for slack, and you have counted only one."),
                (lambda C: 1, "That is the hard margin. Cheap slack makes a smaller $w$ better."),
                (lambda C: max(1, 2 * C), "The right two candidates, but the wrong one of them."),
            ],
        ),
        Function(
            "best_alpha",
            cases=_prices,
            forbidden=_SOLVERS,
            mistakes=[
                (lambda C: min(1, 2 * C), "That is $w$, which is the sum of two equal terms."),
                (lambda C: C, "A point's multiplier must be $C$ only while it has slack."),
            ],
        ),
    ],
    section="two-points-first",
    hints=[
        "With $b = 0$, both points have $yz = w$. Write $J$ for $w < 1$, and again for $w > 1$.",
        r"For $w < 1$, $J = \tfrac12 w^2 + 2C(1 - w)$. Is the zero of its derivative below 1?",
        r"For the multipliers, use $\sum_i \alpha_i y_i = 0$ and $w = \sum_i \alpha_i y_i x_i$.",
    ],
    solution=r"""
    Both points have $yz = w$, so $J = \tfrac12 w^2 + 2C \max(0, 1 - w)$. Above $w = 1$ only the
    penalty is left, and it rises. Below 1 the derivative is $w - 2C$. If $2C < 1$, that is zero
    at $w = 2C$. Otherwise $J$ falls all the way to the corner at $w = 1$.

    The condition $\sum_i \alpha_i y_i = 0$ makes the two multipliers equal. Both points have
    $y_i x_i = 1$, so $w = 2\alpha$.

    ```python
    def best_weight(C):
        return min(1, 2 * C)


    def best_alpha(C):
        return best_weight(C) / 2
    ```

    Up to $C = \tfrac12$ both multipliers equal $C$. From there on, the fit is the hard margin.
    """,
)


def _solved_duals(rng: Generator) -> Iterator[tuple[Array, Array, Array, float]]:
    """Each has all three kinds of point, and multipliers of exactly 0 and exactly C."""
    line = np.array([[0.0], [1], [4], [3], [5], [9]])
    yield line, np.repeat([-1, 1], 3), np.array([0, 0.375, 1, 1, 0.375, 0]), 1.0
    for n, C in ((2, 0.5), (3, 2.0), (4, 10.0)):
        y = np.repeat([-1, 1], [25, 15])
        X = rng.normal(2, 1, (40, n)) + 0.4 * y[:, None]
        alpha = SVM(C).fit(X, y).alpha_
        yield X, y, np.where(np.isclose(alpha, C), C, alpha), C


def _mean_offset(X: Array, y: Array, alpha: Array, rows: Array) -> float:
    return float(np.mean((y - X @ ((alpha * y) @ X))[rows]))


def _intercept(X: Array, y: Array, alpha: Array, C: float) -> float:
    return _mean_offset(X, y, alpha, (alpha > 0) & (alpha < C))


intercept = Exercise(
    "5-intercept-from-the-dual",
    "The intercept from the dual",
    [
        Function(
            "intercept",
            cases=_solved_duals,
            forbidden=_SOLVERS,
            tolerance=1e-4,
            mistakes=[
                (
                    lambda X, y, a, C: _mean_offset(X, y, a, a > 0),
                    "You average over all the support vectors. The bounded ones may be inside "
                    "the margin or misclassified, so they need not have $yz = 1$.",
                ),
                (
                    lambda X, y, a, C: _mean_offset(X, y, a, a < C),
                    r"You include points with $\alpha = 0$, which may lie far outside the margin.",
                ),
                (
                    lambda X, y, a, C: _mean_offset(X, y, a, a >= 0),
                    "You average over every point, but only a point on an edge has a known score.",
                ),
                (
                    lambda X, y, a, C: -_intercept(X, y, a, C),
                    r"The sign is reversed. Solve $w \cdot x + b = y$ for $b$ once more.",
                ),
                (
                    lambda X, y, a, C: np.mean((1 - X @ ((a * y) @ X))[(a > 0) & (a < C)]),
                    "You give every edge the score +1. A negative point's edge has the score −1.",
                ),
                (
                    lambda X, y, a, C: np.mean((y - X @ (a @ X))[(a > 0) & (a < C)]),
                    "Your weights lack the labels: each point enters with the sign of its class.",
                ),
            ],
        )
    ],
    section="what-a-gap-of-zero-says-about-each-row",
    hints=[
        "First build the weights from `alpha`. Then look at the lesson's table of KKT cases.",
        "For which points do you know $yz$ exactly? As $y = \\pm 1$, $yz = 1$ means $z = y$.",
        "`(alpha > 0) & (alpha < C)` selects those points. Each gives an equation for $b$.",
    ],
    solution=r"""
    A free support vector, with $0 < \alpha_i < C$, lies exactly on its edge: $y_i z_i = 1$.
    Multiply by $y_i$, whose square is 1, to get $\mathbf{w} \cdot \mathbf{x}_i + b = y_i$.

    ```python
    def intercept(X, y, alpha, C):
        w = (alpha * y) @ X
        free = (alpha > 0) & (alpha < C)
        return np.mean(y[free] - X[free] @ w)
    ```

    One free point would do, and the mean only evens out rounding. If no point is free, the KKT
    cases give inequalities alone, and a whole interval of intercepts can be equally good.
    """,
)

raise_c = Exercise(
    "5-raise-c",
    "Raise the price",
    [
        MultipleChoice(
            "margin_becomes",
            options={
                "a": "$C$ is the price of slack, and not a reward for width. A wide margin has "
                "many points inside it, and each of them now costs more.",
                "b": "Dear slack is worth a larger penalty to avoid, so the margin narrows.",
                "c": "The data alone decides a *hard* margin. A soft one trades width against "
                "slack, and at $C = 0.01$ slack is cheap.",
            },
        ),
        MultipleChoice(
            "support_vectors_become",
            options={
                "a": "Fewer points are left on or inside it, and each multiplier may be larger.",
                "b": "A high $C$ allows larger multipliers, but only points on or inside the "
                "margin are support vectors. How many fit in a narrow one?",
                "c": "Support vectors belong to the fit, not to the data. Every point inside the "
                "margin is one, so their number changes with its width.",
            },
        ),
    ],
    section="what-c-does",
    hints=[
        "Which of the objective's two terms does $C$ multiply? That term will be made smaller.",
        "The other term then grows. What does that do to the width, and to the points inside?",
    ],
    solution=r"""
    Write $P$ for the penalty and $S$ for the total slack of the best fits at prices $C_1 < C_2$.
    Each is the best at its own price:

    $$\begin{aligned}
    P_1 + C_1 S_1 &\le P_2 + C_1 S_2, \\
    P_2 + C_2 S_2 &\le P_1 + C_2 S_1.
    \end{aligned}$$

    Add them to get $(C_2 - C_1)(S_2 - S_1) \le 0$, so the slack cannot rise. The first inequality
    then gives $P_2 \ge P_1$, so the width $2/\lVert \mathbf{w} \rVert$ cannot rise either.

    ```python
    margin_becomes = "b"
    support_vectors_become = "a"
    ```

    A narrower margin holds fewer points. That is a strong tendency rather than a theorem, because
    the margin can turn as it narrows.
    """,
)

drag_outlier = Exercise(
    "5-drag-an-outlier",
    "Drag an outlier",
    [
        Value(
            "outlier_alpha",
            mistakes=[
                (0, "The SVM ignores points far out on their *own* side. This one has slack."),
                (1, "That is the steepness of the hinge. The multiplier is $C$ times as much."),
                (30, "The slack grows with distance, but the hinge gets no steeper."),
            ],
        ),
        MultipleChoice(
            "gives_way_more",
            options={
                "a": "Squaring is smoother, but not more robust. It forgives a slack of 0.1 and "
                "magnifies a slack of 5, and an outlier's slack is large.",
                "b": r"Its multiplier, $2C\xi$, has no bound. The fit widens to cut that slack.",
                "c": "They agree closely on clean data. But compare the steepness of the two "
                "losses at a slack of 5.",
            },
        ),
    ],
    section="outliers",
    hints=[
        "The outlier is misclassified. Which of the three KKT cases is it in?",
        r"A multiplier is $C$ times the loss's steepness. Differentiate $\xi$ and $\xi^2$.",
    ],
    solution=r"""
    Under the hinge, a point has $\alpha = C$ for as long as it has slack. Under the squared hinge
    its multiplier is $2C\xi$, which passes $C$ as soon as $\xi > \tfrac12$.

    ```python
    outlier_alpha = 10
    gives_way_more = "b"
    ```

    The outlier's slack is 1 + distance × $\lVert \mathbf{w} \rVert$. To cut it, the squared fit
    shortens $\mathbf{w}$, and its margin spreads over both clouds.

    The question promised that the outlier stays misclassified. If it went far enough to one side,
    the line would turn to reach it. It would then have no slack, and its multiplier would fall.
    """,
)


def _predictions(rng: Generator) -> Iterator[tuple[Array, Array, Array, Array]]:
    """No two candidates tie on either set, so that any way of finding the best one agrees."""
    yield np.array([[1, 1], [1, -1]]), np.array([1, -1]), np.array([[1, 1], [-1, 1]]), np.ones(2)
    for candidates in (5, 12, 42, 42):
        y_val = rng.choice([-1, 1], 90)
        y_test = rng.choice([-1, 1], 120)
        val = _with_mistakes(y_val, candidates, rng)
        test = _with_mistakes(y_test, candidates, rng)
        yield val, y_val, test, y_test


def _with_mistakes(y: Array, candidates: int, rng: Generator) -> Array:
    """A row of predictions for each candidate, each with a different number of mistakes."""
    last_wrong = rng.permutation(candidates)[:, None]
    return np.where(np.arange(len(y)) <= last_wrong, -y, y)


def _marks(predicted: Array, y: Array) -> Array:
    return np.mean(predicted == y, axis=1)


def _report(chooser: Array, reported: Array) -> tuple[int, float]:
    return int(chooser.argmax()), reported[chooser.argmax()]


best_of_42 = Exercise(
    "5-best-of-42",
    "The best of 42 scores",
    [
        Function(
            "choose_and_report",
            cases=_predictions,
            planted=lambda v, yv, t, yt: _report(_marks(t, yt), _marks(t, yt)),
            mistakes=[
                (
                    lambda v, yv, t, yt: _report(_marks(v, yv), _marks(v, yv)),
                    "The choice is right, but you report the score that won it. The best of 42 "
                    "validation scores is flattered in just the same way.",
                ),
                (
                    lambda v, yv, t, yt: (_marks(v, yv).argmax(), _marks(t, yt).max()),
                    "The choice is right, but you still report the highest test score, which may "
                    "belong to another candidate.",
                ),
                (
                    lambda v, yv, t, yt: _report(_marks(t, yt), _marks(v, yv)),
                    "You have swapped the two sets. That is unbiased here, but the test points are "
                    "the ones promised to stay out of every choice.",
                ),
                (
                    lambda v, yv, t, yt: (_marks(v, yv).argmax(), _marks(t, yt).mean()),
                    "You report the mean over all the candidates. Only the winner will be used.",
                ),
            ],
        )
    ],
    section="choosing-c",
    hints=[
        "Which two arguments does the function never use?",
        "One set of points should pick the winner, and the other should score that winner alone.",
    ],
    solution="""
    The test points both chose the winner and scored it, so its good luck on them was reported as
    skill. Let the validation points choose.

    ```python
    def choose_and_report(val, y_val, test, y_test):
        winner = np.mean(val == y_val, axis=1).argmax()
        return winner, np.mean(test[winner] == y_test)
    ```

    On the coin-tossers this reports about 0.5 on average, which is the truth. Some other candidate
    will usually have a higher test score. Switching to it would bring the bug back.
    """,
)


def _multipliers(rng: Generator) -> Iterator[tuple[Array, Array, Array, float]]:
    yield np.array([[-1.0], [1]]), np.array([-1, 1]), np.array([0.25, 0.25]), 0.5
    for C in (0.1, 3.0, 20.0):
        alpha = rng.uniform(0, 2, 4)
        yield rng.normal(size=(8, 3)), np.repeat([-1, 1], 4), np.append(alpha, alpha[::-1]), C


def _hinge_floor(X: Array, y: Array, alpha: Array) -> float:
    return float(alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2)


squared_floor = Exercise(
    "5-floor-for-squared-slack",
    "The dual for squared slack",
    [
        Function(
            "squared_floor",
            cases=_multipliers,
            mistakes=[
                (
                    lambda X, y, a, C: _hinge_floor(X, y, a),
                    r"That is the hinge's dual. Here the terms in $\xi$ do not vanish: "
                    r"$C\xi^2 - \alpha\xi$ is negative for a small $\xi$.",
                ),
                (
                    lambda X, y, a, C: _hinge_floor(X, y, a) - a @ a / (2 * C),
                    r"A true bound, but too low. It is the dual for $\tfrac12 C\xi^2$.",
                ),
                (
                    lambda X, y, a, C: _hinge_floor(X, y, a) + a @ a / (4 * C),
                    r"Check the sign. The least value of $C\xi^2 - \alpha\xi$ is below zero.",
                ),
            ],
        )
    ],
    section="any-number-of-points",
    hints=[
        r"Only step 1 changes. What is the least value of $C\xi^2 - \alpha\xi$ over all $\xi$?",
        r"Complete the square, or differentiate: it is least at $\xi = \alpha/(2C)$.",
        r"Each point leaves a term that is free of $w$ and $b$. Carry it through steps 2 and 3.",
    ],
    solution=r"""
    The Lagrangian is

    $$\begin{aligned}
    \mathcal{L} = {} &\tfrac12 \lVert \mathbf{w} \rVert^2 + C \sum_i \xi_i^2 \\
    &+ \sum_i \alpha_i (1 - \xi_i - y_i z_i).
    \end{aligned}$$

    Its terms in $\xi_i$ are $C\xi_i^2 - \alpha_i \xi_i$. This parabola is least at
    $\xi_i = \alpha_i/(2C)$, where it equals $-\alpha_i^2/(4C)$. Steps 2 and 3 are as before:

    $$\begin{aligned}
    D &= \sum_i \alpha_i - \tfrac12 \lVert \mathbf{v} \rVert^2 - \frac{1}{4C} \sum_i \alpha_i^2, \\
    \mathbf{v} &= \sum_i \alpha_i y_i \mathbf{x}_i.
    \end{aligned}$$

    ```python
    def squared_floor(X, y, alpha, C):
        v = (alpha * y) @ X
        return alpha.sum() - v @ v / 2 - alpha @ alpha / (4 * C)
    ```

    Nowhere did we need $\alpha \le C$: the upper bound has gone. The gap closes only if each
    $\xi_i$ is at the bottom of its parabola, that is, if $\alpha_i = 2C\xi_i$.
    """,
)

more_rows = Exercise(
    "5-ten-times-the-rows",
    "Ten times the data",
    [
        MultipleChoice(
            "margin_with_more_rows",
            options={
                "a": "A wide margin needs a short $w$. But each unit of slack costs what it did, "
                "and ten times as many points now pay it.",
                "b": "The slack is a sum, so ten times the data act like ten times $C$.",
                "c": "That would hold if $J$ used the *mean* slack. It uses the sum.",
            },
        ),
        MultipleChoice(
            "support_with_more_rows",
            options={
                "a": "The margin is narrower, but there are ten times as many points to fall in "
                "it.",
                "b": "In two dimensions, about three support vectors are *free*. But every point "
                "with slack is a support vector too.",
                "c": "Every point with slack is one, and overlapping clouds keep supplying them.",
            },
        ),
        Value(
            "c_for_more_rows",
            tolerance=1e-5,
            mistakes=[
                (0.1, "That goes the wrong way. More points already act like a larger $C$."),
                (0.01, "The total slack has grown tenfold, and the penalty has not."),
                (
                    0.0001,
                    "The factor of 100 belongs to a change of units. Here nothing is squared.",
                ),
            ],
        ),
    ],
    section="what-c-does",
    hints=[
        "Keep the line fixed. What happens to each of the two terms of $J$?",
        "Can a misclassified point fail to be a support vector? How many such points will there "
        "be?",
    ],
    solution=r"""
    For any given line the penalty is unchanged, and the total slack is about ten times as large.
    That has the same effect as multiplying $C$ by 10, so the margin narrows. Dividing $C$ by 10
    restores the balance.

    ```python
    margin_with_more_rows = "b"
    support_with_more_rows = "c"
    c_for_more_rows = 0.001
    ```

    Unlike a higher $C$, more points bring *more* support vectors. Every misclassified point is one,
    and any line misclassifies at least about 16% of these clouds. So their number grows with the
    number of points. That is why a kernel SVM, which keeps them all, is slow on a large, noisy data
    set.
    """,
)

kernel_outlier = Exercise(
    "5-outlier-under-a-kernel",
    "An outlier under a kernel",
    [
        MultipleChoice(
            "far_outlier_is",
            options={
                "a": "That is what a line must do. But here the point can raise a bump of its own, "
                "in a place where no other point objects.",
                "b": "It needs a bump about 1 high, which is well below the bound $C = 10$.",
                "c": r"With $\alpha = 0$ it would have no bump, and its score would be just $b$. "
                "That lies between the two edges, so the point would have slack.",
            },
        ),
        MultipleChoice(
            "boundary_near_the_clouds",
            options={
                "a": r"With the linear kernel, the point's term $\alpha y x$ grows with distance. "
                "What happens to an RBF kernel value as the distance grows?",
                "b": "Its kernel values with the other points are already almost exactly 0.",
                "c": "That is how a line reaches a distant outlier. A bump can reach it without "
                "any help from the other points.",
            },
        ),
    ],
    section="the-kernel-trick",
    hints=[
        r"Work out $\exp(-\gamma s^2)$ for a distance of $s = 7$. How far does a bump reach?",
        r"Write out the outlier's score. Its own kernel value is 1, and all its others are 0.",
    ],
    solution=r"""
    The outlier's kernel value is 1 with itself, and almost exactly 0 with any other point. So its
    score is $z = \alpha + b$. It reaches its edge when $\alpha = 1 - b$, which is about 1 here. As
    that is below $C$, it is a free support vector, lifted to its edge by its own bump.

    ```python
    far_outlier_is = "b"
    boundary_near_the_clouds = "b"
    ```

    Moving it further changes no kernel value, and the dual sees the points through nothing else. So
    the fit to the other points stays as it is. Under this kernel a point's term in any score is at
    most $\alpha \le C$, wherever it lies. Under the linear kernel there is no such limit.
    """,
)


def _points(negative: list[list[float]], positive: list[list[float]]) -> Points:
    return {"X": negative + positive, "y": [-1] * len(negative) + [1] * len(positive)}


def _counts(X: Array, y: Array) -> str:
    return f"class −1 has {np.sum(y == -1)} points, and class +1 has {np.sum(y == 1)}"


def _least_distance(X: Array) -> float:
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    return float(distances[np.triu_indices(len(X), 1)].min())


def _weights(X: Array, y: Array) -> Array:
    return SVM(C=1).fit(X, y).coef_[0]


_LEFT: list[list[float]] = [[-2, -1], [-2, 1]]
_RIGHT: list[list[float]] = [[2, -1], [2, 1]]

no_direction = Exercise(
    "5-no-direction",
    "Six points with no direction",
    [
        Construct(
            "no_direction",
            [
                Condition(
                    lambda X, y: len(y) == 6 and 2 <= np.sum(y == 1) <= 4,
                    "Use exactly six points, with at least two in each class.",
                    example=_points(_LEFT + _RIGHT + [[0, 2]], [[0, 0]]),
                    found=_counts,
                ),
                Condition(
                    lambda X, y: _least_distance(X) >= 0.5 - 1e-9,
                    "Keep every two points at least 0.5 apart.",
                    example=_points(_LEFT + [[0, 0]], _LEFT + [[0, 0]]),
                    found=lambda X, y: f"the closest two are {_least_distance(X):.3f} apart",
                ),
                Condition(
                    lambda X, y: np.linalg.norm(_weights(X, y)) < 1e-9,
                    "The SVM still finds a direction that saves slack, so w is not 0.",
                    example=_points(_LEFT + [[-3, 0]], _RIGHT + [[3, 0]]),
                    found=lambda X, y: "w = ({:z.3g}, {:z.3g})".format(*_weights(X, y)),
                ),
            ],
            labels=(-1, 1),
            start=_points(_LEFT, _RIGHT),
        )
    ],
    section="the-lagrangian-and-the-dual",
    hints=[
        r"$\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$ is zero when the two classes' sums "
        "cancel. Can that happen if a line separates the classes?",
        "Give one class four points, and let them surround the other two.",
    ],
    solution=r"""
    Put four negative points at the corners of a square, and two positive points near its middle.

    ```python
    no_direction = {
        "X": [[-2, -2], [-2, 2], [2, -2], [2, 2], [-1, 0], [1, 0]],
        "y": [-1, -1, -1, -1, 1, 1],
    }
    ```

    The dual proves it. With $\mathbf{w} = \mathbf{0}$ and $b = -1$, the negative points have no
    slack and the positive points have 2 each, so $J = 4$. Now give each positive point
    $\alpha = 1$, and each negative point $\alpha = \tfrac12$. These obey $\alpha_i \le C$ and
    $\sum_i \alpha_i y_i = 0$, and $\sum_i \alpha_i y_i \mathbf{x}_i = \mathbf{0}$. So
    $D = \sum_i \alpha_i = 4$, and the duality gap is zero.

    The SVM calls every point negative. Lesson 6 meets this again, with a rare class.
    """,
)


def _is_separable(X: Array, y: Array) -> bool:
    try:
        SVM(C=np.inf).fit(X, y)
    except ValueError:
        return False
    return True


def _largest_slack(X: Array, y: Array) -> float:
    return float(SVM(C=1).fit(X, y).slack_.max())


chosen_mistake = Exercise(
    "5-a-mistake-by-choice",
    "A mistake by choice",
    [
        Construct(
            "chosen_mistake",
            [
                Condition(
                    lambda X, y: len(y) <= 12,
                    "Use at most twelve points.",
                    example=_points(_LEFT * 4, _RIGHT * 4),
                    found=_counts,
                ),
                Condition(
                    _is_separable,
                    "No straight line separates your two classes, so a mistake is forced.",
                    example=_points(_LEFT + _RIGHT, [[0, 0]]),
                ),
                Condition(
                    lambda X, y: _largest_slack(X, y) >= 1.1,
                    "No point has a slack of 1.1 or more. Make the perfect line dearer.",
                    example=_points(_LEFT, _RIGHT + [[0, 0]]),
                    found=lambda X, y: f"the largest slack is {_largest_slack(X, y):.3f}",
                ),
            ],
            labels=(-1, 1),
            start=_points(_LEFT, _RIGHT),
        )
    ],
    section="slack-break-the-rule-and-pay",
    hints=[
        "The SVM does not count mistakes. What makes a line with no mistakes expensive?",
        "A narrow gap needs a long $w$. Put one point just in front of the other class.",
    ],
    solution=r"""
    Leave two well-separated groups, and add a positive point just in front of the negative one.

    ```python
    chosen_mistake = {
        "X": [[-2, -1], [-2, 1], [-1.5, 0], [2, -1], [2, 1]],
        "y": [-1, -1, 1, 1, 1],
    }
    ```

    The hard margin is 0.5 wide, so $\lVert \mathbf{w} \rVert = 4$ and $J = 8$. The SVM prefers the
    margin between the two groups, which is 4 wide. Its penalty is $\tfrac18$, and the new point's
    slack is 1.75, so $J = 1.875$. A training mistake therefore does not show that the classes
    overlap. It may show only that $C$ is low.
    """,
)

fewest_support_vectors = OpenTask(
    "5-test-a-short-cut",
    "Test a short cut for choosing C",
    section="choosing-c",
    hints=[
        "What is the short cut's rival, and on which points can you compare the two fairly?",
        "When did a large $C$ do harm in the lesson? What does a large $C$ do to the count?",
    ],
    model_answer=r"""
    **The rivals.** Both rules choose from the same grid, here $C$ = 0.1, 1, 100 and 10,000, with
    $\gamma = 20$. The short cut fits all 120 points and counts support vectors. Its rival chooses
    by five-fold cross-validation on those same points, and refits the winner to all of them.

    **The measure.** I would score each rule's chosen model on a large fresh sample with correct
    labels, which has no part in either choice. With real data I would use the outer loop of nested
    cross-validation. The winner's own validation score would be too high.

    **What to vary.** I would repeat this over 20 samples, and look at the mean and the spread of
    the difference between the rules on each sample. Then I would change the share of wrong labels,
    from none to one in ten, and try other values of $\gamma$.

    **What I expect.** Raising $C$ narrows the margin, and tends to leave fewer support vectors. So
    the short cut will favour a large $C$. That should do little harm with clean labels. With wrong
    labels it should overfit, and lose clearly to cross-validation. I would accept the short cut
    only if it kept level with cross-validation in all these settings.
    """,
    rubric=[
        (1, "Compares with validation or cross-validation, on the same points and the same grid."),
        (1, "Scores both choices on points that made no choice: a test set, or outer folds."),
        (1, "Repeats over samples, and judges the difference against its spread."),
        (1, "Varies the set-up, with wrong labels or overlap among the things varied."),
        (1, "Predicts that the short cut favours a large $C$, and so can overfit."),
    ],
)

which_rows = question(
    "5-question-delete-a-row",
    "Which point can go?",
    MultipleChoice(
        "row_to_delete",
        right="a",
        options={
            "a": r"It has $\alpha = 0$. Without it $J$ and $D$ are unchanged, so the gap is "
            "still zero.",
            "b": "It has no slack, but a point on an edge may be a free support vector, holding "
            "the margin in place.",
            "c": "It is classified correctly, but it has slack, so its multiplier is $C$.",
            "d": "The SVM has not given up on it. Every misclassified point has the multiplier "
            "$C$.",
        },
    ),
    section="what-a-gap-of-zero-says-about-each-row",
    hint="The weights are built from the points with a multiplier above 0. Use the KKT cases.",
)

units = question(
    "5-question-change-of-units",
    "From metres to centimetres",
    MultipleChoice(
        "c_in_centimetres",
        right="d",
        options={
            "a": "The same line now has weights 100 times smaller, so its penalty has shrunk and "
            "its slack has not. The balance has moved.",
            "b": "The weights shrink by 100, but the penalty is their square.",
            "c": "That goes the wrong way. Larger features already act like a larger $C$.",
            "d": "The penalty of every line is 10,000 times smaller, so the price of slack must "
            "shrink to match.",
        },
    ),
    section="what-c-does",
    hint="Which weights give the same scores as before? What is their penalty?",
)

overfitted = question(
    "5-question-perfect-on-training",
    "Perfect on the training points",
    MultipleChoice(
        "next_move",
        right="c",
        options={
            "a": "A higher $C$ makes slack dearer, so the fit trusts every label even more. But "
            "it has already fitted the wrong ones.",
            "b": "A higher $\\gamma$ makes narrower bumps, which fit single points even more "
            "easily.",
            "c": "A lower $C$ lets neighbours outvote a wrong label, and broader bumps smooth the "
            "boundary.",
            "d": "Slack is not only for data that cannot be separated. This kernel can separate "
            "almost anything, wrong labels included.",
        },
    ),
    section="the-kernel-trick",
    hint="Which settings let one mislabelled point build an island of its own?",
)

_Folds = list[tuple[Array, Array]]
_PRICES = (0.1, 1, 10, 100)
_GAMMAS = (0.1, 1, 10)

_UNSCALED = (
    "The features are not standardised, so the one with the largest units decides every kernel "
    "value. Put a `StandardScaler` before the `SVC`."
)
_LEAKED = (
    "You standardise before the folds are split, so each validation fold has helped to set the "
    "scale. Put the scaler in the pipeline that the search is given."
)
_ON_TRAINING = (
    "That is the candidate with the best training accuracy, which rewards overfitting. Give the "
    "search `cv=folds`."
)
_UNTUNED = (
    r"Those are the scores of `SVC`'s default settings. Search both $C$ and $\gamma$, and return "
    "the scores of the fitted search."
)
_LABELS = "Those are labels. The scores come from `decision_function`."


def _tuning_cases() -> Iterator[tuple[Array, Array, _Folds, Array]]:
    """Rings in unequal units, with wrong labels. An outlier makes the last one's scale matter."""
    for seed, outlier in [(1, 0), (4, 2000)]:
        X, y = datasets.circles(60, noise=0.2, flipped=0.1, seed=seed)
        X_new, _ = datasets.circles(12, noise=0.2, seed=100 + seed)
        X, X_new = X * [1, 100], X_new * [1, 100]
        X[0, 1] += outlier
        yield X, y, splits.folds(y, 3), X_new


def _rbf_scores(
    X: Array, y: Array, X_new: Array, C: float, gamma: float, scale: bool = True
) -> Array:
    if scale:
        X, X_new = splits.standardise(X), splits.standardise(X, X_new)
    return SVM(C, kernel="rbf", gamma=gamma).fit(X, y).decision_function(X_new)


def _winners(X: Array, y: Array, folds: _Folds, X_new: Array, scale: bool = True) -> list[Array]:
    """The scores of each candidate that shares the best cross-validated accuracy."""
    correct = {
        setting: sum(
            np.sum((_rbf_scores(X[train], y[train], X[held], *setting, scale) > 0) == y[held])
            for train, held in folds
        )
        for setting in product(_PRICES, _GAMMAS)
    }
    best = [setting for setting in correct if correct[setting] == max(correct.values())]
    return [_rbf_scores(X, y, X_new, *setting, scale) for setting in best]


def _wrong_winners(X: Array, y: Array, folds: _Folds, X_new: Array) -> dict[str, list[Array]]:
    scaled, scaled_new = splits.standardise(X), splits.standardise(X, X_new)
    everything = np.arange(len(y))
    return {
        _UNSCALED: _winners(X, y, folds, X_new, scale=False),
        _LEAKED: _winners(scaled, y, folds, scaled_new, scale=False),
        _ON_TRAINING: _winners(X, y, [(everything, everything)], X_new),
        _UNTUNED: [_rbf_scores(X, y, X_new, C=1, gamma=1 / X.shape[1])],
    }


def _is_among(scores: Array, candidates: list[Array]) -> bool:
    return any(np.allclose(scores, each, rtol=0.02, atol=0.02) for each in candidates)


def _test_tuning(tuned_scores: Callable[..., Any], rng: Generator) -> None:
    for case in _tuning_cases():
        scores = numbers(tuned_scores(*case), (len(case[-1]),))
        if _is_among(scores, _winners(*case)):
            continue
        if np.isin(scores, [-1, 0, 1]).all():
            raise Wrong(_LABELS)
        for message, candidates in _wrong_winners(*case).items():
            if _is_among(scores, candidates):
                raise Wrong(message)
        raise Wrong(
            "These are not the scores of the best candidate. Check both lists of the grid, pass "
            "`cv=folds`, and let the search refit its winner to all of `X`."
        )


def _mistuned(mistake: str, X: Array, y: Array, folds: _Folds, X_new: Array) -> Any:
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    model = make_pipeline(StandardScaler(), SVC())
    if mistake == _UNTUNED:
        return model.fit(X, y).decision_function(X_new)
    if mistake in (_UNSCALED, _LEAKED):
        model = make_pipeline(SVC())
    if mistake == _LEAKED:
        X, X_new = splits.standardise(X), splits.standardise(X, X_new)
    if mistake == _ON_TRAINING:
        folds = [(np.arange(len(y)), np.arange(len(y)))]
    search = GridSearchCV(model, {"svc__C": _PRICES, "svc__gamma": _GAMMAS}, cv=folds).fit(X, y)
    return search.predict(X_new) if mistake == _LABELS else search.decision_function(X_new)


tuning = Exercise(
    "5-tune-in-scikit-learn",
    "Tune an SVM in scikit-learn",
    [
        InScikitLearn(
            "tuned_scores",
            _test_tuning,
            mistakes=[
                (partial(_mistuned, message), message)
                for message in (_UNSCALED, _LEAKED, _ON_TRAINING, _UNTUNED, _LABELS)
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "The scaler must be refitted in every fold. Which object joins it to the `SVC`?",
        "In `make_pipeline(StandardScaler(), SVC())`, the settings are `svc__C` and `svc__gamma`.",
        "`GridSearchCV(model, grid, cv=folds).fit(X, y)` refits its winner to all of `X`, and "
        "has a `decision_function` of its own.",
    ],
    solution="""
    The search treats the pipeline as one model, so each training fold sets its own scale.

    ```python
    def tuned_scores(X, y, folds, X_new):
        from sklearn.model_selection import GridSearchCV
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        model = make_pipeline(StandardScaler(), SVC())
        grid = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": [0.1, 1, 10]}
        search = GridSearchCV(model, grid, cv=folds).fit(X, y)
        return search.decision_function(X_new)
    ```

    Look at `search.best_params_` too. If the winner lies at an end of the grid, widen the grid.
    And do not report `search.best_score_` as the accuracy, because that score made the choice.
    """,
)

EXERCISES = [
    slack_by_hand,
    two_points,
    intercept,
    raise_c,
    drag_outlier,
    best_of_42,
    squared_floor,
    more_rows,
    kernel_outlier,
    no_direction,
    chosen_mistake,
    fewest_support_vectors,
    which_rows,
    units,
    overfitted,
    tuning,
]
