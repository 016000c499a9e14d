"""Regular expressions that are compiled on first use, since a hook pays for each."""

import re
from functools import cache


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern and cache it for good. Use it only for patterns that are part of Eidos."""
    return re.compile(pattern)


def words_in(text: str) -> frozenset[str]:
    """A set of words, written as one text."""
    return frozenset(text.split())
