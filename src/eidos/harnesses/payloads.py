"""What the harnesses' hook payloads and replies have in common."""

import os
from collections.abc import Mapping
from typing import Any

from eidos.core.moments import Reply
from eidos.core.steps import Prompt
from eidos.harnesses.fields import Row, embedded, text

FEEDBACK = "Stop hook feedback:"


def folder_of(payload: Row) -> str:
    return text(payload.get("cwd")).replace("\0", "") or os.getcwd()


def prompt_in(payload: Row, at: float, start_event: str = "SessionStart") -> Prompt | None:
    """The session's start or the user's prompt. None for a notice that the harness reports as a prompt."""
    if payload["hook_event_name"] == start_event:
        return Prompt("", at)
    from eidos.harnesses.prompts import MACHINES, is_written_by_harness, typed

    words = "" if payload.get("source") in MACHINES else typed(text(payload.get("prompt")))
    return Prompt(words, at, typed=not is_written_by_harness(words)) if words else None


def rewritten_input(arguments: object, reply: Reply) -> dict[str, Any]:
    """A call's arguments with the new command. A harness replaces them all, so the others are handed back."""
    return {**embedded(arguments), "command": reply.command}


def as_feedback(request: str) -> str:
    """A request for revision, marked as not the user's, for a harness that sends it back as a prompt."""
    return request and f"{FEEDBACK}\n{request}"


def filled(**fields: object) -> dict[str, Any]:
    """The fields that are not empty."""
    return {name: value for name, value in fields.items() if value}


def answer_with(payload: Row, reply: Reply, specific: Mapping[str, Any]) -> dict[str, Any]:
    """A reply in the form that Claude Code began, around the fields that are `specific` to one harness."""
    own = filled(additionalContext=reply.context, **specific)
    return filled(
        hookSpecificOutput=own and {"hookEventName": payload["hook_event_name"], **own},
        decision=reply.revise and "block",
        reason=reply.revise,
        systemMessage=reply.notice,
    )
