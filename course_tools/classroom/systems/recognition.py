"""Tell from a download, a gradebook file or a roster which system it comes from."""

from pathlib import Path

from course_tools.classroom.systems.blackboard import Blackboard
from course_tools.classroom.systems.canvas import Canvas
from course_tools.classroom.systems.download import Entry
from course_tools.classroom.systems.lms import LMS, Person
from course_tools.classroom.systems.moodle import Moodle, require_english
from course_tools.classroom.systems.sheet import Sheet, read_sheet
from course_tools.errors import CourseError

# Canvas's file names are the least distinctive, so it comes last and loses a tie.
SYSTEMS = [Moodle(), Blackboard(), Canvas()]
_GRADEBOOKS = (
    "Canvas's has the columns Student and ID, Moodle's grading worksheet has Identifier and Grade, "
    "and Blackboard's has Username. Download it with the system's language set to English."
)


def system_of(entries: list[Entry], archive: Path) -> LMS:
    def claimed(system: LMS) -> int:
        return sum(map(system.claims, entries))

    best = max(SYSTEMS, key=claimed)
    if not claimed(best):
        example = f"It has {entries[0].name}." if entries else "It is empty."
        raise CourseError(
            f"No file in {archive} is named as Canvas, Moodle or Blackboard names a student's "
            f"hand-in. {example} Anonymous Canvas downloads cannot be collected."
        )
    return best


def read_gradebook(path: Path) -> tuple[LMS, Sheet]:
    for system in SYSTEMS:
        if sheet := read_sheet(path, system.headers):
            return system, sheet
    require_english(path)
    raise CourseError(f"{path} is not a gradebook file that is known. {_GRADEBOOKS}")


def read_roster(path: Path, system: LMS) -> dict[str, Person]:
    """The system's own gradebook file, or a plain list with a column of its ids."""
    if sheet := read_sheet(path, system.headers):
        return system.people(sheet)
    for other in SYSTEMS:
        if read_sheet(path, other.headers):
            raise CourseError(f"{path} is from {other.name}, but the download from {system.name}.")
    if isinstance(system, Moodle):
        require_english(path)
    if sheet := read_sheet(path, [("id",)]):
        return system.people(sheet, "id")
    raise CourseError(f"{path} has no column called id, and is no gradebook file. {_GRADEBOOKS}")
