"""Working out all that the loop needs to know of a thread's items and that needs no store. Workers do this ahead."""

import pickle
from contextlib import suppress
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.moments import MomentName
from eidos.core.steps import Item, Session, Step, Stop
from eidos.evidence.facts import Facts
from eidos.sessions.keys import content_key, moment_key, numbered
from eidos.sessions.replay.contents import in_order


class Entry(NamedTuple):
    """An item with its facts and keys.

    `key` is that of its moment, and `before_key` that of the moment before a step. `trace_key` is the same in every
    session that repeats the item, and empty where the harness gives no way to tell.
    """

    item: Item
    facts: Facts | None
    moment: MomentName
    call: str
    key: str
    before_key: str
    trace_key: str


class Entries:
    """Makes the entries of one thread's items, which it must be given in order."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._occurrences: dict[str, int] = {}

    def of(self, item: Item) -> Entry:
        session = self._session
        base = item.call if isinstance(item, Step) and item.call else content_key(session, item)
        occurrence = self._occurrences[base] = self._occurrences.get(base, -1) + 1
        call, trace = numbered(base, occurrence), item.trace and key_of(session.harness, item.trace, "trace")
        if isinstance(item, Step):
            keys = moment_key(session, "after", call), moment_key(session, "before", call)
            return Entry(item, Facts(item), "after", call, *keys, trace)
        name: MomentName = "stop" if isinstance(item, Stop) else "briefing"
        return Entry(item, None, name, call, moment_key(session, name, call), "", trace)


class ThreadToUnpack(NamedTuple):
    """`shares` are the start time and pickled items from each file that holds some of the thread."""

    session: Session
    shares: list[tuple[float, bytes]]


def unpack_thread(job: ThreadToUnpack) -> list[Entry]:
    """A thread's entries, with their facts worked out."""
    entries = list(map(Entries(job.session).of, _items(job.shares)))
    for entry in entries:
        if entry.facts:
            with suppress(Exception):  # A bug comes up again when a source asks, and is then named with its file.
                entry.facts.work_out()
    return entries


def _items(packed: list[tuple[float, bytes]]) -> list[Item]:
    """Several files may hold a thread, as copies or as sequels. An undated share gets its times here."""
    shares: list[list[Item]] = []
    for start, share in packed:
        items = pickle.loads(share)
        shares.append(items if items[0].at else in_order(items, start))
    if len(shares) == 1:
        return shares[0]
    merged = {item.trace or item.at: item for items in reversed(shares) for item in items}
    return sorted(merged.values(), key=lambda item: item.at)
