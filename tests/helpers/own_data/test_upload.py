"""The upload in JupyterLab, used as a learner uses it: one file after another."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from harness import browser
from harness.own_table import NAMES, write_table
from helpers import datasets
from helpers.own_data.upload import MAX_BYTES

pytestmark = pytest.mark.browser
ERROR = "[data-mime-type='application/vnd.jupyter.stderr']"
LATER_CELLS = ["mine.contest(", "print(mine.script"]
CELLS = [
    new_code_cell("from helpers.own_data.workbench import Workbench\nmine = Workbench()\nmine"),
    new_code_cell("# YOUR TABLE\nmine.read('absent.csv', 0)"),
    new_markdown_cell("The cells below are out of sight.\n\n" * 40),
    new_code_cell("mine.contest(only=['softmax'], Cs=[1])"),
    new_code_cell("print(mine.script())"),
]


class Learner:
    def __init__(self, page):
        self.page = page
        self.upload_box = self.cell("mine = Workbench()").locator(".jp-OutputArea")

    def cell(self, text):
        return self.page.locator(".jp-CodeCell", has=self.page.locator(".cm-line", has_text=text))

    def output(self, text):
        return self.cell(text).locator(".jp-OutputArea")

    def upload(self, path, column=None):
        with self.page.expect_file_chooser() as chooser:
            self.upload_box.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)
        expect(self.upload_box).to_contain_text(path.name)
        if column:
            self.pick(column)

    def pick(self, column):
        self.upload_box.locator("select").select_option(label=column)
        expect(self.upload_box).not_to_contain_text("Now pick")

    def run(self, text, command="run-cell"):
        self.cell(text).locator(".cm-line").first.click()
        self.page.evaluate(f"jupyterapp.commands.execute('notebook:{command}').then(() => null)")

    def run_on(self):
        self.run("# YOUR TABLE", "run-all-below")


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    """Every test starts with an upload, so they can share one page and one kernel."""
    folder = tmp_path_factory.mktemp("course")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=CELLS, metadata=kernel), folder / "upload.ipynb")
    # With JupyterLab's own settings, since they decide how it scrolls.
    with browser.jupyter_lab(folder, {}) as address, browser.chromium() as chromium:
        page = chromium.new_page(viewport={"width": 1300, "height": 900})
        browser.open_notebook(page, address("upload.ipynb"))
        page.set_default_timeout(60_000)
        learner = Learner(page)
        learner.run("mine = Workbench()")
        yield learner


def test_no_result_outlives_its_file(learner, tmp_path):
    learner.upload(write_table(tmp_path / "first.csv", [40, 9], NAMES), "größe <$>")
    learner.run_on()
    for cell in LATER_CELLS:
        learner.cell(cell).scroll_into_view_if_needed()
        expect(learner.output(cell)).to_contain_text("first.csv")
    expect(learner.page.locator(ERROR)).to_have_count(0)
    expect(learner.page.get_by_text("Out of date: the")).to_have_count(0)

    learner.upload(write_table(tmp_path / "second.csv", [30, 8]), "größe <$>")
    learner.run("# YOUR TABLE")
    expect(learner.output("# YOUR TABLE")).to_contain_text("second.csv")
    expect(learner.output("# YOUR TABLE")).not_to_contain_text("Out of date")
    for cell in LATER_CELLS:
        learner.cell(cell).scroll_into_view_if_needed()
        expect(learner.output(cell).locator(".alert-warning")).to_contain_text("Out of date")

    learner.upload(datasets.path("glass.csv"), "RI")
    expect(learner.upload_box.get_by_role("alert")).to_contain_text("'RI'")
    for cell in ["# YOUR TABLE", *LATER_CELLS]:
        learner.run(cell)
        expect(learner.output(cell).locator(ERROR)).to_contain_text("glass.csv")
        expect(learner.output(cell)).not_to_contain_text("first.csv")


def test_a_file_that_is_too_large_is_refused_and_the_button_lives_on(learner, tmp_path):
    names, row = b"a,b,c,d,e,f,g,h,kind\n", b"0.123456789," * 8 + b"yes\n"
    (large := tmp_path / "large.csv").write_bytes(names + row * (12_000_000 // len(row)))
    learner.upload(large)
    expect(learner.upload_box.get_by_role("alert")).to_contain_text("too large")
    learner.run_on()
    expect(learner.output("# YOUR TABLE").locator(ERROR)).to_contain_text("Use PATH")

    (largest := tmp_path / "just fits.csv").write_bytes(names + row * (MAX_BYTES // len(row) - 1))
    learner.upload(largest)
    expect(learner.upload_box).to_contain_text("Now pick its column")


def test_a_forgotten_column_is_pointed_out_in_view_with_a_preview(learner, tmp_path):
    path = write_table(tmp_path / "from a Mac.csv", [30, 8], NAMES)
    path.write_bytes(path.read_text(encoding="utf-8").encode("mac_roman"))
    learner.upload(path)
    learner.run_on()
    message = learner.output("# YOUR TABLE").locator(ERROR)
    expect(message).to_contain_text("Pick the column")
    expect(message).not_to_contain_text("Traceback")
    learner.page.wait_for_timeout(1500)  # JupyterLab scrolls too, and must not have the last word
    expect(message).to_be_in_viewport()
    expect(learner.upload_box.get_by_role("alert")).to_be_in_viewport()

    learner.upload_box.get_by_label("encoding").fill("mac_roman")
    learner.page.keyboard.press("Enter")
    expect(learner.upload_box.locator("th").last).to_have_text("größe <$>")
    learner.pick("größe <$>")
    learner.run_on()
    learner.cell("print(mine.script").scroll_into_view_if_needed()
    expect(learner.output("print(mine.script")).to_contain_text("encoding='mac_roman'")
