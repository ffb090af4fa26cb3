"""The course as one download, ready for `make start`."""

from collections.abc import Mapping
from io import BytesIO
from stat import S_IFREG
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from course_tools import adapting, own_files

FOLDER = "classification-course"
NAME = f"{FOLDER}.zip"


def course() -> bytes:
    """What the site publishes, and the code. So there are no masters, and no tests."""
    files = adapting.read(own_files.public())
    return zipped({f"{FOLDER}/{name}": content for name, content in files.items()})


def link(top: str, text: str = "Download the course") -> str:
    return f'<a href="{top}{NAME}" download>{text}</a>'


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.external_attr = (S_IFREG | 0o644) << 16
            archive.writestr(entry, files[name], ZIP_DEFLATED)
    return packed.getvalue()
