"""`course mark`: open the marking screen on one assignment."""

import shlex
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DatabaseError

from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.sources import read_sources, require_assignment
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.grading.autograde import stored_results
from course_tools.classroom.grading.class_work import read_class_work
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.submissions import find_submissions
from course_tools.classroom.marking.desk import Desk
from course_tools.classroom.marking.jupyter_app import listening
from course_tools.classroom.returning import reports
from course_tools.classroom.returning.saving import save_results
from course_tools.errors import CourseError


def mark(
    folder: Path, assignment: str, *, no_browser: bool = False, port: int | None = None
) -> None:
    """Serves the screen until Ctrl-C, and then puts the marks in the tables and the feedback."""
    if port is not None and not 0 < port < 2**16:
        raise CourseError(f"The port must be from 1 to 65535, and is {port}.")
    require_assignment(folder, assignment)
    desk = Desk(folder, assignment)
    handed_in, ungraded = _count_work(folder, assignment)
    if not _has_answers(desk):
        if not handed_in:
            raise CourseError(
                f"Nobody has handed in {assignment}. Run `course collect`, then `course grade`."
            )
        raise CourseError(f"{assignment} is not graded yet. Run {_grade(folder)} first.")
    if ungraded:
        print(
            f"{ungraded} of {handed_in} notebooks, or their master, may be newer than what was "
            f"graded. To see the newest, run {_grade(folder)}. You can mark meanwhile."
        )

    with TemporaryDirectory() as private, suppress(KeyboardInterrupt):
        app = listening(desk, port, private)
        print(f"Marking {assignment}. Whoever has this address on this machine can change marks:")
        print(f"  {app.connection_url}mark?token={app.identity_provider.token}")
        print("Each mark is saved at once. Press Ctrl-C here when you have finished.", flush=True)
        if not no_browser:
            # By way of a file, since other users can read a program's arguments.
            app.write_browser_open_files()
            app.launch_browser()
        app.io_loop.start()
    finish(folder, assignment)


def finish(folder: Path, assignment: str) -> None:
    print("\nThe marks are saved in the gradebook.", flush=True)
    try:
        news = _write_results(folder, assignment)
    except CourseError as error:
        print(f"{error}\nTo put the marks in grades.csv and the feedback, run {_grade(folder)}.")
        return
    print(*news, f"The tables, class.html and feedback/ in {folder} are up to date.", sep="\n")


def _write_results(folder: Path, assignment: str) -> list[str]:
    """As `course grade` would, but no student's code is run. Returns the report's new lines."""
    with staging(folder) as staged:
        work = read_class_work(folder, None, assignment)
        record = GradingRecord(folder)
        executed = stored_results(work, record)
        if executed is None:
            raise CourseError(
                "Some work has changed since it was graded, or its master has, or its run failed."
            )
        known = reports.last_report(folder)
        report = reports.for_the_terminal(save_results(work, executed, record, staged))
    return [line for line in report if line not in known]


def _grade(folder: Path) -> str:
    return f"`course grade {shlex.quote(str(folder))}`"


def _has_answers(desk: Desk) -> bool:
    path = desk.folder / gradebook.GRADEBOOK
    try:
        return path.exists() and bool(desk.state()["questions"])
    except DatabaseError as error:
        raise CourseError(f"{path} cannot be opened: {error.orig}. Put back a copy.") from error


def _count_work(folder: Path, assignment: str) -> tuple[int, int]:
    """The notebooks that were handed in, and how many are not known to be graded as they are."""
    everyone, _ = find_submissions(folder / "submitted", read_sources(folder))
    work = [each for each in everyone if each.source.assignment == assignment and each.notebook]
    record = GradingRecord(folder)
    return len(work), sum(not record.is_graded(each) for each in work)
