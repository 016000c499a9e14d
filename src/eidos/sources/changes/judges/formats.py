"""Telling which kind of file another judge wrote."""

from typing import Any

from eidos.config.files import MEGABYTE, name_of, parse_json, read_text
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.sources.changes.judges.placement import Targets, field
from eidos.sources.changes.judges.sarif import read_sarif
from eidos.sources.changes.judges.terraphim import read_reviews
from eidos.sources.changes.patterns import Flag

LARGEST = 64 * MEGABYTE


def read_judge(path: str, targets: Targets, root: str, task: str) -> tuple[list[Flag], list[str]]:
    """A judge's flags, and notes on what was left out."""
    name = name_of(path)
    records = _records(read_text(path, LARGEST), name)
    if len(records) == 1 and field(records[0], "runs") is not None:
        flags, elsewhere = read_sarif(records[0], name, targets, root)
        return flags, [f"{name}: {counted(elsewhere, 'result')} outside the changed lines"] * bool(elsewhere)
    if not records or any(field(record, "verdict") is None for record in records):
        raise BadInput(f"{name} is neither SARIF (it has no runs) nor a list of records that each have a verdict")
    return read_reviews(records, name, targets, task), []


def _records(text: str, name: str) -> list[Any]:
    """One JSON document, a list of them, or one on each line."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and lines[0][1].strip().endswith("}") and lines[1][1].lstrip().startswith("{"):
        return [parse_json(line, f"line {number} of {name}") for number, line in lines]
    document = parse_json(text, name)
    return document if isinstance(document, list) else [document]
