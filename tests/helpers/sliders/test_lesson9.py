"""Lesson 9's panels against scikit-learn's fits, and the moves that the lesson describes."""

from functools import cache

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

from helpers import datasets
from helpers.sliders.lesson9 import NewLanguage, PredictionSets, Temperature

SHARES = datasets.letter_shares()
ENGLISH = SHARES["English"]
ORDER = np.argsort(-ENGLISH)
COUNTS = np.round(450 * ENGLISH / ENGLISH.max()).astype(int)
(X_TEST, Y_TEST), TRAIN, (X_SPARE, Y_SPARE) = datasets.deal_letters(150, COUNTS, 100)
WEIGHTS = ENGLISH[Y_TEST] / 150


@cache
def reader(C, products=False):
    halve = FunctionTransformer(lambda X: X * np.where(np.arange(X.shape[1]) < 16, 1, 0.5))
    features = [PolynomialFeatures(include_bias=False), halve] if products else []
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-8)
    return make_pipeline(StandardScaler(), *features, model).fit(*TRAIN)


def drawn(Panel, **values):
    panel = Panel()
    panel.setup(Figure())
    return panel, panel.draw(**values)


def heights(bars):
    return bars.get_ydata()[1::3]


@pytest.mark.parametrize("T", [0.5, 1, 4])
def test_the_temperatures_numbers(T):
    P = softmax(reader(1, products=True).decision_function(X_TEST) / T, axis=1)
    confidence, right = P.max(axis=1), P.argmax(axis=1) == Y_TEST
    gaps, _ = np.histogram(confidence, 10, (0, 1), weights=WEIGHTS * (confidence - right))
    assert drawn(Temperature, T=T, C=1)[1]["on English"] == pytest.approx(
        {
            "accuracy": np.average(right, weights=WEIGHTS),
            "mean confidence": np.average(confidence, weights=WEIGHTS),
            "ECE": np.abs(gaps).sum(),
            "log loss": log_loss(Y_TEST, P, sample_weight=WEIGHTS),
        },
        abs=2e-3,
    )


@pytest.mark.parametrize(("C", "best"), [(0.01, 0.5), (1, 0.85), (100, 2)])
def test_the_best_temperature_and_the_accuracy_that_never_moves(C, best):
    panel = Temperature()
    rows = {T: panel.render(T=T, C=C)[1]["on English"] for T in panel.controls["T"].values}
    assert min(rows, key=lambda T: rows[T]["log loss"]) == best
    assert len({row["accuracy"] for row in rows.values()}) == 1
    assert max(row["log loss"] for row in rows.values()) < panel.loss.get_ylim()[1]


def test_the_temperature_shows_the_logits_that_it_is_given():
    Z = reader(1).decision_function(X_TEST)
    numbers = Temperature(lambda C: Z * C).render(T=2, C=0.01)[1]["on English"]
    expected = log_loss(Y_TEST, softmax(Z * 0.01 / 2, axis=1), sample_weight=WEIGHTS)
    assert numbers["log loss"] == pytest.approx(expected)


@pytest.mark.parametrize("language", SHARES)
def test_em_is_drawn_at_its_fixed_point_and_names_the_language(language):
    panel, numbers = drawn(NewLanguage, language=language, rows=2000)
    *_, bars, _, dots = panel.ax.lines
    assert heights(bars) == pytest.approx(SHARES[language][ORDER])
    estimate = dots.get_ydata()[np.argsort(ORDER)]
    P = reader(1).predict_proba(X_TEST) * estimate / COUNTS
    P /= P.sum(axis=1, keepdims=True)
    text = np.random.default_rng(0).choice(len(P), 2000, p=SHARES[language][Y_TEST] / 150)
    assert P[text].mean(axis=0) == pytest.approx(estimate, abs=3e-4)
    recalls = recall_score(Y_TEST, P.argmax(axis=1), average=None)
    assert numbers["EM's estimate"] == {
        "error in the shares": pytest.approx(np.abs(estimate - SHARES[language]).sum() / 2),
        "nearest language": language,
        "accuracy": pytest.approx(SHARES[language] @ recalls, abs=2e-3),
    }


def test_em_helps_only_with_a_shift_and_enough_rows():
    panel = NewLanguage()

    def helps(**values):
        before, after = panel.render(**values)[1].values()
        return after["accuracy"] > before["accuracy"]

    assert [rows for rows in panel.controls["rows"].values if not helps(rows=rows)] == [20, 50, 100]
    assert helps(language="Finnish") and not helps(language="English")


def test_on_a_short_text_em_drops_letters_that_it_lacks_and_some_that_it_has():
    dots = drawn(NewLanguage, language="Polish", rows=100)[0].ax.lines[-1]
    dropped = set(ORDER[dots.get_ydata() < 1e-3])
    present = set(np.random.default_rng(0).choice(Y_TEST, 100, p=SHARES["Polish"][Y_TEST] / 150))
    assert dropped - present and len(dropped & present) >= 2


def test_in_polish_em_takes_the_zs_for_other_letters():
    dots = drawn(NewLanguage, language="Polish", rows=2000)[0].ax.lines[-1]
    estimate = dots.get_ydata()[np.argsort(ORDER)]
    assert estimate[25] < 0.002
    assert {chr(65 + j) for j in np.argsort(estimate - SHARES["Polish"])[-3:]} == set("SIE")


@pytest.mark.parametrize("percent", [50, 80, 90, 99])
@pytest.mark.parametrize("thresholds", ["one", "per letter"])
def test_the_sets_are_the_letters_with_a_large_enough_conformal_p_value(percent, thresholds):
    P, spare = reader(1).predict_proba(X_TEST), reader(1).predict_proba(X_SPARE)
    own = [spare[j == Y_SPARE, j] for j in range(26)]
    in_english = np.concatenate([p[: round(100 * s / ENGLISH.max())] for p, s in zip(own, ENGLISH)])
    sets = np.empty(P.shape, bool)
    for j in range(26):
        held = in_english if thresholds == "one" else own[j][:60]
        place = 1 + np.sum(held <= P[:, [j]], axis=1)
        sets[:, j] = 100 * place > (100 - percent) * (len(held) + 1)
    covered = np.array([sets[j == Y_TEST, j].mean() for j in range(26)])

    panel, numbers = drawn(PredictionSets, coverage=percent / 100, thresholds=thresholds)
    assert heights(panel.bars.lines[0]) == pytest.approx(covered[ORDER], abs=0.01)
    assert numbers["sets"] == pytest.approx(
        {
            "coverage on English": ENGLISH @ covered,
            "head": covered[ORDER[:9]].mean(),
            "tail": covered[ORDER[-6:]].mean(),
            "letters in a set": WEIGHTS @ sets.sum(axis=1),
        },
        abs=3e-3,
    )
    word = [150 * (ord(letter) - 65) for letter in "EQUINOX"]
    squares = {(ORDER[place], line) for place, line in zip(*panel.sets.lines[-2].get_data())}
    assert squares == set(zip(*np.nonzero(sets[word].T)))


def test_asking_for_more_does_not_protect_the_tail():
    panel = PredictionSets()
    assert panel.render(coverage=0.99)[1]["sets"]["tail"] < 0.8
    whole = panel.render(coverage=0.99, thresholds="per letter")[1]["sets"]
    assert whole["letters in a set"] == pytest.approx(26)
