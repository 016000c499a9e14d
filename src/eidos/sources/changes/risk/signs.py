"""What a change's risk is estimated from.

The signs follow just-in-time defect prediction: size, spread, and the history of the files and lines that change.
Counts enter as logarithms.
"""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from eidos.core.times import DAY
from eidos.evidence.diffs import Diff, DiffRow, FileDiff
from eidos.sources.changes.history.blame import LineOrigins
from eidos.sources.changes.paths import PathRole, role_of
from eidos.sources.changes.risk.file_history import FileHistory, FilePast

# Each sign, and whether more of it means more risk (1) or less (-1).
SIGNS = {
    "source_lines": 1,
    "exposed_lines": 1,
    "spread": 1,
    "past_fixes": 1,
    "age": -1,
    "young_lines": 1,
    "untested": 1,
    "findings": 1,
}
YOUNG = 30 * DAY
_OLDEST = 365 * DAY
_NEVER_FIXED = 0.3  # What a line counts for in a file with no fixes, beside one more for each recent fix.
_COMMENTS = ("#", "//", "/*", "*")


class ChangedFile(NamedTuple):
    """A file's part in a change.

    new    The added lines that are not blank, and were not just moved or laid out anew.
    young  The removed lines that were written in the last 30 days.
    fixes  Its recent fixes, as `FilePast.fixes` counts them.
    """

    diff: FileDiff
    role: PathRole
    new: Sequence[DiffRow]
    young: Sequence[DiffRow]
    past: FilePast
    fixes: float
    age: float

    @property
    def statements(self) -> int:
        """How many of the new lines are source code, without comments and lone brackets."""
        texts = (row.text.strip() for row in self.new) if self.role == "code" else ()
        return sum(len(text) > 2 and not text.startswith(_COMMENTS) for text in texts)

    @property
    def exposure(self) -> float:
        """What one new line in this file counts for."""
        return self.fixes + _NEVER_FIXED


def bears_on_risk(path: str) -> bool:
    return role_of(path) not in ("docs", "generated")


def changed_files(diff: Diff, history: FileHistory, origins: LineOrigins, now: float) -> list[ChangedFile]:
    """The files of a change that could need a fix. `history` and `origins` end just before the change."""
    judged = [(file, list(file.changed())) for file in diff if bears_on_risk(file.path)]
    known = {"", *("".join(row.text.split()) for _, rows in judged for row in rows if row.sign == "-")}
    files = []
    for file, rows in judged:
        role, past = role_of(file.path), history.of(file.old_path)
        new = [row for row in rows if row.sign == "+" and "".join(row.text.split()) not in known]
        young = origins.written_after(file.old_path, rows, now - YOUNG) if role == "code" else []
        age = 0.0 if file.status == "added" else min(max(now - past.changed_at, 0.0), _OLDEST)
        files.append(ChangedFile(file, role, new, young, past, past.fixes(now), age))
    return files


def main_files(files: Sequence[ChangedFile]) -> list[ChangedFile]:
    """The source files that gain lines or, if there are none, the other files that do."""
    growing = [file for file in files if file.new]
    return [file for file in growing if file.role == "code"] or growing


def read_signs(files: Sequence[ChangedFile], concern: float, with_history: bool = True) -> dict[str, float]:
    """A change's signs. `concern` is the joint weight of its findings. With no history, those signs are left out."""
    main, roles = main_files(files), [file.role for file in files if file.new]
    signs = {
        "source_lines": log1p(sum(file.statements for file in files)),
        "exposed_lines": log1p(sum(len(file.new) * file.exposure for file in files)),
        "spread": log1p(roles.count("code")),
        "untested": float("code" in roles and "test" not in roles),
        "findings": concern,
    }
    if with_history:
        signs["past_fixes"] = log1p(max((file.fixes for file in main), default=0.0))
        signs["age"] = log1p(min((file.age for file in main), default=_OLDEST) / DAY)
        signs["young_lines"] = log1p(sum(len(file.young) for file in files))
    return signs
