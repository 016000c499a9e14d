"""How well each candidate answers a query, as signals from 0 to 1."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from eidos.sources.memory.candidates import Candidates
from eidos.sources.memory.query import Query
from eidos.sources.memory.signals import Signals
from eidos.store.projections.memory import Stored
from eidos.store.terms import terms_of

_K1, _B = 1.2, 0.5  # BM25 (Robertson and Zaragoza, 2009)
_VARIANT = 0.6  # what a variant of a term counts for
_BEFORE, _AFTER = (0.7, 0.5), (0.5, 0.3)  # what a term counts for, one and two memories away
_LONGEST_LABEL = 30
_TIME_WORDS = """yesterday today tonight tomorrow ago last next recently since week weekend month year monday tuesday
    wednesday thursday friday saturday sunday"""


def signals_of(query: Query, pool: Candidates) -> dict[str, Signals]:
    words = {id: memory.terms.split() for id, memory in pool.memories.items()}
    held = {id: _held(query, terms) for id, terms in words.items()}
    match = _relative({id: _bm25(query, held[id], len(terms)) for id, terms in words.items()})
    context = _relative({id: _coverage(query, _held_nearby(id, held, pool)) for id in words})
    thread = _thread_coverage(query, pool, held)
    labels = {_label(memory) for memory in pool.memories.values()}
    label = _named_labels(query, labels)
    served_nearby, served_thread = _served_around(pool)
    signals = {}
    for id, memory in pool.memories.items():
        previous = pool.memories.get(pool.before.get(id, ""))
        follows = match[previous.id] if previous else 0.0
        signals[id] = Signals(
            match[id],
            context[id],
            follows,
            follows if previous and _asks(previous) else 0.0,
            thread[memory.thread or id],
            _phrase(query, memory) if len(held[id]) > 1 else 0.0,
            label.get(_label(memory), 0.0),
            max([period.closeness(memory.created_at) for period in query.periods], default=0.0),
            query.asks_when and not _time_terms().isdisjoint(words[id]),
            _new_names(query, memory, labels) if query.asks_name else 0.0,
            len(words[id]) / (len(words[id]) + query.mean_length),
            _asks(memory),
            pool.served.get(id, 0.0),
            served_nearby.get(id, 0.0),
            served_thread.get(memory.thread, 0.0),
            pool.failed.get(id, 0.0) ** 4,  # Not answering one question says little about the next.
            pool.meaning.get(id, 0.0),
            pool.meaning.get(previous.id, 0.0) if previous else 0.0,
        )
    return signals


def _held(query: Query, terms: list[str]) -> dict[str, float]:
    """How often a memory holds each of the query's terms."""
    held: dict[str, float] = {query.variants[form]: _VARIANT for form in query.variants.keys() & terms}
    for term in query.weights.keys() & terms:
        held[term] = terms.count(term)
    return held


def _held_nearby(id: str, held: Mapping[str, dict[str, float]], pool: Candidates) -> dict[str, float]:
    nearby = dict(held[id])
    for other, share in _neighbours(id, pool):
        for term, count in held.get(other, {}).items():
            nearby[term] = max(nearby.get(term, 0), share * min(count, 1))
    return nearby


def _neighbours(id: str, pool: Candidates) -> Iterator[tuple[str, float]]:
    for links, shares in ((pool.before, _BEFORE), (pool.after, _AFTER)):
        other = id
        for share in shares:
            if not (other := links.get(other, "")):
                break
            yield other, share


def _bm25(query: Query, held: Mapping[str, float], length: int) -> float:
    damping = _K1 * (1 - _B + _B * length / query.mean_length)
    return sum([query.weights[term] * count / (count + damping) for term, count in held.items()])


def _coverage(query: Query, held: Mapping[str, float]) -> float:
    return sum([query.weights[term] * min(count, 1) for term, count in held.items()])


def _thread_coverage(query: Query, pool: Candidates, held: Mapping[str, dict[str, float]]) -> dict[str, float]:
    """How much of the query each thread covers. A memory with no thread counts as one."""
    threads: dict[str, dict[str, float]] = {}
    for id, memory in pool.memories.items():
        together = threads.setdefault(memory.thread or id, {})
        for term, count in held[id].items():
            together[term] = max(together.get(term, 0), count)
    return _relative({thread: _coverage(query, together) for thread, together in threads.items()})


def _served_around(pool: Candidates) -> tuple[dict[str, float], dict[str | None, float]]:
    nearby: dict[str, float] = {}
    threads: dict[str | None, float] = {}
    for id, likeness in sorted(pool.served.items(), key=lambda item: item[1]):  # The greatest is written last.
        if id in pool.memories and pool.memories[id].thread:
            threads[pool.memories[id].thread] = likeness
            nearby |= {other: likeness for other, _ in _neighbours(id, pool)}
    return nearby, threads


def _relative(scores: dict[str, float]) -> dict[str, float]:
    """Scores as shares of the best. They are rounded, since a sum over a set varies in its last bits."""
    best = max(scores.values(), default=0) or 1
    return {id: round(score / best, 9) for id, score in scores.items()}


def _phrase(query: Query, memory: Stored) -> float:
    terms = f" {memory.terms} "
    return min(sum([pair in terms for pair in query.pairs]) / 2, 1)


def _label(memory: Stored) -> str:
    label, colon, _ = memory.text[:_LONGEST_LABEL].partition(": ")
    return label.lower() if colon else ""


def _named_labels(query: Query, labels: set[str]) -> dict[str, float]:
    """The labels that a query names. The first counts double, as its subject: "What did Ana tell Ben?"."""
    places = {
        label: query.terms.index(terms[0])
        for label in labels
        if (terms := _label_terms(label)) and all(term in query.terms for term in terms)
    }
    return {label: 1.0 if place == min(places.values()) else 0.5 for label, place in places.items()}


@lru_cache(maxsize=1024)
def _label_terms(label: str) -> list[str]:
    return terms_of(label)


def _new_names(query: Query, memory: Stored, labels: set[str]) -> float:
    """How many names a memory adds to the query's, from 0 to 1. Speakers' labels do not count."""
    asked = query.text.lower()
    names = sum([entity not in labels and entity not in asked for entity in memory.entities.splitlines()])
    return names / (names + 1)


def _asks(memory: Stored) -> bool:
    return "? " in memory.text or "？" in memory.text or memory.text.endswith("?")


@cache
def _time_terms() -> frozenset[str]:
    return frozenset(terms_of(_TIME_WORDS))
