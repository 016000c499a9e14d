"""Whether a command that ran stands for the check that an instruction asks for."""

import shlex
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.obligations.programs import PROGRAMS, TASK_RUNNERS, formats
from eidos.evidence.runners.tools import Tool, tool_of
from eidos.evidence.shell.commands import Command, split
from eidos.sources.instructions.matching import CommandSpelling, fits, spellings

_UMBRELLAS = frozenset(("check", "checks", "verify", "validate", "ci", "qa", "precommit", "pre-commit", "preflight"))
_FURTHEST_LAUNCH = 12  # words
_WHOLE = frozenset(("ci", "all", "full"))
_SAME_AS_PLAIN = frozenset(("fix", "run", "once", "coverage", "cov", "race", "check", "write", "unit"))


class _Work(NamedTuple):
    """What a command checks. `task` is the project's name for it, `part` the rest of that name, as in test:PART."""

    kind: str
    name: str
    task: str
    part: str
    targets: frozenset[str]


def stands_for(command: Command, wanted: str) -> bool:
    """Whether it is that check, the same under another name, or a wider one. A subset does not stand for the whole.

    >>> [stands_for(split(one)[0], "just test") for one in ("just lint test", "pytest", "just ci", "pytest a.py")]
    [True, True, True, False]
    """
    return any(
        _stands_for(one, wanted) for one in _launched(command._replace(text="", heredoc="", redirects=(), operator=""))
    )


def hook_stands_for(tool: Tool, wanted: Sequence[str]) -> bool:
    """Whether a check that a git hook's output shows is one of those wanted. It may show no more than its kind."""
    shown = split(tool.name)
    needs = (_work(split(one)[-1]) for one in wanted if not one.startswith("@"))
    of_its_kind = f"@{tool.kind}" in wanted or any(need.kind == tool.kind and not need.part for need in needs)
    return of_its_kind or any(stands_for(command, one) for command in shown for one in wanted)


def is_named(command: Command, wanted: str) -> bool:
    """Whether it is that very command, however it was launched and whatever options it has."""
    words, ran = _named_words(wanted), spellings(command)[-1]
    if not words or words[:1] != ran.words[:1]:
        return False
    if ran.words[:1] in (("make",), ("just",)) and words[:1] == ran.words[:1] and words[1:]:
        return {*words} <= {*ran.words}
    return fits(CommandSpelling(words, frozenset()), ran) and "--help" not in ran.options


@lru_cache(maxsize=1024)
def _launched(command: Command) -> list[Command]:
    """A command, and what it may hand on to where it is a launcher that the shell reader does not know."""
    words, found = command.argv, [command]
    for at in range(1, min(len(words), _FURTHEST_LAUNCH) - 1):
        if words[at - 1 : at + 1] == ("node", "--run"):
            found += split(shlex.join(("npm", "run", *words[at + 1 :])))
    handed_on = [at for at, word in enumerate(words[:_FURTHEST_LAUNCH]) if word in ("exec", "run", "--")]
    if handed_on and command.program not in TASK_RUNNERS:
        starts = [at for at in range(handed_on[0] + 1, min(len(words), _FURTHEST_LAUNCH)) if words[at] in PROGRAMS]
        found += split(shlex.join(words[starts[0] :])) if starts else ()
    return found


@lru_cache(maxsize=1024)
def _named_words(wanted: str) -> tuple[str, ...]:
    return tuple(word for one in split(wanted)[-1:] for word in spellings(one)[-1].words if word not in (".", "..."))


@lru_cache(maxsize=4096)
def _stands_for(command: Command, wanted: str) -> bool:
    got = _work(command)
    if wanted.startswith("@"):
        return got.kind == wanted[1:] or got.task in _UMBRELLAS
    need = _work(split(wanted)[-1])
    beyond = {one for one in got.targets - need.targets if not (need.part and need.part in one and "/" in one)}
    if is_named(command, wanted) or (got.task and got.task == need.task):
        return not beyond
    if beyond or not (need.kind and got.kind) or need.task in _UMBRELLAS:
        return got.task in _UMBRELLAS and need.task in _UMBRELLAS and not beyond
    if got.task in _UMBRELLAS:
        return need.part not in ("e2e", "integration") and need.kind != "format"
    if got.kind != need.kind or not (got.task or need.task or got.name == need.name):
        return False
    if need.part and need.part not in _SAME_AS_PLAIN:
        return got.part in _WHOLE or (need.part not in _WHOLE and need.part in " ".join(command.args))
    return not got.part or got.part in _WHOLE | _SAME_AS_PLAIN


@lru_cache(maxsize=1024)
def _work(command: Command) -> _Work:
    tool, words = tool_of(command.argv), spellings(command)[-1].words
    is_task = command.program in TASK_RUNNERS and words[1:] and (not tool or tool.name.startswith(command.program))
    task = next((word for word in words[1:] if word != "run"), "") if is_task else ""
    if "/" in "".join(command.argv[:1]) and "bin/" not in command.argv[0] and not command.program.endswith("w"):
        task = command.program.partition(".")[0]
    part = "" if task in _UMBRELLAS | {"type-check", "check-types"} else "".join(compiled(r"[:-]").split(task, 1)[1:])
    if formats(command):
        files = frozenset(word for word in words[1:] if compiled(r"\w\.\w+$").search(word) and "*" not in word)
        return _Work("format", command.program, task, part, files)
    if tool is None or tool.script:
        return _Work("", command.program, task, part, frozenset())
    return _Work(tool.kind, tool.name, task, part, frozenset(tool.targets))
