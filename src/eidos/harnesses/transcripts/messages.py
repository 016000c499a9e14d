"""Message lists: OpenAI's Chat Completions and Responses, and Anthropic's Messages."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Item, Session, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, text
from eidos.harnesses.results import exit_code_in
from eidos.harnesses.transcripts.threads import UNDATED, Origin, Thread, Turns, added, time_of, without

HARNESS = "messages"
_LISTS = ("messages", "input", "history", "conversation", "trajectory", "traj")
_ROLES = ("system", "developer", "user", "human", "assistant", "tool", "function")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call")
_OUTPUTS = tuple(f"{call}_output" for call in _CALLS)
_USES = ("tool_use", "server_tool_use", "mcp_tool_use")
_SERVER_TOOLS = {"bash_code_execution": "bash", "text_editor_code_execution": "text_editor"}
_PATCH_VERBS = {"create_file": "Add", "delete_file": "Delete"}


def items_of(messages: Iterable[object], at: float = UNDATED) -> list[Item]:
    """The prompts, finished calls and answers in a message list. A message with no time of its own gets `at`.

    >>> [type(item).__name__ for item in items_of([{"role": "user", "content": "Hi"},
    ...                                            {"role": "assistant", "content": "Hello"}])]
    ['Prompt', 'Stop']
    """
    turns = Turns()
    for message in map(mapping, messages):
        _take(turns, message, time_of(message.get("timestamp") or message.get("created_at")) or at)
    turns.stop()
    return turns.items


def is_message(row: Row) -> bool:
    if _role(row) in _ROLES:
        return "content" in row or "tool_calls" in row or "function_call" in row
    return row.get("type") in _CALLS + _OUTPUTS and "call_id" in row


def recognises(row: Row) -> bool:
    return is_message(row) or bool(_listed(row))


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    """A row that holds a list is a session. Rows that are messages themselves make up one more."""
    loose = []
    for row in rows:
        if messages := _listed(row):
            if any("role" in message and _role(message) not in _ROLES for message in messages):
                origin.skip("a message's role is unknown")
            yield Thread(_session(row), items_of(messages, time_of(row.get("timestamp") or row.get("created_at"))))
        elif is_message(row):
            loose.append(row)
        elif row.get("type") != "reasoning":
            origin.skip("it is neither a message nor a list of messages")
    if loose:
        yield Thread(_session({}), items_of(loose))


def _role(message: Row) -> str:
    return text(message.get("role")).strip().lower()


def _listed(row: Row) -> list[Row]:
    if isinstance(row.get("input"), str) and any(map(is_message, output := mappings(row.get("output")))):
        return [{"role": "user", "content": row["input"]}, *output]
    for name in _LISTS:
        if any(map(is_message, messages := mappings(row.get(name)))):
            return messages + mappings(row.get("output")) if name == "input" else messages
    return []


def _session(row: Row) -> Session:
    facts = {**mapping(row.get("metadata")), **row}
    names = (facts.get(name) for name in ("session_id", "session", "conversation_id", "id"))
    id = next((str(name) for name in names if isinstance(name, str | int) and name != ""), "")
    return Session(HARNESS, id, "", first_text(facts, "cwd", "project"), *map(text, map(facts.get, ("agent", "model"))))


def _take(turns: Turns, message: Row, at: float) -> None:
    kind, role = message.get("type"), _role(message)
    id = first_text(message, "call_id", "id")
    if kind == "apply_patch_call":
        _call(turns, id, "apply_patch", _patch(mapping(message.get("operation"))), at)
    elif kind in _CALLS:
        arguments = message.get("arguments") or message.get("input") or message.get("action")
        _call(turns, id, text(message.get("name")) or "shell", arguments, at)
    elif kind == "shell_call_output" and (parts := mappings(message.get("output"))):
        _shell_results(turns, id, parts, message, at)
    elif kind in _OUTPUTS:
        _result(turns, id, message.get("output"), message, at)
    elif role in ("tool", "function"):
        _result(turns, first_text(message, "tool_call_id", "name"), message.get("content"), message, at)
    elif role == "assistant":
        _take_assistant(turns, message, at)
    elif role in ("user", "human"):
        results = [part for part in mappings(message.get("content")) if part.get("type") == "tool_result"]
        for part in results:
            _result(turns, text(part.get("tool_use_id")), part.get("content"), part, at)
        turns.prompt(content_text(message.get("content")), at)


def _take_assistant(turns: Turns, message: Row, at: float) -> None:
    _take_usage(turns, message)
    content, parts = message.get("content"), mappings(message.get("content"))
    for place, part in enumerate(parts):
        kind, name = text(part.get("type")), text(part.get("name"))
        if kind in _USES:
            name = f"mcp__{text(part.get('server_name'))}__{name}" if kind == "mcp_tool_use" else name
            _call(turns, text(part.get("id")), _SERVER_TOOLS.get(name, name), part.get("input"), at)
            turns.remark(content_text(parts[:place]), at)
            content = ""
        elif kind.endswith("_tool_result"):  # The server ran the tool, and the model went on in the same message.
            _result(turns, text(part.get("tool_use_id")), part.get("content"), part, at)
            content = parts[place + 1 :]
    turns.say(content_text(content), at)
    for call in mappings(message.get("tool_calls")) or mappings([message.get("function_call")]):
        tool = mapping(call.get("function")) or mapping(call.get("custom")) or call
        arguments = tool.get("arguments") or tool.get("input") or tool.get("args")
        _call(turns, text(call.get("id")), text(tool.get("name")), arguments, at)


def _call(turns: Turns, id: str, tool: str, arguments: object, at: float) -> None:
    place = id if id and id not in turns.waiting else f"{id or tool} {len(turns.items) + len(turns.waiting)}"
    turns.call(place, call_step(tool, arguments, at, call=id))


def _take_usage(turns: Turns, message: Row) -> None:
    """Count a response's tokens. Anthropic counts cached tokens apart from the input, and OpenAI as a part of it."""
    usage = mapping(message.get("usage"))
    within = mapping(usage.get("prompt_tokens_details") or usage.get("input_tokens_details")).get("cached_tokens")
    given = added(usage.get("input_tokens"), usage.get("prompt_tokens"), usage.get("cache_creation_input_tokens"))
    cached = added(within, usage.get("cache_read_input_tokens"))
    output = added(usage.get("output_tokens"), usage.get("completion_tokens"))
    turns.used(text(message.get("model")), "", without(given, within), cached, output)


def _patch(operation: Row) -> str:
    verb = _PATCH_VERBS.get(text(operation.get("type")), "Update")
    lines = f"*** {verb} File: {text(operation.get('path'))}", text(operation.get("diff")).rstrip("\n")
    return "\n".join(filter(None, ("*** Begin Patch", *lines, "*** End Patch")))


def _shell_results(turns: Turns, id: str, results: list[Row], message: Row, at: float) -> None:
    """Make a step of each command in a `shell_call`.

    A `shell_call` of several commands has a result for each, and each is a step. The last keeps the call's id.
    """
    step = turns.waiting.get(id)
    commands = step.input.get("commands") if step else None
    if not (step and isinstance(commands, list) and len(commands) >= len(results)):
        _result(turns, id, results[-1], message, at)
        return
    del turns.waiting[id]
    for number, (command, result) in enumerate(zip(commands, results, strict=False), 1):
        call = id if number == len(results) else f"{id}.{number}"
        timed_out = mapping(result.get("outcome")).get("type") == "timeout"
        one = call_step(step.tool, {"command": command}, step.at, call=call)
        turns.add(with_result(one, result, status="timeout" if timed_out else None))


def _result(turns: Turns, id: str, result: object, message: Row, at: float) -> None:
    """A result answers the call with its id, or without ids the oldest that waits. One with no call is kept as well."""
    place = id
    if id not in turns.waiting:
        place = next((place for place, step in turns.waiting.items() if not id or step.call in ("", id)), "")
    step = turns.waiting.pop(place, None)
    if step is None and any(isinstance(item, Step) and id and item.call == id for item in turns.items[-50:]):
        return  # The same result again.
    failed = message.get("is_error") is True or message.get("status") in ("error", "failed")
    failed = failed or text(mapping(result).get("type")).endswith("_error")
    code = exit_code_in(message.get("extra") or message.get("metadata") or message)
    step = step or Step(id, text(message.get("name")) or "tool", "other", {}, at)
    turns.add(with_result(step, result, exit_code=code, error=failed or None))
