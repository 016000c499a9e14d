"""Gemini CLI's chats: one document in older versions, and now a row for each change to a message.

A rewind or a patch alters what the model is shown next, not what happened, so neither alters what is read.
"""

import os
from collections.abc import Iterable, Iterator

from eidos.core.steps import Session, Status, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, text
from eidos.harnesses.transcripts.gemini_projects import project_folder
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, added, time_of, without

HARNESS = "gemini"
_MESSAGES = ("user", "gemini", "info", "warning", "error")


def recognises(row: Row) -> bool:
    return ("sessionId" in row and "projectHash" in row) or (row.get("type") == "gemini" and "id" in row)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    heading, messages = _latest(rows, origin)
    session = _session(heading, messages, origin.path)
    turns, calls = Turns(subagent=bool(session.thread)), set()
    for message in messages:
        at = time_of(message.get("timestamp"))
        trace = f"{message['id']} {at}" if text(message.get("id")) and at else ""
        if message.get("type") == "user":
            words = content_text(message.get("displayContent") or message.get("content"))
            turns.prompt("" if _is_slash_command(words) else words, at, trace)
        elif message.get("type") == "gemini":
            tokens = mapping(message.get("tokens"))
            fresh = added(without(tokens.get("input"), tokens.get("cached")), tokens.get("tool"))
            output = added(tokens.get("output"), tokens.get("thoughts"))
            turns.used(text(message.get("model")), "", fresh, tokens.get("cached"), output)
            turns.say(content_text(message.get("content")), at, trace)
            for place, call in enumerate(mappings(message.get("toolCalls"))):
                turns.go_on()
                name = first_text(call, "id"), first_text(call, "timestamp")
                if (not all(name) or name not in calls) and (
                    step := _step(call, at, session, trace and f"{trace} {place}")
                ):
                    calls.add(name)  # Compression writes the calls that it keeps again, in new messages.
                    turns.add(step)
    yield Thread(session, turns.close(origin))


def _latest(rows: Iterable[Row], origin: Origin) -> tuple[Row, list[Row]]:
    """The heading, and each message as it last stood, in the order in which they first appeared."""
    heading: Row = {}
    messages: dict[object, Row] = {}
    for row in rows:
        if row.get("type") in _MESSAGES:
            messages[text(row.get("id")) or len(messages)] = row
        elif "sessionId" in row or "$set" in row:
            heading = heading or (row if "sessionId" in row else {})
            for message in mappings(mapping(row.get("$set", row)).get("messages")):
                messages.setdefault(text(message.get("id")) or len(messages), message)
        elif "$rewindTo" not in row and "$patch" not in row:
            origin.skip_unknown(text(row.get("type")))
    return heading, list(messages.values())


def _session(heading: Row, messages: list[Row], path: str) -> Session:
    id, digest = text(heading.get("sessionId")), text(heading.get("projectHash"))
    cwd = project_folder(path, digest, messages)
    model = next(filter(None, (text(message.get("model")) for message in messages)), "")
    session = Session(HARNESS, id, f"gemini-{digest[:8]}" if digest else "", cwd, model=model)
    parent = os.path.basename(os.path.dirname(os.path.abspath(path)))
    return (
        session._replace(id=parent, thread=id) if heading.get("kind") == "subagent" and parent != "chats" else session
    )


def _step(call: Row, at: float, session: Session, trace: str) -> Step | None:
    """Read a call as a step, or None while it is under way. It gets no id, since the hooks have none."""
    state = call.get("status")
    parts = mappings(call.get("result")) or mappings([call.get("result")])
    if state not in ("success", "error", "cancelled") and not parts:
        return None
    response = mapping(mapping(parts[0].get("functionResponse")).get("response")) if parts else {}
    output = first_text(response, "error", "output") or first_text(call, "result", "resultDisplay")
    step = call_step(text(call.get("name")), call.get("args"), at, cwd=session.cwd, trace=trace)
    status: Status | None = None
    if state == "cancelled":
        status = "interrupted" if output.startswith("Command was cancelled by user") else "denied"
    return with_result(step, output, error=state == "error" or "error" in response, status=status)


def _is_slash_command(words: str) -> bool:
    first = words.lstrip().partition(" ")[0]
    return first.startswith("/") and first.count("/") == 1
