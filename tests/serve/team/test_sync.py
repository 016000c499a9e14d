"""Stores and a real PostgreSQL."""

import threading

import psycopg
import pytest

from eidos.config.settings import Config
from eidos.core.events import Event, forgetting, key_of
from eidos.loop import track
from eidos.serve.team.sharing import KINDS, USUAL, Sharing
from eidos.serve.team.sync import sync, unsent
from eidos.sources.lessons.curation import add_lesson, forget_lesson
from eidos.sources.rewrites.approvals import known_rules
from eidos.store.exchange import export_documents, to_document
from eidos.store.lessons.catalog import list_lessons
from eidos.store.log import Store, to_json
from eidos.store.postgres.address import read_address
from eidos.store.postgres.server import ServerError
from eidos.store.records import find_predictions
from tests.support.postgres import ask, everything_in
from tests.support.secrets import PLANTED, leaks
from tests.support.stores import assert_rebuilds_and_converges, events_of, tables
from tests.support.teamwork import PROJECT, RAW, fill, predict, work_session


def meet(url, *stores, kinds=USUAL):
    """Sync each in turn, and return the last one's counts."""
    return [+sync(store, read_address(url), Sharing(kinds)).counts for store in stores][-1]


def push(db, *events):
    db.execute("SELECT eidos.push(%s::jsonb)", [to_json([to_document(event) for event in events])])


def note(name, **fields):
    return Event(key_of(name), "note", 1.0, "*", {}, origin="other")._replace(**fields)


def test_two_stores_that_share_everything_end_alike(url, store):
    other = Store()
    assert meet(url, fill(store), other, kinds=KINDS)["new"] == len(events_of(store))
    assert sorted(events_of(other)) == sorted(events_of(store))
    assert tables(other) == tables(store)
    assert meet(url, store, kinds=KINDS) == meet(url, other, kinds=KINDS) == {}


def test_a_lesson_learned_on_one_machine_is_in_the_briefing_on_another(url, store):
    other = Store()
    assert "python3" not in work_session(store, "one")
    work_session(store, "two")
    meet(url, store, other)
    assert "python3" in work_session(other, "three")


def test_by_default_neither_steps_nor_memories_leave_and_the_scores_still_agree(url, store):
    other = Store()
    meet(url, fill(store), other)
    assert RAW not in everything_in(url)
    assert "VPN" not in everything_in(url)
    assert track.accuracy(other) == track.accuracy(store)
    assert_rebuilds_and_converges(other)


def test_what_was_kept_back_follows_once_it_is_shared(url, store):
    other = Store()
    meet(url, fill(store), other)
    before = events_of(store)
    meet(url, store, other, kinds=KINDS)
    assert events_of(store) == before
    assert tables(other) == tables(store)


def test_a_dry_run_lists_exactly_what_is_then_sent(url, store):
    listed = list(unsent(fill(store), read_address(url), Sharing()))
    meet(url, store)
    assert ask(url, "SELECT key, text FROM eidos.events ORDER BY position") == [(one.key, one.text) for one in listed]
    assert list(unsent(store, read_address(url), Sharing())) == []


def test_weight_profiles_can_be_queried_as_jsonb(url, store):
    meet(url, fill(store))
    query = "SELECT kind, scope, profile -> 'known' -> 'outcomes', profile -> 'weights' ? 'recency' FROM eidos.profiles"
    assert sorted(ask(url, query)) == [
        ("forecast", "agent:python", 2, None),
        ("memory_profile", "agent:builder", None, True),
    ]


def test_a_teammates_rule_waits_for_approval(url, store):
    other = Store()
    meet(url, fill(store), other)
    states = [{rule.title: rule.state for rule in known_rules(one, Config(), PROJECT)} for one in (store, other)]
    assert [found["npm install -> bun install"] for found in states] == ["on", "waiting"]


def test_one_fact_recorded_differently_on_two_machines_converges(url):
    early, late, third = Store(clock=lambda: 1e9), Store(clock=lambda: 1e9 + 60), Store()
    for store in (early, late):
        work_session(store, "the same")
    assert meet(url, late, early, kinds=KINDS)["replaced"] > 0
    meet(url, late, third, kinds=KINDS)
    assert sorted(events_of(early)) == sorted(events_of(late)) == sorted(events_of(third))
    assert tables(early) == tables(late) == tables(third)


def test_a_forget_reaches_all_and_a_machine_that_was_offline_cannot_bring_the_text_back(url, store):
    other, offline = Store(), Store()
    lesson = add_lesson(store, PROJECT, "The zebra host is slow")
    add_lesson(offline, PROJECT, "The zebra host is slow")
    meet(url, store, other)
    assert "zebra" in everything_in(url)
    forget_lesson(other, lesson.id)
    meet(url, other, kinds=("weights",))
    assert "zebra" not in everything_in(url)
    meet(url, offline, store)
    assert "zebra" not in everything_in(url) + repr([events_of(one) for one in (store, other, offline)])
    assert [list_lessons(one, everything=True) for one in (store, other, offline)] == [[], [], []]


def test_a_push_that_commits_late_is_not_skipped(url, store):
    other = Store()
    predict(other, "quick")
    meet(url, store)
    with psycopg.connect(url) as slow:
        push(slow, note("late"))
        quick = threading.Thread(target=meet, args=(url, other))
        quick.start()
        while quick.is_alive() and not ask(url, "SELECT 1 FROM pg_locks WHERE NOT granted"):
            quick.join(0.01)
        meet(url, store)
    quick.join()
    meet(url, store)
    assert sorted(event.type for event in events_of(store)) == ["note", "outcome", "prediction"]


def test_a_server_restored_from_a_backup_is_filled_again(url, store):
    other = Store()
    predict(store, "before the backup")
    meet(url, store)
    ask(url, "CREATE TABLE backup AS SELECT id FROM eidos.pushes")
    predict(store, "lost with the server")
    meet(url, store)
    ask(url, "DELETE FROM eidos.events WHERE position > 2; DELETE FROM eidos.pushes WHERE id NOT IN (TABLE backup)")
    ask(url, "ALTER TABLE eidos.events ALTER position RESTART 3")
    predict(other, "in the places of the lost ones")
    meet(url, other, store, other)
    assert len(find_predictions(store)) == len(find_predictions(other)) == 3


def test_bad_events_on_the_server_are_skipped_once_and_stop_nothing(url, store):
    made = predict(store, "mine")
    meet(url, store)
    with psycopg.connect(url) as db:
        push(
            db, note(1, type="prediction"), note(2, data=[]), note(3, type="forget", data={"about": "x"}), note("good")
        )
        push(db, forgetting("", 1.0))
        db.execute("UPDATE eidos.events SET data = '{\"n\": 1e9999}' WHERE key = %s", [key_of(2)])
    tally = sync(store, read_address(url), Sharing())
    assert (tally.counts["new"], tally.skipped.total()) == (1, 4)
    assert sync(store, read_address(url), Sharing()).problems() == []
    assert find_predictions(store) == [made]
    assert_rebuilds_and_converges(store)


def test_planted_secrets_never_reach_postgresql(url, store):
    for number, secret in enumerate(PLANTED):
        predict(store, secret)
        add_lesson(store, PROJECT, f"Lesson {number}", secret)
    for number, secret in enumerate(PLANTED[::5]):
        work_session(store, f"s{number}", extra=secret)
    meet(url, store, kinds=KINDS)
    assert "[redacted]" in everything_in(url)
    assert leaks(everything_in(url)) == []


def test_large_events_go_in_several_pushes(url, store):
    other = Store()
    with store.writing():
        for number in range(3):
            store.append(note(number, text={"words": "é " * 1_100_000}))
    meet(url, store, other, kinds=KINDS)
    assert events_of(other) == events_of(store)
    assert ask(url, "SELECT count(*) FROM eidos.pushes") == [(2,)]


def test_a_newer_server_is_refused(url, store):
    meet(url, store)
    ask(url, "UPDATE eidos.format SET version = 2")
    with pytest.raises(ServerError, match="has format 2"):
        meet(url, store)


def test_a_connection_lost_midway_is_made_again_and_nothing_goes_twice(url, store, monkeypatch):
    monkeypatch.setattr("eidos.serve.team.sync.PAUSES", (0,))
    meet(url, store)
    predict(store, "interrupted")
    with psycopg.connect(url) as holder:
        push(holder, note("holding the turn"))
        client = threading.Thread(target=meet, args=(url, store))
        client.start()
        while client.is_alive() and not ask(url, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"):
            client.join(0.01)
    client.join()
    assert len(events_of(store)) == len(ask(url, "SELECT 1 FROM eidos.events")) == 3


def test_a_role_that_owns_a_ready_made_schema_sets_it_up(postgres, url, store):
    ask(url, "CREATE ROLE tenant LOGIN PASSWORD 'of a tenant'; CREATE SCHEMA eidos AUTHORIZATION tenant")
    predict(store, "the deploy ends within a minute")
    assert sync(store, read_address(postgres.url("tenant", "of%20a%20tenant")), Sharing()).counts["sent"] == 2


def test_a_random_value_stays_on_this_machine_also_when_its_event_comes_back(url, store):
    value = "k7Qm2xVb9RtLp4Zw"
    predict(store, f"unlocking with {value} works in eu-west-1")
    sync(store, read_address(url), Sharing())
    assert "unlocking with <value> works in eu-west-1" in everything_in(url)
    assert value not in everything_in(url) + str(list(export_documents(store)))
    with store.writing():
        store.set_local(f"sync.cursor {read_address(url).id}", [])
    assert not sync(store, read_address(url), Sharing()).counts["replaced"]
    assert value in str(events_of(store))
