from contextlib import closing

import pytest

from eidos.config.home import find_home
from eidos.config.settings import Config
from eidos.core.errors import StoreBusy
from eidos.core.steps import Prompt, Session
from eidos.loop.scene import Scene
from eidos.sessions import faults, spool
from eidos.sessions.feed import Live
from eidos.store.log import Store

OURS, THEIRS = Session("claude", "ours", "shop"), Session("claude", "theirs", "shop")


@pytest.fixture
def store():
    with closing(Store(find_home().store)) as opened:
        for session in (OURS, THEIRS):
            Live(opened, Config(), session).start(opened.clock() - 60)
        yield opened


def put_aside(store, session, *texts):
    for text in texts:
        spool.put_aside(find_home(), session, "briefing", Prompt(text, store.clock()))


def scene(store, session):
    found = Scene(store, Config(), session)
    found.now = store.clock() + 1
    return found


def test_a_moment_never_overtakes_its_threads_spooled_ones(store, monkeypatch):
    put_aside(store, OURS, "one", "two")
    monkeypatch.setattr(spool, "_HOOKS_SHARE", 0)
    spool.make_way(find_home(), store, THEIRS)
    with pytest.raises(StoreBusy, match="still being taken in"):
        spool.make_way(find_home(), store, OURS)
    assert store.upkeep_is_due
    spool.take_in(find_home(), store)
    assert [item.text for item in scene(store, OURS).history] == ["one", "two"]
    assert scene(store, OURS).last_gap() is None


def test_a_full_spool_leaves_a_gap_in_that_thread_alone_and_doctor_says_so(store, cli, monkeypatch):
    monkeypatch.setattr(spool, "MOST", 1)
    put_aside(store, OURS, "kept", "lost")
    assert "a hook lost a step" in cli("doctor").stdout
    assert [bool(scene(store, session).last_gap()) for session in (OURS, THEIRS)] == [True, False]


def test_a_spooled_file_that_cannot_be_read_leaves_a_gap(store, home):
    put_aside(store, OURS, "one")
    next((home / "spool").iterdir()).write_text("half a fi")
    spool.take_in(find_home(), store)
    assert [bool(scene(store, session).last_gap()) for session in (OURS, THEIRS)] == [True, False]


def test_a_step_of_an_unknown_session_is_a_gap_in_all_that_were_under_way(store):
    faults.record_gap(find_home())
    spool.take_in(find_home(), store)
    later = Session("claude", "later", "shop")
    Live(store, Config(), later).start(store.clock() + 0.5)
    assert [bool(scene(store, session).last_gap()) for session in (OURS, THEIRS, later)] == [True, True, False]
