"""Worker processes, which read and prepare sessions while the main process runs the loop."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from typing import TypeVar

from eidos.config.files import MEGABYTE
from eidos.sessions.replay.pickling import pickled

Job = TypeVar("Job")
Done = TypeVar("Done")
Work = Callable[[list[Job]], list[Done]]
"""A function from a batch of jobs to their results."""

WORTH_STARTING_FOR = 12 * MEGABYTE
WORKERS = 2  # Each costs about 50 MB, and a third would mostly wait for the loop.
_NICENESS = 5
_PATIENCE = 0.02
_BATCH = MEGABYTE
_AHEAD = 8 * MEGABYTE
RARE_COLLECTIONS = 500_000  # Objects between searches for garbage. Transcripts make very many, and no cycles.


class Workers:
    """Runs a function on many jobs, in other processes once there is enough to do. The results are the same."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    @property
    def started(self) -> bool:
        return self._pool is not None

    def start_for(self, size: int) -> None:
        """Start the processes if `size` bytes of JSON would repay it, and the machine has a core to spare."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if self._pool or size < WORTH_STARTING_FOR or cores < 2:
            return
        context = multiprocessing.get_context("spawn")  # A fork would copy the store's connection and any held lock.
        try:
            self._pool = ProcessPoolExecutor(WORKERS, context, _start_worker)
        except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
            return

    def map(self, work: Work[Job, Done], jobs: Iterable[tuple[Job, int]]) -> Iterator[Done | None]:
        """Each job's result, in order. A job comes with its size in bytes, and only a few megabytes are done ahead.

        While a result is not ready, None comes now and then, so that the caller can let go of what it holds.
        """
        if not self._pool:
            yield from (work([job])[0] for job, _ in jobs)
            return
        under_way: deque[tuple[list[Job], Future[list[bytes]] | None]] = deque()
        sizes: deque[int] = deque()
        for batch, size in _batches(jobs):
            under_way.append((batch, self._submit(work, batch)))
            sizes.append(size)
            while len(sizes) > WORKERS and sum(sizes) > _AHEAD:
                sizes.popleft()
                yield from _results(work, *under_way.popleft())
        while under_way:
            yield from _results(work, *under_way.popleft())

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _submit(self, work: Work[Job, Done], batch: list[Job]) -> Future[list[bytes]] | None:
        try:
            return self._pool.submit(_run, work, batch) if self._pool else None
        except (OSError, BrokenExecutor):
            return None


def _batches(jobs: Iterable[tuple[Job, int]]) -> Iterator[tuple[list[Job], int]]:
    batch, held = [], 0
    for job, size in jobs:
        batch.append(job)
        held += size
        if held >= _BATCH:
            yield batch, held
            batch, held = [], 0
    if batch:
        yield batch, held


def _results(work: Work[Job, Done], batch: list[Job], future: Future[list[bytes]] | None) -> Iterator[Done | None]:
    """A batch whose worker could not start, or was killed, is done in this process."""
    while future and not wait([future], _PATIENCE).done:
        yield None
    try:
        results = map(pickle.loads, future.result()) if future else work(batch)
    except BrokenExecutor:
        results = work(batch)
    yield from results


def _run(work: Work[Job, Done], batch: list[Job]) -> list[bytes]:
    """Results wait pickled, which takes less memory."""
    return list(map(pickled, work(batch)))


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process, which then stops its workers.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # The loop cannot be shared out, so it gets a core before any worker does.
    gc.set_threshold(RARE_COLLECTIONS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
