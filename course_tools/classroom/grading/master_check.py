"""Run the teacher's own answers first: a broken test would take its points from everyone."""

import re

from course_tools.classroom.folder.sources import Source, is_test, marked_cells
from course_tools.classroom.grading.kernel.cell_results import errors_in, passed
from course_tools.classroom.grading.kernel.running import Runner
from course_tools.errors import CourseError

_SANDBOX_MAY_CAUSE = re.compile(
    "PermissionError|ModuleNotFoundError|URLError|ConnectionError|KeyError"
)
_ABOUT_THE_SANDBOX = (
    "In the sandbox a notebook has the installed packages and the files beside its master, and no "
    "network or environment variables. --no-sandbox lifts that, for students' code too."
)


def require_full_marks(runner: Runner, source: Source) -> None:
    try:
        executed, notes = runner.run(source.master, source)
    except RuntimeError as error:
        message = f"Nothing was graded, because no kernel starts for {source.path}: {error}."
        if runner.sandboxed:
            message += f" {_ABOUT_THE_SANDBOX}"
        raise CourseError(message) from error

    cells = marked_cells(executed)
    failed = [id for id, cell in cells.items() if is_test(cell) and not passed(cell)]
    if not failed and not notes:
        return
    errors = [
        f"{error.ename}: {error.evalue}" for cell in executed.cells for error in errors_in(cell)
    ]
    sentences = [f"Nothing was graded, because the master {source.path} does not pass."]
    if failed:
        sentences.append(f"It fails {', '.join(failed)}.")
    if notes:
        sentences += notes
    elif errors:
        sentences.append(f"First error: {errors[0]}")
    if runner.sandboxed and any(map(_SANDBOX_MAY_CAUSE.search, errors)):
        sentences.append(_ABOUT_THE_SANDBOX)
    raise CourseError(" ".join(sentences))
