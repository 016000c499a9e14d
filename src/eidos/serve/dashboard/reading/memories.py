"""Each agent's latest memories."""

from typing import NamedTuple

from eidos.sources.memory.notes import Note, note_of
from eidos.sources.memory.owner import PREFIX
from eidos.store import search
from eidos.store.log import Store
from eidos.store.queries.dashboard import latest_memory_ids, memory_scopes, times_helped
from eidos.store.queries.memory import memories_named

MOST_NOTES = 100
MOST_HELPS = 100
_MOST_AGENTS = 8


class Memories(NamedTuple):
    """`size` is how many can be recalled. Each note comes with the number of recalls in which it helped."""

    agent: str
    size: int
    notes: list[tuple[Note, int]]


def latest_memories(store: Store) -> list[Memories]:
    """Of the agents that wrote last."""
    return [_memories(store, scope) for scope in memory_scopes(store)[:_MOST_AGENTS]]


def _memories(store: Store, scope: str) -> Memories:
    ids, now = latest_memory_ids(store, scope, MOST_NOTES), store.clock()
    latest = sorted(memories_named(store, scope, ids), key=lambda one: ids.index(one.id))
    notes = [(note_of(one, now), times_helped(store, one.id, MOST_HELPS)) for one in latest]
    return Memories(scope.removeprefix(PREFIX), search.size(store, scope)[0], notes)
