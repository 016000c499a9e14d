"""Claude Code reports no exit code for a shell call that it does not count as an error. It need not be 0."""

from eidos.core.steps import Status, Step
from eidos.harnesses.fields import Row

_NOT_KNOWN_TO_BE_ZERO = ("exitMeaning", "returnCodeInterpretation", "backgroundTaskId")


def reported(step: Step, response: Row) -> tuple[int | None, Status | None]:
    """The exit code and status of such a call, from a hook's `tool_response` or a transcript's `toolUseResult`."""
    if response.get("interrupted"):
        return None, "interrupted"
    if response.get("timedOutAfterMs"):
        return None, "timeout"
    if step.input.get("run_in_background") or any(map(response.get, _NOT_KNOWN_TO_BE_ZERO)):
        return None, "unknown"
    return 0, None
