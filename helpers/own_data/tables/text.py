"""From a file to its text, if that text can be a table."""

import io
import os
import re
from pathlib import Path
from typing import Any

from helpers.own_data.tables.messages import check_limit

MAX_BYTES = 100_000_000
SAVE_AS_CSV = "With the table in a spreadsheet, choose File > Save As > CSV UTF-8, and load that."
NAME_THE_ENCODING = 'name its encoding, as in encoding="gbk", "shift_jis" or "cp1251"'
READ_AS_WESTERN = (
    "The file was read as Windows-1252 (Western European). "
    f"If letters look wrong, {NAME_THE_ENCODING}."
)
FIRST_BYTES = {
    "a workbook (or a zip archive)": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "a PDF": (b"%PDF-",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff"),
    "a rich-text document": (b"{\\rtf",),
}
# How each text that is no table begins, and what to say of it.
NOT_TABLES = {
    r'[\s,;|"]*\Z': "The file is empty.",
    r'\s*(\[\s*)?\{\s*"|\s*<(\?xml|!doctype|html|table)': (
        f"This is JSON, XML or HTML, not a table of plain text. {SAVE_AS_CSV}"
    ),
    r"(\s*%.*\n)*\s*@relation\s": (
        "This is an ARFF file. With SciPy and pandas, read it by "
        "load_table(pandas.DataFrame(scipy.io.arff.loadarff(path)[0]), target)."
    ),
    r"(\s*(#.*|[-+\d.]+ *)\n)*\s*[-+\d.,]+([ \t]+(\d+|qid):[-+\d.e]+)+ *(#.*)?(\n|\Z)": (
        "This is a file in LIBSVM's format. With scikit-learn, read it by "
        "X, y = sklearn.datasets.load_svmlight_file(path)."
    ),
}


def read_text(source: Any, encoding: str | None) -> tuple[str, bool]:
    """Return the text, and whether it was taken for Windows-1252 with no encoding named."""
    data = _read_bytes(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    for kind, starts in FIRST_BYTES.items():
        if data.startswith(starts):
            raise ValueError(f"This is {kind}, not a table of plain text. {SAVE_AS_CSV}")
    text, as_western = _decode(data, encoding)
    text = re.sub(r"\r\r?\n|\r", "\n", text)
    text = re.sub("[\ufeff\u200b\x1a]", "", text)  # marks that no editor shows
    for start, message in NOT_TABLES.items():
        if re.match(start, text, re.IGNORECASE):
            raise ValueError(message)
    if "\0" in text:
        raise ValueError(
            f"The file holds NUL characters, so it is probably not a table of text. {SAVE_AS_CSV} "
            'If it is text, name its encoding, as in encoding="utf-16-le".'
        )
    return text, as_western


def _decode(data: bytes, encoding: str | None) -> tuple[str, bool]:
    from charset_normalizer import from_bytes  # here, so that the core loads NumPy alone

    if encoding:
        try:
            return data.decode(encoding), False
        except (UnicodeError, LookupError) as cause:
            raise ValueError(
                f"The file cannot be read as {encoding!r} ({cause}), so {NAME_THE_ENCODING}."
            ) from None
    # A table has too few words to tell code pages apart by language, and its symbols look like
    # noise. Scoring a single character leaves the choice to what decodes without an error.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is text, "
            f"{NAME_THE_ENCODING}. {SAVE_AS_CSV}"
        )
    return str(match), match.encoding == "cp1252"


def _read_bytes(source: Any) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        if not path.is_file():
            raise FileNotFoundError(
                f"There is no file {path.name!r} in the folder {path.parent}. "
                "Check its name and ending, and put it beside the notebook or give its full path."
            )
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise TypeError(f"Give a path, a binary file or a data frame, not {type(source).__name__}.")
    if source.seekable():  # one upload is read for its column names, then for its rows
        source.seek(0)
    return source.read(MAX_BYTES + 1)
