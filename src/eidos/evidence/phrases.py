"""Tables of phrases, each with an example that a test runs, and how to look for them in a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from eidos.core.literals import required_literals
from eidos.core.patterns import compiled


class Phrase(NamedTuple):
    """A pattern in lower case, and a text that it matches."""

    pattern: str
    example: str


Phrases = tuple[Phrase, ...]


class PhraseFinder:
    """Finds phrases as whole words, as one pattern with each as an alternative would.

    A phrase is compiled and tried only on a text that holds a word which it cannot do without. Most texts hold none,
    and a hook pays for each pattern that it compiles.
    """

    def __init__(self, phrases: Phrases) -> None:
        self._patterns = [rf"(?<![\w/.§-])(?:{one.pattern})(?![\w/]|[-.]\w)" for one in phrases]
        self._cued: dict[str, list[int]] = {}
        for number, phrase in enumerate(phrases):
            for cue in required_literals(phrase.pattern):
                self._cued.setdefault(cue, []).append(number)

    def search(self, text: str) -> re.Match[str] | None:
        """The first phrase in a text."""
        patterns = self._possible(text)
        return _first(patterns, text, 0) if patterns else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """Each phrase in a text, without overlaps."""
        patterns, at = self._possible(text), 0
        while patterns and (match := _first(patterns, text, at)):
            yield match
            at = max(match.end(), at + 1)

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        """The phrase that starts at a place."""
        return next(filter(None, (pattern.match(text, at) for pattern in self._possible(text))), None)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        """The phrase that is the whole text."""
        return next(filter(None, (pattern.fullmatch(text) for pattern in self._possible(text))), None)

    def _possible(self, text: str) -> Sequence[re.Pattern[str]]:
        if not (cues := [cue for cue in self._cued if cue in text]):
            return ()
        numbers = self._cued[cues[0]] if len(cues) == 1 else sorted({n for cue in cues for n in self._cued[cue]})
        return [compiled(self._patterns[number]) for number in numbers]


@cache
def any_of(phrases: Phrases) -> PhraseFinder:
    """The finder for a table of phrases."""
    return PhraseFinder(phrases)


def holds_any(text: str, cues: Iterable[str]) -> bool:
    """Whether any of the cues occurs in a text, also inside a word."""
    for cue in cues:  # noqa: SIM110 (a plain loop takes half the time, and every sentence comes through here)
        if cue in text:
            return True
    return False


def _first(patterns: Sequence[re.Pattern[str]], text: str, at: int) -> re.Match[str] | None:
    first = None
    for pattern in patterns:
        if (match := pattern.search(text, at)) and (first is None or match.start() < first.start()):
            first = match
    return first
