from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from eidos import BadInput, Eidos
from tests.support.memories import bytes_in, recalled
from tests.support.secrets import BODY, PASSWORD, PLANTED


def test_a_note_is_recalled_and_its_feedback_scores_the_recall():
    with Eidos() as eidos:
        memory = eidos.memory("builder")
        note = memory.remember("Staging needs the VPN.", thread="ops", created_at="2025-01-01")
        memory.remember("Releases are on Tuesdays.")
        recall = memory.recall("why does staging time out?", limit=10)
        assert [result.id for result in recall.results] == [note.id]
        assert memory.feedback(recall.id, {note.id: "positive"}) == 1
        (prediction,) = eidos.predictions(name="recall")
        assert (prediction.id, prediction.source, prediction.accuracy) == (recall.id, "learning", 1)
        assert memory.sleep().adapted == []
        assert list(memory.weights.values()) == [0.25, 0.20, 0.20, 0.15, 0.20]


def test_a_time_is_read_alike_in_each_form(memory):
    forms = "2025-01-01", "2025-01-01T01:00+01:00", datetime(2025, 1, 1), datetime(2025, 1, 1, tzinfo=UTC), 1735689600
    assert len({memory.remember("The cache is cold.", created_at=when).id for when in forms}) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda memory: memory.remember("  "), "must be some text"),
        (lambda memory: memory.remember(None), "must be some text"),
        (lambda memory: memory.remember("x" * 20_001), "limit of 20,000"),
        (lambda memory: memory.remember("x", thread=3), "the thread"),
        (lambda memory: memory.remember("x", created_at="soon"), "not a time"),
        (lambda memory: memory.recall(None), "the query"),
        (lambda memory: memory.recall("x" * 20_001), "limit of 20,000"),
        (lambda memory: memory.recall("x", limit=0), "from 1 to 200"),
        (lambda memory: memory.recall("x", limit=2.5), "whole number"),
        (lambda memory: memory.feedback("nope", {}), "has no recall"),
        (lambda memory: memory.revise("nope", "x"), "has no memory"),
        (lambda memory: memory.forget("nope"), "has no memory"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_stores_nothing(memory, store, call, cause):
    with pytest.raises(BadInput, match=cause):
        call(memory)
    assert not list(store.events())


def test_no_secret_reaches_the_disk_by_any_way_in(home):
    with Eidos() as eidos:
        for text in PLANTED:
            memory = eidos.memory(text[:150], domain=text[:150])
            note = memory.remember(f"Log in with {text}", thread=text[:150])
            memory.revise(note.id, f"Now log in with {text}")
            memory.supersede(note.id, f"Never log in with {text}")
            recall = memory.recall(f"log in with {text}")
            assert memory.feedback(recall.id, {recall.results[0].id: "positive"}) == 1
        stored = bytes_in(home).lower()
    assert b"never log in with" in stored
    for secret in (BODY[:16], PASSWORD[:9]):
        assert secret.lower().encode() not in stored


def test_threads_can_share_one_memory():
    def work(n):
        note = memory.remember(f"worker{n} finished its batch")
        return memory.feedback(memory.recall(f"worker{n}").id, {note.id: "positive"})

    with Eidos() as eidos, ThreadPoolExecutor(4) as pool:
        memory = eidos.memory("builder")
        assert sum(pool.map(work, range(24))) == 24
        assert len(recalled(memory, "batch", 50)) == 24


def test_a_date_is_its_midnight_in_utc(memory):
    assert memory.remember("A dated note.", created_at=date(1970, 1, 2)).created_at == 86_400
