"""The payloads of a harness that has no command hooks, and loads a script of ours that sends them.

The scripts are in `install/scripts/`. A result is passed on as the harness records it, so that a hook and the
transcript's reader share the function that reads it.
"""

from collections.abc import Callable, Mapping
from typing import Any

from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Step, Stop
from eidos.harnesses.calls import call_step
from eidos.harnesses.fields import Row, mapping, text
from eidos.harnesses.payloads import as_feedback, filled, folder_of, prompt_in

EVENTS: Mapping[str, MomentName] = {
    "start": "briefing",
    "prompt": "briefing",
    "before": "before",
    "after": "after",
    "stop": "stop",
    "end": "end",
}
_OPENING, _CLOSING = "<hook_context>", "</hook_context>"


def place(payload: Row) -> tuple[str, str]:
    return folder_of(payload), text(payload.get("agent_id"))


def item(finished: Callable[[Step, Row], Step], moment: MomentName, payload: Row, at: float) -> Item | None:
    if moment == "briefing":
        return prompt_in(payload, at, "start")
    if moment == "stop":
        message = text(payload.get("last_assistant_message"))
        return Stop(message, at, True, payload.get("stop_hook_active") is True) if message.strip() else None
    tool, call = text(payload.get("tool_name")), text(payload.get("tool_use_id"))
    step = call_step(tool, payload.get("tool_input"), at, call=call, cwd=folder_of(payload))
    return None if not tool else step if moment == "before" else finished(step, mapping(payload.get("result")))


def answer(payload: Row, reply: Reply) -> dict[str, Any]:
    """The reply for our own plugin script.

    Context is marked as ours, since it is stored as part of a prompt or a result.
    """
    context = reply.context and f"{_OPENING}\n{reply.context}\n{_CLOSING}"
    return filled(**reply._replace(context=context, revise=as_feedback(reply.revise))._asdict())


def without_context(output: str) -> str:
    """A recorded result without what a hook added to it."""
    return output.partition(f"\n{_OPENING}\n")[0] if output.endswith(_CLOSING) else output
