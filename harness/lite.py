"""The site's live notebooks, for the tests and the benchmark."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.site.live import jupyterlite, links, pyodide


def build(folder, carried):
    """What `course site --pyodide` builds, less the book."""
    pyodide.check(carried)
    pyodide.carry(carried, folder)
    with TemporaryDirectory() as scratch:
        jupyterlite.build(Path(scratch), folder / "lite", carried)
    return folder


def address(site, name, cell=""):
    """Where the book's link to a live notebook leads."""
    return re.search('href="(.*?)"', links.link(name, f"{site}/", cell=cell))[1]


def cells(page):
    """Of the open notebook, as they would be saved."""
    return page.evaluate("jupyterapp.shell.currentWidget.content.model.toJSON().cells")


def run_cells(page, first, last=None):
    """Those from position `first` to `last`, both included."""
    if last is None:
        last = first
    page.evaluate(
        """async ([first, last]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = first;
            notebook.extendContiguousSelectionTo(last);
            await jupyterapp.commands.execute("notebook:run-cell");
        }""",
        [first, last],
    )


def sources(cells):
    return [cell["source"] for cell in cells]


def write(page, position, source):
    page.evaluate(
        """([position, source]) => {
            jupyterapp.shell.currentWidget.model.sharedModel.cells[position].source = source;
        }""",
        [position, source],
    )


def insert(page, position, source):
    page.evaluate(
        """([position, source]) => {
            const { sharedModel } = jupyterapp.shell.currentWidget.model;
            sharedModel.insertCell(position, { cell_type: "code", source });
        }""",
        [position, source],
    )


def run(page, code):
    """In a new first cell. Returns what it printed, and its error if it had one."""
    insert(page, 0, code)
    run_cells(page, 0)
    cell = cells(page)[0]
    return printed(cell) + "".join(errors([cell]))


def reveal(page, position):
    """JupyterLab draws only the cells in view. Returns this one."""
    page.evaluate(
        """async (position) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = position;
            await notebook.scrollToItem(position, "center");
        }""",
        position,
    )
    return page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active")


def printed(cell):
    streams = [out for out in cell.get("outputs", []) if out["output_type"] == "stream"]
    return "".join("".join(stream["text"]) for stream in streams)


def errors(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [f"{out['ename']}: {out['evalue']}" for out in outputs if out["output_type"] == "error"]


def position(page, text):
    """Of the first cell that holds it."""
    return next(n for n, cell in enumerate(cells(page)) if text in cell["source"])


def wait_for_notebook(page, name):
    page.wait_for_function(
        """name => window.jupyterapp?.shell.currentPath == name
            && jupyterapp.shell.currentWidget.isRevealed""",
        arg=name,
        polling=100,
    )


def open_file(page, path):
    page.evaluate("path => void jupyterapp.commands.execute('docmanager:open', { path })", path)
    wait_for_notebook(page, path)


def type_into(page, position, source):
    """In place of what the cell holds."""
    reveal(page, position).locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def wait_until_saved(page):
    """Gives up long before the two minutes after which JupyterLab itself would save."""
    page.wait_for_function("!jupyterapp.status.isDirty", polling=100, timeout=40_000)


def saved_paths(page):
    """Of the files that the browser holds, and that hide any published ones."""
    storage = "jupyterapp.serviceManager.contents._defaultDrive.storage"
    return page.evaluate(f"{storage}.then(files => files.keys())")


def stored(page, path):
    """What the file holds: the browser's copy if it has one, or else the published one."""
    get = """path => jupyterapp.serviceManager.contents.get(path, {content: true})
        .then(file => JSON.stringify(file.content))"""
    return json.loads(page.evaluate(get, path))


def store(page, path, text):
    """Saves a file in the browser."""
    page.evaluate(
        """async ([path, content]) => {
            const file = { type: "file", format: "text", content };
            await jupyterapp.serviceManager.contents.save(path, file);
        }""",
        [path, text],
    )


@contextmanager
def storage_full(page):
    contents = "jupyterapp.serviceManager.contents"
    page.evaluate(f"void ({contents}.save = () => Promise.reject(Error('Full')))")
    try:
        yield
    finally:
        page.evaluate(f"delete {contents}.save")


def refuse_python(request):
    """For `served`. A start of Python takes five times as long as JupyterLite's own."""
    if f"/{pyodide.FOLDER}/" in request.path:
        return request.answer(b"", "text/plain", 403)


def note_prompts(context):
    """Returns the list to which each of the browser's own prompts is added, and then accepted."""
    prompts = []

    def accept(prompt):
        prompts.append(prompt.type)
        prompt.accept()

    context.on("dialog", accept)
    return prompts
