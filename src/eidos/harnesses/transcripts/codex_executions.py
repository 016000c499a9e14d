"""Codex's calls, in the one form that its hooks give them, whichever of its many shell tools made them."""

from eidos.core.steps import Status, Step
from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import Row, first_text, mapping, seconds_in, text, whole_number

SHELL, PATCH = "Bash", "apply_patch"
_ESCALATION = ("sandbox_permissions", "with_escalated_permissions")
_PATCH_VERBS = {"add": "Add", "delete": "Delete", "update": "Update"}


def asked(tool: str, input: object, at: float, call: str, cwd: str) -> Step:
    """A call that has not run yet."""
    step = call_step(tool, input, at, call=call, cwd=cwd)
    if tool == "exec":  # A script that calls other tools.
        return Step(call, tool, "other", step.input, at, cwd=cwd)
    if step.kind == "shell":
        asked_for = {name: step.input[name] for name in _ESCALATION if step.input.get(name)}
        return step._replace(tool=SHELL, input={"command": step.command, **asked_for})
    if step.tool == PATCH:
        return step._replace(input={"command": first_text(step.input, "command", "input", "patch")})
    return step


def asked_by(record: Row, at: float, call: str, cwd: str) -> Step:
    """The call behind a `CommandExecution` or a `FileChange`, where the transcript holds nothing else of it."""
    if "changes" not in record:
        return asked(SHELL, {"command": record.get("command")}, at, call, _folder(text(record.get("cwd"))) or cwd)
    lines = ["*** Begin Patch"]
    for path, change in mapping(record["changes"]).items():
        verb = _PATCH_VERBS.get(text(mapping(change).get("type")), "Update")
        added = text(mapping(change).get("content")).splitlines() if verb == "Add" else []
        changed = text(mapping(change).get("unified_diff")).splitlines()
        lines += [f"*** {verb} File: {path}", *(f"+{line}" for line in added), *changed]
    return asked(PATCH, "\n".join([*lines, "*** End Patch"]), at, call, cwd)


def executed(step: Step, record: Row) -> Step:
    """A call with the result that a `CommandExecution`, a `FileChange` or an `exec_command_end` holds."""
    streams = "\n".join(filter(None, (text(record.get("stdout")), text(record.get("stderr")))))
    output = text(record.get("aggregated_output")) or streams or text(record.get("formatted_output"))
    time = mapping(record.get("duration"))
    duration = (seconds_in(time.get("secs")) or 0) + (seconds_in(time.get("nanos")) or 0) / 1e9 if time else None
    status: Status | None = "denied" if record.get("status") == "declined" else None
    code = None if status else whole_number(record.get("exit_code"))
    failed = record.get("status") == "failed" or record.get("success") is False
    return with_result(step, output, exit_code=code, error=failed, status=status, duration=duration)


def _folder(place: str) -> str:
    if not place.startswith("file://"):
        return place
    from urllib.parse import unquote

    path = unquote(place.removeprefix("file://"))
    return path[1:] if path[2:3] == ":" else path  # file:///C:/work
