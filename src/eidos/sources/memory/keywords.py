"""A text's keywords, cheaply enough for a hook and for every prompt of a replay. Search uses the finer store.terms."""

from collections import Counter
from functools import lru_cache

from eidos.core.patterns import compiled
from eidos.core.stop_words import STOP

_WORD = r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|\d{2,}|[^\W\x00-\x7f]{2,}"
_SUFFIXES = ("ing", "ed", "er", "e")
_SHORTEST_STEM, _LONGEST_STEM = 3, 6


def keywords(text: str) -> list[str]:
    """The stems in order, without stop words. An identifier or a path gives its parts.

    >>> keywords("Formatting the cartTotals in db/migrations")
    ['format', 'cart', 'total', 'db', 'migrat']
    """
    return list(filter(None, map(_stem, compiled(_WORD).findall(text))))


def commonest(words: list[str], most: int) -> list[str]:
    """The most frequent words. Of equally frequent ones, the earliest."""
    counts = Counter(words)
    return sorted(counts, key=counts.__getitem__, reverse=True)[:most]


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    word = word.lower()
    if word in STOP:
        return ""
    if len(word) > 2 and not word.endswith("ss"):
        word = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= _SHORTEST_STEM:
            word = word[: -len(suffix)]
            break
    doubled = len(word) > _SHORTEST_STEM and word[-1] == word[-2] and word.isalpha()
    return (word[:-1] if doubled else word)[:_LONGEST_STEM]
