"""Whether a command that an instruction asks for works, and whether following the line is harmful."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.evidence.facts import INERT_PROGRAMS, Facts
from eidos.evidence.shell.commands import SHELLS, Command
from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.coverage import is_named
from eidos.sources.instructions.occasions import wrapped_program
from eidos.store.queries.instructions import Adherence

_LEAST_TRIES, _LEAST_SESSIONS, _MOSTLY = 5, 3, 0.7
_HARMLESS = frozenset(("time", "timeout", "gtimeout", "env", "nice", *SHELLS))


class Harm(NamedTuple):
    """Following a line `failed` in most of the times `tried`. `program` is what it fails with, if not with all."""

    tried: int
    failed: int
    sessions: int
    error: str
    program: str


def trials_in(facts: Facts, instruction: Instruction, followed: Sequence[int]) -> Iterator[tuple[str, str | None]]:
    """For each command that does as the line says and shows its result: the program behind a prefix, and any error."""
    obligation = instruction.obligation
    if obligation.kind in ("check", "listed"):
        followed = [place for place, command in enumerate(facts.commands) if _as_written(command, obligation.wanted[0])]
    elif obligation.kind != "prefer" or facts.step.kind != "shell":
        return
    for place in followed:
        program = wrapped_program(facts.commands[place], obligation.wanted[0]) if obligation.when == "prefix" else ""
        failed = _failed(facts, place)
        if failed is not None and not (program and program in INERT_PROGRAMS):
            yield program, _error(facts, place) if failed else None


def harms_in(rows: Sequence[Adherence]) -> list[Harm]:
    """The ways in which following one instruction mostly fails, from its rows in order of time.

    A check that finds faults goes green once they are fixed. A harmful command never works in most of its sessions.
    """
    harms = []
    for key in dict.fromkeys(row.instruction for row in rows):
        own = [row for row in rows if row.instruction == key and row.tried]
        tried, failed = sum(row.tried for row in own), sum(row.failed for row in own)
        hopeless = [row for row in own if row.failed == row.tried]
        mended = not any(row in hopeless for row in own[-_LEAST_SESSIONS:])
        mostly = failed >= _MOSTLY * tried and len(hopeless) >= max(_LEAST_SESSIONS, _MOSTLY * len(own))
        if tried >= _LEAST_TRIES and mostly and not mended:
            error = Counter(row.error for row in hopeless if row.error).most_common(1)
            harms.append(Harm(tried, failed, len(own), error[0][0] if error else "", own[-1].breach * (":" in key)))
    return harms


def _as_written(command: Command, wanted: str) -> bool:
    """Whether a command is the wanted one, with no further wrapper.

    A further wrapper may be what fails, unless it only times the command or sets its variables.
    """
    added = (one for one in command.wrappers if one not in wanted and one.split()[0] not in _HARMLESS)
    return is_named(command, wanted) and not any(added)


def _failed(facts: Facts, place: int) -> bool | None:
    """Whether one command of a step failed, or None where the step does not show it."""
    check = next((one for one in facts.checks if one.place == place), None)
    if check and check.result != "unknown":
        return check.bad
    others = (one for at, one in enumerate(facts.commands) if at != place)
    if facts.step.status not in ("ok", "error") or any(one.program not in INERT_PROGRAMS for one in others):
        return None
    if facts.commands[place].operator in ("", "&&"):
        return facts.step.status == "error"
    return True if facts.failure else None


def _error(facts: Facts, place: int) -> str:
    failure = facts.failure
    cause = failure and next((one.line for one in failure.symptoms), failure.line)
    return cause or next((one.line for one in facts.checks if one.place == place), "")
