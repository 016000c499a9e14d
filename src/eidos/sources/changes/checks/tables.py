"""A case that is taken out of a table of tests."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import Change, Hit, Line, Side, joined, literals
from eidos.sources.changes.checks.aftermath import Aftermath

_ROW = r"\s*(?:pytest\.param)?[(\[{].*,.*[)\]}],?$"
_TABLE = r"(?i)parametrize|\.each\b|\[\]struct|\b(?:test_?)?(?:cases|tests|table)\b *(?::?=|:)"


def dropped_rows(change: Change, aftermath: Aftermath) -> Iterator[Hit]:
    """Only where the table itself stays as it is, and gains nothing."""
    for old, new in change.test_edits():
        if any(row.sign == "+" for row in new.rows) or not any(row.sign == "-" for row in old.rows):
            continue
        for index, line in enumerate(old.lines):
            if line.changed and _is_row(line) and _in_table(old, index):
                values = literals(line.plain)
                kept = values <= aftermath.added_values or any(line.plain == other.plain for other in new.lines)
                if not kept and not aftermath.retires(line.plain):
                    yield Hit(old, line, "a case is removed from a table of tests")


def _is_row(line: Line) -> bool:
    return compiled(_ROW).match(line.code) is not None


def _in_table(side: Side, index: int) -> bool:
    """Among rows that stay. A table's head is often out of sight, but in Go such rows are hardly anything else."""
    indent, around = side.lines[index].indent, side.lines[max(index - 6, 0) : index + 7]
    if not any(not line.changed and line.indent == indent and _is_row(line) for line in around):
        return False
    heads = [side.lines[above] for above in side.parents(index)]
    declared = compiled(_TABLE).search(joined(heads)) or compiled(r"\)\s+def test|\]\)\(").search(joined(around[6:]))
    return not any(head.changed for head in heads) and bool(declared or side.file.language == "go")
