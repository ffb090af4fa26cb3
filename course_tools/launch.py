"""`course copy` and `course start`."""

import os
import shutil
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.locations import IN_CHECKOUT, NOTEBOOKS, deeper, lessons
from helpers.live import LAB_OPTION


def copy(folder: Path) -> None:
    """Copy the lessons and the exercises. A file that is already there stays as it is."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the course.")
    copied = kept = 0
    for source in [*lessons(), *deeper(), *NOTEBOOKS.glob("exercises/*.ipynb")]:
        target = folder / source.relative_to(NOTEBOOKS)
        if os.path.lexists(target):
            kept += 1
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        copied += 1
    print(f"Copied {copied} notebooks to {folder}.", flush=True)
    if kept:
        print(f"Kept the {kept} already there. For a fresh copy of one, rename yours first.")


def start(folder: Path | None, no_browser: bool, port: int | None) -> None:
    from jupyterlab.labapp import main as jupyter_lab

    from course_tools.no_delay import NO_DELAY

    if folder is None and IN_CHECKOUT:
        folder = NOTEBOOKS
    else:
        folder = folder or Path("classification-course")
        copy(folder)
    options = [f"--LabApp.default_url=/lab/tree/{lessons()[0].name}", LAB_OPTION, NO_DELAY]
    if no_browser:
        options.append("--no-browser")
    if port is not None:
        options.append(f"--port={port}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    os.chdir(folder)
    jupyter_lab(options)
