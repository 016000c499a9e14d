"""The Agent Trajectory Interchange Format (ATIF), in which one document is one whole run."""

from collections.abc import Iterable, Iterator

from eidos.core.steps import Session, Step, Stop
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, content_text, first_text, mapping, mappings, seconds_in, text
from eidos.harnesses.results import exit_code_in
from eidos.harnesses.transcripts.claude_results import NO_OUTPUT, reported
from eidos.harnesses.transcripts.threads import UNDATED, Origin, Thread, Turns, time_of, without

HARNESS = "atif"


def recognises(row: Row) -> bool:
    return text(row.get("schema_version")).upper().startswith("ATIF") or (
        "agent" in row and any("source" in step and "step_id" in step for step in mappings(row.get("steps"))[:1])
    )


def read(rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
    for row in rows:
        if not recognises(row) or not isinstance(row.get("steps"), list):
            origin.skip("it is not a trajectory with steps")
            continue
        session, steps = _session(row), mappings(row.get("steps"))
        threads: dict[str, list[Row]] = {"": []}
        for step in steps:
            extra = mapping(step.get("extra"))
            agent = (first_text(extra, "agent_id", "agentId") or "sidechain") if extra.get("is_sidechain") else ""
            threads.setdefault(agent, []).append(step)
        for agent, own in threads.items():
            yield _thread(own, {} if agent else row, session._replace(thread=agent), origin)
        for number, inner in enumerate(mappings(row.get("subagent_trajectories")), 1):
            name = first_text(inner, "trajectory_id", "session_id") or str(number)
            yield _thread(mappings(inner.get("steps")), inner, session._replace(thread=name), origin)


def _session(run: Row) -> Session:
    agent = mapping(run.get("agent"))
    extra = {**mapping(run.get("extra")), **mapping(agent.get("extra"))}
    folders = list(filter(None, map(text, extra["cwds"]))) if isinstance(extra.get("cwds"), list) else []
    began = (text(mapping(step.get("extra")).get("cwd")) for step in mappings(run.get("steps")) if len(folders) > 1)
    cwd = next(filter(None, began), "") or min(sorted(folders), key=len, default="")  # They are in no order.
    cwd = cwd or first_text(extra, "cwd", "working_directory")
    id = run.get("session_id") or run.get("trajectory_id")
    name = str(id) if isinstance(id, str | int) else ""
    return Session(HARNESS, name, "", cwd, text(agent.get("name")), text(agent.get("model_name")))


def _thread(steps: list[Row], run: Row, session: Session, origin: Origin) -> Thread:
    turns, at, answer = Turns(subagent=bool(session.thread)), UNDATED, ""
    for step in steps:
        if step.get("is_copied_context"):
            continue
        at = time_of(step.get("timestamp")) or at
        source, message = text(step.get("source")).strip().lower(), content_text(step.get("message"))
        if source == "user":
            turns.prompt(message, at)
            answer = ""
        elif source in ("agent", "assistant"):
            metrics = mapping(step.get("metrics"))
            cached, model = metrics.get("cached_tokens"), text(step.get("model_name")) or session.model
            turns.used(
                model, "", without(metrics.get("prompt_tokens"), cached), cached, metrics.get("completion_tokens")
            )
            turns.say(answer := message, at)
            for call in _calls(step, at, session.cwd):
                turns.add(call)
                if call.tool == "finish":
                    answer = text(call.input.get("message")) or answer
        elif source != "system":
            origin.skip("a step's source is not system, user or agent")
    finished = mapping(run.get("extra")).get("finished")
    turns.finish(Stop(answer, at, finished if isinstance(finished, bool) else None))
    return Thread(session, turns.items)


def _calls(step: Row, at: float, cwd: str) -> list[Step]:
    """Read a step's calls with their results.

    The run is over, so a call with no result will never get one, and its status stays unknown.
    """
    calls, results = mappings(step.get("tool_calls")), mappings(mapping(step.get("observation")).get("results"))
    by_call = {id: result for result in results if (id := text(result.get("source_call_id")))}
    # Results that name no call go by their order, counted from the end: a batch of calls may share one screen.
    unnamed = [result for result in results if not text(result.get("source_call_id"))]
    details, steps = mapping(mapping(step.get("extra")).get("tool_call_details")), []
    for call in reversed(calls):
        id = text(call.get("tool_call_id"))
        asked = call_step(text(call.get("function_name")), call.get("arguments"), at, call=id, cwd=cwd)
        result = by_call.get(id) or (unnamed.pop() if unnamed else None)
        steps.append(asked if result is None else _answered(asked, result, mapping(details.get(id))))
    return steps[::-1]


def _answered(step: Step, result: Row, details: Row) -> Step:
    """A call with its result.

    Harbor keeps what the harness reported beside a result in its `extra`, or for Codex in the step's `details`.
    """
    extra = {**mapping(details.get("metadata")), **mapping(result.get("extra"))}
    error, code = extra.get("is_error", extra.get("tool_result_is_error")), exit_code_in(extra)
    output, status = result.get("content"), None
    if code is None and step.kind == "shell" and extra.get("tool_result_is_error") is False:  # Claude Code's
        code, status = reported(step, mapping(mapping(extra.get("tool_result_metadata")).get("tool_use_result")))
        output = "" if output == NO_OUTPUT else output
    failed, duration = error if isinstance(error, bool) else None, seconds_in(extra.get("duration_seconds"))
    return with_result(step, output, exit_code=code, error=failed, status=status, duration=duration)
