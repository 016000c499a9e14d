"""Reading JSON that another program wrote. A field of the wrong type reads as an empty one."""

import json
from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]

DEEPEST = 32


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def whole_number(value: object) -> int | None:
    """An exit code or the like, also where it was written as text."""
    if isinstance(value, str) and len(value) < 12 and value.strip().removeprefix("-").isdecimal():
        return int(value)
    if isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 2**40 and value == int(value):
        return int(value)
    return None


def seconds_in(value: object) -> float | None:
    return float(value) if isinstance(value, (int, float)) and 0 <= value < 2**40 else None


def first_text(row: Row, *names: str) -> str:
    """The first of these fields that holds some text."""
    for name in names:
        if (value := row.get(name)) and isinstance(value, str):
            return value
    return ""


def content_text(content: object) -> str:
    """The text of a message's content: a string, or a list of parts of which some are text."""
    if isinstance(content, str):
        return content
    parts = content if isinstance(content, list) else [content]
    if len(parts) == 1 and isinstance(parts[0], dict):
        return _part_text(parts[0])
    texts = (part if isinstance(part, str) else _part_text(mapping(part)) for part in parts)
    return "\n".join(filter(None, texts))


def embedded(value: object) -> Row:
    """An object, also where it was written as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return mapping(json.loads(value))
        except (ValueError, RecursionError):
            return {}
    return mapping(value)


def pruned(value: Any, depth: int = DEEPEST) -> Any:
    """JSON data without what lies deeper than `depth`, so that no later reader can run out of stack."""
    if isinstance(value, dict):
        return {name: pruned(item, depth - 1) for name, item in value.items()} if depth else "…"
    if isinstance(value, list):
        return [pruned(item, depth - 1) for item in value] if depth else "…"
    return value


def _part_text(part: Row) -> str:
    return "" if part.get("thought") or part.get("type") == "reasoning_text" else text(part.get("text"))
