"""Each student's feedback page: their notebook, with its marks and what each check said."""

import re
from collections.abc import Collection
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.classroom.grading.by_hand.schemes import schemes_of
from course_tools.classroom.grading.kernel.cell_results import markdown_in
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.restored_tests import claimed_id, unanswered
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning import exercise_results
from course_tools.classroom.returning.html_pages import write_page
from course_tools.exercises.judging.verdict import BY_HAND

# Its table knows nothing of the teacher's marks, and the page has one that does.
_PROGRESS = re.compile(r"(progress\(\d+\)\s*)+")


class FeedbackPages:
    def __init__(
        self,
        staged: Path,
        executed: dict[Submission, NotebookNode],
        verdicts: dict[Submission, exercise_results.Verdicts],
        record: GradingRecord,
    ) -> None:
        self._staged = staged
        self._executed = executed
        self._verdicts = verdicts
        self._record = record
        self._written: dict[Submission, tuple[Marks, bool]] = {}

    def write(self, class_marks: dict[Submission, Marks], held: Collection[str]) -> None:
        """Write each page that an earlier call has not written for these marks.

        A page for one of the `held` assignments has only the score, even if it was full before.
        """
        for submission, marks in class_marks.items():
            is_held = submission.source.assignment in held
            if self._written.get(submission) == (marks, is_held):
                continue
            self._written[submission] = marks, is_held
            with submission.error_as_note("Not shown: there is no feedback page"):
                if is_held:
                    self._write_score(submission, marks)
                elif submission in self._executed:
                    self._write_in_full(submission, marks)

    def _write_score(self, submission: Submission, marks: Marks) -> None:
        self._record.forget_page(submission)
        path = self._staged / submission.feedback_file
        write_page(path, "held.html", submission=submission, marks=marks)

    def _write_in_full(self, submission: Submission, marks: Marks) -> None:
        with submission.error_as_note("Not shown: the notebook is left off its feedback page"):
            self._write_with(self._executed[submission], submission, marks)
            return
        self._write_with(_without_answers(submission), submission, marks)

    def _write_with(self, notebook: NotebookNode, submission: Submission, marks: Marks) -> None:
        results = exercise_results.combine(submission, self._verdicts[submission], marks)
        cells = [cell for cell in notebook.cells if _is_shown(cell, marks)]
        schemes = schemes_of(submission.source)
        write_page(
            self._staged / submission.feedback_file,
            "feedback.html",
            submission=submission,
            marks=marks,
            schemes=schemes,
            ticks={id: ticks.on(schemes[id]) for id, ticks in marks.ticks.items()},
            results={result.question.id: result for result in results},
            cells=[(claimed_id(cell), is_solution(cell), cell) for cell in cells],
        )
        self._record.note_page(submission, marks)


def _is_shown(cell: NotebookNode, marks: Marks) -> bool:
    if cell.cell_type == "raw" or _PROGRESS.fullmatch(cell.source):
        return False
    call = exercise_results.CHECK.fullmatch(cell.source.strip())
    if call and call[1] in marks.scores:
        # An open task's check tells a learner to mark the answer, which the teacher does here.
        return not any(f"{BY_HAND}." in text for text in markdown_in(cell))
    return True


def _without_answers(submission: Submission) -> NotebookNode:
    """A notebook to carry the marks and comments, with nothing of the student's in it."""
    notebook = unanswered(submission.source)
    for cell in filter(is_solution, notebook.cells):
        cell.source = "(not shown)"
    return notebook
