"""A playground on a page: a picture, which `static/playgrounds.js` brings to life."""

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from nbformat import from_dict

from course_tools.locations import PACKAGES
from course_tools.site import contents
from course_tools.site.book import download, pictures
from course_tools.site.book.script_data import json_script
from course_tools.site.live import pyodide, wheels
from helpers.playground.scene import scene
from helpers.playground.still import still_bundle

_FOLDER = "_static/playground"
_DOWNLOAD = "under 20 MB"  # Pyodide's core and NumPy, even from a host that does not compress


def html(opening: str, top: str, site: Path, carried: Path | None) -> str:
    """`opening` is the set-up and the state, as a playground stores them in its output."""
    setup, state = (json.loads(opening)[key] for key in ("setup", "state"))
    shown = scene(setup, state)
    address = pyodide.address(carried)
    host = urlsplit(address).netloc
    data = {
        "setup": setup,
        "scene": shown,
        "folder": f"{top}{_FOLDER}/",
        "pyodide": address if host else top + address,
        "host": host or "this site",
        "download": _DOWNLOAD,
    }
    note = "This is a picture of a playground. It needs JavaScript to move."
    return (
        f'<div class="course-playground no-search">{_still(setup, shown, top, site)}'
        f'<p class="course-note" role="status">{escape(note)}</p>{json_script(data)}</div>'
    )


def write_code(site: Path) -> None:
    """The notebooks' own view, and the Python that a worker runs for it."""
    helpers = PACKAGES / "helpers"
    files = {name: (helpers / "playground" / name).read_bytes() for name in ("view.js", "view.css")}
    modules = {name: code for name, code in wheels.code().items() if name.startswith("helpers/")}
    contents.write(site / _FOLDER, files | {"helpers.zip": download.zipped(modules)})


def _still(setup: Mapping[str, Any], shown: Mapping[str, Any], top: str, site: Path) -> str:
    """Drawn anew, because the stored one tells the reader to run a cell."""
    data, metadata = still_bundle(setup, shown, advice="")
    return pictures.figure(from_dict({"data": data, "metadata": metadata}), top, site)
