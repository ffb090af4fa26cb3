"""A run that is killed, interrupted or overlapped loses nothing."""

import multiprocessing
import os
import re
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import psutil
import pytest
from sqlalchemy import Engine, event

from course_tools import cli
from course_tools.classroom import grade_command
from course_tools.classroom.grade_command import grade
from course_tools.errors import CourseError
from tests.course_tools.classroom.classes import (
    add_to_quiz,
    answer_quiz,
    autograded,
    by_hand,
    contents,
    make_quiz,
    mark_by_hand,
    not_run,
    remove_from_quiz,
    rows,
    sql,
    written,
)
from tests.released.class_folder import open_gradebook

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="Sends POSIX signals."),
]
ON_THE_OLD_TEST = "cell_id IN (SELECT id FROM base_cell WHERE name = 'old')"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """Graded and marked by hand; then the master gained a test, and lost one with a mark on it."""
    folder = make_quiz(tmp_path_factory.mktemp("class"), written("why"), autograded("pass", "old"))
    for student in ("Ann", "Ben"):
        answer_quiz(folder, student, "x + x", why="Because.")
    with patch.object(grade_command, "run", not_run):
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
    with patch.object(grade_command, "run", not_run):
        status = cli.main(["grade", str(folder)])
    log.write_text(" ".join(steps))
    sys.exit(status)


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
        assert process.exitcode == (0 if not last else 130 if how == "SIGINT" else -9)
        return folder

    before, after = state(template), state(attempt(0))
    assert before["gradebook"] != after["gradebook"]
    steps = (tmp_path / "steps").read_text().split()
    first_move = steps.index("os.rename", steps.index("COMMIT")) + 1
    writes = [n for n, step in enumerate(steps, 1) if step in ("INSERT", "UPDATE", "DELETE")]
    moments = {*range(1, len(steps), len(steps) // 6), *writes[::4]}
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
            with patch.object(grade_command, "run", not_run):
                grade(folder)
            assert state(folder) == after, last


@pytest.fixture
def running(template, tmp_path):
    """The real command, whose kernel loops in Ben's answer until the file `waiting` is deleted."""
    folder = shutil.copytree(template, tmp_path / "class")
    loop = "import os\nopen('waiting', 'w')\nwhile os.path.exists('waiting'): pass"
    answer_quiz(folder, "Ben", f"x + x\n{loop}", why="Because.")
    command = "import sys, signal; signal.signal(2, signal.default_int_handler); "
    command += "from course_tools.cli import main; sys.exit(main())"
    scratch = Path(mkdtemp())  # tmp_path is too long for the kernel's sockets.
    arguments = [sys.executable, "-c", command, "grade", folder, "--timeout=600"]
    process = psutil.Popen(arguments, env=os.environ | {"TMPDIR": str(scratch)})
    kernels = []
    try:
        while not (waiting := next(scratch.glob("*/work/waiting"), None)):
            assert process.poll() is None
            time.sleep(0.1)
        kernels = process.children()
        yield folder, process, kernels, waiting
    finally:
        for each in [process, *kernels]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        shutil.rmtree(scratch, ignore_errors=True)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_looping_cell_ends_with_the_run(template, running, how):
    folder, process, kernels, _ = running
    process.send_signal(signal.Signals[how])
    # Far less than the cell's limit, which a run that waited for it would reach.
    assert process.wait(60) == (130 if how == "SIGINT" else -9)
    assert kernels
    for _ in range(600):
        if any(map(is_running, kernels)):
            time.sleep(0.1)
    assert not any(map(is_running, kernels))
    assert (state(folder), by_hand(folder)) == (state(template), by_hand(template))


def test_a_second_run_is_turned_away_and_marking_goes_on(running):
    folder, process, _, waiting = running
    with pytest.raises(CourseError, match="Another run is working"):
        grade(folder)
    with open_gradebook(folder) as formgrader:  # It keeps one connection, as Formgrader does.
        mark = formgrader.find_grade("why", "quiz", "quiz", "Ben")
        mark.manual_score = 2
        formgrader.db.commit()
        waiting.unlink()
        assert process.wait(120) == 0
        assert [row["score"] for row in rows(folder).values()] == ["9.5", "7.0"]
        mark.manual_score = 3
        formgrader.db.commit()
    assert (3,) in sql(folder, "SELECT manual_score FROM grade")
