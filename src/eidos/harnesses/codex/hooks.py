"""Codex's hook payloads and replies."""

import os
import time
from collections.abc import Mapping
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, mapping, text, whole_number
from eidos.harnesses.hooks import answer_with, briefing_item, folder_of, rewritten_input

EVENTS: Mapping[str, MomentName] = {
    "SessionStart": "briefing",
    "UserPromptSubmit": "briefing",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "Stop": "stop",
    "SubagentStop": "stop",
    "SessionEnd": "end",
}
DROPS_CONTEXT_BEFORE_A_CALL = False
_LAGS = (0.02, 0.08)  # seconds to wait for a transcript that is behind


def place(payload: Row) -> tuple[str, str]:
    return folder_of(payload), text(payload.get("agent_id"))


def item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return briefing_item(payload, at)
    if moment == "stop":
        return Stop(text(payload.get("last_assistant_message")), at, True, payload.get("stop_hook_active") is True)
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=folder_of(payload))
    if not tool or moment == "before":
        return step if tool else None
    code = _exit_code(text(payload.get("transcript_path")), call) if step.kind == "shell" and call else None
    return with_result(step, payload.get("tool_response"), exit_code=code)


def answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """Codex takes `updatedInput` only with "allow", which here leaves its sandbox and approvals in force."""
    specific = {
        "permissionDecision": "deny" if reply.deny else reply.command and "allow",
        "permissionDecisionReason": reply.deny,
        "updatedInput": reply.command and rewritten_input(payload, reply),
    }
    return answer_with(payload, reply, specific)


def _exit_code(transcript: str, call: str) -> int | None:
    """The payload has none."""
    from eidos.harnesses.tails import last_rows

    for lag in (0, *_LAGS) if os.path.isfile(transcript) else ():
        time.sleep(lag)
        for row in last_rows(transcript, call):
            done = mapping(mapping(row.get("payload")).get("item"))
            if done.get("id") == call and "exit_code" in done:
                return whole_number(done["exit_code"])
    return None
