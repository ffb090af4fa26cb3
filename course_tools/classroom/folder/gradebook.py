"""Open nbgrader's gradebook for one transaction.

Formgrader keeps gradebook.db open, and a teacher may be marking there. So the file is never
swapped for another: SQLite's own transaction is what makes a change to it all or nothing.
"""

import os
import sqlite3
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from nbgrader.api import Gradebook
from sqlalchemy import URL, NullPool, create_engine, text
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session

from course_tools.errors import CourseError

GRADEBOOK = "gradebook.db"
_PATIENCE = 600  # seconds


@contextmanager
def transaction(folder: Path) -> Iterator[Session]:
    """Other writers wait until the block ends. Whatever it has not committed by then is undone."""
    path = folder / GRADEBOOK
    try:
        with _open(path) as book:
            book.db.execute(text("BEGIN IMMEDIATE"))
            yield book.db()
    except OperationalError as error:
        raise CourseError(
            f"Nothing was changed, because {path} cannot be written: {error.orig}. "
            "Close any program that holds it, and grade again."
        ) from error
    except DatabaseError as error:
        raise CourseError(
            f"{path} cannot be opened: {error.orig}. Put back a copy of it. If you have none, move "
            "it away and grade again; only what was entered by hand is lost."
        ) from error


@contextmanager
def session(folder: Path) -> Iterator[Session]:
    """For the marking screen: quick to open, and content to wait while a run saves."""
    # With mode=rw, a gradebook that has been moved away is not replaced by an empty file.
    address = f"{(folder / GRADEBOOK).resolve().as_uri()}?mode=rw"
    connect = partial(sqlite3.connect, address, timeout=_PATIENCE, uri=True)
    with Session(create_engine("sqlite://", creator=connect, poolclass=NullPool)) as db:
        yield db


def prepare(folder: Path, staged: Path) -> None:
    """Make the gradebook if there is none, and refuse one that cannot be used."""
    if not (folder / GRADEBOOK).exists():
        _open(staged / GRADEBOOK).close()  # nbgrader makes its tables in several steps.
        (staged / GRADEBOOK).replace(folder / GRADEBOOK)
    with transaction(folder):
        pass


def copy(folder: Path, staged: Path) -> Path:
    with (
        closing(sqlite3.connect(folder / GRADEBOOK)) as book,
        closing(sqlite3.connect(staged / GRADEBOOK)) as twin,
    ):
        book.backup(twin)
    return staged / GRADEBOOK


def _open(path: Path) -> Gradebook:
    # nbgrader runs the `alembic` program, which is not on PATH unless the environment is activated.
    programs = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), programs])
    try:
        return Gradebook(URL.create("sqlite", database=str(path.resolve())))
    finally:
        os.environ["PATH"] = programs
