"""Exchanging events with the team's server: send what is new here, then take what is new there.

Each batch moves a cursor only once it is safe on the other side, and sending or taking one twice changes nothing. So a
sync may be killed at any point.
"""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from eidos.core.events import Event
from eidos.serve.team.sharing import Sharing
from eidos.serve.team.tally import IntakeTally
from eidos.store.exchange import LARGEST, masked, to_document
from eidos.store.log import Store, to_json
from eidos.store.postgres.address import Address
from eidos.store.queries.events import events_after, last_seq
from eidos.store.upkeep import finish

if TYPE_CHECKING:
    from eidos.store.postgres.server import Server

BATCH = 1_000  # Hooks wait for the store while one is taken in.
PAUSES = (0.5, 1, 2, 4, 8)
_CURSOR = "sync.cursor "


class Cursor(NamedTuple):
    """How far a store has got with one server.

    `sent` is a place in our log, under the choice `sharing`. `taken` is one in the server's. Both hold as long as the
    server still has `push`.
    """

    sent: int = 0
    taken: int = 0
    push: str = ""
    sharing: str = ""


def sync(store: Store, address: Address, sharing: Sharing) -> IntakeTally:
    """A server that goes away midway is awaited for a while. One that was never there is an error at once."""
    from eidos.store.postgres.server import ServerLost, connect

    tally, pauses, reached = IntakeTally(), iter(PAUSES), False
    try:
        while True:
            try:
                with connect(address) as server:
                    reached = True
                    meeting = _Meeting(store, server, address, sharing, tally)
                    meeting.send()
                    meeting.receive()
                    return tally
            except ServerLost:
                if not reached or (pause := next(pauses, None)) is None:
                    raise
                time.sleep(pause)
    finally:
        finish(store)


def unsent(store: Store, address: Address, sharing: Sharing) -> Iterator[Event]:
    """What the next sync would send. This contacts nobody, and changes nothing."""
    for _, events in _batches(store, _cursor(store, address, sharing).sent, sharing):
        yield from events


class _Meeting:
    """One connection's worth of a sync."""

    def __init__(self, store: Store, server: "Server", address: Address, sharing: Sharing, tally: IntakeTally) -> None:
        self._store, self._server, self._address, self._sharing, self._tally = store, server, address, sharing, tally
        self._pushes: list[str] = []
        self._cursor = _cursor(store, address, sharing)
        if self._cursor.push and not server.has(self._cursor.push):
            self._cursor = Cursor(sharing=sharing.id)

    def send(self) -> None:
        for last, events in _batches(self._store, self._cursor.sent, self._sharing):
            push = self._cursor.push
            for documents in _parcels(events):
                push, added = self._server.push(documents)
                self._pushes.append(push)
                self._tally.counts["sent"] += added
            self._move(self._cursor._replace(sent=last, push=push))

    def receive(self) -> None:
        """Take in the server's new events.

        Where two machines recorded one fact differently, the server's version prevails, so all end alike.
        """
        store, (head, push) = self._store, self._server.head()
        while self._cursor.taken < head:
            rows = self._server.pull(self._cursor.taken, head, self._pushes, BATCH)
            with store.writing():
                all_sent = self._cursor.sent == last_seq(store)
                for row in rows:
                    self._tally.take(store, row.document, str(self._address), row.position, prevails=True)
                sent = last_seq(store) if all_sent else self._cursor.sent  # What came from the server need not go back.
                self._move(Cursor(sent, rows[-1].position if len(rows) == BATCH else head, push, self._sharing.id))

    def _move(self, cursor: Cursor) -> None:
        with self._store.writing():
            self._store.set_local(_CURSOR + self._address.id, cursor)
        self._cursor = cursor


def _batches(store: Store, after: int, sharing: Sharing) -> Iterator[tuple[int, list[Event]]]:
    while True:
        with store.reading():
            batch = events_after(store, after, BATCH)
            leaving = [masked(event) for _, ours in batch if (event := sharing.outgoing(store, ours))]
        if not batch:
            return
        after = batch[-1][0]
        yield after, leaving


def _parcels(events: list[Event]) -> Iterator[list[str]]:
    """Encode events as JSON, in batches that stay far below what one JSONB value can hold."""
    parcel: list[str] = []
    size = 0
    for event in events:
        parcel.append(to_json(to_document(event)))
        size += len(parcel[-1])
        if size > LARGEST or event is events[-1]:
            yield parcel
            parcel, size = [], 0


def _cursor(store: Store, address: Address, sharing: Sharing) -> Cursor:
    """A new choice of what to share applies to the past as well."""
    with store.reading():
        cursor = Cursor(*store.local(_CURSOR + address.id, ()))
    return cursor if cursor.sharing == sharing.id else cursor._replace(sent=0, sharing=sharing.id)
