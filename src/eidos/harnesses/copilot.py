"""GitHub Copilot CLI. Its payloads name neither the event nor the call."""

import os
import time
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Status, Step, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, first_text, mapping, text, whole_number
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import as_feedback, filled, folder_of, prompt_in, rewritten_input
from eidos.harnesses.tails import last_rows

# The first of these fields that a payload has tells its event.
_TELLING = {
    "toolResult": "postToolUse",
    "error": "postToolUseFailure",
    "toolName": "preToolUse",
    "stopReason": "agentStop",
    "prompt": "userPromptSubmitted",
    "source": "sessionStart",
    "reason": "sessionEnd",
}
# Seconds. The transcript is written about a tenth of a second late, and much later on a busy machine.
_POLL, _USUAL_WAIT, _LONGEST_WAIT = 0.02, 0.6, 3.0


def finished(step: Step, output: str, failed: bool, status: Status | None = None) -> Step:
    """A call with its result. A shell call that failed counts as a success, and ends in "<... with exit code 3>"."""
    body, _, trailer = f"\n{output.rstrip()}".rpartition("\n<")
    code = None
    if step.kind == "shell" and trailer.endswith(">") and " with exit code " in trailer:
        output, code = body[1:], whole_number(trailer[:-1].split()[-1])
    return with_result(step, output, exit_code=code, error=failed, status=status)


def _standard(payload: Row) -> Row:
    event = next((event for field, event in _TELLING.items() if field in payload), "")
    return {**payload, "hook_event_name": event, "session_id": first_text(payload, "parentAgentId", "sessionId")}


def _place(payload: Row) -> tuple[str, str]:
    return folder_of(payload), text(payload.get("agentId"))


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":  # A subagent's task comes as a prompt.
        return None if payload.get("agentId") else prompt_in(payload, at, "sessionStart")
    if moment == "stop":
        return Stop(_last_message(payload), at, True, payload.get("stop_hook_active") is True)
    tool = text(payload.get("toolName"))
    step = call_step(tool, payload.get("toolArgs"), at, cwd=folder_of(payload))
    if not tool or moment == "before":
        return step if tool else None
    result = mapping(payload.get("toolResult"))
    status: Status | None = "denied" if result.get("resultType") in ("denied", "rejected") else None
    output = text(result.get("textResultForLlm")) or text(payload.get("error"))
    return finished(step, output, result.get("resultType") != "success", status)


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """The loop's reply in Copilot CLI's hook format.

    A line of progress is the only way to reach the user, and cannot stand beside another reply.
    """
    fields = filled(
        additionalContext=reply.context,
        permissionDecision=reply.deny and "deny",
        permissionDecisionReason=reply.deny,
        modifiedArgs=reply.command and rewritten_input(payload.get("toolArgs"), reply),
        decision=reply.revise and "block",
        reason=as_feedback(reply.revise),
    )
    return fields or {"type": "progress", "message": reply.notice}


def _last_message(payload: Row) -> str:
    """The agent's answer, which only the transcript has. It is there once the row about this very hook is.

    Until then, the last answer may be an earlier turn's, and the file may not exist. A stop without its answer is not
    judged, and a replay takes it for another, so the wait is longer while there is none.
    """
    path, own_row = text(payload.get("transcriptPath")), str(payload.get("timestamp") or "")
    began, agent = time.monotonic(), payload.get("agentId")
    while own_row and os.path.isdir(os.path.dirname(path)) and not next(last_rows(path, own_row), None):
        waited = time.monotonic() - began
        if waited >= _LONGEST_WAIT or (waited >= _USUAL_WAIT and _written_answer(path, agent)):
            break
        time.sleep(_POLL)
    return _written_answer(path, agent)


def _written_answer(path: str, agent: object) -> str:
    for row in last_rows(path, '.message"'):
        if row.get("agentId") == agent and row.get("type") in ("assistant.message", "user.message"):
            said = mapping(row.get("data"))
            is_answer = row["type"] == "assistant.message" and not said.get("toolRequests")
            return text(said.get("content")) if is_answer else ""
    return ""


HARNESS = Harness(
    "copilot",
    "GitHub Copilot CLI",
    events={
        "sessionStart": "briefing",
        "userPromptSubmitted": "briefing",
        "preToolUse": "before",
        "postToolUse": "after",
        "postToolUseFailure": "after",
        "agentStop": "stop",
        "sessionEnd": "end",
    },
    standard=_standard,
    place=_place,
    item=_item,
    answer=_answer,
    matchers={"preToolUse": "^(bash|powershell)$"},
    guard_matchers={"preToolUse": "^(bash|powershell|create|edit|apply_patch)$"},
    hooks_file="{folder}/hooks/eidos.json",
    layout="list",
    command_field="powershell" if os.name == "nt" else "bash",
    timeout_field="timeoutSec",
    project_folder=".github",
    moved_by="COPILOT_HOME",
    mcp_file="{folder}/mcp-config.json",
    project_mcp_file="{folder}/mcp.json",
    mcp_options={"type": "local", "tools": ["*"]},
    switches_off={("disableAllHooks",): True},
    other_settings=("{folder}/settings.json", "{folder}/config.json"),
    comments=True,
    history=("{folder}/session-state/*/events.jsonl", "{folder}/session-state/*.jsonl"),
    reader="eidos.harnesses.transcripts.copilot",
)
