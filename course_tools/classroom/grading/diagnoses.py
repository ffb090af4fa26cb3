"""Notes on why a notebook may do worse here than its author expects."""

import re
import unicodedata
from collections.abc import Iterator

from nbformat import NotebookNode
from pygments.lexers import PythonLexer
from pygments.token import Comment, String

from course_tools.classroom.grading.kernel import installs
from course_tools.classroom.grading.kernel.running import cell_name

_NO_MODULE = re.compile(r"No module named '(\w{1,60})'")
_DENIED = re.compile(r"\[Errno 13\] Permission denied")
# Those for which Unicode knows no plain form.
_MEANT = {"“": '"', "”": '"', "‘": "'", "’": "'", "【": "[", "】": "]", "。": ".", "、": ","}
_MEANT |= {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}


def diagnose(executed: NotebookNode, master: NotebookNode, sandboxed: bool) -> list[str]:
    teachers_own = {line for cell in master.cells for line in installs.found_in(cell.source)}
    notes, missing = [], set()
    for index, cell in enumerate(executed.cells):
        if cell.cell_type != "code":
            continue
        name, errors = cell_name(cell, index), "\n".join(_errors(cell))
        if skipped := [line for line in installs.found_in(cell.source) if line not in teachers_own]:
            notes.append(f"Skipped: `{skipped[0]:.80}` in {name}. Grading installs nothing.")
        for module in _NO_MODULE.findall(errors)[:1]:
            if module not in missing:
                missing.add(module)
                notes.append(
                    f"Missing package: {name} imports {module}, which is not installed where the "
                    "work was graded. If it is allowed, install it and grade again."
                )
        if sandboxed and _DENIED.search(errors):
            notes.append(f"Denied: {name} tried to reach outside the sandbox.")
        if "SyntaxError" in errors:
            notes += [f"Character: {name}, {fault}." for fault in _characters(cell.source)[:3]]
    return notes


def _errors(cell: NotebookNode) -> Iterator[str]:
    """What the cell raised, and what its check says that an answer raised."""
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            yield f"{output.ename}: {output.evalue}"
        yield output.get("data", {}).get("text/markdown", "")


def _characters(source: str) -> list[str]:
    """Each character that Python allows only in a string or a comment, where it first stands."""
    faults: dict[str, str] = {}
    for start, kind, text in PythonLexer().get_tokens_unprocessed(source):
        if kind in String or kind in Comment:
            continue
        for offset, character in enumerate(text):
            if character.isascii() or f"a{character}".isidentifier() or character in faults:
                continue
            line = source.count("\n", 0, start + offset) + 1
            faults[character] = f"line {line}, has {_describe(character)}"
    return list(faults.values())


def _describe(character: str) -> str:
    name = unicodedata.name(character, "unnamed").lower()
    words = f"{name}, U+{ord(character):04X}"
    if character.isprintable():
        words = f"{character} ({words})"
    meant = _MEANT.get(character, unicodedata.normalize("NFKC", character))
    if not meant.isascii():
        return f"{words}, which Python cannot read"
    return f"{words} where Python needs " + ("a plain space" if meant == " " else f"`{meant}`")
