"""The five dimensions of a memory's importance, each from 0 to 1. They are read from the tables, so never stale."""

from collections.abc import Mapping, Sequence

from eidos.core.times import DAY
from eidos.sources.memory.owner import Owner
from eidos.store.projections.memory import Stored
from eidos.store.queries.memory import entity_links, use_counts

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
    entities = {entity for memory in memories for entity in memory.entities.splitlines()}
    links = entity_links(owner.store, owner.scope, entities, _MOST_LINKS)
    counts = use_counts(owner.store, owner.scope, memories)
    found: list[tuple[float, ...]] = []
    for memory, (copies, helped, reflections) in zip(memories, counts, strict=True):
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


def _saturated(amount: float, half: float) -> float:
    """An amount as a number from 0 to 1. It approaches 1 slowly, so that large amounts still differ."""
    return amount / (amount + half)
