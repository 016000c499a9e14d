"""Message lists: OpenAI's Chat Completions and Responses, and Anthropic's Messages."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Item, Session
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, text
from eidos.harnesses.results import exit_code_in
from eidos.harnesses.transcripts.threads import UNDATED, Origin, Thread, Turns, time_of

HARNESS = "messages"
_LISTS = ("messages", "input", "history", "conversation", "trajectory", "traj")
_ROLES = ("system", "developer", "user", "human", "assistant", "tool", "function")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "shell_call")
_OUTPUTS = tuple(f"{call}_output" for call in _CALLS)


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
    if kind in _CALLS:
        arguments = message.get("arguments") or message.get("input") or message.get("action")
        _call(turns, first_text(message, "call_id", "id"), text(message.get("name")) or "shell", arguments, at)
    elif kind in _OUTPUTS:
        output = message.get("output")
        parts = mappings(output) if kind == "shell_call_output" else []
        _result(turns, first_text(message, "call_id", "id"), parts[-1] if parts else output, message)
    elif role in ("tool", "function"):
        _result(turns, first_text(message, "tool_call_id", "name"), message.get("content"), message)
    elif role == "assistant":
        _take_assistant(turns, message, at)
    elif role in ("user", "human"):
        results = [part for part in mappings(message.get("content")) if part.get("type") == "tool_result"]
        for part in results:
            _result(turns, text(part.get("tool_use_id")), part.get("content"), part)
        turns.prompt(content_text(message.get("content")), at)


def _take_assistant(turns: Turns, message: Row, at: float) -> None:
    turns.say(content_text(message.get("content")), at)
    for part in mappings(message.get("content")):
        if part.get("type") == "tool_use":
            _call(turns, text(part.get("id")), text(part.get("name")), part.get("input"), at)
    for call in mappings(message.get("tool_calls")) or mappings([message.get("function_call")]):
        tool = mapping(call.get("function")) or mapping(call.get("custom")) or call
        arguments = tool.get("arguments") or tool.get("input") or tool.get("args")
        _call(turns, text(call.get("id")), text(tool.get("name")), arguments, at)


def _call(turns: Turns, id: str, tool: str, arguments: object, at: float) -> None:
    place = id if id and id not in turns.waiting else f"{id or tool} {len(turns.items) + len(turns.waiting)}"
    turns.call(place, call_step(tool, arguments, at, call=id))


def _result(turns: Turns, id: str, result: object, message: Row) -> None:
    """A result answers the call with its id. Without ids, it answers the oldest that is waiting."""
    if id not in turns.waiting:
        matches = (place for place, step in turns.waiting.items() if not id or step.call in ("", id))
        id = next(matches, "")
    if step := turns.waiting.pop(id, None):
        error = True if message.get("is_error") is True or message.get("status") == "error" else None
        code = exit_code_in(message.get("extra") or message.get("metadata") or message)
        turns.add(with_result(step, result, exit_code=code, error=error))
