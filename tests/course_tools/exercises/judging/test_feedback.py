"""The learner's four functions, and the judging that every exercise shares."""

import math
import subprocess
import sys

import numpy as np
import pytest
from nbconvert.filters import markdown2html

from course_tools import exercises
from course_tools.exercises import hint, progress, solution
from course_tools.exercises.judging import feedback
from course_tools.exercises.judging.answers import Function, Property, Value
from course_tools.exercises.judging.compare import difference, numbers
from course_tools.exercises.judging.exercise import Exercise, find
from course_tools.exercises.judging.verdict import NOT_JUDGED, RIGHT, WRONG, Wrong
from helpers import SVM
from tests.course_tools.exercises.masters import LESSONS
from tests.course_tools.exercises.toy import LESSON, SIGN, THIRD, WHY

RIGHT_THIRD = "third = lambda x: x / 3"


@pytest.fixture(autouse=True)
def shown(monkeypatch, toy_lesson):
    pages = []
    monkeypatch.setattr(feedback, "display", lambda data, raw: pages.append(data["text/markdown"]))
    monkeypatch.setattr(feedback, "_statuses", {})
    monkeypatch.setattr(feedback, "_origins", {})
    return pages


def check(source, id=THIRD):
    exec(f"{source}\ncheck({id!r})", {"check": exercises.check, "of_two": 0.667})


def judged(answer, value):
    return Exercise("0-test", "Test", [answer], [], "").judge({answer.name: value})


def test_the_public_names():
    assert exercises.__all__ == ["check", "hint", "progress", "solution"]


def test_checks_load_nothing_that_a_browser_kernel_lacks():
    code = f"from course_tools.exercises import *; import sys; [*map(progress, {LESSONS})]"
    code += "; print(*sys.modules)"
    command = [sys.executable, "-X", "utf8", "-c", code]  # No Windows code page has the marks.
    loaded = subprocess.check_output(command, encoding="utf-8").split()
    assert not {"nbgrader", "nbformat", "matplotlib", "pandas", "scipy"} & set(loaded)


def test_progress_follows_the_latest_check(shown):
    check('sign = "b"', SIGN)
    check("", WHY)
    check(RIGHT_THIRD)
    progress(LESSON)
    assert "2 of 2 right" in shown[-1] and "Run All" not in shown[-1]
    check("third = lambda x: 1")
    progress(LESSON)
    assert "1 of 2 right" in shown[-1]
    assert "| A third | ✗ Wrong |" in shown[-1]
    assert "| Why divide? | ✎ Marked by hand |" in shown[-1]


def test_progress_after_a_restart_calls_nothing_not_tried(shown):
    progress(LESSON)
    assert "no check has run" in shown[-1] and "Run All" in shown[-1]
    check("", SIGN)
    progress(LESSON)
    assert "| The sign | ○ Not run |" in shown[-1]
    assert "Not tried" not in "".join(shown)


def test_progress_in_a_homework_leaves_out_what_was_not_set(shown):
    check(RIGHT_THIRD)
    progress(LESSON)
    assert "1 of 1 right" in shown[-1] and "The sign" not in shown[-1]


def test_a_hint_appears_only_when_asked_for_and_never_the_solution(shown):
    for _ in range(3):
        hint(THIRD)
    assert f'hint("{THIRD}", 2)' in shown[-1]
    hint(THIRD, 2)
    hint(THIRD, 3)
    assert [page.count("**Hint") for page in shown] == [1, 1, 1, 2, 2]
    assert "def third" not in "".join(shown)
    solution(THIRD)
    assert "\ndef third" in shown[-1]


def test_an_open_task_shows_its_model_answer_only_when_asked(shown, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    check("", WHY)
    hint(WHY)
    assert "equal" not in "".join(shown)
    solution(WHY)
    assert "equal shares" in shown[-1] and "out of 3" in shown[-1] and "**1 point.**" in shown[-1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: hint("99-third"), f'Did you mean "{THIRD}"'),
        (lambda: solution("99_a_third"), f'Did you mean "{THIRD}"'),
        (lambda: exercises.check(f" {THIRD}"), f'Did you mean "{THIRD}"'),
        (lambda: hint(3), "no exercise 3. Copy the id"),
        (lambda: hint([THIRD]), "no exercise"),
        (lambda: hint(THIRD, 0), "numbered from 1"),
        (lambda: hint(THIRD, "2"), "numbered from 1"),
        (lambda: progress(98), "no exercises for lesson 98"),
    ],
)
def test_a_mistyped_id_gets_one_line(call, words, capsys, shown):
    call()
    [line] = capsys.readouterr().out.splitlines()
    assert words in line and not shown


def test_a_mistyped_id_earns_no_points(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(ValueError, match="no exercise"):
        check(RIGHT_THIRD, "99-third")


def test_a_verdict_names_what_it_judged(shown):
    check('sign = "a"', SIGN)
    assert "Wrong" in shown[-1] and "\nsign = 'a'\n" in shown[-1]
    check(f"{RIGHT_THIRD}; of_two = 2 / 3")
    assert "Right" in shown[-1] and "\nof_two = 0.6666667\nthird: the function" in shown[-1]


def test_a_solution_must_set_every_answer():
    with pytest.raises(ValueError, match="solution of 0-test sets b"):
        Exercise("0-test", "Test", [Value("a"), Value("b")], [], "```python\na = 1\n```")


@pytest.mark.parametrize("statement", ["1 / 0", "raise SystemExit(3)", "third(x)"])
def test_an_exception_is_reported_and_not_raised(shown, statement):
    check(f"def third(x): {statement}")
    assert shown[-1].startswith("**✗ Wrong.** `third` raised an exception.")


def third_is(function):
    return find(THIRD).judge({"third": function, "of_two": 2 / 3})


def test_the_report_quotes_the_line_that_raised():
    def third(x):
        return np.stack([])

    assert "return np.stack([])\nValueError" in third_is(third).detail


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: max(0, x), "`np.maximum`"),
        (lambda x: x if x > 0 else 0, "`np.where`"),
        (lambda x: math.exp(x), "`np.exp`"),
        (lambda x: x * 0.3333, "later decimals"),
        (lambda x, Model=SVM: Model().fit([[0], [1]], [0, 1]) and x / 3, "lets `SVM` do the work"),
    ],
)
def test_a_slip_that_any_function_can_make_is_named(function, words):
    found = third_is(function)
    assert found.status == WRONG and words in found.message


def test_a_learners_own_class_is_not_forbidden():
    class SVM:
        def fit(self, x):
            return x / 3

    assert third_is(SVM().fit).status == RIGHT


@pytest.mark.parametrize(
    ("value", "near"), [(0.7, True), (0.67, True), (0.66, True), (0.8, False), (0.68, False)]
)
def test_a_near_miss_is_told_so(value, near):
    found = judged(Value("x", right=2 / 3), value)
    assert found.status == WRONG and ("rounded too far" in found.message) == near


@pytest.mark.parametrize(
    ("value", "right", "near"),
    [
        (0.9, 0.8176, False),
        (0.83, 0.8176, False),
        (0.82, 0.8176, True),
        (0.6, 0.698, False),
        (0, 0.001, False),
        (0.01, 0.001, False),
        (1, 0.96, False),
        (-0.66, -2 / 3, True),
        ([0.5, 0.07, 0.4], [8 / 15, 1 / 15, 0.4], True),
        ([0.6, 0, 0.4], [8 / 15, 1 / 15, 0.4], False),
        ([0, 1.3], [0, 1.25], True),
    ],
)
def test_only_a_rounding_of_the_answer_is_called_one(value, right, near):
    found = judged(Value("x", right=right, tolerance=1e-5), value)
    assert found.status == WRONG and ("rounded too far" in found.message) == near


def test_a_ratio_is_understood():
    answer = Value("x", right=9, mistakes=[(1 / 9, "Turn it over.")])
    for text in ["9:1", " 90 : 10", "9 to 1", "9/1", "0.9：.1"]:
        assert judged(answer, text).status == RIGHT, text
    assert judged(answer, "1:9").message == "Turn it over."
    assert judged(answer, "9:0").status == judged(answer, "9:1:1").status == WRONG


@pytest.mark.parametrize(("value", "named"), [([3, 1, 2], True), ([3, 1, 1], False), ([2], False)])
def test_the_right_numbers_in_another_order_are_told_so(value, named):
    found = judged(Value("x", right=[1, 2, 3]), value)
    assert found.status == WRONG
    assert ("wrong order" in found.message) == named


def test_a_fault_in_the_check_is_not_blamed_on_the_learner():
    found = judged(Property("f", lambda f, rng: {}[f(1)]), abs)
    assert found.status == NOT_JUDGED and "KeyError" in found.detail


def test_the_stop_button_still_stops():
    with pytest.raises(KeyboardInterrupt):
        check("def third(x): raise KeyboardInterrupt")
    assert sys.getprofile() is None


def test_the_learners_text_stays_text(shown):
    check(r"def third(x): raise ValueError('\n```\n<b>x</b> **y**\n````\n<b>x</b>')")
    html = markdown2html(shown[-1])
    assert "<b>" not in html
    assert html.count("&lt;b&gt;x") == 2


def test_one_right_part_is_acknowledged(shown):
    check("third = ...")
    assert shown[-1].startswith("**○ Not tried.** Give `third` a value")
    assert "`of_two` is right." in shown[-1]


def test_under_nbgrader_only_a_right_answer_passes_and_stderr_stays_clean(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    check("import sys\nthird = lambda x: print(file=sys.stderr) or x / 3")
    assert capsys.readouterr().err == ""
    for source in ["", "third = max"]:
        with pytest.raises(AssertionError, match="No points"):
            check(source)


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (None, 1.0, "`return` missing"),
        ([1, np.nan], [1, 2], "NaN"),
        ([[1], [2]], [1, 2], "shape (2,), and is an array of shape (2, 1)"),
        (1, [1, 1], "a single value"),
        (1.0, (1.0, [2, 3]), "2 items, and has 1"),
        ((1.0, [2, 4]), (1.0, [2, 3]), "not the expected"),
        (["a", "b"], ["a", "c"], "not the expected"),
        ({"a": 1}, {"b": 1}, "keys"),
    ],
)
def test_a_difference_is_named(got, expected, words):
    assert words in difference(got, expected, 1e-6)


@pytest.mark.parametrize(
    ("got", "expected"),
    [(np.array([2]), 2.0), ([1, np.ones(2)], (1, [1, 1])), ({"b": 2, "a": 1}, {"a": 1, "b": 2})],
)
def test_the_container_does_not_matter(got, expected):
    assert difference(got, expected, 1e-6) is None


def test_a_mistake_that_overflows_is_recognised():
    def naive(z):
        return np.exp(z) / np.exp(z)

    answer = Function("f", lambda rng: [(1.0,), (1e3,)], [(naive, "Overflow.")], right=np.ones_like)
    assert judged(answer, naive).message == "Overflow."


def test_a_property_accepts_every_result_that_has_it():
    def is_a_shuffle(shuffle, rng):
        x = rng.normal(size=5)
        if sorted(numbers(shuffle(x), x.shape)) != sorted(x):
            raise Wrong("Not the same rows.")

    answer = Property("f", is_a_shuffle)
    assert judged(answer, np.flip).status == judged(answer, np.sort).status == RIGHT
    assert judged(answer, np.exp).message == "Not the same rows."
    assert "overwrites an argument" in judged(answer, lambda x: x.sort() or x).message
    assert judged(answer, lambda x: None).status == WRONG


@pytest.mark.parametrize("got", [(1,), (1, 2, 3)])
def test_a_tuple_with_an_item_too_few_or_too_many_differs(got):
    assert difference(got, (1, 2), 1e-6) == f"It should have 2 items, and has {len(got)}."
