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


def trials(answer):
    """Enough to see the messages on the page. `test_exercise_judge.py` tries the verdicts."""
    if isinstance(answer, MultipleChoice):
        return list(answer.options)
    values = [answer.right, np.append(answer.right, 1), *(wrong for wrong, _ in answer.mistakes)]
    return [np.asarray(value, float).tolist() for value in values]


def in_python(answer, value):
    try:
        return "✓ Right.", answer.judge(value)
    except NotRight as outcome:
        return f"✗ {outcome.verdict.status}.", outcome.verdict.message


def plain(text):
    return re.sub(r"[\s`*$]", "", text)


@pytest.mark.parametrize("lesson", PAGES)
def test_a_page_judges_as_the_notebook_does(visit, lesson):
    exercises = [exercise for exercise in exercises_of(lesson) if isinstance(exercise, Exercise)]
    answers = [a for e in exercises for a in e.answers if isinstance(a, Value | MultipleChoice)]
    cases = [(answer, value) for answer in answers for value in trials(answer)]
    page = visit(lesson)
    assert page.locator(".course-answer").count() == len(answers)
    assert page.locator(".course-solution").count() == len(exercises_of(lesson))
    shown = page.evaluate(FEEDBACK, [(answer.name, str(value)) for answer, value in cases])
    for (answer, value), feedback in zip(cases, shown, strict=True):
        expected = in_python(answer, value)
        assert list(map(plain, feedback)) == list(map(plain, expected)), (answer.name, value)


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


def test_what_cannot_be_read_stays_text_and_a_second_tab_follows_the_first(visit):
    page = visit(1)
    expect(enter(page, "ten_classes", " ")).to_contain_text("Type an answer first")
    expect(enter(page, "ten_classes", "<b>9</b>")).to_contain_text("Not understood. “<” was")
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
