"""The exercise pages in Chromium: they judge as `check` does, and keep what a reader enters."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.exercises.judging.answers import MultipleChoice, Value
from course_tools.exercises.judging.exercise import Exercise, exercises_of, find
from course_tools.exercises.judging.verdict import NotRight
from course_tools.site.book import answer_forms
from harness.serving import PHONE, Trouble, fenced_page, served
from tests.course_tools.site.published import html

pytestmark = pytest.mark.browser

PAGES = {int(name.split("/")[-1][:2]): html(name) for name in own_files.exercises()}
# Enters and checks each answer. A formula comes back as its TeX, which MathJax has to have drawn.
FEEDBACK = """async (trials) => {
    await window.MathJax?.startup.promise;
    for (const math of window.MathJax?.startup.document.math ?? []) {
        math.typesetRoot.dataset.tex = math.math;
    }
    document.body.style.display = "none"; // or each answer has the page laid out again
    return trials.map(([name, typed]) => {
        const form = document.querySelector(`.course-answer[data-name="${name}"]`);
        form.elements.answer.value = typed;
        form.requestSubmit();
        const message = form.querySelector("[data-message]:not([hidden])")?.cloneNode(true);
        message?.querySelectorAll("mjx-container").forEach((m) => m.replaceWith(m.dataset.tex));
        return [form.querySelector(".course-verdict").textContent, message?.textContent ?? ""];
    });
}"""
READ = """([typed, shape]) => {
    try {
        return courseNumbers.read(typed, shape);
    } catch (error) {
        if (error instanceof courseNumbers.Unreadable) return error.message;
        throw error;
    }
}"""
TOO_WIDE = """async () => {
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    await window.MathJax?.startup.promise;
    return [...document.querySelectorAll("article div.math")]
        .filter((m) => m.querySelector("svg").getBoundingClientRect().width > m.clientWidth)
        .map((m) => m.textContent);
}"""


@pytest.fixture(scope="module")
def host(built, tmp_path_factory):
    top = tmp_path_factory.mktemp("server")
    for course in ("ours", "theirs"):
        (top / course).symlink_to(built)
    with served(top) as address:
        yield address


@pytest.fixture
def visit(browser, host):
    with fenced_page(browser, host, PHONE) as (page, trouble):

        def open_page(lesson, top=f"{host}/ours"):
            page.goto(f"{top}/{PAGES[lesson]}")
            return page

        yield open_page
        assert trouble == Trouble()


def form_of(page, name):
    return page.locator(f'.course-answer[data-name="{name}"]')


def enter(page, name, text):
    """Types the answer, presses Enter, and returns the feedback."""
    field = page.get_by_role("textbox", name=name, exact=True)
    field.fill(text)
    field.press("Enter")
    return form_of(page, name).get_by_role("status")


def trials(answer, rng):
    if isinstance(answer, MultipleChoice):
        return list(answer.options)
    right = np.asarray(answer.right, float)
    values = [-right, 100 * right, np.append(right, 1), right.ravel()[1:], right[None]]
    values += [np.round(right, 1), np.round(right, 2), np.trunc(100 * right) / 100]
    values += [np.round(right), np.floor(10 * right) / 10, np.ceil(10 * right) / 10]
    values += [np.ceil(100 * right) / 100]
    values += [rng.permutation(right.ravel()).reshape(right.shape), np.flip(right), right + np.inf]
    for known in [right, *(np.asarray(wrong, float) for wrong, _ in answer.mistakes)]:
        allowed = answer.tolerance * (1 + abs(known))
        values += [known, np.round(known, 3)]
        values += [known + share * allowed for share in (-1.001, -0.999, 0.999, 1.001)]
        values += [known + size * rng.normal(size=known.shape) for size in np.logspace(-5, 0, 6)]
    return [value.tolist() for value in values]


def typed(value):
    return value if isinstance(value, str) else repr(value).replace("inf", "1/0")


def in_python(answer, value):
    try:
        return "✓ Right.", answer.judge(value)
    except NotRight as outcome:
        return f"✗ {outcome.verdict.status}.", outcome.verdict.message


def plain(text):
    return re.sub(r"[\s`*$]", "", text)


@pytest.mark.parametrize("lesson", PAGES)
def test_a_page_judges_as_the_notebook_does_and_fits_a_phone(visit, lesson):
    exercises = [exercise for exercise in exercises_of(lesson) if isinstance(exercise, Exercise)]
    answers = [a for e in exercises for a in e.answers if isinstance(a, Value | MultipleChoice)]
    rng = np.random.default_rng(lesson)
    cases = [(answer, value) for answer in answers for value in trials(answer, rng)]
    page = visit(lesson)
    assert page.locator(".course-answer").count() == len(answers)
    assert page.locator(".course-solution").count() == len(exercises_of(lesson))
    assert page.evaluate(TOO_WIDE) == []
    shown = page.evaluate(FEEDBACK, [(answer.name, typed(value)) for answer, value in cases])
    for (answer, value), feedback in zip(cases, shown, strict=True):
        expected = in_python(answer, value)
        assert list(map(plain, feedback)) == list(map(plain, expected)), (answer.name, value)


def test_the_trials_earn_every_kind_of_message():
    answer = find("1-normalise-scores").answers[0]
    earned = {in_python(answer, v)[1] for v in trials(answer, np.random.default_rng(1))}
    for words in ["rounded", "order", "shape (4,)", "infinity", "not the expected"]:
        assert any(words in message for message in earned), words
    assert {"", *(message for _, message in answer.mistakes)} <= earned


def test_a_matrix_is_judged_as_in_the_notebook(visit):
    answer = Value("m", right=[[1, 2 / 3], [3, 4]], mistakes=[([1, 4], "The diagonal.")])
    page = visit(7)
    markup = answer_forms.form("0-matrix", answer)
    page.evaluate("markup => document.querySelector('article').innerHTML = markup", markup)
    check = json.loads(page.get_attribute(".course-answer", "data-check"))
    for value in trials(answer, np.random.default_rng(0)):
        outcome = page.evaluate("given => courseJudge(...given)", [check, typed(value)])
        message = in_python(answer, value)[1]
        assert (outcome["verdict"] == "right") == (not message)
        if outcome.get("message") == "shape":
            assert message.endswith(f"and is {outcome['shape']}.")
        elif message:
            assert page.text_content(f"[data-message={outcome['message']}]").strip() == message


def test_a_field_takes_what_people_type(visit):
    page = visit(7)
    readings = {
        0.5: ["0.5", ".5", " +0.5 ", "0,5", "0,500", "1/2", "½", "50%", "5e-1", "5E-1", "x = 0.5"],
        -2: ["-2", "−2", "– 2", "-2.", "1 - 3", "1 -3", "-(1+1)", "-√4", "－２"],
        -4: ["-2**2", "-2^2", "-2²", "2 × -2"],
        0.001: ["1e-3", "1e−3", "10^-3", "10⁻³"],
        np.log(6): ["log(6)", "ln 6", "np.log(6)", "-math.log(1/6)"],
        1 / (1 + np.exp(-1.5)): ["1/(1+exp(-1.5))", "1 / (1 + e^-1,5)"],
        1.5: ["1½", "1,5", "3:2", "3 : 2", "3 to 2", "1+2:1+1", "1,5:1", "3：2"],
    }
    for value, texts in readings.items():
        for text in texts:
            assert page.evaluate(READ, [text, []]) == pytest.approx(value), text
    lists = ["[0.1, -0.7, 6]", "0.1,-0.7,6", "(0.1, −0.7, 6)", "0.1 -0.7 6", "0.1, 0.3 -1, 6,"]
    lists += ["0,1; -0,7; 6", "0,1 -0,7 6", "0,1, -0,7, 6", "np.array([1, -7, 60]) / 10"]
    for text in [*lists, "1/10 0.3 - 1 6"]:
        assert page.evaluate(READ, [text, [3]]) == pytest.approx([0.1, -0.7, 6]), text
    assert page.evaluate(READ, ["1,2,3", [3]]) == [1, 2, 3]
    for text in ["[[1,2],[3,4]]", "[1 2] [3 4]"]:
        assert page.evaluate(READ, [text, [2, 2]]) == [[1, 2], [3, 4]]
    for text, shape, words in [
        ("1,792", [], "could be 1.792 or 1792"),
        ("1,000.5", [], "comma"),
        ("0,533,0,067,0,4", [3], "comma"),
        ("0,5 0,5", [3], "comma"),
        ("1/", [], "ends too soon"),
        ("8:1:6", [3], "two parts"),
        ("(1", [], "ends too soon"),
        ("1)", [], "“)”"),
        ("1.2.3", [], "“.3”"),
        ("half", [], "“half”"),
        ("1 1/2", [], "“1”"),
        ("[[1, 2], [3]]", [2, 2], "rows differ"),
        ("(" * 5000, [], "characters long"),
    ]:
        assert words in page.evaluate(READ, [text, shape]), text


def test_what_cannot_be_read_is_not_called_wrong_and_stays_text(visit):
    page = visit(1)
    expect(enter(page, "ten_classes", " ")).to_contain_text("Type an answer first")
    expect(enter(page, "ten_classes", "<b>9</b>")).to_contain_text("Not understood. “<” was")


def test_a_question_is_answered_by_keyboard_and_help_unfolds_in_steps(visit, built):
    page = visit(1, built.as_uri())
    group = page.get_by_role("radiogroup", name="What did you gain by it?")
    feedback = form_of(page, "gain").get_by_role("status")
    group.get_by_role("radio", name="(a) The shares are calibrated").press("Space")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert feedback.inner_text().startswith("✗ Wrong.") and "calibrated" in feedback.inner_text()
    for key in ("Shift+Tab", "ArrowUp"):
        page.keyboard.press(key)
    assert feedback.inner_text().strip() == "", "the verdict was on another option"
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert feedback.inner_text().startswith("✓ Right.")

    folds = page.locator(".course-help").first
    assert folds.inner_text().split() == ["Hint", "1", "of", "3", "Solution"]
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "To keep the proportions" in folds.inner_text()
    assert "Hint 2" in folds.inner_text() and "Hint 3" not in folds.inner_text()
    page.get_by_text("Model answer and rubric").click()
    expect(page.get_by_text("Rubric, out of")).to_be_visible()


def test_answers_are_kept_for_this_course_alone_until_cleared(visit, host):
    page = visit(1)
    count, essay = page.locator(".course-count"), page.get_by_label("Your answer")
    enter(page, "ten_classes", "90/10")
    page.get_by_role("radio", name="(c) Three numbers").check()
    essay.fill("Too few </textarea> apples.")

    visit(1, f"{host}/theirs")
    expect(count).to_contain_text("0 of")
    expect(essay).to_have_value("")
    enter(page, "ten_classes", "9")

    visit(1)
    expect(count).to_contain_text("1 of")
    expect(page.get_by_role("row", name="2. The imbalance")).to_contain_text("✓ 1 of 1")
    expect(page.get_by_role("textbox", name="ten_classes")).to_have_value("90/10")
    expect(page.get_by_role("radio", name="(c) Three numbers")).to_be_checked()
    assert form_of(page, "gain").get_by_role("status").inner_text().strip() == ""
    expect(essay).to_have_value("Too few </textarea> apples.")

    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear this page").click()
    expect(count).to_contain_text("1 of")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear this page").click()
    expect(count).to_contain_text("0 of")
    expect(essay).to_have_value("")
    kept = [key for key in page.evaluate("Object.keys(localStorage)") if "answers" in key]
    assert kept == ["course-answers:/theirs/:1-imbalance-of-the-rest"]


def test_what_was_stored_is_judged_again_and_may_be_damaged(visit):
    page = visit(1)
    stored = {
        "1-imbalance-of-the-rest": json.dumps({"ten_classes": {"text": "10", "verdict": "right"}}),
        "1-normalise-scores": json.dumps({"gain": {"text": "z", "verdict": "right"}, "shares": 3}),
        "1-question-one-vs-one": "{not JSON",
    }
    for id, text in stored.items():
        page.evaluate(
            "pair => localStorage.setItem(...pair)", [f"course-answers:/ours/:{id}", text]
        )
    page.reload()
    expect(form_of(page, "ten_classes").get_by_role("status")).to_contain_text("✗ Wrong.")
    expect(page.locator(".course-count")).to_contain_text("0 of")
    assert page.locator(".course-answer :checked").count() == 0


def test_a_second_tab_follows_the_first(visit):
    page = visit(1)
    other = page.context.new_page()
    other.goto(page.url)
    enter(page, "ten_classes", "9")
    expect(other.locator(".course-count")).to_contain_text("1 of")


def test_answers_are_checked_where_storage_is_denied(browser, host):
    deny = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
    with fenced_page(browser, host) as (page, _):  # the theme's own scripts do complain
        page.add_init_script(deny)
        page.goto(f"{host}/ours/{PAGES[1]}")
        expect(page.locator(".course-tally")).to_contain_text("not letting the page keep")
        expect(enter(page, "ten_classes", "9")).to_contain_text("✓ Right.")
        expect(page.locator(".course-count")).to_contain_text("1 of")


def test_the_search_index_has_the_task_and_not_its_solution(built):
    index = json.loads((built / "searchindex.js").read_text("utf-8").partition("(")[2][:-1])
    page = index["docnames"].index(PAGES[1].removesuffix(".html"))
    words = {word for word, pages in index["terms"].items() if page in np.atleast_1d(pages)}
    assert "colleagu" in words
    assert "reject" in find("1-normalise-scores").solution and "reject" not in words
