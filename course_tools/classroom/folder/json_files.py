"""Write one of the class folder's small records, whole or not at all."""

import json
from pathlib import Path


def write_json(path: Path, content: object) -> None:
    unfinished = path.with_suffix(".new")
    unfinished.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")
    unfinished.replace(path)
