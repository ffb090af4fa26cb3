"""Grade what is in submitted/, running only the work that has changed."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Event

from nbformat import NotebookNode
from tqdm import tqdm

from course_tools.classroom.collecting.identities import folders_by_number
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.class_record import read_record
from course_tools.classroom.folder.deadlines import no_assignment, no_student, read_deadlines
from course_tools.classroom.folder.files import write_notebook
from course_tools.classroom.folder.sources import Source, is_test, marked_cells, read_sources
from course_tools.classroom.folder.staging import publish, require_writable, staging, withdraw
from course_tools.classroom.grading import late_penalties, marks
from course_tools.classroom.grading.cache import Seals, may_be_an_accident
from course_tools.classroom.grading.diagnoses import diagnose
from course_tools.classroom.grading.kernel import sandbox
from course_tools.classroom.grading.kernel.running import fail, passed, run
from course_tools.classroom.grading.restored_tests import restore, unanswered
from course_tools.classroom.grading.submissions import Submission, collect, student_ids
from course_tools.classroom.marking import formgrader
from course_tools.classroom.returning import class_page, embargo, exercise_results, reports
from course_tools.classroom.returning.feedback_pages import Pages, page_of
from course_tools.errors import CourseError

_MOST_KERNELS = 4
_LACKS = re.compile("PermissionError|ModuleNotFoundError|URLError|ConnectionError|KeyError")
_IN_THE_SANDBOX = (
    "In the sandbox a notebook has the installed packages and the files beside its master, and no "
    "network or environment variables. --no-sandbox lifts that, for students' code too."
)

Run = Callable[[NotebookNode, Path], tuple[NotebookNode, list[str]]]
# An executed notebook and its notes, which are None if it could not be run at all.
Result = tuple[NotebookNode, list[str] | None]
Execute = Callable[[list[Submission]], dict[Submission, Result]]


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
    with staging(folder) as draft:
        sources, students = read_sources(folder), student_ids(folder / "submitted")
        assignments = {source.assignment for source in sources}
        numbers = folders_by_number(folder)
        if student is not None and student not in students:
            if numbers.get(student) not in students:
                raise CourseError(no_student(student, students))
            print(f"{student} is the student whose folder is {numbers[student]}.")
            student = numbers[student]
        if assignment is not None and assignment not in assignments:
            raise CourseError(no_assignment(assignment, assignments))
        everyone, strays = collect(folder / "submitted", sources)
        chosen = [
            submission
            for submission in everyone
            if student in (None, submission.student)
            and assignment in (None, submission.source.assignment)
        ]
        if not chosen:
            expected = folder / "submitted" / "<student>"
            of = f" of {assignment}" if assignment else ""
            headline = f"There is no notebook{of} to grade in {expected}."
            raise CourseError("\n".join([headline, *strays]))
        deadlines, unused = read_deadlines(
            folder, assignments, students, numbers, late_penalties.now()
        )
        for name in reports.TABLES:
            require_writable(folder / name)
        gradebook.prepare(folder, draft)
        if student is not None:
            with gradebook.transaction(folder) as db:
                marks.require_same_cells(db, list({s.source for s in chosen}), student)

        seals = Seals(folder, timeout, sandboxed)
        is_named = (student, assignment) != (None, None)
        execute = partial(_execute_all, seals=seals, timeout=timeout, sandboxed=sandboxed)
        executed, summary = _bring_up_to_date(chosen, seals, draft, execute, retry=is_named)
        marking = marks.Marking(folder, everyone, executed, deadlines, late_penalties.now())
        report = _save(marking, seals, draft, strays + unused)
    print(*report, *summary, sep="\n")
    if len(chosen) < len(everyone):
        print("All other work keeps its marks, pages and report lines from the last run.")
    print(f"Wrote grades.csv, exercises.csv, class.html, report.txt and feedback/ in {folder}.")


def _save(marking: marks.Marking, seals: Seals, draft: Path, strays: list[str]) -> list[str]:
    """Enter the marks and move the files into place. Returns the report's new lines."""
    folder = marking.folder
    # Pages are slow to write, and Formgrader must not wait for them. So we write them from a
    # trial on a copy, and later only those on which the teacher has marked since.
    gradebook.copy(folder, draft)
    with gradebook.transaction(draft) as db:
        foreseen = marking.enter(db)
    verdicts = exercise_results.read_verdicts(folder, marking.everyone, marking.executed)
    pages = Pages(draft, marking.executed, verdicts, seals)
    pages.write(foreseen.marks)

    def finish() -> list[str]:
        with gradebook.transaction(folder) as db:
            as_it_was = gradebook.copy(folder, draft)
            standing = marking.enter(db)
            pages.write(standing.marks)
            given = standing.earlier | standing.marks
            found = {
                submission: exercise_results.combine(
                    submission, verdicts[submission], given[submission]
                )
                for submission in filter(given.__contains__, marking.everyone)
            }
            reports.write_grades(draft, standing)
            reports.write_exercises(draft, standing, found)
            class_page.write(draft, found)
            formgrader.configure(folder, draft)
            seals.write(draft)
            # After the seals, so that a page which is held back never passes for the full one.
            held = embargo.hold_pages(db, draft, marking.everyone, marking.deadlines, given)
            for name in reports.TABLES:
                require_writable(folder / name)
            # What is about to be overwritten goes on record first, in case the run dies.
            if standing.removed:
                kept = folder / f"gradebook-{datetime.now():%Y-%m-%d-%H%M%S}.db"
                as_it_was.rename(kept)
                standing.removed.append(f"{kept.name} still has what was removed.")
            as_it_was.unlink(missing_ok=True)
            report = reports.write_report(draft, folder, marking.everyone, standing, strays + held)
            reports.log_changes(folder, standing)
            db.commit()
        for submission in standing.not_due:
            for home in (draft, folder):
                withdraw(home / "autograded" / submission.place)
                withdraw(home / page_of(submission))
        publish(draft, folder)
        return report

    # Ctrl-C reaches only the main thread, so it cannot cut this step in two.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(finish).result()


def _bring_up_to_date(
    submissions: list[Submission], seals: Seals, draft: Path, execute: Execute, retry: bool
) -> tuple[dict[Submission, NotebookNode], list[str]]:
    """Each submission's executed notebook, from the last run if that stands; and a summary."""
    earlier = {}
    for submission in submissions:
        last = seals.last_run(submission)
        if last and not (retry and may_be_an_accident(last[1])):
            earlier[submission] = last
    stale = [submission for submission in submissions if submission not in earlier]
    fresh = execute(stale) if stale else {}

    executed = {}
    for submission in submissions:
        executed[submission], notes = earlier.get(submission) or fresh[submission]
        submission.notes += notes or []
        seals.note_graded(submission)
        if submission in fresh:
            seals.forget_run(submission)
            with submission.containing("Not shown: the notebook could not be saved for Formgrader"):
                write_notebook(executed[submission], draft / "autograded" / submission.place)
                if notes is not None:
                    seals.seal_run(draft, submission, notes)

    ran, same = (sum(s.notebook is not None for s in group) for group in (fresh, earlier))
    summary = [f"Notebooks run: {ran}. Unchanged, and not run again: {same}."]
    if any(may_be_an_accident(submission.notes) for submission in submissions):
        summary.append(
            "If a busy machine may have caused a time-out or a crash, grade with --student or "
            "--assignment, which runs those notebooks again."
        )
    return executed, summary


def _execute_all(
    submissions: list[Submission], seals: Seals, timeout: int, sandboxed: bool
) -> dict[Submission, Result]:
    stop = Event()
    runner = partial(run, timeout=timeout, stop=stop, sandboxed=sandboxed)
    pool = ThreadPoolExecutor(min(_MOST_KERNELS, os.cpu_count() or 1))
    try:
        sources = dict.fromkeys(submission.source for submission in submissions)
        untried = [source for source in sources if not seals.has_passed(source)]
        list(pool.map(partial(_try_the_master, runner, sandboxed), untried))
        for source in untried:
            seals.seal_master(source)
        notebooks = pool.map(partial(_execute, runner, sandboxed), submissions)
        is_quick = all(submission.notebook is None for submission in submissions)
        bar = tqdm(notebooks, "Grading", len(submissions), unit="notebook", disable=is_quick)
        return dict(zip(submissions, list(bar)))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _try_the_master(run: Run, sandboxed: bool, source: Source) -> None:
    """If the teacher's own answers lose points, a broken test would take them from everyone."""
    try:
        executed, notes = run(source.master, source.path.parent)
    except RuntimeError as error:
        raise CourseError(
            f"Nothing was graded, because no kernel starts for {source.path}: {error}."
            + (f" {_IN_THE_SANDBOX}" if sandboxed else "")
        ) from error
    failed = [id for id, c in marked_cells(executed).items() if is_test(c) and not passed(c)]
    if failed or notes:
        outputs = [output for cell in executed.cells for output in cell.get("outputs", [])]
        errors = [f"First error: {o.ename}: {o.evalue}" for o in outputs if "ename" in o]
        tests = [f"It fails {', '.join(failed)}."] if failed else []
        headline = f"Nothing was graded, because the master {source.path} does not pass."
        advice = [_IN_THE_SANDBOX] if sandboxed and any(map(_LACKS.search, errors)) else []
        raise CourseError(" ".join([headline, *tests, *(notes or errors[:1]), *advice]))


def _execute(run: Run, sandboxed: bool, submission: Submission) -> Result:
    """The submission as it is to be scored."""
    source = submission.source
    if submission.notebook is not None:
        with submission.containing("Failed: the notebook could not be run"):
            restored, changes = restore(submission.notebook, source)
            executed, faults = run(restored, source.path.parent)
            return executed, changes + faults + diagnose(executed, source.master, sandboxed)
    nothing = unanswered(source)
    nothing.metadata[exercise_results.STAND_IN] = True
    for cell in filter(is_test, nothing.cells):
        fail(cell, "No points: there was no notebook to run.")
    return nothing, [] if submission.notebook is None else None
