"""Eidos for the Claude Agent SDK: `ClaudeAgentOptions(hooks=eidos_hooks())`.

The SDK runs Claude Code, so its payloads go the way of Claude Code's own. A session then counts once, also where
`eidos install` has added hooks or its transcript is replayed.
"""

import asyncio
import io
import json
import logging
from typing import Any, cast

from claude_agent_sdk import HookMatcher
from claude_agent_sdk.types import HookContext, HookEvent, HookInput, HookJSONOutput

from eidos.config.home import find_home
from eidos.sessions.faults import record_fault
from eidos.sessions.hook.answer import answer

__all__ = ["eidos_hooks"]

_EVENTS: tuple[HookEvent, ...] = (
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
)


def eidos_hooks(*, guard: bool = False, auto_revise: bool = False) -> dict[HookEvent, list[HookMatcher]]:
    """Hooks that do what `eidos install claude` does with the same options. Words for the user go to the log."""
    options = ["--guard"] * guard + ["--auto-revise"] * auto_revise

    async def hook(payload: HookInput, _call: str | None, _context: HookContext) -> HookJSONOutput:
        return cast(HookJSONOutput, await asyncio.to_thread(_reply, payload, options))

    return {event: [HookMatcher(hooks=[hook])] for event in _EVENTS}


def _reply(payload: HookInput, options: list[str]) -> dict[str, Any]:
    try:
        reply: dict[str, Any] = json.loads(answer("claude", options, io.BytesIO(json.dumps(payload).encode())) or "{}")
    except Exception as error:  # A hook never fails the agent.
        record_fault(find_home(), "claude", error)
        return {}
    if notice := reply.get("systemMessage"):
        logging.getLogger("eidos").warning("%s", notice)
    return reply
