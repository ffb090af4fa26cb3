"""Work in JupyterLite is saved unasked, from any number of tabs. No Python starts here."""

import json
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from course_tools import adapting, own_files
from course_tools.site.live.jupyterlite import EXTENSION
from harness import lite
from harness.browser import PLAIN_HOST
from harness.serving import fenced_page, served

pytestmark = pytest.mark.browser

NAME = own_files.exercises()[0]
ANSWERS = [
    position
    for position, cell in enumerate(adapting.notebook(NAME).cells)
    if cell.metadata.get("nbgrader", {}).get("solution")
]


class TestInTheNotebook:
    @pytest.fixture(scope="class")
    @classmethod
    def tabs(cls, lite_site, browser):
        """One notebook in two tabs, on plain http, where a browser offers the least."""
        with served(lite_site, lite.refuse_python) as local:
            site = local.replace("127.0.0.1", PLAIN_HOST)
            with fenced_page(browser, site) as (first, _):
                second = first.context.new_page()
                for page in (first, second):
                    page.goto(lite.address(site, NAME))
                    page.get_by_role("button", name="Try again").wait_for()
                yield SimpleNamespace(first=first, second=second)

    def test_a_notebook_that_is_only_read_is_not_saved(self, tabs):
        for position in (ANSWERS[-1], 0):
            lite.reveal(tabs.first, position).click(position={"x": 30, "y": 10})
        lite.wait_until_saved(tabs.first)
        assert lite.saved_paths(tabs.first) == []

    def test_an_edit_is_saved_without_a_run_and_reaches_the_other_tab(self, tabs):
        lite.type_into(tabs.first, ANSWERS[0], "shares = 'typed'")
        lite.wait_until_saved(tabs.first)
        assert lite.stored(tabs.first, NAME)["cells"][ANSWERS[0]]["source"] == "shares = 'typed'"
        expect(lite.reveal(tabs.second, ANSWERS[0])).to_contain_text("shares = 'typed'")

    def test_tabs_that_save_at_the_same_moment_lose_nothing(self, tabs):
        edit_and_save = """([position, rounds]) => {
            const { context, model } = jupyterapp.shell.currentWidget;
            window.done = (async () => {
                for (let round = 0; round < rounds; round++) {
                    model.sharedModel.cells[position].source += `\\n# ${round}`;
                    await context.save();
                }
            })();
        }"""
        expected = lite.sources(lite.cells(tabs.first))
        for page, position in zip((tabs.first, tabs.second), ANSWERS[1:]):
            page.evaluate(edit_and_save, [position, 10])
            expected[position] += "".join(f"\n# {round}" for round in range(10))
        for page in (tabs.first, tabs.second):
            page.evaluate("done")
        assert lite.sources(lite.stored(tabs.first, NAME)["cells"]) == expected
        for page in (tabs.first, tabs.second):
            expect(page.locator(".jp-Dialog")).to_have_count(0)

    def test_work_that_cannot_be_saved_can_be_downloaded(self, tabs):
        page = tabs.first
        with lite.storage_full(page):
            lite.type_into(page, ANSWERS[0], "shares = 'rescued'")
            page.locator(".jp-Dialog").get_by_role("button").last.click()
        expect(page.get_by_text("could not be saved (Full)")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download them").click()
        rescued = json.loads(Path(download.value.path()).read_bytes())
        assert rescued["cells"][ANSWERS[0]]["source"] == "shares = 'rescued'"

        page.get_by_role("button", name="Save again").click()
        expect(page.get_by_text("could not be saved")).to_have_count(0)
        assert lite.stored(page, NAME)["cells"][ANSWERS[0]]["source"] == "shares = 'rescued'"

    def test_a_text_file_is_saved_too(self, tabs):
        page = tabs.second
        lite.store(page, "mine.py", "old")
        lite.open_file(page, "mine.py")
        page.locator(".jp-FileEditor .cm-content").fill("new")
        lite.wait_until_saved(page)
        assert lite.stored(page, "mine.py") == "new"


class TestMergingTabs:
    @pytest.fixture(scope="class")
    @classmethod
    def merge(cls, browser):
        with served(EXTENSION) as address, fenced_page(browser, address) as (page, _):
            page.goto(address)
            call = "async lists => (await import('/merge-tabs.js')).mergeCells(...lists)"
            yield lambda *lists: page.evaluate(call, list(lists))

    @staticmethod
    def cells(text):
        """The first letter of each word is a cell's id, and the word is its source."""
        return [
            {"id": word[0], "cell_type": "code", "source": word, "metadata": {}}
            for word in text.split()
        ]

    @pytest.mark.parametrize(
        ("mine", "theirs", "expected"),
        [
            ("a1 b c", "a b c2", "a1 b c2"),
            ("a1 b c", "a1 b c", "a1 b c"),
            ("x a b c", "a b y c", "x a b y c"),
            ("a c", "a b", "a"),
            ("a c", "a b2 c", "a b2 c"),
            ("a b1 c", "a c", "a b1 c"),
            ("a1 b c", "c a b", "c a1 b"),
            ("c a b", "a2 b c", "c a2 b"),
            ("a a1 b c", "a b2 c", "a a1 b2 c"),
        ],
    )
    def test_each_tab_keeps_what_it_did(self, merge, mine, theirs, expected):
        assert lite.sources(merge(*map(self.cells, ["a b c", mine, theirs]))) == expected.split()

    def test_when_both_changed_a_cell_one_runs_and_the_other_is_quoted(self, merge):
        runs, quoted = merge(*map(self.cells, ["a", "a1", "a2"]))
        assert runs["source"] == "a1"
        assert quoted["cell_type"] == "markdown" and "\na2\n" in quoted["source"]

    def test_points_placed_in_one_tab_outlast_an_edit_in_the_other(self, merge):
        base, edited = self.cells("a"), self.cells("a1")
        placed = deepcopy(base)
        placed[0]["metadata"] = {"course_points": {"0": "kept"}}
        expected = [edited[0] | {"metadata": placed[0]["metadata"]}]
        assert merge(base, placed, edited) == merge(base, edited, placed) == expected
