"""A store with a long history: sessions are recorded live once, and that period is then repeated under new ids."""

import random
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench_replay import transcripts
from eidos.config.settings import Config
from eidos.core.events import Event, key_of
from eidos.core.steps import Prompt, Step
from eidos.core.times import DAY
from eidos.sessions.feed import Live
from eidos.sessions.replay.files import Transcript
from eidos.store.log import Store
from eidos.store.queries.events import count_events, events_after

CALLS_A_DAY = 2_000


class Period(NamedTuple):
    """What recording `calls` calls left in a store."""

    calls: int
    events: list[Event]
    marks: int
    steps: list[tuple[str, str]]
    notes: list[tuple[str, str]]

    @property
    def seconds(self) -> float:
        return self.calls / CALLS_A_DAY * DAY


def record_period(data: Path | None, folder: Path) -> Period:
    store = Store()
    calls = sum(_record(store, file) for file in transcripts(data, folder))
    return Period(
        calls,
        [event for _, event in events_after(store, 0, count_events(store))],
        store.db.execute("SELECT count(*) FROM seen").fetchone()[0],
        store.db.execute("SELECT thread, item FROM steps").fetchall(),
        store.db.execute("SELECT thread, body FROM notes").fetchall(),
    )


def repeat(store: Store, period: Period, copy: int, start: float, with_steps: bool = True) -> None:
    """Add the period again, spread evenly from `start` on. Projects and lessons stay the same, and sessions are new."""
    chance, keys = random.Random(copy), {event.key for event in period.events}

    def spread(rows: list) -> list:
        return [(start + period.seconds * place / len(rows), row) for place, row in enumerate(rows)]

    with store.in_bulk(), store.writing():
        for at, event in spread(period.events):
            store.append(_copy_of(event, copy, at + chance.random(), keys))
        marks = ([chance.getrandbits(60)] for _ in range(period.marks))
        store.db.executemany("INSERT OR IGNORE INTO seen VALUES (?)", marks)
        for table, rows in (("steps VALUES (NULL, ", period.steps), ("notes VALUES (", period.notes)):
            values = [(key_of(thread, copy), at, body) for at, (thread, body) in spread(rows) if with_steps]
            store.db.executemany(f"INSERT INTO {table}?, ?, ?)", values)


def _copy_of(event: Event, copy: int, at: float, keys: set[str]) -> Event:
    data = dict(event.data)
    for name in ("session", "correlation_id", "call", "prediction", *["id"] * (event.type == "session")):
        if isinstance(value := data.get(name), str):
            data[name] = key_of(value, copy)[: len(value)]
    if "expires_at" in data:
        data["expires_at"] += at - event.occurred_at
    about = key_of(event.about, copy) if event.about in keys else event.about
    return Event(key_of(event.key, copy), event.type, at, event.scope, data, event.text, about, recorded_at=at + 0.05)


def _record(store: Store, file: Path) -> int:
    calls = 0
    for session, items, *_ in Transcript(str(file), over_before=float("inf")):
        live = Live(store, Config(), session)
        with store.writing():
            live.start(items[0].at)
            for item in items:
                if isinstance(item, Step):
                    calls += 1
                    live.before(item)
                name = "after" if isinstance(item, Step) else "briefing" if isinstance(item, Prompt) else "stop"
                live.take(name, item)
            live.end(items[-1].at)
    return calls
