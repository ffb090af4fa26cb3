"""Quiz questions on the class-weighted SVM."""

from math import log, log10
from random import Random

from course_tools.quizzes.question import Question, between


def weighted_objective(rng: Random) -> Question:
    rare = between(rng, 10, 40, 5)
    common = between(rng, 100, 300, 20)
    C = between(rng, 0.2, 0.8)
    length = between(rng, 1.2, 3)
    rare_slack = between(rng, 2, 6, 0.5)
    common_slack = between(rng, 7, 20, 0.5)
    m = rare + common
    penalty = length**2 / 2
    C_rare = C * m / (2 * rare)
    C_common = C * m / (2 * common)
    J = penalty + C_rare * rare_slack + C_common * common_slack
    return Question(
        "Balanced prices",
        "test-libsvm",
        r"""An SVM is trained on @rare rare points and @common common points, with $C = @C$ and
        `class_weight="balanced"`. For one line, $\Vert \mathbf{w} \Vert = @length$, the rare
        points' slacks sum to @rare_slack, and the common points' slacks sum to @common_slack. What
        is the objective $J$ of that line?""",
        r"""The balanced weight of class $j$ is $m / (k \, m_j)$, with $m = @m$ and $k = 2$. Times
        $C$, that gives $C_+ = @C_rare$ and $C_- = @C_common$. So
        $J = @penalty + @C_rare \times @rare_slack + @C_common \times @common_slack = @J$.""",
        J,
        [
            (penalty + C * (rare_slack + common_slack), "That leaves out the class weights."),
            (
                penalty + C_common * rare_slack + C_rare * common_slack,
                "The prices are swapped. The rare class has the higher one.",
            ),
            (
                penalty + C * (common / rare * rare_slack + common_slack),
                "The ratio is right, but balanced weights also lower the common class's price.",
            ),
            (2 * J - penalty, "A balanced weight also divides by the number of classes."),
        ],
        locals(),
    )


def last_multiplier(rng: Random) -> Question:
    C_common = between(rng, 0.6, 2)
    C_rare = between(rng, 3, 9)
    full_rare = rng.randint(2, 5)
    free = between(rng, 0.2, 2.8, 0.05)
    total = full_rare * C_rare + free
    full_common = int(total / C_common)
    alpha = total - full_common * C_common
    return Question(
        "The two classes pull equally",
        "what-changes-in-the-dual",
        r"""An SVM with the hinge loss has been fitted with $C_+ = @C_rare$ and $C_- = @C_common$.
        Exactly @full_rare rare points and @full_common common points have a slack above zero. There
        are just two other support vectors: a rare point with $\alpha = @free$, and a common point.
        What is that common point's $\alpha$?""",
        r"""A point with slack has its multiplier at its own class's ceiling. So the rare
        multipliers total $@full_rare \times @C_rare + @free = @total$. The common ones have the
        same total, which leaves $@total - @full_common \times @C_common = @alpha$.""",
        alpha,
        [
            (alpha - free, "The rare point with no slack counts towards its class's total too."),
            (total, "That is the whole class's total. The common points with slack supply most."),
            (free, "The classes' totals are equal, and not their points one by one."),
            (C_common, "A point with no slack need not be at its ceiling."),
        ],
        locals(),
    )


def weighted_boundary(rng: Random) -> Question:
    rare = between(rng, 20, 80, 10)
    common = between(rng, 600, 2000, 100)
    d = between(rng, 1.5, 3.5)
    C_common = between(rng, 2, 4, 1)
    C_rare = between(rng, 5, 30, 1)
    t = C_common / (C_common + C_rare)
    z = log(C_common / C_rare)
    prior = log(rare / common)
    x = (z - prior) / d
    return Question(
        "Where the weights put the boundary",
        "the-threshold-that-class-weights-imply",
        r"""Two round clouds hold $m_+ = @rare$ rare points and $m_- = @common$ common points. The
        true logit of the rare class is $d \, x_1 + \log(m_+ / m_-)$, with $d = @d$. An SVM has
        $C_+ = @C_rare$ and $C_- = @C_common$. At which $x_1$ does the true probability equal the
        threshold that these prices imply?""",
        r"""The threshold is $t = C_- / (C_- + C_+) = @t$, and its logit is $\log(C_- / C_+) = @z$.
        With $\log(m_+ / m_-) = @prior$, the boundary is at $x_1 = (@z - @prior) / @d = @x$.""",
        x,
        [
            (-prior / d, "That is the boundary with equal prices."),
            ((-z - prior) / d, "The prices are swapped. Dear rare points lower the threshold."),
            ((t - prior) / d, "The threshold is a probability. Take its logit first."),
            (log10(common * C_common / (rare * C_rare)) / d, "The logarithm is natural: use ln."),
        ],
        locals(),
    )


def highest_flat_price(rng: Random) -> Question:
    common = sorted(rng.sample(range(-9, 10), rng.randint(7, 8)))
    m_rare = rng.randint(2, 3)
    s = rng.randint(3, 5)
    C_common = between(rng, 0.2, 3)
    top = common[-s:]
    m_common = len(common)
    mean = sum(top) / s
    rare = rng.sample(range(-2, 10), m_rare - 1)
    rare = sorted([*rare, round(m_rare * mean) - sum(rare)])
    limit = C_common * s / m_rare
    return Question(
        "When the SVM gives up",
        "any-number-of-rows",
        r"""With one feature, the common points lie at $x = @common$, and the rare points at
        $x = @rare$. A linear SVM has the hinge loss and $C_- = @C_common$. What is the largest
        $C_+$ at which the flat score $z = -1$, with $w = 0$, is still optimal?""",
        r"""The rare points' mean is $@mean$. That is also the mean of the $s = @s$ common points
        furthest to the rare side, $@top$. Lifting the rare points by $u$ on average saves at most
        $m_+ C_+ u$, and costs at least $s \, C_- u$. So the flat score is optimal up to
        $C_+ = @s \times @C_common / @m_rare = @limit$.""",
        limit,
        [
            (C_common * m_common / m_rare, "Only the common points around the rare mean resist."),
            (C_common * s, "Every rare point saves slack, so divide by their number."),
            (s / m_rare, "That is the weight ratio. Multiply it by the common class's price."),
            (C_common * m_rare / s, "The ratio is upside down."),
        ],
        locals(),
        is_fair=sum(rare) * s == sum(top) * m_rare and len(set(rare)) == m_rare,
    )


RECIPES = [weighted_objective, last_multiplier, weighted_boundary, highest_flat_price]
