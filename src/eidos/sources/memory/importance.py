"""The five dimensions of a memory's importance, each from 0 to 1. They are read from the tables, so never stale."""

from collections.abc import Mapping, Sequence

from eidos.core.times import DAY
from eidos.sources.memory.owner import Owner
from eidos.store.log import to_json
from eidos.store.projections.memory import Stored

# The amount at which each dimension reaches one half.
_HALF_AGE_DAYS, _HALF_USES, _HALF_LINKS, _HALF_REFLECTIONS, _HALF_REVISIONS = 30, 3, 8, 1, 1
_MOST_LINKS = 10  # for one entity, so that a name that is everywhere does not make everything central


def dimensions_of(
    owner: Owner, memories: Sequence[Stored], now: float, sightings: Mapping[str, int]
) -> list[tuple[float, ...]]:
    """Recency, frequency, centrality, reflection and stability.

    A use is a repetition or a positive rating. A mere recall is none: ranking high would then make a memory rank high.
    `sightings` says how often each lesson among them was seen.
    """
    links = _links(owner, {entity for memory in memories for entity in memory.entities.splitlines()})
    found: list[tuple[float, ...]] = []
    for memory, (copies, helped, reflections) in zip(memories, _counts(owner, memories), strict=True):
        age = max(now - memory.written_at, 0) / DAY
        repeats = sightings.get(memory.id, copies) - 1
        found.append(
            (
                1 - _saturated(age, _HALF_AGE_DAYS),
                _saturated(repeats + helped, _HALF_USES),
                _saturated(sum(links[entity] for entity in memory.entities.splitlines()), _HALF_LINKS),
                _saturated(reflections, _HALF_REFLECTIONS),
                1 - _saturated(memory.revisions, _HALF_REVISIONS),
            )
        )
    return found


def _counts(owner: Owner, memories: Sequence[Stored]) -> list[tuple[int, int, int]]:
    """For each, its copies, their positive ratings, and its reflections."""
    rows = owner.store.db.execute(
        """SELECT each.key, (SELECT count(*) FROM (SELECT 1 FROM memories WHERE fingerprint = each.value LIMIT 100)),
            (SELECT count(*) FROM memory_feedback WHERE +scope = ?1 AND rating > 0 AND memory IN (
                SELECT each.key UNION ALL SELECT id FROM memories WHERE fingerprint = each.value LIMIT 100)),
            (SELECT count(*) FROM memory_supports WHERE scope = ?1 AND memory = each.key)
        FROM json_each(?2) AS each""",
        (owner.scope, to_json({memory.id: memory.fingerprint for memory in memories})),
    )
    counts = {row[0]: row[1:] for row in rows}
    return [counts[memory.id] for memory in memories]


def _links(owner: Owner, entities: set[str]) -> dict[str, int]:
    """For each entity, one link to itself and one to each other memory that names it."""
    rows = owner.store.db.execute(
        f"""SELECT value, max(1, (SELECT count(*) FROM (
            SELECT 1 FROM memory_entities WHERE scope = ? AND entity = value LIMIT {_MOST_LINKS}
        ))) FROM json_each(?)""",
        (owner.scope, to_json(list(entities))),
    )
    return dict(rows)


def _saturated(amount: float, half: float) -> float:
    """It approaches 1 slowly, so that large amounts still differ."""
    return amount / (amount + half)
