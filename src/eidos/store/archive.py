"""Old, settled predictions of sessions, moved out of their table into compressed batches.

What the loop reads stays in the table: everything open or recent, each subject's window of scores, the scores that
weights are learned from, and the user's own. A report over all time reads inside `whole_table`. A batch goes back into
the table when something is about to change one of its rows.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from eidos.core.confidence import WINDOW
from eidos.core.events import key_in, ulid
from eidos.core.predictions import LIFETIME
from eidos.core.times import DAY
from eidos.store.log import Store, to_json
from eidos.store.packs import compress, decompress
from eidos.store.projections.predictions import COLUMNS, TABLES

ARCHIVED_AFTER = 14 * DAY
BATCH = 400
_CREATED_AT, _SESSION, _ABOUT = map(COLUMNS.index, ("created_at", "session", "about"))
RECENT_SESSIONS, RECENT_PREDICTIONS = 1_000, 10_000  # The fewer of these stay.
# Weights are learned from the predictions that have signs: from all their scores, and from the last month's rows.
# While its event is unpacked, it was recorded lately: by a replay of old sessions, which may be repeated with outcomes.
_ARCHIVABLE = f"""max(created_at, coalesce(observed_at, expires_at - {ARCHIVED_AFTER})) < :before
    AND (json_extract(details, '$.signs') IS NULL OR created_at < :before + {ARCHIVED_AFTER - LIFETIME - DAY})
    AND NOT EXISTS (SELECT 1 FROM events WHERE events.key = old.key) AND observer IS NOT 'user'
    AND (NOT counted OR json_extract(details, '$.signs') IS NULL AND observed_at < (
        SELECT observed_at FROM predictions WHERE counted AND pool = old.pool
        ORDER BY observed_at DESC LIMIT 1 OFFSET {WINDOW - 1}))"""


def archive_old_predictions(store: Store) -> Iterator[None]:
    """Archive what is old enough, one batch a transaction."""
    with store.reading():
        values = {"before": min(store.clock() - ARCHIVED_AFTER, _start_of_recent(store)), "start": ""}
    while True:
        with store.reading():  # Finding them may take long, and needs no lock.
            query = f"SELECT session, key FROM predictions AS old WHERE session >= :start AND {_ARCHIVABLE}"
            found = store.db.execute(f"{query} ORDER BY session LIMIT {BATCH}", values).fetchall()
        if not found:
            return
        with store.writing():
            query = f"""SELECT rowid, * FROM predictions AS old
                WHERE key IN (SELECT value FROM json_each(:keys)) AND {_ARCHIVABLE} ORDER BY session, id"""
            rows = store.db.execute(query, values | {"keys": to_json([key for _, key in found])}).fetchall()
            _add_batch(store, [row[1:] for row in rows])
            store.db.executemany("DELETE FROM predictions WHERE rowid = ?", [row[:1] for row in rows])
        values["start"] = found[-1][0]
        yield


def archived_rows(store: Store, session: str) -> list[Any]:
    """A session's archived predictions, as rows of their table."""
    batches = store.db.execute("SELECT batch FROM archived_sessions WHERE session = ?", [session]).fetchall()
    return [row for (batch,) in batches for row in _rows(store, batch) if row[_SESSION] == session]


def restore_session(store: Store, session: str) -> None:
    """Put a session's archived predictions back into the table, inside `writing()`."""
    for (batch,) in store.db.execute("SELECT batch FROM archived_sessions WHERE session = ?", [session]).fetchall():
        _insert(store, _take_batch(store, batch))


def restore_mentioning(store: Store, value: str) -> None:
    """Put back every batch that holds this id, key or pool, inside `writing()`."""
    for batch in _mentioning(store, [value]):
        _insert(store, _take_batch(store, batch))


def erase_archived(store: Store, abouts: list[str]) -> Iterator[bool]:
    """Rewrite each batch that mentions something forgotten. Yields after each."""
    with store.reading():
        batches = _mentioning(store, abouts)
    for batch in batches:
        with store.writing():
            _add_batch(store, _take_batch(store, batch))
        yield True


@contextmanager
def whole_table(store: Store) -> Iterator[Store]:
    """Read with a temporary copy of `predictions` that holds the archived ones too, and hides the real table."""
    with store.reading():
        batches = [batch for (batch,) in store.db.execute("SELECT batch FROM archived_predictions")]
        if not batches or store.db.execute("SELECT 1 FROM sqlite_temp_master WHERE name = 'predictions'").fetchone():
            yield store
            return
        create, *indexes = TABLES["predictions"]
        store.db.execute("SAVEPOINT whole")
        try:
            store.db.execute(create.replace("CREATE", "CREATE TEMP", 1))
            for batch in batches:
                _insert(store, _rows(store, batch))
            store.db.execute("INSERT INTO temp.predictions SELECT * FROM main.predictions")
            for index in indexes:
                store.db.execute(index)
            yield store
        finally:
            if store.db.in_transaction:
                store.db.execute("ROLLBACK TO whole")
                store.db.execute("RELEASE whole")


def _start_of_recent(store: Store) -> float:
    row = store.db.execute(
        """SELECT max(coalesce((SELECT started_at FROM sessions ORDER BY started_at DESC LIMIT 1 OFFSET ?), -1),
        coalesce((SELECT created_at FROM predictions ORDER BY id DESC LIMIT 1 OFFSET ?), -1))""",
        (RECENT_SESSIONS - 1, RECENT_PREDICTIONS - 1),
    ).fetchone()
    return float(row[0])


def _add_batch(store: Store, rows: list[Any]) -> None:
    """Archive some rows as one batch. A row's id is left out, since its time and its key give it."""
    if rows:
        body = compress(row[1:] for row in rows)
        batch = store.db.execute("INSERT INTO archived_predictions VALUES (NULL, ?)", [body]).lastrowid
        sessions = [(session, batch) for session, _ in groupby(row[_SESSION] for row in rows)]
        store.db.executemany("INSERT INTO archived_sessions VALUES (?, ?)", sessions)
        store.cache.clear()


def _take_batch(store: Store, batch: int) -> list[Any]:
    sessions = {(row[_SESSION], batch) for row in _rows(store, batch, forgotten_too=True)}
    rows = _rows(store, batch)
    store.db.execute("DELETE FROM archived_predictions WHERE batch = ?", [batch])
    store.db.executemany("DELETE FROM archived_sessions WHERE (session, batch) = (?, ?)", sessions)
    store.cache.clear()
    return rows


def _rows(store: Store, batch: int, forgotten_too: bool = False) -> list[Any]:
    found = store.db.execute("SELECT body FROM archived_predictions WHERE batch = ?", [batch]).fetchone()
    columns = json.loads(decompress(found[0]))[1 - len(COLUMNS) :] if found else ()  # Format 2 kept the id too.
    rows = ((ulid(row[_CREATED_AT - 1], row[0]), *row) for row in zip(*columns, strict=True))
    return [row for row in rows if forgotten_too or not store.forgotten(row[_ABOUT])]


def _insert(store: Store, rows: list[Any]) -> None:
    if rows:
        store.db.executemany(f"INSERT INTO predictions VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _mentioning(store: Store, values: list[str]) -> list[int]:
    needles = [to_json(value).encode() for value in values]
    needles += [f'"{start}'.encode() for value in values if (start := key_in(value))]
    contents = ((batch, decompress(body)) for batch, body in store.db.execute("SELECT * FROM archived_predictions"))
    return [batch for batch, content in contents if any(needle in content for needle in needles)]
