"""Matching a Codex rollout's calls with their results, which may come as outputs, records, polls or a script's text."""

from typing import TYPE_CHECKING

from eidos.core.steps import Step
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, content_text, embedded, text
from eidos.harnesses.transcripts.codex_executions import asked, asked_by, executed
from eidos.harnesses.transcripts.threads import Turns

if TYPE_CHECKING:
    from eidos.harnesses.transcripts.codex_scripts import ExecScript

_NOT_THE_AGENTS = ("user_shell", "unified_exec_interaction")
_FARTHEST_RECORD = 32
_RUNNING = "Process running with session ID "


class CodexCalls:
    """Adds each call to `turns` once, when its result is in."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._recorded: set[str] = set()
        self._running: dict[str, Step] = {}  # by the id of the process, with its output so far
        self._polls: dict[str, str] = {}  # each `write_stdin` call, and the process that it asks after
        self._scripts: dict[str, ExecScript] = {}  # those under way, by the call whose output comes next

    @property
    def in_a_script(self) -> bool:
        return bool(self._scripts)

    def take_call(self, call: str, item: Row, at: float, cwd: str) -> None:
        tool, arguments = text(item.get("name")), item.get("arguments") or item.get("input") or item.get("action")
        if (namespace := text(item.get("namespace"))).startswith("mcp__"):
            tool = f"{namespace.rstrip('_')}__{tool.lstrip('_')}"  # As the hooks name it.
        self._recorded.discard(call)
        self._turns.go_on()
        cell = str(embedded(arguments).get("cell_id")) if tool == "wait" else None
        if tool == "write_stdin":
            self._polls[call] = str(embedded(arguments).get("session_id"))
        elif tool == "exec":
            from eidos.harnesses.transcripts.codex_scripts import ExecScript

            self._scripts[call] = ExecScript(asked(tool, arguments, at, call, cwd))
        elif waited_for := [id for id, script in self._scripts.items() if script.cell == cell]:
            self._scripts[call] = self._scripts.pop(waited_for[0])
        else:
            self._turns.call(call, asked(tool or "shell", arguments, at, call, cwd))

    def take_output(self, call: str, output: object, at: float) -> None:
        if script := self._scripts.get(call):
            script.take_output(output)
            if not script.cell:
                self._end_script(self._scripts.pop(call), at)
            return
        heading = content_text(output).partition("\nOutput:")[0]
        process = heading.partition(_RUNNING)[2].partition("\n")[0].strip()
        if call in self._polls:
            poll = with_result(Step(call, "write_stdin", "shell", {}, at), output)
            self._take_poll(self._polls.pop(call), poll, process, at)
        elif step := self._turns.waiting.pop(call, None):
            self._take_result(with_result(step, output), process)

    def take_record(self, call: str, record: Row, at: float, cwd: str) -> None:
        """Take a `CommandExecution`, a `FileChange`, or one of the events that came before them."""
        if record.get("source") in _NOT_THE_AGENTS or record.get("status") == "in_progress":
            return
        process = next((id for id, step in self._running.items() if step.call == call), "")
        step = self._running.pop(process, None)
        if step or call not in self._recorded:
            step = step or self._turns.waiting.pop(call, None)
            if step is None:
                step = asked_by(record, at, call, cwd)
                for script in self._scripts.values():
                    script.recorded.add(step.kind)
            self._add(executed(step._replace(at=at) if step.late else step, record))
        else:
            self._complete(call, record)

    def leave_running(self) -> None:
        """Add the processes that outlive the turn, such as a server, with no exit code. That may still come, late."""
        while self._scripts:
            self._end_script(self._scripts.pop(next(iter(self._scripts))), 0.0)
        for process, step in self._running.items():
            if not step.late:
                self._recorded.add(step.call)
                self._turns.keep(step)
                self._running[process] = step._replace(late=True)

    def _complete(self, call: str, record: Row) -> None:
        """Give a recent step the exit code that its output lacked and a later record holds."""
        items = self._turns.items
        for place in reversed(range(max(len(items) - _FARTHEST_RECORD, 0), len(items))):
            step = items[place]
            if isinstance(step, Step) and step.call == call and step.status == "unknown":
                done = executed(step, record)
                items[place] = done._replace(output=done.output or step.output)
                return

    def _end_script(self, script: "ExecScript", at: float) -> None:
        for step, polls, process in script.calls():
            if polls:
                self._take_poll(polls, step, process, at)
            else:
                self._take_result(step, process, bool(at))

    def _take_poll(self, polled: str, poll: Step, process: str, at: float) -> None:
        if earlier := self._running.pop(polled, None):
            step = earlier._replace(
                at=at if earlier.late else earlier.at,
                output=earlier.output + poll.output,
                exit_code=poll.exit_code,
                status=poll.status,
                duration=(earlier.duration or 0) + (poll.duration or 0),
            )
            self._take_result(step, process)

    def _take_result(self, step: Step, process: str, at_work: bool = True) -> None:
        if process and step.kind == "shell" and step.exit_code is None:
            self._running[process] = step
        elif at_work:
            self._add(step)
        else:
            self._turns.keep(step)

    def _add(self, step: Step) -> None:
        self._recorded.add(step.call)
        if step.late:
            self._turns.keep(step)
        else:
            self._turns.add(step)
