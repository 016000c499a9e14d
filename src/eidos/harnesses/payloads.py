"""What the harnesses' hook payloads and replies have in common."""

import os
from collections.abc import Mapping
from typing import Any

from eidos.core.moments import Reply
from eidos.core.steps import Prompt
from eidos.harnesses.fields import Row, mapping, text


def folder_of(payload: Row) -> str:
    return text(payload.get("cwd")).replace("\0", "") or os.getcwd()


def briefing_item(payload: Row, at: float) -> Prompt | None:
    """The session's start or the user's prompt. None for a notice that the harness reports as a prompt."""
    if payload["hook_event_name"] == "SessionStart":
        return Prompt("", at)
    from eidos.harnesses.prompts import typed

    words = typed(text(payload.get("prompt")))
    return Prompt(words, at) if words else None


def rewritten_input(payload: Row, reply: Reply) -> dict[str, Any]:
    """The call's arguments with the new command. A harness replaces them all, so the others are handed back."""
    return {**mapping(payload.get("tool_input")), "command": reply.command}


def answer_with(payload: Row, reply: Reply, specific: Mapping[str, Any]) -> dict[str, Any]:
    """What the harnesses' replies have in common, around the fields that are `specific` to one. Empty ones go."""
    if own := {name: value for name, value in {"additionalContext": reply.context, **specific}.items() if value}:
        own = {"hookEventName": payload["hook_event_name"], **own}
    fields = {
        "hookSpecificOutput": own,
        "decision": reply.revise and "block",
        "reason": reply.revise,
        "systemMessage": reply.notice,
    }
    return {name: value for name, value in fields.items() if value}
