"""Reading patches: unified diffs as git prints them and as models write them, and the `*** Begin Patch` envelope.

A hunk's line counts are a hint only: models get them wrong or leave them out, and strict readers refuse the result.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from eidos.core.errors import BadInput

LARGEST = 32 << 20
_ENVELOPE = {"*** Add File": "added", "*** Update File": "modified", "*** Delete File": "deleted"}

FileStatus = Literal["added", "deleted", "modified"]


class DiffRow(NamedTuple):
    """A line of a hunk. `sign` is "+", "-" or " ". `old` and `new` are its place, or the gap's, on each side."""

    sign: str
    text: str
    old: int
    new: int


class Hunk(NamedTuple):
    """One hunk of a diff. `heading` is what git shows after the second "@@": the enclosing definition, as a rule."""

    rows: Sequence[DiffRow]
    heading: str = ""

    def text(self, without: str) -> str:
        """The lines before the change (without "+"), or after it."""
        return "\n".join(row.text for row in self.rows if row.sign != without)


class FileDiff(NamedTuple):
    path: str
    old_path: str
    hunks: Sequence[Hunk]
    status: FileStatus = "modified"
    binary: bool = False

    def changed(self) -> Iterator[DiffRow]:
        return (row for hunk in self.hunks for row in hunk.rows if row.sign != " ")


Diff = Sequence[FileDiff]


def blocks(file: FileDiff) -> Iterator[tuple[list[DiffRow], list[DiffRow]]]:
    """Each run of changed lines: those removed, and those added in their place."""
    for hunk in file.hunks:
        for unchanged, run in groupby(hunk.rows, lambda row: row.sign == " "):
            if not unchanged:
                rows = list(run)
                yield [row for row in rows if row.sign == "-"], [row for row in rows if row.sign == "+"]


def size_of(diff: Diff) -> int:
    """Lines added and removed."""
    return sum(1 for file in diff for _ in file.changed())


def read_diff(text: str, name: str = "the diff") -> list[FileDiff]:
    """Parse a diff that a user gave. An empty text is an empty diff, and any other without a file is refused."""
    files = parse_diff(text)
    if not files and text.strip():
        raise BadInput(f"{name} is not a unified diff: it names no file", "Make one with: git diff")
    return files


def parse_diff(text: str) -> list[FileDiff]:
    """The files of a patch. Text around it is skipped."""
    if "\x1b[" in text:
        text = re.sub(r"\x1b\[[0-9;]{0,16}m", "", text)
    # A lone CR ends a line only where nothing else does: git shows one within a line as it is.
    lines = text.replace("\r\n" if "\n" in text else "\r", "\n").removesuffix("\n").split("\n")
    files: list[_Draft] = []
    at = 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if line.startswith("diff --git "):
            prefixes = _prefixes(line[11:])
            files.append(_Draft(*_git_paths(line[11:], *prefixes), prefixes))
        elif line.startswith(("diff --cc ", "diff --combined ")):
            raise BadInput("a combined diff of a merge cannot be judged", "Compare with one parent: git diff HEAD^")
        elif _names_files(lines, at - 1):
            if not files or files[-1].named or files[-1].hunks or files[-1].complete(line):
                files.append(_Draft("", ""))
            files[-1].name(line[4:], lines[at][4:])
            at += 1
        elif status := _ENVELOPE.get(line.partition(": ")[0]):
            path = line.partition(": ")[2].strip()
            files.append(_Draft("" if status == "added" else path, "" if status == "deleted" else path))
            at = _read_hunk(lines, at, "", files[-1])
        elif files and line.startswith("@@"):
            at = _read_hunk(lines, at, line, files[-1])
        elif files:
            files[-1].take_header(line)
            if line.startswith("*** Move to: "):  # The envelope may leave out the first hunk's header.
                at = _read_hunk(lines, at, "", files[-1])
    return [draft.finished() for draft in files]


def numbered(signed: Sequence[tuple[str, str]], old: int = 1, new: int = 1) -> list[DiffRow]:
    """Rows for (sign, text) pairs, numbered from these lines on."""
    rows = []
    for sign, text in signed:
        rows.append(DiffRow(sign, text, old, new))
        old += sign != "+"
        new += sign != "-"
    return rows


class _Draft:
    """A file whose headers and hunks are still being read. An empty path is a side that does not exist."""

    def __init__(self, old: str, new: str, prefixes: tuple[str, str] = ("a/", "b/")) -> None:
        self.old, self.new, self.prefixes = old, new, prefixes
        self.hunks: list[Hunk] = []
        self.named = self.binary = False

    def name(self, old: str, new: str) -> None:
        old, new = old.rstrip(" "), new.rstrip(" ")  # Git puts a tab after a name that holds a space.
        self.old, self.new, self.named = _path(old, self.prefixes[0]), _path(new, self.prefixes[1]), True

    def complete(self, next_header: str) -> bool:
        """Whether this `---` line starts another file. It may follow at once after a rename, which has no hunks."""
        path = _path(next_header[4:], self.prefixes[0])
        return self.binary or bool(path and self.old and path[1:] not in self.old and self.old[2:] not in path)

    def take_header(self, line: str) -> None:
        if line.startswith(("new file mode", "copy from ")):
            self.old = ""
        elif line.startswith("deleted file mode"):
            self.new = ""
        elif line.startswith("rename from "):
            self.old = _path(line[12:])
        elif line.startswith(("rename to ", "*** Move to: ")):
            self.new = _path(line[10:] if line[0] == "r" else line[13:])
        elif line.startswith(("Binary files ", "GIT binary patch")):
            self.binary = True

    def finished(self) -> FileDiff:
        status: FileStatus = "added" if not self.old else "modified" if self.new else "deleted"
        return FileDiff(self.new or self.old, self.old or self.new, self.hunks, status, self.binary)


def _read_hunk(lines: list[str], at: int, header: str, file: _Draft) -> int:
    """Add the hunk whose body starts at `at`, and return where it ends."""
    found = re.match(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@", header)
    old, old_left, new, new_left = (int(part or 1) for part in found.groups()) if found else (1, 0, 1, 0)
    old, new = old + bool(found and not old_left), new + bool(found and not new_left)
    signed = []
    while at < len(lines):
        line, expected = lines[at], old_left > 0 or new_left > 0
        sign = line[:1] or " "
        if line.startswith(("@@", "diff -", "*** ")) or _next_file(lines, at, expected):
            break
        if not expected and found and (sign not in "+- \\" or line == "-- "):
            break
        if sign != "\\":
            signed.append((sign, line[1:]) if sign in "+- " else (" ", line))
            old_left -= sign != "+"
            new_left -= sign != "-"
        at += 1
    if signed:
        file.hunks.append(Hunk(numbered(signed, old, new), header[2:].rpartition("@@")[2].strip()))
    return at


def _names_files(lines: list[str], at: int) -> bool:
    return lines[at].startswith("--- ") and at + 1 < len(lines) and lines[at + 1].startswith("+++ ")


def _next_file(lines: list[str], at: int, expected: bool) -> bool:
    """Whether a file's header starts here. Within a hunk's counts it is a changed comment, unless a hunk follows."""
    return _names_files(lines, at) and (not expected or "".join(lines[at + 2 : at + 3]).startswith("@@"))


def _prefixes(names: str) -> tuple[str, str]:
    """The prefixes of the old and new path. `git diff -R` swaps them, and `diff.mnemonicPrefix` uses others."""
    found = re.match(r'"?(b/).* "?(a/)|"?([ciow1]/).* "?(?!\3)([ciow2]/)', names)
    return (found[1] or found[3], found[2] or found[4]) if found else ("a/", "b/")


def _git_paths(names: str, before: str, after: str) -> tuple[str, str]:
    """The two paths of a `diff --git` line. They may hold spaces; a rename's own headers correct a wrong split."""
    half = len(names) // 2
    if names[half : half + 1] == " " and names[3:half] == names[half + 4 :]:
        return _path(names[:half], before), _path(names[half + 1 :], after)
    old, _, new = names.partition(f" {after}") if f" {after}" in names else names.partition(" ")
    return _path(old, before), _path(new, after)


def _path(name: str, prefix: str = "") -> str:
    name = name.partition("\t")[0]
    if len(name) > 1 and name[0] == name[-1] == '"':
        name = re.sub(rb"\\([0-3][0-7]{2}|.)", _unescaped, name[1:-1].encode(errors="replace")).decode(errors="replace")
    return "" if name.strip() == "/dev/null" else name.removeprefix(prefix)


def _unescaped(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8)]) if len(code) == 3 else {b"t": b"\t", b"n": b"\n", b"r": b"\r"}.get(code, code)
