"""Reflections: what keeps coming up, across memories and lessons.

The log holds only which memories a reflection rests on. Its text is made from them whenever it is read, so it follows
their revisions and cannot quote one that was forgotten.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.text import counted, quoted
from eidos.sources.memory.lessons import LESSON, lessons_as_memories
from eidos.sources.memory.owner import Owner
from eidos.store.projections.memory import Stored
from eidos.store.queries.memory import memories_named, supports, supports_of

RECURRING = 3
_SUPPORTS, _QUOTES = 5, 3


class Reflection(NamedTuple):
    """A topic that recurs. `memories` are the ids of the notes and lessons that it rests on, latest first."""

    id: str
    topic: str
    text: str
    memories: tuple[str, ...]


def new_reflections(owner: Owner, memories: Sequence[Stored], sightings: Mapping[str, int], now: float) -> list[Event]:
    """Events that rest a reflection on the latest memories of each entity that came up three times."""
    by_entity: dict[str, list[Stored]] = defaultdict(list)
    for memory in memories:
        for entity in memory.entities.splitlines():
            by_entity[entity].append(memory)
    known = set(supports(owner.store, owner.scope))
    events = []
    for entity, naming in by_entity.items():
        if sum(sightings.get(memory.id, 1) for memory in naming) >= RECURRING:
            id = _id(owner, entity)
            ids = [memory.id for memory in _latest(naming)[:_SUPPORTS] if (id, memory.id) not in known]
            if ids:
                events.append(Event(key_of(id, *ids), "reflection", now, owner.scope, {"memories": ids}, about=id))
    return events


def reflections_of(
    owner: Owner, now: float, resting_on: Sequence[str] | None = None, limit: int = -1
) -> list[Reflection]:
    """All reflections, or those that rest on certain memories, the best supported first."""
    support = Counter(id for id, _ in supports(owner.store, owner.scope, resting_on))
    ids = sorted(support, key=lambda id: (-support[id], id))
    return list(_rendered(owner, ids if limit < 0 else ids[:limit], now)) if ids else []


def _rendered(owner: Owner, ids: list[str], now: float) -> Iterator[Reflection]:
    lessons = {lesson.id: lesson for lesson in lessons_as_memories(owner)[0]}
    for id in ids:
        basis = supports_of(owner.store, id)
        found = [
            one for one in memories_named(owner.store, owner.scope, basis) if one.findable(now) and owner.sees(one)
        ]
        found += [lessons[one] for one in basis if one in lessons]
        named = [(name, one) for one in _latest(found) for name in one.entities.splitlines() if _id(owner, name) == id]
        if named:
            topic, memories = named[0][0], [memory for _, memory in named]
            yield Reflection(id, topic, _text(topic, memories), tuple(memory.id for memory in memories))


def _text(topic: str, memories: list[Stored]) -> str:
    lessons = sum(memory.state == LESSON for memory in memories)
    basis = [counted(n, noun) for n, noun in ((len(memories) - lessons, "note"), (lessons, "lesson")) if n]
    quotes = "; ".join(quoted(memory.text) for memory in memories[:_QUOTES])
    return f"{quoted(topic)} keeps coming up ({' and '.join(basis)}). The latest: {quotes}"


def _latest(memories: list[Stored]) -> list[Stored]:
    return sorted(memories, key=lambda memory: (memory.written_at, memory.position, memory.id), reverse=True)


def _id(owner: Owner, entity: str) -> str:
    return key_of("reflection", owner.scope, entity)[:16]
