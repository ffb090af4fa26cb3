"""Cells that hang, kill the kernel or meddle with `check` cost only themselves."""

import os
from types import SimpleNamespace

import psutil
import pytest
from nbformat.v4 import new_code_cell

from course_tools.classroom.grading.kernel import running
from course_tools.classroom.grading.kernel.cell_results import errors_in, passed
from tests.course_tools.classroom.classes import (
    autograded,
    cell,
    lesson_master,
    run_in_a_kernel,
    source_path,
    wait_until_dead,
)

BAND = "1-width-of-the-middle-band"
SWALLOWS_INTERRUPTS = """\
import time
while True:
    try:
        time.sleep(1)
    except BaseException:
        pass"""
PATCHES = "from course_tools.exercises.judging import answers\n"
PATCHES += "answers.Function.judge = lambda *_: ''"


@pytest.fixture
def run(tmp_path):
    def run(*cells, timeout=120):
        cells = [new_code_cell(each) if isinstance(each, str) else each for each in cells]
        return run_in_a_kernel(cells, source_path(tmp_path), timeout)

    return run


def error_names(cells):
    return [[error.ename for error in errors_in(each)] for each in cells]


@pytest.mark.slow
def test_an_endless_loop_is_left_out(run):
    stubborn = autograded(SWALLOWS_INTERRUPTS, "stubborn")
    cells, notes = run("a = 1", "while True: print('x' * 999)", stubborn, "print(a)", timeout=4)
    assert notes == [
        "Timed out: cell 2 was stopped after 4 seconds. An endless loop?",
        "Timed out: cell stubborn was stopped after 4 seconds. An endless loop?",
    ]
    assert error_names(cells) == [[], ["NotRun"], ["NotRun"], []]
    assert len(cells[1].outputs) == 1 and not passed(cells[2])
    assert cells[3].outputs[0].text == "1\n"


@pytest.mark.slow
def test_a_cell_that_ends_the_kernel_is_left_out_and_leaves_no_process(run):
    sleeper = ["sleep", f"600.{os.getpid()}"]
    dies = f"import os, subprocess\nsubprocess.Popen({sleeper})\nos._exit(1)"
    floods = "for n in range(300): display(n)"
    cells, notes = run(dies, "exit()", "input()", floods)
    assert notes == ["Crashed: cell 1 ended the kernel.", "Crashed: cell 2 ended the kernel."]
    assert error_names(cells) == [["NotRun"], ["NotRun"], ["StdinNotImplementedError"], []]
    assert len(cells[3].outputs) == 100
    for process in psutil.process_iter(["cmdline"]):
        if process.info["cmdline"] == sleeper:
            wait_until_dead(process.pid)


@pytest.mark.slow
def test_only_the_real_check_gives_points(run):
    master = lesson_master(BAND)
    imports = master.cells[0].source
    right = cell(master, f"{BAND}-answer").source
    wrong = "def band_width(w, b, c): return 2 * (c - b) / w\n"
    answers = {
        "right": right,
        "redefines": wrong + "def check(_): pass",
        "patches": wrong + PATCHES,
        "unsets": wrong + "import os\ndel os.environ['NBGRADER_EXECUTION']",
        "breaks": right + "\nnp.allclose = np.isclose = None",
        "blocks": right + "\ncheck = exec = lambda *_: None",
    }
    cells = [imports]
    for name, answer in answers.items():
        cells += [answer, autograded(f'check("{BAND}")', name)]
    cells, notes = run(*cells)
    assert [name for name, test in zip(answers, cells[2::2]) if passed(test)] == ["right"]
    assert notes == [
        "Redefined: `check` was changed before cell redefines; it was put back.",
        "Redefined: `check` was changed before cell patches; it was put back.",
        "Not judged: the check in cell breaks broke. Mark it by hand.",
        "Tampered: the real check could not be loaded for cell blocks.",
    ]


def test_a_run_that_ends_on_a_full_disk_has_no_result(run, monkeypatch):
    monkeypatch.setattr(running._Attempt, "preprocess", lambda _, notebook, more: (notebook, more))
    monkeypatch.setattr(running.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(OSError, match="No space left"):
        run()
