"""Making untrusted text safe to store, to show and to quote."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eidos.core.automata import Automaton, Matches

REDACTED = "[redacted]"
REDACTION_VERSION = 2  # Raise it when redaction finds more, so that what is already stored is cleaned.
_SHORTEST_WITH_A_SECRET = 7
_MARGIN = 4096  # Longer than any secret that a cut could split.
_DEEPEST = 40
_LONGEST_RECURRING = 8_000
_NOT_TEXT = frozenset((int, float, bool, type(None)))


def redact(text: str) -> str:
    """Replace secrets and leave the rest as it is. Lone surrogates and NULs, which no store takes, become "?"."""
    return _redact_recurring(text) if len(text) <= _LONGEST_RECURRING else _redact(text)


def _redact(text: str) -> str:
    if not text.isascii() or "\0" in text:
        text = text.encode("utf-8", "replace").decode().replace("\0", "?")
    if len(text) < _SHORTEST_WITH_A_SECRET:
        return text
    if not (spans := _finder()(text)):
        return text
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return REDACTED.join([text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])


_redact_recurring = lru_cache(maxsize=1024)(_redact)  # Field names, ids and commands come again and again.


def redact_all(value: Any, depth: int = 0) -> Any:
    """Redact every string in JSON-like data, and the values of fields that are named as secrets."""
    if isinstance(value, str):
        return redact(value)
    if value is None or isinstance(value, (int, float)):
        return value
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, (list, tuple)):
        return [redact(item) if isinstance(item, str) else redact_all(item, depth + 1) for item in value]
    if not isinstance(value, (dict, Mapping)):
        return redact(str(value))
    redacted = {}
    for name, item in value.items():
        shown, secret = _field(name) if isinstance(name, str) else (redact(str(name)), False)
        if type(item) in _NOT_TEXT:
            redacted[shown] = item
        elif not isinstance(item, str):
            redacted[shown] = redact_all(item, depth + 1)
        elif secret and len(item) > 2:
            redacted[shown] = REDACTED
        else:
            redacted[shown] = redact(item)
    return redacted


def excerpt(text: str, limit: int) -> str:
    """At most `limit` characters from the start. Redacts first, since half a secret is no longer recognised."""
    text = redact(text[: limit + _MARGIN])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def ends(text: str, limit: int) -> str:
    """The start and, at twice its length, the end of a long output, where runners print their summary. Redacted."""
    head, tail = limit // 3, limit - limit // 3
    if len(text) <= limit + 2 * _MARGIN:
        start = end = redact(text)
        if len(start) <= limit:
            return start
    else:
        start, end = redact(text[: head + _MARGIN]), redact(text[-tail - _MARGIN :])
    return f"{start[:head]}\n…\n{end[-tail:]}"


def inert(text: str) -> str:
    """Drop terminal escapes, control characters and bidirectional overrides. Tabs and newlines stay."""
    if text.isprintable():
        return text
    escapes = r"\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)"
    return re.sub(escapes + r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "", text)


def quoted(text: str, limit: int = 160) -> str:
    """Untrusted text as data inside advice: one bounded line in backticks, which it cannot close."""
    return "`" + " ".join(inert(excerpt(text, limit)).replace("`", "'").split()) + "`"


def holds_cue(text: str, cues: tuple[str, ...]) -> bool:
    """Whether a text holds any of the cues, in one pass. They must be a constant, since their automaton is kept."""
    return bool(cues_at(text.encode("utf-8", "replace"), cues))


def cues_at(text: bytes, cues: tuple[str, ...]) -> "Matches":
    """Where each of some constant cues stands in a text's UTF-8."""
    return _automaton(cues).matches(text)


def counted(n: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 session", "2,000 sessions"."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


@cache
def _finder() -> Callable[[str], list[tuple[int, int]]]:
    """Loaded at first use. An import statement would cost as much each time as searching a short text does."""
    from eidos.core.secrets.finding import secret_spans

    return secret_spans


@lru_cache(maxsize=1024)
def _field(name: str) -> tuple[str, bool]:
    """A field's name as it may be stored, and whether it names a secret."""
    from eidos.core.secrets.names import names_a_secret

    return redact(name), name.lower() in ("authorization", "cookie", "pwd") or names_a_secret(name)


@cache
def _automaton(cues: tuple[str, ...]) -> "Automaton":
    from eidos.core.automata import Automaton

    return Automaton([cue.encode() for cue in cues])
