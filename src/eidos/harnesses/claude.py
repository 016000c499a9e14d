"""Claude Code."""

import os
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Status, Step, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, mapping, seconds_in, text
from eidos.harnesses.harness import Harness
from eidos.harnesses.payloads import answer_with, folder_of, prompt_in, rewritten_input

_ACTING = "Bash|PowerShell|mcp__.*"
_EDITING = "Edit|MultiEdit|Write|NotebookEdit"
_MANAGED = {
    "linux": "/etc/claude-code",
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}


def _standard(payload: Row) -> Row | None:
    """Cursor and Copilot CLI run Claude Code's hooks too. They have their own, and must not count twice."""
    transcript = os.path.basename(text(payload.get("transcript_path")))
    is_copilots = "timestamp" in payload and transcript in ("", "events.jsonl")
    return None if is_copilots or "cursor_version" in payload or "conversation_id" in payload else payload


def _place(payload: Row) -> tuple[str, str]:
    """The payload's `cwd` follows the agent's `cd`. The session stays where it began."""
    cwd, start = folder_of(payload), os.environ.get("CLAUDE_PROJECT_DIR")
    return start if start and cwd.startswith(os.path.join(start, "")) else cwd, text(payload.get("agent_id"))


def _item(moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        if payload["hook_event_name"] != "SessionStart" and payload.get("source") not in (None, "user", "sdk"):
            return None  # A timer or a poll woke the agent.
        return prompt_in(payload, at)
    if moment == "stop":
        message = text(payload.get("last_assistant_message"))
        # Compaction and other housekeeping end as subagents of no type.
        housekeeping = payload["hook_event_name"] == "SubagentStop" and payload.get("agent_type") == ""
        return None if housekeeping else Stop(message, at, True, payload.get("stop_hook_active") is True)
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=folder_of(payload))
    return None if not tool else step if moment == "before" else _finished(step, payload)


def _answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """The loop's reply in Claude Code's hook format.

    With no `permissionDecision`, a rewritten command still goes through the user's approval.
    """
    specific = {
        "permissionDecision": reply.deny and "deny",
        "permissionDecisionReason": reply.deny,
        "updatedInput": reply.command and rewritten_input(payload.get("tool_input"), reply),
    }
    return answer_with(payload, reply, specific)


def _transcript(payload: Row) -> str:
    """The path of the thread's transcript. A subagent has a file of its own, which only its stop names."""
    path, agent = text(payload.get("transcript_path")), text(payload.get("agent_id"))
    if not (path and agent):
        return path
    own = os.path.join(path.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
    return text(payload.get("agent_transcript_path")) or own


def _finished(step: Step, payload: Row) -> Step | None:
    milliseconds = seconds_in(payload.get("duration_ms"))
    duration = None if milliseconds is None else milliseconds / 1000
    if payload["hook_event_name"] == "PostToolUseFailure":
        status: Status | None = "interrupted" if payload.get("is_interrupt") is True else None
        return with_result(step, text(payload.get("error")), error=True, status=status, duration=duration)
    if "tool_response" not in payload:
        return None
    response = payload["tool_response"]
    if step.kind != "shell":
        return with_result(step, response, error=False, duration=duration)
    from eidos.harnesses.transcripts.claude_results import reported, saved_output

    code, status = reported(step, mapping(response))
    whole, cut = saved_output(mapping(response), text(payload.get("transcript_path")))
    return with_result(step, whole or response, exit_code=code, status=status, duration=duration)._replace(cut=cut)


HARNESS = Harness(
    "claude",
    "Claude Code",
    events={
        "SessionStart": "briefing",
        "UserPromptSubmit": "briefing",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "PostToolUseFailure": "after",
        "Stop": "stop",
        "SubagentStop": "stop",
        "SessionEnd": "end",
    },
    standard=_standard,
    place=_place,
    item=_item,
    answer=_answer,
    hooks_file="{folder}/settings.json",
    # Calls that only read, search or plan start no hook. They are taken from the transcript.
    matchers={"PreToolUse": f"^({_ACTING})$", "PostToolUse": f"^({_ACTING}|{_EDITING})$"},
    guard_matchers={"PreToolUse": f"^({_ACTING}|{_EDITING})$"},
    moved_by="CLAUDE_CONFIG_DIR",
    mcp_file="{base}/.claude.json",
    project_mcp_file="{base}/.mcp.json",
    git_bash=True,
    switches_off={("disableAllHooks",): True, ("allowManagedHooksOnly",): True},
    other_settings=("{folder}/settings.local.json",),
    managed_settings={
        platform: (f"{folder}/managed-settings.json", f"{folder}/managed-settings.d/*.json")
        for platform, folder in _MANAGED.items()
    },
    history=("{folder}/projects",),
    reader="eidos.harnesses.transcripts.claude",
    transcript=_transcript,
    result_cues=(b'"tool_result"',),
    urgent_cues=(b"<tool_use_error>", b"<task-notification>"),
    result_ids=rb'(?:"tool_use_id": ?"|<tool-use-id>)([\w-]+)',
)
