"""Codex."""

import time
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, mapping, text, whole_number
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import answer_with, folder_of, prompt_in, rewritten_input
from eidos.harnesses.tails import first_row, last_rows

_LAGS = (0.02, 0.08)  # seconds to wait for a transcript that is behind


def _place(payload: Row) -> tuple[str, str]:
    """The folder where the session began, and the subagent's id. A call's `cwd` is only that call's own."""
    began = text(_heading(text(payload.get("transcript_path"))).get("cwd")).replace("\0", "")
    return began or folder_of(payload), text(payload.get("agent_id"))


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return prompt_in(payload, at)
    if moment == "stop":
        return Stop(text(payload.get("last_assistant_message")), at, True, payload.get("stop_hook_active") is True)
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=folder_of(payload))
    if not tool or moment == "before":
        return step if tool else None
    code = _exit_code(text(payload.get("transcript_path")), call) if step.kind == "shell" and call else None
    return with_result(step, payload.get("tool_response"), exit_code=code)


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """The reply in Codex's terms.

    Codex takes `updatedInput` only with "allow", which here leaves its sandbox and approvals in force.
    """
    specific = {
        "permissionDecision": "deny" if reply.deny else reply.command and "allow",
        "permissionDecisionReason": reply.deny,
        "updatedInput": reply.command and rewritten_input(payload.get("tool_input"), reply),
    }
    return answer_with(payload, reply, specific)


def _heading(transcript: str) -> Row:
    row = first_row(transcript)
    return mapping(row.get("payload")) if row.get("type") == "session_meta" else {}


def _transcript(payload: Row) -> str:
    return text(payload.get("agent_transcript_path" if payload.get("agent_id") else "transcript_path"))


def _exit_code(transcript: str, call: str) -> int | None:
    """A call's exit code, which the payload lacks. A legacy rollout gains it only once this hook has returned."""
    waits = _LAGS if _heading(transcript).get("history_mode") == "paginated" else ()
    for lag in (0, *waits):
        time.sleep(lag)
        for row in last_rows(transcript, call):
            done = mapping(mapping(row.get("payload")).get("item"))
            if done.get("id") == call and "exit_code" in done:
                return whole_number(done["exit_code"])
    return None


HARNESS = Harness(
    "codex",
    "Codex",
    events={
        "SessionStart": "briefing",
        "UserPromptSubmit": "briefing",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "Stop": "stop",
        "SubagentStop": "stop",
        "SessionEnd": "end",
    },
    place=_place,
    item=_item,
    answer=_answer,
    hooks_file="{folder}/hooks.json",
    matchers={"PreToolUse": "^(Bash|mcp__.*)$"},
    guard_matchers={"PreToolUse": "^(Bash|apply_patch|mcp__.*)$"},
    moved_by="CODEX_HOME",
    mcp_file="{folder}/config.toml",
    project_mcp_file="{folder}/config.toml",
    mcp_table="mcp_servers",
    mcp_options={"env_vars": ["EIDOS_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"]},  # A server gets no others.
    switches_off={("features", "hooks"): False, ("allow_managed_hooks_only",): True},
    other_settings=("{folder}/config.toml",),
    managed_settings=dict.fromkeys(("linux", "darwin"), ("/etc/codex/*.toml",)),
    approval="Codex silently skips a new or changed hook until you trust it: start Codex and run /hooks.",
    history=("{folder}/sessions", "{folder}/archived_sessions"),
    reader="eidos.harnesses.transcripts.codex",
    transcript=_transcript,
    result_cues=(b'_call_output"', b'"history_base"'),
    result_ids=rb'"call_id": ?"([\w-]+)',
)
