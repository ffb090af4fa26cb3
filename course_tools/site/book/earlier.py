"""The panels that the last build drew. A notebook is run again only if it might draw others."""

import gzip
import json
import shutil
import zlib
from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from course_tools.site.book import pictures
from course_tools.site.book.sources import digests

FOLDER = ".course-drawn"
_LIBRARIES = ("numpy", "matplotlib", "pillow")


def record_name(name: str, code: Sequence[str]) -> str:
    key = json.dumps([name, code, [version(library) for library in _LIBRARIES]])
    return f"{FOLDER}/{sha256(key.encode()).hexdigest()[:16]}.gz"


def keep(record: str, drawn: dict[str, Any], site: Path) -> None:
    """`drawn` has the `panels`, and the digests of the `sources` that they were drawn from."""
    (site / FOLDER).mkdir(exist_ok=True)
    (site / record).write_bytes(gzip.compress(json.dumps(drawn).encode(), mtime=0))


def take(record: str, last_site: Path, site: Path) -> dict[str, Any] | None:
    """Copy the pictures across. None if a source has changed, or anything is missing or damaged."""
    try:
        drawn = json.loads(gzip.decompress((last_site / record).read_bytes()))
        if digests(drawn["sources"]) != drawn["sources"]:
            return None
        for panel in drawn["panels"]:
            for file in {panel["start"], *(file for file, _ in panel["frames"])}:
                name = Path(pictures.FOLDER, file)
                if pictures.name((last_site / name).read_bytes()) != file:
                    return None
                shutil.copyfile(last_site / name, site / name)
    except (OSError, EOFError, zlib.error):
        return None
    return drawn
