"""Tables of phrases, each with an example that a test runs, and how to look for them in a text."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from eidos.core.patterns import compiled


class Phrase(NamedTuple):
    pattern: str
    example: str


Phrases = tuple[Phrase, ...]


@cache
def any_of(phrases: Phrases) -> re.Pattern[str]:
    """A pattern that matches any of the phrases, as whole words. It is compiled on first use."""
    return compiled(rf"(?<![\w/.§-])(?:{'|'.join(one.pattern for one in phrases)})(?![\w/]|[-.]\w)")


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


def holds_any(text: str, cues: Iterable[str]) -> bool:
    return any(map(text.__contains__, cues))
