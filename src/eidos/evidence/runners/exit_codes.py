"""A command's own exit code, where a longer command line gives it away."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from eidos.evidence.shell.commands import Command

_LONGEST_CHAIN = 100


def exit_code_of(commands: Sequence[Command], place: int, exit_code: int | None, output: str) -> int | None:
    """The exit code of the command at a place, from the whole line's code or from what an `echo` printed.

    >>> from eidos.evidence.shell.commands import split
    >>> exit_code_of(split("make check || echo BROKEN"), 0, 0, "BROKEN")
    1
    """
    own = commands[place : place + _LONGEST_CHAIN]
    filters = filters_of(own)
    last, later = own[len(filters)], own[len(filters) + 1 :]
    if len(later) == 1 and last.operator == ";" and later[0].program == "echo":
        asked = "pipestatus" in later[0].text.lower() if filters else "$?" in later[0].text
        if asked:
            digits = "".join(filter(str.isdecimal, output[-200:].rstrip().rpartition("\n")[2]))
            return int(digits) if 0 < len(digits) < 4 else None
    if last.operator == "&":
        return None
    if filters:
        guarded = any(one.program == "set" and "pipefail" in one.args for one in commands[:place])
        return 0 if guarded and not later and exit_code == 0 else None
    if not later:
        return exit_code
    if (echoed := _echoed(own, output)) is not None:
        return echoed
    chained = last.operator == "&&" and all(one.operator in ("&&", "|", "") for one in own)
    return 0 if chained and exit_code == 0 else None


def filters_of(commands: Sequence[Command]) -> list[Command]:
    """The programs that the first command is piped through."""
    return [after for _, after in takewhile(lambda pair: pair[0].operator == "|", pairwise(commands))]


def _echoed(commands: Sequence[Command], output: str) -> int | None:
    """The code that `CHECK && echo GOOD` or `CHECK || echo BAD` shows."""
    if commands[1].program != "echo" or commands[0].operator not in ("&&", "||"):
        return None
    lines = output[-2000:].splitlines()
    for before, echo in pairwise(commands[:3]):
        if echo.program == "echo" and echo.args and " ".join(echo.args) in lines:
            return {"&&": 0 if before is commands[0] else None, "||": 1}.get(before.operator)
    return None
