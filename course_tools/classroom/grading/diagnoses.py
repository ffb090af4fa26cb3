"""Notes on why a notebook may do worse here than its author expects."""

import re
import unicodedata

from nbformat import NotebookNode
from pygments.lexers import PythonLexer
from pygments.token import Comment, String

from course_tools.classroom.grading.kernel import installs
from course_tools.classroom.grading.kernel.cell_results import cell_name, errors_in, markdown_in

_NO_MODULE = re.compile(r"No module named '(\w{1,60})'")
_DENIED = re.compile(r"\[Errno 13\] Permission denied")
# Those for which Unicode knows no plain form.
_MEANT = {"“": '"', "”": '"', "‘": "'", "’": "'", "【": "[", "】": "]", "。": ".", "、": ","}
_MEANT |= {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}


def diagnose(executed: NotebookNode, master: NotebookNode, sandboxed: bool) -> list[str]:
    teachers_own = {line for cell in master.cells for line in installs.found_in(cell.source)}
    notes = []
    missing = set()
    for index, cell in enumerate(executed.cells):
        if cell.cell_type != "code":
            continue
        name = cell_name(cell, index)
        errors = _error_text(cell)
        if skipped := [line for line in installs.found_in(cell.source) if line not in teachers_own]:
            notes.append(f"Skipped: `{skipped[0]:.80}` in {name}. Grading installs nothing.")
        module = _NO_MODULE.search(errors)
        if module and module[1] not in missing:
            missing.add(module[1])
            notes.append(
                f"Missing package: {name} imports {module[1]}, which is not installed where the "
                "work was graded. If it is allowed, install it and grade again."
            )
        if sandboxed and _DENIED.search(errors):
            notes.append(f"Denied: {name} tried to reach outside the sandbox.")
        if "SyntaxError" in errors:
            for fault in _unreadable_characters(cell.source)[:3]:
                notes.append(f"Character: {name}, {fault}.")
    return notes


def _error_text(cell: NotebookNode) -> str:
    """What the cell raised, and what its check says that an answer raised."""
    raised = [f"{error.ename}: {error.evalue}" for error in errors_in(cell)]
    return "\n".join(markdown_in(cell) + raised)


def _unreadable_characters(source: str) -> list[str]:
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
    if meant == " ":
        return f"{words} where Python needs a plain space"
    return f"{words} where Python needs `{meant}`"
