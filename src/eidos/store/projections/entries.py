"""Entries: small documents where the latest version wins, such as a rule or a set of learned weights.

Every version stays in the log, as an event of type `entry.<kind>`.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from eidos.core.events import Event
from eidos.store.log import Store, to_json

TABLES = {
    "entries": (
        """CREATE TABLE entries (
            kind TEXT NOT NULL, scope TEXT NOT NULL, id TEXT NOT NULL, data TEXT NOT NULL, text TEXT NOT NULL,
            at REAL NOT NULL, origin TEXT NOT NULL, about TEXT NOT NULL, key TEXT NOT NULL,
            PRIMARY KEY (kind, scope, id))""",
        "CREATE INDEX entries_by_about ON entries (about)",
    )
}


class Entry(NamedTuple):
    """A value that a source stores by kind, scope and id.

    `data` is permanent and holds no free text. `text` is erased when the entry's `id` is forgotten.
    """

    kind: str
    scope: str
    id: str
    data: Mapping[str, Any]
    text: Mapping[str, Any] = {}
    at: float = 0.0
    origin: str = ""


def entry_event(key: str, entry: Entry, at: float) -> Event:
    return Event(
        key, f"entry.{entry.kind}", at, entry.scope, {"id": entry.id, "value": entry.data}, entry.text, entry.id
    )


def find_entries(store: Store, kind: str, scope: str | None = None, id: str | None = None) -> list[Entry]:
    given = {name: value for name, value in (("kind", kind), ("scope", scope), ("id", id)) if value is not None}
    where = " AND ".join(f"{name} = :{name}" for name in given)
    rows = store.db.execute(
        f"SELECT scope, id, data, text, at, origin FROM entries WHERE {where} ORDER BY scope, id", given
    )
    return [Entry(kind, row[0], row[1], json.loads(row[2]), json.loads(row[3]), row[4], row[5]) for row in rows]


def apply(store: Store, event: Event) -> None:
    kind = event.type.partition(".")[2]
    documents = to_json(event.data["value"]), to_json(event.text or {})
    store.db.execute(
        """INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, scope, id) DO UPDATE
        SET (data, text, at, origin, key) = (excluded.data, excluded.text, excluded.at, excluded.origin, excluded.key)
        WHERE (excluded.at, excluded.key) > (at, key)""",
        (kind, event.scope, event.data["id"], *documents, event.occurred_at, event.origin, event.about, event.key),
    )
    store.cache.pop(("entries", kind), None)


def forget(store: Store, about: str) -> None:
    store.db.execute("DELETE FROM entries WHERE about = ?", [about])
