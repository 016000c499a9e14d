"""Each agent's latest memories."""

from typing import NamedTuple

from eidos.serve.dashboard.reading import bounds
from eidos.sources.memory.notes import Note, note_of
from eidos.sources.memory.owner import PREFIX
from eidos.store import search
from eidos.store.log import Store
from eidos.store.projections.memory import find_memories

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
    query = "SELECT max(written_at) FROM memories WHERE scope = ?"
    scopes = sorted(
        bounds.distinct(store, "memories", "scope"), key=lambda scope: -store.db.execute(query, [scope]).fetchone()[0]
    )
    return [_memories(store, scope) for scope in scopes[:_MOST_AGENTS]]


def _memories(store: Store, scope: str) -> Memories:
    latest, now = find_memories(store, "scope = ? ORDER BY written_at DESC LIMIT ?", scope, MOST_NOTES), store.clock()
    query = "SELECT count(*) FROM (SELECT 1 FROM memory_feedback WHERE memory = ? AND rating > 0 LIMIT ?)"
    notes = [(note_of(one, now), store.db.execute(query, (one.id, MOST_HELPS)).fetchone()[0]) for one in latest]
    return Memories(scope.removeprefix(PREFIX), search.size(store, scope)[0], notes)
