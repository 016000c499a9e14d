"""A query as weighted terms, dates and the kind of answer that it asks for. It is plain text, never syntax."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.sources.memory.dates import Period, periods_in
from eidos.sources.memory.owner import Owner
from eidos.store import search
from eidos.store.projections.memory import Stored
from eidos.store.terms import terms_of

LONGEST = 20_000
_MOST_TERMS = 32
_SHORTEST_ROOT, _MOST_VARIANTS = 4, 4
_RARE = 100  # A term that fewer memories hold is also sought in its variants.
_CROWDED = 5_000  # A date that more memories share narrows nothing down.
_FILLER = r"\b(?:kinds?|types?|sorts?) of\b"
_ASKS_WHEN = r"\b(?:^when|since when|how long|(?:what|which) (?:year|month|date|day|time))\b"
_ASKS_NAME = r"^(?:\w+ )?(?:where|who|whom|which)\b|\b(?:names?|named|called)\b"


class Query(NamedTuple):
    """A parsed query. `weights` are inverse document frequencies; `variants` maps other forms to its own terms."""

    text: str
    terms: list[str]
    weights: dict[str, float]
    variants: dict[str, str]
    pairs: list[str]
    periods: list[Period]
    date_terms: list[str]
    asks_when: bool
    asks_name: bool
    memories: int
    mean_length: float


def read_query(owner: Owner, text: str, now: float, lessons: Sequence[Stored]) -> Query:
    store, scope, plain = owner.store, owner.scope, " ".join(text.lower().split())
    sequence = terms_of(re.sub(_FILLER, "", text))
    memories, length = search.size(store, scope)
    memories, length = memories + len(lessons), length + sum(lesson.terms.count(" ") + 1 for lesson in lessons)
    holders = Counter(dict.fromkeys(sequence, 0) | search.holders(store, scope, sequence))
    for lesson in lessons:
        holders.update(holders.keys() & lesson.terms.split())
    # Of a long query, such as a pasted error, the rarest terms that any memory holds say the most.
    kept = set(sorted(holders, key=lambda term: holders[term] or math.inf)[:_MOST_TERMS])
    terms = [term for term in holders if term in kept]
    variants: dict[str, str] = {}
    for term in terms:
        forms = _variants(owner, term) if holders[term] < _RARE else {}
        variants |= {form: term for form in forms if form not in kept}
        holders[term] = holders[term] or max(forms.values(), default=0)
    periods = periods_in(text, now)[:_MOST_VARIANTS]
    dates = {term for period in periods for term in period.terms()}
    return Query(
        text=text,
        terms=terms,
        weights={term: _rarity(holders[term], memories) for term in terms if holders[term]},
        variants=variants,
        pairs=[f" {first} {second} " for first, second in dict.fromkeys(pairwise(sequence)) if {first, second} <= kept],
        periods=periods,
        date_terms=sorted(term for term, count in search.holders(store, scope, dates).items() if count < _CROWDED),
        asks_when=bool(re.search(_ASKS_WHEN, plain)),
        asks_name=bool(re.search(_ASKS_NAME, plain)),
        memories=memories,
        mean_length=max(length / max(memories, 1), 1),
    )


def hashed(scope: str, term: str) -> str:
    """A term's short hash. Only these are stored of a query, so it cannot keep a forgotten memory's words."""
    return key_of("query", scope, term)[:8]


def _variants(owner: Owner, term: str) -> dict[str, int]:
    """Forms that stemming leaves apart: "auth" and "authenticate", "configure" and "config"."""
    if len(term) < _SHORTEST_ROOT or not term.isalpha():
        return {}
    shorter = search.holders(owner.store, owner.scope, [term[:n] for n in range(_SHORTEST_ROOT, len(term))])
    return shorter | search.longer_terms(owner.store, owner.scope, term, _MOST_VARIANTS)


def _rarity(holders: int, memories: int) -> float:
    return math.log(1 + (memories - holders + 0.5) / (holders + 0.5))
