"""Quiz questions on imbalance and resampling."""

from math import log
from random import Random

from course_tools.quizzes.question import Question, between, logit, sigmoid


def f1_in_use(rng: Random) -> Question:
    recall = between(rng, 0.6, 0.95, 0.05)
    fpr = between(rng, 0.02, 0.12, 0.01)
    rare = between(rng, 40, 200, 20)
    common = between(rng, 1000, 5000, 500)
    hits = recall * rare
    alarms = fpr * common
    misses = rare - hits
    precision = hits / (hits + alarms)
    f1 = 2 * hits / (2 * hits + alarms + misses)
    return Question(
        "From two rates to F1",
        "two-ways-to-be-wrong",
        r"""A classifier has a recall of @recall and a false positive rate of @fpr. It is used on
        @rare rare examples and @common common examples. What is its F1 there?""",
        r"""$\text{TP} = @recall \times @rare = @hits$, so $\text{FN} = @misses$. And
        $\text{FP} = @fpr \times @common = @alarms$. Then
        $2\,\text{TP} / (2\,\text{TP} + \text{FP} + \text{FN}) = @f1$.""",
        f1,
        [
            (precision, "That is the precision. F1 also counts the misses."),
            ((precision + recall) / 2, "F1 is not the plain average of precision and recall."),
            (2 * recall / (1 + recall + fpr), "That is F1 for classes of equal size."),
        ],
        locals(),
    )


def auc_by_pairs(rng: Random) -> Question:
    rare = sorted(between(rng, 0.2, 0.9) for _ in range(rng.randint(3, 5)))
    common = sorted(between(rng, 0.1, 0.7) for _ in range(rng.randint(6, 7)))
    pairs = len(rare) * len(common)
    wins = sum(a > b for a in rare for b in common)
    ties = sum(a == b for a in rare for b in common)
    auc = (wins + ties / 2) / pairs
    return Question(
        "The AUC by counting",
        "every-threshold-at-once",
        r"""A model gives the rare examples of a test set the probabilities $@rare$, and gives the
        common examples $@common$. What is its AUC?""",
        r"""There are @pairs pairs of a rare and a common example. The rare one ranks higher in
        @wins, and ties in @ties. A tie counts as half, so the AUC is
        $(@wins + @ties / 2) / @pairs = @auc$.""",
        auc,
        [
            (wins / pairs, "A tie counts as half a pair, and not as nothing."),
            ((wins + ties) / pairs, "A tie counts as half a pair, and not as a whole one."),
            (1 - auc, "The AUC counts the pairs in which the rare example ranks higher."),
        ],
        locals(),
        is_fair=auc > 0.5,
    )


def cheapest_cut(rng: Random) -> Question:
    alarm = between(rng, 2, 9, 1)
    miss = between(rng, 15, 80, 5)
    w = between(rng, 0.5, 2.5)
    b = between(rng, -5, -2)
    t = alarm / (alarm + miss)
    z = log(alarm / miss)
    cut = (z - b) / w
    return Question(
        "From costs to a boundary",
        "the-first-repair-move-the-threshold",
        r"""A logistic regression with one feature has $w = @w$ and $b = @b$, and its probabilities
        of the rare class are true. A false alarm costs @alarm, a miss costs @miss, and a right
        answer costs nothing. Above which $x$ is it cheaper, on average, to say rare?""",
        r"""The threshold is $t = @alarm / (@alarm + @miss) = @t$. Its score is
        $\log(t / (1 - t)) = \log(@alarm / @miss) = @z$, which the model reaches at
        $x = (@z - @b) / @w = @cut$.""",
        cut,
        [
            (-b / w, "That is the threshold 0.5, which suits only equal costs."),
            ((-z - b) / w, "The costs are swapped. Dear misses call for a low threshold."),
            ((t - b) / w, "The threshold is a probability. Take its logit to get a score."),
            (t, "That is the threshold on the probability. The question asks for x."),
        ],
        locals(),
    )


def true_probability(rng: Random) -> Question:
    rare = between(rng, 20, 90, 10)
    common = between(rng, 1000, 2000, 100)
    r = between(rng, 3, 10, 1)
    said = between(rng, 0.55, 0.95, 0.01)
    grown = rare * r
    z = logit(said)
    shift = log(r)
    p = sigmoid(z - shift)
    return Question(
        "Undo the resampling",
        "the-price-wrong-probabilities",
        r"""A training set has @rare rare and @common common examples, as in the population. The
        rare examples are duplicated until there are @grown, and a logistic regression is fitted. It
        gives a new example a probability of @said of being rare. What is that probability after the
        prior correction?""",
        r"""The ratio of rare to common was multiplied by $r = @grown / @rare = @r$, which added
        $\log r = @shift$ to every logit. This example's logit is $@z$, so its true probability is
        $\sigma(@z - @shift) = @p$.""",
        p,
        [
            (said / r, "It is the odds that are divided by r, and not the probability."),
            (sigmoid(z + shift), "Resampling has added log r already. Subtract it."),
            (sigmoid(z - log(common / rare)), "The classes were not brought all the way to 1:1."),
        ],
        locals(),
    )


RECIPES = [f1_in_use, auc_by_pairs, cheapest_cut, true_probability]
