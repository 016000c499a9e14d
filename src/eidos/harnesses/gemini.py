"""Gemini CLI. Its calls have no id."""

import os
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, mapping, mappings, text
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import answer_with, as_feedback, folder_of, prompt_in, rewritten_input
from eidos.harnesses.tails import last_rows

# Gemini CLI escapes both signs in added context, and a model that copies `2&gt;&1` runs something else.
_ESCAPING = "\n(Here &lt; and &gt; stand for the less-than and greater-than signs. In a command, type the signs.)"


def _place(payload: Row) -> tuple[str, str]:
    return folder_of(payload), _subagent(payload) if "tool_name" in payload else ""


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return prompt_in(payload, at)
    if moment == "stop":
        return Stop(_last_message(payload), at, True, payload.get("stop_hook_active") is True)
    tool = text(payload.get("tool_name"))
    step = call_step(tool, payload.get("tool_input"), at, cwd=folder_of(payload))
    if not tool or moment == "before":
        return step if tool else None
    response = mapping(payload.get("tool_response"))
    return with_result(step, content_text(response.get("llmContent")), error=bool(response.get("error")))


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    escaped = "<" in reply.context or ">" in reply.context
    reply = reply._replace(context=reply.context + _ESCAPING * escaped, revise=as_feedback(reply.revise))
    fields = answer_with(
        payload, reply, {"tool_input": reply.command and rewritten_input(payload.get("tool_input"), reply)}
    )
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
    drops_context=("BeforeTool",),
    moved_by="GEMINI_CLI_HOME",
    moved_to=".gemini",
    mcp_file="{folder}/settings.json",
    project_mcp_file="{folder}/settings.json",
    comments=True,
    timeout_unit=1000,
    switches_off={("hooksConfig", "enabled"): False},
    managed_settings={
        "linux": ("/etc/gemini-cli/settings.json",),
        "darwin": ("/Library/Application Support/GeminiCli/settings.json",),
        "win32": ("C:/ProgramData/gemini-cli/settings.json",),
    },
    history=("{folder}/tmp/*/chats",),
    reader="eidos.harnesses.transcripts.gemini",
)
