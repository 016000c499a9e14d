"""The conformance suite: what the hooks of every harness must do."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.config.home import find_home
from eidos.core.moments import Reply
from eidos.core.steps import Prompt, Step, Stop
from eidos.harnesses.registry import HARNESSES, harness_named
from eidos.sessions.faults import recent_faults
from tests.support import payloads
from tests.support.payloads import stored_items

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["command", "stdout", "llmContent"]), inner)
    ),
    max_leaves=5,
)


@pytest.fixture(params=HARNESSES)
def harness(request):
    return payloads.HARNESSES[request.param]()


def item_of(harness, payload):
    hooks = harness_named(harness.name)
    payload = hooks.standard(payload)
    return payload and hooks.item(hooks.events[payload["hook_event_name"]], payload, 1.0)


def test_there_is_a_hook_for_every_moment(harness):
    assert set(harness_named(harness.name).events.values()) == {"briefing", "before", "after", "stop", "end"}


def test_a_session_is_stored_alike_and_in_silence(harness, home):
    assert {harness.send(payload) for payload in harness.every_kind()} == {Reply()}
    prompt, good, bad, stop = stored_items(home)
    assert (type(prompt), prompt.text, type(stop), stop.text) == (Prompt, "Build it", Stop, "I stopped.")
    assert [(one.kind, one.command, one.output, one.exit_code, one.status) for one in (good, bad)] == [
        ("shell", "ls", "a", 0, "ok"),
        ("shell", "make", "no rule", 2, "error"),
    ]
    assert recent_faults(find_home(), 0) == []


def test_a_call_that_has_not_run_has_no_result(harness):
    step = item_of(harness, harness.call("make")[0])
    assert isinstance(step, Step)
    assert step == step.unfinished()


def test_the_answer_to_a_revision_is_marked(harness):
    assert [item_of(harness, harness.stop("Done.", revised)).revised for revised in (False, True)] == [False, True]


def test_a_notice_of_the_harness_is_not_a_prompt(harness):
    assert item_of(harness, harness.prompt("Stop hook feedback:\nstill failing")) is None


@pytest.mark.parametrize(
    ("moment", "reply"),
    [
        (0, Reply(context="briefing")),
        (0, Reply(notice="for the user")),
        (2, Reply(deny="not that")),
        (2, Reply(context="rewritten", command="just")),
        (5, Reply(context="the fix")),
        (6, Reply(revise="check it")),
        (6, Reply(notice="not shown")),
    ],
)
def test_every_reply_can_be_said(harness, moment, reply):
    if harness.name == "cursor" and reply.notice:  # It has no way to reach the user.
        reply = Reply()
    assert harness.read(harness_named(harness.name).answer(harness.every_kind()[moment], reply)) == reply


def test_a_rewrite_keeps_the_other_arguments_and_grants_nothing(harness):
    said = json.dumps(harness_named(harness.name).answer(harness.call("make")[0], Reply(command="just")))
    scripted = harness_named(harness.name).layout == "script"  # The script changes the one argument in place.
    assert ('{"command": "just"}' if scripted else '{"command": "just", "description": "Run it"}') in said
    # Codex takes a rewrite only with that word. The end-to-end tests show that it grants nothing there.
    assert ("allow" in said) == (harness.name == "codex")


@pytest.mark.parametrize("name", HARNESSES)
@given(data=st.data())
def test_no_field_of_the_wrong_type_makes_it_raise(name, data):
    harness, hooks = payloads.HARNESSES[name](), harness_named(name)
    payload = data.draw(st.sampled_from(harness.every_kind()[:-1]))
    fields = sorted(set(payload) - {"hook_event_name", "session_id"})
    payload |= data.draw(st.dictionaries(st.sampled_from(fields), JSON, min_size=1))
    assert isinstance(item_of(harness, payload), Prompt | Step | Stop | None)
    assert [type(part) for part in hooks.place(payload)] == [str, str]
    assert json.dumps(hooks.answer(payload, Reply(command="just")))


@pytest.mark.parametrize("sign", [{"exitMeaning": "No matches"}, {"backgroundTaskId": "b1"}, {"timedOutAfterMs": 5}])
def test_claude_does_not_take_every_quiet_result_for_exit_code_0(sign):
    claude = payloads.Claude()
    result = claude.call("grep x y")[1]
    result["tool_response"] |= sign
    assert item_of(claude, result).exit_code is None


def test_claude_gives_a_subagent_its_own_thread():
    assert harness_named("claude").place({**payloads.Claude().call("ls")[0], "agent_id": "a7"})[1] == "a7"


def test_codex_leaves_the_exit_code_unknown_when_its_transcript_has_none():
    codex = payloads.Codex()
    result = codex.call("make", code=2)[1]
    with codex.transcript.open("a") as file:
        file.write('{"type": "filler"}\n' * 9_000 + '{"half": "' + result["tool_use_id"])
    assert item_of(codex, result).exit_code == 2
    codex.transcript.write_text("")
    assert item_of(codex, result).status == "unknown"


def test_gemini_judges_only_the_last_message_of_a_turn():
    gemini = payloads.Gemini()
    gemini.transcript.write_text(json.dumps({"type": "gemini", "content": "One test fails."}) + "\n")
    assert item_of(gemini, gemini.stop("All tests pass.One test fails.")).text == "One test fails."


def test_gemini_is_told_how_to_read_the_signs_that_it_escapes():
    gemini, answer = payloads.Gemini(), harness_named("gemini").answer
    assert "&gt;" in gemini.read(answer(gemini.start(), Reply(context="Run `make 2>&1`"))).context


def test_a_codex_calls_working_folder_does_not_move_its_session():
    codex = payloads.Codex()
    codex.transcript.write_text(json.dumps({"type": "session_meta", "payload": {"cwd": "/shop"}}) + "\n")
    assert harness_named("codex").place({**codex.call("ls")[0], "cwd": "/shop/web"})[0] == "/shop"


def test_an_mcp_tools_command_is_not_the_local_shell():
    claude = payloads.Claude()
    assert item_of(claude, {**claude.call("ls")[0], "tool_name": "mcp__farm__bash"}).kind == "other"


def test_a_prompt_from_a_timer_is_not_the_users():
    claude = payloads.Claude()
    assert item_of(claude, {**claude.prompt("Check the build"), "source": "schedule_wakeup"}) is None


@pytest.mark.parametrize("sign", [{"cursor_version": "3.0"}, {"timestamp": "2026-01-01", "transcript_path": None}])
def test_claude_codes_hooks_ignore_the_programs_that_borrow_them(sign, home):
    claude = payloads.Claude()
    assert {claude.send(payload | sign) for payload in claude.every_kind()} == {Reply()}
    assert not home.exists()


def test_cursors_stop_judges_the_answer_that_came_before_it():
    cursor = payloads.Cursor("s1", "--auto-revise")
    cursor.run("pytest", "=== 1 failed, 2 passed in 0.10s ===", 1)
    assert cursor.send(cursor.payload("afterAgentResponse", text="All tests pass.")) == Reply()
    assert "1 failed" in cursor.send(cursor.stop("")).revise


def test_a_secret_that_recurs_bare_is_not_stored_and_its_command_is_not_rewritten(cli, home):
    secret, claude = "plum" + "Tree4471!x", payloads.Claude()
    cli("rules", "add", "oldtool", "newtool")
    claude.run(f"export DB_PASSWORD='{secret}'")
    assert claude.run(f"oldtool open {secret}", f"opened with {secret}")[0].command == ""
    assert [file.name for file in home.glob("eidos.db*") if secret.encode() in file.read_bytes()] == []
