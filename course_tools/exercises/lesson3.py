"""Lesson 3, softmax and the gradient check: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import (
    Function,
    InScikitLearn,
    MultipleChoice,
    Property,
    Raises,
    Value,
)
from course_tools.exercises.judging.compare import difference, numbers, show
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers import SoftmaxRegression, datasets
from helpers.arrays import Array


def _log_p(Z: Array) -> Array:
    return Z - np.logaddexp.reduce(Z, axis=-1, keepdims=True)


def _errors(Z: Array, y: Array | int) -> Array:
    return np.exp(_log_p(Z)) - np.eye(Z.shape[-1])[y]


def _mean_loss(Z: Array, y: Array) -> float:
    return float(-_log_p(Z)[np.arange(len(y)), y].mean())


def _scores_and_temperatures(rng: Generator) -> Iterator[tuple[Array, int, float]]:
    yield np.array([2.0, 0.0, -2.0]), 1, 2.0
    for k in (2, 4, 7):
        yield rng.normal(size=k), int(rng.integers(k)), rng.uniform(0.3, 3)
    # A loss this large has too few decimals for even a high-order difference.
    yield np.array([-150.0, 0.3, 1.1, 0.7]), 0, 0.5


score_errors = Exercise(
    "3-slope-of-the-loss",
    "The slope of the loss",
    [
        Value(
            "slopes",
            mistakes=[
                (
                    [0, -1, 0],
                    "You treated the denominator as a constant. It holds all three logits, so "
                    r"$\log S$ has a slope with respect to each.",
                ),
                (
                    [0, -0.7, 0],
                    "The true class is right. But the other two logits are in the denominator, so "
                    "raising either of them raises the loss.",
                ),
                (
                    [-0.1, 0.7, -0.6],
                    "The sign is reversed. Raising the true logit lowers the loss.",
                ),
                ([0.1, 0.3, 0.6], r"These are the slopes of $\log S$ alone. Add those of $-z_y$."),
                ([0.1, 0.3, -0.4], "You took the third class as the true one. It is the second."),
            ],
        ),
        Function(
            "slopes_at_temperature",
            cases=_scores_and_temperatures,
            derivative=True,
            mistakes=[
                (
                    lambda z, y, T: _errors(z / T, y),
                    "That is the slope with respect to $z_j / T$. The chain has one more link.",
                ),
                (
                    lambda z, y, T: _errors(z, y) / T,
                    "The factor is right, but the probabilities are now the softmax of $z / T$.",
                ),
                (
                    lambda z, y, T: -np.eye(len(z))[y] / T,
                    "You differentiated the numerator only. The denominator holds every logit.",
                ),
            ],
        ),
    ],
    section="slope-of-one-logit",
    hints=[
        r"Write the loss as $-z_y + \log S$, and differentiate each term. What is $S$ here?",
        r"With a temperature, put $u_j = z_j / T$. You know $\partial \ell / \partial u_j$, and "
        r"$\partial u_j / \partial z_j$ is a constant.",
    ],
    solution=r"""
    The exponentials are 1, 3 and 6, so $S = 10$ and $p = (0.1, 0.3, 0.6)$. In
    $\ell = -z_y + \log S$, the first term has slope $-1$ for the true class and 0 for the others.
    The second has slope $e^{z_j} / S = p_j$ for every class.

    With a temperature, the loss is the usual one in $u_j = z_j / T$. Each $u_j$ depends on $z_j$
    alone, at rate $1/T$, so $\partial \ell / \partial z_j = (p_j - \mathbf{1}\{y = j\}) / T$,
    where $p$ is the softmax of $u$.

    ```python
    slopes = [0.1, 0.3 - 1, 0.6]


    def slopes_at_temperature(z, y, T):
        p = np.exp(z / T) / np.exp(z / T).sum()
        return (p - np.eye(len(z))[y]) / T
    ```

    The slopes sum to 0 in both cases: raising all the logits together changes nothing.
    """,
)


def _class_counts(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([80, 10, 10]),)
    for k in (2, 5, 9):
        yield (rng.integers(5, 300, size=k),)


def _entropy(counts: Array) -> float:
    shares = counts / counts.sum()
    return float(-shares @ np.log(shares))


knowing_nothing = Exercise(
    "3-loss-at-zero",
    "The loss of knowing nothing",
    [
        Value(
            "loss_at_zero",
            mistakes=[
                (1 / 6, "That is the true class's probability. The loss is minus its logarithm."),
                (214 * np.log(6), "That is the sum over all 214 pieces. Give the mean."),
                (-np.log(6), "A probability is at most 1, so minus its logarithm is not negative."),
                (np.log10(6), "That logarithm is to base 10. Use the natural one, `np.log`."),
                (np.log(2), "$1/2$ is the sigmoid of 0. Here six classes share the probability."),
            ],
        ),
        Function(
            "loss_from_counts",
            cases=_class_counts,
            forbidden=["SoftmaxRegression", "LogisticRegression"],
            mistakes=[
                (
                    lambda counts: np.log(len(counts)),
                    r"$\log k$ is the loss with equal intercepts. Favouring the common classes "
                    "does better.",
                ),
                (lambda counts: counts.sum() * _entropy(counts), "That is the sum. Divide by $m$."),
                (
                    lambda counts: -np.log(counts / counts.sum()).mean(),
                    "You averaged over the classes. Average over the examples: class $j$'s "
                    "loss occurs $m_j$ times.",
                ),
                (
                    lambda counts: counts / counts.sum(),
                    "These are the right probabilities. Now return the mean loss that they give.",
                ),
            ],
        ),
    ],
    section="the-cross-entropy-loss",
    hints=[
        "With all six logits at 0, what probability does the true class get?",
        "With zero weights, every piece gets the same $p_j$. The derivative for intercept $j$ is "
        r"$\sum_i (p_j - \mathbf{1}\{y_i = j\})$. Set it to 0.",
        r"That gives $p_j = m_j / m$. Each of class $j$'s $m_j$ pieces has the loss $-\log p_j$.",
    ],
    solution=r"""
    At zero every probability is $1/6$, so each piece's loss is $\log 6$, whatever its label.

    With intercepts alone, all pieces get the same $p_j$. At the minimum,
    $\sum_i (p_j - \mathbf{1}\{y_i = j\}) = 0$, so $m p_j = m_j$ and $p_j = m_j / m$. Class $j$ has
    $m_j$ pieces with the loss $-\log p_j$, and the mean is $-\sum_j p_j \log p_j$.

    ```python
    loss_at_zero = np.log(6)  # 1.792


    def loss_from_counts(counts):
        shares = counts / counts.sum()
        return -np.sum(shares * np.log(shares))
    ```

    This is the entropy of the labels, 1.51 for the glass. On imbalanced data it is the value to
    beat: a model can get below $\log k$ without looking at a single feature.
    """,
)


def _extreme_scores(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0, 0.0, -1.0], [0.0, 2.0, 0.0]]), np.array([0, 2])
    yield np.array([[1000.0, 999.0], [998.0, 1000.0]]), np.array([0, 0])
    yield np.array([[1000.0, 999.0], [-1000.0, -999.0]]), np.array([0, 0])
    yield np.array([[1000.0, -1000.0], [0.0, 0.0]]), np.array([1, 0])
    yield rng.normal(size=(9, 4)), rng.integers(4, size=9)


def _test_stable_loss(function: Callable[..., object], rng: Generator) -> None:
    """Each case adds one danger, so the first that fails names the mistake."""
    dangers = [None, _OVERFLOW, _GLOBAL_TOP, _LOG_OF_0, None]
    for (Z, y), danger in zip(_extreme_scores(rng), dangers):
        with np.errstate(all="ignore"):
            result = function(Z, y)
        expected = _mean_loss(Z, y)
        if (fault := difference(result, expected, 1e-5)) is None:
            continue
        detail = f"Z: {show(Z)}\ny: {show(y)}\nreturned: {show(result)}\nexpected: {expected:g}"
        if danger == _LOG_OF_0 and isinstance(result, float) and result < expected:
            raise Wrong(_EPSILON, detail)
        if difference(result, len(y) * expected, 1e-5) is None:
            raise Wrong(_SUMMED, detail)
        if difference(result, -_log_p(Z)[:, y].mean(), 1e-5) is None:
            raise Wrong(_WHOLE_COLUMNS, detail)
        raise Wrong(danger or f"Look at what `stable_loss` returns below. {fault}", detail)


_SUMMED = "That is the sum of the rows' losses. Return their mean."
_WHOLE_COLUMNS = (
    "`[:, y]` takes whole columns, so every row meets every label. To take one entry from each "
    "row, index with `[np.arange(len(y)), y]`."
)
_OVERFLOW = "Small logits work, but `np.exp(1000)` overflows. Shift the logits before `exp`."
_GLOBAL_TOP = (
    "It fails when one row lies far below another. If you subtract the maximum of the whole "
    "table, all of that row's exponentials round to 0. Subtract each row's own maximum."
)
_LOG_OF_0 = (
    "Here the true class's probability rounds to 0, and its logarithm is infinite. Do not take the "
    r"log of the softmax: compute $\log p_y = z_y - \log S$ directly."
)
_EPSILON = (
    "The result is finite but far too small. Adding an epsilon to the probability, or clipping, "
    r"caps the loss of the worst mistakes. Compute $\log p_y = z_y - \log S$ directly."
)


def _through_softmax(Z: Array, y: Array, epsilon: float = 0) -> float:
    P = np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)
    return float(-np.log(P[np.arange(len(y)), y] + epsilon).mean())


stable = Exercise(
    "3-stable-loss",
    "A loss that survives ±1000",
    [
        Property(
            "stable_loss",
            _test_stable_loss,
            mistakes=[
                (lambda Z, y: len(y) * _mean_loss(Z, y), _SUMMED),
                (lambda Z, y: -_log_p(Z)[:, y].mean(), _WHOLE_COLUMNS),
                (_through_softmax, _OVERFLOW),
                (lambda Z, y: _through_softmax(Z - Z.max(), y), _GLOBAL_TOP),
                (lambda Z, y: _through_softmax(_log_p(Z), y), _LOG_OF_0),
                (lambda Z, y: _through_softmax(_log_p(Z), y, 1e-12), _EPSILON),
            ],
        )
    ],
    section="large-logits-break-the-formula",
    hints=[
        r"A row's loss is $\log S - z_y$. You never need a probability.",
        "Subtracting a number from all the logits of a row leaves its loss as it was. "
        "`Z.max(axis=1, keepdims=True)` gives one for each row.",
        "`Z[np.arange(len(y)), y]` picks each row's true logit.",
    ],
    solution=r"""
    Shift each row so that its top logit is 0, and use $\ell = \log S - z_y$.

    ```python
    def stable_loss(Z, y):
        shifted = Z - Z.max(axis=1, keepdims=True)
        log_S = np.log(np.exp(shifted).sum(axis=1))
        return np.mean(log_S - shifted[np.arange(len(y)), y])
    ```

    Every row's sum now holds an $e^0 = 1$ and nothing larger, so it can neither overflow nor be 0.
    The true logit never passes through `exp`, so a loss of 2000 comes out as 2000.
    """,
)


def _models(rng: Generator) -> Iterator[tuple[Array, Array, Array]]:
    for m, k, n in [(4, 2, 2), (9, 4, 1), (30, 3, 5)]:
        X1 = np.column_stack([rng.normal(size=(m, n)).round(1), np.ones(m)])
        yield rng.normal(size=(k, n + 1)).round(1), X1, rng.permutation(np.arange(m) % k)
    # One hopeless class makes the loss large, which spoils even a high-order difference.
    Theta = np.array([[0.4, -300.0], [-0.3, 0.2], [0.9, -0.5]])
    yield Theta, np.array([[0.7, 1], [-1.2, 1], [0.4, 1], [1.5, 1]]), np.array([0, 0, 1, 2])


def _penalised_models(rng: Generator) -> Iterator[tuple[Array, Array, Array, float]]:
    for case, lam in zip(_models(rng), (0.5, 2.0, 0.1, 1.0)):
        yield *case, lam


def _slopes(Theta: Array, X1: Array, y: Array) -> Array:
    """The gradient of the mean loss."""
    return _errors(X1 @ Theta.T, y).T @ X1 / len(y)


def _weights(Theta: Array) -> Array:
    return np.column_stack([Theta[:, :-1], np.zeros(len(Theta))])


mean_form = Exercise(
    "3-write-the-gradient",
    "The gradient of the mean form",
    [
        Function(
            "mean_gradient",
            cases=_penalised_models,
            derivative=True,
            mistakes=[
                (
                    lambda T, X1, y, lam: lam * _weights(T) - _slopes(T, X1, y),
                    "The loss's part has the wrong sign. The error is $P - Y$, not $Y - P$.",
                ),
                (
                    lambda T, X1, y, lam: (_slopes(T, X1, y) + lam * _weights(T)).T,
                    "Your gradient is transposed. Like `Theta`, it needs a row for each class.",
                ),
                (
                    lambda T, X1, y, lam: _slopes(T, X1, y) + lam * T,
                    "Only the last column is wrong: you penalised the intercepts.",
                ),
                (
                    lambda T, X1, y, lam: len(y) * _slopes(T, X1, y) + lam * _weights(T),
                    "The loss's part is $m$ times too large: the loss is a mean.",
                ),
                (
                    lambda T, X1, y, lam: _slopes(T, X1, y) + lam * _weights(T) / len(y),
                    "You divided the penalty by $m$ as well. It stands outside the mean.",
                ),
                (
                    lambda T, X1, y, lam: _slopes(T, X1, y),
                    "That is the gradient of the mean loss. Add the penalty's.",
                ),
                (
                    Raises("could not be broadcast", lambda T, X1, y, lam: X1 @ T.T - y),
                    "Two shapes do not fit. `y` holds labels, so make it one-hot before you "
                    "subtract it. And if the product is transposed, it cannot be added to the "
                    "penalty's part: it needs a row for each class.",
                ),
            ],
        )
    ],
    section="the-gradient",
    hints=[
        "Differentiate the two terms apart. The constant $1/m$ stays in front of the first.",
        "`np.eye(len(Theta))[y]` is $Y$. The errors are $m \\times k$, the data is "
        "$m \\times (n + 1)$, and the result must have the shape of `Theta`.",
        r"The penalty's part is $\lambda$ times a copy of `Theta` with its last column set to 0.",
    ],
    solution=r"""
    The summed loss has the gradient $(P - Y)^\top \tilde{X}$, and constants pass through a
    derivative, so the answer is $\frac1m (P - Y)^\top \tilde{X} + \lambda \Theta_0$.

    ```python
    def mean_gradient(Theta, X1, y, lam):
        Z = X1 @ Theta.T
        P = np.exp(Z - Z.max(axis=1, keepdims=True))
        P /= P.sum(axis=1, keepdims=True)
        G = (P - np.eye(len(Theta))[y]).T @ X1 / len(y)
        G[:, :-1] += lam * Theta[:, :-1]
        return G
    ```

    With $\lambda = 1/(Cm)$ this is the lesson's gradient divided by $Cm$, so both forms have the
    same minimum.
    """,
)

best_step = Exercise(
    "3-best-step",
    "The best step for a one-sided difference",
    [
        MultipleChoice(
            "best_one_sided_step",
            options={
                "a": "At that step the curve's bending still dominates, and each tenfold cut "
                "makes the error ten times smaller.",
                "b": "That suits the central difference, whose $h^2 J''$ terms cancel. Here they "
                "do not, so the truncation error falls more slowly.",
                "c": r"Truncation, like $h$, meets rounding, like $\varepsilon / h$, near "
                r"$\sqrt{\varepsilon} = 10^{-8}$.",
                "d": "Smaller is not always better. The two values of $J$ then differ only in "
                "their last digits, and you divide that rounding error by a tiny $h$.",
            },
        ),
        MultipleChoice(
            "one_sided_accuracy",
            options={
                "a": "Its best error is about a thousand times the central difference's.",
                "b": "Both have the same limit, but rounding stops us short of it. The formula "
                "whose truncation error falls faster gets further before that happens.",
                "c": r"A smaller step means more rounding error, $\varepsilon / h$, and not less.",
            },
        ),
    ],
    section="how-small-a-step",
    hints=[
        "Put Taylor's series for $J(\\theta + h)$ into the formula. Which power of $h$ is in the "
        "first term that you did not want?",
        r"The rounding error is still like $\varepsilon / h$, with $\varepsilon \approx 10^{-16}$. "
        "For which $h$ are the two errors equal, and how large are they there?",
    ],
    solution=r"""
    By Taylor's series, $(J(\theta + h) - J(\theta)) / h$ is $J' + \tfrac12 h J'' + \dots$, so the
    truncation error is like $h$, and not $h^2$. It equals the rounding error $\varepsilon / h$ at
    $h = \sqrt{\varepsilon} \approx 10^{-8}$, where both are about $10^{-8}$. The central
    difference reaches $\varepsilon^{2/3} \approx 10^{-11}$.

    ```python
    best_one_sided_step = "c"
    one_sided_accuracy = "a"
    ```

    These are orders of magnitude: in practice $10^{-7}$ and $10^{-8}$ do about equally well.
    """,
)


def _rescaled(loss_by_k: bool, gradient_by_m: bool) -> Callable[..., tuple[float, Array]]:
    """The mean loss and its gradient, with either of the two planted faults."""

    def pair(Theta: Array, X1: Array, y: Array) -> tuple[float, Array]:
        loss = _mean_loss(X1 @ Theta.T, y)
        gradient = _slopes(Theta, X1, y)
        if loss_by_k:
            loss /= len(Theta)
        if gradient_by_m:
            gradient *= len(y)
        return loss, gradient

    return pair


mismatch = Exercise(
    "3-sum-or-mean",
    "It trains, but it fails the check",
    [
        Function(
            "loss_and_gradient",
            cases=_models,
            derivative=True,
            planted=_rescaled(loss_by_k=True, gradient_by_m=True),
            mistakes=[
                (
                    _rescaled(loss_by_k=True, gradient_by_m=False),
                    r"Half mended: the gradient is right. At zero, is your loss $\log k$? Count "
                    "the entries that `np.mean` averages.",
                ),
                (
                    _rescaled(loss_by_k=False, gradient_by_m=True),
                    "Half mended: the loss is right. Your gradient is $m$ times too large, since "
                    "the loss is a mean.",
                ),
                (
                    lambda T, X1, y: (len(y) * _mean_loss(X1 @ T.T, y), len(y) * _slopes(T, X1, y)),
                    "The two now agree, but both are sums. The function promises the mean.",
                ),
                (
                    lambda T, X1, y: (_mean_loss(X1 @ T.T, y) / len(T), _slopes(T, X1, y) / len(T)),
                    "This passes a gradient check, but both are $k$ times too small. The check "
                    "shows that a gradient fits its loss, and not that the loss is right.",
                ),
            ],
        )
    ],
    section="the-gradient-check",
    hints=[
        "Copy `measured_gradient` from the lesson, and divide the claimed gradient by the measured "
        "one, entry by entry. Write that ratio in terms of the numbers of examples and classes.",
        r"The ratio is $mk$. Try the loss at `Theta = 0`, where it should be $\log k$.",
        "`Y * log_P` has $mk$ entries. And does anything in the gradient divide by $m$?",
    ],
    solution=r"""
    `np.mean` divides by all $mk$ entries of `Y * log_P`, so the loss is $k$ times too small. The
    gradient is that of the sum, so it is $m$ times too large. Both should divide a sum by $m$.

    ```python
    def loss_and_gradient(Theta, X1, y):
        Z = X1 @ Theta.T
        Z = Z - Z.max(axis=1, keepdims=True)
        log_P = Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))
        Y = np.eye(len(Theta))[y]
        return -np.sum(Y * log_P) / len(y), (np.exp(log_P) - Y).T @ X1 / len(y)
    ```

    Descent never noticed, because the gradient pointed the right way. It takes both tests to pin
    the function down: $\log k$ for the loss, and the gradient check for its gradient.
    """,
)

split_class = Exercise(
    "3-split-a-class",
    "One class under two names",
    [
        MultipleChoice(
            "midway_probabilities",
            options={
                "a": "That would make a dog twice as probable as a cat. Renaming added no dogs: "
                "half of the animals there are still cats.",
                "b": "Half of the animals there are cats, and the two names share the other half.",
                "c": "Those sum to 1.5. All three classes share one normaliser.",
                "d": "The fit cannot tell the two names apart, so it has no reason to prefer one. "
                "A probability near 0 would cost it dearly on half of the dogs.",
            },
        ),
        MultipleChoice(
            "cat_recall",
            options={
                "a": "The cat's probability is much as it was. But the prediction is the top "
                "class, so look at what has happened to its rivals.",
                "b": "There are more rivals, but the cat need only beat each one separately, and "
                "each has half of the dog's probability.",
                "c": "The cat wins wherever its probability is above 1/3, where it needed 1/2.",
            },
        ),
    ],
    section="the-cross-entropy-loss",
    hints=[
        "Cross-entropy is lowest when the probabilities match the labels' shares. Of 100 animals "
        "near the midpoint, how many carry each label?",
        "Take a point where the cat had the probability 0.4. What are the three probabilities "
        "after the renaming, and which is the largest?",
    ],
    solution=r"""
    Softmax learns the share of each label at each place. Renaming leaves the cat's probability $p$
    as it was, and gives each of the dog's names $(1 - p)/2$. Midway, that is 1/2, 1/4 and 1/4. The
    model can do this exactly, by lowering the dog's logit by $\log 2$ for both names.

    The cat is the top class when $p > (1 - p)/2$, that is, when $p > 1/3$. So its region grows,
    and its recall rises at the dogs' expense.

    ```python
    midway_probabilities = "b"
    cat_recall = "c"
    ```

    Splitting a class has made class imbalance: the counts are 2:1:1. To decide between cat and dog,
    add up the two dog probabilities *before* taking the largest.
    """,
)

read_the_matrix = Exercise(
    "3-read-the-matrix",
    "Read a confusion matrix",
    [
        Value(
            "van_recall",
            mistakes=[
                (0.8, "You divided by the column's total. The true vans are a row."),
                (0.6, "That is the share of the vans that were missed."),
                (0.1, "You divided by all 200 vehicles. Recall is measured inside one class."),
            ],
        ),
        Value(
            "van_precision",
            mistakes=[
                (0.4, "You divided by the row's total. The vehicles called vans are a column."),
                (0.2, "That is the share of those called vans that were something else."),
            ],
        ),
        Value(
            "merged_accuracy",
            mistakes=[
                (0.8, "That is the accuracy with three classes. Some mistakes stop counting."),
                (0.94, "Vans called cars become right answers, and so do cars called vans."),
                (0.82, "Cars called vans become right answers, and so do vans called cars."),
            ],
        ),
    ],
    section="which-digits-does-it-confuse",
    hints=[
        "Add up the vans' row, and then their column. Which total counts the true vans?",
        "After the merger, the four entries at the top left are all right answers.",
    ],
    solution=r"""
    The vans' row holds 50 vans, of which 20 were found. Their column holds 25 vehicles that were
    called vans, of which 20 were. Merging adds the 28 vans called cars and the 4 cars called vans
    to the 160 right answers on the diagonal.

    ```python
    van_recall = 20 / 50
    van_precision = 20 / 25
    merged_accuracy = (160 + 28 + 4) / 200
    ```

    One pair of classes accounts for 32 of the 40 mistakes, so a feature that tells a van from a
    car is the thing to look for.
    """,
)

fair_comparison = OpenTask(
    "3-design-a-comparison",
    "Is the new model better?",
    section="test-softmax-wins",
    hints=[
        "Which model had more chances to do well, and on which leaves was its best chance picked?",
        "How many leaves of the rarest species are in the test set? Would accuracy notice them?",
    ],
    model_answer=r"""
    **The faults.** Only softmax was tuned, so the gap may come from $C$ and not from the model. Its
    $C$ was chosen on the test set, so its score includes the luck of the best of seven tries. There
    was one split, and the gap is three leaves out of 150. Lastly, the two common species make up
    80% of the leaves, so accuracy says little about the other six.

    **The experiment.** I would make 20 stratified splits into training, validation and test sets,
    and give both models the same splits. Standardisation uses the training set alone. Each model
    is fitted at the same wide range of $C$, with and without balanced class weights, and chooses
    its own setting by balanced accuracy on the validation set. If a score is still rising at the
    end of the range, I would extend the range. Only the chosen fit sees the test set.

    **The decision.** I would take the difference in balanced accuracy on each split, and report its
    mean and spread. I would also add up each model's confusion matrices, to see which rare species
    are lost, and to which rivals. If softmax leads on nearly every split, it is the better
    model here. If the difference often changes sign, these leaves cannot separate the two, which
    does not make them equal: I would take the higher mean, unless switching has a cost.
    """,
    rubric=[
        (2, "Tunes $C$ for each model separately, and says why the report's choice is unfair."),
        (1, "Chooses $C$ on a validation set or by cross-validation, and never on the test set."),
        (1, "Uses a measure that sees the rare species, such as their recalls or the mean recall."),
        (1, "Repeats over splits that both models share, and looks at the spread of the gap."),
        (1, "Says in advance which result would support the claim, and which would not."),
    ],
)

who_learns = question(
    "3-question-who-learns",
    "Who learns from a Gentoo?",
    MultipleChoice(
        "who_learns",
        right="d",
        options={
            "a": "Only the Gentoo term survives in the loss, but that probability's denominator "
            "holds all three logits.",
            "b": "The top-scoring rival is pushed hardest, but every class with a probability "
            "above 0 is pushed. Softmax is not a hard maximum.",
            "c": "Being on top is not enough for cross-entropy. The errors are 0 only if the true "
            "class has probability 1.",
            "d": "The errors are 0.1, 0.2 and $-0.3$, and each multiplies the bird's features.",
        },
    ),
    section="logits-to-parameters",
    hint=r"Work out $p_j - \mathbf{1}\{y = j\}$ for each of the three classes.",
)

what_passing_shows = question(
    "3-question-check-at-zero",
    "A check at zero",
    MultipleChoice(
        "passing_at_zero",
        right="b",
        options={
            "a": "The errors are not 0 there, so a reversed sign gives a relative error of 1.",
            "b": "The penalty's gradient is 0 at zero, so any multiple of it passes. Check at a "
            "random point.",
            "c": "The loss's gradient is not 0 there, so a factor of $m$ shows at once.",
            "d": "A check tests one point. A faulty term that vanishes at that point goes unseen.",
        },
    ),
    section="the-gradient-check",
    hint=r"Which term of the gradient vanishes at $\Theta = 0$?",
)

rare_class = question(
    "3-question-rare-class",
    "Softmax and a rare class",
    MultipleChoice(
        "softmax_and_rare",
        right="a",
        options={
            "a": "Softmax learns that the class is rare, as any model of probabilities should. To "
            "find more of it, weight it or change the decision rule.",
            "b": "One normaliser makes the probabilities sum to 1. It does not make the classes "
            "count equally: the loss is still a sum over examples.",
            "c": "The objective is convex, so every local minimum is the lowest point. Every sound "
            "optimiser reaches the same probabilities.",
            "d": "Softmax has no threshold of 0.5. The top logit wins, and dividing by the "
            "normaliser never changes which that is.",
        },
    ),
    section="softmax-against-one-vs-rest",
    hint="Recall the lesson's last panel at 300:3:300. What does rarity do to a class's logit?",
)

_CLERK = -1
_TOO_CLOSE = 0.03  # to the threshold: a solver that stops early may fall on either side


def _post(rng: Generator) -> Iterator[tuple[Array, Array, Array, float, float]]:
    pixels, digit = datasets.digits()
    for labels, C, threshold in [((3, 5, 8, 9), 1.0, 0.8), ((1, 2, 8), 0.05, 0.6)]:
        chosen = rng.permutation(np.flatnonzero(np.isin(digit, labels)))
        train, new = chosen[:120], chosen[120:270]
        yield pixels[train] / 16, digit[train], pixels[new] / 16, C, threshold


def _test_read_or_refer(function: Callable[..., object], rng: Generator) -> None:
    for case in _post(rng):
        X, y, X_new, C, threshold = case
        result = numbers(function(*case), (len(X_new),))
        model = SoftmaxRegression(C).fit(X, y)
        confidence = model.predict_proba(X_new).max(axis=1)
        expected = np.where(confidence >= threshold, model.predict(X_new), _CLERK)
        clear = abs(confidence - threshold) > _TOO_CLOSE
        if np.array_equal(result[clear], expected[clear]):
            continue
        referred, doubtful = result == _CLERK, expected == _CLERK
        detail = (
            f"labels: {model.classes_.tolist()}, C: {C}, threshold: {threshold}\n"
            f"handed to the clerk: {referred.sum()} of {len(X_new)}\n"
            f"expected: about {doubtful.sum()}"
        )
        if not np.isin(result[~referred], model.classes_).all():
            raise Wrong(_COLUMN_NUMBERS, detail)
        if np.all(referred[clear] != doubtful[clear]):
            raise Wrong(_REVERSED, detail)
        if not referred.any():
            raise Wrong(_NONE_REFERRED, detail)
        if np.array_equal(referred[clear], doubtful[clear]):
            raise Wrong("The right images go to the clerk, but some others get the wrong label.")
        raise Wrong(_OTHER_PROBABILITIES, detail)


_COLUMN_NUMBERS = (
    "Some of your answers are not among the labels. `argmax` gives a column's number: look it up "
    "in `model.classes_`, or use `model.predict`."
)
_REVERSED = (
    "The clerk gets the easy images. Hand over those whose confidence is *below* the threshold."
)
_NONE_REFERRED = (
    "No image goes to the clerk. Each needs its own confidence, the largest entry in its row of "
    "`predict_proba`: use `max(axis=1)`. (`decision_function` gives logits, not probabilities.)"
)
_OTHER_PROBABILITIES = (
    "The wrong images go to the clerk. Take the confidence from `predict_proba` of one "
    "`LogisticRegression` with the given `C`, fitted to `X` as it is: no scaler, no one-vs-rest."
)


def _refers(
    confidence: Callable[[Array], Array] = lambda P: P.max(axis=1),
    answer: Callable[[Array, Array], Array] = lambda P, labels: labels[P.argmax(axis=1)],
    keep: Callable[[Array, float], Array] = np.greater_equal,
    fixed_C: float | None = None,
) -> Callable[..., Array]:
    """The solution, with any of its parts replaced by a mistake."""

    def read_or_refer(X: Array, y: Array, X_new: Array, C: float, threshold: float) -> Array:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=fixed_C or C, max_iter=1000).fit(X, y)
        P = model.predict_proba(X_new)
        return np.where(keep(confidence(P), threshold), answer(P, model.classes_), _CLERK)

    return read_or_refer


clerk = Exercise(
    "3-hand-to-the-clerk",
    "Hand the doubtful digits to a clerk, in scikit-learn",
    [
        InScikitLearn(
            "read_or_refer",
            _test_read_or_refer,
            mistakes=[
                (_refers(answer=lambda P, labels: P.argmax(axis=1)), _COLUMN_NUMBERS),
                (_refers(keep=np.less), _REVERSED),
                (_refers(confidence=np.max), _NONE_REFERRED),
                (_refers(fixed_C=1.0), _OTHER_PROBABILITIES),
            ],
        )
    ],
    section="the-reject-option",
    hints=[
        "Start from the lesson's scikit-learn block: fit `LogisticRegression(C=C, max_iter=1000)`, "
        "and call `predict_proba(X_new)`. It has a row for each image.",
        "An image's confidence is the largest entry in its row, and `model.predict` gives the "
        "labels. `np.where(condition, a, b)` takes `a` where the condition holds, and else `b`.",
    ],
    solution="""
    With three or more classes, `LogisticRegression` is softmax regression.

    ```python
    def read_or_refer(X, y, X_new, C, threshold):
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=C, max_iter=1000).fit(X, y)
        confidence = model.predict_proba(X_new).max(axis=1)
        return np.where(confidence >= threshold, model.predict(X_new), -1)
    ```

    `predict` returns labels, where `argmax` would return the columns' numbers. The two differ
    unless the labels are 0, 1, 2 and so on.
    """,
)

EXERCISES = [
    score_errors,
    knowing_nothing,
    stable,
    mean_form,
    best_step,
    mismatch,
    split_class,
    read_the_matrix,
    fair_comparison,
    who_learns,
    what_passing_shows,
    rare_class,
    clerk,
]
