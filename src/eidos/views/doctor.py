"""Whether Eidos works on this machine, and if not, why."""

import importlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from eidos.config.home import Home
from eidos.config.settings import load_config
from eidos.core.errors import EidosError, StoreError
from eidos.core.text import counted, redact
from eidos.core.times import DAY
from eidos.sessions.faults import recent_faults
from eidos.sessions.hook.process import disabled
from eidos.sessions.settings import check_settings
from eidos.sessions.spool import take_in, waiting
from eidos.sources.memory.settings import memory_settings
from eidos.store.log import Store
from eidos.store.queries.events import count_events, events_from_the_future
from eidos.store.queries.gaps import dropped_since
from eidos.store.recovery import check_pages, last_loss, repair

Health = Literal["ok", "warning", "problem"]

FAULTS_KEPT_FOR = 7 * DAY
_MOST_FAULTS = 10
_LOCK_WAIT = 2.0
_REPLAY = "Bring back what transcripts still hold with: eidos replay"


class Checkup(NamedTuple):
    """The result of one of the doctor's checks.

    `at` is when it last happened, where it is about something that happened.
    """

    check: str
    status: Health
    detail: str
    hint: str = ""
    at: float | None = None


def problem(check: str, error: EidosError) -> Checkup:
    return Checkup(check, "problem", redact(str(error)), error.hint)


def check_state(home: Home, folder: str, on_migration: Callable[[int], None]) -> Iterator[Checkup]:
    """Everything but the harnesses."""
    if disabled():
        yield Checkup("switch", "warning", "EIDOS_DISABLE is set, so hooks do nothing", "Unset it to turn them on.")
    yield from check_store(home, on_migration)
    if count := len(waiting(home)):
        yield Checkup("spool", "warning", f"{counted(count, 'moment')} put aside until the store can be written")
    yield check_config(home, folder)
    for fault in recent_faults(home, time.time() - FAULTS_KEPT_FOR)[:_MOST_FAULTS]:
        yield Checkup(f"{fault.harness} error".strip(), "warning", fault.cause, fault.hint, fault.at)


def repair_store(home: Home) -> Iterator[Checkup]:
    for set_aside, events in repair(home.store):
        detail = f"recovered {counted(events, 'event')}, and set the corrupt store aside as {set_aside}"
        yield Checkup("repair", "ok", detail, "Delete that file when you are content: nothing in it can be forgotten.")


def check_store(home: Home, on_migration: Callable[[int], None]) -> list[Checkup]:
    """Do as a hook does, read every page besides, and say what the record lacks."""
    try:
        _check_permissions(home)
        with closing(Store(home.store, _LOCK_WAIT, on_migration=on_migration)) as store:
            check_pages(store)
            with store.writing():
                store.set_local("checked_at", store.clock())
            take_in(home, store)
            with store.reading():
                whole = Checkup("store", "ok", f"{counted(count_events(store), 'event')} in {home.store}")
                return [whole, *_losses(store)]
    except EidosError as error:
        return [problem("store", error)]


def _losses(store: Store) -> Iterator[Checkup]:
    now = store.clock()
    threads, at = dropped_since(store, now - FAULTS_KEPT_FOR)
    if threads:
        detail = "a hook lost a step that it could neither store nor put aside, so a session's record has a gap"
        yield Checkup("record", "warning", detail, _REPLAY, at)
    if (loss := last_loss(store)) and loss.at >= now - FAULTS_KEPT_FOR:
        parts = [f"at least {counted(loss.lost, 'event')}"] * bool(loss.lost)
        parts += [f"the text of {counted(loss.wordless, 'event')}"] * bool(loss.wordless)
        detail = f"a repair found {' and '.join(parts) or 'all that the store held'} lost"
        yield Checkup("record", "warning", detail, _REPLAY, loss.at)
    if count := events_from_the_future(store, now + DAY):
        detail = f"{counted(count, 'event')} dated in the future: a clock is or was wrong"
        yield Checkup("clock", "warning", detail, "Check this machine's clock. Records leave out what is yet to come.")


def check_config(home: Home, folder: str) -> Checkup:
    try:
        config = load_config(home, folder)
        check_settings(config)
        if memory_settings(config).embeddings:
            importlib.import_module("eidos.sources.memory.embeddings")  # It says so if its extra is missing.
    except EidosError as error:
        return problem("config", error)
    files = [file for file in (config.user_file, config.project_file) if os.path.exists(file)]
    return Checkup("config", "ok", " and ".join(files) or f"defaults, since there is no {home.config}")


def _check_permissions(home: Home) -> None:
    """Raise if the home or the store is read-only.

    By the mode bits, since an administrator's own write would succeed where a user's hook fails.
    """
    for path in (home.folder, home.store):
        if os.path.exists(path) and not os.stat(path).st_mode & 0o200:
            raise StoreError(f"{path} is read-only", "Check its permissions.")
