"""Redacting again what is already stored, after a release that recognises more secrets."""

import json
import time
from collections.abc import Iterator

from eidos.core.events import Event
from eidos.core.text import redact, redact_all
from eidos.store import packs, rebuilding
from eidos.store.log import LONGEST_TRANSACTION, TRACES, Store, to_json
from eidos.store.queries.events import last_seq

_PLACE = "upkeep.cleaning"  # The table being cleaned, and the last block or row that is clean.
_DOCUMENTS = {"steps": "item", "notes": "body"}
_TABLES = ("events", *_DOCUMENTS)
_ROWS_AT_ONCE = 20


def start(store: Store) -> None:
    store.set_local(_PLACE, [_TABLES[0], -1])


def clean(store: Store) -> Iterator[None]:
    """Carry on from the stored place, yielding after each short transaction."""
    while True:
        with store.writing():
            place, deadline = store.local(_PLACE), time.monotonic() + LONGEST_TRANSACTION
            if not place:
                return
            while (place := _clean_some(store, *place)) and time.monotonic() < deadline:
                pass
            store.set_local(_PLACE, place)
        yield


def rewrite(store: Store, seq: int, event: Event) -> None:
    """Put a redacted version of an event in place of the stored one, and have its projection built again."""
    event = redacted(event)
    update = "UPDATE events SET (occurred_at, scope, data, version, recorded_at, origin) = (?, ?, ?, ?, ?, ?)"
    values = event.occurred_at, event.scope, to_json(event.data), *event[7:], seq
    if not store.db.execute(f"{update} WHERE seq = ?", values).rowcount:
        packs.replace_packed(store, seq, event)
    elif event.text:
        store.db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (seq, event.about, to_json(event.text)))
    rebuilding.start_for(store, event.type)


def redacted(event: Event) -> Event:
    return event._replace(scope=redact(event.scope), data=redact_all(event.data), text=redact_all(event.text))


def _clean_some(store: Store, table: str, after: int) -> tuple[str, int] | None:
    """Returns the place reached, or None at the end of the last table."""
    reached = _clean_block(store, after + 1) if table == "events" else _clean_rows(store, table, after)
    if reached is not None:
        return table, reached
    return next(((later, -1) for later in _TABLES[_TABLES.index(table) + 1 :]), None)


def _clean_block(store: Store, block: int) -> int | None:
    if block * packs.BLOCK > last_seq(store):
        return None
    for seq, event in packs.read_block(store, block):
        if redacted(event) != event:
            rewrite(store, seq, event)
            store.set_local(TRACES, True)
    return block


def _clean_rows(store: Store, table: str, after: int) -> int | None:
    column = _DOCUMENTS[table]
    query = f"SELECT rowid, {column} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_ROWS_AT_ONCE}"
    rowid = None
    for rowid, stored in store.db.execute(query, [after]).fetchall():
        if (document := redact_all(before := json.loads(stored))) != before:
            store.db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (to_json(document), rowid))
            store.set_local(TRACES, True)
    return rowid
