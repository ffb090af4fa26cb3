"""The files in a zip archive or in its unpacked folder. No name in it is ever used as a path."""

import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import FileIO
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from course_tools.classroom.folder.files import is_hidden, legible
from course_tools.errors import CourseError

MOST_FILES = 20_000
MOST_BYTES = 2_000_000_000

_UNPACK = "Download it again, or unpack it yourself and give its folder."


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    size: int
    date: tuple[int, ...]
    open: Callable[[], IO[bytes]]
    is_plain: bool = True  # not a link, a pipe or a device

    @property
    def parts(self) -> list[str]:
        # macOS stores an accent apart from its letter, and some Windows tools write backslashes.
        name = normalize("NFC", self.name).replace("\\", "/")
        return [part for part in name.split("/") if part not in {"", "."}]

    @property
    def is_safe(self) -> bool:
        leaves = ".." in self.parts or PureWindowsPath(self.name).root
        return self.is_plain and bool(self.parts) and not leaves

    @property
    def is_litter(self) -> bool:
        return self.is_safe and (
            any(map(is_hidden, self.parts)) or self.parts[-1] in {"Thumbs.db", "desktop.ini"}
        )

    def first_line(self) -> str:
        with self.open() as file:
            return file.readline(1000).decode(errors="replace").strip()

    def save(self, path: Path) -> None:
        with self.open() as file, path.open("xb") as copy:
            shutil.copyfileobj(file, copy)


@contextmanager
def opened(archive: Path) -> Iterator[list[Entry]]:
    """Refuses a download that is past the limits before it reads any file in it."""
    if not archive.exists():
        raise CourseError(f"There is no file or folder {archive}.")
    if archive.is_dir():
        yield _within_limits(archive, _walk(archive))
        return
    try:
        # Not every system flags its names as UTF-8.
        packed = ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError as error:
        raise CourseError(f"The names in {archive} are not UTF-8. {_UNPACK}") from error
    except (BadZipFile, NotImplementedError) as error:
        raise CourseError(f"{archive} is not a whole zip archive. {_UNPACK}") from error
    with packed:
        files = (info for info in packed.infolist() if not info.filename.endswith(("/", "\\")))
        try:
            yield _within_limits(archive, (_member(packed, info) for info in files))
        except (BadZipFile, zlib.error, EOFError) as error:
            raise CourseError(f"{archive} is damaged ({error}). {_UNPACK}") from error


def _member(packed: ZipFile, info: ZipInfo) -> Entry:
    # With these two methods, Python never unpacks more than the size that the archive declares.
    if info.flag_bits & 1 or info.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
        raise CourseError(f"{packed.filename} has a password or an unusual compression. {_UNPACK}")
    return Entry(info.filename, info.file_size, info.date_time, partial(packed.open, info))


def _walk(folder: Path) -> Iterator[Entry]:
    def stop(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=stop):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in files + links):
            status = path.lstat()
            yield Entry(
                legible(path.relative_to(folder).as_posix()),
                status.st_size,
                datetime.fromtimestamp(status.st_mtime).timetuple()[:6],
                partial(FileIO, path),
                is_plain=path.is_file() and not path.is_symlink(),
            )


def _within_limits(archive: Path, found: Iterator[Entry]) -> list[Entry]:
    entries = list(islice(found, MOST_FILES + 1))
    advice = "Nothing was collected. Take out what is not needed, or collect it in parts."
    if len(entries) > MOST_FILES:
        raise CourseError(f"{archive} has more than {MOST_FILES:,} files. {advice}")
    if sum(entry.size for entry in entries) > MOST_BYTES:
        largest = max(entries, key=lambda entry: entry.size)
        raise CourseError(
            f"{archive} holds more than {MOST_BYTES:,} bytes, of which {largest.name} has "
            f"{largest.size:,}. {advice}"
        )
    return sorted((e for e in entries if not e.is_litter), key=lambda entry: entry.name)
