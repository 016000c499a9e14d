"""Old events, compressed a block of the log at a time. Nothing is lost: export, sync and rebuild read them as before.

Advice is packed, and the types that have a projection. The others are read from the log itself, as are denials.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

from eidos.core.errors import StoreCorrupt
from eidos.core.events import Event
from eidos.core.times import DAY
from eidos.store import projections
from eidos.store.log import Store, short_key, to_json

BLOCK = 512  # places in the log
PACKED_AFTER = 7 * DAY
LATEST_KEPT = 1_000  # of each type, for the pages that draw recent history
_LEVEL = 15
_PACKABLE = """recorded_at < ? AND occurred_at < (SELECT value FROM json_each(?) WHERE json_each.key = events.type)
    AND (type != 'advice' OR json_extract(data, '$.action') != 'deny')"""

PackBlock = dict[int, Event]  # by their places in the log


def compress(rows: Iterable[Sequence[object]]) -> bytes:
    """Rows as a JSON array of their columns. Each is coded apart, since keys, times and words have little alike."""
    import zstandard

    columns = zip(*rows, strict=True)
    parts = [f"{',' if place else '['}{to_json(column)}".encode() for place, column in enumerate(columns)]
    parts[-1] += b"]"
    coder = zstandard.ZstdCompressor(_LEVEL, write_checksum=True).compressobj(sum(map(len, parts)))
    blocks = [coder.compress(part) + coder.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for part in parts]
    return b"".join(blocks) + coder.flush()


def decompress(body: bytes) -> bytes:
    import zstandard

    try:
        return zstandard.decompress(body)
    except (zstandard.ZstdError, MemoryError) as error:
        raise StoreCorrupt("the store is corrupt: a pack cannot be read", "Run: eidos doctor --repair") from error


def events_in(body: bytes) -> PackBlock:
    return {seq: Event(*fields) for seq, *fields in zip(*json.loads(decompress(body)), strict=True)}


def read_pack(store: Store, block: int) -> PackBlock:
    """A block's packed events, without the text of what has been forgotten since."""
    row = store.db.execute("SELECT body FROM packs WHERE block = ?", [block]).fetchone()
    events = events_in(row[0]) if row else {}
    return {seq: one._replace(text=None) if store.forgotten(one.about) else one for seq, one in events.items()}


def write_pack(store: Store, block: int, events: PackBlock) -> None:
    body = compress((seq, *event) for seq, event in sorted(events.items()))
    families = sorted({one.type.partition(".")[0] for one in events.values()})
    scopes = sorted({one.scope for one in events.values()})
    times = [one.occurred_at for one in events.values()]
    row = block, len(events), to_json(families), to_json(scopes), min(times), max(times), body
    store.db.execute("INSERT OR REPLACE INTO packs VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def read_block(store: Store, block: int, families: list[str] | None = None) -> list[tuple[int, Event]]:
    """A block's events, packed or not, in order. `families` are the starts of the types wanted, up to the first dot."""
    where = """seq BETWEEN ?1 AND ?2
        AND (?3 = 'null' OR substr(type, 1, instr(type || '.', '.') - 1) IN (SELECT value FROM json_each(?3)))"""
    events = dict(store.events(where, block * BLOCK, (block + 1) * BLOCK - 1, to_json(families)))
    row = store.db.execute("SELECT families FROM packs WHERE block = ?", [block]).fetchone()
    if row and (wanted := set(json.loads(row[0]) if families is None else families)) & set(json.loads(row[0])):
        events |= {seq: one for seq, one in read_pack(store, block).items() if one.type.partition(".")[0] in wanted}
    return sorted(events.items())


def packed_of_type(
    store: Store, event_type: str, between: tuple[float, float], holding: str = ""
) -> Iterator[tuple[float, int, Event]]:
    """Stream the packed events of a type and a span of time, in order, each after its time and its place.

    A pack in which no value starts with `holding` is passed over.
    """
    query = "SELECT earliest, block FROM packs WHERE instr(families, ?) AND latest >= ? AND earliest <= ? ORDER BY 1"
    needle = to_json(holding)[:-1].encode()
    waiting: list[tuple[float, int, Event]] = []
    for earliest, block in store.db.execute(query, (to_json(event_type.partition(".")[0]), *between)).fetchall():
        while waiting and waiting[0][0] < earliest:
            yield heappop(waiting)
        if needle in decompress(store.db.execute("SELECT body FROM packs WHERE block = ?", [block]).fetchone()[0]):
            for seq, one in read_pack(store, block).items():
                if one.type == event_type and between[0] <= one.occurred_at <= between[1]:
                    heappush(waiting, (one.occurred_at, seq, one))
    yield from sorted(waiting)


def find_packed(store: Store, key: str) -> tuple[int, Event] | None:
    """A packed event and its place. Sync asks for many of one block in a row, so the last block read is kept."""
    row = store.db.execute("SELECT block FROM packed_keys WHERE key = ?", [short_key(key)]).fetchone()
    if row is None:
        return None
    if store.cache.get("pack", (None,))[0] != row[0]:
        store.cache["pack"] = row[0], {one.key: (seq, one) for seq, one in read_pack(store, row[0]).items()}
    found: tuple[int, Event] | None = store.cache["pack"][1].get(key)
    return found


def replace_packed(store: Store, seq: int, event: Event) -> None:
    write_pack(store, seq // BLOCK, read_pack(store, seq // BLOCK) | {seq: event})
    store.cache.pop("pack", None)


def pack_old_events(store: Store) -> Iterator[None]:
    """Pack what was recorded long enough ago, one block a transaction."""
    with store.reading():
        values = store.clock() - PACKED_AFTER, to_json(_oldest_kept(store))
    start = 0
    while True:
        with store.reading():
            query = f"SELECT seq FROM events WHERE seq >= ? AND {_PACKABLE} ORDER BY seq LIMIT 1"
            if (first := store.db.execute(query, (start, *values)).fetchone()) is None:
                return
        block = first[0] // BLOCK
        start = (block + 1) * BLOCK
        with store.writing():
            _pack(store, block, dict(store.events(f"seq >= ? AND seq < ? AND {_PACKABLE}", first[0], start, *values)))
        yield


def erase_packed_texts(store: Store, abouts: list[str]) -> Iterator[bool]:
    """Rewrite each pack that mentions something forgotten. Yields after each one that it rewrote."""
    block, needles = -1, [to_json(about).encode() for about in abouts]
    while True:
        with store.reading():
            row = store.db.execute(
                "SELECT block, body FROM packs WHERE block > ? ORDER BY 1 LIMIT 1", [block]
            ).fetchone()
        if row is None:
            return
        block, content = row[0], decompress(row[1])
        if any(needle in content for needle in needles):
            with store.writing():
                write_pack(store, block, read_pack(store, block))
            yield True


def _pack(store: Store, block: int, events: PackBlock) -> None:
    if events:
        write_pack(store, block, read_pack(store, block) | events)
        keys = [(short_key(one.key), block) for one in events.values()]
        store.db.executemany("INSERT OR IGNORE INTO packed_keys VALUES (?, ?)", keys)
        store.db.executemany("DELETE FROM events WHERE seq = ?", zip(events))
        store.db.executemany("DELETE FROM texts WHERE seq = ?", zip(events))
        store.cache.clear()


def _oldest_kept(store: Store) -> dict[str, float]:
    """For each type that can be packed, when the earliest of its events that must stay occurred."""
    query = "SELECT occurred_at FROM events WHERE type = ? ORDER BY occurred_at DESC LIMIT 1 OFFSET ?"
    stored = store.db.execute("SELECT DISTINCT type FROM events")
    types = [kind for (kind,) in stored if kind == "advice" or projections.find(kind)]
    return {kind: at for kind in types for (at,) in store.db.execute(query, (kind, LATEST_KEPT - 1))}
