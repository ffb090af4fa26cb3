"""Lesson 10, the same layer in a language model: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import (
    Function,
    InScikitLearn,
    MultipleChoice,
    Value,
)
from course_tools.exercises.judging.compare import numbers
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers.arrays import Array

bits = Exercise(
    "10-bits-and-perplexity",
    "Bits and perplexity",
    [
        Value(
            "mean_bits",
            mistakes=[
                (12, "That is the total for the four letters. Take the mean."),
                (3 * np.log(2), "That uses the natural logarithm. Bits need base 2."),
                (-3, "The loss is *minus* the logarithm, so it is positive."),
                (-np.log2(129 / 512), "Take each logarithm first, and the mean afterwards."),
            ],
        ),
        Value(
            "perplexity",
            mistakes=[
                (np.exp(3), "The loss is in bits, so raise 2 to it, and not $e$."),
                (9, "The perplexity is 2 to the power of the bits, and not their square."),
                (35, "That is the mean of $1/p$. Average the bits, and then raise 2 to that."),
            ],
        ),
    ],
    section="text-as-examples",
    hints=[
        "A probability of $1/2^n$ costs $n$ bits.",
        "Average the four costs. The perplexity is 2 to the power of that mean.",
    ],
    solution=r"""
    The letters cost 1, 2, 2 and 7 bits.

    ```python
    mean_bits = (1 + 2 + 2 + 7) / 4
    perplexity = 2**3
    ```

    The one surprise costs more than the other three letters together.
    """,
)

by_hand = Exercise(
    "10-backpropagate-by-hand",
    "Backpropagate by hand",
    [
        Value(
            "unit_errors",
            mistakes=[
                ([-1, 1.5], "The second unit was off, so the ReLU passes no error back to it."),
                ([1, 0], "The errors at the logits are the probabilities *minus* the labels."),
                ([-2, 0], "The ReLU's slope is 1 where it is on, whatever the activation is."),
                ([0.5, 0], "Sum down a *column* of $\\Theta$: those are the weights of one unit."),
                ([-0.5, 0], "Send the logits' errors back through $\\Theta$, and add them up."),
            ],
        ),
        Value(
            "slopes_of_W",
            mistakes=[
                ([[-1, 0], [-2, 0]], "That is transposed. As in $W$, a row belongs to a unit."),
                ([[-1, -2], [1.5, 3]], "A unit that was off has no error, and so no slopes."),
                ([[-2, 0], [0, 0]], "This layer's inputs are $\\mathbf{x}$, not the activations."),
                (
                    [[1, 2], [0, 0]],
                    "That is the direction of descent. The slopes are its negative.",
                ),
            ],
        ),
    ],
    section="backpropagation",
    hints=[
        "Go forward first. You should find the activations $(2, 0)$, and two equal logits.",
        "Both probabilities are 0.5, so the errors are $(-0.5, 0.5)$. A unit's error is those "
        "times its column of $\\Theta$, added up, if the unit was on.",
        "The slope of $W_{rq}$ is unit $r$'s error times the input $x_q$.",
    ],
    solution=r"""
    Forward: $\mathbf{u} = (2, -1)$, so $\mathbf{a} = (2, 0)$. The logits are $(4 - 4, 0) = (0, 0)$,
    the probabilities $(0.5, 0.5)$, and the errors $(-0.5, 0.5)$.

    Backward: the first unit gets $-0.5 \times 2 + 0.5 \times 0 = -1$. The second would get
    $-0.5 \times 1 + 0.5 \times 4 = 1.5$, but it was off. Each slope is an error times an input.

    ```python
    unit_errors = [-1, 0]
    slopes_of_W = [[-1, -2], [0, 0]]
    ```

    A unit that is off for *every* example never learns again. It is called a dead unit.
    """,
)


def _softmax(Z: Array) -> Array:
    powers = np.exp(Z - Z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def _batches(rng: Generator) -> Iterator[tuple[Array, Array, Array, Array]]:
    for size, features, units, k in [(2, 2, 3, 2), (5, 3, 4, 3), (4, 4, 4, 4), (1, 5, 2, 6)]:
        W, Theta, X = (
            rng.normal(size=shape).round(1)
            for shape in [(units, features), (k, units), (size, features)]
        )
        yield W, Theta, X, np.eye(k)[rng.integers(k, size=size)]
    # Large inputs make the loss bend sharply, which no finite difference follows exactly.
    yield W / 50, Theta, 50 * X, np.eye(k)[:1]


def _with_slope(slope: Callable[[Array], Any]) -> Callable[..., Array]:
    """The gradient of someone who believes that tanh has this slope at U."""

    def gradient(W: Array, Theta: Array, X: Array, Y: Array) -> Array:
        U = X @ W.T
        E = (_softmax(np.tanh(U) @ Theta.T) - Y) / len(X)
        return (E @ Theta * slope(U)).T @ X

    return gradient


_tanh_gradient = _with_slope(lambda U: 1 - np.tanh(U) ** 2)

another_activation = Exercise(
    "10-tanh",
    "Another activation",
    [
        Function(
            "tanh_gradient",
            cases=_batches,
            derivative=True,
            mistakes=[
                (_with_slope(lambda U: U > 0), "That is the ReLU's slope. Use that of tanh."),
                (_with_slope(lambda U: 1), "The errors must also pass back through tanh."),
                (_with_slope(lambda U: 1 - U**2), "The slope is $1 - a^2$, and not $1 - u^2$."),
                (
                    _with_slope(lambda U: 1 - np.tanh(np.tanh(U)) ** 2),
                    "You apply tanh twice: `A` is already the tanh of `U`.",
                ),
                (
                    _with_slope(lambda U: np.tanh(U) * (1 - np.tanh(U))),
                    "That is the form of the sigmoid's slope, and tanh has another.",
                ),
                (
                    lambda W, Theta, X, Y: len(X) * _tanh_gradient(W, Theta, X, Y),
                    "That is the gradient of the summed loss. Divide by the number of examples.",
                ),
                (
                    lambda W, Theta, X, Y: _tanh_gradient(W, Theta, X, Y).T,
                    "That is transposed. The gradient has the shape of `W`.",
                ),
            ],
        )
    ],
    section="backpropagation",
    hints=[
        "Of the lesson's five steps, only step 3 knew that the activation was a ReLU.",
        "The quotient rule gives tanh the slope $1 - \\tanh^2 u$, which is $1 - a^2$.",
        "Compute `A`, `P` and `E = (P - Y) / len(X)`. Put the new slope in place of `(A > 0)`.",
    ],
    solution=r"""
    The top of the fraction has the bottom as its derivative, and the bottom has the top. So the
    quotient rule gives $(\text{bottom}^2 - \text{top}^2) / \text{bottom}^2$, which is $1 - a^2$.

    ```python
    def tanh_gradient(W, Theta, X, Y):
        A = np.tanh(X @ W.T)
        Z = A @ Theta.T
        powers = np.exp(Z - Z.max(axis=1, keepdims=True))
        E = (powers / powers.sum(axis=1, keepdims=True) - Y) / len(X)
        D = (E @ Theta) * (1 - A**2)
        return D.T @ X
    ```

    Where $a$ is near $\pm 1$, this slope is near 0 and the error fades away. Over many layers that
    is the *vanishing gradient*, and one reason to prefer the ReLU.
    """,
)


def _stacks(rng: Generator) -> Iterator[tuple[list[Array], Array, Array]]:
    for widths in [(2, 3, 2), (3, 3, 3, 3), (4, 6, 5, 7, 3), (3, 4)]:
        weights = [rng.normal(size=shape).round(2) for shape in zip(widths[1:], widths)]
        X = rng.normal(size=(4, widths[0])).round(2)
        yield weights, X, np.eye(widths[-1])[rng.integers(widths[-1], size=4)]
    # Large inputs make the loss bend sharply, which no finite difference follows exactly.
    yield [weights[0] / 50], 50 * X, np.eye(4)


def _first_gradient(
    weights: list[Array],
    X: Array,
    Y: Array,
    slope: Callable[[Array], Any] = lambda A: A > 0,
    last: Callable[[Array], Array] = lambda Z: Z,
) -> Array:
    inputs = [X]
    for W in weights[:-1]:
        inputs.append(np.maximum(0, inputs[-1] @ W.T))
    errors = (_softmax(last(inputs[-1] @ weights[-1].T)) - Y) / len(X)
    for W, A in zip(weights[:0:-1], inputs[:0:-1]):
        errors = errors @ W * slope(A)
    return errors.T @ X


deep = Exercise(
    "10-any-depth",
    "Any number of layers",
    [
        Function(
            "first_layer_gradient",
            cases=_stacks,
            derivative=True,
            mistakes=[
                (
                    partial(_first_gradient, slope=lambda A: 1),
                    "At each hidden layer, stop the errors of the units that were off.",
                ),
                (
                    partial(_first_gradient, slope=lambda A: A),
                    "Multiply by the ReLU's slope, `A > 0`, and not by the activations.",
                ),
                (
                    partial(_first_gradient, last=lambda Z: np.maximum(0, Z)),
                    "The last layer has no ReLU: logits may be negative.",
                ),
                (
                    lambda weights, X, Y: len(X) * _first_gradient(weights, X, Y),
                    "That is the gradient of the summed loss. Divide by the number of examples.",
                ),
            ],
        )
    ],
    section="backpropagation",
    hints=[
        "Use two loops. The first goes forward, and keeps the input of every layer in a list.",
        "The second starts from `(P - Y) / len(X)`, and goes from the last layer to the second. "
        "Each turn multiplies by that layer's weights, and by the ReLU's slope at its input.",
        "The errors have then reached the first layer. Its gradient is errors times inputs.",
    ],
    solution=r"""
    The forward pass keeps each layer's input, because the backward pass needs it.

    ```python
    def first_layer_gradient(weights, X, Y):
        inputs = [X]
        for W in weights[:-1]:
            inputs.append(np.maximum(0, inputs[-1] @ W.T))
        Z = inputs[-1] @ weights[-1].T
        powers = np.exp(Z - Z.max(axis=1, keepdims=True))
        errors = (powers / powers.sum(axis=1, keepdims=True) - Y) / len(X)
        for layer in range(len(weights) - 1, 0, -1):
            errors = (errors @ weights[layer]) * (inputs[layer] > 0)
        return errors.T @ X
    ```

    Every other layer's gradient is there for the taking: `errors.T @ inputs[layer]`, at the start
    of its turn. Keeping all those inputs is why training needs more memory than predicting.
    """,
    points=3,
)


def _distributions(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([0.1, 0.6, 0.05, 0.25]), 0.9
    yield np.array([0.03, 0.95, 0.02]), 0.9
    yield np.array([0.1875, 0.5, 0.25, 0.0625]), 0.75  # a total that is reached exactly
    for mass in [0.3, 0.6, 0.95]:
        yield rng.dirichlet(np.ones(8)), mass


def _cut(
    p: Array, mass: float, keeps: Callable[[Array, Array], Array], rescale: bool = True
) -> Array:
    """`keeps` gets the totals before each letter and with it, less the mass, likeliest first."""
    order = np.argsort(-p)
    totals = np.cumsum(p[order])
    kept = order[keeps(totals - p[order] - mass, totals - mass)]
    chances = np.zeros(len(p))
    chances[kept] = p[kept]
    return chances / chances.sum() if rescale and len(kept) else chances


def _enough(before: Array, _: Array) -> Array:
    return before < 0


def _too_few(_: Array, after: Array) -> Array:
    return after <= 0


nucleus = Exercise(
    "10-top-p-bugs",
    "A sampler with nothing to say",
    [
        Function(
            "top_p_chances",
            cases=_distributions,
            planted=partial(_cut, keeps=_too_few, rescale=False),
            mistakes=[
                (
                    partial(_cut, keeps=_enough, rescale=False),
                    "You keep the right letters. Now make their chances add up to 1.",
                ),
                (
                    partial(_cut, keeps=lambda before, after: (after <= 0) | (before == before[0])),
                    "The set is never empty now, but it still falls short of `mass`. The letter "
                    "that takes the total past `mass` belongs in it.",
                ),
                (
                    partial(_cut, keeps=lambda before, _: before <= 0),
                    "When the total reaches `mass` exactly, you keep one letter too many.",
                ),
                (
                    lambda p, mass: -np.sort(-_cut(p, mass, _enough)),
                    "The chances are sorted. Put each back in its own letter's place.",
                ),
            ],
        )
    ],
    section="temperature-and-top-p",
    hints=[
        "Try `top_p_chances(np.array([0.03, 0.95, 0.02]), 0.9)`. Which letter ought to be kept?",
        "Keep a letter if the total *before* it is still below `mass`. Then look at the sum of "
        "what you return.",
    ],
    solution=r"""
    The code dropped the letter that takes the total past `mass`. So when one letter had more than
    `mass` by itself, nothing was left. It also did not rescale what it kept.

    ```python
    def top_p_chances(p, mass):
        order = np.argsort(-p)
        before = np.cumsum(p[order]) - p[order]
        kept = order[before < mass]
        chances = np.zeros(len(p))
        chances[kept] = p[kept]
        return chances / chances.sum()
    ```
    """,
)

twice = Exercise(
    "10-softmax-twice",
    "Softmax twice",
    [
        Value(
            "least_bits",
            tolerance=3e-3,
            mistakes=[
                (0, "The second softmax gets numbers between 0 and 1, so it can never be sure."),
                (np.log(1 + 26 / np.e), "That uses the natural logarithm. Bits need base 2."),
                (np.log2(1 + 27 / np.e), "The true letter has 26 rivals, and not 27."),
                (np.e / (np.e + 26), "That is the true letter's probability. What is its loss?"),
                (np.log2(27), "That is the loss of knowing nothing. This does a little better."),
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "At best, the first softmax gives 1 to the true letter and 0 to the others.",
        "Those are the second softmax's logits. What probability does it give to the true letter?",
    ],
    solution=r"""
    At best the second softmax sees one 1 and 26 zeros, and gives the true letter $e / (e + 26)$,
    which is less than a tenth.

    ```python
    least_bits = np.log2(1 + 26 / np.e)
    ```

    That is 3.40 bits: a perfect network would score worse than the lesson's softmax alone. If a
    loss stalls at a high value, look for a second softmax.
    """,
)

zeros = question(
    "10-start-from-zero",
    "Start from zero",
    MultipleChoice(
        "from_zero",
        right="b",
        options={
            "a": "That holds for softmax alone, whose objective is convex. Here the activations "
            "are 0, so $E^\\top A = 0$, and $\\Theta$ is 0, so $D = 0$.",
            "b": "$A = 0$ makes the gradient of $\\Theta$ zero, and $D = 0$ those of $W$ and "
            "$\\mathbf{c}$. Only $\\mathbf{b}$ moves, and it learns how common each letter is.",
            "c": "The slopes of the intercepts $\\mathbf{b}$ are the sums of the errors, which "
            "are not 0.",
            "d": "Softmax alone sees the context. These logits see only the activations, which "
            "stay at 0.",
        },
    ),
    section="backpropagation",
    hint="Put $A = 0$ and $\\Theta = 0$ into each of the four gradients. Which is not zero?",
)

cooler = question(
    "10-a-cooler-screen",
    "A cooler screen",
    MultipleChoice(
        "cooler_wait",
        right="c",
        options={
            "a": "Cooling helps *sampled* text, by drawing the likeliest letter more often. The "
            "screen draws nothing: it goes through the letters in order.",
            "b": "The held-out bits do get worse, but her wait depends only on the letters' order.",
            "c": "Dividing by a positive number keeps the order of the logits, so every letter "
            "keeps its rank.",
        },
    ),
    section="temperature-and-top-p",
    hint="Her wait is the true letter's rank. What does dividing by $T$ do to ranks?",
)

keyboard = OpenTask(
    "10-review-a-keyboard",
    "Review a keyboard",
    section="the-long-tail-returns",
    hints=[
        "Whose text was it tested on, and how was that text split? Which letters are the other 7%?",
        "What does it cost her when a letter comes late, and when it never comes? Which number "
        "would she care about?",
    ],
    model_answer=r"""
    **The test.** Shuffled windows overlap, so the test passages are also the training passages,
    and a model that remembers them is flattered. They are from novels, too, and she will write
    about nurses, medicines and her family. I would test on whole messages by people like her,
    written later than any in the training set.

    **The 93%.** It is an average, ruled by spaces and vowels. In the lesson, such sets held two
    thirds of the rare letters, and seldom a *j* or a *q*. Even the average is poor: if misses were
    independent, a message of 30 letters would be possible only about one time in nine. A late
    letter costs seconds, but a missing one costs the word, and the unexpected words are those
    that carry news.

    **The temperature.** At 0.5 the top letters take more of the probability, so the sets shrink
    and cover less. Real words in sampled text say nothing about predicting *her* words.

    **What I would build.** Offer all 27 letters, likeliest first, with a way to undo. Go on
    training on her own messages, if she agrees. Report the mean wait for a letter beside that
    of a fixed commonest-first order, and the waits for rare letters and names separately. Then
    time real users, since an order that keeps changing may be harder to follow.
    """,
    rubric=[
        (1, "Sees that shuffled, overlapping windows are no fair test."),
        (1, "Sees that the users' text differs from novels, and asks to test on theirs."),
        (1, "Says that the average coverage hides the rare letters."),
        (1, "Says that cooling shrinks the sets, and does not improve the predictions."),
        (2, "Keeps every letter within reach, and measures the wait against a baseline."),
    ],
)

_K = 27
_NOT_PROBABILITIES = "Each row should hold probabilities that add up to 1. Use `predict_proba`."
_MISSING_CLASSES = (
    "There are columns only for the letters that occur in `y`. `partial_fit` can be told of all "
    "27, with `classes=range(27)`."
)
_NO_CONTEXT = (
    "The probabilities are poor, on a language with a simple rule. Give the network one-hot "
    "letters, not their numbers, and make all 20 passes at the task's learning rate."
)
_NO_HIDDEN_LAYER = (
    "Changing one letter has the same effect whatever the other is, as in softmax alone. Use "
    "`MLPClassifier`, with its ReLU."
)


def _learns_a_language(function: Callable[..., Any], rng: Generator) -> None:
    """In each made-up language, the last two letters of the context settle the next."""
    for width, size in [(2, 5), (3, 6)]:
        letters = rng.choice(_K, size, replace=False)
        places = rng.integers(size, size=(600, width))
        contexts, y = letters[places], letters[places[:, -2:].sum(axis=1) % size]
        pairs = np.indices((size, size)).reshape(2, -1).T
        new = letters[np.column_stack([np.zeros((len(pairs), width - 2), int), pairs])]

        P = numbers(function(contexts, y, new))
        if P.shape == (len(new), size):
            raise Wrong(_MISSING_CLASSES)
        if P.shape == (len(new),):
            raise Wrong(_NOT_PROBABILITIES)
        P = numbers(P, (len(new), _K))
        if P.min() < 0 or not np.allclose(P.sum(axis=1), 1, atol=1e-4):
            raise Wrong(_NOT_PROBABILITIES)

        true = P[np.arange(len(new)), letters[pairs.sum(axis=1) % size]]
        loss = -np.log2(true).mean()
        if loss > 0.5:
            lead = np.log(P[:, letters[0]] / P[:, letters[1]]).reshape(size, size)
            is_a_sum = np.allclose(np.diff(np.diff(lead, axis=0)), 0) and np.ptp(lead) > 0
            message = _NO_HIDDEN_LAYER if is_a_sum else _NO_CONTEXT
            raise Wrong(message, f"loss: {loss:.1f} bits a letter\nexpected: below 0.5")


def _fitted_wrongly(
    contexts: Array,
    y: Array,
    new_contexts: Array,
    one_hot: bool = True,
    all_classes: bool = True,
    activation: str = "relu",
    method: str = "predict_proba",
) -> Array:
    from sklearn.neural_network import MLPClassifier

    def features(letters: Array) -> Array:
        return np.eye(_K)[letters].reshape(len(letters), -1) if one_hot else letters

    model = MLPClassifier([32], activation, learning_rate_init=0.03, random_state=0)
    for _ in range(20):
        model.partial_fit(features(contexts), y, classes=range(_K) if all_classes else np.unique(y))
    return getattr(model, method)(features(new_contexts))


in_scikit_learn = Exercise(
    "10-in-scikit-learn",
    "A language model in scikit-learn",
    [
        InScikitLearn(
            "next_letter_probabilities",
            _learns_a_language,
            mistakes=[
                (partial(_fitted_wrongly, one_hot=False), _NO_CONTEXT),
                (partial(_fitted_wrongly, all_classes=False), _MISSING_CLASSES),
                (partial(_fitted_wrongly, activation="identity"), _NO_HIDDEN_LAYER),
                (partial(_fitted_wrongly, method="predict"), _NOT_PROBABILITIES),
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "`np.eye(27)[contexts].reshape(len(contexts), -1)` is one-hot for any length of context. "
        "The new contexts need the same treatment.",
        "Make the model once, and call `partial_fit(X, y, classes=range(27))` in a loop. Then "
        "return `predict_proba` of the new features.",
    ],
    solution=r"""
    `fit` would give columns only to the letters that it saw, and so shift the others. A rare class
    can easily be absent from a small training set, so we name all the classes.

    ```python
    def next_letter_probabilities(contexts, y, new_contexts):
        from sklearn.neural_network import MLPClassifier

        def one_hot(letters):
            return np.eye(27)[letters].reshape(len(letters), -1)

        model = MLPClassifier(hidden_layer_sizes=[32], learning_rate_init=0.03, random_state=0)
        for _ in range(20):
            model.partial_fit(one_hot(contexts), y, classes=range(27))
        return model.predict_proba(one_hot(new_contexts))
    ```
    """,
)

EXERCISES = [
    bits,
    by_hand,
    another_activation,
    deep,
    nucleus,
    twice,
    zeros,
    cooler,
    keyboard,
    in_scikit_learn,
]
