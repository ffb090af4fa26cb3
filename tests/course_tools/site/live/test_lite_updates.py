"""A saved copy in JupyterLite, when a newer version of its notebook is published."""

import json
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from course_tools import own_files
from course_tools.site import contents
from course_tools.site.live import pyodide
from course_tools.site.live.jupyterlite import EXTENSION, as_published
from harness import lite
from harness.browser import save
from harness.serving import fenced_page, served
from helpers.playground.work import KEY as POINTS

pytestmark = pytest.mark.browser

NAME = own_files.exercises()[0]
RELEASES = Path(__file__).parents[3] / "released"
ANSWER = {"nbgrader": {"solution": True, "grade_id": "q"}}


def is_answer(cell):
    return cell["metadata"].get("nbgrader", {}).get("solution")


def sources(cells):
    return [cell["source"] for cell in cells]


class TestInTheNotebook:
    @pytest.fixture
    def site(self, lite_site, browser):
        """`visit()` comes by the book's link, and finds `notebook` published. No Python starts."""
        site = SimpleNamespace(notebook=contents.notebook(NAME), stamped=True)

        def publish(request):
            if request.path.startswith(f"/{pyodide.FOLDER}/"):
                return request.answer(b"", "text/plain", 403)
            if request.path == f"/lite/files/{NAME}":
                text = as_published(site.notebook)
                if not site.stamped:
                    unstamped = json.loads(text)
                    del unstamped["metadata"]["course_release"]
                    text = json.dumps(unstamped).encode()
                return request.answer(text, "application/json")

        def visit():
            page.goto(lite.address(address, NAME))
            page.get_by_role("button", name="Try again").wait_for()

        with served(lite_site, publish) as address, fenced_page(browser, address) as (page, _):
            site.page, site.visit = page, visit
            site.offer = page.get_by_role("button", name="Update, and keep my work")
            site.answer = next(n for n, cell in enumerate(site.notebook.cells) if is_answer(cell))
            yield site

    def stored(self, page, path):
        get = """path => jupyterapp.serviceManager.contents.get(path, {content: true})
            .then(file => JSON.stringify(file.content))"""
        return nbformat.reads(page.evaluate(get, path), 4)

    def test_a_fix_is_offered_once_and_comes_with_the_work_kept(self, site):
        page = site.page
        site.visit()
        lite.write(page, site.answer, "shares = 'mine, é'")
        lite.insert(page, site.answer + 1, "print('my own cell')")
        save(page)
        mine = sources(lite.cells(page))
        site.visit()
        assert sources(lite.cells(page)) == mine
        expect(site.offer).to_have_count(0)

        site.notebook.cells[0].source += "\n\nA correction."
        site.visit()
        page.get_by_role("button", name="Not now").click()
        expect(site.offer).to_have_count(0)
        assert sources(lite.cells(page)) == mine

        site.visit()
        lite.write(page, site.answer, unsaved := "shares = 'not yet saved'")
        mine[site.answer] = unsaved
        site.offer.press("Enter")
        expect(page.get_by_text("This is now the newest version")).to_be_visible()
        expect(lite.reveal(page, 0)).to_contain_text("A correction.")
        spare = NAME.replace(".ipynb", " (before update).ipynb")
        assert sources(self.stored(page, spare).cells) == mine
        nbformat.validate(self.stored(page, NAME))
        site.visit()
        assert sources(lite.cells(page)) == [site.notebook.cells[0].source, *mine[1:]]
        expect(site.offer).to_have_count(0)

    def test_a_copy_with_no_stamp_is_updated_unless_no_spare_can_be_saved(self, site):
        page, today = site.page, site.notebook
        site.notebook, site.stamped = deepcopy(today), False
        site.notebook.cells[0].source = "# As it once was"
        site.visit()
        lite.write(page, site.answer, "shares = 'mine'")
        save(page)
        mine = sources(lite.cells(page))
        spare = NAME.replace(".ipynb", " (before update).ipynb")
        page.evaluate(
            """async ([from, to]) => {
                const { contents } = jupyterapp.serviceManager;
                await contents.save(to, await contents.get(from, { content: true }));
            }""",
            [own_files.lessons()[0], spare],
        )

        site.notebook, site.stamped = today, True
        site.visit()
        expect(page.get_by_text("dates from an earlier release")).to_be_visible()
        page.evaluate(
            "void (jupyterapp.serviceManager.contents.save = () => Promise.reject(Error('Full')))"
        )
        site.offer.click()
        expect(page.get_by_text("Nothing was changed")).to_contain_text("Full")
        assert sources(lite.cells(page)) == mine

        page.evaluate("delete jupyterapp.serviceManager.contents.save")
        site.offer.click()
        expect(page.get_by_text("(before update 2).ipynb”")).to_be_visible()
        assert sources(lite.cells(page)) == [today.cells[0].source, *mine[1:]]
        assert self.stored(page, spare).cells[0].source.startswith("# Start here")


class TestMerging:
    @pytest.fixture(scope="class")
    @classmethod
    def call(cls, browser):
        """A function of merge.js, on a learner's copy and a published notebook."""
        with served(EXTENSION) as address, fenced_page(browser, address) as (page, _):
            page.goto(address)
            yield lambda name, mine, newer: page.evaluate(
                "async ([f, texts]) => (await import('/merge.js'))[f](...texts.map(JSON.parse))",
                [name, [json.dumps(mine), as_published(newer).decode()]],
            )

    @pytest.fixture
    def versions(self):
        """The learner's copy and the author's, which start out the same."""
        cells = [
            new_markdown_cell("text ½", id="text"),
            new_code_cell("C = 1", id="code"),
            new_code_cell("answer = ...", id="answer", metadata=ANSWER),
        ]
        newer = new_notebook(cells=cells)
        return nbformat.reads(as_published(newer).decode(), 4), newer

    def test_only_the_authors_changes_make_a_copy_behind(self, call, versions):
        mine, newer = versions
        mine.cells[1].source = "C = 2"
        del mine.cells[0]
        newer.cells[1].execution_count = 7
        assert not call("isBehind", mine, newer)
        newer.cells.reverse()
        assert call("isBehind", mine, newer)

    def test_answers_do_not_make_an_unstamped_copy_behind(self, call, versions):
        mine, newer = versions
        del mine.metadata["course_release"]
        mine.cells[2].source = "answer = 42"
        mine.cells.append(new_code_cell("my own"))
        assert not call("isBehind", mine, newer)
        newer.cells[0].source = "better text"
        assert call("isBehind", mine, newer)

    def test_each_keeps_what_only_they_changed(self, call, versions):
        mine, newer = versions
        mine.cells[1].source, newer.cells[0].source = "C = 2", "better text"
        mine.cells.insert(0, new_code_cell("my own"))
        newer.cells[2].source = "answer = [...]"
        merged = call("merge", mine, newer)["cells"]
        assert sources(merged) == ["my own", "better text", "C = 2", "answer = [...]"]

    def test_when_both_changed_a_cell_one_runs_and_the_other_is_quoted(self, call, versions):
        mine, newer = versions
        mine.cells[1].source, newer.cells[1].source = "C = 2", "C = 3"
        mine.cells[2].source, newer.cells[2].source = "answer = 42", "answer = [...]"
        newer.cells[2].id = "renamed"
        merged = call("merge", mine, newer)["cells"]
        code = [cell for cell in merged if cell["cell_type"] == "code"]
        assert sources(code) == ["C = 3", "answer = 42"] and code[1]["metadata"] == ANSWER
        assert "\nC = 2\n" in merged[2]["source"] and "\nanswer = [...]\n" in merged[3]["source"]

    def test_a_cell_that_the_author_removed_stays_only_if_it_holds_work(self, call, versions):
        mine, newer = versions
        mine.cells[1].source = "C = 2"
        del newer.cells[:2]
        assert sources(call("merge", mine, newer)["cells"]) == ["C = 2", "answer = ..."]

    @pytest.mark.parametrize("change", ["none", "rewritten", "removed"])
    def test_a_playground_keeps_the_learners_points_and_never_the_authors(
        self, call, versions, change
    ):
        mine, newer = versions
        mine.cells[1].metadata[POINTS] = {"0": "the learner's"}
        newer.cells[2].metadata = ANSWER | {POINTS: {"0": "the author's"}}
        if change == "rewritten":
            newer.cells[1].source = "C = 2"
        if change == "removed":
            del newer.cells[1]
        points = [cell["metadata"].get(POINTS) for cell in call("merge", mine, newer)["cells"]]
        assert points == [None, {"0": "the learner's"}, None]

    @pytest.mark.parametrize("release", sorted(p.parent.name for p in RELEASES.glob("*/notebooks")))
    def test_work_in_any_released_notebook_is_kept(self, call, release):
        names = [name for name in own_files.notebooks() if (RELEASES / release / name).exists()]
        assert names
        for name in names:
            mine, newer = nbformat.read(RELEASES / release / name, 4), contents.notebook(name)
            answers = [cell for cell in mine.cells if is_answer(cell)]
            for n, cell in enumerate(answers):
                cell.source = f"mine = {n}"
            mine.cells.append(own := new_code_cell("my own", id=str(uuid4())))
            merged = call("merge", mine, newer)["cells"]
            expected = sources([*answers, own, *(c for c in newer.cells if not is_answer(c))])
            assert set(expected) <= set(sources(merged)), name
