"""Every field of every kind of event that Eidos writes, spoilt in turn."""

import copy
from contextlib import closing, suppress

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.loop import track
from eidos.sources.rewrites.approvals import known_rules
from eidos.store.exchange import export_documents, from_document, take
from eidos.store.lessons.catalog import describe, list_lessons
from eidos.store.log import Store
from eidos.store.records import find_predictions
from eidos.store.shapes import fault_of
from tests.support.memories import memory_of
from tests.support.stores import events_of
from tests.support.teamwork import PROJECT, fill, work_session

GONE = object()
SPOILERS = (GONE, None, "x", -1e300, [], {})


def spoilt(value, depth=4):
    """Copies of a document, each with one value wrong or gone."""
    for name in value if isinstance(value, dict) else range(min(len(value), 1)):
        inner = spoilt(value[name], depth - 1) if depth and isinstance(value[name], dict | list) else ()
        for other in (*SPOILERS, *inner):
            changed = copy.copy(value)
            changed[name] = other
            if other is GONE:
                del changed[name]
            yield changed


def use(store):
    store.rebuild()
    track.accuracy(store)
    [track.describe(one, 0) for one in find_predictions(store)]
    [describe(lesson) for lesson in list_lessons(store, everything=True)]
    known_rules(store, Config(), PROJECT)
    memory = memory_of(store)
    memory.recall("staging")
    memory.sleep()
    work_session(store, "afterwards")


def test_what_eidos_writes_has_no_fault(store):
    assert {fault_of(event) for event in events_of(fill(store))} == {""}


def accepted(documents):
    """For one document of each kind, the spoilt copies that pass."""
    kinds = {(one["type"], one["data"].get("name", "")[-4:]): one for one in documents}
    for document in kinds.values():
        for bad in spoilt({"data": document["data"], "text": document["text"]}):
            with suppress(BadInput):
                yield from_document({**document, **bad})


def test_a_spoilt_event_is_refused_or_harmless(store):
    """Many at a time, since each use takes a while: every round puts another spoilt copy of each event in place."""
    documents, copies = list(export_documents(fill(store))), {}
    for event in accepted(documents):
        copies.setdefault(event.key, []).append(event)
    assert len(copies) > 10
    for turn in range(max(map(len, copies.values()))):
        with closing(Store()) as other:
            with other.writing():
                for document in documents:
                    with suppress(BadInput):
                        bad = copies.get(document["key"], [])[turn:]
                        take(other, bad[0] if bad else from_document(document))
            use(other)
