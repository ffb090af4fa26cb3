"""The teacher's tables and reports: grades.csv, exercises.csv, report.txt and changes.txt."""

import csv
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from course_tools.classroom.grading.marks import Standing
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning.exercise_results import Outcome

TABLES = ("grades.csv", "exercises.csv")
_STUDENT = ("student_id", "last_name", "first_name")
_GRADES = (
    *("assignment", "duedate", "timestamp", *_STUDENT, "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)
_EXERCISES = (
    *("assignment", "notebook", "exercise", "title", *_STUDENT),
    *("outcome", "score", "max_score", "mistake", "teach_again"),
)


def write_grades(folder: Path, standing: Standing) -> None:
    rows = ([total[column] for column in _GRADES] for total in standing.totals.values())
    _write_table(folder / "grades.csv", _GRADES, rows)


def write_exercises(
    folder: Path, standing: Standing, outcomes: dict[Submission, list[Outcome]]
) -> None:
    rows = []
    for submission, found in outcomes.items():
        source = submission.source
        total = standing.totals[source.assignment, submission.student]
        rows += [
            [source.assignment, source.name, each.item.id, each.item.title]
            + [total[column] for column in _STUDENT]
            + [each.status, each.score, each.most, each.mistake, str(each.item.section or "")]
            for each in found
        ]
    _write_table(folder / "exercises.csv", _EXERCISES, rows)


def _write_table(path: Path, header: Iterable[str], rows: Iterable[list[Any]]) -> None:
    """nbgrader's own exporter quotes nothing, so a comma in a name shifts the row."""
    # Excel needs the byte-order mark to read accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        writer.writerows([_not_a_formula(value) for value in row] for row in rows)


def _not_a_formula(value: Any) -> Any:
    is_risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_risky else value


def write_report(
    draft: Path, folder: Path, everyone: list[Submission], standing: Standing, strays: list[str]
) -> list[str]:
    """One line for each thing that the teacher should know. Returns those that this run made.

    Work that this run did not grade keeps the lines that it has in the last report.
    """
    path = folder / "report.txt"
    old = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    lines: list[str] = []
    kept: set[str] = set()
    for submission in everyone:
        if submission in standing.marks:
            notes = standing.marks[submission].notes(submission)
        elif submission in standing.not_due:
            notes = [note for note in submission.notes if not note.startswith("Missing:")]
            notes.append(standing.not_due[submission])
        else:
            titles = (
                f"{submission.title}: ",
                f"{submission.student}, {submission.source.assignment}: ",
            )
            theirs = [line for line in old if line.startswith(titles)]
            old = [line for line in old if not line.startswith(titles)]
            lines += theirs
            kept.update(theirs)
            continue
        lines += [f"{submission.title}: {note}" for note in notes]
    lines += standing.changed + standing.removed + standing.left_out + strays
    text = "\n".join(lines or ["Nothing to report."]) + "\n"
    (draft / "report.txt").write_text(text, "utf-8", "backslashreplace")
    return [line for line in lines if line not in kept] or ["Nothing to report."]


def log_changes(folder: Path, standing: Standing) -> None:
    """Only one run reports a change, and the next run overwrites its report."""
    if lines := standing.changed + standing.removed:
        with (folder / "changes.txt").open("a", encoding="utf-8") as log:
            log.writelines(f"{datetime.now():%Y-%m-%d %H:%M} {line}\n" for line in lines)
