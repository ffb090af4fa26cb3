"""The book's one folder of pictures. A file is named by its content, so twins are stored once."""

from base64 import b64decode
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from PIL import Image

FOLDER = "_pictures"
_QUALITY = 85
_EFFORT = 2  # of 6. Pillow's default of 4 takes twice the time, to save a twentieth of the bytes.
_THUMBNAIL = (720, 360)


def store(picture: Image.Image, folder: Path, **options: Any) -> str:
    """Save as WebP, and return the file's name."""
    webp = BytesIO()
    picture.save(webp, "webp", method=_EFFORT, **options)
    file = f"{sha256(webp.getvalue()).hexdigest()[:16]}.webp"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes(webp.getvalue())
    return file


def figure(output: NotebookNode, top: str, site: Path) -> str:
    """A stored output as HTML. myst-nb would drop the alt text."""
    picture = _picture(output)
    file = store(picture, site / FOLDER, quality=_QUALITY)
    notes = output.metadata.get("image/png", {})
    alt = escape(notes.get("alt", output.data.get("text/plain", "")))
    return (
        f'<div class="course-picture"><div style="--width:{notes.get("width", picture.width)}px">'
        f'<img src="{top}{FOLDER}/{file}" width="{picture.width}" height="{picture.height}" '
        f'loading="lazy" alt="{alt}"></div></div>'
    )


def thumbnail(output: NotebookNode, site: Path) -> str:
    """For the front page, where it only adorns a link."""
    picture = _picture(output)
    picture.thumbnail(_THUMBNAIL)
    file = store(picture, site / FOLDER, quality=_QUALITY)
    return f'<img src="{FOLDER}/{file}" loading="lazy" alt="">'


def _picture(output: NotebookNode) -> Image.Image:
    return Image.open(BytesIO(b64decode(output.data["image/png"])))
