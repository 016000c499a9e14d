"""Finding many words in one pass, by Aho-Corasick. Its library is compiled, and a new Python has no wheel of it yet."""

from collections.abc import Callable, Sequence
from typing import Any

Matches = list[tuple[int, int, int]]
"""Each match as its word's index, its start and its end, in the order in which they end. They may overlap."""

# In characters searched for one word. Loading the library and building its automaton take about as long as this,
_WORTH_BUILDING = 2_000_000
_A_SEARCH = 50  # and starting a search as long as this.


class Automaton:
    """Words in bytes are for a text in bytes.

    A hook often has only a few short texts. So the words are looked for one by one, until building would have paid.
    """

    def __init__(self, words: Sequence[str] | Sequence[bytes]) -> None:
        self._words, self._searched = words, 0
        self._as_text = [_as_text(word) for word in words]
        self._find: Callable[[Any, bool], Matches] | None = None

    def matches(self, text: Any) -> Matches:
        if self._find:
            return self._find(text, True)
        if self._searched <= _WORTH_BUILDING:
            self._searched += len(self._words) * (len(text) + _A_SEARCH)
            if self._searched > _WORTH_BUILDING:
                self._find = _built(self._words)
                return self.matches(text)
        return _word_by_word(self._as_text, _as_text(text))


def _built(words: Sequence[str] | Sequence[bytes]) -> Callable[[Any, bool], Matches] | None:
    try:
        from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation
    except ImportError:
        return None
    build: Any = BytesAhoCorasick if isinstance(words[0], bytes) else AhoCorasick
    # For over 100 words the library would choose a smaller automaton, which searches a third as fast.
    find: Callable[[Any, bool], Matches] = build(words, implementation=Implementation.DFA).find_matches_as_indexes
    return find


def _as_text(text: str | bytes) -> str:
    """Bytes as one character each, which Python searches much sooner."""
    return text if isinstance(text, str) else text.decode("latin-1")


def _word_by_word(words: Sequence[str], text: str) -> Matches:
    matches = []
    for index, word in [(index, word) for index, word in enumerate(words) if word in text]:
        start = text.find(word)
        while start >= 0:
            matches.append((index, start, start + len(word)))
            start = text.find(word, start + 1)
    return sorted(matches, key=lambda match: (match[2], match[1]))
