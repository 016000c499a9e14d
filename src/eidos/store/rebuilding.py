"""Building projections from the log while the store stays in use.

A projection is built in spare tables, a short transaction at a time, and these replace the live ones when they have
caught up with the log. Within each transaction the spare tables take the live ones' names, so a projection needs no
code of its own for this. How far each has got is stored with its rows, so any process can carry on after a kill.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping

from eidos.core.events import VERSION, fresh_key
from eidos.store import packs, projections
from eidos.store.database import last_knock
from eidos.store.log import UNFINISHED, Store
from eidos.store.queries.events import last_seq

_SPARE, _ASIDE, _DISCARDED = "spare_", "aside_", "discarded_"
_ROWS_AT_ONCE = 2_000
_LONGEST_UNDISTURBED = 1.0  # seconds
BUILDING = "upkeep.building"  # The projections being built, each with the last place in the log that it holds.


def adopt_projections(store: Store, built: Mapping[str, int]) -> None:
    """Start building each projection that is new or has changed, inside `writing()`.

    Tables whose columns have changed cannot be used meanwhile, so they start empty, and hold only what is new.
    """
    is_empty = not last_seq(store)
    for name, version in projections.VERSIONS.items():
        wanted = projections.load(name).TABLES
        found = {table: _schema(store, table) for table in wanted}
        if changed := [table for table in wanted if found[table][:1] != _shapes(wanted[table])[:1]]:
            # A table that is only added leaves the others in use.
            fresh = list(wanted) if any(found[table] for table in changed) else changed
            _discard(store, fresh)
            _create(store, [wanted[table] for table in fresh])
            outdated = not is_empty
        else:
            outdated = any(set(found[table]) != set(_shapes(statements)) for table, statements in wanted.items())
            outdated |= built.get(name, 1) != version
        if outdated:
            start(store, [name])
    building = store.local(BUILDING, {})
    store.set_local(BUILDING, {name: building[name] for name in building if name in projections.VERSIONS})


def start(store: Store, names: Iterable[str]) -> None:
    """Ask for projections to be built from the log's first event, inside `writing()`."""
    store.set_local(BUILDING, store.local(BUILDING, {}) | dict.fromkeys(names))
    store.ask_for_upkeep()


def start_for(store: Store, event_type: str) -> None:
    """Say that a stored event has changed, so that its projection is wrong until it is built again."""
    if name := projections.MODULES.get(event_type.partition(".")[0]):
        start(store, [name])
        store.set_local(UNFINISHED, True)


def restart(store: Store) -> None:
    """Drop all spare and discarded tables at once, inside `writing()`: they may hold what was just forgotten."""
    store.set_local(BUILDING, dict.fromkeys(store.local(BUILDING, {})))
    for table in (*_tables(store, _SPARE), *_tables(store, _DISCARDED)):
        store.db.execute(f"DROP TABLE IF EXISTS {table}")


def build(store: Store) -> Iterator[None]:
    """Build what was asked for and drop the tables that it replaces, yielding after each short transaction."""
    while True:
        with store.writing():
            must_end, building = _ending(store), store.local(BUILDING, {})
            while True:
                if building:
                    name = next(iter(building))
                    building[name] = _build(store, name, building[name], must_end)
                    if building[name] is None:
                        del building[name]
                    store.set_local(BUILDING, building)
                elif not _drop_some(store):
                    return
                if must_end():
                    break
        yield


def _ending(store: Store) -> Callable[[], bool]:
    """A test of whether the transaction should end. Renaming is slow, so it runs on while no other writer waits."""
    began, knock = time.monotonic(), last_knock(store.path)

    def must_end() -> bool:
        return time.monotonic() - began >= _LONGEST_UNDISTURBED or last_knock(store.path) != knock

    return must_end


def _build(store: Store, name: str, after: int | None, must_end: Callable[[], bool]) -> int | None:
    """Project events into the spare tables. Returns the last place reached, or None once they are the live ones."""
    projection, last = projections.load(name), last_seq(store)
    tables = projection.TABLES
    families = [family for family, module in projections.MODULES.items() if module == name]
    if after is None and last < packs.BLOCK:  # One block is projected at once, so the old tables need not be kept.
        for table in tables:
            store.db.execute(f"DROP TABLE IF EXISTS {table}")
    _rename(store, tables, "", _ASIDE)
    if after is None:
        _discard(store, tables, _SPARE)
        _create(store, tables.values())
    else:
        _rename(store, tables, _SPARE, "")
    store.cache.clear()
    reached = after or 0
    while reached < last and (reached == (after or 0) or not must_end()):
        block = (reached + 1) // packs.BLOCK
        for seq, event in packs.read_block(store, block, families):
            if seq > reached and event.version <= VERSION and not store.forgotten(event.about):
                projection.apply(store, store.under_joined_project(event))
        reached = min((block + 1) * packs.BLOCK - 1, last)
    store.cache.clear()
    if reached == last:
        _discard(store, tables, _ASIDE)
        return None
    _rename(store, tables, "", _SPARE)
    _rename(store, tables, _ASIDE, "")
    return reached


def _create(store: Store, tables: Iterable[Iterable[str]]) -> None:
    """Create tables and their indexes.

    An index cannot be renamed with its table, so each gets a name that no other copy of the table has.
    """
    suffix = fresh_key()[:8]
    for statements in tables:
        for statement in statements:
            head, on, rest = statement.partition(" ON ")
            store.db.execute(f"{head.rstrip()}_{suffix}{on}{rest}" if " INDEX " in head else statement)


def _schema(store: Store, table: str) -> list[str]:
    query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql NOT NULL ORDER BY type != 'table'"
    return _shapes(sql for (sql,) in store.db.execute(query, [table]))


def _shapes(statements: Iterable[str]) -> list[str]:
    """Statements without their names and white space, so that they can be compared."""
    return ["".join(statement.partition("(")[2].split()) for statement in statements]


def _rename(store: Store, tables: Iterable[str], old: str, new: str) -> None:
    store.db.execute("PRAGMA legacy_alter_table = ON")  # No view or trigger names a table, so none need be checked.
    for table in tables:
        if _schema(store, old + table):
            store.db.execute(f"ALTER TABLE {old}{table} RENAME TO {new}{table}")


def _discard(store: Store, tables: Iterable[str], prefix: str = "") -> None:
    """Set tables aside to be dropped. A large one would hold the lock for too long if it were dropped at once."""
    _rename(store, tables, prefix, f"{_DISCARDED}{fresh_key()[:8]}_")


def _tables(store: Store, prefix: str) -> list[str]:
    """Virtual tables come first, since dropping one also drops the tables that it keeps its data in."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND instr(name, ?) = 1 ORDER BY rootpage"
    return [name for (name,) in store.db.execute(query, [prefix])]


def _drop_some(store: Store) -> bool:
    """Drop one index, some rows or one table of those that were discarded."""
    for table in _tables(store, _DISCARDED)[:1]:
        query = "SELECT name, sql FROM sqlite_master WHERE tbl_name = ? AND sql NOT NULL"
        indexes = dict(store.db.execute(query, [table]))
        created = indexes.pop(table)
        has_rowids = "VIRTUAL" not in created and "WITHOUT ROWID" not in created
        some_rows = f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} LIMIT {_ROWS_AT_ONCE})"
        if indexes:
            store.db.execute(f"DROP INDEX {next(iter(indexes))}")
        elif not has_rowids or store.db.execute(some_rows).rowcount < _ROWS_AT_ONCE:
            store.db.execute(f"DROP TABLE {table}")
        return True
    return False
