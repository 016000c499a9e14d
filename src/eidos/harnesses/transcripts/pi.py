"""pi's sessions: a heading, then entries that form a tree. Every branch really ran, so all are read, in file order."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Session
from eidos.harnesses.calls import call_step
from eidos.harnesses.fields import Row, content_text, mapping, mappings, text
from eidos.harnesses.payloads import FEEDBACK
from eidos.harnesses.pi import finished
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, added, time_of

HARNESS = "pi"
_BOOKKEEPING = ("model_change", "thinking_level", "branch_summary", "custom", "label", "session_info")


def recognises(row: Row) -> bool:
    if row.get("type") == "session":
        return "cwd" in row and "id" in row
    return row.get("type") == "message" and "parentId" in row and isinstance(row.get("message"), dict)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    session, turns = Session(HARNESS, "", ""), Turns()
    for row in rows:
        kind, message = text(row.get("type")), mapping(row.get("message"))
        if kind == "session":
            session = session._replace(id=text(row.get("id")), cwd=text(row.get("cwd")))
        elif kind == "message":
            session = session._replace(model=session.model or text(message.get("model")))
            at = time_of(row.get("timestamp"))
            trace = f"{row['id']} {at}" if text(row.get("id")) and at else ""  # A fork copies both.
            _take(turns, message, at, trace, session.cwd)
        elif kind == "compaction":
            turns.compacted(time_of(row.get("timestamp")))
        elif not kind.startswith(_BOOKKEEPING):
            origin.skip_unknown(kind)
    yield Thread(session, turns.close(origin))


def _take(turns: Turns, message: Row, at: float, trace: str, cwd: str) -> None:
    role = message.get("role")
    if role == "toolResult":
        if step := turns.waiting.pop(text(message.get("toolCallId")), None):
            turns.add(finished(step, message))
    elif role == "user":
        words = content_text(message.get("content"))
        if words.startswith(FEEDBACK):
            turns.revise()
        turns.prompt(words, at, trace)
    elif role == "assistant":
        turns.go_on()
        usage = mapping(message.get("usage"))
        fresh = added(usage.get("input"), usage.get("cacheWrite"))
        turns.used(text(message.get("model")), "", fresh, usage.get("cacheRead"), usage.get("output"))
        if message.get("stopReason") == "stop":
            turns.say(content_text(message.get("content")), at, trace, final=True)
        else:
            turns.remark(content_text(message.get("content")), at)
        for block in mappings(message.get("content")):
            if block.get("type") == "toolCall":
                call, tool = text(block.get("id")), text(block.get("name"))
                step = call_step(
                    tool, block.get("arguments"), at, call=call, cwd=cwd, trace=trace and f"{trace} {call}"
                )
                turns.call(call, step)
