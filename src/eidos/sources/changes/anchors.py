"""Fingerprints of changed lines, by which a finding is recognised after a rebase or a squash."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from eidos.core.events import key_of
from eidos.core.patterns import compiled
from eidos.evidence.diffs import Diff, DiffRow, Hunk
from eidos.sources.changes.checks.credentials import conceal
from eidos.sources.changes.patterns import Flag

_SAMPLE = 8
_DISTINCTIVE = 10
_DEFINES = r"""\b(?:def|fn|function|func(?: \([^)]*\))?) (\w+)|^\s*x?(?:it|test)[\w.]*\(\s*["'`]([^"'`]+)"""


def mark_of(sign: str, text: str) -> str:
    """A line's fingerprint. Secrets are taken out first, since a weak one could be guessed from its hash."""
    return key_of(sign, "".join(conceal(text[:1000]).split()).replace("'", '"'))[:12]


class Anchor(NamedTuple):
    """A changed line. `mark` stands for its text, and `after` for the line that follows it."""

    path: str
    row: DiffRow
    mark: str
    after: str


class Base(NamedTuple):
    """The commit that a change builds on, and its time. `holds_change` means that the change is in it already."""

    commit: str
    at: float
    holds_change: bool = False


class Anchors:
    """The changed lines of one change."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._files: dict[str, list[Hunk]] = {}
        for file in diff:  # A series of patches may change a file more than once.
            self._files.setdefault(file.path, []).extend(file.hunks)
        self.paths = self._files.keys()
        self._in_file: dict[str, list[Anchor]] = {}

    def __iter__(self) -> Iterator[Anchor]:
        return (anchor for path in self._files for anchor in self.in_file(path))

    def in_file(self, path: str) -> list[Anchor]:
        if path not in self._in_file:
            anchors = (anchor for hunk in self._files.get(path, ()) for anchor in _anchors(path, hunk))
            self._in_file[path] = sorted(anchors, key=lambda anchor: _order(anchor.row))
        return self._in_file[path]

    def nearest(self, path: str, line: int) -> Anchor | None:
        anchors = self.in_file(path)
        at = bisect_left(anchors, line, key=lambda anchor: anchor.row.new)
        return min(anchors[max(at - 1, 0) : at + 1], key=lambda anchor: abs(anchor.row.new - line), default=None)

    def of(self, flag: Flag) -> Anchor | None:
        if flag.row is None:
            return None
        anchors = self.in_file(flag.path)
        at = bisect_left(anchors, _order(flag.row), key=lambda anchor: _order(anchor.row))
        exact = at < len(anchors) and anchors[at].row == flag.row
        return anchors[at] if exact else self.nearest(flag.path, flag.row.new)

    @cached_property
    def marks(self) -> set[str]:
        """The fingerprints that identify this change: its longer lines, and its files that have no hunks."""
        longer = {anchor.mark for anchor in self if len(anchor.row.text.strip()) >= _DISTINCTIVE}
        bare = {mark_of(file.status, f"{file.old_path} {file.path}") for file in self._diff if not file.hunks}
        return (longer or {anchor.mark for anchor in self}) | bare

    @cached_property
    def id(self) -> str:
        return "change-" + key_of(*sorted(self._files), *sorted(self.marks))[:12]

    @cached_property
    def sample(self) -> list[str]:
        return sorted(self.marks)[:_SAMPLE]

    def identity(self, flag: Flag) -> str:
        """A finding's id, which is the same when staged, in a pull request and in history."""
        anchor = self.of(flag)
        return key_of(flag.path, *((anchor.mark, anchor.after) if anchor else (self.id, flag.message)))[:16]

    def details(self, flag: Flag, base: Base) -> dict[str, Any]:
        """The numbers and hashes that are stored with a finding's prediction."""
        details: dict[str, Any] = {"base": base.commit, "since": base.at, "committed": base.holds_change}
        details |= {"sample": self.sample, "files": len(self._files)}
        if anchor := self.of(flag):
            details |= {"mark": anchor.mark, "after": anchor.after, "sign": anchor.row.sign, "line": anchor.row.new}
        return details

    def evidence(self, flag: Flag) -> dict[str, Any]:
        within = _enclosing(self._files[flag.path], flag.row) if flag.row else ""
        return {"path": flag.path, "message": flag.message, "within": within}


def _order(row: DiffRow) -> tuple[int, int]:
    return row.new, row.old


def _anchors(path: str, hunk: Hunk) -> Iterator[Anchor]:
    following = {"+": "", "-": ""}
    for row in reversed(hunk.rows):
        if not row.text.strip():
            continue
        if row.sign == " ":
            following = dict.fromkeys(following, row.text)
        else:
            yield Anchor(path, row, mark_of(row.sign, row.text), mark_of("", following[row.sign]))
            following[row.sign] = row.text


def _enclosing(hunks: list[Hunk], row: DiffRow) -> str:
    """The name of the function or test that a line declares, decorates or stands in."""
    hunk = next(hunk for hunk in hunks if row in hunk.rows)
    at, texts = hunk.rows.index(row), [one.text[:300] for one in hunk.rows]
    near = texts[at : at + 4] if row.text.lstrip().startswith(("@", "#[")) else [*texts[at::-1], hunk.heading[:300]]
    return next(("".join(found.groups("")) for text in near if (found := compiled(_DEFINES).search(text))), "")
