"""What a playground takes up again when its cell is run, as the kernel sees it."""

import json
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from IPython.core.events import EventManager, available_events

from helpers.playground import Playground, cells
from helpers.playground.work import KEY

START = [[-2, 0, 0], [2, 0, 1]]
BUILT = [*START, [0, 3, 1]]
PASTED = [[0, 1, 1], [0, -1, 0], [5, 5, 0]]


class Notebook:
    """Stands in for the kernel's shell, and for the front end that sends it requests."""

    def __init__(self):
        self.user_ns, self.request = {}, {}
        self.kernel = SimpleNamespace(get_parent=lambda: self.request)
        self.events = EventManager(self, available_events)

    def run(self, code=lambda: None, cell="a", kept=None):
        metadata = {"cellId": cell} | ({KEY: kept} if kept else {})
        self.request = {"header": {"msg_id": uuid4().hex}, "metadata": metadata if cell else {}}
        result = code()
        for callback in self.events.callbacks["post_run_cell"]:
            callback(None)
        return result

    def paste(self, rows, name="mine"):
        self.user_ns[name] = {"X": [row[:2] for row in rows], "y": [row[2] for row in rows]}
        self.run(cell="answer")

    def restart(self):
        self.user_ns.clear()
        cells._latest.clear()


@pytest.fixture
def notebook(monkeypatch):
    notebook = Notebook()
    monkeypatch.setattr(cells, "_shell", lambda: notebook)
    monkeypatch.setattr(cells, "_latest", {})
    return notebook


def make(rows=START, variable="mine", **options):
    return Playground([r[:2] for r in rows], [r[2] for r in rows], variable=variable, **options)


def add(playground, point=BUILT[-1], **settings):
    """As a view does it. Returns what the view would keep in the cell."""
    work = playground._work
    points = work.state["points"]
    state = {"points": [*points, point], "settings": work.state["settings"] | settings}
    steps = {"undo": [*work.steps["undo"], [len(points), 1, []]], "redo": []}
    request = {"ticket": "t", "state": state, "steps": steps, "edits": work.edits + 1}
    playground._widget._answer(None, request, [])
    return {str(playground._place["slot"]): work.as_json()}


def rows(playground):
    return np.column_stack([playground.X, playground.y]).tolist()


def undone(playground):
    points, (at, count, put) = rows(playground), playground._work.steps["undo"][-1]
    return points[:at] + put + points[at + count :]


def test_a_restart_takes_up_the_cell_s_work_and_the_stored_output_shows_none_of_it(notebook):
    first = notebook.run(make)
    data, metadata = first._repr_mimebundle_()
    kept = add(first, C=10.0)
    notebook.restart()
    again = notebook.run(make, kept=kept)
    assert (rows(again), undone(again)) == (BUILT, START)
    assert json.loads(again._widget.shown)["settings"]["C"] == 10
    assert again._repr_mimebundle_()[0]["image/png"] == data["image/png"]
    assert again._repr_mimebundle_()[1] == metadata


def test_an_editor_that_keeps_nothing_in_the_cell_still_survives_a_rerun(notebook):
    add(notebook.run(make))
    assert rows(notebook.run(make)) == BUILT


def test_the_newer_of_the_cell_s_work_and_the_kernel_s_is_taken_up(notebook):
    playground = notebook.run(make)
    older, newer = add(playground), add(playground, [1, 1, 0])
    assert rows(notebook.run(make, kept=older)) == [*BUILT, [1, 1, 0]]
    notebook.restart()
    assert rows(notebook.run(make, kept=older)) == BUILT
    assert rows(notebook.run(make, kept=newer)) == [*BUILT, [1, 1, 0]]


def test_a_program_that_runs_the_notebook_always_gets_the_start(notebook):
    add(notebook.run(make))
    playground = notebook.run(make, cell=None)
    notebook.paste(PASTED)
    assert rows(playground) == START


def test_playgrounds_with_the_same_arguments_keep_their_own_points(notebook):
    def two():
        return make(), make()

    kept = add(notebook.run(two)[1])
    assert rows(notebook.run(make, cell="b")) == START
    notebook.restart()
    assert [*map(rows, notebook.run(two, kept=kept))] == [START, BUILT]


def test_an_edited_cell_has_its_way_and_the_construction_is_one_undo_back(notebook):
    kept = add(notebook.run(make), C=10.0, gamma=2.0)
    edited = notebook.run(lambda: make(PASTED, C=5), kept=kept)
    assert (rows(edited), undone(edited)) == (PASTED, BUILT)
    assert [edited._work.state["settings"][name] for name in ("C", "gamma")] == [5, 2]
    fixed = notebook.run(lambda: make(controls=[]), kept=kept)
    assert rows(fixed) == BUILT and fixed._work.state["settings"]["C"] == 1


def test_an_edited_cell_that_nobody_played_in_has_nothing_to_undo(notebook):
    notebook.run(make)
    edited = notebook.run(lambda: make(PASTED))
    assert rows(edited) == PASTED and not edited._work.steps["undo"] and not edited._work.news


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:-5],
        lambda text: "[]",
        lambda text: 7,
        lambda text: text.replace("[0, 3, 1]", "[0, 3, 2]"),
        lambda text: text.replace("[0, 3, 1]", "[NaN, 3, 1]"),
        lambda text: text.replace("[2, 1, []]", "[2, 1]"),
    ],
)
def test_kept_work_that_does_not_fit_gives_the_start_and_says_so(notebook, spoil):
    kept = {"0": spoil(add(notebook.run(make))["0"])}
    notebook.restart()
    playground = notebook.run(make, kept=kept)
    assert rows(playground) == START and "do not fit" in playground._work.news


def test_a_pasted_answer_opens_once_and_later_work_outlasts_run_all(notebook):
    playground = notebook.run(make)
    add(playground)
    notebook.paste(PASTED)
    assert json.loads(playground._widget.shown)["points"] == PASTED
    assert undone(playground) == BUILT
    kept = add(playground)
    notebook.restart()
    playground = notebook.run(make, kept=kept)
    notebook.paste(PASTED)
    assert rows(playground) == [*PASTED, BUILT[-1]]


def test_running_an_answer_that_was_copied_a_few_moves_ago_takes_no_move_back(notebook):
    playground = notebook.run(make)
    add(playground)
    add(playground, [1, 1, 0])
    notebook.paste(BUILT)
    assert rows(playground) == [*BUILT, [1, 1, 0]]


@pytest.mark.parametrize(
    "value",
    [..., {}, {"X": ..., "y": ...}, {"X": [[0, 0]], "y": [7]}, {"X": [[0, 0, 0]], "y": [0]}],
)
def test_a_variable_that_holds_no_points_for_it_is_left_alone(notebook, value):
    notebook.user_ns["mine"] = value
    assert rows(notebook.run(make)) == START


def test_the_name_that_all_playgrounds_share_moves_none_of_them(notebook):
    playground = notebook.run(lambda: make(variable="points"))
    notebook.paste(PASTED, "points")
    assert rows(playground) == START
