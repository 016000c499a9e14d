"""What a step shows of a CI run: `gh pr checks`, `gh run`, `glab ci`, or a forge's JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.runners.formats import CheckResult
from eidos.evidence.runners.summaries import without_colour
from eidos.evidence.shell.commands import Command

_ASKING = ("gh pr checks", "gh run watch", "gh run view", "gh run list", "glab ci", "glab pipeline", "circleci")
_JSON_CUES = ("statusCheckRollup", "check-runs", "actions/runs", "conclusion")
_FIELD = r'(?i)"?(?:conclusion|bucket|state)"? ?[:=] ?"?'
# A line that shows each state, with an example. A failure outranks a wait, and a wait a pass.
STATES: tuple[tuple[CheckResult, str, str], ...] = (
    ("failed", r"\tfail\t|^[X✗✘] \S|^completed\t(?:failure|timed_out)|Some checks were not successful", "X test in 1m"),
    ("failed", r"completed with '(?:failure|timed_out)'|Pipeline state: failed", "Pipeline state: failed"),
    ("failed", rf"{_FIELD}(?:failure|fail|failed|timed_out)\b|^failure$", '{"conclusion":"failure"}'),
    ("unknown", r"\tpending\t|^\* \S|^(?:queued|in_progress)\t|checks are still pending", "test\tpending\t0"),
    ("unknown", rf"{_FIELD}(?:pending|queued|in_progress|running)\b", "Pipeline state: running"),
    ("passed", r"\tpass\t|^✓ \S|^completed\tsuccess|All checks were successful|completed with 'success'", "✓ test"),
    ("passed", rf"{_FIELD}(?:success|pass)\b|^success$", "Pipeline state: success"),
)
_MOST_LINES = 300


class CiStatus(NamedTuple):
    """A look at CI. The `result` is "unknown" while it is still running, and `line` shows it."""

    result: CheckResult
    command: str
    line: str


def ci_status(commands: Sequence[Command], output: str, succeeded: bool) -> CiStatus | None:
    """The state of CI that a step's output shows, if one of its commands asks for it."""
    asking = next((one for one in reversed(commands) if _asks(one)), None)
    if asking is None:
        return None
    lines = without_colour(output).strip().splitlines()[-_MOST_LINES:]
    if "list" in asking.args:
        lines = [line for line in lines if not line.startswith("STATUS")][:1]  # The rest are earlier runs.
    elif "watch" in asking.args or "--watch" in asking.args:
        lines = _last_refresh(lines)
    lines = lines[: lines.index("ANNOTATIONS")] if "ANNOTATIONS" in lines else lines
    for result, pattern, _ in STATES:
        if line := next((line for line in lines if compiled(pattern).search(line)), ""):
            return CiStatus(result, asking.text, " ".join(line.split())[:200])
    decides = "--exit-status" in asking.args or "checks" in asking.args
    return CiStatus("passed", asking.text, "") if decides and succeeded and asking is commands[-1] else None


def _asks(command: Command) -> bool:
    if " ".join((command.program, *command.args[:2])).startswith(_ASKING):
        return not any(arg.startswith("--log") for arg in command.args)
    return command.program in ("gh", "glab") and any(cue in command.text for cue in _JSON_CUES)


def _last_refresh(lines: list[str]) -> list[str]:
    """The last screen that a watching command printed."""
    starts = [at for at, line in enumerate(lines[:-1]) if line.startswith("Refreshing")]
    screen = lines[starts[-1] + 1 :] if starts else lines
    latest = {line.partition("\t")[0] if "\t" in line else line[2:].partition(" in ")[0]: line for line in screen}
    ended = [line for line in screen if "completed with '" in line]
    return ended or list(latest.values())
