"""Putting the items of all threads in the order in which they happened, so that no prediction sees the future.

Files are read one at a time and in any order. Their threads wait on a shelf, and each is in memory only from its
first item to its last.
"""

import heapq
import math
import pickle
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from eidos.config.files import MEGABYTE
from eidos.core.errors import StoreError
from eidos.core.steps import Item, Session
from eidos.harnesses.transcripts.threads import Thread

MOST_AT_ONCE = 48 * MEGABYTE
_SHELF_IN_MEMORY = 16 * MEGABYTE
TICK = 0.001


class _Part(NamedTuple):
    """What one file holds of a thread. A fork starts with its original, which must go first to own what they share."""

    start: float
    first_met: float
    end: float
    offset: int
    size: int


class Happening(NamedTuple):
    """The next item of all. `thread` numbers its thread, and `last` says that the thread ends with it."""

    thread: int
    session: Session
    item: Item
    last: bool


class Timeline:
    """Takes threads, and then iterates over their items by time. What outgrows memory goes to a nameless file."""

    def __init__(self) -> None:
        self._shelf = tempfile.SpooledTemporaryFile(_SHELF_IN_MEMORY)  # noqa: SIM115
        self._parts: dict[tuple[str, str, str], list[_Part]] = {}
        self.length = 0

    def close(self) -> None:
        self._shelf.close()

    def add(self, thread: Thread, first_met: float = math.inf) -> None:
        """`first_met` is when the store has this session as starting, if it has it."""
        session, packed = thread.session, pickle.dumps(thread, pickle.HIGHEST_PROTOCOL)
        part = _Part(thread.items[0].at, first_met, thread.items[-1].at, self._shelf.tell(), len(packed))
        try:
            self._shelf.write(packed)
        except OSError as error:
            message = f"cannot write to {tempfile.gettempdir()}: {error.strerror}"
            raise StoreError(message, "Free some space there, or replay less at a time with --since.") from error
        self._parts.setdefault((session.harness, session.id, session.thread), []).append(part)
        self.length += len(thread.items)

    def __iter__(self) -> Iterator[Happening]:
        """Past `MOST_AT_ONCE` of threads that overlap in time, the next one waits until another has ended."""
        waiting = sorted(map(sorted, self._parts.values()), reverse=True)
        heap: list[tuple[float, int, int, Thread, int]] = []
        held = 0
        while waiting or heap:
            while waiting and (not heap or (waiting[-1][0].start < heap[0][0] and held < MOST_AT_ONCE)):
                parts = waiting.pop()
                thread, size = self._load(parts), sum(part.size for part in parts)
                heapq.heappush(heap, (thread.items[0].at, -len(waiting), 0, thread, size))
                held += size
            _, number, place, thread, size = heap[0]
            if last := place + 1 == len(thread.items):
                heapq.heappop(heap)
                held -= size
            else:
                heapq.heapreplace(heap, (thread.items[place + 1].at, number, place + 1, thread, size))
            yield Happening(number, thread.session, thread.items[place], last)

    def _load(self, parts: list[_Part]) -> Thread:
        """A thread may be in several files, as copies or as sequels."""
        threads: list[Thread] = []
        for part in parts:
            self._shelf.seek(part.offset)
            threads.append(pickle.loads(self._shelf.read(part.size)))
        if len(threads) == 1:
            return threads[0]
        items = {item.trace or item.at: item for thread in reversed(threads) for item in thread.items}
        return Thread(threads[0].session, sorted(items.values(), key=lambda item: item.at))


def in_order(items: list[Item], start: float) -> list[Item]:
    """Times that rise with each item, from `start` on, even where the recorded ones tie, go back or are missing."""
    ordered, earliest = [], start
    for item in items:
        ordered.append(item if item.at >= earliest else item._replace(at=earliest))
        earliest = round(ordered[-1].at + TICK, 6)
    return ordered
