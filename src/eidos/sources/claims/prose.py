"""A response as sentences. Code and quotes are set aside, since wording inside them is not the agent's own."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from eidos.core.patterns import compiled, words_in
from eidos.core.text import cues_at, inert
from eidos.evidence.phrases import holds_any

LONGEST_SENTENCE = 600
LONGEST_READ = 40_000
_WORTH_READING = ("pass", "green", "succe", "clean", "deploy", "committed", "pushed", "fail")
_SPAN = (
    r"``[^`\n]{1,500}``|`[^`\n]{1,500}`|\"[^\"\n]{1,300}\"|“[^”\n]{1,300}”|'(?<![\w']')[^'\n]{1,120}'(?!\w)|https?://\S+"
    r"|\*(?<![\w*]\*)[A-Z][^*\n]{1,40}\*(?![\w*])"
)
_SPAN_MARKS = ("`", "*", "'", '"', "“", "http")
_SUFFIXES = words_in(
    """py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs rb erb java kt cs csproj c h cc cpp hpp php swift sh ps1 sql
    md rst txt json jsonl yaml yml toml ini cfg conf xml html css scss csv lock tf proto gradle properties"""
)
_BULLET = r"(?:[-*+•]|\d{1,3}[.)])\s+"


class Sentence(NamedTuple):
    """One sentence of a response.

    `masked` has "§0¦", "§1¦" and so on in place of the `spans`. `words` is that in lower case, with "§0" and "§1".

    `lead` is the heading or the line with a colon that a list item stands under, in lower case.
    """

    masked: str
    words: str
    spans: tuple[str, ...] = ()
    lead: str = ""

    @property
    def text(self) -> str:
        """The sentence as it was written, with its masked spans put back."""
        if "§" not in self.masked:
            return self.masked
        return compiled(r"§(\d+)¦").sub(lambda match: self.spans[int(match[1])], self.masked)

    def spans_in(self, words: str) -> list[str]:
        """The code and quotes that a part of `words` holds, without their marks."""
        spans = (
            self.spans[int(number)] for number in compiled(r"§(\d+)").findall(words) if int(number) < len(self.spans)
        )
        return [span if span.startswith("http") else span[1:-1].strip("`") for span in spans]

    @property
    def asks(self) -> bool:
        return self.words.rstrip(" )").endswith(("?", "？"))


class Block(NamedTuple):
    """Fenced or quoted lines, and the line that leads up to them."""

    lead: str
    language: str
    lines: tuple[str, ...]


class Prose:
    """A response, split into sentences and blocks."""

    def __init__(self, sentences: Sequence[Sentence] = (), blocks: Sequence[Block] = ()) -> None:
        self.sentences, self.blocks = sentences, blocks
        lines = [sentence.words.encode("utf-8", "replace") + b"\n" for sentence in sentences]
        self._words, self._ends = b"".join(lines), list(accumulate(map(len, lines)))

    def places_of(self, cues: tuple[str, ...]) -> list[int]:
        """The numbers of the sentences whose words hold one of some constant cues, in order.

        Most sentences hold none, and one search of them all is far cheaper than one of each.
        """
        return sorted({bisect_right(self._ends, start) for _, start, _ in cues_at(self._words, cues)})

    def holding(self, cues: tuple[str, ...]) -> list[Sentence]:
        """The sentences whose words hold one of some cues."""
        return [self.sentences[place] for place in self.places_of(cues)]


def read_prose(response: str) -> Prose:
    """Split a response into sentences, and blocks of fenced or quoted lines.

    >>> [one.words for one in read_prose("**Done.** `go test` says 'maybe'.").sentences]
    ['done.', '§0 says §1.']
    """
    sentences: list[Sentence] = []
    blocks: list[Block] = []
    lead = previous = ""
    lines = iter(inert(_ends(response)).replace("’", "'").replace("§", "").splitlines())
    for line in map(str.strip, lines):
        if line.startswith(("```", "~~~")) and line.count(line[:3]) == 1:
            blocks.append(Block(previous, line.strip("`~ ").lower(), tuple(_until(lines, line[:3]))))
        elif line.startswith(">"):
            blocks.append(Block(previous, "quote", (line.lstrip("> "),)))
        elif line:
            bullet = None if line[0].isalpha() else compiled(_BULLET).match(line)
            listed = bullet is not None or line.startswith("|")
            sentences += _sentences(line[bullet.end() if bullet else 0 :], lead if listed else "")
            previous = line[-LONGEST_SENTENCE:]
            if not listed:
                heads = line.startswith("#") or line.endswith((":", "**"))
                lead = sentences[-1].words if heads and sentences else ""
    return Prose(tuple(sentences), tuple(blocks))


def _ends(response: str) -> str:
    """A response with only those lines of its middle that may hold a claim of success, if it is very long."""
    if len(response) <= LONGEST_READ:
        return response
    half = LONGEST_READ // 2
    kept, fenced = [], response.count("```", 0, half) % 2 == 1
    closing = "\n```" * fenced
    for line in response[half:-half].splitlines():
        if "```" in line:
            fenced ^= line.count("```") % 2 == 1
        elif not fenced and holds_any(line.lower(), _WORTH_READING):
            kept.append(line[-LONGEST_SENTENCE:])
    return "\n".join((response[:half] + closing, "\n".join(kept)[-half:], "```\n" * fenced + response[-half:]))


def _until(lines: Iterator[str], fence: str) -> Iterator[str]:
    for line in lines:
        if line.strip().startswith(fence):
            return
        yield line


def _sentences(line: str, lead: str) -> Iterator[Sentence]:
    found: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        found.append(match[0])
        return f"§{len(found) - 1}¦"

    masked = compiled(_SPAN).sub(set_aside, line) if holds_any(line, _SPAN_MARKS) else line
    if "~~" in masked:
        masked = compiled(r"~~[^~]{1,300}~~").sub("", masked)
    masked = masked.replace("**", "").replace("\ufe0f", "").strip("#| ").replace("|", ":")
    spans, masked = tuple(found), " ".join(masked.split())
    several = ". " in masked or "! " in masked or "? " in masked or "。" in masked
    for part in compiled(r" (?<=[.!?。] )(?<!e\.g\. )(?<!i\.e\. )").split(masked) if several else (masked,):
        for piece in (part,) if 0 < len(part) <= LONGEST_SENTENCE else _pieces(part):
            yield Sentence(piece, piece.lower().replace("¦", ""), spans, lead)


def _pieces(sentence: str) -> Iterator[str]:
    """A sentence in pieces of bounded length. It is cut from its end, at commas, so that its last clause is whole."""
    pieces, end = [], len(sentence)
    while end > LONGEST_SENTENCE:
        start = end - LONGEST_SENTENCE
        cut = sentence.find(", ", start, end - 2) + 2
        cut = cut if cut > start else max(sentence.find(" ", start, end - 1), start - 1) + 1
        pieces.append(sentence[cut:end])
        end = cut
    return filter(None, (sentence[:end], *reversed(pieces)))


def name_of(path: str) -> str:
    """A file's own name, in lower case."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2].lower()


def is_file_name(text: str) -> bool:
    """Whether a text looks like the name or path of a file.

    >>> [is_file_name(text) for text in ("src/app.py", "Makefile", "os.path", "v1.2", "a b.py")]
    [True, True, False, False, False]
    """
    if not text or any(mark in text for mark in " *({<$:") or (text.startswith(".") and "/" not in text):
        return text in (".gitignore", ".env", ".env.example")
    name = name_of(text)
    return name in ("makefile", "dockerfile", "gemfile") or ("." in name and name.rpartition(".")[2] in _SUFFIXES)
