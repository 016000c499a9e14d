import time
from contextlib import closing

from eidos.config.home import find_home
from eidos.sessions import faults, upkeep
from eidos.sessions.upkeep import _spawn as really_spawn
from eidos.sources.memory.activity import note_sleep
from eidos.sources.memory.owner import owner_of
from eidos.store.database import file_lock
from eidos.store.log import Store
from tests.support.memories import memory_of, rate_recalls
from tests.support.payloads import Claude


def make_due():
    with closing(Store(find_home().store)) as store, store.writing():
        store.ask_for_upkeep()


def is_due():
    with closing(Store(find_home().store)) as store:
        return store.upkeep_is_due


def test_a_burst_of_hooks_starts_one_process_and_only_when_upkeep_is_due(monkeypatch):
    started, agent = [], Claude()
    monkeypatch.setattr(upkeep, "_spawn", started.append)
    agent.run("ls")
    assert started == []
    make_due()
    agent.run("pwd")
    assert [one.folder for one in started] == [find_home().folder]


def test_the_process_does_its_work_with_nobody_waiting(monkeypatch):
    monkeypatch.setattr(upkeep, "_spawn", really_spawn)
    make_due()
    upkeep.start_upkeep(find_home())
    deadline = time.monotonic() + 60
    while is_due() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_due()


def test_only_one_runs_at_a_time():
    make_due()
    with file_lock(find_home().path("upkeep.lock")):
        upkeep.run_upkeep(find_home())
    assert is_due()
    upkeep.run_upkeep(find_home())
    assert not is_due()


def test_a_job_that_fails_is_reported_and_not_tried_again_at_once(monkeypatch):
    started = []
    make_due()
    monkeypatch.setattr(upkeep, "_spawn", started.append)
    monkeypatch.setattr(upkeep, "_SOONEST_AGAIN", 0)
    monkeypatch.setattr(upkeep, "JOBS", (lambda *_: 1 / 0, *upkeep.JOBS))
    upkeep.start_upkeep(find_home())
    upkeep.run_upkeep(find_home())
    upkeep.start_upkeep(find_home())
    assert (is_due(), len(started)) == (False, 1)
    assert ["ZeroDivisionError" in fault.cause for fault in faults.recent_faults(find_home(), 0)] == [True]


def test_memory_sleeps_in_it_once_a_day():
    with closing(Store(find_home().store)) as store:
        memory = memory_of(store, "default")
        rate_recalls(memory, 10)
        upkeep.run_upkeep(find_home())
        assert memory.weight_history() == []
        with store.writing():
            note_sleep(owner_of(store, "default"), time.time() - 90_000)
        upkeep.run_upkeep(find_home())
        assert [change.reason for change in memory.weight_history()] == ["adapted"]
