"""When each instruction stood in a project's files, by git's history."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from eidos.config.files import decode
from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import Obligation
from eidos.sources.instructions.book import FILES, Instruction, Location
from eidos.sources.instructions.files import LARGEST, InstructionFile
from eidos.sources.instructions.finding import Finding, find_obligations
from eidos.sources.instructions.git import ask_git

NO_END = 1e12
_MOST_COMMITS = 300


def spans_of(
    location: Location, files: Sequence[InstructionFile], instructions: Sequence[Instruction]
) -> dict[str, list[list[float]]]:
    """For each instruction of a file, the times from which and until which it stood in any of the files.

    One that was never committed counts from its file's last change. In a named file without any history, it has always
    stood.
    """
    paths = [file.path for file in files if not file.is_personal]
    versions = list(_versions(location.root, [*paths, *(() if location.file else FILES)]))
    if location.file and not versions:
        return {}
    by_path, spans = {file.path: file for file in files}, {}
    for one in (one for one in instructions if one.line):
        file, own = by_path[one.path], list[list[float]]()
        search, later = _Search(one, file), NO_END
        for at, texts in reversed(versions):
            if any(map(search.stands_in, texts)):
                own.append([at, later])
            later = at
        if not own or own[0][1] != NO_END:
            own.append([file.changed_at, NO_END])
        spans[one.id] = _merged(own)
    return spans


class _Search:
    """Looks for one instruction in ever older texts. Only the sections that may hold a new wording are parsed."""

    def __init__(self, instruction: Instruction, file: InstructionFile) -> None:
        own = next((one for one in find_obligations(file.text) if _is_at(one, instruction)), None)
        self._id = own.obligation.id if own else ""
        self._wordings = [
            _wording(own or Finding(instruction.obligation, instruction.line, instruction.end_line), file.text)
        ]
        self._words = _key_words(instruction.obligation)

    def stands_in(self, text: str) -> bool:
        if any(all(part in text for part in wording) for wording in self._wordings):
            return True
        text = _sections_with(self._words, text) if self._words else ""
        found = next((one for one in find_obligations(text) if one.obligation.id == self._id), None)
        if found:
            self._wordings.append(_wording(found, text))
        return found is not None


def _key_words(obligation: Obligation) -> tuple[str, ...]:
    """Words of which any wording of it has one. A listed command has no other wording."""
    if obligation.kind in ("listed", "form"):
        return () if obligation.kind == "listed" else (obligation.when, "co-author")
    named = obligation.wanted[:1] or obligation.unwanted or obligation.paths
    words = (
        word.strip("@-*/").removesuffix("s").lower()
        for one in named
        for word in one.split()[-1 if obligation.kind == "check" else 0 :]
    )
    return (*(word for word in words if word not in ("git", "run")), *["hook", "server"] * (obligation.kind == "never"))


def _sections_with(words: Sequence[str], text: str) -> str:
    """The sections of a text that hold any of some words, under their headings."""
    kept: dict[int, str] = {}
    above: dict[int, int] = {}
    for number, section in enumerate(sections := _sections(text)):
        level = len(section) - len(section.lstrip("#"))
        above = {outer: at for outer, at in above.items() if outer < level}
        if any(word in section.lower() for word in words):
            kept = {at: sections[at].partition("\n")[0] + "\n" for at in above.values()} | kept | {number: section}
        above[level] = number
    return "".join(kept[at] for at in sorted(kept))


@lru_cache(maxsize=8)
def _sections(text: str) -> list[str]:
    """A text cut before each heading that is not in a code block."""
    starts = [
        found.start() for found in compiled(r"(?ms)^ *```.*?^ *```|^#{1,6} ").finditer(text) if found[0][0] == "#"
    ]
    return [text[start:end] for start, end in pairwise((0, *starts, len(text)))]


def _is_at(finding: Finding, instruction: Instruction) -> bool:
    mine, other = finding.obligation, instruction.obligation
    return finding.line == instruction.line and (mine.kind, mine.wanted[:1], mine.unwanted) == (
        other.kind,
        other.wanted[:1],
        other.unwanted,
    )


def _wording(finding: Finding, text: str) -> list[str]:
    """The lines that state it, and those that lead to it."""
    leads = () if finding.obligation.kind == "listed" else finding.leads
    return [*text.split("\n")[finding.line - 1 : finding.end_line], *(lead.removeprefix("# ") for lead in leads)]


def _merged(spans: list[list[float]]) -> list[list[float]]:
    merged: list[list[float]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def _versions(root: str, paths: Sequence[str]) -> Iterator[tuple[float, list[str]]]:
    """The files' texts after each commit that changed one of them on this branch, oldest first."""
    options = ("--first-parent", "-m", "--raw", "--no-abbrev", "--no-renames", "--root", f"-{_MOST_COMMITS}")
    log = os.fsdecode(ask_git(root, "--literal-pathspecs", "log", *options, "--format=%x00%ct", "--", *paths))
    commits = []
    for commit in reversed(log.split("\0")[1:]):
        stamp, *rows = filter(None, commit.splitlines())
        commits.append((float(stamp), {row.partition("\t")[2]: row.split()[3] for row in rows if row.startswith(":")}))
    texts = _blobs(root, {blob for _, changed in commits for blob in changed.values()})
    state: dict[str, str] = {}
    latest = 0.0
    for at, changed in commits:
        state |= changed
        latest = max(latest, at)
        yield latest, [texts[blob] for blob in state.values() if blob in texts]


def _blobs(root: str, ids: set[str]) -> dict[str, str]:
    output, texts, start = ask_git(root, "cat-file", "--batch", given="".join(f"{id}\n" for id in ids)), {}, 0
    while (end := output.find(b"\n", start)) > 0:
        id, *header = output[start:end].decode().split()
        size = int(header[1]) if header[1:] else -1  # A deleted file's blob is "missing".
        if 0 <= size <= LARGEST:
            texts[id] = decode(output[end + 1 : end + 1 + size]).replace("\r\n", "\n")
        start = end + size + 2
    return texts
