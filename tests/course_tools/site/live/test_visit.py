"""A reader's whole visit, from the book and back. No setting is changed, and nobody saves."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site.live import pyodide
from harness import lite
from harness.browser import wait_for_kernel
from harness.serving import PHONE, fenced_page, served

pytestmark = pytest.mark.browser

LESSON = own_files.lessons()[1]
EXERCISES = own_files.exercises()[0]
FILE_NAME = LESSON.split("/")[-1]
ANSWER = 'shares = [8 / 15, 1 / 15, 6 / 15]\ngain = "c"'
TAB = "#jp-main-dock-panel .lm-mod-current > .lm-TabBar-tabLabel"
PHONES_HEADING = "#jp-title-panel-title"
OPEN_NOTEBOOKS = "[...jupyterapp.shell.widgets('main')].filter(widget => widget.sessionContext)"


def in_book(site, name):
    return f"{site}/{name.removesuffix('.ipynb')}.html"


def open_live(page, site, name):
    page.goto(in_book(site, name))
    expect(page.get_by_text(re.compile(r"downloads about \d+ MB, all from"))).to_be_visible()
    page.get_by_role("link", name="Open the live notebook").first.click()
    lite.wait_for_notebook(page, name)


def follow_link(page, words, there):
    cell = lite.reveal(page, lite.position(page, f"[{words}]("))
    cell.get_by_role("link", name=words, exact=True).first.click()
    lite.wait_for_notebook(page, there)


def shown_folder(page, label):
    """What stands before the file's name."""
    drawn = page.locator(label).evaluate("node => getComputedStyle(node, '::before').content")
    return drawn.strip('"')


def wait_for_two_kernels(page):
    page.wait_for_function(
        f"""() => {{
            const ids = {OPEN_NOTEBOOKS}.map(panel => panel.sessionContext.session?.kernel?.id);
            return new Set(ids.filter(Boolean)).size == 2;
        }}""",
        polling=100,
    )


@pytest.fixture
def server(built_with_pyodide):
    """Its address, and a function after which a kernel stays at the download of Python."""
    held_back = Event()
    test_is_over = Event()

    def hold_back(request):
        if held_back.is_set() and request.path.startswith(f"/{pyodide.FOLDER}/"):
            return test_is_over.wait()

    with served(built_with_pyodide, hold_back) as address:
        yield address, held_back.set
        test_is_over.set()


def test_a_visit_and_a_return_the_next_day(server, browser):
    site, hold_python_back = server
    with fenced_page(browser, site) as (page, trouble):
        prompts = lite.note_prompts(page.context)
        open_live(page, site, LESSON)
        wait_for_kernel(page)
        expect(page).to_have_title(FILE_NAME)
        assert shown_folder(page, TAB) != "exercises/"

        follow_link(page, "exercises", EXERCISES)
        wait_for_kernel(page)
        expect(page).to_have_title(f"exercises/{FILE_NAME}")
        assert shown_folder(page, TAB) == "exercises/"
        lite.wait_until_saved(page)
        assert lite.saved_paths(page) == [], "both have Python, and neither is touched"
        answer = lite.position(page, "shares = [")
        check = lite.position(page, 'check("1-normalise-scores")')
        lite.run_cells(page, lite.position(page, "import check, hint"))
        lite.type_into(page, answer, ANSWER)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(lite.reveal(page, check)).to_contain_text("✓ Right")

        follow_link(page, "lesson 1", LESSON)
        assert lite.run(page, "print('shares' in globals())") == "False\n"
        follow_link(page, "exercises", EXERCISES)
        lite.wait_until_saved(page)

        hold_python_back()  # the rest would start it four more times, and runs no cell
        page.reload()
        lite.wait_for_notebook(page, EXERCISES)
        assert lite.cells(page)[answer]["source"] == ANSWER
        expect(lite.reveal(page, check)).to_contain_text("✓ Right")

        page.go_back()
        expect(page).to_have_url(in_book(site, LESSON))
        assert prompts == []
        assert trouble.outside == []
        assert trouble.scripts == []
        overnight = page.context.storage_state(indexed_db=True)

    with fenced_page(browser, site, storage_state=overnight) as (page, _):
        prompts = lite.note_prompts(page.context)
        open_live(page, site, EXERCISES)
        assert lite.cells(page)[answer]["source"] == ANSWER
        follow_link(page, "lesson 1", LESSON)
        assert lite.printed(lite.cells(page)[0]) == "False\n"
        wait_for_two_kernels(page)

        page.get_by_role("link", name="Book", exact=True).click()
        expect(page).to_have_url(in_book(site, LESSON))
        assert prompts == []


def test_a_phone_names_the_folder_and_reloads_one_notebook(server, browser):
    site, hold_python_back = server
    hold_python_back()
    with fenced_page(browser, site, PHONE, is_mobile=True, has_touch=True) as (page, trouble):
        open_live(page, site, LESSON)
        assert shown_folder(page, PHONES_HEADING) == ""
        follow_link(page, "exercises", EXERCISES)
        expect(page).to_have_title(f"exercises/{FILE_NAME}")
        assert shown_folder(page, PHONES_HEADING) == "exercises/"
        answer = lite.position(page, "shares = [")
        lite.type_into(page, answer, ANSWER)
        lite.wait_until_saved(page)

        page.reload()
        lite.wait_for_notebook(page, EXERCISES)
        assert lite.cells(page)[answer]["source"] == ANSWER
        page.wait_for_function(f"{OPEN_NOTEBOOKS}.length == 1", polling=100)
        page.get_by_role("link", name="Book", exact=True).tap()
        expect(page).to_have_url(in_book(site, EXERCISES))
        assert trouble.scripts == []
