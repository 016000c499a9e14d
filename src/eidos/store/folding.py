"""Folding the marks of what was seen into a third of their space. They never expire, and a call leaves up to three."""

from collections.abc import Iterator
from itertools import groupby

from eidos.store.log import Store
from eidos.store.working import folded_form

FEWEST = 100_000  # Folding rewrites every bucket, so it waits until that is worth it.
_AT_ONCE = 5_000


def fold_seen_marks(store: Store) -> Iterator[None]:
    """Move marks from `seen` into the buckets of `seen_folded`, yielding after each short transaction."""
    with store.reading():
        (left,) = store.db.execute("SELECT count(*) FROM seen").fetchone()
    for _ in range(0, left if left >= FEWEST else 0, _AT_ONCE):
        with store.writing():
            marks = [mark for (mark,) in store.db.execute("SELECT moment FROM seen ORDER BY 1 LIMIT ?", [_AT_ONCE])]
            for bucket, group in groupby(map(folded_form, marks), key=lambda folded: folded[0]):
                row = store.db.execute("SELECT marks FROM seen_folded WHERE bucket = ?", [bucket]).fetchone()
                joined = b"".join([*(row or ()), *(rest for _, rest in group)])
                store.db.execute("INSERT OR REPLACE INTO seen_folded VALUES (?, ?, ?)", (bucket, len(joined), joined))
            store.db.execute("DELETE FROM seen WHERE moment <= ?", [max(marks, default=-1)])
            store.cache.clear()
        yield
