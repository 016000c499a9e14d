import time
from concurrent.futures import ThreadPoolExecutor

from eidos.core.events import key_of
from eidos.sessions.replay import run
from eidos.sources.forecast import source as forecast
from eidos.store import working
from eidos.store.log import Store
from eidos.store.seen_batch import SeenBatch
from tests.support.histories import history, replay_into
from tests.support.stores import events_of
from tests.support.transcripts import claude_rows, write


def saved(folder, **options):
    for id, items in history(1, **options).items():
        write(folder / f"{id}.jsonl", claude_rows(id, items))
    return folder


def test_replay_steps_aside_for_a_writer_that_waits(tmp_path, home, monkeypatch):
    store, hook, waiting = Store(str(home / "eidos.db")), Store(str(home / "eidos.db"), timeout=60), []

    def as_a_hook():
        with hook.writing():
            return len(events_of(hook))

    def slowly(*_):
        if not waiting:
            waiting.append(pool.submit(as_a_hook))
        time.sleep(0 if waiting[0].done() else 0.05)
        return ()

    monkeypatch.setattr(forecast, "distill", slowly)
    monkeypatch.setattr(run, "LONGEST_TRANSACTION", 600)
    with ThreadPoolExecutor() as pool:
        replay_into(store, saved(tmp_path, sessions=30, turns=1))
    assert 0 < waiting[0].result() < len(events_of(store))
    store.close(), hook.close()


def test_two_replays_at_once_give_the_record_of_one(tmp_path, home, monkeypatch):
    monkeypatch.setattr(run, "LONGEST_TRANSACTION", -1)
    folder, stores = saved(tmp_path), [Store(str(home / "eidos.db")) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda store: replay_into(store, folder), stores)
    assert one.new.commands + other.new.commands == one.total.commands == other.total.commands
    replay_into(alone := Store(), folder)
    assert [event[:7] for event in events_of(stores[0])] == [event[:7] for event in events_of(alone)]
    for store in stores:
        store.close()


def test_a_mark_that_a_hook_makes_during_a_first_replay_is_honoured(home):
    store, hook = Store(str(home / "eidos.db")), Store(str(home / "eidos.db"))
    ours, theirs = key_of("ours"), key_of("theirs")
    with store.writing():
        seen = SeenBatch(store)
        assert (seen.mark(ours), seen.mark(ours)) == (True, False)
        seen.flush()
    with hook.writing():
        assert (working.mark_seen(hook, ours), working.mark_seen(hook, theirs)) == (False, True)
    with store.writing():
        assert not seen.mark(theirs)
    store.close(), hook.close()
