"""What a tool's result says about how the call went.

Harnesses wrap a command's output in an envelope that holds its exit code. Only an envelope counts: the same words
in the middle of the output are the command's own.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

from eidos.core.steps import Kind, Status
from eidos.harnesses.fields import content_text, embedded, first_text, mapping, pruned, seconds_in, whole_number

_EDGE = 400
_CODE_FIELDS = ("exit_code", "exitCode", "returncode", "return_code", "exit_status")
_HEADINGS = (
    *("Exit code", "exit code", "Exit Code", "Error: Exit code", "Process exited with code"),
    *("Chunk ID:", "Wall time:", "Process running with session ID", "Original token count:", "Total output lines:"),
)
_TRAILERS = ("[Command finished with exit code", "[The command completed with exit code", "Exit Code:", "Exit code:")
_TIMEOUTS = ("timed out after", "timed out and has been killed", "timed out: bash")
# How a harness opens a notice that stands in for a result.
NOTICES: Mapping[str, Status] = {
    "The user doesn't want to": "denied",
    "Permission to use ": "denied",
    "Permission for this ": "denied",
    "Claude requested permissions": "denied",
    "PreToolUse:": "denied",
    "Command blocked by PreToolUse hook": "denied",
    "Eidos stopped this call once": "denied",
    "Tool execution blocked": "denied",
    "Tool execution denied": "denied",
    "exec command rejected": "denied",
    "patch rejected": "denied",
    "[Operation Cancelled]": "denied",
    "[Request interrupted by user": "interrupted",
    "Interrupted by user": "interrupted",
    "Cancelled: parallel tool call": "interrupted",
    "Sibling tool call errored": "interrupted",
    "aborted by user": "interrupted",
    "Command was cancelled by user": "interrupted",
    "Command was automatically cancelled because it exceeded the timeout": "timeout",
    "apply_patch verification failed": "error",
    "exec_command failed": "error",
    "execution error:": "error",
    "failed in sandbox": "error",
    "failed to parse function arguments": "error",
    "unsupported call:": "error",
}
_NOTICE_OPENINGS = tuple(NOTICES)
_REFUSALS = ("requires approval", "require approval", "needs approval", "was blocked", "operation blocked by hook")
_GEMINI_OPENINGS = ("<untrusted_context", "Output too large. Showing ")
_KILLED = (None, 124, 137, 143)


class ToolResult(NamedTuple):
    output: str
    exit_code: int | None = None
    status: Status = "unknown"
    duration: float | None = None


def read_result(result: object, kind: Kind, exit_code: int | None = None, error: bool | None = None) -> ToolResult:
    """Read a tool's output, exit code and status from its result.

    `exit_code` and `error` are what the harness reported beside the result, where it did.
    """
    if isinstance(result, str) and result.startswith(_GEMINI_OPENINGS):
        result = _without_gemini_wrapping(result)
    elif isinstance(result, str) and result.endswith("</hook_context>"):
        result = result.partition("\n\n<hook_context>")[0]
    if isinstance(result, str) and (exit_code is not None or kind in ("read", "other")):
        output, found, duration = result, None, None
    else:
        output, found, _, duration = _unwrapped(result) if kind in ("shell", "edit") else ToolResult(_as_text(result))
    code = found if exit_code is None else exit_code
    if code is None and (status := _notice(output, error)):
        return ToolResult(output, None, status)
    if kind != "shell":
        failed = bool(code or error or (error is None and code is None and _reports_error(output)))
        return ToolResult(output, None, "error" if failed else "ok", duration)
    if code == 0:
        return ToolResult(output, 0, "ok", duration)
    if (code in _KILLED or (code or 0) < 0) and _timed_out(output):
        return ToolResult(output, code, "timeout", duration)
    return ToolResult(output, code, "error" if code or error else "unknown", duration)


def exit_code_in(fields: object) -> int | None:
    """The exit code among an object's fields, under any of its usual names."""
    row = mapping(fields)
    for name in _CODE_FIELDS:
        if name in row:
            return whole_number(row[name])
    return None


def _without_gemini_wrapping(output: str) -> str:
    """The result inside Gemini CLI's tags, and below its notice that a long output lost its middle."""
    if output.startswith("Output too large"):
        output = output.partition("\n")[2].lstrip("\n")
    if output.startswith("<untrusted_context"):
        return output.partition(">\n")[2].rpartition("\n</untrusted_context>")[0] or output
    return output.partition("\n\n<hook_context>")[0]


def _unwrapped(result: object) -> ToolResult:
    if isinstance(result, dict):
        return _from_fields(result) or ToolResult(_as_text(result))
    output = _as_text(result)
    if output.startswith("{") and ('"output"' in output or '"stdout"' in output):
        return _from_fields(embedded(output)) or ToolResult(output)
    if output.startswith(_HEADINGS):
        return _from_heading(output)
    if output.startswith(("Output: ", "Command: ")) and "\nProcess Group PGID: " in output[-_EDGE:]:
        return _from_labels(output)
    if output.startswith("Command: ") and (heading := output.find("\nChunk ID: ")) >= 0:  # Codex, after its command.
        return _from_heading(output[heading + 1 :])
    if "<returncode>" in output[:_EDGE]:
        return _from_tags(output)
    return _from_trailer(output)


def _from_fields(fields: object) -> ToolResult | None:
    """{"stdout": "", "stderr": "", "exit_code": 1}, or {"output": "", "metadata": {"exit_code": 1}}"""
    row = mapping(fields)
    metadata = mapping(row.get("metadata")) or mapping(row.get("outcome"))
    code = exit_code_in(row if exit_code_in(metadata) is None else metadata)
    if code is None and "stdout" not in row:
        return None
    output = "\n".join(filter(None, (first_text(row, "output", "stdout", "content"), first_text(row, "stderr"))))
    return ToolResult(output, code, duration=seconds_in(metadata.get("duration_seconds")))


def _from_heading(output: str) -> ToolResult:
    """Lines such as "Exit code: 1" and "Wall time: 0.1 seconds", then the output."""
    code, duration, rest = None, None, output
    for _ in _HEADINGS:
        line, _, after = rest.partition("\n")
        if not line.startswith(_HEADINGS) or (code is not None and "code" in line.lower()):
            rest = after if line.strip() == "Output:" else rest
            break
        if line.startswith("Wall time:"):
            duration = _decimal(line.removeprefix("Wall time:").removesuffix("seconds").strip())
        elif "code" in line.lower():
            code = whole_number(line.replace(":", " ").split()[-1])
        rest = after
    return ToolResult(output if code is None and duration is None else rest, code, duration=duration)


def _from_labels(output: str) -> ToolResult:
    """Gemini CLI's "Output: ...", then lines of which "Exit Code: 1" may be one. With no sign of trouble, it is 0."""
    body, labels = output.rpartition("\nProcess Group PGID: ")[0], {}
    for label in ("Background PIDs", "Signal", "Exit Code"):
        rest, _, line = body.rpartition("\n")
        if line.startswith(f"{label}: "):
            body, labels[label] = rest, line.partition(": ")[2]
    body = ("\n" + body).partition("\nOutput: ")[2] or body
    body = body.removesuffix("\nError: (none)").removesuffix("(empty)")
    return ToolResult(body, whole_number(labels.get("Exit Code", None if "Signal" in labels else 0)))


def _from_tags(output: str) -> ToolResult:
    """<returncode>1</returncode><output>...</output>"""
    before, _, rest = output.partition("<returncode>")
    code, _, rest = rest.partition("</returncode>")
    body = rest.strip().removeprefix("<output>").removesuffix("</output>").removeprefix("\n")
    return ToolResult(output) if whole_number(code) is None else ToolResult(before + body, whole_number(code))


def _from_trailer(output: str) -> ToolResult:
    """Read the exit code from one of the last lines, such as "Exit Code: 1"."""
    if "xit " in (tail := output[-_EDGE:]):
        for line in reversed(tail.rstrip().split("\n")):
            if line.startswith(_TRAILERS):
                return ToolResult(output, whole_number(line.rstrip(".] \r").split()[-1]))
            if not line.startswith(("[", "Signal:", "Background PIDs:")):
                break
    return ToolResult(output)


def _as_text(result: object) -> str:
    if isinstance(result, str) or result is None:
        return result or ""
    if isinstance(result, list) and all(isinstance(part, dict) and "type" in part for part in result):
        return content_text(result)
    try:
        return json.dumps(pruned(result), ensure_ascii=False, default=str)
    except (TypeError, ValueError):  # A caller's own objects may have keys that JSON has not.
        return str(result)


def _notice(output: str, error: bool | None) -> Status | None:
    """What the harness says in place of a result. A call that is known to have gone well only printed such words."""
    start = output[:_EDGE].removeprefix("<tool_use_error>").removeprefix("Error: ")
    if start.startswith(_NOTICE_OPENINGS):
        status = next(status for opening, status in NOTICES.items() if start.startswith(opening))
        return status if error is not False or status in ("timeout", "interrupted") else None
    return "denied" if error and any(phrase in start.partition("\n")[0] for phrase in _REFUSALS) else None


def _reports_error(output: str) -> bool:
    start = output[:_EDGE].lstrip()[:24].lower()
    if start.startswith('{"error":'):
        return start[9:].lstrip().startswith(('"', "{", "true")) and not start[9:].lstrip().startswith('""')
    return start.startswith(("error:", "error ", "error\n", "error!", "<tool_use_error>")) or start == "error"


def _timed_out(output: str) -> bool:
    first, last = output.lstrip().partition("\n")[0], output[-_EDGE:].rstrip().rpartition("\n")[2]
    if output.startswith("The last command <command>"):  # The notice quotes the command, which may span lines.
        first = output.partition("</command>")[2][:_EDGE]
    return any(phrase in first or phrase in last for phrase in _TIMEOUTS)


def _decimal(number: str) -> float | None:
    return seconds_in(float(number)) if number.replace(".", "", 1).isdecimal() else None
