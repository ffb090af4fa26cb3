"""A run that is killed, interrupted or overlapped loses nothing."""

import multiprocessing
import os
import re
import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from threading import Event

import psutil
import pytest
from sqlalchemy import Engine, event

from course_tools import cli
from course_tools.classroom.grade_command import grade
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    by_hand,
    contents,
    fake_kernel,
    mark_by_hand,
    not_run,
    remove_from_quiz,
    rows,
    sql,
    wait_until_dead,
)
from tests.released.class_folder import open_gradebook

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Sends POSIX signals.")
EXIT_STATUS = {"SIGINT": 130, "SIGKILL": -9}
ON_THE_OLD_TEST = "cell_id IN (SELECT id FROM base_cell WHERE name = 'old')"


@pytest.fixture(scope="module")
def template(template, tmp_path_factory):
    """Graded and marked by hand; then the master gained a test, and lost one with a mark on it."""
    folder = shutil.copytree(template, tmp_path_factory.mktemp("changed") / "class")
    add_to_quiz(folder, autograded("pass", "old"))
    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, "x + x", why="Because.")
    with fake_kernel():
        grade(folder)
    mark_by_hand(folder, "Ann")
    sql(folder, f"UPDATE grade SET manual_score = 0 WHERE {ON_THE_OLD_TEST}")
    remove_from_quiz(folder, "old")
    add_to_quiz(folder, autograded("pass", "new", 2))
    return folder


def state(folder):
    """The gradebook's scores, and every file that a run writes."""
    assert sql(folder, "PRAGMA integrity_check") == [("ok",)]
    scores = "SELECT name, auto_score FROM grade LEFT JOIN base_cell ON cell_id = base_cell.id"
    files = {path.relative_to(folder).as_posix(): data for path, data in contents(folder).items()}
    written = ("feedback", "autograded", "grades.csv", "report.txt")
    files = {name: data for name, data in files.items() if name.startswith(written)}
    # Its lines on what has changed depend on the run before, and one names the time.
    files["report.txt"] = re.sub(rb".*(Changed|[Rr]emoved).*\n", b"", files["report.txt"])
    return {"gradebook": sorted(sql(folder, scores), key=str), **files}


def grade_until(folder, last, how, log):
    """Send this process a signal at the step numbered `last`, of those that use the folder."""
    steps = []

    def step(kind):
        steps.append(kind)
        if len(steps) == last:
            os.kill(os.getpid(), how)

    def on_audit(name, arguments):
        if name in ("open", "os.rename") and str(arguments[0]).startswith(str(folder)):
            step(name)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(on_audit)
    event.listen(Engine, "after_cursor_execute", lambda *call: step(call[2].split()[0]))
    event.listen(Engine, "commit", lambda _: step("COMMIT"))
    with fake_kernel():
        status = cli.main(["grade", str(folder)])
    log.write_text(" ".join(steps))
    sys.exit(status)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_run_is_all_or_nothing_whenever_it_dies(template, tmp_path, how):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])

    def attempt(last):
        folder = shutil.copytree(template, tmp_path / f"class {last}")
        arguments = folder, last, signal.Signals[how], tmp_path / "steps"
        process = processes.Process(target=grade_until, args=arguments)
        process.start()
        process.join(120)
        assert process.exitcode == (EXIT_STATUS[how] if last else 0)
        return folder

    before, after = state(template), state(attempt(0))
    assert before["gradebook"] != after["gradebook"]
    steps = (tmp_path / "steps").read_text().split()
    first_move = steps.index("os.rename", steps.index("COMMIT")) + 1
    writes = [n for n, step in enumerate(steps, 1) if step in ("INSERT", "UPDATE", "DELETE")]
    moments = {*range(1, len(steps), len(steps) // 4), *writes[::6]}
    for last in sorted({*moments, *range(first_move - 3, first_move + 3)}):
        folder = attempt(last)
        assert by_hand(folder) == by_hand(template), last
        left = state(folder)
        if left["gradebook"] != before["gradebook"]:
            assert "your mark on cell old was 0.0" in (folder / "changes.txt").read_text(), last
            assert list(folder.glob("gradebook-*.db")), last
        if how == "SIGKILL" and last >= first_move:  # Files move one by one, each of them whole.
            assert all(left[name] in (before[name], after[name]) for name in after), last
        else:
            assert left in (before, after), last
        if left != after and last >= first_move - 1:
            with fake_kernel():
                grade(folder)
            assert state(folder) == after, last


@pytest.fixture
def running(template, tmp_path):
    """The real command, whose kernel loops in Ben's answer."""
    folder = shutil.copytree(template, tmp_path / "class")
    loop = "open('waiting', 'w')\nwhile True: pass"
    shutil.rmtree(folder / "submitted/Ann")
    answer_quiz(folder, "Ben", f"x + x\n{loop}", why="Because.")
    command = "import sys, signal; signal.signal(2, signal.default_int_handler); "
    command += "from course_tools.cli import main; sys.exit(main())"
    scratch = Path(mkdtemp())  # tmp_path is too long for the kernel's sockets.
    arguments = [sys.executable, "-c", command, "grade", folder, "--timeout=600"]
    process = psutil.Popen(arguments, env=os.environ | {"TMPDIR": str(scratch)})
    kernels = []
    try:
        while not any(scratch.glob("*/work/waiting")):
            assert process.poll() is None
            time.sleep(0.1)
        kernels = process.children()
        yield folder, process, kernels
    finally:
        for each in [process, *kernels]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        shutil.rmtree(scratch, ignore_errors=True)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_looping_cell_ends_with_the_run(template, running, how):
    folder, process, kernels = running
    process.send_signal(signal.Signals[how])
    # Far less than the cell's limit, which a run that waited for it would reach.
    assert process.wait(60) == EXIT_STATUS[how]
    assert kernels
    for kernel in kernels:
        wait_until_dead(kernel.pid)
    assert (state(folder), by_hand(folder)) == (state(template), by_hand(template))


def test_a_second_run_is_turned_away_and_marking_goes_on(folder):
    started = Event()
    may_end = Event()

    def waits(notebook, *_):
        started.set()
        assert may_end.wait(120)
        return not_run(notebook)

    # Formgrader keeps one connection open.
    with fake_kernel(waits), ThreadPoolExecutor() as pool, open_gradebook(folder) as formgrader:
        first_run = pool.submit(grade, folder)
        assert started.wait(120)
        with pytest.raises(CourseError, match="Another run is working"):
            grade(folder)
        mark = formgrader.find_grade("why", "quiz", "quiz", "Ben")
        mark.manual_score = 2
        formgrader.db.commit()
        may_end.set()
        first_run.result()
        assert [row["score"] for row in rows(folder).values()] == ["9.5", "7.0"]
        mark.manual_score = 3
        formgrader.db.commit()
    assert (3,) in sql(folder, "SELECT manual_score FROM grade")
