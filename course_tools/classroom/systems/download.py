"""The files in a zip archive or in its unpacked folder. No name in it is ever used as a path."""

import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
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
    """One file of a download."""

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
        if not self.is_safe:
            return False  # It is reported.
        return any(map(is_hidden, self.parts)) or self.parts[-1] in {"Thumbs.db", "desktop.ini"}

    def first_line(self) -> str:
        with self.open() as file:
            return file.readline(1000).decode(errors="replace").strip()

    def save(self, path: Path) -> None:
        with self.open() as file, path.open("xb") as copy:
            shutil.copyfileobj(file, copy)


@dataclass
class HandIn:
    """One attempt in a download. `id` is the system's own for the student."""

    id: str
    name: str
    order: list[int]  # greater for a later attempt
    files: list[tuple[str, Entry]] = field(default_factory=list)
    time: datetime | None = None
    late: bool | None = None  # None if the system does not say
    address: str = ""  # how the system's name for the attempt begins, if it has one
    receipt: Entry | None = None
    reply_to: str = ""  # the notebook's address, if each file has its own

    @property
    def entries(self) -> list[Entry]:
        entries = [entry for _, entry in self.files]
        return [*entries, self.receipt] if self.receipt else entries

    @property
    def has_notebook(self) -> bool:
        return any(name.lower().endswith(".ipynb") for name, _ in self.files)


@contextmanager
def open_download(archive: Path) -> Iterator[list[Entry]]:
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


def match_names(
    pattern: re.Pattern[str], entries: list[Entry]
) -> list[tuple[re.Match[str], Entry]]:
    """For a flat download. A deeper file came out of a student's own archive, whatever its name."""
    depth = min(len(entry.parts) for entry in entries)
    matches = []
    for entry in entries:
        found = pattern.fullmatch(entry.parts[-1])
        if found and len(entry.parts) == depth:
            matches.append((found, entry))
    return matches


def _member(packed: ZipFile, info: ZipInfo) -> Entry:
    has_password = info.flag_bits & 1
    # With these two methods, Python never unpacks more than the size that the archive declares.
    if has_password or info.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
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
    entries.sort(key=lambda entry: entry.name)
    return [entry for entry in entries if not entry.is_litter]
