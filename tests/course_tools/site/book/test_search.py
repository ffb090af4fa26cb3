"""Search, as a reader uses it: type a word, take the first result, and see the word."""

import re

import pytest
from playwright.sync_api import expect

from course_tools.locations import ROOT
from course_tools.site.book import glossary
from harness.serving import Trouble, fenced_page, served

pytestmark = pytest.mark.browser

IN_VIEW = """(word) => [...document.querySelectorAll("article .highlighted")].some((mark) => {
    const { top, bottom, width } = mark.getBoundingClientRect();
    return width && top > 0 && bottom < innerHeight && mark.textContent.toLowerCase() === word;
})"""


@pytest.fixture(scope="module")
def search(built, browser):
    """From disk, unless `on_server`: with no excerpts to fetch, a search is quicker."""
    with served(built) as address, fenced_page(browser, address) as (page, trouble):

        def results(query, on_server=False):
            page.goto(f"{address if on_server else built.as_uri()}/search.html?q={query}")
            page.get_by_text("Search finished").wait_for()
            return page.locator("#search-results a")

        yield page, results
        assert trouble == Trouble()


@pytest.mark.parametrize(
    ("query", "on_server", "lesson", "section", "word"),
    [
        ("Regularization", True, "01", "keeping-the-weights-small", "regularisation"),
        ("nearest neighbor", False, "02", "resampling", "neighbour"),
    ],
)
def test_a_term_opens_at_the_section_that_teaches_it(
    search, query, on_server, lesson, section, word
):
    page, results = search
    results(query, on_server).first.click()
    expect(page).to_have_url(re.compile(rf"notebooks/{lesson}_\w+\.html#{section}$"))
    page.wait_for_function(IN_VIEW, arg=word, timeout=30_000)


def test_a_term_is_found_under_its_other_names_and_spellings(search):
    _, results = search
    sections = {
        "resampling": ["SMOTE"],
        "two-ways-to-be-wrong": ["sensitivity"],
        "from-the-log-loss-to-the-hinge-loss": ["0-1 loss", "zero-one loss"],
        "cross-validation": ["k-fold", "10 fold", "KFold", "cross validation"],
        "three-questions-make-one-classifier": ["OvR", "one versus all"],
        "imbalance-and-resampling": ["unbalanced", "Unbalanced datasets"],
        "what-a-gap-of-zero-says-about-each-row": [
            "support vectors",
            "Karush-Kuhn-Tucker conditions",
        ],
        "three-optimisers-on-the-digits": ["LBFGS"],
        "curvature-in-every-direction": ["eigenvalues"],
    }
    for section, queries in sections.items():
        for query in queries:
            link = results(query).first.get_attribute("href")
            assert re.search(rf"notebooks/[^#]+#{section}$", link), query


def test_a_search_leaves_no_mark_on_a_page_that_is_opened_another_way(search):
    page, results = search
    assert results("overshoot", on_server=True).count()
    page.locator(".bd-sidebar-primary a[href^='notebooks/03_']").click()
    page.wait_for_url("**/03_*.html")
    page.evaluate("MathJax.startup.promise.then(() => new Promise((r) => setTimeout(r, 100)))")
    assert page.locator(".highlighted, article details[open]").count() == 0
    assert page.evaluate("scrollY") == 0


def test_the_progress_table_has_whole_titles_on_a_page_reached_by_search(search):
    page, results = search
    results("normalise").and_(page.locator("[href*='exercises/01_']")).first.click()
    page.locator("article h2 .highlighted, article h3 .highlighted").first.wait_for()
    titles = page.locator(".course-progress a")
    before = titles.all_inner_texts()
    assert "1. Normalise three probabilities" in before
    page.locator(".course-answer").first.evaluate("form => form.requestSubmit()")
    assert titles.all_inner_texts() == before


def test_any_other_word_opens_in_view_and_so_does_the_next_result(search):
    page, results = search
    links = results("Klautau")
    for n in (0, 1):
        links.nth(n).click()
        page.wait_for_function(IN_VIEW, arg="klautau", timeout=30_000)
        page.go_back()
        page.get_by_text("Search finished").wait_for()


def test_every_row_of_the_glossary_is_a_term_that_leads_to_a_section(built):
    rows = re.findall(r"^\| ", (ROOT / glossary.NAME).read_text("utf-8"), re.MULTILINE)
    page = (built / "docs/glossary.html").read_text("utf-8")
    links = re.findall(r'Lesson \d+: <a [^>]*href="\.\./notebooks/[^"]+\.html[#"]', page)
    assert len(links) == len(glossary.terms()) == len(rows) - 1
