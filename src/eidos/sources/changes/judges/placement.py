"""Reading another judge's file, and placing what it says on the change."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from eidos.core.text import excerpt
from eidos.evidence.diffs import Diff, DiffRow


class Targets:
    """The files of a change, and the lines that it adds to each."""

    def __init__(self, diff: Diff) -> None:
        self._added: dict[str, list[DiffRow]] = {}
        for file in diff:
            if file.status != "deleted":
                self._added.setdefault(file.path, []).extend(row for row in file.changed() if row.sign == "+")
        for rows in self._added.values():
            rows.sort(key=lambda row: row.new)

    def path(self, given: str, root: str = "") -> str:
        """The changed file that a path names, or "". An absolute one may come from another machine's checkout."""
        given = given.replace("\\", "/").removeprefix("./")
        if root and given.startswith(inside := root.replace("\\", "/").rstrip("/") + "/"):
            given = given.removeprefix(inside)
        if not given.startswith("/") and given[1:2] != ":":
            return given if given in self._added else ""
        parts = given.split("/")[-40:]
        return next((end for start in range(len(parts)) if (end := "/".join(parts[start:])) in self._added), "")

    def row(self, path: str, first: int, last: int) -> DiffRow | None:
        """The first added line in a span."""
        rows = self._added[path]
        at = bisect_left(rows, first, key=lambda row: row.new)
        return rows[at] if at < len(rows) and rows[at].new <= last else None


def field(value: Any, *path: str | int) -> Any:
    """A nested value, or None where any step is missing or of another type. Names match in any letter case."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and 0 <= step < len(value) else None
        elif not isinstance(value, Mapping):
            return None
        elif step in value:
            value = value[step]
        else:
            value = next((item for name, item in value.items() if name.strip().lower() == step.lower()), None)
    return value


def items(value: Any, *path: str) -> list[Any]:
    found = field(value, *path)
    return found if isinstance(found, list) else []


def phrase(value: Any, limit: int = 200) -> str:
    """A field as one bounded line, without secrets."""
    return " ".join(excerpt(str(value), limit).split()) if isinstance(value, str | int | float) else ""
