"""The teacher's tables and reports: grades.csv, exercises.csv, report.txt and changes.txt."""

import csv
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from course_tools.classroom.folder.staging import require_writable
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.classroom.grading.marks import UNMARKED, ClassMarks
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.returning.exercise_results import ExerciseResult

_GRADES_COLUMNS = [
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score",
]  # fmt: skip
_EXERCISES_COLUMNS = [
    "assignment", "notebook", "exercise", "title", "student_id", "last_name", "first_name",
    "outcome", "score", "max_score", "mistake", "teach_again",
]  # fmt: skip
_NOTHING = "Nothing to report."


def require_writable_tables(folder: Path) -> None:
    require_writable(folder / "grades.csv")
    require_writable(folder / "exercises.csv")


def write_grades(folder: Path, class_marks: ClassMarks) -> None:
    _write_table(folder / "grades.csv", _GRADES_COLUMNS, class_marks.totals.values())


def write_exercises(
    folder: Path, class_marks: ClassMarks, results: dict[Submission, list[ExerciseResult]]
) -> None:
    rows = []
    for submission, own_results in results.items():
        student = class_marks.totals[submission.source.assignment, submission.student]
        for result in own_results:
            row = {
                "notebook": submission.source.name,
                "exercise": result.question.id,
                "title": result.question.title,
                "outcome": result.status,
                "score": result.score,
                "max_score": result.most,
                "mistake": result.mistake,
                "teach_again": str(result.question.section or ""),
            }
            rows.append(student | row)
    _write_table(folder / "exercises.csv", _EXERCISES_COLUMNS, rows)


def _write_table(path: Path, columns: list[str], rows: Iterable[dict[str, Any]]) -> None:
    """nbgrader's own exporter quotes nothing, so a comma in a name shifts the row."""
    # Excel needs the byte-order mark to read accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        for row in rows:
            writer.writerow([_not_a_formula(row[column]) for column in columns])


def _not_a_formula(value: Any) -> Any:
    is_risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_risky else value


def last_report(folder: Path) -> list[str]:
    path = folder / "report.txt"
    return path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []


def write_report(
    staged: Path, work: ClassWork, class_marks: ClassMarks, held: dict[str, str]
) -> list[str]:
    """One line for each thing that the teacher should know. Returns those that this run made.

    Work that this run did not grade keeps the lines that it has in the last report.
    """
    old = last_report(work.folder)
    chosen = set(work.chosen)
    lines: list[str] = []
    kept: set[str] = set()
    for submission in work.everyone:
        if submission in chosen:
            lines += [f"{submission.title}: {note}" for note in _notes(submission, class_marks)]
            continue
        openings = (
            f"{submission.title}: ",
            f"{submission.student}, {submission.source.assignment}: ",
        )
        theirs = [line for line in old if line.startswith(openings) and line not in kept]
        lines += theirs
        kept.update(theirs)
    lines += class_marks.changed + class_marks.removed + class_marks.by_hand
    lines += class_marks.left_out + work.warnings
    for name, why in held.items():
        lines.append(f"{name}: Held back: the feedback has only the score, as {why}.")

    text = "\n".join(lines or [_NOTHING]) + "\n"
    (staged / "report.txt").write_text(text, "utf-8", "backslashreplace")
    new_lines = [line for line in lines if line not in kept]
    return new_lines or [_NOTHING]


def for_the_terminal(report: list[str]) -> list[str]:
    """With a count in place of a line for each unmarked answer, which would bury the faults."""
    lines = [line for line in report if not line.endswith(UNMARKED)]
    if waiting := len(report) - len(lines):
        lines.append(f"Answers that wait for `course mark`: {waiting}. report.txt lists them.")
    return lines


def _notes(submission: Submission, class_marks: ClassMarks) -> list[str]:
    if submission in class_marks.not_due:
        notes = [note for note in submission.notes if not note.startswith("Missing:")]
        return [*notes, class_marks.not_due[submission]]
    return class_marks.marks[submission].notes(submission)


def log_changes(folder: Path, class_marks: ClassMarks) -> None:
    """Only one run reports a change, and the next run overwrites its report."""
    if lines := class_marks.changed + class_marks.removed:
        with (folder / "changes.txt").open("a", encoding="utf-8") as log:
            log.writelines(f"{datetime.now():%Y-%m-%d %H:%M} {line}\n" for line in lines)
