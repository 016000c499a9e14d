"""Copilot CLI's `events.jsonl`. A subagent's events stand among its parent's, marked with an `agentId`."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Session, Status, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.copilot import finished
from eidos.harnesses.fields import Row, mapping, text, whole_number
from eidos.harnesses.payloads import FEEDBACK
from eidos.harnesses.transcripts.threads import Origin, Thread, Turns, time_of, without

HARNESS = "copilot"
_TELLING = ("session.start", "user.message", "assistant.message", "tool.execution_start")
_GUIDANCE = '\n\nTool "'  # Opens what a hook added to a result.


def recognises(row: Row) -> bool:
    return row.get("type") in _TELLING and isinstance(row.get("data"), dict)


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    session, threads = Session(HARNESS, "", ""), {"": Turns()}
    for row in rows:
        kind, data = text(row.get("type")), mapping(row.get("data"))
        if kind == "session.start":
            session = session._replace(
                id=text(data.get("sessionId")), cwd=text(mapping(data.get("context")).get("cwd"))
            )
        elif "." not in kind and kind != "abort":  # Its many kinds of bookkeeping are all named as group.event.
            origin.skip_unknown(kind)
        else:
            agent = text(row.get("agentId")) or text(data.get("parentToolCallId"))
            if kind == "assistant.message" and not (agent or session.model):
                session = session._replace(model=text(data.get("model")))
            if agent not in threads:
                threads[agent] = Turns(subagent=True)
            _take(threads[agent], kind, data, time_of(row.get("timestamp")), session.cwd)
    for agent, turns in threads.items():
        yield Thread(session._replace(thread=agent), turns.close(origin))


def _take(turns: Turns, kind: str, data: Row, at: float, cwd: str) -> None:
    call, words = text(data.get("toolCallId")), text(data.get("content"))
    if kind == "user.message":
        if words.startswith(FEEDBACK):
            turns.revise()
        elif not data.get("isAutopilotContinuation") and data.get("source") in (None, "user"):
            turns.prompt(words, at)
    elif kind == "assistant.message":
        turns.go_on()
        if not data.get("toolRequests") and data.get("phase") != "commentary":
            turns.say(words, at, final=True)
        else:
            turns.remark(words, at)
    elif kind == "session.usage_record":
        turns.go_on()
        usage = mapping(data.get("usage"))
        fresh = without(usage.get("inputTokens"), usage.get("cacheReadTokens"))
        turns.used(text(usage.get("model")), "", fresh, usage.get("cacheReadTokens"), usage.get("outputTokens"))
    elif kind == "tool.execution_start":  # The step gets no id, since a hook has none to match it with.
        turns.call(call, call_step(text(data.get("toolName")), data.get("arguments"), at, cwd=cwd))
    elif kind == "tool.execution_complete" and (step := turns.waiting.pop(call, None)):
        turns.add(_finished(step, data))


def _finished(step: Step, data: Row) -> Step:
    error, output = mapping(data.get("error")), text(mapping(data.get("result")).get("content"))
    own, _, added = output.rpartition(_GUIDANCE)
    if "Additional guidance from" in added.partition("\n")[0]:
        output = own
    status: Status | None = "denied" if error.get("code") in ("denied", "rejected") else None
    step = finished(step, output or text(error.get("message")), data.get("success") is False, status)
    code = whole_number(mapping(data.get("shellExecution")).get("exitCode"))
    return step if code is None or step.exit_code is not None else with_result(step, step.output, exit_code=code)
