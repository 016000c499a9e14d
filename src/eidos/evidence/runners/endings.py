"""How the output of a project's own check ends, to read a later run whose exit code `| tail` hid."""

from collections.abc import Sequence

from eidos.core.events import key_of
from eidos.core.patterns import compiled
from eidos.evidence.runners.checks import Check
from eidos.evidence.shell.commands import Command


def ending_of(check: Check, commands: Sequence[Command], output: str) -> str:
    """A hash of the check's name and the shape of its last line. Empty where that line may not be the check's own.

    A check whose output was understood has none: there is nothing to learn from it.
    """
    line = output[-300:].rstrip().rpartition("\n")[2].strip()
    after = commands[check.place + 1 :]
    if not line or check.hook or check.passed is not None or check.line not in ("", line[:200]):
        return ""
    if after and not (len(after) == 1 and after[0].program == "tail" and commands[check.place].operator == "|"):
        return ""
    # Times and counts vary. Whether a count is 0 is what tells a pass from a failure.
    shape = compiled(r"[\d.]+ ?m?s\b|\d+\.\d+|[1-9]\d*").sub("#", line)
    return key_of("ending", check.tool.name, shape)[:16]
