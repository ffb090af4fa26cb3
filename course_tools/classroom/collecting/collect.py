"""File a download from Canvas, Moodle or Blackboard under submitted/."""

from collections import Counter, defaultdict
from pathlib import Path

from nbgrader.api import Student

from course_tools.classroom.collecting.attempts import Attempt, History, is_plain_name, unpack
from course_tools.classroom.collecting.identities import Identities, require_zeros
from course_tools.classroom.collecting.report_lines import printable, student_label
from course_tools.classroom.folder import gradebook
from course_tools.classroom.folder.deadlines import DEADLINES
from course_tools.classroom.folder.extensions import grant
from course_tools.classroom.folder.files import is_hidden, visible_files
from course_tools.classroom.folder.sources import master_paths, require_assignment
from course_tools.classroom.folder.staging import staging, uninterrupted
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP, student_files
from course_tools.classroom.systems.download import Entry, HandIn, open_download
from course_tools.classroom.systems.lms import LMS, Person
from course_tools.classroom.systems.recognition import read_roster, system_of
from course_tools.errors import CourseError


def collect(folder: Path, assignment: str, archive: Path, *, roster: Path | None = None) -> None:
    """Put each student's newest attempt in submitted/<id>/<assignment>/, and keep the others."""
    require_assignment(folder, assignment)
    with open_download(archive) as entries, staging(folder) as staged:
        system = system_of([entry for entry in entries if entry.is_safe], archive)
        people = read_roster(roster, system) if roster else {}
        hand_ins, unplaced = _find_hand_ins(system, entries, people)
        handed_in = {hand_in.id for hand_in in hand_ins}
        if roster:
            require_zeros(folder, roster, people, handed_in)
            if handed_in.isdisjoint(people):
                headline = f"Nobody in {archive} is on the roster {roster}."
                question = "Is it another assignment's?"
                raise CourseError("\n".join([f"{headline} {question}", *unplaced[:3]]))
        _refuse_other_work(folder, assignment, hand_ins)
        downloaded: dict[str, list[Attempt]] = defaultdict(list)
        for number, hand_in in enumerate(hand_ins):
            downloaded[hand_in.id].append(unpack(hand_in, staged / str(number)))
        gradebook.prepare(folder, staged)
        lines = uninterrupted(lambda: _file(folder, assignment, system, people, downloaded))
    for line in lines + unplaced:
        print(printable(line))
    summary = f"Collected {assignment} from {system.name}: {len(handed_in)} handed in"
    if people:
        print(f"{summary}, with {len(people)} on the roster.")
    else:
        print(f"{summary}.")
        print("To learn who is missing, give the system's gradebook file as --roster.")


def _find_hand_ins(
    system: LMS, entries: list[Entry], people: dict[str, Person]
) -> tuple[list[HandIn], list[str]]:
    """The attempts whose student is certain, and a line for each other file."""
    for id, person in people.items():
        if not is_plain_name(id):
            raise CourseError(f"Line {person.row.line} of the roster: {id!r} cannot name a folder.")
    why_not = dict.fromkeys(entries, f"it is not named as a hand-in from {system.name}")
    claimed = []
    for entry in entries:
        if not entry.is_safe:
            why_not[entry] = "it is a link, or its path leaves the download"
        elif system.claims(entry):
            claimed.append(entry)
    certain = []
    for hand_in in system.hand_ins(claimed, people):
        doubt = _doubt(system, hand_in, people)
        why_not |= dict.fromkeys(hand_in.entries, doubt)
        if doubt:
            continue
        certain.append(hand_in)
        if hand_in.id in people:
            _fill_in_from_the_roster(hand_in, people[hand_in.id])
    return certain, [f"{entry.name}: Not placed: {why}." for entry, why in why_not.items() if why]


def _doubt(system: LMS, hand_in: HandIn, people: dict[str, Person]) -> str:
    person = people.get(hand_in.id)
    if not is_plain_name(hand_in.id):
        return f"the id {hand_in.id!r} cannot name a folder"
    if person and not system.is_same_person(person.name, hand_in.name):
        return f"on the roster, {hand_in.id} is {person.name}"
    if people and not person and not hand_in.has_notebook:
        return f"it is no notebook, and {hand_in.id} is not on the roster"
    return ""


def _fill_in_from_the_roster(hand_in: HandIn, person: Person) -> None:
    if hand_in.time is None:
        hand_in.time = person.time
    if hand_in.late is None:
        hand_in.late = person.late


def _refuse_other_work(folder: Path, assignment: str, hand_ins: list[HandIn]) -> None:
    """Another assignment's download would pass for a resubmission by the whole class."""
    masters = master_paths(folder)
    # The longest name that fits a file wins, and this assignment wins a tie.
    masters.sort(key=lambda path: (len(path.stem), path.parent.name == assignment), reverse=True)
    names = [name for hand_in in hand_ins for name, _ in hand_in.files if name.endswith(".ipynb")]
    votes: Counter[str] = Counter()
    for name in names:
        fits = [path.parent.name for path in masters if path.stem.casefold() in name.casefold()]
        votes[fits[0] if fits else assignment] += 1
    for other, count in votes.items():
        if other != assignment and count > len(names) / 2 and count > 1:
            raise CourseError(
                f"Nothing was collected: {count} of the {len(names)} notebooks are named after "
                f"the assignment {other}, not {assignment}."
            )


def _file(
    folder: Path,
    assignment: str,
    system: LMS,
    people: dict[str, Person],
    downloaded: dict[str, list[Attempt]],
) -> list[str]:
    """Enter the students in the gradebook, and move their work into place. Returns report lines."""
    ids = list(dict.fromkeys([*downloaded, *people]))
    identities = Identities(folder, system, assignment)
    histories = {}
    labels = {}
    dates = {}
    with gradebook.transaction(folder) as db:
        rows = {row.id: row for row in db.query(Student)}
        emails = {student: row.email for student, row in rows.items() if row.email}
        lines = identities.enrol(ids, people, emails)
        for id in ids:
            student = identities.student(id) or id
            person = people.get(id)
            row = rows.get(student) or Student(id=student)
            db.add(row)
            _enter_name(row, person, downloaded.get(id, []))
            labels[id] = student_label(student, row.first_name, row.last_name)
            histories[id] = History(folder, student, assignment)
            if person and person.due:
                dates[student] = person.due
        identities.save()
        db.commit()
    if grant(folder, assignment, dates):
        lines.append(
            f"Due dates: the roster has a date for {len(dates)} of the students. Each counts if "
            f"it is later than theirs in {DEADLINES}."
        )
    for id, history in histories.items():
        history.place.parent.mkdir(exist_ok=True)
        notes = history.add(downloaded[id]) if id in downloaded else []
        notes += _remarks(history, folder)
        if people and id not in people:
            notes.append("Not on the roster: the work was collected all the same.")
        lines += [f"{labels[id]}: {note}" for note in notes]
    if system.times_are_in_the_roster:
        lines += _missing_times(people, [history.place for history in histories.values()])
    return lines


def _enter_name(row: Student, person: Person | None, attempts: list[Attempt]) -> None:
    if person and person.name:
        row.last_name = person.last_name
        row.first_name = person.first_name or None
    elif attempts and not row.last_name and not row.first_name:
        row.last_name = attempts[-1].record.name or None
    if person and person.email:
        row.email = person.email


def _remarks(history: History, folder: Path) -> list[str]:
    """What the teacher should know of the work that is now in place."""
    assignments = {path.name for path in (folder / "source").iterdir() if not is_hidden(path.name)}
    student = history.place.parent
    notes = []
    for path in visible_files(student):
        name = path.relative_to(student)
        if name.suffix == ".ipynb" and name.parts[0] not in assignments:
            notes.append(f"Also there: {name.as_posix()}, which grading will look at too.")
    files = student_files(history.place)
    if not files:
        notes.append("Missing: nothing was handed in.")
    elif not any(path.suffix.lower() == ".ipynb" for path in files):
        note = f"No notebook: there is only {', '.join(path.name for path in files)}."
        if any(any(attempt.folder.glob("*.ipynb")) for attempt in history.attempts):
            note += " Another attempt has one."
        notes.append(note)
    if (history.place / LATE_FLAG).exists():
        notes.append("Late: the system flags it.")
    return notes


def _missing_times(people: dict[str, Person], places: list[Path]) -> list[str]:
    untimed = [path for path in places if student_files(path) and not (path / TIMESTAMP).exists()]
    if not untimed:
        return []
    advice = "It is in the grading worksheet: download that in English, and give it as --roster."
    unread = [
        person.time_text for person in people.values() if person.time_text and not person.time
    ]
    if unread:
        advice = (
            f"The roster's times, such as {unread[0]}, are not in English, or a spreadsheet has "
            "rewritten them. Download it again in English, and give it without saving it."
        )
    return [f"No time is known for {len(untimed)} of the hand-ins. {advice}"]
