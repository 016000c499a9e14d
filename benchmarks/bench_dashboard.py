"""The time of each page of the real server, on a store of 100,000 events.

Sessions, predictions, lessons, memories and weights all grow with the log. A page gives the same figures as the
commands, over all of it.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Figure, timed
from eidos.serve.dashboard.pages import PAGES
from eidos.store.log import Store
from tests.serve.dashboard.growing import History
from tests.serve.dashboard.serving import Served, serving

EVENTS, ROUNDS, LONGEST = 100_000, 3, 2.0


def run(data: Path | None) -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        with closing(Store()) as store, closing(sqlite3.connect(Path(home, "eidos.db"))) as copy:
            History().grow(store, EVENTS)
            store.db.backup(copy)
        with serving(env={**os.environ, "EIDOS_HOME": home}, cwd=home) as server:
            for name in (*PAGES, "session"):
                fetch = partial(_fetch, server, _path(server, name))
                seconds = min(timed(fetch) for _ in range(ROUNDS))
                yield Figure(f"{name}, at {EVENTS:,} events", seconds, "s", most=LONGEST)


def _path(server: Served, name: str) -> str:
    """For `session`, the latest. A store with none would be quick for no good reason, and fails here."""
    return re.findall(r'href="\./(session\?id=[^"&]+)', _fetch(server, "sessions"))[0] if name == "session" else name


def _fetch(server: Served, path: str) -> str:
    status, html, _ = server.ask(path)
    assert status == 200, html
    return html
