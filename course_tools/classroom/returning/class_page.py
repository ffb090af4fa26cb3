"""class.html: how the class did on each exercise, and what to teach again. It names nobody."""

from collections import Counter
from math import fsum
from pathlib import Path
from statistics import median
from typing import Any

from course_tools.classroom.folder.sources import Source
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning.exercise_results import (
    NO_NOTEBOOK,
    NOT_TRIED,
    PARTLY,
    RIGHT,
    TO_MARK,
    WRONG,
    Item,
    Outcome,
)
from course_tools.classroom.returning.html_pages import write_page

_BARS = (RIGHT, PARTLY, WRONG, NOT_TRIED, TO_MARK)
_MOST_MISTAKES = 10


def write(folder: Path, outcomes: dict[Submission, list[Outcome]]) -> None:
    notebooks: dict[Source, list[list[Outcome]]] = {}
    for submission, found in outcomes.items():
        notebooks.setdefault(submission.source, []).append(found)
    parts = [_summary(source, students) for source, students in notebooks.items()]
    write_page(folder / "class.html", "class.html", parts=parts)


def _summary(source: Source, students: list[list[Outcome]]) -> dict[str, Any]:
    present = [found for found in students if any(o.status != NO_NOTEBOOK for o in found)]
    counts: dict[Item, Counter[str]] = {}
    mistakes: Counter[tuple[Item, str]] = Counter()
    for outcome in (outcome for found in present for outcome in found):
        counts.setdefault(outcome.item, Counter())[outcome.status] += 1
        if outcome.mistake:
            mistakes[outcome.item, outcome.mistake] += 1
    same = source.name == source.assignment
    return {
        "name": source.name if same else f"{source.assignment}/{source.name}",
        "present": len(present),
        "absent": len(students) - len(present),
        "median": median([fsum(o.score for o in found) for found in present] or [0]),
        "most": fsum(outcome.most for outcome in students[0]),
        "statuses": [status for status in _BARS if any(n[status] for n in counts.values())],
        "counts": counts,
        "mistakes": mistakes.most_common(_MOST_MISTAKES),
        "rarer": max(0, len(mistakes) - _MOST_MISTAKES),
        "unnamed": sum(o.status == WRONG and not o.mistake for found in present for o in found),
    }
