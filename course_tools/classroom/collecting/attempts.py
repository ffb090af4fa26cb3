"""A student's attempts at one assignment: one in place to be graded, and the others beside it.

An attempt is a folder that carries its own record. It is only ever moved whole, by one rename,
and never deleted, so a run that is killed can lose none.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from course_tools.classroom.folder.files import is_hidden, sha256, write_json
from course_tools.classroom.folder.submitted import LATE_FLAG, TIMESTAMP, student_files
from course_tools.classroom.systems.download import HandIn
from course_tools.errors import CourseError

_RECORD = ".attempt.json"
_RECEIPT = ".receipt.txt"
_OTHERS = ".attempts"
# What some file system forbids in a name, or takes for a device.
_FORBIDDEN = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
_LONGEST_NAME = 200


@dataclass
class Record:
    """What the system said of an attempt. The teacher may since have changed its files."""

    name: str
    address: str
    order: list[int]
    fingerprint: str
    time: str | None = None
    late: bool | None = None
    seen_again: str | None = None  # a later time that a roster gave for the same files
    reply_to: str = ""


@dataclass
class Attempt:
    folder: Path
    record: Record

    def is_same(self, other: "Attempt") -> bool:
        mine, theirs = self.record, other.record
        return (mine.fingerprint, mine.address) == (theirs.fingerprint, theirs.address)

    def move(self, folder: Path) -> None:
        folder.parent.mkdir(parents=True, exist_ok=True)
        self.folder = self.folder.rename(folder)

    def save_record(self) -> None:
        write_json(self.folder / _RECORD, asdict(self.record))

    def set_time(self, time: str | None) -> None:
        path = self.folder / TIMESTAMP
        if path.exists() and path.read_bytes().strip() == str(self.record.time).encode():
            path.unlink()
        if time and not path.exists():  # Any other that is there is the teacher's.
            path.write_text(f"{time}\n", encoding="utf-8")
        self.record.time = time
        self.save_record()

    def set_late(self, late: bool | None) -> None:
        flag = self.folder / LATE_FLAG
        if late:
            flag.write_text("The system flags this as late.\n", encoding="utf-8")
        elif self.record.late:
            flag.unlink(missing_ok=True)
        self.record.late = late
        self.save_record()


def is_plain_name(name: str) -> bool:
    """Whether the name can be a folder's on any system, and one that grading sees."""
    fits = 0 < len(name.encode()) <= _LONGEST_NAME
    return fits and not _FORBIDDEN.search(name) and not is_hidden(name)


def unpack(hand_in: HandIn, folder: Path) -> Attempt:
    folder.mkdir()
    taken = {TIMESTAMP, LATE_FLAG}  # A student must not supply these.
    for original, entry in hand_in.files:
        name = _free_name(original, taken)
        taken.add(name.casefold())
        entry.save(folder / name)
    if hand_in.receipt:
        hand_in.receipt.save(folder / _RECEIPT)
    record = Record(hand_in.name, hand_in.address, hand_in.order, _fingerprint(folder))
    record.reply_to = hand_in.reply_to
    attempt = Attempt(folder, record)
    attempt.set_time(hand_in.time.isoformat() if hand_in.time else None)
    attempt.set_late(hand_in.late)
    return attempt


def _free_name(original: str, taken: set[str]) -> str:
    """The end of a long name is kept, since that says what kind of file it is."""
    allowed = _FORBIDDEN.sub("_", original)
    short = allowed.encode()[-_LONGEST_NAME:].decode(errors="ignore")
    name = short
    number = 1
    while name.casefold() in taken or is_hidden(name):
        number += 1
        name = f"{number}-{short}"
    return name


def is_collected(folder: Path) -> bool:
    return (folder / _RECORD).is_file()


def _read_attempt(folder: Path) -> Attempt | None:
    """None for a folder that was not collected, or whose work has been deleted."""
    path = folder / _RECORD
    if not is_collected(folder) or not student_files(folder):
        return None
    try:
        return Attempt(folder, Record(**json.loads(path.read_bytes())))
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it, and collect again.") from error


class History:
    """All that one student has handed in for one assignment."""

    def __init__(self, folder: Path, student: str, assignment: str) -> None:
        self._class_folder = folder
        self.student = student
        self.place = folder / "submitted" / student / assignment
        self._aside = folder / "submitted" / student / _OTHERS / assignment
        self.current = _read_attempt(self.place)
        others = [_read_attempt(folder) for folder in sorted(self._aside.glob("*"))]
        self.attempts = [attempt for attempt in [*others, self.current] if attempt]

    def add(self, downloaded: list[Attempt]) -> list[str]:
        """Keep each attempt that is new, and put the newest in place. Returns report lines."""
        notes = []
        new = []
        for attempt in sorted(downloaded, key=lambda attempt: attempt.record.order):
            notes += self._doubt_time(attempt)
            if twin := next(filter(attempt.is_same, self.attempts), None):
                notes += _update(twin, attempt.record, self._has_borrowed_time(twin))
            else:
                self.attempts.append(attempt)
                new.append(attempt)
            latest = twin or attempt
        chosen = self._choose(new)
        # The chosen one goes last: after a kill it is still new, and the next run puts it in place.
        for attempt in new:
            if attempt is not chosen:
                attempt.move(self._free_folder())
        if chosen and chosen is not self.current:
            notes += self._clear_place()
            chosen.move(self.place)
            self.current = chosen
        if latest is not chosen:
            what = "another attempt" if chosen else "what you put there"
            where = self._show(latest.folder)
            notes.append(f"Kept: {what} stays in place. The download's is in {where}.")
        elif others := [self._show(a.folder) for a in new if a is not chosen]:
            notes.append(f"Resubmitted: what came earlier is in {', '.join(others)}.")
        return notes

    def _choose(self, new: list[Attempt]) -> Attempt | None:
        if self.current:  # One that was seen before never comes back: the teacher may have swapped.
            rivals = [self.current, *new]
        elif not student_files(self.place):
            rivals = self.attempts
        else:
            by_hand = _fingerprint(self.place)
            rivals = [attempt for attempt in new if attempt.record.fingerprint == by_hand]
        return max(reversed(rivals), key=lambda attempt: attempt.record.order, default=None)

    def _clear_place(self) -> list[str]:
        if not self.place.exists():
            return []
        aside = self._free_folder()
        aside.parent.mkdir(parents=True, exist_ok=True)
        self.place.rename(aside)
        if not self.current:
            if not any(aside.iterdir()):
                return []
            return [f"Moved: what you put there is in {self._show(aside)}."]
        self.current.folder = aside
        edited = _fingerprint(aside) != self.current.record.fingerprint
        changes = ", with your own changes," if edited else ""
        return [f"Resubmitted: the earlier attempt{changes} is in {self._show(aside)}."]

    def _doubt_time(self, attempt: Attempt) -> list[str]:
        """Moodle's times come from its worksheet, which may be older or newer than the download."""
        owners = self._with_time_of(attempt)
        if not owners or any(map(attempt.is_same, owners)):
            return []
        if self._has_borrowed_time(attempt):
            # Whichever of the two came at that time, the later one came no sooner.
            attempt.set_late(attempt.record.late or None)
            return [
                "Same time: the roster gave this time for an earlier attempt too. It counts, but "
                "if the roster is older than the download, collect again with a new one."
            ]
        attempt.set_time(None)
        attempt.set_late(None)
        return ["No time: the roster gives the time of a later attempt."]

    def _with_time_of(self, attempt: Attempt) -> list[Attempt]:
        """The other attempts to which a roster gave the same time."""
        time = attempt.record.time
        if not time or attempt.record.address:  # With an address, the time is the download's.
            return []
        return [a for a in self.attempts if a.record.time == time and a is not attempt]

    def _has_borrowed_time(self, attempt: Attempt) -> bool:
        orders = [other.record.order for other in self._with_time_of(attempt)]
        return bool(orders) and max(orders) <= attempt.record.order

    def _free_folder(self) -> Path:
        folders = (self._aside / str(number) for number in count(1))
        return next(folder for folder in folders if not folder.exists())

    def _show(self, folder: Path) -> str:
        return folder.relative_to(self._class_folder).as_posix()


def _update(attempt: Attempt, now: Record, has_borrowed_time: bool) -> list[str]:
    """The same work has come again, perhaps with other news of when it came."""
    before = attempt.record
    if before.reply_to != now.reply_to:
        before.reply_to = now.reply_to
        attempt.save_record()
    if has_borrowed_time and before.time and now.time and now.time > before.time:
        attempt.set_time(now.time)
    if before.time and now.time and before.time != now.time:
        if now.time > (before.seen_again or before.time):
            before.seen_again = now.time
            attempt.save_record()
        return [
            f"Other time: the roster says {now.time} for work collected as of {before.time}, which "
            "stands. If there is a later attempt, download it."
        ]
    if now.time and not before.time:
        attempt.set_time(now.time)
    if now.late is None or now.late == before.late:
        return []
    if before.late is False:  # A download from before an extension must not bring the flag back.
        return [
            f"Not flagged: this download says late, and another did not. If so, add {LATE_FLAG}."
        ]
    was_late = before.late
    attempt.set_late(now.late)
    return ["On time: the system no longer flags it as late."] if was_late else []


def _fingerprint(folder: Path) -> str:
    digests = sorted(bytes.fromhex(sha256(path)) for path in student_files(folder))
    return hashlib.sha256(b"".join(digests)).hexdigest()
