"""What is published, by its path in the course. Paths are kept, so relative links still hold."""

from pathlib import Path

from course_tools import adapting, own_files


def documents() -> dict[str, bytes]:
    """The Markdown pages and their pictures."""
    return adapting.read([*own_files.documents(), "data/README.md"])


def code_in(folder: str) -> dict[str, bytes]:
    """The course's files in one folder of its code, by their paths from there."""
    names = [name for name in own_files.code() if name.startswith(f"{folder}/")]
    return {name.removeprefix(f"{folder}/"): own_files.path(name).read_bytes() for name in names}


def write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
