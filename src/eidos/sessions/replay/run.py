"""Replay: read the files, then feed what they hold to the loop in the order in which it happened."""

import gc
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.steps import Step
from eidos.sessions.feed import Sources
from eidos.sessions.replay.feed import Replayed
from eidos.sessions.replay.files import Problem, our_fault
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.intake import Intake, Selection
from eidos.sessions.replay.relearning import start_afresh
from eidos.sessions.replay.schedule import Happening, Schedule
from eidos.sessions.replay.workers import RARE_COLLECTIONS, Workers
from eidos.sources.registry import sources_at
from eidos.store.database import IN_MEMORY, file_lock, last_knock
from eidos.store.log import PAUSE, Store
from eidos.store.seen_batch import SeenBatch

LONGEST_TRANSACTION = 1.5
LOOK_FOR_WRITERS_EVERY = 0.02
_WAIT_FOR_A_REPLAY = 0.1
_EVERYTHING = Selection()

Progress = Callable[[str, int, int], None]
Faults = Counter[tuple[tuple[str, str], str]]  # By harness and session, and cause.


class ReplayCounts(NamedTuple):
    """Sessions, shell calls, and shell calls with a known exit code other than 0."""

    sessions: int
    commands: int
    failures: int


class Summary(NamedTuple):
    """What the files hold, and how much of it the store had not seen."""

    held: Holdings
    new: ReplayCounts

    @property
    def total(self) -> ReplayCounts:
        return ReplayCounts(len(self.held.sessions), len(self.held.commands), len(self.held.failures))


def unwatched(stage: str, done: int, total: int) -> None:
    """Ignore the progress."""


def replay(
    store: Store,
    config: Config,
    files: Sequence[Candidate],
    selection: Selection = _EVERYTHING,
    progress: Progress = unwatched,
    sources: Sources = sources_at,
) -> Summary:
    """Run the sessions in some files through the loop. After an interruption, the next replay carries on."""
    with (
        _only_replay(store, progress),
        closing(Workers()) as workers,
        closing(Schedule(workers)) as schedule,
        store.in_bulk(),
        _rare_collections(),
    ):
        intake = Intake(store, selection, schedule)
        intake.take(files, workers, partial(progress, "Reading"))
        rewards = {id: reward for id, reward in intake.rewards.items() if selection.outcome(id) is None}
        selection = selection._replace(outcomes={**rewards, **selection.outcomes})
        start_afresh(store, schedule.sessions, selection.outcome)
        new, faults = learn(store, config, schedule, selection, progress, sources)
        with store.writing():
            for name, stamp in intake.stamps.items():
                store.set_local(name, stamp)
    intake.holdings.problems += [Problem(intake.files[key], cause, count, 0) for (key, cause), count in faults.items()]
    return Summary(intake.holdings, new)


def learn(
    store: Store,
    config: Config,
    schedule: Schedule,
    selection: Selection,
    progress: Progress = unwatched,
    sources: Sources = sources_at,
) -> tuple[ReplayCounts, Faults]:
    """Feed a schedule to the loop. Count what was new, and what could not be learned from."""
    feeder, happenings = _Feeder(store, config, selection, sources), schedule.happenings(config)
    while feeder.feed_a_while(happenings):
        progress("Learning", feeder.fed, schedule.length)
        if feeder.is_in_the_way:
            time.sleep(PAUSE)
    return ReplayCounts(len(feeder.sessions), feeder.commands, feeder.failures), feeder.faults


@contextmanager
def _only_replay(store: Store, progress: Progress) -> Iterator[None]:
    """Wait for any other replay, and keep later ones waiting. Two would each see half of a session's steps."""
    while store.path != IN_MEMORY:
        with file_lock(os.path.join(os.path.dirname(store.path), "replay.lock")) as held:
            if held:
                yield
                return
        progress("Waiting for another replay", 0, 0)
        time.sleep(_WAIT_FOR_A_REPLAY * (1 + random.random()))  # Two that start together must not keep colliding.
    yield


@contextmanager
def _rare_collections() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(RARE_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class _Feeder:
    def __init__(self, store: Store, config: Config, selection: Selection, sources: Sources) -> None:
        self._sources = sources
        self._store, self._config, self._selection = store, config, selection
        self._threads: dict[int, Replayed] = {}
        self._seen: SeenBatch | None = None
        self.sessions: set[tuple[str, str]] = set()
        self.faults: Faults = Counter()
        self.is_in_the_way = False
        self.fed = self.commands = self.failures = 0

    def feed_a_while(self, happenings: Iterator[Happening | None]) -> bool:
        """Feed items in one transaction, until another writer waits or the time is up. False once none is left."""
        with self._store.writing():
            seen = self._seen = self._seen or SeenBatch(self._store)
            knock, next_look = last_knock(self._store.path), time.monotonic()
            deadline = next_look + LONGEST_TRANSACTION
            for happening in happenings:
                if happening:
                    try:
                        self._feed(happening)
                    except Exception as error:
                        self.faults[happening.session[:2], our_fault(error)] += 1
                if (now := time.monotonic()) < next_look:
                    continue
                next_look = min(now + LOOK_FOR_WRITERS_EVERY, deadline)
                self.is_in_the_way = last_knock(self._store.path) != knock
                if self.is_in_the_way or now > deadline:
                    for thread in self._threads.values():
                        thread.pause()
                    seen.flush()
                    return True
            seen.flush()
        return False

    def _feed(self, happening: Happening) -> None:
        number, session, prepared, last = happening
        if (thread := self._threads.get(number)) is None:
            thread = self._threads[number] = Replayed(self._store, self._config, session, self._sources, self._seen)
        self.fed += 1
        item = prepared.item
        if thread.take(prepared):
            self.sessions.add((session.harness, session.id))
            if isinstance(item, Step) and item.kind == "shell":
                self.commands += not item.late
                self.failures += bool(item.exit_code)
        if last:
            self._threads.pop(number).end(None if session.thread else self._selection.outcome(session.id))
