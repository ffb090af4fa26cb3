"""Quiz questions on one-vs-rest."""

from math import exp, log, log10
from random import Random

from course_tools.quizzes.question import Question, between, sigmoid


def objective(rng: Random) -> Question:
    w = (between(rng, -2, 2), between(rng, -2, 2))
    b = between(rng, -2, 2)
    p1, p2 = between(rng, 0.55, 0.95, 0.05), between(rng, 0.1, 0.45, 0.05)
    C = between(rng, 2, 5, 0.5)
    penalty = (w[0] ** 2 + w[1] ** 2) / 2
    loss1 = -log(p1)
    loss2 = -log(1 - p2)
    loss = loss1 + loss2
    J = penalty + C * loss
    return Question(
        "The objective",
        "keeping-the-weights-small",
        r"""A logistic regression has $\mathbf{w} = @w$ and $b = @b$. There are two training birds.
        The first has $y = 1$, and the model gives it $p = @p1$. The second has $y = 0$, and the
        model gives it $p = @p2$. What is the objective $J$, at $C = @C$?""",
        r"""The losses are $-\log @p1 = @loss1$ and $-\log(1 - @p2) = @loss2$. The penalty leaves
        out the intercept: $\frac{1}{2} \Vert \mathbf{w} \Vert^2 = @penalty$. So
        $J = @penalty + @C \times @loss = @J$.""",
        J,
        [
            (J + b**2 / 2, "The intercept is not penalised."),
            (penalty + C * (loss1 - log(p2)), "A bird with y = 0 has the loss −log(1 − p)."),
            (penalty + C * loss / 2, "C multiplies the sum of the losses, and not their mean."),
            (C * penalty + loss, "C multiplies the losses, and not the penalty."),
            (J + penalty, "The penalty is half of the squared length of w."),
            (penalty - C * log10(p1 * (1 - p2)), "The logarithm is the natural one: use ln."),
        ],
        locals(),
    )


def new_weight(rng: Random) -> Question:
    w = between(rng, -1.5, 1.5)
    b = between(rng, -1, 1)
    x1, x2 = between(rng, 0.5, 3, 0.5), between(rng, -3, -0.5, 0.5)
    C = between(rng, 2, 4, 1)
    eta = between(rng, 0.1, 0.3, 0.05)
    z1, z2 = w * x1 + b, w * x2 + b
    p1, p2 = sigmoid(z1), sigmoid(z2)
    pull = (p1 - 1) * x1 + p2 * x2
    slope = w + C * pull
    new = w - eta * slope
    return Question(
        "One step downhill",
        "walking-downhill",
        r"""A logistic regression with one feature has $w = @w$ and $b = @b$. Its two training birds
        are $x = @x1$ with $y = 1$, and $x = @x2$ with $y = 0$. Take one step of gradient descent
        on $J$, with $C = @C$ and the learning rate $\eta = @eta$. What is the new $w$?""",
        r"""The scores are $@z1$ and $@z2$, so the probabilities are $@p1$ and $@p2$. Then
        $\sum_i (p_i - y_i) x_i = @pull$, and the slope of $J$ is $@w + @C \times @pull = @slope$.
        The new weight is $@w - @eta \times @slope = @new$.""",
        new,
        [
            (w - eta * C * pull, "The penalty adds w itself to the gradient."),
            (w + eta * slope, "That step goes uphill. Descent subtracts the gradient."),
            (w - eta * (w - C * pull), "A bird's error is p − y, and not y − p."),
            (w - eta * (w + C * (p1 - 1 + p2)), "Each bird's error is multiplied by its x."),
            (w - eta * (w + pull), "C multiplies the gradient of the losses."),
        ],
        locals(),
    )


def normalised(rng: Random) -> Question:
    z = tuple(between(rng, -3, 2.5) for _ in range(3))
    p = [sigmoid(score) for score in z]
    top = max(p)
    total = sum(p)
    share = top / total
    return Question(
        "Three models, one answer",
        "the-probabilities-do-not-add-up",
        r"""The three logistic regressions of a one-vs-rest classifier give a bird the scores
        $(z_1, z_2, z_3) = @z$. After normalising, what is the probability of the class that it
        predicts?""",
        r"""The sigmoids of the scores are $@p$, which sum to $@total$. The largest score wins, and
        its class gets $@top / @total = @share$.""",
        share,
        [
            (top, "That is one model's own probability. Divide it by the sum of all three."),
            (exp(max(z)) / sum(map(exp, z)), "That is softmax. One-vs-rest uses three sigmoids."),
            (min(p) / total, "The class with the largest score wins, and not the smallest."),
        ],
        locals(),
        is_fair=len(set(z)) == 3,
    )


def edge_of_the_middle(rng: Random) -> Question:
    outer = between(rng, 100, 400, 50)
    middle = between(rng, 40, 200, 10)
    w = between(rng, 1.2, 3)
    b = between(rng, -5, -2.5)
    share = middle / (middle + 2 * outer)
    z = log(middle / (2 * outer))
    edge = (z - b) / w
    return Question(
        "Where the middle class ends",
        "a-class-in-the-middle",
        r"""Three classes lie along one feature $x$. Each outer class has @outer training points,
        and the middle class has @middle. One-vs-rest is fitted. The middle class's model has
        $w = 0$, with the intercept that is then best. The right-hand class's model has $w = @w$ and
        $b = @b$, and the left-hand one is its mirror image. At which $x$ does the prediction change
        from the middle class to the right-hand class?""",
        r"""With $w = 0$, the middle model gives every point its class's share, $p = @share$. Its
        score is $\log(p / (1 - p)) = @z$. The right-hand score passes that at
        $x = (@z - @b) / @w = @edge$.""",
        edge,
        [
            (-b / w, "A class need not reach a probability of 0.5. It need only beat the others."),
            ((share - b) / w, "That compares a probability with a score. Take its logit first."),
            ((log(share) - b) / w, "The score is log(p / (1 − p)), and not log p."),
            ((log(middle / outer) - b) / w, "The middle model's rest is both outer classes."),
        ],
        locals(),
        is_fair=edge > 0 and middle < 2 * outer,
    )


RECIPES = [objective, new_weight, normalised, edge_of_the_middle]
