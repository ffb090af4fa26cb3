"""A `git pull` changes a clone's code at once, but installs no library that the new code needs."""

import sys
import tomllib
from importlib import metadata

from packaging.requirements import Requirement

from course_tools.errors import CourseError
from course_tools.locations import ROOT


def require() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    if unmet := [line for line in project["dependencies"] if not _is_met(Requirement(line))]:
        raise CourseError(
            f"The course now needs {', '.join(unmet)}. To bring the install up to date, run:\n"
            f'  "{sys.executable}" -m pip install -e "{ROOT}"'
        )


def _is_met(needed: Requirement) -> bool:
    if needed.marker and not needed.marker.evaluate():
        return True
    try:
        return needed.specifier.contains(metadata.version(needed.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
