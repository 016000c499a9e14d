"""Sentences in a form that patterns can read: lower case, without markup, and with a token for each code span."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eidos.core.literals import may_match, search
from eidos.core.patterns import compiled
from eidos.evidence.obligations.programs import kind_of

LONGEST = 600
TOKEN = r"(?:CMD|PATH|FLAG|CODE)\d+"
_SPAN = r"``(.+?)``|`([^`]+)`"
_TASK = r"(?:test|lint|build|check|format|fmt|typecheck|type-check|verify|ci|dev|start)\b(?:[:-]\w+)*"
_GIT_VERB = r"(?:checkout|clean|push|rebase|reset|restore|revert|stash)\b"
_MANAGER = r"(?:npm|pnpm|yarn|bun|npx|pip|uv|poetry|conda)"
_OPTIONS = r"(?: --?[a-zA-Z][\w-]*| \./\.\.\.| \.(?=[ ,]|$))*"
# Commands that people write without backticks, and that mean nothing else in English.
_BARE = (
    r"(?<![\w./@-])(?:"
    r"git (?:add|commit|push|pull|reset|rebase|stash|checkout|clean|merge|restore|switch|tag)\b"
    rf"|(?:npm|pnpm|yarn|bun|mise) run [a-z][\w:-]*\w|(?:npm|pnpm|yarn|bun|make|just|cargo|go|dotnet|mix) {_TASK}"
    r"|(?:reset(?= --hard)|clean(?= -f)|branch(?= -D)|push(?= --force))"
    r"|cargo clippy|go vet|ruff (?:check|format)|(?:uv|poetry) run(?: pytest| mypy)?|uv (?:add|sync|pip install)"
    r"|(?:npm|pnpm|yarn|bun|pip3?) (?:install|add|publish)|docker[ -]compose|rm(?= -)|cargo(?= directly)"
    r"|(?i:npm|pnpm|yarn|bunx?|npx|pip3?|uv|poetry|pipenv|conda|rg|ripgrep|grep|sudo|pytest|mypy|ruff|rubocop|gofmt)"
    rf"|python3?(?=[,.;]|$| (?:not|instead|directly)\b)){_OPTIONS}(?![\w/-]|\.\w)"
    r"|(?<![\w-])--[a-z][\w-]+"
    r"|(?<![\w./:-])(?:[\w.-]+/(?=[ ,.]|$)|[\w-]+[.-]lock(?:\.json|\.yaml)?\b|\.env\b(?!\.\w)"
    r"|(?:go\.(?:mod|sum)|[A-Z]+\.md|package\.json|(?:pyproject|Cargo)\.toml)\b)"
)
_MARKS = {"❌": " never: ", "🚫": " never: ", "⛔": " never: ", "✗": " never: ", "’": "'", "–": " — ", "—": " — "}


class RuleSentence(NamedTuple):
    """A sentence with its commands and paths masked.

    `text` holds a token such as CMD0 or PATH1 for each of `spans`. It lies `first` to `last` lines into its text.
    """

    text: str
    spans: tuple[str, ...] = ()
    first: int = 0
    last: int = 0

    def find(self, pattern: str) -> re.Match[str] | None:
        return search(pattern, self.text)

    def find_all(self, pattern: str) -> Iterable[re.Match[str]]:
        return compiled(pattern).finditer(self.text) if may_match(pattern, self.text) else ()

    def holds(self, *texts: str) -> bool:
        """Whether any of the texts stands in it. This spares a hook the patterns that cannot do without them."""
        return any(map(self.text.__contains__, texts))

    def spans_in(self, part: str, kinds: str = "CMD") -> tuple[str, ...]:
        """The code spans of some kinds, such as "CMD|PATH", whose tokens stand in a part of the text."""
        return tuple(dict.fromkeys(self.spans[int(at)] for at in compiled(rf"(?:{kinds})(\d+)").findall(part)))


def sentences_in(text: str) -> Iterator[RuleSentence]:
    """The sentences of a paragraph. One that is too long to be an instruction is left out.

    >>> [one.text for one in sentences_in("**Never** use npm. Don't edit `dist/`!")]
    ['never use CMD1', 'do not edit PATH0']
    """
    spans: list[str] = []

    def token(span: str) -> str:
        span = span.removeprefix("origin/") if span in ("origin/main", "origin/master") else span
        span = f"git {span}" if "git commands" in text and compiled(_GIT_VERB).match(span) else span
        spans.append(" ".join(span.split()).removeprefix("$ "))
        return f"\0{len(spans) - 1}\0" + "\n" * span.count("\n")

    text = compiled(_SPAN).sub(lambda span: token(span[1] or span[2]), text.replace("\0", ""))
    text = compiled(r"\]\([^()\s]{0,300}\)|https?://\S+|\*+|(?<!\w)_+|_+(?!\w)|\[[ xX]\]|[\[\]]").sub("", text)
    text = compiled(rf"(?<![\w/])(?:{_MANAGER}/)+{_MANAGER}(?![\w/])").sub(lambda one: one[0].replace("/", " / "), text)
    text = compiled(_BARE).sub(lambda bare: token(_spelling(bare[0])), text).lower()
    text = compiled(r"\0(\d+)\0(\d*)").sub(lambda at: f"{kind_of(spans[int(at[1])])}{at[1]} {at[2]}".strip(), text)
    text = compiled(r"CODE(?=\d+ (?:directory|folder))").sub("PATH", text)
    line = 0
    for part in compiled(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\bvs)[.!?](?=\s|$)").split(text):
        first, line = line + part[: len(part) - len(part.lstrip())].count("\n"), line + part.count("\n")
        if part.strip() and len(part) <= LONGEST:
            yield RuleSentence(_plain(part), tuple(spans), first, line)


def joined(item: str) -> str:
    """A pattern for one or more of `item`, with commas, slashes, "and" or "or" between them."""
    return rf"(?:{item})(?:(?: ?[,/&+] ?| )(?:(?:and|or|nor|then|and then|plus) )?(?:{item}))*"


def _spelling(bare: str) -> str:
    if bare.startswith(("reset -", "clean -", "branch -", "push -")):
        return f"git {bare}"
    return bare if " " in bare or "." in bare or "/" in bare else bare.lower().replace("ripgrep", "rg")


def _plain(text: str) -> str:
    text = compiled(r"^\s*[❌✗] *(CMD\d+) *(?:->|=>|→|,)? *[✅✓✔] *(CMD\d+)").sub(r"use \2, not \1", text)
    for mark, meaning in _MARKS.items():
        text = text.replace(mark, meaning)
    text = compiled(r"\s(?:--?|->|=>|→)\s").sub(" — ", text)
    text = compiled(r"\bdon'?t\b").sub("do not", text).replace("n't", " not")
    text = " ".join(compiled(r"[^\w\s.,;:/&+()<>#'\"=—≤-]").sub(" ", text).split())
    return compiled(r"^never: (?=never|do not|no )").sub("", text)
