"""Reading what is left in a damaged SQLite file, through SQLite.

SQLite reaches a row through the file's first page and a path of inner pages, and gives up if any is damaged. So a copy
of the file gets the first page of an empty database, and each other page in turn is declared to be the root of a table.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

PAGE = 4096  # SQLite's default size, which every store has.
_PAGE_COUNT = 28  # Where the header counts the file's pages. With zero there, SQLite goes by the file's size.
_COLUMNS = "a, b, c, d, e, f, g, h, i, j, k"
_SCHEMA = f"CREATE TABLE numbered ({_COLUMNS}); CREATE TABLE keyed (a PRIMARY KEY, b) WITHOUT ROWID"


def rows_in(path: str, folder: str) -> Iterator[tuple[int | None, list[Any]]]:
    """Every row that can be read, of any table, with its rowid, and perhaps more than once. `folder` is for the copy.

    A row of an index or a keyed table has no rowid, and only its first two values. Trailing NULLs are left off.
    """
    copy = _readable_copy(path, folder)
    with closing(sqlite3.connect(copy, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cell_size_check = ON")
        for page in range(2, os.path.getsize(copy) // PAGE + 1):
            for table, query in (("numbered", "SELECT rowid, * FROM numbered"), ("keyed", "SELECT NULL, * FROM keyed")):
                _set_root(db, table, page)
                for rowid, *values in _until_damage(db, query):
                    while values and values[-1] is None:
                        values.pop()
                    yield rowid, values


def _until_damage(db: sqlite3.Connection, query: str) -> Iterator[Any]:
    with suppress(sqlite3.DatabaseError, MemoryError), closing(db.execute(query)) as rows:
        yield from rows


def _set_root(db: sqlite3.Connection, table: str, page: int) -> None:
    (version,) = db.execute("PRAGMA schema_version").fetchone()
    db.execute("PRAGMA writable_schema = ON")
    db.execute("UPDATE sqlite_master SET rootpage = ? WHERE name = ?", (page, table))
    db.execute(f"PRAGMA schema_version = {version + 1}")


def _readable_copy(path: str, folder: str) -> str:
    copy, empty = os.path.join(folder, "copy"), os.path.join(folder, "empty")
    with closing(sqlite3.connect(empty)) as db:
        db.executescript(f"PRAGMA page_size = {PAGE}; {_SCHEMA}")
    with open(empty, "rb") as file:
        first = bytearray(file.read(PAGE))
    first[_PAGE_COUNT : _PAGE_COUNT + 4] = bytes(4)
    shutil.copyfile(path, copy)
    if os.path.exists(f"{path}-wal"):  # SQLite folds the write-ahead log into the copy when it closes.
        _overwrite(copy, first)
        shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as db:
            db.executescript("PRAGMA writable_schema = ON; PRAGMA wal_checkpoint(TRUNCATE)")
        with suppress(FileNotFoundError):
            os.unlink(f"{copy}-wal")
    _overwrite(copy, first)
    return copy


def _overwrite(path: str, first_page: bytearray) -> None:
    with open(path, "r+b") as file:
        file.write(first_page)
        file.truncate(max(-(-file.seek(0, os.SEEK_END) // PAGE), 3) * PAGE)
