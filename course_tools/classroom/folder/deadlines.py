"""Read deadlines.ini: each assignment's due date, its late rule, and the students' extensions."""

import configparser
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from math import ceil
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from course_tools.classroom.folder.extensions import read_granted
from course_tools.errors import CourseError

DEADLINES = "deadlines.ini"
MINUTE = timedelta(minutes=1)

_RULE = re.compile(r"(\d+(?:\.\d+)?) ?(%|points?)(?: (?:an?|per|each) (day|hour))?")
_NAMED_RULES = {"none": "0%", "zero": "100%"}
_PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*")
_EXAMPLES = {"due": "2026-10-05 17:00", "late": "10% a day", "time zone": "Europe/London"}


@dataclass(frozen=True)
class Rule:
    """`amount` is taken once, or for each `period` begun."""

    amount: float
    is_percent: bool
    period: timedelta | None

    def penalty(self, late_by: timedelta, most: float) -> float:
        each = self.amount * most / 100 if self.is_percent else self.amount
        times = ceil(late_by / self.period) if self.period else 1
        return min(most, each * times)


@dataclass(frozen=True)
class Deadline:
    """Its times are in UTC and carry no zone, which is how nbgrader stores them."""

    due: datetime
    rule: Rule
    zone: ZoneInfo
    extensions: dict[str, datetime]
    granted: dict[str, datetime]  # the dates that Moodle gave

    def local(self, time: datetime) -> str:
        return f"{self._on_the_clock(time):%Y-%m-%d %H:%M} {self.zone.key}"

    def late_by(self, due: datetime, time: datetime) -> timedelta:
        """In whole minutes: work that is due at 23:59 is in time for all of that minute."""
        late = time - due
        if late < MINUTE:
            return timedelta(0)
        if self.rule.period == _PERIODS["day"]:
            # A day of the calendar has 23 or 25 hours when summer time starts or ends.
            late = max(MINUTE, self._on_the_clock(time) - self._on_the_clock(due))
        return late // MINUTE * MINUTE

    def _on_the_clock(self, time: datetime) -> datetime:
        return time.replace(tzinfo=UTC).astimezone(self.zone).replace(tzinfo=None)


def read_deadlines(
    folder: Path,
    assignments: Collection[str],
    students: Collection[str],
    numbers: Mapping[str, str],
    now: datetime,
) -> tuple[dict[str, Deadline], list[str]]:
    """By assignment; and report lines for what has no effect. `numbers` lead to students."""
    path = folder / DEADLINES
    if not path.exists():
        others = sorted(folder.glob("[Dd]eadline*"))  # An editor may have added .txt.
        return {}, [f"{other.name}: not read; due dates go in {DEADLINES}." for other in others]
    parser = _parse(path)
    granted = read_granted(folder)
    deadlines = {}
    lines = []
    for section in parser.sections():
        name = section.strip()
        try:
            if name in deadlines:
                raise ValueError("This assignment comes twice.")
            deadline = _deadline(parser[section], students, numbers, granted.get(name, {}))
            deadlines[name] = deadline
            if name not in assignments and deadline.due <= now:
                raise ValueError(no_assignment(name, assignments))
        except ValueError as error:
            raise CourseError(f"Nothing was changed. Mend [{name}] in {path}. {error}") from error
        if name not in assignments:
            lines.append(f"{DEADLINES}: Not used: [{name}]. {no_assignment(name, assignments)}")
        lines += [
            f"{DEADLINES}: Not used: `extension {id}` in [{name}]. {no_student(id, students)} If "
            "the id is mistyped, the student has no extension."
            for id in sorted(deadline.extensions.keys() - set(students))
        ]
    undated = sorted(set(assignments) - set(deadlines))
    if undated and "due" in parser.defaults():
        sections = ", ".join(f"[{name}]" for name in undated)
        advice = f"`due` under [DEFAULT] holds only for an assignment with a section: {sections}."
        if not deadlines:
            raise CourseError(f"Nothing was changed. Add a section to {path}. {advice}")
        lines.append(f"{DEADLINES}: Not used: {advice}")
    return deadlines, lines


def no_assignment(name: str, known: Collection[str]) -> str:
    return f"There is no assignment {name!r} in source/.{_hint(get_close_matches(name, known))}"


def no_student(id: str, known: Collection[str]) -> str:
    """An id that is merely close is another student's, so it is never offered."""
    return f"There is no student {id!r} in submitted/.{_hint(_in_other_case(id, known))}"


def _in_other_case(id: str, known: Collection[str]) -> list[str]:
    return [other for other in known if other != id and other.casefold() == id.casefold()]


def _hint(matches: list[str]) -> str:
    return f" Did you mean {matches[0]!r}?" if matches else ""


def in_utc(text: str, zone: ZoneInfo) -> datetime:
    """An ISO 8601 time, which is in `zone` unless it says otherwise, as nbgrader stores it."""
    time = datetime.fromisoformat(text.strip().replace(" UTC", "Z"))
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def _parse(path: Path) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(
        delimiters=("=",), inline_comment_prefixes=("#", ";"), interpolation=None
    )
    parser.optionxform = _key  # type: ignore[assignment]
    try:
        # Left in, an indent would join a line to the one above.
        lines = [line.strip() for line in path.read_text("utf-8-sig").splitlines()]
        parser.read_file(lines, DEADLINES)
    except UnicodeDecodeError as error:
        raise CourseError(f"Nothing was changed. Save {path} as UTF-8.") from error
    except configparser.Error as error:
        raise CourseError(
            f"Nothing was changed. Mend {path}, in which each line is an [assignment] or a "
            f"`name = value`, and none comes twice. {' '.join(str(error).split())}"
        ) from error
    return parser


def _key(text: str) -> str:
    """A student's id keeps its capitals, and nothing else needs to."""
    if found := re.fullmatch(r"extension\s+(.+)", text, re.IGNORECASE):
        return f"extension {found[1]}"
    return " ".join(text.lower().split())


def _deadline(
    section: Mapping[str, str],
    students: Collection[str],
    numbers: Mapping[str, str],
    granted: Mapping[str, datetime],
) -> Deadline:
    for key in section:
        if key not in _EXAMPLES and not key.startswith("extension "):
            raise ValueError(f"`{key}` is none of `due`, `late`, `time zone` and `extension ID`.")
    for key, example in _EXAMPLES.items():
        if not section.get(key):
            raise ValueError(f"It needs a line such as `{key} = {example}`.")
    zone = _zone(section["time zone"])
    due = _time("due", section["due"], zone)
    extensions = {}
    for key in set(section) - set(_EXAMPLES):
        student = key.removeprefix("extension ")
        if student not in students:
            if _in_other_case(student, students):
                raise ValueError(no_student(student, students))
            student = numbers.get(student, student)
        if student in extensions:
            raise ValueError(f"The student {student} has two extensions, under different numbers.")
        extensions[student] = _time(key, section[key], zone)
        if extensions[student] < due:
            raise ValueError(f"`{key} = {section[key]}` is before the due date.")
    own = {student: in_utc(time.isoformat(), zone) for student, time in granted.items()}
    return Deadline(due, _rule(section["late"]), zone, extensions, own)


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            f"`time zone = {name}` is not a zone. Write one such as Europe/London, "
            "America/New_York or UTC."
        ) from None


def _time(key: str, text: str, zone: ZoneInfo) -> datetime:
    text = " ".join(text.split())
    advice = "Write the year, month, day and 24-hour time, as in 2026-10-05 17:00."
    if not _TIME.fullmatch(text):
        raise ValueError(f"`{key} = {text}` is not a date with a time. {advice}")
    try:
        return in_utc(text, zone)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"`{key} = {text}` cannot be read ({error}). {advice}") from None


def _rule(text: str) -> Rule:
    words = " ".join(text.lower().split())
    found = _RULE.fullmatch(_NAMED_RULES.get(words, words))
    if not found:
        raise ValueError(
            f"`late = {text}` is not a rule. Write one such as `10% a day`, `0.5 points an hour`, "
            "`20%`, `zero` or `none`."
        )
    amount, unit, period = found.groups()
    return Rule(float(amount), unit == "%", _PERIODS.get(period))
