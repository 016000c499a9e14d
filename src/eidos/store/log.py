"""The append-only event log. It is the truth; every other shared table is a projection of it."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from types import TracebackType
from typing import Any

from eidos.core.errors import StoreBusy, StoreError
from eidos.core.events import VERSION, Event
from eidos.core.text import REDACTION_VERSION, redact_all
from eidos.store import projections
from eidos.store.database import IN_MEMORY, RETRY_AFTER, begin, connect, explain, in_bulk
from eidos.store.migrations import MIGRATIONS

_EVENTS = """SELECT seq, key, type, occurred_at, scope, data, body, events.about, version, recorded_at, origin
    FROM events LEFT JOIN texts USING (seq)"""

LONGEST_TRANSACTION = 0.1  # seconds, for one step of a long job
PAUSE = 3 * RETRY_AFTER  # SQLite has no queue for its lock, so a waiting hook needs a gap to get in.
VERSIONS = {**projections.VERSIONS, "redaction": REDACTION_VERSION}
# Local values: the versions that the tables were made for, whether a job must end before they can be trusted, what
# packs may still hold of forgotten things, whether the file may hold traces of erased text, and when upkeep last ran.
VERSIONS_FOUND, UNFINISHED = "upkeep.versions", "upkeep.unfinished"
ERASING, TRACES, UPKEPT_AT = "upkeep.erasing", "upkeep.traces", "upkeep.at"
JOINED = "projects.joined"
_UPKEEP_EVERY = 86_400.0
_LEAST_WAIT = 0.05

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, allow_nan=False).encode


def short_key(key: str) -> int:
    """The first 60 bits of a key, as a number that SQLite can use as a row's id."""
    return int(key[:15], 16)


class Store:
    """One connection, safe to share between threads when it is used inside `reading()` or `writing()`.

    `cache` is for anything derived from the tables. It is emptied whenever they may have changed behind our back;
    a projection drops the entries that its own events outdate.

    Opening finishes a migration's work, and a forget waits until no trace is left. A hook can wait for neither: it
    passes `hurried`, and starts upkeep if `upkeep_is_due`.
    Its `timeout` is then for all its waits together. Such a store is for one thread.
    `on_migration` is told the number of events before a migration's work begins.
    """

    def __init__(
        self,
        path: str = IN_MEMORY,
        timeout: float = 10.0,
        clock: Callable[[], float] = time.time,
        *,
        hurried: bool = False,
        on_migration: Callable[[int], None] | None = None,
    ) -> None:
        self.path, self.clock = path, clock
        self.cache: dict[Any, Any] = {}
        self.to_json: Callable[[Any], str] = to_json  # For an event's redacted parts.
        self._lock = nullcontext() if hurried else _new_lock()
        self._timeout = timeout
        self._data_version = -1
        self._hurried, self._has_forgotten = hurried, False
        self.upkeep_is_due = False
        try:
            self.db = connect(path, timeout)
        except sqlite3.Error as error:
            raise explain(error, path) from error
        try:
            self._bring_up_to_date(on_migration)
        except BaseException:
            self.db.close()
            raise

    def reading(self, whole: bool = False) -> AbstractContextManager["Store"]:
        """A consistent view. It never waits for a writer. With `whole`, archived predictions are in it, at a cost."""
        if whole:
            from eidos.store.archive import whole_table

            return whole_table(self)
        return _Transaction(self, "BEGIN")

    def writing(self) -> "_Transaction":
        """A transaction that holds the write lock. Inside another, it joins that one."""
        return _Transaction(self, "BEGIN IMMEDIATE")

    def alone(self) -> AbstractContextManager[object]:
        """Keep this process's other threads out, for what SQLite cannot do inside a transaction."""
        return self._lock

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Settings that suit a long job, until the block ends. They include a faster encoder, too large for a hook."""
        import orjson

        self.to_json = lambda value: orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
        try:
            with in_bulk(self.db):
                yield
        finally:
            self.to_json = to_json

    def close(self) -> None:
        with self._lock:
            self.db.close()

    def append(self, event: Event) -> bool:
        """Redact, store and project an event, inside `writing()`. False if the log has it already."""
        if self.is_packed(event.key):
            return False
        key, kind, at, scope, data, text, about, version, recorded_at, origin = event
        safe = redact_all(scope), redact_all(data), text and redact_all(text)
        event = Event(key, kind, at, *safe, about, version, recorded_at or self.clock(), origin or self.origin)
        row = (*event[:4], self.to_json(event.data), *event[6:])
        cursor = self.db.execute("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        if not cursor.rowcount:
            return False
        if event.type == "forget":
            self._erase(event.data["about"])
        elif not self.forgotten(event.about):
            if event.text:
                self.db.execute(
                    "INSERT INTO texts VALUES (?, ?, ?)", (cursor.lastrowid, event.about, self.to_json(event.text))
                )
            self._project(event)
        return True

    def events(
        self, where: str = "1", *values: object, order: str = "seq", limit: int = -1
    ) -> Iterator[tuple[int, Event]]:
        """Stream unpacked events with their place in the log. `where` and `order` are SQL, never a user's text."""
        for seq, key, kind, at, scope, data, body, *rest in self.db.execute(
            f"{_EVENTS} WHERE {where} ORDER BY {order} LIMIT ?", (*values, limit)
        ):
            yield seq, Event(key, kind, at, scope, json.loads(data), json.loads(body) if body else None, *rest)

    def is_packed(self, key: str) -> bool:
        if self.db.in_transaction and not self.has_rows("packs"):
            return False
        return bool(self.db.execute("SELECT 1 FROM packed_keys WHERE key = ?", [short_key(key)]).fetchone())

    def forgotten(self, about: str) -> bool:
        if self.db.in_transaction and not self.has_rows("tombstones"):
            return False
        return bool(about and self.db.execute("SELECT 1 FROM tombstones WHERE about = ?", [about]).fetchone())

    def rebuild(self) -> int:
        """Recreate every projection from the log alone, and return how many events are not forgotten."""
        from eidos.store import upkeep
        from eidos.store.queries.events import count_events

        upkeep.rebuild(self)
        with self.reading():
            query = "SELECT count(*) FROM events WHERE about IN (SELECT about FROM tombstones)"
            return count_events(self) - int(self.db.execute(query).fetchone()[0])

    def needs_upkeep(self) -> bool:
        """Whether upkeep is due by now, for a process that outlasts what it found when it opened the store."""
        with self.reading():
            return self._is_stale(self.local(UPKEPT_AT, 0))

    def ask_for_upkeep(self) -> None:
        """Have upkeep start as soon as it can, inside `writing()`."""
        self.set_local(UPKEPT_AT, 0)
        self.upkeep_is_due = True

    @property
    def origin(self) -> str:
        """This store's id."""
        if "origin" not in self.cache:
            self.cache["origin"] = self.local("origin")
        return str(self.cache["origin"])

    @property
    def joined_projects(self) -> dict[str, str]:
        """Each project that counts as another, with that one's id."""
        joined: dict[str, str] | None = self.cache.get(JOINED)
        if joined is None:
            joined = self.cache[JOINED] = self.local(JOINED, {})
        return joined

    def under_joined_project(self, event: Event) -> Event:
        """An event as the projections take it."""
        joined = self.joined_projects.get(event.scope)
        return event._replace(scope=joined) if joined else event

    def finish_upkeep(self) -> None:
        """Finish any job that must end before the tables can be trusted."""
        with self.reading():
            unfinished = self.local(UNFINISHED)
        if unfinished:
            self._finish()

    def local(self, name: str, default: Any = None) -> Any:
        """A value that belongs to this machine alone, such as a cursor or a user's approval."""
        row = self.db.execute("SELECT value FROM local WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set_local(self, name: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO local VALUES (?, ?)", (name, to_json(value)))

    def has_rows(self, table: str) -> bool:
        """Whether a table holds anything. It is cached, for tables that every event asks about and are often empty."""
        if (found := self.cache.get(("has rows", table))) is None:
            found = self.cache["has rows", table] = bool(self.db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone())
        return found

    def _project(self, event: Event) -> None:
        """Apply an event to its projection.

        An event of an unknown type or a later version is kept and passed on, and changes no table.
        """
        if event.version <= VERSION and (projection := projections.find(event.type)):
            projection.apply(self, self.under_joined_project(event))

    def _erase(self, about: str) -> None:
        from eidos.store import rebuilding

        rebuilding.restart(self)
        self.db.execute("INSERT OR IGNORE INTO tombstones VALUES (?)", [about])
        for projection in projections.every():
            projection.forget(self, about)
        if self.db.execute("DELETE FROM texts WHERE about = ?", [about]).rowcount:
            self.set_local(TRACES, True)
        self.set_local(ERASING, [*self.local(ERASING, []), about])
        self.set_local(UNFINISHED, True)
        self._has_forgotten = True
        self.cache.clear()

    def _bring_up_to_date(self, on_migration: Callable[[int], None] | None) -> None:
        with self.reading():
            state = self._upkeep_state() if self._format() == len(MIGRATIONS) else {}
        if state.get(VERSIONS_FOUND) != VERSIONS:
            from eidos.store import upkeep

            with self.writing():
                for migration in MIGRATIONS[self._format() :]:  # Read again: another process may have won the race.
                    migration(self.db)
                if self.local(VERSIONS_FOUND) != VERSIONS:
                    upkeep.adopt_versions(self)
                self.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
                state = self._upkeep_state()
        self.upkeep_is_due = self._is_stale(state.get(UPKEPT_AT, 0))
        if state.get(UNFINISHED):
            if on_migration:
                self._announce(on_migration)
            self._finish()

    def _announce(self, on_migration: Callable[[int], None]) -> None:
        from eidos.store.queries.events import count_events

        with self.reading():
            is_erasing, events = self.local(ERASING), count_events(self)
        if not is_erasing:
            on_migration(events)

    def _is_stale(self, upkept_at: float) -> bool:
        return abs(self.clock() - upkept_at) > _UPKEEP_EVERY

    def _upkeep_state(self) -> dict[str, Any]:
        rows = self.db.execute("SELECT * FROM local WHERE name IN (?, ?, ?)", (VERSIONS_FOUND, UNFINISHED, UPKEPT_AT))
        return {name: json.loads(value) for name, value in rows}

    def _finish(self) -> None:
        """What is committed stands, so a busy store only leaves the rest for upkeep."""
        if not self._hurried:
            from eidos.store import upkeep

            with suppress(StoreBusy):
                upkeep.finish(self)
                return
        self.upkeep_is_due = True

    def _format(self) -> int:
        (found,) = self.db.execute("PRAGMA user_version").fetchone()
        if found > len(MIGRATIONS):
            message = f"the store {self.path} has format {found}, newer than this Eidos's {len(MIGRATIONS)}"
            raise StoreError(message, "Upgrade Eidos. The store was not changed.")
        return int(found)

    def _begin(self, statement: str) -> None:
        began = time.monotonic()
        begin(self.db, self.path, statement, self._timeout)
        if self._hurried:
            self._timeout = max(self._timeout - (time.monotonic() - began), _LEAST_WAIT)
        (version,) = self.db.execute("PRAGMA data_version").fetchone()
        if version != self._data_version:
            self._data_version = version
            self.cache.clear()

    def _commit(self) -> None:
        self.db.execute("COMMIT")
        if self._has_forgotten:
            self._has_forgotten = False
            self._finish()

    def _abandon(self) -> None:
        self.cache.clear()
        self.db.rollback()


def _new_lock() -> AbstractContextManager[object]:
    from threading import RLock

    return RLock()


class _Transaction:
    """Holds the lock and, unless it is inside another, a transaction. An error of SQLite's leaves it explained."""

    def __init__(self, store: Store, begin: str) -> None:
        self._store, self._begin = store, begin
        self._outermost = False

    def __enter__(self) -> Store:
        self._store._lock.__enter__()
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
            store._lock.__exit__(None, None, None)
        if isinstance(error, sqlite3.Error):
            explained = explain(error, store.path)
            if explained is not error:
                raise explained from error
            if kind is None:
                raise error
