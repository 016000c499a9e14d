"""Filling in, from the transcript, the steps that no hook delivered: reads, refused edits, background results."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from eidos.core.steps import Item, Step, Stop
from eidos.harnesses.fields import Row
from eidos.harnesses.harness import Harness
from eidos.harnesses.tails import part_before, row_in
from eidos.harnesses.transcripts.threads import Origin, Thread
from eidos.sessions.feed import Live
from eidos.sessions.keys import bookmark_key, numbered
from eidos.store import working
from eidos.store.log import Store
from eidos.store.queries import turn_order

_MOST_REMARKS = 12
_USAGE = ("model", "input_tokens", "cached_tokens", "output_tokens")


def threads_in(harness: Harness, path: str, start: int, part: bytes, thread: str) -> list[Thread]:
    """What the part of a transcript that begins at byte `start` holds of one thread.

    A result whose call lies before that part is read with the earlier lines that name it.
    """
    lines = part.split(b"\n")
    threads = _read(harness, path, lines)
    read = {item.call.encode() for one in threads for item in one.items if isinstance(item, Step)}
    if start and (without_call := set(re.findall(harness.result_ids, part)) - read):
        earlier = [line for line in part_before(path, start).split(b"\n") if any(id in line for id in without_call)]
        threads = _read(harness, path, earlier + lines) if earlier else threads
    return [one for one in threads if one.session.thread in ("", thread)]


def _read(harness: Harness, path: str, lines: Sequence[bytes]) -> list[Thread]:
    origin = Origin(os.path.abspath(path), 0.0, lambda cause: None)
    __import__(harness.reader)
    return list(sys.modules[harness.reader].read(filter(None, map(row_in, lines)), origin))


def catch_up(store: Store, live: Live, threads: Sequence[Thread], bookmark: Row, item: Item) -> Item:
    """Store the missed steps and the bookmark. Returns the hook's own item, a stop with its remarks and tokens."""
    items = [one for thread in threads for one in thread.items]
    remarks = [(at, words) for at, words in bookmark.get("remarks", ())]
    recorded = next((thread.unfinished for thread in reversed(threads)), None)
    if items and isinstance(items[-1], Stop) and isinstance(item, Stop):
        recorded = items[-1]
    remarks = [*remarks, *(recorded.earlier if recorded else ())][-_MOST_REMARKS:]
    now = item.call if isinstance(item, Step) else ""
    with store.writing():  # Of two hooks that read the same part, the second finds its steps seen.
        placed = _fill_in(store, live, items, bookmark.get("placed", ""), now)
        kept = {**bookmark, "placed": placed, "remarks": remarks if isinstance(item, Step) else []}
        working.keep_notes(store, bookmark_key(live.session), kept)
    if not isinstance(item, Stop):
        return item
    usage = {name: getattr(recorded or item, name) for name in _USAGE}
    return item._replace(earlier=tuple(remarks), **usage)


def _fill_in(store: Store, live: Live, items: Sequence[Item], placed: str, now: str) -> str:
    """Merge a transcript's steps into the thread's history in their true order, and return the last one's call.

    `placed` is what the last merge returned. `now` is the call whose hook is running, which that hook will store.
    """
    thread = working.thread_key(live.session)
    steps = [item for item in items if isinstance(item, Step) and item.call and item.call != now]
    if not steps:
        return placed
    if not working.load_history(store, thread, 1):  # A fork, or a session that began without hooks.
        inherited = items[: items.index(steps[-1]) + 1]
        live.remember([item for item in inherited if not (isinstance(item, Step) and item.call == now)])
        return steps[-1].call
    stored = turn_order.latest_calls(store, thread, placed)
    for row, _ in stored.values():
        turn_order.set_aside(store, row)
    recorded = {step.call for step in steps}
    try:
        missed: list[tuple[str, Step]] = []
        for call, step in _numbered(steps):
            if call not in stored:
                missed.append((call, step))
                continue
            for earlier in list(takewhile(call.__ne__, stored)):
                if earlier not in recorded:  # The transcript lacks it, so it keeps its place.
                    turn_order.put_last(store, thread, stored.pop(earlier)[0])
            live.missed([*missed, (call, step)])
            missed.clear()
            row, status = stored.pop(call)
            if status == "unknown" and step.status != "unknown":  # The exit code was written after the hook ran.
                turn_order.drop(store, row)
                live.remember([step])
            else:
                turn_order.set_usage(store, row, step)
                turn_order.put_last(store, thread, row)
        live.missed(missed)
    finally:
        for row, _ in stored.values():  # The transcript lags behind these.
            turn_order.put_last(store, thread, row)
    return steps[-1].call


def _numbered(steps: Sequence[Step]) -> Iterator[tuple[str, Step]]:
    """Each step under the name that replay gives it. A background call comes twice: as started, and as finished."""
    occurrences: Counter[str] = Counter()
    for step in steps:
        yield numbered(step.call, occurrences[step.call]), step
        occurrences[step.call] += 1
