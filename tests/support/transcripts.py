"""Writing one session as each harness, in each of its versions, would record it."""

import json
import os
from typing import NamedTuple

from eidos.core.steps import Prompt, Step, Stop
from eidos.core.times import iso
from eidos.harnesses.transcripts import atif, claude, codex, copilot, gemini, messages, opencode, pi
from eidos.sessions.replay.files import Transcript

START = 1_750_000_000.0
FOLDER = "/home/dev/shop"


def ran(command, output="", code=0):
    return Step("", "Bash", "shell", {"command": command}, 0, command, output=output, exit_code=code)


def story(*parts, start=START):
    """Items ten seconds apart. The first text is the user's prompt, the next the agent's answer, and so on."""
    items, speakers = [], [Prompt, Stop]
    for number, part in enumerate(parts):
        if isinstance(part, str):
            items.append(speakers[0](part, start + 10 * number))
            speakers.reverse()
        else:
            items.append(part._replace(call=f"call_{number}", at=start + 10 * number))
    return items


def claude_rows(id, items, folder=FOLDER, uuids=None):
    """`uuids` is the session that first wrote these rows, where they are a copy."""

    def row(kind, at, content, **more):
        message = {"role": kind, "content": content, **more}
        place = {"sessionId": id, "cwd": folder, "timestamp": iso(at), "uuid": f"{uuids or id}-{at}"}
        return {"type": kind, **place, "message": message}

    rows = [{"type": "permission-mode", "permissionMode": "auto", "sessionId": id}]
    for item in items:
        if isinstance(item, Prompt):
            rows.append(row("user", item.at, item.text))
        elif isinstance(item, Stop):
            rows.append(row("assistant", item.at, [{"type": "text", "text": item.text}], stop_reason="end_turn"))
        else:
            use = {"type": "tool_use", "id": item.call, "name": item.tool, "input": item.input}
            rows.append(row("assistant", item.at, [use], stop_reason="tool_use"))
            rows.append(row("user", item.at + 1, [_tool_result(item)]))
    return rows


def _tool_result(step):
    output = f"Exit code {step.exit_code}\n{step.output}" if step.exit_code else step.output
    failed = bool(step.exit_code) or step.status == "error"
    return {"type": "tool_result", "tool_use_id": step.call, "content": output, "is_error": failed}


def _responses(item, tool, arguments, output):
    if not isinstance(item, Step):
        role, kind = ("user", "input_text") if isinstance(item, Prompt) else ("assistant", "output_text")
        return [{"type": "message", "role": role, "content": [{"type": kind, "text": item.text}]}]
    return [
        {"type": "function_call", "name": tool, "call_id": item.call, "arguments": json.dumps(arguments(item))},
        {"type": "function_call_output", "call_id": item.call, "output": output(item)},
    ]


def _as_argv(step):
    return {"command": ["bash", "-lc", step.command]}


def _with_metadata(step):
    return json.dumps({"output": step.output, "metadata": {"exit_code": step.exit_code}})


def _exited(step):
    return f"Chunk ID: 1f\nWall time: 0.1 seconds\nProcess exited with code {step.exit_code}\nOutput:\n{step.output}"


def _codex(tool, arguments, output, executions=False):
    def rows(id, items, folder=FOLDER):
        written = [(items[0].at, "session_meta", {"id": id, "cwd": folder})]
        for item in items:
            written += [(item.at, "response_item", one) for one in _responses(item, tool, arguments, output)]
            if executions and isinstance(item, Step):
                record = {"type": "CommandExecution", "id": item.call, **_as_argv(item), "exit_code": item.exit_code}
                event = {"type": "item_completed", "item": {**record, "aggregated_output": item.output}}
                written.insert(-1, (item.at, "event_msg", event))
        return [{"timestamp": iso(at), "type": kind, "payload": payload} for at, kind, payload in written]

    return rows


codex_rows = _codex("exec_command", lambda step: {"cmd": step.command}, _exited)


def _earliest_codex(id, items):
    rows = [{"id": id, "timestamp": iso(items[0].at), "instructions": None}, {"record_type": "state"}]
    return rows + [row for item in items for row in _responses(item, "shell", _as_argv, _with_metadata)]


def _gemini_message(id, item, older):
    message = {"id": f"{id}-{item.at}", "timestamp": iso(item.at), "type": "gemini", "content": ""}
    if not isinstance(item, Step):
        return {**message, "type": "user" if isinstance(item, Prompt) else "gemini", "content": item.text}
    code = f"\nExit Code: {item.exit_code}" if item.exit_code or older else ""
    output = f"Output: {item.output or '(empty)'}{code}\nProcess Group PGID: 7"
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": item.call, "name": "run_shell_command", "args": item.input, "status": "success", "result": result}
    return {**message, "toolCalls": [call]}


def gemini_rows(id, items):
    rows = [{"sessionId": id, "projectHash": "ab" * 32}]
    for item in items:
        message = _gemini_message(id, item, older=False)
        rows += [{**message, "toolCalls": []}, message, {"$set": {"lastUpdated": iso(item.at)}}]
    return rows


def _older_gemini(id, items):
    return [{**gemini_rows(id, [])[0], "messages": [_gemini_message(id, item, older=True) for item in items]}]


def atif_rows(id, items, folder=FOLDER):
    steps = []
    for number, item in enumerate(items, 1):
        step = {"step_id": number, "timestamp": iso(item.at), "source": "user" if isinstance(item, Prompt) else "agent"}
        if isinstance(item, Step):
            extra = {"exit_code": item.exit_code, "is_error": item.status == "error" or None}
            step["tool_calls"] = [{"tool_call_id": item.call, "function_name": item.tool, "arguments": item.input}]
            step["observation"] = {"results": [{"source_call_id": item.call, "content": item.output, "extra": extra}]}
        steps.append({**step, "message": getattr(item, "text", "")})
    agent = {"name": "builder", "extra": {"cwds": [folder]}}
    return [{"schema_version": "ATIF-v1.7", "session_id": id, "agent": agent, "steps": steps}]


def _listed(of_step):
    def rows(id, items):
        listed = []
        for item in items:
            role = "user" if isinstance(item, Prompt) else "assistant"
            listed += of_step(item) if isinstance(item, Step) else [{"role": role, "content": item.text}]
        return [{"id": id, "messages": listed}]

    return rows


def _chat(step):
    call = {"id": step.call, "type": "function", "function": {"name": "bash", "arguments": json.dumps(step.input)}}
    result = json.dumps({"stdout": step.output, "exit_code": step.exit_code})
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": step.call, "content": result},
    ]


def _anthropic(step):
    use = {"type": "tool_use", "id": step.call, "name": "bash", "input": step.input}
    result = {**_tool_result(step), "content": f"Exit code {step.exit_code}\n{step.output}"}
    return [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]


def pi_rows(id, items, folder=FOLDER):
    rows = [{"type": "session", "version": 3, "id": id, "cwd": folder}]

    def add(at, **message):
        rows.append({"type": "message", "id": f"{id}-{at}", "parentId": None, "timestamp": iso(at), "message": message})

    for item in items:
        if isinstance(item, Step):
            call = {"type": "toolCall", "id": item.call, "name": "bash", "arguments": item.input}
            output = item.output + f"\n\nCommand exited with code {item.exit_code}" * bool(item.exit_code)
            add(item.at, role="assistant", content=[call], stopReason="toolUse")
            content = [{"type": "text", "text": output}]
            add(item.at + 1, role="toolResult", toolCallId=item.call, content=content, isError=bool(item.exit_code))
        else:
            role = "user" if isinstance(item, Prompt) else "assistant"
            add(item.at, role=role, content=[{"type": "text", "text": item.text}], stopReason="stop")
    return rows


def copilot_rows(id, items, folder=FOLDER):
    events = [("session.start", START, {"sessionId": id, "context": {"cwd": folder}})]
    for item in items:
        if isinstance(item, Step):
            call = {"toolCallId": item.call}
            result = {"content": f"{item.output}\n<shellId: 0 completed with exit code {item.exit_code}>"}
            events.append(("tool.execution_start", item.at, {**call, "toolName": "bash", "arguments": item.input}))
            events.append(("tool.execution_complete", item.at + 1, {**call, "success": True, "result": result}))
        else:
            kind = "user.message" if isinstance(item, Prompt) else "assistant.message"
            events.append((kind, item.at, {"content": item.text}))
    return [{"type": kind, "timestamp": iso(at), "data": data} for kind, at, data in events]


def opencode_rows(id, items, folder=FOLDER):
    messages = []
    for item in items:
        if isinstance(item, Step):
            state = {"status": "completed", "input": item.input, "output": item.output}
            state["metadata"] = {"exit": item.exit_code}
            part = {"type": "tool", "tool": "bash", "callID": f"{id}-{item.call}", "state": state}
        else:
            part = {"type": "text", "text": item.text}
        role, finish = "user" if isinstance(item, Prompt) else "assistant", "stop" if isinstance(item, Stop) else None
        messages.append(
            {"info": {"role": role, "finish": finish, "time": {"created": item.at * 1000}}, "parts": [part]}
        )
    return [{"info": {"id": id, "directory": folder}, "messages": messages}]


class Version(NamedTuple):
    """`rows` takes a session's id and its items."""

    reader: object
    rows: object


VERSIONS = {
    "claude": Version(claude, claude_rows),
    "codex": Version(codex, _codex("exec_command", lambda step: {"cmd": step.command}, _exited, executions=True)),
    "codex-0.118": Version(codex, codex_rows),
    "codex-0.66": Version(
        codex,
        _codex("shell_command", lambda step: step.input, lambda s: f"Exit code: {s.exit_code}\nOutput:\n{s.output}"),
    ),
    "codex-0.47": Version(codex, _codex("shell", _as_argv, _with_metadata)),
    "codex-earliest": Version(codex, _earliest_codex),
    "gemini": Version(gemini, gemini_rows),
    "gemini-older": Version(gemini, _older_gemini),
    "opencode": Version(opencode, opencode_rows),
    "copilot": Version(copilot, copilot_rows),
    "pi": Version(pi, pi_rows),
    "atif": Version(atif, atif_rows),
    "openai-chat": Version(messages, _listed(_chat)),
    "openai-responses": Version(messages, _listed(lambda step: _responses(step, "shell", _as_argv, _with_metadata))),
    "anthropic": Version(messages, _listed(_anthropic)),
}


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write(path, content):
    """Rows, text or bytes, in a file that was last changed long ago."""
    content = content if isinstance(content, str | bytes) else lines(content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8", "replace"))
    os.utime(path, (START, START))
    return path


def read(path, over_before=float("inf")):
    """A file's threads, and the causes of what was skipped."""
    transcript = Transcript(str(path), over_before)
    return list(transcript), [problem.cause for problem in transcript.problems]
