"""Phrases that the notes and the errors share."""

from collections.abc import Iterable


def quoted(item: object) -> str:
    if isinstance(item, str) and len(item) > 60:
        item = f"{item[:57]}..."
    return repr(item)


def listed(items: Iterable[object], most: int = 6) -> str:
    words = [quoted(item) for item in items]
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most} more"
    return ", ".join(words)


def listed_rows(rows: list[int]) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {listed(rows)}"


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"The table has more than {limit:,} {what}, the limit. Use a part of it.")
