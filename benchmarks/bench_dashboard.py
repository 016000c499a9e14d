"""A page of the real server with 1,000,000 events, as a multiple of its cost with 100,000.

Sessions, predictions, lessons, memories and weights all grow with the log. The two servers take turns, so that a busy
machine slows them alike.
"""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import Figure, timed
from eidos.serve.dashboard.pages import PAGES
from eidos.store.log import Store
from tests.serve.dashboard.growing import History
from tests.serve.dashboard.serving import Served, serving

SMALL, LARGE, ROUNDS = 100_000, 1_000_000, 9


def run(data: Path | None) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small"), Path(folder, "large")
        with closing(Store()) as store:
            history = History()
            for home, more in ((small, SMALL), (large, LARGE - SMALL)):
                history.grow(store, more)
                _save(store, home)
        with _serving(small) as one, _serving(large) as other:
            for name in (*PAGES, "session"):
                fetches = [partial(_fetch, server, _path(server, name)) for server in (one, other)]
                rounds = [[timed(fetch) for fetch in fetches] for _ in range(ROUNDS)]
                before, after = map(median, zip(*rounds, strict=True))
                detail = f"{before * 1e3:.0f} ms, then {after * 1e3:.0f} ms"
                yield Figure(f"{name}: {LARGE:,} events over {SMALL:,}", after / before, most=2, detail=detail)


def _save(store: Store, home: Path) -> None:
    home.mkdir()
    with closing(sqlite3.connect(home / "eidos.db")) as copy:
        store.db.backup(copy)


def _serving(home: Path):
    return serving(env={**os.environ, "EIDOS_HOME": str(home)}, cwd=home)


def _path(server: Served, name: str) -> str:
    """For `session`, the latest. A store with none would be quick for no good reason, and fails here."""
    return re.findall(r'href="/(session\?[^"]+)', _fetch(server, "sessions"))[0] if name == "session" else name


def _fetch(server: Served, path: str) -> str:
    status, html, _ = server.ask(path)
    assert status == 200, html
    return html
