"""Cut what a kernel sends, so that no cell can swell a feedback page or fill the memory."""

from typing import Any

_LONGEST_TEXT = 10_000
_LARGEST_OTHER = 2_000_000  # a picture, say, which is of no use in part
_MOST_FRAMES = 100
_CUT = "\n... Output truncated ...\n"


def cut(content: dict[str, Any]) -> None:
    """Shorten a message's printed text, value, display or error, in place."""
    for key in content.keys() & {"text", "ename", "evalue"}:
        content[key] = _short(content[key])
    if "traceback" in content:
        content["traceback"] = [_short(frame) for frame in content["traceback"][-_MOST_FRAMES:]]
    if "data" in content:
        data = content["data"]
        for kind, value in list(data.items()):
            if kind in ("text/plain", "text/markdown"):
                data[kind] = _short(value)
            elif len(str(value)) > _LARGEST_OTHER:
                del data[kind]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + _CUT
