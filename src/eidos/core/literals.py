"""The plain text that a regular expression cannot match without, to tell cheaply that it need not be compiled."""

import re
from functools import cache

from eidos.core.patterns import compiled

# A run of plain characters, a group's opening, or any other single element; then its quantifier, if it has one.
_ELEMENT = (
    r"(?:((?:[^][()|\\.^$?*+{](?![?*+{]))+)|(\((?:\?:|\?<?[=!]|\?P<\w+>)?)|\[(?:\\.|[^]\\])+]|\\.|.)"
    r"((?:[?*+]|\{[\d,]*})[?+]?)?"
)
_NOT_CONSUMING = ("(?=", "(?!", "(?<=", "(?<!")


def may_match(pattern: str, text: str) -> bool:
    """Whether a pattern could match in a text. Telling that takes a fraction of the time that compiling it does."""
    return any(map(text.__contains__, required_literals(pattern)))


def search(pattern: str, text: str) -> re.Match[str] | None:
    """The first match of a long pattern, which is compiled only if it may match."""
    return compiled(pattern).search(text) if may_match(pattern, text) else None


@cache
def required_literals(pattern: str) -> tuple[str, ...]:
    r"""Texts of which every match holds at least one. That is ("",) where none can be named.

    It reads literals, classes, escapes, groups and lookarounds. A pattern with flags or named references has none.

    >>> required_literals(r"(?:re)?builds?|(?:no|0) \w+ (?:errors|failures)")
    ('build', 'errors', 'failures')
    """
    if pattern.count("(?") > sum(map(pattern.count, ("(?:", "(?P<", *_NOT_CONSUMING))):
        return ("",)
    groups: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = []
    closed: tuple[str, ...] = ()  # For the finished alternatives of the innermost group.
    best: tuple[str, ...] = ("",)  # For its present alternative.
    for element in compiled(_ELEMENT).finditer(pattern):
        literal, opening, quantifier = element.groups()
        if literal:
            best = _rarer(best, (literal,))
        elif opening:
            groups.append((opening, closed, best))
            closed, best = (), ("",)
        elif element[0] == "|":
            closed, best = closed + best, ("",)
        elif element[0].startswith(")"):
            inner = closed + best
            opening, closed, best = groups.pop()
            if opening not in _NOT_CONSUMING and quantifier in (None, "+"):
                best = _rarer(best, inner)
    found = closed + best
    return ("",) if "" in found else tuple(dict.fromkeys(found))


def _rarer(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """The set whose shortest text is longer, and so less likely to occur by chance."""
    return other if min(map(len, other)) > min(map(len, one)) else one
