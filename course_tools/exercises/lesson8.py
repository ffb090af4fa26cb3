"""Lesson 8, the long tail: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import Function, InScikitLearn, MultipleChoice, Value
from course_tools.exercises.judging.compare import numbers, show
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers.arrays import Array

averages = Exercise(
    "8-three-averages",
    "Three averages of one matrix",
    [
        Value(
            "macro_precision",
            mistakes=[
                (0.65, "That is the macro recall. Precision divides by a column's total."),
                (0.85, "You pooled the counts, which is the micro average. Average three ratios."),
                (0.8353, "You weighted the species by their size. Macro counts each one equally."),
            ],
        ),
        Value(
            "weighted_precision",
            mistakes=[
                (
                    0.85,
                    "That is the accuracy, which you get by weighting the precisions by the "
                    "columns' totals, or the recalls by the rows'. Weight the precisions by the "
                    "rows' totals: the numbers of true trees.",
                ),
                (0.698, "That is the macro average. The oaks should count 16 times the elms."),
            ],
        ),
        Value(
            "micro_f1",
            mistakes=[
                (0.6671, "That is the mean of three F1 scores. Add up TP, FP and FN first."),
                (
                    170 / 185,
                    "You counted each mistake once. It is a false negative for one species, and "
                    "also a false positive for another.",
                ),
            ],
        ),
    ],
    section="macro-micro-and-weighted-averages",
    hints=[
        "Write down the three row totals and the three column totals. Which are the supports?",
        "Summed over the species, TP is the diagonal's total. Where are the false positives, and "
        "where are the false negatives?",
    ],
    solution=r"""
    The columns hold 85, 10 and 5 trees, so the precisions are 76/85, 6/10 and 3/5. The supports are
    the rows' totals: 80, 15 and 5. Pooled, TP = 85, and the 15 mistakes are both the false
    positives and the false negatives.

    ```python
    macro_precision = (76 / 85 + 6 / 10 + 3 / 5) / 3  # 0.698
    weighted_precision = (80 * 76 / 85 + 15 * 6 / 10 + 5 * 3 / 5) / 100  # 0.835
    micro_f1 = 2 * 85 / (2 * 85 + 15 + 15)  # the accuracy
    ```

    Only the macro average shows that two of the three names are wrong four times in ten.
    """,
)


def _matrices(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[8, 2], [5, 1]]),)
    yield (np.array([[9, 1, 0], [2, 4, 0], [3, 1, 0]]),)
    yield (np.array([[9, 1, 2], [2, 4, 0], [3, 1, 0]]),)
    for k in (3, 6):
        yield (rng.integers(1, 9, size=(k, k)) + np.diag(rng.integers(40, size=k)),)


def _rates(matrix: Array) -> tuple[Array, Array]:
    """Precisions and recalls. A class that is never predicted has the precision NaN."""
    with np.errstate(invalid="ignore"):
        return matrix.diagonal() / matrix.sum(axis=0), matrix.diagonal() / matrix.sum(axis=1)


def _f1(precision: Array, recall: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return 2 * precision * recall / (precision + recall)


def _f1_of_means(matrix: Array, keep: Callable[[Array], Array]) -> Array:
    precisions, recalls = _rates(matrix)
    return _f1(keep(precisions).mean(), recalls.mean())


def _without_lost_classes(matrix: Array) -> Array:
    precisions, recalls = (rate[matrix.sum(axis=0) > 0] for rate in _rates(matrix))
    return _f1(precisions.mean(), recalls.mean())


def _class_f1s(matrix: Array) -> Array:
    return 2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1))


flattering_f1 = Exercise(
    "8-macro-f1",
    "A macro F1 that flatters",
    [
        Function(
            "macro_f1",
            cases=_matrices,
            planted=_without_lost_classes,
            mistakes=[
                (
                    lambda matrix: _class_f1s(matrix)[matrix.any(axis=0)].mean(),
                    "Half mended: you average the classes' F1 scores. But a class that is never "
                    "predicted is still left out, so losing a class can raise the score.",
                ),
                (
                    lambda matrix: _f1(*_rates(matrix))[matrix.any(axis=0)].mean(),
                    "You average the classes' F1 scores, but a class that is never predicted is "
                    "still left out. One that is predicted only wrongly gives you 0/0.",
                ),
                (
                    lambda matrix: np.nanmean(_f1(*_rates(matrix))),
                    "Skipping the NaNs leaves out every class that is never found. Those are the "
                    "model's worst failures, and each should score 0.",
                ),
                (
                    lambda matrix: np.where(matrix.any(axis=0), _f1(*_rates(matrix)), 0).mean(),
                    "Nearly. A class that is predicted, but never rightly, has precision and "
                    "recall 0, so your F1 is 0/0. Write F1 in terms of TP, FP and FN instead.",
                ),
                (
                    lambda matrix: _f1_of_means(matrix, np.nan_to_num),
                    "Half mended: every class counts. But this is the F1 of two averages, and "
                    "macro F1 is the average of each class's own F1.",
                ),
                (
                    lambda matrix: _f1(*_rates(matrix)).mean(),
                    "A class that is never predicted has the precision 0/0, which makes your "
                    "result NaN. Write F1 in terms of TP, FP and FN, and no 0/0 arises.",
                ),
            ],
        )
    ],
    section="macro-micro-and-weighted-averages",
    hints=[
        "What should a class that is never predicted add to the average? What does it add here?",
        "Which comes first in a macro average: computing F1, or taking the mean?",
        "F1 is 2 TP / (2 TP + FP + FN). The denominator is a row's total plus a column's total.",
    ],
    solution=r"""
    The function dropped every class that is never predicted, which are the model's worst failures.
    It also averaged first and took the F1 afterwards, so that one class's precision could make up
    for another's recall.

    ```python
    def macro_f1(confusion):
        totals = confusion.sum(axis=0) + confusion.sum(axis=1)
        return np.mean(2 * confusion.diagonal() / totals)
    ```

    A lost class now scores 0. The example's F1 scores are 36/43, 14/20 and 0, and their mean is
    0.51. Some papers do call the F1 of the two averages "macro F1", so check the definition before
    you compare your number with theirs.
    """,
)


def _matrices_and_shares(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[90, 10], [4, 16]]), np.array([0.99, 0.01])
    for k in (3, 5):
        matrix = rng.integers(1, 9, size=(k, k)) + np.diag(rng.integers(90, size=k))
        yield matrix, rng.dirichlet(np.ones(k))


def _row_shares(matrix: Array) -> Array:
    return matrix / matrix.sum(axis=1, keepdims=True)


in_use = Exercise(
    "8-precision-in-use",
    "Precision where the model will be used",
    [
        Function(
            "precisions_in_use",
            cases=_matrices_and_shares,
            mistakes=[
                (
                    lambda matrix, shares: _rates(matrix)[0],
                    "These are the precisions on the test set. The shares must scale the rows, "
                    "which are the true classes. Scaling a column changes no precision.",
                ),
                (
                    lambda matrix, shares: _rates(matrix * shares[:, None])[0],
                    "The test set's own class sizes are still in your rows. Divide each row by "
                    "its total before you multiply it by its share. Without `keepdims=True`, "
                    "dividing by the totals scales the columns instead.",
                ),
                (
                    lambda matrix, shares: _rates(_row_shares(matrix))[0],
                    "These are the precisions for equally common classes. If you multiplied by "
                    "`shares`, it scaled the columns. `shares[:, None]` scales the rows.",
                ),
                (
                    lambda matrix, shares: _rates(matrix)[1],
                    "These are the recalls, which no share can change. Divide by the columns' "
                    "totals.",
                ),
                (
                    lambda matrix, shares: _rates(matrix)[0] * shares,
                    "A precision cannot be rescaled by itself, since it mixes examples of all "
                    "the classes. Rescale the matrix, and then read its columns.",
                ),
            ],
        )
    ],
    section="macro-micro-and-weighted-averages",
    hints=[
        "What happens to the examples of one class does not depend on how common that class is. "
        "Which table says what happens to them?",
        "Divide each row by its total, and multiply it by the class's share in use. That is the "
        "confusion matrix that you would see there, as shares of all the examples.",
    ],
    solution=r"""
    Each row, divided by its total, says what becomes of one class. That carries over to the new
    place. Multiplying by the class's new share gives the confusion matrix there.

    ```python
    def precisions_in_use(confusion, shares):
        in_use = shares[:, None] * confusion / confusion.sum(axis=1, keepdims=True)
        return in_use.diagonal() / in_use.sum(axis=0)
    ```

    With the rows (90, 10) and (4, 16), the second class's precision on the test set is 0.62. Where
    it is one example in 100, its precision is 0.07.
    """,
)


def _rivals(rng: Generator) -> Iterator[tuple[float, float, int, int]]:
    yield 0.8, 0.1, 400, 25
    for _ in range(3):
        common = int(rng.integers(100, 500))
        rare = int(rng.integers(2, 40))
        yield rng.uniform(0.4, 0.7), rng.uniform(0.01, 0.2), common, rare


tipping = Exercise(
    "8-tipping-point",
    "When the rare class takes over",
    [
        Value(
            "even_probabilities",
            mistakes=[
                ([0.7, 2, 2.8], "The ratios are right. Now divide by their sum."),
                (
                    [0.896, 0.09, 0.014],
                    "You multiplied by the priors, which counts them twice. The model's "
                    "probabilities hold them already, so divide.",
                ),
                (
                    [0.56, 0.3, 0.14],
                    "These are the model's own probabilities, which hold the training priors.",
                ),
                (
                    [0.7 / 3, 2 / 3, 2.8 / 3],
                    "You swapped in the new prior, 1/3, but these do not sum to 1. The normaliser "
                    "changes as well.",
                ),
            ],
        ),
        Function(
            "tipping_tau",
            cases=_rivals,
            mistakes=[
                (
                    lambda p, q, m, n: (p - q) / np.log(m / n),
                    "The adjustment acts on logits, and not on probabilities. Two logits differ by "
                    "the logarithm of the probabilities' ratio.",
                ),
                (
                    lambda p, q, m, n: -np.log(p / q) / np.log(m / n),
                    r"The sign is reversed. We subtract $\tau \log \pi_j$, which helps the rare "
                    r"class when $\tau$ is positive.",
                ),
                (
                    lambda p, q, m, n: np.log(m / n) / np.log(p / q),
                    r"The fraction is upside down. A larger lead must need a larger $\tau$.",
                ),
                (
                    lambda p, q, m, n: (p / q) / (m / n),
                    r"$\tau$ is a power of the prior, and not a factor. Take logarithms.",
                ),
                (
                    lambda p, q, m, n: np.log(p / (1 - p)) / np.log(m / n),
                    "There may be other classes, so `p_rare` need not be `1 - p_common`.",
                ),
            ],
        ),
    ],
    section="logit-adjustment",
    hints=[
        "A probability is in proportion to a prior times a density. Take the old prior out.",
        r"At the tie, $z_a - \tau \log \pi_a = z_b - \tau \log \pi_b$. Softmax gives "
        r"$z_a - z_b = \log(p_a / p_b)$. What is $\pi_a / \pi_b$, in terms of the counts?",
    ],
    solution=r"""
    Dividing by the priors gives 0.7, 2 and 2.8, which sum to 5.5.

    Call the common class $a$ and the rare one $b$. They tie when
    $z_a - z_b = \tau (\log \pi_a - \log \pi_b)$. The normaliser cancels from $p_a / p_b$, and the
    total count from $\pi_a / \pi_b$, so $\tau = \log(p_a / p_b) / \log(m_a / m_b)$.

    ```python
    even_probabilities = [0.7 / 5.5, 2 / 5.5, 2.8 / 5.5]


    def tipping_tau(p_common, p_rare, m_common, m_rare):
        return np.log(p_common / p_rare) / np.log(m_common / m_rare)
    ```

    It is below 1 exactly when the probabilities' ratio is smaller than the counts' ratio: that is,
    when the features favour the rare class.
    """,
)

twice = Exercise(
    "8-two-repairs",
    "Two remedies at once",
    [
        MultipleChoice(
            "after_both",
            options={
                "a": "The two gains do not add, because both remedies remove the same thing. What "
                "prior has the weighted model learnt?",
                "b": "The weighted model's logits hold an even prior, but your colleague subtracts "
                "the logarithms of the English one. Those differ from letter to letter.",
                "c": "The weights took the prior out, and the adjustment takes it out again. The "
                r"model now favours the rare letters, much as the plain one does at $\tau = 2$.",
            },
        ),
        MultipleChoice(
            "best_for_english",
            options={
                "a": "That helps the rare letters further, and English is mostly common ones.",
                "b": "The weighted model takes all the letters to be equally common. In English "
                "they are not, and the most accurate answer uses that.",
                "c": r"$\tau = -1$ adds $\log \pi_j$, which puts back the prior that the weights "
                "took out.",
            },
        ),
    ],
    section="test-repairs-tie",
    hints=[
        "With balanced class weights, every letter has the same total weight. Write the logit as a "
        "log density plus a log prior. Which prior is it?",
        "Accuracy on English is highest when the logits hold the English prior exactly once.",
    ],
    solution=r"""
    The weighted model learns $z_j = \log g_j$ plus a constant, with no prior in it. Ideally that is
    already the right score for balanced accuracy. Subtracting $\log \pi_j$ treats Z as 150 times
    *commoner* than E. Adding it gives $\log g_j + \log \pi_j$, the right score for English.

    ```python
    after_both = "c"
    best_for_english = "c"
    ```

    Always adjust from the prior that the model was *trained* with, weights and resampling included.
    So for a weighted model the search for $\tau$ starts at 0, and not at 1. Validate it there too.
    """,
)


def _decisions(rng: Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([[0.9, 0.1], [0.7, 0.3], [0.2, 0.8]]), np.array([[0, 2], [8, 0]]), 1.0
    for k, fee in [(3, 1.8), (5, 2.5), (4, 0.4), (4, 50.0)]:
        costs = rng.uniform(1, 9, size=(k, k)) * (1 - np.eye(k))
        yield rng.dirichlet(np.full(k, 0.4), size=30), costs, fee


def _or_ask(answers: Array, risks: Array, fee: float) -> Array:
    return np.where(fee < risks, -1, answers)


def _cheapest(expected: Array, fee: float) -> Array:
    return _or_ask(expected.argmin(axis=1), expected.min(axis=1), fee)


ask = Exercise(
    "8-answer-or-ask",
    "Answer, or ask",
    [
        Function(
            "answer_or_ask",
            cases=_decisions,
            mistakes=[
                (
                    lambda P, costs, fee: _cheapest(P @ costs.T, fee),
                    "Your cost matrix is transposed. The probabilities belong to the true classes, "
                    "which are its rows, so an answer's expected cost runs down a column.",
                ),
                (
                    lambda P, costs, fee: _or_ask((P @ costs).argmin(1), 1 - P.max(1), fee),
                    "The expected cost is 1 minus the top probability only when every mistake "
                    "costs 1. Compare the fee with the cheapest answer's own expected cost.",
                ),
                (
                    lambda P, costs, fee: _or_ask(P.argmax(1), (P @ costs).min(1), fee),
                    "You ask at the right times, but otherwise give the likeliest class. It need "
                    "not be the cheapest.",
                ),
                (
                    lambda P, costs, fee: _cheapest(P @ costs, np.inf),
                    "These are the cheapest classes, but you never ask. Asking is one more answer, "
                    "whose cost is the fee.",
                ),
                (
                    lambda P, costs, fee: _cheapest(P @ costs, fee) % (len(costs) + 1),
                    "The decisions are right, but asking comes out as $k$, the number of the extra "
                    "column. Return $-1$ for it.",
                ),
            ],
        )
    ],
    section="one-more-answer-i-dont-know",
    hints=[
        "First make a table of expected costs, with a row for each row of `P` and a column for "
        "each class that you could answer.",
        "Asking costs the fee whatever the truth. Compare that with each row's smallest entry.",
    ],
    solution=r"""
    The expected cost of answering $l$ is $\sum_j p_j c_{jl}$, so `P @ costs` holds them all. We ask
    when even the smallest is above the fee.

    ```python
    def answer_or_ask(P, costs, fee):
        expected = P @ costs
        return np.where(fee < expected.min(axis=1), -1, expected.argmin(axis=1))
    ```

    With unequal costs, no single threshold on the top probability can do this. A small doubt about
    a costly mistake is worth a question, and a large doubt about a cheap one is not.
    """,
)


def _logits_and_gammas(rng: Generator) -> Iterator[tuple[Array, int, float]]:
    yield np.array([2.0, 0.0, -1.0]), 0, 2.0
    for k, gamma in [(2, 1.0), (4, 0.0), (6, 3.5)]:
        yield rng.normal(size=k), int(rng.integers(k)), gamma
    # A large loss magnifies a finite difference's rounding error, and a sharp bend its other error.
    yield np.array([21.3, -9.1, 20.4]), 1, 2.0
    yield np.array([-3.0, 0.2, 0.5]), 0, 20.0


def _errors_times(factor: Callable[[float, float], float]) -> Callable[..., Array]:
    """Cross-entropy's slopes, times a function of the true class's probability and gamma."""

    def slopes(z: Array, y: int, gamma: float) -> Array:
        p = np.exp(z) / np.exp(z).sum()
        return factor(p[y], gamma) * (p - np.eye(len(z))[y])

    return slopes


focal = Exercise(
    "8-focal-slopes",
    "The slopes of the focal loss",
    [
        Function(
            "focal_slopes",
            cases=_logits_and_gammas,
            tolerance=1e-5,
            derivative=True,
            mistakes=[
                (
                    _errors_times(lambda q, g: (1 - q) ** g),
                    r"You treated $(1 - p_y)^\gamma$ as a constant. It depends on the logits too, "
                    "so the product rule gives a second term.",
                ),
                (
                    _errors_times(
                        lambda q, g: (1 - q) ** g + g * q * (1 - q) ** (g - 1) * np.log(q)
                    ),
                    r"One term has the wrong sign. The derivative of $(1 - p_y)^\gamma$ brings a "
                    "minus from inside the bracket.",
                ),
                (
                    _errors_times(lambda q, g: (1 - q) ** g - g * (1 - q) ** (g - 1) * np.log(q)),
                    r"A factor of $p_y$ is missing from the term with the logarithm: "
                    r"$\partial p_y / \partial z_j = p_y (\mathbf{1}\{y = j\} - p_j)$.",
                ),
                (
                    _errors_times(lambda q, g: 1),
                    r"These are the slopes of cross-entropy, which is the case $\gamma = 0$.",
                ),
                (
                    _errors_times(lambda q, g: (1 - q) ** 2 - 2 * q * (1 - q) * np.log(q)),
                    r"These are the slopes for $\gamma = 2$. Use the argument `gamma`.",
                ),
            ],
        )
    ],
    section="three-ideas-that-you-will-meet-elsewhere",
    hints=[
        r"The loss depends on the logits only through $q = p_y$. Find $d\ell / dq$ by the product "
        "rule.",
        r"Lesson 3 found the slope of $-\log q$ to be $p_j - \mathbf{1}\{y = j\}$. So "
        r"$\partial q / \partial z_j = -q \, (p_j - \mathbf{1}\{y = j\})$. Multiply the two.",
    ],
    solution=r"""
    Write $q = p_y$. The product rule gives

    $$\frac{d\ell}{dq} = \gamma (1 - q)^{\gamma - 1} \log q - \frac{(1 - q)^\gamma}{q}.$$

    From lesson 3,
    $\partial q / \partial z_j = -q \, (p_j - \mathbf{1}\{y = j\})$. Their product is the usual
    error, times a factor that is the same for every class.

    ```python
    def focal_slopes(z, y, gamma):
        p = np.exp(z - z.max()) / np.exp(z - z.max()).sum()
        q = p[y]
        factor = (1 - q) ** gamma - gamma * q * (1 - q) ** (gamma - 1) * np.log(q)
        return factor * (p - np.eye(len(z))[y])
    ```

    With $\gamma = 2$ the factor is 0.03 at $q = 0.9$, and 1.2 at $q = 0.1$. It acts as a sample
    weight that depends on how hard the example is. The size of its class appears nowhere.
    """,
)

plan = OpenTask(
    "8-plan-a-survey",
    "Sixty species, and one month",
    section="which-rows-should-we-collect",
    hints=[
        "Which species decide the accuracy of 0.94? How many photographs of a rare species would "
        "a random tenth of the collection hold?",
        "Which improvements need no new label, and which need new photographs of the rare species?",
    ],
    model_answer=r"""
    **Measuring.** The accuracy is nearly all about the five common species: a model that never
    names a rare one could score 0.94. I would report the macro recall, and the head's and the
    tail's recalls apart. A random test set would hold one photograph of a rare species, or none, so
    I would cross-validate, and trust the tail's mean more than any one species' recall. I would
    also report the precision of the rare names, at the species' real shares.

    **Without new labels.** I would try logit adjustment first, since it needs no new fit, and then
    class weights, but not both together. I would start at $\tau = 1$, and choose $\tau$ and $C$
    inside the training folds, since the best $\tau$ depends on the model. Either remedy will give
    rare names to many common animals, so someone must check those names.
    Undersampling would leave five photographs of each species, so I would not use it. If the
    ecologists can put a price on a missed rarity and on a look by a volunteer, I would use a cost
    matrix with "ask" as one of its answers.

    **The labels.** Of 2,000 random photographs, only about 40 would show one of the 40 rare
    species. I would instead label those that the adjusted model calls rare, and look in archives
    for the species that it never finds. That changes the training shares, so I would adjust from
    the new ones. Photographs chosen by the model are the ones that it finds easy, so they must stay
    out of the test folds.

    **The model.** Size alone promises nothing: some models help mainly the head, and others the
    tail. I would try several, including one in which rare species borrow from common ones, such as
    QDA with shrinkage. I would adjust each, and compare the tail's recall over repeated splits.
    """,
    rubric=[
        (1, "Says why accuracy hides the tail, and names a macro or per-group measure."),
        (1, "Notices that a random test set holds almost no rare species, and has a remedy."),
        (2, "Proposes adjustment, weights or costs, tuned without the test set, with its price."),
        (1, "Spends the labels on the tail, and says how to find such photographs."),
        (1, "Says that a larger model may or may not help the tail, and how to check."),
    ],
)

two_tags = question(
    "8-question-two-tags",
    "Two tags on one photograph",
    MultipleChoice(
        "two_tags",
        right="c",
        options={
            "a": "Softmax's probabilities sum to 1, so at most one can be above 0.5. A photograph "
            "that surely shows two animals could never get both tags.",
            "b": "That gives every photograph two tags, including those with one animal or none.",
            "c": "Each tag is its own yes-or-no question, and their probabilities need not sum to "
            "anything.",
            "d": "Dividing by the sum makes the tags compete again: two sure tags get 0.5 each.",
        },
    ),
    section="three-ideas-that-you-will-meet-elsewhere",
    hint="What should the probabilities be for a photograph that surely shows two animals?",
)

what_tau_keeps = question(
    "8-question-what-tau-keeps",
    "What the adjustment cannot change",
    MultipleChoice(
        "unchanged_by_tau",
        right="b",
        options={
            "a": "Z is the rarest letter, so it gains on its rivals, and wins more images.",
            "b": "Every image's difference moves by the same amount, so the order stays. The "
            "adjustment moves the boundary between two letters, and cannot turn it.",
            "c": "Z wins more images, and on English most of those are other letters.",
            "d": "The rare letters gain images that were mostly common ones, so this falls.",
        },
    ),
    section="logit-adjustment",
    hint=r"Write down the adjusted $z_\text{Z} - z_\text{S}$. Which part depends on the image?",
)

_NEIGHBOURS = 15


def _votes(X: Array, y: Array, X_new: Array, neighbours: int) -> Array:
    """Each class's share of a new point's nearest neighbours."""
    distances = np.linalg.norm(X_new[:, None] - X, axis=2)
    nearest = y[np.argsort(distances, axis=1)[:, :neighbours]]
    return np.mean(nearest[:, :, None] == np.unique(y), axis=1)


def _votes_in_scikit_learn(X: Array, y: Array, X_new: Array, neighbours: int) -> Array:
    from sklearn.neighbors import KNeighborsClassifier

    return np.asarray(KNeighborsClassifier(neighbours).fit(X, y).predict_proba(X_new))


def _ba_by_tau(
    X: Array,
    y: Array,
    X_valid: Array,
    y_valid: Array,
    taus: Array,
    *,
    votes: Callable[[Array, Array, Array, int], Array],
    slip: str = "",
) -> Array:
    """The right scores, or those that come of one of `_SLIPS`."""
    classes, counts = np.unique(y_valid if slip == "validation priors" else y, return_counts=True)
    priors = counts / counts.sum()
    P = votes(X, y, X_valid, 5 if slip == "five neighbours" else _NEIGHBOURS)
    scores = []
    for tau in taus:
        if slip == "no logarithm":
            adjusted = P - tau * np.log(priors)
        elif slip == "multiplied":
            adjusted = P * priors**tau
        else:
            adjusted = P / priors**tau
        columns = adjusted.argmax(axis=1)
        right = y_valid == (columns if slip == "column numbers" else classes[columns])
        if slip == "accuracy":
            scores.append(right.mean())
        else:
            scores.append(np.mean([right[y_valid == label].mean() for label in classes]))
    return np.array(scores)


_SLIPS = {
    "accuracy": "These are plain accuracies, which the common classes decide. Use "
    "`balanced_accuracy_score`.",
    "validation priors": "You divided by the validation set's shares. The probabilities hold the "
    "priors of the *training* set, so those are the ones to take out.",
    "no logarithm": r"You subtracted $\tau \log \pi_j$ from probabilities, but it belongs with "
    r"logits. Divide the probabilities by $\pi_j^\tau$.",
    "multiplied": "You multiplied by the priors, which favours the common classes still more. "
    "Divide by them.",
    "column numbers": "`argmax` gives a column's number, and these labels are not 0, 1, 2 and so "
    "on. Look the number up in the model's `classes_`.",
    "five neighbours": "These are the scores with 5 neighbours, the default. Set `n_neighbors=15`.",
}


def _test_ba_by_tau(function: Callable[..., Array], rng: Generator) -> None:
    # Prime counts above 15, so that no two adjusted votes tie at tau = 1.
    for labels, counts, taus in [
        ([1, 2, 5], [151, 43, 17], np.array([0, 0.5, 1])),
        ([2, 3, 4, 8], [19, 211, 23, 67], np.arange(0, 2.01, 0.25)),
    ]:
        centres = rng.normal(size=(max(labels) + 1, 3))
        y = rng.permutation(np.repeat(labels, counts))
        y_valid = rng.permutation(np.repeat(labels, rng.integers(20, 60, size=len(labels))))
        X = centres[y] + rng.normal(size=(len(y), 3))
        X_valid = centres[y_valid] + rng.normal(size=(len(y_valid), 3))
        got = numbers(function(X, y, X_valid, y_valid, taus), taus.shape)
        scores = partial(_ba_by_tau, X, y, X_valid, y_valid, taus, votes=_votes)
        if np.allclose(got, scores()):
            continue
        detail = f"taus: {show(taus)}\nreturned: {show(got)}\nexpected: {show(scores())}"
        for slip, message in _SLIPS.items():
            if np.allclose(got, scores(slip=slip)):
                raise Wrong(message, detail)
        raise Wrong(
            "These are not the expected scores. Fit on `X` and `y` as they are, and score on the "
            "validation set. `balanced_accuracy_score` takes the true labels first.",
            detail,
        )


validate_tau = Exercise(
    "8-validate-tau",
    "Choosing τ in scikit-learn",
    [
        InScikitLearn(
            "ba_by_tau",
            _test_ba_by_tau,
            mistakes=[
                (partial(_ba_by_tau, votes=_votes_in_scikit_learn, slip=slip), message)
                for slip, message in _SLIPS.items()
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "Fit once, and call `predict_proba` once. Only the decision depends on τ.",
        "`np.unique(y, return_counts=True)` gives the labels and their counts, in the order of the "
        "model's `classes_` and of the columns of `predict_proba`.",
        "For each τ, the answers are `model.classes_[(P / priors**tau).argmax(axis=1)]`.",
    ],
    solution=r"""
    The largest $p_j / \pi_j^\tau$ is the largest $\log p_j - \tau \log \pi_j$, and a probability of
    0 does it no harm.

    ```python
    def ba_by_tau(X, y, X_valid, y_valid, taus):
        from sklearn.metrics import balanced_accuracy_score
        from sklearn.neighbors import KNeighborsClassifier

        model = KNeighborsClassifier(n_neighbors=15).fit(X, y)
        P = model.predict_proba(X_valid)
        priors = np.unique(y, return_counts=True)[1] / len(y)
        answers = [model.classes_[(P / priors**tau).argmax(axis=1)] for tau in taus]
        return [balanced_accuracy_score(y_valid, said) for said in answers]
    ```

    Take the $\tau$ with the best score, and then measure it once on a test set. No $\tau$ can
    rescue a class that gets no vote, since 0 divided by any prior is still 0.
    """,
)

EXERCISES = [
    averages,
    flattering_f1,
    in_use,
    tipping,
    twice,
    ask,
    focal,
    plan,
    two_tags,
    what_tau_keeps,
    validate_tau,
]
