"""`course copy` and `course start`."""

import glob
import os
from pathlib import Path
from urllib.parse import quote

from course_tools import adapting, dependencies, own_files, settings
from course_tools.errors import CourseError
from course_tools.locations import IN_CHECKOUT, NOTEBOOKS, ROOT
from helpers.live import LAB_OPTION


def copy(folder: Path) -> None:
    """Copy the taught lessons and their exercises. A file that is already there stays as it is."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the course.")
    copied = kept = 0
    notebooks = own_files.notebooks()
    pictures = [name for name in own_files.pictures(notebooks) if name.startswith("notebooks/")]
    for name, content in adapting.read([*notebooks, *pictures]).items():
        target = folder / name.removeprefix("notebooks/")
        if os.path.lexists(target):
            kept += 1
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        copied += 1
    print(f"Copied {copied} files to {folder}.", flush=True)
    if kept:
        print(f"Kept the {kept} already there. For a fresh copy of one, rename yours first.")


def start(folder: Path | None, no_browser: bool, port: int | None) -> None:
    if IN_CHECKOUT:
        dependencies.require()
    from jupyterlab.labapp import LabApp

    from course_tools.no_delay import NO_DELAY

    title = settings.read().title
    left_out = []
    if folder is None and IN_CHECKOUT:
        folder = NOTEBOOKS
        left_out = _left_out()
    else:
        folder = folder or Path("classification-course")
        copy(folder)
    first = quote(Path(own_files.lessons()[0]).name)
    options = [f"--LabApp.default_url=/lab/tree/{first}", LAB_OPTION, NO_DELAY]
    if no_browser:
        options.append("--no-browser")
    if port is not None:
        options.append(f"--port={port}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    os.chdir(folder)
    server = LabApp.initialize_server(options)
    server.contents_manager.hide_globs += map(glob.escape, left_out)
    for_page = {"appName": title, "courseLeftOut": left_out}
    server.web_app.settings["page_config_hook"] = lambda _, config: config | for_page
    server.start()


def _left_out() -> list[str]:
    """The names of the clone's notebooks that belong to a lesson that is not taught."""
    paths = (path.relative_to(ROOT) for path in NOTEBOOKS.rglob("*.ipynb"))
    return sorted({path.name for path in paths if own_files.is_left_out(path.as_posix())})
