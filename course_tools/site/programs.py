"""Run one of the programs that the build relies on."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from course_tools.errors import CourseError


def run(task: str, command: Sequence[str | Path], folder: Path) -> str:
    """Return what the program printed."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        raise CourseError(f"{task} failed:\n{result.stdout[-3000:]}")
    return result.stdout
