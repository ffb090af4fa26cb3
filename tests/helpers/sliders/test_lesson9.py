"""All that lesson 9's panels show, against scikit-learn's fits, and the moves that it suggests."""

from functools import cache
from string import ascii_uppercase

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

from harness.pictures import PanelPicture
from helpers import datasets, plots
from helpers.sliders.lesson9 import NewLanguage, PredictionSets, Temperature

SHARES = datasets.letter_shares()
ENGLISH = SHARES["English"]
COUNTS = np.round(450 * ENGLISH / ENGLISH.max()).astype(int)
PRIOR = COUNTS / COUNTS.sum()
(X_TEST, Y_TEST), TRAIN, (X_SPARE, Y_SPARE) = datasets.deal_letters(150, COUNTS, 100)
WEIGHTS = ENGLISH[Y_TEST] / 150
PALE = "0.8"


@cache
def classifier(C=1, products=False):
    halve = FunctionTransformer(lambda X: X * np.where(np.arange(X.shape[1]) < 16, 1, 0.5))
    features = [PolynomialFeatures(include_bias=False), halve] if products else []
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-8)
    return make_pipeline(StandardScaler(), *features, model).fit(*TRAIN)


def codes(letters):
    return [ascii_uppercase.index(letter) for letter in letters]


def bar_tops(chart, colour):
    """A bar is a thick line: its foot, its top and a break."""
    bars = chart.xy(colour=colour, line="-").reshape(-1, 3, 2)
    assert not bars[:, 0, 1].any()
    return bars[:, 1]


def from_a_to_z(chart, xy):
    heights = dict(xy.tolist())
    assert len(xy) == 26
    return np.array([heights[chart.ticks("x")[letter]] for letter in ascii_uppercase])


def set_up(panel):
    panel.setup(Figure())
    return panel


@pytest.mark.parametrize("T, C", [(0.5, 0.01), (1, 100), (4, 1)])
def test_temperature(T, C):
    def logits(C):
        return classifier().decision_function(X_TEST) * C**0.1

    P = softmax(logits(C) / T, axis=1)
    confidence = P.max(axis=1)
    right = P.argmax(axis=1) == Y_TEST

    def loss(T):
        return -WEIGHTS @ log_softmax(logits(C) / T, axis=1)[range(len(P)), Y_TEST]

    bins = []
    for tenth in np.unique(np.ceil(10 * confidence)):
        rows = np.ceil(10 * confidence) == tenth
        means = np.average([confidence[rows], right[rows]], axis=1, weights=WEIGHTS[rows])
        bins.append([*means, WEIGHTS[rows].sum()])
    said, found, share = np.transpose(bins)

    with PanelPicture(Temperature(logits), {"temperature T": f"{T}", "C": f"{C}"}) as picture:
        one_row = picture.chart("One printed E", y="probability")
        ranked = np.argsort(-P, axis=1)
        row = np.flatnonzero((Y_TEST == 4) & (ranked[:, 1] == 4))[0]  # an E that comes second
        tops = np.c_[range(5), P[row, ranked[row, :5]]]
        assert bar_tops(one_row, plots.PURPLE) == approx(tops[[1]])
        assert bar_tops(one_row, PALE) == approx(tops[[0, 2, 3, 4]])
        letters = {text.get_position()[0]: text.get_text() for text in one_row.texts()}
        assert codes(letters[place] for place in range(5)) == ranked[row, :5].tolist()

        diagram = picture.chart("Reliability on English", "confidence", "accuracy")
        [dots] = diagram.marks(colour=plots.PURPLE)
        assert dots.xy == approx(np.c_[said, found])
        assert np.corrcoef(dots.sizes, share)[0, 1] == approx(1)
        assert diagram.xy(colour=plots.GREY).tolist() == [[0, 0], [1, 1]]

        losses = picture.chart("Log loss on English", "temperature $T$", "mean log loss")
        temperatures, curve = losses.xy(colour=plots.INK).T
        assert curve == approx([loss(each) for each in temperatures])
        assert losses.xy(colour=plots.PURPLE)[0] == approx([T, loss(T)])
        assert all(float(text) == place for text, place in losses.ticks("x").items())
    expected = {
        "accuracy": np.average(right, weights=WEIGHTS),
        "mean confidence": np.average(confidence, weights=WEIGHTS),
        "ECE": share @ np.abs(said - found),
        "log loss": loss(T),
    }
    assert picture.numbers == {"on English": approx(expected)}


def test_the_temperature_s_own_classifier_has_products_and_is_best_where_the_lesson_says():
    panel = set_up(Temperature())
    P = classifier(0.01, products=True).predict_proba(X_TEST)
    expected = log_loss(Y_TEST, P, sample_weight=WEIGHTS)
    assert panel.draw(1, 0.01)["on English"]["log loss"] == approx(expected, abs=1e-3)
    for C, best in [(0.01, 0.5), (1, 0.85), (100, 2)]:
        rows = {T: panel.draw(T, C)["on English"] for T in panel.controls["T"].values}
        assert min(rows, key=lambda T: rows[T]["log loss"]) == best
        assert len({row["accuracy"] for row in rows.values()}) == 1
        assert max(row["log loss"] for row in rows.values()) < panel.loss.get_ylim()[1]


def new_language(language, rows):
    return PanelPicture(NewLanguage(), {"language": language, "unlabelled letters": f"{rows}"})


def estimated(picture):
    return from_a_to_z(picture.chart(), picture.chart().xy("EM's estimate"))


def text_in(language, rows):
    return np.random.default_rng(0).choice(len(Y_TEST), rows, p=SHARES[language][Y_TEST] / 150)


@pytest.mark.parametrize("language, rows", [("Polish", 2000), ("Finnish", 50), ("English", 5000)])
def test_new_language(language, rows):
    truth = SHARES[language]
    P = classifier().predict_proba(X_TEST)

    def adjusted(P, shares):
        odds = P * shares / PRIOR
        return odds / odds.sum(axis=1, keepdims=True)

    estimate = PRIOR
    unlabelled = P[text_in(language, rows)]
    for _ in range(50):
        estimate = adjusted(unlabelled, estimate).mean(axis=0)

    def numbers(shares):
        recalls = recall_score(Y_TEST, adjusted(P, shares).argmax(axis=1), average=None)
        return {
            "error in the shares": approx(np.abs(shares - truth).sum() / 2, abs=1e-4),
            "nearest language": min(SHARES, key=lambda name: np.abs(shares - SHARES[name]).sum()),
            "accuracy": approx(truth @ recalls, abs=2e-3),
        }

    with new_language(language, rows) as picture:
        chart = picture.chart(y="share of the text")
        assert from_a_to_z(chart, bar_tops(chart, picture.colour("true share"))) == approx(truth)
        for dashes in chart.marks("English prior"):  # drawn again, over the bars
            assert from_a_to_z(chart, dashes.xy) == approx(PRIOR)
        assert estimated(picture) == approx(estimate, abs=1e-4)
    assert picture.numbers == {"English prior": numbers(PRIOR), "EM's estimate": numbers(estimate)}


def test_em_names_each_language_and_helps_only_with_a_shift_and_enough_rows():
    panel = set_up(NewLanguage())
    for language in SHARES:
        assert panel.draw(language, 2000)["EM's estimate"]["nearest language"] == language

    def helps(language, rows):
        before, after = panel.draw(language, rows).values()
        return after["accuracy"] > before["accuracy"]

    too_few = [rows for rows in panel.controls["rows"].values if not helps("Polish", rows)]
    assert too_few == [20, 50, 100]
    assert helps("Finnish", 2000) and not helps("English", 2000)


def test_on_a_short_text_em_drops_letters_that_it_lacks_and_some_that_it_has():
    dropped = set(np.flatnonzero(estimated(new_language("Polish", 100)) < 1e-3))
    present = set(Y_TEST[text_in("Polish", 100)])
    assert dropped - present and len(dropped & present) >= 2


def test_in_polish_em_takes_the_zs_for_other_letters():
    estimate = estimated(new_language("Polish", 2000))
    assert estimate[25] < 0.002
    assert set(np.argsort(estimate - SHARES["Polish"])[-3:]) == set(codes("SIE"))


@pytest.mark.parametrize(
    "percent, thresholds", [(50, "one"), (90, "one"), (80, "per letter"), (99, "per letter")]
)
def test_prediction_sets(percent, thresholds):
    """A set holds the letters whose conformal p-value is large enough."""
    P = classifier().predict_proba(X_TEST)
    spare = classifier().predict_proba(X_SPARE)
    own = [spare[j == Y_SPARE, j] for j in range(26)]
    in_english = np.concatenate([p[: round(100 * s / ENGLISH.max())] for p, s in zip(own, ENGLISH)])
    sets = np.empty(P.shape, bool)
    for j in range(26):
        held = in_english if thresholds == "one" else own[j][:60]
        place = 1 + np.sum(held <= P[:, [j]], axis=1)
        sets[:, j] = 100 * place > (100 - percent) * (len(held) + 1)
    covered = np.array([sets[j == Y_TEST, j].mean() for j in range(26)])

    positions = {"coverage asked for": f"{percent}%", "thresholds": thresholds}
    with PanelPicture(PredictionSets(), positions) as picture:
        bars = picture.chart(y="coverage")
        assert from_a_to_z(bars, bar_tops(bars, PALE)) == approx(covered, abs=0.007)
        assert bars.xy("asked for")[:, 1] == approx([percent / 100] * 2)

        word = picture.chart(y="one word's sets")
        across, down = word.ticks("x"), word.ticks("y")
        assert "".join(down) == "EQUINOX"
        assert word.xy("the true letter").tolist() == [[across[c], down[c]] for c in down]
        squares = []
        for printed, j in zip(down, codes(down)):
            members = np.array(list(ascii_uppercase))[sets[150 * j]]
            squares += [[across[member], down[printed]] for member in members]
        assert sorted(word.xy("in the set").tolist()) == sorted(squares)
    expected = {
        "coverage on English": ENGLISH @ covered,
        "head": covered[codes("ETAOINSRH")].mean(),
        "tail": covered[codes("VKJXQZ")].mean(),
        "letters in a set": WEIGHTS @ sets.sum(axis=1),
    }
    assert picture.numbers == {"sets": approx(expected, abs=3e-3)}


def test_asking_for_more_does_not_protect_the_tail():
    panel = set_up(PredictionSets())
    assert panel.draw(0.99, "one")["sets"]["tail"] < 0.8
    assert panel.draw(0.99, "per letter")["sets"]["letters in a set"] == approx(26)
