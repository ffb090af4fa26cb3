"""The `course` command. Each subcommand imports its tools only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from course_tools.errors import CourseError, is_full_disk
from course_tools.locations import IN_CHECKOUT, ROOT

_EXTRAS = {
    "teach": ("nbgrader", "filelock", "latex2mathml", "mdit_py_plugins", "tqdm"),
    "site": ("myst_nb", "sphinx_book_theme", "jupyterlite_core", "jupyterlite_pyodide_kernel"),
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="Take or teach the course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, text: str, extra: str = "") -> argparse.ArgumentParser:
        if extra:
            text += f" (needs the extra '{extra}')"
        subparser = commands.add_parser(name, help=text, description=text)
        subparser.set_defaults(run=(module, name, extra))
        return subparser

    def folder(subparser: argparse.ArgumentParser, text: str, nargs: str | None = None) -> None:
        subparser.add_argument("folder", metavar="DIR", type=Path, nargs=nargs, help=text)

    start = command("start", "launch", "open the course in JupyterLab")
    folder(
        start, "work on a copy here (default: the clone itself, or ./classification-course)", "?"
    )
    start.add_argument("--no-browser", action="store_true", help="only print the address")
    start.add_argument("--port", type=int, help="default: the first free one from 8888")

    copy = command("copy", "launch", "copy the notebooks to a folder; never overwrites a file")
    folder(copy, "where the copy goes")

    refresh = command(
        "refresh", "authoring.refresh", "for authors: run notebooks, store outputs", "teach"
    )
    refresh.add_argument(
        "paths", metavar="NOTEBOOK", type=Path, nargs="*", help="default: all lessons and masters"
    )

    assign = command("assign", "classroom.setting.assign", "make or update a class folder", "teach")
    folder(assign, "the class folder")
    assign.add_argument(
        "--lessons",
        metavar="N",
        type=int,
        nargs="*",
        help="release only these lessons' exercises (default: the last choice, or else all taught)",
    )

    pick = command(
        "pick", "classroom.setting.pick", "add an assignment of single exercises", "teach"
    )
    folder(pick, "the class folder")
    pick.add_argument("name", metavar="NAME", help="the new assignment's name")
    pick.add_argument("ids", metavar="ID", nargs="+", help="an exercise's id, as in its check cell")

    quiz = command("quiz", "quizzes.quiz_command", "add a quiz with fresh numbers", "teach")
    folder(quiz, "the class folder")
    quiz.add_argument("name", metavar="NAME", help="the new assignment's name")
    quiz.add_argument(
        "--lessons", metavar="N", type=int, nargs="+", required=True, help="the lessons to ask on"
    )
    quiz.add_argument(
        "--seed", metavar="S", required=True, help="a number or phrase, which decides the numbers"
    )

    collect = command(
        "collect",
        "classroom.collecting.collect",
        "file a Canvas, Moodle or Blackboard download",
        "teach",
    )
    folder(collect, "the class folder")
    collect.add_argument("assignment", metavar="ASSIGNMENT", help="its name in source/")
    collect.add_argument(
        "archive", metavar="ARCHIVE", type=Path, help="the download, or its unpacked folder"
    )
    collect.add_argument(
        "--roster", metavar="FILE", type=Path, help="the class list, such as the system's gradebook"
    )

    grade = command(
        "grade", "classroom.grade_command", "grade a class folder's submissions", "teach"
    )
    folder(grade, "the class folder")
    grade.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=int,
        default=30,
        help="limit for one cell (default: 30)",
    )
    grade.add_argument("--student", metavar="ID", help="grade only this student")
    grade.add_argument("--assignment", metavar="NAME", help="grade only this assignment")
    grade.add_argument(
        "--no-sandbox",
        dest="sandboxed",
        action="store_false",
        help="let students' code read and change all that you can",
    )

    mark = command(
        "mark", "classroom.marking.mark_command", "mark by hand, a question at a time", "teach"
    )
    folder(mark, "the class folder")
    mark.add_argument("assignment", metavar="ASSIGNMENT", help="its name in source/")
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    mark.add_argument("--port", type=int, help="default: any free one")

    export = command(
        "export",
        "classroom.returning.export",
        "fill the marks into a system's gradebook file",
        "teach",
    )
    folder(export, "the class folder")
    export.add_argument("assignment", metavar="ASSIGNMENT", help="its name in source/")
    export.add_argument(
        "gradebook", metavar="GRADEBOOK", type=Path, help="the file that the system gave you"
    )
    export.add_argument("out", metavar="OUT", type=Path, help="where the file to upload goes")
    export.add_argument("--column", metavar="NAME", help="the column to fill, if it is not clear")

    site = command("site", "site.site_command", "build the static site and JupyterLite", "site")
    folder(site, "where the site goes")
    site.add_argument(
        "--pyodide",
        metavar="FOLDER",
        type=Path,
        help="an unpacked Pyodide for the site to carry, so that readers need no other host",
    )

    slides = command("slides", "site.slides_command", "build slides alone, in seconds", "site")
    folder(slides, "a site that you have built, or a new folder")
    slides.add_argument(
        "lessons", metavar="N", type=int, nargs="*", help="only these lessons' decks (default: all)"
    )
    return parser


def _require(extra: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        where = f'-e "{ROOT}[{extra}]"' if IN_CHECKOUT else f'"classification-course[{extra}]"'
        raise CourseError(
            f"This command needs the extra '{extra}'. Install it with:\n"
            f'  "{sys.executable}" -m pip install {where}'
        )


def _disk_is_full(error: Exception) -> str:
    path = getattr(error, "filename", None)
    disk = f"The disk that holds {path}" if path else "The disk"
    return f"{disk} is full. Free some space, and run the command again."


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(_parser().parse_args(argv))
    module, function, extra = arguments.pop("run")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A code page cannot spell every student's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if extra:
            _require(extra)
        getattr(import_module(f"course_tools.{module}"), function)(**arguments)
    except Exception as error:
        if is_full_disk(error):
            print(f"course: {_disk_is_full(error)}", file=sys.stderr)
        elif isinstance(error, CourseError | OSError):
            print(f"course: {error}", file=sys.stderr)
        else:
            raise
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
