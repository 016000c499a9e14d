"""Replay: read the files, then feed what they hold to the loop in the order in which it happened."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Literal, NamedTuple

from eidos.config.settings import Config
from eidos.core.steps import Step
from eidos.sessions.replay.feed import Replayed
from eidos.sessions.replay.files import Problem, our_fault
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.intake import Intake, Selection
from eidos.sessions.replay.timeline import Happening, Timeline
from eidos.store.database import RETRY_AFTER
from eidos.store.log import Store

LONGEST_TRANSACTION = 0.1
PAUSE = 2 * RETRY_AFTER
_BULK_PRAGMAS = {"cache_size": -24_000, "wal_autocheckpoint": 8_000}  # in kB, and in pages
_EVERYTHING = Selection()

Progress = Callable[[Literal["Reading", "Learning"], int, int], None]
Faults = Counter[tuple[tuple[str, str], str]]  # By harness and session, and cause.


class Counts(NamedTuple):
    """Sessions, shell calls, and shell calls with a known exit code other than 0."""

    sessions: int
    commands: int
    failures: int


class Summary(NamedTuple):
    """What the files hold, and how much of it the store had not seen."""

    held: Holdings
    new: Counts

    @property
    def total(self) -> Counts:
        return Counts(len(self.held.sessions), len(self.held.commands), len(self.held.failures))


def unwatched(stage: str, done: int, total: int) -> None:
    """Nobody is shown the progress."""


def replay(
    store: Store,
    config: Config,
    files: Sequence[Candidate],
    selection: Selection = _EVERYTHING,
    progress: Progress = unwatched,
) -> Summary:
    """It is safe to interrupt: the next replay carries on from what was committed."""
    with closing(Timeline()) as timeline, _in_bulk(store):
        intake = Intake(store, selection, timeline)
        for done, file in enumerate(files):
            progress("Reading", done, len(files))
            intake.take(file)
        new, faults = learn(store, config, timeline, selection, progress)
    intake.holdings.problems += [Problem(intake.files[key], cause, count, 0) for (key, cause), count in faults.items()]
    with store.writing():
        for name, stamp in intake.stamps.items():
            store.set_local(name, stamp)
    return Summary(intake.holdings, new)


def learn(
    store: Store, config: Config, timeline: Timeline, selection: Selection, progress: Progress = unwatched
) -> tuple[Counts, Faults]:
    """Feed a timeline to the loop. Count what was new, and what could not be learned from."""
    feeder, happenings = _Feeder(store, config, selection), iter(timeline)
    while feeder.feed_a_while(happenings):
        progress("Learning", feeder.fed, timeline.length)
        time.sleep(PAUSE)  # SQLite has no queue for its lock, so a waiting hook needs a gap to get in.
    return Counts(len(feeder.sessions), feeder.commands, feeder.failures), feeder.faults


@contextmanager
def _in_bulk(store: Store) -> Iterator[None]:
    """Settings that suit a long job: a larger page cache, fewer checkpoints, and fewer searches for garbage."""
    thresholds = gc.get_threshold()
    usual = {name: store.db.execute(f"PRAGMA {name}").fetchone()[0] for name in _BULK_PRAGMAS}
    gc.set_threshold(50_000, *thresholds[1:])
    for name, value in _BULK_PRAGMAS.items():
        store.db.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        for name, value in usual.items():
            store.db.execute(f"PRAGMA {name} = {value}")


class _Feeder:
    def __init__(self, store: Store, config: Config, selection: Selection) -> None:
        self._store, self._config, self._selection = store, config, selection
        self._threads: dict[int, Replayed] = {}
        self.sessions: set[tuple[str, str]] = set()
        self.faults: Faults = Counter()
        self.fed = self.commands = self.failures = 0

    def feed_a_while(self, happenings: Iterator[Happening]) -> bool:
        """One short transaction. False once nothing is left."""
        with self._store.writing():
            deadline = time.monotonic() + LONGEST_TRANSACTION
            for happening in happenings:
                try:
                    self._feed(happening)
                except Exception as error:
                    self.faults[happening.session[:2], our_fault(error)] += 1
                if time.monotonic() > deadline:
                    for thread in self._threads.values():
                        thread.pause()
                    return True
        return False

    def _feed(self, happening: Happening) -> None:
        number, session, item, last = happening
        if (thread := self._threads.get(number)) is None:
            thread = self._threads[number] = Replayed(self._store, self._config, session)
        self.fed += 1
        if thread.feed(item):
            self.sessions.add((session.harness, session.id))
            if isinstance(item, Step) and item.kind == "shell":
                self.commands += 1
                self.failures += bool(item.exit_code)
        if last:
            self._threads.pop(number).end(None if session.thread else self._selection.outcome(session.id))
