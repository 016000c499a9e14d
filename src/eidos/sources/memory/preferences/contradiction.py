"""Whether a later preference contradicts an earlier one. In doubt both stand, and the later is told first."""

import re
from functools import lru_cache
from typing import NamedTuple

from eidos.core.literals import search
from eidos.sources.memory.keywords import keywords
from eidos.sources.memory.preferences.topics import RIVALS

_FRAMING = (
    r"\b(?:from now on|(?:going|moving) forward|in (?:the )?future|next time|in (?:this|our) \w+|remember|always|ever"
    r"|please|actually|directly|here|any ?more|again|instead(?! of)|now)\b"
)
_NEGATION = (
    r"\b(?:never|don'?t(?: like)?|do not|not|no more|stop|quit|avoid|hate|dislike|instead of|rather than|over)\b"
)
_CHOOSING = r"\b(?:use[sd]?|using|prefer|want|no|convention)\b"
# Each names a slot and the value that fills it. Beside it is an example.
SLOTS = {
    r"(?:use|prefer|is) (?P<value>.+?) (?:for|as) (?P<slot>.+)": "use ruff for formatting",
    r"(?P<slot>.+?) (?:go(?:es)?|lives?|belongs?|(?:are|is|be)(?: written| kept)?) (?:in|under) (?P<value>.+)": (
        "migrations go in db/changes"
    ),
    r"(?:put|keep) (?P<slot>.+?) (?:in|under) (?P<value>.+)": "put tests in spec/",
    r"(?:write|format) (?P<slot>.+?) with (?P<value>.+)": "write tests with hypothesis",
    r"write (?P<slot>.+?) in (?P<value>.+)": "write comments in english",
}
_SAME_MATTER = 0.6


class _Stance(NamedTuple):
    """A sentence's clauses: what it asks for, and what it rules out."""

    wanted: str
    unwanted: str


def contradicts(later: str, earlier: str) -> bool:
    """Whether one asks for what the other rules out, or they choose differently for the same purpose.

    >>> contradicts("From now on use black for formatting.", "Use ruff for formatting.")
    True
    """
    new, old = _stance(later), _stance(earlier)
    return (
        _same_matter(new.wanted, old.unwanted)
        or _same_matter(new.unwanted, old.wanted)
        or _drops_a_choice(new.unwanted, old.wanted)
        or _drops_a_choice(old.unwanted, new.wanted)
        or _fill_a_slot_differently(new.wanted, old.wanted)
        or _choose_rivals(new.wanted, old.wanted)
    )


@lru_cache(maxsize=256)
def _stance(sentence: str) -> _Stance:
    plain = re.sub(_FRAMING, "", sentence.lower().replace("’", "'").replace("`", "")).rstrip(".! ")
    parts = [[*re.split(_NEGATION, clause, maxsplit=1), ""] for clause in re.split(r"[,;] ", plain)]
    wanted, unwanted = (" ".join(" ".join(part[side] for part in parts).split()) for side in (0, 1))
    return _Stance(wanted, unwanted)


@lru_cache(maxsize=256)
def _matter(clause: str) -> frozenset[str]:
    return frozenset(keywords(re.sub(_CHOOSING, "", clause)))


def _same_matter(one: str, other: str) -> bool:
    ours, theirs = _matter(one), _matter(other)
    return bool(ours & theirs) and len(ours & theirs) / len(ours | theirs) >= _SAME_MATTER


def _drops_a_choice(unwanted: str, wanted: str) -> bool:
    """Whether a thing is ruled out altogether that the other clause chooses for some purpose."""
    slots = (search(slot, wanted) for slot in SLOTS)
    return any(found and _matter(found["value"]) == _matter(unwanted) != set() for found in slots)


def _fill_a_slot_differently(one: str, other: str) -> bool:
    ours, theirs = ([found for slot in SLOTS if (found := search(slot, clause))] for clause in (one, other))
    return any(
        _same_matter(new["slot"], old["slot"])
        and _matter(new["slot"]) - {"new"} == _matter(old["slot"]) - {"new"}
        and _matter(new["value"]) != _matter(old["value"])
        and new.re is old.re
        for new in ours
        for old in theirs
    )


def _choose_rivals(one: str, other: str) -> bool:
    """Whether each picks another tool of one kind, and they do not say that it is for different purposes."""
    for rivals in map(str.split, RIVALS):
        ours, theirs = (set(rivals).intersection(clause.split()) for clause in (one, other))
        if ours and theirs and ours.isdisjoint(theirs):
            purpose, other_purpose = (_matter(clause) - set(keywords(" ".join(rivals))) for clause in (one, other))
            chosen = all(re.search(_CHOOSING, clause) for clause in (one, other))
            if purpose == other_purpose or (chosen and not (purpose and other_purpose)):
                return True
    return False
