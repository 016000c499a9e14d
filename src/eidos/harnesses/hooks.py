"""The harnesses that run hooks. A new one is a package with a `hooks.py` and a `settings.py`, and a name here."""

import os
import sys
from collections.abc import Mapping
from typing import Any, Protocol, cast

from eidos.core.errors import BadInput
from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Prompt
from eidos.harnesses.fields import Row, mapping, text

HARNESSES = ("claude", "codex", "gemini")


class Hooks(Protocol):
    """A module that speaks one harness's hook protocol. No payload may make it raise."""

    @property
    def EVENTS(self) -> Mapping[str, MomentName]:
        """The events to install, and the moment that each is."""

    @property
    def DROPS_CONTEXT_BEFORE_A_CALL(self) -> bool: ...

    def place(self, payload: Row) -> tuple[str, str]:
        """The session's folder, and the subagent's id, if it is one."""

    def item(self, moment: MomentName, payload: Row, at: float) -> Item | None:
        """What happened, as the transcript's reader would give it. An empty prompt is the session's start."""

    def answer(self, payload: Row, reply: Reply) -> dict[str, Any]:
        """The reply in the harness's terms. It never grants a permission."""


def hooks_of(harness: str) -> Hooks:
    if harness not in HARNESSES:
        raise BadInput(f"no harness is called {harness!r}", f"Choose from {', '.join(HARNESSES)}.")
    name = f"eidos.harnesses.{harness}.hooks"
    __import__(name)
    return cast(Hooks, sys.modules[name])


def folder_of(payload: Row) -> str:
    return text(payload.get("cwd")).replace("\0", "") or os.getcwd()


def briefing_item(payload: Row, at: float) -> Prompt | None:
    """A harness also reports its own notices as prompts, and those are nothing."""
    if payload["hook_event_name"] == "SessionStart":
        return Prompt("", at)
    from eidos.harnesses.prompts import typed

    words = typed(text(payload.get("prompt")))
    return Prompt(words, at) if words else None


def rewritten_input(payload: Row, reply: Reply) -> dict[str, Any]:
    """A harness replaces all of a call's arguments, so the others are handed back."""
    return {**mapping(payload.get("tool_input")), "command": reply.command}


def answer_with(payload: Row, reply: Reply, specific: Mapping[str, Any]) -> dict[str, Any]:
    """What the harnesses' replies have in common, around the fields that are `specific` to one. Empty ones go."""
    if own := {name: value for name, value in {"additionalContext": reply.context, **specific}.items() if value}:
        own = {"hookEventName": payload["hook_event_name"], **own}
    fields = {
        "hookSpecificOutput": own,
        "decision": reply.revise and "block",
        "reason": reply.revise,
        "systemMessage": reply.notice,
    }
    return {name: value for name, value in fields.items() if value}
