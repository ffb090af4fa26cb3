"""The user's folder. A list in it names the files we wrote, and only those are ever removed."""

import filecmp
import os
import shutil
from collections.abc import Set
from pathlib import Path

from course_tools.errors import CourseError

MANIFEST = ".course-site"


def check(folder: Path) -> None:
    """Refuse an unusable folder before the minutes of building, not after."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MANIFEST).is_file():
        raise CourseError(
            f"{folder} is not empty, and `course site` did not make it. Name a new or empty folder."
        )


def listed(folder: Path) -> set[str]:
    """The files that earlier builds wrote, and that are still there."""
    folder = folder.resolve()
    manifest = folder / MANIFEST
    names = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    files = {name: os.path.realpath(folder / name) for name in names}
    inside = os.path.join(folder, "")
    return {
        name for name, file in files.items() if file.startswith(inside) and os.path.isfile(file)
    }


def replace(folder: Path, built: Path, kept: Set[str] = frozenset()) -> None:
    """Of the earlier files, only those in `kept` stay beside the new ones."""
    folder = folder.resolve()
    manifest = folder / MANIFEST
    old = listed(folder)
    new = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    if theirs := sorted(name for name in new - old if (folder / name).exists()):
        raise CourseError(
            f"The site needs the name {folder / theirs[0]}, and `course site` did not make what "
            "is there. Move it, and build again."
        )
    # Listed before they are written, so that the next build can clear up after an interrupted one.
    manifest.write_text("\n".join(sorted(old | new)), encoding="utf-8")
    for name in old - new - kept:
        _remove(folder / name)
    for name in sorted(new):
        if name in old and filecmp.cmp(built / name, folder / name, shallow=False):
            continue
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built / name, folder / name)
    manifest.write_text("\n".join(sorted(new | kept)), encoding="utf-8")


def _remove(file: Path) -> None:
    """Remove a file, and the folders that held nothing else. The manifest keeps the top one."""
    if file.is_file():
        file.unlink()
        for parent in file.parents:
            if any(parent.iterdir()):
                break
            parent.rmdir()
