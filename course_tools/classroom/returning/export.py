"""Fill the marks into a copy of a system's gradebook file, and pack the feedback for it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from course_tools.classroom.collecting.attempts import History
from course_tools.classroom.collecting.identities import Identities, require_zeros
from course_tools.classroom.collecting.report_lines import printable
from course_tools.classroom.folder.extensions import grant
from course_tools.classroom.folder.sources import require_assignment
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.returning.export_log import ExportLog
from course_tools.classroom.returning.exportable import read_exportable
from course_tools.classroom.returning.upload import Upload
from course_tools.classroom.systems.columns import choose_column, maximum_of
from course_tools.classroom.systems.recognition import read_gradebook
from course_tools.classroom.systems.sheet import Sheet
from course_tools.errors import CourseError


def export(
    folder: Path, assignment: str, gradebook: Path, out: Path, *, column: str | None = None
) -> None:
    """Write `out`, and beside it the feedback archive <out's stem>-feedback.zip."""
    require_assignment(folder, assignment)
    system, sheet = read_gradebook(gradebook)
    people = system.people(sheet)
    assignments = [path.name for path in (folder / "source").iterdir()]
    target = choose_column(system, sheet, assignment, assignments, asked_for=column)
    maximum = maximum_of(target, sheet)
    require_zeros(folder, gradebook, people)
    feedback = out.parent / f"{out.stem}-feedback.zip"
    with staging(folder):  # so that no run changes the marks or the pages meanwhile
        log = ExportLog(folder, gradebook, f"{assignment}: {system.name}: {target.heading}")
        for path in (out, feedback):
            _require_free(path, gradebook, log)
        identities = Identities(folder, system, assignment)
        students = {id: student for id in people if (student := identities.student(id))}
        unmarked = [id for id in students if people[id].row[target.index] in system.no_mark]
        expected = [students[id] for id in unmarked]
        graded = read_exportable(folder, assignment, expected)
        if not graded.results:
            raise CourseError(f"{assignment} has no marks yet. Run course grade first.")
        if graded.results.keys().isdisjoint(students.values()):
            raise CourseError(
                f"Nobody in {gradebook} has a mark for {assignment}. Is it the file of another "
                "class, system or assignment?"
            )
        # Only now is the file known to be this assignment's, so that its dates may be kept.
        dates = {student: due for id, student in students.items() if (due := people[id].due)}
        if grant(folder, assignment, dates):
            graded = read_exportable(folder, assignment, expected)

        upload = Upload(system, target.index, maximum, graded, log)
        for id, person in people.items():
            history = History(folder, students[id], assignment) if id in students else None
            upload.add(id, person, history)
        if not upload.marked:
            headline = "Nothing was written, as nobody gets a mark."
            raise CourseError("\n".join([headline, *upload.report()]))
        system.fill(sheet, target, upload.cells)
        _write(sheet, out, upload.pages, feedback, log)
    for line in upload.report() + graded.warnings:
        print(line)
    most = next(iter(graded.results.values())).most
    print(
        f"Filled in {upload.marked} of {len(people)} marks under {target.heading}, with {most:g} "
        f"points scaled to {target.maximum}. The feedback has {len(upload.pages)} of their pages."
    )
    print(system.how_to_upload.format(marks=out))
    if graded.why_held:
        print(printable(f"The feedback is held back, as {graded.why_held}, and export again."))
    else:
        print(system.how_to_return.format(feedback=feedback))


def _require_free(path: Path, gradebook: Path, log: ExportLog) -> None:
    """Only an earlier export may be replaced, and only while nobody has changed it."""
    if path.is_dir():
        raise CourseError(f"{path} is a folder. Name a file for the marks.")
    if not path.parent.is_dir():
        raise CourseError(f"There is no folder {path.parent}.")
    if not path.exists():
        return
    if path.samefile(gradebook):
        raise CourseError(f"{path} is the gradebook file that you gave. Name another as OUT.")
    if path.stat().st_size and not log.is_our_file(path):
        raise CourseError(
            f"{path} is there, and is not as an export from this class folder left it. Nothing "
            "was written. Move it away, or name another file as OUT."
        )


def _write(sheet: Sheet, out: Path, pages: dict[str, Path], feedback: Path, log: ExportLog) -> None:
    """Each file appears whole or not at all, and only once it is on record as ours."""
    with TemporaryDirectory(dir=out.parent, prefix=".export-") as staged:
        marks = Path(staged, "marks")
        sheet.write(marks)
        packed = Path(staged, "feedback")
        with ZipFile(packed, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, page in pages.items():
                archive.write(page, name)
        log.save([marks, packed])
        marks.replace(out)
        packed.replace(feedback)
