"""The book's judge, run in Node: it gives Python's verdict and message, or says it cannot read."""

import json
import re
import subprocess
from html import unescape
from pathlib import Path

import numpy as np
import playwright
import pytest

from course_tools import own_files
from course_tools.exercises.judging.answers import MultipleChoice, Value
from course_tools.exercises.judging.exercise import Exercise, exercises_of
from course_tools.exercises.judging.verdict import NotRight
from course_tools.site.book import answer_forms

NODE = next(Path(playwright.__file__).with_name("driver").glob("node*"))
STATIC = Path(answer_forms.__file__).with_name("static")
JUDGE_EACH = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([check, typed]) => courseJudge(check, typed))));
"""
LESSONS = [int(Path(name).name[:2]) for name in own_files.exercises()]
MATRIX = Value("m", right=[[1, 2 / 3], [3, 4]], mistakes=[([1, 4], "The diagonal.")])


@pytest.fixture(scope="module")
def in_book(tmp_path_factory):
    """A function from (answer, typed) pairs to the verdict and the text that each form shows."""
    script = tmp_path_factory.mktemp("judge") / "judge.js"
    parts = [(STATIC / f"exercise_{name}.js").read_text("utf-8") for name in ("numbers", "judge")]
    script.write_text("\n".join([*parts, JUDGE_EACH]), "utf-8")

    def judge(cases):
        forms = [answer_forms.form("0-any", answer) for answer, _ in cases]
        checks = [json.loads(unescape(re.search('data-check="(.*?)"', form)[1])) for form in forms]
        given = json.dumps([(check, typed) for check, (_, typed) in zip(checks, cases)])
        printed = subprocess.check_output([NODE, script], input=given, encoding="utf-8")
        outcomes = zip(forms, json.loads(printed), strict=True)
        return [(outcome["verdict"], shown(form, outcome)) for form, outcome in outcomes]

    return judge


def shown(form, outcome):
    if "message" not in outcome:
        return outcome.get("note", "")
    message = form.split(f'data-message="{outcome["message"]}" hidden>')[1].split("</div>")[0]
    return re.sub("<span.*?</span>", outcome.get("shape", ""), message).strip()


def in_python(answer, value):
    try:
        return "right", answer.judge(value).strip()
    except NotRight as outcome:
        return "wrong", outcome.verdict.message.strip()


def answers_of(lesson):
    exercises = [exercise for exercise in exercises_of(lesson) if isinstance(exercise, Exercise)]
    return [a for e in exercises for a in e.answers if isinstance(a, Value | MultipleChoice)]


def trials(answer):
    if isinstance(answer, MultipleChoice):
        return list(answer.options)
    right = np.asarray(answer.right, float)
    values = [-right, 100 * right, np.append(right, 1), right.ravel()[1:], right[None]]
    values += [np.flip(right), right + np.inf]
    for rounding in (np.round, np.floor, np.ceil, np.trunc):
        values += [rounding(right * scale) / scale for scale in (1, 10, 100)]
    for known in [right, *(np.asarray(wrong, float) for wrong, _ in answer.mistakes)]:
        allowed = answer.tolerance * (1 + abs(known))
        values += [known, np.round(known, 3)]
        values += [known + share * allowed for share in (-1.001, -0.999, 0.999, 1.001, 10)]
    return [value.tolist() for value in values]


def typed(value):
    return value if isinstance(value, str) else repr(value).replace("inf", "1/0")


def test_every_number_and_choice_gets_pythons_verdict_and_message(in_book):
    answers = [MATRIX, *(answer for lesson in LESSONS for answer in answers_of(lesson))]
    cases = [(answer, value) for answer in answers for value in trials(answer)]
    feedback = in_book([(answer, typed(value)) for answer, value in cases])
    for (answer, value), found in zip(cases, feedback, strict=True):
        assert found == in_python(answer, value), (answer.name, value)
    messages = " ".join(message for _, message in feedback)
    for kind in ["rounded too far", "wrong order", "shape (4,)", "infinity", "not the expected"]:
        assert kind in messages


def test_the_worked_solutions_own_expressions_are_right(in_book):
    cases = [
        (answer, re.search(rf"(?m)^{answer.name} = ([^#\n]+)", exercise.code)[1])
        for lesson in LESSONS
        for exercise in exercises_of(lesson)
        if isinstance(exercise, Exercise)
        for answer in exercise.answers
        if isinstance(answer, Value)
    ]
    assert len(cases) > 20
    assert in_book(cases) == [("right", "")] * len(cases)


def test_a_field_takes_what_people_type(in_book):
    readings = [
        (0.5, ["0.5", ".5", " +0.5 ", "0,5", "0,500", "1/2", "50%", "5E-1", "1/200%", "00.5"]),
        (-2, ["−2", "– 2", "-2.", "1 -3", "-(1+1)", "-sqrt(4)", "－２", "-2,0", "1 × -2"]),
        (0.001, ["1e-3", "1e−3", "10^-3", "10**-3"]),
        (10, ["010", "log10(10^10)"]),
        (512, ["2^3^2"]),
        (np.log(6), ["log(6)", "ln(6)", "np.log(6)", "-math.log(1/6)"]),
        (1 / (1 + np.exp(-1.5)), ["1/(1+exp(-1.5))", "1 / (1 + e^-1.5)"]),
        (1.5, ["3:2", "3 : 2", "3 to 2", "1+2:1+1", "3：2"]),
        ([0.1, -0.7, 6], ["[0.1, -0.7, 6]", "0.1,-0.7,6", "(0.1, −0.7, 6)", "0,1; -0,7; 6"]),
        ([1, 2, 3], ["1,2,3", "1，2，3", "(1+1)/2, 2, 6/(2)"]),
        ([[1, 2], [3, 4]], ["[[1,2],[3,4]]", "[ [1, 2], [3, 8/2] ]"]),
    ]
    cases = [(Value("x", right=v, tolerance=1e-9), text) for v, texts in readings for text in texts]
    for (_, text), found in zip(cases, in_book(cases), strict=True):
        assert found == ("right", ""), text


def test_what_cannot_be_read_is_never_called_right_or_wrong(in_book):
    number, three = Value("x", right=2), Value("x", right=[0.533, 0.067, 0.4])
    texts = ["1/", "(1", "1)+(1", "1.2.3", "1 1/2", "2e", "2(1)", "4//2", "4//2//1", "2/*1*/"]
    texts += ["2²", "1½", "half", "sqrt", "sqrt()", "0x2", "8:1:6", "(" * 5000]
    texts += ["1,792", "1,000.5", "log(4,2)", "(1, 2)", "1, 2", "constructor", "e=2", "`2`"]
    cases = [(number, text) for text in texts]
    texts = ["0,533,0,067,0,4", "0,533, 0,067, 0,4", "0.533 0.067 0.4", "[8, 1, 6] / 15", "1,,2"]
    cases += [(three, text) for text in [*texts, "[[1, 2], [3]]", "[1, 2", "1,250; 1; 1"]]
    for (_, text), (verdict, note) in zip(cases, in_book(cases), strict=True):
        assert verdict == "unread" and note, text
