"""Enter the executed notebooks' scores and late penalties in the gradebook."""

from nbformat import NotebookNode
from nbgrader.api import Assignment, SubmittedNotebook
from nbgrader.utils import compute_checksum, is_grade, is_solution, is_task
from sqlalchemy.orm import Session

from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading import gradebook_rows, late_penalties, mark_changes
from course_tools.classroom.grading.automatic_entries import AutomaticEntries
from course_tools.classroom.grading.by_hand.regrading import update_marks
from course_tools.classroom.grading.by_hand.ticks import Ticks, read_ticks
from course_tools.classroom.grading.class_work import ClassWork
from course_tools.classroom.grading.kernel.cell_results import passed
from course_tools.classroom.grading.marks import ClassMarks, marks_on, sheet_of, totals_of
from course_tools.classroom.grading.submissions import Submission
from course_tools.errors import CourseError


def enter_scores(
    db: Session, work: ClassWork, executed: dict[Submission, NotebookNode]
) -> ClassMarks:
    """Score the executed notebooks, and read back the whole class. Commits nothing."""
    result = ClassMarks()
    for name, submissions in work.by_assignment().items():
        scorer = _AssignmentScorer(db, work, name, result)
        if chosen := {each: executed[each] for each in submissions if each in executed}:
            scorer.enter(chosen)
        scorer.read_back(submissions)
    present = {(each.source.assignment, each.student) for each in work.everyone}
    result.left_out = mark_changes.left_out(db, present)
    return result


class _AssignmentScorer:
    """Enters one assignment, and adds its marks and report lines to `result`."""

    def __init__(self, db: Session, work: ClassWork, name: str, result: ClassMarks) -> None:
        self.db = db
        self.folder = work.folder
        self.name = name
        self.result = result
        self.deadline = work.deadlines.get(name)
        self.automatic = AutomaticEntries(db)
        self.entries = gradebook_rows.entries(db, name)
        self.lateness: dict[str, list[str]] = {}  # notes, by student

    def enter(self, executed: dict[Submission, NotebookNode]) -> None:
        by_student: dict[str, list[Submission]] = {}
        for submission in executed:
            by_student.setdefault(submission.student, []).append(submission)
        for student, parts in list(by_student.items()):
            if self._withdraw_if_not_due(student, parts):
                del by_student[student]
        before = {student: mark_changes.snapshot(entry) for student, entry in self.entries.items()}

        sources = list(dict.fromkeys(submission.source for submission in executed))
        self._register(sources, list(by_student))
        stored = read_ticks(self.db)
        for submission, notebook in executed.items():
            if submission.student in by_student:
                self._score(submission, notebook, stored)
        for student in sorted(before):  # Before marks follow their rubric, which removes nothing.
            after = mark_changes.snapshot(self.entries[student])
            self.result.removed += mark_changes.removed(before[student], after)
        for source in sources:
            sheets = [
                (sheet_of(self.entries[each.student], each), notebook)
                for each, notebook in executed.items()
                if each.source is source and each.student in by_student
            ]
            self.result.by_hand += update_marks(self.db, source, sheets)
        for student in sorted(before):
            after = mark_changes.snapshot(self.entries[student])
            self.result.changed += mark_changes.changed(before[student], after)

        assignment = self.db.query(Assignment).filter_by(name=self.name).one()
        self.result.changed += late_penalties.enter_dates(assignment, self.deadline, self.automatic)
        for student, parts in by_student.items():
            self._penalise(student, parts, before.get(student))

    def read_back(self, submissions: list[Submission]) -> None:
        stored = read_ticks(self.db)
        for submission in submissions:
            entry = self.entries.get(submission.student)
            if entry is None:
                continue
            self.result.totals[self.name, submission.student] = totals_of(entry)
            if sheet := sheet_of(entry, submission):
                marks = marks_on(sheet, stored)
                marks.lateness = self.lateness.get(submission.student, [])
                self.result.marks[submission] = marks

    def _withdraw_if_not_due(self, student: str, parts: list[Submission]) -> bool:
        """Whether the student gets no mark, as they have handed in nothing and still have time."""
        if not self.deadline or any(part.notebook is not None for part in parts):
            return False
        entry = self.entries.get(student)
        due = late_penalties.due_for(student, self.deadline, entry, self.automatic)
        if due <= late_penalties.now():
            return False
        until = f"Not yet due: there is time until {self.deadline.local(due)}"
        if entry and late_penalties.has_hand_entries(entry, self.deadline, self.automatic):
            self.lateness[student] = [f"{until}, but the mark stays with what was entered by hand."]
            return False
        for part in parts:
            self.result.not_due[part] = f"{until}, so there is no mark."
        if entry:
            self.result.changed.append(mark_changes.withdrawn(mark_changes.snapshot(entry)))
            self.db.delete(self.entries.pop(student))
        return True

    def _register(self, sources: list[Source], students: list[str]) -> None:
        for student in students:
            last_run = self.folder / "autograded" / student / self.name
            if not mark_changes.is_intact(self.entries.get(student), last_run):
                self.result.changed.append(
                    f"{student}, {self.name}: Repaired: the gradebook had lost all or part of this "
                    "entry. Check anything that you entered by hand."
                )
        self.db.flush()
        gradebook_rows.register(self.db, sources, students)
        self.entries = gradebook_rows.entries(self.db, self.name)

    def _score(
        self, submission: Submission, notebook: NotebookNode, stored: dict[str, Ticks]
    ) -> None:
        sheet = sheet_of(self.entries[submission.student], submission)
        _score_cells(sheet, marked_cells(notebook))
        marks = marks_on(sheet, stored)
        # A mark from the marking screen knows its own answer, and `update_marks` reports on it.
        typed = [id for id in marks.by_hand if id not in marks.ticks]
        last_run = self.folder / submission.executed_file
        self.result.changed += mark_changes.resubmitted(
            submission.student, typed, notebook, submission.source, last_run
        )

    def _penalise(
        self, student: str, parts: list[Submission], before: mark_changes.Snapshot | None
    ) -> None:
        entry = self.entries[student]
        old = late_penalties.penalty(entry)
        hand_in = next((part.hand_in for part in parts if part.hand_in), None)
        notes = late_penalties.enter_penalty(entry, self.deadline, hand_in, self.automatic)
        self.lateness.setdefault(student, []).extend(notes)
        if before:
            new = late_penalties.penalty(entry)
            self.result.changed += mark_changes.penalised(before, old, new)


def _score_cells(sheet: SubmittedNotebook, cells: dict[str, NotebookNode]) -> None:
    for grade in sheet.grades:
        cell = cells[grade.name]
        if is_test(cell):
            grade.auto_score = float(cell.metadata.nbgrader.points) if passed(cell) else 0.0
        else:
            grade.auto_score = 0.0 if is_blank(cell) else None
        # As in nbgrader, a mark given by hand is queued again: the work may have been resubmitted.
        grade.needs_manual_grade = grade.auto_score is None or grade.manual_score is not None
    for comment in sheet.comments:
        is_empty = comment.name in cells and is_blank(cells[comment.name])
        comment.auto_comment = "No response." if is_empty else None


def is_blank(cell: NotebookNode) -> bool:
    return is_solution(cell) and cell.metadata.nbgrader.get("checksum") == compute_checksum(cell)


def require_same_points(work: ClassWork) -> None:
    """A class shares an assignment's cells and points, so they cannot change for one student."""
    students = {submission.student for submission in work.chosen}
    wanted: dict[str, set[tuple[str, str, float]]] = {}
    for source in dict.fromkeys(submission.source for submission in work.chosen):
        points = wanted.setdefault(source.assignment, set())
        for id, cell in marked_cells(source.blank).items():
            if is_grade(cell) or is_task(cell):
                points.add((source.name, id, cell.metadata.nbgrader.points))

    with gradebook.transaction(work.folder) as db:
        for name, points in wanted.items():
            assignment = db.query(Assignment).filter_by(name=name).one_or_none()
            if not assignment or {each.student_id for each in assignment.submissions} <= students:
                continue
            entered = {
                (notebook.name, cell.name, cell.max_score)
                for notebook in assignment.notebooks
                for cell in notebook.grade_cells + notebook.task_cells
            }
            if cells := sorted({id for _, id, _ in entered ^ points}):
                raise CourseError(
                    f"Nothing was graded, because the points in {name} have changed for everyone, "
                    f"in {', '.join(cells)}. Grade it without --student first."
                )
