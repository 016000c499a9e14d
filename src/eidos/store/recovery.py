"""Setting a corrupt store aside, and taking what can still be read from it into a new one."""

import glob
import json
import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

from eidos.core.errors import BadInput, StoreCorrupt, StoreError
from eidos.core.events import Event, key_of
from eidos.store.exchange import append_whole
from eidos.store.log import Store, short_key, to_json
from eidos.store.packs import decompress, events_in
from eidos.store.queries.gaps import ANY_THREAD, note_gap
from eidos.store.salvage import rows_in

# Of a store's own values, its id, the user's approvals and joined projects are kept. A cursor would skip what was lost.
_KEPT = ("origin", "rewrites.", "projects.")
_EVENT_ROW = (type(None), str, str, int | float, str, str, str, int, int | float, str)
_REMAINS = """
    CREATE TABLE events (seq INTEGER PRIMARY KEY, key, type, at, scope, data, about, version, recorded_at, origin);
    CREATE TABLE texts (seq INTEGER PRIMARY KEY, about, body);
    CREATE TABLE keys (key INTEGER PRIMARY KEY, seq);
    CREATE TABLE threads (key INTEGER PRIMARY KEY);
    CREATE INDEX events_by_key ON events (key);
    CREATE TABLE seen_folded (bucket INTEGER PRIMARY KEY, size, marks);
    CREATE TABLE seen (moment INTEGER PRIMARY KEY);
    CREATE TABLE local (name PRIMARY KEY, value);"""
_is_key = re.compile("[0-9a-f]{32}").fullmatch
_LOSS = "repair.loss"
_ALWAYS_WORDED = ("prediction", "advice", "lesson.defined", "memory.added")
_GARBLED = """SELECT 1 FROM events LEFT JOIN texts USING (seq)
    WHERE NOT json_valid(data) OR NOT json_valid(coalesce(body, '{}'))"""


class Salvage(NamedTuple):
    set_aside: str
    events: int


class RepairLoss(NamedTuple):
    """What a repair could not recover.

    `lost` counts the events known to be gone, and `wordless` those that came back without their text.
    """

    at: float
    lost: int
    wordless: int


def check_pages(store: Store) -> None:
    """Read the whole file. Ordinary use meets damage only in the pages that it needs."""
    try:
        with store.reading():
            (verdict,) = store.db.execute("PRAGMA integrity_check(1)").fetchone()
            if store.db.execute(_GARBLED).fetchone():
                verdict = "an event is garbled"
            for (body,) in store.db.execute("SELECT body FROM packs UNION ALL SELECT body FROM archived_predictions"):
                decompress(body)
            _read_every_row(store)
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        cause = " ".join(verdict.split())
        raise StoreCorrupt(f"the store {store.path} is corrupt: {cause}", "Run: eidos doctor --repair")


def _read_every_row(store: Store) -> None:
    """SQLite checks how rows are laid out, and not what they hold. Garbled text shows only when it is decoded."""
    for (table,) in store.db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").fetchall():
        for _ in store.db.execute(f'SELECT * FROM "{table}"'):
            pass


def last_loss(store: Store) -> RepairLoss | None:
    """What the latest repair that lost anything could not recover."""
    return RepairLoss(*found) if (found := store.local(_LOSS)) else None


def repair(path: str) -> list[Salvage]:
    """Set a corrupt store aside, and recover its events into a new one.

    A sound store is left alone. A repair that was cut short is finished.
    """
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


def _recover(file: str, store: Store) -> Salvage:
    """Copy what can be read of a damaged file into a new store.

    Where events were lost, the marks of what was seen are left behind, so that a replay can bring them back.
    """
    with tempfile.TemporaryDirectory(dir=os.path.dirname(file)) as folder, closing(_read(file, folder)) as remains:
        store.db.executemany("INSERT OR REPLACE INTO local VALUES (?, ?)", remains.execute("SELECT * FROM local"))
        store.cache.clear()
        events = wordless = 0
        for event in _events(remains):
            lacks_text = event.type in _ALWAYS_WORDED and not event.text and event.origin == store.origin
            lacks_text = lacks_text and not _is_forgotten(remains, event.about)
            # A lesson is nothing without its text, and its key would keep a replay from defining it again.
            if not (lacks_text and event.type == "lesson.defined") and _append(store, event):
                events, wordless = events + 1, wordless + lacks_text
        lost = _count_known(remains) - events
        for table, columns in () if lost else (("seen", "?"), ("seen_folded", "?, ?, ?")):
            marks = remains.execute(f"SELECT * FROM {table}")
            store.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({columns})", marks)
    store.cache.clear()
    note_gap(store, ANY_THREAD, store.clock(), "repaired")  # Raw steps are not recovered.
    if lost or wordless or not events:
        store.set_local(_LOSS, [store.clock(), lost, wordless])
    return Salvage(file, events)


def _read(file: str, folder: str) -> sqlite3.Connection:
    """Sort the rows that can be read into a scratch database. With no schema, a row's table is known by its shape."""
    remains = sqlite3.connect(os.path.join(folder, "remains"))
    remains.executescript(_REMAINS)
    for rowid, row in rows_in(file, folder):
        table, values = "", [rowid, *row[1:]]
        match rowid, row:
            case int(), _ if len(row) == len(_EVENT_ROW) and all(map(isinstance, row, _EVENT_ROW)):
                table = "events"
            case int(), [None, str(), str()]:
                table = "texts"
            case int(), [None, int(), str(), str(), _, _, bytes(body)]:
                _unpack(remains, body)
            case int(), [None, int()]:  # A packed event's key, which tells that it is lost if its pack is.
                table, values = "keys", [rowid, None]
            case int(), [None, int(size), bytes(marks)] if size == len(marks):
                table = "seen_folded"
            case int(), []:
                table = "seen"
            case None, [str(name), str(value)] if name.startswith(_KEPT) and _parsed(value) is not None:
                table, values = "local", row
            case None, [str(key), int(seq)] if _is_key(key):  # The index of keys knows what is lost.
                table, values = "keys", [short_key(key), seq]
            case int(), [None, str(key), int() | float(), str()] | [str(key), int() | float(), str()] if _is_key(key):
                table, values = "threads", [short_key(key)]  # Of steps and notes, whose indexes look the same.
        if table:
            remains.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
    return remains


def _count_known(remains: sqlite3.Connection) -> int:
    """How many events the file is known to have held: those that were read, and those that only an index names."""
    read = remains.execute("SELECT key FROM events")
    remains.executemany("DELETE FROM keys WHERE key = ?", ([short_key(key)] for (key,) in read if _is_key(key)))
    query = """SELECT count(*) + (SELECT count(*) FROM events) FROM keys
        WHERE key NOT IN threads AND NOT EXISTS (SELECT 1 FROM events WHERE seq = keys.seq)"""
    return int(remains.execute(query).fetchone()[0])


def _unpack(remains: sqlite3.Connection, body: bytes) -> None:
    with suppress(StoreCorrupt):
        for seq, one in events_in(body).items():
            row = seq, *one[:4], to_json(one.data), *one[6:]
            remains.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            remains.execute("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", (seq, one.about, to_json(one.text)))


def _events(remains: sqlite3.Connection) -> Iterator[Event]:
    query = "SELECT events.*, body FROM events LEFT JOIN texts USING (seq, about) ORDER BY seq"
    for _, key, kind, at, scope, data, *rest, body in remains.execute(query):
        fields, text = _parsed(data), _parsed(body or "")
        if isinstance(fields, dict):
            yield Event(key, kind, float(at), scope, fields, text if isinstance(text, dict) else None, *rest)


def _is_forgotten(remains: sqlite3.Connection, about: str) -> bool:
    return bool(remains.execute("SELECT 1 FROM events WHERE key = ?", [key_of("forget", about)]).fetchone())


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
