"""The log as JSON documents, one an event: the format of `eidos export`."""

from collections.abc import Iterator
from typing import Any

from eidos.core.events import Event
from eidos.store.log import Store

_BATCH = 1_000


def to_document(event: Event) -> dict[str, Any]:
    """Times stay in seconds since the epoch, since a rounded time would order events differently."""
    return event._asdict()


def export_documents(store: Store) -> Iterator[dict[str, Any]]:
    """Every event in the order it was stored. The store is not held while the caller works."""
    last = 0
    while True:
        with store.reading():
            batch = list(store.events("seq > ?", last, limit=_BATCH))
        if not batch:
            return
        last = batch[-1][0]
        yield from (to_document(event) for _, event in batch)
