"""Make a class folder, or bring its release/ up to date."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from course_tools import own_files, settings
from course_tools.authoring.masters import checked_id
from course_tools.classroom.folder.class_record import RECORD, read_record, write_record
from course_tools.classroom.folder.files import read_notebook, visible_files, write_notebook
from course_tools.classroom.folder.gitignore import keep_out_of_git
from course_tools.classroom.folder.sources import (
    Source,
    holds_a_marker,
    is_copy_of_a_master,
    read_sources,
    supporting_files,
)
from course_tools.errors import CourseError
from course_tools.locations import NOTEBOOKS

_LINK_TO_THE_COURSE = re.compile(r"\[([^\]]+)\]\(\.\./[^)]+\)")
_NAMED_LIKE_ANSWERS = re.compile(
    r"(?<![a-z])(solution|answer[\W_]?key|model[\W_]?answer|mark(ing)?[\W_]?scheme)s?(?![a-z])",
    re.IGNORECASE,
)
_NO_MASTERS = (
    "This copy of the course has no masters in notebooks/solutions/: the site's download leaves "
    "them out. To set the course's exercises, install it from a clone of its repository."
)


def assign(folder: Path, lessons: Sequence[int] | None = None) -> None:
    """Copy the chosen masters that source/ lacks, and write the students' copies to release/.

    `lessons` replaces the folder's choice. A folder that has never chosen gets every taught one.
    """
    record = _record(folder)
    sets = _sets()
    offered = [number for number in settings.read().lessons if number in sets.values()]
    if lessons is not None:
        _require_offered(lessons, offered)
        record["lessons"] = sorted(set(lessons))
    chosen = [number for number in record.get("lessons", offered) if number in offered]
    _copy_masters(folder, [name for name in sets if sets[name] in chosen], lessons is not None)
    (folder / "submitted").mkdir(parents=True, exist_ok=True)

    held_back = {name for name in sets if sets[name] not in chosen}
    sources = read_sources(folder, to_release=True)
    sources = [source for source in sources if source.assignment not in held_back]
    _release(folder, sources, record["released"])
    _withdraw_unwanted(folder, held_back, record["released"])
    write_record(folder, record)
    if "lessons" in record:
        print(f"Lessons chosen: {', '.join(map(str, chosen)) or 'none'}. --lessons changes that.")
    print(f"Hand out the notebooks in {folder / 'release'}.")
    print(
        f"Put each student's work in {folder / 'submitted' / '<student>'}, then run course grade."
    )


def add_assignment(folder: Path, name: str, master: NotebookNode) -> None:
    """Put a new master in source/, and release it alone. It never takes another's place."""
    record = _record(folder)
    if not (folder / RECORD).exists() and not (folder / "source").exists():
        record["lessons"] = []  # Or else a later `assign` would release them all.
    if not re.fullmatch(r"[^\W_]([\w .-]{0,58}[^\W_])?", name):
        raise CourseError(
            f"{name!r} cannot name an assignment. Use up to 60 letters, digits, spaces and "
            "the signs . _ -, with a letter or a digit at each end."
        )
    if name.casefold() in map(str.casefold, _sets()):
        raise CourseError(f"{name} is the name of a lesson's own exercises. Choose another name.")
    for step in ("source", "release", "papers"):
        for path in (folder / step).glob("*"):
            if path.name.casefold() == name.casefold():  # They are one folder on some disks.
                raise CourseError(
                    f"{path} exists, and students may hold that assignment. Nothing was changed. "
                    "Choose another name."
                )
    for number, cell in enumerate(master.cells):
        cell.id = f"cell-{number}"
    keep_out_of_git(folder)
    write_notebook(master, folder / "source" / name / f"{name}.ipynb")
    (folder / "submitted").mkdir(exist_ok=True)
    _release(folder, read_sources(folder, name, to_release=True), record["released"])
    write_record(folder, record)


def read_master(lesson: int) -> NotebookNode:
    """The course's own master of a lesson's exercises."""
    for name, number in _sets().items():
        if number == lesson:
            master = _read_master(name)
            if any(map(checked_id, master.cells)):  # A teacher's own set may share its number.
                return master
    raise CourseError(f"This copy of the course has no exercises for lesson {lesson}.")


def without_links(notebook: NotebookNode) -> NotebookNode:
    """The lessons are not beside a handed-out notebook, so links to them become plain text."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_THE_COURSE.sub(r"\1", cell.source)
    return notebook


def _require_offered(lessons: Sequence[int], offered: list[int]) -> None:
    for number in lessons:
        if number in offered:
            continue
        if number not in settings.lesson_numbers():
            cause = f"There is no lesson {number}"
        elif not settings.read().teaches(number):
            cause = f"Lesson {number} is not among the `lessons` in {settings.FILE}"
        else:
            cause = f"Lesson {number} has no exercises in notebooks/solutions/"
        raise CourseError(f"{cause}. Choose from {', '.join(map(str, offered))}.")


def _copy_masters(folder: Path, names: list[str], were_asked_for: bool) -> None:
    """Those that source/ lacks. Nothing is written unless all of them can be read."""
    homes = {name: folder / "source" / name / f"{name}.ipynb" for name in names}
    lacking = [name for name in names if not homes[name].exists()]
    has_masters = (NOTEBOOKS / "solutions").is_dir()
    if lacking and not has_masters and not were_asked_for and visible_files(folder / "source"):
        print(_NO_MASTERS)  # The teacher's own assignments need none.
        lacking = []
    masters = {name: _read_master(name) for name in lacking}
    keep_out_of_git(folder)
    for name, master in masters.items():
        write_notebook(without_links(master), homes[name])


def _read_master(name: str) -> NotebookNode:
    path = NOTEBOOKS / "solutions" / f"{name}.ipynb"
    if not path.is_file():
        raise CourseError(_NO_MASTERS)
    return nbformat.read(path, as_version=4)


def _sets() -> dict[str, int]:
    """The name of each set of exercises, taught or not, with its lesson's number."""
    lessons = own_files.all_lessons()
    files = own_files.sets("solutions", lessons) or own_files.sets("exercises", lessons)
    return {Path(file).stem: own_files.number(file) for file in files}


def _record(folder: Path) -> dict[str, Any]:
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Name a folder for the class.")
    record = read_record(folder) if (folder / RECORD).exists() else {}
    record.setdefault("released", {})
    chosen = record.get("lessons", [])
    if not isinstance(chosen, list) or not all(isinstance(number, int) for number in chosen):
        raise CourseError(f'In {folder / RECORD}, "lessons" must be a list such as [1, 2].')
    return record


def _release(folder: Path, sources: list[Source], released: dict[str, str]) -> None:
    copies = {source.path: source.released for source in sources}
    assignments = sorted({path.parent for path in copies})
    extras = [path / file for path in assignments for file in supporting_files(path)]
    for path in extras:
        _require_public(path, folder / "source")
    for path in [*copies, *extras]:
        name = path.relative_to(folder / "source").as_posix()
        target = folder / "release" / name
        if target.exists() and _fingerprint(target) != released.get(name):
            print(f"Kept {target}, which was edited. Delete it to release it afresh from source/.")
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if path in copies:
            write_notebook(copies[path], target)
        else:
            shutil.copyfile(path, target)
        released[name] = _fingerprint(target)
        remark = "" if path in copies else ", as it is: students can read it all"
        print(f"Released {name}{remark}")


def _require_public(path: Path, source: Path) -> None:
    """Whatever lies beside a master is released as it is."""
    name_in_assignment = "/".join(path.relative_to(source).parts[1:])
    if holds_a_marker(path):
        why = "has a solution, hidden tests or a mark scheme. Move it out of source/."
    elif _NAMED_LIKE_ANSWERS.search(name_in_assignment):
        why = "is named like answers. Move it out of source/, or rename it if it is for students."
    else:
        return
    raise CourseError(f"Nothing was released, because {path} {why}")


def _withdraw_unwanted(folder: Path, held_back: set[str], released: dict[str, str]) -> None:
    """Withdraw what students should not get, but only if source/ can make it again."""
    for path in visible_files(folder / "release"):
        name = path.relative_to(folder / "release").as_posix()
        if not (folder / "source" / name).exists():
            print(f"Kept {path}, which is not in source/. Delete it unless students should get it.")
            continue
        reason = _reason_to_withdraw(folder / "source", name, held_back)
        if reason is None:
            continue
        if _fingerprint(path) != released.get(name):
            print(f"Kept {path}, which was edited. Move it or delete it, as {reason}.")
        else:
            path.unlink()
            del released[name]
            with suppress(OSError):  # Its folder goes too, if that is now empty.
                path.parent.rmdir()
            print(f"Withdrew {name}, as {reason}. It stays in source/.")


def _reason_to_withdraw(source: Path, name: str, held_back: set[str]) -> str | None:
    assignment = name.partition("/")[0]
    if assignment in held_back:
        return "its lesson is not chosen"
    if not name.endswith(".ipynb") and is_copy_of_a_master(source / name, source / assignment):
        return "it is a copy of the master"
    return None


def _fingerprint(path: Path) -> str:
    """Running a notebook is not an edit, so only the text of its cells counts."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(ValueError):
            content = "".join(cell.source for cell in read_notebook(path).cells).encode()
    return hashlib.sha256(content).hexdigest()
