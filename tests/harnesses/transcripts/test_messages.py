from eidos.harnesses.transcripts.messages import items_of
from tests.support.transcripts import read, write


def asking(*ids):
    calls = [{"id": id, "function": {"name": "lookup", "arguments": {"n": n}}} for n, id in enumerate(ids)]
    return {"role": "assistant", "content": "Let me look.", "tool_calls": calls}


def answers(*ids):
    return [{"role": "tool", "tool_call_id": id, "content": f"answer {n}"} for n, id in enumerate(ids)]


def pairs(messages):
    return [(step.input["n"], step.output) for step in items_of(messages)]


def test_results_find_their_calls_by_id():
    assert pairs([asking("a", "b"), *answers("b", "a")]) == [(1, "answer 0"), (0, "answer 1")]


def test_results_go_by_order_where_ids_are_missing_or_repeat():
    for id in ("", "same"):
        assert pairs([asking(id, id), *answers(id, id)]) == [(0, "answer 0"), (1, "answer 1")]


def test_words_on_the_way_to_a_call_are_no_answer():
    assert items_of([{"role": "system", "content": "Be brief"}, asking("a")]) == []


def test_each_command_of_a_shell_call_is_a_step_and_a_patch_call_is_an_edit():
    results = [
        {"stdout": name, "stderr": "", "outcome": {"type": "exit", "exit_code": len(name)}} for name in ("x", "")
    ]
    steps = items_of(
        [
            {"type": "shell_call", "call_id": "a", "action": {"commands": ["make", "ls"]}},
            {"type": "shell_call_output", "call_id": "a", "output": results},
            {"type": "apply_patch_call", "call_id": "b", "operation": {"type": "delete_file", "path": "old.py"}},
            {"type": "apply_patch_call_output", "call_id": "b", "status": "failed"},
        ]
    )
    assert [(one.command or one.paths, one.status) for one in steps] == [
        ("make", "error"),
        ("ls", "ok"),
        (("old.py",), "error"),
    ]


def test_a_tool_that_the_server_ran_comes_before_the_answer_in_its_message():
    content = [
        {"type": "text", "text": "I will build."},
        {"type": "server_tool_use", "id": "a", "name": "bash_code_execution", "input": {"command": "make"}},
        {"type": "bash_code_execution_tool_result", "tool_use_id": "a", "content": {"stdout": "", "return_code": 2}},
        {"type": "text", "text": "It broke."},
    ]
    step, stop = items_of([{"role": "assistant", "content": content}])
    assert (step.command, step.exit_code, stop.text) == ("make", 2, "It broke.")


def test_a_result_without_its_call_is_kept():
    (step,) = items_of([{"type": "function_call_output", "call_id": "a", "output": "2 failed"}])
    assert (step.kind, step.output) == ("other", "2 failed")


def test_a_message_with_an_unknown_role_is_named(tmp_path):
    messages = [{"role": "user", "content": "Hi"}, {"role": "asistant", "content": "All tests pass."}]
    assert read(write(tmp_path / "a.json", [{"messages": messages}]))[1] == ["a message's role is unknown"]
