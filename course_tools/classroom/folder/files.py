"""List, read and write the files of a class folder."""

import hashlib
import json
import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode


def visible_files(folder: Path) -> list[Path]:
    """The files below `folder`, without checkpoints and what operating systems leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(is_hidden, path.relative_to(folder).parts))
    )


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in {"__MACOSX", "__pycache__"}


def legible(name: str) -> str:
    """A file's name as text, with any byte that is not UTF-8 written like \\xe9."""
    return os.fsencode(name).decode(errors="backslashreplace")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def read_notebook(path: Path) -> NotebookNode:
    """Raises ValueError, with the reason, if the file is not a notebook."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_bytes()), 4)
        for cell in notebook.cells:
            # JSON can hold half of an emoji, which no UTF-8 file or database can.
            cell.source = cell.source.replace("\r\n", "\n").encode(errors="replace").decode()
    except Exception as error:  # nbformat meets a malformed file with errors of many types
        cause = error.__cause__ or error
        raise ValueError(f"it cannot be read as a notebook ({str(cause)[:120]})") from error
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def write_json(path: Path, content: object) -> None:
    """The file is written whole or not at all."""
    unfinished = path.with_suffix(".new")
    unfinished.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")
    unfinished.replace(path)
