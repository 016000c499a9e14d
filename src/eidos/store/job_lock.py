"""A lock for a long job, of which only one may run on a store. The system frees it if its process dies."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from eidos.core.errors import StoreError
from eidos.store.database import IN_MEMORY

_WAIT = 0.2


@contextmanager
def job_lock(store_path: str, job: str, waiting: Callable[[], None]) -> Iterator[None]:
    """Hold the lock until the block ends. `waiting` is called now and then while another process has it.

    It is a transaction on an empty database, since SQLite's locks work alike on every system.
    """
    if store_path == IN_MEMORY:
        yield
        return
    path = os.path.join(os.path.dirname(store_path), f"{job}.lock")
    try:
        if not os.path.exists(path):
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        db = sqlite3.connect(path, timeout=_WAIT, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"cannot open {path}: {error}", "Check its permissions.") from error
    with closing(db):
        while not _took(db, path):
            waiting()
        yield


def _took(db: sqlite3.Connection, path: str) -> bool:
    try:
        db.execute("PRAGMA journal_mode = MEMORY")
        db.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise StoreError(f"cannot lock {path}: {error}", "Delete that file, and try again.") from error
        return False
    return True
