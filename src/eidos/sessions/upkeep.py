"""Upkeep, in a detached process of its own, so that no agent waits for it. Only one runs at a time."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress

from eidos.config.home import Home, find_home, replace_file
from eidos.store.log import Store

_STARTED, _LOCK = "upkeep.started", "upkeep.lock"
_SOONEST_AGAIN = 20.0  # seconds, so that a burst of hooks starts one process
_PATIENCE = 600.0
_AFTER_A_FAULT = 3_600.0


def _take_in_spool(home: Home, store: Store) -> None:
    from eidos.sessions.spool import take_in

    take_in(home, store)


def _keep_up_store(home: Home, store: Store) -> None:
    from eidos.store.upkeep import keep_up

    keep_up(store)


def _let_memory_sleep(home: Home, store: Store) -> None:
    from eidos.config.settings import load_config
    from eidos.sources.memory.settings import memory_settings
    from eidos.sources.memory.sleep import sleep_by_itself

    sleep_by_itself(store, memory_settings(load_config(home, home.folder)))


# Each must keep its transactions short, and be safe to kill.
JOBS: tuple[Callable[[Home, Store], None], ...] = (_take_in_spool, _let_memory_sleep, _keep_up_store, _take_in_spool)


def start_upkeep(home: Home) -> None:
    """Start the process and return at once. If it cannot be started, a later hook tries again."""
    with suppress(OSError):
        if -_AFTER_A_FAULT <= time.time() - os.path.getmtime(home.path(_STARTED)) < _SOONEST_AGAIN:
            return
    with suppress(OSError):
        replace_file(home.path(_STARTED), b"")
        _spawn(home)


def _spawn(home: Home) -> None:
    import subprocess

    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, home.folder, home.config],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=home.folder,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
    process.returncode = 0  # Nobody is to wait for it, or to warn that it still runs.


def run_upkeep(home: Home) -> None:
    """Run every job, unless another process is doing so. One that fails goes to the journal, and the rest still run."""
    from eidos.sessions.faults import record_fault
    from eidos.store.database import file_lock

    with file_lock(home.path(_LOCK)) as held:
        for job in JOBS if held and os.path.exists(home.store) else ():
            try:
                with closing(Store(home.store, _PATIENCE, hurried=True)) as store:
                    job(home, store)
            except Exception as error:
                record_fault(home, "upkeep", error)
                with suppress(OSError):
                    os.utime(home.path(_STARTED), (time.time(), time.time() + _AFTER_A_FAULT))


if __name__ == "__main__":
    run_upkeep(Home(*sys.argv[1:]) if sys.argv[1:] else find_home())
