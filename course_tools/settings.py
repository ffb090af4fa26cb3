"""`course.toml`: the course's title, the lessons that are taught, and its repository."""

import re
import tomllib
from dataclasses import dataclass, fields
from typing import Any

from course_tools.errors import CourseError
from course_tools.locations import ROOT, lessons

FILE = ROOT / "course.toml"
_GITHUB = re.compile(r"(?:https://github\.com/|git@github\.com:)?([\w-]+/[\w.-]+?)(?:\.git)?/?")


@dataclass(frozen=True)
class Settings:
    title: str
    lessons: tuple[int, ...]  # in the order in which they are taught, without the start page
    repository: str | None  # OWNER/NAME on GitHub


def read() -> Settings:
    try:
        text = FILE.read_text(encoding="utf-8-sig")
        given = tomllib.loads(text)
    except UnicodeDecodeError:
        raise CourseError(f"{FILE} is not in UTF-8. Save it again in that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{FILE}: {error}") from None
    keys = [field.name for field in fields(Settings)]
    for key in given:
        if key not in keys:
            raise _fault(key, f"is not a setting. The settings are {', '.join(keys)}.")
    return Settings(
        _title(given.get("title")),
        _lessons(given.get("lessons")),
        _repository(given.get("repository")),
    )


def _fault(key: str, problem: str) -> CourseError:
    return CourseError(f"In {FILE}, `{key}` {problem}")


def _title(title: Any) -> str:
    if not isinstance(title, str) or not title.strip():
        raise _fault("title", 'must be words in quotation marks, as in title = "Machine Learning".')
    return " ".join(title.split())


def _lessons(numbers: Any) -> tuple[int, ...]:
    present = sorted({int(path.name[:2]) for path in lessons()} - {0})
    if numbers is None:
        return tuple(present)
    return tuple(numbers)


def _repository(address: Any) -> str | None:
    if address is None or address == "":
        return None
    found = _GITHUB.fullmatch(address.strip()) if isinstance(address, str) else None
    if not found:
        raise _fault("repository", 'must be on GitHub, as in "https://github.com/OWNER/NAME".')
    return found[1]
