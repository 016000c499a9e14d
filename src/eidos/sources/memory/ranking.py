"""From a query to ranked memories: relevance first, then importance. Nothing here writes."""

from collections.abc import Callable, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from eidos.sources.memory.candidates import Candidates, gather, without_duplicates
from eidos.sources.memory.importance import dimensions_of
from eidos.sources.memory.lessons import LESSON, lessons_as_memories
from eidos.sources.memory.owner import Owner
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.query import Query, read_query
from eidos.sources.memory.relevance import signals_of
from eidos.sources.memory.reranker import score
from eidos.sources.memory.signals import Signals
from eidos.sources.memory.weights import contributions, named
from eidos.store.projections.memory import Stored

# Given a query, the ids that are closest to it in meaning, and a way to ask how close any others are.
Meaning = Callable[[str], tuple[Sequence[str], Callable[[Sequence[str]], Mapping[str, float]]]]

_SHORTLIST = 40  # Importance is worked out for this many more than were asked for.
_ARCHIVED_PENALTY = 1.0


class Ranked(NamedTuple):
    memory: Stored
    score: float
    dimensions: tuple[float, ...]
    signals: Signals


class Result(NamedTuple):
    """A recalled `note` or `lesson`. Its `importance` is the sum of the five `contributions`."""

    id: str
    kind: str
    text: str
    thread: str | None
    created_at: float
    score: float
    importance: float
    contributions: dict[str, float]


def rank(
    owner: Owner, profile: Profile, text: str, limit: int, now: float, meaning: Meaning | None = None
) -> tuple[Query, list[Ranked]]:
    query, pool = candidates_for(owner, text, limit, now, meaning)
    signals, coefficients = signals_of(query, pool), profile.reranker.coefficients
    relevance = {
        id: sum(map(mul, coefficients, signals[id])) - _ARCHIVED_PENALTY * (memory.state == "archived")
        for id, memory in pool.memories.items()
    }
    best = sorted(pool.memories.values(), key=lambda one: (-relevance[one.id], -one.written_at, one.id))
    shortlist = without_duplicates(best)[: limit + _SHORTLIST]
    _, sightings = lessons_as_memories(owner)
    ranked = [
        Ranked(memory, score(relevance[memory.id], profile.weights, dimensions), dimensions, signals[memory.id])
        for memory, dimensions in zip(shortlist, dimensions_of(owner, shortlist, now, sightings), strict=True)
    ]
    return query, sorted(ranked, key=lambda one: -one.score)[:limit]


def candidates_for(
    owner: Owner, text: str, limit: int, now: float, meaning: Meaning | None = None
) -> tuple[Query, Candidates]:
    lessons, _ = lessons_as_memories(owner)
    query = read_query(owner, text, now, lessons)
    alike, closeness = meaning(text) if meaning else ((), None)
    pool = gather(owner, query, now, limit, lessons, alike)
    return query, pool._replace(meaning=closeness(list(pool.memories))) if closeness else pool


def result_of(ranked: Ranked, profile: Profile) -> Result:
    memory, parts = ranked.memory, contributions(profile.weights, ranked.dimensions)
    kind = "lesson" if memory.state == LESSON else "note"
    return Result(
        memory.id, kind, memory.text, memory.thread, memory.created_at, ranked.score, sum(parts), named(parts)
    )
