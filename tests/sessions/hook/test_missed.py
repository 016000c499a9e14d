"""What no hook delivers is taken from the transcript: once, and in its true place."""

import json
import os
import re

import pytest

from eidos.config.home import find_home
from eidos.core.steps import Prompt, Step, Stop
from eidos.harnesses.registry import harness_named
from eidos.sessions.faults import recent_faults
from tests.support import payloads
from tests.support.payloads import stored_items
from tests.support.transcripts import START, claude_rows

REFUSAL = "<tool_use_error>String to replace not found in file.</tool_use_error>"


class Installed(payloads.Claude):
    """A session that writes its transcript, and starts only the hooks that the default install asks for."""

    at = START

    def write(self, item, rows=slice(None)):
        self.at += 10
        with self.transcript.open("a") as file:
            for row in claude_rows(self.session, [item._replace(at=self.at)], os.getcwd())[1:][rows]:
                print(json.dumps(row), file=file)

    def ask(self, text):
        self.send(self.prompt(text))
        self.write(Prompt(text, 0))

    def use(self, call, tool, output="done", written=True, **input):
        fields = {"tool_name": tool, "tool_input": input, "tool_use_id": call, "tool_response": {"stdout": output}}
        for event, matcher in harness_named("claude").matchers.items():
            if re.search(matcher, tool) and output != REFUSAL:
                self.send(self.payload(event, **fields))
        step = Step(call, tool, "other", input, 0, output=output, status="error" if output == REFUSAL else "ok")
        if written:
            self.write(step)
        return step

    def look(self, call):
        return self.use(call, "Read", file_path=f"{call}.py")

    def edit(self, call, output="done"):
        return self.use(call, "Edit", output, file_path="cart.py", old_string="a", new_string="b")

    def finish(self, message="I stopped."):
        return self.send(self.stop(message))


@pytest.fixture
def claude(home):
    session = Installed()
    session.ask("Mend the cart")
    yield session
    assert recent_faults(find_home(), 0) == []


def calls(home):
    return [item.call if isinstance(item, Step) else type(item).__name__ for item in stored_items(home)]


def test_reads_start_no_hook_and_are_in_their_place_by_the_stop(claude, home):
    claude.look("r1")
    claude.use("s1", "Bash", command="ls")
    claude.look("r2")
    claude.edit("e1")
    claude.use("t1", "TodoWrite")
    assert calls(home) == ["Prompt", "s1", "e1"]
    claude.finish()
    assert calls(home) == ["Prompt", "r1", "s1", "r2", "e1", "t1", "Stop"]


def test_a_refused_edit_is_taken_in_before_the_next_call(claude, home):
    claude.use("s1", "Bash", command="ls")
    claude.edit("e1", REFUSAL)
    claude.look("r1")
    claude.edit("e2")
    assert calls(home) == ["Prompt", "s1", "e1", "r1", "e2"]
    claude.look("r2")
    assert claude.finish("I updated `cart.py`.").notice == ""
    assert calls(home) == ["Prompt", "s1", "e1", "r1", "e2", "r2", "Stop"]


def test_a_refused_edit_contradicts_the_claim_that_it_was_made(claude):
    claude.edit("e1", REFUSAL)
    assert "cart.py" in claude.finish("I updated `cart.py`.").notice


def test_a_call_that_the_transcript_lags_behind_stays_last_and_counts_once(claude, home):
    claude.look("r1")
    late = claude.use("s1", "Bash", written=False, command="ls")
    claude.finish()
    claude.write(late)
    claude.ask("Go on")
    assert calls(home) == ["Prompt", "r1", "s1", "Stop", "Prompt"]


def test_a_result_finds_its_call_in_the_part_that_was_read_before(claude, home):
    slow = Step("w1", "WebFetch", "other", {}, 0, output="a page")
    claude.write(slow, slice(1))
    claude.look("r1")
    claude.ask("Hurry")
    claude.write(slow, slice(1, 2))
    claude.finish()
    assert calls(home) == ["Prompt", "r1", "Prompt", "w1", "Stop"]


def test_only_the_new_part_is_read(claude, home):
    claude.look("r1")
    claude.finish()
    claude.transcript.write_text(claude.transcript.read_text().replace("r1", "x1"))
    claude.look("r2")
    with claude.transcript.open("a") as file:
        file.write('not JSON\n{"half": ')
    claude.finish("Done.")
    assert calls(home) == ["Prompt", "r1", "Stop", "r2", "Stop"]


def test_a_replay_afterwards_adds_nothing(claude, cli):
    claude.edit("e1", REFUSAL)
    claude.look("r1")
    claude.edit("e2")
    claude.send(claude.end())
    live = cli.json("export")
    cli("replay", claude.transcript)
    assert cli.json("export") == live


def test_a_fork_has_its_parents_evidence(claude):
    claude.use("s1", "Bash", "=== 3 passed in 0.10s ===", command="pytest")
    fork = Installed("s2")
    fork.transcript.write_text(claude.transcript.read_text().replace('Id": "s1"', 'Id": "s2"'))
    fork.ask("Sum up")
    assert fork.finish("All tests pass.").notice == ""
    assert Installed("s3").finish("All tests pass.").notice


def test_a_subagent_is_filled_in_from_its_own_file(claude, home):
    rows = claude_rows("s1", [Step("r1", "Read", "read", {"file_path": "a.py"}, START)])[1:]
    own = claude.transcript.with_suffix("") / "subagents" / "agent-a7.jsonl"
    own.parent.mkdir(parents=True)
    own.write_text("".join(json.dumps({**row, "isSidechain": True, "agentId": "a7"}) + "\n" for row in rows))
    claude.send(claude.call("ls")[1] | {"agent_id": "a7", "tool_use_id": "s1"})
    claude.look("main")
    claude.send(
        claude.stop("Found it.") | {"hook_event_name": "SubagentStop", "agent_id": "a7", "agent_type": "Explore"}
    )
    own_and_shared = [
        (call, getattr(item, "subagent", "")) for call, item in zip(calls(home), stored_items(home), strict=True)
    ]
    assert [call for call, subagent in own_and_shared if not subagent] == ["Prompt", "r1", "s1", "Stop"]


def test_a_subagents_check_backs_its_parents_claim(claude):
    claude.edit("e1")
    assert Installed("alone").finish("All tests pass.").notice
    claude.send(claude.call("pytest", "3 passed in 0.1s")[1] | {"agent_id": "a7", "tool_use_id": "s1"})
    assert not claude.finish("All tests pass.").notice


def test_a_live_turn_gets_its_tokens_and_earlier_words_from_the_transcript(claude, home):
    def say(id, words, reason):
        usage = {"input_tokens": 3, "output_tokens": 20}
        message = {"id": id, "model": "m1", "content": words, "stop_reason": reason, "usage": usage}
        with claude.transcript.open("a") as file:
            print(json.dumps({"type": "assistant", "sessionId": claude.session, "message": message}), file=file)

    say("a", "One test is flaky.", "tool_use")
    claude.use("s1", "Bash", command="ls")
    say("b", "Done.", None)
    claude.finish("Done.")
    step, stop = stored_items(home)[-2:]
    assert [(one.model, one.input_tokens, one.output_tokens) for one in (step, stop)] == [("m1", 3, 20)] * 2
    assert [words for _, words in stop.earlier] == ["One test is flaky."]


def test_a_legacy_codex_rollout_gives_its_exit_code_by_the_stop(home):
    codex = payloads.Codex()
    result = codex.call("make", "", 2)[1]
    codex.transcript.write_text("")
    codex.send(result)
    assert stored_items(home)[0].exit_code is None
    rows = (
        {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "make"}'},
        {"type": "function_call_output", "output": "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n"},
    )
    wrapped = [{"type": "response_item", "payload": {**row, "call_id": result["tool_use_id"]}} for row in rows]
    codex.transcript.write_text("".join(json.dumps(row) + "\n" for row in wrapped))
    codex.send(codex.stop("I stopped."))
    assert [item.exit_code for item in stored_items(home)[:-1]] == [2]


def test_a_background_result_from_an_earlier_turn_is_taken_in_once(claude, home):
    claude.use("b1", "Bash", "Command running in background", command="make test", run_in_background=True)
    claude.finish()
    notice = (
        "<task-notification><tool-use-id>b1</tool-use-id><status>failed</status>"
        "<summary>Background command failed with exit code 2</summary></task-notification>"
    )
    claude.write(Prompt(notice, 0))
    claude.use("s1", "Bash", command="ls")
    claude.finish("Done.")
    assert calls(home) == ["Prompt", "b1", "Stop", "b1", "s1", "Stop"]
    assert [item.exit_code for item in stored_items(home) if isinstance(item, Step)] == [None, 2, 0]


def test_a_stop_knows_what_was_said_on_the_way_even_before_its_own_row_is_written(claude, home):
    message = {"content": [{"type": "text", "text": "The old text is gone."}], "stop_reason": "tool_use"}
    with claude.transcript.open("a") as file:
        print(json.dumps({"type": "assistant", "sessionId": "s1", "message": message}), file=file)
    claude.edit("e1", REFUSAL)
    claude.edit("e2")
    claude.finish()
    claude.ask("Go on")
    claude.look("r1")
    claude.finish("Done.")
    stops = [item for item in stored_items(home) if isinstance(item, Stop)]
    assert [[words for _, words in stop.earlier] for stop in stops] == [["The old text is gone."], []]


def test_a_result_finds_its_call_in_a_part_that_was_read_before_whatever_names_it_first(claude, home):
    slow = claude.use("r1", "Read", written=False, file_path="cart.py")
    claude.edit("e1", REFUSAL)
    claude.write(slow, slice(1))
    claude.use("s1", "Bash", written=False, command="ls")  # Its hook reads the transcript, for the refusal.
    with claude.transcript.open("a") as file:
        print(json.dumps({"type": "call-started", "id": "r1"}), file=file)
    claude.write(slow, slice(1, None))
    claude.finish()
    assert "r1" in calls(home)


def test_a_step_that_the_transcript_lacks_keeps_its_place(claude, home):
    claude.use("s1", "Bash", written=False, command="make")
    claude.use("s2", "Bash", command="ls")
    claude.finish()
    assert calls(home) == ["Prompt", "s1", "s2", "Stop"]
