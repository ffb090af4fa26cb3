"""The real `course mark`, for the browser tests and the benchmark."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

LAPTOP = {"width": 1280, "height": 720}
_COURSE = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
from course_tools.cli import main
raise SystemExit(main())
"""


@contextmanager
def marking_screen(folder, assignment, **options):
    """Yields the address that the command prints, and ends it as a teacher does."""
    command = [sys.executable, "-c", _COURSE, "mark", str(folder), assignment, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            addresses = (re.search(r"http://\S+", line) for line in process.stdout)
            yield next(filter(None, addresses))[0]
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
    assert process.returncode == 0


def open_screen(page, address):
    page.goto(address)
    page.locator("#answer > *").first.wait_for()
    return page
