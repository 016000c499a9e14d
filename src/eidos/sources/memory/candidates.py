"""The few hundred memories that are worth ranking for a query."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from eidos.sources.memory.lessons import LESSON
from eidos.sources.memory.owner import Owner
from eidos.sources.memory.query import Query, hashed
from eidos.store import search
from eidos.store.projections.memory import Stored
from eidos.store.queries.memory import memories_named, thread_around
from eidos.store.queries.memory_feedback import recalls_asking, verdicts_in

_MATCHES = 100
_WIDER = 50
_SEEDS, _OTHER_SEEDS = 30, 10  # The best matches also bring their neighbours.
_REACH = 2
_PAUSE = 6 * 3600  # Notes that lie further apart are no context for each other, even in one thread.
_LATEST_QUERIES, _SIMILAR_QUERIES = 100, 10


class Candidates(NamedTuple):
    """The memories to rank, by id, and what is known of each.

    `before` and `after` link ids within threads. `served` and `failed` say how like this one the most similar query
    was that a memory was rated positive or negative for. `meaning` comes from embeddings.
    """

    memories: dict[str, Stored]
    before: dict[str, str]
    after: dict[str, str]
    served: dict[str, float]
    failed: dict[str, float]
    meaning: Mapping[str, float]


def gather(
    owner: Owner, query: Query, now: float, limit: int, lessons: Sequence[Stored], alike: Sequence[str] = ()
) -> Candidates:
    """Collect the matches, their neighbours and what helped before. `alike` are the ids closest in meaning."""
    matches = _matches(owner, query, now, limit)
    served, failed = _past_ratings(owner, query)
    memories = matches | {one.id: one for one in memories_named(owner.store, owner.scope, [*alike, *served])}
    best_served = sorted(served.keys() & memories.keys(), key=lambda id: (-served[id], id))
    before: dict[str, str] = {}
    for id in dict.fromkeys([*list(matches)[:_SEEDS], *alike[:_OTHER_SEEDS], *best_served[:_OTHER_SEEDS]]):
        run = [] if memories[id].thread is None else thread_around(owner.store, memories[id], _REACH, _PAUSE)
        memories |= {one.id: one for one in run}
        before |= {later.id: earlier.id for earlier, later in pairwise(run)}
    memories |= {one.id: one for one in lessons if one.id in served or query.weights.keys() & one.terms.split()}
    findable = {
        id: one for id, one in memories.items() if one.state == LESSON or (one.findable(now) and owner.sees(one))
    }
    return Candidates(findable, before, {earlier: later for later, earlier in before.items()}, served, failed, {})


def _matches(owner: Owner, query: Query, now: float, limit: int) -> dict[str, Stored]:
    """The best matches in the index. It searches wider where duplicates and expired notes crowd out the rest."""
    terms, wanted = [*query.weights, *query.variants, *query.date_terms], _MATCHES + limit
    for count in (wanted, wanted * _WIDER):
        ids = search.best_matches(owner.store, owner.scope, terms, count)
        found = {
            one.id: one
            for one in memories_named(owner.store, owner.scope, ids)
            if one.findable(now) and owner.sees(one)
        }
        distinct = without_duplicates([found[id] for id in ids if id in found])
        if len(ids) < count or len(distinct) >= max(limit, wanted // 2):
            break
    return {one.id: one for one in distinct[:wanted]}


def without_duplicates(memories: list[Stored]) -> list[Stored]:
    first: dict[str, Stored] = {}
    for memory in memories:
        first.setdefault(memory.fingerprint, memory)
    return list(first.values())


def _past_ratings(owner: Owner, query: Query) -> tuple[dict[str, float], dict[str, float]]:
    """The memories that were rated positive, and those rated negative, for similar queries."""
    similar = _similar_recalls(owner, query)
    served: dict[str, float] = {}
    failed: dict[str, float] = {}
    for recall, memory, rating in verdicts_in(owner.store, owner.scope, similar):
        found = served if rating > 0 else failed
        found[memory] = max(found.get(memory, 0), similar[recall])
    return served, failed


def _similar_recalls(owner: Owner, query: Query) -> dict[str, float]:
    """The rated recalls whose queries are most like this one, each with its likeness.

    That is the share of this query's weight that the other has, times the share of its terms that this has.
    """
    unknown = max(query.weights.values(), default=1.0)
    weights = {term: query.weights.get(term, unknown) for term in query.terms}
    shared: dict[str, tuple[float, float]] = {}
    for term, weight in weights.items():
        for recall, terms in recalls_asking(owner.store, hashed(owner.scope, term), _LATEST_QUERIES):
            ours, theirs = shared.get(recall, (0, 0))
            shared[recall] = ours + weight, theirs + 1 / terms
    whole = sum(weights.values())
    likeness = sorted(((ours / whole * theirs, recall) for recall, (ours, theirs) in shared.items()), reverse=True)
    return {recall: min(value, 1) for value, recall in likeness[:_SIMILAR_QUERIES]}
