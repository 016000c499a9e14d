"""Claude Code's background commands, whose results come later: in a notification, or from a tool that asks for them."""

from eidos.core.steps import Status, Step
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, text, whole_number
from eidos.harnesses.transcripts.claude_results import output_file

ASKING_TOOLS = ("TaskOutput", "BashOutput")
_STARTED = "Command running in background with ID: "
_ENDED = ("completed", "failed", "killed", "stopped")


class BackgroundCalls:
    """The commands of one thread that are still running. Each gives one late step, at the first word of its end."""

    def __init__(self) -> None:
        self._running: dict[str, Step] = {}  # by the id of the task

    def note(self, step: Step, response: Row) -> None:
        """Remember a finished shell call, if its command goes on in the background."""
        named = step.output.removeprefix(_STARTED)[:64].partition(".")[0] if step.output.startswith(_STARTED) else ""
        if task := text(response.get("backgroundTaskId")) or named:
            self._running[task] = step
        elif step.input.get("run_in_background") and step.status == "unknown":
            self._running[step.call] = step

    def notified(self, message: str, at: float, trace: str) -> list[Step]:
        """The results that the `<task-notification>` blocks in a message report."""
        steps = []
        for block in message.split("</task-notification>")[:-1]:
            call = _tagged(block, "tool-use-id")
            task = next((id for id, step in self._running.items() if step.call == call), _tagged(block, "task-id"))
            if task in self._running:
                _, stated, rest = _tagged(block, "summary").rpartition("exit code ")
                code = whole_number(rest.rstrip(").")) if stated else None
                output = output_file(_tagged(block, "output-file"), "tasks")
                steps += self._ended(task, _tagged(block, "status"), code, output, at, trace)
        return steps

    def asked(self, asking: Step, at: float, trace: str) -> list[Step]:
        """The result that a call of one of the `ASKING_TOOLS` shows, if the command has ended."""
        task = text(asking.input.get("task_id") or asking.input.get("bash_id"))
        heading, opened, rest = asking.output.partition("<output>")
        output = rest.rpartition("</output>")[0] if opened else _tagged(heading, "stdout") + _tagged(heading, "stderr")
        code = whole_number(_tagged(heading, "exit_code"))
        return self._ended(task, _tagged(heading, "status"), code, output.strip("\n"), at, trace)

    def _ended(self, task: str, state: str, code: int | None, output: str, at: float, trace: str) -> list[Step]:
        if state not in _ENDED or (started := self._running.pop(task, None)) is None:
            return []
        step = started.unfinished()._replace(at=at, trace=trace and f"{trace} {started.call} late")
        status: Status | None = "interrupted" if state in ("killed", "stopped") else None
        done = with_result(step, output, exit_code=code, error=state == "failed", status=status)
        return [done._replace(late=True, cut=not output)]


def _tagged(block: str, tag: str) -> str:
    return block.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
