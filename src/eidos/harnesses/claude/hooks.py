"""Claude Code's hook payloads and replies."""

import os
from collections.abc import Mapping
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Status, Step, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.claude.results import reported
from eidos.harnesses.fields import Row, mapping, seconds_in, text
from eidos.harnesses.hooks import answer_with, briefing_item, folder_of, rewritten_input

EVENTS: Mapping[str, MomentName] = {
    "SessionStart": "briefing",
    "UserPromptSubmit": "briefing",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "Stop": "stop",
    "SubagentStop": "stop",
    "SessionEnd": "end",
}
DROPS_CONTEXT_BEFORE_A_CALL = False


def place(payload: Row) -> tuple[str, str]:
    """The payload's `cwd` follows the agent's `cd`. The session stays where it began."""
    cwd, start = folder_of(payload), os.environ.get("CLAUDE_PROJECT_DIR")
    return start if start and cwd.startswith(os.path.join(start, "")) else cwd, text(payload.get("agent_id"))


def item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return briefing_item(payload, at)
    if moment == "stop":
        message = text(payload.get("last_assistant_message"))
        # Compaction and other housekeeping end as subagents of no type.
        housekeeping = payload["hook_event_name"] == "SubagentStop" and payload.get("agent_type") == ""
        return None if housekeeping else Stop(message, at, True, payload.get("stop_hook_active") is True)
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=folder_of(payload))
    return None if not tool else step if moment == "before" else _finished(step, payload)


def answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """With no `permissionDecision`, a rewritten command still goes through the user's approval."""
    specific = {
        "permissionDecision": reply.deny and "deny",
        "permissionDecisionReason": reply.deny,
        "updatedInput": reply.command and rewritten_input(payload, reply),
    }
    return answer_with(payload, reply, specific)


def _finished(step: Step, payload: Row) -> Step | None:
    milliseconds = seconds_in(payload.get("duration_ms"))
    duration = None if milliseconds is None else milliseconds / 1000
    if payload["hook_event_name"] == "PostToolUseFailure":
        status: Status | None = "interrupted" if payload.get("is_interrupt") is True else None
        return with_result(step, text(payload.get("error")), error=True, status=status, duration=duration)
    if "tool_response" not in payload:  # Another program runs Claude Code's hooks, with payloads of its own.
        return None
    response = payload["tool_response"]
    if step.kind != "shell":
        return with_result(step, response, error=False, duration=duration)
    code, status = reported(step, mapping(response))
    return with_result(step, response, exit_code=code, status=status, duration=duration)
