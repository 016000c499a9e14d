"""Reading the log itself. Events of a type that has a projection are found by type only until they are packed."""

from collections import deque
from collections.abc import Iterator, Sequence
from heapq import merge

from eidos.core.events import Event
from eidos.store import packs
from eidos.store.log import Store, to_json


def count_events(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) + (SELECT total(events) FROM packs) FROM events").fetchone()[0])


def events_after(store: Store, seq: int, limit: int) -> list[tuple[int, Event]]:
    """The next events in the order in which they were stored, with their places in the log."""
    found: list[tuple[int, Event]] = []
    for block in range((seq + 1) // packs.BLOCK, last_seq(store) // packs.BLOCK + 1):
        found += [one for one in packs.read_block(store, block) if one[0] > seq]
        if len(found) >= limit:
            break
    return found[:limit]


def event_by_key(store: Store, key: str) -> tuple[int, Event] | None:
    """An event and its place in the log."""
    return next(store.events("key = ?", key), None) or packs.find_packed(store, key)


def events_from_the_future(store: Store, after: float) -> int:
    return int(store.db.execute("SELECT count(*) FROM events WHERE occurred_at > ?", [after]).fetchone()[0])


def event_scopes(store: Store) -> list[str]:
    query = "SELECT scope FROM events UNION SELECT value FROM packs, json_each(packs.scopes)"
    return [scope for (scope,) in store.db.execute(query)]


def events_of_type(store: Store, event_type: str, since: float = -1, scope: str | None = None) -> Iterator[Event]:
    """Stream the events of one type that occurred after `since`."""
    found = store.events("type = ? AND occurred_at > ? AND coalesce(scope = ?, 1)", event_type, since, scope)
    return (event for _, event in found)


def latest_advice(store: Store, session: str | None, between: tuple[float, float], limit: int) -> Iterator[Event]:
    """Stream the latest advice of a span of time, oldest first. The start of a session's id is enough to name it."""
    where = """type = 'advice' AND coalesce(instr(json_extract(data, '$.session'), ?) = 1, 1)
        AND occurred_at BETWEEN ? AND ?"""
    if limit > 0:  # What is older than enough unpacked advice need not be read.
        query = f"SELECT occurred_at FROM events WHERE {where} ORDER BY occurred_at DESC LIMIT 1 OFFSET ?"
        between = (store.db.execute(query, (session, *between, limit - 1)).fetchone() or between)[0], between[1]
    unpacked = store.events(where, session, *between, order="occurred_at, seq")
    packed = packs.packed_of_type(store, "advice", between, session or "")
    merged = merge(packed, ((event.occurred_at, seq, event) for seq, event in unpacked))
    found = (event for _, _, event in merged if event.data["session"].startswith(session or ""))
    return iter(deque(found, limit) if limit > 0 else found)


def latest_places(store: Store, event_type: str, limit: int) -> list[tuple[int, str]]:
    """The place in the log and the scope of a type's latest events, latest first."""
    query = "SELECT seq, scope FROM events WHERE type = ? ORDER BY occurred_at DESC LIMIT ?"
    return store.db.execute(query, (event_type, limit)).fetchall()


def events_at(store: Store, places: Sequence[int]) -> list[Event]:
    """The events at these places in the log, in the order in which they occurred."""
    found = store.events("seq IN (SELECT value FROM json_each(?))", to_json(places), order="+occurred_at, seq")
    return [event for _, event in found]


def last_seq(store: Store) -> int:
    """The place of the latest event in this store's log."""
    row = store.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'events'").fetchone()
    return int(row[0]) if row else 0
