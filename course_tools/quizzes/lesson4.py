"""Quiz questions on softmax with two classes."""

from math import exp
from random import Random

from course_tools.quizzes.question import Question, between, logit, sigmoid


def third_class(rng: Random) -> Question:
    second = between(rng, -1.5, 2)
    third = between(rng, -1.5, 2)
    odds2, odds3 = exp(second), exp(third)
    total = 1 + odds2 + odds3
    p = odds3 / total
    return Question(
        "Against a reference class",
        "choosing-a-reference-class",
        r"""A softmax model has three classes, with class 1 as the reference. For one bird, the
        log-odds against class 1 are $@second$ for class 2 and $@third$ for class 3. What is the
        bird's probability of class 3?""",
        r"""The reference class has the score 0, and $e^0 = 1$. So
        $p_3 = @odds3 / (1 + @odds2 + @odds3) = @p$.""",
        p,
        [
            (odds3 / (total - 1), "The reference class still has a share: exp(0) is 1, and not 0."),
            (
                sigmoid(third),
                "The sigmoid compares class 3 with class 1 alone. Class 2 counts too.",
            ),
            (1 / total, "That is the probability of the reference class."),
        ],
        locals(),
        is_fair=second != third,
    )


def crossing(rng: Random) -> Question:
    theta1, theta2, b1, b2 = (between(rng, -2, 2) for _ in range(4))
    p = between(rng, 0.6, 0.95, 0.05)
    w = theta2 - theta1
    b = b2 - b1
    z = logit(p)
    if abs(w) < 0.5:
        return crossing(rng)
    x = (z - b) / w
    return Question(
        "Two scores, one sigmoid",
        "with-two-classes-softmax-is-the-sigmoid",
        r"""A softmax model has two classes and one feature. Class 1 has $\theta_1 = @theta1$ and
        $b_1 = @b1$. Class 2 has $\theta_2 = @theta2$ and $b_2 = @b2$. At which $x$ is
        $p_2 = @p$?""",
        r"""$p_2 = \sigma(wx + b)$, with $w = \theta_2 - \theta_1 = @w$ and $b = b_2 - b_1 = @b$.
        The logit of $@p$ is $@z$, so $x = (@z - @b) / @w = @x$.""",
        x,
        [
            ((-z - b) / w, "That is where class 1, and not class 2, has this probability."),
            ((z - b2) / theta2, "Class 2's score alone is not the logit. Subtract class 1's."),
            ((p - b) / w, "The difference of the scores is the logit of p, and not p."),
            (-b / w, "That is the boundary, where both probabilities are 0.5."),
        ],
        locals(),
    )


def least_penalty(rng: Random) -> Question:
    theta = tuple(between(rng, -2, 4) for _ in range(3))
    psi = sum(theta) / 3
    centred = [value - psi for value in theta]

    def penalty(shift: float) -> float:
        return sum((value - shift) ** 2 for value in theta) / 2

    least = penalty(psi)
    return Question(
        "The cheapest copy of a model",
        "which-shift-does-the-penalty-choose",
        r"""A softmax model has three classes and one feature, with the weights
        $(\theta_1, \theta_2, \theta_3) = @theta$. Many other weights give exactly the same
        probabilities for every $x$. Among them all, what is the smallest value of the penalty
        $\frac{1}{2} \sum_j \theta_j^2$?""",
        r"""Only a common shift $\psi$ keeps every probability. The penalty is least when the
        weights sum to zero, so $\psi$ is their mean, $@psi$. That leaves $@centred$, whose penalty
        is $@least$.""",
        least,
        [
            (penalty(0), "That is the penalty as it stands. A common shift can lower it."),
            (penalty(theta[0]), "Pinning class 1 at zero is not the cheapest shift: the mean is."),
            (2 * least, "The penalty is half of the sum of the squares."),
            (psi, "That is the best shift. The question asks for the penalty after it."),
        ],
        locals(),
        is_fair=len(set(theta)) == 3,
    )


def matching_c(rng: Random) -> Question:
    m = between(rng, 40, 400, 10)
    strength = between(rng, 0.002, 0.03, 0.001)
    softmax_C = 1 / (strength * m)
    C = 2 * softmax_C
    return Question(
        "The same model under another name",
        "where-the-factor-of-2-comes-from",
        r"""A two-class softmax model is fitted to $m = @m$ points by minimising
        $\frac{1}{m} \sum_i \ell_i + \frac{\lambda}{2} \sum_j \Vert \boldsymbol{\theta}_j \Vert^2$,
        with $\lambda = @strength$. Logistic regression is fitted to the same points by minimising
        $\frac{1}{2} \Vert \mathbf{w} \Vert^2 + C \sum_i \ell_i$. Which $C$ gives the same
        probabilities?""",
        r"""Dividing the first objective by $\lambda$ shows that it is softmax at
        $C = 1 / (\lambda m) = @softmax_C$. Softmax splits $\mathbf{w}$ into $\pm \mathbf{w} / 2$,
        which halves the penalty. So logistic regression needs twice that, $C = @C$.""",
        C,
        [
            (softmax_C, "That is the softmax model's own C. Logistic regression needs twice it."),
            (softmax_C / 2, "The factor of 2 goes the other way: softmax pays half the penalty."),
            (2 / strength, "The first objective has a mean of the losses, so m comes in."),
        ],
        locals(),
    )


RECIPES = [third_class, crossing, least_penalty, matching_c]
