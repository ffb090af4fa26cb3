"""Data for a page's scripts."""

import json
from typing import Any


def json_script(data: Any) -> str:
    """No text in `data` can end the element, or begin a comment in it."""
    text = json.dumps(data, separators=(",", ":")).replace("</", "<\\/").replace("<!", "\\u003c!")
    return f'<script type="application/json">{text}</script>'
