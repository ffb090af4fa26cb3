"""`course.toml`: the course's title, the lessons that are taught, and its repository."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from course_tools.errors import CourseError
from course_tools.locations import ROOT, lessons

FILE = ROOT / "course.toml"
START_PAGE = 0  # its number
_EXAMPLES = {
    "title": '"Machine Learning"',
    "lessons": "[1, 2, 3]",
    "repository": '"https://github.com/OWNER/NAME"',
}
_KEY = re.compile(r"^[ \t]*([A-Za-z]\w*)", re.MULTILINE)
_GITHUB = re.compile(r"(?:https://github\.com/|git@github\.com:)?([\w-]+/[\w.-]+?)(?:\.git)?/?")


@dataclass(frozen=True)
class Settings:
    title: str
    lessons: tuple[int, ...]  # in the order in which they are taught, without the start page
    repository: str | None  # OWNER/NAME on GitHub

    def teaches(self, number: int) -> bool:
        return number == START_PAGE or number in self.lessons


def read() -> Settings:
    try:
        given = _parse(FILE.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise CourseError(f"{FILE} is not in UTF-8. Save it again in that encoding.") from None
    for key in given:
        if key not in _EXAMPLES:
            raise _fault(key, "is not a setting")
    return Settings(
        _title(given.get("title")),
        _lessons(given.get("lessons")),
        _repository(given.get("repository", "")),
    )


def lesson_numbers() -> tuple[int, ...]:
    """Of all the lessons that there are, taught or not."""
    return tuple(sorted({int(path.name[:2]) for path in lessons()} - {START_PAGE}))


def _parse(text: str) -> dict[str, Any]:
    """A setting at a time, since an unclosed bracket is only noticed in the next one."""
    keys = list(_KEY.finditer(text))
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), None]):
        try:
            tomllib.loads(text[:end])
        except tomllib.TOMLDecodeError as error:
            raise _fault(key[1], f"cannot be read: {error}") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{FILE} cannot be read: {error}") from None


def _fault(key: str, problem: str) -> CourseError:
    if key in _EXAMPLES:
        advice = f"Write it like this: {key} = {_EXAMPLES[key]}"
    else:
        advice = f"The settings are {', '.join(_EXAMPLES)}."
    return CourseError(f"In {FILE}, `{key}` {problem}. {advice}")


def _title(title: Any) -> str:
    if not isinstance(title, str) or not title.strip():
        raise _fault("title", "must be words in quotation marks")
    return " ".join(title.split())


def _lessons(numbers: Any) -> tuple[int, ...]:
    present = lesson_numbers()
    if numbers is None:
        return present
    if not isinstance(numbers, list) or any(type(number) is not int for number in numbers):
        raise _fault("lessons", "must be a list of whole numbers")
    taught = tuple(number for number in numbers if number != START_PAGE)
    if not taught:
        raise _fault("lessons", "names no lesson")
    for number in taught:
        if number not in present:
            raise _fault("lessons", f"has {number}, but there is no notebooks/{number:02}_*.ipynb")
        if taught.count(number) > 1:
            raise _fault("lessons", f"has {number} twice")
    return taught


def _repository(address: Any) -> str | None:
    if address == "":
        return None
    found = _GITHUB.fullmatch(address.strip()) if isinstance(address, str) else None
    if not found:
        raise _fault("repository", "must be the address of a repository on GitHub")
    return found[1]
