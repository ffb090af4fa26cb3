"""Quiz questions on softmax and the gradient check."""

from math import exp, log, log10
from random import Random

from course_tools.quizzes.question import Question, between


def cross_entropy(rng: Random) -> Question:
    base = between(rng, 800, 990, 10)
    z = tuple(base + between(rng, 0, 4) for _ in range(3))
    y = rng.randint(1, 3)
    top = max(z)
    shifted = [value - top for value in z]
    S = sum(map(exp, shifted))
    own = shifted[y - 1]
    loss = log(S) - own
    return Question(
        "Logits too large for a calculator",
        "large-logits-break-the-formula",
        r"""A softmax model gives an image the logits $(z_1, z_2, z_3) = @z$. Its class is
        $y = @y$. What is its cross-entropy loss $\ell$?""",
        r"""Subtracting $@top$ from every logit changes no probability, and leaves $@shifted$. Their
        exponentials sum to $S = @S$. So $\ell = -z_y + \log S = \log @S - @own = @loss$.""",
        loss,
        [
            (exp(-loss), "That is the class's probability. The loss is minus its logarithm."),
            (log(S), "That is the loss if the likeliest class were the true one."),
            (-own, "The largest logit is not the whole of log S: the others add to it."),
            (-loss, "The loss is minus the logarithm, so it is never negative."),
            (-log10(exp(-loss)), "The logarithm is the natural one: use ln."),
        ],
        locals(),
        is_fair=len(set(z)) == 3,
    )


def gradient_entry(rng: Random) -> Question:
    def probabilities() -> tuple[float, ...]:
        first = between(rng, 0.1, 0.45, 0.05)
        second = between(rng, 0.1, 0.45, 0.05)
        return first, second, round(1 - first - second, 2)

    p1, p2 = probabilities(), probabilities()
    x1, x2 = between(rng, -3, 3, 0.5), between(rng, -3, 3, 0.5)
    theta = between(rng, -2, 2)
    C = between(rng, 2, 5, 1)
    j, other = rng.sample([1, 2, 3], 2)
    error1, error2 = p1[j - 1] - 1, p2[j - 1]
    pull = error1 * x1 + error2 * x2
    slope = theta + C * pull
    return Question(
        "One entry of the gradient",
        "the-gradient",
        r"""A softmax model has three classes and two training examples.

        | First feature | Class $y$ | The model's $(p_1, p_2, p_3)$ |
        |--:|--:|:--|
        | $@x1$ | $@j$ | $@p1$ |
        | $@x2$ | $@other$ | $@p2$ |

        Class @j has the weight $@theta$ on the first feature. What is the derivative of the
        objective $J$ with respect to that weight, at $C = @C$?""",
        r"""For class @j, an example's error is its probability of that class, less 1 if that is
        its label. The errors are $@error1$ and $@error2$. Weighted by the feature, they sum to
        $@error1 \times @x1 + @error2 \times @x2 = @pull$. The penalty adds the weight itself:
        $@theta + @C \times @pull = @slope$.""",
        slope,
        [
            (C * pull, "The penalty adds the weight itself to the gradient."),
            (theta - C * pull, "The errors are P − Y, and not Y − P."),
            (theta + C * error1 * x1, "Examples of other classes pull on this weight too."),
            (slope - C * x2, "Subtract 1 only for the examples of this class."),
            (theta + C * pull / 2, "J sums the examples' losses. It does not average them."),
        ],
        locals(),
        is_fair=x1 != x2,
    )


def relative_error(rng: Random) -> Question:
    h = rng.choice([0.01, 0.02, 0.05])
    at = between(rng, 2, 9)
    slope = between(rng, 2, 9, 0.5)
    bend = between(rng, 0.2, 0.8, 0.2)
    below = round(at - h * (slope - bend), 4)
    above = round(at + h * (slope + bend), 4)
    G = between(rng, 0.5, 15)
    gap = abs(G - slope)
    error = gap / (G + slope)
    forward = slope + bend
    step = 2 * h
    return Question(
        "Is the gradient right?",
        "the-gradient-check",
        r"""An objective has one parameter. With $h = @h$, you find $J(\theta - h) = @below$,
        $J(\theta) = @at$ and $J(\theta + h) = @above$. Your code says that the derivative at
        $\theta$ is $G = @G$. What is the relative error, as the lesson defines it, between $G$ and
        the central difference $\hat{G}$?""",
        r"""The central difference is $\hat{G} = (@above - @below) / @step = @slope$. The relative
        error is the gap over the sum of the sizes, $@gap / (@G + @slope) = @error$. That is far
        above $10^{-6}$, so the code fails.""",
        error,
        [
            (abs(G - forward) / (G + forward), "That uses a one-sided difference."),
            (abs(G - 2 * slope) / (G + 2 * slope), "The two ends are 2h apart, and not h."),
            (gap, "That is the gap itself. Divide it by the sum of the two sizes."),
            (gap / slope, "Divide by the sum of both sizes, and not by one of them."),
        ],
        locals(),
    )


def balanced_accuracy(rng: Random) -> Question:
    a1, a2, a3 = rng.randint(60, 95), rng.randint(2, 9), rng.randint(1, 5)
    b1, b2, b3 = rng.randint(3, 12), rng.randint(12, 35), rng.randint(1, 5)
    c1, c2, c3 = rng.randint(2, 8), rng.randint(1, 5), rng.randint(2, 9)
    rows = [(a1, a2, a3), (b1, b2, b3), (c1, c2, c3)]
    hits = (a1, b2, c3)
    totals = [sum(row) for row in rows]
    recalls = [hit / total for hit, total in zip(hits, totals)]
    precisions = [hit / sum(column) for hit, column in zip(hits, zip(*rows))]
    mean = sum(recalls) / 3
    return Question(
        "Read a confusion matrix",
        "which-digits-does-it-confuse",
        r"""What is the balanced accuracy of the classifier with this confusion matrix?

        | | Predicted 1 | Predicted 2 | Predicted 3 |
        |:--|--:|--:|--:|
        | True class 1 | @a1 | @a2 | @a3 |
        | True class 2 | @b1 | @b2 | @b3 |
        | True class 3 | @c1 | @c2 | @c3 |""",
        r"""A recall is a diagonal entry over its row's total. The totals are $@totals$, so the
        recalls are $@recalls$. Balanced accuracy is their mean, $@mean$.""",
        mean,
        [
            (sum(hits) / sum(totals), "That is plain accuracy, which the largest class dominates."),
            (sum(precisions) / 3, "Those are precisions. A recall divides by its row's total."),
        ],
        locals(),
    )


RECIPES = [cross_entropy, gradient_entry, relative_error, balanced_accuracy]
