"""Which merged change each line came from, and which of them a later fix points back at.

This is SZZ (Śliwerski, Zimmermann and Zeller, 2005), run forwards, so that one pass over the history does for all.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.evidence.diffs import DiffRow, FileDiff, blocks
from eidos.sources.changes.change import words
from eidos.sources.changes.commits import Commit
from eidos.sources.changes.paths import role_of

NEAR = 2  # A fix this many lines away is still a fix of that place.
_LONGEST_FILE = 1_000_000
_DISTINCTIVE = 12
_MOST_COMPARED = 50


@dataclass(eq=False)
class Landing:
    """A change on the mainline. `issue` is the commit that reverted or fixed it within the horizon.

    One that the risk model is to learn from has its `signs`, and one that was judged also its `risk`.
    """

    at: float
    size: int
    signs: Mapping[str, float] | None = None
    risk: float | None = None
    issue: str = ""
    watches: list["Watch"] = field(default_factory=list)


@dataclass(eq=False)
class Watch:
    """A merged line that is being watched. With no prediction it is a control, which measures the base rate."""

    landing: Landing
    prediction: Prediction | None
    whole: bool = False
    followed: bool = False
    issue: str = ""
    dropped: bool = False


class _Line(NamedTuple):
    """A line of a file. `own` watches this line, and `gap` what was removed just above it."""

    landing: Landing | None
    own: tuple[Watch, ...] = ()
    gap: tuple[Watch, ...] = ()


_UNKNOWN = _Line(None)


class LineOrigins:
    def __init__(self) -> None:
        self._files: dict[str, list[_Line]] = {}

    def suspects(self, commit: Commit) -> Iterator[Landing | Watch]:
        """The changes and watched lines that a fix points back at. Call it before `take`."""
        added = {_gist(row) for file in commit.diff for row in file.changed() if row.sign == "+"}
        for file in commit.diff:
            lines = self._files.get(file.old_path, []) if role_of(file.path) not in ("docs", "generated") else []
            for old, new in blocks(file) if lines else ():
                rewritten = [row for row in old if _gist(row) and _gist(row) not in added]
                if not rewritten and {_gist(row) for row in new} <= {"", *map(_gist, old)}:
                    continue  # Only layout changed, or lines moved.
                start = (old or new)[0].old - 1
                for line in lines[max(start - NEAR, 0) : start + len(old) + NEAR]:
                    yield from (*line.own, *line.gap)
                owners = [line.landing for row in rewritten for line in lines[row.old - 1 : row.old]]
                around = [line.landing for line in lines[max(start - 1, 0) : start + 1]]
                inside = not old and len(around) == 2 and around[0] is around[1]
                yield from filter(None, around[:1] if inside else owners)

    def written_after(self, path: str, rows: Iterable[DiffRow], since: float) -> list[DiffRow]:
        """The removed rows among these whose lines came after a time. Call it before `take`."""
        lines = self._files.get(path, [])
        origins = ((row, lines[row.old - 1].landing) for row in rows if row.sign == "-" and 0 < row.old <= len(lines))
        return [row for row, landing in origins if landing and landing.at > since]

    def take(self, commit: Commit, landing: Landing) -> None:
        """Follow every line through a commit. A watched line that is moved or reworded stays watched."""
        taken = [(file, self._files.pop(file.old_path, [])) for file in commit.diff]
        leaving: dict[str, _Line] = {}
        for file, lines in taken:
            for row in file.changed() if lines else ():
                if row.sign == "-" and row.old <= len(lines) and len(_gist(row)) >= _DISTINCTIVE:
                    leaving.setdefault(_gist(row), lines[row.old - 1])
        touched: set[Watch] = set()
        kept: set[Watch] = set()
        for file, lines in taken:
            for old, new in blocks(file):
                before, after = _splice(lines, old, new, _Line(landing), leaving)
                touched.update(watch for line in before for watch in line.own)
                kept.update(watch for line in after for watch in line.own)
            if file.status != "deleted":
                self._files[file.path] = lines
        for watch in touched - kept:
            watch.dropped = True

    def watch(self, path: str, row: DiffRow, watch: Watch) -> None:
        """Start to watch a line of the commit that was taken last, or the gap that it left."""
        if (lines := self._files.get(path)) is not None and 0 < row.new <= _LONGEST_FILE:
            _extend(lines, row.new)
            line = lines[row.new - 1]
            lines[row.new - 1] = (
                line._replace(own=(*line.own, watch)) if row.sign == "+" else line._replace(gap=(*line.gap, watch))
            )


def watchable(file: FileDiff) -> bool:
    return role_of(file.path) in ("code", "test") and file.status != "deleted"


def _splice(
    lines: list[_Line], old: list[DiffRow], new: list[DiffRow], fresh: _Line, leaving: dict[str, _Line]
) -> tuple[list[_Line], list[_Line]]:
    """Apply one block. Those above it are applied already, so it starts at its place in the new file."""
    start = min((old or new)[0].new, _LONGEST_FILE) - 1
    _extend(lines, start + len(old) + 1)
    before = lines[start : start + len(old)]
    in_place = {_gist(row): line for row, line in zip(old, before, strict=True)}
    after = [in_place.pop(gist) if gist in in_place else leaving.get(gist, fresh) for gist in map(_gist, new)]
    carried = {watch for line in after for watch in line.own}
    for row, line in zip(old, before, strict=True):
        if line.own and line.own[0] not in carried and (at := _reworded(row, new)) is not None:
            after[at] = after[at]._replace(own=after[at].own + line.own)
    lines[start : start + len(old)] = after
    if gaps := [watch for line in before for watch in line.gap]:
        lines[start] = lines[start]._replace(gap=tuple(dict.fromkeys((*lines[start].gap, *gaps))))
    return before, after


def _reworded(row: DiffRow, new: list[DiffRow]) -> int | None:
    """The new line that keeps most of an old one's words."""
    terms = words(row.text[:400])
    shared = [len(terms & words(other.text[:400])) for other in new[:_MOST_COMPARED]]
    return shared.index(max(shared)) if shared and 2 * max(shared) > len(terms) else None


def _extend(lines: list[_Line], length: int) -> None:
    lines += [_UNKNOWN] * (length - len(lines))


def _gist(row: DiffRow) -> str:
    return "".join(row.text.split())
