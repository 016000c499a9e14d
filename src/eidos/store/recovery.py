"""Setting a corrupt store aside, and taking what can still be read from it into a new one."""

import glob
import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from eidos.core.errors import BadInput, StoreCorrupt, StoreError
from eidos.core.events import Event
from eidos.store.exchange import append_whole
from eidos.store.log import Store
from eidos.store.pages import rows_in

# Of a store's own values, its id and the user's approvals are kept. A cursor would skip what was lost.
_KEPT = ("origin", "rewrites.")
_EVENT_ROW = (type(None), str, str, int | float, str, str, str, int, int | float, str)
_GARBLED = """SELECT 1 FROM events LEFT JOIN texts USING (seq)
    WHERE NOT json_valid(data) OR NOT json_valid(coalesce(body, '{}'))"""


class Recovery(NamedTuple):
    set_aside: str
    events: int


class _Remains(NamedTuple):
    """Events and texts are by their place in the log."""

    events: dict[int, list[Any]]
    texts: dict[tuple[int, str], str]
    seen: list[int]
    local: dict[str, str]


def check_pages(store: Store) -> None:
    """Read the whole file. Ordinary use meets damage only in the pages that it needs."""
    try:
        with store.reading():
            (verdict,) = store.db.execute("PRAGMA quick_check(1)").fetchone()
            if store.db.execute(_GARBLED).fetchone():
                verdict = "an event is garbled"
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        cause = " ".join(verdict.split())
        raise StoreCorrupt(f"the store {store.path} is corrupt: {cause}", "Run: eidos doctor --repair")


def repair(path: str) -> list[Recovery]:
    """A sound store is left alone. A repair that was cut short is finished."""
    try:
        with closing(Store(path)) as store:
            check_pages(store)
    except StoreCorrupt:
        _set_aside(path)
    with closing(Store(path)) as store, store.writing():
        done = store.local("recovered", [])
        files = sorted(glob.glob(f"{glob.escape(path)}.corrupt-*Z"))
        store.set_local("recovered", [os.path.basename(file) for file in files])
        return [_recover(file, store) for file in files if os.path.basename(file) not in done]


def _set_aside(path: str) -> None:
    at = time.time()
    while os.path.exists(aside := time.strftime(f"{path.replace('%', '%%')}.corrupt-%Y%m%dT%H%M%SZ", time.gmtime(at))):
        at += 1
    try:
        for ending in ("-wal", "-shm", ""):  # The main file goes last, so that no new store meets the old side files.
            if os.path.exists(path + ending):
                os.rename(path + ending, aside + ending)
    except OSError as error:
        raise StoreError(f"cannot set {path} aside: {error.strerror}", "Close the agents, then try again.") from error


def _recover(file: str, store: Store) -> Recovery:
    remains = _read(file)
    store.db.executemany("INSERT OR REPLACE INTO local VALUES (?, ?)", remains.local.items())
    store.db.executemany("INSERT OR IGNORE INTO seen VALUES (?)", ([moment] for moment in remains.seen))
    store.cache.clear()
    return Recovery(file, sum(_append(store, event) for event in _events(remains)))


def _read(file: str) -> _Remains:
    """With no schema to go by, a row's table is known by the row's shape."""
    remains = _Remains({}, {}, [], {})
    for rowid, row in rows_in(file):
        match rowid, row:
            case int(seq), _ if len(row) == len(_EVENT_ROW) and all(map(isinstance, row, _EVENT_ROW)):
                remains.events[seq] = row[1:]
            case int(seq), [None, str(about), str(body)]:
                remains.texts[seq, about] = body
            case int(moment), [None]:
                remains.seen.append(moment)
            case None, [str(name), str(value)] if name.startswith(_KEPT) and _parsed(value) is not None:
                remains.local[name] = value
    return remains


def _events(remains: _Remains) -> Iterator[Event]:
    for seq, (key, kind, at, scope, data, about, *rest) in sorted(remains.events.items()):
        fields, text = _parsed(data), _parsed(remains.texts.get((seq, about), ""))
        if isinstance(fields, dict):
            yield Event(key, kind, float(at), scope, fields, text if isinstance(text, dict) else None, about, *rest)


def _append(store: Store, event: Event) -> bool:
    """An event that was damaged in a way that still parses must not stop the others."""
    try:
        append_whole(store, event)
    except BadInput:
        return False
    return True


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None
