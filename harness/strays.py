"""A copy of the course as a lecturer's clone gets to be, with private files all over it."""

import json
import shutil
import tarfile
from io import BytesIO
from zipfile import ZipFile

from course_tools import own_files
from course_tools.site import contents

SECRET = "Ada Quillfeather scored 41"


def notebook(text, **metadata):
    cell = {"cell_type": "markdown", "id": "only", "metadata": metadata, "source": text}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


_PLAIN = [
    "gradebook.csv", "notes.md", "data/gradebook.csv", "data/2026/marks.csv",
    "slides/exam.md", "slides/marks.png",
    "docs/marks.md", "docs/scan.png", "docs/exam.pdf", "notebooks/uploaded.csv",
    "helpers/marks.py", "helpers/marks.json", "helpers/notes.md", "helpers/plots/exam.py",
    "course_tools/marks.toml", "course_tools/exercises/exam.py", "course_tools/site/exam.html",
    "course_tools/site/book/static/marks.csv", "course_tools/site/slides/static/marks.csv",
    "course_tools/site/live/course-lite/marks.csv",
]  # fmt: skip
_NOTEBOOKS = [
    "Untitled", "01_one_vs_rest-Copy1", "01_one_vs_rest (mine)", "deeper/Untitled",
    "deeper/03_draft", "exercises/01_one_vs_rest-Copy1", "exercises/11_exam",
    "solutions/11_exam", ".ipynb_checkpoints/01_one_vs_rest-checkpoint",
]  # fmt: skip
_CLASS = ["nbgrader_config.py", "gradebook.csv", "class.html", "feedback/ada/feedback.html"]
_MASTER = notebook(f"### BEGIN SOLUTION\n{SECRET}\n### END SOLUTION")
STRAYS = {
    **dict.fromkeys(_PLAIN, f"# {SECRET}"),
    **{f"notebooks/{name}.ipynb": notebook(f"# {SECRET}") for name in _NOTEBOOKS},
    "notebooks/12_exam.ipynb": _MASTER,
    "notebooks/02_from_ada.ipynb": notebook(SECRET, nbgrader={"grade_id": "odds"}),
}
for _top in ("", "data/", "docs/", "notebooks/", "helpers/", "course_tools/"):
    STRAYS |= {f"{_top}class_a/{name}": f"# {SECRET}" for name in _CLASS}
    STRAYS[f"{_top}class_a/source/01/01_one_vs_rest.ipynb"] = _MASTER


def littered_clone(folder):
    for name in own_files.public() + own_files.masters():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(own_files.path(name), folder / name)
    contents.write(folder, {name: text.encode() for name, text in STRAYS.items()})
    return folder


def litter_package(folder):
    """The same files, where an installed package has those folders."""
    for name, text in STRAYS.items():
        if name.startswith("data/"):
            name = f"helpers/{name}"
        elif not name.startswith(("helpers/", "course_tools/")):
            name = f"course_tools/course/{name}"
        contents.write(folder, {name: text.encode()})


def leaks(folder):
    """The files that hold the secret, also inside archives."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [
        name
        for path in files
        for name, content in _unpacked(path.relative_to(folder).as_posix(), path.read_bytes())
        if SECRET.encode() in content
    ]


def _unpacked(name, content):
    if name.endswith((".zip", ".whl")):
        with ZipFile(BytesIO(content)) as archive:
            return [(f"{name}/{member}", archive.read(member)) for member in archive.namelist()]
    if name.endswith(".tar.gz"):
        with tarfile.open(fileobj=BytesIO(content)) as archive:
            return [(f"{name}/{m.name}", archive.extractfile(m).read()) for m in archive]
    return [(name, content)]
