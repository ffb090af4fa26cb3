"""File a download from Canvas, Moodle or Blackboard under submitted/."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbgrader.api import Student

from course_tools.classroom.collecting.attempts import Attempt, Shelf, is_plain_name, unpack
from course_tools.classroom.collecting.identities import Identities, require_zeros
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.class_record import read_record
from course_tools.classroom.folder.deadlines import DEADLINES
from course_tools.classroom.folder.extensions import grant
from course_tools.classroom.folder.files import is_hidden, visible_files
from course_tools.classroom.folder.staging import staging
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP, student_files
from course_tools.classroom.systems import read_roster, system_of
from course_tools.classroom.systems.download import Entry, opened
from course_tools.classroom.systems.system import HandIn, Person, System
from course_tools.errors import CourseError


def collect(folder: Path, assignment: str, archive: Path, *, roster: Path | None = None) -> None:
    """Put each student's newest attempt in submitted/<id>/<assignment>/, and keep the others."""
    require_assignment(folder, assignment)
    with opened(archive) as entries, staging(folder) as draft:
        safe = [entry for entry in entries if entry.is_safe]
        system = system_of(safe, archive)
        people = read_roster(roster, system) if roster else {}
        hand_ins, unplaced = _sort(system, entries, people)
        if roster:
            require_zeros(folder, roster, people, [hand_in.id for hand_in in hand_ins])
        if people and not any(hand_in.id in people for hand_in in hand_ins):
            headline = f"Nobody in {archive} is on the roster {roster}. Is it another assignment's?"
            raise CourseError("\n".join([headline, *unplaced[:3]]))
        _refuse_other_work(folder, assignment, hand_ins)
        downloaded: dict[str, list[Attempt]] = defaultdict(list)
        for number, hand_in in enumerate(hand_ins):
            downloaded[hand_in.id].append(unpack(hand_in, draft / str(number)))
        ids = list(dict.fromkeys([*downloaded, *people]))
        identities = Identities(folder, system, assignment)
        gradebook.prepare(folder, draft)

        def finish() -> list[str]:
            with gradebook.transaction(folder) as db:
                table = {row.id: row for row in db.query(Student)}
                emails = {id: row.email for id, row in table.items() if row.email}
                lines = identities.enrol(ids, people, emails)
                students = {id: identities.student(id) or id for id in ids}
                shelves = {id: Shelf(folder / "submitted" / students[id], assignment) for id in ids}
                titles = {}
                for id, student in students.items():
                    db.add(row := table.get(student) or Student(id=student))
                    _enter_name(row, people.get(id), downloaded[id])
                    titles[id] = title(student, row.first_name, row.last_name)
                identities.save()
                db.commit()
            dates = {students[id]: person.due for id, person in people.items() if person.due}
            if grant(folder, assignment, dates):
                lines.append(
                    f"Due dates: the roster has a date for {len(dates)} of the students. Each "
                    f"counts if it is later than theirs in {DEADLINES}."
                )
            for id, shelf in shelves.items():
                shelf.place.parent.mkdir(exist_ok=True)
                notes = shelf.add(downloaded[id]) if downloaded[id] else []
                notes += _remarks(shelf, folder)
                if people and id not in people:
                    notes.append("Not on the roster: the work was collected all the same.")
                lines += [f"{titles[id]}: {note}" for note in notes]
            return lines + _untimed(system, people, [shelf.place for shelf in shelves.values()])

        # Ctrl-C reaches only the main thread, so it cannot cut this step in two.
        with ThreadPoolExecutor(1) as pool:
            lines = pool.submit(finish).result()
    for line in lines + unplaced:
        print(printable(line))
    count = len({hand_in.id for hand_in in hand_ins})
    of_class = f", with {len(people)} on the roster" if people else ""
    print(f"Collected {assignment} from {system.name}: {count} handed in{of_class}.")
    if not people:
        print("To learn who is missing, give the system's gradebook file as --roster.")


def require_assignment(folder: Path, assignment: str) -> None:
    read_record(folder)
    names = sorted(set(_notebooks(folder).values()))
    if assignment not in names:
        raise CourseError(f"{folder} has no assignment {assignment}. It has {', '.join(names)}.")


def title(id: str, *names: str | None) -> str:
    name = " ".join(filter(None, names))
    return f"{id} ({name})" if name else id


def printable(line: str) -> str:
    """A student chooses a file's name, and must not steer the terminal with it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def _notebooks(folder: Path) -> dict[Path, str]:
    paths = visible_files(folder / "source")
    return {path: path.parent.name for path in paths if path.suffix == ".ipynb"}


def _sort(
    system: System, entries: list[Entry], people: dict[str, Person]
) -> tuple[list[HandIn], list[str]]:
    """The attempts whose student is certain, and a line for each other file."""
    for id, person in people.items():
        if not is_plain_name(id):
            raise CourseError(f"Line {person.row.line} of the roster: {id!r} cannot name a folder.")
    reasons = {
        entry: f"it is not named as a hand-in from {system.name}"
        if entry.is_safe
        else "it is a link, or its path leaves the download"
        for entry in entries
    }
    placed = []
    for hand_in in system.hand_ins([e for e in entries if e.is_safe and system.claims(e)], people):
        doubt = _doubt(system, hand_in, people)
        for entry in filter(None, [hand_in.receipt, *(entry for _, entry in hand_in.files)]):
            reasons[entry] = doubt
        if doubt:
            continue
        placed.append(hand_in)
        if hand_in.id in people:
            person = people[hand_in.id]
            hand_in.time = hand_in.time or person.time
            hand_in.late = person.late if hand_in.late is None else hand_in.late
    return placed, [f"{entry.name}: Not placed: {why}." for entry, why in reasons.items() if why]


def _doubt(system: System, hand_in: HandIn, people: dict[str, Person]) -> str:
    person = people.get(hand_in.id)
    if not is_plain_name(hand_in.id):
        return f"the id {hand_in.id!r} cannot name a folder"
    if person and not system.is_same_person(person.name, hand_in.name):
        return f"on the roster, {hand_in.id} is {person.name}"
    if people and not person and not hand_in.has_notebook:
        return f"it is no notebook, and {hand_in.id} is not on the roster"
    return ""


def _refuse_other_work(folder: Path, assignment: str, hand_ins: list[HandIn]) -> None:
    """Another assignment's download would pass for a resubmission by the whole class."""
    masters = _notebooks(folder)
    votes: Counter[str] = Counter()
    for name in (n.casefold() for h in hand_ins for n, _ in h.files if n.endswith(".ipynb")):
        fits = [master for master in masters if master.stem.casefold() in name]
        best = max(fits, key=lambda m: (len(m.stem), masters[m] == assignment), default=None)
        votes[masters[best] if best else assignment] += 1
    for other, count in votes.items():
        if other != assignment and count > votes.total() / 2 and count > 1:
            raise CourseError(
                f"Nothing was collected: {count} of the {votes.total()} notebooks are named after "
                f"the assignment {other}, not {assignment}."
            )


def _enter_name(row: Student, person: Person | None, attempts: list[Attempt]) -> None:
    if person and person.name:
        row.last_name, row.first_name = person.last_name, person.first_name or None
    elif attempts and not row.last_name and not row.first_name:
        row.last_name = attempts[-1].record.name or None
    if person and person.email:
        row.email = person.email


def _remarks(shelf: Shelf, folder: Path) -> list[str]:
    """What the teacher should know of the work that is now in place."""
    files, student = student_files(shelf.place), shelf.place.parent
    assignments = {path.name for path in (folder / "source").iterdir() if not is_hidden(path.name)}
    loose = [
        path.relative_to(student).as_posix()
        for path in visible_files(student)
        if path.suffix == ".ipynb" and path.relative_to(student).parts[0] not in assignments
    ]
    notes = [f"Also there: {name}, which grading will look at too." for name in loose]
    if not files:
        notes.append("Missing: nothing was handed in.")
    elif not any(path.suffix.lower() == ".ipynb" for path in files):
        earlier = any(any(attempt.folder.glob("*.ipynb")) for attempt in shelf.attempts)
        hint = " Another attempt has one." if earlier else ""
        notes.append(f"No notebook: there is only {', '.join(p.name for p in files)}.{hint}")
    if (shelf.place / LATE_FLAG).exists():
        notes.append("Late: the system flags it.")
    return notes


def _untimed(system: System, people: dict[str, Person], places: list[Path]) -> list[str]:
    """Canvas always says whether work is late. Moodle says so only in its worksheet."""
    count = sum(bool(student_files(place)) and not (place / TIMESTAMP).exists() for place in places)
    if not count or not system.times_are_in:
        return []
    advice = f"It is in {system.times_are_in}."
    unread = [p.time_text for p in people.values() if p.time_text and not p.time]
    if unread and not any(map(str.isalpha, unread[0].upper().rstrip("APM"))):
        advice = (
            f"A spreadsheet has rewritten the roster's times, as in {unread[0]}, where the day "
            "cannot be told from the month. Download it again, and give it without saving it."
        )
    return [f"No time is known for {count} of the hand-ins. {advice}"]
