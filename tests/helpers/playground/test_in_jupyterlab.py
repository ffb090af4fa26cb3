"""The playground in real JupyterLab: by mouse, keyboard and touch, and once its kernel is gone."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import chromium, open_notebook, run_all, save, wait_for_kernel
from harness.lite import insert, run_cells, write
from harness.playground import LAPTOP, Hand, fling, served
from harness.references import ReferenceSVM

pytestmark = pytest.mark.browser

NOTEBOOK = "jupyterapp.shell.currentWidget"
START = [[-2, 0, 0], [2, 0, 1]]
NAMES = ["cat", "<b>dog</b>", "hen", "owl"]
CELL = f"""playground = Playground(
    [[-2, 0], [2, 0]], [0, 1], names={NAMES}, xlim=(-6, 6), ylim=(-4, 4),
    variable="mine", alt="Two points.",
)
playground"""


@pytest.fixture(scope="module")
def page():
    with served(CELL, "playground") as address, chromium() as browser:
        permissions = ["clipboard-read", "clipboard-write"]
        page = browser.new_page(viewport=LAPTOP, permissions=permissions)
        open_notebook(page, address)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


@pytest.fixture
def hand(page):
    """Each test has new cells, since a cell remembers its points."""
    page.set_viewport_size(LAPTOP)
    page.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCellRange(1, 3)")
    insert(page, 1, CELL)
    insert(page, 2, "playground")
    run_all(page)
    hand = Hand(page, 1)
    assert points(page) == START
    return hand


def python(page, expression):
    reply = page.evaluate(
        """async (value) => {
          const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
          const request = {code: "", silent: true, user_expressions: {value}};
          return (await kernel.requestExecute(request).done).content.user_expressions.value;
        }""",
        expression,
    )
    return reply["data"]["text/plain"]


def points(page):
    return json.loads(python(page, "np.column_stack([playground.X, playground.y]).tolist()"))


def near(rows):
    return pytest.approx(np.array(rows), abs=0.04)


def test_the_mouse_adds_moves_and_removes_points(page, hand):
    hand.choose(NAMES[1])
    hand.click(3, 2)
    hand.drag((2, 0), (0, -1))
    moved = [START[0], [0, -1, 1], [3, 2, 1]]
    assert points(page) == near(moved)
    hand.press("Remove")
    assert points(page) == near(moved[::2])
    hand.press("Clear")
    assert points(page) == []
    expect(hand.stage).to_contain_text("No points")
    hand.press("Undo")
    hand.press("Undo")
    assert points(page) == near(moved)
    hand.press("Undo")
    assert points(page) == near([*START, [3, 2, 1]])

    page.keyboard.down("Shift")
    hand.drag((3, 2), (-1.9, 0.15))
    page.keyboard.up("Shift")
    expect(hand.stage).to_contain_text("Equal points at (−2, 0)")


def test_what_is_drawn_is_scikit_learn_s_fit(page, hand):
    hand.click(-4, 2)
    hand.click(1.5, -1)  # a cat among the dogs
    hand.choose(NAMES[1])
    hand.click(4, 1)
    hand.click(3, -2.5)
    hand.click(0, -2)
    table = np.array(points(page))
    X, y = table[:, :2], table[:, 2]
    svm = ReferenceSVM(X, y)
    scale = hand.stage.bounding_box()["width"] / 12

    def as_places(pixels):
        return (np.reshape(pixels, (-1, 2)) / scale - (6, 4)) * (1, -1)

    places = np.random.default_rng(0).uniform((-6, -4), (6, 4), (200, 2))
    shaded = hand.stage.locator(".pg-region").last.evaluate(
        "(path, pixels) => pixels.map((pixel) => path.isPointInFill(new DOMPoint(...pixel)))",
        ((places * (1, -1) + (6, 4)) * scale).tolist(),
    )
    assert shaded == (svm.score(places) > 0).tolist()
    edges = re.findall(r"[^ML,]+", hand.stage.locator(".pg-edge").get_attribute("d"))
    assert svm.score(as_places(np.array(edges, float))) == pytest.approx([-1, -1, 1, 1], abs=0.01)

    assert 0 < np.count_nonzero(svm.slack) < np.count_nonzero(svm.alpha) < len(y)
    for ring, ringed in {".pg-support": svm.alpha > 0, ".pg-paying": svm.slack > 0}.items():
        pixels = hand.stage.locator(ring).evaluate_all(
            "dots => dots.map((dot) => dot.transform.baseVal[0].matrix).map(({e, f}) => [e, f])"
        )
        assert sorted(as_places(pixels).tolist()) == near(sorted(X[ringed].tolist()))

    for k in (0, 1):
        recall = np.mean(svm.margins[y == k] > 0)
        cells = hand.view.get_by_role("row").filter(has_text=NAMES[k]).locator("td")
        expect(cells).to_have_text([str(np.sum(y == k)), f"{recall:.3f}"])
    lines = hand.view.locator(".pg-numbers div").all_text_contents()
    numbers = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}
    expected = {
        "objective": svm.objective,
        "support vectors": np.count_nonzero(svm.alpha),
        "total slack": svm.slack.sum(),
        "margin width": 2 / np.hypot(*svm.w),
    }
    assert numbers == pytest.approx(expected, rel=1e-3)

    hand.click(1.5, -1)
    said = re.search(r"ξ = ([\d.]+), α = ([\d.]+)\.", hand.view.locator(".pg-hint").inner_text())
    assert [*map(float, said.groups())] == pytest.approx([svm.slack[3], svm.alpha[3]], abs=2e-3)


def test_the_keyboard_does_it_all_and_leaves_the_notebook_alone(page, hand):
    hand.stage.focus()
    hand.type("3", "Shift+ArrowUp", "ArrowRight", "Enter")
    assert points(page) == [*START, [0.1, 1, 2]]
    hand.type("n", "Shift+ArrowLeft", "ArrowDown")
    assert points(page)[0] == [-3, -0.1, 0]
    expect(hand.view.get_by_role("status")).to_contain_text("Point 1, cat, at (−3, −0.1)")
    expect(hand.view.get_by_role("status")).to_contain_text("Recall of hen 1.000")
    hand.type("p", "Delete")
    assert points(page) == [[-3, -0.1, 0], START[1]]
    hand.type("Control+z", "Control+z", "5", "x")
    assert points(page) == [*START, [0.1, 1, 2]]
    expect(hand.stage).to_be_focused()
    expect(page.locator(".jp-CodeCell")).to_have_count(3)


def test_a_picked_point_changes_class_only_when_asked(page, hand):
    hand.click(0, 2)
    hand.choose(NAMES[2])
    assert points(page) == near([*START, [0, 2, 0]])
    hand.press("Change class")
    assert points(page) == near([*START, [0, 2, 1]])
    hand.type("c", "c", "c", "Control+z")
    assert points(page) == near([*START, [0, 2, 3]])


def test_the_keys_work_whichever_part_was_clicked_last(page, hand):
    hand.click(2, 0)
    hand.press("Remove")
    hand.type("Control+z")
    assert points(page) == START
    for redo in ("Control+y", "Control+Shift+Z"):
        hand.type(redo)
        assert points(page) == START[:1]
        hand.view.locator(".pg-title").click()
        hand.type("Control+z")
        assert points(page) == START
    hand.click(-2, 0)
    hand.choose(NAMES[2])
    hand.type("Delete")
    assert points(page) == START[1:]
    hand.view.get_by_role("button", name="Redo").click(force=True)  # which is greyed out
    hand.slider("C").press("Control+z")
    hand.settle()
    assert points(page) == START
    assert not page.evaluate(f"{NOTEBOOK}.content.widgets[1].inputHidden")


def test_a_construction_and_its_undo_survive_a_rerun_and_reset_is_a_button(page, hand):
    hand.slider("C").press("End")
    hand.click(-3, 2)
    hand.drag((2, 0), (3, -1))
    built = [START[0], [3, -1, 1], [-3, 2, 0]]
    page.keyboard.press("Shift+Enter")
    expect(hand.view).to_contain_text("as you left it")
    expect(hand.slider("C")).to_have_attribute("aria-valuetext", "∞")
    assert points(page) == near(built)

    hand.press("Reset")
    assert points(page) == START
    expect(hand.slider("C")).to_have_attribute("aria-valuetext", "1")
    hand.press("Undo")
    assert points(page) == near(built)
    write(page, 1, CELL.replace("[2, 0]]", "[1, 1]]"))
    run_cells(page, 1)
    assert points(page) == [START[0], [1, 1, 1]]
    expect(hand.view).to_contain_text("now starts with other points")
    hand.press("Undo")
    hand.press("Undo")
    assert points(page) == near([*START, [-3, 2, 0]])

    write(page, 2, "mine = {'X': [[0, 1], [0, -1], [4, 0]], 'y': [0, 1, 3]}")
    run_cells(page, 2)
    expect(hand.view).to_contain_text("These are the points of mine")
    assert points(page) == [[0, 1, 0], [0, -1, 1], [4, 0, 3]]
    write(page, 2, "del mine")
    run_cells(page, 2)
    hand.press("Undo")
    assert points(page) == near([*START, [-3, 2, 0]])


def test_the_controls_have_names_and_change_the_model(page, hand):
    hand.click(4, 0)
    hand.slider("C").press("End")
    expect(hand.slider("C")).to_have_attribute("aria-valuetext", "∞")
    expect(hand.stage).to_contain_text("no hard margin")
    expect(hand.slider("γ")).to_be_disabled()
    hand.choose("RBF")
    expect(hand.stage).not_to_contain_text("no hard margin")
    hand.slider("γ").press("ArrowLeft")
    hand.slider(f"weight of {NAMES[1]}").press("End")
    hand.view.get_by_role("radio", name="hinge", exact=True).press("ArrowRight")
    title = "SVM, squared hinge loss, RBF kernel, C = ∞, γ = 0.5, weights 1:1000:1:1"
    expect(hand.view).to_contain_text(title)
    assert hand.view.locator("b").count() == 0


def test_copied_code_recreates_the_points(page, hand):
    hand.click(1, 3)
    hand.press("Copy as code")
    expect(hand.view).to_contain_text("Copied")
    cell = {}
    exec(page.evaluate("navigator.clipboard.readText()"), cell)
    assert np.column_stack([*cell["mine"].values()]).tolist() == points(page)


def test_a_fast_drag_builds_no_queue_and_a_second_view_follows(page, hand):
    counts = fling(hand, (2, 0), (5, 3), moves=60)
    assert counts["mostOut"] == 1 and counts["sent"] > 1
    assert points(page) == near([START[0], [5, 3, 1]])
    second = Hand(page, 2)
    second.drag((5, 3), (4, -2))
    second.click(0, 0)
    assert points(page) == near([START[0], [4, -2, 1], [0, 0, 0]])
    expect(hand.points).to_have_count(3)


def test_it_fits_a_laptop_and_a_finger_works_it_on_a_phone(page, hand):
    room = page.locator(".jp-WindowedPanel-outer").bounding_box()
    assert hand.view.bounding_box()["height"] < room["height"]

    page.evaluate("jupyterapp.shell.collapseLeft()")
    page.set_viewport_size({"width": 390, "height": 750})
    page.wait_for_function("document.querySelector('.pg').clientWidth < 390")
    hand = Hand(page, 1)
    assert hand.view.evaluate("view => view.scrollWidth <= view.clientWidth")
    hand.stage.scroll_into_view_if_needed()
    hand.touch((0, 2))
    hand.touch((2, 0), (2, -1), (2, -2), (3, -3))
    after = pytest.approx(np.array([START[0], [3, -3, 1], [0, 2, 0]]), abs=0.1)
    assert points(page) == after
    top = hand.stage.bounding_box()["y"]
    hand.touch((-5, -3), (-5, -1), (-5, 1), (-5, 3))  # a swipe on the background
    assert hand.stage.bounding_box()["y"] < top and points(page) == after


def test_the_points_outlast_a_reload_a_restart_and_a_saved_copy(page, hand):
    cell = page.locator(".jp-Cell").nth(1)
    hand.click(0, 1)
    save(page)
    hand.drag((0, 1), (0, 2))  # which only the kernel remembers
    page.reload()
    wait_for_kernel(page)
    expect(Hand(page, 1).points).to_have_count(3)
    run_all(page)
    Hand(page, 1).click(0, -2)
    assert points(page) == near([*START, [0, 2, 0], [0, -2, 0]])

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(cell).to_contain_text("stopped with its kernel")
    page.mouse.click(*hand.pixel(3, 3))
    expect(cell.locator(".pg-stage .pg-point")).to_have_count(4)

    save(page)
    page.reload()
    wait_for_kernel(page)
    expect(cell).to_contain_text("This is a saved copy")
    expect(cell).to_contain_text("points that you placed will come back")
    expect(cell.get_by_role("img", name="Two points. Recall of cat")).to_be_visible()
    run_all(page)
    assert points(page) == near([*START, [0, 2, 0], [0, -2, 0]])
    Hand(page, 1).press("Undo")
    assert points(page) == near([*START, [0, 2, 0]])
