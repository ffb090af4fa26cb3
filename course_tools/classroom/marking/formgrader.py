"""Have Formgrader show a student's HTML as text. A script there would act as the teacher."""

from pathlib import Path

_CONFIG = "nbgrader_config.py"
_SETTINGS = """\
# These keep a script in a student's notebook from running in Formgrader, with your rights.
c = get_config()
c.HTMLExporter.filters = {"markdown2html": "course_tools.classroom.returning.safe_html.markdown"}
c.NbConvertBase.display_data_priority = ["image/png", "image/jpeg", "text/markdown", "text/plain"]
"""


def configure(folder: Path, draft: Path) -> None:
    """Add our settings to any that the teacher has."""
    path = folder / _CONFIG
    present = path.read_bytes() if path.exists() else b""
    if b"course_tools.classroom.returning.safe_html" not in present:
        (draft / _CONFIG).write_bytes(b"\n".join(filter(None, [present, _SETTINGS.encode()])))
