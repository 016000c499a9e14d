"""Which memories and lessons each reflection rests on. It holds ids alone, so it cannot outlive a forgotten text."""

from eidos.core.events import Event
from eidos.store.log import Store

TABLES = {
    "memory_supports": (
        """CREATE TABLE memory_supports (
            reflection TEXT NOT NULL, memory TEXT NOT NULL, scope TEXT NOT NULL,
            PRIMARY KEY (reflection, memory)) WITHOUT ROWID""",
        "CREATE INDEX memory_supports_by_memory ON memory_supports (scope, memory)",
    )
}


def apply(store: Store, event: Event) -> None:
    rows = [(event.about, memory, event.scope) for memory in event.data["memories"]]
    store.db.executemany("INSERT OR IGNORE INTO memory_supports VALUES (?, ?, ?)", rows)


def forget(store: Store, about: str) -> None:
    store.db.execute("DELETE FROM memory_supports WHERE reflection = ?", [about])
