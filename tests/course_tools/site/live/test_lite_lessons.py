"""Every lesson, run whole in JupyterLite as the site publishes it, a sitting at a time."""

import json

import pytest
from playwright.sync_api import expect

from course_tools import adapting, own_files
from course_tools.authoring.sittings import sittings
from harness import lite
from harness.browser import PANEL, open_notebook
from harness.own_table import NAMES, run_on, write_table
from harness.panels import assert_cleanly_shown, move_every_control
from harness.serving import fenced_page, served

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def tab(lite_site, browser):
    """The lessons take turns in one notebook, as a start of Python costs as much as a lesson."""
    with served(lite_site.parent) as host, fenced_page(browser, host) as (page, trouble):
        open_notebook(page, lite.address(f"{host}/{lite_site.name}", own_files.lessons()[0]))
        yield page, trouble


def show_without_outputs(page, path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = []
    page.evaluate(
        "text => jupyterapp.shell.currentWidget.model.fromString(text)", json.dumps(notebook)
    )


def clear_names(page):
    status = page.evaluate(
        """async (code) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const reply = await kernel.requestExecute({ code }).done;
            return reply.content.status;
        }""",
        "left_over = 1\n%reset -f\nassert 'left_over' not in globals()",
    )
    assert status == "ok"


def holds(kind, cell):
    return any(kind in output.get("metadata", {}) for output in cell.get("outputs", []))


def pictures(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


def move_playground(cell):
    """Python alone works out the numbers, so they change only if it refitted."""
    stage = cell.get_by_role("application")
    results = cell.locator(".pg-results")
    expect(stage.locator(".pg-point").first).to_be_visible()
    numbers = results.inner_text()
    stage.click(position={"x": stage.bounding_box()["width"] - 12, "y": 12})
    expect(results).not_to_have_text(numbers, use_inner_text=True)


def run_sitting(page, first, stored):
    """`stored` are its cells in the repository, and `first` is the position at which it starts."""
    clear_names(page)
    lite.run_cells(page, first, first + len(stored) - 1)
    cells = lite.cells(page)[first : first + len(stored)]
    assert lite.errors(cells) == []
    for cell, expected in zip(cells, stored, strict=True):
        assert lite.printed(cell) == lite.printed(expected), expected.source
        assert pictures(cell) == pictures(expected), expected.source

    for position, cell in enumerate(stored, first):
        if holds("course_panel", cell):
            move_every_control(page, lite.reveal(page, position).locator(PANEL))
        if holds("course_playground", cell):
            move_playground(lite.reveal(page, position))


def upload_a_table(page, folder):
    """Through lesson 7's own cells, which must print what they print for the file natively."""
    path = write_table(folder / "mine.csv", [30, 12, 8], NAMES)
    workbench = lite.position(page, "mine = Workbench()")
    box = lite.reveal(page, workbench)
    with page.expect_file_chooser() as chooser:
        box.get_by_role("button", name="Upload").click()
    chooser.value.set_files(path)
    box.locator("select").select_option(label="größe <$>")
    expect(box).to_contain_text("mine.csv is ready")
    lite.run_cells(page, workbench + 1, len(lite.cells(page)) - 1)

    cells = lite.cells(page)[workbench + 1 :]
    assert lite.errors(cells) == []
    mine = run_on(path, "größe <$>")["mine"]
    printed = "".join(map(lite.printed, cells))
    assert str(mine.table) in printed
    assert str(mine.results) in printed


@pytest.mark.parametrize("name", own_files.lessons())
def test_a_lesson_runs_and_each_sitting_needs_no_other(name, tab, lite_site, tmp_path):
    page, trouble = tab
    lesson = adapting.notebook(name)
    assert any(holds("course_panel", cell) for cell in lesson.cells), "every lesson has a panel"
    show_without_outputs(page, lite_site / "lite/files" / name)

    first = 0
    for cells in sittings(lesson):
        run_sitting(page, first, cells)
        first += len(cells)

    text_cells = sum(cell.cell_type == "markdown" for cell in lesson.cells)
    expect(page.locator(".jp-MarkdownCell .jp-MarkdownOutput")).to_have_count(text_cells)
    assert_cleanly_shown(page)
    if "your_own_data" in name:
        upload_a_table(page, tmp_path)
    expect(page.locator(".course-notice:visible")).to_have_count(0)
    assert trouble.outside == []
    assert trouble.scripts == []
