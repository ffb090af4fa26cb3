"""Enter a run's marks, write all that shows them, and move it into place: all of it or none."""

from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode

from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.staging import publish, uninterrupted, withdraw
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.classroom.grading.record import GradingRecord
from course_tools.classroom.grading.scoring import enter_scores
from course_tools.classroom.grading.submissions import Submission
from course_tools.classroom.marking import formgrader
from course_tools.classroom.returning import class_page, embargo, exercise_results, reports
from course_tools.classroom.returning.feedback_pages import FeedbackPages


def save_results(
    work: ClassWork, executed: dict[Submission, NotebookNode], record: GradingRecord, staged: Path
) -> list[str]:
    """Returns the report's new lines."""
    folder = work.folder
    verdicts = exercise_results.read_verdicts(work, executed)
    pages = FeedbackPages(staged, executed, verdicts, record)
    formgrader.configure(folder, staged)

    # Pages are slow to write, and Formgrader must not wait for them. So we write them from a
    # trial on a copy, and later only those on which the teacher has marked since.
    gradebook.copy(folder, staged)
    with gradebook.transaction(staged) as trial:
        pages.write(enter_scores(trial, work, executed).marks, embargo.held_back(trial, work))

    def commit() -> list[str]:
        with gradebook.transaction(folder) as db:
            backup = gradebook.copy(folder, staged)
            class_marks = enter_scores(db, work, executed)
            held = embargo.held_back(db, work)
            pages.write(class_marks.marks, held)
            record.write(staged)
            results = {
                submission: exercise_results.combine(submission, verdicts[submission], marks)
                for submission, marks in class_marks.marks.items()
            }
            reports.write_grades(staged, class_marks)
            reports.write_exercises(staged, class_marks, results)
            class_page.write(staged, results)
            reports.require_writable_tables(folder)

            # What is about to be overwritten goes on record first, in case the run dies.
            if class_marks.removed:
                kept = backup.rename(folder / f"gradebook-{datetime.now():%Y-%m-%d-%H%M%S}.db")
                class_marks.removed.append(f"{kept.name} still has what was removed.")
            else:
                backup.unlink()
            report = reports.write_report(staged, work, class_marks, held)
            reports.log_changes(folder, class_marks)
            db.commit()

        for submission in class_marks.not_due:
            for home in (staged, folder):
                withdraw(home / submission.executed_file)
                withdraw(home / submission.feedback_file)
        publish(staged, folder)
        return report

    return uninterrupted(commit)
