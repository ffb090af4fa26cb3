"""Fill the marks into a copy of a system's gradebook file, and pack the feedback for it."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools.classroom.collecting.attempts import Attempt, Shelf, is_plain_name
from course_tools.classroom.collecting.collect import printable, require_assignment, title
from course_tools.classroom.collecting.identities import Identities, require_zeros
from course_tools.classroom.folder.extensions import grant
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.folder.submitted import student_files
from course_tools.classroom.returning.export_log import Exported
from course_tools.classroom.returning.exportable import Result, Returns, read_returns
from course_tools.classroom.systems import read_gradebook
from course_tools.classroom.systems.columns import choose_column, maximum_of
from course_tools.classroom.systems.sheet import Row, Sheet
from course_tools.classroom.systems.system import Person, System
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


def export(
    folder: Path, assignment: str, gradebook: Path, out: Path, *, column: str | None = None
) -> None:
    """Write `out`, and beside it the feedback archive <out's stem>-feedback.zip."""
    require_assignment(folder, assignment)
    system, sheet = read_gradebook(gradebook)
    feedback = out.with_name(f"{out.stem}-feedback.zip") if out.name else out
    people = system.people(sheet)
    others = [path.name for path in (folder / "source").iterdir() if path.name != assignment]
    target = choose_column(system, sheet, column or assignment, column is not None, others)
    heading, maximum = sheet.header[target.index], maximum_of(target, sheet)
    require_zeros(folder, gradebook, people)
    with staging(folder):  # so that no run changes the marks or the pages meanwhile
        exported = Exported(folder, gradebook, f"{assignment}: {system.name}: {heading}")
        _require_free([out, feedback], gradebook, exported)
        identities = Identities(folder, system, assignment)
        students = {id: student for id in people if (student := identities.student(id))}
        cells = {id: person.row[target.index] for id, person in people.items()}
        expected = [student for id, student in students.items() if cells[id] in system.no_mark]
        returns = read_returns(folder, assignment, expected)
        if not returns.results:
            raise CourseError(f"{assignment} has no marks yet. Run course grade first.")
        if returns.results.keys().isdisjoint(students.values()):
            raise CourseError(
                f"Nobody in {gradebook} has a mark for {assignment}. Is it the file of another "
                "class, system or assignment?"
            )
        dates = {student: due for id, student in students.items() if (due := people[id].due)}
        if grant(folder, assignment, dates):
            returns = read_returns(folder, assignment, expected)

        upload = _Upload(system, maximum, returns, exported)
        for id, person in people.items():
            student = students.get(id)
            shelf = Shelf(folder / "submitted" / student, assignment) if student else None
            upload.add(id, person, cells[id], student, shelf)
        absent = sorted(returns.results.keys() - set(students.values()))
        upload.notes[_NO_ROW] = [id for id in absent if returns.results[id].handed_in]
        report = [
            printable(f"{why}: {'; '.join(who)}.") for why, who in upload.notes.items() if who
        ]
        if not upload.marked:
            raise CourseError("\n".join(["Nothing was written, as nobody gets a mark.", *report]))
        system.fill(sheet, target, upload.cells)
        _write(sheet, out, upload.pages, feedback, exported)
    for line in [*sorted(report), *returns.warnings]:
        print(line)
    most = next(iter(returns.results.values())).most
    print(
        f"Filled in {upload.marked} of {len(people)} marks under {heading}, with {most:g} points "
        f"scaled to {target.maximum}. The feedback has {len(upload.pages)} of their pages."
    )
    print(system.how_to_upload.format(marks=out))
    if returns.why_held:
        print(printable(f"The feedback is held back, as {returns.why_held}, and export again."))
    else:
        print(system.how_to_return.format(feedback=feedback))


class _Upload:
    """The cells to change, the pages to pack and the lines to report, row by row."""

    def __init__(
        self, system: System, maximum: Decimal, returns: Returns, exported: Exported
    ) -> None:
        self._system, self._maximum = system, maximum
        self._returns, self._exported = returns, exported
        self.cells: list[tuple[Row, str]] = []
        self.pages: dict[str, Path] = {}
        self.notes: dict[str, list[str]] = defaultdict(list)
        self.marked = 0

    def add(
        self, id: str, person: Person, cell: str, student: str | None, shelf: Shelf | None
    ) -> None:
        who = title(id, person.name)
        if student not in (None, id):
            who += f" in folder {student}"
        attempt, attempts = (shelf.current, shelf.attempts) if shelf else (None, [])
        result, old = self._returns.results.get(student or ""), self._system.mark_in(cell)
        is_ours = self._exported.is_our_mark(id, old)
        has_work = bool(result.handed_in if result else shelf and student_files(shelf.place))
        is_waiting = self._system.awaits_a_mark(cell)
        reason: str | None
        if cell.casefold() in _NOT_TO_BE_MARKED:
            reason = _NOT_TO_BE_MARKED[cell.casefold()]
        elif attempt and not self._system.is_same_person(person.name, attempt.record.name):
            reason, who = _OTHER_NAME, f"{who}, from {attempt.record.name}"
        elif _is_uncollected(person, is_waiting, attempts, has_work):
            reason = _NOT_COLLECTED
        elif result is None:
            reason = _NOT_GRADED if has_work else _NO_ENTRY
        else:
            reason = _withheld(result)
        if reason or result is None:
            self.notes[reason or _NO_ENTRY].append(who)
            if reason == _NO_ENTRY and is_ours and old == 0 and self._system.takes_marks_back:
                self.cells.append((person.row, ""))
                self.notes[_TAKEN_BACK].append(who)
            elif old is not None:
                self.notes[_STILL_THERE].append(f"{who} has {cell}")
            return

        mark = _scaled(result, self._maximum)
        is_only_a_status = is_waiting and "(" not in cell and result.has_notebook
        is_empty = cell in self._system.no_mark
        if is_empty or is_ours or is_only_a_status:
            if is_empty and self._exported.has_written(id):
                self.notes[_NOT_ARRIVED].append(id)
            self._exported.note(id, mark, old)
        elif old != mark:
            self.notes[_KEPT].append(f"{who} has {cell}, where grading gives {mark}")
            return
        if old != mark:
            self.cells.append((person.row, str(mark)))
        self.marked += 1
        for line, applies, detail in [
            (_NOTHING, not result.handed_in, ""),
            (_UNREADABLE, result.handed_in and not result.has_notebook, ""),
            (_CORRECTED, old not in {None, mark}, f" from {old} to {mark}"),
            (_SAVED_AGAIN, _is_later(person, [a.record.time for a in attempts]), ""),
            (_ABOVE, mark > self._maximum, ""),
            (_UNMARKED, result.unmarked, f" has {result.unmarked}"),
        ]:
            if applies:
                self.notes[line].append(who + detail)
        if not self._returns.why_held and (fault := self._pack(id, person, attempt, result)):
            self.notes[fault].append(who)

    def _pack(self, id: str, person: Person, attempt: Attempt | None, result: Result) -> str | None:
        """Add the student's pages, or say why there are none."""
        if result.pages_are_outdated:
            return _OLD_PAGE
        address = (attempt.record.reply_to or attempt.record.address) if attempt else ""
        names = [self._system.feedback_name(id, person.name, address, p.name) for p in result.pages]
        if is_plain_name(id):
            self.pages |= {name: page for name, page in zip(names, result.pages) if name}
        if result.handed_in and not names:
            return _NO_PAGE
        return _NO_ADDRESS if result.handed_in and None in names else None


def _require_free(paths: list[Path], gradebook: Path, exported: Exported) -> None:
    """Only an earlier export may be replaced, and only while nobody has changed it."""
    for path in paths:
        if path.is_dir():
            raise CourseError(f"{path} is a folder. Name a file for the marks.")
        if path.exists() and path.samefile(gradebook):
            raise CourseError(f"{path} is the gradebook file that you gave. Name another as OUT.")
        if not path.parent.is_dir():
            raise CourseError(f"There is no folder {path.parent}.")
        if path.exists() and path.stat().st_size and not exported.is_our_file(path):
            raise CourseError(
                f"{path} is there, and is not as an export from this class folder left it. Nothing "
                "was written. Move it away, or name another file as OUT."
            )


def _is_uncollected(
    person: Person, is_waiting: bool, attempts: list[Attempt], has_work: bool
) -> bool:
    """Moodle's file has the time of the last hand-in. Blackboard's says only that there is one."""
    if not attempts:
        return not has_work and bool(person.time_text or is_waiting)
    return _is_later(person, [a.record.seen_again or a.record.time for a in attempts])


def _is_later(person: Person, times: list[str | None]) -> bool:
    latest = max((time or "" for time in times), default=None)
    return bool(person.time and latest is not None and person.time.isoformat() > latest)


def _withheld(result: Result) -> str | None:
    if result.is_gone:
        return _GONE
    if result.is_outdated:
        return _OUTDATED
    if result.has_time and not result.has_notebook and not result.score:
        return _NO_ENTRY
    return _BEING_MARKED if result.is_being_marked else None


def _scaled(result: Result, maximum: Decimal) -> Decimal:
    if not result.most:
        raise CourseError("The assignment is worth no points, so there is nothing to scale.")
    mark = Decimal(f"{result.score:.9f}") * maximum / Decimal(f"{result.most:.9f}")
    return mark.quantize(Decimal("0.01"), ROUND_HALF_UP)


def _write(
    sheet: Sheet, out: Path, pages: dict[str, Path], feedback: Path, exported: Exported
) -> None:
    """Each file appears whole or not at all, and only once it is on record as ours."""
    with TemporaryDirectory(dir=out.parent, prefix=".export-") as draft:
        marks, packed = Path(draft, "marks"), Path(draft, "feedback")
        marks.write_bytes(sheet.to_bytes())
        with ZipFile(packed, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, page in pages.items():
                archive.write(page, name)
        exported.save([marks, packed])
        marks.replace(out)
        packed.replace(feedback)
