"""Finding many words in one pass, by Aho-Corasick. Its library is compiled, and a new Python has no wheel of it yet."""

from collections.abc import Callable, Sequence
from typing import Any

Matches = list[tuple[int, int, int]]
"""Each match as its word's index, its start and its end, in the order in which they end. They may overlap."""

# In characters searched for one word. Loading the library and building its automaton take about as long as this,
_WORTH_BUILDING = 2_000_000
_WORTH_A_DFA = 30_000_000  # building one that searches three times as fast repays itself after this,
_A_SEARCH = 50  # and starting a search takes as long as this.


class Automaton:
    """Words in bytes are for a text in bytes.

    A hook often has only a few short texts. So the words are looked for one by one, until building would have paid.
    """

    def __init__(self, words: Sequence[str] | Sequence[bytes]) -> None:
        self._words, self._searched, self._next_build = words, 0, _WORTH_BUILDING
        self._as_text = [_as_text(word) for word in words]
        self._find: Callable[[Any, bool], Matches] | None = None

    def matches(self, text: Any) -> Matches:
        if self._next_build:
            self._searched += len(self._words) * (len(text) + _A_SEARCH)
            if self._searched > self._next_build:
                as_dfa = self._searched > _WORTH_A_DFA
                self._find, self._next_build = _built(self._words, as_dfa), 0 if as_dfa else _WORTH_A_DFA
        return self._find(text, True) if self._find else _word_by_word(self._as_text, _as_text(text))


def _built(words: Sequence[str] | Sequence[bytes], as_dfa: bool) -> Callable[[Any, bool], Matches] | None:
    try:
        from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation
    except ImportError:
        return None
    build: Any = BytesAhoCorasick if isinstance(words[0], bytes) else AhoCorasick
    kind = Implementation.DFA if as_dfa else Implementation.NoncontiguousNFA
    find: Callable[[Any, bool], Matches] = build(words, implementation=kind).find_matches_as_indexes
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
