"""The few hundred memories that are worth ranking for a query."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from eidos.sources.memory.lessons import LESSON
from eidos.sources.memory.owner import Owner
from eidos.sources.memory.query import Query, hashed
from eidos.store import search
from eidos.store.log import to_json
from eidos.store.projections.memory import Stored, find_memories, memories_named

_MATCHES = 100
_WIDER = 50
_SEEDS, _OTHER_SEEDS = 30, 10  # The best matches also bring their neighbours.
_REACH = 2
_PAUSE = 6 * 3600  # Notes that lie further apart are no context for each other, even in one thread.
_LATEST_QUERIES, _SIMILAR_QUERIES = 100, 10
_EARLIER = f"""scope = ? AND thread = ? AND (created_at, position, id) < (?, ?, ?) AND created_at >= ?
    ORDER BY created_at DESC, position DESC, id DESC LIMIT {_REACH}"""
_LATER = f"""scope = ? AND thread = ? AND (created_at, position, id) > (?, ?, ?) AND created_at <= ?
    ORDER BY created_at, position, id LIMIT {_REACH}"""


class Candidates(NamedTuple):
    """`before` and `after` link ids within threads. `served` and `failed` say how like this one the most similar
    query was that a memory was rated positive or negative for. `meaning` comes from embeddings."""

    memories: dict[str, Stored]
    before: dict[str, str]
    after: dict[str, str]
    served: dict[str, float]
    failed: dict[str, float]
    meaning: Mapping[str, float]


def gather(
    owner: Owner, query: Query, now: float, limit: int, lessons: Sequence[Stored], alike: Sequence[str] = ()
) -> Candidates:
    """`alike` are the ids that are closest in meaning, best first."""
    matches = _matches(owner, query, now, limit)
    served, failed = _past_ratings(owner, query)
    memories = matches | {one.id: one for one in memories_named(owner.store, owner.scope, [*alike, *served])}
    best_served = sorted(served.keys() & memories.keys(), key=lambda id: (-served[id], id))
    before: dict[str, str] = {}
    for id in dict.fromkeys([*list(matches)[:_SEEDS], *alike[:_OTHER_SEEDS], *best_served[:_OTHER_SEEDS]]):
        run = _run_around(owner, memories[id])
        memories |= {one.id: one for one in run}
        before |= {later.id: earlier.id for earlier, later in pairwise(run)}
    memories |= {one.id: one for one in lessons if one.id in served or query.weights.keys() & one.terms.split()}
    findable = {id: one for id, one in memories.items() if one.state == LESSON or one.findable(now)}
    return Candidates(findable, before, {earlier: later for later, earlier in before.items()}, served, failed, {})


def _matches(owner: Owner, query: Query, now: float, limit: int) -> dict[str, Stored]:
    """Best first. Duplicates and expired notes stay in the index until the next sleep, and may crowd out the rest."""
    terms, wanted = [*query.weights, *query.variants, *query.date_terms], _MATCHES + limit
    for count in (wanted, wanted * _WIDER):
        ids = search.best_matches(owner.store, owner.scope, terms, count)
        found = {one.id: one for one in memories_named(owner.store, owner.scope, ids) if one.findable(now)}
        distinct = without_duplicates([found[id] for id in ids if id in found])
        if len(ids) < count or len(distinct) >= max(limit, wanted // 2):
            break
    return {one.id: one for one in distinct[:wanted]}


def without_duplicates(memories: list[Stored]) -> list[Stored]:
    first: dict[str, Stored] = {}
    for memory in memories:
        first.setdefault(memory.fingerprint, memory)
    return list(first.values())


def _run_around(owner: Owner, memory: Stored) -> list[Stored]:
    if memory.thread is None:
        return []
    place = memory.scope, memory.thread, memory.created_at, memory.position, memory.id
    earlier = find_memories(owner.store, _EARLIER, *place, memory.created_at - _PAUSE)
    return [*reversed(earlier), memory, *find_memories(owner.store, _LATER, *place, memory.created_at + _PAUSE)]


def _past_ratings(owner: Owner, query: Query) -> tuple[dict[str, float], dict[str, float]]:
    """A rating holds for a memory's duplicates too, and so outlasts a merge."""
    similar = _similar_recalls(owner, query)
    served: dict[str, float] = {}
    failed: dict[str, float] = {}
    for recall, memory, rating in owner.store.db.execute(
        """SELECT recall, ifnull(twin.id, memory), rating FROM memory_feedback AS feedback
        LEFT JOIN memories AS rated ON rated.id = memory
        LEFT JOIN memories AS twin ON twin.fingerprint = rated.fingerprint AND twin.state != 'merged'
        WHERE recall IN (SELECT value FROM json_each(?)) AND +feedback.scope = ? AND rating != 0""",
        (to_json(list(similar)), owner.scope),
    ):
        found = served if rating > 0 else failed
        found[memory] = max(found.get(memory, 0), similar[recall])
    return served, failed


def _similar_recalls(owner: Owner, query: Query) -> dict[str, float]:
    """Likeness is the share of this query's weight that the other has, times the share of its terms that this has."""
    unknown = max(query.weights.values(), default=1.0)
    weights = {term: query.weights.get(term, unknown) for term in query.terms}
    shared: dict[str, tuple[float, float]] = {}
    for term, weight in weights.items():
        for recall, terms in owner.store.db.execute(
            f"SELECT recall, terms FROM memory_queries WHERE term = ? ORDER BY recall DESC LIMIT {_LATEST_QUERIES}",
            [hashed(owner.scope, term)],
        ):
            ours, theirs = shared.get(recall, (0, 0))
            shared[recall] = ours + weight, theirs + 1 / terms
    whole = sum(weights.values())
    likeness = sorted(((ours / whole * theirs, recall) for recall, (ours, theirs) in shared.items()), reverse=True)
    return {recall: min(value, 1) for value, recall in likeness[:_SIMILAR_QUERIES]}
