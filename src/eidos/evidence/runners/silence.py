"""When a piped check that printed no verdict has passed all the same."""

from collections.abc import Sequence

from eidos.core.patterns import compiled
from eidos.evidence.runners.tools import Tool
from eidos.evidence.shell.commands import Command

_SHOWS_ALL = frozenset(("tail", "head", "tee", "cat"))
_SEARCHES = frozenset(("grep", "egrep", "rg"))
_QUIET_RUNNERS = frozenset(("mvn", "gradle"))
_CHATTER = (
    r"\s*$|(?:\[[\w:-]+\] |\S+: )?(?:[$>] [\w@~./]\S*(?: [^|│]*)?$|(?:Finished|Done) in \d|yarn run v|Shell cwd was)"
)
_MOST_QUIET_LINES = 40


def passed_in_silence(tool: Tool, command: Command, filters: Sequence[Command], output: str) -> bool:
    """Whether a failure would have shown through the filters, and nothing did.

    Compilers and linters print nothing when all is well. Tests do, unless they are told to be quiet.
    """
    if not filters:
        return False
    searches = [one for one in filters if one.program not in _SHOWS_ALL]
    if searches:
        return len(searches) == 1 and _seeks_failures(searches[0], tool) and output.strip() in ("", "0")
    hushed = tool.name in _QUIET_RUNNERS and not {"-q", "--quiet"}.isdisjoint(command.args)
    return (tool.kind != "tests" or hushed) and _is_quiet(output)


def _seeks_failures(search: Command, tool: Tool) -> bool:
    """Whether a search is for the word that this kind of check fails with, and not for its summary."""
    if search.program not in _SEARCHES or "-v" in search.args:
        return False
    sought = set(compiled(r"[^|()^\\]+").findall(" | ".join(search.args).lower().replace(" ", "")))
    wanted = {"fail", "failed", "---fail"} if tool.kind == "tests" else {"error"}
    return bool(sought & wanted) and sought.isdisjoint(("pass", "passed", "ok", "tests"))


def _is_quiet(output: str) -> bool:
    """Whether an output holds nothing but a task runner's own lines: the commands that it ran, and their times."""
    lines = output.strip().splitlines()
    return not lines or (len(lines) < _MOST_QUIET_LINES and all(map(compiled(_CHATTER).match, lines)))
