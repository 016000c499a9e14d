"""Taking in events from elsewhere."""

import pytest

from eidos.core.errors import BadInput
from eidos.core.events import Event, forgetting, key_of
from eidos.core.predictions import Proposal, Subject, prediction_event
from eidos.store.exchange import LARGEST, from_document, take, to_document
from eidos.store.log import Store
from eidos.store.records import find_predictions
from eidos.store.upkeep import finish
from tests.support.secrets import PLANTED, leaks
from tests.support.stores import events_of

GUESS = prediction_event(key_of(1), Proposal(Subject("agent", "eta"), "soon", 0.8), 10.0)
GUESS = GUESS._replace(recorded_at=1.0, origin="far")
NOTE = Event(key_of(2), "note", 1.0, "*", {}, recorded_at=1.0, origin="far")


def taken(store, event, **options):
    with store.writing():
        return take(store, from_document(to_document(event)), **options)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (GUESS._replace(key="z" * 32), "its key is"),
        (GUESS._replace(occurred_at=float("nan")), "its occurred_at is"),
        (GUESS._replace(occurred_at=1e18), "its occurred_at is"),
        (GUESS._replace(version=True), "its version is"),
        (GUESS._replace(about=PLANTED[0]), "its about is"),
        (GUESS._replace(data={**GUESS.data, "confidence": 7}), "its data.confidence is"),
        (GUESS._replace(text={"outcome": ["soon"]}), "its text.outcome is"),
        (forgetting("", 1.0), "its data.about is"),
        (forgetting("x", 1.0)._replace(data={}, version=2), "its data.about is"),
        (NOTE._replace(data={"n": float("inf")}), "cannot be stored"),
        (NOTE._replace(text={"words": "x" * LARGEST}), "larger than the limit of 4 MB"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause_and_leaves_no_trace(store, event, cause):
    with store.writing(), pytest.raises(BadInput, match=cause):
        take(store, from_document(to_document(event)))
    assert events_of(store) == []


def test_an_event_that_fails_halfway_through_its_projection_leaves_no_trace(store):
    with store.writing():
        with pytest.raises(BadInput, match="cannot be stored"):
            take(store, GUESS._replace(data={}))
        take(store, NOTE)
    assert events_of(store) == [NOTE]


def test_unknown_types_and_later_versions_are_kept(store):
    later = GUESS._replace(version=2, data={"new": "shape"})
    assert [taken(store, event) for event in (NOTE, later, later)] == ["new", "new", "known"]
    assert (events_of(store), find_predictions(store)) == ([NOTE, later], [])


def test_nothing_from_outside_passes_for_this_stores_own(store):
    forged = GUESS._replace(origin=store.origin)
    assert [taken(store, forged, prevails=True) for _ in range(2)] == ["new", "known"]
    assert events_of(store)[0].origin != store.origin


def test_only_an_event_that_prevails_replaces_ours_and_it_is_redacted(store):
    theirs = GUESS._replace(data={**GUESS.data, "confidence": 0.3}, text={"outcome": PLANTED[0]})
    assert [taken(store, GUESS), taken(store, theirs)] == ["new", "known"]
    assert taken(store, theirs, prevails=True) == "replaced"
    finish(store)
    assert [one.confidence for one in find_predictions(store)] == [0.3]
    assert leaks(repr(events_of(store))) == []


def test_tables_that_a_killed_process_left_behind_are_refreshed_by_the_next(tmp_path):
    first = Store(str(tmp_path / "store"))
    taken(first, GUESS)
    taken(first, GUESS._replace(occurred_at=5.0), prevails=True)
    first.close()
    finish(second := Store(first.path))
    assert find_predictions(second)[0].created_at == 5.0
    second.close()


def test_a_replacement_cannot_undo_a_forget_or_break_a_rebuild(store):
    tombstone = forgetting(GUESS.about, 20.0)
    other = GUESS._replace(key=key_of(3), about="other")
    for event in (GUESS, tombstone, other):
        taken(store, event)
    assert taken(store, GUESS, prevails=True) == "known"
    for bad in (NOTE._replace(key=tombstone.key), other._replace(data={})):
        with store.writing(), pytest.raises(BadInput):
            take(store, bad, prevails=True)
    assert store.rebuild() == 2
    assert [event.text for event in events_of(store)] == [None, None, other.text]
