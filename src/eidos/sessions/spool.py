"""Moments that could not be stored when they happened. Each waits in a file, redacted, for the next writer."""

import contextlib
import json
import os
import sqlite3
import time

from eidos.config.home import Home, make_private, replace_file
from eidos.core.errors import StoreError
from eidos.core.events import fresh_key, key_of
from eidos.core.moments import MomentName
from eidos.core.steps import Item, Session
from eidos.core.text import redact_all
from eidos.sessions.faults import record_fault
from eidos.sessions.feed import Live
from eidos.sessions.keys import content_key
from eidos.sessions.shield import shielded, usable_config
from eidos.store import working
from eidos.store.log import Store

MOST = 5_000  # files; past that, a moment is left for `eidos replay` to find
FEW = 50  # what one hook takes in, so that the agent is not kept waiting


def waiting(home: Home) -> list[str]:
    """The names of the spooled moments, oldest first."""
    try:
        return sorted(name for name in os.listdir(home.path("spool")) if name.endswith(".json"))
    except OSError:
        return []


def put_aside(home: Home, session: Session, name: MomentName, item: Item) -> None:
    if len(waiting(home)) >= MOST:
        return
    content = json.dumps([redact_all(session), name, working.pack(item), content_key(session, item)]).encode()
    path = home.path("spool", f"{time.time_ns():020}-{fresh_key()[:8]}.json")
    for _ in range(3):  # Whoever empties the folder removes it, perhaps just now.
        with contextlib.suppress(OSError, StoreError):
            make_private(os.path.dirname(path))
            replace_file(path, content)
            return


def take_in(home: Home, store: Store, limit: int = MOST) -> None:
    """Feed the oldest moments to the loop, each exactly once, whoever else is doing the same or is killed meanwhile."""
    names = waiting(home)[:limit]
    for start in range(0, len(names), FEW):
        batch = names[start : start + FEW]
        with store.writing():
            for name in batch:
                if working.mark_seen(store, key_of("spool", name)):
                    _take_one(home, store, name)
        for name in batch:
            with contextlib.suppress(OSError):
                os.unlink(home.path("spool", name))
    with contextlib.suppress(OSError):  # With the folder gone, a hook need not load this module.
        os.rmdir(home.path("spool"))


def _take_one(home: Home, store: Store, name: str) -> None:
    """A file that cannot be used is reported and dropped, so that it never holds up those behind it."""

    def report(error: Exception) -> None:
        record_fault(home, "spool", error)

    try:
        with open(home.path("spool", name), "rb") as file:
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
