"""A case that is removed from a parametrized test."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, Line, joined, literals
from eidos.sources.changes.checks.explanations import Explanations

_ROW = r"\s*(?:pytest\.param)?[(\[{].*,.*[)\]}],?$"
_TABLE = r"(?i)parametrize|\.each\b|\[\]struct|\b(?:test_?)?(?:cases|tests|table)\b *(?::?=|:)"


def dropped_rows(change: CodeChange, explanations: Explanations) -> Iterator[Hit]:
    """Find cases removed from a parametrized test. A table that also gained rows is left alone."""
    for old, new in change.test_edits():
        if any(row.sign == "+" for row in new.rows) or not any(row.sign == "-" for row in old.rows):
            continue
        for index, line in enumerate(old.lines):
            if line.changed and _is_row(line) and _in_table(old, index):
                values = literals(line.plain)
                kept = values <= explanations.added_values or any(line.plain == other.plain for other in new.lines)
                if not kept and not explanations.retires(line.plain):
                    yield Hit(old, line, "a case is removed from a table of tests")


def _is_row(line: Line) -> bool:
    return compiled(_ROW).match(line.code) is not None


def _in_table(side: HunkSide, index: int) -> bool:
    """Whether a removed row stood among rows of a test table that stay. In Go the table's head may be out of sight."""
    indent, around = side.lines[index].indent, side.lines[max(index - 6, 0) : index + 7]
    if not any(not line.changed and line.indent == indent and _is_row(line) for line in around):
        return False
    heads = [side.lines[above] for above in side.parents(index)]
    declared = compiled(_TABLE).search(joined(heads)) or compiled(r"\)\s+def test|\]\)\(").search(joined(around[6:]))
    return not any(head.changed for head in heads) and bool(declared or side.file.language == "go")
