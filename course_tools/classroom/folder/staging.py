"""One run at a time, whose files reach the class folder only once all of them are written."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from course_tools.classroom.folder.gitignore import keep_out_of_git
from course_tools.errors import CourseError

T = TypeVar("T")


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Lock the class folder, and yield an empty folder on the same disk to write in.

    The operating system holds the lock, so a run that is killed leaves none behind.
    """
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise CourseError(f"Another run is working in {folder}. Wait until it ends.") from None
    staged = folder / ".draft"
    with lock:
        keep_out_of_git(folder)
        with suppress(FileNotFoundError):
            shutil.rmtree(staged)
        staged.mkdir()
        try:
            yield staged
        finally:
            shutil.rmtree(staged, ignore_errors=True)


def uninterrupted(step: Callable[[], T]) -> T:
    """Ctrl-C reaches only the main thread, so it cannot cut a step in two that runs in another."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(step).result()


def require_writable(path: Path) -> None:
    """On Windows, a file that is open in a spreadsheet cannot be replaced."""
    try:
        with suppress(FileNotFoundError):
            path.open("r+b").close()
    except PermissionError as error:
        raise CourseError(
            f"Nothing was changed, because {path} cannot be written. Close it, and grade again."
        ) from error


def publish(staged: Path, folder: Path) -> None:
    """Move each file to its place, grades.csv before the many pages. Other files there stay."""
    files = [path for path in staged.rglob("*") if path.is_file()]
    for path in sorted(files, key=lambda path: len(path.parts)):
        target = folder / path.relative_to(staged)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)


def withdraw(path: Path) -> None:
    """Delete a student's file for an assignment, and their folders if that leaves them empty."""
    with suppress(OSError):
        path.unlink(missing_ok=True)
        path.parent.rmdir()
        path.parent.parent.rmdir()
