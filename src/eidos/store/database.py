"""Opening SQLite safely when processes race, and saying what is wrong when it cannot be."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from eidos.config.home import make_private
from eidos.core.errors import StoreBusy, StoreCorrupt, StoreError

IN_MEMORY = ":memory:"
RETRY_AFTER = 0.002
_FEWEST_FREE_PAGES = 2_000
_BULK = {"cache_size": -24_000, "wal_autocheckpoint": 8_000}  # in kB, and in pages


def connect(path: str, timeout: float) -> sqlite3.Connection:
    if path != IN_MEMORY and not os.path.exists(path):
        _create(path)
    elif os.path.exists(f"{path}-wal"):
        _check_header(path)
    db = sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)
    try:
        _persist(db, path, "PRAGMA journal_mode = WAL", timeout)  # This switch ignores the busy timeout.
        # In WAL mode, NORMAL survives a killed process; only a power cut can cost the last commits.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error:
        db.close()
        raise
    return db


def begin(db: sqlite3.Connection, path: str, statement: str, timeout: float) -> None:
    """SQLite's own waiting backs off to 100 ms, and so misses the short gaps that a long job leaves for others."""
    db.execute("PRAGMA busy_timeout = 0")
    try:
        _persist(db, path, statement, timeout)
    finally:
        db.execute(f"PRAGMA busy_timeout = {timeout * 1000:.0f}")


@contextmanager
def in_bulk(db: sqlite3.Connection) -> Iterator[None]:
    """Use a larger page cache and fewer checkpoints for a while."""
    usual = {name: db.execute(f"PRAGMA {name}").fetchone()[0] for name in _BULK}
    for name, value in _BULK.items():
        db.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        for name, value in usual.items():
            db.execute(f"PRAGMA {name} = {value}")


def last_knock(path: str) -> int:
    """A number that changes while another writer waits for the lock. A long job watches it, and then steps aside."""
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def explain(error: sqlite3.Error, path: str) -> Exception:
    """The error to raise for one of SQLite's. A fault in our own SQL stays what it is."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return StoreBusy(f"the store {path} is locked by another process", "Try again in a moment.")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return StoreCorrupt(f"the store {path} is corrupt: {error}", "Run: eidos doctor --repair")
    if str(error).startswith("Could not decode to UTF-8"):  # It has no code, and goes on to quote the garbled text.
        return StoreCorrupt(f"the store {path} is corrupt: a text is garbled", "Run: eidos doctor --repair")
    if code == sqlite3.SQLITE_FULL:
        return StoreError(f"the disk that holds {path} is full", "Free some space. Nothing stored is lost.")
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return StoreError(f"the store {path} is read-only or out of reach: {error}", "Check its permissions.")
    if code == sqlite3.SQLITE_IOERR:
        return StoreError(f"cannot write the store {path}: {error}", "Check that the disk has space.")
    return error


def scrub(db: sqlite3.Connection) -> bool:
    """Leave no trace of deleted rows in the file or in its write-ahead log. False if it is busy or short of disk.

    `secure_delete` blanks a row where it is now, and not the copies that it left behind when pages were split.
    """
    try:
        db.execute("VACUUM")
    except sqlite3.OperationalError:
        return False
    finally:
        (blocked, _, _) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not blocked


def is_sparse(db: sqlite3.Connection) -> bool:
    """Whether so much of the file is unused that new rows would take months to fill it."""
    free, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("freelist_count", "page_count"))
    return bool(free > max(size // 5, _FEWEST_FREE_PAGES))


@contextmanager
def file_lock(path: str) -> Iterator[bool]:
    """Try for a lock that ends with the block or the process, on any platform. Yields whether it is held."""
    _create(path)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            yield False
        else:
            yield True


def _check_header(path: str) -> None:
    """Raise if the file is not a database.

    Pages in the write-ahead log would hide that the file itself was overwritten, and then be written over it.
    """
    escaped = os.path.abspath(path).replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    try:
        alone = sqlite3.connect(f"file:{escaped}?immutable=1", uri=True)
        try:
            alone.execute("PRAGMA user_version")
        finally:
            alone.close()
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:  # Any other may come from a checkpoint that is under way.
            raise


def _create(path: str) -> None:
    """Create the file for its owner alone, unless it exists.

    SQLite gives its side files the permissions of this one, which its owner alone can read.
    """
    make_private(os.path.dirname(path))
    try:
        # Never open a file that exists: closing it would drop the locks of this process's other connections.
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return
    except OSError as error:
        raise StoreError(f"cannot create {path}: {error.strerror}", "Set EIDOS_HOME to a writable folder.") from error


def _persist(db: sqlite3.Connection, path: str, statement: str, timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while True:
        try:
            db.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            _knock(path)
            time.sleep(RETRY_AFTER)


def _knock(path: str) -> None:
    """Tell a long job that a writer is waiting, by touching the file. Opening it would drop this process's locks."""
    try:
        os.utime(path)
    except OSError:
        return
