"""The keys of moments, so that one counts once whether it comes live, by replay, or both.

A moment's key derives from the harness, the session and the call id. Where there is no id, it derives from a hash of
the content and how often that content has occurred in the thread.
"""

import json

from eidos.core.events import key_of
from eidos.core.moments import Moment, MomentName
from eidos.core.steps import Item, Session, Step, Stop


def moment_of(session: Session, name: MomentName, item: Item, call: str) -> Moment:
    key = moment_key(session, name, call)
    if isinstance(item, Step):
        return Moment(name, key, item.at, call, item)
    if isinstance(item, Stop):
        return Moment(name, key, item.at, text=item.text, finished=item.finished, revised=item.revised)
    return Moment(name, key, item.at, text=item.text, typed=item.typed)


def ending(session: Session, at: float, succeeded: bool | None) -> Moment:
    return Moment("end", moment_key(session, "end", f"{session.thread}:{succeeded}"), at, succeeded=succeeded)


def moment_key(session: Session, name: MomentName, call: str) -> str:
    return key_of(session.harness, session.id, call, name)


def content_key(session: Session, item: Item) -> str:
    """What stands for an item that has no call id."""
    if isinstance(item, Step):
        content = item.command or item.tool + json.dumps(item.input, sort_keys=True, default=str)
    else:
        content = item.text.strip()
    return key_of(session.thread, type(item).__name__, content)[:16]


def numbered(call: str, occurrence: int) -> str:
    return f"{call}#{occurrence}" if occurrence else call


def trace_key(session: Session, item: Item) -> str:
    """The key of an item's identity across the copies that forks make."""
    return key_of(session.harness, item.trace, "trace")


def live_key(session: Session, step: Step) -> str:
    """What stands for the trace of a step that a hook delivered, since a payload has none."""
    return key_of(session.harness, step.call or session.id, step.command, *step.paths, "live")


def bookmark_key(session: Session) -> str:
    """The key of the note on how far a live thread's transcript has been read."""
    return key_of(session.harness, session.id, session.thread, "transcript")
