"""Where a reader's browser gets Python: from the site itself, or from Pyodide's CDN."""

import json
import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_LOCK,
    PYODIDE_MJS,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name

from course_tools.errors import CourseError

FOLDER = "pyodide"
CORE = [PYODIDE_MJS, "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
FOR_KERNEL = ["micropip", "ipython", "jedi"]
# Pyodide loads what a cell imports, but not what `helpers` goes on to import.
FOR_COURSE = ["numpy", "matplotlib", "pillow", "charset-normalizer"]
# Large, so it is loaded only when a student's answer imports it.
FOR_EXERCISES = ["scikit-learn"]
_GET_ONE = (
    f"Unpack pyodide-{PYODIDE_VERSION}.tar.bz2, from Pyodide's releases on GitHub, and name the "
    f"folder that holds {PYODIDE_MJS}."
)


def address(carried: Path | None) -> str:
    """Of `pyodide.mjs`: a whole URL, or the way to it from the top of the site."""
    folder = FOLDER if carried else PYODIDE_CDN_URL
    return f"{folder}/{PYODIDE_MJS}"


def check(folder: Path) -> None:
    """Refuse an unusable folder before the minutes of building, not after."""
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder. {_GET_ONE}")
    for name in [*CORE, PYODIDE_LOCK]:
        if not (folder / name).is_file():
            raise CourseError(f"{folder} is not a Pyodide: it has no {name}. {_GET_ONE}")
    # The lock file does not name its version.
    if f'"{PYODIDE_VERSION}"'.encode() not in (folder / PYODIDE_MJS).read_bytes():
        raise CourseError(
            f"{folder} holds another version of Pyodide than {PYODIDE_VERSION}, which "
            f"JupyterLite's kernel needs. {_GET_ONE}"
        )
    for package in _lock(folder)["packages"].values():
        wheel = folder / package["file_name"]
        if not wheel.is_file():
            raise CourseError(
                f"{folder} has no wheel of {package['name']}. Pyodide's core alone is not "
                f"enough. {_GET_ONE}"
            )
        if sha256(wheel.read_bytes()).hexdigest() != package["sha256"]:
            raise CourseError(
                f"{wheel} is not the file that {PYODIDE_LOCK} describes, so a browser would "
                f"refuse it. {_GET_ONE}"
            )


def carry(folder: Path, site: Path) -> None:
    """Copy the core and the packages that the course needs, with a lock file of only those."""
    (site / FOLDER).mkdir(parents=True, exist_ok=True)
    lock = _lock(folder)
    for name in CORE + _wheels(lock["packages"]):
        shutil.copyfile(folder / name, site / FOLDER / name)
    (site / FOLDER / PYODIDE_LOCK).write_text(json.dumps(lock), encoding="utf-8")
    if not set(FOR_EXERCISES) <= set(lock["packages"]):
        print(f"{folder} has no scikit-learn, so the live notebooks cannot run the tasks in it.")


def files(folder: Path) -> list[Path]:
    """What a kernel loads from the folder as it starts, besides the lock file."""
    return [folder / name for name in CORE + _wheels(needed(_lock(folder)))]


def needed(
    lock: dict[str, Any], names: Iterable[str] = (*FOR_KERNEL, *FOR_COURSE)
) -> dict[str, Any]:
    """The lock file's entries for these packages, and for all that they depend on."""
    found: dict[str, Any] = {}
    for name in map(canonicalize_name, names):
        if name not in lock["packages"]:
            raise CourseError(f"This Pyodide's {PYODIDE_LOCK} does not list {name}. {_GET_ONE}")
        found[name] = lock["packages"][name]
        found.update(needed(lock, found[name]["depends"]))
    return found


def _wheels(packages: dict[str, Any]) -> list[str]:
    return [package["file_name"] for package in packages.values()]


def _lock(folder: Path) -> dict[str, Any]:
    """Cut down to what the course needs, and what its exercises need if the folder has that."""
    try:
        lock = json.loads((folder / PYODIDE_LOCK).read_text(encoding="utf-8"))
        packages = needed(lock)
        for name in FOR_EXERCISES:
            if name in lock["packages"] and (folder / lock["packages"][name]["file_name"]).exists():
                packages |= needed(lock, [name])
        return {"info": lock["info"], "packages": packages}
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{folder / PYODIDE_LOCK} is not a lock file. {_GET_ONE}") from None
