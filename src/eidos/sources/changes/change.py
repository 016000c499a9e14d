"""A diff as the checks see it: each hunk's code before and after, with strings and comments told apart."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from eidos.core.lazy import lazy
from eidos.core.patterns import compiled
from eidos.evidence.diffs import Diff, DiffRow, FileDiff, Hunk
from eidos.sources.changes.lexing import split_code
from eidos.sources.changes.paths import language_of, role_of

LONGEST_LINE = 400  # What a check reads of a line. It bounds every regex, and so keeps the checks linear.
_REACH = 60  # How many lines a check looks up or down, for the same reason.


class Line(NamedTuple):
    row: DiffRow
    text: str
    code: str
    comment: str

    @property
    def changed(self) -> bool:
        return self.row.sign != " "

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def plain(self) -> str:
        """The line without its comment and indent. Strings are kept."""
        return self.text[: len(self.code)].strip()


class HunkSide:
    """One hunk before the change, or after it. Blank lines are left out."""

    opposite: "HunkSide"

    def __init__(self, file: "File", hunk: Hunk, without: str) -> None:
        self.file, self.heading = file, hunk.heading[:LONGEST_LINE]
        self.rows = [row for row in hunk.rows if row.sign != without and row.text.strip()]
        self._from_top = hunk.rows[0].new <= 1

    def mentions(self, cues: Iterable[str]) -> bool:
        """Whether the text holds one of these lower-case words. Asking first spares most hunks the lexer."""
        return any(map(self._lower.__contains__, cues))

    @lazy
    def _lower(self) -> str:
        return "\n".join([row.text for row in self.rows]).lower()

    @lazy
    def lines(self) -> list[Line]:
        texts = [row.text.lstrip("\ufeff") for row in self.rows]
        split = split_code(texts, self.file.language, self._from_top)
        return [
            Line(row, text[:LONGEST_LINE], code[:LONGEST_LINE], comment[:LONGEST_LINE])
            for row, text, (code, comment) in zip(self.rows, texts, split, strict=True)
        ]

    def body(self, index: int) -> list[Line]:
        """The lines indented under this one."""
        head, body = self.lines[index], []
        for line in self.lines[index + 1 : index + _REACH]:
            if line.indent <= head.indent and line.code and not line.code.startswith("~"):
                break
            body.append(line)
        while body and body[-1].indent <= head.indent:
            body.pop()
        return body

    def parents(self, index: int) -> Iterator[int]:
        """The lines that this one is indented under, nearest first."""
        indent = self.lines[index].indent
        for above in range(index - 1, max(index - _REACH, -1), -1):
            line = self.lines[above]
            if line.indent < indent and line.code.strip("~ \t") and not line.code.lstrip().startswith(")"):
                indent = line.indent
                yield above

    def statement(self, index: int) -> list[Line]:
        """This line, and those up to where its round and square brackets close."""
        depth, lines = 0, []
        for line in self.lines[index : index + _REACH]:
            lines.append(line)
            depth += sum(map(line.code.count, "([")) - sum(map(line.code.count, ")]"))
            if depth <= 0 and not line.code.endswith("\\"):
                break
        return lines

    def remark(self, index: int) -> str:
        """The comment on this line, and one that stands alone just above it."""
        above = self.lines[index - 1] if index else None
        return f"{above.comment if above and not above.code else ''} {self.lines[index].comment}".strip()


class HunkEdit(NamedTuple):
    old: HunkSide
    new: HunkSide


class File:
    def __init__(self, diff: FileDiff) -> None:
        self.diff, self.path = diff, diff.path
        self.language, self.role = language_of(diff.path), role_of(diff.path)

    @lazy
    def edits(self) -> list[HunkEdit]:
        edits = [HunkEdit(HunkSide(self, hunk, "+"), HunkSide(self, hunk, "-")) for hunk in self.diff.hunks]
        for old, new in edits:
            old.opposite, new.opposite = new, old
        return edits

    def holds_tests(self, side: HunkSide) -> bool:
        """Whether a hunk is test code. In Rust that may stand in a source file."""
        if self.language == "rust" and self.role == "code":
            return "mod test" in side.heading or side.mentions(("#[test]", "::test", "cfg(test)", "   assert_eq!("))
        return self.role == "test"


class CodeChange:
    def __init__(self, diff: Diff) -> None:
        self.files = [File(file) for file in diff]

    def edits(self, *roles: str) -> Iterator[HunkEdit]:
        return (edit for file in self.files if file.role in roles for edit in file.edits)

    def test_edits(self) -> Iterator[HunkEdit]:
        return (edit for edit in self.edits("test", "code") if any(map(edit.old.file.holds_tests, edit)))


class Hit(NamedTuple):
    """Something found at a line. `what` says it in a few words, and never quotes a secret."""

    side: HunkSide
    line: Line
    what: str

    @classmethod
    def on(cls, file: File, what: str) -> "Hit":
        """A hit on a whole file, at line 0."""
        row = DiffRow(" ", "", 0, 0)
        return cls(HunkSide(file, Hunk([row]), "+"), Line(row, "", "", ""), what)


def introduced(
    edits: Iterable[HunkEdit], detect: Callable[[HunkSide], Iterable[Hit]], cues: Collection[str]
) -> Iterator[Hit]:
    """The hits of `detect` that the change adds. One that was only moved or reworded is left out."""
    found = [[list(detect(side)) if side.mentions(cues) else [] for side in edit] for edit in edits]
    moved: Counter[tuple[str, str]] = Counter()
    fresh: list[Hit] = []
    for old, new in filter(any, found):
        gone, come = _unpaired(old, new, _exactly), _unpaired(new, old, _exactly)
        moved.update(map(_exactly, _unpaired(gone, come, _loosely)))
        fresh += _unpaired(come, gone, _loosely)
    for hit in fresh:
        moved[_exactly(hit)] -= 1
        if moved[_exactly(hit)] < 0:
            yield hit


def words(text: str) -> set[str]:
    return set(compiled(r"\w+").findall(text))


def literals(text: str) -> set[str]:
    """The strings and numbers in a piece of code, without their quotes."""
    found = compiled(r""""([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`|(?<![\w.])(\d[\d_]*(?:\.\d+)?)""").findall(text)
    return {"".join(groups) for groups in found}


def joined(lines: Iterable[Line]) -> str:
    return " ".join(line.plain for line in lines if line.code)[: 5 * LONGEST_LINE]


def _unpaired(hits: list[Hit], others: list[Hit], key: Callable[[Hit], tuple[str, str]]) -> list[Hit]:
    partners, left = Counter(map(key, others)), []
    for hit in sorted(hits, key=lambda hit: hit.line.changed):
        partners[key(hit)] -= 1
        if partners[key(hit)] < 0:
            left.append(hit)
    return left


def _exactly(hit: Hit) -> tuple[str, str]:
    return hit.what, hit.line.text.strip()


def _loosely(hit: Hit) -> tuple[str, str]:
    return hit.what, ""
