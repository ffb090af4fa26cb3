"""How a student, and text that a student chose, appear in what collect and export print."""


def student_label(id: str, *names: str | None) -> str:
    name = " ".join(filter(None, names))
    return f"{id} ({name})" if name else id


def printable(line: str) -> str:
    """A student chooses a file's name, and must not steer the terminal with it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
