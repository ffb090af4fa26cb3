"""What lesson 8 tells the student to try does what it says, and its QDA is a true one."""

import re
from functools import cache
from string import ascii_uppercase

import nbformat
import numpy as np
import pytest
from pytest import approx
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from course_tools.locations import NOTEBOOKS
from harness.moves import Hand, column, falls, rises
from helpers import SoftmaxRegression, datasets
from helpers.sliders import lesson8
from helpers.sliders.lesson8 import SENTENCE, AskOrAnswer, LongTail


@cache
def cells():
    notebook = nbformat.read(NOTEBOOKS / "08_long_tail.ipynb", 4)
    return {cell.id: cell.source for cell in notebook.cells}


def run(*ids, **names):
    for id in ids:
        exec(cells()[id], names)
    return names


@pytest.fixture(scope="module")
def lesson():
    return run("second-setup", "fit-qda", "best-tau")


@pytest.fixture
def read(monkeypatch):
    """The sentences that a panel has written, in order."""
    sentences, reading = [], lesson8.reading

    def recorded(said):
        sentences.append(reading(said))
        return sentences[-1]

    monkeypatch.setattr(lesson8, "reading", recorded)
    return sentences


def wrong_places(text):
    return {place for place, letter in enumerate(text) if letter != SENTENCE[place]}


def test_raising_tau_is_free_at_first_and_then_the_head_pays(read):
    hand = Hand(LongTail)
    none, half, full = steps = [hand.move(tau=tau) for tau in (0, 0.5, 1)]
    assert rises(column(steps, "tail recall")) and rises(column(steps, "balanced accuracy"))
    assert half["accuracy on English"] == approx(none["accuracy on English"], abs=0.005)
    assert full["head recall"] < half["head recall"] - 0.05
    before, _, after = map(wrong_places, read)
    assert {SENTENCE[place] for place in before - after} == {"Q", "K"}
    assert {SENTENCE[place] for place in after - before} == {"E", "R"}


def test_at_a_tau_of_two_rare_letters_fill_the_sentence(read):
    hand = Hand(LongTail)
    none, double = hand.move(tau=0), hand.move(tau=2)
    assert all(double[name] < none[name] for name in ["accuracy on English", "balanced accuracy"])
    assert sum(letter in "VKJXQZ" for letter in read[-1]) > len(SENTENCE.replace(" ", "")) / 3


def test_tau_does_nothing_on_even_counts():
    hand = Hand(LongTail)
    even = hand.move(steepness=0)
    assert all(numbers == even for numbers in hand.sweep("tau"))


def test_the_adjustment_keeps_the_tail_up_only_at_first():
    hand = Hand(LongTail)
    hand.move(tau=1)
    tail = column(hand.sweep("steepness"), "tail recall")
    assert tail[2] > tail[0] - 0.05 and falls(tail[2:]) and tail[4] < tail[0] - 0.2


def test_class_weights_or_a_larger_c_lengthen_the_weight_vector_of_z(lesson):
    def length(model):
        weights = model.decision_function(np.eye(16)) - model.decision_function(np.zeros((1, 16)))
        return np.linalg.norm(weights[:, 25])

    plain = length(lesson["models"][0])
    for model in [SoftmaxRegression(C=1, class_weight="balanced"), SoftmaxRegression(C=10)]:
        assert length(model.fit(*lesson["TRAIN"][0])) > 2 * plain


def test_a_fee_of_a_fifth():
    english, tail = Hand(AskOrAnswer).move(fee=0.2).values()
    assert (english["asked"], tail["asked"]) == approx((0.5, 0.8), abs=0.05)
    assert english["wrong"] / (1 - english["asked"]) == approx(1 / 30, abs=0.005)
    assert tail["wrong"] > tail["right"]


def test_with_no_borrowing_it_is_scikit_learns_qda(lesson):
    (X, y), (X_new, _) = datasets.deal_letters(300, 20)
    ours = lesson["fit_qda"](X, y, borrowed=0)(X_new).argmax(axis=1)
    assert np.mean(ours == QuadraticDiscriminantAnalysis().fit(X, y).predict(X_new)) > 0.995


@pytest.mark.parametrize("borrowed", [2, 5, 10])
def test_other_amounts_of_borrowing_help_the_tail_on_fresh_splits(lesson, borrowed):
    fresh = map(lesson["split"], range(10, 15))
    runs = [lesson["fit_qda"](*train, borrowed)(X) for train, _, (X, _) in fresh]
    assert lesson["report"](runs)["tail recall"] == approx(0.49, abs=0.05)


def test_the_second_sitting_keeps_the_first_sittings_models(lesson, monkeypatch):
    monkeypatch.delattr(SoftmaxRegression, "fit")
    assert run("second-setup", models=lesson["models"])["models"] is lesson["models"]


def test_the_second_sitting_imports_what_the_first_one_wrote(lesson, monkeypatch):
    monkeypatch.setattr(SoftmaxRegression, "fit", lambda *_: lesson["models"][0])  # to save time
    first = run("imports", "counts", "fit-softmax", "report", "adjust")
    assert np.array_equal(first["COUNTS"], lesson["COUNTS"])
    np.testing.assert_equal(first["split"](3), lesson["split"](3))
    written, imported = (names["adjust"](first["logits"][0], 0.5) for names in (first, lesson))
    assert np.array_equal(written, imported)
    assert first["report"]([written]) == lesson["report"]([imported])


def test_the_report_names_the_letters_and_leaves_the_lesson_its_names(lesson, capsys):
    block = re.search(r"```python\n(.*?)```", "\n".join(cells().values()), re.S)[1]
    exec(block, pasted := dict(lesson))
    letters = re.findall(r"^ +([A-Z]) .* 150$", capsys.readouterr().out, re.M)
    assert "".join(letters) == ascii_uppercase
    assert all(pasted[name] is value for name, value in lesson.items())
