import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.core.errors import StoreBusy, StoreCorrupt, StoreError
from eidos.core.events import Event, forgetting, key_of
from eidos.core.predictions import (
    Outcome,
    Prediction,
    PredictionContext,
    Proposal,
    Subject,
    alias_event,
    outcome_event,
    prediction_event,
)
from eidos.store import log
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.records import find_predictions, subject_record
from tests.support.secrets import PLANTED, leaks_under
from tests.support.stores import assert_rebuilds_and_converges, events_of

ONE, OTHER = Subject("learning", "one"), Subject("learning", "other")


def scored(n, subject, accuracy, at, observer="evidence", about="", text="it fails", session="", **facts):
    """A prediction and its outcome."""
    said = Proposal(subject, text, 0.5, about=about, **facts)
    event = prediction_event(key_of(n), said, at, PredictionContext(session=session))
    prediction = Prediction("", event.key, *subject, text, 0.5, at, at, about=event.about)
    return [event, outcome_event(key_of(n, accuracy, observer), Outcome(prediction, accuracy, text, observer), at + 1)]


def append(store, *events):
    with store.writing():
        return [store.append(event) for event in events]


def test_a_fact_counts_once(store):
    assert append(store, *scored(1, ONE, 1, 10), *scored(1, ONE, 1, 99)) == [True, True, False, False]


def test_retries_score_once_for_each_session_and_intent(store):
    tries = [("a", "test", 1), ("a", "test", 0), ("a", "test", 0), ("a", "build", 1), ("b", "test", 0)]
    for n, (session, intent, accuracy) in enumerate(tries):
        append(store, *scored(n, ONE, accuracy, n, session=session, intent=intent))
    assert len(find_predictions(store)) == 5
    assert subject_record(store, ONE)[:2] == (3, pytest.approx(2 / 3))


def test_a_record_asked_for_at_an_earlier_time_does_not_see_the_future(store):
    append(store, *scored(1, ONE, 1, 100), *scored(2, ONE, 0, 10))
    assert [subject_record(store, ONE, at).accuracy for at in (200, 50, 5)] == [0.5, 0, None]


def test_merged_subjects_share_a_record(store):
    append(store, *scored(1, ONE, 1, 10), *scored(2, OTHER, 0, 20))
    assert subject_record(store, ONE).n == 1
    append(store, alias_event(ONE, OTHER, 30))
    assert [subject_record(store, subject).accuracy for subject in (ONE, OTHER)] == [0.5, 0.5]


def test_the_latest_entry_wins_whenever_it_arrives(store):
    append(store, *(entry_event(key_of(at), Entry("note", "*", "a", {"n": at}), at) for at in (2, 3, 1)))
    assert [entry.data for entry in find_entries(store, "note")] == [{"n": 3}]


def test_forgotten_text_leaves_the_file_and_cannot_come_back(home):
    store = Store(str(home / "eidos.db"))
    append(store, *scored(1, ONE, 1, 10, about="thing", text="a private remark"))
    append(store, forgetting("thing", 20))
    append(store, *scored(2, ONE, 1, 30, about="thing", text="a private remark"))
    assert find_predictions(store) == []
    assert not any(b"private remark" in path.read_bytes() for path in home.iterdir())
    store.close()


def test_no_secret_reaches_the_file(home):
    store = Store(str(home / "eidos.db"))
    for n, text in enumerate(PLANTED):
        append(store, *scored(n, Subject("agent", text), 1, n, text=text, correlation_id=text, evidence={"a": [text]}))
    assert leaks_under(home) == []
    store.close()


def test_unknown_types_and_later_versions_are_kept(store):
    events = [
        Event("a" * 32, "novelty", 1, "*", {"x": 1}, {"t": "u"}),
        Event("b" * 32, "prediction", 1, "*", {}, version=9),
    ]
    append(store, *events)
    store.rebuild()
    assert [event[:8] for event in events_of(store)] == [event[:8] for event in events]


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(KeyError), store.writing():
        append(store, *scored(1, ONE, 1, 10))
        assert subject_record(store, ONE).n == 1
        raise KeyError
    assert (events_of(store), subject_record(store, ONE).n) == ([], 0)


SUBJECTS = st.sampled_from([ONE, OTHER, Subject("learning", "third")])
SCORES = st.tuples(st.sampled_from([0, 0.5, 1, None]), st.sampled_from(["self", "evidence", "user"]))


@given(
    st.lists(st.tuples(SUBJECTS, st.sampled_from([None, "a", "b"]), st.integers(0, 5), st.lists(SCORES, max_size=3))),
    st.lists(st.tuples(SUBJECTS, SUBJECTS), max_size=2),
    st.sets(st.sampled_from("012"), max_size=1),
    st.integers(),
)
def test_any_log_rebuilds_and_converges(predictions, merges, forgotten, seed):
    store = Store()
    for n, (subject, session, at, scores) in enumerate(predictions):
        for accuracy, observer in scores:
            append(store, *scored(n, subject, accuracy, at, observer, about=str(n % 3), session=session))
    append(store, *(alias_event(*pair, 9) for pair in merges), *(forgetting(about, 9) for about in forgotten))
    assert_rebuilds_and_converges(store, seed)
    store.close()


def test_a_migration_runs_once_and_a_newer_store_is_refused(tmp_path, monkeypatch):
    path, ran = str(tmp_path / "eidos.db"), []
    store = Store(path)
    append(store, *scored(1, ONE, 1, 10))
    store.close()
    with monkeypatch.context() as later:
        later.setattr(log, "MIGRATIONS", (*log.MIGRATIONS, ran.append))
        for _ in range(2):
            store = Store(path)
            assert subject_record(store, ONE).n == 1
            store.close()
    assert len(ran) == 1
    with pytest.raises(StoreError, match="newer than this Eidos"):
        Store(path)


def test_a_locked_store_says_so_and_can_still_be_read(tmp_path):
    store = Store(str(tmp_path / "eidos.db"), timeout=0.01)
    other = sqlite3.connect(store.path)
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(StoreBusy, match="locked"):
        append(store, *scored(1, ONE, 1, 10))
    with store.reading():
        assert events_of(store) == []
    other.close()
    assert append(store, *scored(1, ONE, 1, 10)) == [True, True]
    store.close()


def test_a_corrupt_store_is_named_and_left_as_it_is(tmp_path):
    path = tmp_path / "eidos.db"
    path.write_bytes(b"not a database" * 99)
    with pytest.raises(StoreCorrupt, match="is corrupt"):
        Store(str(path))
    assert path.read_bytes() == b"not a database" * 99
