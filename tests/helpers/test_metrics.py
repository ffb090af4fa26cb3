import numpy as np
import pytest
from sklearn import metrics as sk

from helpers import metrics

FROM_LABELS = [metrics.recall, metrics.precision, metrics.f1]
FROM_SCORES = [
    metrics.auc,
    metrics.average_precision,
    metrics.brier,
    metrics.roc_curve,
    metrics.precision_recall_curve,
]


@pytest.mark.parametrize("seed", range(5))
def test_against_sklearn(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(200) < 0.2
    p = np.round(0.3 * y + 0.7 * rng.random(200), 1)  # rounded, so that scores tie
    for ours, theirs, given in [
        (metrics.accuracy, sk.accuracy_score, p > 0.5),
        (metrics.balanced_accuracy, sk.balanced_accuracy_score, p > 0.5),
        (metrics.recall, sk.recall_score, p > 0.5),
        (metrics.precision, sk.precision_score, p > 0.5),
        (metrics.f1, sk.f1_score, p > 0.5),
        (metrics.confusion_matrix, sk.confusion_matrix, p > 0.5),
        (metrics.auc, sk.roc_auc_score, p),
        (metrics.average_precision, sk.average_precision_score, p),
        (metrics.brier, sk.brier_score_loss, p),
    ]:
        assert ours(y, given) == pytest.approx(theirs(y, given)), ours.__name__
    assert np.allclose(metrics.roc_curve(y, p), sk.roc_curve(y, p, drop_intermediate=False)[:2])


def test_many_classes_with_names():
    y, predicted = list("aabbcc"), list("abbbad")
    assert metrics.recalls(y, predicted).tolist() == [0.5, 1, 0]
    assert metrics.precision(y, predicted, positive="b") == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("score", "y", "given", "message"),
    [
        (metrics.accuracy, [0, 1], [0], "2 rows but predicted has 1"),
        (metrics.accuracy, [0, 1], ["0", "1"], "text"),
        (metrics.recall, [0, 1], [0.2, 0.9], "measurements"),
        (metrics.recall, [0, 1, 2], [0, 1, 2], "two classes"),
        (metrics.auc, [1, 1], [0.2, 0.9], "both classes"),
        (metrics.auc, [0, 1], np.eye(2), "one score for each row"),
        (metrics.brier, [0, 1], [-2, 3], "from 0 to 1"),
        (metrics.auc, [0, 1, 2], [0.1, 0.2, 0.9], "positive="),
    ],
)
def test_bad_input(score, y, given, message):
    with pytest.raises(ValueError, match=message):
        score(y, given)


@pytest.mark.parametrize("labels", [["fraud", "ok"], ["fraud", "late", "ok"]])
@pytest.mark.parametrize("score", FROM_SCORES)
def test_a_ranking_score_for_a_named_class(score, labels):
    rng = np.random.default_rng(0)
    y, p = rng.choice(labels, 50), rng.random(50)
    assert np.array_equal(score(y, p, positive="fraud"), score(y == "fraud", p))


@pytest.mark.parametrize(
    ("y", "positive"),
    [(["no", "yes"], "Yes"), (["no", "yes"], 1), ([0, 1], "1"), ([0, 0], "1"), ([0, 1], [0, 1])],
)
@pytest.mark.parametrize("score", FROM_LABELS + FROM_SCORES)
def test_a_positive_class_that_is_not_a_label(score, y, positive):
    with pytest.raises(ValueError, match=f"not one of the labels, .*{y[0]}"):
        score(y, y if score in FROM_LABELS else [0.1, 0.9], positive=positive)


def test_a_fold_may_lack_the_positive_class():
    assert np.isnan(metrics.recall(["no", "no"], ["no", "no"], positive="yes"))


@pytest.mark.parametrize("score", [s for s in FROM_SCORES if s is not metrics.brier])
def test_infinite_and_huge_scores_keep_their_rank_and_their_ties(score):
    y, inf = [1, 0, 0, 1, 0, 0, 1], np.inf
    extreme = score(y, [-inf, -inf, -1e300, 0, 1e300, inf, inf])
    assert np.array_equal(extreme, score(y, [1, 1, 2, 3, 4, 5, 5]))


def test_the_logarithm_of_0_is_the_lowest_score():
    assert metrics.auc([0, 1], [-np.inf, 0]) == 1


@pytest.mark.parametrize("score", FROM_SCORES)
def test_a_missing_score_is_named_as_a_score(score):
    with pytest.raises(ValueError, match=r"^scores\[1\] is missing"):
        score([0, 1], [0.5, np.nan])
