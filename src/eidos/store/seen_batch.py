"""Marking many moments as seen, for a first replay, which would otherwise ask the store about each."""

from eidos.store import working
from eidos.store.log import Store, short_key

MOST_IN_MEMORY = 100_000


class SeenBatch:
    """`working.mark_seen`, from memory for as long as this object made every mark in the store.

    Make it inside `writing()`, and call `flush` before each commit.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unstored: list[int] = []
        is_first = not store.db.execute("SELECT 1 FROM seen UNION ALL SELECT 1 FROM seen_folded LIMIT 1").fetchone()
        if is_first:
            store.cache[self] = set()  # The cache is emptied when anyone else writes, and with it this claim.

    def mark(self, key: str) -> bool:
        """Mark a key as seen, and return whether it was new."""
        marks: set[int] | None = self._store.cache.get(self)
        if marks is None or len(marks) >= MOST_IN_MEMORY:
            self.flush()
            self._store.cache.pop(self, None)
            return working.mark_seen(self._store, key)
        if (mark := short_key(key)) in marks:
            return False
        marks.add(mark)
        self._unstored.append(mark)
        return True

    def flush(self) -> None:
        if self._unstored:
            marks, self._unstored = sorted(self._unstored), []
            self._store.db.execute("INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)", [str(marks)])
