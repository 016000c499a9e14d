"""Cursor, as its documentation describes it. Its transcripts hold no results, so they are not read."""

from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Status, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, first_text, text, whole_number
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import as_feedback, filled, folder_of, prompt_in, rewritten_input

_FAILURES: dict[str, Status] = {"timeout": "timeout", "permission_denied": "denied"}


def _standard(payload: Row) -> Row:
    return {**payload, "session_id": first_text(payload, "conversation_id", "session_id")}


def _place(payload: Row) -> tuple[str, str]:
    """The user's hooks run in Cursor's own folder, so the project is the workspace's."""
    roots = payload.get("workspace_roots")
    root = text(roots[0]) if isinstance(roots, list) and roots else ""
    if root[:1] == "/" and root[2:3] == ":":  # /c:/work
        root = root[1:]
    return folder_of({"cwd": root or payload.get("cwd")}), ""


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return prompt_in(payload, at, "sessionStart")
    if moment == "stop":
        revised = bool(whole_number(payload.get("loop_count")))
        return Stop(text(payload.get("text")), at, payload.get("status") not in ("aborted", "error"), revised)
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=text(payload.get("cwd")) or _place(payload)[0])
    if not tool or moment == "before":
        return step if tool else None
    if payload["hook_event_name"] == "postToolUse":
        return with_result(step, payload.get("tool_output"), error=False)
    status = "interrupted" if payload.get("is_interrupt") is True else _FAILURES.get(text(payload.get("failure_type")))
    return with_result(step, text(payload.get("error_message")), error=True, status=status)


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """The reply in Cursor's terms. It has no way to show the user a notice."""
    return filled(
        additional_context=reply.context,
        permission=reply.deny and "deny",
        agent_message=reply.deny,
        user_message=reply.deny,
        updated_input=reply.command and rewritten_input(payload.get("tool_input"), reply),
        followup_message=as_feedback(reply.revise),
    )


HARNESS = Harness(
    "cursor",
    "Cursor",
    events={
        "sessionStart": "briefing",
        "beforeSubmitPrompt": "briefing",
        "preToolUse": "before",
        "postToolUse": "after",
        "postToolUseFailure": "after",
        "afterAgentResponse": "stop",
        "stop": "stop",
        "sessionEnd": "end",
    },
    standard=_standard,
    place=_place,
    item=_item,
    answer=_answer,
    matchers={"preToolUse": "Shell"},
    guard_matchers={"preToolUse": "Shell|Write|Delete"},
    drops_context=("beforeSubmitPrompt", "preToolUse"),
    answer_event="afterAgentResponse",
    hooks_file="{folder}/hooks.json",
    layout="list",
    mcp_file="{folder}/mcp.json",
    project_mcp_file="{folder}/mcp.json",
)
