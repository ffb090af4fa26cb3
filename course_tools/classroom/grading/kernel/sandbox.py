"""What a notebook's kernel may read and write. `confined_kernel.py` has the system enforce it."""

import json
import os
import site
import subprocess
import sys
from collections.abc import Iterator
from compileall import compile_dir
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Lock

from course_tools import own_files
from course_tools.errors import CourseError
from course_tools.locations import PACKAGES, ROOT

_LAUNCHER = Path(__file__).with_name("confined_kernel.py")
_COURSE = [PACKAGES / "helpers", PACKAGES / "course_tools"]
# Not all of /usr: a clone may lie in /usr/src, and nbgrader's exchange is in /usr/local/share.
_SYSTEM = [
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib",
    "/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types",
    "/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/sys/devices/system/cpu",
    "/System/Library", "/Library/Fonts", "/opt/homebrew/Cellar", "/usr/local/Cellar",
]  # fmt: skip
_INHERITED = ("LD_LIBRARY_PATH", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_WAYS_OUT = (
    "The sandbox needs Linux 5.13 or later with Landlock, or macOS. On Windows, grade in WSL 2. "
    "Or add --no-sandbox, and students' code can read and change all that you can."
)
_LONGEST_TMPDIR = 82  # A socket's path has 103 bytes at most on macOS, and we add 21.
_FILLING_CACHES = Lock()


@cache
def require() -> None:
    """Stop, unless a process can really be confined here."""
    if sys.platform not in ("linux", "darwin"):
        raise CourseError(f"Nothing was graded, because this system has no sandbox. {_WAYS_OUT}")
    if len(bytes(Path(gettempdir()).resolve())) > _LONGEST_TMPDIR:
        raise CourseError(
            f"Nothing was graded, because {gettempdir()} is too long a path for a kernel's "
            "sockets. Set TMPDIR to a shorter one."
        )
    with TemporaryDirectory() as scratch:
        command = _command(Path(scratch), read=[], write=[Path(scratch)])
        trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"
        advice = "Install the extra 'teach' again. " if "No module named" in cause else ""
        raise CourseError(
            f"Nothing was graded, because the sandbox does not start ({cause}). {advice}{_WAYS_OUT}"
        )


def prepare(scratch: Path, work: Path, class_folder: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment for a kernel that works in `work`, inside `scratch`."""
    home = scratch / "home"
    (home / "matplotlib").mkdir(parents=True)
    with _FILLING_CACHES:
        for name, font_list in _fill_caches().items():
            (home / "matplotlib" / name).write_bytes(font_list)

    libraries = _libraries()
    private = _private(class_folder)
    search_path = _search_path(libraries, scratch / "packages", private)
    python = [Path(sys.executable), Path(sys.prefix, "pyvenv.cfg"), Path(sys.base_prefix, "lib")]
    data = map(own_files.path, own_files.data())
    wanted = [*map(Path, _SYSTEM), *python, *libraries, *_COURSE, *data]
    found = {path.resolve() for path in wanted if path.exists()}
    read = [part for path in sorted(found) for part in _open_parts(path, private)]
    command = _command(scratch, [*read, scratch], [work, home, Path(os.devnull)])
    return command, _environment(home, search_path)


def _search_path(libraries: list[Path], views: Path, private: set[Path]) -> list[Path]:
    """Where the kernel imports from. A folder that holds something private gets a view."""
    (views / "course").mkdir(parents=True)
    for package in _COURSE:
        _make_view(package.resolve(), views / "course" / package.name, private)
    search_path = [views / "course"]
    for number, library in enumerate(libraries):
        if _holds_any(library, private):
            _make_view(library, views / str(number), private)
            search_path.append(views / str(number))
        else:
            search_path.append(library)
    return search_path


def _environment(home: Path, search_path: list[Path]) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {
        "HOME": str(home),
        "TMPDIR": str(home),
        "MPLCONFIGDIR": str(home / "matplotlib"),
        "USER": "student",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, search_path)),
        "PYTHONUTF8": "1",
        "JOBLIB_MULTIPROCESSING": "0",  # Its locks would be in /dev/shm, which everyone shares.
    }


def _command(scratch: Path, read: list[Path], write: list[Path]) -> list[str]:
    rights = scratch / "rights.json"
    rights.write_text(json.dumps({"read": read, "write": write}, default=str), encoding="utf-8")
    return [sys.executable, "-P", str(_LAUNCHER), str(rights)]


def _libraries() -> list[Path]:
    """The standard library and the installed packages, and no other folder on the search path."""
    standard = Path(os.__file__).parent.resolve()
    folders = dict.fromkeys(Path(entry).resolve() for entry in sys.path)
    return [
        folder
        for folder in folders
        if folder.is_dir() and (folder.is_relative_to(standard) or any(folder.glob("*.dist-info")))
    ]


def _private(class_folder: Path) -> set[Path]:
    """These stay closed, even inside a folder that is open. What is named inside them is open."""
    sites = [*_libraries(), *map(Path, site.getsitepackages([sys.base_prefix]))]
    paths = [
        class_folder, class_folder / "source", class_folder / "submitted",
        Path.home(), Path(gettempdir()), ROOT, own_files.path("data"),
        *(folder / "course_tools" / "course" for folder in sites),  # an installed ROOT
    ]  # fmt: skip
    return {path.resolve() for path in paths if path.exists()}


def _holds_any(folder: Path, private: set[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in private)


def _open_parts(path: Path, private: set[Path]) -> Iterator[Path]:
    """A right covers all below a folder, so one that holds something private is given in parts."""
    if not _holds_any(path, private):
        yield path
    elif path not in private:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _open_parts(child, private)


def _make_view(path: Path, view: Path, private: set[Path]) -> None:
    """Python must list a folder to import from it. For one given in parts, it lists these links."""
    if not _holds_any(path, private):
        view.symlink_to(path)
    elif path not in private:
        view.mkdir()
        for child in path.iterdir():
            _make_view(child, view / child.name, private)


@cache
def _fill_caches() -> dict[str, bytes]:
    """Store what each confined kernel would work out again. Returns matplotlib's font lists."""
    for module in ("ipykernel.ipkernel", "anywidget", "matplotlib.pyplot"):
        import_module(module)
    if not sys.dont_write_bytecode:
        for package in (PACKAGES / "helpers", PACKAGES / "course_tools" / "exercises"):
            compile_dir(package, quiet=2)
    font_lists = Path(import_module("matplotlib").get_cachedir()).glob("fontlist-*.json")
    return {path.name: path.read_bytes() for path in font_lists}
