"""Frameworks' message objects as plain messages. They are known by their attributes, so no framework is imported."""

from collections.abc import Iterator
from typing import Any

from eidos.harnesses.fields import Row

_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant", "tool": "tool"}
_CLAUDE_ROLES = {"UserMessage": "user", "AssistantMessage": "assistant"}
_SYSTEM: Row = {"role": "system", "content": ""}


def plain_messages(entry: Any) -> Iterator[object]:
    """The messages that an object of LangChain, Pydantic AI, an OpenAI SDK or the Claude Agent SDK stands for.

    Anything else is handed on as it is.
    """
    package = {kind.__module__.partition(".")[0] for kind in type(entry).__mro__}
    if "langchain_core" in package:
        yield _from_langchain(entry)
    elif "claude_agent_sdk" in package:
        yield _from_claude(entry)
    elif "pydantic_ai" in package and hasattr(entry, "parts"):
        yield from map(_from_pydantic_ai, entry.parts)
    elif hasattr(entry, "to_input_item"):
        yield entry.to_input_item()
    else:
        yield entry.model_dump(exclude_none=True) if hasattr(entry, "model_dump") else entry


def _from_langchain(message: Any) -> Row:
    fields = {name: getattr(message, name, None) for name in ("content", "tool_calls", "tool_call_id", "status")}
    if isinstance(message.content, list):  # Some models repeat their calls as blocks of the content.
        fields["content"] = str(message.text)
    return {"role": _LANGCHAIN_ROLES.get(message.type, "system"), **fields}


def _from_claude(message: Any) -> Row:
    if (role := _CLAUDE_ROLES.get(type(message).__name__)) is None:
        return _SYSTEM
    if isinstance(message.content, str):
        return {"role": role, "content": message.content}
    kinds = {"TextBlock": "text", "ToolUseBlock": "tool_use", "ToolResultBlock": "tool_result"}
    blocks = [{**vars(block), "type": kinds.get(type(block).__name__, "other")} for block in message.content]
    return {"role": role, "content": blocks}


def _from_pydantic_ai(part: Any) -> Row:
    kind = part.part_kind
    if kind == "tool-call":
        call = {"id": part.tool_call_id, "name": part.tool_name, "args": part.args}
        return {"role": "assistant", "content": "", "tool_calls": [call]}
    if kind == "tool-return" or (kind == "retry-prompt" and part.tool_name):
        failed = kind == "retry-prompt" or getattr(part, "outcome", "") == "failed"
        return {"role": "tool", "tool_call_id": part.tool_call_id, "content": part.content, "is_error": failed}
    if kind in ("user-prompt", "text") and isinstance(part.content, str):
        return {"role": "assistant" if kind == "text" else "user", "content": part.content}
    return _SYSTEM
