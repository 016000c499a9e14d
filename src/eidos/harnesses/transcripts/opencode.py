"""OpenCode's sessions, each as `opencode export` prints it: its `info`, and its messages with their parts."""

from collections.abc import Iterable, Iterator

from eidos.core.events import key_of
from eidos.core.steps import Session
from eidos.harnesses.calls import call_step
from eidos.harnesses.fields import Row, first_text, mapping, mappings, text
from eidos.harnesses.opencode import finished
from eidos.harnesses.payloads import FEEDBACK
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, added, time_of

HARNESS = "opencode"


def recognises(row: Row) -> bool:
    return "directory" in mapping(row.get("info")) and isinstance(row.get("messages"), list)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    """Read the threads of OpenCode's sessions. A subagent is a session of its own, and comes after its parent."""
    roots: dict[str, str] = {}
    for row in rows:
        if not recognises(row):
            origin.skip_unknown(text(row.get("type")))
            continue
        info, messages = mapping(row["info"]), mappings(row["messages"])
        id, parent, cwd = text(info.get("id")), text(info.get("parentID")), text(info.get("directory"))
        roots[id] = roots.get(parent, parent) or id
        turns = Turns(subagent=bool(parent))
        for message in messages:
            _take(turns, mapping(message.get("info")), mappings(message.get("parts")), cwd)
        model = next(filter(None, (first_text(mapping(one.get("info")), "modelID") for one in messages)), "")
        session = Session(HARNESS, roots[id], "", cwd, model=model, thread=id if parent else "")
        yield Thread(session, turns.close(origin))


def _take(turns: Turns, info: Row, parts: list[Row], cwd: str) -> None:
    """Add one message's items to the turns.

    A fork gives its copies new ids and keeps their times, so an item is traced by its time and content.
    """
    times = mapping(info.get("time"))
    at = time_of(times.get("completed") or times.get("created"))
    typed = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
    words = "\n".join(filter(None, (text(part.get("text")) for part in typed)))
    trace = key_of(at, words) if at else ""
    if info.get("role") == "user":
        if words.startswith(FEEDBACK):
            turns.revise()
        turns.prompt(words, at, trace)
        return
    if info.get("summary") is True:  # Written for a compaction.
        turns.compacted(at, trace)
        return
    turns.go_on()
    tokens = mapping(info.get("tokens"))
    cache = mapping(tokens.get("cache"))
    fresh, output = added(tokens.get("input"), cache.get("write")), added(tokens.get("output"), tokens.get("reasoning"))
    turns.used(text(info.get("modelID")), "", fresh, cache.get("read"), output)
    calls = [part for part in parts if part.get("type") == "tool"]
    if calls:
        turns.remark(words, at)
    for part in calls:
        state, call = mapping(part.get("state")), text(part.get("callID"))
        if state.get("status") in ("completed", "error"):
            began = time_of(mapping(state.get("time")).get("start")) or at
            traced = f"{call} {began}" if began else ""
            step = call_step(text(part.get("tool")), state.get("input"), began, call=call, cwd=cwd, trace=traced)
            turns.add(finished(step, state))
    if not calls and info.get("finish") == "stop" and not info.get("error"):
        turns.say(words, at, trace, final=True)
