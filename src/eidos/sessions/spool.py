"""Moments that could not be stored when they happened. Each waits in a file, redacted, for the next writer.

A moment that cannot even be put aside leaves an empty file, which needs no space, and becomes a gap in its record.
"""

import contextlib
import json
import os
import sqlite3
import time

from eidos.config.home import Home, make_private, replace_file
from eidos.core.errors import StoreBusy, StoreError
from eidos.core.events import fresh_key, key_of
from eidos.core.moments import MomentName
from eidos.core.steps import Item, Session
from eidos.core.text import redact_all
from eidos.sessions.faults import GAP_SUFFIX, SPOOL, record_fault, record_gap
from eidos.sessions.feed import Live
from eidos.sessions.keys import content_key
from eidos.sessions.shield import shielded, usable_config
from eidos.store import working
from eidos.store.log import LONGEST_TRANSACTION, PAUSE, Store
from eidos.store.queries.gaps import ANY_THREAD, note_gap

MOST = 5_000  # files; past that, a moment is left for `eidos replay` to find
_HOOKS_SHARE = 0.3  # seconds that an agent may be kept waiting for the spool


def waiting(home: Home, suffix: str = ".json") -> list[str]:
    """The names of the spooled moments, oldest first."""
    try:
        return sorted(name for name in os.listdir(home.path(SPOOL)) if name.endswith(suffix))
    except OSError:
        return []


def put_aside(home: Home, session: Session, name: MomentName, item: Item) -> None:
    thread = working.thread_key(session)
    content = json.dumps([redact_all(session), name, working.pack(item), content_key(session, item)]).encode()
    path = home.path(SPOOL, f"{time.time_ns():020}-{fresh_key()[:8]}-{thread}.json")
    for _ in range(3 if len(waiting(home)) < MOST else 0):  # Whoever empties the folder removes it, perhaps just now.
        with contextlib.suppress(OSError, StoreError):
            make_private(os.path.dirname(path))
            replace_file(path, content)
            return
    record_gap(home, thread)


def make_way(home: Home, store: Store, session: Session) -> None:
    """Take in what the agent can wait for, this thread's moments first, and leave the rest to upkeep.

    Raises StoreBusy if some of this thread's remain. The present moment must then queue behind them: judged now, it
    would be held against a record that lacks them.
    """
    ours = f"{working.thread_key(session)}.json"
    _take(home, store, sorted(waiting(home), key=lambda name: not name.endswith(ours)), _HOOKS_SHARE)
    if left := waiting(home):
        store.upkeep_is_due = True
        if any(name.endswith(ours) for name in left):
            raise StoreBusy("earlier steps of the session are still being taken in", "They are kept. This passes.")


def take_in(home: Home, store: Store) -> None:
    """Take in everything, also what is put aside meanwhile."""
    names: list[str] | None = None
    while names != (names := waiting(home)):
        _take(home, store, names, float("inf"))


def _take(home: Home, store: Store, names: list[str], seconds: float) -> None:
    """Feed moments to the loop, each exactly once, whoever else is doing the same or is killed meanwhile."""
    _take_gaps(home, store)
    done, deadline = 0, time.monotonic() + seconds
    while done < len(names) and time.monotonic() < deadline:
        start = done
        with store.writing():
            pause_at = time.monotonic() + LONGEST_TRANSACTION
            while done == start or (done < len(names) and time.monotonic() < pause_at):
                if working.mark_seen(store, key_of("spool", names[done])):
                    _take_one(home, store, names[done])
                done += 1
        _remove(home, names[start:done])
        time.sleep(PAUSE * (done < len(names)))
    with contextlib.suppress(OSError):  # With the folder gone, a hook need not load this module.
        os.rmdir(home.path(SPOOL))


def _take_gaps(home: Home, store: Store) -> None:
    if names := waiting(home, GAP_SUFFIX):
        with store.writing():
            for name in names:
                with contextlib.suppress(OSError):
                    at = os.path.getmtime(home.path(SPOOL, name))
                    note_gap(store, name.partition(".")[2].removesuffix(GAP_SUFFIX) or ANY_THREAD, at, "dropped")
        _remove(home, names)


def _remove(home: Home, names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(OSError):
            os.unlink(home.path(SPOOL, name))


def _take_one(home: Home, store: Store, name: str) -> None:
    """A file that cannot be used is reported and dropped, so that it never holds up those behind it."""

    def report(error: Exception) -> None:
        record_fault(home, "spool", error)

    try:
        with open(home.path(SPOOL, name), "rb") as file:
            fields, moment, packed, content = json.load(file)
        session, item = Session(*fields), working.unpack(packed)
        live = Live(store, usable_config(home, session.cwd, report), session, shielded(report))
        if moment == "end":
            live.end(item.at)
        else:
            live.catch_up(moment, item, content)
    except (StoreError, sqlite3.Error):
        raise
    except Exception as error:
        report(error)
        thread = name.removesuffix(".json").split("-")[2:]  # The first release's names hold no thread.
        note_gap(store, thread[0] if thread else ANY_THREAD, store.clock(), "dropped")
