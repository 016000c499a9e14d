"""OpenCode, which loads a plugin of ours."""

from functools import partial

from eidos.core.steps import Status, Step
from eidos.harnesses import scripted
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import Row, mapping, text, whole_number
from eidos.harnesses.harness import Harness

_REFUSALS = ("The user rejected permission", "The user has specified a rule", "The user dismissed")


def finished(step: Step, state: Row) -> Step:
    """A call with the result in a tool part's `state`. A command that failed is still "completed"."""
    metadata = mapping(state.get("metadata"))
    if state.get("status") == "error":
        error = text(state.get("error"))
        aborted = metadata.get("interrupted") or error.startswith("Tool execution aborted")
        status: Status | None = "interrupted" if aborted else "denied" if error.startswith(_REFUSALS) else None
        return with_result(step, error, error=True, status=status)
    output, code = scripted.without_context(text(state.get("output"))), whole_number(metadata.get("exit"))
    notes = output.rpartition("_metadata>\n")[2] if code is None and output.endswith("_metadata>") else ""
    status = "timeout" if "exceeding timeout" in notes else "interrupted" if "User aborted" in notes else None
    return with_result(step, output.removeprefix("(no output)"), exit_code=code, error=False, status=status)


HARNESS = Harness(
    "opencode",
    "OpenCode",
    events=scripted.EVENTS,
    place=scripted.place,
    item=partial(scripted.item, finished),
    answer=scripted.answer,
    matchers={"before": "^bash$"},
    guard_matchers={"before": "^(bash|edit|multiedit|write|apply_patch)$"},
    drops_context=("before",),
    hooks_file="{folder}/plugins/eidos.js",
    layout="script",
    user_folder=".config/opencode",
    moved_by="XDG_CONFIG_HOME",
    moved_to="opencode",
    mcp_file="{folder}/plugins/eidos.js",
    project_mcp_file="{folder}/plugins/eidos.js",
    history=("{data}/opencode/opencode*.db",),
    reader="eidos.harnesses.transcripts.opencode",
)
