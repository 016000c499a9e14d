"""The event: one fact in the append-only log."""

import os
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

VERSION = 1
EVERYWHERE = "*"
_CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


class Event(NamedTuple):
    """One fact.

    `key` is derived from what happened, so the fact counts once however often it arrives. `data` is permanent and
    holds no free text. `text` is stored beside the log, and is erased when the thing that the event is `about` is
    forgotten. The store fills in `recorded_at` and `origin`.
    """

    key: str
    type: str
    occurred_at: float
    scope: str
    data: Mapping[str, Any]
    text: Mapping[str, Any] | None = None
    about: str = ""
    version: int = VERSION
    recorded_at: float = 0.0
    origin: str = ""


def key_of(*parts: object) -> str:
    """A stable 128-bit key, in hex. Stored keys depend on this function, so it never changes."""
    try:
        text = "\x1f".join(parts)  # type: ignore[arg-type]  # Nearly all keys are of texts, and this halves their cost.
    except TypeError:
        text = "\x1f".join(map(str, parts))
    return blake2b(text.encode("utf-8", "replace"), digest_size=16).hexdigest()


def fresh_key() -> str:
    """A key for an act that is a new fact each time, such as a user's command."""
    return os.urandom(16).hex()


def ulid(at: float, key: str) -> str:
    """A ULID whose random part is taken from an event's key, so every store derives the same id."""
    number = (max(int(at * 1000), 0) << 80) | int(key[:20], 16)
    return "".join([_CROCKFORD[(number >> shift) & 31] for shift in range(125, -1, -5)])


def key_in(id: str) -> str:
    """The start of the key that a ULID was made from. Empty for any other text.

    >>> key_in(ulid(1.7e9, "0123456789abcdef0123456789abcdef")), key_in("job-7")
    ('0123456789abcdef0123', '')
    """
    if len(id) != 26 or id.strip(_CROCKFORD):
        return ""
    return f"{sum(_CROCKFORD.index(digit) << 5 * place for place, digit in enumerate(id[:9:-1])):020x}"


def forgetting(about: str, at: float) -> Event:
    """The tombstone that erases everything about a thing, and keeps it from coming back."""
    return Event(key_of("forget", about), "forget", at, EVERYWHERE, {"about": about})
