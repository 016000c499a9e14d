"""Checks that every projection must pass."""

import random

from eidos.store import projections, search
from eidos.store.exchange import from_document, to_document
from eidos.store.log import Store
from eidos.store.shapes import fault_of


def tables(store):
    """Every projected table's rows. A search index is left out, since its layout depends on the order of arrival."""
    return {
        name: sorted(store.db.execute(f"SELECT * FROM {name}"), key=repr)
        for projection in projections.every()
        for name in projection.TABLES
        if name not in search.TABLES
    }


def events_of(store):
    return [event for _, event in store.events()]


def assert_rebuilds_and_converges(store, seed=0):
    """A rebuild gives the same tables, and so do the same events arriving elsewhere in any order.

    Each event must also be one that import and sync accept.
    """
    before, events = tables(store), events_of(store)
    assert {(event.type, fault) for event in events if (fault := fault_of(event))} == set()
    assert [event.about for event in events if " " in event.about] == []
    assert [from_document(to_document(event)).key for event in events] == [event.key for event in events]
    store.rebuild()
    assert tables(store) == before
    random.Random(seed).shuffle(events)
    other = Store()
    with other.writing():
        for event in events:
            other.append(event)
    assert tables(other) == before
    other.close()
