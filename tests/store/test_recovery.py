import os
import random
import shutil
from contextlib import closing

import pytest

from eidos import Eidos
from eidos.core.events import forgetting
from eidos.store import recovery, working
from eidos.store.log import Store
from tests.support.stores import assert_rebuilds_and_converges, events_of

PAGE = 4096


def fill(eidos):
    """Some texts are longer than a page, and the log is longer than many."""
    for n in range(60):
        id = eidos.predict(f"claim {n} " + "é long " * (900 if n % 10 == 0 else 1), name="eta").id
        eidos.observe(id, happened=n % 2)
    with eidos._store.writing() as store:
        working.mark_seen(store, "abcdef0123456789")
        store.set_local("sync.cursor", 120)
        return events_of(store)


@pytest.fixture
def events(home):
    with Eidos() as eidos:
        return fill(eidos)


def damage(file, at, content):
    with open(file, "r+b") as opened:
        opened.seek(at)
        opened.write(content)


def recovered(home):
    with closing(Store(str(home / "eidos.db"))) as store:
        assert_rebuilds_and_converges(store)
        return events_of(store)


def test_with_its_header_and_schema_gone_a_store_is_recovered_whole_and_set_aside_untouched(cli, home, events):
    damage(home / "eidos.db", 0, b"x" * PAGE)
    damaged = (home / "eidos.db").read_bytes()
    assert "eidos doctor --repair" in cli("accuracy", status=2).stderr
    assert "is corrupt" in cli("doctor", "--strict", status=1).stdout
    assert (home / "eidos.db").read_bytes() == damaged

    assert "recovered 120 events" in cli("doctor", "--repair", "--strict").stdout
    assert recovered(home) == events
    assert [file.read_bytes() for file in home.glob("eidos.db.corrupt-*")] == [damaged]
    with closing(Store(str(home / "eidos.db"))) as store:
        assert (store.origin, store.local("sync.cursor")) == (events[0].origin, None)
        assert working.was_seen(store, "abcdef0123456789")


@pytest.mark.parametrize("seed", range(6))
def test_garbled_pages_cost_only_their_own_events(home, events, seed):
    chance, file = random.Random(seed), home / "eidos.db"
    for page in chance.sample(range(file.stat().st_size // PAGE), 4):
        damage(file, page * PAGE + seed % 2 * chance.randrange(PAGE // 2), chance.randbytes(PAGE // 2))
    recovery.repair(str(file))
    found = {event.key: event._replace(text=None) for event in recovered(home)}
    assert sum(found.get(event.key) == event._replace(text=None) for event in events) > len(events) / 2


def test_garbled_text_in_a_sound_page_is_named_and_repaired(cli, home, events):
    with closing(Store(str(home / "eidos.db"))) as store, store.writing():
        store.db.execute("UPDATE predictions SET predicted_outcome = CAST(x'61ff' AS TEXT)")
    assert "eidos doctor --repair" in cli("predictions", status=2).stderr
    assert "a text is garbled" in cli("doctor", "--strict", status=1).stdout
    cli("doctor", "--repair", "--strict")
    assert recovered(home) == events


def test_a_file_that_was_cut_short_keeps_its_earlier_events(home, events):
    os.truncate(home / "eidos.db", (home / "eidos.db").stat().st_size * 3 // 4 + 100)
    recovery.repair(str(home / "eidos.db"))
    assert recovered(home)[:30] == events[:30]


def test_events_that_were_only_in_the_write_ahead_log_are_recovered(home, tmp_path):
    with Eidos(tmp_path) as eidos:
        eidos._store.db.execute("PRAGMA wal_autocheckpoint = 0")
        events = fill(eidos)
        shutil.copytree(tmp_path, home)
    (home / "eidos.db").rename(home / "eidos.db.corrupt-1Z")
    (home / "eidos.db-wal").rename(home / "eidos.db.corrupt-1Z-wal")
    assert [one.events for one in recovery.repair(str(home / "eidos.db"))] == [120]
    assert recovered(home) == events


def test_what_was_forgotten_stays_forgotten(home, events):
    with closing(Store(str(home / "eidos.db"))) as store, store.writing():
        store.append(forgetting(events[2].about, 5.0))
    damage(home / "eidos.db", 0, b"x" * 100)
    recovery.repair(str(home / "eidos.db"))
    with Eidos() as eidos:
        assert len(eidos.predictions()) == 59
    assert b"claim 1 " not in (home / "eidos.db").read_bytes()


def test_a_sound_store_is_left_alone_and_a_repair_is_not_repeated(cli, home, events):
    assert recovery.repair(str(home / "eidos.db")) == []
    for _ in range(2):
        damage(home / "eidos.db", 0, b"x" * 100)
        assert recovery.repair(str(home / "eidos.db"))
        assert recovery.repair(str(home / "eidos.db")) == []
    assert len(list(home.glob("eidos.db.corrupt-*"))) == 2
    assert recovered(home) == events


def test_a_file_that_never_was_a_store_gives_an_empty_one(cli, home):
    home.mkdir()
    (home / "eidos.db").write_bytes(b"\x0d" * 20_000 + random.Random(0).randbytes(20_000))
    assert "recovered 0 events" in cli("doctor", "--repair", "--strict").stdout


def test_a_repair_says_what_it_lost_and_lets_a_replay_see_it_again(cli, home, events):
    file = home / "eidos.db"
    at = file.read_bytes().index(f"{events[40].key}prediction".encode())
    damage(file, at - at % PAGE, b"\xff" * PAGE)
    cli("doctor", "--repair")
    assert 0 < (lost := len(events) - len(recovered(home))) < 30
    assert f"at least {lost} events lost" in cli("doctor").stdout
    with closing(Store(str(file))) as store:
        assert not working.was_seen(store, "abcdef0123456789")
