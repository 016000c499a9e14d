"""The append-only event log. It is the truth; every other shared table is a projection of it."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from threading import RLock
from types import TracebackType
from typing import Any

from eidos.core.errors import StoreError
from eidos.core.events import VERSION, Event
from eidos.store import projections
from eidos.store.database import IN_MEMORY, RETRY_AFTER, begin, connect, explain, in_bulk, scrub
from eidos.store.migrations import MIGRATIONS

_EVENTS = """SELECT seq, key, type, occurred_at, scope, data, body, events.about, version, recorded_at, origin
    FROM events LEFT JOIN texts USING (seq)"""

BUILT, BUILDING = "projections.built", "projections.building"
LONGEST_TRANSACTION = 0.1  # seconds, for one step of a long job
PAUSE = 3 * RETRY_AFTER  # SQLite has no queue for its lock, so a waiting hook needs a gap to get in.

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, allow_nan=False).encode


class Store:
    """One connection, safe to share between threads when it is used inside `reading()` or `writing()`.

    `cache` is for anything derived from the tables. It is emptied whenever they may have changed behind our back;
    a projection drops the entries that its own events outdate.

    Opening finishes any projection that is being built. A hook cannot wait for that, and passes `hurried`.
    """

    def __init__(
        self,
        path: str = IN_MEMORY,
        timeout: float = 10.0,
        clock: Callable[[], float] = time.time,
        *,
        hurried: bool = False,
    ) -> None:
        self.path, self.clock = path, clock
        self.cache: dict[Any, Any] = {}
        self._lock = RLock()
        self._timeout = timeout
        self._data_version = -1
        self._erased = False
        try:
            self.db = connect(path, timeout)
        except sqlite3.Error as error:
            raise explain(error, path) from error
        try:
            if not self._is_current():
                self._migrate()
                self._finish_building(hurried)
        except BaseException:
            self.db.close()
            raise

    def reading(self) -> "_Transaction":
        """A consistent view. It never waits for a writer."""
        return _Transaction(self, "BEGIN")

    def writing(self) -> "_Transaction":
        """A transaction that holds the write lock. Inside another, it joins that one."""
        return _Transaction(self, "BEGIN IMMEDIATE")

    def in_bulk(self) -> AbstractContextManager[None]:
        """Settings that suit a long job, until the block ends."""
        return in_bulk(self.db)

    def close(self) -> None:
        with self._lock:
            self.db.close()

    def append(self, event: Event) -> bool:
        """Redact, store and project an event, inside `writing()`. False if the log has it already."""
        from eidos.core.text import redact_all

        key, kind, at, scope, data, text, about, version, recorded_at, origin = event
        safe = redact_all(scope), redact_all(data), text and redact_all(text)
        event = Event(key, kind, at, *safe, about, version, recorded_at or self.clock(), origin or self.origin)
        row = (*event[:4], to_json(event.data), *event[6:])
        cursor = self.db.execute("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        if not cursor.rowcount:
            return False
        if event.type == "forget":
            self._erase(event.data["about"])
        elif not self.forgotten(event.about):
            if event.text:
                self.db.execute(
                    "INSERT INTO texts VALUES (?, ?, ?)", (cursor.lastrowid, event.about, to_json(event.text))
                )
            self._project(event)
        return True

    def events(
        self, where: str = "1", *values: object, order: str = "seq", limit: int = -1
    ) -> Iterator[tuple[int, Event]]:
        """Stream events with their place in this store's log. `where` and `order` are SQL, never a user's text."""
        for seq, key, kind, at, scope, data, body, *rest in self.db.execute(
            f"{_EVENTS} WHERE {where} ORDER BY {order} LIMIT ?", (*values, limit)
        ):
            yield seq, Event(key, kind, at, scope, json.loads(data), json.loads(body) if body else None, *rest)

    def forgotten(self, about: str) -> bool:
        if self.db.in_transaction and not self._has_tombstones():
            return False
        return bool(about and self.db.execute("SELECT 1 FROM tombstones WHERE about = ?", [about]).fetchone())

    def rebuild(self) -> int:
        """Recreate every projection from the log alone, and return how many events there are to project."""
        from eidos.store import rebuilding

        with self.writing():
            rebuilding.start(self, projections.VERSIONS)
        self._finish_building()
        with self.reading():
            query = "SELECT count(*) FROM events WHERE about NOT IN (SELECT about FROM tombstones)"
            return int(self.db.execute(query).fetchone()[0])

    @property
    def origin(self) -> str:
        """This store's id."""
        if "origin" not in self.cache:
            self.cache["origin"] = self.local("origin")
        return str(self.cache["origin"])

    def local(self, name: str, default: Any = None) -> Any:
        """A value that belongs to this machine alone, such as a cursor or a user's approval."""
        row = self.db.execute("SELECT value FROM local WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set_local(self, name: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO local VALUES (?, ?)", (name, to_json(value)))

    def _has_tombstones(self) -> bool:
        """Most stores have none, and every event asks."""
        if "tombstones" not in self.cache:
            self.cache["tombstones"] = self.db.execute("SELECT 1 FROM tombstones LIMIT 1").fetchone()
        return bool(self.cache["tombstones"])

    def _project(self, event: Event) -> None:
        """An event of an unknown type or a later version is kept and passed on, and changes no table."""
        if event.version <= VERSION and (projection := projections.find(event.type)):
            projection.apply(self, event)

    def _erase(self, about: str) -> None:
        from eidos.store import rebuilding

        rebuilding.restart(self)
        self.db.execute("INSERT OR IGNORE INTO tombstones VALUES (?)", [about])
        for projection in projections.every():
            projection.forget(self, about)
        self._erased |= self.db.execute("DELETE FROM texts WHERE about = ?", [about]).rowcount > 0
        self.cache.clear()

    def _is_current(self) -> bool:
        with self.reading():
            if self._format() < len(MIGRATIONS):
                return False
            return self.local(BUILT) == projections.VERSIONS and not self.local(BUILDING)

    def _migrate(self) -> None:
        with self.reading():
            if self._format() == len(MIGRATIONS) and self.local(BUILT) == projections.VERSIONS:
                return
        from eidos.store import rebuilding

        with self.writing():
            pending = MIGRATIONS[self._format() :]  # Read again: another process may have won the race.
            for migration in pending:
                migration(self.db)
            if pending or self.local(BUILT) != projections.VERSIONS:
                rebuilding.adopt_projections(self)
                self.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _finish_building(self, hurried: bool = False) -> None:
        if hurried:
            return
        from eidos.store import rebuilding

        while rebuilding.step(self, LONGEST_TRANSACTION):
            time.sleep(0 if self.path == IN_MEMORY else PAUSE)

    def _format(self) -> int:
        (found,) = self.db.execute("PRAGMA user_version").fetchone()
        if found > len(MIGRATIONS):
            message = f"the store {self.path} has format {found}, newer than this Eidos's {len(MIGRATIONS)}"
            raise StoreError(message, "Upgrade Eidos. The store was not changed.")
        return int(found)

    def _begin(self, statement: str) -> None:
        begin(self.db, self.path, statement, self._timeout)
        (version,) = self.db.execute("PRAGMA data_version").fetchone()
        if version != self._data_version:
            self._data_version = version
            self.cache.clear()

    def _commit(self) -> None:
        self.db.execute("COMMIT")
        if self._erased:
            self._erased = False
            scrub(self.db)

    def _abandon(self) -> None:
        self.cache.clear()
        self.db.rollback()


class _Transaction:
    """Written out, because importing contextlib's decorator costs a hook more than this class does."""

    def __init__(self, store: Store, begin: str) -> None:
        self._store, self._begin = store, begin
        self._outermost = False

    def __enter__(self) -> Store:
        self._store._lock.acquire()
        try:
            self._outermost = not self._store.db.in_transaction
            if self._outermost:
                self._store._begin(self._begin)
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise
        return self._store

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        store = self._store
        try:
            if self._outermost and error is None:
                try:
                    store._commit()
                except sqlite3.Error as failure:
                    error = failure
            if self._outermost and error is not None:
                store._abandon()
        finally:
            store._lock.release()
        if isinstance(error, sqlite3.Error):
            explained = explain(error, store.path)
            if explained is not error:
                raise explained from error
            if kind is None:
                raise error
