"""Lesson 4, two-class softmax: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import Function, InScikitLearn, MultipleChoice, Value
from course_tools.exercises.judging.compare import numbers
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers import SoftmaxRegression, datasets, splits
from helpers.arrays import Array


def _three_vectors(rng: Generator) -> Iterator[tuple[Array, ...]]:
    yield np.array([3.0, 1.0]), np.array([1.0, 2.0]), np.array([2.0, 1.0])
    for n in (1, 3, 5):
        yield tuple(rng.normal(size=(3, n)))


find_sigmoid = Exercise(
    "4-find-the-sigmoid",
    "Find the sigmoid",
    [
        Function(
            "sigmoid_input",
            cases=_three_vectors,
            mistakes=[
                (
                    lambda one, two, x: (two - one) @ x,
                    "The sign is reversed: that gives $p_2$. The sigmoid has $e^{-u}$ in it, and "
                    "$p_1$ must rise when class 1's score rises.",
                ),
                (lambda one, two, x: one @ x, "That is $z_1$ alone. $p_1$ depends on $z_2$ too."),
                (
                    lambda one, two, x: 1 / (1 + np.exp((two - one) @ x)),
                    "That is $p_1$ itself. Return $u$, the number that goes into the sigmoid.",
                ),
            ],
        ),
        Value(
            "first_probability",
            mistakes=[
                (1 / (1 + np.exp(1.5)), "That is $p_2$. Class 1 has the higher score."),
                (1 / (1 + np.exp(-2)), r"That is $\sigma(z_1)$, which ignores the rival's score."),
                (0.8, "You divided the scores by their sum. Softmax takes exponentials first."),
            ],
        ),
    ],
    section="with-two-classes-softmax-is-the-sigmoid",
    hints=[
        "Write $p_1 = e^{z_1} / (e^{z_1} + e^{z_2})$. What must you divide by to make the top 1?",
        r"Compare $1/(1 + e^{z_2 - z_1})$ with $\sigma(u) = 1/(1 + e^{-u})$. Mind the minus sign.",
    ],
    solution=r"""
    Divide the top and the bottom by $e^{z_1}$:

    $$\begin{aligned}
    p_1 &= \frac{e^{z_1}}{e^{z_1} + e^{z_2}} = \frac{1}{1 + e^{-(z_1 - z_2)}} \\
    &= \sigma(z_1 - z_2).
    \end{aligned}$$

    ```python
    def sigmoid_input(theta_1, theta_2, x):
        return (theta_1 - theta_2) @ x


    first_probability = 1 / (1 + np.exp(-(2.0 - 0.5)))  # 0.818
    ```

    Each class's probability is the sigmoid of its own lead over the other.
    """,
)


def _penalties_and_sizes(rng: Generator) -> Iterator[tuple[float, int]]:
    yield 0.1, 20
    for _ in range(4):
        yield rng.uniform(0.001, 0.5), int(rng.integers(10, 300))


convert_penalty = Exercise(
    "4-convert-the-penalty",
    "Convert the penalty",
    [
        Value(
            "logistic_lambda",
            mistakes=[
                (
                    0.6,
                    "The losses are the same, but the penalties are not. Softmax pays for two "
                    r"vectors, each of them half as long as $\mathbf{w}$.",
                ),
                (
                    1.2,
                    r"It is $C$ that doubles. $C$ multiplies the loss and $\lambda$ multiplies "
                    "the penalty, so they move in opposite directions.",
                ),
                (0.15, "Halving a vector quarters its squared length, but there are two vectors."),
            ],
        ),
        Function(
            "logistic_C",
            cases=_penalties_and_sizes,
            mistakes=[
                (lambda lam, m: 1 / (lam * m), "That is softmax's own $C$. Now change the model."),
                (
                    lambda lam, m: 0.5 / (lam * m),
                    "Your factor of 2 is on the wrong side: a weaker penalty means a larger $C$.",
                ),
                (
                    lambda lam, m: 2 / lam,
                    "You left out $m$. One form has the mean of the losses, "
                    "and the other has their sum.",
                ),
            ],
        ),
    ],
    section="where-the-factor-of-2-comes-from",
    hints=[
        r"At the minimum the two vectors sum to zero. Write each in terms of $\mathbf{w}$.",
        r"Put $\pm\mathbf{w}/2$ into the penalty, and bring it to the form "
        r"$\frac{\lambda'}{2}\lVert\mathbf{w}\rVert^2$.",
        r"For $C$, divide logistic regression's mean form by $\lambda'$. What multiplies the sum?",
    ],
    solution=r"""
    The mean losses are equal. At the minimum $\boldsymbol{\theta}_2 = -\boldsymbol{\theta}_1 =
    \mathbf{w}/2$, so softmax's penalty is

    $$\frac{\lambda}{2} \cdot 2 \cdot \frac{\lVert\mathbf{w}\rVert^2}{4}
    = \frac{\lambda/2}{2}\lVert\mathbf{w}\rVert^2 .$$

    Hence $\lambda' = \lambda/2$. Dividing the objective by $\lambda'$ does not move its minimum,
    and leaves $\frac12\lVert\mathbf{w}\rVert^2 + \frac{1}{\lambda' m}\sum_i \ell_i$.

    ```python
    logistic_lambda = 0.6 / 2


    def logistic_C(softmax_lambda, m):
        return 2 / (softmax_lambda * m)
    ```

    So "$\lambda$ halves" and "$C$ doubles" are the same statement.
    """,
)


def _two_rows(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 2.0, 3.0], [5.0, 0.0, 4.0]]),)
    for n in (1, 3, 6):
        yield (rng.normal(size=(2, n + 1)),)


def _weights_and_intercept(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([4.0, -2.0]), 1.0
    for n in (1, 3, 6):
        yield rng.normal(size=n), rng.normal()


def _split(row: Array) -> tuple[Array, float]:
    return row[:-1], row[-1]


def _share(first: float, second: float, w: Array, b: float) -> Array:
    return np.outer([first, second], np.append(w, b))


convert_parameters = Exercise(
    "4-convert-both-ways",
    "Convert the parameters both ways",
    [
        Function(
            "to_logistic",
            cases=_two_rows,
            mistakes=[
                (
                    lambda T: _split(T[0] - T[1]),
                    "Your model gives the probability of the wrong "
                    "class. The positive class is the second row.",
                ),
                (
                    lambda T: _split(T[1]),
                    "The second row alone is right only if the first is zero.",
                ),
                (
                    lambda T: _split(2 * T[1]),
                    "Doubling the second row is right only if the rows "
                    "sum to zero. This matrix may have been shifted.",
                ),
                (
                    lambda T: ((T[1] - T[0])[:-1], T[1, -1]),
                    "The weights are right. The intercepts "
                    "are part of the scores, so they need the same treatment.",
                ),
            ],
        ),
        Function(
            "to_softmax",
            cases=_weights_and_intercept,
            mistakes=[
                (
                    lambda w, b: _share(0, 1, w, b),
                    "This makes the first class the reference class. It gives the right "
                    "probabilities, but a shift of it has a smaller penalty.",
                ),
                (
                    lambda w, b: _share(-1, 1, w, b),
                    r"Your rows differ by $2\mathbf{w}$, so your "
                    "model is surer than the one you were given.",
                ),
                (
                    lambda w, b: _share(0.5, -0.5, w, b),
                    "Your rows are swapped. The negative class comes first.",
                ),
                (
                    lambda w, b: np.column_stack([[-w / 2, w / 2], [0, b]]),
                    "The probabilities and "
                    "the penalty are right. Now shift the intercepts so that they sum to zero.",
                ),
                (
                    lambda w, b: np.column_stack([[-w / 2, w / 2], [-b, b]]),
                    "The weights are right, but your intercepts differ by $2b$. Share $b$ between "
                    "the rows as you shared the weights.",
                ),
            ],
        ),
    ],
    section="with-two-classes-softmax-is-the-sigmoid",
    hints=[
        "Only the difference of the two rows matters. `row[:-1]` is the weights and `row[-1]` "
        "the intercept.",
        "Going back, you need two rows whose difference is `np.append(w, b)`. Which pair of such "
        "rows has the least penalty?",
        "The rows must sum to zero. That and their difference are two equations in two unknowns.",
    ],
    solution=r"""
    One way is a subtraction. The other way has many answers, one for each shift, and the penalty
    picks the one whose rows sum to zero.

    ```python
    def to_logistic(Theta):
        difference = Theta[1] - Theta[0]
        return difference[:-1], difference[-1]


    def to_softmax(w, b):
        half = np.append(w, b) / 2
        return np.array([-half, half])
    ```

    From logistic to softmax and back, you get what you started with. From softmax to logistic and
    back, you get the same probabilities, but any shift has been forgotten.
    """,
)

slide_shift = Exercise(
    "4-slide-the-shift",
    "Slide the shift",
    [
        MultipleChoice(
            "boundaries_after",
            options={
                "a": "A boundary is where two scores tie. Both lose the same amount at every "
                "point, so a tie stays a tie and the boundary does not move.",
                "b": "A boundary's direction is set by the difference of two weight vectors. "
                r"Subtract $\boldsymbol{\psi}$ from both, and work out the new difference.",
                "c": "The boundaries depend only on differences, which a shift leaves alone.",
            },
        ),
        Value(
            "penalty_rise",
            mistakes=[
                (0, "The loss stays as it was, but the penalty sees the weights themselves."),
                (2.5, "That is the rise for one vector. All three are shifted."),
                (15, r"The penalty has a $\frac12$ in front."),
                (1.5 * np.sqrt(5), "The penalty uses the squared length."),
            ],
            tolerance=2e-3,
        ),
    ],
    section="only-differences-between-scores-matter",
    hints=[
        "Write the equation of the boundary between two classes, before and after the shift.",
        r"Expand $\lVert\boldsymbol{\theta}_j - \boldsymbol{\psi}\rVert^2$ into three terms, and "
        "sum over the classes.",
        r"The middle terms add up to $-2\boldsymbol{\psi} \cdot \sum_j \boldsymbol{\theta}_j$. "
        "What is that sum, in a fitted model?",
    ],
    solution=r"""
    Classes $j$ and $l$ tie where $z_j - z_l = 0$, and a shift cancels in that difference. The
    penalty becomes

    $$\tfrac12\sum_j \lVert\boldsymbol{\theta}_j\rVert^2
    - \boldsymbol{\psi} \cdot \sum_j \boldsymbol{\theta}_j
    + \tfrac{k}{2}\lVert\boldsymbol{\psi}\rVert^2 .$$

    The fitted vectors sum to zero, so the middle term vanishes and the rise is the last term.

    ```python
    boundaries_after = "c"
    penalty_rise = 3 / 2 * (2**2 + 1**2)  # 7.5
    ```

    The rise does not depend on the data at all.
    """,
)


def _shifts(rng: Generator) -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([[1.0], [2.0]]), np.array([1.0]), np.array([1.0])
    for k, n in ((3, 2), (4, 5), (2, 3)):
        yield rng.normal(size=(k, n)), rng.normal(0, 0.5, n), rng.normal(0, 0.5, n)


def _normalised(powers: Array) -> Array:
    return powers / powers.sum()


faulty_proof = Exercise(
    "4-mend-the-proof",
    "A wrong proof of a true statement",
    [
        MultipleChoice(
            "first_false_step",
            options={
                "a": "This step is sound: a dot product can be multiplied out like any product.",
                "b": "$e^{u - v}$ is $e^u$ times $e^{-v}$. The second factor belongs beside the "
                "exponential, and not inside its exponent.",
                "c": "A factor inside an exponent does not cancel, so this step is false too. But "
                "an earlier one put the factor there.",
                "d": "The conclusion is true, but that does not make the steps true. Try each one "
                "with small numbers.",
            },
        ),
        Function(
            "shifted_powers",
            cases=_shifts,
            planted=lambda Theta, psi, x: np.exp(Theta @ x * np.exp(-psi @ x)),
            mistakes=[
                (
                    lambda T, psi, x: np.exp(T @ x) - np.exp(psi @ x),
                    "A difference in the exponent "
                    "becomes a quotient of exponentials, and not their difference.",
                ),
                (
                    lambda T, psi, x: np.exp((T + psi) @ x),
                    "The factor is in the right place, but it has lost its minus sign.",
                ),
                (
                    lambda T, psi, x: np.exp(T @ x),
                    "You cancelled too soon. The shift does change "
                    "these numbers; it cancels only when they are divided by their sum.",
                ),
                (
                    lambda T, psi, x: _normalised(np.exp(T @ x)),
                    "These are the probabilities. "
                    "Return the exponentials, before they are divided by their sum.",
                ),
            ],
        ),
    ],
    section="only-differences-between-scores-matter",
    hints=[
        r"Put $\boldsymbol{\theta}_j \cdot \mathbf{x} = 2$ and $\boldsymbol{\psi} \cdot \mathbf{x} "
        "= 1$, and work out the top of each fraction. Where does it first change?",
        r"The rule is $\exp(u - v) = \exp(u)\exp(-v)$. Look at where the brackets close.",
    ],
    solution=r"""
    Step (b) closes a bracket too late. It should give

    $$\frac{\exp(\boldsymbol{\theta}_j \cdot \mathbf{x})\,\exp(-\boldsymbol{\psi} \cdot \mathbf{x})}
    {\sum_l \exp(\boldsymbol{\theta}_l \cdot \mathbf{x})\,
    \exp(-\boldsymbol{\psi} \cdot \mathbf{x})},$$

    and now the common factor does cancel.

    ```python
    first_false_step = "b"


    def shifted_powers(Theta, psi, x):
        return np.exp(Theta @ x) * np.exp(-psi @ x)
    ```

    The faulty line *multiplies* all the scores by one positive number. That keeps the winner, so
    a test of accuracy would miss the bug, but it changes the probabilities.
    """,
)

flat_directions = Exercise(
    "4-count-flat-directions",
    "Count the flat directions",
    [
        Value(
            "flat_in_loss",
            mistakes=[
                (4, "That counts the shifts of the weights. The intercepts can be shifted too."),
                (6, "A shift moves all the classes together. Count the numbers that describe it."),
                (
                    25,
                    "That is the number of directions in which the loss curves. Count the others.",
                ),
            ],
        ),
        Value(
            "flat_in_objective",
            mistakes=[
                (0, "One column of the matrix is never penalised."),
                (6, "Moving one intercept alone changes the loss. They must move together."),
                (5, "A shift of the weights changes the penalty, so it is no longer flat."),
            ],
        ),
        Value(
            "flat_with_copy",
            mistakes=[
                (
                    6,
                    "Those are the shifts. A class can also move weight from the feature to its "
                    "copy, all by itself.",
                ),
                (
                    12,
                    "You counted one direction twice. If all six classes move the same weight to "
                    "the copy, that is a shift.",
                ),
                (7, "Each class can trade between the two copies separately from the others."),
            ],
        ),
    ],
    section="flat-directions",
    hints=[
        r"A shift is described by $\boldsymbol{\psi}$ and $\psi_b$. How many numbers is that? "
        "Which of them does the penalty notice?",
        "For the copy, count the other way. How many parameters are there now, and how many does "
        "a model with a reference class need to give all the same probabilities?",
    ],
    solution=r"""
    A shift has $n + 1 = 5$ numbers, whatever $k$ is. The penalty changes along the $n$ that move
    weights, so only the shift of the intercepts is still flat in $J$.

    With the copy there are $6 \times 6 = 36$ parameters. Only the sum of a class's two weights
    for the copied feature matters, so the model can express just what it could before. That takes
    $(k - 1)(n + 1) = 25$ parameters, and the rest are spare.

    ```python
    flat_in_loss = 4 + 1
    flat_in_objective = 1
    flat_with_copy = 36 - 25
    ```
    """,
)

copied_columns = Exercise(
    "4-copy-the-columns",
    "Copy the columns",
    [
        MultipleChoice(
            "copies_make_it",
            options={
                "a": "The copies let the model express nothing new, but neither did softmax's "
                "second vector. Do they change the penalty that it pays for a given score?",
                "b": "Three weights share the work of one, at a smaller penalty. The "
                "regularisation is weaker, and so the model is more confident.",
                "c": "There are more weights to penalise, but each can be smaller. Compare the "
                "penalty on one weight of 3 with the penalty on three weights of 1.",
            },
        ),
        Value(
            "C_for_copies",
            mistakes=[
                (1, "The loss of a given score is unchanged, but its penalty is not."),
                (2, "That is the factor for sharing between two weights. Here three share."),
                (9, "Each weight's square is a ninth of what it was, but there are three of them."),
                (1 / 3, "It is the penalty that falls to a third. What does that do to $C$?"),
            ],
        ),
        Value(
            "C_for_softmax_copies",
            mistakes=[
                (3, "That allows for the copies. Softmax also shares between its two classes."),
                (2, "That allows for softmax's two vectors. The copies share the work as well."),
                (5, "Each kind of sharing divides the penalty, so the two factors multiply."),
            ],
        ),
    ],
    section="equal-c-is-not-equal-regularisation",
    hints=[
        "The score depends only on the sum of a feature's three weights. If that sum must be 3, "
        "which three weights have the smallest penalty?",
        r"Write the penalty in terms of $\mathbf{w}$, the vector of those sums. Then multiply the "
        r"objective by the number that turns the penalty into $\frac12\lVert\mathbf{w}\rVert^2$.",
    ],
    solution=r"""
    Only the sum of a feature's three weights affects the score. Call the vector of those sums
    $\mathbf{w}$. The penalty is least when the three are equal, so each copy gets $\mathbf{w}/3$:

    $$\begin{aligned}
    &3 \cdot \tfrac12\lVert\mathbf{w}/3\rVert^2 + CL \\
    &\quad = \tfrac13\left(\tfrac12\lVert\mathbf{w}\rVert^2 + 3CL\right).
    \end{aligned}$$

    That is logistic regression on the original table at $3C$. Two-class softmax halves the penalty
    again, by sharing each weight between its two classes.

    ```python
    copies_make_it = "b"
    C_for_copies = 3
    C_for_softmax_copies = 2 * 3
    ```

    So the meaning of $C$ depends on the features as well as on the model. After you add features
    that resemble the old ones, tune it again.
    """,
)

pure_noise = Exercise(
    "4-fit-pure-noise",
    "Fit pure noise",
    [
        MultipleChoice(
            "noise_training_accuracy",
            options={
                "a": "That is all that the features can do on new points. But the fit sees the "
                "training labels. How many parameters has it, and how many points must it please?",
                "b": "The fit has 41 parameters, and only 20 points to please. Could it give each "
                "point whatever score it liked?",
                "c": "With more parameters than points, random features allow perfect separation.",
            },
        ),
        MultipleChoice(
            "noise_probabilities",
            options={
                "a": "Those would be the honest probabilities. But what happens to the size of the "
                "weights under perfect separation, when the regularisation is this weak?",
                "b": "The weights are large, so most new points get large scores. Their signs are "
                "a matter of luck.",
                "c": "The labels have nothing to do with the features. Can any model beat "
                "guessing on points that it has not seen?",
            },
        ),
    ],
    section="no-best-fit",
    hints=[
        "Asking for the score +1 on each positive point and -1 on each negative point gives 20 "
        "linear equations. How many unknowns are there?",
        "If the training points are perfectly separated, what limits the size of the weights?",
    ],
    solution=r"""
    Choosing a score for each of 20 points gives 20 linear equations in 41 unknowns. With random
    features they have a solution, so the training points are perfectly separated whatever their
    labels are. The loss then keeps falling as the weights grow, and at $C = 10^6$ the penalty
    stops them very late. Large weights give large scores to new points too, although the signs of
    those scores mean nothing.

    ```python
    noise_training_accuracy, noise_probabilities = "c", "b"
    ```

    This is overfitting at its plainest. Perfect separation of a few points by many features is no
    evidence that the features are useful.
    """,
)

two_outputs = OpenTask(
    "4-review-the-report",
    "Review a report",
    section="test-same-c",
    hints=[
        "Which logistic regression gives exactly the probabilities of that softmax?",
        "The log-odds depend on both classes' weights. In a regularised fit, what is the weight "
        "of the other class?",
    ],
    model_answer=r"""
    **The comparison.** Two-class softmax expresses exactly the probabilities that logistic
    regression does, with $\mathbf{w} = \boldsymbol{\theta}_2 - \boldsymbol{\theta}_1$. It pays half
    the penalty for them, so softmax at $C = 0.01$ is logistic regression at $C = 0.02$. The gain
    suggests that 0.01 regularises too strongly. It says nothing about the kind of model.

    **The experiment.** I would first fit logistic regression at $C = 0.02$ to the same data, and
    expect its probabilities to equal softmax's up to rounding error. Then I would tune $C$ for each
    model by cross-validation on the training set, over a wide grid that steps by factors of 2, and
    compare the winners once on the test set. I expect the same log loss from both, with logistic
    regression's best $C$ twice softmax's.

    **The weight.** The log-odds depend on the difference between the two classes' weights. A
    regularised fit makes them sum to zero, so the other weight is $-0.4$. One more sd of blood
    pressure, with the other features fixed, therefore adds 0.8 to the model's log-odds of illness.
    """,
    rubric=[
        (1, "Says that the two models can express exactly the same probabilities."),
        (1, "Explains the gain by weaker regularisation: softmax at 0.01 is logistic at 0.02."),
        (1, "Tunes C for each model, by cross-validation or on a validation set."),
        (1, "Predicts a tie, with logistic regression's best C twice softmax's."),
        (
            1,
            "Corrects 0.4 to 0.8, because the two weights sum to zero and their difference counts.",
        ),
    ],
)

negative_weight = question(
    "4-question-negative-weight",
    "A negative weight",
    MultipleChoice(
        "negative_weight_means",
        right="c",
        options={
            "a": "The Gentoo *score* falls, but the other scores may fall faster. Adding 3 to all "
            "three flipper weights makes this one positive, and changes no probability.",
            "b": "A shift can give one weight any value without changing the fit, so a single "
            "weight cannot show that the fit is bad.",
            "c": "Only differences between the classes' weights affect the probabilities.",
            "d": "The size of one weight can be shifted away as easily as its sign. If all three "
            "flipper weights were $-2$, the flipper would have no effect at all.",
        },
    ),
    section="only-differences-between-scores-matter",
    hint="What could a shift do to this weight? What would it do to the predictions?",
)

growing_weights = question(
    "4-question-growing-weights",
    "Weights that keep growing",
    MultipleChoice(
        "stops_the_growth",
        right="d",
        options={
            "a": "A reference class removes the flat directions. Here the loss is not flat: it "
            "falls as the difference of the weights grows, and that difference is still free.",
            "b": "Smaller steps walk the same way more slowly. There is no minimum to arrive at.",
            "c": "Under perfect separation the loss falls for ever, so the weights never settle.",
            "d": "The loss can fall only to 0 while the penalty grows without limit, so their "
            "sum has a minimum at finite weights.",
        },
    ),
    section="no-best-fit",
    hint="Every point is on its own side. What happens to the loss if you double the parameters?",
)

right_but_unsure = question(
    "4-question-right-but-unsure",
    "One point, two losses",
    MultipleChoice(
        "losses_of_the_row",
        right="b",
        options={
            "a": "A negative score is right for a negative point. Look at the product: $yz = 0.4$.",
            "b": r"$yz = 0.4$, so the point is right, with a hinge loss of 0.6 and a log loss of "
            r"$\log(1 + e^{-0.4}) = 0.51$.",
            "c": "The hinge asks for more than the right sign. It is zero only from $yz = 1$ on.",
            "d": "Neither loss counts mistakes. The log loss is above zero for every score.",
        },
    ),
    section="from-the-log-loss-to-the-hinge-loss",
    hint="Work out $yz$, and put it into each of the two losses.",
)


def _reports() -> Iterator[tuple[Array, Array, float, str]]:
    for species, C, reference in [
        (["Adelie", "Chinstrap", "Gentoo"], 0.1, "Gentoo"),
        (["Adelie", "Chinstrap", "Gentoo"], 0.02, "Chinstrap"),
        (["Adelie", "Chinstrap"], 0.02, "Adelie"),
        (["Chinstrap", "Gentoo"], 0.05, "Gentoo"),
    ]:
        X, y = datasets.penguins(species=species)
        yield splits.standardise(X), y, C, reference


def _against(X: Array, y: Array, C: float, reference: str, slip: str = "") -> Array:
    """Softmax's weights against the reference class, or what they become after one slip."""
    classes = np.unique(y).tolist()
    two = len(classes) == 2
    if (slip == "same C" and two) or (slip == "always 2C" and not two):
        C = C / 2 if two else 2 * C
    if slip == "half C" and two:
        C = C / 4
    weights = SoftmaxRegression(C).fit(X, y).coef_
    if slip == "as fitted":
        return weights
    if slip == "one row" and two:
        return weights[1:] - weights[0]
    pinned = weights - weights[0 if slip == "first class" else classes.index(reference)]
    return -pinned if slip == "reversed" else pinned


_SLIPS = {
    "as fitted": "These are the weights as fitted. Subtract the reference class's row from each.",
    "first class": "You made the first class the reference. Find `reference` in `classes_`.",
    "reversed": "The signs are reversed. Subtract the reference's row from each class's row.",
    "always 2C": "With three classes scikit-learn fits softmax itself, so `C` needs no change.",
    "same C": "With two classes scikit-learn fits logistic regression, which pays twice the "
    "penalty that softmax does. Which `C` makes up for that?",
    "half C": "Your factor of 2 is on the wrong side. Logistic regression needs the larger `C`.",
    "one row": "With two classes `coef_` has one row: the second class against the first. Put a "
    "row of zeros above it, for the first class.",
}


def _close(got: Array, expected: Array) -> bool:
    """Loose enough for scikit-learn's default tolerance."""
    return got.shape == expected.shape and np.allclose(got, expected, atol=0.02)


def _test_weights_against(function: Callable[..., Any], rng: Generator) -> None:
    for report in _reports():
        got, expected = numbers(function(*report)), _against(*report)
        if _close(got, expected):
            continue
        detail = f"C: {report[2]}\nreference: {report[3]}\nreturned:\n{got.round(2)}"
        detail += f"\nexpected:\n{expected.round(2)}"
        for slip, message in _SLIPS.items():
            if _close(got, _against(*report, slip)):
                raise Wrong(message, detail)
        raise Wrong(
            "These are not softmax's weights against the reference class. Return a row for each "
            "class, with no intercepts. With two classes, `coef_` is the second against the first.",
            detail,
        )


def _slipping(slip: str) -> Callable[..., Array]:
    def weights_against(X: Array, y: Array, C: float, reference: str) -> Array:
        from sklearn.utils import check_array

        return _against(check_array(X), y, C, reference, slip)

    return weights_against


in_scikit_learn = Exercise(
    "4-reproduce-in-scikit-learn",
    "Reproduce a report in scikit-learn",
    [
        InScikitLearn(
            "weights_against",
            _test_weights_against,
            mistakes=[(_slipping(slip), message) for slip, message in _SLIPS.items()],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "Start with three classes. `coef_` then has a row for each entry of `classes_`, and "
        "`list(model.classes_).index(reference)` says which row to subtract.",
        "With two classes scikit-learn fits one vector. At which `C` does that match softmax?",
        "That one vector is the second class against the first, whose own row is then all zeros. "
        "Stack the two rows, and go on as for three classes.",
    ],
    solution="""
    With two classes, double `C` and supply the row that scikit-learn has pinned at zero.

    ```python
    def weights_against(X, y, C, reference):
        from sklearn.linear_model import LogisticRegression

        if len(np.unique(y)) == 2:
            model = LogisticRegression(C=2 * C).fit(X, y)
            weights = np.vstack([np.zeros(X.shape[1]), model.coef_])
        else:
            model = LogisticRegression(C=C).fit(X, y)
            weights = model.coef_
        return weights - weights[list(model.classes_).index(reference)]
    ```

    Each entry says how much one more sd of a feature adds to the log-odds of a class against the
    reference. Such numbers can be compared between reports, which softmax's raw weights cannot.
    """,
)

EXERCISES = [
    find_sigmoid,
    convert_penalty,
    convert_parameters,
    slide_shift,
    faulty_proof,
    flat_directions,
    copied_columns,
    pure_noise,
    two_outputs,
    negative_weight,
    growing_weights,
    right_but_unsure,
    in_scikit_learn,
]
