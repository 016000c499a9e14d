"""Gemini CLI. Its calls have no id."""

import os
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, mapping, mappings, text
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import answer_with, briefing_item, folder_of, rewritten_input
from eidos.harnesses.tails import last_rows


def _place(payload: Row) -> tuple[str, str]:
    return folder_of(payload), _subagent(payload) if "tool_name" in payload else ""


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return briefing_item(payload, at)
    if moment == "stop":
        return Stop(_last_message(payload), at, True, payload.get("stop_hook_active") is True)
    tool = text(payload.get("tool_name"))
    step = call_step(tool, payload.get("tool_input"), at, cwd=folder_of(payload))
    if not tool or moment == "before":
        return step if tool else None
    response = mapping(payload.get("tool_response"))
    return with_result(step, content_text(response.get("llmContent")), error=bool(response.get("error")))


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """A request for revision comes back as a prompt, so it is marked as not the user's."""
    if reply.revise:
        reply = reply._replace(revise=f"Stop hook feedback:\n{reply.revise}")
    fields = answer_with(payload, reply, {"tool_input": reply.command and rewritten_input(payload, reply)})
    return {**fields, "decision": "deny", "reason": reply.deny} if reply.deny else fields


def _last_message(payload: Row) -> str:
    """The payload joins everything that the agent wrote in this turn. The transcript shows where the end starts."""
    joined = text(payload.get("prompt_response")).strip()
    for row in last_rows(text(payload.get("transcript_path")), '"gemini"'):
        if row.get("type") == "gemini":
            last = content_text(row.get("content")).strip()
            return last if last and joined.endswith(last) else joined
    return joined


def _subagent(payload: Row) -> str:
    """A subagent's payloads look like its parent's, but the call is scheduled in the subagent's own transcript."""
    parent = text(payload.get("transcript_path"))
    try:
        with os.scandir(os.path.join(os.path.dirname(parent), payload["session_id"])) as files:
            waiting_since = os.path.getmtime(parent)
            running = [file for file in files if file.stat().st_mtime >= waiting_since]
    except (OSError, ValueError):
        return ""
    scheduled = [
        (call.get("args") == payload.get("tool_input"), file.name.partition(".")[0])  # A rewrite changes them.
        for file in running
        for call in mappings(next(last_rows(file.path, '"toolCalls"'), {}).get("toolCalls"))
        if call.get("name") == payload["tool_name"] and "result" not in call
    ]
    return max(scheduled)[1] if scheduled else ""


HARNESS = Harness(
    "gemini",
    "Gemini CLI",
    events={
        "SessionStart": "briefing",
        "BeforeAgent": "briefing",
        "BeforeTool": "before",
        "AfterTool": "after",
        "AfterAgent": "stop",
        "SessionEnd": "end",
    },
    place=_place,
    item=_item,
    answer=_answer,
    hooks_file="{folder}/settings.json",
    matchers={"BeforeTool": "^(run_shell_command|mcp_.*)$"},
    guard_matchers={"BeforeTool": "^(run_shell_command|replace|write_file|mcp_.*)$"},
    holds_context=True,
    moved_by="GEMINI_CLI_HOME",
    moved_to=".gemini",
    mcp_file="{folder}/settings.json",
    project_mcp_file="{folder}/settings.json",
    timeout_unit=1000,
    switches_off={("hooksConfig", "enabled"): False},
    history=("{folder}/tmp/*/chats",),
    reader="eidos.harnesses.transcripts.gemini",
)
