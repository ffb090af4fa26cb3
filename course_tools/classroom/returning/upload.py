"""Decide, student by student, which mark and which pages go back to the system, and say why."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from course_tools.classroom.collecting.attempts import Attempt, History, is_plain_name
from course_tools.classroom.collecting.report_lines import printable, student_label
from course_tools.classroom.folder.submitted import student_files
from course_tools.classroom.returning.export_log import ExportLog
from course_tools.classroom.returning.exportable import Exportable, Result
from course_tools.classroom.systems.lms import LMS, Person
from course_tools.classroom.systems.sheet import Row
from course_tools.errors import CourseError

# The report has one line for each of these, which lists the students.
_NOT_GRADED = "No mark, as their work is not graded yet (run course grade)"
_OUTDATED = "No mark, as the marks are older than the work, master or deadline (run course grade)"
_NOT_COLLECTED = (
    "No mark, as the file tells of a hand-in or a time that was not collected (download the work, "
    "and collect again with this file as --roster)"
)
_STILL_THERE = "Given no mark, but their cell still holds an earlier one (change it in the system)"
_SAVED_AGAIN = "Marked as first collected, though the file has a later time (is your download old?)"
_GONE = "No mark, as the work that was graded is no longer in submitted/"
_NO_ENTRY = "No mark, as no work of theirs was collected or is due"
_OTHER_NAME = "No mark, as the work with their number came under another name"
_NOT_TO_BE_MARKED = {
    **dict.fromkeys(["ex", "excused", "exempt"], "No mark, as the file has them excused"),
    "n/a": "No mark, as the file says N/A: the work is not set for them, or is marked anonymously",
}
_BEING_MARKED = "No mark, as you have yet to mark a written answer that you marked for others"
_IN_DOUBT = "No mark, as an answer or its rubric has changed since you marked it (run course mark)"
_NO_ROW = "No mark, as the file has no row for them"
_KEPT = (
    "Kept what the file has, as no export wrote it (to replace it, empty that cell in the file, "
    "and export again)"
)
_TAKEN_BACK = "Emptied the cell, as the zero that an export wrote there is no longer due"
_NOT_ARRIVED = (
    "Exported before, but empty in this file (if you uploaded that export, this file is older "
    "than the system's marks: download it again)"
)
_NOTHING = "Handed in nothing"
_UNREADABLE = "Handed in work, but no notebook that could be graded (see report.txt)"
_CORRECTED = "Corrected the mark that an earlier export wrote"
_ABOVE = "Above the column's maximum, which Moodle does not import"
_UNMARKED = "Written answers are still unmarked, and count as 0 (a later export corrects this)"
_OLD_PAGE = "No feedback, as the page is not up to date (run course grade)"
_NO_PAGE = "No feedback, as there is no page in feedback/ (run course grade)"
_NO_ADDRESS = (
    "No feedback, as Canvas attaches it only to a file that it gave out (send it yourself)"
)


class Upload:
    """The cells to change, the pages to pack and the lines to report."""

    def __init__(
        self, system: LMS, column: int, maximum: Decimal, graded: Exportable, log: ExportLog
    ) -> None:
        self._system = system
        self._column = column
        self._maximum = maximum
        self._graded = graded
        self._log = log
        self._students: set[str] = set()
        self._notes: dict[str, list[str]] = defaultdict(list)
        self.cells: list[tuple[Row, str]] = []
        self.pages: dict[str, Path] = {}
        self.marked = 0

    def add(self, id: str, person: Person, history: History | None) -> None:
        """One row of the gradebook file. Without a `history`, no folder here is that person's."""
        who = student_label(id, person.name)
        result = None
        if history:
            self._students.add(history.student)
            result = self._graded.results.get(history.student)
            if history.student != id:
                who += f" in folder {history.student}"
        cell = person.row[self._column].casefold()
        attempt = history.current if history else None
        has_work = _has_work(result, history)
        attempts = history.attempts if history else []

        if cell in _NOT_TO_BE_MARKED:
            self._give_no_mark(id, person, who, _NOT_TO_BE_MARKED[cell])
        elif attempt and not self._system.is_same_person(person.name, attempt.record.name):
            self._give_no_mark(id, person, f"{who}, from {attempt.record.name}", _OTHER_NAME)
        elif _is_uncollected(person, self._system.awaits_a_mark(cell), attempts, has_work):
            self._give_no_mark(id, person, who, _NOT_COLLECTED)
        elif result is None:
            self._give_no_mark(id, person, who, _NOT_GRADED if has_work else _NO_ENTRY)
        elif reason := _why_withheld(result):
            self._give_no_mark(id, person, who, reason)
        elif self._give_mark(id, person, who, result):
            self.marked += 1
            if _is_later(person, [each.record.time for each in attempts]):
                self._notes[_SAVED_AGAIN].append(who)
            if not self._graded.why_held:
                self._pack_pages(id, person, who, result, attempt)

    def report(self) -> list[str]:
        handed_in = {student for student, r in self._graded.results.items() if r.handed_in}
        notes = {**self._notes, _NO_ROW: sorted(handed_in - self._students)}
        return sorted(printable(f"{why}: {'; '.join(who)}.") for why, who in notes.items() if who)

    def _give_no_mark(self, id: str, person: Person, who: str, reason: str) -> None:
        self._notes[reason].append(who)
        cell = person.row[self._column]
        old = self._system.mark_in(cell)
        is_our_zero = old == 0 and self._log.is_our_mark(id, old)
        if reason == _NO_ENTRY and is_our_zero and self._system.takes_marks_back:
            self.cells.append((person.row, ""))
            self._notes[_TAKEN_BACK].append(who)
        elif old is not None:
            self._notes[_STILL_THERE].append(f"{who} has {cell}")

    def _give_mark(self, id: str, person: Person, who: str, result: Result) -> bool:
        """False if the cell holds something else, which somebody typed and so must stay."""
        cell = person.row[self._column]
        old = self._system.mark_in(cell)
        mark = _scaled(result, self._maximum)
        is_empty = cell in self._system.no_mark
        is_only_a_status = self._system.awaits_a_mark(cell) and "(" not in cell
        if is_empty and self._log.has_written(id):
            self._notes[_NOT_ARRIVED].append(id)
        if is_empty or self._log.is_our_mark(id, old) or (is_only_a_status and result.has_notebook):
            self._log.note(id, mark, old)
        elif old != mark:
            self._notes[_KEPT].append(f"{who} has {cell}, where grading gives {mark}")
            return False

        if old != mark:
            self.cells.append((person.row, str(mark)))
            if old is not None:
                self._notes[_CORRECTED].append(f"{who} from {old} to {mark}")
        if not result.handed_in:
            self._notes[_NOTHING].append(who)
        elif not result.has_notebook:
            self._notes[_UNREADABLE].append(who)
        if mark > self._maximum:
            self._notes[_ABOVE].append(who)
        if result.unmarked:
            self._notes[_UNMARKED].append(f"{who} has {result.unmarked}")
        return True

    def _pack_pages(
        self, id: str, person: Person, who: str, result: Result, attempt: Attempt | None
    ) -> None:
        if result.pages_are_outdated:
            self._notes[_OLD_PAGE].append(who)
            return
        address = ""
        if attempt:
            address = attempt.record.reply_to or attempt.record.address
        names = [self._system.feedback_name(id, person.name, address, p.name) for p in result.pages]
        if is_plain_name(id):
            self.pages |= {name: page for name, page in zip(names, result.pages) if name}
        if result.handed_in and not names:
            self._notes[_NO_PAGE].append(who)
        elif result.handed_in and None in names:
            self._notes[_NO_ADDRESS].append(who)


def _has_work(result: Result | None, history: History | None) -> bool:
    if result:
        return result.handed_in
    return history is not None and bool(student_files(history.place))


def _is_uncollected(
    person: Person, is_waiting: bool, attempts: list[Attempt], has_work: bool
) -> bool:
    """Moodle's file has the time of the last hand-in. Blackboard's says only that there is one."""
    if not attempts:
        return not has_work and bool(person.time_text or is_waiting)
    return _is_later(person, [a.record.seen_again or a.record.time for a in attempts])


def _is_later(person: Person, times: list[str | None]) -> bool:
    if person.time is None or not times:
        return False
    return all(time is None or person.time.isoformat() > time for time in times)


def _why_withheld(result: Result) -> str | None:
    if result.is_gone:
        return _GONE
    if result.is_outdated:
        return _OUTDATED
    if result.has_time and not result.has_notebook and not result.score:
        return _NO_ENTRY
    if result.is_in_doubt:
        return _IN_DOUBT
    return _BEING_MARKED if result.is_being_marked else None


def _scaled(result: Result, maximum: Decimal) -> Decimal:
    if not result.most:
        raise CourseError("The assignment is worth no points, so there is nothing to scale.")
    mark = Decimal(f"{result.score:.9f}") * maximum / Decimal(f"{result.most:.9f}")
    return mark.quantize(Decimal("0.01"), ROUND_HALF_UP)
