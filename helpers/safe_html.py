"""Text and tables as HTML, in which a user's words stay words."""

from collections.abc import Iterable, Sequence
from html import escape


def as_text(text: str) -> str:
    """A widget typesets what lies between two dollars, unless each is in its own element."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def html_table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    align: str = "right",
    row_names: bool = False,
) -> str:
    """With `row_names`, the first cell of each row is its heading."""
    style = f"style='padding:0 0.7em;line-height:1.6;text-align:{align}'"

    def heading(text: str, scope: str) -> str:
        if not text:  # a screen reader would announce an empty heading
            return "<td></td>"
        return f"<th scope='{scope}' {style}>{as_text(text)}</th>"

    lines = [[heading(text, "col") for text in header]]
    for row in rows:
        cells = [f"<td {style}>{as_text(text)}</td>" for text in row]
        if row_names:
            cells[0] = heading(row[0], "row")
        lines.append(cells)
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
    return f"<table style='font-variant-numeric:tabular-nums'>{body}</table>"
