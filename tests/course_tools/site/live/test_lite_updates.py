"""A saved copy in JupyterLite, when a newer version of its notebook is published."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from course_tools import adapting, own_files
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


def read_text_only(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return notebook


def write_answers(notebook):
    answers = [cell for cell in notebook.cells if is_answer(cell)]
    for number, cell in enumerate(answers):
        cell.source = f"mine = {number}"
    return answers


def shown(page):
    return lite.sources(lite.cells(page))


def stored(page, path):
    return lite.sources(lite.stored(page, path)["cells"])


def store_notebook(page, path, notebook):
    page.evaluate(
        """async ([path, text]) => {
            const file = { type: "notebook", format: "json", content: JSON.parse(text) };
            await jupyterapp.serviceManager.contents.save(path, file);
        }""",
        [path, json.dumps(notebook)],
    )


def reopen(page, name):
    lite.wait_until_saved(page)
    page.evaluate("jupyterapp.shell.currentWidget.close()")
    expect(page.locator(".jp-NotebookPanel")).to_have_count(0)
    lite.open_file(page, name)
    page.get_by_role("button", name="Try again").wait_for()


class TestInTheNotebook:
    """No Python starts here."""

    @pytest.fixture(scope="class")
    @classmethod
    def published(cls):
        """Notebooks that the site gives in place of its own, by name."""
        return {}

    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, published, lite_site, browser):
        def publish(request):
            name = request.path.removeprefix("/lite/files/")
            if name in published:
                return request.answer(as_published(published[name]), "application/json")
            return lite.refuse_python(request)

        with served(lite_site, publish) as address, fenced_page(browser, address) as (page, _):
            page.goto(lite.address(address, NAME))
            page.get_by_role("button", name="Try again").wait_for()
            yield page

    def test_a_fix_is_offered_once_and_comes_with_the_work_kept(self, page, published):
        offer = page.get_by_role("button", name="Update, and keep my work")
        answer = lite.position(page, "shares = [")
        lite.write(page, answer, "shares = 'mine, é'")
        lite.insert(page, answer + 1, "print('my own cell')")
        save(page)
        mine = shown(page)
        reopen(page, NAME)
        assert shown(page) == mine
        expect(offer).to_have_count(0)

        published[NAME] = adapting.notebook(NAME)
        published[NAME].cells[0].source += "\n\nA correction."
        reopen(page, NAME)
        page.get_by_role("button", name="Not now").click()
        expect(offer).to_have_count(0)
        assert shown(page) == mine

        reopen(page, NAME)
        with lite.storage_full(page):
            offer.click()
            expect(page.get_by_text("Nothing was changed")).to_contain_text("Full")
        assert shown(page) == mine

        taken = NAME.replace(".ipynb", " (before update).ipynb")
        store_notebook(page, taken, new_notebook(cells=[new_code_cell("an earlier spare")]))
        mine[answer] = "shares = 'not yet saved'"
        lite.write(page, answer, mine[answer])
        offer.press("Enter")
        expect(page.get_by_text("This is now the newest version")).to_contain_text("update 2)")
        expect(lite.reveal(page, 0)).to_contain_text("A correction.")
        assert stored(page, taken) == ["an earlier spare"]
        assert stored(page, taken.replace("update)", "update 2)")) == mine
        nbformat.validate(lite.stored(page, NAME))
        reopen(page, NAME)
        assert shown(page) == [published[NAME].cells[0].source, *mine[1:]]
        expect(offer).to_have_count(0)

    def test_a_copy_from_before_the_checksums_opens_whole_and_can_make_way(self, page):
        name = own_files.exercises()[1]
        early = nbformat.read(RELEASES / "42c607f" / name, 4)
        write_answers(early)
        store_notebook(page, name, early)
        reopen(page, name)
        expect(page.get_by_text("cannot be updated")).to_contain_text("rename this one")
        assert shown(page) == lite.sources(early.cells)
        lite.wait_until_saved(page)
        assert stored(page, name) == lite.sources(early.cells)

        renamed = name.replace(".ipynb", " (mine).ipynb")
        rename = "paths => jupyterapp.serviceManager.contents.rename(...paths)"
        page.evaluate(rename, [name, renamed])
        lite.wait_for_notebook(page, renamed)
        lite.open_file(page, name)
        assert shown(page) == lite.sources(adapting.notebook(name).cells)
        assert stored(page, renamed) == lite.sources(early.cells)


class TestMergingVersions:
    @pytest.fixture(scope="class")
    @classmethod
    def call(cls, browser):
        """A function of merge-versions.js, on a learner's copy and a published notebook."""
        with served(EXTENSION) as address, fenced_page(browser, address) as (page, _):
            page.goto(address)
            yield lambda name, mine, newer: page.evaluate(
                """async ([name, texts]) => {
                    const module = await import("/merge-versions.js");
                    return module[name](...texts.map(JSON.parse));
                }""",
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

    def test_each_keeps_what_only_they_changed(self, call, versions):
        mine, newer = versions
        mine.cells[1].source, newer.cells[0].source = "C = 2", "better text"
        mine.cells.insert(0, new_code_cell("my own"))
        newer.cells[2].source = "answer = [...]"
        merged = call("mergeVersions", mine, newer)["cells"]
        assert lite.sources(merged) == ["my own", "better text", "C = 2", "answer = [...]"]

    def test_when_both_changed_a_cell_one_runs_and_the_other_is_quoted(self, call, versions):
        mine, newer = versions
        mine.cells[1].source, newer.cells[1].source = "C = 2", "C = 3"
        mine.cells[2].source, newer.cells[2].source = "answer = 42", "answer = [...]"
        newer.cells[2].id = "renamed"
        merged = call("mergeVersions", mine, newer)["cells"]
        code = [cell for cell in merged if cell["cell_type"] == "code"]
        assert lite.sources(code) == ["C = 3", "answer = 42"] and code[1]["metadata"] == ANSWER
        assert "\nC = 2\n" in merged[2]["source"] and "\nanswer = [...]\n" in merged[3]["source"]

    def test_a_cell_that_the_author_removed_stays_only_if_it_holds_work(self, call, versions):
        mine, newer = versions
        mine.cells[1].source = "C = 2"
        del newer.cells[:2]
        assert lite.sources(call("mergeVersions", mine, newer)["cells"]) == [
            "C = 2",
            "answer = ...",
        ]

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
        points = [
            cell["metadata"].get(POINTS) for cell in call("mergeVersions", mine, newer)["cells"]
        ]
        assert points == [None, {"0": "the learner's"}, None]

    def test_work_in_any_notebook_of_the_last_release_is_kept(self, call):
        release = RELEASES / "a722051"
        names = [name for name in own_files.notebooks() if (release / name).exists()]
        assert names
        for name in names:
            mine = nbformat.reads(as_published(read_text_only(release / name)).decode(), 4)
            newer = read_text_only(own_files.path(name))
            work = write_answers(mine)
            work.append(new_code_cell("my own"))
            mine.cells.append(work[-1])
            merged = call("mergeVersions", mine, newer)["cells"]
            running = [cell for cell in merged if cell["cell_type"] == "code"]
            authors = [cell for cell in newer.cells if not is_answer(cell)]
            assert set(lite.sources(work + authors)) <= set(lite.sources(merged)), name
            assert set(lite.sources(running)) <= set(lite.sources(work + newer.cells)), name
