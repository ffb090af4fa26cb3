"""Have Formgrader show a student's HTML as text. A script there would act as the teacher."""

import re
from pathlib import Path

_CONFIG = "nbgrader_config.py"
_FILTER = b"course_tools.classroom.safe_markdown.to_html"
_FILTER_OF_ANY_VERSION = re.compile(rb"course_tools\.classroom\.[\w.]+\.(?:markdown|to_html)\b")
_SETTINGS = b"""\
# These keep a script in a student's notebook from running in Formgrader, with your rights.
c = get_config()
c.HTMLExporter.filters = {"markdown2html": "%s"}
c.NbConvertBase.display_data_priority = ["image/png", "image/jpeg", "text/markdown", "text/plain"]
"""


def configure(folder: Path, staging: Path) -> None:
    """Add our settings to any that the teacher has, or bring ours up to date."""
    path = folder / _CONFIG
    old = path.read_bytes() if path.exists() else b""
    if _FILTER_OF_ANY_VERSION.search(old):
        new = _FILTER_OF_ANY_VERSION.sub(_FILTER, old)
    elif old:
        new = old + b"\n" + _SETTINGS % _FILTER
    else:
        new = _SETTINGS % _FILTER
    if new != old:
        (staging / _CONFIG).write_bytes(new)
