"""Codex's `exec` tool, which runs JavaScript that calls the other tools.

Some rollouts record nothing of those calls but the script and what it printed, so they are read from these.
"""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, mapping, mappings, seconds_in, text
from eidos.harnesses.results import exit_code_in
from eidos.harnesses.transcripts.codex_executions import asked
from eidos.harnesses.transcripts.javascript import tool_calls

_RUNNING, _ERROR = "Script running with cell ID ", "Script error:\n"
_SCRIPT_ERRORS = ("ReferenceError", "TypeError", "RangeError")
_RESULT_START = r'\{\s*"(?:chunk_id|wall_time_seconds|exit_code|session_id|output)"'
_PRINTED_CODE = r"(?im)^\W{0,3}exit[ _]?(?:code)?\W{1,3}(-?\d{1,3})\W{0,3}$"
_PRINTED_PROCESS = r"(?i)session[ _]?id\W{1,3}(\d+)\s*$"


class ScriptCall(NamedTuple):
    """A call with its result. `polls` is the process that it asked after, and `process` one that it left running."""

    step: Step
    polls: str = ""
    process: str = ""


class ExecScript:
    """One run of the tool. `recorded` holds the kinds of step for which the rollout had records of their own."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.recorded: set[str] = set()
        self.cell = ""  # The id by which `wait` asks for more, while the script is still running.
        self._printed: list[str] = []
        self._error: str | None = None
        self._completed = False

    def take_output(self, output: object) -> None:
        parts = [text(part.get("text")) for part in mappings(output)] or [text(output)]
        heading, _, rest = parts[0].partition("Output:\n") if parts[0].startswith("Script ") else ("", "", parts[0])
        self.cell = heading.partition(_RUNNING)[2].partition("\n")[0].strip()
        self._completed = heading.startswith("Script completed")
        self._printed += filter(None, (rest, *parts[1:]))
        if heading.startswith("Script failed") or not heading:
            last, _, self._error = (self._printed.pop() if self._printed else "").rpartition(_ERROR)
            self._printed += [last] if last else []

    def calls(self) -> list[ScriptCall]:
        """Its commands and patches. A script that made none is one step of its own."""
        made = [] if (self._error or "").startswith("SyntaxError") else list(self._asked())
        commands = [call for call in made if call.step.kind != "edit"]
        patches = [call for call in made if call.step.kind == "edit"]
        if not made and not self.recorded:
            return [ScriptCall(with_result(self.step, "\n".join([*self._printed, self._error or ""]).strip()))]
        results = iter(self._results(len(commands)))
        blamed = self._error is not None and not self._error.startswith(_SCRIPT_ERRORS)
        calls = []
        for call in made:
            result = {} if call.step.kind == "edit" else next(results)
            if blamed and call is (patches if "patch" in (self._error or "")[:40] and patches else made)[-1]:
                call = call._replace(step=with_result(call.step, self._error, error=True))
            elif call.step.kind == "edit":
                call = call._replace(step=call.step._replace(status="ok" if self._completed else "unknown"))
            else:
                call = _answered(call, result)
            if call.step.status == "error" and call.step.kind == "edit":
                calls.append(call)  # A patch that cannot be applied gets no record.
                break
            if call.step.kind not in self.recorded:
                calls.append(call)
        return calls

    def _asked(self) -> Iterator[ScriptCall]:
        """The calls that the script makes. They get no id, since the rollout leaves out the one that hooks use."""
        step = self.step
        for tool, argument in tool_calls(text(step.input.get("command") or step.input.get("input"))):
            if tool == "write_stdin":
                poll = Step("", tool, "shell", {}, step.at)
                yield ScriptCall(poll, polls=str(mapping(argument).get("session_id")))
            elif argument and (inner := asked(tool, argument, step.at, "", step.cwd)).kind in ("shell", "edit"):
                yield ScriptCall(inner)

    def _results(self, count: int) -> list[Row]:
        """A result for each of so many commands. They are empty where the printed text cannot be shared out."""
        printed = [part for part in self._printed if part.strip() != "{}"]  # That is what a patch returns.
        whole = [result for part in printed for result in _results_in(part)]
        if len(whole) == count:
            return whole
        if count == 1 or len(printed) == count:
            return [_from_text(part) for part in (["\n".join(printed)] if count == 1 else printed)]
        return [{}] * count


def _answered(call: ScriptCall, result: Row) -> ScriptCall:
    code, output = exit_code_in(result), text(result.get("output"))
    step = with_result(call.step, output, exit_code=code, duration=seconds_in(result.get("wall_time_seconds")))
    process = str(result.get("session_id") or "") if code is None else ""
    return ScriptCall(step._replace(cut=not result), call.polls, process)


def _results_in(printed: str) -> Iterator[Row]:
    """The results of `exec_command` that a script printed as JSON: alone, in a list, or after a label."""
    end = 0
    for start in compiled(_RESULT_START).finditer(printed):
        if start.start() >= end:
            try:
                result, end = json.JSONDecoder().raw_decode(printed, start.start())
            except (ValueError, RecursionError):
                return
            if "output" in result and result.keys() & {"exit_code", "session_id"}:
                yield result


def _from_text(printed: str) -> dict[str, Any]:
    """A result from its output, which the script may have followed with the exit code or the process's id."""
    output, _, last = printed.rstrip().rpartition("\n")
    if code := compiled(_PRINTED_CODE).match(last[:40]):
        return {"output": output, "exit_code": int(code[1])}
    process = compiled(_PRINTED_PROCESS).search(last[-40:])
    return {"output": output, "session_id": process[1]} if process else {"output": printed}
