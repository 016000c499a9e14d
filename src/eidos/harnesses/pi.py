"""pi, which loads an extension of ours. It has no MCP client."""

from functools import partial

from eidos.core.steps import Status, Step
from eidos.harnesses import scripted
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, content_text, whole_number
from eidos.harnesses.harness import Harness

_EXITED = "Command exited with code "
_ENDINGS: dict[str, Status] = {"Command timed out": "timeout", "Command aborted": "interrupted"}


def finished(step: Step, result: Row) -> Step:
    """A call with its `toolResult`. A command that failed says how in its last line."""
    output, failed = scripted.without_context(content_text(result.get("content"))), result.get("isError") is True
    if step.kind != "shell":
        return with_result(step, output, error=failed)
    body, _, last = output.rpartition("\n")
    if failed and not last.startswith(_EXITED):
        status = next((status for opening, status in _ENDINGS.items() if last.startswith(opening)), None)
        return with_result(step, output, error=True, status=status)
    output, code = (body.removesuffix("\n"), whole_number(last.removeprefix(_EXITED))) if failed else (output, 0)
    return with_result(step, output.removeprefix("(no output)"), exit_code=code, error=failed)


HARNESS = Harness(
    "pi",
    "pi",
    events=scripted.EVENTS,
    place=scripted.place,
    item=partial(scripted.item, finished),
    answer=scripted.answer,
    matchers={"before": "^bash$"},
    guard_matchers={"before": "^(bash|edit|write)$"},
    drops_context=("before",),
    hooks_file="{folder}/extensions/eidos.js",
    layout="script",
    user_folder=".pi/agent",
    moved_by="PI_CODING_AGENT_DIR",
    history=("{folder}/sessions",),
    reader="eidos.harnesses.transcripts.pi",
)
