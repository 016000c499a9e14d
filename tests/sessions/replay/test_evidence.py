"""What a replayed stop can see: subagents' work, late results, saved output, a fork's past, and gaps."""

import json
import time

import pytest
import zstandard

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Step
from eidos.core.times import iso
from eidos.sessions.replay.finding import candidates
from eidos.sessions.replay.run import replay
from eidos.store.queries.sessions import newest_sessions
from tests.support.histories import replay_into
from tests.support.transcripts import START, atif_rows, claude_rows, codex_rows, lines, ran, read, story, write

PARENT = story("Fix it", ran("ls"), "Fixed.")
SUBAGENT = [ran("pytest", "3 passed")._replace(call="sub_1", at=START + 15)]


class Witness:
    """A source that notes what it is shown."""

    def __init__(self, store):
        self.store, self.moments, self.at_stops = store, [], []

    def replay(self, *paths):
        return replay(self.store, Config(), candidates(map(str, paths)), sources=lambda *_: [self])

    def settle(self, scene, moment):
        return ()

    distill = settle

    def speak(self, scene, moment):
        self.moments.append(moment)
        if moment.name == "stop" and not scene.session.thread:
            self.at_stops.append((list(scene.timeline.steps), scene.last_gap()))
        return ()

    def commands(self):
        return [(step.command, step.subagent) for step in self.at_stops[-1][0]]


@pytest.fixture
def witness(store):
    return Witness(store)


def own_file(folder):
    rows = [{**row, "isSidechain": True, "agentId": "a7"} for row in claude_rows("s", SUBAGENT)[1:]]
    write(folder / "s" / "subagents" / "agent-a7.jsonl", rows)


def progress_rows():
    inner = claude_rows("s", SUBAGENT, uuids="other")[1:]
    return [{"type": "progress", "sessionId": "s", "data": {"agentId": "a7", "message": row}} for row in inner]


@pytest.mark.parametrize("where", ["own file", "progress rows", "own file and progress rows"])
def test_a_subagents_command_is_its_parents_evidence_once(where, witness, tmp_path):
    rows = claude_rows("s", PARENT)
    write(tmp_path / "s.jsonl", [*rows[:-1], *(progress_rows() if "progress" in where else ()), rows[-1]])
    if "own" in where:
        own_file(tmp_path)
    summary = witness.replay(tmp_path)
    assert (witness.commands(), summary.new.commands) == ([("ls", ""), ("pytest", "a7")], 2)


def test_a_session_that_went_on_still_has_its_subagents_work(witness, tmp_path):
    own_file(tmp_path)
    write(tmp_path / "s.jsonl", claude_rows("s", PARENT[:2]))
    witness.replay(tmp_path)
    write(tmp_path / "s.jsonl", claude_rows("s", PARENT))
    witness.replay(tmp_path)
    assert ("pytest", "a7") in witness.commands()


def test_harbors_inline_subagent_and_reward_are_read(witness, tmp_path):
    (run,) = atif_rows("s", [*PARENT[:2], Prompt("Run the tests", START + 14), *SUBAGENT, PARENT[2]])
    for step in run["steps"][2:4]:
        step["extra"] = {"is_sidechain": True, "agent_id": "a7"}
    write(tmp_path / "trial" / "agent" / "trajectory.json", [run])
    write(tmp_path / "trial" / "agent" / "sessions" / "s.jsonl", claude_rows("s", PARENT))
    write(tmp_path / "trial" / "verifier" / "reward.txt", "0\n")
    ends = []
    witness.settle = lambda scene, moment: ends.append(moment.succeeded) or ()
    assert witness.replay(tmp_path).total.sessions == 1
    assert (witness.commands()[-1], ends[-1]) == (("pytest", "a7"), False)
    assert "Run the tests" not in [moment.text for moment in witness.moments]


def notification(file):
    summary = 'Background command "Test" failed with exit code 1'
    tags = {"task-id": "b1", "output-file": file, "status": "failed", "summary": summary}
    body = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in tags.items())
    return f"<task-notification>\n{body}</task-notification>\nRead the output file to retrieve the result: {file}"


@pytest.mark.parametrize(("folder", "output"), [("tasks", "1 failed"), (".ssh", "")])
def test_a_background_result_is_a_late_step_of_its_call_and_no_prompt(folder, output, witness, tmp_path):
    told = notification(write(tmp_path / folder / "b1.output", "1 failed"))
    rows = claude_rows("s", story("Test", ran("pytest"), "Started.", told, "It failed.", told))
    rows[3]["toolUseResult"] = {"backgroundTaskId": "b1"}
    summary = witness.replay(write(tmp_path / "s.jsonl", rows))
    steps = [(step.call, step.exit_code, step.late, step.output) for step in witness.at_stops[-1][0]]
    assert steps == [("call_1", None, False, ""), ("call_1", 1, True, output)]
    assert summary.total == summary.new == (1, 1, 1)
    assert [moment.name for moment in witness.moments if moment.name == "before" or moment.text == told] == ["before"]


def test_a_background_result_that_the_agent_asked_for_has_its_output(tmp_path):
    answer = "<status>failed</status>\n<exit_code>1</exit_code>\n<output>\n1 failed\n</output>"
    asking = Step("", "TaskOutput", "other", {"task_id": "b1"}, 0, output=answer)
    rows = claude_rows("s", story("Test", ran("pytest", "Command running in background with ID: b1. Output"), asking))
    (thread,), _ = read(write(tmp_path / "s.jsonl", rows))
    assert [(step.command, step.exit_code, step.output) for step in thread.items[3:]] == [("pytest", 1, "1 failed")]


@pytest.mark.parametrize("kept", [True, False])
def test_a_saved_output_is_read_to_its_end_or_marked_as_cut(kept, tmp_path):
    rows = claude_rows("s", story("Test", ran("pytest | cat", "<persisted-output>\nOutput too large")))
    rows[3]["toolUseResult"] = {"stdout": "the start", "persistedOutputPath": "/before/a/move/tool-results/b.txt"}
    if kept:
        write(tmp_path / "s" / "tool-results" / "b.txt", "." * 500_000 + "\n2 failed")
    step = read(write(tmp_path / "s.jsonl", rows))[0][0].items[1]
    assert (step.output[-9:], step.cut) == (("\n2 failed", False) if kept else ("the start", True))


def test_only_what_a_person_typed_is_their_word(witness, tmp_path):
    prompts = (
        "<system_instruction>Never use npm.</system_instruction>\nFix it",
        "Implement the following plan:\nA",
        "Tick",
    )
    rows = claude_rows("s", [Prompt(text, START + place) for place, text in enumerate(prompts)])
    rows[-1]["promptSource"] = "loop_wakeup"
    witness.replay(write(tmp_path / "s.jsonl", rows))
    assert [(one.text[:9], one.typed) for one in witness.moments if one.text] == [
        ("Fix it", True),
        ("Implement", False),
    ]


def test_a_compaction_is_a_moment_and_a_gap_only_where_the_past_is_missing(witness, tmp_path):
    for id, place in (("whole", 4), ("headless", 1)):
        rows = claude_rows(id, PARENT)
        summary = {**rows[1], "uuid": f"{id} summary", "timestamp": iso(START + 1), "isCompactSummary": True}
        witness.replay(write(tmp_path / f"{id}.jsonl", [*rows[:place], summary, *rows[place:]]))
    assert [gap for _, gap in witness.at_stops] == [None, START + 1]
    assert sum(one.name == "briefing" and not one.text for one in witness.moments) == 3


@pytest.mark.parametrize("lost", [2, 3], ids=["its call", "its result"])
def test_a_step_with_a_torn_row_is_a_gap(lost, witness, tmp_path):
    rows = claude_rows("s", PARENT)
    witness.replay(write(tmp_path / "s.jsonl", lines(rows[:lost]) + '{"torn\n' + lines(rows[lost + 1 :])))
    assert witness.at_stops[0][1] >= PARENT[1].at


@pytest.mark.parametrize("parent_kept", [True, False])
def test_a_codex_fork_reads_its_past_from_its_parents_compressed_file(parent_kept, witness, tmp_path):
    past, later = (
        lines(codex_rows("p1", PARENT)),
        lines(codex_rows("p1", story("On", ran("rm a"), start=START + 40))[1:]),
    )
    if parent_kept:
        write(tmp_path / "sessions/2026/01/01/rollout-p1.jsonl.zst", zstandard.compress((past + later).encode()))
    rows = codex_rows("f1", story("Sum up", "All is well.", start=START + 99))
    rows[0]["payload"] |= {"forked_from_id": "p1", "history_base": {"thread_id": "p1", "end_byte_offset": len(past)}}
    write(tmp_path / "sessions/2026/02/03/rollout-f1.jsonl", rows)
    summary = witness.replay(tmp_path)
    expected = ([("ls", "")], None, 2) if parent_kept else ([], START + 99, 0)
    assert (witness.commands(), witness.at_stops[-1][1], summary.new.commands) == expected


def test_a_session_from_the_future_is_moved_to_end_now(store, tmp_path):
    replay_into(store, write(tmp_path / "s.jsonl", claude_rows("s", story("Go", ran("ls"), "Done.", start=4e9))))
    assert newest_sessions(store, 1)[0].started_at == pytest.approx(time.time() - 20, abs=300)


def test_one_row_from_the_future_does_not_take_the_rest_with_it(witness, tmp_path):
    text = json.dumps(claude_rows("s", PARENT)).replace(iso(PARENT[1].at), iso(4e9))
    witness.replay(write(tmp_path / "s.json", text))
    assert max(moment.at for moment in witness.moments) == PARENT[2].at
