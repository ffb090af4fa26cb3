"""The upload button, with a preview of the file and the choices that reading it needs."""

from io import BytesIO
from pathlib import Path
from typing import Any

import ipywidgets
from anywidget import AnyWidget
from traitlets import Int

from helpers.live import with_stand_in
from helpers.own_data.advice import for_the_lesson
from helpers.own_data.refusal import Refusal
from helpers.own_data.tables import first_rows, load_table
from helpers.safe_html import as_text, html_table

MAX_BYTES = 10_000_000  # Jupyter takes no message of over 10 MiB
_ENCODINGS = ["gbk", "big5", "shift_jis", "euc_kr", "cp1250", "cp1251", "cp1252", "mac_roman"]


class _FileButton(AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    limit = Int(MAX_BYTES).tag(sync=True)


class Upload:
    """A button that takes a file, and a drop-down of its columns. End a cell with an instance."""

    def __init__(self) -> None:
        self._name = ""
        self._size = 0
        self._content = b""
        self._button = _FileButton()
        self._header = ipywidgets.Checkbox(True, description="the first row holds names")
        self._header.indent = False
        self._encoding = ipywidgets.Combobox(
            description="encoding",
            placeholder="only if letters look wrong",
            options=_ENCODINGS,
            continuous_update=False,
        )
        self._column = ipywidgets.Dropdown(description="labels in", disabled=True)
        self._status = ipywidgets.HTML("No file yet.")
        self._preview = ipywidgets.HTML()
        choices = [self._button, self._column, self._encoding, self._header]
        row = ipywidgets.HBox(choices, layout={"flex_flow": "row wrap"})
        self._box = ipywidgets.VBox([row, self._preview, self._status])
        self._button.on_msg(self._receive)
        self._header.observe(self._list_columns, "value")
        self._encoding.observe(self._list_columns, "value")
        self._column.observe(self._try_column, "value")

    @property
    def encoding(self) -> str | None:
        """`load_table`'s encoding, if the learner has named one."""
        return self._encoding.value.strip().strip("\"'") or None

    def choice(self) -> tuple[BytesIO, str, bool] | None:
        """`load_table`'s path, target and header, or None if nothing has been uploaded."""
        if not self._name:
            return None
        if self._column.value is None:
            self._first_rows()  # an unreadable file says why
            raise Refusal('Pick the column of labels in the drop-down "labels in", beside Upload.')
        return self._file(), self._column.value, self._header.value

    def __repr__(self) -> str:
        return "An upload button and a drop-down of columns appear here when the notebook is run."

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return with_stand_in(self._box, {"text/plain": repr(self)})

    def _say(self, text: str) -> None:
        self._status.value = as_text(text)

    def _alert(self, text: str) -> None:
        style = "color:var(--jp-error-color0, #d32f2f)"
        self._status.value = f"<b role='alert' style='{style}'>{as_text(text)}</b>"

    def _advise(self, message: str) -> str:
        return for_the_lesson(message, uploaded=bool(self._name))

    def _changed(self) -> None:
        """Called when another file comes, or the file is to be read in another way."""

    def _receive(self, _button: object, file: dict[str, Any], buffers: list[bytes]) -> None:
        # The last file's choices could spoil this one with no error. While there is no name,
        # resetting them reads nothing.
        self._name = ""
        self._encoding.value = ""
        self._header.value = True
        self._name = file["name"]
        self._size = file["size"]
        self._content = b"".join(buffers)
        self._list_columns()

    def _file(self) -> BytesIO:
        if self._size > MAX_BYTES:
            raise Refusal(
                f"At {self._size / 1e6:.1f} MB it is too large to upload: the limit is "
                f"{MAX_BYTES / 1e6:.0f} MB. Use PATH instead, after running the upload's cell "
                "again to clear it."
            )
        file = BytesIO(self._content)
        file.name = self._name
        return file

    def _first_rows(self) -> dict[str, list[str]]:
        return first_rows(self._file(), self._header.value, self.encoding)

    def _list_columns(self, _change: object = None) -> None:
        if not self._name:
            return
        self._changed()
        columns = {}
        try:
            columns = self._first_rows()
        except ValueError as error:  # an observer's exception would otherwise show nowhere
            self._alert(f"{self._name}: {self._advise(str(error))}")
        else:
            self._say(f"Got {self._name}. Now pick its column of labels.")
        # Given options, ipywidgets 7 picks the first, and that choice is the learner's to make.
        self._column.unobserve(self._try_column, "value")
        self._column.options = list(columns)
        self._column.value = None
        self._column.observe(self._try_column, "value")
        self._column.disabled = not columns
        self._preview.value = _as_table(columns)

    def _try_column(self, _change: object) -> None:
        self._changed()
        if self._column.value is None:
            return
        try:
            load_table(self._file(), self._column.value, (), self._header.value, self.encoding)
        except ValueError as error:
            self._alert(f"{self._name}: {self._advise(str(error))}")
        else:
            self._say(f"{self._name} is ready. Run the cells below.")


def _as_table(columns: dict[str, list[str]]) -> str:
    if not columns:
        return ""
    header = [_shortened(name) for name in columns]
    rows = [[_shortened(cell) for cell in row] for row in zip(*columns.values())]
    table = html_table(header, rows, align="left")
    return f"<div style='overflow-x:auto;white-space:nowrap'>{table}</div>"


def _shortened(cell: str) -> str:
    return cell if len(cell) <= 30 else f"{cell[:29]}…"
