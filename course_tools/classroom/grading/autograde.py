"""Run the submissions against the teacher's tests, several at a time, unless they are cached."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from course_tools.classroom.folder.files import read_notebook, write_notebook
from course_tools.classroom.folder.sources import Source, is_test
from course_tools.classroom.grading.cache import ResultCache, RunResult
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.classroom.grading.diagnoses import diagnose
from course_tools.classroom.grading.kernel.cell_results import fail
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.classroom.grading.master_check import require_full_marks
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.restored_tests import restore, unanswered
from course_tools.classroom.grading.submissions import Submission

STAND_IN = "course_stand_in"  # in the metadata of what is scored where there is nothing to run

_MOST_KERNELS = 4
# What a busy machine, or one that is short of memory, can do to sound work.
_ACCIDENTS = ("Timed out:", "Crashed:", "Tampered:", "Not judged:")
_HOW_TO_RETRY = (
    "If a busy machine may have caused a time-out or a crash, grade with --student or "
    "--assignment, which runs those notebooks again."
)


def autograde(
    work: ClassWork, runner: Runner, record: GradingRecord, staged: Path
) -> tuple[dict[Submission, NotebookNode], list[str]]:
    """The executed notebook of each chosen submission, and lines that sum up what was run."""
    cache = ResultCache(record, runner)
    results: dict[Submission, RunResult] = {}
    to_run = []
    for submission in work.chosen:
        record.note_graded(submission)
        cached = cache.load(submission)
        if cached is None or (work.is_chosen_by_name and _may_be_an_accident(cached)):
            to_run.append(submission)
        else:
            results[submission] = cached
            submission.notes += cached.notes
    unchanged = _count_notebooks(list(results))

    for submission, result in zip(to_run, _run_all(to_run, runner, cache)):
        results[submission] = result
        submission.notes += result.notes
        cache.discard(submission)
        with submission.error_as_note("Not shown: the notebook could not be saved for Formgrader"):
            write_notebook(result.notebook, staged / submission.executed_file)
            if result.is_cacheable:
                cache.store(submission, result.notes, staged)

    ran = _count_notebooks(to_run)
    summary = [f"Notebooks run: {ran}. Unchanged, and not run again: {unchanged}."]
    if any(map(_may_be_an_accident, results.values())):
        summary.append(_HOW_TO_RETRY)
    return {submission: result.notebook for submission, result in results.items()}, summary


def stored_results(work: ClassWork, record: GradingRecord) -> dict[Submission, NotebookNode] | None:
    """What the last runs made of each chosen submission, or None if any needs a new run."""
    executed = {}
    for submission in work.chosen:
        if record.has_result(submission):
            executed[submission] = read_notebook(work.folder / submission.executed_file)
            submission.notes += record.cached_notes.get(submission.executed_file, [])
        elif submission.notebook is None and record.is_graded(submission):  # not yet due, then
            executed[submission] = _stand_in(submission.source)
        else:
            return None
    return executed


def _run_all(submissions: list[Submission], runner: Runner, cache: ResultCache) -> list[RunResult]:
    """The masters go first, and one that fails ends the grading."""
    masters = dict.fromkeys(submission.source for submission in submissions)
    untried = [master for master in masters if not cache.has_passed(master)]
    pool = ThreadPoolExecutor(min(_MOST_KERNELS, os.cpu_count() or 1))
    try:
        list(pool.map(partial(require_full_marks, runner), untried))
        for master in untried:
            cache.store_pass(master)
        results = pool.map(partial(_run_one, runner), submissions)
        is_quick = _count_notebooks(submissions) == 0
        return list(tqdm(results, "Grading", len(submissions), unit="notebook", disable=is_quick))
    finally:
        runner.stop.set()
        pool.shutdown(cancel_futures=True)


def _run_one(runner: Runner, submission: Submission) -> RunResult:
    source = submission.source
    if submission.notebook is None:
        return RunResult(_stand_in(source), [])
    with submission.error_as_note("Failed: the notebook could not be run"):
        restored, changes = restore(submission.notebook, source)
        executed, faults = runner.run(restored, source)
        diagnoses = diagnose(executed, source.master, runner.sandboxed)
        return RunResult(executed, changes + faults + diagnoses)
    return RunResult(_stand_in(source), [], is_cacheable=False)


def _stand_in(source: Source) -> NotebookNode:
    notebook = unanswered(source)
    notebook.metadata[STAND_IN] = True
    for test in filter(is_test, notebook.cells):
        fail(test, "No points: there was no notebook to run.")
    return notebook


def _may_be_an_accident(result: RunResult) -> bool:
    return any(note.startswith(_ACCIDENTS) for note in result.notes)


def _count_notebooks(submissions: list[Submission]) -> int:
    return sum(submission.notebook is not None for submission in submissions)
