"""Which of a notebook's variables the code of a cell sets."""

import ast
import re
import traceback
from collections.abc import Iterator

# For code that does not parse: a definition, or a word that starts a line outside any block.
_LOOKS_SET = re.compile(r"^ *def +(\w+)|^ {0,3}(\w+)\b(?![(.\[])", re.MULTILINE)


def names_set(code: str, after: tuple[int, int] = (0, 0)) -> set[str]:
    """By the statements that end after this line and column."""
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError):
        return {function or variable for function, variable in _LOOKS_SET.findall(code)}
    names: set[str] = set()
    for statement in statements:
        if (statement.end_lineno, statement.end_col_offset) > after:
            names.update(_bound(statement))
    return names


def _bound(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.Name(ctx=ast.Store()):
            yield node.id
        case ast.alias():
            yield node.asname or node.name
        case ast.comprehension() | ast.AnnAssign(value=None):  # `x: 3` sets nothing
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


def place_of(error: BaseException) -> tuple[int, int]:
    """The line and the column at which a cell stopped."""
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.name.startswith(("<module>", "<cell line")):  # the second in Colab's IPython 7
            return frame.lineno or 0, frame.colno or 0
    return 0, 0
