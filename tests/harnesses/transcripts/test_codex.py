import json

from tests.support.transcripts import codex_rows, ran, read, story, write

RUNNING = "Wall time: 1.0 seconds\nProcess running with session ID 41\nOutput:\ncompiling\n"


def steps_of(tmp_path, *payloads):
    heading, *_ = codex_rows("a", story("Go"))
    kinds = {True: "response_item", False: "event_msg"}
    rows = [{**heading, "type": kinds["_call" in payload["type"]], "payload": payload} for payload in payloads]
    (thread,), skipped = read(write(tmp_path / "a.jsonl", [heading, *rows]))
    assert skipped == []
    return thread.items


def call(id, name, output, **arguments):
    asked = {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(arguments)}
    return asked, {"type": "function_call_output", "call_id": id, "output": output}


def test_a_process_and_its_polls_are_one_call(tmp_path):
    ended = "Wall time: 4.0 seconds\nProcess exited with code 2\nOutput:\nboom"
    polls = *call("2", "write_stdin", RUNNING, session_id=41), *call("3", "write_stdin", ended, session_id=41)
    (step,) = steps_of(tmp_path, *call("1", "exec_command", RUNNING, cmd="make"), *polls)
    assert (step.call, step.exit_code, step.output, step.duration) == ("1", 2, "compiling\ncompiling\nboom", 6)


def test_a_process_that_never_ends_has_no_exit_code(tmp_path):
    (step,) = steps_of(tmp_path, *call("1", "exec_command", RUNNING, cmd="serve"))
    assert (step.exit_code, step.status) == (None, "unknown")


def test_an_end_event_repeats_its_call(tmp_path):
    asked, output = call("1", "exec_command", "Process exited with code 1\nOutput:\n", cmd="make")
    end = {"type": "exec_command_end", "call_id": "1", "command": ["bash", "-lc", "make"], "exit_code": 1}
    for order in ((asked, end, output), (asked, output, end)):
        assert [step.exit_code for step in steps_of(tmp_path, *order)] == [1]


def test_an_exit_code_counts_when_only_a_later_record_has_it(tmp_path):
    end = {"type": "exec_command_end", "call_id": "1", "command": ["bash", "-lc", "make"], "exit_code": 3}
    (step,) = steps_of(tmp_path, *call("1", "exec_command", "no rule", cmd="make"), end)
    assert (step.exit_code, step.output) == (3, "no rule")


def test_an_output_may_open_with_its_command(tmp_path):
    output = "Command: /bin/sh -c 'cd a\nmake'\nChunk ID: 1\nProcess exited with code 3\nOutput:\nno rule"
    (step,) = steps_of(tmp_path, *call("1", "exec_command", output, cmd="make"))
    assert (step.exit_code, step.output) == (3, "no rule")


def test_a_patch_is_an_edit_however_it_was_sent(tmp_path):
    patch = "*** Begin Patch\n*** Update File: a.py\n+x\n*** End Patch"
    change = {"type": "FileChange", "id": "2", "changes": {"b.py": {"type": "add", "content": "x"}}}
    sent = call("1", "shell", "Success", command=["apply_patch", patch])
    steps = steps_of(tmp_path, *sent, {"type": "item_completed", "item": change})
    assert [(step.kind, step.paths) for step in steps] == [("edit", ("a.py",)), ("edit", ("b.py",))]


def test_a_declined_call_is_no_failure_and_the_users_own_is_no_call(tmp_path):
    record = {"type": "CommandExecution", "command": ["make"], "exit_code": -1}
    items = ({**record, "id": "1", "status": "declined"}, {**record, "id": "2", "source": "user_shell"})
    (step,) = steps_of(tmp_path, *({"type": "item_completed", "item": item} for item in items))
    assert (step.status, step.exit_code) == ("denied", None)


def test_a_subagent_is_a_thread_of_its_parent(tmp_path):
    rows = codex_rows("child", story(ran("ls")))
    rows[0]["payload"]["source"] = {"subagent": {"thread_spawn": {"parent_thread_id": "parent"}}}
    (thread,), _ = read(write(tmp_path / "a.jsonl", rows))
    assert (thread.session.id, thread.session.thread) == ("parent", "child")
