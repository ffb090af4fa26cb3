"""`course grade`: grade what is in submitted/, running only the work that has changed."""

from pathlib import Path

from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.class_record import read_record
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.grading.autograde import autograde
from course_tools.classroom.grading.class_work import read_class_work
from course_tools.classroom.grading.kernel import sandbox
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.scoring import require_same_points
from course_tools.classroom.returning.reports import for_the_terminal, require_writable_tables
from course_tools.classroom.returning.saving import save_results
from course_tools.errors import CourseError


def grade(
    folder: Path,
    *,
    timeout: int = 30,
    student: str | None = None,
    assignment: str | None = None,
    sandboxed: bool = True,
) -> None:
    """Write the tables, the report and the pages. `timeout` is the seconds allowed to a cell.

    With `student` or `assignment`, only that work is graded, and a time-out in it is tried again.
    """
    if timeout < 1:
        raise CourseError(f"The time limit must be at least 1 second, and is {timeout}.")
    read_record(folder)
    if sandboxed:
        sandbox.require()

    with staging(folder) as staged:
        work = read_class_work(folder, student, assignment)
        require_writable_tables(folder)
        gradebook.prepare(folder, staged)
        if student is not None:
            require_same_points(work)

        record = GradingRecord(folder)
        executed, summary = autograde(work, Runner(timeout, sandboxed), record, staged)
        report = save_results(work, executed, record, staged)

    print(*for_the_terminal(report), *summary, sep="\n")
    if len(work.chosen) < len(work.everyone):
        print("All other work keeps its marks, pages and report lines from the last run.")
    print(f"Wrote grades.csv, exercises.csv, class.html, report.txt and feedback/ in {folder}.")
