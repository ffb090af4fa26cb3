"""One pass over the site in Firefox and in WebKit. The tests in Chromium go into the details."""

import json
import shutil
from threading import Event

import numpy as np
import pytest
from bs4 import BeautifulSoup
from selenium.webdriver import Keys

from course_tools import adapting
from course_tools.authoring.sittings import sittings
from course_tools.exercises.judging.answers import Value
from course_tools.exercises.judging.exercise import Exercise, exercises_of
from course_tools.site.book import front
from harness import lite
from harness.browser import PANEL
from harness.other_browsers import PROGRAMS, SECONDS, Tab, launched
from harness.serving import served
from helpers.playground.scene import scene

LESSON = "06_class_weighted_svm"  # its first sitting is short, and has a panel and a playground
# With no GPU, JupyterLite's spinners would keep a core from Python.
HEAD = b"""<head>
<style>*, ::before, ::after { animation-iteration-count: 1 !important; }</style>
<script>
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(`${event.reason}`));
</script>"""


@pytest.fixture(scope="module", params=PROGRAMS)
def tab(request, built):
    for program in PROGRAMS[request.param]:
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH (.ci/run installs it on Debian)")
    with launched(request.param) as driver:
        yield Tab(driver)


@pytest.fixture
def python_may_come():
    """While it is cleared, the server holds NumPy back."""
    gate = Event()
    gate.set()
    yield gate
    gate.set()


@pytest.fixture
def site(tab, built, python_may_come):
    def intercept(request):
        path = request.path.partition("?")[0]
        if path.endswith(".whl"):
            python_may_come.wait(SECONDS)
        if path.endswith(".html"):
            page = (built / path[1:]).read_bytes().replace(b"<head>", HEAD, 1)
            return request.answer(page, "text/html; charset=utf-8")

    with served(built, intercept) as address:
        yield address
        errors = tab.run("return window.errors")
        tab.driver.get("about:blank")
    assert errors == []


def move_panel(tab, panel):
    """Its first slider goes to the top, where the page must show that position's frame."""
    data = json.loads(tab.texts(f"{panel} script")[0])
    positions = tab.run(
        "return [...arguments[0].querySelectorAll('input[type=range], :checked')]"
        ".map((input) => Number(input.value))",
        tab.find(panel),
    )
    sizes = [len(texts) for texts in data["texts"]]
    assert positions[0] < sizes[0] - 1
    picture, readout = data["frames"][np.ravel_multi_index([sizes[0] - 1, *positions[1:]], sizes)]

    tab.type(Keys.END, into=f"{panel} input")
    tab.wait("arguments[0].naturalWidth", tab.find(f"{panel} .course-frame[src$='{picture}']"))
    numbers = BeautifulSoup(readout, "html.parser").text
    assert tab.texts(f"{panel} .course-readout")[0] == numbers


def test_a_panel_in_the_book_follows_its_slider(tab, site):
    tab.driver.get(f"{site}/notebooks/{LESSON}.html")
    tab.find("mjx-container")
    move_panel(tab, ".course-panel")


def test_an_answer_is_checked_and_kept(tab, site):
    exercises = [each for each in exercises_of(6) if isinstance(each, Exercise)]
    answers = [answer for each in exercises for answer in each.answers]
    answer = next(a for a in answers if isinstance(a, Value) and np.ndim(a.right) == 0)
    form = f".course-answer[data-name='{answer.name}']"
    page = f"{site}/notebooks/exercises/{LESSON}.html"

    tab.driver.get(page)
    tab.type(f"{answer.right} + 7{Keys.ENTER}", into=f"{form} input")
    tab.find(f"{form} .course-verdict", "Wrong")
    tab.type(Keys.BACKSPACE * len(" + 7") + Keys.ENTER)
    tab.find(f"{form} .course-verdict", "Right")
    tab.driver.get(page)
    tab.find(".course-count", "1 of")


def test_a_deck_turns_and_its_panel_moves(tab, site):
    tab.driver.get(f"{site}/slides/{LESSON}.html")
    tab.wait("window.Reveal?.isReady()")
    tab.find(".math svg")
    tab.type(Keys.RIGHT)
    tab.wait("Reveal.getIndices().h == 1")

    slide = "Reveal.getIndices(arguments[0].closest('section')).h"
    tab.run(f"Reveal.slide({slide})", tab.find(".course-panel"))
    move_panel(tab, ".present .course-panel")
    place = "JSON.stringify(Reveal.getIndices())"
    before = tab.run(f"return {place}")
    tab.type(Keys.PAGE_DOWN)
    tab.wait(f"{place} != arguments[0]", before)


def test_the_playground_refits_and_copies_though_python_is_late(
    tab, site, built_with_pyodide, python_may_come
):
    opening = front.playground()
    python_may_come.clear()
    tab.driver.get(f"{site}/index.html")
    tab.find(".pg-point")
    stage = tab.find(".pg-stage")
    left, right = opening._setup["axes"]["limits"][0]  # the origin is at the centre
    pixels = np.array([1, -1]) * tab.run("return arguments[0].clientWidth", stage) / (right - left)
    moved = opening.X.copy()
    moved[31] = (0, 2.5)
    tab.drag(stage, opening.X[31] * pixels, moved[31] * pixels)
    tab.click(".pg button", "Copy as code")
    # From here on, these browsers would refuse a new request to write to the clipboard.
    tab.wait("!navigator.userActivation.isActive")
    python_may_come.set()
    tab.find(".pg-hint", "into a cell")
    assert tab.texts(".pg-hint") == ["Copied. Paste it into a cell."]

    names = {}
    exec(tab.paste(), names)
    X, y = names[opening._setup["variable"]].values()
    np.testing.assert_allclose(X, moved, atol=0.1)
    points = [[*x, label] for x, label in zip(X, y)]
    native = scene(opening._setup, {"points": points, "settings": opening._state["settings"]})
    assert tab.texts(".pg-results td:last-child") == native["recall"]
    assert tab.texts(".pg-numbers div") == [" ".join(pair) for pair in native["numbers"]]


def test_a_sitting_runs_in_jupyterlite_and_is_saved(tab, site, built_with_pyodide):
    name = f"notebooks/{LESSON}.ipynb"
    stored = next(iter(sittings(adapting.notebook(name))))
    panel = "jupyterapp.shell.currentWidget"
    tab.driver.get(lite.address(site, name))
    tab.wait(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    tab.run(
        f"""const notebook = {panel}.content;
        notebook.activeCellIndex = 0;
        notebook.extendContiguousSelectionTo(arguments[0] - 1);
        jupyterapp.commands.execute("notebook:clear-all-cell-outputs")
            .then(() => jupyterapp.commands.execute("notebook:run-cell"))
            .then(() => (window.hasRun = true))""",
        len(stored),
    )
    tab.wait("window.hasRun")
    cells = json.loads(tab.run(f"return {panel}.model.toString()"))["cells"][: len(stored)]
    assert lite.errors(cells) == []
    assert list(map(lite.printed, cells)) == list(map(lite.printed, stored))

    def reveal(kind):
        position = next(n for n, cell in enumerate(stored) if kind in str(cell.get("outputs")))
        tab.run(f"return {panel}.content.scrollToItem(arguments[0], 'center')", position)

    reveal("course_playground")
    tab.find(".pg-numbers div")
    numbers = tab.texts(".pg-results")
    tab.type(Keys.ENTER, into=".pg-stage")
    tab.wait("arguments[0].textContent != arguments[1]", tab.find(".pg-results"), numbers[0])

    reveal("course_panel")
    tab.find(f"{PANEL} [data-positions]")
    picture = tab.find(f"{PANEL} img")
    before = tab.wait("arguments[0].naturalWidth && arguments[0].src", picture)
    tab.type(Keys.RIGHT, into=f"{PANEL} [role=slider]")
    tab.wait("arguments[0].src != arguments[1] && arguments[0].naturalWidth", picture, before)

    tab.wait("!jupyterapp.status.isDirty")
    # Python reads the browser's storage through the service worker.
    printed = tab.run(
        f"""const [code] = arguments;
        const run = {panel}.sessionContext.session.kernel.requestExecute({{ code }});
        let printed = "";
        run.onIOPub = ({{ content }}) => (printed += content.text ?? content.evalue ?? "");
        return run.done.then(() => printed)""",
        f"import json; cells = json.load(open('{LESSON}.ipynb'))['cells']\n"
        "print([cell['execution_count'] for cell in cells if cell.get('execution_count')])",
    )
    assert printed.strip() == str(list(range(1, sum(c.cell_type == "code" for c in stored) + 1)))
