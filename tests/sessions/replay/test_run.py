import time
from concurrent.futures import ThreadPoolExecutor

from eidos.config.settings import Config
from eidos.sessions.replay.finding import candidates
from eidos.sessions.replay.run import replay
from eidos.sources.forecast import source as forecast
from eidos.store.log import Store
from tests.support.histories import history, replay_into
from tests.support.stores import events_of
from tests.support.transcripts import claude_rows, write


def saved(folder, **options):
    for id, items in history(1, **options).items():
        write(folder / f"{id}.jsonl", claude_rows(id, items))
    return folder


def test_the_write_lock_is_let_go_between_short_transactions(tmp_path, home, monkeypatch):
    monkeypatch.setattr(forecast, "distill", lambda *_: time.sleep(0.02) or ())
    store, hook, seen = Store(str(home / "eidos.db")), Store(str(home / "eidos.db"), timeout=0), []

    def as_a_hook(stage, done, total):
        with hook.writing():
            seen.append((stage, len(events_of(hook))))

    replay(store, Config(), candidates([str(saved(tmp_path, sessions=4, turns=1))]), progress=as_a_hook)
    assert any(stage == "Learning" and 0 < events < len(events_of(store)) for stage, events in seen)
    store.close(), hook.close()


def test_two_replays_at_once_count_each_call_once(tmp_path, home):
    folder, stores = saved(tmp_path), [Store(str(home / "eidos.db")) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda store: replay_into(store, folder), stores)
    assert one.new.commands + other.new.commands == one.total.commands == other.total.commands
    for store in stores:
        store.close()
