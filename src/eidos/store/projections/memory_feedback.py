"""The latest rating of each memory in each recall, and the hashed terms of the queries that were rated."""

from eidos.core.events import Event
from eidos.store.log import Store, to_json

TABLES = {
    "memory_feedback": (
        """CREATE TABLE memory_feedback (
            recall TEXT NOT NULL, memory TEXT NOT NULL, scope TEXT NOT NULL, domain TEXT NOT NULL,
            rating INTEGER NOT NULL, snapshot TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL,
            PRIMARY KEY (recall, memory)) WITHOUT ROWID""",
        "CREATE INDEX memory_feedback_by_time ON memory_feedback (scope, at)",
        "CREATE INDEX memory_feedback_that_helped ON memory_feedback (memory, scope) WHERE rating > 0",
    ),
    "memory_queries": (
        """CREATE TABLE memory_queries (
            term TEXT NOT NULL, recall TEXT NOT NULL, terms INTEGER NOT NULL,
            PRIMARY KEY (term, recall)) WITHOUT ROWID""",
    ),
}


def apply(store: Store, event: Event) -> None:
    """Store the ratings of a feedback event.

    The event is about its recall. Each rating is +1, 0 or -1, followed by its snapshot.
    """
    recall, domain, terms = event.about, event.data.get("domain", ""), event.data["query"].split()
    store.db.executemany(
        """INSERT INTO memory_feedback VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (recall, memory) DO UPDATE
        SET (rating, snapshot, at, key) = (excluded.rating, excluded.snapshot, excluded.at, excluded.key)
        WHERE (excluded.at, excluded.key) > (at, key)""",
        [
            (recall, memory, event.scope, domain, rating, to_json(snapshot), event.occurred_at, event.key)
            for memory, (rating, *snapshot) in event.data["ratings"].items()
        ],
    )
    store.db.executemany(
        "INSERT OR IGNORE INTO memory_queries VALUES (?, ?, ?)", [(term, recall, len(terms)) for term in terms]
    )


def forget(store: Store, about: str) -> None:
    if store.db.execute("DELETE FROM memory_feedback WHERE recall = ?", [about]).rowcount:
        store.db.execute("DELETE FROM memory_queries WHERE recall = ?", [about])
