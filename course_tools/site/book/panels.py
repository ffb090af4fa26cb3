"""A drawn panel as HTML, which `static/panels.js` drives."""

import re
from html import escape
from typing import Any

from nbformat import NotebookNode

from course_tools.site.book.script_data import json_script

DrawnPanel = dict[str, Any]  # what `frames.draw` returns


def is_panel(output: NotebookNode) -> bool:
    return bool(output.get("metadata", {}).get("course_panel"))


def html(panel: DrawnPanel, pictures: str, id: str) -> str:
    """`pictures` is the way from the page to the pictures. With no script, the start is shown."""
    controls = panel["controls"]
    # The stylesheet lays these tables out, and a page holds hundreds of them.
    frames = [[file, re.sub(r" style='[^'<>]*'>", ">", table)] for file, table in panel["frames"]]
    texts = [control["texts"] for control in controls]
    data = {"folder": pictures, "texts": texts, "frames": frames, "tiles": panel["tiles"]}
    start = 0
    for control in controls:
        start = start * len(control["texts"]) + control["start"]
    rows = "".join(_control(control, f"{id}-{n}") for n, control in enumerate(controls))
    width, height = panel["size"]
    thinned = any(control["thinned"] for control in controls)
    note = '<p class="course-note">The live notebook has more positions.</p>' if thinned else ""
    return f"""<form class="course-panel" id="{id}" autocomplete="off" aria-label="Slider panel">
<div class="course-controls">{rows}</div>
<div class="course-picture"><div style="--width:{width // 2}px">
<img src="{pictures}/{panel["start"]}" width="{width}" height="{height}" loading="lazy"
 alt="{escape(panel["alt"])}">
<img class="course-frame" src="{pictures}/{frames[start][0]}" loading="lazy" alt="">
</div></div>
<div class="course-readout" aria-live="polite">{frames[start][1]}</div>{note}
{json_script(data)}
</form>"""


def _control(control: dict[str, Any], id: str) -> str:
    label = escape(control["label"])
    start = control["start"]
    texts = [escape(text) for text in control["texts"]]
    if control["buttons"]:
        options = ""
        for n, text in enumerate(texts):
            checked = " checked" if n == start else ""
            button = f'<input type="radio" name="{id}" value="{n}"{checked}>'
            options += f"<label>{button} {text}</label>"
        return (
            f'<div class="course-control" role="radiogroup" aria-labelledby="{id}-label">'
            f'<span id="{id}-label">{label}</span><div class="course-options">{options}</div></div>'
        )
    return (
        f'<div class="course-control"><label for="{id}">{label}</label>'
        f'<input type="range" id="{id}" name="{id}" min="0" max="{len(texts) - 1}" value="{start}"'
        f' aria-valuetext="{texts[start]}"><span aria-hidden="true">{texts[start]}</span></div>'
    )
