"""Lines that were often fixed."""

from collections.abc import Iterator

from eidos.evidence.diffs import Diff, blocks
from eidos.sources.changes.commits import Commit
from eidos.sources.changes.paths import role_of
from eidos.sources.changes.patterns import OFTEN_FIXED, Flag, own_flag

OFTEN = 2
_LONGEST_FIX = 20  # Past this many lines, a block is new code and not a repair.
_SHORTEST_LINE = 8  # A shorter line, such as a closing brace, stands in too many places to have a history.


class Hotspots:
    """How many fixes led to each line. Lines are known by their text, so a diff need not share HEAD's numbering."""

    def __init__(self) -> None:
        self._files: dict[str, dict[str, int]] = {}

    def take(self, commit: Commit) -> None:
        is_fix = commit.is_fix
        for file in commit.diff:
            fixes = self._files.pop(file.old_path, {})
            if file.status == "deleted" or role_of(file.path) != "code" or not (fixes or is_fix):
                continue
            self._files[file.path] = fixes
            counted: dict[str, int] = {}
            for removed, added in blocks(file):
                before = {row.text.strip(): fixes.get(row.text.strip(), 0) for row in removed}
                for text in (row.text.strip() for row in added if len(added) <= _LONGEST_FIX):
                    if len(text) >= _SHORTEST_LINE and text not in before:
                        counted[text] = max(before.values(), default=0) + is_fix
            fixes.update(counted)

    def flags(self, diff: Diff) -> Iterator[Flag]:
        """For each file, the most fixed line that the change rewrites."""
        for file in diff:
            if fixes := self._files.get(file.old_path) if file.status == "modified" else None:
                kept = {row.text.strip() for row in file.changed() if row.sign == "+"}
                rewritten = [
                    (fixes.get(row.text.strip(), 0), added[0] if added else row)
                    for removed, added in blocks(file)
                    for row in removed
                    if row.text.strip() not in kept
                ]
                count, row = max(rewritten, key=lambda pair: pair[0], default=(0, None))
                if count >= OFTEN:
                    yield own_flag(OFTEN_FIXED, f"these lines were fixed {count} times before", file.path, row)
