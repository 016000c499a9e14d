"""Finding many words in one pass, by Aho-Corasick. Its library is compiled, and a new Python has no wheel of it yet."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol


class Automaton(Protocol):
    def find_matches_as_indexes(self, text: Any, /, *, overlapping: Literal[True]) -> list[tuple[int, int, int]]:
        """Each match as its word's index, its start and its end, in the order in which they end."""


def automaton(words: Sequence[str] | Sequence[bytes]) -> Automaton:
    """Words in bytes are for a text in bytes."""
    try:
        import ahocorasick_rs
    except ImportError:
        return WordByWord(words)
    build: Any = (
        ahocorasick_rs.BytesAhoCorasick if words and isinstance(words[0], bytes) else ahocorasick_rs.AhoCorasick
    )
    found: Automaton = build(words)
    return found


class WordByWord:
    """The same overlapping matches, in one pass for each word."""

    def __init__(self, words: Sequence[Any]) -> None:
        self._words = words

    def find_matches_as_indexes(self, text: Any, /, *, overlapping: Literal[True]) -> list[tuple[int, int, int]]:
        matches = []
        for index, word in enumerate(self._words):
            start = text.find(word)
            while start >= 0:
                matches.append((index, start, start + len(word)))
                start = text.find(word, start + 1)
        return sorted(matches, key=lambda match: (match[2], match[1]))
