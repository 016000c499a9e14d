"""Dropping raw steps and notes that are old, or beyond the room that they may take."""

from collections.abc import Iterator

from eidos.core.times import DAY
from eidos.store.log import Store, to_json
from eidos.store.queries.gaps import note_gap

KEPT_FOR = 30 * DAY
MOST_STEP_BYTES = 16 << 20
LEAP = 7 * DAY
_CLOCK = "upkeep.clock"  # The last time that was believed, and since when the clock has shown a very different one.
_ROWS_AT_ONCE = 500


def expire(store: Store) -> Iterator[None]:
    """Yields after each short transaction."""
    with store.writing():
        now = _believed_time(store)
    with store.reading():
        # What a clock that ran far ahead stored would otherwise never grow old.
        bounds = (now - KEPT_FOR, now + KEPT_FOR) if now else (-1, float("inf"))
        old = "recorded_at NOT BETWEEN ? AND ?"
        steps = store.db.execute(f"SELECT id FROM steps WHERE {old} OR id < ?", (*bounds, _first_that_fits(store)))
        ids = [id for (id,) in steps]
        threads = [thread for (thread,) in store.db.execute(f"SELECT thread FROM notes WHERE {old}", bounds)]
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        with store.writing():
            drop_steps(store, "id IN (SELECT value FROM json_each(?))", to_json(ids[start : start + _ROWS_AT_ONCE]))
        yield
    for start in range(0, len(threads), _ROWS_AT_ONCE):
        with store.writing():
            rows = [(thread, *bounds) for thread in threads[start : start + _ROWS_AT_ONCE]]
            store.db.executemany(f"DELETE FROM notes WHERE thread = ? AND {old}", rows)
        yield
    with store.writing():
        store.db.execute("DELETE FROM gaps WHERE at < ?", [bounds[0] - KEPT_FOR])


def drop_steps(store: Store, where: str, *values: object) -> None:
    """Delete steps, and note in each one's thread that its record is no longer whole."""
    query = f"SELECT thread, max(recorded_at) FROM steps WHERE {where} GROUP BY +thread"
    for thread, at in store.db.execute(query, values).fetchall():
        note_gap(store, thread, at, "expired")
    store.db.execute(f"DELETE FROM steps WHERE {where}", values)


def _believed_time(store: Store) -> float | None:
    """The time, or None while a leap of the clock is in doubt. It is believed once the clock has run on for a day."""
    now = store.clock()
    oldest = store.db.execute("SELECT recorded_at FROM steps ORDER BY id LIMIT 1").fetchone()
    believed, leapt = store.local(_CLOCK) or (oldest[0] if oldest else now, None)
    if abs(now - believed) > LEAP and not (leapt and DAY <= now - leapt <= KEPT_FOR * 2):
        store.set_local(_CLOCK, [believed, leapt if leapt and 0 <= now - leapt < DAY else now])
        return None
    store.set_local(_CLOCK, [now, None])
    return now


def _first_that_fits(store: Store) -> int:
    room = MOST_STEP_BYTES
    for id, size in store.db.execute("SELECT id, length(CAST(item AS BLOB)) FROM steps ORDER BY id DESC").fetchall():
        if (room := room - size) < 0:
            return int(id) + 1
    return 0
