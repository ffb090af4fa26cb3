"""Lesson 9, probabilities that you can trust: checks, hints and worked solutions."""

from collections.abc import Callable, Iterator
from math import ceil, comb
from typing import Any

import numpy as np
from numpy.random import Generator

from course_tools.exercises.judging.answers import Function, InScikitLearn, MultipleChoice, Value
from course_tools.exercises.judging.compare import numbers
from course_tools.exercises.judging.exercise import Exercise, OpenTask, question
from course_tools.exercises.judging.verdict import Wrong
from helpers import LogisticRegression, datasets
from helpers.arrays import Array


def _confidences(rng: Generator) -> Iterator[tuple[float, float, int]]:
    yield from [(0.99, 0.9, 2), (0.9, 0.6, 3)]
    for _ in range(6):
        yield rng.uniform(0.55, 0.999), rng.uniform(0.55, 0.95), int(rng.integers(2, 27))


def _lead(p: float, rivals: int) -> float:
    return float(np.log(p * rivals / (1 - p)))


temperature = Exercise(
    "9-temperature-by-hand",
    "A temperature without a search",
    [
        Function(
            "ideal_temperature",
            cases=_confidences,
            mistakes=[
                (
                    lambda said, right, k: _lead(right, k - 1) / _lead(said, k - 1),
                    "That is $1/T$. We *divide* the logits by $T$, so an overconfident model "
                    "needs $T > 1$.",
                ),
                (
                    lambda said, right, k: _lead(said, 1) / _lead(right, 1),
                    "That holds for two classes. With more, each rival gets only one part in "
                    "$k - 1$ of the probability that is left.",
                ),
                (
                    lambda said, right, k: _lead(said, k) / _lead(right, k),
                    "The top class is not its own rival: $k - 1$ classes share what is left.",
                ),
                (
                    lambda said, right, k: said / right,
                    "The temperature divides the logits, not the probabilities. Find the lead of "
                    "the top logit over a rival's first.",
                ),
                (
                    lambda said, right, k: np.log(said) / np.log(right),
                    "Dividing the logits changes the normaliser too. It cancels only in the "
                    "*ratio* of two probabilities, so take the log of such a ratio.",
                ),
            ],
        )
    ],
    section="temperature-scaling",
    hints=[
        "The difference between two logits is the log of the ratio of their probabilities. How far "
        "does the top logit lead each of the others?",
        "The log loss is least when the confidence equals the accuracy. What lead would give that "
        "confidence, and what must you divide the present lead by to get it?",
    ],
    solution=r"""
    With a confidence $q$, each rival has $(1 - q)/(k - 1)$, so the top logit leads by
    $\log \frac{q (k - 1)}{1 - q}$. If a share $R$ of the answers is right, the mean log loss is
    $-R \log q - (1 - R) \log \frac{1 - q}{k - 1}$. Its derivative, $-R/q + (1 - R)/(1 - q)$, is
    zero at $q = R$. Dividing the logits by $T$ divides the lead by $T$, so $T$ is the lead that
    we have over the lead that we want.

    ```python
    def ideal_temperature(confidence, accuracy, k):
        def lead(q):
            return np.log(q * (k - 1) / (1 - q))

        return lead(confidence) / lead(accuracy)
    ```

    As the accuracy falls towards $1/k$, which is guessing, $T$ grows without limit.
    """,
)


def _probabilities(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([[0.75, 0.25], [0.75, 0.25], [0.75, 0.25], [0.05, 0.95]]), np.arange(4) % 2, 1
    for m, k in [(40, 3), (200, 5)]:
        P = rng.dirichlet(np.full(k, 0.4), m)
        yield P, rng.integers(k, size=m), int(rng.integers(k))
    yield np.array([[1.0, 0.0], [0.92, 0.08], [0.92, 0.08]]), np.array([1, 0, 0]), 0


def _gaps(p: Array, happened: Array, last: int = 9) -> tuple[Array, Array]:
    """Each occupied bin's gap, and its share of the examples."""
    bins = np.minimum((10 * p).astype(int), last)
    sizes = np.bincount(bins)
    occupied = sizes > 0
    gaps = np.bincount(bins, p - happened)[occupied] / sizes[occupied]
    return gaps, sizes[occupied] / len(p)


def _error(p: Array, happened: Array, last: int = 9) -> float:
    gaps, shares = _gaps(p, happened, last)
    return float(np.abs(gaps) @ shares)


def _without_the_ones(P: Array, y: Array, j: int) -> float:
    kept = P[:, j] < 1
    return _error(P[kept, j], y[kept] == j) * float(kept.mean())


one_class = Exercise(
    "9-calibration-of-one-class",
    "Is one class calibrated?",
    [
        Function(
            "class_ece",
            cases=_probabilities,
            mistakes=[
                (
                    lambda P, y, j: _error(P.max(axis=1), P.argmax(axis=1) == y),
                    "That is the ECE of the top answer, which ignores `j`. Use column `j` of `P`, "
                    "also where another class is on top.",
                ),
                (
                    lambda P, y, j: np.abs(_gaps(P[:, j], y == j)[0]).mean(),
                    "Your bins count equally. Weight each by its share of the examples.",
                ),
                (
                    lambda P, y, j: abs(np.mean(P[:, j] - (y == j))),
                    "A bin that says too much cancels one that says too little. Take the absolute "
                    "value in each bin, before you add them.",
                ),
                (
                    lambda P, y, j: np.abs(P[:, j] - (y == j)).mean(),
                    "You take each example's absolute gap, which blames even a calibrated "
                    "model. Average within a bin first.",
                ),
                (
                    lambda P, y, j: _error(P[:, j], P.argmax(axis=1) == y),
                    "Column `j` is the probability that the label is `j`. Compare it with "
                    "`y == j`, not with whether the top answer is right.",
                ),
                (
                    lambda P, y, j: _error(P[:, j], y == j, last=10),
                    "A probability of exactly 1 gets an eleventh bin. It belongs in the tenth.",
                ),
                (
                    _without_the_ones,
                    "A probability of exactly 1 falls into none of your bins. Put it in the last.",
                ),
                (
                    lambda P, y, j: np.mean(1 - P[y == j, j]),
                    "You keep only the examples of class `j`. The others give it a probability "
                    "too, so bin them all.",
                ),
                (
                    lambda P, y, j: _error(P[:, j], P.argmax(axis=1) == j),
                    "Compare the probabilities with the labels, `y == j`, not with the answers.",
                ),
                (
                    lambda P, y, j: _error(P[:, j], y == j) * len(y),
                    "You weight each bin by its size. Divide by the number of all examples.",
                ),
            ],
        )
    ],
    section="measuring-calibration",
    hints=[
        "What takes the place of a patient's risk? What takes the place of *was sick*?",
        "Bin `P[:, j]`. In each bin that is not empty, compare its mean with the mean of `y == j`.",
    ],
    solution="""
    A bin's gap is the number of class `j` that it expects, less the number that it has.

    ```python
    def class_ece(P, y, j):
        bins = np.minimum((10 * P[:, j]).astype(int), 9)
        return np.abs(np.bincount(bins, P[:, j] - (y == j))).sum() / len(y)
    ```

    Beware of this number for a rare class. A model that always gives Z a probability of 0 has an
    error of only Z's share, which is under 0.001 in English. Compare it with that share.
    """,
)


def _sigmoids_and_costs(rng: Generator) -> Iterator[tuple[float, float, float, float]]:
    yield 2.0, -3.0, 1.0, 4.0
    for _ in range(6):
        yield rng.uniform(0.5, 4), rng.uniform(-5, 1), rng.uniform(0.5, 3), rng.uniform(1, 30)


platt = Exercise(
    "9-platt-threshold",
    "From costs to an SVM's score",
    [
        Function(
            "score_threshold",
            cases=_sigmoids_and_costs,
            mistakes=[
                (
                    lambda a, c, alarm, miss: alarm / (alarm + miss),
                    "That is the threshold on the probability. Which score has that probability?",
                ),
                (
                    lambda a, c, alarm, miss: (alarm / (alarm + miss) - c) / a,
                    "$az + c$ is the log-odds, not the probability. Undo the sigmoid first.",
                ),
                (
                    lambda a, c, alarm, miss: (np.log(miss / alarm) - c) / a,
                    "The costs are swapped. Costly misses should *lower* the threshold.",
                ),
                (
                    lambda a, c, alarm, miss: (np.log(alarm / (alarm + miss)) - c) / a,
                    r"That uses $\log t$. The inverse of the sigmoid is $\log(t / (1 - t))$.",
                ),
                (
                    lambda a, c, alarm, miss: -c / a,
                    "That score has the probability 0.5, which suits only equal costs.",
                ),
                (
                    lambda a, c, alarm, miss: np.log(alarm / miss),
                    "That is the threshold on the log-odds, $az + c$. Now solve for $z$.",
                ),
            ],
        )
    ],
    section="platt-scaling",
    hints=[
        r"An alarm is cheaper when $p \, c_\text{miss} > (1 - p) \, c_\text{alarm}$. At which odds "
        "are the two sides equal?",
        "The log of the odds is $az + c$. Solve for $z$.",
    ],
    solution=r"""
    Saying rare is cheaper when the odds $p/(1 - p)$ exceed $c_\text{alarm}/c_\text{miss}$. The log
    of the odds is $az + c$, and $a$ is positive.

    ```python
    def score_threshold(a, c, c_alarm, c_miss):
        return (np.log(c_alarm / c_miss) - c) / a
    ```

    Class weights build one ratio of costs into the fit. A calibrated score serves any ratio, with
    no new fit.
    """,
)


def _rates(rng: Generator) -> Iterator[tuple[float, float, float]]:
    yield from [(0.24, 0.8, 0.1), (0.05, 0.8, 0.1), (0.9, 0.8, 0.1)]
    for _ in range(6):
        yield rng.uniform(0.2, 0.6), rng.uniform(0.6, 0.95), rng.uniform(0.01, 0.2)


count = Exercise(
    "9-correct-the-count",
    "Correct the count",
    [
        Function(
            "rare_share",
            cases=_rates,
            mistakes=[
                (
                    lambda flagged, tpr, fpr: (flagged - fpr) / (tpr - fpr),
                    "The algebra is right, but by chance a sample can have fewer alarms than the "
                    "false ones expected, or more than the recall allows. Keep the share "
                    "between 0 and 1.",
                ),
                (
                    lambda flagged, tpr, fpr: np.clip(flagged / tpr, 0, 1),
                    "That allows for the misses, but some of the flagged cases are false alarms.",
                ),
                (
                    lambda flagged, tpr, fpr: np.clip((flagged - fpr) / tpr, 0, 1),
                    "Only the majority class can raise false alarms, and it is a share "
                    r"$1 - \pi'$ of the cases, not all of them.",
                ),
                (
                    lambda flagged, tpr, fpr: flagged * tpr + (1 - flagged) * fpr,
                    "That goes from the true share to the flagged share. Solve it the other way.",
                ),
                (
                    lambda flagged, tpr, fpr: max((flagged - fpr) / (tpr - fpr), 0),
                    "A share cannot be above 1 either.",
                ),
            ],
        ),
        MultipleChoice(
            "survives_the_shift",
            options={
                "a": "Precision counts cases of both classes, so it rises when the rare class "
                "becomes commoner.",
                "b": "Accuracy averages the recalls with the classes' shares, which have changed.",
                "c": "A recall is measured within one class, and the classes look as they did.",
            },
        ),
    ],
    section="shares-without-labels",
    hints=[
        r"Let a share $\pi'$ of the new cases be rare. What share of all cases are true "
        "positives? What share are false positives?",
        r"Their sum is the share flagged. Solve for $\pi'$, and use `np.clip`.",
    ],
    solution=r"""
    The share flagged is $\pi' \, \text{TPR} + (1 - \pi') \, \text{FPR}$. Both rates are measured
    within one class, so label shift leaves them as they were.

    ```python
    def rare_share(flagged, tpr, fpr):
        return np.clip((flagged - fpr) / (tpr - fpr), 0, 1)


    survives_the_shift = "c"
    ```

    This is the **adjusted count**. Unlike EM it needs no probabilities, so it suits an SVM. It is
    noisy when the two rates are close, because it divides by their difference.
    """,
)


def _unlabelled(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([[0.9, 0.1], [0.5, 0.5], [0.4, 0.6]]), np.array([0.8, 0.2]), 3
    for m, k, steps in [(10, 3, 1), (30, 4, 3), (60, 5, 25)]:
        yield rng.dirichlet(np.ones(k), m), rng.dirichlet(np.full(k, 5)), steps


def _em(weigh: Callable[..., Array], hard: bool = False) -> Callable[..., Array]:
    """EM, with `weigh(P, the last step's P, shares, prior)` before the rows are normalised."""

    def estimate(P: Array, prior: Array, steps: int) -> Array:
        shares = prior
        last = P
        for _ in range(steps):
            last = weigh(P, last, shares, prior)
            last = last / last.sum(axis=1, keepdims=True)
            votes = np.eye(len(prior))[last.argmax(axis=1)] if hard else last
            shares = votes.mean(axis=0)
        return shares

    return estimate


runaway = Exercise(
    "9-runaway-shares",
    "The shares that run away",
    [
        Function(
            "estimate_shares",
            cases=_unlabelled,
            planted=_em(lambda P, last, shares, prior: last * shares / prior),
            mistakes=[
                (
                    _em(lambda P, last, shares, prior: P * shares),
                    "The model's probabilities already hold the training prior. Divide it out "
                    "before you multiply by the new shares.",
                ),
                (
                    _em(lambda P, last, shares, prior: P),
                    "That is the mean of the model's own probabilities, which is only the first "
                    "round. Each later round must use the newest shares.",
                ),
                (
                    _em(lambda P, last, shares, prior: P * prior / shares),
                    "The ratio is upside down. A class that has become commoner should gain.",
                ),
                (
                    _em(lambda P, last, shares, prior: P * shares / prior, hard=True),
                    "You count top answers. EM averages the probabilities, so that a doubtful "
                    "example counts partly for each class.",
                ),
            ],
        )
    ],
    section="shares-without-labels",
    hints=[
        "The first two rounds are right. Which prior is built into `P` when the third begins?",
        "The factor `shares / prior` suits probabilities that hold the *training* prior.",
    ],
    solution="""
    The loop overwrote `P`, so each correction was applied on top of the earlier ones. A class that
    gained once gained again in every round. Always correct the model's own probabilities.

    ```python
    def estimate_shares(P, prior, steps):
        shares = prior
        for _ in range(steps):
            corrected = P * shares / prior
            corrected = corrected / corrected.sum(axis=1, keepdims=True)
            shares = corrected.mean(axis=0)
        return shares
    ```

    Printing the log-likelihood in each round would have shown the bug, since EM never lowers it.
    """,
)


def _targets(rng: Generator) -> Iterator[tuple[float]]:
    yield from [(0.7,), (0.9,), (0.99,)]
    for _ in range(5):
        yield (rng.uniform(0.5, 0.98),)


enough = Exercise(
    "9-rows-for-a-promise",
    "How many patients does a promise take?",
    [
        Function(
            "rows_needed",
            cases=_targets,
            mistakes=[
                (
                    lambda target: 1.96**2 * target / (1 - target),
                    "That is the right bound, but patients come whole. Round it up.",
                ),
                (
                    lambda target: int(1.96**2 * target / (1 - target)),
                    "Rounding down leaves the lower end just short of the target. Round up.",
                ),
                (
                    lambda target: round(1.96**2 * target / (1 - target)),
                    "The nearest whole number may be too few. Always round up.",
                ),
                (
                    lambda target: ceil(1.96 * target / (1 - target)),
                    "When you square the inequality, 1.96 is squared too.",
                ),
            ],
        ),
        Value(
            "fewest_calibration_rows",
            mistakes=[
                (9, r"That is for 90% coverage. Here $\alpha = 0.04$."),
                (25, "The new example takes a place in the ranking too: there are $m + 1$ places."),
                (
                    26,
                    r"The rank is $\alpha (m + 1)$ rounded down, so take the 1 from $1/\alpha$.",
                ),
                (93, "That many would *demonstrate* a recall. Here we only need a rank of 1."),
            ],
        ),
    ],
    section="wilsons-interval",
    hints=[
        r"Put $\hat R = 1$ into $(\hat R - R)^2 = u^2 R (1 - R) / m$, and cancel one factor.",
        r"A class is put into every set when the rank $\lfloor \alpha (m + 1) \rfloor$ is 0.",
    ],
    solution=r"""
    With $\hat R = 1$, the ends solve $(1 - R)^2 = u^2 R (1 - R)/m$. One is $R = 1$. Cancel
    $1 - R$, and the other has $m = u^2 R/(1 - R)$. For the sets we need $0.04 (m + 1) \ge 1$.

    ```python
    def rows_needed(target):
        return int(np.ceil(1.96**2 * target / (1 - target)))


    fewest_calibration_rows = 24
    ```

    So it takes 35 sick patients without one miss to show a recall of 0.9, and 381 to show 0.99.
    """,
)


def _intervals(rng: Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([0.0, 0.1, 0.5]), np.array([0.5, 0.9, 1.0]), 0.8
    yield np.array([0.0, 0.25, 0.5]), np.array([0.25, 0.75, 1.0]), 0.25
    for m in (5, 7, 7, 20):
        share = np.arange(m + 1) / m
        reach = rng.uniform(0.1, 0.3)
        yield (share - reach).clip(0), (share + reach).clip(max=1), rng.uniform(0.1, 0.9)


def _chances(m: int, recall: float, orders: Callable[[int, int], int] = comb) -> Array:
    return np.array([orders(m, s) * recall**s * (1 - recall) ** (m - s) for s in range(m + 1)])


def _coverage(chances: Callable[[int, float], Any]) -> Callable[..., float]:
    def coverage(low: Array, high: Array, R: float) -> float:
        holds_R = (low <= R) & (high >= R)
        return float(np.sum(np.where(holds_R, chances(len(low) - 1, R), 0)))

    return coverage


exact = Exercise(
    "9-exact-coverage",
    "Coverage without a simulation",
    [
        Function(
            "exact_coverage",
            cases=_intervals,
            mistakes=[
                (
                    _coverage(lambda m, R: 1 / (m + 1)),
                    "You count the intervals equally, but some results are likelier than others.",
                ),
                (
                    _coverage(lambda m, R: _chances(m, R, lambda m, s: 1)),
                    "That is the chance of one *order* of hits and misses. Multiply by the number "
                    "of orders, `comb(m, s)`.",
                ),
                (
                    _coverage(lambda m, R: _chances(m + 1, R)[:-1]),
                    "The arrays run from 0 found to $m$ found, so their length is $m + 1$.",
                ),
                (
                    _coverage(lambda m, R: _chances(m, 1 - R)),
                    "Hits and misses are swapped. Each patient is *found* with the chance $R$.",
                ),
                (
                    lambda low, high, R: _chances(len(low) - 1, R) @ ((low < R) & (high > R)),
                    "An interval includes its ends. Use `<=`.",
                ),
                (
                    _coverage(lambda m, R: np.append(_chances(m, R)[:-1], 0)),
                    "You leave out the result in which all $m$ are found. Use `range(m + 1)`.",
                ),
            ],
        )
    ],
    section="how-sure-is-a-recall",
    hints=[
        "The test has only $m + 1$ possible results. Which give an interval that holds $R$?",
        "Add up the chances of those results.",
    ],
    solution="""
    Coverage is the total chance of the results whose intervals hold the truth.

    ```python
    def exact_coverage(low, high, R):
        from math import comb

        m = len(low) - 1
        covering = [s for s in range(m + 1) if low[s] <= R <= high[s]]
        return sum(comb(m, s) * R**s * (1 - R) ** (m - s) for s in covering)
    ```

    Whenever $R$ passes the end of an interval, a whole term enters or leaves the sum. That is why
    the lesson's curves of coverage have teeth.
    """,
)

useless = Exercise(
    "9-sets-from-noise",
    "Sets from a useless model",
    [
        MultipleChoice(
            "tail_from_noise",
            options={
                "a": "The lesson's classifier missed the tail because it gave rare letters low "
                "probabilities. Does this model know which letters are rare?",
                "b": "This model treats all letters alike, so each gets the average coverage.",
                "c": "A letter goes into every set only if it has a threshold of its own, and too "
                "few examples for it. Here all the letters share one threshold.",
            },
        ),
        Value(
            "size_from_noise",
            mistakes=[
                (26, "A set of all 26 would cover every time, not 90% of the time."),
                (23, "Nearly. An average need not be a whole number, so give one decimal."),
                (2.6, "That many letters are left *out* of a set."),
                (22.5, "Those are the wrong letters. The true one is usually in the set too."),
                (23.5, "The true letter is not always in the set: it has the same chance as any."),
            ],
        ),
    ],
    section="conformal-prediction",
    hints=[
        "Why did one threshold fail the tail in the lesson? Does that reason apply here?",
        "This model treats the true letter like any other. If the true letter gets into the set "
        "with some chance, what is the chance for each wrong one?",
    ],
    solution=r"""
    The marginal coverage is 90%, as for any model. This one treats all letters alike, common or
    rare, true or wrong. So each of the 26 gets in with the chance 0.9.

    ```python
    tail_from_noise = "b"
    size_from_noise = 0.9 * 26
    ```

    Coverage, even of every class, is no evidence of a good model. Small sets with it are.
    """,
)

new_font = question(
    "9-a-new-scanner",
    "A new scanner",
    MultipleChoice(
        "after_smudging",
        right="c",
        options={
            "a": "EM assumes that each letter looks as it did. It will explain the smudges by a "
            "change in the shares, although there was none.",
            "b": "Thresholds for each letter survive a change in the shares. But a smudged E is "
            "not exchangeable with the clean ones that set E's threshold.",
            "c": "The letters' densities have changed, and both methods assume that they have not.",
        },
    ),
    section="the-reader-meets-polish",
    hint="Which does each method allow to change: the letters' shares, or their appearance?",
)

audit = OpenTask(
    "9-audit-a-promise",
    "Audit a promise",
    section="test-coverage",
    hints=[
        "Over which photographs is the 95% an average? How many of them show the deadly species?",
        "Which of them set the threshold, and which tested it? What differs in the north?",
    ],
    model_answer=r"""
    **What the claims show.** The 95% is marginal coverage, an average over the southern mix of
    species. The deadly one is 6 photographs in 3,000, so the sets could miss it every time and
    still keep that promise. Six out of six gives a Wilson interval of 0.61 to 1. Worse, the
    threshold was set on the same 3,000 photographs, so their coverage is 95% by construction, and
    is no test. The size of the sets is not given, and sets of every species would cover too.

    **What changes in the north.** The species' shares differ, which voids a marginal promise, and
    makes the probabilities wrong until their prior is corrected. EM could estimate the shares from
    unlabelled photographs, if the model is calibrated, each species looks the same, and the shift
    is larger than EM's own error. Other light and other cameras would change the species' looks,
    which breaks EM and class-conditional coverage alike.

    **What I would ask for.** Northern photographs, named by an expert, with the deadly species
    sought out on purpose, and each specimen used once. One part sets a threshold for each species.
    At 99% that takes at least 99 photographs of the deadly one. A separate part measures each
    species' coverage, with its Wilson interval, and the sizes of the sets. I would accept the app
    as a warning aid if the lower end for the deadly species is above 0.98, which takes 189
    photographs with no miss, and if most sets for harmless species leave it out.
    """,
    rubric=[
        (1, "Says that marginal coverage promises nothing for the rare species."),
        (1, "Gives an interval for six out of six, with a lower end near 0.6."),
        (1, "Sees that the photographs that set the threshold cannot also test it."),
        (1, "Separates a change in the shares from a change in appearance."),
        (2, "Plans thresholds for each class, with counts, a separate test and the sets' sizes."),
    ],
)

_ONE_COLUMN = "Return one risk for each patient: column 1 of `predict_proba`."
_HEALTHY = "Those are the chances of being healthy. The risk is column 1 of `predict_proba`."
_LABELS = "Those are labels. `predict_proba` gives probabilities."
_UNCALIBRATED = "Those are the model's own risks. Ask the *calibrated* classifier for them."
_SMOOTH = 'Your curve is smooth, like the default, Platt scaling. Ask for `method="isotonic"`.'
_REFITTED = (
    "Your risks do not follow this model's scores, so it seems to have been fitted again. "
    "`CalibratedClassifierCV` does that unless you wrap the model in `FrozenEstimator`."
)
_OTHER_STEPS = (
    "Your risks rise with the scores, but are not the isotonic regression of `y_held` on them. "
    "Calibrate on all of the held-out patients, and on no others."
)


def _staircase(z: Array, y: Array) -> tuple[Array, Array]:
    """The distinct scores, and isotonic regression's risk at each."""
    scores, place = np.unique(z, return_inverse=True)
    steps: list[Array] = []  # each holds its sick, its patients, and its distinct scores
    for step in np.c_[np.bincount(place, y), np.bincount(place), np.ones(len(scores))]:
        steps.append(step)
        while len(steps) > 1 and steps[-2][0] / steps[-2][1] > steps[-1][0] / steps[-1][1]:
            steps.append(steps.pop() + steps.pop())
    sick, patients, widths = np.transpose(steps)
    return scores, np.repeat(sick / patients, widths.astype(int))


def _test_recalibration(recalibrated: Callable[..., Any], rng: Generator) -> None:
    X, y = datasets.thyroid()
    X = np.log(X + 0.1)  # so that no risk rounds to 1, and risks rank the patients as scores do
    for _ in range(3):
        train, held, new = np.array_split(rng.permutation(len(y)), 3)
        model = LogisticRegression(class_weight="balanced").fit(X[train], y[train])
        risk = numbers(recalibrated(model, X[held], y[held], X[new]))
        if risk.shape != new.shape:
            raise Wrong(_ONE_COLUMN, f"shape returned: {risk.shape}\nexpected: {new.shape}")

        # Between two held-out scores, any risk from one step to the next will do.
        scores, steps = _staircase(model.decision_function(X[held]), y[held])
        z = model.decision_function(X[new])
        low = steps[(np.searchsorted(scores, z - 1e-9) - 1).clip(0)] - 1e-6
        high = steps[np.searchsorted(scores, z + 1e-9).clip(max=len(steps) - 1)] + 1e-6
        if np.all((low <= risk) & (risk <= high)):
            continue
        if np.isin(risk, [0, 1]).all():
            raise Wrong(_LABELS)
        if np.allclose(risk, model.predict_proba(X[new])[:, 1]):
            raise Wrong(_UNCALIBRATED)
        if risk.mean() > 0.5:
            raise Wrong(_HEALTHY)
        if np.diff(risk[np.argsort(z)]).min() < -1e-6:
            raise Wrong(_REFITTED)
        raise Wrong(_SMOOTH if len(np.unique(risk)) > len(np.unique(z)) / 2 else _OTHER_STEPS)


def _recalibration(
    read: Callable[[Any, Array], Array] = lambda fit, X: fit.predict_proba(X)[:, 1],
    method: str = "isotonic",
    frozen: bool = True,
    used: slice = slice(None),
) -> Callable[..., Array]:
    def recalibrated(model: Any, X_held: Array, y_held: Array, X_new: Array) -> Array:
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.frozen import FrozenEstimator

        calibrated = CalibratedClassifierCV(FrozenEstimator(model) if frozen else model)
        calibrated.set_params(method=method).fit(X_held[used], y_held[used])
        return read(calibrated, X_new)

    return recalibrated


recalibrate = Exercise(
    "9-recalibrate-in-scikit-learn",
    "Recalibrate a fitted model in scikit-learn",
    [
        InScikitLearn(
            "recalibrated",
            _test_recalibration,
            mistakes=[
                (_recalibration(frozen=False), _REFITTED),
                (_recalibration(method="sigmoid"), _SMOOTH),
                (_recalibration(used=slice(300)), _OTHER_STEPS),
                (_recalibration(lambda fit, X: fit.predict_proba(X)), _ONE_COLUMN),
                (_recalibration(lambda fit, X: fit.predict_proba(X)[:, 0]), _HEALTHY),
                (_recalibration(lambda fit, X: fit.predict(X)), _LABELS),
                (
                    _recalibration(lambda fit, X: fit.estimator.predict_proba(X)[:, 1]),
                    _UNCALIBRATED,
                ),
            ],
        )
    ],
    section="the-same-in-scikit-learn",
    hints=[
        "`CalibratedClassifierCV` fits copies of the model that you give it. Which wrapper in the "
        "lesson's block stops that?",
        'Fit `CalibratedClassifierCV(FrozenEstimator(model), method="isotonic")` on the held-out '
        "patients. Then take column 1 of its `predict_proba` for the new ones.",
    ],
    solution="""
    `FrozenEstimator` makes the model ignore `fit`, so the held-out patients shape only the curve.

    ```python
    def recalibrated(model, X_held, y_held, X_new):
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.frozen import FrozenEstimator

        calibrated = CalibratedClassifierCV(FrozenEstimator(model), method="isotonic")
        return calibrated.fit(X_held, y_held).predict_proba(X_new)[:, 1]
    ```

    Without it there is no error, but the maker's model is thrown away: scikit-learn fits five new
    ones on your few patients, and averages their risks.
    """,
)

EXERCISES = [
    temperature,
    one_class,
    platt,
    count,
    runaway,
    enough,
    exact,
    useless,
    new_font,
    audit,
    recalibrate,
]
