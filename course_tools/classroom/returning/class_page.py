"""class.html: how the class did on each exercise, and what to teach again. It names nobody."""

from collections import Counter
from math import fsum
from pathlib import Path
from statistics import median
from typing import Any

from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning.exercise_results import ExerciseResult, Question, Status
from course_tools.classroom.returning.html_pages import write_page

_MOST_MISTAKES = 10


def write(folder: Path, results: dict[Submission, list[ExerciseResult]]) -> None:
    notebooks: dict[Source, list[list[ExerciseResult]]] = {}
    for submission, own_results in results.items():
        notebooks.setdefault(submission.source, []).append(own_results)
    parts = [_summary(source, students) for source, students in notebooks.items()]
    write_page(folder / "class.html", "class.html", parts=parts)


def _summary(source: Source, students: list[list[ExerciseResult]]) -> dict[str, Any]:
    """`students` has each one's results on the notebook."""
    counts: dict[Question, Counter[Status]] = {}
    mistakes: Counter[tuple[Question, str]] = Counter()
    unnamed = 0
    scores = []
    for results in students:
        if all(result.status == Status.NO_NOTEBOOK for result in results):
            continue
        scores.append(fsum(result.score for result in results))
        for result in results:
            counts.setdefault(result.question, Counter())[result.status] += 1
            if result.mistake:
                mistakes[result.question, result.mistake] += 1
            elif result.status == Status.WRONG:
                unnamed += 1

    seen = set().union(*counts.values()) - {Status.NO_NOTEBOOK}
    name = source.name
    if name != source.assignment:
        name = f"{source.assignment}/{name}"
    return {
        "name": name,
        "present": len(scores),
        "absent": len(students) - len(scores),
        "median": median(scores or [0]),
        "most": fsum(result.most for result in students[0]),
        "statuses": [status for status in Status if status in seen],
        "counts": counts,
        "mistakes": mistakes.most_common(_MOST_MISTAKES),
        "rarer": max(0, len(mistakes) - _MOST_MISTAKES),
        "unnamed": unnamed,
    }
