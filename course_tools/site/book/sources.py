"""Which of the course's files a kernel has read: its modules, and its data."""

import site
import sys
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

from course_tools.locations import PACKAGES

_FOLDERS = [PACKAGES / name for name in ("helpers", "course_tools", "data", "notebooks")]


def watch(scratch: Iterable[Path]) -> Callable[[], dict[str, str] | None]:
    """Returns a function that gives the digests of what has been read so far.

    It gives None once a file from elsewhere has been read, since the record is published.
    """
    libraries = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    known = [folder.resolve() for folder in [*_FOLDERS, *map(Path, libraries), *scratch]]
    opened = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path):
            opened.add(Path(arguments[0]).absolute())

    def read_so_far() -> dict[str, str] | None:
        for path in map(Path.resolve, list(opened)):
            if path.is_file() and not any(map(path.is_relative_to, known)):
                return None
        # A module may have come from its .pyc, or before the watch began.
        modules = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        paths = {Path(path).resolve() for path in [*opened, *filter(None, modules)]}
        return digests(
            path.relative_to(PACKAGES).as_posix()
            for path in sorted(paths)
            if path.is_file() and path.suffix != ".pyc" and any(map(path.is_relative_to, _FOLDERS))
        )

    sys.addaudithook(note)
    return read_so_far


def digests(names: Iterable[str]) -> dict[str, str]:
    return {name: sha256((PACKAGES / name).read_bytes()).hexdigest() for name in names}
