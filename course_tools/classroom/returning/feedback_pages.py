"""Each student's feedback page: their notebook, with its marks and what each check said."""

import re
from dataclasses import asdict
from math import fsum
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.classroom.grading.cache import Seals
from course_tools.classroom.grading.marks import Marks
from course_tools.classroom.grading.restored_tests import claimed_id, unanswered
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning import exercise_results
from course_tools.classroom.returning.html_pages import write_page
from course_tools.exercises.judging.verdict import BY_HAND

# Its table knows nothing of the teacher's marks, and the page has one that does.
_PROGRESS = re.compile(r"(progress\(\d+\)\s*)+")


class Pages:
    def __init__(
        self,
        draft: Path,
        executed: dict[Submission, NotebookNode],
        verdicts: dict[Submission, exercise_results.Verdicts],
        seals: Seals,
    ) -> None:
        self._draft, self._executed, self._verdicts, self._seals = draft, executed, verdicts, seals
        self._shown: dict[Submission, Marks] = {}

    def write(self, marks: dict[Submission, Marks]) -> None:
        """Write the feedback pages that do not show these marks yet."""
        for submission, given in marks.items():
            shown, self._shown[submission] = self._shown.get(submission), given
            if shown == given:
                continue
            name, notebook = page_of(submission), self._executed[submission]
            run = self._seals.of_run(submission)
            made_from = run, asdict(given), given.notes(submission)
            if shown is None and run and self._seals.is_sound(name, *made_from):
                self._seals.note_page(name, submission, given)
                continue
            with submission.containing("Not shown: the notebook is left off its feedback page"):
                self._write(submission, notebook, given)
                self._seals.seal(self._draft, name, *made_from)
                continue
            with submission.containing("Not shown: there is no feedback page"):
                self._write(submission, _withheld(submission), given)

    def _write(self, submission: Submission, notebook: NotebookNode, marks: Marks) -> None:
        found = exercise_results.combine(submission, self._verdicts[submission], marks)
        write_page(
            self._draft / page_of(submission),
            "feedback.html",
            name=submission.source.name,
            student=submission.student,
            notes=marks.notes(submission),
            marks=marks,
            score=max(0.0, fsum(marks.scores.values()) - marks.penalty),
            most=fsum(marks.most.values()),
            outcomes={outcome.item.id: outcome for outcome in found},
            cells=[
                (claimed_id(cell), is_solution(cell), cell)
                for cell in notebook.cells
                if cell.cell_type != "raw"
                and not _checks_an_open_task(cell, marks)
                and not _PROGRESS.fullmatch(cell.source)
            ],
        )
        self._seals.note_page(page_of(submission), submission, marks)


def page_of(submission: Submission) -> str:
    return f"feedback/{submission.place.with_suffix('.html').as_posix()}"


def _checks_an_open_task(cell: NotebookNode, marks: Marks) -> bool:
    """Such a check tells a learner to mark the answer, and here it has the teacher's mark."""
    call = exercise_results.CHECK.fullmatch(cell.source.strip())
    shown = [output.get("data", {}).get("text/markdown", "") for output in cell.get("outputs", [])]
    return bool(call and call[1] in marks.scores and any(f"{BY_HAND}." in text for text in shown))


def _withheld(submission: Submission) -> NotebookNode:
    """A notebook to carry the marks and comments, with nothing of the student's in it."""
    notebook = unanswered(submission.source)
    for cell in filter(is_solution, notebook.cells):
        cell.source = "(not shown)"
    return notebook
