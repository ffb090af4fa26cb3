"""A reader's whole visit, from the book and back. No setting is changed, and nobody saves."""

import pytest
from playwright.sync_api import expect

from course_tools import own_files
from harness import lite
from harness.browser import wait_for_kernel
from harness.serving import DESKTOP, fenced_page, served

pytestmark = pytest.mark.browser

LESSON, EXERCISES = own_files.lessons()[1], own_files.exercises()[0]
ANSWER = 'shares = [8 / 15, 1 / 15, 6 / 15]\ngain = "c"'
DEVICES = {
    "desktop": {"viewport": DESKTOP},
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
}


def in_book(site, name):
    return f"{site}/{name.removesuffix('.ipynb')}.html"


def open_live(page, site, name):
    page.goto(in_book(site, name))
    page.get_by_role("link", name="Open the live notebook").first.click()
    wait_for_python(page, name)


def follow_link(page, words, there):
    cell = lite.reveal(page, lite.position(page, f"[{words}]("))
    cell.get_by_role("link", name=words, exact=True).first.click()
    wait_for_python(page, there)


def wait_for_python(page, name):
    lite.wait_for_notebook(page, name)
    wait_for_kernel(page)


def shown_folder(page, device):
    """What stands before the file's name, on its tab or in the phone's heading."""
    label = {
        "desktop": "#jp-main-dock-panel .lm-mod-current > .lm-TabBar-tabLabel",
        "phone": "#jp-title-panel-title",
    }[device]
    drawn = page.locator(label).evaluate("node => getComputedStyle(node, '::before').content")
    return drawn.strip('"')


@pytest.mark.parametrize("device", DEVICES)
def test_a_visit_and_a_return_the_next_day(device, built_with_pyodide, browser):
    name = LESSON.split("/")[-1]
    with served(built_with_pyodide) as site:
        with fenced_page(browser, site, **DEVICES[device]) as (page, trouble):
            prompts = lite.note_prompts(page.context)
            open_live(page, site, LESSON)
            expect(page).to_have_title(name)
            assert shown_folder(page, device) != "exercises/"

            follow_link(page, "exercises", EXERCISES)
            expect(page).to_have_title(f"exercises/{name}")
            assert shown_folder(page, device) == "exercises/"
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

            page.reload()
            lite.wait_for_notebook(page, EXERCISES)
            assert lite.cells(page)[answer]["source"] == ANSWER
            expect(lite.reveal(page, check)).to_contain_text("✓ Right")

            page.go_back()
            expect(page).to_have_url(in_book(site, LESSON))
            assert prompts == [] and trouble.outside == [] and trouble.scripts == []
            overnight = page.context.storage_state(indexed_db=True)

        with fenced_page(browser, site, storage_state=overnight, **DEVICES[device]) as (page, _):
            prompts = lite.note_prompts(page.context)
            open_live(page, site, EXERCISES)
            assert lite.cells(page)[answer]["source"] == ANSWER
            follow_link(page, "lesson 1", LESSON)
            assert lite.printed(lite.cells(page)[0]) == "False\n"

            page.get_by_role("link", name="Book", exact=True).click()
            expect(page).to_have_url(in_book(site, LESSON))
            assert prompts == []
