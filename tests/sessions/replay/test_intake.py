"""What is new at a later replay: grown files, copies, resumed sessions, and files that have not changed."""

import json
import os
import time

from eidos.sessions.replay import contents, schedule, stamps
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.support.histories import history, replay_into
from tests.support.stores import events_of
from tests.support.transcripts import START, VERSIONS, claude_rows, codex_rows, lines, ran, story, write

FIRST = story("Build it", ran("make", "no rule", 2), ran("just"), "Built.")
SEQUEL = story("Test it", ran("just test"), "Tested.", start=START + 600)


def test_a_file_that_has_not_changed_is_not_opened_again(store, tmp_path, monkeypatch):
    path = write(tmp_path / "a.jsonl", lines(claude_rows("a", FIRST)) + "torn")
    first = replay_into(store, path)
    monkeypatch.delattr(contents, "Transcript")
    again = replay_into(store, path)
    assert (again.total, again.held.problems) == (first.total, first.held.problems)


def test_a_torn_last_line_counts_once_it_is_whole(store, tmp_path):
    whole = lines(claude_rows("a", FIRST[:3]))
    assert replay_into(store, write(tmp_path / "a.jsonl", whole[:-20])).new == (1, 1, 1)
    summary = replay_into(store, write(tmp_path / "a.jsonl", whole))
    assert (summary.new, summary.held.problems) == ((1, 1, 0), [])


def test_a_resumed_claude_session_does_not_count_its_copy_of_the_past(store, tmp_path):
    write(tmp_path / "z.jsonl", claude_rows("z", FIRST))
    write(tmp_path / "a.jsonl", claude_rows("a", FIRST, uuids="z") + claude_rows("a", SEQUEL))
    summary = replay_into(store, tmp_path)
    assert summary.total == summary.new == (2, 3, 1)
    assert [one.session for one in find_predictions(store, "name = 'success'")] == ["z", "a"]


def test_a_codex_fork_does_not_count_its_copy_of_the_past(store, tmp_path):
    replay_into(store, write(tmp_path / "z.jsonl", codex_rows("z", FIRST)))
    copied = codex_rows("z", [item._replace(at=START + 500) for item in FIRST])
    heading = {**copied[0], "payload": {"id": "a", "forked_from_id": "z"}}
    write(tmp_path / "a.jsonl", [heading, *copied, *codex_rows("a", SEQUEL)[1:]])
    summary = replay_into(store, tmp_path)
    assert (summary.total, summary.new) == ((2, 3, 1), (1, 1, 0))


def test_a_session_that_goes_on_in_a_second_file_is_one_session(store, tmp_path):
    write(tmp_path / "2.jsonl", claude_rows("a", FIRST))
    write(tmp_path / "1.jsonl", claude_rows("a", SEQUEL))
    assert replay_into(store, tmp_path).new == (1, 3, 1)


def test_a_message_in_a_file_still_being_written_is_no_answer_until_the_file_rests(tmp_path):
    now = [time.time()]
    store = Store(clock=lambda: now[0])
    path = write(tmp_path / "a.jsonl", codex_rows("a", story("Build it", "Let me look.", start=now[0] - 10)))
    os.utime(path)
    replay_into(store, path)
    assert find_predictions(store, "moment = 'stop'") == []
    now[0] += 2 * stamps.AT_REST_AFTER
    replay_into(store, path)
    assert len(find_predictions(store, "name = 'success'")) == 1


def test_a_session_with_no_id_is_named_after_its_file_and_survives_a_move(store, tmp_path):
    (row,) = VERSIONS["anthropic"].rows("", FIRST)
    replay_into(store, write(tmp_path / "run-7.json", [row["messages"]]), outcomes={"run-7": True})
    assert [one.observed_outcome for one in find_predictions(store, "name = 'success'")] == ["success"]
    assert replay_into(store, write(tmp_path / "moved" / "run-7.json", [row["messages"]])).new == (0, 0, 0)


def test_a_file_that_is_given_twice_counts_once(store, tmp_path):
    path = write(tmp_path / "a.jsonl", claude_rows("a", FIRST))
    assert replay_into(store, tmp_path, path).held.transcripts == 1


def test_a_history_too_large_for_memory_gives_the_same_record(store, tmp_path, monkeypatch):
    for id, items in history(1, apart=3600).items():
        write(tmp_path / f"{id}.jsonl", claude_rows(id, items))
    replay_into(store, tmp_path)
    monkeypatch.setattr(schedule, "MOST_AT_ONCE", 1)
    monkeypatch.setattr(schedule, "_SHELF_IN_MEMORY", 1)
    replay_into(small := Store(), tmp_path)
    assert [event[:7] for event in events_of(small)] == [event[:7] for event in events_of(store)]


def test_names_that_no_store_can_hold_are_mended(store, tmp_path):
    rows = claude_rows("a\ud800", FIRST, "/shop\ud800\0")
    summary = replay_into(store, write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows))))
    assert summary.held.sessions == {("claude", "a?"): "/shop??"}
