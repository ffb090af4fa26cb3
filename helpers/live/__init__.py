"""What a live widget needs in order to outlast its kernel.

Give the widget a stand-in: a picture, or a sentence. Then a cell can end with it.

    def _repr_mimebundle_(self, **options):
        return with_stand_in(self._widget, *picture_bundle(png, figure, alt))

The JupyterLab extension in `course-live/` does the rest, for ipywidgets and anywidget alike. A
saved notebook opens with the stand-in. When the kernel stops, the widget turns grey and takes no
input. Either way a note says what to run, so a view needs no code of its own for this. It also
keeps a playground's points in its cell's metadata.
"""

from pathlib import Path
from typing import Any

EXTENSION = Path(__file__).with_name("course-live")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# An install puts the extension where JupyterLab looks, but only as a copy made on that day.
LAB_OPTION = f"--LabApp.extra_labextensions_path={EXTENSION.parent}"


def with_stand_in(
    widget: Any, data: dict[str, Any], metadata: dict[str, Any] | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """One output that holds both. `data` and `metadata` are the stand-in's, by MIME type."""
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    return data | {WIDGET_VIEW: view}, (metadata or {}) | _where_its_code_is(widget)


def _where_its_code_is(widget: Any) -> dict[str, Any]:
    """Colab runs an anywidget only if the output's metadata names a manager that can fetch it."""
    if hasattr(widget, "_esm"):
        _, metadata = widget._repr_mimebundle_()
        return dict(metadata)
    metadata = {}
    for child in getattr(widget, "children", ()):
        metadata |= _where_its_code_is(child)
    return metadata
