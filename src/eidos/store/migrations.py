"""The store's format, as an append-only list of steps. A store's `user_version` is how many it has had.

A step may run inside a hook, so it must be quick however large the store is. A changed projection needs only
an empty one: see `projections/__init__.py`.
"""

import sqlite3
from collections.abc import Callable

from eidos.core.events import fresh_key

FORMAT_1_ENDED = "format 1 ended"  # A local value: when an upgraded store last recorded an event in that format.


def _first_format(db: sqlite3.Connection) -> None:
    for statement in (
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, type TEXT NOT NULL,
            occurred_at REAL NOT NULL, scope TEXT NOT NULL, data TEXT NOT NULL, about TEXT NOT NULL,
            version INTEGER NOT NULL, recorded_at REAL NOT NULL, origin TEXT NOT NULL)""",
        "CREATE INDEX events_by_type ON events (type, occurred_at)",
        "CREATE TABLE texts (seq INTEGER PRIMARY KEY, about TEXT NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX texts_by_about ON texts (about)",
        "CREATE TABLE tombstones (about TEXT PRIMARY KEY) WITHOUT ROWID",
        # The rest is this machine's own: it is neither exported nor synced.
        "CREATE TABLE local (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE seen (moment INTEGER PRIMARY KEY)",
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY, thread TEXT NOT NULL, recorded_at REAL NOT NULL, item TEXT NOT NULL)""",
        "CREATE INDEX steps_by_thread ON steps (thread)",
        "CREATE TABLE notes (thread TEXT PRIMARY KEY, recorded_at REAL NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX notes_by_age ON notes (recorded_at)",
    ):
        db.execute(statement)
    db.execute("INSERT INTO local VALUES ('origin', ?)", [f'"{fresh_key()[:16]}"'])


def _second_format(db: sqlite3.Connection) -> None:
    """Old events are packed, and gaps in a record are noted."""
    for statement in (
        "DROP INDEX texts_by_about",  # Every event paid for it, and only a forget used it.
        """CREATE TABLE packs (
            block INTEGER PRIMARY KEY, events INTEGER NOT NULL, families TEXT NOT NULL, scopes TEXT NOT NULL,
            earliest REAL NOT NULL, latest REAL NOT NULL, body BLOB NOT NULL)""",
        "CREATE TABLE seen_folded (bucket INTEGER PRIMARY KEY, size INTEGER NOT NULL, marks BLOB NOT NULL)",
        "CREATE TABLE packed_keys (key INTEGER PRIMARY KEY, block INTEGER NOT NULL)",
        """CREATE TABLE gaps (
            thread TEXT NOT NULL, cause TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (thread, cause)) WITHOUT ROWID""",
    ):
        db.execute(statement)
    last = db.execute("SELECT recorded_at FROM events WHERE type = 'session' ORDER BY 1 DESC LIMIT 1").fetchone()
    if last:
        db.execute("INSERT INTO local VALUES (?, ?)", (FORMAT_1_ENDED, repr(last[0])))


def _third_format(db: sqlite3.Connection) -> None:
    """Lessons' marks are narrower, and archived predictions leave out their ids. Older archives still read."""


MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (_first_format, _second_format, _third_format)
