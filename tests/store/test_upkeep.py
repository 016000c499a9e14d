"""Long jobs leave the store usable between their steps, and carry on after a kill."""

import gzip
import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from eidos.core.events import forgetting, key_of
from eidos.core.steps import Prompt
from eidos.core.times import DAY
from eidos.store import expiry, log, packs, projections, rebuilding, upkeep, working
from eidos.store.log import Store
from eidos.store.projections import sessions
from eidos.store.queries.gaps import last_gap
from eidos.store.records import subject_record
from tests.store.test_log import ONE, append, scored
from tests.support.payloads import Claude
from tests.support.secrets import PLANTED, leaks, leaks_under
from tests.support.stores import events_of, tables
from tests.support.teamwork import fill

FIRST_FORMAT = Path(__file__).parents[1] / "compatibility/stores/format-1.db.gz"


@pytest.fixture
def path(home, monkeypatch):
    """A store on which every step of a job does as little as it can."""
    monkeypatch.setattr(packs, "BLOCK", 16)
    monkeypatch.setattr(rebuilding, "_LONGEST_UNDISTURBED", 0)
    monkeypatch.setattr(upkeep, "PAUSE", 0)
    with closing(Store(str(home / "eidos.db"))) as store:
        fill(store)
        for n in range(20):
            append(store, *scored(n, ONE, 1, 10 + n, text=f"guess {n}!"))
    return str(home / "eidos.db")


def first_format(home):
    home.mkdir()
    (home / "eidos.db").write_bytes(gzip.decompress(FIRST_FORMAT.read_bytes()))
    return str(home / "eidos.db")


def schema(store):
    rows = store.db.execute("SELECT tbl_name, coalesce(sql, '') FROM sqlite_master")
    return sorted((table, "".join(sql.partition("(")[2].split())) for table, sql in rows)


def test_a_rebuild_leaves_the_record_in_use_and_takes_in_what_arrives_meanwhile(path):
    with closing(Store(path)) as store, closing(Store(path)) as other, closing(Store()) as fresh:
        with store.writing():
            store.db.execute("DELETE FROM sessions")
            rebuilding.start(store, projections.VERSIONS)
        for n, _ in enumerate(rebuilding.build(store)):
            if n % 3 == 0 and n < 60:
                append(other, *scored(100 + n, ONE, 1, 50 + n))
            with other.reading():
                assert subject_record(other, ONE).n == 21 + min(n, 59) // 3
        append(fresh, *events_of(store))
        assert (tables(store), schema(store)) == (tables(fresh), schema(fresh))


def test_a_forget_during_a_rebuild_leaves_no_trace_in_the_spare_tables(path):
    with closing(Store(path)) as store:
        with store.writing():
            rebuilding.start(store, ["predictions"])
        for _ in rebuilding.build(store):
            if store.db.execute("SELECT 1 FROM spare_predictions WHERE key = ?", [key_of(0)]).fetchone():
                break
        append(store, forgetting(key_of(0), 99))
        assert subject_record(store, ONE).n == 19
    assert b"guess 0!" not in Path(path).read_bytes()


@pytest.mark.parametrize("steps_before_the_kill", [0, 3])
def test_a_changed_projection_is_built_from_the_log(path, monkeypatch, steps_before_the_kill):
    create, *indexes = sessions.TABLES["sessions"]
    monkeypatch.setitem(sessions.TABLES, "sessions", (create.replace("model TEXT", "engine TEXT"), *indexes))
    monkeypatch.setitem(log.VERSIONS, "sessions", 2)
    with closing(Store(path, hurried=True)) as hook:
        assert hook.upkeep_is_due
        list(islice(rebuilding.build(hook), steps_before_the_kill))
    with closing(Store(path)) as store:
        assert store.db.execute("SELECT id, engine FROM sessions").fetchall() == [("one", ""), ("two", "")]


def test_a_released_store_gets_the_tables_of_a_new_one(home, store):
    """Where this fails, a projection changed and its number in VERSIONS did not."""
    with closing(Store(first_format(home))) as migrated:
        assert schema(migrated) == schema(store)


@pytest.mark.parametrize("command", ["predictions", "doctor"])
@pytest.mark.parametrize("is_large", [True, False])
def test_the_first_command_says_that_it_migrates_a_large_store(cli, home, monkeypatch, command, is_large):
    first_format(home)
    if is_large:
        monkeypatch.setattr("eidos.cli.state.LARGE_STORE", 2)
    first, second = cli(command, "--json"), cli(command, "--json")
    assert ("migrating" in first.stderr, second.stderr) == (is_large, "")
    assert json.loads(first.stdout)


@pytest.mark.parametrize("commits", [1, 2, 4])
def test_a_migration_that_is_killed_while_16_hooks_arrive_loses_nothing(cli, home, commits):
    path = first_format(home)
    with closing(sqlite3.connect(path)) as db:
        keys = {key for (key,) in db.execute("SELECT key FROM events")}
    script = f"""import os, itertools; from eidos.store import log, packs, rebuilding
packs.BLOCK, rebuilding._LONGEST_UNDISTURBED, commit, count = 8, 0, log.Store._commit, itertools.count()
log.Store._commit = lambda store: os._exit(9) if next(count) == {commits} + 2 else commit(store)
log.Store({path!r})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    (home / "upkeep.started").touch()  # No process is to outlive the test.
    payloads = [json.dumps(Claude(f"new{n}").call("ls", "")[1]).encode() for n in range(16 if commits == 4 else 1)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda payload: cli.process("hook", "claude", stdin=payload), payloads))
    assert cli.json("doctor")["ok"]
    with closing(Store(path)) as store, closing(Store()) as fresh:
        append(fresh, *events_of(store))
        assert tables(store) == tables(fresh)
        assert keys <= {event.key for event in events_of(store)}
        assert sum(row[0].startswith("new") for row in tables(store)["sessions"]) == len(payloads)


@pytest.mark.parametrize("packed", [False, True])
def test_better_redaction_cleans_what_is_stored_and_leaves_no_trace(path, home, monkeypatch, packed):
    secrets = "\n".join(PLANTED[:6])
    with monkeypatch.context() as earlier, closing(Store(path)) as store:
        earlier.setattr(log, "redact_all", lambda value: value)
        earlier.setattr(packs, "LATEST_KEPT", 1)
        append(store, *scored(77, ONE, 1, 5, text=secrets))
        with store.writing():
            store.db.execute("INSERT INTO notes VALUES ('t', ?, ?)", (store.clock(), json.dumps({"a": [secrets]})))
            item = json.dumps(["Prompt", {"text": secrets, "at": 1.0}])
            store.db.execute("INSERT INTO steps VALUES (NULL, 't', ?, ?)", (store.clock(), item))
        if packed:
            store.clock = lambda: 1e10
            upkeep.compact(store)
            assert store.is_packed(key_of(77))
    assert leaks_under(home)
    monkeypatch.setitem(log.VERSIONS, "redaction", log.VERSIONS["redaction"] + 1)
    Store(path, hurried=True).close()
    with closing(Store(path)) as store:
        assert subject_record(store, ONE).n == 21
        assert "[redacted]" in working.load_history(store, "t")[0].text
        assert not [body for (body,) in store.db.execute("SELECT body FROM packs") if leaks(str(packs.events_in(body)))]
    assert leaks_under(home) == []


def live_through(store, days):
    for day in days:
        store.clock = lambda day=day: 1e9 + day * DAY
        with store.writing():
            working.keep_item(store, "thread", Prompt(f"day {day}", 0))
            working.keep_notes(store, f"day {day}", {})
        list(expiry.expire(store))
    return [int(item.text[4:]) for item in working.load_history(store, "thread")]


def test_steps_and_notes_expire_after_thirty_days_and_leave_a_gap(store):
    assert live_through(store, range(0, 41, 5)) == [10, 15, 20, 25, 30, 35, 40]
    assert [working.load_notes(store, f"day {day}") for day in (5, 10)] == [None, "{}"]
    assert last_gap(store, "thread", "", store.clock()) == 1e9 + 5 * DAY


@pytest.mark.parametrize("wrong", [45, 3650, -3650])
def test_a_wrong_clock_erases_nothing_but_its_own_steps(store, wrong):
    assert live_through(store, [0, 1, wrong, wrong, 2]) == [0, 1, 2]


def test_a_long_absence_is_believed_a_day_later(store):
    assert live_through(store, [0, 90]) == [0, 90]
    assert live_through(store, [92]) == [90, 92]


def test_the_oldest_steps_make_room(store, monkeypatch):
    monkeypatch.setattr(expiry, "MOST_STEP_BYTES", 2.5 * len(log.to_json(working.pack(Prompt("day 0", 0)))))
    assert live_through(store, range(5)) == [3, 4]


def test_scores_dated_far_ahead_stay_out_of_a_record_and_doctor_names_them(cli, path):
    with closing(Store(path)) as store:
        for n in range(60):
            append(store, *scored(100 + n, ONE, 0, store.clock() + 3650 * DAY))
        assert subject_record(store, ONE)[:2] == (20, 1.0)
    assert "120 events dated in the future" in cli("doctor").stdout
