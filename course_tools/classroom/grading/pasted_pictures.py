"""Pictures pasted into text cells."""

import re
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode

_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_HTML_PICTURE = re.compile(r"""<img\b[^<>]*?src=["'](attachment:[^"'<>]+)["'][^<>]*>""")


def with_pictures(cell: NotebookNode) -> str:
    """The cell's text, in which each attachment's name is replaced by the picture itself.

    Formgrader's page and ours draw each cell from its text alone. An attachment that is missing, or
    of a kind that can hold a script, gets an address that leads nowhere.
    """
    if cell.get("cell_type") != "markdown":
        return cell.source
    pictures = {"": "missing-picture:"}
    for name, formats in _items(cell.get("attachments")):
        for kind, data in _items(formats):
            if kind in _KINDS:
                base64 = re.sub("[^A-Za-z0-9+/=]", "", str(data))
                address = f"data:{kind};base64,{base64}"
                spellings = [name, quote(name, errors="replace"), name.replace(" ", "%20")]
                pictures |= dict.fromkeys(spellings, address)
    names = "|".join(map(re.escape, sorted(pictures, key=len, reverse=True)))
    text = _HTML_PICTURE.sub(r"![picture](\1)", cell.source)
    return re.sub(rf"attachment:(?=\S)({names})", lambda found: pictures[found[1]], text)


def _items(mapping: object) -> list[tuple[str, Any]]:
    """A student's file can hold anything where a mapping belongs."""
    items = mapping.items() if isinstance(mapping, dict) else []
    return [(key, value) for key, value in items if isinstance(value, str | dict)]
