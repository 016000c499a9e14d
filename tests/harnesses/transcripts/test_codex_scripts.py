"""The commands and patches behind Codex's `exec` tool."""

import json

import pytest

from eidos.core.steps import Step
from tests.support.transcripts import read, write

MAKE = "const r = await tools.exec_command({cmd: 'make', workdir: '/shop/api'}); text(JSON.stringify(r))"
PATCH = 'await tools.apply_patch("*** Begin Patch\\n*** Delete File: a.py\\n*** End Patch")'


def script(source, call="c1"):
    return "response_item", {"type": "custom_tool_call", "name": "exec", "call_id": call, "input": source}


def printed(*parts, state="completed", call="c1"):
    texts = [f"Script {state}\nWall time 0.1 seconds\nOutput:\n", *parts]
    output = [{"type": "input_text", "text": one if isinstance(one, str) else json.dumps(one)} for one in texts]
    return "response_item", {"type": "custom_tool_call_output", "call_id": call, "output": output}


@pytest.fixture
def steps(tmp_path):
    def read_steps(*rows):
        rows = [("session_meta", {"id": "s", "cwd": "/shop"}), *rows]
        (thread,), _ = read(write(tmp_path / "a.jsonl", [{"type": kind, "payload": one} for kind, one in rows]))
        return [item for item in thread.items if isinstance(item, Step)]

    return read_steps


def gist(steps):
    return [(step.command or step.paths or step.tool, step.output, step.exit_code, step.status) for step in steps]


def test_a_printed_result_gives_the_exit_code(steps):
    (step,) = steps(script(MAKE), printed({"chunk_id": "1", "exit_code": 2, "output": "no rule"}))
    assert (gist([step]), step.cwd) == ([("make", "no rule", 2, "error")], "/shop/api")


def test_an_output_alone_leaves_the_exit_code_unknown(steps):
    assert gist(steps(script(MAKE), printed("built"))) == [("make", "built", None, "unknown")]


def test_each_of_several_commands_gets_its_own_result_or_none(steps):
    both = script("['a', 'b'].map(cmd => tools.exec_command({cmd}))")
    results = [{"exit_code": 0, "output": "A"}, {"exit_code": 1, "output": "B"}]
    assert gist(steps(both, printed(results))) == [("a", "A", 0, "ok"), ("b", "B", 1, "error")]
    assert [(step.output, step.cut) for step in steps(both, printed("A and B"))] == [("", True)] * 2


def test_a_result_is_followed_through_waits_and_polls(steps):
    wait = "response_item", {"type": "function_call", "name": "wait", "call_id": "c2", "arguments": '{"cell_id": "7"}'}
    found = steps(
        *(script(MAKE), printed(state="running with cell ID 7")),
        *(wait, printed({"session_id": 41, "output": "cc\n"}, call="c2")),
        script("text(JSON.stringify(await tools.write_stdin({session_id: 41})))", "c3"),
        printed({"exit_code": 2, "output": "ld failed"}, call="c3"),
    )
    assert gist(found) == [("make", "cc\nld failed", 2, "error")]


def test_an_exit_code_that_comes_in_a_later_turn_is_a_late_step(steps):
    found = steps(
        *(script(MAKE), printed({"session_id": 41, "output": ""}), ("event_msg", {"type": "task_complete"})),
        *(script("tools.write_stdin({session_id: 41})", "c2"), printed({"exit_code": 2, "output": ""}, call="c2")),
    )
    assert [(step.exit_code, step.late) for step in found] == [(None, False), (2, True)]


def test_calls_that_have_records_of_their_own_count_once(steps):
    ran = {"type": "CommandExecution", "id": "exec-1", "command": ["sh", "-c", "make"], "exit_code": 0}
    patched = {"type": "patch_apply_end", "call_id": "exec-2", "changes": {"a.py": {"type": "delete"}}}
    records = ("event_msg", {"type": "item_completed", "item": ran}), ("event_msg", patched)
    assert [step.call for step in steps(script(f"{MAKE}; {PATCH}"), *records, printed("{}"))] == ["exec-1", "exec-2"]


@pytest.mark.parametrize(
    ("source", "error", "expected"),
    [
        (PATCH + ";" + MAKE, "apply_patch verification failed", [(("a.py",), "error")]),
        (MAKE, "exec command rejected by user", [("make", "denied")]),
        (MAKE, "TypeError: r.lines is undefined", [("make", "unknown")]),
        (MAKE, "SyntaxError: Unexpected token", [("exec", "ok")]),
    ],
)
def test_a_failed_script_blames_only_the_call_that_failed(steps, source, error, expected):
    found = steps(script(source), printed(f"Script error:\n{error}", state="failed"))
    assert [(what, status) for what, _, _, status in gist(found)] == expected
