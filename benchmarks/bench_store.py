"""How the store grows when sessions are recorded live, and what that comes to in a year of heavy use."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench_replay import transcripts
from benchmarks.measuring import Figure
from eidos.config.settings import Config
from eidos.core.steps import Prompt, Step
from eidos.sessions.feed import Live
from eidos.sessions.replay.files import Transcript
from eidos.store.log import Store
from eidos.store.working import MOST_STEPS

CALLS_A_DAY = 2_000


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"{folder}/eidos.db")) as store:
        empty = _size(store)
        calls = sum(_record(store, file) for file in transcripts(data, Path(folder)))
        (steps,) = store.db.execute("SELECT count(*) FROM steps").fetchone()
        whole = _size(store)
        store.db.executescript("DELETE FROM steps; DELETE FROM notes")
        lasting = _size(store)
    a_call, a_step = (lasting - empty) / calls, (whole - lasting) / steps
    yield Figure("kept for good, a call", a_call / 1e3, "kB", detail=f"{calls:,} calls")
    yield Figure(f"a year of {CALLS_A_DAY:,} calls a day", a_call * CALLS_A_DAY * 365 / 1e6, "MB")
    yield Figure(f"raw steps, at their bound of {MOST_STEPS:,}", a_step * MOST_STEPS / 1e6, "MB")


def _record(store: Store, file: Path) -> int:
    calls = 0
    for session, items in Transcript(str(file), over_before=float("inf")):
        live = Live(store, Config(), session)
        with store.writing():
            live.start(items[0].at)
            for item in items:
                if isinstance(item, Step):
                    calls += 1
                    live.before(item)
                live.take(
                    "after" if isinstance(item, Step) else "briefing" if isinstance(item, Prompt) else "stop", item
                )
            live.end(items[-1].at)
    return calls


def _size(store: Store) -> int:
    store.db.execute("VACUUM")
    return store.db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
