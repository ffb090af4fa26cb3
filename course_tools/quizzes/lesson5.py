"""Quiz questions on slack variables and C."""

from math import dist, exp, hypot
from random import Random

from course_tools.quizzes.question import Question, between


def soft_margin(rng: Random) -> Question:
    w = between(rng, 0.4, 1.6)
    b = between(rng, -1.5, 1.5)
    C = between(rng, 1.5, 5, 0.5)
    x1, x2, x3, x4 = (between(rng, -4, 4, 0.5) for _ in range(4))
    z = [w * x + b for x in (x1, x2, x3, x4)]
    margins = [round(y * score, 6) for y, score in zip((1, 1, -1, -1), z)]
    slacks = [max(0, 1 - margin) for margin in margins]
    penalty = w**2 / 2
    total = sum(slacks)
    J = penalty + C * total
    return Question(
        "The price of a line",
        "slack-break-the-rule-and-pay",
        r"""With one feature, the points at $x = @x1$ and $x = @x2$ have $y = {+1}$, and the points
        at $x = @x3$ and $x = @x4$ have $y = -1$. What is the soft-margin objective $J$ of the line
        with $w = @w$ and $b = @b$, with the hinge loss and $C = @C$?""",
        r"""The four values of $yz$ are $@margins$, so the slacks $\max(0, 1 - yz)$ are $@slacks$.
        Then $J = \frac{1}{2} w^2 + C \sum_i \xi_i = @penalty + @C \times @total = @J$.""",
        J,
        [
            (
                penalty + C * (4 - sum(margins)),
                "A point beyond its edge has a slack of 0, not less.",
            ),
            (
                penalty + C * sum(slack for slack in slacks if slack > 1),
                "A point inside the margin has slack, even on the right side of the boundary.",
            ),
            (penalty + C * sum(slack**2 for slack in slacks), "That is the squared hinge."),
            (C * total, "The objective also has the penalty on w."),
        ],
        locals(),
        is_fair=len({x1, x2, x3, x4}) == 4 and min(margins) < 0 and 0 not in margins,
    )


def way_to_the_edge(rng: Random) -> Question:
    w = (between(rng, -3, 3, 0.5), between(rng, -3, 3, 0.5))
    b = between(rng, -2, 2, 0.5)
    x = (rng.randint(-3, 3), rng.randint(-3, 3))
    z = w[0] * x[0] + w[1] * x[1] + b
    length = hypot(*w)
    slack = 1 + z
    way = slack / length
    return Question(
        "Slack as a distance",
        "the-widest-margin",
        r"""A linear SVM has $\mathbf{w} = @w$ and $b = @b$. A point at $\mathbf{x} = @x$ has
        $y = -1$. With the model held fixed, what is the shortest distance that the point must move
        to have no slack?""",
        r"""Its score is $z = @z$, and it must fall to $-1$: a slack of $@slack$. A step of length 1
        straight across the margin changes the score by $\Vert \mathbf{w} \Vert = @length$. So the
        distance is $@slack / @length = @way$.""",
        way,
        [
            (slack, "That is the slack, in units of score. Divide it by the length of w."),
            (z / length, "That reaches only the boundary. The point must reach its own edge."),
            (slack / length**2, "Divide by the length of w, and not by its square."),
            (abs(1 - z) / length, "With y = −1, the point's edge is where the score is −1."),
        ],
        locals(),
        is_fair=0 < z < 6,
    )


def lower_bound(rng: Random) -> Question:
    x1, x2, x3 = ((rng.randint(-2, 3), rng.randint(-2, 3)) for _ in range(3))
    alpha1, alpha2 = between(rng, 0.1, 0.6), between(rng, 0.1, 0.6)
    C = between(rng, 2, 5, 1)
    alpha3 = alpha1 + alpha2
    v = [alpha1 * a + alpha2 * b - alpha3 * c for a, b, c in zip(x1, x2, x3)]
    unsigned = [alpha1 * a + alpha2 * b + alpha3 * c for a, b, c in zip(x1, x2, x3)]
    total = 2 * alpha3
    square = hypot(*v) ** 2
    D = total - square / 2
    return Question(
        "A floor under the objective",
        "any-number-of-points",
        r"""A linear SVM with the hinge loss and $C = @C$ has three training points. The points
        $\mathbf{x}_1 = @x1$ and $\mathbf{x}_2 = @x2$ have $y = {+1}$, and $\mathbf{x}_3 = @x3$ has
        $y = -1$. Take the multipliers $\alpha_1 = @alpha1$ and $\alpha_2 = @alpha2$, and the only
        $\alpha_3$ that the dual then allows. What lower bound $D$ on the objective do they
        give?""",
        r"""The dual needs $\sum_i \alpha_i y_i = 0$, so $\alpha_3 = @alpha3$. Then
        $\sum_i \alpha_i y_i \mathbf{x}_i = @v$, whose squared length is $@square$. So
        $D = @total - @square / 2 = @D$.""",
        D,
        [
            (total - hypot(*unsigned) ** 2 / 2, "Each point is multiplied by its label as well."),
            (total - square, "Subtract half of the squared length, and not all of it."),
            (total + square / 2, "The squared length is subtracted in the dual."),
            (-square / 2, "The first sum is of the multipliers alone, without their labels."),
        ],
        locals(),
        is_fair=len({x1, x2, x3}) == 3 and D > 0,
    )


def kernel_score(rng: Random) -> Question:
    x1, x2, x = ((rng.randint(-2, 2), rng.randint(-2, 2)) for _ in range(3))
    alpha = between(rng, 1.2, 4)
    gamma = between(rng, 0.1, 0.5, 0.05)
    b = between(rng, -0.9, 0.9)
    square1, square2 = dist(x, x1) ** 2, dist(x, x2) ** 2
    K1, K2 = exp(-gamma * square1), exp(-gamma * square2)
    z = alpha * (K1 - K2) + b
    return Question(
        "A score through a kernel",
        "the-kernel-trick",
        r"""A model has the RBF kernel with $\gamma = @gamma$, and the intercept $b = @b$. Only two
        points have a multiplier above zero, and each has $\alpha = @alpha$: the point at $@x1$ with
        $y = {+1}$, and the point at $@x2$ with $y = -1$. What is the score $z$ of a new point at
        $@x$?""",
        r"""The squared distances to the new point are $@square1$ and $@square2$. The kernel
        $\exp(-\gamma \Vert \mathbf{x} - \mathbf{x}_i \Vert^2)$ turns them into $@K1$ and $@K2$. So
        $z = @alpha \times (@K1 - @K2) + @b = @z$.""",
        z,
        [
            (alpha * (K1 + K2) + b, "Each point's term is multiplied by its label."),
            (
                alpha * (exp(-gamma * dist(x, x1)) - exp(-gamma * dist(x, x2))) + b,
                "The RBF kernel uses the squared distance.",
            ),
            (z - b, "The score includes the intercept."),
            (K1 - K2 + b, "Each point's term is multiplied by its α."),
        ],
        locals(),
        is_fair=len({x1, x2, x}) == 3,
    )


RECIPES = [soft_margin, way_to_the_edge, lower_bound, kernel_score]
