"""The results of Claude Code's shell calls: the exit code that it leaves out, and output that it keeps elsewhere."""

import os

from eidos.core.steps import Status, Step
from eidos.harnesses.fields import Row, text

NO_OUTPUT = "(Bash completed with no output)"
_KEPT_AT_START, _KEPT_AT_END = 30_000, 60_000  # bytes of a saved output
_NOT_KNOWN_TO_BE_ZERO = ("exitMeaning", "returnCodeInterpretation", "backgroundTaskId")


def reported(step: Step, response: Row) -> tuple[int | None, Status | None]:
    """The exit code and status of a call that is not marked as an error, which need not mean exit code 0.

    `response` is a hook's `tool_response` or a transcript's `toolUseResult`.
    """
    if response.get("interrupted"):
        return None, "interrupted"
    if response.get("timedOutAfterMs"):
        return None, "timeout"
    if step.input.get("run_in_background") or any(map(response.get, _NOT_KNOWN_TO_BE_ZERO)):
        return None, "unknown"
    return 0, None


def saved_output(response: Row, transcript: str) -> tuple[str, bool]:
    """A long output that was saved to a file, and whether its end is lost. The text is empty for a short output."""
    if not (path := text(response.get("persistedOutputPath"))):
        return "", False
    name = path.replace("\\", "/").rpartition("/")[2]
    moved = os.path.join(transcript.rpartition(".jsonl")[0], "tool-results", name)
    whole = output_file(path, "tool-results") or output_file(moved, "tool-results")
    return whole or text(response.get("stdout")), not whole


def output_file(path: str, folder: str) -> str:
    """The start and end of a file of output, or "" if it is gone.

    A transcript could name any file, so it must lie in a folder of the name that Claude Code gives to such files.
    """
    try:
        if os.path.basename(os.path.dirname(os.path.realpath(path))) != folder or not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            content = file.read(_KEPT_AT_START)
            if os.path.getsize(path) > _KEPT_AT_START + _KEPT_AT_END:
                file.seek(-_KEPT_AT_END, os.SEEK_END)
                content += "\n…\n".encode()
            return (content + file.read(_KEPT_AT_END)).decode("utf-8", "replace")
    except (OSError, ValueError):
        return ""
