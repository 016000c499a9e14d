import multiprocessing
import os
from contextlib import closing

import pytest

from eidos.sessions.replay import stamps, workers
from eidos.sessions.replay.workers import Workers
from eidos.store.log import Store
from tests.support.histories import history, replay_into
from tests.support.stores import events_of
from tests.support.transcripts import claude_rows, lines, write


@pytest.fixture
def eager(monkeypatch):
    """Workers start for any job, also on a machine with one core."""
    monkeypatch.setattr(workers, "WORTH_STARTING_FOR", 0)
    monkeypatch.setattr(workers, "_BATCH", 10_000)
    monkeypatch.setattr(workers, "_AHEAD", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def process_of(jobs):
    return [os.getpid() for _ in jobs]


def test_a_small_job_starts_no_process():
    with closing(Workers()) as pool:
        pool.start_for(workers.WORTH_STARTING_FOR - 1)
        assert list(pool.map(process_of, [(None, 1)])) == [os.getpid()]


def test_workers_give_the_record_that_one_process_gives(tmp_path, request, monkeypatch):
    for id, items in history(1).items():
        write(tmp_path / f"{id}.jsonl", lines(claude_rows(id, items)) + "torn")
    expected = replay_into(alone := Store(), tmp_path)
    request.getfixturevalue("eager")
    largest = max(path.stat().st_size for path in tmp_path.glob("*.jsonl"))
    monkeypatch.setattr(stamps, "LARGEST_FOR_A_WORKER", largest - 1)
    summary = replay_into(shared := Store(), tmp_path)
    assert [event[:7] for event in events_of(shared)] == [event[:7] for event in events_of(alone)]
    assert (summary.new, summary.held.problems) == (expected.new, expected.held.problems)
    assert not multiprocessing.active_children()


def test_the_jobs_of_a_killed_worker_are_still_done(eager):
    others = set(multiprocessing.active_children())
    with closing(Workers()) as pool:
        pool.start_for(1)
        results = filter(None, pool.map(list, ((number, 10_000) for number in range(1, 20))))
        first = next(results)
        (set(multiprocessing.active_children()) - others).pop().kill()
        assert [first, *results] == list(range(1, 20))


def test_a_worker_that_is_still_starting_does_not_keep_its_caller_from_other_things(eager):
    with closing(Workers()) as pool:
        pool.start_for(1)
        *waits, result = pool.map(list, [("done", 1)])
    assert (set(waits), result) == ({None}, "done")
