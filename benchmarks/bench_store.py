"""The size of the store after a year of heavy use, with upkeep running as it would.

The target is for `--data`. Generated sessions fail far more often than recorded ones, and leave four times the events.
"""

import math
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.long_history import CALLS_A_DAY, Period, record_period, repeat
from benchmarks.measuring import Figure, timed
from eidos.core.times import DAY
from eidos.loop.track import accuracy
from eidos.store.expiry import KEPT_FOR
from eidos.store.log import Store
from eidos.store.queries.events import count_events
from eidos.store.upkeep import keep_up

YEAR = 365 * DAY
MOST_MEGABYTES = 150


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from a_year_of(record_period(data, Path(folder)), f"{folder}/eidos.db", MOST_MEGABYTES if data else None)


def a_year_of(period: Period, path: str, most: float | None) -> Iterator[Figure]:
    copies = math.ceil(YEAR / period.seconds)
    now = time.time() - copies * period.seconds
    with closing(Store(path, clock=lambda: now)) as store:
        for copy in range(copies):
            repeat(store, period, copy, now, with_steps=(copies - copy - 1) * period.seconds < KEPT_FOR)
            now += period.seconds
            keep_up(store)
        yield from _sizes(store, copies * period.calls, most)


def _sizes(store: Store, calls: int, most: float | None) -> Iterator[Figure]:
    """Raw steps are bounded, and so are measured apart from what grows."""
    with store.reading():
        detail = f"{calls:,} calls, {count_events(store):,} events"
    whole, report = os.path.getsize(store.path), timed(lambda: accuracy(store), clock=time.process_time)
    store.db.executescript("DELETE FROM steps; DELETE FROM notes; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    kept = os.path.getsize(store.path)
    yield Figure(f"kept after a year of {CALLS_A_DAY:,} calls a day", kept / 1e6, "MB", most, detail)
    yield Figure("the whole file, with raw steps and free pages", whole / 1e6, "MB")
    yield Figure("a report over the whole year", report, "s")
