"""Removing a value that was once seen as a secret wherever it recurs, also with nothing around it to give it away."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from eidos.core.patterns import compiled
from eidos.core.secrets.finding import secret_spans
from eidos.core.secrets.names import is_like_a_password
from eidos.core.steps import Item, Step
from eidos.core.text import REDACTED, redact

_Item = TypeVar("_Item", bound=Item)

Marks = list[list[int]]
"""The length and a 24-bit checksum of each secret. It finds the value again, and is too short to reveal it."""

_MOST = 32
_SHORTEST, _LONGEST = 8, 256
_READ = 20_000  # at each end of a text; the middle of a longer one is never stored
_STARTS = r"(?<![A-Za-z0-9])\S|(?<=\s-[a-zA-Z])\S"


def conceal(item: _Item, marks: Marks) -> _Item:
    """Add an item's secrets to a session's `marks`, and return it without those that redaction alone would leave."""
    for text in _texts(item):
        for start, end in secret_spans(text) if redact(text) != text else ():  # Storing it will ask the same.
            value = text[start:end]
            if _SHORTEST <= len(value) <= _LONGEST and is_like_a_password(value) and _mark(value) not in marks:
                marks[:] = [*marks[1 - _MOST :], _mark(value)]
    if not marks:
        return item
    values = {value for text in _texts(item) for value in _marked_in(text, marks)}
    if not values:
        return item
    names = ("input", "command", "output") if isinstance(item, Step) else ("text",)
    return item._replace(**{name: _without(getattr(item, name), values) for name in names})  # type: ignore[return-value]


def _texts(item: Item) -> Iterator[str]:
    whole = (item.command, item.output, *item.input.values()) if isinstance(item, Step) else (item.text,)
    for text in dict.fromkeys(one for one in whole if isinstance(one, str) and len(one) >= _SHORTEST):
        yield text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}"


def _mark(value: str) -> list[int]:
    from zlib import crc32  # Most sessions show no secret, and a hook pays for each import.

    return [len(value), crc32(value.encode("utf-8", "replace")) & 0xFFFFFF]


def _marked_in(text: str, marks: Marks) -> Iterator[str]:
    """Find the values in a text that match a mark.

    Only words with a digit or a sign are tried, since every marked value has one.
    """
    lengths = {length for length, _ in marks}
    for word in set(compiled(rf"\S{{{min(lengths)},}}").findall(redact(text))):
        if len(word) <= 4 * _LONGEST and compiled(r"[\d!@#+]").search(word):
            for found in compiled(_STARTS).finditer(f" {word}"):
                candidates = (word[found.start() - 1 :][:length] for length in lengths)
                yield from (one for one in candidates if _mark(one) in marks and is_like_a_password(one))


def _without(value: Any, secrets: set[str]) -> Any:
    if isinstance(value, Mapping):
        return {name: _without(part, secrets) for name, part in value.items()}
    if isinstance(value, str):
        for secret in sorted(secrets, key=len, reverse=True):
            value = value.replace(secret, REDACTED)
    return value
