"""Putting the items of all threads in the order in which they happened, so that no prediction sees the future.

Files are read in any order. Their threads wait, packed, in a temporary file, and each is in memory only from shortly
before its first item to its last.
"""

import heapq
import math
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from eidos.config.files import MEGABYTE
from eidos.config.settings import Config
from eidos.core.errors import StoreError
from eidos.core.steps import Session
from eidos.sessions.replay.contents import PackedThread
from eidos.sessions.replay.preparing import PreparedItem, Share, ThreadToUnpack, unpack_threads, work_out_threads
from eidos.sessions.replay.workers import Workers

MOST_AT_ONCE = 48 * MEGABYTE
_SHELF_IN_MEMORY = 4 * MEGABYTE


class ShelvedThread(NamedTuple):
    """A thread without its items, and where they are kept."""

    thread: PackedThread
    offset: int
    size: int


class _Part(NamedTuple):
    """Where one file's share of a thread is kept.

    Parts sort by time. A fork starts when its original does, which must go first to own what they share.
    """

    start: float
    first_met: float
    end: float
    offset: int
    size: int
    session: Session


class Happening(NamedTuple):
    """The next item of all. `thread` numbers its thread, and `last` says that the thread ends with it."""

    thread: int
    session: Session
    prepared: PreparedItem
    last: bool


class Schedule:
    """Takes threads, and then gives their items by time. What outgrows memory goes to a nameless file."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._shelf = tempfile.SpooledTemporaryFile(_SHELF_IN_MEMORY)  # noqa: SIM115
        self._parts: dict[tuple[str, str, str], list[_Part]] = {}
        self.length = 0

    def close(self) -> None:
        self._shelf.close()

    def set_aside(self, thread: PackedThread) -> ShelvedThread:
        """Take a thread's items out of memory. They are replayed only if the thread is then added."""
        offset = self._shelf.tell()
        try:
            self._shelf.write(thread.items)
        except OSError as error:
            message = f"cannot write to {tempfile.gettempdir()}: {error.strerror}"
            raise StoreError(message, "Free some space there, or replay less at a time with --since.") from error
        return ShelvedThread(thread._replace(items=b""), offset, len(thread.items))

    def add(self, shelved: ShelvedThread, first_met: float = math.inf) -> None:
        """Give a thread its turn. `first_met` is when the store has this session as starting, if it has it."""
        thread, session = shelved.thread, shelved.thread.session
        part = _Part(thread.start, first_met, thread.end, shelved.offset, shelved.size, session)
        self._parts.setdefault((session.harness, session.id, session.thread), []).append(part)
        self.length += thread.length

    @property
    def sessions(self) -> list[Session]:
        """The session of each thread that has a turn."""
        return [min(parts).session for parts in self._parts.values()]

    def happenings(self, config: Config) -> Iterator[Happening | None]:
        """All items by time, and None now and then while a worker is still preparing the next.

        Past `MOST_AT_ONCE` of threads that overlap in time, the next one waits until another has ended.
        """
        threads = sorted(map(sorted, self._parts.values()))
        sizes = [sum(part.size for part in parts) for parts in threads]
        unpack = partial(work_out_threads, config) if self._workers.started else unpack_threads
        unpacked = self._workers.map(unpack, self._jobs(threads))
        heap: list[tuple[float, int, int, list[PreparedItem]]] = []
        held = begun = 0
        while begun < len(threads) or heap:
            while begun < len(threads) and (not heap or (threads[begun][0].start < heap[0][0] and held < MOST_AT_ONCE)):
                while (ready := next(unpacked)) is None:
                    yield None
                heapq.heappush(heap, (ready[0].item.at, begun, 0, ready))
                held += sizes[begun]
                begun += 1
            _, number, place, ready = heap[0]
            if last := place + 1 == len(ready):
                heapq.heappop(heap)
                held -= sizes[number]
            else:
                heapq.heapreplace(heap, (ready[place + 1].item.at, number, place + 1, ready))
            yield Happening(number, threads[number][0].session, ready[place], last)

    def _jobs(self, threads: list[list[_Part]]) -> Iterator[tuple[ThreadToUnpack, int]]:
        """Each thread as it was packed, with its size."""
        subagents: dict[tuple[str, str], list[list[_Part]]] = {}
        for parts in threads:
            if parts[0].session.thread:
                subagents.setdefault(parts[0].session[:2], []).append(parts)
        for parts in threads:
            session = parts[0].session
            others = [] if session.thread else subagents.get(session[:2], [])
            job = ThreadToUnpack(session, self._load(parts), {one[0].session.thread: self._load(one) for one in others})
            yield job, sum(part.size for one in (parts, *others) for part in one)

    def _load(self, parts: list[_Part]) -> list[Share]:
        shares = []
        for part in parts:
            self._shelf.seek(part.offset)
            shares.append((part.start, self._shelf.read(part.size)))
        return shares
